use anyhow::{Result, ensure};
use clap::builder::PossibleValuesParser;
use serde_json::Value;

use super::option_flags::OptionFlags;
use super::{Connection, Outcome, administer, confirm};
use crate::admin::Request;
use crate::schema::{Day, OPTIONS};

/// Change a sequence's options. It goes on from its last value
#[derive(clap::Args)]
#[command(after_help = "Examples:
  seqdb alter order_id --max 9999999 --cache 100
  seqdb alter order_id --no-cycle --unset format
  seqdb alter order_id --restart 1")]
pub struct Arguments {
    /// The sequence
    name: String,
    #[command(flatten)]
    options: OptionFlags,
    /// The same as --cycle=false
    #[arg(long, conflicts_with = "cycle")]
    no_cycle: bool,
    /// Put an option back to its default
    #[arg(long, value_name = "OPTION", value_parser = PossibleValuesParser::new(OPTIONS.iter().map(|option| option.name)))]
    unset: Vec<String>,
    /// Take a format that could spell a code of an earlier one. No counter moves
    #[arg(long)]
    force_format: bool,
    /// Go back: make VALUE the next value, even if it has been issued before. To go forward, use setval
    #[arg(long, value_name = "VALUE")]
    restart: Option<i64>,
    /// Restart this key's counter alone
    #[arg(long, requires = "restart", allow_hyphen_values = true)]
    key: Option<String>,
    /// Restart the counter of every key
    #[arg(long, requires = "restart", conflicts_with = "key")]
    all_keys: bool,
    /// Restart the period of this date, and not the present one
    #[arg(long, value_name = "DATE", requires = "restart")]
    on: Option<Day>,
    /// Do not ask before giving the sequence a function, or taking it away
    #[arg(long, short)]
    yes: bool,
}

pub async fn run(arguments: Arguments, connection: &Connection) -> Result<Outcome> {
    let mut options = arguments.options.0;
    options.extend(arguments.no_cycle.then(|| ("cycle".into(), false.into())));
    options.extend(arguments.restart.map(|value| ("restart".into(), value.into())));
    options.extend(arguments.key.map(|key| ("key".into(), key.into())));
    options.extend(arguments.all_keys.then(|| ("all_keys".into(), true.into())));
    options.extend(arguments.on.map(|date| ("on".into(), date.to_string().into())));
    for name in &arguments.unset {
        let given = options.insert(name.clone(), Value::Null).filter(|value| !value.is_null());
        ensure!(given.is_none(), "{name} is both set and unset: choose one");
    }
    ensure!(!options.is_empty(), "there is nothing to change: give an option, as seqdb alter --help lists them");
    if options.contains_key("function") {
        let question =
            format!("Change the function that draws from '{}'? Callers of the old one will fail.", arguments.name);
        confirm(&question, arguments.yes)?;
    }
    options.extend(arguments.force_format.then(|| ("force_format".into(), true.into())));
    administer(connection, Request { details: options.into(), ..Request::new("alter", &arguments.name) }).await
}

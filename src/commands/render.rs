use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::Outcome;
use crate::admin::{self, file};
use crate::install::script::{self, Origin};
use crate::install::{Goal, SPARE_TABLES, state::Pool};
use crate::output;
use crate::schema::{MAX_POOL_SIZE, MIN_POOL_SIZE, PAST_RELEASES, Release, SCRIPT_POOL_SIZE};

/// Print the install SQL, with no connection
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  seqdb render | mysql shop\n  seqdb render --from 0.1.0 | mysql shop\n  seqdb render --format plain --pool-size 32 > seqdb.sql\n  seqdb render --config seqdb.toml --format json > seqdb.json"
)]
pub struct Arguments {
    /// What will run the script
    #[arg(long, value_enum, default_value = "mysql")]
    format: Format,
    /// How many standard and cached sequences there is room for [default: 8, or more if --config needs it]
    #[arg(long, value_name = "N",
        value_parser = clap::value_parser!(u16).range(i64::from(MIN_POOL_SIZE)..=i64::from(MAX_POOL_SIZE)))]
    pool_size: Option<u16>,
    /// Also create or update the sequences of this seqdb.toml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Print the upgrade from this release, which is safe under load. With "current", the script
    /// grows the pool
    #[arg(long, value_name = "VERSION", value_parser = origins())]
    from: Option<Origin>,
}

fn origins() -> impl TypedValueParser<Value = Origin> {
    let names = PAST_RELEASES.iter().map(|past| past.name).chain(["current"]);
    let origin =
        |name: String| PAST_RELEASES.iter().find(|past| past.name == name).map_or(Origin::Current, Origin::Past);
    PossibleValuesParser::new(names).map(origin)
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// The mysql client, or another runner that knows DELIMITER
    Mysql,
    /// A driver that sends many statements at once; no DELIMITER
    Plain,
    /// A program that sends one statement at a time; an array of strings
    Json,
}

pub fn run(Arguments { format, pool_size, config, from }: Arguments) -> Result<Outcome> {
    let declarations = config.as_deref().map(file::read).transpose()?.unwrap_or_default();
    let used = admin::script::tables_needed(&declarations)?;
    let pool_size = pool_size.unwrap_or(Pool { size: SCRIPT_POOL_SIZE, used }.size_for(SPARE_TABLES));
    ensure!(used <= pool_size.into(), "the file needs --pool-size {used} or more: raise it, or leave it out");
    let new_functions = admin::script::functions_needed(&declarations);
    let goal = Goal { least_pool_size: pool_size, new_functions, ..Goal::default() };
    let mut statements = script::statements_from(from.unwrap_or(Origin::Nothing), &Release::current(), goal);
    statements.extend(admin::script::statements(&declarations)?);
    match format {
        Format::Mysql => output::write(&script::with_delimiter(&statements)),
        Format::Plain => output::write(&script::plain(&statements)),
        Format::Json => output::json(&statements),
    }?;
    Ok(Outcome::Fine)
}

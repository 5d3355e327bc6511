//! A flag for each option of a sequence.

use clap::{Arg, ArgMatches, Args, Command, Error, FromArgMatches, value_parser};
use serde_json::json;

use crate::schema::{Day, Json, OPTIONS, OptionSpec, OptionType};

/// The options that were given.
pub struct OptionFlags(pub Json);

fn flag(option: &OptionSpec) -> Arg {
    let flag = Arg::new(option.name).long(option.name.replace('_', "-"));
    let flag = flag.value_name(option.placeholder).help(option.help);
    match option.kind {
        OptionType::Integer => flag.value_parser(value_parser!(i64)),
        OptionType::Flag => {
            flag.value_parser(value_parser!(bool)).num_args(0..=1).require_equals(true).default_missing_value("true")
        }
        OptionType::Text => flag.allow_hyphen_values(true),
        OptionType::Date => flag.value_parser(value_parser!(Day)),
    }
}

impl Args for OptionFlags {
    fn augment_args(command: Command) -> Command {
        command.allow_negative_numbers(true).args(OPTIONS.iter().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for OptionFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        let given = OPTIONS.iter().filter_map(|&OptionSpec { name, kind, .. }| {
            let value = match kind {
                OptionType::Integer => json!(matches.get_one::<i64>(name)?),
                OptionType::Flag => json!(matches.get_one::<bool>(name)?),
                OptionType::Text => json!(matches.get_one::<String>(name)?),
                OptionType::Date => json!(matches.get_one::<Day>(name)?),
            };
            Some((name.into(), value))
        });
        Ok(Self(given.collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        self.0.extend(Self::from_arg_matches(matches)?.0);
        Ok(())
    }
}

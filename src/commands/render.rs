use anyhow::Result;

use super::Outcome;
use crate::output;
use crate::schema::{MAX_POOL_SIZE, MIN_POOL_SIZE, Release, SCRIPT_POOL_SIZE, script};

/// Print the install SQL, with no connection
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  seqdb render | mysql shop\n  seqdb render --format plain --pool-size 32 > seqdb.sql"
)]
pub struct Arguments {
    /// What will run the script
    #[arg(long, value_enum, default_value = "mysql")]
    format: Format,
    /// How many standard and cached sequences there is room for
    #[arg(long, value_name = "N", default_value_t = SCRIPT_POOL_SIZE,
        value_parser = clap::value_parser!(u16).range(i64::from(MIN_POOL_SIZE)..=i64::from(MAX_POOL_SIZE)))]
    pool_size: u16,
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

pub fn run(Arguments { format, pool_size }: Arguments) -> Result<Outcome> {
    let statements = script::statements(&Release::current(), pool_size);
    match format {
        Format::Mysql => output::write(&script::with_delimiter(&statements)),
        Format::Plain => output::write(&script::plain(&statements)),
        Format::Json => output::json(&statements),
    }?;
    Ok(Outcome::Fine)
}

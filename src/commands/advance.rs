use anyhow::{Result, bail};
use mysql_async::prelude::Queryable;

use super::{Connection, Outcome};
use crate::admin::{self, Request};
use crate::text::printable;

/// Move sequences ahead in every key and period, after a restore or a lossy failover
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  seqdb advance --all --by 1000000 --gapless keep\n  seqdb advance order_id --by 5000"
)]
pub struct Arguments {
    /// The sequence
    #[arg(required_unless_present = "all")]
    name: Option<String>,
    /// Every sequence. None moves unless all can
    #[arg(long, conflicts_with = "name")]
    all: bool,
    /// How many values to skip
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = clap::value_parser!(i64).range(1..))]
    by: i64,
    /// With --all, what becomes of gapless sequences
    #[arg(long, value_name = "WHAT", value_enum, ignore_case = true, conflicts_with = "name")]
    gapless: Option<Gapless>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Gapless {
    /// Move them too, which leaves a gap
    Advance,
    /// Leave them, to be set from your records with setval
    Keep,
}

pub async fn run(Arguments { name, by, gapless, .. }: Arguments, connection: &Connection) -> Result<Outcome> {
    let mut session = connection.session().await?;
    let sequences: Vec<(String, bool)> = match name {
        Some(name) => vec![(name, false)],
        None => session.conn.query("SELECT name, kind = 'gapless' FROM seq_definition ORDER BY name_key").await?,
    };
    if let (None, Some((name, _))) = (gapless, sequences.iter().find(|(_, is_gapless)| *is_gapless)) {
        bail!(
            "this would leave a gap in gapless sequences, such as '{name}'. Add --gapless advance to accept that, \
             or --gapless keep and then setval each of their counters from your records"
        );
    }
    let (kept, moved): (Vec<_>, Vec<_>) =
        sequences.iter().partition(|(_, is_gapless)| *is_gapless && gapless == Some(Gapless::Keep));

    let requests =
        Vec::from_iter(moved.iter().map(|(name, _)| Request { number: Some(by), ..Request::new("advance", name) }));
    for (request, effect) in requests.iter().zip(admin::change(&mut session, &requests).await?) {
        let name = printable(&request.name);
        result!("advanced {name} by {by}")?;
        if let Some(since) = effect.since {
            result!("{name} now refuses a date before {since}, until setval --on sets that counter")?;
        }
    }
    for (name, _) in kept {
        result!("kept {}: setval each of its counters before it is used", printable(name))?;
    }
    Ok(Outcome::Fine)
}

use anyhow::{Result, bail};
use mysql_async::prelude::Queryable;

use super::{Connection, Outcome};
use crate::admin::{self, Request};
use crate::connect::Session;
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

#[derive(Clone, Copy, clap::ValueEnum)]
enum Gapless {
    /// Move them too, which leaves a gap
    Advance,
    /// Leave them, to be set from your records with setval
    Keep,
}

pub async fn run(Arguments { name, by, gapless, .. }: Arguments, connection: &Connection) -> Result<Outcome> {
    let mut session = connection.session().await?;
    let (names, kept) = match name {
        Some(name) => (vec![name], Vec::new()),
        None => choose(&mut session, by, gapless).await?,
    };
    let requests =
        Vec::from_iter(names.iter().map(|name| Request { number: Some(by), ..Request::new("advance", name) }));
    for (request, effect) in requests.iter().zip(admin::change(&mut session, &requests).await?) {
        let name = printable(&request.name);
        result!("advanced {name} by {by}")?;
        if let Some(since) = effect.since {
            result!("{name} now refuses a date before {since}, until setval --on sets that counter")?;
        }
    }
    for line in kept {
        result!("kept {}", printable(&line))?;
    }
    Ok(Outcome::Fine)
}

/// Gives the sequences that `--all` moves, and a line about each of the others.
async fn choose(session: &mut Session, by: i64, gapless: Option<Gapless>) -> Result<(Vec<String>, Vec<String>)> {
    let query = format!(
        "SELECT name, kind = 'gapless', cycles AND {by} * ABS(CAST(step AS DECIMAL(19))) > CAST(max_value AS DECIMAL(19)) - min_value
         FROM seq_definition ORDER BY name_key"
    );
    let (mut moved, mut kept) = (Vec::new(), Vec::new());
    for (name, is_gapless, goes_round) in session.conn.query::<(String, bool, bool), _>(query).await? {
        match gapless {
            None if is_gapless => bail!(
                "this would leave a gap in gapless sequences, such as '{name}'. Add --gapless advance to accept \
                 that, or --gapless keep and then setval each of their counters from your records"
            ),
            Some(Gapless::Keep) if is_gapless => {
                kept.push(format!("{name}: setval each of its counters before it is used"))
            }
            // After a whole lap it could land on the very values that were lost.
            _ if goes_round => {
                kept.push(format!("{name}: that is a whole lap or more, so advance it by name, by less"))
            }
            _ => moved.push(name),
        }
    }
    Ok((moved, kept))
}

use anyhow::Result;
use mysql_async::prelude::Queryable;

use super::{Connection, Outcome};
use crate::admin::{self, Request};
use crate::text::printable;

/// Move sequences and their keys ahead, after a restore or a lossy failover
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  seqdb advance --all --by 1000000\n  seqdb advance order_id --by 5000")]
pub struct Arguments {
    /// The sequence
    #[arg(required_unless_present = "all")]
    name: Option<String>,
    /// Every sequence, or none if one cannot move
    #[arg(long, conflicts_with = "name")]
    all: bool,
    /// How many values to skip
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = clap::value_parser!(i64).range(1..))]
    by: i64,
}

pub async fn run(Arguments { name, by, .. }: Arguments, connection: &Connection) -> Result<Outcome> {
    let mut session = connection.session().await?;
    let names = match name {
        Some(name) => vec![name],
        None => session.conn.query("SELECT name FROM seq_definition ORDER BY name_key").await?,
    };
    let requests: Vec<_> =
        names.iter().map(|name| Request { number: Some(by), ..Request::new("advance", name) }).collect();
    admin::change(&mut session, &requests).await?;
    for name in names {
        result!("advanced {} by {by}", printable(&name))?;
    }
    Ok(Outcome::Fine)
}

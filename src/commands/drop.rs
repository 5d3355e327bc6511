use anyhow::Result;

use super::{Connection, Outcome, administer, confirm};
use crate::admin::Request;

/// Remove a sequence and its position
#[derive(clap::Args)]
#[command(after_help = "Example:\n  seqdb drop order_id --yes")]
pub struct Arguments {
    /// The sequence
    name: String,
    /// Do not ask
    #[arg(long, short)]
    yes: bool,
}

pub async fn run(Arguments { name, yes }: Arguments, connection: &Connection) -> Result<Outcome> {
    confirm(&format!("Drop sequence '{name}' and lose its position?"), yes)?;
    administer(connection, Request::new("drop", &name)).await
}

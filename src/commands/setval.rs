use anyhow::Result;

use super::{Connection, Outcome, administer};
use crate::admin::Request;

/// Treat a value as issued. A value already passed changes nothing
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Examples:\n  seqdb setval order_id 5000\n  seqdb setval invoice 41 --key acme"
)]
pub struct Arguments {
    /// The sequence
    name: String,
    /// No later call gets this value, or one before it
    value: i64,
    /// Move this key's counter
    #[arg(long, allow_hyphen_values = true)]
    key: Option<String>,
}

pub async fn run(Arguments { name, value, key }: Arguments, connection: &Connection) -> Result<Outcome> {
    let action = if key.is_some() { "setval_for" } else { "setval" };
    administer(connection, Request { key, number: Some(value), ..Request::new(action, &name) }).await
}

use anyhow::Result;
use serde_json::json;

use super::{Connection, Outcome, administer};
use crate::admin::Request;
use crate::schema::Day;

/// Treat a value as issued. A value already passed changes nothing, and a lost counter is mended
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Examples:\n  seqdb setval order_id 5000\n  seqdb setval invoice 41 --key acme\n  seqdb setval invoice 980 --key acme --on 2026-12-31"
)]
pub struct Arguments {
    /// The sequence
    name: String,
    /// No later call gets this value, or one before it
    value: i64,
    /// Move this key's counter
    #[arg(long, allow_hyphen_values = true)]
    key: Option<String>,
    /// Move the counter of this date's period, and not of the present one
    #[arg(long, value_name = "DATE")]
    on: Option<Day>,
}

pub async fn run(Arguments { name, value, key, on }: Arguments, connection: &Connection) -> Result<Outcome> {
    let key = key.or(on.as_ref().map(|_| String::new()));
    let action = if key.is_some() { "setval_for" } else { "setval" };
    let details = on.map(|date| json!({"on": date})).unwrap_or_default();
    administer(connection, Request { key, details, number: Some(value), ..Request::new(action, &name) }).await
}

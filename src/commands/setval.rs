use anyhow::Result;
use serde_json::json;

use super::{Connection, Outcome, past_tense};
use crate::admin::{self, Request};
use crate::connect::Privileges;
use crate::schema::Day;
use crate::text::{printable, sql_string};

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
    let mut session = connection.session().await?;
    if !Privileges::read(&mut session).await?.has("UPDATE") {
        // An account with the setval right has only the public procedures, which do not say what they did.
        let (sequence, key) = (sql_string(&name), key.as_deref().map(sql_string));
        let call = match (key, on) {
            (None, _) => format!("CALL seq_setval({sequence}, {value})"),
            (Some(key), None) => format!("CALL seq_setval_for({sequence}, {key}, {value})"),
            (Some(key), Some(date)) => format!("CALL seq_setval_on({sequence}, {key}, '{date}', {value})"),
        };
        session.run_patiently(&call).await?;
        result!("{} is at or past {value}", printable(&name))?;
        return Ok(Outcome::Fine);
    }
    let action = if key.is_some() { "setval_for" } else { "setval" };
    let details = on.map(|date| json!({"on": date})).unwrap_or_default();
    let request = Request { key, details, number: Some(value), ..Request::new(action, &name) };
    let effects = admin::change(&mut session, &[request]).await?;
    result!("{} {}", past_tense(effects[0].change), printable(&name))?;
    Ok(Outcome::Fine)
}

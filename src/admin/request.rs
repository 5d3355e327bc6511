//! One call of `seq_administer`, and its answer.

use anyhow::{Context, Result};
use mysql_async::Conn;
use mysql_async::prelude::Queryable;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::counters::Move;
use crate::text::sql_string;

#[derive(Clone, Default)]
pub struct Request {
    pub action: &'static str,
    pub name: String,
    pub key: Option<String>,
    /// The options, or whatever else the action takes.
    pub details: Value,
    pub number: Option<i64>,
    /// Where the request came from, for errors.
    pub source: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Created,
    Altered,
    Moved,
    /// A lost counter was put back.
    Mended,
    Dropped,
    Unchanged,
}

#[derive(Clone, Deserialize)]
pub struct Effect {
    pub change: Change,
    /// In hex. Names that differ only in letter case share it.
    pub name_key: String,
    pub(super) needs: Option<Need>,
    #[serde(default, deserialize_with = "truth")]
    pub(super) frees_function: bool,
    /// Where `advance` has moved the first date that may be drawn for.
    pub since: Option<String>,
    #[serde(default, rename = "plan")]
    pub moves: Vec<Move>,
}

/// What the install must have before a change.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Need {
    /// A free one in the pool.
    Table,
    Function,
}

/// MySQL's JSON has `true` where MariaDB's has 1.
fn truth<'de, D: Deserializer<'de>>(deserializer: D) -> Result<bool, D::Error> {
    Value::deserialize(deserializer).map(|value| value == true || value == 1)
}

impl Request {
    pub fn new(action: &'static str, name: &str) -> Self {
        Self { action, name: name.into(), ..Self::default() }
    }

    pub(super) async fn send(&self, conn: &mut Conn, dry_run: bool) -> Result<Effect> {
        let name = sql_string(&self.name);
        let details = if self.details.is_null() { "NULL".into() } else { sql_string(&self.details.to_string()) };
        let call = if dry_run && self.action == "declare" {
            // A monitor may call this one.
            format!("CALL seq_check_declaration({name}, {details}, @seq_outcome)")
        } else {
            format!(
                "CALL seq_administer('{}', {name}, {}, {details}, {}, {dry_run}, @seq_outcome)",
                self.action,
                self.key.as_deref().map_or("NULL".into(), sql_string),
                self.number.map_or("NULL".into(), |number| number.to_string())
            )
        };
        conn.query_drop("SET @seq_row = NULL, @seq_tool = TRUE").await?;
        if let Err(error) = conn.query_drop(call).await {
            return match self.culprit(conn).await {
                Some(source) => Err(error).context(source),
                None => Err(error.into()),
            };
        }
        let outcome: String = conn.query_first("SELECT @seq_outcome").await?.unwrap_or_default();
        Ok(serde_json::from_str(&outcome)?)
    }

    /// Of many rows, the procedure leaves the one at fault in a variable.
    async fn culprit(&self, conn: &mut Conn) -> Option<String> {
        let source = self.source.clone()?;
        let row: Option<usize> = conn.query_first("SELECT @seq_row").await.ok().flatten().flatten();
        Some(row.map_or(source, |row| format!("row {}", row + 1)))
    }
}

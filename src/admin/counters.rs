//! Moves many counters of one sequence forward, through `seq_pass_rows`.

use anyhow::Result;
use serde::{Deserialize, Deserializer, de};
use serde_json::{Value, json};

use super::Request;
use crate::connect::Session;
use crate::schema::Day;

/// The sequence's callers wait while one part is applied.
const ROWS_IN_A_PART: usize = 1000;

/// A value in the counter of a key and a date. No key is the sequence's own counter, and no date is today.
#[derive(Clone)]
pub struct CounterValue {
    pub key: Option<String>,
    pub date: Option<Day>,
    pub value: i64,
}

/// What became, or would become, of one [`CounterValue`].
#[derive(Clone, Deserialize)]
pub struct Move {
    /// Its index in the list that was given.
    pub row: usize,
    /// As the counter stores it.
    #[serde(deserialize_with = "from_hex")]
    pub key: String,
    pub period: String,
    #[serde(deserialize_with = "from_digit")]
    pub moves: bool,
    /// The counter was lost, and is put back.
    #[serde(deserialize_with = "from_digit")]
    pub lost: bool,
    /// The counter's last and next value before the move.
    pub last: Option<String>,
    pub next: Option<String>,
    pub target: String,
    /// The value that the last import read.
    pub read_before: Option<String>,
}

fn from_hex<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let bytes = hex::decode(String::deserialize(deserializer)?).map_err(de::Error::custom)?;
    String::from_utf8(bytes).map_err(de::Error::custom)
}

fn from_digit<'de, D: Deserializer<'de>>(deserializer: D) -> Result<bool, D::Error> {
    Ok(u8::deserialize(deserializer)? != 0)
}

/// Numbered values as JSON arrays, each small enough for one call.
pub(crate) fn in_parts(values: impl IntoIterator<Item = (usize, CounterValue)>) -> Vec<Vec<Value>> {
    let row = |(index, CounterValue { key, date, value }): (usize, CounterValue)| {
        let mut row = json!({"row": index, "value": value});
        if let Some(key) = key {
            // One character more than a key may have is enough to refuse it.
            row["key"] = String::from_iter(key.chars().take(129)).into();
        }
        if let Some(date) = date {
            row["date"] = json!(date);
        }
        row
    };
    Vec::from_iter(values.into_iter().map(row)).chunks(ROWS_IN_A_PART).map(Vec::from).collect()
}

/// Treats each value as issued, as `setval` does: no counter goes back, and a lost one is mended.
/// All are checked before any moves. Gives one move for each value, in their order.
pub async fn catch_up(session: &mut Session, name: &str, used: &[CounterValue], dry_run: bool) -> Result<Vec<Move>> {
    let parts = in_parts(used.iter().cloned().enumerate()).into_iter();
    let requests = Vec::from_iter(parts.map(|rows| Request { details: rows.into(), ..Request::new("catch_up", name) }));
    let mut effects = super::preview(session, &requests).await?;
    if !dry_run {
        effects = super::commit(session, &requests, &effects).await?;
    }
    let mut moves = Vec::from_iter(effects.into_iter().flat_map(|effect| effect.moves));
    moves.sort_by_key(|step| step.row);
    Ok(moves)
}

//! Holds a table of the user's against a sequence: `scan` reads it, `tally` keeps its values in
//! bitmaps, and `report` judges them by the counters.

mod reader;
mod report;
mod scan;
mod tally;

use anyhow::{Context, Result};
use mysql_async::Conn;
use mysql_async::prelude::Queryable;

pub use report::{Audited, Move, Report, Values};

use crate::admin::{self, CounterValue};
use crate::connect::Session;
use crate::document::Format;
use crate::positions::Sequence;
use crate::schema::{AuditedTable, name_key_expression};
use reader::Reader;
use tally::Tally;

const KEYS_FOLDED_AT_ONCE: usize = 500;

/// Changes nothing. With `as_caught_up`, it judges the table as if the report's moves had been made.
pub async fn examine(conn: &mut Conn, name: &str, table: &AuditedTable, as_caught_up: bool) -> Result<Report> {
    // A draw commits with its document, so one snapshot shows both or neither.
    conn.query_drop("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ").await?;
    conn.query_drop("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY").await?;
    let (sequence, counters) = Sequence::with_counters(conn, name).await?;
    let reader = prepare_reader(conn, &sequence).await?;
    let scan = scan::read(conn, &sequence, table, &reader).await?;
    conn.query_drop("COMMIT").await?;

    let counter_keys = fold_keys(conn, &sequence, &scan.tally).await?;
    Ok(Report::new(&sequence, &counters, table, scan, &counter_keys, as_caught_up))
}

/// Makes the report's moves. A counter that callers have since drawn further stays where it is.
pub async fn catch_up(session: &mut Session, report: &mut Report) -> Result<()> {
    let mut used = Vec::new();
    for Move { key, first_day, to, .. } in &report.moves {
        let date = first_day.map(|day| day.to_string().parse()).transpose().map_err(anyhow::Error::msg)?;
        used.push(CounterValue { key: Some(key.clone()).filter(|key| !key.is_empty()), date, value: *to });
    }
    let made: Vec<admin::Move> = admin::catch_up(session, &report.sequence, &used, false).await?;
    let as_made = |(planned, made): (Move, admin::Move)| {
        (made.moves || made.lost).then(|| Move { from: made.last.and_then(|last| last.parse().ok()), ..planned })
    };
    report.moves = std::mem::take(&mut report.moves).into_iter().zip(made).filter_map(as_made).collect();
    Ok(())
}

async fn prepare_reader<'a>(conn: &mut Conn, sequence: &'a Sequence) -> Result<Reader<'a>> {
    let query = format!(
        "SELECT IFNULL(past_patterns, ''), UTC_DATE() + INTERVAL 10 YEAR FROM seq_definition WHERE name_key = {}",
        name_key_expression(&sequence.name)
    );
    let (past, latest): (String, Vec<u8>) =
        conn.query_first(query).await?.context("seq_definition lacks the sequence")?;
    let past = past.lines().rev().filter_map(|line| Some((Format::parse_past(line)?, line.starts_with('-'))));
    let present = (Format::parse(sequence.format.as_deref().unwrap_or("{n}")), sequence.min < 0);
    Ok(Reader::new(
        sequence,
        std::iter::once(present).chain(past).collect(),
        reader::date(&latest).context("the server gave no date")?,
    ))
}

/// Gives each of the table's keys as its counter stores it. Only the server knows how it folds letters.
async fn fold_keys(conn: &mut Conn, sequence: &Sequence, tally: &Tally) -> Result<Vec<String>> {
    if sequence.exact_keys {
        return Ok(tally.keys.clone());
    }
    let mut folded = Vec::new();
    for keys in tally.keys.chunks(KEYS_FOLDED_AT_ONCE) {
        let columns = Vec::from_iter(keys.iter().map(|key| name_key_expression(key.trim_matches(' '))));
        let row: mysql_async::Row =
            conn.query_first(format!("SELECT {}", columns.join(", "))).await?.context("no row")?;
        for value in row.unwrap() {
            folded.push(mysql_async::from_value_opt(value)?);
        }
    }
    Ok(folded)
}

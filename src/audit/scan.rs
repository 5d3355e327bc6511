//! Streams the user's table into a tally.

use anyhow::{Context, Result, ensure};
use indicatif::HumanCount;
use mysql_async::consts::ColumnType;
use mysql_async::prelude::Queryable;
use mysql_async::{Conn, Row, Value};

use super::reader::{Cells, Fault, Reader};
use super::tally::{Order, Tally};
use crate::document::Calendar;
use crate::positions::Sequence;
use crate::schema::AuditedTable;
use crate::text::{sql_identifier, sql_string};

const ROWS_BETWEEN_NOTES: u64 = 1_000_000;

pub struct Scan {
    pub rows: u64,
    pub drafts: u64,
    pub has_codes: bool,
    pub tally: Tally,
}

pub async fn read(conn: &mut Conn, sequence: &Sequence, source: &AuditedTable, reader: &Reader<'_>) -> Result<Scan> {
    let AuditedTable { table, column, key_column, date_column } = source;
    ensure!(
        key_column.is_none() || sequence.is_gapless(),
        "'{}' is not gapless, so it has no keys: leave out the key column",
        sequence.name
    );
    if date_column.is_some() {
        // A TIMESTAMP then shows the date that the sequence saw.
        conn.query_drop(format!("SET time_zone = {}", sql_string(&sequence.time_zone))).await?;
    }
    let quoted = |name: Option<&String>| name.map_or("NULL".into(), |name| sql_identifier(name));
    let columns = [Some(column), key_column.as_ref(), date_column.as_ref()].map(quoted).join(", ");
    let query = format!("SELECT {columns} FROM {}", sql_identifier(table));
    let unreadable = || format!("cannot read the table '{table}', so check its name and those of the columns");
    check_date_column(conn, &query, date_column.as_deref()).await.with_context(unreadable)?;

    // Digits alone may be a number or a code, so each row is tallied as both until the column shows which it has.
    let [mut numbers, mut codes] = [(); 2].map(|()| Tally::new(Order::of(sequence.increment)));
    let (mut rows, mut drafts, mut plain, mut only_codes, mut ambiguous) = (0, 0, 0_u64, 0_u64, 0_u64);
    let mut result = conn.query_iter(query).await.with_context(unreadable)?;
    while let Some(row) = result.next().await.with_context(unreadable)? {
        rows += 1;
        if rows % ROWS_BETWEEN_NOTES == 0 {
            progress!("read {} rows", HumanCount(rows));
        }
        let Some(value) = cell(&row, 0) else {
            drafts += 1;
            continue;
        };
        let cells = Cells { value, key: cell(&row, 1), date: cell(&row, 2) };
        let (number, code) = (reader.as_number(cells), reader.as_code(cells));
        let agree = matches!((&number, &code), (Ok(number), Ok(code)) if number.value == code.value);
        match [&number, &code].map(|entry| !matches!(entry, Err(Fault::NoFormat))) {
            [true, true] if agree => plain += 1,
            [true, true] => ambiguous += 1,
            [true, false] => plain += 1,
            [false, true] => only_codes += 1,
            [false, false] => {}
        }
        numbers.add(cells, number);
        codes.add(cells, code);
    }

    let has_numbers = only_codes == 0 && (plain > ambiguous || sequence.format.is_none());
    ensure!(
        !has_numbers || plain + ambiguous == 0 || date_column.is_some() || sequence.calendar == Calendar::Unbroken,
        "the column '{column}' has numbers, which start again in each period: name the dates with --date-column"
    );
    Ok(Scan { rows, drafts, has_codes: !has_numbers, tally: if has_numbers { numbers } else { codes } })
}

async fn check_date_column(conn: &mut Conn, query: &str, name: Option<&str>) -> Result<()> {
    use ColumnType::{MYSQL_TYPE_DATE, MYSQL_TYPE_DATETIME, MYSQL_TYPE_TIMESTAMP};
    let Some(name) = name else { return Ok(()) };
    let result = conn.query_iter(format!("{query} LIMIT 0")).await?;
    let kind = result.columns_ref()[2].column_type();
    result.drop_result().await?;
    ensure!(
        matches!(kind, MYSQL_TYPE_DATE | MYSQL_TYPE_DATETIME | MYSQL_TYPE_TIMESTAMP) || kind.is_character_type(),
        "the column '{name}' holds no dates"
    );
    Ok(())
}

/// A text query gives every value as bytes.
fn cell(row: &Row, index: usize) -> Option<&[u8]> {
    match row.as_ref(index) {
        Some(Value::Bytes(bytes)) => Some(bytes),
        _ => None,
    }
}

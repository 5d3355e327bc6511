//! One row of an import query: a name, perhaps a key and a date, and options.

use anyhow::{Context, Result, anyhow, bail, ensure};
use mysql_async::Conn;
use mysql_async::prelude::Queryable;
use serde_json::Value;

use crate::schema::{Day, Json, OPTIONS, OptionType, Options};

#[derive(Clone, PartialEq)]
pub struct Row {
    pub name: String,
    pub key: Option<String>,
    /// Picks the period.
    pub date: Option<Day>,
    /// Their `start` is the counter's first safe value.
    pub options: Options,
    /// How the query came by `start`.
    pub why: Option<String>,
}

/// Preparing shows that it is one query before it runs, and the transaction keeps it from writing.
pub async fn read(conn: &mut Conn, query: &str) -> Result<Vec<Row>> {
    const UNREADABLE: &str = "cannot read the old generator; check --table or --query";
    let query = conn.prep(query.trim_end().trim_end_matches(';')).await.context(UNREADABLE)?;
    ensure!(query.num_params() == 0, "the query has a placeholder (? or :name): write the value in its place");
    let columns: Vec<String> = query.columns().iter().map(|column| column.name_str().to_lowercase()).collect();
    check_columns(&columns)?;

    conn.query_drop("START TRANSACTION READ ONLY").await?;
    let rows = conn.exec::<mysql_async::Row, _, _>(query, ()).await;
    conn.query_drop("ROLLBACK").await?;
    let rows = rows.context(UNREADABLE)?;
    ensure!(!rows.is_empty(), "the query gave no rows, so there is nothing to import: check --table or --query");
    let parse = |(index, row): (usize, mysql_async::Row)| {
        Row::parse(&columns, row.unwrap()).with_context(|| format!("row {}", index + 1))
    };
    rows.into_iter().enumerate().map(parse).collect()
}

fn check_columns(columns: &[String]) -> Result<()> {
    ensure!(!columns.is_empty(), "the query gives no columns: make it a SELECT");
    let known =
        Vec::from_iter(["name", "key", "date", "why"].into_iter().chain(OPTIONS.iter().map(|option| option.name)));
    for (index, column) in columns.iter().enumerate() {
        ensure!(
            known.contains(&column.as_str()),
            "the query has the unknown column '{column}': use {}",
            known.join(", ")
        );
        ensure!(!columns[..index].contains(column), "the query has two columns called '{column}': keep one");
    }
    for needed in ["name", "start"] {
        ensure!(columns.iter().any(|column| column == needed), "the query needs a column '{needed}': add AS {needed}");
    }
    Ok(())
}

impl Row {
    fn parse(columns: &[String], cells: Vec<mysql_async::Value>) -> Result<Self> {
        let (mut name, mut key, mut date, mut why, mut options) = (None, None, None, None, Json::new());
        for (column, cell) in columns.iter().zip(cells) {
            let text = match cell {
                mysql_async::Value::NULL => continue,
                mysql_async::Value::Bytes(bytes) => String::from_utf8(bytes)
                    .with_context(|| format!("{column} is not UTF-8 text: convert it, as with HEX()"))?,
                // Text plus a number is a DOUBLE, which may have been rounded down to a value in use.
                rounded if may_be_rounded(&rounded) => {
                    bail!("{column} is a floating-point number too large to be exact: CAST its source AS DECIMAL(20)")
                }
                mysql_async::Value::Date(year, month, day, ..) => format!("{year:04}-{month:02}-{day:02}"),
                number => number.as_sql(true).trim_matches('\'').into(),
            };
            match column.as_str() {
                "name" => name = Some(text),
                "key" => key = Some(text),
                "date" => date = Some(day(column, &text)?),
                "why" => why = Some(text),
                _ => drop(options.insert(column.clone(), option(column, text)?)),
            }
        }
        let name = name.context("the name is NULL: mend the row, or leave it out")?;
        ensure!(options.contains_key("start"), "sequence '{name}' has a NULL start: mend the row, or leave it out");
        Ok(Self { name, key, date, why, options: serde_json::from_value(options.into())? })
    }
}

fn may_be_rounded(cell: &mysql_async::Value) -> bool {
    match *cell {
        mysql_async::Value::Float(number) => number.abs() >= (1_u64 << f32::MANTISSA_DIGITS) as f32,
        mysql_async::Value::Double(number) => number.abs() >= (1_u64 << f64::MANTISSA_DIGITS) as f64,
        _ => false,
    }
}

fn day(column: &str, text: &str) -> Result<Day> {
    text.parse().map_err(|remedy| anyhow!("{column} is '{text}': {remedy}"))
}

fn option(column: &str, text: String) -> Result<Value> {
    let kind = OPTIONS.iter().find(|option| option.name == column).expect("a checked column").kind;
    Ok(match (kind, text.to_lowercase().as_str()) {
        (OptionType::Text, _) => text.into(),
        (OptionType::Date, _) => day(column, &text)?.to_string().into(),
        // A BIT column arrives as one byte.
        (OptionType::Flag, "1" | "true" | "\u{1}") => true.into(),
        (OptionType::Flag, "0" | "false" | "\0") => false.into(),
        (OptionType::Flag, _) => bail!("{column} is '{text}': make it TRUE or FALSE"),
        (OptionType::Integer, number) => {
            let whole = number.split_once('.').filter(|(_, fraction)| fraction.trim_matches('0').is_empty());
            let number = whole.map_or(number, |(whole, _)| whole).parse::<i64>().ok();
            number.with_context(|| format!("{column} is '{text}': make it a signed 64-bit integer"))?.into()
        }
    })
}

//! Draws many values in few statements. Each batch is committed before anyone sees it.

use anyhow::{Context, Result};
use mysql_async::Conn;
use mysql_async::prelude::Queryable;

use crate::connect::errors;
use crate::positions::Sequence;
use crate::schema::{Day, OwnName, STAMP_PREFIX};
use crate::text::sql_string;

/// Small enough that a waiting `alter` or another caller of a gapless counter gets its turn.
const MOST_CALLS: u64 = 5_000;
const MOST_VALUES: u64 = 250_000;

pub struct Call {
    pub name: String,
    pub key: Option<String>,
    pub date: Option<Day>,
    pub as_code: bool,
}

pub enum Batch {
    Values(Vec<String>),
    Ranges(Ranges),
}

pub struct Ranges {
    firsts: Vec<i64>,
    length: u64,
    increment: i64,
}

impl Ranges {
    pub fn values(&self) -> impl Iterator<Item = i128> {
        let spell_out = move |&first: &i64| {
            (0..self.length).map(move |index| i128::from(first) + i128::from(index) * i128::from(self.increment))
        };
        self.firsts.iter().flat_map(spell_out)
    }
}

impl Batch {
    pub fn count(&self) -> u64 {
        match self {
            Self::Values(values) => values.len() as u64,
            Self::Ranges(ranges) => ranges.firsts.len() as u64 * ranges.length,
        }
    }
}

impl Call {
    /// Draws at least one value, and at most `wanted`.
    pub async fn draw(&self, conn: &mut Conn, mut wanted: u64) -> Result<Batch> {
        loop {
            match self.attempt(conn, wanted).await {
                // The counter of a key or date is gapless, so a batch that runs into the end spends nothing.
                Err(error)
                    if self.picks_counter() && wanted > 1 && errors::code_in(&error) == Some(errors::EXHAUSTED) =>
                {
                    wanted = wanted.min(MOST_CALLS) / 2;
                }
                drawn => return drawn,
            }
        }
    }

    fn picks_counter(&self) -> bool {
        self.key.is_some() || self.date.is_some()
    }

    async fn attempt(&self, conn: &mut Conn, wanted: u64) -> Result<Batch> {
        let name = sql_string(&self.name);
        let sequence = if wanted > 1 && !self.picks_counter() { visible(conn, &self.name).await? } else { None };
        // A statement that runs into the end fails as a whole, and loses the values before it.
        let wanted = wanted.min(MOST_VALUES).min(sequence.as_ref().map_or(u64::MAX, |it| it.values_left().max(1)));
        let length = sequence.map_or(1, |it| if it.is_gapless() { wanted } else { it.cache.min(wanted) });

        let own = if self.picks_counter() { None } else { own_name(conn, &self.name).await? };

        if length == 1 || self.as_code {
            let function = if self.as_code { "seq_nextcode" } else { "seq_nextval" };
            let key = sql_string(self.key.as_deref().unwrap_or_default());
            let call = match (&self.key, &self.date) {
                (_, Some(date)) => format!("{function}_on({name}, {key}, '{date}')"),
                (Some(_), None) => format!("{function}_for({name}, {key})"),
                (None, None) => match own.map(|own| own.next_function()) {
                    Some(next) if self.as_code => format!("seq_format({name}, '', NULL, {next}())"),
                    Some(next) => format!("{next}()"),
                    None => format!("{function}({name})"),
                },
            };
            return Ok(Batch::Values(conn.query(repeated(&call, wanted)).await?));
        }
        // Until the commit, nobody can alter the increment that the ranges were drawn with.
        conn.query_drop("START TRANSACTION").await?;
        let call = match own {
            Some(own) => format!("{}({length})", own.range_function()),
            None => format!("seq_reserve({name}, {length})"),
        };
        let firsts = conn.query(repeated(&call, wanted / length)).await?;
        let increment =
            Sequence::find(conn, &self.name).await?.context("seq_sequences does not show the sequence")?.increment;
        conn.query_drop("COMMIT").await?;
        Ok(Batch::Ranges(Ranges { firsts, length, increment }))
    }
}

/// An account that may only draw cannot see the definition, and so draws value by value.
async fn visible(conn: &mut Conn, name: &str) -> Result<Option<Sequence>> {
    match Sequence::find(conn, name).await {
        Err(error) if error.downcast_ref().is_some_and(errors::is_denied) => Ok(None),
        found => found,
    }
}

/// Any account that may call a sequence's own function can see that it is there.
async fn own_name(conn: &mut Conn, name: &str) -> Result<Option<OwnName>> {
    let Some(own) = OwnName::new(name) else { return Ok(None) };
    let query = format!(
        "SELECT 1 FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = DATABASE() AND ROUTINE_TYPE = 'FUNCTION'
         AND ROUTINE_NAME = '{}' AND ROUTINE_COMMENT LIKE '{STAMP_PREFIX}%'",
        own.next_function()
    );
    Ok(conn.query_first::<u8, _>(query).await?.map(|_| own))
}

fn repeated(call: &str, times: u64) -> String {
    let rows = vec!["0"; times.min(MOST_CALLS) as usize].join(",");
    format!("SELECT {call} FROM JSON_TABLE('[{rows}]', '$[*]' COLUMNS (n FOR ORDINALITY)) AS calls")
}

//! Where each sequence stands, from the views.

use std::collections::HashMap;

use anyhow::Result;
use mysql_async::prelude::{FromValue, Queryable};
use mysql_async::{Conn, Row};
use serde::Serialize;

use crate::schema::name_key_expression;

/// Every column is named, so that an edited view gives an error and not zeros.
const SEQUENCES: &str = "SELECT name, kind, start_value, min_value, max_value, increment, cycles, cache_size, format,
    reset_period, time_zone, last_issued, next_value, damaged FROM seq_sequences";

const NEARLY_USED: f64 = 0.9;
const LARGEST_EXACT_IN_JAVASCRIPT: u64 = (1 << 53) - 1;

#[derive(Serialize)]
pub struct Sequence {
    pub name: String,
    pub kind: String,
    pub start: i64,
    pub min: i64,
    pub max: i64,
    pub increment: i64,
    pub cycle: bool,
    pub cache: u64,
    pub format: Option<String>,
    pub reset: Option<String>,
    pub time_zone: String,
    pub last_issued: Option<i64>,
    pub next_value: Option<i64>,
    /// The share of the range used, from 0 to 1, by the counter that is furthest along.
    pub used: f64,
    pub concerns: Vec<Concern>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Concern {
    Damaged,
    Exhausted,
    NearEnd,
    NearWrap,
    BeyondJavascript,
}

impl Concern {
    pub fn summary(self) -> &'static str {
        match self {
            Self::Damaged => "its counter is lost or fell behind",
            Self::Exhausted => "exhausted",
            Self::NearEnd => "near its end",
            Self::NearWrap => "wraps soon",
            Self::BeyondJavascript => "past 2^53, which JavaScript rounds",
        }
    }
}

/// The lowest and highest value that a sequence's keys have issued, and whether any key is damaged.
type KeyExtremes = (Option<i64>, Option<i64>, bool);

impl Sequence {
    /// Reads one sequence, leaving its keys aside.
    pub async fn find(conn: &mut Conn, name: &str) -> Result<Option<Self>, mysql_async::Error> {
        let stored_name = format!("SELECT name FROM seq_definition WHERE name_key = {}", name_key_expression(name));
        let row = conn.query_first(format!("{SEQUENCES} WHERE name = ({stored_name})")).await?;
        Ok(row.map(|row| Self::new(row, &HashMap::new())))
    }

    pub async fn all(conn: &mut Conn) -> Result<Vec<Self>> {
        let of_keys = "SELECT name, MIN(last_issued), MAX(last_issued), MAX(damaged) FROM seq_counters
            WHERE is_current AND LENGTH(counter_key) > 0 GROUP BY name";
        let keys = conn.query_map(of_keys, |(name, lowest, highest, damaged)| (name, (lowest, highest, damaged)));
        let keys = keys.await?.into_iter().collect();
        let mut sequences = conn.query_map(SEQUENCES, |row| Self::new(row, &keys)).await?;
        sequences.sort_by_cached_key(|sequence| sequence.name.to_lowercase());
        Ok(sequences)
    }

    fn new(mut row: Row, keys: &HashMap<String, KeyExtremes>) -> Self {
        let row = &mut row;
        let mut sequence = Self {
            name: column(row, "name"),
            kind: column(row, "kind"),
            start: column(row, "start_value"),
            min: column(row, "min_value"),
            max: column(row, "max_value"),
            increment: column(row, "increment"),
            cycle: column(row, "cycles"),
            cache: column(row, "cache_size"),
            format: column(row, "format"),
            reset: column(row, "reset_period"),
            time_zone: column(row, "time_zone"),
            last_issued: column(row, "last_issued"),
            next_value: column(row, "next_value"),
            used: 0.0,
            concerns: Vec::new(),
        };
        let (lowest, highest, has_damaged_key) = keys.get(&sequence.name).copied().unwrap_or_default();
        sequence.assess([lowest, highest], has_damaged_key || column(row, "damaged"));
        sequence
    }

    fn assess(&mut self, of_keys: [Option<i64>; 2], is_damaged: bool) {
        let origin = if self.increment > 0 { self.min } else { self.max };
        let issued = of_keys.into_iter().chain([self.last_issued]).flatten();
        let passed = issued.clone().map(|value| value.abs_diff(origin) as f64 + 1.0);
        let passed = passed.chain(self.next_value.map(|value| value.abs_diff(origin) as f64)).fold(0.0, f64::max);
        self.used = (passed / (self.max.abs_diff(self.min) as f64 + 1.0)).min(1.0);

        let is_exhausted = !is_damaged && self.next_value.is_none();
        let is_nearly_used = !is_exhausted && self.used >= NEARLY_USED;
        let is_large = issued.chain(self.next_value).any(|value| value.unsigned_abs() > LARGEST_EXACT_IN_JAVASCRIPT);
        self.concerns = [
            (is_damaged, Concern::Damaged),
            (is_exhausted, Concern::Exhausted),
            (is_nearly_used, if self.cycle { Concern::NearWrap } else { Concern::NearEnd }),
            (is_large, Concern::BeyondJavascript),
        ]
        .into_iter()
        .filter_map(|(applies, concern)| applies.then_some(concern))
        .collect();
    }

    /// How many values remain before the end of the lap.
    pub fn values_left(&self) -> u64 {
        let end = if self.increment > 0 { self.max } else { self.min };
        self.next_value.map_or(0, |next| (next.abs_diff(end) / self.increment.unsigned_abs()).saturating_add(1))
    }
}

fn column<T: FromValue + Default>(row: &mut Row, name: &str) -> T {
    row.take_opt(name).and_then(Result::ok).unwrap_or_default()
}

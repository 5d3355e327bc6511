//! Where each sequence stands, from the views.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use mysql_async::prelude::{FromValue, Queryable};
use mysql_async::{Conn, Row};
use serde::Serialize;

use crate::connect::errors;
use crate::document::{Calendar, Format};
use crate::schema::name_key_expression;
use crate::text::sql_string;

const SEQUENCES: &str =
    "SELECT *, CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone) IS NULL AS lacks_zone FROM seq_sequences";
const COUNTERS: &str = "SELECT counter_key, period, is_current, last_issued, next_value, damaged FROM seq_counters";
/// A counter of a past period may stand at its end, and nobody need act.
const PRESENT_COUNTERS: &str = "SELECT name, MIN(last_issued) AS lowest, MAX(last_issued) AS highest,
    MAX(next_value IS NULL AND NOT damaged) AS exhausted FROM seq_counters WHERE is_current GROUP BY name";
const DAMAGED_COUNTERS: &str = "SELECT * FROM seq_counters WHERE damaged ORDER BY period, counter_key";

const KINDS: [&str; 4] = ["standard", "cached", "sparse", "gapless"];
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
    pub fiscal_start: Option<String>,
    pub since: Option<String>,
    pub time_zone: String,
    pub exact_keys: bool,
    pub function: bool,
    pub last_issued: Option<i64>,
    pub next_value: Option<i64>,
    /// The share of the range used, from 0 to 1, by the present counter that is furthest along.
    pub used: f64,
    pub concerns: Vec<Concern>,
    #[serde(skip)]
    pub calendar: Calendar,
    /// Of a gapless sequence, in any period.
    #[serde(skip)]
    pub lost_counters: Vec<Counter>,
}

/// One key and period of a gapless sequence.
#[derive(Clone, Serialize)]
pub struct Counter {
    pub key: String,
    pub period: String,
    pub is_current: bool,
    pub last_issued: Option<i64>,
    pub next_value: Option<i64>,
    pub damaged: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Concern {
    Damaged,
    Importing,
    UnknownTimeZone,
    AmbiguousFormat,
    Exhausted,
    NearEnd,
    NearWrap,
    BeyondJavascript,
}

impl Concern {
    pub fn summary(self) -> &'static str {
        match self {
            Self::Damaged => "its counter is lost or fell behind",
            Self::Importing => "its import is unfinished",
            Self::UnknownTimeZone => "the server does not know its time zone",
            Self::AmbiguousFormat => "its format can give two keys one code",
            Self::Exhausted => "exhausted",
            Self::NearEnd => "near its end",
            Self::NearWrap => "wraps soon",
            Self::BeyondJavascript => "past 2^53, which JavaScript rounds",
        }
    }
}

/// What `seq_counters` adds to a sequence's own row.
#[derive(Default)]
struct OfCounters {
    extremes: [Option<i64>; 2],
    exhausted: bool,
    damaged: Vec<Counter>,
}

impl Sequence {
    /// Reads one sequence, leaving its keys and other periods aside.
    pub async fn find(conn: &mut Conn, name: &str) -> Result<Option<Self>> {
        let stored_name = format!("SELECT name FROM seq_definition WHERE name_key = {}", name_key_expression(name));
        let query = format!("{SEQUENCES} WHERE name = ({stored_name})");
        Ok(read(conn, "seq_sequences", &query, |row| Self::new(row, OfCounters::default())).await?.pop())
    }

    pub async fn all(conn: &mut Conn) -> Result<Vec<Self>> {
        let summary = |row: &Row| {
            let extremes = [column(row, "lowest")?, column(row, "highest")?];
            Ok((column(row, "name")?, OfCounters { extremes, exhausted: column(row, "exhausted")?, damaged: vec![] }))
        };
        let mut counters: HashMap<String, _> =
            HashMap::from_iter(read(conn, "seq_counters", PRESENT_COUNTERS, summary).await?);
        let named = |row: &Row| Ok((column(row, "name")?, Counter::new(row)?));
        for (name, counter) in read(conn, "seq_counters", DAMAGED_COUNTERS, named).await? {
            counters.entry(name).or_default().damaged.push(counter);
        }
        let sequence = |row: &Row| Self::new(row, counters.remove(&column::<String>(row, "name")?).unwrap_or_default());
        let mut sequences = read(conn, "seq_sequences", SEQUENCES, sequence).await?;
        sequences.sort_by_cached_key(|sequence| sequence.name.to_lowercase());
        Ok(sequences)
    }

    /// Reads one sequence with all its counters, by key and period.
    pub async fn with_counters(conn: &mut Conn, name: &str) -> Result<(Self, Vec<Counter>)> {
        let unknown = || format!("there is no sequence '{name}': seqdb list shows the names");
        let name = sql_string(&Self::find(conn, name).await?.with_context(unknown)?.name);
        let query = format!("{COUNTERS} WHERE name = {name} ORDER BY counter_key, period");
        let counters = read(conn, "seq_counters", &query, Counter::new).await?;

        let present = counters.iter().filter(|counter| counter.is_current);
        let issued = present.clone().filter_map(|counter| counter.last_issued);
        let summary = |row: &Row| {
            let extremes = [issued.clone().min(), issued.clone().max()];
            let exhausted = present.clone().any(|counter| counter.next_value.is_none() && !counter.damaged);
            let damaged = counters.iter().filter(|counter| counter.damaged).cloned().collect();
            Self::new(row, OfCounters { extremes, exhausted, damaged })
        };
        let sequence = read(conn, "seq_sequences", &format!("{SEQUENCES} WHERE name = {name}"), summary).await?.pop();
        Ok((sequence.with_context(unknown)?, counters))
    }

    fn new(row: &Row, counters: OfCounters) -> Result<Self> {
        let (reset, fiscal_start): (Option<String>, Option<String>) =
            (column(row, "reset_period")?, added_column(row, "fiscal_start")?);
        let calendar = Calendar::new(reset.as_deref(), fiscal_start.as_deref()).context("it gives an unknown reset")?;
        let mut sequence = Self {
            name: column(row, "name")?,
            kind: column(row, "kind")?,
            start: column(row, "start_value")?,
            min: column(row, "min_value")?,
            max: column(row, "max_value")?,
            increment: column(row, "increment")?,
            cycle: column(row, "cycles")?,
            cache: column(row, "cache_size")?,
            format: column(row, "format")?,
            reset,
            fiscal_start,
            since: added_column(row, "since")?,
            time_zone: column(row, "time_zone")?,
            exact_keys: added_column(row, "exact_keys")?.unwrap_or(true),
            function: added_column(row, "own_function")?.unwrap_or_default(),
            last_issued: column(row, "last_issued")?,
            next_value: column(row, "next_value")?,
            used: 0.0,
            concerns: Vec::new(),
            calendar,
            lost_counters: Vec::new(),
        };
        let Self { kind, min, max, increment, cache, .. } = &sequence;
        ensure!(KINDS.contains(&kind.as_str()) && min < max && *increment != 0 && *cache > 0, "a row is no sequence");
        sequence.assess(row, counters)?;
        Ok(sequence)
    }

    fn assess(&mut self, row: &Row, counters: OfCounters) -> Result<()> {
        // Nobody can draw from a period of an earlier reset.
        self.lost_counters = counters.damaged;
        self.lost_counters.retain(|counter| self.calendar.period_labelled(&counter.period).is_some());

        let origin = if self.increment > 0 { self.min } else { self.max };
        let issued = counters.extremes.into_iter().chain([self.last_issued]).flatten();
        let passed = issued.clone().map(|value| value.abs_diff(origin) as f64 + 1.0);
        let passed = passed.chain(self.next_value.map(|value| value.abs_diff(origin) as f64)).fold(0.0, f64::max);
        self.used = (passed / (self.max.abs_diff(self.min) as f64 + 1.0)).min(1.0);

        let is_damaged: bool = column(row, "damaged")?;
        let is_exhausted = counters.exhausted || !is_damaged && self.next_value.is_none();
        let is_nearly_used = !is_exhausted && self.used >= NEARLY_USED;
        let is_large = issued.chain(self.next_value).any(|value| value.unsigned_abs() > LARGEST_EXACT_IN_JAVASCRIPT);
        let confuses_keys = |format: &str| Format::parse(format).confuses_keys(self.min, self.max);
        self.concerns = [
            (is_damaged || !self.lost_counters.is_empty(), Concern::Damaged),
            (added_column(row, "importing")?.unwrap_or(false), Concern::Importing),
            (column(row, "lacks_zone")?, Concern::UnknownTimeZone),
            (self.format.as_deref().is_some_and(confuses_keys), Concern::AmbiguousFormat),
            (is_exhausted, Concern::Exhausted),
            (is_nearly_used, if self.cycle { Concern::NearWrap } else { Concern::NearEnd }),
            (is_large, Concern::BeyondJavascript),
        ]
        .into_iter()
        .filter_map(|(applies, concern)| applies.then_some(concern))
        .collect();
        Ok(())
    }

    pub fn is_gapless(&self) -> bool {
        self.kind == "gapless"
    }

    /// How many values remain before the end of the lap.
    pub fn values_left(&self) -> u64 {
        let end = if self.increment > 0 { self.max } else { self.min };
        self.next_value.map_or(0, |next| (next.abs_diff(end) / self.increment.unsigned_abs()).saturating_add(1))
    }
}

impl Counter {
    fn new(row: &Row) -> Result<Self> {
        Ok(Self {
            key: column(row, "counter_key")?,
            period: column(row, "period")?,
            is_current: column::<Option<bool>>(row, "is_current")?.unwrap_or(false),
            last_issued: column(row, "last_issued")?,
            next_value: column(row, "next_value")?,
            damaged: column(row, "damaged")?,
        })
    }
}

async fn read<T: Send>(
    conn: &mut Conn,
    view: &str,
    query: &str,
    mut parse: impl FnMut(&Row) -> Result<T> + Send,
) -> Result<Vec<T>> {
    let edited = || format!("the view {view} is not as seqdb made it, so run seqdb migrate");
    match conn.query_map(query, |row: Row| parse(&row)).await {
        Ok(rows) => rows.into_iter().collect::<Result<_>>().with_context(edited),
        Err(error) if errors::code(&error) == Some(errors::UNKNOWN_COLUMN) => Err(error).with_context(edited),
        Err(error) => Err(error).with_context(|| format!("cannot read the view {view}")),
    }
}

fn column<T: FromValue>(row: &Row, name: &str) -> Result<T> {
    let value = row.get_opt(name).with_context(|| format!("it has no column {name}"))?;
    value.ok().with_context(|| format!("its column {name} has a value of the wrong type"))
}

/// One that the first release's view lacks. Its positions must be readable before an upgrade.
fn added_column<T: FromValue>(row: &Row, name: &str) -> Result<Option<T>> {
    if row.columns_ref().iter().any(|column| column.name_str() == name) { column(row, name) } else { Ok(None) }
}

/// "the counter of key 'acme' in 2027".
pub fn counter_name(key: &str, period: &str) -> String {
    let owner = if key.is_empty() { "its own counter".into() } else { format!("the counter of key '{key}'") };
    if period.is_empty() { owner } else { format!("{owner} in {period}") }
}

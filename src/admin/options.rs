//! One set of names for flags, `seqdb.toml` and JSON. What the values mean is checked in SQL.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

#[derive(Clone, Default, PartialEq, clap::Args, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table of options")]
#[command(allow_negative_numbers = true)]
pub struct Options {
    /// The first value [default: min, or max when counting down]
    #[arg(long, value_name = "VALUE")]
    pub start: Option<i64>,
    /// The lowest value [default: 1, or the lowest BIGINT when counting down]
    #[arg(long, value_name = "VALUE")]
    pub min: Option<i64>,
    /// The highest value [default: the highest BIGINT, or -1 when counting down]
    #[arg(long, value_name = "VALUE")]
    pub max: Option<i64>,
    /// The step; a negative one counts down [default: 1]
    #[arg(long, value_name = "N")]
    pub increment: Option<i64>,
    /// Past the end, go on from the other bound
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub cycle: Option<bool>,
    /// Each connection takes this many values at a time
    #[arg(long, value_name = "N")]
    cache: Option<i64>,
    /// Share one counter with all sparse sequences: any number of them, with gaps
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    sparse: Option<bool>,
    /// Count inside the caller's transaction: no gaps, but callers take turns
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    gapless: Option<bool>,
    /// The text of a code, with {n:8} for the padded number, and {key}, {yyyy}, {yy}, {mm} and {dd}
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    format: Option<String>,
    /// A fresh counter for each period: daily, monthly or yearly. Needs gapless
    #[arg(long, value_name = "PERIOD")]
    reset: Option<String>,
    /// The zone of dates and periods, such as +08:00 [default: UTC]
    #[arg(long, value_name = "ZONE", allow_hyphen_values = true)]
    time_zone: Option<String>,
}

pub type Json = Map<String, Value>;

impl Options {
    /// The options that were given.
    pub fn json(&self) -> Json {
        let mut all = self.all();
        all.retain(|_, value| !value.is_null());
        all
    }

    pub fn names() -> Vec<String> {
        Self::default().all().into_iter().map(|(name, _)| name).collect()
    }

    fn all(&self) -> Json {
        serde_json::to_value(self).and_then(serde_json::from_value).expect("a struct of plain values")
    }

    /// As the database stores them: `start` counts only at creation.
    pub fn without_start(&self) -> Json {
        Self { start: None, ..self.clone() }.json()
    }
}

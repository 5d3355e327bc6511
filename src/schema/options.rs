//! The options of a sequence, and their types. Flags, `seqdb.toml`, an import's columns and
//! `seq_check_options` all come from this list. What the values mean is checked in SQL.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::{Map, Value};
use time::format_description::well_known::Iso8601;

pub type Json = Map<String, Value>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OptionType {
    Integer,
    Flag,
    Text,
    Date,
}

pub struct OptionSpec {
    pub name: &'static str,
    pub kind: OptionType,
    /// What stands for the value in `--help`.
    pub placeholder: &'static str,
    pub help: &'static str,
}

macro_rules! options {
    (@type Integer) => { i64 };
    (@type Flag) => { bool };
    (@type Text) => { String };
    (@type Date) => { Day };
    ($(#[doc = $help:literal] $name:ident: $kind:ident = $placeholder:literal,)*) => {
        #[derive(Clone, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
        #[serde(deny_unknown_fields, expecting = "a table of options")]
        pub struct Options {
            $(#[doc = $help] pub $name: Option<options!(@type $kind)>,)*
            /// The table that seqdb audit holds against the sequence
            #[serde(skip_serializing)]
            pub audit: Option<AuditedTable>,
        }

        pub const OPTIONS: &[OptionSpec] = &[$(OptionSpec {
            name: stringify!($name),
            kind: OptionType::$kind,
            placeholder: $placeholder,
            help: $help.trim_ascii(),
        },)*];
    };
}

options! {
    /// The first value [default: min, or max when counting down]
    start: Integer = "VALUE",
    /// The lowest value [default: 1, or the lowest BIGINT when counting down]
    min: Integer = "VALUE",
    /// The highest value [default: the highest BIGINT, or -1 when counting down]
    max: Integer = "VALUE",
    /// The step; a negative one counts down [default: 1]
    increment: Integer = "N",
    /// Past the end, go on from the other bound
    cycle: Flag = "BOOL",
    /// Each connection takes this many values at a time
    cache: Integer = "N",
    /// Share one counter with all sparse sequences: any number of them, with gaps
    sparse: Flag = "BOOL",
    /// Count inside the caller's transaction: no gaps, but callers take turns
    gapless: Flag = "BOOL",
    /// Draw with a function of its own, seq_next_NAME(), which keeps its speed however many sequences there are
    function: Flag = "BOOL",
    /// The text of a code, with {n:8} for the padded number, and fields such as {key}, {yyyy}, {mm} and {fy}
    format: Text = "TEXT",
    /// A fresh counter for each period: daily, weekly, monthly or yearly. Needs gapless
    reset: Text = "PERIOD",
    /// With a yearly reset, the day on which a year begins, such as 04-01
    fiscal_start: Text = "MM-DD",
    /// With a reset, the first date that may be drawn for [default: the first day of the present period]
    since: Date = "DATE",
    /// The zone of dates and periods, such as +08:00 [default: UTC]
    time_zone: Text = "ZONE",
    /// Tell keys apart by letter case and outer spaces too. Counts only at creation
    exact_keys: Flag = "BOOL",
}

impl OptionType {
    /// The options of this type, as a list for SQL's `IN`.
    pub fn sql_names(self) -> String {
        let names = OPTIONS.iter().filter(|option| option.kind == self).map(|option| format!("'{}'", option.name));
        Vec::from_iter(names).join(", ")
    }
}

impl Options {
    /// The options that were given.
    pub fn json(&self) -> Json {
        let mut all: Json =
            serde_json::to_value(self).and_then(serde_json::from_value).expect("a struct of plain values");
        all.retain(|_, value| !value.is_null());
        all
    }

    /// As the database stores them: without those that count only at creation.
    pub fn stored_form(&self) -> Json {
        Self { start: None, exact_keys: None, ..self.clone() }.json()
    }
}

#[derive(Clone, PartialEq, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with table and column")]
pub struct AuditedTable {
    /// A table or view of this database
    pub table: String,
    /// Its column of numbers or codes
    pub column: String,
    /// Its column of keys, unless the codes have them
    pub key_column: Option<String>,
    /// Its column of dates, unless the codes name their period
    pub date_column: Option<String>,
}

/// A date that exists, as `2027-01-31`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, schemars::JsonSchema)]
#[schemars(inline)]
pub struct Day(String);

impl FromStr for Day {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match time::Date::parse(text, &Iso8601::DATE) {
            Ok(date) if date.to_string() == text && date.year() >= 1000 => Ok(Self(text.into())),
            _ => Err("give a date that exists, such as 2027-01-31".into()),
        }
    }
}

impl fmt::Display for Day {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// TOML has dates of its own, so the quotes may be left out.
impl<'de> Deserialize<'de> for Day {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = match toml::Value::deserialize(deserializer)? {
            toml::Value::String(text) => text,
            toml::Value::Datetime(date) => date.to_string(),
            _ => String::new(),
        };
        text.parse().map_err(de::Error::custom)
    }
}

//! What a run draws from unless it is told what to call, as `catalog.toml` lists it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use time::Date;
use time::format_description::well_known::Iso8601;

use super::{Counter, Draw, Workload};
use crate::positions::Sequence;
use crate::schema::Json;

pub static CATALOG: LazyLock<Catalog> =
    LazyLock::new(|| toml::from_str(include_str!("catalog.toml")).expect("a valid catalog"));

#[derive(Deserialize)]
pub struct Catalog {
    pub judged: Vec<Entry>,
    pub compared: Vec<Entry>,
    sequences: BTreeMap<String, Json>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Entry {
    pub name: String,
    part_of: Option<String>,
    description: String,
    from: Vec<String>,
    draws: Vec<Draw>,
    keys: Option<Vec<String>>,
    dates: Vec<String>,
}

pub fn choose(entries: &'static [Entry], kinds: &[String]) -> Vec<&'static Entry> {
    entries.iter().filter(|entry| kinds.contains(entry.part_of.as_ref().unwrap_or(&entry.name))).collect()
}

/// The options of the sequences that the entries draw from, by label.
pub fn sequences_of(entries: &[&'static Entry]) -> BTreeMap<&'static str, &'static Json> {
    entries.iter().flat_map(|entry| &entry.from).map(|label| (&label[..], &CATALOG.sequences[label])).collect()
}

impl Entry {
    pub fn workload(&'static self, sequences: &BTreeMap<&str, Sequence>) -> Workload {
        let mut dates: Vec<_> = self.dates.iter().map(|date| Date::parse(date, &Iso8601::DATE).ok()).collect();
        dates.resize(dates.len().max(1), None);
        let mut calls = Vec::new();
        for sequence in self.from.iter().map(|label| &sequences[&label[..]]) {
            for key in self.keys.as_deref().unwrap_or(&[String::new()]) {
                for &date in &dates {
                    calls.extend(self.draws.iter().filter_map(|&draw| Counter { sequence, key, date }.call(draw)));
                }
            }
        }
        // Clients go through them in turn, and a short run should meet many counters.
        fastrand::shuffle(&mut calls);
        Workload { description: &self.description, ..Workload::new(&self.name, calls) }
    }
}

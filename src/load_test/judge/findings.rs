//! Broken promises: counted in full, with a few examples of each.

use std::collections::BTreeMap;

use serde::Serialize;

const EXAMPLES: usize = 5;

#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    #[strum(to_string = "duplicates")]
    Duplicate,
    #[strum(to_string = "values out of bounds")]
    OutOfBounds,
    #[strum(to_string = "values off the increment")]
    OffIncrement,
    #[strum(to_string = "values out of order")]
    OutOfOrder,
    #[strum(to_string = "values missing from a gapless counter")]
    Gap,
    #[strum(to_string = "values in the wrong format")]
    WrongFormat,
    #[strum(to_string = "calls that failed with no outage to explain it")]
    FailedCalls,
    #[strum(to_string = "nothing to judge")]
    NothingJudged,
    #[strum(to_string = "an outage that did not end")]
    NoRecovery,
}

#[derive(Debug, Serialize)]
pub struct Finding {
    pub fault: Fault,
    pub count: u64,
    pub examples: Vec<String>,
}

#[derive(Debug, Default)]
pub struct Findings(BTreeMap<Fault, Finding>);

impl Findings {
    pub fn add(&mut self, fault: Fault, count: u64, examples: impl IntoIterator<Item = String>) {
        let finding = self.0.entry(fault).or_insert(Finding { fault, count: 0, examples: Vec::new() });
        finding.count += count;
        finding.examples.extend(examples.into_iter().take(EXAMPLES - finding.examples.len()));
    }

    pub fn merge(&mut self, other: Self) {
        for finding in other.into_list() {
            self.add(finding.fault, finding.count, finding.examples);
        }
    }

    pub fn dismiss(&mut self, fault: Fault) {
        self.0.remove(&fault);
    }

    pub fn count(&self, fault: Fault) -> u64 {
        self.0.get(&fault).map_or(0, |finding| finding.count)
    }

    pub fn into_list(self) -> Vec<Finding> {
        self.0.into_values().collect()
    }
}

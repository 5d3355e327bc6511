//! Broken promises: counted in full, with a few examples of each.

use std::collections::BTreeMap;

use serde::Serialize;

const EXAMPLES: usize = 5;

#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    Duplicate,
    OutOfBounds,
    OffIncrement,
    OutOfOrder,
    Gap,
    WrongFormat,
    /// Calls failed while the server was up.
    FailedCalls,
    NothingJudged,
}

impl Fault {
    pub fn title(self) -> &'static str {
        match self {
            Self::Duplicate => "duplicates",
            Self::OutOfBounds => "values out of bounds",
            Self::OffIncrement => "values off the increment",
            Self::OutOfOrder => "values out of order",
            Self::Gap => "values missing from a gapless counter",
            Self::WrongFormat => "values in the wrong format",
            Self::FailedCalls => "calls that failed with no outage to explain it",
            Self::NothingJudged => "nothing to judge",
        }
    }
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

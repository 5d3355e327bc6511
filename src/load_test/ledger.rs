//! Where clients note what happens: a checker for each counter, and the errors.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::judge::{Checker, Event, Fault, Findings, Rules, Totals};

/// Messages can hold values, so there may be no end to them.
const MOST_MESSAGES: usize = 30;

#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Cause {
    /// The server gave an error while it was up.
    Unexplained,
    /// NULL, or no row.
    BadAnswer,
    /// The server answered others all the while.
    Unanswered,
    /// The connection was lost, or the server stopped taking writes.
    Outage,
    /// Two primaries changed one row, and this one lost.
    Conflict,
    Exhausted,
}

#[derive(Default)]
pub struct Ledger {
    checkers: BTreeMap<String, Checker>,
    pub has_many_primaries: bool,
    pub findings: Findings,
    pub errors: BTreeMap<(Cause, String), u64>,
    pub reconnections: u64,
    pub notes: BTreeSet<String>,
}

impl Ledger {
    pub fn new(has_many_primaries: bool) -> Self {
        Self { has_many_primaries, ..Self::default() }
    }

    pub fn record(&mut self, counter: &str, rules: &Rules, event: Event) {
        let checker = || Checker::new(counter, Rules { has_many_primaries: self.has_many_primaries, ..rules.clone() });
        self.checkers.entry(counter.into()).or_insert_with(checker).record(event);
    }

    pub fn record_disruption(&mut self) {
        self.checkers.values_mut().for_each(|checker| checker.record(Event::Disrupted));
    }

    pub fn record_error(&mut self, cause: Cause, message: String) {
        let mut error = (cause, message);
        if self.errors.len() >= MOST_MESSAGES && !self.errors.contains_key(&error) {
            error.1 = "other errors".into();
        }
        *self.errors.entry(error).or_default() += 1;
    }

    fn failing_errors(&self) -> impl Iterator<Item = (String, u64)> {
        let fails = |cause| matches!(cause, Cause::Unexplained | Cause::BadAnswer | Cause::Unanswered);
        self.errors.iter().filter(move |(error, _)| fails(error.0)).map(|(error, &count)| (error.1.clone(), count))
    }

    pub fn count_failing_errors(&self) -> u64 {
        self.failing_errors().map(|(_, count)| count).sum()
    }

    /// Turns all that was noted into findings.
    pub fn close(&mut self) -> Totals {
        let mut totals = Totals::default();
        for (counted, findings) in std::mem::take(&mut self.checkers).into_values().map(Checker::finish) {
            totals += counted;
            self.findings.merge(findings);
        }
        for (message, count) in Vec::from_iter(self.failing_errors()) {
            self.findings.add(Fault::FailedCalls, count, [message]);
        }
        if totals.judged == 0 {
            self.findings.add(Fault::NothingJudged, 1, ["no value was drawn that could be judged".into()]);
        }
        totals
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_empty_run_fails_and_so_do_unexplained_errors_however_many_messages_there_are() {
        let mut ledger = Ledger::default();
        ledger.record_error(Cause::Outage, "connection closed".into());
        (0..1000).for_each(|row| ledger.record_error(Cause::Unexplained, format!("duplicate entry {row}")));
        ledger.close();
        assert_eq!([Fault::NothingJudged, Fault::FailedCalls].map(|fault| ledger.findings.count(fault)), [1, 1000]);
        assert_eq!(ledger.errors.len(), MOST_MESSAGES + 1);
    }
}

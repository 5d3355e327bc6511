//! Where clients note what happens: the checkers of a plan, and the errors.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::judge::{Checker, Ending, Event, Fault, Findings, Rules, Totals};
use super::plan::Plan;

/// Messages can hold values, so there may be no end to them.
const MOST_MESSAGES: usize = 30;

#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// The server gave an error while it was up.
    Unexplained,
    /// NULL, or no row.
    BadAnswer,
    /// The connection was lost, or the server stopped taking writes.
    Outage,
    /// Two primaries changed one row, and this one lost.
    Conflict,
    Exhausted,
}

impl Cause {
    pub fn fails_the_run(self) -> bool {
        matches!(self, Self::Unexplained | Self::BadAnswer)
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Unexplained => "unexplained",
            Self::BadAnswer => "bad answer",
            Self::Outage => "outage",
            Self::Conflict => "conflict between primaries",
            Self::Exhausted => "end of the sequence",
        }
    }
}

#[derive(Debug, Serialize)]
pub struct ErrorCount {
    pub cause: Cause,
    pub message: String,
    pub count: u64,
}

/// What a run has come to.
#[derive(Default)]
pub struct Judgement {
    pub totals: Totals,
    pub findings: Findings,
    pub errors: BTreeMap<(Cause, String), u64>,
    pub reconnections: u64,
    pub notes: BTreeSet<String>,
}

impl Judgement {
    pub fn merge(&mut self, other: Self) {
        self.totals += other.totals;
        self.findings.merge(other.findings);
        other.errors.into_iter().for_each(|(error, count)| *self.errors.entry(error).or_default() += count);
        self.reconnections += other.reconnections;
        self.notes.extend(other.notes);
    }
}

pub struct Ledger {
    checkers: Vec<Checker>,
    pub judgement: Judgement,
    pub has_many_primaries: bool,
}

impl Ledger {
    pub fn new(plan: &Plan, has_many_primaries: bool) -> Self {
        let checker =
            |(name, rules): &(String, Rules)| Checker::new(name, Rules { has_many_primaries, ..rules.clone() });
        Self {
            checkers: plan.counters.iter().map(checker).collect(),
            judgement: Judgement::default(),
            has_many_primaries,
        }
    }

    pub fn record(&mut self, counter: Option<usize>, event: Event) {
        if let Some(counter) = counter {
            self.checkers[counter].record(event);
        }
    }

    pub fn record_disruption(&mut self) {
        self.checkers.iter_mut().for_each(|checker| checker.record(Event::Disrupted));
    }

    /// For clients that were stopped in mid-call, and whose connections are closed.
    pub fn abandon_transactions(&mut self, clients: usize) {
        for checker in &mut self.checkers {
            (0..clients).for_each(|client| checker.record(Event::Ended { client, ending: Ending::Unknown }));
        }
    }

    pub fn count_failing_errors(&self) -> u64 {
        self.judgement.errors.iter().filter(|((cause, _), _)| cause.fails_the_run()).map(|(_, count)| count).sum()
    }

    pub fn record_error(&mut self, cause: Cause, message: String) {
        let errors = &mut self.judgement.errors;
        let mut error = (cause, message);
        if errors.len() >= MOST_MESSAGES && !errors.contains_key(&error) {
            error.1 = "other errors".into();
        }
        *errors.entry(error).or_default() += 1;
    }

    pub fn finish(self) -> Judgement {
        let mut judgement = self.judgement;
        for (totals, findings) in self.checkers.into_iter().map(Checker::finish) {
            judgement.totals += totals;
            judgement.findings.merge(findings);
        }
        for ((_, message), count) in judgement.errors.iter().filter(|((cause, _), _)| cause.fails_the_run()) {
            judgement.findings.add(Fault::FailedCalls, *count, [message.clone()]);
        }
        if judgement.totals.judged == 0 {
            judgement.findings.add(Fault::NothingJudged, 1, ["no value was drawn that could be judged".into()]);
        }
        judgement
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_empty_run_fails() {
        let findings = Ledger::new(&Plan::for_query("SELECT 1"), false).finish().findings;
        assert_eq!(findings.count(Fault::NothingJudged), 1);
    }

    #[test]
    fn only_unexplained_errors_are_findings_however_many_messages_there_are() {
        let mut ledger = Ledger::new(&Plan::default(), false);
        ledger.record_error(Cause::Outage, "connection closed".into());
        (0..1000).for_each(|row| ledger.record_error(Cause::Unexplained, format!("duplicate entry {row}")));
        let judgement = ledger.finish();
        assert_eq!(judgement.findings.count(Fault::FailedCalls), 1000);
        assert_eq!(judgement.errors.len(), MOST_MESSAGES + 1);
    }
}

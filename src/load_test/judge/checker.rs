//! Judges one counter as its events happen, so that a long run needs no history.
//!
//! Events must come in the order that one observer saw them: `Called` before the call is sent,
//! `Got` and `Ended` after the answer arrives. Answers can overtake each other, so a value is
//! compared only with what was known before its call began.

use std::collections::HashMap;
use std::iter::once_with;
use std::mem::take;

use serde::Serialize;

use super::tally::Tally;
use super::{Fault, Findings, Kind, Rules};

#[derive(Clone, Debug)]
pub enum Event {
    /// A client asks for `count` consecutive values.
    Called {
        client: usize,
        count: u32,
    },
    /// `text` is what the generator gave, where `first` is only its hash.
    Got {
        client: usize,
        first: i64,
        text: Option<String>,
    },
    /// The client's latest draw was rolled back to a savepoint.
    Undone {
        client: usize,
    },
    Ended {
        client: usize,
        ending: Ending,
    },
    /// The server may have crashed or failed over, and so forgotten what was not committed.
    Disrupted,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Committed,
    RolledBack,
    Unknown,
}

/// Values, by what became of the transaction that drew them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Totals {
    pub committed: u64,
    pub rolled_back: u64,
    pub unknown: u64,
    /// Those that would have been noticed had they come twice.
    pub judged: u64,
}

impl std::ops::AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        self.committed += other.committed;
        self.rolled_back += other.rolled_back;
        self.unknown += other.unknown;
        self.judged += other.judged;
    }
}

struct Draw {
    first: i64,
    count: u32,
    text: Option<String>,
    is_reported: bool,
}

struct Call {
    count: u32,
    /// The progress that the answer must exceed.
    floor: i128,
}

#[derive(Default)]
struct Transaction {
    call: Option<Call>,
    draws: Vec<Draw>,
    /// It may belong to a server that has since been replaced, so only its commit counts.
    is_disrupted: bool,
}

pub struct Checker {
    name: String,
    rules: Rules,
    transactions: HashMap<usize, Transaction>,
    committed: Tally,
    /// Everything drawn since the last disruption, where drawing spends a value.
    spent: Tally,
    /// The most values that the calls so far can have used up.
    used: u64,
    furthest_committed: i128,
    furthest_drawn: i128,
    furthest_by_client: HashMap<usize, i128>,
    /// What may have been committed, for a gapless counter: draws, and values whose answer was lost.
    doubtful: Vec<Draw>,
    unseen: u64,
    totals: Totals,
    findings: Findings,
}

impl Checker {
    pub fn new(name: &str, rules: Rules) -> Self {
        let before_start = rules.progress(rules.start.into()) - 1;
        Self {
            name: name.into(),
            transactions: HashMap::new(),
            committed: Tally::new(&rules),
            spent: Tally::new(&rules),
            used: 0,
            furthest_committed: before_start,
            furthest_drawn: before_start,
            furthest_by_client: HashMap::new(),
            doubtful: Vec::new(),
            unseen: 0,
            totals: Totals::default(),
            findings: Findings::default(),
            rules,
        }
    }

    pub fn record(&mut self, event: Event) {
        match event {
            Event::Called { client, count } => self.begin_call(client, count),
            Event::Got { client, first, text } => self.judge_answer(client, first, text),
            Event::Undone { client } => {
                if let Some(draw) = self.transactions.get_mut(&client).and_then(|open| open.draws.pop()) {
                    self.settle(draw, Ending::RolledBack);
                }
            }
            Event::Ended { client, ending } => self.end_transaction(client, ending),
            Event::Disrupted => {
                self.spent = Tally::new(&self.rules);
                self.furthest_drawn = self.furthest_committed;
                self.furthest_by_client.clear();
                self.transactions.values_mut().for_each(|open| open.is_disrupted = true);
            }
        }
    }

    /// Transactions that are still open have an unknown outcome.
    pub fn finish(mut self) -> (Totals, Findings) {
        for client in self.transactions.keys().copied().collect::<Vec<_>>() {
            self.end_transaction(client, Ending::Unknown);
        }
        if self.rules.kind == Kind::Gapless && self.judges_order() {
            self.judge_gaps();
        }
        (self.totals, self.findings)
    }

    fn begin_call(&mut self, client: usize, count: u32) {
        self.used = self.used.saturating_add(count.max(self.rules.cache).into());
        let transaction = self.transactions.entry(client).or_default();
        let floor = match self.rules.kind {
            Kind::Standard => self.furthest_drawn,
            Kind::Cached => self
                .furthest_by_client
                .get(&client)
                .copied()
                .unwrap_or(self.rules.progress(self.rules.start.into()) - 1),
            Kind::Gapless | Kind::Foreign => (transaction.draws.iter())
                .map(|draw| self.rules.progress(self.rules.last_of_range(draw.first, draw.count)))
                .fold(self.furthest_committed, i128::max),
        };
        transaction.call = Some(Call { count, floor });
    }

    fn judge_answer(&mut self, client: usize, first: i64, text: Option<String>) {
        let mut transaction = self.transactions.remove(&client).unwrap_or_default();
        let Call { count, floor } = transaction.call.take().expect("an answer follows a call");
        let mut draw = Draw { first, count, text, is_reported: false };
        let last = self.rules.last_of_range(first, count);

        if !self.rules.is_within_bounds(first.into()) || !self.rules.is_within_bounds(last) {
            self.report(Fault::OutOfBounds, 1, &draw, "lies outside its min and max");
        } else if !self.rules.is_on_increment(first) {
            self.report(Fault::OffIncrement, 1, &draw, "is not a whole number of increments from its start");
        }
        if !transaction.is_disrupted {
            self.judge_repeats(&mut draw);
            if !draw.is_reported && self.judges_order() && self.rules.progress(first.into()) <= floor {
                self.report(Fault::OutOfOrder, 1, &draw, "came after a later value");
            }
            self.furthest_drawn = self.furthest_drawn.max(self.rules.progress(last));
            self.furthest_by_client.insert(client, self.rules.progress(last));
        }
        transaction.draws.push(draw);
        self.transactions.insert(client, transaction);
    }

    fn judge_repeats(&mut self, draw: &mut Draw) {
        // A gapless counter's answers are judged at commit. So are those of a lagging primary.
        if self.rules.spends_values() {
            let allowed = self.rules.most_appearances(self.used);
            let was_committed = self.committed.appearances(draw.first) >= allowed;
            let repeated = self.spent.add(draw.first, draw.count, allowed).max(was_committed.into());
            self.report_repeats(draw, repeated);
        }
    }

    fn end_transaction(&mut self, client: usize, ending: Ending) {
        let Some(transaction) = self.transactions.remove(&client) else { return };
        if let (Some(call), Ending::Unknown) = (transaction.call, ending) {
            self.unseen += u64::from(call.count);
            self.totals.unknown += u64::from(call.count);
        }
        transaction.draws.into_iter().for_each(|draw| self.settle(draw, ending));
    }

    fn settle(&mut self, mut draw: Draw, ending: Ending) {
        let count = u64::from(draw.count);
        let is_gapless = self.rules.kind == Kind::Gapless;
        if ending == Ending::Committed || self.rules.spends_values() {
            self.totals.judged += count;
        }
        match ending {
            Ending::Committed => {
                self.totals.committed += count;
                let repeated = self.committed.add(draw.first, draw.count, self.rules.most_appearances(self.used));
                self.report_repeats(&mut draw, repeated);
                let progress = self.rules.progress(self.rules.last_of_range(draw.first, draw.count));
                self.furthest_committed = self.furthest_committed.max(progress);
                self.furthest_drawn = self.furthest_drawn.max(progress);
            }
            Ending::RolledBack => {
                self.totals.rolled_back += count;
                self.used -= if is_gapless { count } else { 0 };
            }
            Ending::Unknown => {
                self.totals.unknown += count;
                self.doubtful.extend(is_gapless.then_some(draw));
            }
        }
    }

    /// Waits for the end of the run, because the answer to one commit can overtake another's.
    fn judge_gaps(&mut self) {
        for draw in take(&mut self.doubtful) {
            self.committed.add(draw.first, draw.count, 1);
        }
        let Ok(last) = i64::try_from(self.rules.progress(self.furthest_committed)) else { return };
        if self.totals.committed > 0
            && let Some((missing, first)) = self.committed.missing(self.rules.start, last)
            && missing > self.unseen
        {
            let example = format!("{}: {first} was skipped, or went to a caller outside this test", self.name);
            self.findings.add(Fault::Gap, missing - self.unseen, [example]);
        }
    }

    /// Once a counter may have wrapped, any value may follow any other, and only laps are counted.
    fn judges_order(&self) -> bool {
        self.rules.keeps_order() && !self.rules.may_have_wrapped(self.used)
    }

    fn report_repeats(&mut self, draw: &mut Draw, repeated: u64) {
        if repeated > 0 && !draw.is_reported {
            draw.is_reported = true;
            let what = if self.rules.cycles { "came again before a whole lap had passed" } else { "came again" };
            self.report(Fault::Duplicate, repeated, draw, what);
        }
    }

    fn report(&mut self, fault: Fault, count: u64, draw: &Draw, what: &str) {
        let name = &self.name;
        let example = once_with(|| match (&draw.text, draw.count) {
            (Some(text), _) => format!("{name}: '{text}' {what}"),
            (None, 1) => format!("{name}: {} {what}", draw.first),
            (None, count) => format!("{name}: the range of {count} from {} {what}", draw.first),
        });
        self.findings.add(fault, count, example);
    }
}

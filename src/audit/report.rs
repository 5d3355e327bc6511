//! Judges a table's values by the counters. It needs no server.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::scan::Scan;
use super::tally::{MOST_LISTED, Misfits, Order, Ranks};
use crate::document::Period;
use crate::positions::{Counter, Sequence};
use crate::schema::AuditedTable;

#[derive(Serialize)]
pub struct Report {
    pub sequence: String,
    pub table: String,
    pub column: String,
    /// `codes` or `numbers`.
    pub holds: &'static str,
    pub clean: bool,
    pub rows: u64,
    pub drafts: u64,
    pub misfits: Misfits,
    /// Those that have a value in the table.
    pub counters: Vec<Audited>,
    /// What would put every counter past the table's values.
    pub moves: Vec<Move>,
    /// The sequence has keys, and no row names one.
    #[serde(skip)]
    pub lacks_keys: bool,
    /// The sequence cycles, and the table has values that may be of its last lap or of this one.
    #[serde(skip)]
    pub has_unknown_lap: bool,
}

#[derive(Serialize)]
pub struct Audited {
    pub key: String,
    pub period: String,
    pub first: i64,
    pub last: i64,
    pub last_issued: Option<i64>,
    pub damaged: bool,
    pub duplicates: Values,
    pub gaps: Values,
    pub beyond: Values,
}

#[derive(Serialize)]
pub struct Move {
    pub key: String,
    pub period: String,
    pub from: Option<i64>,
    pub to: i64,
    #[serde(skip)]
    pub first_day: Period,
}

/// How many values there are, and the first ranges of them, each from its first value to its last.
#[derive(Default, Serialize)]
pub struct Values {
    pub count: u64,
    pub ranges: Vec<[i64; 2]>,
}

impl Values {
    fn of(values: impl Iterator<Item = i64>, increment: i64) -> Self {
        let mut all = Self::default();
        for value in values {
            match all.ranges.last_mut() {
                Some([_, last]) if last.checked_add(increment) == Some(value) => {
                    (*last, all.count) = (value, all.count + 1)
                }
                _ => all.add([value, value], 1),
            }
        }
        all
    }

    fn add(&mut self, range: [i64; 2], count: u64) {
        self.count += count;
        if self.ranges.len() < MOST_LISTED {
            self.ranges.push(range);
        }
    }
}

impl Audited {
    pub fn is_clean(&self) -> bool {
        !self.damaged && self.duplicates.count + self.gaps.count + self.beyond.count == 0
    }
}

impl Report {
    pub(super) fn new(
        sequence: &Sequence,
        counters: &[Counter],
        source: &AuditedTable,
        scan: Scan,
        counter_keys: &[String],
        as_caught_up: bool,
    ) -> Self {
        let mut in_table: BTreeMap<(&str, Period), Ranks> = BTreeMap::new();
        for ((key, period), ranks) in scan.tally.counters {
            in_table.entry((&counter_keys[key], period)).or_default().merge(ranks);
        }
        let stored: HashMap<(&str, &str), &Counter> =
            counters.iter().map(|counter| ((counter.key.as_str(), counter.period.as_str()), counter)).collect();

        let (mut audited, mut moves) = (Vec::new(), Vec::new());
        for ((key, first_day), ranks) in in_table {
            let period = sequence.calendar.label(first_day);
            let stored = stored.get(&(key, &period)).map(|&counter| counter.clone());
            let counter = stored.unwrap_or_else(|| unstored(sequence, key, period));
            let mut verdict = judge(sequence, &counter, &ranks);
            if verdict.beyond.count > 0 || verdict.damaged {
                let (from, to) = (counter.last_issued, verdict.last);
                moves.push(Move { key: key.into(), period: counter.period.clone(), from, to, first_day });
                if as_caught_up {
                    verdict = judge(sequence, &Counter { last_issued: Some(to), damaged: false, ..counter }, &ranks);
                }
            }
            audited.push(verdict);
        }
        let order = Order::of(sequence.increment);
        let is_ahead = |it: &Audited| it.last_issued.is_some_and(|issued| order.rank(it.last) > order.rank(issued));
        Self {
            sequence: sequence.name.clone(),
            table: source.table.clone(),
            column: source.column.clone(),
            holds: if scan.has_codes { "codes" } else { "numbers" },
            clean: scan.tally.misfits.count == 0 && audited.iter().all(Audited::is_clean),
            rows: scan.rows,
            drafts: scan.drafts,
            misfits: scan.tally.misfits,
            has_unknown_lap: sequence.cycle && audited.iter().any(is_ahead),
            counters: audited,
            moves,
            lacks_keys: counter_keys == [""] && counters.iter().any(|counter| !counter.key.is_empty()),
        }
    }
}

/// A gapless counter that nobody has used, or the one position of another kind of sequence.
fn unstored(sequence: &Sequence, key: &str, period: String) -> Counter {
    let (last_issued, next_value) =
        if sequence.is_gapless() { (None, Some(sequence.start)) } else { (sequence.last_issued, sequence.next_value) };
    let damaged = last_issued.is_none() && next_value.is_none();
    Counter { key: key.into(), period, is_current: false, last_issued, next_value, damaged }
}

fn judge(sequence: &Sequence, counter: &Counter, ranks: &Ranks) -> Audited {
    let order = Order::of(sequence.increment);
    let values = |ranks: &mut dyn Iterator<Item = u64>| Values::of(ranks.map(|it| order.value(it)), sequence.increment);
    // Everything from here on is yet to be issued. A lost counter does not say.
    let unissued: Option<u128> = match (counter.last_issued, counter.next_value) {
        (Some(last), _) => Some(u128::from(order.rank(last)) + 1),
        (None, next) => next.map(|next| order.rank(next).into()),
    };
    // In a cycle that has begun, what lies ahead may be of the last lap.
    let may_have_wrapped = sequence.cycle && counter.last_issued.is_some();
    let is_beyond = |&rank: &u64| !may_have_wrapped && unissued.is_some_and(|unissued| u128::from(rank) >= unissued);

    let mut gaps = Values::default();
    if sequence.is_gapless() {
        let step = u128::from(sequence.increment.unsigned_abs());
        let end = unissued.or(ranks.seen.max().map(u128::from)).unwrap_or_default();
        let issued = || ranks.seen.iter().map(u128::from).take_while(|&rank| rank < end);
        for (before, after) in issued().zip(issued().skip(1).chain([end])) {
            let missing = (after - before - 1) / step;
            if missing > 0 {
                gaps.add([before + step, before + missing * step].map(|rank| order.value(rank as u64)), missing as u64);
            }
        }
    }
    Audited {
        key: counter.key.clone(),
        period: counter.period.clone(),
        first: order.value(ranks.seen.min().unwrap_or_default()),
        last: order.value(ranks.seen.max().unwrap_or_default()),
        last_issued: counter.last_issued,
        damaged: counter.damaged,
        duplicates: values(&mut ranks.repeated.iter()),
        gaps,
        beyond: values(&mut ranks.seen.iter().filter(is_beyond)),
    }
}

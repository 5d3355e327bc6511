//! Made-up histories: sound ones pass, and each planted fault is found.

use super::Ending::{Committed, RolledBack, Unknown};
use super::Fault::{Duplicate, Gap, OffIncrement, OutOfBounds, OutOfOrder};
use super::Kind::{Cached, Foreign, Gapless, Standard};
use super::*;

struct History(Checker);

impl History {
    fn of(kind: Kind) -> Self {
        Self::under(Rules::of(kind))
    }

    fn under(rules: Rules) -> Self {
        Self(Checker::new("test", rules))
    }

    fn then(mut self, event: Event) -> Self {
        self.0.record(event);
        self
    }

    fn call(self, client: usize) -> Self {
        self.then(Event::Called { client, count: 1 })
    }

    fn got(self, client: usize, first: i64) -> Self {
        self.then(Event::Got { client, first, text: None })
    }

    fn draw(self, client: usize, value: i64) -> Self {
        self.call(client).got(client, value)
    }

    fn end(self, client: usize, ending: Ending) -> Self {
        self.then(Event::Ended { client, ending })
    }

    /// Each value in a transaction of its own.
    fn commit(self, client: usize, values: impl IntoIterator<Item = i64>) -> Self {
        values.into_iter().fold(self, |history, value| history.draw(client, value).end(client, Committed))
    }

    fn reserve(self, client: usize, first: i64, count: u32) -> Self {
        self.then(Event::Called { client, count }).got(client, first).end(client, Committed)
    }

    #[track_caller]
    fn shows(self, expected: &[(Fault, u64)]) {
        let findings = self.0.finish().1.into_list();
        let faults: Vec<_> = findings.iter().map(|finding| (finding.fault, finding.count)).collect();
        assert_eq!(faults, expected, "{findings:?}");
    }

    #[track_caller]
    fn passes(self) {
        self.shows(&[]);
    }
}

fn laps_of_three() -> History {
    History::under(Rules { start: 2, max: 3, cycles: true, ..Rules::of(Standard) })
}

#[test]
fn a_committed_value_may_never_come_again() {
    for kind in [Standard, Cached, Foreign] {
        History::of(kind).commit(0, 1..=3).commit(1, [4]).passes();
        History::of(kind).commit(0, 1..=3).commit(1, [2]).shows(&[(Duplicate, 1)]);
    }
    History::of(Gapless).draw(0, 1).draw(1, 1).end(0, Committed).end(1, Committed).shows(&[(Duplicate, 1)]);
}

#[test]
fn a_rollback_spends_a_value_unless_the_counter_is_transactional() {
    let rolled_back = |kind| History::of(kind).draw(0, 1).end(0, RolledBack).commit(1, [1]);
    let undone = |kind| History::of(kind).draw(0, 1).then(Event::Undone { client: 0 }).commit(0, [1]);
    for history in [rolled_back, undone] {
        history(Standard).shows(&[(Duplicate, 1)]);
        history(Cached).shows(&[(Duplicate, 1)]);
        history(Gapless).passes();
        history(Foreign).passes();
    }
}

#[test]
fn a_crash_excuses_the_return_of_uncommitted_values_only() {
    let crashed = || History::of(Standard).commit(0, [1]).draw(0, 2).end(0, RolledBack).then(Event::Disrupted);
    crashed().commit(1, [2]).passes();
    crashed().commit(1, [1]).shows(&[(Duplicate, 1)]);
    crashed().draw(1, 1).end(1, RolledBack).shows(&[(Duplicate, 1)]);
}

#[test]
fn a_commit_that_is_acknowledged_after_a_failover_still_counts() {
    History::of(Standard).draw(0, 1).then(Event::Disrupted).commit(1, [1]).end(0, Committed).shows(&[(Duplicate, 1)]);
}

#[test]
fn an_unknown_outcome_may_have_gone_either_way() {
    let lost = || History::of(Gapless).commit(0, [1]).draw(0, 2).end(0, Unknown).then(Event::Disrupted);
    lost().commit(1, [2, 3]).passes();
    lost().commit(1, [3]).passes();
    lost().commit(1, [4]).shows(&[(Gap, 1)]);

    let unanswered = || History::of(Gapless).call(0).end(0, Unknown);
    unanswered().commit(1, [2]).passes();
    unanswered().commit(1, [3]).shows(&[(Gap, 1)]);
}

#[test]
fn outcomes_are_counted_apart() {
    let history = History::of(Gapless).reserve(0, 1, 5).draw(0, 6).end(0, RolledBack).draw(1, 6).call(2);
    assert_eq!(history.0.finish().0, Totals { committed: 5, rolled_back: 1, unknown: 2, judged: 5 });
}

#[test]
fn standard_order_holds_across_connections_unless_the_calls_overlap() {
    History::of(Standard).commit(0, [2]).commit(1, [1]).shows(&[(OutOfOrder, 1)]);
    History::of(Standard).call(0).call(1).got(0, 2).got(1, 1).passes();
    History::under(Rules { start: 10, ..Rules::of(Standard) }).commit(0, [9]).shows(&[(OutOfOrder, 1)]);
}

#[test]
fn cached_order_holds_within_a_connection_only() {
    History::of(Cached).commit(0, [1]).commit(1, [101]).commit(0, [2]).passes();
    History::of(Cached).commit(0, [101, 1]).shows(&[(OutOfOrder, 1)]);
}

#[test]
fn gapless_values_come_in_commit_order_though_answers_overtake_each_other() {
    History::of(Gapless).commit(0, [2]).commit(1, [1]).shows(&[(OutOfOrder, 1)]);
    History::of(Gapless).draw(0, 1).commit(1, [2]).end(0, Committed).passes();
}

#[test]
fn gaps_are_faults_only_where_gapless() {
    History::of(Standard).commit(0, [1, 5]).passes();
    History::of(Gapless).commit(0, [1, 5]).shows(&[(Gap, 3)]);
    History::of(Gapless).commit(0, [2]).shows(&[(Gap, 1)]);
    History::of(Gapless).draw(0, 1).end(0, RolledBack).commit(0, [2]).shows(&[(Gap, 1)]);
}

#[test]
fn values_keep_to_the_bounds_and_the_increment() {
    let by_fives = || History::under(Rules { start: 10, min: 10, max: 20, increment: 5, ..Rules::of(Standard) });
    by_fives().commit(0, [10, 15, 20]).passes();
    by_fives().commit(0, [10, 16]).shows(&[(OffIncrement, 1)]);
    by_fives().commit(0, [20, 25]).shows(&[(OutOfBounds, 1)]);
    by_fives().reserve(0, 15, 3).shows(&[(OutOfBounds, 1)]);
}

#[test]
fn counting_down_turns_the_order_round() {
    let down = |kind| History::under(Rules { start: -1, min: i64::MIN, max: -1, increment: -3, ..Rules::of(kind) });
    down(Gapless).commit(0, [-1]).reserve(0, -4, 2).commit(0, [-10]).passes();
    down(Gapless).commit(0, [-1, -7]).shows(&[(Gap, 1)]);
    down(Standard).commit(0, [-4, -1]).shows(&[(OutOfOrder, 1)]);
}

#[test]
fn ranges_overlap_neither_each_other_nor_single_values() {
    History::of(Cached).reserve(0, 1, 10).reserve(1, 11, 10).passes();
    History::of(Cached).reserve(0, 1, 10).reserve(1, 8, 10).shows(&[(Duplicate, 3)]);
    History::of(Cached).commit(0, [5]).reserve(1, 1, 10).shows(&[(Duplicate, 1)]);
}

#[test]
fn a_cycling_value_comes_once_a_lap() {
    laps_of_three().commit(0, [2, 3, 1, 2, 3, 1, 2]).passes();
    laps_of_three().commit(0, [2, 2]).shows(&[(Duplicate, 1)]);
    laps_of_three().commit(0, [2, 3, 1, 2, 2]).shows(&[(Duplicate, 1)]);
    // It wraps to its start instead of its min.
    laps_of_three().commit(0, [2, 3, 2]).shows(&[(Duplicate, 1)]);
}

#[test]
fn several_primaries_promise_only_that_committed_values_differ() {
    let cluster = || History::under(Rules { has_many_primaries: true, ..Rules::of(Standard) });
    cluster().commit(0, [7]).commit(1, [2]).passes();
    cluster().commit(0, [7]).commit(1, [7]).shows(&[(Duplicate, 1)]);
}

#[test]
fn both_ends_of_bigint_are_judged() {
    let ends = [i64::MIN, 0, i64::MAX];
    History::of(Foreign).commit(0, ends).commit(0, ends).shows(&[(Duplicate, 3)]);
    History::under(Rules { start: i64::MAX - 1, ..Rules::of(Gapless) }).commit(0, [i64::MAX - 1, i64::MAX]).passes();
    History::of(Standard).reserve(0, i64::MAX, 2).shows(&[(OutOfBounds, 1)]);
}

#[test]
fn faults_are_counted_in_full_and_shown_in_part() {
    let findings = History::of(Foreign).commit(0, [7; 100]).0.finish().1.into_list();
    assert_eq!((findings[0].count, findings[0].examples.len()), (99, 5));
    assert_eq!(findings[0].examples[0], "test: 7 came again");
}

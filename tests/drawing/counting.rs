//! Every kind counts by its start, bounds and increment, right up to both ends of BIGINT.

use crate::common::*;

const LOW: i64 = i64::MIN;
const HIGH: i64 = i64::MAX;

#[test]
fn defaults_count_up_from_one_or_down_from_minus_one() {
    let mut client = database().connect();
    for (kind, option) in KINDS {
        for (options, expected) in [
            ("", [1, 2, 3]),
            (r#", "increment": -1"#, [-1, -2, -3]),
            (r#", "start": 100, "increment": 7"#, [100, 107, 114]),
            (r#", "min": -1"#, [-1, 0, 1]),
            (r#", "max": 2, "increment": -2"#, [2, 0, -2]),
            (r#", "start": "9007199254740993""#, [9007199254740993, 9007199254740994, 9007199254740995]),
        ] {
            client.create(kind, &format!("{{{option}{options}}}"));
            assert_eq!(client.take(kind, 3), expected, "{kind}{options}");
            client.drop_sequence(kind);
        }
    }
}

#[test]
fn bounded_sequences_end_or_wrap_exactly() {
    let mut client = database().connect();
    let shapes = [
        (1, 3, 1, 1),
        (1, 10, 9, 4),
        (-5, 5, -4, -3),
        (0, 1, 1, 100),
        (HIGH - 4, HIGH, HIGH - 1, 1),
        (HIGH - 7, HIGH, HIGH, -3),
        (LOW, LOW + 4, LOW + 1, -1),
        (LOW, LOW + 7, LOW, 3),
        (LOW, HIGH, HIGH - 1, 1),
        (LOW, HIGH, LOW + 1, -1),
        (LOW, HIGH, LOW, HIGH),
        (LOW, HIGH, HIGH, LOW),
    ];
    for (min, max, start, step) in shapes {
        for kind in [r#""cache": 1"#, r#""cache": 3"#, r#""cache": 2147483647"#, r#""gapless": true"#] {
            for cycle in [false, true] {
                let options = format!(
                    r#"{{{kind}, "min": {min}, "max": {max}, "start": {start}, "increment": {step}, "cycle": {cycle}}}"#
                );
                let origin = cycle.then_some(if step > 0 { min } else { max });
                let after = |value: &i64| value.checked_add(step).filter(|next| (min..=max).contains(next)).or(origin);
                let expected: Vec<i64> = std::iter::successors(Some(start), after).take(9).collect();

                client.create("s", &options);
                assert_eq!(client.take("s", expected.len()), expected, "{options}");
                if !cycle {
                    client.is_exhausted("s");
                    client.is_exhausted("s");
                    let position = client.one("SELECT last_issued, next_value FROM seq_sequences");
                    assert_eq!((expected.last().copied(), None::<i64>), position, "{options}");
                }
                assert_eq!(Some(&client.currval("s")), expected.last(), "{options}");
                client.drop_sequence("s");
            }
        }
    }
}

#[test]
fn sparse_sequences_share_a_counter_and_end_with_bigint() {
    let mut client = database().connect();
    client.create("up", &format!(r#"{{"sparse": true, "start": {}}}"#, HIGH - 1));
    assert_eq!(client.take("up", 2), [HIGH - 1, HIGH]);
    client.is_exhausted("up");
    client.create("down", &format!(r#"{{"sparse": true, "cache": 4, "increment": -1, "start": {}}}"#, LOW + 1));
    assert_eq!(client.take("down", 2), [LOW + 1, LOW]);
    client.is_exhausted("down");

    client.create("a", r#"{"sparse": true, "increment": 10}"#);
    assert_eq!(client.next("a"), 1);
    client.create("b", r#"{"sparse": true}"#);
    assert_eq!(client.take("b", 2), [1, 2]);
    assert_eq!(client.next("a"), 41);
}

#[test]
fn each_connection_walks_its_own_cached_block() {
    let database = database();
    let (mut first, mut second) = (database.connect(), database.connect());
    first.create("s", r#"{"cache": 3}"#);
    assert_eq!([first.next("s"), second.next("s")], [1, 4]);
    assert_eq!(first.take("s", 3), [2, 3, 7]);
    assert_eq!(second.take("s", 3), [5, 6, 10]);
}

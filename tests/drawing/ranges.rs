//! A range is consecutive, belongs to one caller, and never straddles the end.

use crate::common::*;

fn reserve(client: &mut Client, name: &str, counts: &[i64]) -> Vec<i64> {
    counts.iter().map(|count| client.number(&format!("SELECT seq_reserve('{name}', {count})"))).collect()
}

#[test]
fn ranges_follow_each_other_and_stop_short_of_the_end() {
    let mut client = database().connect();
    for (options, counts, firsts) in [
        (r#"{}"#, [1, 1, 1, 1], [1, 2, 3, 4]),
        (r#"{"cache": 10}"#, [4, 6, 3, 10], [1, 5, 11, 21]),
        (r#"{"cache": 10, "sparse": true, "increment": -2}"#, [4, 7, 3, 1], [-1, -21, -35, -41]),
        (r#"{"cache": 10, "max": 25, "cycle": true}"#, [10, 10, 10, 5], [1, 11, 1, 11]),
        (r#"{"cache": 10, "max": 25, "cycle": true}"#, [10, 10, 5, 1], [1, 11, 21, 1]),
        (r#"{"gapless": true}"#, [1_000_000_000_000, 1, 2, 1], [1, 1000000000001, 1000000000002, 1000000000004]),
        (r#"{"gapless": true, "max": 10, "cycle": true}"#, [6, 6, 4, 10], [1, 1, 7, 1]),
    ] {
        client.create("s", options);
        assert_eq!(reserve(&mut client, "s", &counts), firsts, "{options}");
        client.drop_sequence("s");
    }

    for (name, option) in [KINDS[1], KINDS[3]] {
        client.create(name, &format!(r#"{{{option}, "start": {}}}"#, i64::MAX - 7));
        assert_eq!(reserve(&mut client, name, &[5, 1]), [i64::MAX - 7, i64::MAX - 2]);
        client.is_refused(&format!("SELECT seq_reserve('{name}', 3)"), EXHAUSTED, name);
        assert_eq!(reserve(&mut client, name, &[2]), [i64::MAX - 1]);
        for count in ["0", "-1", "NULL"] {
            client.is_refused(&format!("SELECT seq_reserve('{name}', {count})"), BAD_ARGUMENT, "fewer than 1");
        }
    }
    client.is_refused("SELECT seq_reserve('cached', 6)", BAD_ARGUMENT, "cache of 5");
    client.create("lap", r#"{"gapless": true, "max": 3, "cycle": true}"#);
    client.is_refused("SELECT seq_reserve('lap', 4)", BAD_ARGUMENT, "whole lap");
}

#[test]
fn concurrent_ranges_never_overlap() {
    let database = database();
    database.connect().create_kinds();
    for name in ["cached", "gapless"] {
        let ranges = database.at_once(8, |_, client| {
            let counts = [1, 5, 2, 2, 3, 4, 1, 1, 5, 3];
            reserve(client, name, &counts).into_iter().zip(counts).map(|(first, count)| first..first + count)
        });
        assert_no_repeats(name, ranges.into_iter().flatten().flatten());
    }
}

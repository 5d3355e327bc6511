//! Concurrent callers never share a value, and never deadlock.

use crate::common::*;

#[test]
fn sixty_four_connections_start_a_new_sequence_at_one_instant() {
    let database = database();
    for kind in database.connect().create_kinds() {
        let drawn = database.at_once(64, |_, client| client.take(kind, 5));
        assert!(drawn.iter().all(|values| values.is_sorted()), "{kind}");
        assert_eq!(in_order(drawn.concat()), Vec::from_iter(1..=320), "{kind}");
    }
}

#[test]
fn concurrent_callers_share_out_whole_laps() {
    let database = database();
    database.connect().create("s", r#"{"max": 10, "cycle": true}"#);
    let drawn = database.at_once(16, |_, client| client.take("s", 25));
    assert_eq!(in_order(drawn.concat()), Vec::from_iter((1..=10).flat_map(|value| [value; 40])));
}

#[test]
fn changes_under_load_repeat_nothing() {
    let database = database();
    for kind in database.connect().create_kinds() {
        let drawn = database.at_once(8, |index, client| {
            let mut values = Vec::new();
            for round in 1..=20 {
                match index {
                    0 => client.alter(kind, &format!(r#"{{"increment": {}}}"#, round % 3 + 1)),
                    1 => client.setval(kind, round * 40),
                    2 => client.run(&format!("CALL seq_advance('{kind}', 2)")),
                    3 => client.run(r#"CALL seq_create('passing', '{"sparse": true}'); CALL seq_drop('passing')"#),
                    _ => {
                        client.run("BEGIN");
                        values.extend(client.take(kind, 3));
                        client.run("COMMIT");
                    }
                }
            }
            values
        });
        assert!(drawn.iter().all(|values| values.is_sorted()), "{kind}");
        assert_no_repeats(kind, drawn.concat());
    }
}

#[test]
fn concurrent_creates_get_a_table_each() {
    let database = database();
    let drawn = database.at_once(8, |index, client| {
        client.create(&format!("s{index}"), "{}");
        client.take(&format!("s{index}"), 3)
    });
    assert_eq!(drawn, [[1, 2, 3]; 8]);
}

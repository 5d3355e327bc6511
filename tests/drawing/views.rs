//! The views show live positions and draw nothing.

use crate::common::*;

type Position = (Option<i64>, Option<i64>);

#[test]
fn seq_sequences_follows_every_kind() {
    let mut client = database().connect();
    for (kind, option) in KINDS {
        let position =
            format!("SELECT last_issued, next_value FROM seq_sequences WHERE name = '{kind}' AND NOT damaged");
        client.create(kind, &format!(r#"{{{option}, "start": 10, "increment": 2}}"#));
        assert_eq!(client.one::<Position>(&position), (None, Some(10)), "{kind}");
        assert_eq!(client.take(kind, 5), [10, 12, 14, 16, 18]);
        assert_eq!(client.one::<Position>(&position), (Some(18), Some(20)), "{kind}");
        client.setval(kind, 99);
        assert_eq!(client.one::<Position>(&position), (Some(99), Some(101)), "{kind}");
        assert_eq!(client.next(kind), 101);
    }
    client.create("Lap", r#"{"min": 2, "max": 4, "cycle": true, "cache": 2, "format": "L{n}"}"#);
    assert_eq!(client.take("lap", 6), [2, 3, 4, 2, 3, 4]);
    let columns = "name, kind, start_value, min_value, max_value, increment, cycles, cache_size, format, time_zone";
    let row = format!("SELECT CONCAT_WS(' ', {columns}, last_issued, next_value) FROM seq_sequences WHERE cycles");
    assert_eq!(client.text(&row), "Lap cached 2 2 4 1 1 2 L{n} +00:00 4 2");
}

#[test]
fn seq_counters_lists_each_key_and_period() {
    let mut client = database().connect();
    client.set_clock("2030-01-15");
    client.create("s", r#"{"gapless": true, "reset": "monthly"}"#);
    client.run("SELECT seq_nextval_for('s', 'é'), seq_nextval_for('s', 'é')");
    client.set_clock("2030-02-15");
    client.run("SELECT seq_nextval_for('s', 'é')");
    let rows: Vec<String> = client.rows(
        "SELECT CONCAT_WS('|', name, counter_key, period, is_current, last_issued, next_value, damaged)
         FROM seq_counters ORDER BY period, counter_key",
    );
    assert_eq!(rows, ["s||2030-01|0|1|0", "s|é|2030-01|0|2|3|0", "s|é|2030-02|1|1|2|0"]);
    assert_eq!(client.one::<Position>("SELECT last_issued, next_value FROM seq_sequences"), (None, Some(1)));
}

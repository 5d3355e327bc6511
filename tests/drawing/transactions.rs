//! What a rollback, a snapshot, XA and a pool's reset do to each kind.

use crate::common::*;

/// The default from MariaDB 11.6.2 on.
const STRICT_SNAPSHOTS: &str = "SET autocommit = 1 /*M!101108 , innodb_snapshot_isolation = ON */";

#[test]
fn only_gapless_values_come_again_after_a_rollback() {
    let database = database();
    let mut client = database.connect();
    let abandoned = [[1, 2, 3], [1, 6, 11], [1, 2, 3], [1, 1, 1]];
    for (kind, expected) in client.create_kinds().into_iter().zip(abandoned) {
        let values = [(); 3].map(|()| {
            let mut careless = database.connect();
            careless.run("SET autocommit = 0");
            careless.next(kind)
        });
        assert_eq!(values, expected, "{kind}");

        for (begin, undo) in [("BEGIN", "ROLLBACK"), ("BEGIN; SAVEPOINT p", "ROLLBACK TO p")] {
            client.0.reset().unwrap();
            client.run(begin);
            let undone = client.next(kind);
            client.run(undo);
            let skipped = match kind {
                "gapless" => 0,
                "cached" => 5,
                _ => 1,
            };
            assert_eq!(client.next(kind), undone + skipped, "{kind} after {undo}");
            client.run("COMMIT");
        }
    }
}

#[test]
fn a_failed_statement_gives_up_its_new_block_but_a_committed_block_outlives_a_rollback() {
    let mut client = database().connect();
    client.create("s", r#"{"cache": 10}"#);
    client.is_refused("SELECT seq_nextval('s'), seq_nextval('misspelt')", UNKNOWN, "misspelt");
    assert_eq!(client.next("s"), 11);
    client.run("BEGIN; SELECT seq_nextval('s'); ROLLBACK");
    assert_eq!(client.next("s"), 13);
}

#[test]
fn an_old_snapshot_gives_a_new_value_at_every_isolation_level() {
    let database = database();
    let (mut client, mut other) = (database.connect(), database.connect().never_wait());
    client.run("CREATE TABLE work (id INT AUTO_INCREMENT PRIMARY KEY)");
    client.run(STRICT_SNAPSHOTS);
    for kind in client.create_kinds() {
        let mut values = Vec::new();
        for level in ["READ UNCOMMITTED", "READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE"] {
            client.run(&format!("SET SESSION TRANSACTION ISOLATION LEVEL {level}"));
            client.run("BEGIN; SELECT * FROM work; INSERT INTO work VALUES ()");
            values.extend(other.take(kind, 2));
            other.run(&format!("CALL seq_advance('{kind}', 3)"));
            let keyed = other.next_for("gapless", level);
            values.extend(client.rows::<i64>(&format!("SELECT seq_nextval('{kind}') FROM {}", many_rows(100))));
            assert_eq!(client.next_for("gapless", level), keyed + 1);
            client.run("COMMIT");
        }
        assert_no_repeats(kind, values);
    }
}

#[test]
fn a_change_behind_an_old_snapshot_sees_the_newest_position() {
    let database = database();
    let (mut client, mut other) = (database.connect(), database.connect());
    client.run(STRICT_SNAPSHOTS);
    for (kind, option) in KINDS {
        for change in [
            "CALL seq_setval('s', 3)",
            "CALL seq_advance('s', 1)",
            r#"CALL seq_alter('s', '{"increment": 2}')"#,
            r#"CALL seq_drop('s'); CALL seq_create('s', '{"start": 99}')"#,
        ] {
            client.run("START TRANSACTION WITH CONSISTENT SNAPSHOT; SELECT COUNT(*) FROM seq_mark");
            other.create("s", &format!("{{{option}}}"));
            let last = other.take("s", 10)[9];
            client.run(change);
            assert!(client.next("s") > last, "{kind}: {change}");
            client.run("COMMIT");
            client.run("START TRANSACTION WITH CONSISTENT SNAPSHOT; SELECT COUNT(*) FROM seq_mark");
            other.drop_sequence("s");
            client.run(r#"CALL seq_create('s', '{}'); CALL seq_drop('s'); COMMIT"#);
        }
    }
}

#[test]
fn xa_transactions_draw_like_any_other() {
    let database = database();
    let (mut client, mut other) = (database.connect(), database.connect().never_wait());
    let xid = &database.name;
    for kind in client.create_kinds() {
        let mut values = Vec::new();
        for end in ["COMMIT", "ROLLBACK", "COMMIT"] {
            client.run(&format!("XA START '{xid}'"));
            let drawn = client.take(kind, 7);
            client.run(&format!("XA END '{xid}'; XA PREPARE '{xid}'"));
            if kind != "gapless" {
                values.push(other.next(kind));
            }
            client.run(&format!("XA {end} '{xid}'"));
            if kind != "gapless" || end == "COMMIT" {
                values.extend(drawn);
            }
        }
        assert!(kind != "gapless" || values == Vec::from_iter(1..=14), "{values:?}");
        assert_no_repeats(kind, values);
    }
}

#[test]
fn a_reset_connection_forgets_its_block_and_its_last_value() {
    let mut client = database().connect();
    for (kind, expected) in client.create_kinds().into_iter().zip([2, 6, 2, 2]) {
        assert_eq!(client.next(kind), 1);
        client.0.reset().unwrap();
        client.is_refused(&format!("SELECT seq_currval('{kind}')"), NO_VALUE_YET, kind);
        assert_eq!(client.next(kind), expected);
    }
}

#[test]
fn under_read_committed_a_failed_statement_holds_up_nobody() {
    let database = database();
    let (mut client, mut other) = (database.connect(), database.connect().never_wait());
    client.create("s", "{}");
    client.run("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED; BEGIN");
    client.is_refused("SELECT seq_nextval('s'), seq_nextval('misspelt')", UNKNOWN, "misspelt");
    assert_eq!(other.next("s"), 2);
}

#[test]
fn a_read_only_transaction_recalls_but_does_not_draw() {
    let mut client = database().connect();
    for kind in client.create_kinds() {
        assert_eq!(client.next(kind), 1);
        client.run("START TRANSACTION READ ONLY");
        assert_eq!(client.currval(kind), 1);
        for call in ["SELECT seq_nextval('#')", "CALL seq_setval('#', 9)"] {
            assert_eq!(client.error(&call.replace('#', kind)).code, 1792, "{kind}: {call}");
        }
        client.run("COMMIT");
        assert_eq!(client.next(kind), 2);
    }
}

/// With both checks off, MariaDB locks the whole of an empty table for the first insert.
#[test]
fn a_bulk_load_that_draws_first_holds_up_nobody() {
    let database = database();
    let (mut loader, mut other) = (database.connect(), database.connect().never_wait());
    other.create_kinds();
    loader.run("SET unique_checks = 0, foreign_key_checks = 0; BEGIN");
    for (kind, expected) in [("standard", [1, 2]), ("cached", [1, 6]), ("sparse", [1, 2])] {
        assert_eq!([loader.next(kind), other.next(kind)], expected, "{kind}");
    }
    assert_eq!([loader.next_for("gapless", "a"), other.next_for("gapless", "b")], [1, 1]);
}

#[test]
fn calling_an_unknown_name_holds_up_no_create_and_an_old_snapshot_finds_a_new_name() {
    let database = database();
    let (mut client, mut admin) = (database.connect(), database.connect().never_wait());
    client.run("SET binlog_format = ROW; BEGIN");
    for call in
        ["nextval(#)", "nextval(#)", "currval(#)", "reserve(#, 1)", "nextcode_for(#, 'k')", "format(#, '', NULL, 1)"]
    {
        client.is_refused(&format!("SELECT seq_{}", call.replace('#', "'misspelt'")), UNKNOWN, "misspelt");
    }
    for kind in admin.create_kinds() {
        assert_eq!([client.next(kind) > 0, client.next_code(kind) != "0"], [true; 2]);
    }
}

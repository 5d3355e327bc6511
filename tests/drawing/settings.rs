//! Whatever the session, the database or the server has set: a right value or a refusal.

use crate::common::*;

/// Goes through every routine and view, and checks what comes out.
fn exercise(client: &mut Client, context: &str) {
    for (_, option) in KINDS {
        client.create("s", &format!(r#"{{{option}, "format": "A{{n:2}}"}}"#));
        assert_eq!(client.number("SELECT seq_nextval('s') LIMIT 1"), 1, "{context}");
        client.run(&format!("SELECT seq_nextval('s') FROM {} LIMIT 99", many_rows(99)));
        client.alter("s", r#"{"increment": 2}"#);
        assert_eq!(client.number("SELECT seq_reserve('s', 1) LIMIT 1"), 102, "{context}");
        client.run("CALL seq_setval('s', 200); CALL seq_advance('s', 1)");
        assert_eq!(client.text("SELECT seq_nextcode('s') LIMIT 1"), "A204", "{context}");
        assert_eq!(client.number("SELECT seq_currval('s') LIMIT 1"), 204, "{context}");
        assert_eq!(client.text("SELECT name FROM seq_sequences WHERE kind <> '' AND name = 's' LIMIT 1"), "s");
        client.drop_sequence("s");
    }
    client.create("k", r#"{"gapless": true, "reset": "daily", "format": "{key}/{n}/{yyyy}{mm}{dd}"}"#);
    client.run("CALL seq_setval_for('k', 'a', 5); CALL seq_advance('k', 1)");
    assert_eq!(client.text("SELECT seq_nextcode_for('k', 'a') LIMIT 1")[..3], *"a/7", "{context}");
    client.alter("k", r#"{"restart": 3, "all_keys": true}"#);
    assert_eq!(client.number("SELECT MIN(next_value) FROM seq_counters WHERE counter_key = 'a' LIMIT 1"), 3);
    client.run("CALL seq_setval_on('k', 'A', '2000-02-29', 8)");
    client.alter("k", r#"{"max": 99, "since": "2000-01-01", "time_zone": "+01:00"}"#);
    assert_eq!(client.number("SELECT seq_nextval_on('k', 'a', '2000-02-29') LIMIT 1"), 9, "{context}");
    client.drop_sequence("k");
}

#[test]
fn harmless_session_settings_change_nothing() {
    let database = database();
    for setting in [
        "sql_select_limit = 0",
        "sql_safe_updates = 1",
        "sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES,PAD_CHAR_TO_FULL_LENGTH,NO_AUTO_VALUE_ON_ZERO,NO_UNSIGNED_SUBTRACTION'",
        "sql_mode = '', div_precision_increment = 0, sql_auto_is_null = 1, group_concat_max_len = 4",
        "unique_checks = 0, foreign_key_checks = 0, autocommit = 0",
        "binlog_format = MIXED",
        "timestamp = 1000000000, lc_time_names = 'ja_JP'",
        "NAMES latin1",
        "NAMES binary",
        "NAMES utf8mb4 COLLATE utf8mb4_turkish_ci",
    ] {
        let mut client = database.connect();
        client.run(&format!("SET {setting}"));
        exercise(&mut client, setting);
        client.run("COMMIT");
    }
}

#[test]
fn sweeps_go_through_in_safe_update_mode() {
    let database = database();
    database.seqdb(&["create", "own", "--function"]).ok();
    let mut client = database.connect();
    client.create("pooled", "{}");
    client.run("SET sql_safe_updates = 1");
    for draw in ["seq_nextval('pooled')", "seq_next_own()"] {
        assert_eq!(client.number(&format!("SELECT MAX({draw}) FROM {}", many_rows(900))), 900);
    }
}

#[test]
fn a_change_in_autocommit_leaves_the_connection_open_and_in_autocommit() {
    let database = database();
    for completion in ["CHAIN", "RELEASE"] {
        let mut client = database.connect();
        client.run(&format!("SET completion_type = '{completion}'"));
        client.create(completion, r#"{"gapless": true}"#);
        assert_eq!(client.next(completion), 1);
        client.is_refused("CALL seq_drop('missing')", UNKNOWN, "missing");
        assert_eq!(client.next(completion), 2);
        drop(client);
        assert_eq!(database.connect().next(completion), 3);
    }
}

#[test]
fn unsafe_session_settings_are_refused() {
    let database = database();
    for kind in database.connect().create_kinds() {
        for (setting, words) in
            [("insert_id = 1", "insert_id"), ("binlog_format = STATEMENT", "ROW"), ("sql_log_bin = 0", "sql_log_bin")]
        {
            for call in ["SELECT seq_nextval('#')", "SELECT seq_nextcode('#')", "CALL seq_setval('#', 9)"] {
                let mut client = database.connect();
                client.run(&format!("SET {setting}"));
                client.is_refused(&call.replace('#', kind), UNSAFE, words);
            }
        }
        let mut client = database.connect();
        assert_eq!(client.next(kind), 1);
        client.run("SET auto_increment_increment = 10, auto_increment_offset = 3");
        let mut values = client.take(kind, 12);
        client.run(&format!("CALL seq_advance('{kind}', 1)"));
        values.extend(database.connect().take(kind, 12));
        assert!(values.is_sorted(), "{values:?}");
        assert_no_repeats(kind, values);
    }
}

#[test]
fn collations_may_differ_and_change() {
    let database = empty_database();
    let mut client = database.connect();
    client.run(&format!("ALTER DATABASE {0} CHARACTER SET latin1; USE {0}", database.name));
    for statement in seqdb::install::script::statements(&seqdb::schema::Release::current(), 8) {
        client.run(&statement);
    }
    exercise(&mut database.connect(), "latin1");
    client.create("é订", r#"{"cache": 10, "format": "票{n}"}"#);
    assert_eq!(client.next_code("É订"), "票1");

    let mut other = database.connect();
    other.run(&format!("ALTER DATABASE {} CHARACTER SET utf8mb4 COLLATE utf8mb4_czech_ci", database.name));
    other.run("CREATE PROCEDURE unrelated() DO 0");
    assert_eq!(client.next_code("é订"), "票2");
    exercise(&mut database.connect(), "czech");

    other.create("é", r#"{"gapless": true}"#);
    assert_eq!(other.next_for("é", "ü"), 1);
    assert_eq!(other.number("SELECT seq_nextval_for(_latin1 X'C9', _latin1 X'FC')"), 2);
}

#[test]
fn execute_alone_draws_and_cannot_change_a_definition() {
    let database = database();
    let (user, url) = database.account("app");
    let mut admin = database.connect();
    admin.run(&format!("GRANT EXECUTE ON {}.* TO {user}", database.name));
    let mut client = Client::connect(&url);
    for kind in admin.create_kinds() {
        for expected in 1..=100 {
            assert_eq!(client.prepared::<i64>("SELECT seq_nextval(?)", &[kind]).unwrap(), [expected]);
        }
        let all = "SELECT seq_currval(?), seq_reserve(?, 1), seq_nextcode(?), seq_nextval_for('gapless', ?)";
        assert_eq!(client.prepared::<(i64, i64, i64, i64)>(all, &[kind; 4]).unwrap(), [(100, 101, 102, 1)]);
        for call in ["drop('#')", "advance('#', 9)", "alter('#', '{}')", "create('new', '{}')"] {
            assert_eq!(client.error(&format!("CALL seq_{}", call.replace('#', kind))).code, 1142, "{call}");
        }
    }
}

#[test]
fn server_settings_are_heeded() {
    let server = Server::start(&[]);
    let database = server.database();
    let mut client = database.connect();
    let kinds = client.create_kinds();

    client.run("SET GLOBAL read_only = ON");
    for kind in kinds {
        client.is_refused(&format!("SELECT seq_nextval('{kind}')"), UNSAFE, "read-only");
    }
    client.is_refused("SELECT seq_nextval_for('gapless', 'a')", UNSAFE, "read-only");
    client.is_refused("CALL seq_drop('standard')", UNSAFE, "read-only");

    client.run("SET GLOBAL read_only = OFF, GLOBAL auto_increment_increment = 3");
    let mut client = database.connect();
    let values = client.take("standard", 3);
    assert_eq!([values[1] - values[0], values[2] - values[1]], [3, 3]);
    client.is_refused("CALL seq_setval('standard', 100)", UNSAFE, "other primaries");
    client.run("SET @seq_sole_writer = 1; CALL seq_setval('standard', 100)");
    assert!(client.next("standard") > 100);

    client.run(
        "INSERT INTO mysql.time_zone VALUES (1, 'N'); INSERT INTO mysql.time_zone_name VALUES ('Test/East', 1);
         INSERT INTO mysql.time_zone_transition_type VALUES (1, 0, 36000, 0, 'E')",
    );
    client.set_clock("2030-12-31 14:00:00");
    client.create("zoned", r#"{"gapless": true, "reset": "yearly", "format": "{yy}-{n}", "time_zone": "Test/East"}"#);
    assert_eq!(client.next_code("zoned"), "31-1");
    // As on a server whose zone tables were never loaded.
    client.run("UPDATE seq_definition SET time_zone = 'Test/Missing' WHERE name = 'zoned'");
    client.is_refused("SELECT seq_nextval('zoned')", UNSAFE, "time zone tables");
    client.is_refused("SELECT seq_nextcode('zoned')", UNSAFE, "time zone tables");
    client.create("keyed", r#"{"gapless": true, "format": "{key}-{n}"}"#);
    client.run("UPDATE seq_definition SET time_zone = 'Test/Missing' WHERE name = 'keyed'");
    client.is_refused("SELECT seq_nextcode_for('keyed', 'a')", UNSAFE, "time zone tables");
    client.is_refused("SELECT seq_currval('keyed')", NO_VALUE_YET, "keyed");
    assert_eq!(client.next_for("keyed", "a"), 1);
}

/// MariaDB 12 gives `read_only` as a word. A user variable stands in for it.
#[test]
fn read_only_is_heeded_as_a_word() {
    let mut client = empty_database().connect();
    client.run("SET @read_only = 'OFF'");
    for statement in seqdb::install::script::statements(&seqdb::schema::Release::current(), 4) {
        client.run(&statement.replace("@@global.read_only", "CAST(@read_only AS BINARY)"));
    }
    let kinds = client.create_kinds();
    for word in ["ON", "NO_LOCK", "NO_LOCK_NO_ADMIN"] {
        client.run(&format!("SET @read_only = '{word}'"));
        for kind in kinds {
            client.is_refused(&format!("SELECT seq_nextval('{kind}')"), UNSAFE, "read-only");
        }
        client.is_refused("CALL seq_advance('standard', 1)", UNSAFE, "read-only");
    }
    client.run("SET @read_only = 'OFF'");
    assert_eq!(client.next("standard"), 1);
}

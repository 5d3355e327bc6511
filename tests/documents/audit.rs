//! `audit` finds what is wrong with a table, and nothing else.

use serde_json::{Value, json};

use crate::common::*;

fn audit(database: &Database, flags: &[&str]) -> Outcome {
    database.seqdb(&[&["audit", "s", "--table", "t", "--column", "c"], flags].concat())
}

/// Each counter as its key, its period, and the ranges of its duplicates, gaps and values beyond.
fn findings(outcome: Outcome) -> Value {
    let summary = |it: &Value| {
        json!([it["key"], it["period"], it["duplicates"]["ranges"], it["gaps"]["ranges"], it["beyond"]["ranges"]])
    };
    outcome.json()["counters"].as_array().unwrap().iter().map(summary).collect()
}

#[test]
fn numbers_take_their_key_and_period_from_columns() {
    let database = database();
    let mut client = database.connect();
    client.create("s", r#"{"gapless": true, "reset": "yearly", "format": "{yy}-{n}", "time_zone": "+02:00"}"#);
    client.run(
        "CREATE TABLE t (c DECIMAL(9, 2), k VARCHAR(9) CHARACTER SET latin1, d TIMESTAMP NULL); SET time_zone = '+00:00';
         INSERT INTO t VALUES (3, 'Émile', '2025-05-05'), (3, ' éMILE', '2025-12-31 21:59:59'), (6, 'émile', '2025-06-06'),
           (1, 'Émile', '2025-12-31 22:00:00'), (1, 'emile', '2025-01-01'), (1, NULL, '2025-01-01'), (NULL, 'x', NULL),
           (7, 'x', NULL), (1.5, 'x', '2025-01-01');
         CALL seq_setval_on('s', 'ÉMILE', '2025-01-01', 8); CALL seq_setval_on('s', '', '2025-01-01', 1)",
    );
    let outcome = audit(&database, &["--key-column", "k", "--date-column", "d", "--json"]).exits(1);
    let report = outcome.json();
    assert_eq!(json!([report["holds"], report["rows"], report["drafts"]]), json!(["numbers", 9, 1]));
    assert_eq!(
        report["misfits"]["first"],
        json!([{"value": "7.00", "fault": "no_date"}, {"value": "1.50", "fault": "no_format"}])
    );
    assert_eq!(
        findings(outcome),
        json!([
            ["", "2025", [], [], []],
            ["emile", "2025", [], [], [[1, 1]]],
            ["émile", "2025", [[3, 3]], [[4, 5], [7, 8]], []],
            ["émile", "2026", [], [], [[1, 1]]]
        ])
    );
    audit(&database, &["--key-column", "k"]).refuses("--date-column");
    audit(&database, &["--date-column", "c"]).refuses("the column 'c' holds no dates");
}

#[test]
fn codes_of_any_format_are_read_back() {
    let database = database();
    let mut client = database.connect();
    client.run("CREATE TABLE t (c VARCHAR(99) CHARACTER SET utf8mb4)");
    for options in [
        r#""format": "{key}/{fy_end:2}/{n:2}{luhn}", "reset": "yearly", "fiscal_start": "04-06""#,
        r#""format": "{fy}{n:3}{key}", "reset": "yearly", "fiscal_start": "01-01", "max": 999"#,
        r#""format": "{fy_end}/{n}/{key}", "reset": "yearly""#,
        r#""format": "{{%é{n}-{key}-{iso_year}W{ww}{mod97}}}", "reset": "weekly", "increment": 5"#,
        r#""format": "{key}{mon}{yy}{n:4} ", "reset": "monthly", "increment": -1"#,
        r#""format": "{key}-{yyyy}{mm}{dd}{n}", "reset": "daily", "exact_keys": true"#,
    ] {
        client.create("s", &format!(r#"{{"gapless": true, "since": "2019-01-01", {options}}}"#));
        for (key, date) in [("a-1", "2021-01-03"), ("A-1", "2021-01-03"), ("订单", "2020-04-05"), ("7", "2020-04-06")]
        {
            client.run(&format!("INSERT INTO t SELECT seq_nextcode_on('s', '{key}', '{date}') FROM {}", many_rows(11)));
        }
        audit(&database, &[]).ok().says("read as codes of 's' (44 rows");
        client.run("SELECT seq_nextval_on('s', '订单', '2020-04-05')");
        audit(&database, &[]).exits(1).says("gap: ").says("key '订单'");
        client.run("DELETE FROM t; CALL seq_drop('s')");
    }
}

#[test]
fn earlier_formats_fit_and_slips_do_not() {
    let database = database();
    let mut client = database.connect();
    client.create("s", r#"{"gapless": true, "format": "A{n:3}", "max": 500}"#);
    client.run("CREATE TABLE t (c VARBINARY(99)); INSERT INTO t VALUES (LOWER(seq_nextcode('s')))");
    client.alter("s", r#"{"format": "B{n}{luhn}"}"#);
    client.run("INSERT INTO t VALUES (seq_nextcode('s'))");
    audit(&database, &[]).ok().says("(2 rows, 0 drafts, 1 counter), is clean");

    client.run(
        r"INSERT INTO t VALUES ('A1'), ('A0001'), ('B27'), ('A-001'), ('1'), (''), (X'FF'), (X'1B5B324A'), ('A501')",
    );
    assert_eq!(audit(&database, &["--json"]).exits(1).json()["misfits"]["count"], 9);
    audit(&database, &["--catch-up"]).exits(1).says(r"'\u{1b}[2J' fits no format").says("'A501' lies past");
    assert_eq!(client.next("s"), 3);
}

#[test]
fn a_column_of_digits_may_have_numbers_or_codes() {
    let database = database();
    let mut client = database.connect();
    client.run("CREATE TABLE t (c BIGINT)");
    for (format, function, holds) in [
        ("{n}{luhn}", "seq_nextval", "numbers"),
        ("{n}{luhn}", "seq_nextcode", "codes"),
        ("{yyyy}{n:4}", "seq_nextcode", "codes"),
        ("{n:2}", "seq_nextval", "numbers"),
    ] {
        client.create("s", &format!(r#"{{"gapless": true, "format": "{format}"}}"#));
        client.run(&format!("INSERT INTO t SELECT {function}('s') FROM {}", many_rows(120)));
        audit(&database, &[]).ok().says(&format!("read as {holds}"));
        client.run("DELETE FROM t; CALL seq_drop('s')");
    }
}

#[test]
fn every_kind_catches_up_and_never_goes_back() {
    let database = database();
    let mut client = database.connect();
    client.run("CREATE TABLE t (c BIGINT); INSERT INTO t VALUES (1), (40)");
    for kind in client.create_kinds() {
        let audit = |flags: &[&str]| database.seqdb(&[&["audit", kind, "--table=t", "--column=c"], flags].concat());
        let status = i32::from(kind == "gapless");
        audit(&["--catch-up", "--dry-run"]).exits(1).says("would move its own counter from - to 40");
        audit(&["--catch-up"]).exits(status).says("moved its own counter from - to 40");
        assert!(client.next(kind) > 40);
        client.setval(kind, 100);
        assert_eq!(audit(&["--catch-up", "--json"]).exits(status).json()["moves"], json!([]));
        assert!(client.next(kind) > 100);
    }
}

#[test]
fn a_cycle_is_not_moved_past_its_last_lap() {
    let database = database();
    let mut client = database.connect();
    client.run("CREATE TABLE t (c INT); INSERT INTO t VALUES (8)");
    client.create("s", r#"{"max": 9, "cycle": true}"#);
    audit(&database, &["--catch-up"]).ok();
    assert_eq!(client.take("s", 2), [9, 1]);
    audit(&database, &[]).ok();
    audit(&database, &["--catch-up"]).refuses("last lap");
    assert_eq!(client.next("s"), 2);
}

#[test]
fn catching_up_mends_a_lost_counter() {
    let database = database();
    let mut client = database.connect();
    client.create("s", r#"{"gapless": true, "format": "{key}-{n}"}"#);
    client.run("CREATE TABLE t (c TEXT); INSERT INTO t VALUES (seq_nextcode_for('s', 'a')); DELETE FROM seq_counter");
    audit(&database, &[]).exits(1).says("lost: the counter of key 'a'");
    audit(&database, &["--catch-up"]).ok();
    assert_eq!(client.next_for("s", "a"), 2);
}

#[test]
fn the_file_names_tables_and_identifiers_stay_text() {
    let database = database();
    let mut client = database.connect();
    client.run("CREATE TABLE `a``b; c.d` (`x`` FROM y -- z` INT); INSERT INTO `a``b; c.d` VALUES (1)");
    database.seqdb(&["audit"]).refuses("--table");
    let file = "[sequences.other]\n[sequences.s.audit]\ntable = 'a`b; c.d'\ncolumn = 'x` FROM y -- z'\n";
    database.write_file("seqdb.toml", file);
    database.seqdb(&["migrate"]).ok();
    database.seqdb(&["migrate", "--check"]).ok();
    assert_eq!(client.text("SELECT options FROM seq_definition WHERE name = 's'"), "{}");
    assert_eq!(database.seqdb(&["audit", "--json"]).exits(1).json()[0]["moves"][0]["to"], 1);
    client.next("s");
    database.seqdb(&["audit", "S"]).ok();
    database.seqdb(&["audit", "other"]).refuses("[sequences.NAME.audit]");

    audit(&database, &[]).refuses("cannot read the table 't'");
    client.run("CREATE TABLE t (n INT)");
    audit(&database, &[]).refuses("Unknown column 'c'");
    audit(&database, &["--key-column", "n"]).refuses("has no keys");
    database.seqdb(&["audit", "nameless", "--table=t", "--column=n"]).refuses("no sequence 'nameless'");
    database.write_file("seqdb.toml", format!("{file}key = 'k'"));
    database.seqdb(&["audit"]).refuses("unknown field `key`");
}

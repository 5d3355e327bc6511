//! Administration reaches any period, and leaves the others alone.

use crate::common::*;

const MONTHLY: &str = r#"{"gapless": true, "reset": "monthly", "since": "2020-01-01"}"#;

fn next_on(client: &mut Client, key: &str, date: &str) -> i64 {
    client.number(&format!("SELECT seq_nextval_on('s', '{key}', '{date}')"))
}

fn is_too_early(client: &mut Client, key: &str, date: &str) {
    client.is_refused(&format!("SELECT seq_nextval_on('s', '{key}', '{date}')"), BAD_ARGUMENT, "setval");
}

fn since(client: &mut Client) -> String {
    client.text("SELECT since FROM seq_sequences")
}

fn alter_is_refused(client: &mut Client, options: &str, words: &str) {
    client.is_refused(&format!("CALL seq_alter('s', '{options}')"), BAD_ARGUMENT, words);
}

#[test]
fn since_begins_the_period_of_creation() {
    let mut client = database().connect();
    client.set_clock("2027-01-02 23:00:00");
    for (options, first_day, period) in [
        (r#""daily", "time_zone": "+02:00""#, "2027-01-03", "2027-01-03"),
        (r#""weekly""#, "2026-12-28", "2026-W53"),
        (r#""monthly""#, "2027-01-01", "2027-01"),
        (r#""yearly", "fiscal_start": "04-06""#, "2026-04-06", "FY2026"),
    ] {
        client.create("s", &format!(r#"{{"gapless": true, "reset": {options}}}"#));
        assert_eq!([since(&mut client), client.text("SELECT period FROM seq_counters")], [first_day, period]);
        client.drop_sequence("s");
    }
}

#[test]
fn setval_and_restart_touch_one_counter() {
    let database = database();
    let mut client = database.connect();
    client.create("s", MONTHLY);
    let counters = [("a", "2020-01-31"), ("a", "2020-02-01"), ("b", "2020-01-31"), ("", "2020-01-31")];
    let mut draw = || counters.map(|(key, date)| next_on(&mut client, key, date));
    assert_eq!(draw(), [1, 1, 1, 1]);
    database.seqdb(&["setval", "s", "40", "--key", " A", "--on", "2020-01-05"]).ok();
    database.seqdb(&["setval", "s", "70", "--on", "2020-01-05"]).ok();
    assert_eq!(draw(), [41, 2, 2, 71]);
    database.seqdb(&["alter", "s", "--restart", "9", "--on", "2020-01-05"]).refuses("--all-keys");
    database.seqdb(&["alter", "s", "--restart", "9", "--on", "2020-01-05", "--key", "A"]).ok();
    assert_eq!(draw(), [9, 3, 3, 72]);
    database.seqdb(&["alter", "s", "--restart", "20", "--on", "2020-01-05", "--all-keys"]).ok();
    database.seqdb(&["alter", "s", "--restart", "30", "--all-keys"]).ok();
    assert_eq!(draw(), [20, 4, 20, 20]);

    database.seqdb(&["setval", "s", "1", "--on", "2020-02-30"]).refuses("a date that exists");
    client.is_refused("CALL seq_setval_on('s', '', NULL, 1)", BAD_ARGUMENT, "date");
    client.run("SET sql_mode = ''");
    client.is_refused("CALL seq_setval_on('s', '', '0000-00-00', 1)", BAD_ARGUMENT, "date");
    client.run("CALL seq_setval_on('s', 'a', '2019-12-31', 0)");
    assert_eq!(next_on(&mut client, "a", "2019-12-01"), 1);
    is_too_early(&mut client, "b", "2019-12-01");
}

#[test]
fn the_checks_of_alter_cover_past_periods() {
    let mut client = database().connect();
    client.create("s", MONTHLY);
    client.alter("s", r#"{"format": "A1{n}-{yyyy}{mm}"}"#);
    client.run("CALL seq_setval_on('s', '', '2020-01-01', 500)");
    alter_is_refused(&mut client, r#"{"max": 99}"#, "stands at 500");
    alter_is_refused(&mut client, r#"{"max": 99, "restart": 1}"#, "stands at 500");
    alter_is_refused(&mut client, r#"{"increment": -1, "restart": 9}"#, "other periods");
    alter_is_refused(&mut client, r#"{"format": "A{n}-{yyyy}{mm}", "restart": 9}"#, "could repeat a code");
    alter_is_refused(&mut client, r#"{"start": 9}"#, "setval for this one");
    alter_is_refused(&mut client, r#"{"exact_keys": true}"#, "created with");
}

#[test]
fn another_reset_moves_since_for_good() {
    let database = database();
    let mut client = database.connect();
    let file = "[sequences.s]\ngapless = true\nsince = 2020-01-01\nreset = 'yearly'";
    database.write_file("seqdb.toml", file);
    database.seqdb(&["migrate"]).ok();
    assert_eq!(next_on(&mut client, "", "2020-05-01"), 1);
    alter_is_refused(&mut client, r#"{"fiscal_start": "04-01"}"#, "--restart");
    client.set_clock("2026-03-17");
    client.alter("s", r#"{"reset": "monthly", "restart": 1}"#);

    for file in [file.replace("yearly", "monthly"), "[sequences.s]\ngapless = true\nreset = 'monthly'\nmax = 99".into()]
    {
        database.write_file("seqdb.toml", file);
        database.seqdb(&["migrate"]).ok();
        database.seqdb(&["migrate", "--check"]).ok();
        assert_eq!(since(&mut client), "2026-03-17");
    }
    is_too_early(&mut client, "", "2020-05-01");
    alter_is_refused(&mut client, r#"{"since": "2020-01-01"}"#, "cannot go back");
}

#[test]
fn a_zone_changes_without_a_repeat() {
    let mut client = database().connect();
    client.set_clock("2027-01-15 01:00:00");
    client.create("s", r#"{"gapless": true, "reset": "daily", "format": "{yyyy}{mm}{dd}-{n}"}"#);
    for (zone, code) in [("UTC", "20270115-1"), ("-05:00", "20270114-1"), ("+02:00", "20270115-2")] {
        client.alter("s", &format!(r#"{{"time_zone": "{zone}"}}"#));
        assert_eq!(client.next_code("s"), code);
    }
}

#[test]
fn advance_covers_periods_that_have_no_counter_yet() {
    let mut client = database().connect();
    client.set_clock("2027-01-15");
    client.create("s", MONTHLY);
    next_on(&mut client, "a", "2028-06-01");
    client.run("CALL seq_advance('s', 100)");
    for (key, date, next) in
        [("a", "2028-06-01", 102), ("a", "2020-01-01", 101), ("", "2026-12-31", 101), ("a", "2027-02-01", 1)]
    {
        assert_eq!(next_on(&mut client, key, date), next, "{key} on {date}");
    }
    client.drop_sequence("s");

    client.create("s", &MONTHLY.replace("monthly", "daily"));
    client.run("CALL seq_advance('s', 100)");
    assert_eq!(since(&mut client), "2024-04-21");
    assert_eq!(next_on(&mut client, "", "2024-04-21"), 101);
    is_too_early(&mut client, "", "2024-04-20");
}

#[test]
fn an_import_sets_the_period_of_each_date() {
    let database = database();
    let mut client = database.connect();
    client.run(
        "CREATE TABLE old (tenant VARCHAR(9) COLLATE utf8mb4_bin, day DATETIME, last INT);
         INSERT INTO old VALUES ('Acme', '2020-03-31 23:59', 41), ('Acme', '2020-04-01', 7), ('b', '2020-03-01', 0)",
    );
    let query = "SELECT 's' AS name, tenant AS `key`, day AS date, last + 1 AS start, 'yearly' AS `reset`,
        '04-01' AS fiscal_start FROM old";
    let import = || database.seqdb(&["import", "--query", query]);
    import().ok().says("in FY2019");
    let draw = |client: &mut Client| {
        [("acme", "2019-04-01"), ("acme", "2021-03-31"), ("b", "2020-01-01")]
            .map(|(key, day)| next_on(client, key, day))
    };
    assert_eq!(draw(&mut client), [42, 8, 1]);
    is_too_early(&mut client, "b", "2020-04-01");
    client.run("UPDATE old SET last = 20");
    import().ok();
    assert_eq!(draw(&mut client), [43, 21, 21]);

    for (row, cause) in [
        ("'ACME', '2020-04-02', 99", "exact_keys"),
        ("'Acme', '2020-04-02', 99", "period FY2020"),
        ("'c', '2020-04-02', -99", "row 4: sequence 's' needs start (-98)"),
    ] {
        client.run(&format!("INSERT INTO old VALUES ({row})"));
        import().refuses(cause);
        client.run("DELETE FROM old WHERE ABS(last) = 99");
    }
    assert_eq!(draw(&mut client), [44, 22, 22]);
}

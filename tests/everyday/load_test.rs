//! `seqdb load-test` passes sound generators, catches unsound ones, and leaves no trace.

use serde_json::Value;

use crate::common::*;

const NONE: [&str; 0] = [];

/// A run of a set size, so that a slow machine tests as much as a fast one.
pub fn load_test(database: &Database, arguments: &[&str]) -> Outcome {
    let size: &[&str] = if arguments.iter().any(|it| it.starts_with("--calls")) { &[] } else { &["--calls", "600"] };
    database.seqdb(&[&["load-test", "--json", "--clients", "8"], size, arguments].concat())
}

pub fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect()
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// Everything that seqdb knows about sequences, live positions included.
fn state(database: &Database) -> Vec<Vec<mysql::Value>> {
    let mut client = database.connect();
    let tables = ["seq_sequences", "seq_definition", "seq_counter", "seq_mark WHERE sequence_id <> 0", "seq_dropped"];
    let rows = tables.iter().flat_map(|table| client.rows(&format!("SELECT * FROM {table} ORDER BY 1")));
    rows.map(mysql::Row::unwrap).collect()
}

fn add_function(database: &Database, body: &str) {
    let mut client = database.connect();
    client.run("CREATE TABLE counter (id INT PRIMARY KEY, value BIGINT NOT NULL); INSERT INTO counter VALUES (1, 0)");
    client.run(&format!("CREATE FUNCTION next_id() RETURNS BIGINT READS SQL DATA BEGIN DECLARE v BIGINT; {body} END"));
}

#[test]
fn the_default_run_judges_every_kind_and_leaves_nothing() {
    let database = database();
    let before = state(&database);
    let outcome = load_test(&database, &[]).ok();
    assert!(outcome.stderr.contains("drawing"), "{}", outcome.stderr);

    let report = outcome.json();
    assert_eq!((&report["verdict"], &report["duplicates"], &report["errors"]), (&"pass".into(), &0.into(), &0.into()));
    assert_eq!(
        column(&report["workloads"], "name"),
        ["standard", "codes", "wrapping", "cached", "ranges", "sparse", "gapless", "keyed", "dated", "own"]
    );
    let calls: Vec<f64> = report["workloads"].as_array().unwrap().iter().map(|it| number(&it["calls"])).collect();
    assert!(calls.iter().all(|&calls| calls > 0.0) && calls.iter().sum::<f64>() == number(&report["calls"]));
    assert!((number(&report["calls_per_second"]) * number(&report["seconds"]) - number(&report["calls"])).abs() < 0.5);
    assert!(number(&report["outcomes"]["committed"]) > 0.0 && number(&report["outcomes"]["rolled_back"]) > 0.0);
    assert_eq!(state(&database), before);

    database.seqdb(&["load-test", "--duration", "500ms", "--only", "cached"]).ok().says("p99 ms").says("PASS");
    let one_call = ["load-test", "--calls=1", "--clients=1", "--mode=autocommit", "--only=standard,gapless"];
    database.seqdb(&one_call).ok().says("Not judged, as it drew nothing");
}

#[test]
fn the_users_sequences_are_untouched_even_when_they_fill_the_pool() {
    let database = database();
    let mut client = database.connect();
    for number in 0..client.number("SELECT pool_size FROM seq_install") {
        client.create(&format!("standard{number}"), "{}");
    }
    client.create("sparse", r#"{"sparse": true}"#);
    client.create("gapless", r#"{"gapless": true}"#);
    let names = ["standard0", "sparse", "gapless"];
    assert_eq!(names.map(|name| client.next(name)), [1; 3]);

    let before = state(&database);
    load_test(&database, &[]).ok();
    assert_eq!(state(&database), before);
    assert_eq!(names.map(|name| client.next(name)), [2; 3]);
}

#[test]
fn the_spare_tables_are_enough_for_an_account_that_cannot_create_more() {
    let database = database();
    let mut client = database.connect();
    for number in 3..client.number("SELECT pool_size FROM seq_install") {
        client.create(&format!("standard{number}"), "{}");
    }
    let (user, url) = database.account("tester");
    client.run(&format!("GRANT SELECT, INSERT, UPDATE, DELETE, EXECUTE ON {}.* TO {user}@'%'", database.name));
    let before = database.objects();
    assert!(database.seqdb_at(&url, &["load-test", "--calls", "200"]).ok().stderr.contains("leaving out own"));
    database.seqdb_at(&url, &["load-test", "--only", "own"]).refuses("CREATE ROUTINE");
    load_test(&database, &["--compare", "--duration", "400ms", "--rounds", "1"]).ok();
    assert_eq!(database.objects(), before);
}

#[test]
fn runs_that_start_together_each_find_room() {
    let database = database();
    let loads = [(); 3].map(|()| Load::start(&database, &["--duration", "1s", "--clients", "2"]));
    for mut load in loads {
        load.finish().ok();
    }
    assert_eq!(scratch_objects(&database), NONE);
}

#[test]
fn ctrl_c_gives_a_verdict_and_removes_the_scratch_objects() {
    let database = database();
    let mut load = Load::start(&database, &["--duration", "1h", "--clients", "4"]);
    load.await_commits(&database);
    assert_ne!(scratch_objects(&database), NONE);
    let report = load.interrupt().ok().json();
    assert_eq!((&report["verdict"], &report["interrupted"]), (&"pass".into(), &true.into()));
    assert_eq!(scratch_objects(&database), NONE);

    let mut load = Load::start(&database, &["--duration", "20m", "--calls", "50", "--clients", "2", "--compare"]);
    wait_until("the peers exist", || scratch_objects(&database).iter().any(|name| name.ends_with("_recipe")));
    load.interrupt().ok();
    assert_eq!(scratch_objects(&database), NONE);
}

#[test]
fn a_read_then_update_function_is_caught_with_duplicates() {
    let database = empty_database();
    add_function(
        &database,
        "SELECT value + 1 INTO v FROM counter WHERE id = 1;
         UPDATE counter SET value = v WHERE id = 1;
         RETURN v;",
    );
    // MariaDB's default log format makes that read take a lock, and its strict snapshots refuse the update.
    let racing = "SET binlog_format = ROW /*M!101108 , innodb_snapshot_isolation = OFF */; SELECT next_id()";
    let on_mariadb = ["--query", racing, "--mode", "autocommit"];
    let arguments = if is_mariadb() { &on_mariadb[..] } else { &["--query", "SELECT next_id()"] };
    let report = load_test(&database, arguments).exits(1).json();
    assert_eq!(report["verdict"], "fail");
    assert!(number(&report["duplicates"]) > 0.0, "{report}");
}

#[test]
fn a_correct_generator_passes_though_it_reissues_what_was_rolled_back() {
    let database = empty_database();
    add_function(&database, "UPDATE counter SET value = LAST_INSERT_ID(value + 1); RETURN LAST_INSERT_ID();");
    let report = load_test(&database, &["--query", "SELECT next_id()"]).ok().json();
    assert_eq!(report["outcomes"]["committed"], database.connect().number("SELECT value FROM counter"));
}

#[test]
fn values_from_every_server_are_judged_together() {
    let (odd, even) = (empty_database(), empty_database());
    for database in [&odd, &even] {
        add_function(database, "UPDATE counter SET value = LAST_INSERT_ID(value + 2); RETURN LAST_INSERT_ID();");
    }
    let arguments = ["--query", "SELECT next_id()", "--also", &even.url];
    odd.connect().run("UPDATE counter SET value = 1");
    load_test(&odd, &arguments).ok();

    [&odd, &even].iter().for_each(|database| database.connect().run("UPDATE counter SET value = 0"));
    assert!(number(&load_test(&odd, &arguments).exits(1).json()["duplicates"]) > 0.0);
}

#[test]
fn a_query_may_give_text_or_a_generated_id_but_not_null() {
    let database = empty_database();
    database.connect().run("CREATE TABLE ticket (id BIGINT AUTO_INCREMENT PRIMARY KEY)");
    load_test(&database, &["--query", "SELECT UUID()"]).ok();
    load_test(&database, &["--query", "INSERT INTO ticket () VALUES ()"]).ok();

    let report = load_test(&database, &["--query", "SELECT 'same'", "--mode", "autocommit"]).exits(1).json();
    assert_eq!(number(&report["duplicates"]), number(&report["calls"]) - 1.0);
    let report = load_test(&database, &["--query", "SELECT NULL"]).exits(1).json();
    assert_eq!(column(&report["findings"], "fault"), ["failed_calls", "nothing_judged"]);

    // Those of its calls that the server refuses must not hide that the others give nothing.
    database.connect().run("CREATE TABLE taken (id INT PRIMARY KEY)");
    load_test(&database, &["--query", "INSERT INTO taken VALUES (1)"]).exits(1).says("no row").says("Duplicate entry");
}

#[test]
fn a_named_sequence_is_spent_only_with_consent() {
    let database = database();
    let mut client = database.connect();
    client.create(
        "Straße",
        r#"{"gapless": true, "min": 10, "increment": 5, "format": "N{yyyy}-{n:6}", "reset": "yearly"}"#,
    );
    load_test(&database, &["--sequence", "Straße"]).refuses("--yes");
    assert_eq!(client.next("Straße"), 10);

    let report = load_test(&database, &["--sequence", "STRAßE", "--yes"]).ok().json();
    assert_eq!(column(&report["workloads"], "name"), ["values", "codes", "ranges"]);
    assert_eq!(client.next("Straße"), 15 + 5 * report["outcomes"]["committed"].as_i64().unwrap());
}

#[test]
fn a_named_sequence_is_drawn_through_its_own_functions() {
    let database = database();
    database.seqdb(&["create", "Ticket", "--function", "--cache=10", "--format=T-{n:4}{luhn}"]).ok();
    let report = load_test(&database, &["--sequence", "ticket", "--yes"]).ok().json();
    assert_eq!(column(&report["workloads"], "name"), ["values", "codes", "ranges"]);
    assert!(database.connect().number("SELECT seq_next_ticket()") > report["values"].as_i64().unwrap());
}

#[test]
fn the_end_of_a_sequence_ends_the_run_and_is_no_fault() {
    let database = database();
    database.connect().create("short", r#"{"max": 100}"#);
    assert_eq!(load_test(&database, &["--sequence", "short", "--yes"]).ok().json()["calls"], 100);
    load_test(&database, &["--sequence", "short", "--yes"]).refuses("sequence 'short'");
}

#[test]
fn a_restart_in_mid_load_shows_as_duplicates_and_a_jump_as_a_gap() {
    let database = database();
    let position = "SELECT last_issued FROM seq_sequences";
    database.connect().create("invoice", r#"{"gapless": true}"#);
    let run_with = |statement: &str| {
        let mut load =
            Load::start(&database, &["--sequence", "invoice", "--yes", "--duration", "1h", "--clients", "4"]);
        load.await_movement(&database, position, 100);
        database.connect().run(statement);
        load.await_movement(&database, position, 100);
        load.interrupt()
    };
    let report = run_with(r#"CALL seq_alter('invoice', '{"restart": 1}')"#).exits(1).json();
    assert!(number(&report["duplicates"]) > 0.0, "{report}");
    let report = run_with("CALL seq_setval('invoice', 1000000)").exits(1).json();
    assert_eq!(column(&report["findings"], "fault"), ["gap"]);
}

#[test]
fn a_comparison_measures_every_contender_and_leaves_nothing() {
    let database = database();
    let arguments = ["--compare", "--duration", "2s", "--rounds", "1", "--report", "report.html"];
    let report = load_test(&database, &arguments).ok().json();
    assert_eq!(report["notes"], Value::Array(Vec::new()));
    assert!(number(&report["calls"]) > number(&report["load"]["calls"]));

    let contenders = &report["comparison"][0]["contenders"];
    let own =
        ["standard", "standard_5ms", "codes", "cached", "ranges", "sparse", "gapless", "own", "own_5ms", "own_cached"];
    let native: &[&str] = if is_mariadb() { &["native"] } else { &[] };
    let expected = [&own, &["recipe", "recipe_5ms", "for_update", "ticket"][..], native, &["select_1"]].concat();
    assert_eq!(column(contenders, "name"), expected);
    let rate =
        |name: &str| number(&contenders[expected.iter().position(|it| *it == name).unwrap()]["calls_per_second"]);
    assert!(expected.iter().all(|name| rate(name) > 0.0), "{contenders}");
    assert!((number(&contenders[1]["ratios"]["recipe_5ms"]) - rate("standard_5ms") / rate("recipe_5ms")).abs() < 0.01);
    assert!(rate("recipe_5ms") < 200.0, "the recipe holds its lock for the 5 ms");
    assert_eq!(number(&contenders[4]["values"]), 10_000.0 * number(&contenders[4]["calls"]));

    let page = std::fs::read_to_string(database.folder.path().join("report.html")).unwrap();
    let parts = ["PASS", "Against the usual recipe", "<svg", "select_1", "p99 ms", "innodb_flush_log_at_trx_commit"];
    let places = parts.map(|part| page.find(part).unwrap_or_else(|| panic!("the page lacks {part}")));
    assert!(places.is_sorted() && page.matches(r#"<svg class="bar""#).count() == own.len(), "{page}");
    assert_eq!(scratch_objects(&database), NONE);

    let slow = ["load-test", "--compare", "--duration=400ms", "--rounds=1", "--clients=1", "--query"];
    let text =
        database.seqdb(&[&slow[..], &["SELECT CONCAT(UUID(), SLEEP(0.3))", "--mode=autocommit"]].concat()).ok().stdout;
    let lines: Vec<_> = text.lines().collect();
    assert!(lines[0].starts_with("Against the usual recipe") && lines[2].ends_with("x slower"), "{text}");
}

#[test]
fn a_comparison_that_is_refused_loses_no_verdict() {
    let database = empty_database();
    let (user, url) = database.account("reader");
    database.connect().run(&format!("GRANT SELECT ON {}.* TO {user}@'%'", database.name));
    let run = |query| database.seqdb_at(&url, &["load-test", "--calls", "50", "--compare", "--query", query]);
    run("SELECT 7").says("7 came again").exits(1);
    run("SELECT UUID()").says("PASS").refuses("cannot create the scratch object");
}

#[test]
fn the_page_shows_users_text_as_text_and_needs_no_other_file() {
    let database = empty_database();
    load_test(&database, &["--query", "SELECT '<script>alert(1)</script>'", "--report", "report.html"]).exits(1);
    let page = std::fs::read_to_string(database.folder.path().join("report.html")).unwrap();
    assert!(page.contains("FAIL") && page.matches("alert(1)").count() > 1, "{page}");
    assert!(["<script", "src=", "href=", "url("].iter().all(|tag| !page.contains(tag)), "{page}");
}

#[test]
fn a_server_that_stays_away_is_an_error_and_no_hang() {
    let server = Server::start(&[]);
    let database = server.database();
    let mut load = Load::start(&database, &["--duration", "1h", "--connect-timeout", "1s"]);
    load.await_commits(&database);
    server.kill();
    let outcome = load.interrupt().refuses("Scratch objects are left");
    assert!(number(&outcome.json()["calls"]) > 0.0 && outcome.json()["verdict"] == "fail");

    server.run();
    for command in outcome.stderr.lines().filter_map(|line| line.strip_prefix("seqdb ")) {
        database.seqdb(&Vec::from_iter(command.split(' '))).ok();
    }
    database.connect().run(outcome.stderr.split_once("Remove them with:").unwrap().1);
    assert_eq!(scratch_objects(&database), NONE);
}

#[test]
fn bad_requests_are_refused_and_change_nothing() {
    let database = database();
    let before = state(&database);
    for (arguments, cause) in [
        (&["--clients", "0"][..], "--clients"),
        (&["--clients", "9000"], "max_connections"),
        (&["--duration", "soon"], "a number and a unit"),
        (&["--duration", "0s"], "from 1ms"),
        (&["--duration", "500000000000years"], "from 1ms"),
        (&["--only", "bogus"], "gapless"),
        (&["--rounds", "2"], "--compare"),
        (&["--sequence", "a", "--query", "SELECT 1"], "cannot be used with"),
        (&["--sequence", "missing", "--yes"], "'missing' does not exist"),
        (&["--query", " "], "needs a statement"),
        (&["--query", "SELEC 1"], "syntax"),
        (&["--query", "SELECT seq_nextval('missing')"], "does not exist"),
        (&["--also", "nonsense"], "--also"),
        (&["--report", "no/such/folder/report.html"], "cannot write the report"),
    ] {
        let outcome = database.seqdb(&[&["load-test"], arguments].concat()).refuses(cause);
        assert_eq!(outcome.stdout, "");
    }
    assert_eq!(state(&database), before);
    empty_database().seqdb(&["load-test"]).refuses("seqdb migrate");
}

//! A verdict of "pass" from `seqdb load-test` is true: nothing that a generator gives or withholds goes unjudged.

use std::process::Command;

use serde_json::Value;

use super::load_test::{column, load_test, number};
use crate::common::*;

/// Gives the report of a run that must fail, for these faults and no other.
#[track_caller]
fn fails_for(outcome: Outcome, faults: &[&str]) -> Value {
    let report = outcome.exits(1).json();
    assert_eq!((&report["verdict"], column(&report["findings"], "fault")), (&"fail".into(), faults.into()), "{report}");
    report
}

#[test]
fn a_call_that_a_live_server_never_answers_fails_the_run_even_if_it_outlasts_the_load() {
    let database = empty_database();
    let query = "SELECT CONCAT(UUID(), IF((@calls := IFNULL(@calls, 0) + 1) = 20, SLEEP(600), 0))";
    // The first client to hang stops counting, and the others reach --calls without it.
    let arguments = ["load-test", "--json", "--clients=2", "--calls=39", "--call-timeout=3s", "--mode=autocommit"];
    let report = fails_for(database.seqdb(&[&arguments[..], &["--query", query]].concat()), &["failed_calls"]);
    assert_eq!(column(&report["error_messages"], "cause"), ["unanswered"]);
}

#[test]
fn ctrl_c_does_not_hide_a_call_that_hangs() {
    let database = empty_database();
    database.connect().run("CREATE TABLE ticket (id BIGINT AUTO_INCREMENT PRIMARY KEY)");
    let query = "INSERT INTO ticket () VALUES (); DO SLEEP(600)";
    let mut load = Load::start(&database, &["--query", query, "--mode=autocommit", "--call-timeout=1h", "--clients=1"]);
    wait_until("the call has begun", || database.connect().number("SELECT COUNT(*) FROM ticket") == 1);
    fails_for(load.interrupt(), &["failed_calls", "nothing_judged"]);
}

#[test]
fn every_row_of_every_result_is_judged() {
    let database = empty_database();
    let run = |query: &str| load_test(&database, &["--query", query]);
    let report = run("SELECT UUID() UNION ALL SELECT UUID()").ok().json();
    assert_eq!(number(&report["values"]), 2.0 * number(&report["calls"]));

    fails_for(run("SET @id = UUID(); SELECT @id UNION ALL SELECT @id"), &["duplicate"]);
    fails_for(run("SELECT 7; SELECT UUID()"), &["duplicate"]);
    for query in [
        "SELECT UUID() UNION ALL SELECT IF(RAND() < 0.1, NULL, UUID())",
        "SELECT UUID(); SELECT UUID() FROM DUAL WHERE RAND() < 0.9",
    ] {
        fails_for(run(query), &["failed_calls"]);
    }
    run("SELECT UUID(), 7").refuses("2 columns: select only the one to judge");
}

#[test]
fn every_row_that_is_rolled_back_to_a_savepoint_may_come_again() {
    let database = empty_database();
    database
        .connect()
        .run("CREATE TABLE counter (id INT PRIMARY KEY, value BIGINT); INSERT INTO counter VALUES (1, 0)");
    let query =
        "UPDATE counter SET value = value + 2; SELECT value - 1 FROM counter UNION ALL SELECT value FROM counter";
    let report = load_test(&database, &["--query", query, "--calls=100", "--mode=savepoint"]).ok().json();
    assert_eq!(report["outcomes"]["committed"], database.connect().number("SELECT value FROM counter"));
}

#[test]
fn a_client_that_cannot_connect_again_fails_the_run() {
    let database = empty_database();
    let (user, url) = database.account("caller");
    let mut client = database.connect();
    client.run("CREATE TABLE ticket (id BIGINT AUTO_INCREMENT PRIMARY KEY)");
    client.run(&format!("GRANT INSERT ON {}.* TO {user}@'%'", database.name));
    let query = "INSERT INTO ticket () VALUES ()";
    let mut load = Load::start(&database, &["--url", &url, "--query", query, "--duration=1h", "--clients=4"]);
    let newest = "SELECT MAX(id) FROM ticket";
    load.await_movement(&database, newest, 20);

    client.run(&format!("ALTER USER {user}@'%' WITH MAX_USER_CONNECTIONS 2"));
    let own_id = client.number("SELECT CONNECTION_ID()");
    for id in client.connections_to(&database.name).into_iter().filter(|&id| id as i64 != own_id) {
        client.try_run(&format!("KILL {id}")).ok();
    }
    load.await_movement(&database, newest, 200);
    let report = fails_for(load.interrupt(), &["failed_calls"]);
    assert!(report["findings"][0]["examples"][0].as_str().unwrap().contains("could not connect again"), "{report}");
}

#[test]
fn only_an_outage_that_ends_excuses_errors() {
    let server = Server::start(&[]);
    let database = server.empty_database();
    let (user, url) = database.account("caller");
    let mut client = database.connect();
    client.run("CREATE TABLE ticket (id BIGINT AUTO_INCREMENT PRIMARY KEY)");
    client.run(&format!("GRANT SELECT, INSERT ON {}.* TO {user}@'%'", database.name));
    let start = || {
        let query = ["--url", &url, "--query", "INSERT INTO ticket () VALUES ()", "--mode=autocommit"];
        let limits = ["--duration=1h", "--clients=2", "--call-timeout=2s", "--connect-timeout=1s"];
        let mut load = Load::start(&database, &[&query[..], &limits].concat());
        load.await_movement(&database, "SELECT MAX(id) FROM ticket", 20);
        load
    };

    // A frozen server leaves calls unanswered, through no fault of the generator.
    let mut load = start();
    let process = std::fs::read_to_string(server.folder.join("pid")).unwrap();
    assert!(
        Command::new("sh")
            .args(["-c", "kill -STOP $0; sleep 3; kill -CONT $0", process.trim()])
            .status()
            .unwrap()
            .success()
    );
    load.await_movement(&database, "SELECT MAX(id) FROM ticket", 20);
    let report = load.interrupt().ok().json();
    assert!(column(&report["error_messages"], "cause").contains(&"outage"), "{report}");

    let mut load = start();
    client.run("SET GLOBAL read_only = ON");
    let probes = "SHOW GLOBAL STATUS LIKE 'Com_rollback'";
    wait_until("a client has been refused", || client.one::<(String, u64)>(probes).1 > 0);
    let report = load.interrupt().refuses("did not come back").json();
    assert_eq!((&report["verdict"], column(&report["findings"], "fault")), (&"fail".into(), vec!["no_recovery"]));

    // A server that was read-only all along has had no outage.
    let query = "SELECT IF(RAND() < 0.1, (SELECT id FROM ticket WHERE RAND() < 2), UUID_SHORT())";
    fails_for(load_test(&database, &["--query", query]), &["failed_calls"]);
}

/// A proxy bends the calls, as routines that pick the wrong counter or date would.
#[test]
fn a_dated_draw_from_the_wrong_period_or_key_or_with_the_wrong_date_is_caught() {
    let database = database();
    let (spaced, other) = (hex::encode(" ACME "), hex::encode("other"));
    for (from, to, fault) in [
        ("'2021-01-03'", "'2021-01-17'", "duplicate"),
        ("'2021-04-06'", "'2021-04-05'", "gap"),
        (&spaced[..], &other[..], "duplicate"),
        ("'2021-01-03'", "'2021-01-02'", "wrong_format"),
    ] {
        let (from, to) = (from.to_string(), to.to_string());
        let url = rewriting_proxy(&database, move |sql| sql.contains(&from).then(|| sql.replace(&from, &to)));
        let arguments = ["load-test", "--json", "--only=dated", "--clients=2", "--calls=200", "--mode=autocommit"];
        let report = database.seqdb_at(&url, &arguments).exits(1).json();
        assert!(column(&report["findings"], "fault").contains(&fault), "{fault}: {report}");
    }
}

#[test]
fn a_named_sequence_is_judged_in_the_key_and_period_that_are_asked_for_and_no_other() {
    let database = database();
    let mut client = database.connect();
    let options = r#""gapless": true, "since": "2020-01-01""#;
    client.create(
        "week",
        &format!(r#"{{{options}, "reset": "weekly", "format": "{{iso_year}}{{ww}}-{{n}}-{{mod97}}"}}"#),
    );
    let format = r#""format": "{key}/{fy:2}-{fy_end}/{mon}/{n:4}{luhn}""#;
    client.create("fiscal", &format!(r#"{{{options}, "reset": "yearly", "fiscal_start": "04-01", {format}}}"#));

    for (arguments, counter) in [
        (&["week"][..], "name = 'week'"),
        (&["fiscal", "--key", " Acme", "--on", "2021-03-31"], "name = 'fiscal' AND period = 'FY2020'"),
        (&["fiscal", "--key", "beta"], "name = 'fiscal' AND period <> 'FY2020'"),
    ] {
        let report = load_test(&database, &[&["--calls=150", "--yes", "--sequence"], arguments].concat()).ok().json();
        assert_eq!(column(&report["workloads"], "name"), ["values", "codes", "ranges"]);
        let issued: Vec<u64> =
            client.rows(&format!("SELECT last_issued FROM seq_counters WHERE {counter} AND last_issued > 0"));
        assert_eq!(issued, [report["outcomes"]["committed"].as_u64().unwrap()]);
    }
    client.create("plain", "{}");
    load_test(&database, &["--yes", "--sequence=plain", "--key=a"]).refuses("not gapless");
    load_test(&database, &["--yes", "--sequence=week", "--on=2021-02-30"]).refuses("give a date");
    load_test(&database, &["--yes", "--sequence=week", "--on=2019-01-01"]).refuses("sequence 'week'");
}

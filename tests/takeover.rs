//! `--replace-function` fixes a running application: no failed call, and no value twice.

use std::collections::HashSet;

use crate::common::*;

pub const G_SYS: &str = "
    CREATE TABLE g_sys_sequence (seq_name VARCHAR(50) COLLATE utf8mb4_bin PRIMARY KEY, min_value INT, max_value INT,
      current_value INT, increment_value INT) CHARSET utf8mb4;
    INSERT INTO g_sys_sequence VALUES ('robot_seq_subid', 100000000, 999999999, 100000000, 1);
    CREATE FUNCTION g_sys_seq_nextval(name VARCHAR(50) CHARSET utf8mb4) RETURNS INT READS SQL DATA
    BEGIN
      DECLARE seen INT;
      SELECT current_value INTO seen FROM g_sys_sequence WHERE seq_name = name;
      UPDATE g_sys_sequence SET current_value = seen + increment_value WHERE seq_name = name;
      RETURN seen;
    END";
const CALL: &str = "SELECT g_sys_seq_nextval('robot_seq_subid')";
const REPLACE: [&str; 4] = ["import", "--from", "g-sys-sequence", "--replace-function"];

/// Gives the URL of an account that may call the old function and nothing else.
fn old_application(database: &Database) -> String {
    let (user, url) = database.account("app");
    database.connect().run(&format!("{G_SYS}; GRANT EXECUTE ON FUNCTION g_sys_seq_nextval TO {user}"));
    url
}

#[test]
fn callers_keep_running_across_the_swap() {
    let server = Server::start(&[]);
    let database = server.database();
    let url = old_application(&database);
    server.add_bystander();
    // Only the new function sets this variable. Its values come back negative.
    let call = |_, client: &mut Client| {
        let value = client.try_number(CALL)?;
        client.try_number(&format!("SELECT IF(@seq_lane IS NULL, {value}, -{value})"))
    };
    let calls = while_calling(&url, 16, call, || drop(database.seqdb(&REPLACE).ok()));

    let (old, new): (Vec<i64>, Vec<i64>) = calls.all_succeeded().values.iter().partition(|&&value| value > 0);
    let old: HashSet<i64> = old.into_iter().collect();
    assert_no_repeats("across the swap", old.into_iter().chain(new.iter().map(|value| -value)));
    assert!(!new.is_empty());

    let position = database.seqdb(&["list"]).ok().stdout;
    database.seqdb(&REPLACE).ok();
    assert_eq!(database.seqdb(&["list"]).ok().stdout, position);
    database.seqdb(&["uninstall", "--yes"]).refuses("g_sys_seq_nextval depends");
}

#[test]
fn an_idle_counter_goes_on_without_a_gap() {
    let database = database();
    let mut app = Client::connect(&old_application(&database));
    assert_eq!(app.number(CALL), 100_000_000);
    database.seqdb(&REPLACE).ok().says("created");
    assert_eq!((app.number(CALL), database.connect().next("robot_seq_subid")), (100_000_001, 100_000_002));
}

#[test]
fn an_open_transaction_leaves_the_old_function_working() {
    let database = database();
    let mut app = Client::connect(&old_application(&database));
    app.run(&format!("START TRANSACTION; {CALL}"));
    Outcome::of(database.command(&REPLACE).args(["--lock-wait", "0"])).refuses("open transaction");
    app.run("COMMIT");
    database.seqdb(&["migrate", "--check"]).ok();
    assert_eq!(app.number(CALL), 100_000_001);
    database.seqdb(&REPLACE).ok();
    assert!(app.number(CALL) > 100_000_001);
}

#[test]
fn after_an_interruption_callers_get_errors_and_not_old_values() {
    for last in [if is_mariadb() { "OR REPLACE FUNCTION g_sys" } else { "DROP FUNCTION g_sys" }, "GRANT EXECUTE"] {
        let database = database();
        let mut app = Client::connect(&old_application(&database));
        let mut old_caller = Client::connect(&database.url);
        let (url, mut issued) = (fatal_proxy(&database, move |statement| statement.contains(last)), Vec::new());
        issued.push(old_caller.number(CALL));
        database.seqdb_at(&url, &REPLACE).exits(2);
        database.seqdb(&["doctor"]).exits(1).says("takeover");
        issued.extend(old_caller.try_number(CALL));
        database.seqdb(&REPLACE).ok();
        issued.push(app.number(CALL));
        assert_no_repeats(last, issued);
    }
}

#[test]
fn an_account_that_cannot_read_the_grants_is_refused() {
    let database = database();
    old_application(&database);
    let (user, url) = database.account("owner");
    database.connect().run(&format!("GRANT ALL ON {}.* TO {user}; GRANT SUPER ON *.* TO {user}", database.name));
    database.seqdb_at(&url, &REPLACE).refuses("mysql.procs_priv");
    assert_eq!(database.connect().number("SELECT COUNT(*) FROM seq_sequences"), 0);
}

#[test]
fn the_function_is_repaired_once_its_definer_is_dropped() {
    let database = database();
    let mut app = Client::connect(&old_application(&database));
    let (user, url) = database.account("dba");
    database.connect().run(&format!("GRANT ALL ON *.* TO {user} WITH GRANT OPTION"));
    database.seqdb_at(&url, &REPLACE).ok();
    database.seqdb(&["migrate"]).ok().says("already up to date");

    database.connect().run(&format!("DROP USER {user}"));
    database.seqdb(&["doctor"]).exits(1).says(&format!("g_sys_seq_nextval, whose definer {user}@%"));
    database.seqdb(&["migrate", "--check"]).exits(1);
    database.seqdb(&["migrate"]).ok().says("repair routine g_sys_seq_nextval");
    database.seqdb(&["doctor"]).ok();
    assert_eq!(app.number(CALL), 100_000_000);
}

#[test]
fn the_function_can_be_put_back_after_it_was_lost_or_reverted() {
    let database = database();
    old_application(&database);
    let mut root = database.connect();
    database.seqdb(&REPLACE).ok();
    root.run(&format!("{CALL}; DROP FUNCTION g_sys_seq_nextval"));
    database.seqdb(&["doctor"]).ok();
    database.seqdb(&REPLACE).ok();
    assert_eq!(root.number(CALL), 100_000_001);

    root.run(&format!("DROP FUNCTION g_sys_seq_nextval; {}", &G_SYS[G_SYS.find("CREATE FUNCTION").unwrap()..]));
    database.seqdb(&["doctor"]).exits(1).says("no longer calls seqdb");
    database.seqdb(&REPLACE).ok();
    assert_eq!(root.number(CALL), 100_000_002);

    root.run(
        "DROP FUNCTION g_sys_seq_nextval;
         CREATE FUNCTION g_sys_seq_nextval(name TEXT) RETURNS BIGINT READS SQL DATA RETURN seq_nextval(name)",
    );
    database.seqdb(&["doctor"]).ok();
}

//! `--replace-function` fixes a running application: no failed call, and no value twice.

use std::collections::HashSet;

use super::import::from_manual;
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

/// Pastes the command that `doctor` prints for a problem into a shell.
#[track_caller]
fn mend_takeover(database: &Database, problem: &str) {
    let findings = database.seqdb(&["doctor"]).exits(1).says(problem).stdout;
    let finding = findings.lines().find(|line| line.contains(problem)).unwrap();
    paste(database, finding.split_once(": run ").unwrap().1).ok();
    database.seqdb(&["doctor"]).ok();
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
    let steps = if is_mariadb() {
        ["OR REPLACE FUNCTION `g_sys", "FROM seq_saved_grant AS"]
    } else {
        ["DROP FUNCTION IF EXISTS `", "GRANT EXECUTE"]
    };
    for last in steps {
        let database = database();
        let mut app = Client::connect(&old_application(&database));
        let mut old_caller = Client::connect(&database.url);
        let (url, mut issued) = (fatal_proxy(&database, move |statement| statement.contains(last)), Vec::new());
        issued.push(old_caller.number(CALL));
        database.seqdb_at(&url, &REPLACE).exits(2);
        issued.extend(old_caller.try_number(CALL));
        mend_takeover(&database, "in the middle of a takeover");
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

/// The backquotes are for MariaDB, which has a NEXTVAL of its own.
const BLOG: &str = "
    CREATE TABLE sequence (name VARCHAR(50) PRIMARY KEY, current_value INT, increment INT);
    INSERT INTO sequence VALUES ('busy', 0, 1), ('idle', -20, 10), ('down', 5, -1);
    CREATE FUNCTION currval(seq_name VARCHAR(50)) RETURNS INT DETERMINISTIC
      RETURN (SELECT current_value FROM sequence WHERE name = seq_name);
    CREATE FUNCTION `nextval`(seq_name VARCHAR(50)) RETURNS INT DETERMINISTIC
    BEGIN
      UPDATE sequence SET current_value = current_value + increment WHERE name = seq_name;
      RETURN currval(seq_name);
    END";
const BLOG_HEADING: &str = "A sequence table with a nextval function";

/// Gives codes, and has a name that needs quoting in SQL and in a shell.
const CODES: &str = "
    CREATE TABLE IF NOT EXISTS codes (name VARCHAR(9) PRIMARY KEY, last INT);
    INSERT IGNORE INTO codes VALUES ('bill', 41);
    DROP FUNCTION IF EXISTS `Jo's ``$code`;
    CREATE FUNCTION `Jo's ``$code`(kind CHAR(9)) RETURNS VARCHAR(9) CHARSET latin1 READS SQL DATA
    BEGIN
      UPDATE codes SET last = last + 1 WHERE name = kind;
      RETURN (SELECT CONCAT('B', LPAD(last, 4, '0')) FROM codes WHERE name = kind);
    END";
const CODE: &str = "SELECT `Jo's ``$code`('bill')";
const REPLACE_CODES: [&str; 4] = [
    "import",
    "--query",
    "SELECT name, last + 1 AS start, 'B{n:4}' AS format, TRUE AS gapless FROM codes",
    "--replace-function=jo's `$CODE",
];

#[test]
fn the_blogs_function_is_taken_over_under_load() {
    let server = Server::start(&[]);
    let database = server.database();
    let mut client = database.connect();
    client.run(BLOG);
    let replace = ["import", "--query", &from_manual(BLOG_HEADING), "--replace-function=nextval"];
    let call = |_, client: &mut Client| client.try_number("SELECT `nextval`('busy')");
    let calls = while_calling(&database.url, 8, call, || drop(database.seqdb(&replace).ok())).all_succeeded();
    let last_of_old = client.number("SELECT currval('busy')");
    assert!(calls.values.iter().any(|&value| value > last_of_old));
    assert_no_repeats("across the swap", calls.values);

    let page = std::fs::read_to_string(repository("docs/takeover.md")).unwrap();
    client.run(page[page.find("DROP FUNCTION currval").unwrap()..].split_once("\n```").unwrap().0);
    assert_eq!(client.one::<(i64, i64)>("SELECT `nextval`('idle'), `nextval`('down')"), (-10, 4));
    assert_eq!(client.number("SELECT currval('idle')"), -10);
}

#[test]
fn a_gapless_counter_in_use_goes_on_without_a_gap_and_as_codes() {
    let server = Server::start(&[]);
    let database = server.database();
    database.connect().run(&CODES.replace("LPAD(last, 4", "LPAD(last, 8"));
    let replace = REPLACE_CODES.map(|argument| argument.replace("{n:4}", "{n:8}"));
    let call = |_, client: &mut Client| client.try_number(&format!("SELECT SUBSTRING({}, 2)", &CODE[7..]));
    let swap = || drop(Outcome::of(database.command(&[]).args(replace)).ok());
    let values = in_order(while_calling(&database.url, 4, call, swap).all_succeeded().values);
    assert_eq!(values, Vec::from_iter((42..).take(values.len())));
}

#[test]
fn every_command_knows_each_of_several_functions() {
    let database = database();
    old_application(&database);
    let mut client = database.connect();
    client.run(CODES);
    database.seqdb(&REPLACE).ok();
    // The swap waits for this transaction, which in turn needs the function that is already replaced.
    let mut busy = database.connect();
    busy.run(&format!("START TRANSACTION; {CODE}"));
    std::thread::scope(|scope| {
        scope.spawn(|| database.seqdb(&REPLACE_CODES).ok());
        wait_until("the swap has begun", || client.number("SELECT COUNT(*) FROM seq_takeover") == 2);
        busy.run(&format!("{CALL}; ROLLBACK"));
    });
    assert_eq!(client.text(CODE), "B0042");
    database.seqdb(&["uninstall", "--yes"]).refuses("g_sys_seq_nextval depends").refuses("Jo's `$code depends");

    client.run(CODES);
    mend_takeover(&database, "Jo's `$code no longer calls seqdb");
    assert_eq!(client.text(CODE), "B0043");

    client.run("DROP FUNCTION `Jo's ``$code`");
    database.seqdb(&["import", REPLACE_CODES[3]]).ok();
    assert_eq!(client.text(&format!("SELECT CHARSET({})", &CODE[7..])), "latin1");

    client.run("DELETE FROM seq_takeover");
    database.seqdb(&["migrate", "--check"]).exits(1);
    database.seqdb(&["migrate"]).ok().says("takeover of g_sys_seq_nextval").says("takeover of Jo's");
    assert_eq!((client.number(CALL), client.text(CODE)), (100_000_001, "B0044".into()));
}

#[test]
fn a_lost_record_does_not_finish_an_interrupted_takeover() {
    let database = database();
    let mut client = database.connect();
    client.run(CODES);
    let url = fatal_proxy(&database, |statement| statement.contains("FROM seq_saved_grant AS"));
    database.seqdb_at(&url, &REPLACE_CODES).exits(2);
    client.run("DELETE FROM seq_takeover; UPDATE codes SET last = 50");
    database.seqdb(&["migrate"]).ok();
    client.is_refused(CODE, UNSAFE, "half taken over");
    database.seqdb(&["doctor"]).exits(1).says("--query that it had before");
    database.seqdb(&["import", REPLACE_CODES[3]]).refuses("add --from or --query");
    database.seqdb(&REPLACE_CODES).ok();
    assert_eq!(client.text(CODE), "B0051");
}

#[test]
fn a_takeover_that_cannot_work_is_refused_before_any_change() {
    let database = database();
    let mut client = database.connect();
    client.run(
        "CREATE FUNCTION by_id(id INT) RETURNS INT NO SQL RETURN 1;
         CREATE FUNCTION of_two(a TEXT, b TEXT) RETURNS INT NO SQL RETURN 1;
         CREATE FUNCTION rough(a TEXT) RETURNS FLOAT NO SQL RETURN 1;
         CREATE FUNCTION fine(a TEXT) RETURNS INT NO SQL RETURN 1",
    );
    for (flag, cause) in [
        ("", "needs the function's name"),
        ("=missing", "no function missing"),
        ("=by_id", "one text argument"),
        ("=of_two", "one text argument"),
        ("=rough", "returns float"),
        ("=SEQ_NEXTVAL", "part of seqdb"),
        ("=fine", "reach no key"),
    ] {
        let query = "SELECT 'a' AS name, 'acme' AS `key`, 5 AS start";
        database.seqdb(&["import", "--query", query, &format!("--replace-function{flag}")]).refuses(cause);
    }
    assert_eq!(client.number("SELECT COUNT(*) FROM seq_sequences"), 0);
}

#[test]
fn a_sequence_with_its_own_function_stops_a_takeover_before_any_change() {
    let database = database();
    let mut client = database.connect();
    client.run(G_SYS);
    database.seqdb(&["create", "own", "--function"]).ok();
    for (row, remedy) in [("'new', 5, TRUE", "column 'function'"), ("'OWN', 5, NULL", "--function=false")] {
        let query = format!("SELECT 'plain' AS name, 5 AS start, NULL AS `function` UNION ALL SELECT {row}");
        database.seqdb(&["import", "--query", &query, "--replace-function=g_sys_seq_nextval"]).refuses(remedy);
    }
    assert_eq!(client.number("SELECT COUNT(*) FROM seq_sequences"), 1);
    assert_eq!((client.number("SELECT seq_next_own()"), client.number(CALL)), (1, 100_000_000));
}

#[test]
fn the_skip_stays_short_of_the_end() {
    let database = database();
    let mut client = database.connect();
    client.run(BLOG);
    // Its start moves on by one when the function is replaced, as if it were in use.
    let query =
        "SELECT 'n' AS name, 59 + (SELECT COUNT(*) FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = DATABASE()
        AND ROUTINE_COMMENT LIKE 'calls seqdb%') AS start, 100 AS max";
    database.seqdb(&["import", "--query", query, "--replace-function=nextval"]).ok().says("skip 10");
    assert_eq!(client.number("SELECT `nextval`('n')"), 70);
}

#[test]
fn a_takeover_by_the_first_release_is_known_and_can_be_repeated() {
    let database = empty_database();
    let stored = |file| std::fs::read_to_string(repository("tests/releases/0.1.0").join(file)).unwrap();
    database.source(shared_server(), &(stored("install.sql") + &stored("data.sql"))).ok();
    database.seqdb(&["uninstall", "--yes"]).refuses("g_sys_seq_nextval depends");
    database.seqdb(&["migrate"]).ok();
    let (mut client, call) = (database.connect(), "SELECT g_sys_seq_nextval('robot_id')");
    client.run(CODES);
    database.seqdb(&REPLACE_CODES).ok();
    assert_eq!((client.number(call), client.text(CODE)), (5001, "B0042".into()));

    client.run(&format!("DROP FUNCTION g_sys_seq_nextval; {}", &G_SYS[G_SYS.find("CREATE FUNCTION").unwrap()..]));
    database.seqdb(&["doctor"]).exits(1).says("with the --from, --table or --query that it had before");
    database.seqdb(&REPLACE).ok();
    assert_eq!(client.number(call), 5002);
}

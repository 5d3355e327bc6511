//! The rendered script installs the same thing as `migrate`, with no tool but a SQL client.

use crate::common::*;

fn script() -> String {
    std::fs::read_to_string(repository("sql/install.sql")).unwrap()
}

fn rendered(arguments: &[&str]) -> Outcome {
    Outcome::of(tool(&["render"]).args(arguments)).ok()
}

#[test]
fn the_checked_in_script_matches_the_templates() {
    assert!(script() == rendered(&[]).stdout, "run: cargo run -q -- render > sql/install.sql");
    assert!(script().lines().count() < 2500, "the script is too long for a DBA to approve");
}

#[test]
fn applied_twice_the_numbering_carries_on_and_migrate_adopts_it() {
    let database = empty_database();
    database.source(shared_server(), &script()).ok();
    let mut client = database.connect();
    client.create("n", "{}");
    assert_eq!(client.take("n", 2), [1, 2]);
    database.source(shared_server(), &script().replace('\n', "\r\n")).ok();
    assert_eq!(client.next("n"), 3);
    database.seqdb(&["migrate"]).ok().says("already up to date");
}

#[test]
fn runners_that_know_no_delimiter_have_a_form() {
    let plain = rendered(&["--format", "plain"]).stdout;
    assert!(!plain.contains("DELIMITER"));
    let one_by_one: Vec<String> = serde_json::from_value(rendered(&["--format", "json"]).json()).unwrap();
    for statements in [vec![plain], one_by_one] {
        let database = empty_database();
        let mut client = database.connect();
        statements.iter().for_each(|statement| client.run(statement));
        database.seqdb(&["migrate", "--check"]).ok();
    }
}

#[test]
fn the_script_stops_on_a_database_that_has_outgrown_it() {
    let database = empty_database();
    database.source(shared_server(), &rendered(&["--pool-size", "12"]).stdout).ok();
    assert!(database.source(shared_server(), &script()).exits(1).stderr.contains("outgrown"));
    database.seqdb(&["migrate", "--check"]).ok().says("pool of 12");

    database.connect().run("UPDATE seq_install SET routines_version = 99");
    let larger = rendered(&["--pool-size", "16"]).stdout;
    assert!(database.source(shared_server(), &larger).exits(1).stderr.contains("outgrown"));
    assert!(!database.objects().contains(&"seq_ticket_16".into()));
}

#[test]
fn the_script_leaves_a_function_of_the_same_name_alone() {
    let database = empty_database();
    database.connect().run("CREATE FUNCTION seq_nextval(name TEXT) RETURNS INT NO SQL RETURN 7");
    assert!(database.source(shared_server(), &script()).exits(1).stderr.contains("a name that seqdb needs"));
    assert_eq!(database.objects(), ["seq_nextval"]);
}

#[test]
fn limits_that_the_server_sets_on_every_session_stop_neither_installer() {
    let time_limit = if is_mariadb() { "max_statement_time = 1" } else { "max_execution_time = 1000" };
    let server = Server::start(&["--max-join-size=100"]);
    let (scripted, migrated) = (server.empty_database(), server.empty_database());
    scripted.source(&server, &script()).ok();
    server.connect().run(&format!("SET GLOBAL sql_quote_show_create = 0, GLOBAL {time_limit}"));
    migrated.seqdb(&["migrate"]).ok();
    let slow = "SELECT 'n' AS name, 7 + SLEEP(1.2) AS start";
    migrated.seqdb(&["import", "--dry-run", "--query", slow]).ok().says("start is 7");
}

#[test]
fn a_refused_script_gives_up_its_turn_though_its_connection_stays() {
    let database = empty_database();
    let mut pooled = database.connect();
    pooled.run("CREATE TABLE seq_counter (n INT)");
    assert!(pooled.try_run(&rendered(&["--format", "plain"]).stdout).is_err());
    assert_eq!(pooled.number("SELECT RELEASE_ALL_LOCKS()"), 0);
}

#[test]
fn the_script_drops_nothing_and_so_can_be_applied_again_after_dying_anywhere() {
    let statements: Vec<String> = serde_json::from_value(rendered(&["--format", "json"]).json()).unwrap();
    assert!(!statements.iter().any(|statement| statement.starts_with("DROP")));
    let after = |words: &str| statements.iter().position(|statement| statement.contains(words)).unwrap() + 1;
    for death in ["EXISTS seq_definition", "INTO seq_migration", "EXISTS */ seq_draw(", "VIEW seq_sequences"].map(after)
    {
        let database = empty_database();
        let mut client = database.connect();
        statements[..death].iter().chain(&statements).for_each(|statement| client.run(statement));
        database.seqdb(&["migrate"]).ok().says("already up to date");
    }
}

#[test]
fn a_script_from_the_current_version_grows_the_pool() {
    let database = database();
    let refusal = database.source(shared_server(), &rendered(&["--pool-size", "12"]).stdout).exits(1);
    assert!(refusal.stderr.contains("--from current"), "{refusal:?}");
    database.source(shared_server(), &rendered(&["--from", "current", "--pool-size", "12"]).stdout).ok();
    database.seqdb(&["migrate"]).ok().says("already up to date").says("pool of 12");
}

#[test]
fn without_the_comments_for_mariadb_it_installs_or_stops_before_any_change() {
    let stripped = regex::Regex::new(r"(?s)/\*M!.*?\*/").unwrap().replace_all(&rendered(&[]).stdout, "").into_owned();
    let database = empty_database();
    let outcome = database.source(shared_server(), &stripped);
    if is_mariadb() {
        assert!(outcome.stderr.contains("mysql --comments"), "{outcome:?}");
        assert_eq!(database.objects(), [""; 0]);
    } else {
        database.seqdb(&["migrate", "--check"]).ok();
    }
}

//! `migrate` can die at any step, and runs take turns.

use std::collections::HashSet;
use std::process::Stdio;
use std::sync::{Arc, Mutex};

use crate::common::*;

/// Runs `migrate` until it succeeds, killing it after each change that it has not yet been killed
/// after. Gives the number of deaths.
fn kill_after_every_change(database: &Database, after_each: impl FnMut()) -> usize {
    kill_after_changes(database, |_| true, after_each)
}

pub fn kill_after_changes(database: &Database, counts: fn(&str) -> bool, mut after_each: impl FnMut()) -> usize {
    let this_run: Arc<Mutex<Vec<String>>> = Arc::default();
    let (sent, fatal) = (this_run.clone(), Mutex::new(HashSet::new()));
    let url = fatal_proxy(database, move |statement| {
        let changes = ["CREATE ", "DROP ", "UPDATE ", "INSERT ", "GRANT ", "COMMIT", "EXECUTE ", "CALL seq_contract"];
        let mut sent = sent.lock().unwrap();
        sent.push(statement.into());
        let repeat = sent.iter().filter(|earlier| *earlier == statement).count();
        changes.iter().any(|verb| statement.lines().any(|line| line.trim_matches(char::is_control).starts_with(verb)))
            && counts(statement)
            && fatal.lock().unwrap().insert((statement.to_owned(), repeat))
    });
    for deaths in 0..200 {
        this_run.lock().unwrap().clear();
        let outcome = database.seqdb_at(&url, &["migrate"]);
        if outcome.status == Some(0) && !outcome.stderr.contains("no spare ticket tables") {
            assert!(!database.seqdb(&["migrate", "--check"]).ok().stdout.contains("optional"));
            return deaths;
        }
        assert!(outcome.stderr.to_lowercase().contains("connection"), "{}", outcome.stderr);
        after_each();
    }
    panic!("migrate never finished");
}

#[test]
fn a_first_install_is_finished_after_any_step() {
    let database = empty_database();
    database.write_file("seqdb.toml", "[sequences.n]\nstart = 7");
    assert!(kill_after_every_change(&database, || {}) > 55);
    assert_eq!(database.connect().next("n"), 7);
}

#[test]
fn a_function_whose_drop_was_called_off_too_late_is_made_all_the_same() {
    let database = database();
    let mut client = database.connect();
    client.run("ALTER FUNCTION seq_recall COMMENT 'seqdb version 1 checksum 0'");
    let looks = Mutex::new(0..);
    let url = rewriting_proxy(&database, move |statement| {
        let is_second_look = statement.starts_with("SELECT seq_recall(") && looks.lock().unwrap().next() == Some(1);
        is_second_look.then(|| format!("DROP FUNCTION seq_recall; {statement}"))
    });
    database.seqdb_at(&url, &["migrate"]).ok().says("seq_recall");
    database.seqdb(&["migrate", "--check"]).ok();
}

#[test]
fn calling_off_a_connection_that_is_gone_is_no_error_of_its_own() {
    let database = database();
    let mut holder = database.connect();
    holder.create("n", "{}");
    holder.run("ALTER FUNCTION seq_draw COMMENT 'seqdb version 1 checksum 0'; BEGIN; SELECT seq_nextval('n')");
    let holder = Mutex::new(holder);
    let url = rewriting_proxy(&database, move |statement| {
        statement.starts_with("KILL QUERY ").then(|| {
            holder.lock().unwrap().run("COMMIT");
            "KILL QUERY 999999999".into()
        })
    });
    database.seqdb_at(&url, &["migrate"]).ok().says("seq_draw");
    assert_eq!(database.connect().next("n"), 2);
}

#[test]
fn an_install_keeps_serving_after_any_step() {
    let database = database();
    let mut client = database.connect();
    (0..6).for_each(|index| client.create(&format!("n{index}"), "{}"));
    let mut expected = 1..;
    let deaths = kill_after_every_change(&database, || {
        assert_eq!(Some(client.next("n0")), expected.next());
        assert_eq!(database.connect().next_code("n0"), expected.next().unwrap().to_string());
    });
    assert!(deaths >= 6, "{deaths}");
    database.seqdb(&["migrate"]).ok().says("pool of 10");
}

#[test]
fn grants_survive_a_death_between_drop_and_create() {
    let database = database();
    let (user, url) = database.account("app");
    database.seqdb(&["grant", &user]).ok();
    database.connect().run("CALL seq_create('n', '{}'); ALTER FUNCTION seq_nextval SQL SECURITY INVOKER");
    assert!(kill_after_every_change(&database, || {}) >= 1);
    assert_eq!(Client::connect(&url).next("n"), 1);
}

#[test]
fn eight_deployments_take_turns_though_one_is_killed() {
    let database = empty_database();
    database.write_file("seqdb.toml", "[sequences.n]");
    let start = || database.command(&["migrate"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut first = start();
    wait_until("the first has begun", || database.objects().contains(&"seq_ticket_0".into()));
    let others: Vec<_> = (0..7).map(|_| start()).collect();
    first.kill().unwrap();

    let mut output = Outcome::from(first.wait_with_output().unwrap()).stdout;
    output.extend(others.into_iter().map(|other| Outcome::from(other.wait_with_output().unwrap()).ok().stdout));
    for step in ["apply migration", "created n"] {
        assert_eq!(output.matches(step).count(), 1, "{output}");
    }
    let lock = format!("SELECT IS_FREE_LOCK({})", seqdb::schema::INSTALL_LOCK);
    wait_until("no lock is left", || database.connect().number(&lock) == 1);
}

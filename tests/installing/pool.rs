//! The pool grows under any callers, and lack of a spare table fails no deployment.

use std::time::Duration;

use crate::common::*;

/// Leaves too few spare tables, so that the next `migrate` grows the pool.
fn with_full_pool(database: Database) -> Database {
    let mut client = database.connect();
    (0..6).for_each(|index| client.create(&format!("n{index}"), "{}"));
    database
}

fn grow(database: &Database) {
    database.seqdb(&["migrate", "--lock-wait", "60s"]).ok().says("up to date").says("pool of 10");
}

#[test]
fn under_clients_that_draw_an_id_and_a_gapless_number_in_either_order() {
    let database = with_full_pool(database());
    database.connect().create("invoice", r#"{"gapless": true}"#);
    let call = |index: usize, client: &mut Client| {
        let mut draws = ["SELECT seq_nextval('n0')", "SELECT seq_nextval_for('invoice', 'acme')"];
        draws.rotate_left(index % 2);
        client.try_run("START TRANSACTION")?;
        let first = client.try_number(draws[0])?;
        std::thread::sleep(Duration::from_millis(5));
        let values = [first, client.try_number(draws[1])?];
        client.try_run("COMMIT").map(|()| values[index % 2])
    };
    assert_no_repeats("ids", while_calling(&database.url, 4, call, || grow(&database)).all_succeeded().values);
}

#[test]
fn under_callers_who_draw_through_a_view_or_hold_a_lock_of_their_own() {
    let database = with_full_pool(database());
    database.connect().run("CREATE VIEW next_id AS SELECT seq_nextval('n0') AS id");
    let call = |index: usize, client: &mut Client| {
        if index < 4 {
            // Only a connection that has not called before would notice a missing function.
            return database.connect().try_number("SELECT id FROM next_id");
        }
        client.try_run("START TRANSACTION; SELECT GET_LOCK(DATABASE(), 60)")?;
        let value = client.try_number("SELECT seq_nextval('n0')");
        client.try_run("SELECT RELEASE_LOCK(DATABASE()); COMMIT").and(value)
    };
    assert_no_repeats("ids", while_calling(&database.url, 8, call, || grow(&database)).all_succeeded().values);
}

#[test]
fn a_long_transaction_is_named_and_callers_get_through_meanwhile() {
    let server = Server::start(&[]);
    let database = with_full_pool(server.database());
    let mut blocker = database.connect();
    blocker.run("START TRANSACTION; SELECT seq_nextval('n0')");
    let named = format!("connection {} ", blocker.0.connection_id());
    server.add_bystander();

    // Lack of a spare table fails no deployment.
    for (change, status) in [(&["migrate"][..], 0), (&["alter", "n0", "--cache", "5"], 2)] {
        let draw = |_, client: &mut Client| client.try_number("SELECT seq_nextval('n0')");
        let calls = while_calling(&database.url, 4, draw, || {
            let outcome = Outcome::of(database.command(change).args(["--lock-wait", "7s"])).exits(status);
            assert!(outcome.stderr.contains(&named), "{}", outcome.stderr);
        });
        assert!(calls.all_succeeded().slowest < Duration::from_secs(6), "a caller waited for the whole change");
    }
    database.seqdb(&["migrate", "--check"]).ok().says("optional: ");
    database.seqdb(&["doctor"]).ok().says("few spare ticket tables");
    blocker.run("COMMIT");
    database.seqdb(&["migrate"]).ok().says("pool of 10");
}

#[test]
fn a_caller_that_waited_for_a_new_key_keeps_no_user_lock_that_could_deadlock_with_a_change() {
    let database = database();
    let (mut opener, mut late) = (database.connect(), database.connect());
    opener.create("invoice", r#"{"gapless": true}"#);
    late.run("START TRANSACTION WITH CONSISTENT SNAPSHOT");
    assert_eq!([opener.next_for("invoice", "acme"), late.next_for("invoice", "acme")], [1, 2]);
    assert_eq!(late.number("SELECT RELEASE_ALL_LOCKS()"), 0);
}

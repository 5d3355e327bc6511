//! `uninstall` gives the positions, and removes only what seqdb made.

use crate::common::*;

#[test]
fn positions_are_printed_and_the_users_objects_stay() {
    let database = database();
    let mut client = database.connect();
    client.create_kinds();
    client.run(
        "CALL seq_setval('standard', 4321); CALL seq_setval_for('gapless', 'acme', 8765);
         CREATE TABLE seq_mine (n BIGINT); CREATE FUNCTION seq_own() RETURNS INT NO SQL RETURN 1;
         CREATE TRIGGER filling BEFORE INSERT ON seq_mine FOR EACH ROW SET NEW.n = seq_nextval('standard')",
    );
    database.seqdb(&["uninstall"]).refuses("--yes").refuses("trigger filling");
    database.seqdb(&["migrate", "--check"]).ok();

    database.seqdb(&["uninstall", "--yes"]).ok().says("4321").says("acme").says("8765");
    assert_eq!(database.objects(), ["seq_mine", "seq_own"]);
    database.seqdb(&["uninstall", "--yes"]).ok();
    database.seqdb(&["migrate"]).ok();
}

#[test]
fn an_open_transaction_stops_it_before_anything_goes() {
    let database = database();
    let (user, url) = database.account("app");
    database.seqdb(&["grant", &user]).ok();
    database.connect().create("n", "{}");
    let mut app = Client::connect(&url);
    app.run("START TRANSACTION; SELECT seq_nextcode('n')");
    database.seqdb(&["uninstall", "--yes", "--lock-wait", "0"]).refuses("open transaction");
    assert_eq!((app.next("n"), app.next_code("n")), (2, "3".into()));
    database.seqdb(&["migrate", "--check"]).ok();
}

#[test]
fn where_seqdb_never_was_nothing_goes() {
    let database = empty_database();
    database.connect().run(
        "CREATE TABLE seq_counter (n INT); CREATE VIEW seq_sequences AS SELECT 1;
         CREATE FUNCTION seq_nextval(name TEXT) RETURNS INT NO SQL RETURN 7",
    );
    database.seqdb(&["uninstall", "--yes"]).ok();
    assert_eq!(database.objects().len(), 3);
}

#[test]
fn an_interrupted_uninstall_can_be_finished() {
    for last in ["DROP FUNCTION `seq_draw`", "DROP TABLE IF EXISTS", "DROP VIEW"] {
        let database = database();
        let url = fatal_proxy(&database, move |statement| statement.contains(last));
        database.seqdb_at(&url, &["uninstall", "--yes"]).exits(2);
        database.seqdb(&["uninstall", "--yes"]).ok();
        assert_eq!(database.objects(), [""; 0]);
    }
}

#[test]
fn an_install_that_never_finished_can_be_removed() {
    let database = empty_database();
    let url = fatal_proxy(&database, |statement| statement.contains("PROCEDURE seq_fail"));
    database.seqdb_at(&url, &["migrate"]).exits(2);
    database.seqdb(&["uninstall", "--yes"]).ok();
    assert_eq!(database.objects(), [""; 0]);
}

//! `migrate` installs once, repairs what has drifted, and touches nothing else.

use crate::common::*;

#[test]
fn a_dry_run_and_a_second_run_change_nothing() {
    let server = Server::start(&[]);
    let database = server.empty_database();
    let log_size = || server.connect().rows::<mysql::Row>("SHOW BINARY LOGS").pop().unwrap().get::<u64, _>(1);
    let before = log_size();
    database.seqdb(&["migrate", "--dry-run"]).ok().says("pending: apply migration");
    database.seqdb(&["migrate", "--check"]).exits(1);
    assert_eq!(log_size(), before);

    database.write_file("seqdb.toml", "[sequences.n]\nstart = 5");
    database.seqdb(&["migrate"]).ok().says("routines version 2 (checksum ");
    let installed = log_size();
    assert!(installed > before);
    assert!(database.objects().iter().all(|name| name.starts_with("seq_")));
    database.seqdb(&["migrate"]).ok().says("already up to date");
    database.seqdb(&["migrate", "--check"]).ok();
    assert_eq!(log_size(), installed);
}

#[test]
fn the_pool_grows_with_the_sequences_and_keeps_spares() {
    let database = database();
    let mut client = database.connect();
    (0..8).for_each(|index| client.create(&format!("by_sql_{index}"), "{}"));
    client.is_refused("CALL seq_create('ninth', '{}')", UNSAFE, "seqdb migrate");
    database.seqdb(&["create", "ninth", "--start", "9"]).ok();
    database.seqdb(&["migrate", "--check"]).ok().says("pool of 12");
    client.create("tenth", "{}");
    assert_eq!((client.next("ninth"), client.next("tenth")), (9, 1));
}

#[test]
fn edited_and_missing_routines_are_named_and_repaired() {
    let database = database();
    let mut client = database.connect();
    client.create("n", "{}");
    client.next("n");
    let stamp = client.text(
        "SELECT ROUTINE_COMMENT FROM information_schema.ROUTINES
         WHERE ROUTINE_SCHEMA = DATABASE() AND ROUTINE_NAME = 'seq_draw'",
    );
    client.run(&format!(
        "DROP FUNCTION seq_draw; DROP PROCEDURE seq_setval; DROP VIEW seq_counters;
         CREATE FUNCTION seq_draw(n TEXT) RETURNS BIGINT NO SQL COMMENT '{stamp}' RETURN 1;
         ALTER PROCEDURE seq_drop SQL SECURITY DEFINER"
    ));
    let doctor = database.seqdb(&["doctor"]).exits(1);
    doctor.says("edited routine seq_draw").says("routine seq_drop").says("missing routine seq_setval");
    database.seqdb(&["migrate"]).ok();
    database.seqdb(&["doctor"]).ok();
    assert_eq!(client.next("n"), 2);
}

#[test]
fn a_dump_without_routines_is_mended_and_no_counter_moves() {
    let (original, copy) = (database(), empty_database());
    let kinds = original.connect().create_kinds();
    kinds.iter().for_each(|kind| drop(original.connect().take(kind, 5)));
    let positions = original.seqdb(&["list", "--json"]).ok().json();

    let mut dump = shared_server().client_program("mysqldump");
    dump.args((!is_mariadb()).then_some("--set-gtid-purged=OFF")).arg(&original.name);
    copy.source(shared_server(), &Outcome::of(&mut dump).ok().stdout).ok();
    copy.seqdb(&["doctor"]).exits(1).says("missing routines");
    copy.seqdb(&["migrate"]).ok();
    assert_eq!(copy.seqdb(&["list", "--json"]).ok().json(), positions);
    assert_eq!(copy.connect().next("standard"), 6);
}

#[test]
fn a_newer_database_is_refused() {
    for (damage, cause) in [
        ("UPDATE seq_install SET routines_version = 99", "newer seqdb"),
        ("INSERT INTO seq_migration VALUES (99, 'later', NULL, NULL)", "newer seqdb"),
    ] {
        let database = database();
        database.connect().run(&format!("DROP FUNCTION seq_recall; {damage}"));
        let before = database.objects();
        database.seqdb(&["migrate"]).refuses(cause);
        database.seqdb(&["doctor"]).exits(1).says(cause);
        assert_eq!(database.objects(), before);
    }
}

#[test]
fn an_edited_history_is_refused_with_a_remedy_that_moves_no_counter() {
    let database = database();
    let mut client = database.connect();
    client.run("CALL seq_create('n', '{}'); SELECT seq_nextval('n'); UPDATE seq_migration SET checksum = 'odd'");
    database.seqdb(&["doctor"]).exits(1);
    let refusal = database.seqdb(&["migrate"]).refuses("edited");
    client.run(refusal.stderr.rsplit_once("run: ").unwrap().1.trim());
    database.seqdb(&["migrate"]).ok();
    database.seqdb(&["doctor"]).ok();
    assert_eq!(client.next("n"), 2);
}

#[test]
fn the_users_own_objects_are_never_replaced() {
    for (own, name) in [
        ("CREATE FUNCTION Seq_NextVal(name TEXT) RETURNS INT NO SQL RETURN 7", "seq_nextval"),
        ("CREATE TABLE seq_counter (n INT)", "seq_counter"),
        ("CREATE VIEW seq_sequences AS SELECT 1", "seq_sequences"),
    ] {
        let database = empty_database();
        database.connect().run(own);
        database.seqdb(&["migrate"]).refuses(name);
        assert_eq!(database.objects().len(), 1);
    }
}

#[test]
fn the_databases_character_set_does_not_matter() {
    let database = empty_database();
    let mut client = database.connect();
    client.run("ALTER DATABASE CHARACTER SET latin1 COLLATE latin1_german2_ci");
    database.seqdb(&["migrate"]).ok();
    database.seqdb(&["create", "订单é", "--gapless", "--format", "№{key}/{n}"]).ok();
    client.run("ALTER DATABASE CHARACTER SET utf16");
    database.seqdb(&["next", "订单É", "--key", "ü", "--code"]).ok().says("№ü/1");
    database.seqdb(&["migrate"]).ok().says("already up to date");
    database.seqdb(&["list"]).ok().says("订单é");
}

//! A damaged install gives an error, never an old value.

use crate::common::*;

#[test]
fn an_emptied_table_is_refused_until_setval_mends_it() {
    let mut client = database().connect();
    client.create("other sparse", r#"{"sparse": true}"#);
    let tables = ["seq_ticket_1", "seq_ticket_2", "seq_ticket_0", "seq_counter"];
    for (kind, table) in client.create_kinds().into_iter().zip(tables) {
        for last in [1000, 2000] {
            client.take(kind, 5);
            client.run(&format!("TRUNCATE {table}"));
            for call in ["SELECT seq_nextval('#')", "SELECT seq_nextcode('#')", "CALL seq_advance('#', 3)"] {
                client.is_refused(&call.replace('#', kind), UNSAFE, "lost its counter");
            }
            assert_eq!(client.number(&format!("SELECT damaged FROM seq_sequences WHERE name = '{kind}'")), 1);
            client.setval(kind, last);
            assert_eq!(client.take(kind, 5)[0], last + 1);
        }
    }
    client.is_refused("SELECT seq_nextval('other sparse')", UNSAFE, "lost its counter");
}

#[test]
fn a_deleted_counter_is_not_taken_for_a_new_key() {
    let mut client = database().connect();
    for (name, options) in [("plain", r#"{"gapless": true}"#), ("yearly", r#"{"gapless": true, "reset": "yearly"}"#)] {
        client.create(name, options);
        client.run(&format!("SELECT seq_nextval_for('{name}', 'a'), seq_nextval_for('{name}', 'b')"));
        client.run("DELETE FROM seq_counter WHERE counter_key = 'a'");
        client.run(&format!("CALL seq_advance('{name}', 1)"));
        client.is_refused(&format!("SELECT seq_nextval_for('{name}', 'a')"), UNSAFE, "lost its counter");
        assert_eq!(client.rows::<String>("SELECT counter_key FROM seq_counters WHERE damaged"), ["a"]);
        client.run(&format!("CALL seq_setval_for('{name}', 'a', 1)"));
        assert_eq!(client.next_for(name, "a"), 2);

        client.run("DELETE FROM seq_mark WHERE counter_key = 'b'");
        assert_eq!(client.next_for(name, "b"), 3, "the counter itself is whole");
        client.drop_sequence(name);
    }
}

#[test]
fn lost_helper_rows_and_routines_repeat_nothing() {
    let mut client = database().connect();
    client.create_kinds();
    assert_eq!(client.next("cached"), 1);
    client.run("DELETE FROM seq_lane; DELETE FROM seq_gate");
    assert_eq!(client.take("cached", 2), [6, 7]);
    assert_eq!([client.next_for("gapless", "a"), client.next_for("gapless", "a")], [1, 2]);

    client.run("DROP PROCEDURE seq_fail");
    client.is_refused("SELECT seq_nextval('misspelt')", UNSAFE, "seqdb migrate");
    client.run("DROP FUNCTION seq_draw");
    client.is_refused("SELECT seq_nextval('standard')", UNSAFE, "seqdb migrate");
}

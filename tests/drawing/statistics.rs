//! However small the optimizer takes a table to be, nobody locks another lane's or sequence's rows.
//! Its estimates fall behind after a restart, a bulk load, or deletes that are rolled back.

use crate::common::*;

/// Makes the table seem empty whenever the server opens it anew.
fn freeze_estimate(client: &mut Client, table: &str) {
    client.run(&format!(
        "ALTER TABLE {table} STATS_AUTO_RECALC = 0;
         UPDATE mysql.innodb_table_stats SET n_rows = 0, clustered_index_size = 1
         WHERE database_name = DATABASE() AND table_name = '{table}';
         FLUSH LOCAL TABLES {table}"
    ));
}

#[test]
fn a_sweep_stays_in_its_lane() {
    let database = database();
    let [mut sweeper, mut other] = [(); 2].map(|()| database.connect().never_wait());
    sweeper.create("s", "{}");
    for client in [&mut sweeper, &mut other] {
        client.run(&format!("SELECT seq_nextval('s') FROM {}", many_rows(400)));
    }
    freeze_estimate(&mut sweeper, "seq_ticket_1");
    let oldest = "SELECT MIN(ticket) FROM seq_ticket_1 WHERE lane = @seq_lane AND ticket > @before";
    sweeper.run("SELECT MAX(ticket) INTO @before FROM seq_ticket_1");
    let mut oldest_seen = Vec::new();
    for _ in 0..300 {
        sweeper.run("FLUSH LOCAL TABLES seq_ticket_1; BEGIN; SELECT seq_nextval('s')");
        other.run("BEGIN; SELECT seq_nextval('s'); ROLLBACK");
        oldest_seen.push(sweeper.number(oldest));
        sweeper.run("COMMIT");
    }
    assert!(oldest_seen.first() < oldest_seen.last(), "nothing was swept");
}

#[test]
fn a_change_stays_in_its_sequence() {
    let database = database();
    let (mut admin, mut caller) = (database.connect().never_wait(), database.connect().never_wait());
    let kinds = admin.create_kinds();
    admin.create("keyed", r#"{"gapless": true}"#);
    admin.run(&format!("SELECT seq_nextval_for('keyed', n) FROM {}", many_rows(200)));
    let file = |increment: i32| -> String {
        (0..40).map(|index| format!("[sequences.n{index}]\ngapless = true\nincrement = {increment}\n")).collect()
    };
    database.write_file("seqdb.toml", file(1));
    database.seqdb(&["migrate"]).ok();
    admin.run("SELECT seq_nextval('n0')");
    for table in ["seq_definition", "seq_counter", "seq_mark"] {
        freeze_estimate(&mut admin, table);
    }

    caller.run("BEGIN; SELECT seq_nextval_for('gapless', 'shop')");
    for kind in kinds {
        caller.next(kind);
    }
    admin.run("CALL seq_advance('keyed', 10); CALL seq_setval_for('keyed', '7', 50)");
    admin.alter("keyed", r#"{"max": 1000}"#);
    admin.alter("keyed", r#"{"restart": 100, "all_keys": true}"#);
    admin.is_refused(r#"CALL seq_alter('keyed', '{"gapless": false}')"#, BAD_ARGUMENT, "has keys");
    assert_eq!(admin.next_for("keyed", "7"), 100);
    admin.drop_sequence("keyed");

    database.write_file("seqdb.toml", file(2));
    database.seqdb(&["migrate"]).ok();
    assert_eq!(admin.next("n0"), 3);
}

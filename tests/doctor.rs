//! `doctor` and `list` tell of trouble before callers meet it.

use crate::common::*;

#[test]
fn sequences_near_their_end_and_past_javascripts_integers() {
    let database = database();
    let mut client = database.connect();
    client.create("up", r#"{"max": 1000}"#);
    client.create("wrapping", r#"{"max": 1000, "cycle": true, "start": 990}"#);
    client.create("large", r#"{"start": 9007199254740992}"#);
    client.setval("up", 899);
    database.seqdb(&["doctor"]).ok().says("'large' (0.1% used): past 2^53").says("wraps soon");

    client.next("up");
    client.create("keyed", r#"{"gapless": true, "increment": -1, "min": -100}"#);
    client.run("CALL seq_setval_for('keyed', 'k', -95)");
    database.seqdb(&["doctor"]).exits(1).says("'up' (90.0% used): near its end").says("'keyed' (95.0% used)");
    database.seqdb(&["list"]).ok().says("90.0%").says("near its end").says("past 2^53");
    client.setval("up", 1000);
    let listed = database.seqdb(&["list", "--json"]).ok().json();
    assert_eq!((&listed[2]["last_issued"], &listed[2]["concerns"][0]), (&1000.into(), &"exhausted".into()));
}

#[test]
fn a_counter_that_fell_behind() {
    let database = database();
    database.connect().run("CALL seq_create('n', '{}'); SELECT seq_nextval('n'); TRUNCATE seq_ticket_1");
    let report = database.seqdb(&["doctor", "--json"]).exits(1).json();
    assert_eq!(report["healthy"], false);
    assert_eq!(
        (&report["findings"][0]["severity"], &report["findings"][0]["sequence"]),
        (&"action".into(), &"n".into())
    );
    database.seqdb(&["alter", "n", "--restart", "2"]).ok();
    database.seqdb(&["doctor"]).ok();
}

#[test]
fn a_view_that_lost_its_columns() {
    let database = database();
    database.connect().run("CREATE OR REPLACE VIEW seq_sequences AS SELECT 'n' AS name");
    database.seqdb(&["doctor"]).exits(1).says("cannot read the sequences");
    database.connect().run("DROP VIEW seq_sequences");
    database.seqdb(&["migrate"]).ok();
    database.seqdb(&["doctor"]).ok();
}

#[test]
fn settings_that_weaken_a_promise() {
    let server = Server::start(&["--max-connections=151", "--binlog-format=ROW"]);
    server.empty_database().seqdb(&["doctor"]).exits(1).says("not installed");
    let database = server.database();
    assert_eq!(database.seqdb(&["doctor", "--json"]).ok().json()["findings"], serde_json::json!([]));
    for (name, weak, strong, status) in [
        ("innodb_flush_log_at_trx_commit", "2", "1", 1),
        ("sync_binlog", "0", "1", 1),
        ("binlog_format", "STATEMENT", "ROW", 1),
        ("binlog_format", "MIXED", "ROW", 0),
        (if flavor() == "mariadb" { "tx_isolation" } else { "transaction_isolation" }, "SERIALIZABLE", "DEFAULT", 0),
        ("auto_increment_increment", "3", "1", 0),
        ("table_open_cache", "400", "2000", 0),
    ] {
        server.connect().run(&format!("SET GLOBAL {name} = {weak}"));
        database.seqdb(&["doctor"]).exits(status).says(&format!("{name} is {weak}"));
        server.connect().run(&format!("SET GLOBAL {name} = {strong}"));
    }
}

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
    assert_eq!(follow_doctor(&database, "1"), ["seqdb setval n LAST_VALUE"]);
    assert_eq!(database.connect().next("n"), 2);
}

#[test]
fn the_remedy_for_a_lost_counter_moves_no_other() {
    let database = database();
    let mut client = database.connect();
    let keys = ["gone", "", "o''neil $HOME `x`; *", "-x", "new\nline"];
    for (name, period) in [
        ("daily", r#""daily""#),
        ("it''s weekly", r#""weekly""#),
        ("-monthly", r#""monthly""#),
        ("fiscal", r#""yearly", "fiscal_start": "04-06""#),
        ("unbroken", "null"),
    ] {
        client.create(name, &format!(r#"{{"gapless": true, "reset": {period}}}"#));
        for key in keys.iter().chain(&["big"]) {
            let value = if *key == "big" { 5 } else { 2 };
            client.run(&format!("CALL seq_setval_on('{name}', '{key}', '2021-01-02', {value})"));
            client.run(&format!("CALL seq_setval_on('{name}', '{key}', '2022-06-01', {value})"));
        }
    }
    let counters = "SELECT CONCAT_WS('|', name, counter_key, period, last_issued) FROM seq_counters ORDER BY 1";
    let before: Vec<String> = client.rows(counters);
    client.run("DELETE FROM seq_counter WHERE counter_value = 2 AND period NOT LIKE '%2022%'");
    database.seqdb(&["doctor"]).says("the counter of key 'gone' in 2020-W53 is lost");
    database.seqdb(&["list", "fiscal"]).ok().says("FY2020").says("lost");

    let remedies = follow_doctor(&database, "2");
    assert!(remedies.contains(&"seqdb setval fiscal LAST_VALUE --key gone --on 2020-04-06".into()), "{remedies:?}");
    assert_eq!(remedies.len(), 25);
    assert_eq!(client.rows::<String>(counters), before);
}

#[test]
fn an_exhausted_key_and_its_remedy() {
    let database = database();
    let mut client = database.connect();
    client.create("down", r#"{"gapless": true, "increment": -1, "min": -3}"#);
    client.run("CALL seq_setval_for('down', 'k', -3)");
    database.seqdb(&["doctor"]).says("exhausted");
    follow_doctor(&database, "-100");
    assert_eq!([client.next_for("down", "k"), client.next("down")], [-4, -1]);
}

#[test]
fn a_stored_format_that_can_give_two_keys_one_code() {
    let database = database();
    let mut client = database.connect();
    for (name, format, pattern, width) in [
        ("bare", "{key}{n}", "CHAR(2, 1)", 0),
        ("padded", "{key}{n:6}", "CHAR(2, 1)", 6),
        ("turned", "a{n}{yy}{key}", "CONCAT('a', CHAR(1), '%y', CHAR(2))", 0),
    ] {
        client.create(name, r#"{"gapless": true}"#);
        client.run(&format!(
            "UPDATE seq_definition SET format = '{format}', options = JSON_SET(options, '$.format', '{format}'),
               code_pattern = {pattern}, number_width = {width} WHERE name = '{name}';
             CALL seq_setval_for('{name}', '1', 10)"
        ));
    }
    assert_eq!(
        follow_doctor(&database, ""),
        [
            "seqdb alter bare --format='{key}/{n}A'",
            "seqdb alter padded --max 999999",
            "seqdb alter turned --format='.a{n}{yy}/{key}'"
        ]
    );
    assert_eq!(client.text("SELECT seq_nextcode_for('bare', '1')"), "1/11A");
}

#[test]
fn a_sequence_that_refuses_draws_is_not_healthy() {
    let database = database();
    let mut client = database.connect();
    client.create("s", r#"{"gapless": true, "reset": "yearly"}"#);
    for (damage, words) in [("importing = TRUE", "import is unfinished"), ("time_zone = 'Mars/Gale'", "for Mars/Gale")]
    {
        database.seqdb(&["doctor"]).ok();
        client.run(&format!("UPDATE seq_definition SET {damage}"));
        assert_eq!(client.error("SELECT seq_nextval('s')").code, UNSAFE.0);
        database.seqdb(&["doctor"]).exits(1).says(words);
        client.run("UPDATE seq_definition SET importing = FALSE, time_zone = '+00:00'");
    }
}

#[test]
fn an_edited_view_is_named() {
    let database = database();
    let mut client = database.connect();
    client.create("n", r#"{"gapless": true}"#);
    client.run(
        "CREATE TABLE sequences AS SELECT * FROM seq_sequences; CREATE TABLE counters AS SELECT * FROM seq_counters",
    );
    for (table, edit) in [
        ("sequences", "DROP kind"),
        ("sequences", "DROP max_value, ADD max_value CHAR(4) DEFAULT 'many'"),
        ("sequences", "DROP increment, ADD increment INT DEFAULT 0"),
        ("sequences", "DROP cache_size, ADD cache_size INT"),
        ("counters", "DROP last_issued, ADD last_issued CHAR(4) DEFAULT 'many'"),
        ("counters", "DROP damaged"),
    ] {
        client.run(&format!(
            "DROP TABLE IF EXISTS edited; CREATE TABLE edited AS SELECT * FROM {table}; ALTER TABLE edited {edit};
             CREATE OR REPLACE VIEW seq_{table} AS SELECT * FROM edited"
        ));
        let complaint = format!("the view seq_{table} is not as seqdb made it");
        database.seqdb(&["list"]).refuses(&complaint);
        database.seqdb(&["list", "n"]).refuses(&complaint);
        database.seqdb(&["doctor"]).exits(1).says(&complaint);
        client.run(&format!("CREATE OR REPLACE VIEW seq_{table} AS SELECT * FROM {table}"));
    }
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

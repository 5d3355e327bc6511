//! No committed value comes twice when a semi-synchronous replica is promoted, and replicas never diverge.

use crate::common::*;

#[test]
fn a_load_survives_a_switch_over_a_switch_back_and_a_dead_primary() {
    let mut pair = Pair::start("ROW");
    let databases = as_owner(&pair.primary().database(), &pair.servers);
    pair.servers.iter().for_each(|server| server.connect().run("SET GLOBAL log_bin_trust_function_creators = 1"));
    pair.catch_up();
    let mut load = Load::across(&databases);
    load.await_commits(&databases[0]);

    for promoted in [1, 0] {
        pair.switch_over(&databases[0].name);
        load.await_commits(&databases[promoted]);
    }
    pair.fail_over();
    load.await_commits(&databases[1]);
    load.assert_survived(10);
}

/// Gives the committed values. The first connection stays open throughout.
pub fn roll_back_a_block_and_promote(pair: &mut Pair, database: &Database) -> Vec<i64> {
    let mut kept = database.connect();
    kept.create("cached", r#"{"cache": 100}"#);
    kept.run("BEGIN; SELECT seq_nextval('cached'); ROLLBACK");
    let mut values = kept.take("cached", 3);

    pair.switch_over(&database.name);
    let mut other = Database::at(pair.primary(), &database.name).connect();
    values.extend(other.take("cached", 5));
    other.run("SELECT seq_reserve('cached', 95); BEGIN; SELECT seq_nextval('cached')");
    other.run("SAVEPOINT before_block; SELECT seq_reserve('cached', 100); ROLLBACK TO before_block; COMMIT");
    values.extend(other.take("cached", 3));

    pair.switch_over(&database.name);
    values.extend(kept.take("cached", 250));
    values
}

#[test]
fn a_rolled_back_block_is_not_issued_on_both_servers() {
    let mut pair = Pair::start("ROW");
    let database = pair.primary().database();
    assert_no_repeats("cached", roll_back_a_block_and_promote(&mut pair, &database));
}

#[test]
fn a_rolled_back_block_stays_void_though_the_other_server_used_its_lane() {
    let mut pair = Pair::start("ROW");
    let database = pair.primary().database();
    let mut kept = database.connect();
    kept.create("cached", r#"{"cache": 100}"#);
    kept.run("BEGIN; SELECT seq_nextval('cached'); ROLLBACK");
    let lane = "SELECT CONNECTION_ID() MOD 64";
    let own_lane = kept.number(lane);

    pair.switch_over(&database.name);
    let promoted = Database::at(pair.primary(), &database.name);
    let in_same_lane = |mut client: Client| (client.number(lane) == own_lane).then_some(client);
    let mut values = std::iter::repeat_with(|| promoted.connect()).find_map(in_same_lane).unwrap().take("cached", 5);

    pair.switch_over(&database.name);
    values.extend(kept.take("cached", 5));
    assert_no_repeats("cached", values);
}

#[test]
fn a_rolled_back_block_stays_void_though_another_sequence_on_its_table_takes_one() {
    let mut pair = Pair::start("ROW");
    let database = pair.primary().database();
    let mut kept = database.connect();
    ["a", "b"].iter().for_each(|name| kept.create(name, r#"{"sparse": true, "cache": 100}"#));
    kept.run("BEGIN; SELECT seq_nextval('a'); ROLLBACK");

    pair.switch_over(&database.name);
    let mut values = Database::at(pair.primary(), &database.name).connect().take("a", 5);
    pair.switch_over(&database.name);
    kept.next("b");
    values.extend(kept.take("a", 5));
    assert_no_repeats("sparse and cached", values);
}

#[test]
fn a_read_only_replica_refuses_even_a_super_account() {
    let pair = Pair::start("ROW");
    let database = pair.primary().database();
    let owners = as_owner(&database, &pair.servers);
    database.connect().create_orders();
    database.connect().place_orders(3);
    pair.catch_up();
    // On MySQL this turns super_read_only off and leaves read_only, which SUPER may ignore.
    pair.replica().connect().run("SET /*!80000 GLOBAL super_read_only = OFF, */ GLOBAL read_only = ON");

    let replica = Database::at(pair.replica(), &database.name);
    for (_, call) in COUNTERS {
        replica.connect().is_refused(&format!("SELECT {call}"), UNSAFE, "read-only");
        let error = owners[1].connect().error(&format!("SELECT {call}"));
        assert!(error.message.contains("read-only"), "{error}");
    }
    for call in ["seq_create('new', '{}')", "seq_setval('standard', 99)", "seq_drop('cached')"] {
        replica.connect().is_refused(&format!("CALL {call}"), UNSAFE, "read-only");
    }
    replica.seqdb(&["migrate"]).refuses("read-only");
    pair.assert_in_step(&database.name);
}

#[test]
fn no_logging_format_makes_a_replica_diverge() {
    let mut pair = Pair::start("MIXED");
    let database = pair.primary().empty_database();
    database.seqdb(&["migrate"]).ok();
    let mut client = database.connect();
    client.create_orders();
    client.create("daily", r#"{"gapless": true, "reset": "daily", "format": "{yyyy}{mm}{dd}-{key}-{n}"}"#);
    client.run("CREATE TABLE invoices (id BIGINT PRIMARY KEY, code VARCHAR(40))");
    client.run(
        "CREATE TRIGGER numbering BEFORE INSERT ON invoices FOR EACH ROW
         SET NEW.id = seq_nextval('cached'), NEW.code = seq_nextcode_for('daily', 'shop')",
    );
    for change in [
        r#"seq_alter('standard', '{"increment": 3}')"#,
        r#"seq_alter('cached', '{"cache": 50}')"#,
        "seq_setval('sparse', 5000)",
        "seq_setval_for('gapless', 'shop', 700)",
        "seq_advance('daily', 10)",
        "seq_advance('cached', 10)",
    ] {
        client.run(&format!("CALL {change}; BEGIN"));
        client.place_orders(2);
        client.run("ROLLBACK");
        client.place_orders(8);
        client.run("INSERT INTO invoices (id) VALUES (0), (0); SELECT seq_nextval_for('gapless', 'unstored')");
    }
    pair.assert_in_step(&database.name);

    // A call within a block writes nothing itself, but its statement is logged.
    client.run("SELECT seq_reserve('cached', 50), seq_nextval('cached'); SET binlog_format = STATEMENT");
    for turn in 0..COUNTERS.len() {
        if let Err(error) = client.try_order(turn) {
            assert!(error.to_string().contains("statement logging"), "{error}");
        }
    }
    pair.switch_over(&database.name);
    Database::at(pair.primary(), &database.name).connect().place_orders(8);
    pair.assert_in_step(&database.name);
}

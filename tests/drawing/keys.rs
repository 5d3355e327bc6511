//! Each key counts on its own, from its first use on, and first uses never deadlock.

use crate::common::*;

#[test]
fn each_key_follows_the_sequences_rules() {
    let mut client = database().connect();
    client.create("s", r#"{"gapless": true, "start": 10, "increment": 5, "max": 100}"#);
    assert_eq!(["a", "a", "b"].map(|key| client.next_for("s", key)), [10, 15, 10]);
    client.run("CALL seq_setval_for('s', 'new', 50); CALL seq_setval_for('s', 'a', 11)");
    client.run("CALL seq_setval_for('s', 'full', 100); CALL seq_advance('s', 2)");
    assert_eq!(["a", "b", "new", ""].map(|key| client.next_for("s", key)), [30, 25, 65, 20]);
    client.is_refused("SELECT seq_nextval_for('s', 'full')", EXHAUSTED, "max 100");
    client.is_refused(r#"CALL seq_alter('s', '{"max": 90}')"#, BAD_ARGUMENT, "stands at 100");
    client.is_refused(r#"CALL seq_alter('s', '{"gapless": false}')"#, BAD_ARGUMENT, "has keys");
    client.alter("s", r#"{"restart": 7, "all_keys": true}"#);
    assert_eq!(["a", "full", "", "later"].map(|key| client.next_for("s", key)), [7, 7, 7, 10]);

    client.create("plain", "{}");
    for call in ["SELECT seq_nextval_for(#)", "SELECT seq_nextcode_for(#)", "CALL seq_setval_for(#, 1)"] {
        client.is_refused(&call.replace('#', "'plain', 'a'"), BAD_ARGUMENT, "not gapless");
    }
}

#[test]
fn many_transactions_make_first_use_of_neighbouring_keys() {
    let database = database();
    for (index, setting) in [
        "TRANSACTION ISOLATION LEVEL REPEATABLE READ",
        "TRANSACTION ISOLATION LEVEL READ COMMITTED",
        "TRANSACTION ISOLATION LEVEL READ UNCOMMITTED",
        "TRANSACTION ISOLATION LEVEL SERIALIZABLE",
        "binlog_format = MIXED",
    ]
    .into_iter()
    .enumerate()
    {
        let name = format!("s{index}");
        database.connect().create(&name, r#"{"gapless": true}"#);
        let drawn = database.at_once(16, |index, client| {
            client.run(&format!("SET SESSION {setting}"));
            let mut committed = Vec::new();
            for round in 0..10 {
                let key = round * 2 + index % 2;
                client.run("BEGIN");
                let value = client.next_for(&name, &key.to_string());
                client.run(if index < 8 { "ROLLBACK" } else { "COMMIT" });
                committed.extend((index >= 8).then_some((key, value)));
            }
            committed
        });
        for key in 0..20 {
            let values = drawn.iter().flatten().filter(|draw| draw.0 == key).map(|draw| draw.1);
            assert_eq!(in_order(values), [1, 2, 3, 4], "key {key}, {setting}");
        }
    }
}

#[test]
fn waiters_go_on_when_the_creator_of_a_key_rolls_back() {
    let database = database();
    let mut creator = database.connect();
    creator.create("s", r#"{"gapless": true}"#);
    for level in ["REPEATABLE READ", "READ UNCOMMITTED"] {
        let key = |suffix: &str| format!("{level} {suffix}");
        creator.run(&format!("BEGIN; SELECT seq_nextval_for('s', '{}')", key("b")));
        let mut neighbour = database.connect().never_wait();
        assert_eq!(["a", "c"].map(|suffix| neighbour.next_for("s", &key(suffix))), [1, 1]);
        let wait = |_, client: &mut Client| {
            // For the next transaction alone, which no variable shows.
            client.run(&format!("SET TRANSACTION ISOLATION LEVEL {level}"));
            client.next_for("s", &key("b"))
        };
        let values = std::thread::scope(|scope| {
            let waiters = scope.spawn(|| database.at_once(2, wait));
            database.wait_for_lock_waiters(2);
            creator.run("ROLLBACK");
            waiters.join().unwrap()
        });
        assert_eq!(in_order(values), [1, 2], "{level}");
    }
}

#[test]
fn a_key_made_after_the_callers_snapshot_goes_on_and_holds_up_no_other() {
    let database = database();
    let (mut client, mut other) = (database.connect(), database.connect().never_wait());
    client.create("s", r#"{"gapless": true}"#);
    client.run("START TRANSACTION WITH CONSISTENT SNAPSHOT");
    assert_eq!(other.next_for("s", "m"), 1);
    assert_eq!([client.next_for("s", "m"), client.next_for("s", "m")], [2, 3]);
    assert_eq!(["l", "n"].map(|key| other.next_for("s", key)), [1, 1]);
}

#[test]
fn a_caller_draws_again_from_a_key_made_after_its_snapshot_while_another_waits_for_it() {
    let database = database();
    let (mut holder, mut waiter) = (database.connect(), database.connect());
    holder.create("s", r#"{"gapless": true}"#);
    for client in [&mut holder, &mut waiter] {
        client.run("START TRANSACTION WITH CONSISTENT SNAPSHOT");
    }
    assert_eq!([database.connect().next_for("s", "k"), holder.next_for("s", "k")], [1, 2]);
    let waiting = std::thread::spawn(move || waiter.next_for("s", "k"));
    database.wait_for_lock_waiters(1);
    assert_eq!(holder.next_for("s", "k"), 3);
    holder.run("COMMIT");
    assert_eq!(waiting.join().unwrap(), 4);
}

/// One draw for each of so many keys.
fn for_keys(name: &str, prefix: &str, count: usize) -> String {
    format!("SELECT seq_nextval_for('{name}', CONCAT('{prefix}', n)) FROM {}", many_rows(count))
}

#[test]
fn first_uses_in_one_sequence_hold_up_no_other() {
    for logging in ["ROW", "MIXED"] {
        let database = database();
        let [mut billing, mut shop] = [(); 2].map(|()| database.connect().never_wait());
        billing.create("monthly", r#"{"gapless": true, "reset": "monthly"}"#);
        billing.create("daily", r#"{"gapless": true, "reset": "daily"}"#);
        billing.run(&format!("SET binlog_format = {logging}; BEGIN; {}", for_keys("monthly", "", 3000)));
        billing.next("monthly");
        shop.run(&format!("SET binlog_format = {logging}"));
        assert_eq!(shop.rows::<i64>(&for_keys("daily", "", 300)), [1; 300]);
        assert_eq!(shop.next("daily"), 1);
    }
}

#[test]
fn transactions_that_open_different_counters_do_not_wait_for_each_other() {
    let database = database();
    let mut clients = [(); 2].map(|()| database.connect().never_wait());
    clients[0].create("s", r#"{"gapless": true, "reset": "monthly"}"#);
    // The keys are new in the first month, and have been used before in the second.
    for month in ["2030-01-01", "2030-02-01"] {
        for client in &mut clients {
            client.set_clock(month);
            client.run("SET binlog_format = ROW; BEGIN");
        }
        for prefix in ["a", "b"] {
            for (index, client) in clients.iter_mut().enumerate() {
                assert_eq!(client.rows::<i64>(&for_keys("s", &format!("{prefix}{index}-"), 200)), [1; 200]);
            }
        }
        clients.iter_mut().for_each(|client| client.run("COMMIT"));
    }
}

#[test]
fn a_caller_draws_again_after_a_savepoint_while_another_waits_for_the_same_new_key() {
    let database = database();
    let (mut holder, mut waiter) = (database.connect(), database.connect());
    holder.create("s", r#"{"gapless": true}"#);
    for client in [&mut holder, &mut waiter] {
        client.run("START TRANSACTION WITH CONSISTENT SNAPSHOT");
    }
    database.connect().next_for("s", "k");
    holder.run("SAVEPOINT p; SELECT seq_nextval_for('s', 'k'); ROLLBACK TO p");
    let waiting = std::thread::spawn(move || waiter.next_for("s", "k"));
    database.wait_for_lock_waiters(1);
    assert_eq!(holder.next_for("s", "k"), 2);
    holder.run("COMMIT");
    assert_eq!(waiting.join().unwrap(), 3);
}

#[test]
fn a_waiter_that_gave_up_holds_up_no_later_first_use() {
    let database = database();
    let [mut maker, mut quitter, mut later] = [(); 3].map(|()| database.connect());
    maker.create("s", r#"{"gapless": true}"#);
    maker.run("BEGIN; SELECT seq_nextval_for('s', 'k')");
    quitter.run("SET innodb_lock_wait_timeout = 1");
    assert_eq!(quitter.error("SELECT seq_nextval_for('s', 'k')").code, 1205);
    maker.run("ROLLBACK");
    // The client gives up long before this.
    later.run("SET innodb_lock_wait_timeout = 3600");
    assert_eq!(later.next_for("s", "k"), 1);
}

#[test]
fn transactions_that_open_interleaved_counters_do_not_wait_for_each_other() {
    let database = database();
    let mut clients = [(); 2].map(|()| database.connect().never_wait());
    clients[0].create("s", r#"{"gapless": true}"#);
    clients.iter_mut().for_each(|client| client.run("SET binlog_format = ROW; BEGIN"));
    // Enough to split pages, which turns a lock on a row into one on the gap before it.
    for key in 0..1200 {
        assert_eq!(clients[key % 2].number(&format!("SELECT seq_nextval_for('s', LEFT(SHA2({key}, 256), 32))")), 1);
    }
}

//! The tables stay small however many values are drawn, and clearing them holds up nobody.

use crate::common::*;

#[test]
fn old_tickets_go_and_the_newest_stays() {
    let database = database();
    let mut client = database.connect();
    client.create("s", "{}");
    let hundred = &format!("SELECT seq_nextval('s') FROM {}", many_rows(100));
    let drawn = database.at_once(4, |index, client| {
        let level = ["REPEATABLE READ", "READ COMMITTED", "SERIALIZABLE", "READ UNCOMMITTED"][index];
        client.run(&format!("SET SESSION TRANSACTION ISOLATION LEVEL {level}"));
        let mut values: Vec<i64> = Vec::new();
        for round in 0..30 {
            client.run("BEGIN");
            values.extend(client.rows::<i64>(hundred));
            client.run(if round % 3 == 0 { "ROLLBACK" } else { "COMMIT" });
        }
        values
    });
    assert_eq!(in_order(drawn.concat()), Vec::from_iter(1..=12_000));
    assert_eq!(client.next("s"), 12_001);
    let kept = client.number("SELECT COUNT(*) FROM seq_ticket_1");
    assert!(kept < 1500, "{kept} of 8000 tickets are left");

    // What a copy without AUTO_INCREMENT= comes to.
    client.run("ALTER TABLE seq_ticket_1 AUTO_INCREMENT = 1");
    assert_eq!(client.next("s"), 12_002);
}

#[test]
fn open_transactions_that_have_swept_hold_up_nobody() {
    let database = database();
    database.connect().create_kinds();
    let mut clients: Vec<Client> = (0..4).map(|_| database.connect().never_wait()).collect();
    for kind in ["standard", "cached", "sparse"] {
        let mut values: Vec<i64> = Vec::new();
        for statement in ["BEGIN", "DO 0", "COMMIT; BEGIN", "ROLLBACK; BEGIN", "DO 0"] {
            for client in &mut clients {
                client.run(statement);
                values.extend(client.rows::<i64>(&format!("SELECT seq_nextval('{kind}') FROM {}", many_rows(400))));
            }
        }
        assert_no_repeats(kind, values);
    }
}

/// Rows that are taken back can leave a lock on their gap, where the lane below inserts.
#[test]
fn a_first_sweep_that_is_taken_back_holds_up_nobody() {
    let draws = format!("SELECT seq_nextval('s') FROM {}", many_rows(600));
    for level in ["REPEATABLE READ", "READ COMMITTED"] {
        let database = database();
        database.connect().create("s", "{}");
        database.connect().run("CREATE TABLE work (id BIGINT PRIMARY KEY); INSERT INTO work VALUES (0)");
        let mut clients = [(); 2].map(|()| database.connect().never_wait());
        let lanes = clients.each_mut().map(|client| {
            client.next("s");
            client.number("SELECT @seq_lane")
        });
        if lanes[0] > lanes[1] {
            clients.reverse();
        }
        let [below, above] = &mut clients;
        above.run(&format!("SET SESSION TRANSACTION ISOLATION LEVEL {level}"));

        above.run(&format!("BEGIN; INSERT INTO work VALUES (1); SAVEPOINT before_draws; {draws}"));
        assert_eq!(below.next("s"), 603, "{level}");
        above.run("ROLLBACK TO before_draws");
        assert_eq!(below.next("s"), 604, "{level}");
    }
}

#[test]
fn connections_that_come_and_go_reuse_their_rows() {
    // Lanes are shared by a whole server, so other tests would push this connection from lane to lane.
    let server = Server::start(&[]);
    let database = server.database();
    let mut client = database.connect();
    client.create("s", r#"{"cache": 2}"#);
    for _ in 0..50 {
        client.0.reset().unwrap();
        client.run(&format!("SELECT seq_nextval('s') FROM {}", many_rows(60)));
    }
    let kept = client.number("SELECT COUNT(*) FROM seq_ticket_1");
    assert!(kept < 750, "{kept} of 1500 tickets are left");
    assert_eq!(client.number("SELECT COUNT(block) FROM seq_lane"), 1);
    client.drop_sequence("s");
    assert_eq!(client.number("SELECT COUNT(block) FROM seq_lane"), 0);
}

//! A copy of a database goes on after every value that it holds.

use crate::common::*;

#[test]
fn a_value_that_only_rolled_back_draws_had_passed_stays_passed_in_a_copy() {
    for change in [
        "CALL seq_setval('#', 50)",
        r#"CALL seq_administer('import', '#', NULL, '{"options": {}, "rows": [{"row": 0, "value": 51}]}', 0, FALSE, @outcome)"#,
    ] {
        let (database, copy) = (database(), empty_database());
        let mut client = database.connect();
        let kinds = client.create_kinds();
        for kind in kinds {
            client.run(&format!("BEGIN; SELECT seq_nextval('{kind}') FROM {}; ROLLBACK", many_rows(99)));
            client.run(&change.replace('#', kind));
        }
        // Like a replica, this copy knows nothing of tickets that were rolled back.
        Dump::of(shared_server(), &database).without_auto_increment().restore(shared_server(), &copy);
        let mut client = copy.connect();
        kinds.into_iter().for_each(|kind| assert!(client.next(kind) > 50, "{kind}: {change}"));
    }
}

#[test]
fn a_dump_made_under_load_restores_under_another_name() {
    let server = shared_server();
    let original = server.database();
    original.connect().create_orders();
    let mut dump = None;
    let order = |caller, client: &mut Client| client.try_order(caller).map(|()| 0);
    let action = || {
        let counters = "SELECT COUNT(DISTINCT counter) FROM orders";
        wait_until("every counter is in use", || original.connect().one::<usize>(counters) == COUNTERS.len());
        dump = Some(Dump::of(server, &original));
    };
    while_calling(&original.url, 2 * COUNTERS.len(), order, action).all_succeeded();
    let dump = dump.unwrap();
    // A copy whose routines or views still named the original would now fail.
    server.connect().run(&format!("DROP DATABASE {}", original.name));

    for dump in [dump.without_auto_increment(), dump] {
        let copy = server.empty_database();
        dump.restore(server, &copy);
        let mut client = copy.connect();
        let newest = "SELECT MAX(value) FROM orders WHERE counter = '#'";
        for (counter, call) in COUNTERS {
            let last = client.number(&newest.replace('#', counter));
            client.run("BEGIN");
            assert!(client.number(&format!("SELECT {call}")) > last, "{counter}");
            client.run("ROLLBACK");
        }
        client.place_orders(10);
        client.assert_gapless_orders();
        assert_eq!(client.number("SELECT COUNT(*) FROM seq_sequences WHERE NOT damaged"), 4);
        copy.seqdb(&["migrate", "--check"]).ok();
    }
}

/// Gives the values from before and after. The dump is made when the table is at its emptiest.
pub fn strip_a_dump_just_after_a_sweep(server: &Server, original: &Database) -> Vec<i64> {
    let mut client = original.connect();
    client.create("standard", "{}");
    let (mut values, mut most_rows) = (Vec::new(), 0);
    loop {
        values.push(client.next("standard"));
        let rows = client.number("SELECT COUNT(*) FROM seq_ticket_1");
        if rows < most_rows {
            break;
        }
        assert!(values.len() < 5000, "no sweep came");
        most_rows = rows;
    }
    let copy = server.empty_database();
    Dump::of(server, original).without_auto_increment().restore(server, &copy);
    values.extend(copy.connect().take("standard", 3));
    values
}

#[test]
fn the_kept_ticket_carries_the_counter_when_auto_increment_is_stripped() {
    assert_no_repeats("standard", strip_a_dump_just_after_a_sweep(shared_server(), &database()));
}

#[test]
fn a_data_folder_upgraded_from_8_0_to_8_4_carries_on() {
    let mut server = Server::start_flavor("mysql-8.0", &SMALL);
    let database = server.database();
    database.connect().create_orders();
    database.seqdb(&["migrate"]).ok();
    database.connect().place_orders(40);

    server.shut_down();
    server.flavor = "mysql-8.4".into();
    server.run();

    let mut client = database.connect();
    assert!(client.text("SELECT VERSION()").starts_with("8.4."));
    client.place_orders(20);
    client.alter("standard", r#"{"increment": 2}"#);
    client.place_orders(20);
    client.assert_gapless_orders();
    database.seqdb(&["migrate", "--check"]).ok();
}

//! Lost commits take their values back with them, and `seqdb advance` mends that.

use crate::common::*;

fn draw_from_each(client: &mut Client) -> [i64; 5] {
    COUNTERS.map(|(_, call)| client.number(&format!("SELECT {call}")))
}

/// Gives each counter's last value.
fn make_commits_to_lose(client: &mut Client) -> [i64; 5] {
    client.place_orders(20);
    assert_eq!(client.next_for("gapless", "late"), 1);
    draw_from_each(client)
}

/// Follows the runbook in docs/recovery.md.
fn mend(database: &Database, client: &mut Client, lost: [i64; 5]) {
    for (value, last) in draw_from_each(client).into_iter().zip(lost) {
        assert!(value <= last, "nothing was lost");
    }
    database.seqdb(&["advance", "--all", "--by", "100", "--gapless", "advance"]).ok();
    for (value, last) in draw_from_each(client).into_iter().zip(lost) {
        assert!(value > last, "{value} is not past {last}");
    }

    // The database has no trace of a key that was first used in the lost commits.
    assert_eq!(client.number("SELECT COUNT(*) FROM seq_counters WHERE counter_key = 'late'"), 0);
    database.seqdb(&["setval", "gapless", "1", "--key", "late"]).ok();
    assert_eq!(client.next_for("gapless", "late"), 2);
}

#[test]
fn an_asynchronous_failover_is_mended() {
    let mut pair = Pair::start("ROW");
    let database = pair.primary().database();
    let mut client = database.connect();
    client.create_orders();
    client.place_orders(3);
    pair.cut_off_replica();
    let lost = make_commits_to_lose(&mut client);

    pair.fail_over();
    let promoted = Database::at(pair.primary(), &database.name);
    mend(&promoted, &mut promoted.connect(), lost);
}

#[test]
fn an_old_backup_is_mended_under_an_open_connection() {
    let database = database();
    let mut client = database.connect();
    client.create_orders();
    client.place_orders(3);
    let backup = Dump::of(shared_server(), &database);
    let lost = make_commits_to_lose(&mut client);

    backup.restore(shared_server(), &database);
    mend(&database, &mut client, lost);
}

//! The tests can fail: with a safeguard cut out of the routines, the same scenarios repeat a value.

use seqdb::install::script;
use seqdb::schema::Release;

use super::{copies, replication};
use crate::common::*;

fn install_edited(server: &Server, safeguard: &str, replacement: &str) -> Database {
    let statements = script::statements(&Release::current(), 8);
    assert!(statements.iter().any(|statement| statement.contains(safeguard)), "the routines lack '{safeguard}'");
    let database = server.empty_database();
    let mut client = database.connect();
    for statement in statements {
        client.run(&statement.replace(safeguard, replacement));
    }
    database
}

#[track_caller]
fn assert_repeats(values: Vec<i64>) {
    let values = in_order(values);
    assert!(values.windows(2).any(|pair| pair[0] == pair[1]), "no value came twice: {values:?}");
}

#[test]
fn without_the_lease_check_a_promoted_replica_repeats_a_block() {
    let mut pair = Pair::start("ROW");
    let database = install_edited(
        pair.primary(),
        "INTO v_block FROM seq_lane",
        "INTO v_block FROM (SELECT v_lane AS lane, v_id AS subject, v_epoch AS block, 100 AS block_end) AS always",
    );
    assert_repeats(replication::roll_back_a_block_and_promote(&mut pair, &database));
}

#[test]
fn without_the_kept_ticket_a_stripped_dump_repeats_values() {
    let database = install_edited(shared_server(), "AND ticket < v_ticket", "AND ticket <= v_ticket");
    assert_repeats(copies::strip_a_dump_just_after_a_sweep(shared_server(), &database));
}

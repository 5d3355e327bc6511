//! A file, an import or a change gives callers no error, and holds up only those of one sequence.

use std::time::Duration;

use crate::common::*;

/// 1,024 rows, which is more than one part.
const MANY_KEYS: &str = "WITH RECURSIVE digits (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM digits WHERE n < 31)
    SELECT 'invoice' AS name, a.n * 32 + b.n AS `key`, 50 AS start FROM digits AS a, digits AS b ORDER BY 2";

#[test]
fn a_file_changes_two_sequences_that_callers_draw_in_either_order() {
    let database = database();
    database.connect().run("CALL seq_create('a', NULL); CALL seq_create('b', '{\"gapless\": true}')");
    database.write_file("seqdb.toml", "[sequences.a]\nmax = 999999\n[sequences.b]\ngapless = true\nmax = 999999");
    let call = |index: usize, client: &mut Client| {
        let [first, second] = if index.is_multiple_of(2) { ["a", "b"] } else { ["b", "a"] };
        client.try_run(&format!("BEGIN; SELECT seq_nextval('{first}')"))?;
        std::thread::sleep(Duration::from_millis(5));
        let value = client.try_number(&format!("SELECT seq_nextval('{second}')"))?;
        client.try_run("COMMIT").map(|()| value)
    };
    while_calling(&database.url, 8, call, || _ = database.seqdb(&["migrate"]).ok().says("altered b")).all_succeeded();
}

#[test]
fn a_file_that_waits_for_one_sequence_holds_no_other() {
    let database = database();
    let (mut holder, mut caller) = (database.connect(), database.connect().never_wait());
    holder.run("CALL seq_create('live', NULL); CALL seq_create('held', NULL); BEGIN; SELECT seq_nextval('held')");
    let additions: String = (0..150).map(|index| format!("[sequences.n{index}]\nsparse = true\n")).collect();
    database.write_file("seqdb.toml", format!("[sequences.live]\nincrement = 5\n{additions}[sequences.held]\nmax = 9"));
    std::thread::scope(|scope| {
        let migration = scope.spawn(|| database.seqdb(&["migrate", "--lock-wait", "120"]));
        database.wait_for_lock_waiters(1);
        assert_eq!((caller.take("live", 2), caller.next("n149")), (vec![1, 6], 1));
        holder.run("COMMIT");
        migration.join().unwrap().ok().says("altered held");
    });
}

#[test]
fn a_half_imported_sequence_refuses_draws_until_the_next_run_finishes_it() {
    let database = database();
    let mut client = database.connect();
    client.run(
        "CREATE TRIGGER full_disk BEFORE INSERT ON seq_counter FOR EACH ROW
         IF NEW.counter_key = '1023' THEN SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'disk full'; END IF",
    );
    database.seqdb(&["import", "--query", MANY_KEYS]).refuses("after 1 of 2 parts");
    assert_eq!(client.number("SELECT importing FROM seq_sequences"), 1);
    client.is_refused("SELECT seq_nextval_for('invoice', 1023)", UNSAFE, "import");

    client.run("DROP TRIGGER full_disk");
    database.seqdb(&["import", "--query", MANY_KEYS]).ok();
    assert_eq!(["0", "1023", "new"].map(|key| client.next_for("invoice", key)), [50, 50, 1]);
}

#[test]
fn an_open_change_holds_up_no_first_use_in_a_neighbouring_sequence() {
    let database = database();
    let (mut admin, mut caller) = (database.connect(), database.connect().never_wait());
    ["a", "b", "c"].into_iter().for_each(|name| admin.create(name, r#"{"gapless": true, "reset": "yearly"}"#));
    let names: Vec<String> = admin.rows("SELECT name FROM seq_definition ORDER BY id");
    for (round, change) in [
        "advance('#', 5)",
        r#"alter('#', '{"max": 99}')"#,
        r#"alter('#', '{"restart": 5, "all_keys": true}')"#,
        "drop('#')",
    ]
    .into_iter()
    .enumerate()
    {
        admin.run(&format!("BEGIN; CALL seq_{}", change.replace('#', &names[1])));
        // Each new row is the last of the sequence before, or the first of the one after.
        assert_eq!(caller.next_for(&names[0], &format!("z{round}")), 1, "{change}");
        caller.run(&format!("CALL seq_setval_on('{}', 'a', '{}-01-01', 5)", names[2], 2010 - round));
        admin.run("COMMIT");
    }
    assert_eq!(admin.number("SELECT COUNT(DISTINCT sequence_id) FROM seq_counter"), 2);
}

//! Doing what a refusal says repeats no value, and moves nothing else.

use crate::common::*;

/// Draws a code from each of three counters.
fn draw(client: &mut Client, codes: &mut Vec<String>) {
    for (key, date) in [("big", "2026-01-01"), ("gone", "2026-01-01"), ("gone", "2025-01-01")] {
        let code = client.text(&format!("SELECT seq_nextcode_on('inv', '{key}', '{date}')"));
        assert!(!codes.contains(&code), "{code} came twice");
        codes.push(code);
    }
}

#[test]
fn each_remedy_for_a_gapless_sequence_is_safe() {
    let database = database();
    let (mut client, mut codes) = (database.connect(), Vec::new());
    let run = |line: &str| database.seqdb(&Vec::from_iter(line.split(' ')));
    let create = "create inv --gapless --reset yearly --since 2025-01-01 --format {key}/{yyyy}/{n} --max 50";
    run(&format!("{create} --start 13")).refuses("use min for every period, or setval for this one");
    run(&format!("{create} --min 13")).ok();
    draw(&mut client, &mut codes);

    for (refused, advice, remedy) in [
        ("alter inv --max 12 --min 1", "widen it", "alter inv --max 20"),
        ("setval inv 21", "at or below max", "alter inv --max 60"),
        ("advance inv --by 70", "widen its bounds", "alter inv --max 900"),
        ("advance --all --by 5", "--gapless keep", "advance --all --by 5 --gapless keep"),
        ("alter inv --reset monthly --format {key}/{yyyy}{mm}/{n}", "create a new sequence", "create inv2 --gapless"),
    ] {
        let said = run(refused).refuses(advice).stderr;
        assert!(!said.contains("alter --restart"), "{said}");
        run(remedy).ok();
        draw(&mut client, &mut codes);
    }
    assert_eq!(codes[15..], ["big/2026/18", "gone/2026/18", "gone/2025/18"], "a remedy left a gap");
}

#[test]
fn setval_mends_one_lost_counter_and_moves_no_other() {
    let database = database();
    let (mut client, mut codes) = (database.connect(), Vec::new());
    client
        .create("inv", r#"{"gapless": true, "reset": "yearly", "since": "2025-01-01", "format": "{key}/{yyyy}/{n}"}"#);
    (0..2).for_each(|_| draw(&mut client, &mut codes));
    client.run("DELETE FROM seq_counter WHERE counter_key = 'gone' AND period = '2025'");
    let import = "SELECT 'inv' AS name, 'gone' AS `key`, '2025-06-01' AS date, 1 AS start";
    database.seqdb(&["import", "--query", import]).refuses("doctor prints the setval");
    database.seqdb(&["setval", "inv", "2", "--key", "gone", "--on", "2025-06-01"]).ok().says("mended inv");
    draw(&mut client, &mut codes);
    assert_eq!(codes[6..], ["big/2026/3", "gone/2026/3", "gone/2025/3"]);
}

#[test]
fn a_mended_sequence_is_never_behind_its_last_known_position() {
    let mut client = database().connect();
    client.create("s", r#"{"start": 1000}"#);
    client.run("TRUNCATE seq_ticket_1");
    client.setval("s", 0);
    assert_eq!(client.next("s"), 1000);
}

#[test]
fn advance_takes_no_cycling_sequence_a_whole_lap() {
    let database = database();
    let mut client = database.connect();
    client.create("short", r#"{"max": 7, "cycle": true}"#);
    client.create("long", r#"{"max": 11, "cycle": true}"#);
    database.seqdb(&["advance", "--all", "--by", "10"]).ok().says("kept short");
    assert_eq!(["short", "long"].map(|name| client.next(name)), [1, 11]);
}

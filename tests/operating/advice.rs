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

/// The words of a message from `first` on, up to the word or the punctuation that ends its clause.
#[track_caller]
fn quoted<'a>(message: &'a str, first: &str) -> &'a str {
    let rest = &message[message.find(first).expect(message)..];
    let ends = [",", " (error", " and ", " prints ", " says ", "\n"].iter().filter_map(|end| rest.find(end));
    &rest[..ends.min().unwrap_or(rest.len())]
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

    // These messages give advice in words, since only the user knows the value.
    for (refused, advice, remedy) in [
        ("alter inv --max 12 --min 1", "widen it", "alter inv --max 20"),
        ("setval inv 21", "at or below max", "alter inv --max 60"),
        ("advance inv --by 70", "widen its bounds", "alter inv --max 900"),
        ("alter inv --reset monthly --format {key}/{yyyy}{mm}/{n}", "create a new sequence", "create inv2 --gapless"),
    ] {
        let said = run(refused).refuses(advice).stderr;
        assert!(!said.contains("alter --restart"), "{said}");
        run(remedy).ok();
        draw(&mut client, &mut codes);
    }
    // These print a flag, to add to the command that was refused.
    for (refused, first) in
        [("advance --all --by 5", "--gapless k"), ("alter inv --format {key}/{yyyy}/1{n}", "--force")]
    {
        let said = run(refused).exits(2).stderr;
        run(&format!("{refused} {}", quoted(&said, first))).ok();
        draw(&mut client, &mut codes);
    }
    assert_eq!(codes[18..], ["big/2026/119", "gone/2026/119", "gone/2025/119"], "a remedy left a gap");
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
    let refusals = [
        database.seqdb(&["import", "--query", import]).exits(2).stderr,
        client.error("SELECT seq_nextval_on('inv', 'gone', '2025-06-01')").message,
    ];
    for said in refusals {
        paste(&database, quoted(&said, "seqdb ")).exits(1).says("key 'gone' in 2025 is lost");
    }
    follow_doctor(&database, "2");
    draw(&mut client, &mut codes);
    assert_eq!(codes[6..], ["big/2026/3", "gone/2026/3", "gone/2025/3"]);
}

#[test]
fn a_mended_sequence_is_never_behind_its_last_known_position() {
    let database = database();
    let mut client = database.connect();
    client.create("s", r#"{"start": 1000}"#);
    client.run("TRUNCATE seq_ticket_1");
    follow_doctor(&database, "0");
    assert_eq!(client.next("s"), 1000);
}

#[test]
fn the_command_that_a_damaged_install_names_mends_it_and_moves_no_counter() {
    let database = database();
    let (mut client, mut codes) = (database.connect(), Vec::new());
    client
        .create("inv", r#"{"gapless": true, "reset": "yearly", "since": "2025-01-01", "format": "{key}/{yyyy}/{n}"}"#);
    for (damage, command) in [
        ("DROP VIEW seq_counters", "seqdb list"),
        ("CREATE OR REPLACE VIEW seq_sequences AS SELECT 1 AS name", "seqdb list"),
        ("DROP PROCEDURE seq_administer", "seqdb alter inv --max 900"),
        ("DROP TABLE seq_takeover", "seqdb doctor"),
    ] {
        draw(&mut client, &mut codes);
        client.run(damage);
        let refusal = paste(&database, command);
        let said = refusal.stderr + &refusal.stdout;
        let remedy = quoted(&said, "run seqdb ").trim_start_matches("run ");
        paste(&database, remedy.split(':').next().unwrap()).ok();
        paste(&database, command).ok();
    }
    assert_eq!(codes[9..], ["big/2026/4", "gone/2026/4", "gone/2025/4"]);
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

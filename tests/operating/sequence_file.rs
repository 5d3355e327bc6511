//! `seqdb.toml` is checked as a whole before it applies, and never moves a sequence back.

use crate::common::*;

const FILE: &str = r#"[sequences.robot_id]
min = 100_000_000
max = 999_999_999
cycle = true

[sequences.invoice]
format = "INV-{yyyy}-{n:6}"
gapless = true
reset = "yearly"
time_zone = "+08:00"
"#;

#[test]
fn the_file_creates_and_alters_but_never_drops_or_rewinds() {
    let database = database();
    let mut client = database.connect();
    database.write_file("seqdb.toml", FILE);
    database.seqdb(&["migrate", "--check"]).exits(1).says("create sequence robot_id");
    assert_eq!(client.number("SELECT COUNT(*) FROM seq_sequences"), 0);
    database.seqdb(&["migrate"]).ok().says("created invoice");
    assert_eq!(client.next("robot_id"), 100_000_000);

    database.write_file("other.toml", "[sequences.Robot_ID]\nstart = 1\nincrement = 10");
    database.seqdb(&["migrate", "--config", "other.toml", "--dry-run"]).ok().says("alter sequence");
    database.seqdb(&["migrate", "--config", "other.toml"]).ok();
    database.seqdb(&["migrate", "--config", "other.toml", "--check"]).ok();
    assert_eq!((client.next("robot_id"), client.next("invoice")), (100_000_010, 1));

    client.drop_sequence("invoice");
    database.seqdb(&["migrate"]).refuses("line 6: sequence 'invoice' was dropped");
    assert_eq!(client.next("robot_id"), 100_000_020);
}

#[test]
fn a_mistake_is_shown_with_its_line_and_changes_nothing() {
    let database = database();
    let too_many: String = (0..256).map(|index| format!("[sequences.n{index}]\n")).collect();
    for (mistake, causes) in [
        ("[sequences.x]\nincremnt = 2", ["line 12", "unknown field `incremnt`"]),
        ("[sequence.x]", ["line 11", "expected `sequences`"]),
        ("[sequences.x]\nstart = \"1\"", ["line 12", "expected i64"]),
        ("[sequences.x]\nmin = 5\nmax = 4", ["line 11", "below max"]),
        ("[sequences.INVOICE]", ["line 11", "letter case"]),
        (&too_many, ["257", "limit"]),
    ] {
        database.write_file("seqdb.toml", format!("{FILE}{mistake}"));
        for arguments in [&["migrate"][..], &["migrate", "--check"]] {
            database.seqdb(arguments).refuses(causes[0]).refuses(causes[1]);
        }
        assert_eq!(database.connect().number("SELECT COUNT(*) FROM seq_sequences"), 0);
    }
}

#[test]
fn a_change_that_is_blocked_is_left_for_the_next_run() {
    let database = database();
    let mut blocker = database.connect();
    blocker.run("CALL seq_create('held', '{}'); START TRANSACTION; SELECT seq_nextval('held')");
    database.write_file("seqdb.toml", "[sequences.fresh]\n[sequences.held]\ncache = 9");
    database.seqdb(&["migrate", "--lock-wait", "0"]).refuses("open transaction").refuses("stopped at 'held'");
    assert_eq!(database.connect().next("fresh"), 1);
    blocker.run("COMMIT");
    assert!(!database.seqdb(&["migrate"]).ok().says("altered held").stdout.contains("fresh"));
}

#[test]
fn files_as_people_save_them() {
    let database = database();
    database.write_file("SeqDB.toml", format!("\u{feff}{}", FILE.replace('\n', "\r\n").replace("yearly", "Yearly")));
    database.seqdb(&["migrate"]).ok().says("created invoice");
    database.write_file("seqdb.toml", FILE);
    database.seqdb(&["migrate", "--check"]).ok();
    database.write_file("seqdb.toml", FILE.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    database.seqdb(&["migrate"]).refuses("save it as UTF-8");
}

#[test]
fn the_checked_in_schema_matches_the_options() {
    let checked_in = std::fs::read_to_string(repository("seqdb.schema.json")).unwrap();
    let printed = Outcome::of(&mut tool(&["schema"])).ok().says("time_zone").stdout;
    assert!(checked_in == printed, "run: cargo run -q -- schema > seqdb.schema.json");
}

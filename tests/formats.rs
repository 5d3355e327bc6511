//! No change of format brings a code back, unless it comes with a restart.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use crate::common::*;

/// Whether the sequence `s` takes the format.
fn takes(client: &mut Client, format: &str) -> bool {
    let result = client.try_run(&format!(r#"CALL seq_alter('s', '{{"format": "{format}"}}')"#));
    result.inspect_err(|error| assert!(error.to_string().contains("could repeat a code"), "{format}: {error}")).is_ok()
}

#[test]
fn only_a_format_that_could_spell_an_old_code_is_refused() {
    let mut client = database().connect();
    let (up, down, signed) = (r#""min": 0"#, r#""increment": -1, "min": 1, "max": 99"#, r#""min": -9"#);
    let (keyed, daily) = (r#""gapless": true"#, r#""gapless": true, "reset": "daily""#);
    let zeros = "0".repeat(1990);
    for (options, old, new, taken) in [
        (up, "A1{n}", "A{n}", false),
        (up, "a1{n}", "A{n}", false),
        (up, "{n}-7", "7-{n}", false),
        (up, "{yyyy}{n}", "{yy}{n}", false),
        (up, "%Y1{n}😀", "%Y{n}😀", false),
        (up, &format!("{zeros}A1{{n}}"), &format!("{zeros}A{{n}}"), false),
        (down, "A{n}", "A1{n}", false),
        (signed, "A{n}", "A-{n}", false),
        (keyed, "{key}-{n}", "{n}-{key}", false),
        (keyed, "1{key}-{n}", "11{key}-{n}", false),
        (keyed, "{key}{n:6}", "{key}{n:5}", false),
        (keyed, "{key}{n:6}", "{key}1{n:6}", false),
        (daily, "{yyyy}{mm}{dd}-{n}", "{yyyy}{dd}{mm}-{n}", false),
        (up, "A1{n}", "B{n}", true),
        (up, "A{n}", "A{n:8}", true),
        (up, "A{n:8}", "A{n}", true),
        (up, "A{n}", "A-{n}", true),
        (up, "A2026{n}", "A2027{n}", true),
        (up, "A2026{n}", "A{yyyy}{n}", true),
        (up, "{n}", "{yyyy}{n:6}", true),
        (up, "{mm}{dd}-{n}", "{dd}{mm}-{n}", true),
        (keyed, "{key}-{n:6}", "{key}-{n:5}", true),
        (keyed, "{key}1{n:6}", "{key}2{n:6}", true),
        (keyed, "A-{n}", "A-{key}-{n}", true),
        (daily, "{yy}{mm}{dd}-{n}", "{yyyy}{mm}{dd}-{n:4}", true),
    ] {
        client.create("s", &format!(r#"{{{options}, "format": "{old}"}}"#));
        assert_eq!(takes(&mut client, new), taken, "{old} to {new} with {options}");
        assert_eq!(client.text("SELECT format FROM seq_sequences"), if taken { new } else { old });
        client.drop_sequence("s");
    }
}

#[test]
fn earlier_formats_count_until_the_whole_sequence_restarts() {
    let database = database();
    let mut client = database.connect();
    client.create("s", r#"{"gapless": true, "format": "A1{n}"}"#);
    assert_eq!(client.next_code("s"), "A11");
    assert!(["B{n}", "A1{n}", "C{n}"].iter().all(|format| takes(&mut client, format)));
    database.seqdb(&["alter", "s", "--restart", "1", "--key", "shop"]).ok();
    database.write_file("seqdb.toml", "[sequences.s]\ngapless = true\nformat = 'A{n}'");
    database.seqdb(&["migrate", "--dry-run"]).refuses("could repeat a code");
    database.seqdb(&["alter", "s", "--format", "A{n}", "--restart", "100"]).ok();
    assert!(takes(&mut client, "A{n:4}"));
    assert_eq!(client.next_code("s"), "A0100");

    client.drop_sequence("s");
    client.create("s", r#"{"min": -5, "format": "A{n}"}"#);
    assert_eq!(client.next_code("s"), "A-5");
    client.setval("s", 4);
    client.alter("s", r#"{"min": 1}"#);
    assert!(!takes(&mut client, "A-{n}"));

    client.drop_sequence("s");
    client.create("s", r#"{"format": "A{n}"}"#);
    client.alter("s", r#"{"format": "A-{n}", "min": -5}"#);
    assert_eq!(client.next_code("s"), "A-1");
}

fn random_format(random: &mut fastrand::Rng) -> String {
    let mut parts: Vec<&str> =
        (0..random.usize(..4)).map(|_| ["A", "-", "1", "1", "{dd}"][random.usize(..5)]).collect();
    parts.insert(random.usize(..=parts.len()), ["{n}", "{n:2}"][random.usize(..2)]);
    parts.concat()
}

fn codes(format: &str, values: &RangeInclusive<i64>) -> HashSet<String> {
    let spell = |value: i64, day: &str| {
        let padded = format!("{}{:02}", if value < 0 { "-" } else { "" }, value.abs());
        format.replace("{dd}", day).replace("{n}", &value.to_string()).replace("{n:2}", &padded)
    };
    values.clone().flat_map(|value| ["01", "11"].map(|day| spell(value, day))).collect()
}

#[test]
fn a_random_format_that_is_taken_spells_no_old_code() {
    let mut client = database().connect();
    let mut random = fastrand::Rng::with_seed(1);
    let (mut taken, mut repeating) = (0, 0);
    for (options, before, after) in [
        (r#""min": 0"#, 0..=10, 11..=1200),
        (r#""increment": -1, "min": 0, "max": 1200"#, 11..=1200, 0..=10),
        (r#""min": -120"#, -120..=0, 1..=120),
    ] {
        for _ in 0..15 {
            let old = random_format(&mut random);
            let old_codes = codes(&old, &before);
            client.create("s", &format!(r#"{{{options}, "format": "{old}"}}"#));
            for _ in 0..20 {
                let new = random_format(&mut random);
                let repeats = !old_codes.is_disjoint(&codes(&new, &after));
                client.run("BEGIN");
                let is_taken = takes(&mut client, &new);
                client.run("ROLLBACK");
                assert!(!(is_taken && repeats), "{old} to {new} with {options}");
                taken += usize::from(is_taken);
                repeating += usize::from(repeats);
            }
            client.drop_sequence("s");
        }
    }
    assert!(taken > 500 && repeating > 20, "of 900, {taken} were taken and {repeating} would repeat");
}

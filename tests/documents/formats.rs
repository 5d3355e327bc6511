//! No format gives a code twice, and no change of format brings one back.

use std::collections::HashMap;

use crate::common::*;

const KEYED: &str = r#""gapless": true"#;
const DAILY: &str = r#""gapless": true, "reset": "daily""#;

/// Whether the statement passes. If it does not, that must be for fear of a repeat.
fn passes(client: &mut Client, sql: &str) -> bool {
    let fears_a_repeat = |text: String| text.contains("could repeat a code") || text.contains("two keys one code");
    client.try_run(sql).inspect_err(|error| assert!(fears_a_repeat(error.to_string()), "{sql}: {error}")).is_ok()
}

fn creates(client: &mut Client, options: &str, format: &str) -> bool {
    passes(client, &format!(r#"CALL seq_create('s', '{{{options}, "format": "{format}"}}')"#))
}

fn takes(client: &mut Client, format: &str) -> bool {
    passes(client, &format!(r#"CALL seq_alter('s', '{{"format": "{format}"}}')"#))
}

#[test]
fn a_key_may_run_into_the_number_only_if_max_keeps_it_within_its_padding() {
    let mut client = database().connect();
    for (bounds, format, taken) in [
        (r#""min": 1"#, "{key}{n}", false),
        (r#""min": 1"#, "{n:6}{key}", false),
        (r#""min": 1"#, "{key}{yyyy}0{n:6}", false),
        (r#""min": 1"#, "{n}{luhn}{key}", false),
        (r#""max": 1000"#, "{key}{n:3}", false),
        (r#""min": -5, "max": 9"#, "{key}{n:3}", false),
        (r#""min": -5"#, "{key}-{n}", false),
        (r#""min": -5"#, "{n}-{key}", true),
        (r#""min": 1"#, "{key}{mon}{n}", true),
        (r#""min": 1"#, "{key}-{yyyy}{n}", true),
        (r#""max": 9"#, "{key}{n}", true),
        (r#""max": 999"#, "{key}{n:3}", true),
    ] {
        client.run("BEGIN");
        assert_eq!(creates(&mut client, &format!("{KEYED}, {bounds}"), format), taken, "{format} with {bounds}");
        client.run("ROLLBACK");
    }
    client.create("s", r#"{"gapless": true, "format": "{key}{n:3}", "max": 999}"#);
    for change in [r#""max": 1000"#, r#""max": null, "restart": 1"#, r#""format": "{key}{n}", "force_format": true"#] {
        client.is_refused(&format!("CALL seq_alter('s', '{{{change}}}')"), BAD_ARGUMENT, "two keys one code");
    }
}

#[test]
fn a_two_digit_year_cannot_reach_back_a_century() {
    let mut client = database().connect();
    let options = r#""gapless": true, "reset": "yearly", "since": "1900-01-01""#;
    for format in ["{yy}-{n}", "{fy:2}-%Y{n}"] {
        let sql = format!(r#"CALL seq_create('s', '{{{options}, "format": "{format}"}}')"#);
        client.is_refused(&sql, BAD_ARGUMENT, "two-digit year");
    }
    assert!(creates(&mut client, options, "{yyyy}-{n}"));
    client.is_refused(r#"CALL seq_alter('s', '{"format": "A{yy}-{n}"}')"#, BAD_ARGUMENT, "two-digit year");
    client.alter("s", r#"{"format": "A{yy}-{n}", "since": "2020-01-01"}"#);
    client.is_refused(r#"CALL seq_alter('s', '{"since": "1920-01-01"}')"#, BAD_ARGUMENT, "two-digit year");
}

#[test]
fn a_new_format_is_refused_if_a_code_could_fit_an_earlier_one_too() {
    let mut client = database().connect();
    let (up, signed, bounded) = (r#""min": 0"#, r#""min": -9"#, r#""gapless": true, "max": 999"#);
    let long = "x".repeat(1990);
    for (options, old, new, taken) in [
        (up, "A1{n}", "A{n}", false),
        (up, "a1{n}", "Á{n} ", false),
        (up, "{n}-7", "7-{n}", false),
        (up, "{yyyy}{n}", "{yy}{n}", false),
        (up, "A{n}", "A{n}{luhn}", false),
        (up, "JAN1{n}", "{mon}{n}", false),
        (up, "%Y1{n}😀", "%Y{n}😀", false),
        (up, &format!("{long}1{{n}}"), &format!("{long}{{n}}"), false),
        (signed, "A{n}", "A-{n}", false),
        (KEYED, "{key}-{n}", "{n}-{key}", false),
        (KEYED, "{key}-{n}", "INV-{key}-{n}", false),
        (KEYED, "INV-{n}", "{key}-{n}", false),
        (bounded, "{key}{n:6}", "{key}{n:5}", false),
        (DAILY, "{yyyy}{mm}{dd}-{n}", "{yyyy}{dd}{mm}-{n}", false),
        (up, "A1{n}", "B{n}", true),
        (up, "{n}", "d{n}", true),
        (up, "A{n}", "a{n:8}", true),
        (up, "A{n:8}", "A{n}", true),
        (up, "A{n}", "A-{n}", true),
        (up, "A2026{n}", "A{yyyy}{n}", true),
        (up, "A-{n}", "A-{yyyy}-{n}", true),
        (up, "{mm}{dd}-{n}", "{dd}{mm}-{n}", true),
        (up, &format!("{long}A{{n}}"), &format!("{long}B{{n}}"), true),
        (KEYED, "{key}-{n:6}", "{key}-{n:5}", true),
        (KEYED, "{key}-{n}", "{key}/{n}", true),
        (KEYED, "{key}-{n}", "{key}-{n}-", true),
        (KEYED, "A-{n}", "A-{key}-{n}", true),
        (bounded, "{key}1{n:6}", "{key}2{n:6}", true),
        (DAILY, "{yy}{mm}{dd}-{n}", "{yyyy}{mm}{dd}-{n:4}", true),
        (DAILY, "a{yy}{mm}{dd}-{n}", "A{yy}{mm}{dd}-{n:4}", true),
    ] {
        assert!(creates(&mut client, options, old));
        assert_eq!(takes(&mut client, new), taken, "{old} to {new} with {options}");
        assert_eq!(client.text("SELECT format FROM seq_sequences"), if taken { new } else { old });
        client.drop_sequence("s");
    }
}

#[test]
fn a_refusal_names_the_earlier_format_and_its_override_moves_no_counter() {
    let database = database();
    let mut client = database.connect();
    client.create("s", r#"{"gapless": true, "format": "%{{A1{n:2}"}"#);
    assert_eq!([client.next("s"), client.next_for("s", "shop"), client.next_for("s", "shop")], [1, 1, 2]);
    assert!(["B{n}", "%{{A1{n:2}", "C{n}"].iter().all(|format| takes(&mut client, format)));
    database.write_file("seqdb.toml", "[sequences.s]\ngapless = true\nformat = '%{{A{n}'");
    database.seqdb(&["migrate"]).refuses("a code of %{{A1{n:2}: if not, use seqdb alter --force-format");

    database.seqdb(&["alter", "s", "--format", "%{{A{n}", "--force-format"]).ok();
    database.seqdb(&["migrate", "--check"]).ok();
    client.alter("s", r#"{"max": 5000}"#);
    assert_eq!((client.next_code("s"), client.next_for("s", "shop")), ("%{A2".into(), 3));
    assert!(!takes(&mut client, "C1{n}"), "the override counts once");
}

#[test]
fn earlier_formats_count_with_their_own_sign_until_a_restart() {
    let mut client = database().connect();
    client.create("s", r#"{"min": -5, "format": "A{n}"}"#);
    assert_eq!(client.next_code("s"), "A-5");
    client.setval("s", 4);
    client.alter("s", r#"{"min": 1}"#);
    assert!(!takes(&mut client, "A-{n}"));
    client.alter("s", r#"{"format": "A-{n}", "restart": 100}"#);
    assert!(takes(&mut client, "A-{n:4}"));
    assert_eq!(client.next_code("s"), "A-0100");
}

#[test]
fn what_the_first_release_stored_goes_on_and_still_counts() {
    let database = database();
    let mut client = database.connect();
    client.create("s", r#"{"gapless": true}"#);
    client.run(
        "UPDATE seq_definition SET format = '{key}{n}', options = JSON_SET(options, '$.format', '{key}{n}'),
           code_pattern = CHAR(2, 1), past_patterns = CONCAT('+004%Y-1', CHAR(1), 'x', CHAR(10))",
    );
    database.write_file("seqdb.toml", "[sequences.s]\ngapless = true\nformat = '{key}{n}'\nmax = 5000");
    database.seqdb(&["migrate"]).ok();
    assert_eq!(client.text("SELECT seq_nextcode_for('s', 'a')"), "a1");
    client.is_refused(r#"CALL seq_alter('s', '{"format": "2027-{n}X"}')"#, BAD_ARGUMENT, "of {yyyy}-1{n:4}x:");
}

/// A key as its counter knows it, a period and a value.
type Draw = (String, &'static str, i64);

fn random_format(random: &mut fastrand::Rng, keyed: bool, resets: bool) -> String {
    let texts = ["a", "A", "-", "1", "1", "{mm}"];
    let mut parts = Vec::from_iter((0..random.usize(..3)).map(|_| texts[random.usize(..texts.len())]));
    let fields = [Some(["{n}", "{n:2}"][random.usize(..2)]), keyed.then_some("{key}"), resets.then_some("{yy}")];
    fields.into_iter().flatten().for_each(|field| parts.insert(random.usize(..=parts.len()), field));
    parts.concat()
}

/// Spells codes as a column without letter case holds them. Gives false at one that another draw has.
fn spell_all(format: &str, values: &[i64], resets: bool, codes: &mut HashMap<String, Draw>) -> bool {
    let keys: &[&str] =
        if format.contains("{key}") { &["1", "11", "a", "A", "a1", "1a", "a-", "-a", "aa", "1-"] } else { &[""] };
    for (key, (year, month)) in
        keys.iter().flat_map(|key| [("11", "01"), ("11", "11"), ("12", "11")].map(|it| (key, it)))
    {
        let dated = format.replace("{key}", key).replace("{yy}", year).replace("{mm}", month).to_lowercase();
        for &value in values {
            let padded = format!("{}{:02}", if value < 0 { "-" } else { "" }, value.abs());
            let code = dated.replace("{n}", &value.to_string()).replace("{n:2}", &padded);
            let draw = (key.to_lowercase(), if resets { year } else { "" }, value);
            if *codes.entry(code).or_insert(draw.clone()) != draw {
                return false;
            }
        }
    }
    true
}

#[test]
fn a_search_finds_no_code_twice_in_formats_that_are_taken() {
    let mut client = database().connect();
    let mut random = fastrand::Rng::with_seed(1);
    let (mut taken, mut repeating) = (0, 0);
    for _ in 0..120 {
        let (min, max) = [(0, 99), (0, 9999), (-99, 9999)][random.usize(..3)];
        let values = [-12, -11, -1, 0, 1, 2, 11, 12, 21, 101, 111, 112, 121, 1111];
        let values = Vec::from_iter(values.into_iter().filter(|value| (min..=max).contains(value)));
        let (keyed, resets) = (random.bool(), random.bool());
        let reset = if resets { r#""yearly""# } else { "null" };
        let options = format!(r#"{KEYED}, "min": {min}, "max": {max}, "reset": {reset}"#);

        client.run("BEGIN");
        let (mut codes, mut formats) = (HashMap::new(), Vec::new());
        for _ in 0..6 {
            let keyed = keyed && random.u8(..4) > 0;
            let format = random_format(&mut random, keyed, resets);
            let is_taken =
                if formats.is_empty() { creates(&mut client, &options, &format) } else { takes(&mut client, &format) };
            let mut with_it = codes.clone();
            let repeats = !spell_all(&format, &values, resets, &mut with_it);
            assert!(!(is_taken && repeats), "{format} after {formats:?} with {options}");
            taken += usize::from(is_taken);
            repeating += usize::from(repeats);
            if is_taken {
                codes = with_it;
                formats.push(format);
            }
        }
        client.run("ROLLBACK");
    }
    assert!(taken > 200 && repeating > 100, "of 720, {taken} were taken and {repeating} would repeat");
}

//! A document is numbered by its own date.

use crate::common::*;

/// Days counted one by one, so that nothing here shares a formula with the server or the tool.
#[derive(Clone, Copy)]
struct Day {
    year: i32,
    month: usize,
    day: u8,
    /// From Monday, 0.
    weekday: usize,
}

fn days_from_1996_to_2036() -> Vec<Day> {
    let mut days = Vec::new();
    for year in 1996..=2036 {
        let february = if year % 4 == 0 { 29 } else { 28 };
        for (month, length) in (1..).zip([31, february, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]) {
            // 1996 began on a Monday.
            (1..=length).for_each(|day| days.push(Day { year, month, day, weekday: days.len() % 7 }));
        }
    }
    days
}

/// A week belongs to the year of its Thursday, and is numbered by that year's Thursdays.
fn iso_week(days: &[Day], index: usize) -> (i32, usize) {
    let thursday = index + 3 - days[index].weekday;
    let year = days[thursday].year;
    (year, days[..=thursday].iter().filter(|day| day.year == year && day.weekday == 3).count())
}

/// Finds the check digits by trying each against the standard's own test of a whole number.
fn with_check(code: &str, field: &str) -> String {
    let digits = |text: &str| Vec::from_iter(text.chars().filter_map(|c| c.to_digit(10)));
    let passes_luhn = |whole: &String| {
        let doubled = [0, 2, 4, 6, 8, 1, 3, 5, 7, 9];
        let weigh = |(place, &digit): (usize, &u32)| if place % 2 == 1 { doubled[digit as usize] } else { digit };
        digits(whole).iter().rev().enumerate().map(weigh).sum::<u32>() % 10 == 0
    };
    let passes_mod97 = |whole: &String| digits(whole).iter().fold(0, |rest, digit| (rest * 10 + digit) % 97) == 1;
    match field {
        "luhn" => (0..=9).map(|check| format!("{code}{check}")).find(passes_luhn).unwrap(),
        _ => (2..=98).map(|check| format!("{code}{check:02}")).find(passes_mod97).unwrap(),
    }
}

#[test]
fn dates_weeks_and_check_digits_agree_with_a_count_of_days() {
    assert_eq!([with_check("7992739871", "luhn"), with_check("794", "mod97")], ["79927398713", "79444"]);
    let mut client = database().connect();
    client.set_clock("2030-06-01");
    client.run("SET lc_time_names = 'fr_FR', time_zone = '-11:00', default_week_format = 2");
    let (days, mut random) = (days_from_1996_to_2036(), fastrand::Rng::with_seed(1));
    let is_edge = |day: Day| matches!((day.month, day.day), (12, 28..) | (1, ..=4) | (2, 28..) | (3, 1) | (4, 5 | 6));
    let edges = Vec::from_iter((7..days.len() - 7).filter(|&index| is_edge(days[index])));
    let (mut weeks_53, mut leap_days) = (0, 0);

    for (reset, fiscal_start, check) in [
        ("weekly", (1, 1), "luhn"),
        ("yearly", (4, 6), "mod97"),
        ("yearly", (3, 1), "luhn"),
        ("monthly", (1, 1), "mod97"),
        ("daily", (1, 1), "luhn"),
    ] {
        let is_fiscal = fiscal_start != (1, 1);
        let fiscal =
            if is_fiscal { format!(r#""{:02}-{:02}""#, fiscal_start.0, fiscal_start.1) } else { "null".into() };
        let format = "{key} {yyyy}{yy}{mm}{dd}{mon} {iso_year}W{ww} {fy}{fy:2}{fy_end}{fy_end:2} {n:60}";
        client.create(
            "s",
            &format!(
                r#"{{"gapless": true, "reset": "{reset}", "fiscal_start": {fiscal}, "since": "1996-01-01",
                  "time_zone": "+13:00", "format": "{format}{{{check}}}"}}"#
            ),
        );
        let mut counters = std::collections::HashMap::new();
        client.run("BEGIN");
        for _ in 0..200 {
            let index =
                if random.u8(..4) > 0 { edges[random.usize(..edges.len())] } else { random.usize(7..days.len() - 7) };
            let (Day { year, month, day, .. }, (iso_year, week)) = (days[index], iso_week(&days, index));
            let fy = if (month, day) < fiscal_start { year - 1 } else { year };
            let fy_end = if is_fiscal { fy + 1 } else { fy };
            let period = match reset {
                "weekly" => (iso_year, week, 0),
                "monthly" => (year, month, 0),
                "daily" => (year, month, day),
                _ => (fy, 0, 0),
            };
            let number = counters.entry(period).and_modify(|number| *number += 1).or_insert(1);
            let name = &"JANFEBMARAPRMAYJUNJULAUGSEPOCTNOVDEC"[month * 3 - 3..month * 3];
            let [yy, fy2, end2] = [year, fy, fy_end].map(|year| year % 100);
            let code = format!(
                "k7 {year}{yy:02}{month:02}{day:02}{name} {iso_year}W{week:02} {fy}{fy2:02}{fy_end}{end2:02} {number:060}"
            );

            let arguments = format!("'s', 'k7', '{year}-{month}-{day}'");
            for call in [
                format!("seq_peek({arguments})"),
                format!("seq_nextcode_on({arguments})"),
                format!("seq_format({arguments}, {number})"),
            ] {
                assert_eq!(client.text(&format!("SELECT {call}")), with_check(&code, check), "{reset}: {call}");
            }
            weeks_53 += usize::from(week == 53);
            leap_days += usize::from((month, day) == (2, 29));
        }
        client.run("ROLLBACK; CALL seq_drop('s')");
    }
    assert!(weeks_53 > 20 && leap_days > 5, "{weeks_53} in week 53, {leap_days} on a leap day");
}

#[test]
fn a_date_lies_between_since_and_ten_years_ahead() {
    let mut client = database().connect();
    client.set_clock("2027-05-15");
    client.create("s", r#"{"gapless": true, "reset": "yearly", "fiscal_start": "04-06", "format": "{fy}-{n}"}"#);
    let on = |key: &str, date: &str| format!("SELECT seq_nextcode_on('s', '{key}', '{date}')");
    assert_eq!([client.text(&on("a", "2027-04-06")), client.text(&on("a", "2037-05-15"))], ["2027-1", "2037-1"]);
    client.is_refused(&on("a", "2037-05-16"), BAD_ARGUMENT, "years");
    for call in [
        "seq_nextval_on('s', 'a', '2027-04-05')",
        "seq_reserve_on('s', 'a', '2027-04-05', 2)",
        "seq_peek('s', 'a', '2027-04-05')",
    ] {
        client.is_refused(&format!("SELECT {call}"), BAD_ARGUMENT, "setval --on");
    }

    client.run("CALL seq_setval_on('s', 'a', '2026-12-31', 41)");
    assert_eq!(client.text(&on("a", "2027-04-05")), "2026-42");
    client.is_refused(&on("b", "2027-04-05"), BAD_ARGUMENT, "setval --on");
    client.alter("s", r#"{"since": "2027-01-01"}"#);
    assert_eq!(client.text(&on("b", "2027-04-05")), "2026-1");
}

#[test]
fn a_zero_date_or_a_huge_key_is_refused_in_plain_words_whatever_the_period() {
    let mut client = database().connect();
    let resets = [r#""yearly", "fiscal_start": "04-01""#, r#""yearly""#, r#""monthly""#, r#""weekly""#, "null"];
    for (name, reset) in resets.into_iter().enumerate() {
        let format = "{fy}-{iso_year}-{ww}-{mm}-{n}";
        client.create(&name.to_string(), &format!(r#"{{"gapless": true, "reset": {reset}, "format": "{format}"}}"#));
        client.run("SET sql_mode = ''");
        for (arguments, cause) in [("'', '0000-00-00'", "real date"), ("REPEAT('a', 70000), UTC_DATE()", "128")] {
            for call in ["seq_nextval_on(?)", "seq_nextcode_on(?)", "seq_peek(?)", "seq_format(?, 1)"] {
                let call = call.replace('?', &format!("'{name}', {arguments}"));
                client.is_refused(&format!("SELECT {call}"), BAD_ARGUMENT, cause);
            }
        }
    }
}

#[test]
fn a_bad_date_is_an_error_in_any_sql_mode_and_spends_nothing() {
    let database = database();
    let mut client = database.connect();
    client.create("s", r#"{"gapless": true, "format": "{yyyy}-{n}"}"#);
    for mode in ["", "ALLOW_INVALID_DATES", "TRADITIONAL"] {
        client.run(&format!("SET sql_mode = '{mode}'"));
        for date in ["NULL", "'0000-00-00'", "'2027-00-10'", "'2027-01-00'", "'2027-02-30'", "'soon'"] {
            for call in ["seq_nextval_on('s', '', ?)", "seq_nextcode_on('s', '', ?)", "seq_reserve_on('s', '', ?, 2)"] {
                let error = client.error(&format!("SELECT {}", call.replace('?', date)));
                assert!(error.message.contains("date"), "{call} with {date} in '{mode}': {error}");
            }
            if date != "NULL" {
                client.error(&format!("SELECT seq_peek('s', '', {date})"));
                client.error(&format!("SELECT seq_format('s', '', {date}, 1)"));
            }
        }
    }
    database.seqdb(&["next", "s", "--on", "2027-02-30"]).refuses("a date that exists");
    assert_eq!(
        database.seqdb(&["next", "s", "--on", "2024-02-29", "--code", "-n", "2"]).ok().stdout,
        "2024-1\n2024-2\n"
    );
    client.create("plain", "{}");
    client.is_refused("SELECT seq_nextval_on('plain', '', '2027-01-01')", BAD_ARGUMENT, "gapless");
    assert_eq!(client.text("SELECT seq_format('plain', '', NULL, 7)"), "7");
}

#[test]
fn keys_ignore_case_and_outer_spaces_unless_they_are_exact() {
    let database = database();
    let mut client = database.connect();
    for (name, exact, expected) in [
        ("folded", false, ["Acmé-1", "ACMÉ-2", "acmé-3", "Acme-1"]),
        ("exact", true, ["Acmé-1", "ACMÉ-1", " acmé -1", "Acme-1"]),
    ] {
        client.create(name, &format!(r#"{{"gapless": true, "format": "{{key}}-{{n}}", "exact_keys": {exact}}}"#));
        for (key, code) in ["Acmé", "ACMÉ", " acmé ", "Acme"].into_iter().zip(expected) {
            assert_eq!(client.text(&format!("SELECT seq_peek('{name}', '{key}', NULL)")), code);
            assert_eq!(client.text(&format!("SELECT seq_nextcode_on('{name}', '{key}', '2027-01-01')")), code);
        }
    }
    client.is_refused("SELECT seq_nextcode_for('folded', '  ')", BAD_ARGUMENT, "{key}");
    let listed = database.seqdb(&["list", "FOLDED", "--json"]).ok().json();
    assert_eq!(listed["exact_keys"], false);
    assert_eq!(
        serde_json::json!([listed["counters"][2]["key"], listed["counters"][2]["last_issued"]]),
        serde_json::json!(["acmé", 3])
    );
    database.seqdb(&["list", "nameless"]).refuses("no sequence 'nameless'");
}

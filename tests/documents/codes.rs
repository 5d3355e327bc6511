//! A code is never cut and never comes twice, across periods and time zones too.

use crate::common::*;

#[test]
fn a_format_shapes_the_code() {
    let mut client = database().connect();
    client.set_clock("2031-02-03 23:30:00");
    let long = "é".repeat(1990);
    for (options, expected) in [
        (r#""format": "{n:4}", "start": 9998"#, "9998 9999 10000"),
        (r#""format": "MAC{n:8}PCS", "start": 106, "cache": 2"#, "MAC00000106PCS MAC00000107PCS MAC00000108PCS"),
        (r#""format": "{n:3}", "min": -1, "sparse": true"#, "-001 000 001"),
        (r#""gapless": true"#, "1 2 3"),
        (r#""format": "{{{n}}}%Y%", "max": 2, "cycle": true"#, "{1}%Y% {2}%Y% {1}%Y%"),
        (r#""format": "发票😀''{n:0}""#, "发票😀'1"),
        (r#""format": "{yyyy}/{yy}/{mm}/{dd}/{n}""#, "2031/31/02/03/1"),
        (r#""format": "{dd}-{n}", "time_zone": "+08:00""#, "04-1"),
        (r#""format": "{n:21}", "min": -9223372036854775808"#, "-009223372036854775808"),
        (&format!(r#""format": "{long}{{n:100}}""#), &format!("{long}{:0100}", 1)),
    ] {
        client.create("s", &format!("{{{options}}}"));
        expected.split(' ').for_each(|code| assert_eq!(client.next_code("s"), code));
        client.drop_sequence("s");
    }

    client.create("s", r#"{"gapless": true, "exact_keys": true, "format": " {key}-{n:2} "}"#);
    client.is_refused("SELECT seq_nextcode('s')", BAD_ARGUMENT, "seq_nextcode_for");
    assert_eq!(client.next("s"), 1, "the refusal spent nothing");
    assert_eq!(client.text("SELECT seq_nextcode_for('s', '%Y{n}é ')"), " %Y{n}é -01 ");
}

#[test]
fn a_format_that_could_repeat_or_has_a_slip_is_refused() {
    let mut client = database().connect();
    for (format, reset, words) in [
        ("", "null", "put {n}"),
        ("{{n}}", "null", "put {n}"),
        ("{n}{n:2}", "null", "twice"),
        ("{N}", "null", "has {N}"),
        ("{n:101}", "null", "has {n:101}"),
        ("{n:-1}", "null", "has {n:-1}"),
        ("{n}{", "null", "double a brace"),
        ("{n}}", "null", "double a brace"),
        ("{n}\\\\t", "null", "control characters"),
        ("{n}", r#""yearly""#, "needs {yyyy}"),
        ("{{yyyy}}{n}", r#""yearly""#, "needs {yyyy}"),
        ("{mm}{n}", r#""monthly""#, "{yyyy} and {mm}"),
        ("{yyyy}{dd}{n}", r#""daily""#, "{mm} and {dd}"),
        ("{iso_year}{n}", r#""yearly""#, "needs {yyyy}"),
        ("{yyyy}{ww}{n}", r#""weekly""#, "{iso_year} and {ww}"),
        ("{yyyy}{n}", r#""yearly", "fiscal_start": "04-01""#, "needs {fy}"),
        ("{n}{luhn}{mod97}", "null", "two check digits"),
    ] {
        let options = format!(r#"{{"gapless": true, "format": "{format}", "reset": {reset}}}"#);
        client.is_refused(&format!("CALL seq_create('s', '{options}')"), BAD_ARGUMENT, words);
    }
    client.is_refused(r#"CALL seq_create('s', '{"format": "{key}{n}"}')"#, BAD_ARGUMENT, "add gapless");
    client.create("s", r#"{"gapless": true, "reset": "daily"}"#);
    client.is_refused("SELECT seq_nextcode('s')", BAD_ARGUMENT, "without a format");
    client.is_refused(r#"CALL seq_alter('s', '{"reset": "yearly"}')"#, BAD_ARGUMENT, "--restart");
}

#[test]
fn the_year_turns_once_in_the_sequences_zone() {
    let database = database();
    let mut clients = ["-11:00", "+13:00"].map(|zone| {
        let mut client = database.connect();
        client.run(&format!("SET time_zone = '{zone}'"));
        client
    });
    clients[0].create("s", r#"{"gapless": true, "reset": "yearly", "format": "{yyyy}-{n}", "time_zone": "+08:00"}"#);
    for (caller, time, expected) in [
        (0, "15:59:58", "2030-1"),
        (1, "15:59:59", "2030-2"),
        (0, "16:00:00", "2031-1"),
        (1, "15:59:59", "2030-3"),
        (1, "16:00:01", "2031-2"),
    ] {
        clients[caller].set_clock(&format!("2030-12-31 {time}"));
        assert_eq!(clients[caller].next_code("s"), expected);
    }
}

#[test]
fn each_period_and_key_starts_afresh() {
    let mut client = database().connect();
    for (reset, expected) in [("daily", [5, 6, 5, 5, 5]), ("monthly", [5, 6, 7, 5, 5]), ("yearly", [5, 6, 7, 8, 5])] {
        client.set_clock("2030-01-01");
        client.create(reset, &format!(r#"{{"gapless": true, "reset": "{reset}", "min": 5}}"#));
        let times = ["2030-01-01 00:00:00", "2030-01-01 23:59:59", "2030-01-02", "2030-02-02", "2031-02-02"];
        for (time, value) in times.into_iter().zip(expected) {
            client.set_clock(time);
            assert_eq!([client.next(reset), client.next_for(reset, "shop")], [value; 2], "{reset} at {time}");
        }
        client.setval(reset, 100);
        assert_eq!(client.next(reset), 101);
        client.set_clock("2032-01-01");
        client.run(&format!("CALL seq_advance('{reset}', 10)"));
        assert_eq!([client.next(reset), client.next_for(reset, "shop")], [15, 15]);
        client.set_clock("2033-01-01");
        assert_eq!(client.next(reset), 5);
        client.alter(reset, r#"{"reset": null, "restart": 200, "all_keys": true}"#);
        assert_eq!([client.next(reset), client.next_for(reset, "shop")], [200, 200]);
    }
}

#[test]
fn a_refused_code_draws_nothing_even_where_a_function_catches_the_error() {
    let mut client = database().connect();
    client.create("bare", r#"{"gapless": true, "reset": "yearly"}"#);
    client.create("keyed", r#"{"gapless": true, "format": "{key}-{n}"}"#);
    client.run(
        "CREATE FUNCTION fall_back(p_name TEXT) RETURNS TEXT READS SQL DATA BEGIN
           DECLARE v_code TEXT;
           DECLARE CONTINUE HANDLER FOR SQLSTATE '22023' BEGIN END;
           SET v_code = seq_nextcode(p_name);
           SET v_code = seq_nextcode_for(p_name, ' ');
           RETURN IFNULL(v_code, seq_nextval(p_name));
         END",
    );
    for name in ["bare", "keyed"] {
        assert_eq!([(); 3].map(|()| client.text(&format!("SELECT fall_back('{name}')"))), ["1", "2", "3"]);
    }
}

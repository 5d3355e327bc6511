//! Only a restart takes a sequence back, and a change happens as a whole or not at all.

use crate::common::*;

#[test]
fn create_refuses_options_that_make_no_sense() {
    let mut client = database().connect();
    for (options, words) in [
        ("[]", "JSON object"),
        ("{start: 1}", "JSON object"),
        (r#"{"strat": 1}"#, "no option 'strat'"),
        (r#"{"Start": 1}"#, "no option 'Start'"),
        (r#"{"start ": 1}"#, "no option"),
        (r#"{"": 1}"#, "no option"),
        (r#"{"start": 1.5}"#, "64-bit integer"),
        (r#"{"start": "ten"}"#, "64-bit integer"),
        (r#"{"start": "1\\n"}"#, "64-bit integer"),
        (r#"{"start": true}"#, "64-bit integer"),
        (r#"{"start": [1]}"#, "64-bit integer"),
        (r#"{"max": 9223372036854775808}"#, "64-bit integer"),
        (r#"{"min": -9223372036854775809}"#, "64-bit integer"),
        (r#"{"cycle": "yes"}"#, "true or false"),
        (r#"{"format": 5}"#, "a string"),
        (r#"{"restart": 5}"#, "only through alter"),
        (r#"{"increment": 0}"#, "other than 0"),
        (r#"{"min": 5, "max": 5}"#, "below max"),
        (r#"{"increment": -1, "min": 20}"#, "below max (-1)"),
        (r#"{"max": -20}"#, "min (1)"),
        (r#"{"start": 0}"#, "at or above min (1)"),
        (r#"{"start": 10, "increment": -1}"#, "at or below max (-1)"),
        (r#"{"cache": 0}"#, "cache from 1"),
        (r#"{"cache": 2147483648}"#, "cache from 1"),
        (r#"{"gapless": true, "sparse": true}"#, "choose one"),
        (r#"{"gapless": true, "cache": 2}"#, "choose one"),
        (r#"{"sparse": true, "cycle": true}"#, "choose one"),
        (r#"{"sparse": true, "max": 99}"#, "choose one"),
        (r#"{"sparse": true, "increment": -1, "min": -99}"#, "choose one"),
        (r#"{"reset": "daily"}"#, "add gapless"),
        (r#"{"gapless": true, "reset": "hourly"}"#, "daily, weekly, monthly or yearly"),
        (r#"{"gapless": true, "reset": "yearly", "start": 413}"#, "use min for every period, or setval"),
        (r#"{"gapless": true, "reset": "monthly", "fiscal_start": "04-01"}"#, "only with a yearly reset"),
        (r#"{"gapless": true, "reset": "yearly", "fiscal_start": "02-29"}"#, "such as 04-01"),
        (r#"{"gapless": true, "reset": "yearly", "fiscal_start": "4-1"}"#, "such as 04-01"),
        (r#"{"gapless": true, "reset": "yearly", "since": "2026-02-29"}"#, "a date such as"),
        (r#"{"gapless": true, "since": "2026-01-01"}"#, "only with a reset"),
        (r#"{"key": "acme"}"#, "only through alter"),
        (r#"{"time_zone": "Mars/Olympus"}"#, "unknown to the server"),
        (r#"{"time_zone": "+25:00"}"#, "unknown to the server"),
        (r#"{"time_zone": ""}"#, "unknown to the server"),
        (r#"{"time_zone": "system"}"#, "not SYSTEM"),
    ] {
        client.is_refused(&format!("CALL seq_create('s', '{options}')"), BAD_ARGUMENT, words);
    }
    if is_mariadb() {
        client.is_refused(r#"CALL seq_create('s', '{"start": 5, "start": 9}')"#, BAD_ARGUMENT, "twice");
    }
    assert_eq!(client.number("SELECT COUNT(*) FROM seq_sequences"), 0);

    client.run(r#"CALL seq_create('a', NULL); CALL seq_create('b', ''); CALL seq_create('c', '{"max": null}')"#);
    client.run("CALL seq_create('d', JSON_OBJECT('start', 5, 'gapless', TRUE))");
    assert_eq!(["a", "b", "c", "d"].map(|name| client.next(name)), [1, 1, 1, 5]);
    client.is_refused("CALL seq_create('A', '{}')", BAD_ARGUMENT, "already exists");
    for call in ["alter('x', '{}')", "drop('x')", "setval('x', 1)", "setval_for('x', 'k', 1)", "advance('x', 1)"] {
        client.is_refused(&format!("CALL seq_{call}"), UNKNOWN, "'x' does not exist");
    }

    client.is_refused("CALL seq_administer('rename', 'a', NULL, NULL, NULL, FALSE, @outcome)", BAD_ARGUMENT, "action");

    (0..5).for_each(|index| client.create(&format!("s{index}"), "{}"));
    client.is_refused("CALL seq_create('late', '{}')", UNSAFE, "run seqdb migrate");
    client.drop_sequence("a");
    client.create("late", "{}");
    assert_eq!(client.take("late", 2), [1, 2]);
}

#[test]
fn alter_goes_on_from_the_last_value() {
    let mut client = database().connect();
    for (kind, option) in [KINDS[0], KINDS[3]] {
        let refused = |client: &mut Client, options: &str, words: &str| {
            client.is_refused(&format!("CALL seq_alter('{kind}', '{options}')"), BAD_ARGUMENT, words);
        };
        client.create(kind, &format!(r#"{{{option}, "start": 10}}"#));
        client.alter(kind, r#"{"increment": 5}"#);
        assert_eq!(client.take(kind, 2), [10, 15]);
        client.alter(kind, r#"{"increment": 2, "max": 20, "start": 1}"#);
        assert_eq!(client.take(kind, 2), [17, 19]);
        (0..3).for_each(|_| client.is_exhausted(kind));
        client.alter(kind, r#"{"max": 22}"#);
        assert_eq!(client.next(kind), 21);
        client.is_exhausted(kind);

        refused(&mut client, r#"{"max": 20}"#, "stands at 21");
        refused(&mut client, r#"{"min": 30, "max": 40}"#, "stands at 21");
        refused(&mut client, r#"{"increment": -1}"#, "--restart");
        refused(&mut client, r#"{"restart": 23}"#, "at or below max");
        refused(&mut client, r#"{"start": 0}"#, "at or above min");

        client.alter(kind, r#"{"cycle": true}"#);
        assert_eq!(client.take(kind, 2), [1, 3]);
        client.alter(kind, r#"{"cycle": false, "max": null}"#);
        assert_eq!(client.next(kind), 5);
        client.alter(kind, r#"{"restart": 2, "increment": -1}"#);
        assert_eq!(client.take(kind, 2), [2, 1]);
        client.is_exhausted(kind);
    }
}

#[test]
fn a_change_of_direction_keeps_the_default_bounds_of_the_old_one() {
    let mut client = database().connect();
    for increment in ["1", "null"] {
        client.create(increment, r#"{"increment": -1}"#);
        client.alter(increment, &format!(r#"{{"increment": {increment}, "restart": -2}}"#));
        assert_eq!(client.take(increment, 2), [-2, -1]);
        client.is_exhausted(increment);
    }
}

#[test]
fn any_kind_becomes_any_other() {
    let database = database();
    let (mut client, mut admin) = (database.connect(), database.connect());
    for (from, old) in KINDS {
        for (to, new) in KINDS {
            admin.create("s", &format!("{{{old}}}"));
            let last = client.take("s", 5)[4];
            let defaults = [r#""cache": null"#, r#""sparse": null"#, r#""gapless": null"#];
            let cleared: Vec<_> = defaults.into_iter().filter(|default| default[..6] != new[..6]).collect();
            admin.alter("s", &format!("{{{}, {new}}}", cleared.join(", ")));
            assert_eq!(admin.text("SELECT kind FROM seq_sequences"), to);
            assert_eq!(client.take("s", 2), [last + 1, last + 2], "{from} to {to}");
            admin.drop_sequence("s");
        }
    }
    assert_eq!(
        admin.number(
            "SELECT (SELECT COUNT(*) FROM seq_counter) + (SELECT COUNT(*) FROM seq_mark WHERE sequence_id <> 0)"
        ),
        0
    );
}

#[test]
fn setval_and_advance_move_only_forward() {
    let mut client = database().connect();
    for (kind, option) in KINDS {
        for sign in [1, -1] {
            client.create(kind, &format!(r#"{{{option}, "start": {}, "increment": {}}}"#, 10 * sign, 2 * sign));
            client.setval(kind, 0);
            client.setval(kind, 9 * sign);
            assert_eq!(client.next(kind), 10 * sign);
            client.setval(kind, 101 * sign);
            client.setval(kind, 50 * sign);
            assert_eq!(client.next(kind), 103 * sign);
            client.setval(kind, 103 * sign);
            assert_eq!(client.take(kind, 4), [105, 107, 109, 111].map(|value| value * sign));
            client.run(&format!("CALL seq_advance('{kind}', 10)"));
            assert_eq!(client.next(kind), 133 * sign);

            for call in [("setval", "NULL"), ("advance", "0"), ("advance", "NULL")] {
                client.is_refused(&format!("CALL seq_{}('{kind}', {})", call.0, call.1), BAD_ARGUMENT, kind);
            }
            client.is_refused(&format!("CALL seq_advance('{kind}', {})", i64::MAX), EXHAUSTED, "widen its bounds");
            client.setval(kind, if sign > 0 { i64::MAX } else { i64::MIN });
            client.is_exhausted(kind);
            client.run(&format!("CALL seq_advance('{kind}', 1)"));
            client.is_exhausted(kind);
            client.drop_sequence(kind);
        }
    }
    for (kind, option) in [KINDS[0], KINDS[3]] {
        client.create(kind, &format!(r#"{{{}, "max": 10, "cycle": true}}"#, option.replace("cycle", "sparse")));
        client.setval(kind, 10);
        assert_eq!(client.take(kind, 2), [1, 2]);
        client.run(&format!("CALL seq_advance('{kind}', 25)"));
        assert_eq!(client.next(kind), 8);
    }
}

#[test]
fn a_change_reaches_a_cached_block_behind_an_old_snapshot() {
    let database = database();
    let (mut client, mut admin) = (database.connect(), database.connect());
    for (options, change, expected) in [
        ("", "CALL seq_setval('s', 5000)", 5001),
        ("", "CALL seq_setval('s', 100)", 101),
        (r#", "max": 100"#, "CALL seq_setval('s', 50); CALL seq_setval('s', 20)", 51),
        (r#", "increment": 7"#, "CALL seq_setval('s', 20)", 22),
        (r#", "increment": -7, "max": 1"#, "CALL seq_setval('s', -13)", -20),
        ("", "CALL seq_setval('s', 1)", 2),
        (r#", "cycle": true"#, "CALL seq_setval('s', 50)", 101),
        ("", "CALL seq_advance('s', 7)", 108),
        ("", r#"CALL seq_alter('s', '{"increment": 10}')"#, 110),
        ("", r#"CALL seq_alter('s', '{"restart": 7}')"#, 7),
        ("", r#"CALL seq_drop('s'); CALL seq_create('s', '{"cache": 100}'); SELECT seq_nextval('s')"#, 101),
    ] {
        admin.create("s", &format!(r#"{{"cache": 100{options}}}"#));
        assert_eq!(client.next("s"), 1);
        client.run("START TRANSACTION WITH CONSISTENT SNAPSHOT");
        admin.run(change);
        assert_eq!(client.next("s"), expected, "{change}");
        client.run("COMMIT");
        admin.drop_sequence("s");
        client.is_refused("SELECT seq_nextval('s')", UNKNOWN, "'s'");
    }
}

#[test]
fn a_change_is_part_of_the_callers_transaction() {
    let mut client = database().connect();
    client.run("CREATE TABLE work (id INT AUTO_INCREMENT PRIMARY KEY) AUTO_INCREMENT = 77");
    for kind in client.create_kinds() {
        let before = client.next(kind);
        client.run("BEGIN");
        client.setval(kind, 5000);
        assert_eq!(client.next(kind), 5001);
        client.drop_sequence(kind);
        client.create("new", "{}");
        client.run("ROLLBACK");
        assert!((before + 1..100).contains(&client.next(kind)), "{kind}");
        client.is_refused("SELECT seq_nextval('new')", UNKNOWN, "new");
    }
    client.run("SET autocommit = 0; INSERT INTO work VALUES ()");
    client.is_refused("CALL seq_create('standard', '{}')", BAD_ARGUMENT, "exists");
    client.create("new", "{}");
    assert_eq!(client.one::<(i64, i64)>("SELECT MAX(id), LAST_INSERT_ID() FROM work"), (77, 77));
    client.run("ROLLBACK");
    client.is_refused("SELECT seq_nextval('new')", UNKNOWN, "new");
}

#[test]
fn an_alter_behind_a_long_transaction_lets_callers_through_and_gives_up() {
    let server = Server::start(&[]);
    let database = server.database();
    server.add_bystander();
    let (mut holder, mut caller, mut admin) = (database.connect(), database.connect(), database.connect());
    holder.create("s", "{}");
    holder.run("BEGIN; SELECT seq_nextval('s')");
    admin.run("SET innodb_lock_wait_timeout = 77");
    caller.run("SET innodb_lock_wait_timeout = 5");
    std::thread::scope(|scope| {
        let alter = r#"CALL seq_alter('s', '{"increment": 10}')"#;
        let admin = scope.spawn(|| admin.is_refused(alter, (1205, "HY000"), "held by an open transaction"));
        for expected in (2..).take_while(|_| !admin.is_finished()) {
            assert_eq!(caller.next("s"), expected);
            std::thread::sleep(std::time::Duration::from_millis(200));
        }
    });
    assert_eq!(admin.number("SELECT @@innodb_lock_wait_timeout"), 77);
}

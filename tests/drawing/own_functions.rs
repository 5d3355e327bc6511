//! A sequence with functions of its own keeps the promises of its kind, and every command knows it.

use mysql::prelude::Queryable;

use crate::common::*;

fn with_own_sequences() -> Database {
    let database = database();
    database.seqdb(&["create", "Plain", "--function", "--format", "P{n:3}"]).ok();
    database.seqdb(&["create", "cached", "--function", "--cache", "10"]).ok();
    database
}

fn own_objects(database: &Database) -> Vec<String> {
    let is_own = |name: &String| ["seq_own_", "seq_next_", "seq_range_"].iter().any(|it| name.starts_with(it));
    database.objects().into_iter().filter(is_own).collect()
}

#[test]
fn they_draw_and_everything_else_works_by_name() {
    let database = with_own_sequences();
    let (mut client, mut other) = (database.connect(), database.connect());
    let values: Vec<i64> = client.rows(&format!("SELECT seq_next_plain() FROM {}", many_rows(700)));
    assert_eq!(values, Vec::from_iter(1..=700));
    assert!(client.number("SELECT COUNT(*) FROM seq_own_plain") < 500, "nothing was swept");
    assert_eq!([client.number("SELECT seq_next_cached()"), other.number("SELECT seq_next_cached()")], [1, 11]);
    assert_eq!(client.one::<(i64, i64)>("SELECT seq_range_cached(4), seq_range_cached(6)"), (2, 21));
    assert_eq!([client.currval("PLAIN"), client.currval("cached")], [700, 26]);
    client.is_refused("SELECT seq_range_cached(11)", BAD_ARGUMENT, "cache of 10");
    client.is_refused("SELECT seq_range_cached(NULL)", BAD_ARGUMENT, "fewer than 1");

    other.run("CALL seq_setval('plain', 800); CALL seq_advance('cached', 5)");
    other.alter("plain", r#"{"increment": 2, "max": 804}"#);
    assert_eq!(client.text("SELECT seq_format('plain', '', NULL, seq_next_plain())"), "P802");
    assert_eq!(client.one::<(i64, i64)>("SELECT seq_next_plain(), seq_next_cached()"), (804, 36));
    client.is_refused("SELECT seq_next_plain()", EXHAUSTED, "max 804");
    other.alter("plain", r#"{"cache": 50, "max": null}"#);
    assert_eq!(
        client.one::<(i64, i64, i64)>("SELECT seq_next_plain(), seq_next_plain(), seq_next_plain()"),
        (806, 808, 810)
    );

    for (call, function) in [
        ("nextval('plain')", "seq_next_plain"),
        ("nextcode('plain')", "seq_next_plain"),
        ("reserve('plain', 99)", "seq_range_plain"),
    ] {
        client.is_refused(&format!("SELECT seq_{call}"), BAD_ARGUMENT, function);
    }
    assert_eq!(database.seqdb(&["next", "cached", "--count", "25"]).ok().stdout.lines().last(), Some("70"));
    assert_eq!(database.seqdb(&["next", "plain", "--code"]).ok().stdout, "P906\n");
    let listed = database.seqdb(&["list", "--json"]).ok().json();
    assert_eq!((&listed[0]["function"], &listed[0]["last_issued"]), (&true.into(), &75.into()));
    database.seqdb(&["advance", "--all", "--by", "5"]).ok();
    assert_eq!(client.number("SELECT seq_next_cached()"), 81);
    database.seqdb(&["doctor"]).ok();
    database.seqdb(&["migrate"]).ok().says("already up to date");
    database.seqdb(&["uninstall", "--yes"]).ok().says("Plain");
    assert_eq!(database.objects(), [""; 0]);
}

#[test]
fn a_rollback_an_unsafe_session_and_an_emptied_table_repeat_nothing() {
    let database = with_own_sequences();
    let mut client = database.connect();
    client.run("BEGIN; SELECT seq_next_plain(), seq_next_cached(); ROLLBACK");
    assert_eq!(client.one::<(i64, i64)>("SELECT seq_next_plain(), seq_next_cached()"), (2, 11));

    let first_ticket = client.number("SELECT base_ticket FROM seq_definition WHERE name = 'Plain'");
    client.run(&format!("SET insert_id = {first_ticket}"));
    client.is_refused("SELECT seq_next_plain()", UNSAFE, "insert_id");
    client.run("SET insert_id = 0; SELECT seq_next_plain(); SET sql_log_bin = 0");
    client.is_refused("SELECT seq_next_plain()", UNSAFE, "sql_log_bin");
    client.run("SET sql_log_bin = 1; TRUNCATE seq_own_plain");
    client.is_refused("SELECT seq_next_plain()", UNSAFE, "lost its counter");
    database.seqdb(&["doctor"]).exits(1).says("seqdb setval");
    client.setval("plain", 50);
    assert_eq!(client.number("SELECT seq_next_plain()"), 51);
}

#[test]
fn the_callers_last_insert_id_is_never_taken_for_a_ticket() {
    let database = with_own_sequences();
    database.seqdb(&["create", "laps", "--function", "--cache", "4", "--max", "10", "--cycle"]).ok();
    let mut client = database.connect();
    let ticket = client.number("SELECT base_ticket FROM seq_definition WHERE name = 'Plain'");
    for expected in 1..=3 {
        let mut client = database.connect();
        client.run(&format!("SELECT seq_next_cached(); DO LAST_INSERT_ID({ticket})"));
        assert_eq!(client.one::<(i64, i64)>("SELECT seq_next_plain(), LAST_INSERT_ID()"), (expected, ticket));
    }
    assert_eq!([(); 5].map(|()| client.number("SELECT seq_range_laps(3)")), [1, 5, 1, 5, 1]);

    client.run("SELECT seq_next_plain(); BEGIN");
    client.is_refused("SELECT seq_range_plain(2)", BAD_ARGUMENT, "cache of 1");
    assert_eq!(database.connect().never_wait().number("SELECT seq_next_plain()"), 5);
}

#[test]
fn open_transactions_that_have_drawn_hold_up_nobody() {
    let database = with_own_sequences();
    let mut clients = [(); 3].map(|()| database.connect().never_wait());
    for call in ["seq_next_plain()", "seq_next_cached()", "seq_range_cached(2)"] {
        let mut values: Vec<i64> = Vec::new();
        // The last is what a sweep does when it finds that the lane is no longer the connection's.
        for statement in ["BEGIN", "ROLLBACK; BEGIN", "COMMIT; BEGIN", "SET @seq_lane = NULL"] {
            for client in &mut clients {
                client.run(statement);
                values.extend(client.rows::<i64>(&format!("SELECT {call} FROM {}", many_rows(155))));
            }
        }
        assert_no_repeats(call, values);
    }
}

#[test]
fn a_setval_inside_a_block_and_both_ends_of_bigint_are_heeded() {
    let database = with_own_sequences();
    let (mut client, mut other) = (database.connect(), database.connect());
    assert_eq!(client.number("SELECT seq_next_cached()"), 1);
    other.setval("cached", 5);
    assert_eq!([(); 2].map(|()| client.number("SELECT seq_next_cached()")), [6, 7]);

    for (name, step, end) in
        [("plain", 1, i64::MAX), ("cached", 1, i64::MAX), ("plain", -1, i64::MIN), ("cached", -1, i64::MIN)]
    {
        let options = format!(
            r#"{{"increment": {step}, "min": {}, "max": {}, "restart": {}}}"#,
            i64::MIN,
            i64::MAX,
            end - 2 * step
        );
        other.alter(name, &options);
        let call = format!("SELECT seq_next_{name}()");
        assert_eq!([(); 3].map(|()| client.number(&call)), [end - 2 * step, end - step, end]);
        client.is_refused(&call, EXHAUSTED, &end.to_string());
        assert_eq!(client.currval(name), end);
    }
}

#[test]
fn only_the_tool_makes_moves_or_removes_them() {
    let database = with_own_sequences();
    let mut client = database.connect();
    client.create("pooled", "{}");
    for call in [
        r#"seq_create('new', '{"function": true}')"#,
        r#"seq_alter('pooled', '{"function": true}')"#,
        r#"seq_alter('plain', '{"function": false}')"#,
        "seq_drop('plain')",
    ] {
        client.is_refused(&format!("CALL {call}"), BAD_ARGUMENT, "seqdb command");
    }
    for name in ["a-b", "é", "x`; DROP TABLE seq_mark", &"n".repeat(51)] {
        database.seqdb(&["create", name, "--function"]).refuses("ASCII");
    }
    database.seqdb(&["create", "g", "--function", "--gapless"]).refuses("standard or cached");
    client.run("CREATE FUNCTION seq_next_mine() RETURNS INT NO SQL RETURN 7");
    database.seqdb(&["create", "mine", "--function"]).refuses("seq_next_mine, which seqdb did not make");
    client.run("DROP FUNCTION seq_next_mine");

    database.write_file("seqdb.toml", "[sequences.pooled]\nfunction = true");
    database.seqdb(&["migrate"]).refuses("seqdb alter --function");
    assert_eq!(client.take("pooled", 3), [1, 2, 3]);
    database.seqdb(&["alter", "pooled", "--function"]).refuses("--yes");
    for expected in [4, 6] {
        database.seqdb(&["alter", "pooled", "--function", "--yes"]).ok();
        client.is_refused("SELECT seq_currval('pooled')", NO_VALUE_YET, "pooled");
        assert_eq!(client.number("SELECT seq_next_pooled()"), expected);
        database.seqdb(&["alter", "pooled", "--function=false", "--yes"]).ok();
        client.is_refused("SELECT seq_currval('pooled')", NO_VALUE_YET, "pooled");
        assert_eq!(client.next("pooled"), expected + 1);
    }
    database.seqdb(&["drop", "plain", "--yes"]).ok();
    assert_eq!(own_objects(&database), ["seq_next_cached", "seq_own_cached", "seq_range_cached"]);
    database.seqdb(&["doctor"]).ok();
}

#[test]
fn migrate_repairs_them_and_their_grants_survive() {
    let database = database();
    let (user, url) = database.account("app");
    database.seqdb(&["grant", &user]).ok();
    let longest = "n".repeat(50);
    database
        .write_file("seqdb.toml", format!("[sequences.a]\nfunction = true\n[sequences.{longest}]\nfunction = true"));
    database.seqdb(&["migrate"]).ok();
    let (mut root, mut app) = (database.connect(), Client::connect(&url));
    assert_eq!(app.one::<(i64, i64)>(&format!("SELECT seq_next_a(), seq_next_{longest}()")), (1, 1));
    assert_eq!(database.seqdb_at(&url, &["next", "a"]).ok().stdout, "2\n");

    for (expected, damage) in (3..).zip([
        "DROP FUNCTION seq_next_a",
        "ALTER FUNCTION seq_next_a SQL SECURITY INVOKER COMMENT ''",
        "DROP PROCEDURE seq_draw_own",
    ]) {
        root.run(damage);
        assert!(Client::connect(&url).try_run("SELECT seq_next_a()").is_err(), "{damage}");
        database.seqdb(&["migrate", "--check"]).exits(1);
        database.seqdb(&["migrate"]).ok();
        assert!(app.number("SELECT seq_next_a()") >= expected, "{damage}");
    }
    root.run("DROP TABLE seq_own_a");
    database.seqdb(&["migrate"]).ok().says("lost: the position of sequence 'a'");
    app.is_refused("SELECT seq_next_a()", UNSAFE, "lost its counter");
}

#[test]
fn callers_meet_no_error_while_they_are_made_changed_and_replaced() {
    // A server of its own, where no other test's DDL uses up a prepared statement's tries.
    let server = Server::start(&[]);
    let database = server.database();
    database.seqdb(&["create", "busy", "--function"]).ok();
    let mut root = database.connect();
    let call = |index: usize, client: &mut Client| match index % 2 {
        0 => client.try_number("SELECT seq_next_busy()"),
        _ => client.0.exec_first("SELECT seq_next_busy()", ()).map(Option::unwrap),
    };
    let calls = while_calling(&database.url, 8, call, || {
        database.write_file(
            "seqdb.toml",
            String::from_iter((0..5).map(|n| format!("[sequences.n{n}]\nfunction = true\n"))),
        );
        database.seqdb(&["migrate"]).ok();
        for cache in [1, 3].repeat(10) {
            root.run(&format!(r#"CALL seq_advance('busy', 1); CALL seq_alter('busy', '{{"cache": {cache}}}')"#));
        }
        root.run("ALTER PROCEDURE seq_draw_own COMMENT 'seqdb version 1 checksum 0'");
        database.seqdb(&["migrate"]).ok().says("seq_draw_own");
    });
    assert_no_repeats("own function", calls.all_succeeded().values);
}

#[test]
fn an_import_and_a_rendered_file_make_them() {
    let database = database();
    let query =
        "SELECT 'a' AS name, 5 AS start, NULL AS `key` UNION ALL SELECT 'a-b', 6, NULL UNION ALL SELECT 'k', 7, 'shop'";
    for _ in 0..2 {
        database.seqdb(&["import", "--function", "--query", query]).ok();
    }
    let drawn = "SELECT seq_next_a(), seq_nextval('a-b'), seq_nextval_for('k', 'shop')";
    assert_eq!(database.connect().one::<(i64, i64, i64)>(drawn), (5, 6, 7));

    let fresh = empty_database();
    fresh.write_file("own.toml", "[sequences.Id]\nfunction = true\nstart = 9");
    let script = fresh.seqdb(&["render", "--config", "own.toml"]).ok().stdout;
    for expected in [9, 10] {
        fresh.source(shared_server(), &script).ok();
        assert_eq!(fresh.connect().number("SELECT seq_next_id()"), expected);
    }
    fresh.seqdb(&["migrate", "--check", "--config", "own.toml"]).ok();
    assert!(fresh.source(shared_server(), &fresh.seqdb(&["render"]).stdout).stderr.contains("own functions"));
}

#[test]
fn a_pool_that_grows_past_16_says_once_what_that_costs() {
    let database = database();
    let notes = [12, 18, 22].map(|count| {
        database.write_file("seqdb.toml", String::from_iter((0..count).map(|n| format!("[sequences.n{n}]\n"))));
        database.seqdb(&["migrate"]).ok().stderr.matches("--function").count()
    });
    assert_eq!(notes, [0, 1, 0]);
}

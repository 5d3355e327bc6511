//! After an import, seqdb goes on past everything that the old generator issued.

use super::takeover::G_SYS;
use crate::common::*;

/// The code block under a heading of the manual's page on taking over.
pub fn from_manual(heading: &str) -> String {
    let page = std::fs::read_to_string(repository("docs/takeover.md")).unwrap();
    let section = page.split_once(&format!("### {heading}\n")).expect(heading).1;
    section.split_once("```sql\n").unwrap().1.split_once("```").unwrap().0.into()
}

#[test]
fn g_sys_sequence_wraps_short_of_its_max() {
    let database = database();
    let mut client = database.connect();
    client.run(G_SYS);
    client.run("INSERT INTO g_sys_sequence VALUES ('near', 10, 20, 18, 1), ('over', 10, 20, 20, 5)");
    let import = ["import", "--from", "g-sys-sequence"];
    Outcome::of(database.command(&import).arg("--dry-run")).ok().says("current_value is 18");
    assert_eq!(client.number("SELECT COUNT(*) FROM seq_sequences"), 0);
    assert!(database.seqdb(&import).ok().stderr.contains("must stop"));
    assert_eq!([client.take("near", 3), client.take("over", 3)], [[18, 19, 10], [10, 15, 10]]);

    // An unchanged row is left alone, though seqdb has wrapped to before it.
    database.seqdb(&import).ok();
    assert_eq!(client.next("near"), 11);
    let old_counter_at = |value: i64| {
        database.connect().run(&format!("UPDATE g_sys_sequence SET current_value = {value} WHERE min_value > 10"));
        database.seqdb(&import).ok().says("moved on from");
    };
    old_counter_at(100_000_500);
    old_counter_at(100_000_490);
    assert_eq!(client.next("robot_seq_subid"), 100_000_500);
}

#[test]
fn starcloud_keeps_its_codes_and_repairs_its_rows() {
    let database = database();
    let mut client = database.connect();
    client.run(
        "CREATE TABLE starcloud_global_sequence (sequence_name VARCHAR(255) PRIMARY KEY, cache_seq_min BIGINT,
           cache_seq_max BIGINT, increment_by INT, value_prefix VARCHAR(255), value_suffix VARCHAR(255), bit_width INT,
           cache_size INT, creation_date DATETIME, last_update_date DATETIME) CHARSET latin1;
         INSERT INTO starcloud_global_sequence VALUES ('mac', 5, 105, 1, 'MAC', 'PCS', 8, 100, NULL, NULL),
           ('bare', 1, 3, 0, NULL, NULL, NULL, NULL, NULL, NULL), ('braces', 0, 900, 5, '{é}', '}', -1, 0, NULL, NULL)",
    );
    database.seqdb(&["import", "--from", "starcloud"]).ok();
    assert_eq!(["MAC", "bare", "braces"].map(|name| client.next_code(name)), ["MAC00000106PCS", "102", "{é}905}"]);
    assert_eq!(client.number("SELECT SUM(cache_size) FROM seq_sequences"), 300);
    assert_eq!(client.text(&from_manual("starcloud")), "MAC00000107PCS103");
}

#[test]
fn db_unique_id_and_autonumber_hand_out_ranges() {
    let database = database();
    let mut client = database.connect();
    client.run(
        "CREATE TABLE t_dbUniqueId (dbUniqueCacheId INT, dbUniqueId BIGINT, createTime BIGINT, useDbUniqueId BIGINT);
         INSERT INTO t_dbUniqueId VALUES (1, 41, 0, 0), (2, 4000, 0, 0), (3, 0, 0, 0), (4, 20000, 0, 0);
         CREATE TABLE `old numbers` (Name VARCHAR(50), Start INT, Step INT);
         INSERT INTO `old numbers` VALUES ('order', 700, 100), ('full', 2147483646, 1)",
    );
    database.seqdb(&["import", "--from", "db-unique-id"]).ok();
    assert_eq!((client.next("db_unique_id_1"), database.connect().next("db_unique_id_1")), (42, 43));
    let reserve = from_manual("db-unique-id");
    assert_eq!([client.number(&reserve), client.number(&reserve)], [4001, 6001]);
    assert_eq!(client.number("SELECT seq_reserve('db_unique_id_4', 10000)"), 20_001);

    database.seqdb(&["import", "--from", "autonumber"]).refuses("--table");
    database.seqdb(&["import", "--from", "autonumber", "--table", "old numbers"]).ok();
    let reserve = from_manual("autonumber");
    assert_eq!([client.number(&reserve), client.number(&reserve)], [701, 801]);
    assert_eq!(client.next("full"), 2_147_483_647);
    client.is_exhausted("full");
}

#[test]
fn the_manuals_queries_for_other_systems() {
    let database = database();
    let mut client = database.connect();
    client.run(
        "CREATE TABLE orders (id BIGINT); INSERT INTO orders VALUES (3), (17);
         CREATE TABLE invoices (tenant_id INT, number INT); INSERT INTO invoices VALUES (1, 8), (1, 9), (2, 4);
         CREATE TABLE leaf_alloc (biz_tag VARCHAR(128), max_id BIGINT, step INT);
         INSERT INTO leaf_alloc VALUES ('leaf', 2001, 2000);
         CREATE TABLE tab_sequence (value INT); INSERT INTO tab_sequence VALUES (60);
         CREATE TABLE hibernate_sequences (sequence_name VARCHAR(255), next_val BIGINT);
         INSERT INTO hibernate_sequences VALUES ('pet', 100);
         CREATE TABLE hibernate_sequence (next_val BIGINT); INSERT INTO hibernate_sequence VALUES (7);
         CREATE TABLE pet_seq (next_val BIGINT); INSERT INTO pet_seq VALUES (151)",
    );
    for heading in ["MAX(id) + 1", "MAX(number) + 1 for each tenant", "Meituan Leaf", "Spring", "Hibernate"] {
        database.seqdb(&["import", "--query", &from_manual(heading)]).ok();
    }
    database.seqdb(&["import", "--query", &from_manual("Hibernate's one-column tables")]).ok();
    assert_eq!(["hibernate", "pet_id"].map(|name| client.next(name)), [8, 152]);
    assert_eq!(["order_id", "leaf", "tab", "pet"].map(|name| client.next(name)), [18, 2001, 61, 101]);
    assert_eq!(["1", "2", "3"].map(|tenant| client.next_for("invoice", tenant)), [10, 5, 1]);

    database.seqdb(&["import", "--query", &from_manual("MAX(id) + 1"), "--skip", "100"]).ok().says("skip 100");
    assert_eq!(client.next("order_id"), 118);
}

#[test]
fn the_manuals_query_for_mariadbs_sequences() {
    let server = (!is_mariadb()).then(|| Server::start_flavor("mariadb", &[]));
    let database = server.as_ref().unwrap_or_else(|| shared_server()).database();
    let mut client = database.connect();
    for (name, options, next) in [
        ("unused", "START 7", [7, 8]),
        ("cached", "INCREMENT 5 CACHE 10", [51, 56]),
        ("uncached", "INCREMENT 0 NOCACHE", [3, 4]),
        ("lap_over", "MAXVALUE 2 CYCLE NOCACHE", [1, 2]),
        ("down", "INCREMENT -1 MINVALUE -2 CYCLE NOCACHE", [-1, -2]),
    ] {
        client.run(&format!("CREATE SEQUENCE {name}_id {options}"));
        if name != "unused" {
            client.run(&format!("SELECT NEXTVAL({name}_id), NEXTVAL({name}_id)"));
        }
        let query = from_manual("MariaDB's sequences").replace("order", name);
        database.seqdb(&["import", "--query", &query]).ok();
        assert_eq!(client.take(&format!("{name}_id"), 2), next, "{name}");
    }
}

#[test]
fn the_manuals_query_for_postgresql() {
    let sequences = "CREATE SEQUENCE used INCREMENT 5; SELECT setval('used', 50);
        CREATE SEQUENCE \"un used\" START 7 CACHE 3; CREATE SEQUENCE down INCREMENT -1 MINVALUE -2 CYCLE;
        SELECT setval('down', -2);";
    let database = database();
    database.write_file("seqdb.toml", postgresql(sequences, &from_manual("PostgreSQL")));
    database.seqdb(&["migrate"]).ok();
    assert_eq!(["used", "un used", "down"].map(|name| database.connect().next(name)), [55, 7, -1]);
}

/// Runs a query on a throwaway PostgreSQL, and gives what it prints.
fn postgresql(setup: &str, query: &str) -> String {
    let mut script = std::process::Command::new(repository("tests/postgresql"));
    Outcome::of(script.arg(program("postgresql", "")).args([setup, query])).ok().stdout
}

#[test]
fn an_imported_position_is_not_the_start_of_later_periods_and_keys() {
    let database = database();
    let query = "SELECT 'invoice' AS name, 4712 AS start, TRUE AS gapless, 'yearly' AS `reset`";
    database.seqdb(&["import", "--query", query]).ok();
    let mut client = database.connect();
    assert_eq!([client.next("invoice"), client.next_for("invoice", "shop")], [4712, 1]);
    client.set_clock("2020-01-01");
    assert_eq!(client.next("invoice"), 1);
}

#[test]
fn a_senseless_row_or_a_collision_stops_the_import_before_any_change() {
    let database = database();
    let mut client = database.connect();
    client.run("CREATE TABLE old (n INT); INSERT INTO old VALUES (1); CALL seq_create('mine', '{\"increment\": 2}')");
    let good = "SELECT 'a' AS name, 5 AS start, 1 AS increment";
    for (query, cause) in [
        (format!("{good} UNION ALL SELECT 'A', 9, 1"), "collide"),
        (format!("{good} UNION ALL SELECT 'a', 9, 1"), "collide"),
        (format!("{good} UNION ALL SELECT 'b', NULL, 1"), "row 2: sequence 'b' has a NULL start"),
        (format!("{good} UNION ALL SELECT 'b', 1.5, 1"), "row 2: start is '1.5'"),
        (format!("{good} UNION ALL SELECT 'b', 1, 0"), "increment"),
        (format!("{good} UNION ALL SELECT NULL, 1, 1"), "name is NULL"),
        (format!("{good} UNION ALL SELECT 'mine', 1, 1"), "other options"),
        (format!("{good}, 2 AS step"), "unknown column 'step'"),
        (format!("{good} FROM old WHERE FALSE"), "no rows"),
        ("SELECT 'a' AS name".into(), "needs a column 'start'"),
        ("SELECT 'a' AS name, seq_nextval('mine') AS start".into(), "READ ONLY"),
        ("SELECT 'a' AS name, '9007199254740992' + 1 AS start".into(), "too large to be exact"),
        ("SELECT 'a' AS name, CAST(16777217 AS FLOAT) AS start".into(), "too large to be exact"),
        ("SELECT 'a' AS name, ? AS start".into(), "placeholder"),
        ("DROP TABLE old".into(), "make it a SELECT"),
        (format!("{good}; COMMIT; DELETE FROM old"), "syntax"),
    ] {
        database.seqdb(&["import", "--query", &query]).refuses(cause);
        assert_eq!(client.number("SELECT COUNT(*) FROM seq_sequences, old"), 1, "{query}");
    }
}

#[test]
fn a_generator_that_still_runs_is_a_finding() {
    let database = database();
    let running = "SELECT 'n' AS name, FLOOR(UNIX_TIMESTAMP(NOW(6)) * 1000000) AS start";
    assert!(database.seqdb(&["import", "--query", running]).exits(1).stderr.contains("still runs"));
}

#[test]
fn numbers_and_switches_come_in_any_column_type() {
    let database = database();
    let mut client = database.connect();
    client.run(
        "CREATE TABLE old (name BINARY(1), last VARCHAR(9), max INT(6) ZEROFILL, cycle BIT, gapless BIT);
         INSERT INTO old VALUES ('n', '0041', 42, 1, 0)",
    );
    database.seqdb(&["import", "--query", "SELECT name, last + 1 AS start, max, cycle, gapless FROM old"]).ok();
    assert_eq!(client.take("n", 2), [42, 1]);
}

#[test]
fn a_dry_run_refuses_more_sequences_than_there_is_room_for() {
    let query = "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 257)
        SELECT n AS name, 1 AS start FROM numbers";
    database().seqdb(&["import", "--dry-run", "--query", query]).refuses("past the limit");
}

//! Wherever a call stands in a statement, each row gets its own value and nothing else changes.

use crate::common::*;

fn with_tables() -> Client {
    let mut client = database().connect();
    client.run("CREATE TABLE t (id INT PRIMARY KEY, g INT); INSERT INTO t VALUES (1, 2), (2, 1), (3, 2), (4, 3)");
    client.run("CREATE TABLE stored_values (id INT AUTO_INCREMENT PRIMARY KEY, v BIGINT)");
    client
}

#[test]
fn each_row_gets_its_own_value() {
    let mut client = with_tables();
    for kind in client.create_kinds() {
        let call = format!("seq_nextval('{kind}')");
        let mut values: Vec<i64> = Vec::new();
        for query in [
            "SELECT # FROM t ORDER BY g",
            "SELECT # AS v FROM t ORDER BY v DESC",
            "SELECT # FROM t GROUP BY id",
            "SELECT DISTINCT # FROM t",
            "SELECT # FROM t JOIN t AS u USING (id) ORDER BY u.g",
            "SELECT v FROM (SELECT # AS v FROM t) AS derived",
            "SELECT v FROM t LEFT JOIN (SELECT id, # AS v FROM t) AS derived USING (id)",
            "SELECT (SELECT #) FROM t",
            "SELECT (SELECT # FROM t AS u WHERE u.id = t.id) FROM t",
            "SELECT # + 0 * ROW_NUMBER() OVER (ORDER BY g) FROM t",
            "SELECT # FROM t WHERE id < 3 UNION SELECT # FROM t WHERE id > 2",
            "SELECT # FROM JSON_TABLE('[1, 2, 3, 4]', '$[*]' COLUMNS (x INT PATH '$')) AS j",
            "WITH RECURSIVE r (n, v) AS (SELECT 1, # UNION ALL SELECT n + 1, # FROM r WHERE n < 4) SELECT v FROM r",
        ] {
            for _ in 0..2 {
                let drawn: Vec<i64> = client.prepared(&query.replace('#', &call), &[]).unwrap();
                assert_eq!(drawn.len(), 4, "{query}");
                values.extend(drawn);
                assert_no_repeats(query, values.clone());
            }
        }

        let trigger = "CREATE TRIGGER fill BEFORE INSERT ON stored_values FOR EACH ROW SET NEW.v = IFNULL(NEW.v, #)";
        client.run(&trigger.replace('#', &call));
        for statement in [
            "DELETE FROM stored_values; INSERT INTO stored_values (v) VALUES (#), (#), (#), (#)",
            "DELETE FROM stored_values; INSERT INTO stored_values (v) SELECT # FROM t",
            "DELETE FROM stored_values; INSERT INTO stored_values (v) SELECT # FROM t LEFT JOIN stored_values ON FALSE",
            "DELETE FROM stored_values; INSERT INTO stored_values (id) SELECT id FROM t",
            "UPDATE stored_values SET v = #",
            "UPDATE t STRAIGHT_JOIN stored_values USING (id) SET v = #",
            "UPDATE stored_values SET v = (SELECT #)",
            "UPDATE stored_values JOIN t USING (id) SET v = (SELECT # FROM t AS u WHERE u.g = t.g LIMIT 1)",
            "UPDATE stored_values JOIN (SELECT id, # AS n FROM t) AS derived USING (id) SET v = n",
            "REPLACE INTO stored_values SELECT id, (SELECT # FROM t AS u WHERE u.g = t.g LIMIT 1) FROM t",
            "REPLACE INTO stored_values SELECT DISTINCT id, # FROM t ORDER BY id DESC",
            "REPLACE INTO stored_values SELECT t.id, # FROM t JOIN t AS u USING (g) GROUP BY t.id",
            "REPLACE INTO stored_values SELECT ROW_NUMBER() OVER (ORDER BY g), # FROM t",
            "REPLACE INTO stored_values SELECT id, v FROM (SELECT id, g, # AS v FROM t) AS derived ORDER BY g",
            "REPLACE INTO stored_values SELECT id, # FROM t WHERE g = 2 UNION SELECT id, # FROM t WHERE g <> 2",
            "INSERT INTO stored_values SELECT id, 0 FROM t ON DUPLICATE KEY UPDATE v = #",
        ] {
            client.run(&statement.replace('#', &call));
            assert_eq!(client.0.warnings(), 0, "{statement}: {:?}", client.rows::<mysql::Row>("SHOW WARNINGS"));
            let stored: Vec<i64> = client.rows("SELECT v FROM stored_values");
            assert_eq!(stored.len(), 4, "{statement}");
            values.extend(stored);
            assert_no_repeats(statement, values.clone());
        }
        client.run("DROP TRIGGER fill");
    }
}

#[test]
fn a_derived_table_with_a_limit_draws_once_for_each_row() {
    let mut client = with_tables();
    client.create("s", "{}");
    let derived = "(SELECT seq_nextval('s') AS v FROM t LIMIT 100) AS drawn";
    assert_eq!(client.rows::<(i64, i64)>(&format!("SELECT v, v FROM {derived}")), [(1, 1), (2, 2), (3, 3), (4, 4)]);
    assert_eq!(client.number(&format!("SELECT COUNT(DISTINCT v) FROM {derived}")), 4);
    assert_eq!(client.rows::<i64>(&format!("SELECT v FROM {derived} HAVING v > 0")), [9, 10, 11, 12]);
}

/// MySQL answers 1 here, as it does for `COUNT(DISTINCT UUID())`. What matters is that it drew nothing.
#[test]
fn a_distinct_aggregate_hides_no_repeat() {
    let mut client = with_tables();
    client.create("s", "{}");
    let count = client.number("SELECT COUNT(DISTINCT seq_nextval('s')) FROM t");
    let drawn = client.next("s") - 1;
    assert!(matches!((count, drawn), (4, 4) | (1, 0)), "counted {count} of {drawn} values");
}

#[test]
fn a_locked_table_draws_through_its_trigger_alone() {
    let mut client = with_tables();
    client.create("s", "{}");
    client.run("CREATE TRIGGER fill BEFORE INSERT ON t FOR EACH ROW SET NEW.id = 100 + seq_nextval('s')");
    client.run("LOCK TABLES t WRITE; INSERT INTO t VALUES (0, 0)");
    assert_eq!(client.0.last_insert_id(), 0, "a driver sees no generated key");
    assert_eq!(client.number("SELECT MAX(id) FROM t"), 101);
    client.run("LOCK TABLES stored_values WRITE");
    assert_eq!(client.error("INSERT INTO stored_values (v) VALUES (seq_nextval('s'))").code, 1100);
}

#[test]
fn the_callers_own_results_are_untouched() {
    let mut client = with_tables();
    for kind in client.create_kinds() {
        client.run(&format!("INSERT INTO stored_values (v) VALUES (seq_nextval('{kind}'))"));
        let (reported, affected) = (client.0.last_insert_id() as i64, client.0.affected_rows());
        assert_eq!((reported, affected), (client.number("SELECT MAX(id) FROM stored_values"), 1), "{kind}");

        client.is_refused("SELECT seq_nextval('misspelt')", UNKNOWN, "'misspelt'");
        client.is_refused("INSERT IGNORE INTO t VALUES (9, seq_nextval('misspelt'))", UNKNOWN, "'misspelt'");
        client.is_refused("UPDATE IGNORE t SET g = seq_nextval('misspelt')", UNKNOWN, "'misspelt'");
        client.run(&format!("SELECT seq_nextval('{kind}'), seq_nextcode('{kind}') FROM {}", many_rows(200)));
        assert_eq!(client.number("SELECT @@warning_count"), 0, "{kind}");
        client.run(&format!("UPDATE t SET g = g + seq_nextval('{kind}') WHERE id = 1"));
        assert_eq!((client.0.last_insert_id(), client.0.affected_rows()), (0, 1), "{kind}");
        client.setval(kind, 5000);
        assert_eq!(client.0.warnings(), 0, "{kind}");
        assert_eq!(client.number("SELECT LAST_INSERT_ID()"), reported, "{kind}");
    }
}

#[test]
fn a_cursor_loop_that_draws_runs_to_its_end() {
    let mut client = with_tables();
    client.create_kinds();
    client.run(
        "CREATE PROCEDURE walk() BEGIN
           DECLARE done, row_id INT DEFAULT 0;
           DECLARE ids CURSOR FOR SELECT id FROM t;
           DECLARE CONTINUE HANDLER FOR NOT FOUND, SQLWARNING SET done = 1;
           OPEN ids;
           FETCH ids INTO row_id;
           WHILE NOT done DO
             INSERT INTO stored_values (v) VALUES (seq_reserve('cached', 5)), (seq_nextval_for('gapless', row_id));
             CALL seq_create(row_id, '{\"sparse\": true}');
             FETCH ids INTO row_id;
           END WHILE;
         END",
    );
    client.run("CALL walk()");
    assert_eq!(client.rows::<i64>("SELECT v FROM stored_values ORDER BY id"), [1, 1, 6, 1, 11, 1, 16, 1]);
}

#[test]
fn rows_chosen_in_a_derived_table_burn_no_value() {
    let mut client = with_tables();
    client.create("s", r#"{"gapless": true}"#);
    client.run("CREATE TABLE numbered (id INT, v BIGINT)");
    let mut burnt_by = |statement: &str| {
        let before = client.next("s");
        client.run(&statement.replace('#', "seq_nextval('s')"));
        let stored = client.0.affected_rows() as i64;
        client.next("s") - before - 1 - stored
    };
    for rows in ["t GROUP BY g ORDER BY SUM(id) DESC LIMIT 1", "t JOIN t AS u USING (g) ORDER BY t.id - u.id LIMIT 2"] {
        assert!(burnt_by(&format!("INSERT INTO numbered SELECT g, # FROM {rows}")) > 0, "{rows}");
        assert_eq!(burnt_by(&format!("INSERT INTO numbered SELECT g, # FROM (SELECT g FROM {rows}) AS chosen")), 0);
    }
    assert!(burnt_by("UPDATE t STRAIGHT_JOIN numbered ON numbered.id = t.g SET v = #") > 0);
    assert_eq!(burnt_by("UPDATE numbered SET v = # WHERE id IN (SELECT g FROM t) ORDER BY id"), 0);
}

#[test]
fn a_failure_after_a_draw_of_its_own_holds_up_nobody() {
    let database = database();
    let (mut client, mut other) = (database.connect(), database.connect().never_wait());
    client.run("CALL seq_create('s', NULL); CREATE TABLE t (id BIGINT, item CHAR(1) NOT NULL CHECK (item <> 'x'))");
    client.next("s");
    for item in ["NULL", "'too long'", "'x'"] {
        client.run("BEGIN; SET @id = seq_nextval('s')");
        client.error(&format!("INSERT INTO t VALUES (@id, {item})"));
        assert_eq!(other.next("s"), client.currval("s") + 1);
        client.run("COMMIT");
    }
    if !is_mariadb() {
        client.run("BEGIN");
        client.error("INSERT INTO t VALUES (seq_nextval('s'), 'x')");
        assert_eq!(other.error("SELECT seq_nextval('s')").code, 1205, "the manual says that this waits");
    }
}

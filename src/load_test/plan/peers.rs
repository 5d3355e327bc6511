//! The other ways to get a number out of the server. In the SQL here, `{}` stands for the prefix of the run's names.

use super::{Answer, Call, Workload};

pub const RECIPE: &str = "recipe";
pub const SLOW_RECIPE: &str = "recipe_5ms";

/// Each statement that sets them up, and those that undo it.
pub const SETUP: [(&str, &[&str]); 5] = [
    (
        "CREATE TABLE {}_counters (name VARCHAR(64) NOT NULL PRIMARY KEY, value BIGINT NOT NULL) ENGINE = InnoDB",
        &["DROP TABLE IF EXISTS {}_counters"],
    ),
    ("INSERT INTO {}_counters VALUES ('recipe', 0), ('for_update', 0)", &[]),
    (
        "CREATE FUNCTION {}_recipe(p_name VARCHAR(64)) RETURNS BIGINT NOT DETERMINISTIC READS SQL DATA BEGIN
           UPDATE {}_counters SET value = LAST_INSERT_ID(value + 1) WHERE name = p_name;
           RETURN LAST_INSERT_ID();
         END",
        &["DROP FUNCTION IF EXISTS {}_recipe"],
    ),
    (
        "CREATE FUNCTION {}_for_update(p_name VARCHAR(64)) RETURNS BIGINT NOT DETERMINISTIC READS SQL DATA BEGIN
           DECLARE v_value BIGINT;
           SELECT value + 1 INTO v_value FROM {}_counters WHERE name = p_name FOR UPDATE;
           UPDATE {}_counters SET value = v_value WHERE name = p_name;
           RETURN v_value;
         END",
        &["DROP FUNCTION IF EXISTS {}_for_update"],
    ),
    (
        "CREATE TABLE {}_tickets (id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY) ENGINE = InnoDB",
        &["DROP TABLE IF EXISTS {}_tickets"],
    ),
];

/// Galera takes a cached sequence only with the server's own auto-increment step, which 0 stands for.
pub const MARIADB_SETUP: (&str, &[&str]) =
    ("CREATE SEQUENCE {}_native INCREMENT BY 0 CACHE 1000 ENGINE = InnoDB", &["DROP SEQUENCE IF EXISTS {}_native"]);

pub fn workloads(prefix: &str, with_slow_recipe: bool, is_mariadb: bool) -> Vec<Workload> {
    let peers = [
        (true, RECIPE, "LAST_INSERT_ID(value + 1) in a function", "SELECT {}_recipe('recipe')"),
        (with_slow_recipe, SLOW_RECIPE, "the recipe inside 5 ms transactions", "SELECT {}_recipe('recipe')"),
        (true, "for_update", "SELECT ... FOR UPDATE in a function", "SELECT {}_for_update('for_update')"),
        (true, "ticket", "a bare AUTO_INCREMENT insert", "INSERT INTO {}_tickets () VALUES ()"),
        (is_mariadb, "native", "MariaDB's own sequence, cache 1000", "SELECT NEXTVAL({}_native)"),
        (true, "select_1", "SELECT 1, the ceiling", "SELECT 1"),
    ];
    let workload = |(_, name, description, sql): (_, _, _, &str)| {
        let sql = sql.replace("{}", prefix);
        let calls = vec![Call { sql, counter: None, count: 1, answer: Answer::Number, may_run_out: false }];
        Workload { name, calls, description, is_peer: true }
    };
    peers.into_iter().filter(|(applies, ..)| *applies).map(workload).collect()
}

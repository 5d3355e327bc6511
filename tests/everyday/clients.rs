//! The programs in examples/ work with real drivers.

use std::fs::File;
use std::process::Command;

use crate::common::*;

#[track_caller]
fn prints(command: &mut Command, expected: &[&str]) {
    assert_eq!(Vec::from_iter(Outcome::of(command).ok().stdout.lines()), expected);
}

fn example(language: &str, database: &Database) -> Command {
    let mut command = Command::new(repository("scripts/run-example"));
    command.arg(language).env("DATABASE_URL", &database.url);
    command
}

#[test]
fn java_draws_a_value_for_each_insert() {
    let database = database();
    prints(&mut example("java", &database), &["1000 anvil", "1001 rope", "1002 skates"]);
    assert_eq!(database.connect().rows::<i64>("SELECT id FROM orders ORDER BY item"), [1000, 1001, 1002]);
}

#[test]
fn python_numbers_each_tenants_invoices_without_gaps() {
    let database = database();
    prints(&mut example("python", &database), &["acme-0001 500", "globex-0001 900", "refused -1", "acme-0002 250"]);
    assert_eq!(database.connect().number("SELECT COUNT(*) FROM invoices"), 3);
}

#[test]
fn node_hands_out_ranges_without_rounding() {
    let expected = ["a 9007199254740993", "b 9007199254741993", "a 9007199254740994", "b 9007199254741994"];
    prints(&mut example("node", &database()), &expected);
}

#[test]
fn the_shell_makes_a_trigger_that_fills_a_column() {
    let script = File::open(repository("examples/shell/tickets.sql")).unwrap();
    let mut shell = shared_server().client_program("mysql");
    prints(
        shell.arg(database().name).stdin(script),
        &["code\tsubject", "OLD-7\tbrings its own code", "T-00001\tprinter on fire", "T-00002\tforgot password"],
    );
}

#[test]
fn generated_keys_do_not_tell_what_a_trigger_drew() {
    let mut client = database().connect();
    client.create("id", r#"{"start": 100, "increment": 10}"#);
    // A driver gets one key from the server, and counts on from it for the other rows.
    for (table, column, reported) in [("plain", "", [0, 0]), ("counting", "AUTO_INCREMENT", [130, 150])] {
        client.run(&format!(
            "CREATE TABLE {table} (id BIGINT {column} PRIMARY KEY);
             CREATE TRIGGER {table} BEFORE INSERT ON {table} FOR EACH ROW SET NEW.id = seq_nextval('id')"
        ));
        let insert = |rows| {
            client.run(&format!("INSERT INTO {table} VALUES {rows}"));
            client.0.last_insert_id()
        };
        assert_eq!(["(0)", "(0), (0)"].map(insert), reported, "{table}");
    }
}

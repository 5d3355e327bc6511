//! The rights that the manual gives a deployer are enough for the manual's steps.

use std::fs::File;
use std::process::Command;

use super::upgrade::{app_url, released_file};
use crate::common::*;

/// The first statement or command line of the page on operations that starts so.
fn from_manual(start: &str, end: char) -> String {
    let page = std::fs::read_to_string(repository("docs/operations.md")).unwrap();
    page[page.find(&format!("\n{start}")).unwrap() + 1..].split(end).next().unwrap().into()
}

fn client_as(user: &str, server: &Server, name: &str) -> Command {
    let mut command = server.client_program(name);
    command.arg(format!("--user={user}")).env("MYSQL_PWD", "hunter2");
    command
}

#[test]
fn it_upgrades_makes_a_trigger_and_takes_a_dump_that_stalls_no_gapless_caller() {
    let server = Server::start(&["--log-bin-trust-function-creators"]);
    let database = server.empty_database();
    let (user, url) = database.account("deployer");
    let grant_on = |database: &Database| {
        from_manual("GRANT SELECT, INSERT", ';').replace("shop", &database.name).replace("deployer", &user)
    };
    let grant = grant_on(&database);
    let mut root = database.connect();
    root.run(&format!("{grant}; REVOKE ALTER ON {}.* FROM {user}", database.name));
    let script = File::open(repository("tests/releases/0.1.0/install.sql")).unwrap();
    Outcome::of(client_as(&user, &server, "mysql").arg(&database.name).stdin(script)).ok();
    database.source(&server, &released_file("data.sql")).ok();
    database.seqdb_at(&url, &["migrate"]).refuses("GRANT ALTER ON");
    root.run(&grant);
    database.seqdb_at(&url, &["migrate"]).ok();
    assert_eq!(Client::connect(&app_url(&database)).next("order_id"), 1151);

    let database = server.empty_database();
    root.run(&grant_on(&database));
    let url = server.url(&format!("{user}:hunter2"), &database.name);
    database.seqdb_at(&url, &["migrate"]).ok();
    let trigger = File::open(repository("examples/shell/tickets.sql")).unwrap();
    Outcome::of(client_as(&user, &server, "mysql").arg(&database.name).stdin(trigger)).ok().says("T-00002");

    database.seqdb_at(&url, &["create", "invoice", "--gapless"]).ok();
    let command = from_manual(if is_mariadb() { "mariadb-dump " } else { "mysqldump " }, '>');
    let options = command.split_whitespace().filter(|word| word.starts_with("--"));
    let (copy, half_restored) = (server.empty_database(), server.empty_database());
    let dump = tempfile::NamedTempFile::new().unwrap();
    let mut counted = 0;
    let draw = |_, client: &mut Client| client.try_number("SELECT seq_nextval('invoice')");
    let calls = while_calling(&database.url, 4, draw, || {
        // A dump that flushes the tables would wait for the callers behind this one until they time out.
        let mut holder = database.connect();
        holder.run("START TRANSACTION");
        counted = holder.next("invoice");
        database.wait_for_lock_waiters(1);
        let mut mysqldump = client_as(&user, &server, "mysqldump");
        Outcome::of(mysqldump.args(options).arg(&database.name).stdout(dump.reopen().unwrap())).ok();
        holder.run("COMMIT");
    });
    calls.all_succeeded();
    // An account without SUPER may not restore another's routines, and leaves stand-ins for the views.
    let (restorer, restorers_url) = half_restored.account("restorer");
    root.run(&format!("GRANT ALL ON {}.* TO {restorer}", half_restored.name));
    let mut restore = client_as(&restorer, &server, "mysql");
    let refusal = Outcome::of(restore.arg(&half_restored.name).stdin(dump.reopen().unwrap())).exits(1);
    assert!(refusal.stderr.contains("ERROR 1227"), "{refusal:?}");
    half_restored.seqdb_at(&restorers_url, &["migrate", "--check"]).exits(1).says("write the views");
    half_restored.seqdb_at(&restorers_url, &["migrate"]).ok();
    half_restored.seqdb_at(&restorers_url, &["list"]).ok().says("invoice");

    root.run(&grant_on(&copy));
    Outcome::of(client_as(&user, &server, "mysql").arg(&copy.name).stdin(dump.reopen().unwrap())).ok();
    copy.seqdb(&["migrate", "--check"]).ok();
    assert_eq!(copy.connect().next("invoice"), counted);
}

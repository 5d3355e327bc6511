//! The rights that the manual gives a deployer are enough for the manual's steps.

use std::fs::File;
use std::process::Command;

use crate::common::*;
use crate::upgrade::released;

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
    let database = released(&server);
    let (user, url) = database.account("deployer");
    let grant = from_manual("GRANT SELECT, INSERT", ';').replace("shop", &database.name).replace("deployer", &user);
    let mut root = database.connect();
    root.run(&format!("{grant}; REVOKE ALTER ON {}.* FROM {user}", database.name));
    database.seqdb_at(&url, &["migrate"]).refuses("GRANT ALTER ON");
    root.run(&grant);
    database.seqdb_at(&url, &["migrate"]).ok();
    assert_eq!(Client::connect(&database.url.replace("root@", "released_app:hunter2@")).next("order_id"), 1151);

    let database = server.empty_database();
    root.run(&from_manual("GRANT SELECT, INSERT", ';').replace("shop", &database.name).replace("deployer", &user));
    let url = server.url(&format!("{user}:hunter2"), &database.name);
    database.seqdb_at(&url, &["migrate"]).ok();
    let trigger = File::open(repository("examples/shell/tickets.sql")).unwrap();
    Outcome::of(client_as(&user, &server, "mysql").arg(&database.name).stdin(trigger)).ok().says("T-00002");

    database.seqdb_at(&url, &["create", "invoice", "--gapless"]).ok();
    let command = from_manual(if is_mariadb() { "mariadb-dump " } else { "mysqldump " }, '>');
    let options = command.split_whitespace().filter(|word| word.starts_with("--"));
    let (copy, dump) = (server.empty_database(), tempfile::NamedTempFile::new().unwrap());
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
    Outcome::of(server.client_program("mysql").arg(&copy.name).stdin(dump.reopen().unwrap())).ok();
    copy.seqdb(&["migrate", "--check"]).ok();
    assert_eq!(copy.connect().next("invoice"), counted);
}

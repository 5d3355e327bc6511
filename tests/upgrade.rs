//! An upgrade costs no caller an error, and keeps every position and grant.

use std::time::Duration;

use mysql::prelude::Queryable;
use seqdb::connect::{Address, Target};
use seqdb::schema::{Release, Role, Routine, Upgrade};

use crate::common::*;

/// What a later release might be: one more migration, and other routines behind the public ones.
fn next_release() -> Release {
    fn changed_routines(pool_size: u16) -> Vec<Routine> {
        let mut routines = (Release::current().routines)(pool_size);
        for routine in routines.iter_mut().filter(|routine| routine.role != Role::Public) {
            routine.body = format!("BEGIN DECLARE v_new INT; {}; END", routine.body);
        }
        routines
    }
    let mut release = Release::current();
    let name = format!("V{}__notes", release.last_migration() + 1);
    release.upgrades.push(Upgrade::new(&name, "ALTER TABLE seq_definition ADD COLUMN note TEXT"));
    Release { version: release.version + 1, routines: changed_routines, ..release }
}

#[tokio::main(flavor = "current_thread")]
async fn upgrade(database: &Database, release: &Release, free_tables: usize) {
    let mut session = Target::new(Address::parse(&database.url).unwrap()).unwrap().session().await.unwrap();
    seqdb::install::migrate(&mut session, release, free_tables, |_| Ok(())).await.unwrap();
}

fn stored_installs() -> Vec<String> {
    let released = std::fs::read_dir(repository("tests/releases")).unwrap().map(|entry| entry.unwrap().path());
    let scripts = released.filter(|path| path.is_dir()).chain([repository("sql")]).map(|it| it.join("install.sql"));
    scripts.map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

#[test]
fn every_stored_install_upgrades_under_load() {
    // A server of its own, where no other test's DDL uses up a prepared statement's tries.
    let server = Server::start(&[]);
    for script in stored_installs() {
        let database = server.empty_database();
        database.source(&server, &script).ok();
        let mut root = database.connect();
        let kinds = root.create_kinds();
        kinds.iter().for_each(|kind| root.setval(kind, 40));
        root.create("busy", "{}");
        let (user, url) = database.account("app");
        root.run(&format!(
            "CALL seq_setval_for('gapless', 'key', 70);
             CREATE TABLE orders (id BIGINT PRIMARY KEY);
             CREATE TRIGGER numbering BEFORE INSERT ON orders FOR EACH ROW SET NEW.id = seq_nextval('busy'), @id = NEW.id;
             GRANT INSERT ON orders TO {user}; GRANT EXECUTE ON FUNCTION seq_nextval TO {user}"
        ));

        let call = |index: usize, client: &mut Client| match index % 4 {
            0 => client.try_number("SELECT seq_nextval('busy')"),
            1 => client.0.exec_first("SELECT seq_nextval(?)", ("busy",)).map(Option::unwrap),
            2 => client.0.exec_drop("INSERT INTO orders VALUES (0)", ()).and_then(|()| client.try_number("SELECT @id")),
            _ => {
                client.try_run("START TRANSACTION")?;
                let value = client.try_number("SELECT seq_nextval('busy')")?;
                client.try_run("COMMIT").map(|()| value)
            }
        };
        let calls = while_calling(&url, 16, call, || {
            database.seqdb(&["migrate"]).ok();
            upgrade(&database, &next_release(), 12);
        });
        assert_no_repeats("across the upgrade", calls.all_succeeded().values);

        assert_eq!(root.number("SELECT COUNT(note) + (SELECT pool_size FROM seq_install) FROM seq_definition"), 16);
        assert_eq!(["standard", "cached", "gapless"].map(|kind| root.next(kind)), [41; 3]);
        assert!(root.next("sparse") > 40);
        assert_eq!(root.next_for("gapless", "key"), 71);
        database.seqdb(&["migrate"]).refuses("newer seqdb");
    }
}

#[test]
fn a_long_transaction_is_named_and_callers_get_through_meanwhile() {
    let server = Server::start(&[]);
    let database = server.database();
    let mut blocker = database.connect();
    (0..6).for_each(|index| blocker.create(&format!("n{index}"), "{}"));
    blocker.run("START TRANSACTION; SELECT seq_nextval('n0')");
    let named = format!("connection {} ", blocker.0.connection_id());
    server.add_bystander();

    // Lack of a spare table fails no deployment.
    for (change, status) in [(&["migrate"][..], 0), (&["alter", "n0", "--cache", "5"], 2)] {
        let draw = |_, client: &mut Client| client.try_number("SELECT seq_nextval('n0')");
        let calls = while_calling(&database.url, 4, draw, || {
            let outcome = Outcome::of(database.command(change).args(["--lock-wait", "7s"])).exits(status);
            assert!(outcome.stderr.contains(&named), "{}", outcome.stderr);
        });
        assert!(calls.all_succeeded().slowest < Duration::from_secs(6), "a caller waited for the whole change");
    }
    database.seqdb(&["migrate", "--check"]).ok().says("optional: ");
    database.seqdb(&["doctor"]).ok().says("few spare ticket tables");
    blocker.run("COMMIT");
    database.seqdb(&["migrate"]).ok().says("pool of 10");
}

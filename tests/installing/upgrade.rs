//! An upgrade costs no caller an error, and keeps every position and grant.

use std::sync::Mutex;

use mysql::prelude::Queryable;
use seqdb::connect::{Address, Target};
use seqdb::schema::{Release, Role, Routine, Upgrade};

use super::interruption::kill_after_changes;
use crate::common::*;

pub fn released_file(name: &str) -> String {
    std::fs::read_to_string(repository("tests/releases/0.1.0").join(name)).unwrap()
}

/// A database as release 0.1.0 left it.
pub fn released(server: &Server) -> Database {
    let database = server.empty_database();
    database.source(server, &(released_file("install.sql") + &released_file("data.sql"))).ok();
    database
}

/// For the account that release 0.1.0 granted its functions to.
pub fn app_url(database: &Database) -> String {
    database.url.replace("root@", "released_app:hunter2@")
}

fn upgrade_script() -> Vec<String> {
    serde_json::from_value(Outcome::of(&mut tool(&["render", "--from", "0.1.0", "--format", "json"])).ok().json())
        .unwrap()
}

/// Every table's definition, and every routine's name.
fn schema(database: &Database) -> Vec<String> {
    let mut client = database.connect();
    let tables: Vec<String> = client.rows(
        "SELECT TABLE_NAME FROM information_schema.TABLES
        WHERE TABLE_SCHEMA = DATABASE() AND TABLE_COMMENT LIKE 'seqdb%' ORDER BY 1",
    );
    let definition = |table: &String| {
        let (_, sql): (String, String) = client.one(&format!("SHOW CREATE TABLE {table}"));
        Vec::from_iter(sql.split(' ').filter(|word| !word.starts_with("AUTO_INCREMENT="))).join(" ")
    };
    tables
        .iter()
        .map(definition)
        .chain(database.objects().into_iter().filter(|name| name.starts_with("seq_")))
        .collect()
}

#[track_caller]
fn assert_all_goes_on(database: &Database) {
    let (mut app, mut root) = (Client::connect(&app_url(database)), database.connect());
    // 1150 was drawn and rolled back, and the block up to 20 was cached.
    let next = ["order_id", "event_id", "订单", "countdown"].map(|name| app.next(name));
    assert_eq!(next, [1151, 21, 51, 7]);
    assert_eq!(app.number("SELECT g_sys_seq_nextval('robot_id')"), 5001);
    assert_eq!(app.next_code("parcel"), "B-0003");
    assert_eq!([app.next_for("voucher", "north"), app.next_for("voucher", "south")], [700, 80]);
    let members =
        ["Acme", "acme", "ü ", "ü"].map(|key| app.text(&format!("SELECT seq_nextcode_for('member', '{key}')")));
    assert_eq!(members, ["Acme2", "acme3", "ü 2", "ü1"]);

    let since = "SELECT name, since = CASE reset_period WHEN 'yearly' THEN DATE_FORMAT(today, '%Y-01-01')
        WHEN 'monthly' THEN DATE_FORMAT(today, '%Y-%m-01') ELSE today END
        FROM (SELECT *, DATE(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone)) AS today FROM seq_definition) AS dated
        WHERE since IS NOT NULL ORDER BY name";
    assert_eq!(root.rows::<(String, bool)>(since), ["invoice", "receipt", "ticket"].map(|name| (name.into(), true)));
    app.set_clock("2026-06-15 00:00:00");
    let codes = ["invoice", "receipt", "ticket"].map(|name| app.next_code(name));
    assert_eq!(codes, ["INV-2026-000003", "R202606-0415", "20260615/003"]);
    assert_eq!(app.next_for("invoice", "acme"), 3);
    app.set_clock("2036-03-01 00:00:00");
    assert_eq!(app.next_code("receipt"), "R203603-0413");

    root.is_refused(r#"CALL seq_alter('parcel', '{"format": "A-0{n:3}"}')"#, BAD_ARGUMENT, "parcel");
    let import = "SELECT 'voucher' AS name, 'north' AS `key`, 700 AS start, TRUE AS gapless";
    database.seqdb(&["import", "--query", import]).ok();
    assert_eq!(app.next_for("voucher", "north"), 701);
    database.write_file("seqdb.toml", released_file("seqdb.toml"));
    database.seqdb(&["migrate"]).ok().says("already up to date");
    database.write_file("seqdb.toml", "[sequences.retired]");
    database.seqdb(&["migrate"]).refuses("was dropped");
}

#[test]
fn what_the_release_stored_goes_on_in_the_schema_of_a_fresh_install() {
    let (upgraded, fresh) = (released(shared_server()), database());
    upgraded.write_file("seqdb.toml", released_file("seqdb.toml"));
    upgraded.seqdb(&["migrate", "--check"]).exits(1).says("apply migration V2");
    let refusal = upgraded.source(shared_server(), &Outcome::of(&mut tool(&["render"])).stdout).exits(1);
    assert!(refusal.stderr.contains("render --from"), "{refusal:?}");

    upgraded.seqdb(&["migrate"]).ok();
    assert_eq!(schema(&upgraded), schema(&fresh));
    assert_all_goes_on(&upgraded);
}

#[test]
fn the_upgrade_script_can_die_without_an_inner_function_and_be_applied_again() {
    let (database, script) = (released(shared_server()), upgrade_script());
    let (mut deployer, mut caller) = (database.connect(), database.connect());
    caller.create("busy", r#"{"gapless": true}"#);
    let death = script.iter().position(|statement| statement == "DROP FUNCTION IF EXISTS seq_draw").unwrap();
    let mut expected = 1..;
    for statement in script[..=death].iter().chain(&script).filter(|statement| !statement.starts_with("DO SLEEP")) {
        deployer.run(statement);
        assert_eq!(Some(caller.next("busy")), expected.next(), "after {statement}");
    }
    assert_all_goes_on(&database);
}

/// Has 16 connections draw in every way, and ask for `seq_currval`, from before the upgrade until after it.
fn under_load(database: &Database, upgrade: impl FnOnce()) {
    let mut root = database.connect();
    root.create_kinds();
    root.run(
        "CREATE TABLE orders (id BIGINT PRIMARY KEY); GRANT INSERT ON orders TO released_app;
         CREATE TRIGGER numbering BEFORE INSERT ON orders FOR EACH ROW SET NEW.id = seq_nextval('standard'), @id = NEW.id",
    );
    let mut idle = Client::connect(&app_url(database));
    let last_values = KINDS.map(|(kind, _)| idle.next(kind));
    let drawn = Mutex::new(Vec::from_iter(KINDS.into_iter().map(|(kind, _)| kind).zip(last_values)));

    let call = |index: usize, client: &mut Client| {
        let (name, counter, draw) = [
            ("standard", "standard", "SELECT seq_nextval('standard')"),
            ("standard", "standard", "INSERT INTO orders VALUES (0)"),
            ("cached", "cached", "SELECT seq_nextval('cached')"),
            ("cached", "cached", "SELECT seq_reserve('cached', 1)"),
            ("sparse", "sparse", "SELECT seq_nextval('sparse')"),
            ("gapless", "gapless", "SELECT seq_nextval('gapless')"),
            ("gapless", "gapless", "SELECT CAST(seq_nextcode('gapless') AS SIGNED)"),
            ("gapless", "key", "SELECT seq_nextval_for('gapless', 'key')"),
        ][index / 2];
        // Half of them prepare their statements, and draw in transactions, some of which roll back.
        let is_rolled_back = index % 2 == 1 && fastrand::u8(..4) == 0;
        let value = if index % 2 == 1 {
            client.try_run("START TRANSACTION")?;
            let value = client.0.exec_first(draw, ());
            client.try_run(if is_rolled_back { "ROLLBACK" } else { "COMMIT" }).and(value)?
        } else {
            client.0.query_first(draw)?
        };
        let value = value.map_or_else(|| client.try_number("SELECT @id"), Ok)?;
        if !is_rolled_back {
            drawn.lock().unwrap().push((counter, value));
        }
        std::thread::sleep(std::time::Duration::from_millis(20));
        client.try_number(&format!("SELECT seq_currval('{name}') - {value}"))
    };
    let misses = while_calling(&app_url(database), 16, call, upgrade).all_succeeded().values;
    assert!(misses.iter().all(|&miss| miss == 0), "seq_currval was wrong");
    assert_eq!(KINDS.map(|(kind, _)| idle.currval(kind)), last_values);

    let mut drawn = drawn.into_inner().unwrap();
    drawn.extend(KINDS.map(|(kind, _)| (kind, idle.next(kind))));
    let values = |counter| in_order(drawn.iter().filter(|(of, _)| *of == counter).map(|(_, value)| *value));
    KINDS.iter().for_each(|(kind, _)| assert_no_repeats(kind, values(*kind)));
    for gapless in ["gapless", "key"].map(values) {
        assert_eq!(gapless, Vec::from_iter(1..=gapless.len() as i64));
    }
    assert_eq!(idle.next("order_id"), 1151, "an idle sequence skips nothing");
}

#[test]
fn killed_at_any_step_under_load_the_upgrade_goes_on_and_reaches_the_replica() {
    let mut pair = Pair::start("ROW");
    let database = released(pair.primary());
    // One procedure is replaced much as another.
    let counts = |statement: &str| {
        !statement.contains(" PROCEDURE ") || ["seq_administer", "seq_contract"].iter().any(|it| statement.contains(it))
    };
    under_load(&database, || assert!(kill_after_changes(&database, counts, || {}) > 15));

    let last = database.connect().next("standard");
    pair.switch_over(&database.name);
    let promoted = Database::at(pair.primary(), &database.name);
    promoted.seqdb(&["migrate"]).ok().says("already up to date");
    assert_eq!(promoted.connect().next("standard"), last + 1);
}

/// What a later release might be. It renames a column of the ticket tables, by adding one that the
/// new routines use and then dropping the old one.
fn next_release() -> Release {
    fn changed_routines(pool_size: u16) -> Vec<Routine> {
        let mut routines = (Release::current().routines)(pool_size);
        for routine in routines.iter_mut().filter(|routine| routine.body.contains("unindexed")) {
            assert!(routine.role != Role::Public);
            routine.body = routine.body.replace("unindexed", "renamed");
        }
        routines
    }
    let mut release = Release::current();
    let name = format!("V{}__notes", release.last_migration() + 1);
    release.upgrades.push(Upgrade::new(&name, "ALTER TABLE seq_definition ADD COLUMN note TEXT"));
    release.tickets.definition = release.tickets.definition.replace("unindexed", "renamed").leak();
    release.tickets.expansions.push("ADD COLUMN renamed BOOLEAN");
    release.tickets.contractions.push("DROP COLUMN unindexed");
    Release { version: release.version + 1, routines: changed_routines, ..release }
}

#[tokio::main(flavor = "current_thread")]
async fn migrate(url: &str, release: &Release, free_tables: usize) -> anyhow::Result<usize> {
    let target = Target::new(Address::parse(url)?)?.with_lock_wait(std::time::Duration::from_secs(60));
    let plan = seqdb::install::migrate(&mut target.session().await?, release, free_tables, |_| Ok(())).await?;
    Ok(plan.steps.len())
}

#[test]
fn under_load_the_script_upgrades_and_a_later_release_changes_the_ticket_tables() {
    // A server of its own, where no other test's DDL uses up a prepared statement's tries.
    let server = Server::start(&[]);
    let database = released(&server);
    let mut root = database.connect();
    under_load(&database, || {
        for statement in upgrade_script() {
            // The script does not retry when a busy machine keeps a transaction open for a second.
            while let Err(error) = root.try_run(&statement) {
                assert!(error.to_string().contains("1205"), "{statement}: {error}");
            }
        }
        let rest = database.seqdb(&["migrate", "--check"]).stdout;
        let pending = Vec::from_iter(rest.lines().filter(|line| !line.starts_with("optional: ")));
        assert_eq!(pending, ["pending: grant what is new to released_app@%"]);
        let dying = fatal_proxy(&database, |statement| statement.contains("ALTER TABLE seq_ticket_3 DROP"));
        assert!(migrate(&dying, &next_release(), 5).is_err());
        assert!(migrate(&database.url, &next_release(), 5).unwrap() > 0);
    });

    assert_eq!(migrate(&database.url, &next_release(), 5).unwrap(), 0);
    let layouts = r"SELECT COLUMN_NAME, COUNT(*) FROM information_schema.COLUMNS
        WHERE TABLE_SCHEMA = DATABASE() AND COLUMN_NAME IN ('renamed', 'unindexed', 'note') GROUP BY 1 ORDER BY 1";
    assert_eq!(root.rows::<(String, u8)>(layouts), [("note".into(), 1), ("renamed".into(), 13)]);
    database.seqdb(&["migrate"]).refuses("newer seqdb");
}

//! From any state, one command gets out.

use super::upgrade::released;
use crate::common::*;

const FILE: &str = "[sequences.id]\n[sequences.invoice]\ngapless = true";
const DRAWS: [&str; 3] = ["seq_nextval('id')", "seq_nextval('invoice')", "seq_nextval_for('invoice', 'acme')"];

/// Each of `DRAWS` has given 1, and a sequence has been dropped.
fn in_use() -> Database {
    let database = database();
    database.write_file("seqdb.toml", FILE);
    database.connect().run(&format!(
        r#"CALL seq_create('id', '{{}}'); CALL seq_create('invoice', '{{"gapless": true}}');
           CALL seq_create('retired', '{{}}'); CALL seq_drop('retired'); SELECT {}"#,
        DRAWS.join(", ")
    ));
    database
}

fn next_values(database: &Database) -> [Option<i64>; 3] {
    DRAWS.map(|draw| database.connect().try_number(&format!("SELECT {draw}")).ok())
}

fn names(database: &Database, table: &str, condition: &str) -> Vec<String> {
    let column = if table == "ROUTINES" { "CONCAT(ROUTINE_TYPE, ' ', ROUTINE_NAME)" } else { "TABLE_NAME" };
    let schema = if table == "ROUTINES" { "ROUTINE_SCHEMA" } else { "TABLE_SCHEMA" };
    let query = format!("SELECT {column} FROM information_schema.{table} WHERE {schema} = DATABASE() AND {condition}");
    let mut names: Vec<String> = database.connect().rows(&query);
    names.sort();
    names
}

fn tables(database: &Database) -> Vec<String> {
    names(database, "TABLES", "TABLE_TYPE <> 'VIEW' AND TABLE_NAME LIKE 'seq%'")
}

/// Statements that drop, empty or edit some of seqdb's objects.
fn random_damage(database: &Database, random: &mut fastrand::Rng, odds: u8) -> Vec<String> {
    let mut damage = Vec::new();
    let mut maybe = |choices: [String; 2]| damage.extend(choices.into_iter().nth(random.u8(..2 * odds).into()));
    for routine in names(database, "ROUTINES", "TRUE") {
        let rest = if routine.starts_with("FUNCTION") { "RETURNS INT NO SQL RETURN 1" } else { "DO 0" };
        // Without its stamp, table and sequence, nothing would tell an own function from one of the user's.
        let edit = match routine.starts_with("FUNCTION") && routine.ends_with("_own") {
            true => format!("ALTER {routine} SQL SECURITY INVOKER"),
            false => format!("DROP {routine}; CREATE {routine}() {rest}"),
        };
        maybe([format!("DROP {routine}"), edit]);
    }
    for view in names(database, "VIEWS", "TRUE") {
        maybe([format!("DROP VIEW {view}"), format!("CREATE OR REPLACE VIEW {view} AS SELECT 'edited' AS name")]);
    }
    for table in tables(database) {
        maybe([format!("DROP TABLE {table}"), format!("TRUNCATE {table}")]);
    }
    damage
}

#[test]
fn after_any_damage_migrate_mends_or_says_what_is_lost_and_uninstall_leaves_nothing() {
    let mut endings = [0; 2];
    for seed in 0..10 {
        let database = in_use();
        if seed % 2 == 0 {
            database.seqdb(&["create", "own", "--function"]).ok();
        }
        let damage = random_damage(&database, &mut fastrand::Rng::with_seed(seed), [2, 5, 9][seed as usize % 3]);
        println!("seed {seed}: {damage:#?}");
        damage.iter().for_each(|statement| database.connect().run(statement));
        // Without seq_nextval there can be no callers, so migrate makes no pauses for them.
        database.connect().run("DROP FUNCTION IF EXISTS seq_nextval");
        let has_lost = |table: &str| damage.iter().any(|it| it.ends_with(&format!(" {table}")));
        let guards = ["seq_definition", "seq_dropped", "seq_counter", "seq_mark"];

        let outcome = database.seqdb(&["migrate"]);
        assert!(!outcome.stderr.contains("did not make"), "{outcome:?}");
        let is_mended = outcome.status != Some(2);
        if is_mended {
            let status = i32::from(has_lost("seq_counter") && has_lost("seq_mark"));
            assert_eq!(outcome.status, Some(status), "{outcome:?}");
            database.seqdb(&["migrate", "--check"]).exits(status);
            let is_placed = [!has_lost("seq_ticket_1"), !has_lost("seq_counter"), !has_lost("seq_counter")];
            for ((value, is_placed), name) in
                next_values(&database).iter().zip(is_placed).zip(["'id'", "'invoice'", "'invoice'"])
            {
                let is_named = outcome.stdout.lines().any(|line| line.starts_with("lost: ") && line.contains(name));
                assert_eq!(is_named, !is_placed, "{outcome:?}");
                if is_placed || !has_lost("seq_mark") {
                    assert_eq!(*value, is_placed.then_some(2), "{name}");
                }
            }
        } else {
            let named = Vec::from_iter(guards.into_iter().filter(|table| outcome.stderr.contains(table)));
            assert!(!named.is_empty() && named.into_iter().all(has_lost), "{outcome:?}");
            database.seqdb(&["doctor"]).exits(1);
        }
        endings[usize::from(is_mended)] += 1;

        random_damage(&database, &mut fastrand::Rng::with_seed(!seed), 2)
            .iter()
            .for_each(|it| database.connect().run(it));
        // With its stamp, its sequence and its table gone, an own function cannot be told from the user's.
        let has_sequence = database.connect().try_number("SELECT COUNT(*) FROM seq_definition WHERE slot = -1");
        let is_disowned = !tables(&database).contains(&"seq_own_own".into()) && !has_sequence.is_ok_and(|it| it > 0);
        if is_disowned {
            let unstamped =
                names(&database, "ROUTINES", "ROUTINE_COMMENT = '' AND ROUTINE_NAME REGEXP '^seq_(next|range)_'");
            unstamped.iter().for_each(|routine| database.connect().run(&format!("DROP {routine}")));
        }
        database.seqdb(&["uninstall", "--yes"]).ok();
        assert_eq!(database.objects(), [""; 0]);
    }
    assert!(endings.iter().all(|&count| count > 1), "{endings:?}");
}

#[test]
fn a_table_that_guards_against_repeats_comes_back_only_on_request() {
    for (damage, loss, status) in [
        ("DROP TABLE seq_dropped", "could start a dropped sequence again", 0),
        ("DROP TABLE seq_mark", "a key or period of sequence 'invoice'", 0),
        ("DROP TABLE seq_counter; TRUNCATE seq_mark", "keys and periods of sequence 'invoice'", 1),
        ("TRUNCATE seq_definition", "every sequence is lost", 0),
    ] {
        let database = in_use();
        database.connect().run(&format!("{damage}; DROP PROCEDURE seq_drop"));
        database.seqdb(&["migrate"]).refuses(loss).says("done: create missing routine seq_drop");
        database.seqdb(&["migrate", "--check"]).refuses(loss);
        database.seqdb(&["doctor"]).exits(1).says(loss);
        database.seqdb(&["migrate", "--accept-loss"]).exits(status).says(loss);
        database.seqdb(&["migrate"]).exits(status).says("already up to date");
    }
}

#[test]
fn with_every_table_dropped_it_installs_afresh_or_leaves_nothing() {
    for command in [&["migrate"][..], &["uninstall", "--yes"]] {
        let database = in_use();
        let mut client = database.connect();
        client.run(&format!("DROP TABLE {}", tables(&database).join(", ")));
        names(&database, "ROUTINES", "TRUE").iter().for_each(|routine| client.run(&format!("DROP {routine}")));
        database.seqdb(command).ok();
        match command[0] {
            "migrate" => assert_eq!(next_values(&database), [Some(1); 3]),
            _ => assert_eq!(database.objects(), [""; 0]),
        }
    }
}

#[test]
fn a_view_that_differs_is_repaired_and_even_a_monitor_sees_the_stand_in_of_a_restore() {
    let database = in_use();
    let (monitor, url) = database.account("monitor");
    let mut client = database.connect();
    client.run(&format!("GRANT SELECT, EXECUTE ON {}.* TO {monitor}", database.name));
    let note = database.seqdb_at(&url, &["migrate", "--check"]).ok().stderr;
    assert!(note.contains("only their stamps were checked"), "{note}");

    let (_, view, _, _): (String, String, String, String) = client.one("SHOW CREATE VIEW seq_counters");
    let edited = format!("{} LIMIT 1", view.replacen("CREATE", "CREATE OR REPLACE", 1));
    for (edit, url) in [(&*edited, &database.url), ("CREATE OR REPLACE VIEW seq_sequences AS SELECT 1 AS name", &url)] {
        client.run(edit);
        database.seqdb_at(url, &["migrate", "--check"]).exits(1).says("write the views");
        database.seqdb_at(url, &["doctor"]).exits(1).says("write the views");
        database.seqdb(&["migrate"]).ok();
        database.seqdb_at(url, &["doctor"]).ok();
    }
}

#[test]
fn a_damaged_install_of_the_release_is_upgraded_and_its_takeover_goes_on() {
    let database = released(shared_server());
    let mut client = database.connect();
    client.run(
        "DROP TABLE seq_takeover, seq_migration, seq_install, seq_imported; TRUNCATE seq_mark;
         DROP FUNCTION seq_nextval;
         ALTER FUNCTION seq_draw COMMENT 'edited'",
    );
    database.seqdb(&["migrate"]).ok();
    assert_eq!(client.number("SELECT g_sys_seq_nextval('robot_id')"), 5001);
    client.run("DELETE FROM seq_counter WHERE counter_key = 'north'");
    client.is_refused("SELECT seq_nextval_for('voucher', 'north')", UNSAFE, "voucher");
}

#[test]
fn the_release_can_be_uninstalled_without_an_upgrade() {
    let database = released(shared_server());
    database.connect().run("DROP FUNCTION g_sys_seq_nextval; DROP TABLE g_sys_sequence");
    database.seqdb(&["uninstall", "--yes"]).ok().says("1149").says("north");
    assert_eq!(database.objects(), [""; 0]);
}

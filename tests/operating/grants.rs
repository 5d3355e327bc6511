//! Each right allows what it says and nothing else, also as functions and tables are added.

use crate::common::*;

#[test]
fn a_granted_account_only_draws() {
    let database = database();
    database.connect().create_kinds();
    let (user, url) = database.account("app");
    database.seqdb(&["grant", &format!("'{user}'@'%'")]).ok();

    let mut app = Client::connect(&url);
    app.run(
        "SELECT seq_nextval('standard'), seq_currval('standard'), seq_nextcode('standard'), seq_reserve('cached', 2),
           seq_nextval_for('gapless', 'k'), seq_nextcode_for('gapless', 'k'), seq_peek('gapless', 'k', NULL),
           seq_nextval_on('gapless', 'k', CURDATE()), seq_nextcode_on('gapless', 'k', CURDATE()),
           seq_reserve_on('gapless', 'k', CURDATE(), 2), seq_format('gapless', 'k', NULL, 1)",
    );
    assert_eq!(database.seqdb_at(&url, &["next", "standard", "--count", "2"]).ok().stdout, "3\n4\n");
    database.seqdb_at(&url, &["migrate", "--check"]).refuses("--allow watch");
    database.seqdb_at(&url, &["grant", "other"]).refuses("DBA").says("GRANT EXECUTE ON FUNCTION");
    for forbidden in [
        "SELECT * FROM seq_definition",
        "SELECT * FROM seq_sequences",
        "DELETE FROM seq_ticket_1",
        "SELECT seq_draw('standard')",
        "CALL seq_create('x', '{}')",
        "CALL seq_alter('standard', '{\"restart\": 1}')",
        "CALL seq_setval('standard', 99)",
        "CALL seq_drop('standard')",
    ] {
        assert!(matches!(app.error(forbidden).code, 1142 | 1370), "{forbidden}");
    }
}

#[test]
fn an_account_that_may_not_grant_gets_statements_for_a_dba() {
    let database = database();
    let ((owner, owner_url), (app, app_url)) = (database.account("owner"), database.account("app"));
    let mut root = database.connect();
    root.run(&format!("GRANT ALL ON {}.* TO {owner}; CALL seq_create('n', '{{}}')", database.name));
    root.run(&database.seqdb_at(&owner_url, &["grant", &app]).refuses("DBA").stdout);
    assert_eq!(Client::connect(&app_url).next("n"), 1);
}

#[test]
fn a_mistyped_account_is_not_made() {
    let database = database();
    database.seqdb(&["grant", "x`; DROP TABLE seq_mark; -- @%"]).refuses("no account");
    assert_eq!(database.connect().number("SELECT COUNT(*) FROM mysql.user WHERE User LIKE 'x%'"), 0);
    database.seqdb(&["migrate", "--check"]).ok();
}

#[test]
fn a_dropped_definer_is_named_and_repaired_with_grants_intact() {
    let database = empty_database();
    let ((installer, installer_url), (app, app_url)) = (database.account("installer"), database.account("app"));
    let mut root = database.connect();
    root.run(&format!("GRANT ALL ON *.* TO {installer}"));
    database.seqdb_at(&installer_url, &["migrate"]).ok();
    database.seqdb(&["grant", &app]).ok();
    root.create("n", "{}");
    database.seqdb(&["migrate"]).ok().says("already up to date");

    root.run(&format!("DROP USER {installer}"));
    database.seqdb(&["next", "n"]).refuses("seqdb migrate");
    database.seqdb(&["doctor"]).exits(1).says(&format!("definer {installer}@%"));
    database.seqdb(&["migrate"]).ok();
    database.seqdb(&["doctor"]).ok();
    assert_eq!(Client::connect(&app_url).next("n"), 1);
    database.seqdb(&["setval", "n", "5"]).ok();
}

#[test]
fn missing_rights_are_added_to_the_grant_that_the_account_has_and_reach_no_other_database() {
    let database = empty_database();
    let (user, url) = database.account("owner");
    let (mut root, name) = (database.connect(), &database.name);
    root.run(&format!("CREATE DATABASE {name}_a"));
    let (url, pattern) = (format!("{url}_a"), format!(r"ON `{name}\_a`.*"));
    root.run(&format!("GRANT SELECT ON *.* TO {user}"));
    database.seqdb_at(&url, &["migrate"]).refuses(&pattern);
    root.run(&format!("GRANT INSERT ON `{name}_a`.* TO {user}"));
    database.seqdb_at(&url, &["migrate"]).refuses(&format!("ON `{name}_a`.*"));
}

/// The names of the routines that the account may call, found by calling each.
fn callable(database: &Database, url: &str) -> Vec<String> {
    let routines: Vec<(String, String, usize)> = database.connect().rows(
        "SELECT ROUTINE_TYPE, ROUTINE_NAME, (SELECT COUNT(*) FROM information_schema.PARAMETERS
           WHERE SPECIFIC_SCHEMA = DATABASE() AND SPECIFIC_NAME = ROUTINE_NAME AND ORDINAL_POSITION > 0)
         FROM information_schema.ROUTINES AS routines WHERE ROUTINE_SCHEMA = DATABASE() ORDER BY 2",
    );
    let mut client = Client::connect(url);
    let is_allowed = |(kind, name, count): &(String, String, usize)| {
        let verb = if kind == "FUNCTION" { "SELECT" } else { "CALL" };
        let call = client.try_run(&format!("{verb} {name}({})", vec!["@none"; *count].join(", ")));
        !matches!(call, Err(mysql::Error::MySqlError(error)) if error.code == 1370)
    };
    routines.into_iter().filter(is_allowed).map(|(_, name, _)| name).collect()
}

fn positions(database: &Database) -> Vec<String> {
    database.connect().rows(
        "SELECT CONCAT_WS(' ', name, next_value) FROM seq_sequences
         UNION ALL SELECT CONCAT_WS(' ', name, counter_key, next_value) FROM seq_counters ORDER BY 1",
    )
}

#[test]
fn a_monitor_sees_everything_and_draws_by_no_route() {
    let database = database();
    database.connect().create_kinds();
    database.connect().run("CREATE TABLE secrets (id INT)");
    let (user, url) = database.account("monitor");
    database.seqdb(&["grant", &user, "--allow", "watch"]).ok();
    let before = positions(&database);

    database.seqdb_at(&url, &["list"]).ok().says("gapless");
    database.seqdb_at(&url, &["list", "gapless"]).ok();
    database.seqdb_at(&url, &["doctor"]).ok();
    database.seqdb_at(&url, &["migrate", "--check"]).ok();
    database.write_file("seqdb.toml", "[sequences.standard]\nincrement = 2\n[sequences.new]");
    database
        .seqdb_at(&url, &["migrate", "--check"])
        .exits(1)
        .says("alter sequence standard")
        .says("create sequence new");
    let mut monitor = Client::connect(&url);
    assert_eq!(monitor.text("SELECT seq_peek('gapless', 'k', NULL)"), "1");

    assert_eq!(callable(&database, &url), ["seq_check_declaration", "seq_inspect", "seq_peek"]);
    for forbidden in
        ["SELECT * FROM secrets", "INSERT INTO seq_ticket_1 () VALUES ()", "UPDATE seq_counter SET issued = 1"]
    {
        assert_eq!(monitor.error(forbidden).code, 1142, "{forbidden}");
    }
    for command in [&["next", "gapless"][..], &["setval", "gapless", "9"], &["advance", "standard", "--by", "1"]] {
        database.seqdb_at(&url, command).refuses("denied");
    }
    assert_eq!(positions(&database), before);

    database.connect().run("DROP FUNCTION seq_draw");
    database.seqdb_at(&url, &["doctor"]).exits(1).says("missing routine seq_draw");
}

#[test]
fn a_monitor_keeps_up_with_the_pool_and_notices_a_dropped_definer() {
    let database = empty_database();
    database.seqdb(&["migrate"]).ok();
    let ((monitor, url), (owner, owner_url)) = (database.account("monitor"), database.account("owner"));
    let mut root = database.connect();
    root.run(&format!("GRANT ALL ON *.* TO {owner}"));
    database.seqdb(&["grant", &monitor, "--allow", "watch"]).ok();

    // The owner may not grant, so the monitor lacks the new ticket tables.
    database.seqdb_at(&owner_url, &["create", "a"]).ok();
    let told = database.seqdb_at(&owner_url, &["create", "b"]).ok().stderr;
    assert!(told.contains("GRANT SELECT ON TABLE"), "{told}");
    database.seqdb_at(&url, &["doctor"]).refuses("--allow watch");
    database.seqdb(&["migrate"]).ok();
    database.seqdb_at(&url, &["doctor"]).ok();

    root.run(&format!("DROP USER {owner}"));
    database.seqdb_at(&url, &["doctor"]).refuses(&owner).refuses("run seqdb migrate");
}

#[test]
fn a_setval_account_only_moves_counters_forward() {
    let database = database();
    let mut root = database.connect();
    root.create_kinds();
    root.create("yearly", r#"{"gapless": true, "reset": "yearly"}"#);
    let (user, url) = database.account("signup");
    database.seqdb(&["grant", &user, "--allow", "setval"]).ok();
    assert_eq!(callable(&database, &url), ["seq_setval", "seq_setval_for", "seq_setval_on"]);

    for value in ["40", "7"] {
        for place in [&["standard"][..], &["gapless", "--key", "k"], &["yearly", "--key", "k", "--on", "2020-05-05"]] {
            database.seqdb_at(&url, &[&["setval"], place, &[value]].concat()).ok();
        }
    }
    let mut signup = Client::connect(&url);
    signup.run("BEGIN; CALL seq_setval_for('gapless', 'new', 99); COMMIT");
    assert_eq!(signup.error("UPDATE seq_counter SET counter_value = 1").code, 1142);
    for command in [&["alter", "standard", "--restart", "1"][..], &["drop", "standard", "--yes"], &["next", "standard"]]
    {
        database.seqdb_at(&url, command).refuses("denied");
    }
    assert_eq!([root.next("standard"), root.next_for("gapless", "k"), root.next_for("gapless", "new")], [41, 41, 100]);
    assert_eq!(root.number("SELECT seq_nextval_on('yearly', 'k', '2020-01-01')"), 41);
}

#[test]
fn an_upgrade_gives_the_new_functions_to_the_accounts_that_the_release_granted() {
    let database = empty_database();
    let script = std::fs::read_to_string(repository("tests/releases/0.1.0/install.sql")).unwrap();
    database.source(shared_server(), &script).ok();
    let ((app, url), (narrow, narrow_url)) = (database.account("app"), database.account("narrow"));
    let mut root = database.connect();
    for function in ["nextval", "nextcode", "nextval_for", "nextcode_for", "reserve", "currval"] {
        root.run(&format!("GRANT EXECUTE ON FUNCTION seq_{function} TO {app}"));
    }
    root.run(&format!("GRANT EXECUTE ON FUNCTION seq_nextval TO {narrow}"));
    database.seqdb(&["grant", &app, "--allow", "setval"]).refuses("run seqdb migrate");
    database.seqdb(&["migrate"]).ok();

    let (fresh, fresh_url) = database.account("fresh");
    database.seqdb(&["grant", &fresh]).ok();
    assert_eq!(callable(&database, &url), callable(&database, &fresh_url));
    assert_eq!(callable(&database, &narrow_url), ["seq_nextval"]);
    database.seqdb(&["grant", &app, "--allow", "setval,watch"]).ok();
    Client::connect(&url).run("CALL seq_inspect()");
    root.create("n", "{}");
    Client::connect(&url).setval("n", 5);
    database.seqdb(&["doctor"]).ok();
}

/// A function that was dropped stands for one that a later version adds.
#[test]
fn a_deployer_grants_what_is_new_or_else_says_how() {
    let server = Server::start(&["--log-bin-trust-function-creators"]);
    let database = server.database();
    let [(deployer, deployer_url), (app, url), (gone, _), (revoked, revoked_url)] =
        ["deployer", "app", "gone", "revoked"].map(|role| database.account(role));
    let mut root = database.connect();
    root.run(&format!("GRANT ALL ON {}.* TO {deployer}", database.name));
    database.seqdb(&["grant", &revoked]).ok();
    root.run(&format!("REVOKE ALL PRIVILEGES, GRANT OPTION FROM {revoked}"));
    database.seqdb(&["migrate"]).ok();
    root.run(&database.seqdb_at(&deployer_url, &["grant", &app]).refuses("DBA").stdout);
    let may_peek = |url: &str| callable(&database, url).contains(&"seq_peek".into());
    let statements_in =
        |text: &str| Vec::from_iter(text.lines().filter(|line| line.starts_with(char::is_uppercase))).concat();

    root.run("DROP FUNCTION seq_peek");
    let printed = statements_in(&database.seqdb_at(&deployer_url, &["migrate"]).ok().stderr);
    assert!(!may_peek(&url) && !printed.contains(&revoked), "{printed}");
    for url in [&deployer_url, &database.url] {
        assert_eq!(statements_in(&database.seqdb_at(url, &["doctor"]).exits(1).stdout), printed);
        database.seqdb_at(url, &["migrate", "--check"]).exits(1).says(&app);
    }
    root.run(&printed);
    assert!(may_peek(&url));
    database.seqdb_at(&deployer_url, &["doctor"]).ok();

    root.run(&format!("GRANT USAGE ON {}.* TO {deployer} WITH GRANT OPTION", database.name));
    database.seqdb_at(&deployer_url, &["grant", &gone]).ok();
    root.run(&format!("DROP USER {gone}; DROP FUNCTION seq_peek"));
    database.seqdb_at(&deployer_url, &["migrate"]).ok();
    assert!(may_peek(&url));
    assert!(Client::try_connect(&revoked_url).is_err(), "it has no right in the database");
    assert_eq!(root.number(&format!("SELECT COUNT(*) FROM mysql.user WHERE User = '{gone}'")), 0);
    database.seqdb_at(&deployer_url, &["doctor"]).ok();
}

#[test]
fn an_own_function_is_granted_as_it_is_made_and_never_to_a_monitor() {
    let database = database();
    let [(app, app_url), (monitor, monitor_url)] = ["app", "monitor"].map(|role| database.account(role));
    database.seqdb(&["grant", &app]).ok();
    database.seqdb(&["grant", &monitor, "--allow", "watch"]).ok();
    database.seqdb(&["create", "Order_Id", "--function", "--cache", "5"]).ok();
    Client::connect(&app_url).run("SELECT seq_next_order_id(), seq_range_order_id(3)");
    database.seqdb_at(&monitor_url, &["list"]).ok().says("Order_Id");
    database.seqdb_at(&monitor_url, &["doctor"]).ok();
    assert_eq!(callable(&database, &monitor_url), ["seq_check_declaration", "seq_inspect", "seq_peek"]);
}

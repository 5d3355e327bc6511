//! An application account can draw, and do nothing else.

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
           seq_nextval_for('gapless', 'k'), seq_nextcode_for('gapless', 'k')",
    );
    assert_eq!(database.seqdb_at(&url, &["next", "standard", "--count", "2"]).ok().stdout, "3\n4\n");
    database.seqdb_at(&url, &["migrate", "--check"]).refuses("GRANT SELECT, EXECUTE");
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
fn missing_rights_are_added_to_the_grant_that_the_account_has() {
    let database = database();
    let (user, url) = database.account("monitor");
    let mut root = database.connect();
    root.run(&format!("GRANT SELECT ON `{}`.* TO {user}", database.name.replace('_', r"\_")));
    let refusal = database.seqdb_at(&url, &["doctor"]).refuses("GRANT EXECUTE").stderr;
    root.run(refusal.split_once("run: ").unwrap().1.trim());
    database.seqdb_at(&url, &["doctor"]).ok();
}

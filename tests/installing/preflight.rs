//! What would fail halfway is refused first, with a remedy that works.

use crate::common::*;

/// Runs the statement that a refusal ends with.
fn follow_advice(database: &Database, refusal: Outcome) {
    let statement = refusal.stderr.rsplit_once("run: ").or(refusal.stderr.rsplit_once("Run: ")).unwrap().1;
    database.connect().run(statement.lines().next().unwrap());
}

#[test]
fn each_refusal_gives_the_statement_that_mends_it() {
    let server = Server::start(&[]);
    let database = server.empty_database();
    let (user, url) = database.account("owner");
    database
        .connect()
        .run(&format!("GRANT SELECT, CREATE ON `te_t%`.* TO {user}; SET GLOBAL binlog_format = 'STATEMENT'"));
    for cause in ["binlog_format", "lacks privileges", "log_bin_trust_function_creators"] {
        let refusal = database.seqdb_at(&url, &["migrate"]).refuses(cause);
        assert_eq!(database.objects(), [""; 0]);
        if cause == "lacks privileges" {
            assert!(refusal.stderr.contains("GRANT INSERT, UPDATE, DELETE, DROP, "), "{}", refusal.stderr);
        }
        follow_advice(&database, refusal);
    }
    database.seqdb_at(&url, &["migrate"]).ok();
    for index in 0..5 {
        database.seqdb_at(&url, &["create", &format!("n{index}")]).ok();
    }
    database.seqdb_at(&url, &["next", "n4"]).ok().says("1");
    database.seqdb_at(&url, &["doctor"]).ok();

    // Where the CREATE would be refused, the DROP must not run.
    database
        .connect()
        .run("SET GLOBAL log_bin_trust_function_creators = 0; ALTER FUNCTION seq_draw SQL SECURITY INVOKER");
    let before = database.objects();
    database.seqdb_at(&url, &["migrate"]).refuses("1419");
    assert_eq!(database.objects(), before);
    database.seqdb_at(&url, &["uninstall", "--yes"]).ok();
}

#[test]
fn rights_may_come_through_a_role() {
    let server = Server::start(&["--log-bin-trust-function-creators"]);
    let database = server.empty_database();
    let (user, url) = database.account("deployer");
    database.connect().run(&format!(
        "CREATE ROLE installing; GRANT ALL ON {}.* TO installing; GRANT installing TO {user};
         SET DEFAULT ROLE installing {} {user}",
        database.name,
        if is_mariadb() { "FOR" } else { "TO" }
    ));
    if is_mariadb() {
        follow_advice(
            &database,
            database.seqdb_at(&url, &["migrate"]).refuses("GRANT SELECT, INSERT, UPDATE, DELETE, EXECUTE"),
        );
    }
    database.seqdb_at(&url, &["migrate"]).ok();
    database.seqdb_at(&url, &["create", "n"]).ok();
    assert_eq!(database.connect().next("n"), 1);
}

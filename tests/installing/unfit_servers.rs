//! A server that seqdb cannot work on is refused before any change, in words that say why.

use crate::common::*;

#[test]
fn a_server_that_is_too_old_is_refused() {
    let server = Server::start_flavor("mysql-5.7", &[]);
    let database = server.empty_database();
    database.seqdb(&["migrate"]).refuses("too old");
    let script = std::fs::read_to_string(repository("sql/install.sql")).unwrap();
    // The script's refusal. This build of 5.7 has no message texts.
    assert!(database.source(&server, &script).exits(1).stderr.contains("ERROR 1231"));
    assert_eq!(database.objects(), [""; 0]);
}

/// MariaDB can be told what version to report.
#[test]
fn tidb_and_vitess_are_refused() {
    let mut server = Server::prepare("mariadb", &[]);
    for (version, product) in [("8.0.11-TiDB-v8.5.0", "TiDB"), ("8.0.30-Vitess", "Vitess")] {
        server.options = vec![format!("--version={version}")];
        server.run();
        let database = server.empty_database();
        database.seqdb(&["migrate"]).refuses(&format!("is {product}")).refuses("stored functions");
        let script = database.seqdb(&["render"]).ok().stdout;
        assert!(database.source(&server, &script).exits(1).stderr.contains("cannot create stored functions"));
        assert_eq!(database.objects(), [""; 0]);
        server.kill();
    }
}

#[test]
fn a_cluster_that_denies_user_locks_is_refused() {
    for (number, message) in [
        (1105, "Percona-XtraDB-Cluster prohibits use of GET_LOCK with pxc_strict_mode = ENFORCING"),
        (1235, "This version of MariaDB does not yet support GET_LOCK in cluster (WSREP_ON=ON)"),
    ] {
        let denial = format!("SIGNAL SQLSTATE '42000' SET MYSQL_ERRNO = {number}, MESSAGE_TEXT = '{message}'");
        let deny = move |statement: &str| statement.starts_with("SELECT GET_LOCK").then(|| denial.clone());
        let database = empty_database();
        let cluster = rewriting_proxy(&database, deny);
        for arguments in [&["migrate"][..], &["migrate", "--dry-run"]] {
            database.seqdb_at(&cluster, arguments).refuses("denies user locks");
        }
        assert_eq!(database.objects(), [""; 0]);
        database.seqdb_at(&cluster, &["doctor"]).exits(1).says("denies user locks");
    }
}

#[test]
fn either_kind_of_read_only_server_is_named_and_no_one_is_told_to_make_it_writable() {
    let mut server = Server::start(&[]);
    let database = server.database();
    let is_read_only = |setting: &str| {
        let refusal = database.seqdb(&["migrate"]).refuses(&format!("read-only ({setting} is ON)"));
        assert!(!refusal.stderr.contains("SET "), "{}", refusal.stderr);
        database.seqdb(&["doctor"]).says(&format!(": {setting} is ON, so calls are refused"));
    };
    server.connect().run("SET GLOBAL read_only = ON");
    is_read_only("read_only");
    server.shut_down();
    server.options = ["--innodb-read-only", "--skip-log-bin", "--loose-gtid-mode=OFF"].map(String::from).into();
    server.run();
    is_read_only("innodb_read_only");
}

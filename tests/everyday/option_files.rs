//! `~/.my.cnf` and `--defaults-file` supply what the URL leaves out.
//!
//! Every URL or file here names this test's server, so that no failure can lead to another one.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use seqdb::connect::{Address, Target, option_file};

use crate::common::*;

/// An account that can list sequences, with this password. Gives its name and a URL that has no password.
fn reader(database: &Database, password: &str) -> (String, String) {
    let (user, url) = database.account("reader");
    let password = password.replace('\\', r"\\").replace('\'', "''");
    let name = &database.name;
    database
        .connect()
        .run(&format!("ALTER USER {user} IDENTIFIED BY '{password}'; GRANT SELECT ON {name}.* TO {user}"));
    (user, url.replace(":hunter2", ""))
}

fn at_home(database: &Database, url: &str, arguments: &[&str]) -> Command {
    let mut command = database.command(arguments);
    command.env("DATABASE_URL", url).env("HOME", database.folder.path());
    command
}

#[test]
fn a_file_reads_as_it_does_for_the_mysql_client() {
    let database = database();
    let (user, url) = reader(&database, r#"a#b "c'\d"#);
    std::fs::create_dir(database.folder.path().join("more")).unwrap();
    database.write_file("more/secret.cnf", "[client]\npassword='a#b \"c\\'\\d'\n");
    database.write_file("more/secret.cnf.old", "[client]\npassword=old\n");
    for file in [
        "[client]\npassword = \"a#b \\\"c'\\\\d\" # a comment\n",
        "; a comment\r\n[Client]\r\n  password=old\r\n\tloose_password\t=\t'a#b\\s\"c\\'\\d'\r\n",
        "[client]\nloose-unknown\n!include more/secret.cnf\n[mysqld]\npassword=other\n",
        "!includedir more\n",
    ] {
        database.write_file("my.cnf", file);
        database.seqdb_at(&url, &["list", "--defaults-file", "my.cnf"]).ok();
        let mut mysql = Command::new(program(&flavor(), "mysql"));
        mysql.args(["--defaults-file=my.cnf", "-h127.0.0.1", &format!("-P{}", database.port), "-u", &user, "-eDO 1"]);
        Outcome::of(mysql.current_dir(database.folder.path()).env("HOME", database.folder.path())).ok();
    }
    database.write_file("my.cnf", "\u{feff}[client]\r\nPassword='a#b \"c\\'\\d'");
    database.seqdb_at(&url, &["list", "--defaults-file", "my.cnf"]).ok();
}

#[test]
fn the_url_comes_first_and_the_file_fills_the_rest() {
    let database = database();
    let (user, url) = reader(&database, "hunter2");
    let (name, port, socket) = (&database.name, database.port, shared_server().folder.join("socket"));
    let list = |url: &str, file: &str| {
        database.write_file(".my.cnf", format!("[client]\n{}", file.replace(' ', "\n")));
        Outcome::of(&mut at_home(&database, url, &["list"]))
    };
    let whole = format!("host=127.0.0.1 port={port} user={user} password=hunter2 database={name}");
    list(&url, "password=hunter2").ok();
    list(&format!("mysql://127.0.0.1:{port}"), &whole).ok();
    list(&url.replace('@', ":hunter2@"), "user=other password=other database=other socket=none").ok();
    list(&url, "password=other").refuses("Access denied");
    Outcome::of(at_home(&database, &url, &["list"]).env("SEQDB_PASSWORD", "hunter2")).ok();

    // A tool that passed over the file would try the usual port, so the place is checked before it connects.
    let place_in = |file: &str| {
        database.write_file("my.cnf", format!("[client]\n{}", file.replace(' ', "\n")));
        let defaults = option_file::read(&database.folder.path().join("my.cnf")).unwrap();
        Target::new(Address::parse("mysql:///shop").unwrap().or(defaults)).unwrap().to_string()
    };
    let by_socket = format!("user=root port={port} socket={}", socket.display());
    assert_eq!(place_in(&whole), format!("127.0.0.1:{port}"));
    assert_eq!(place_in(&by_socket), socket.display().to_string());
    assert_eq!(place_in(&format!("{by_socket} protocol=TCP")), format!("localhost:{port}"));
    list("", &whole).ok();
    list(&format!("mysql:///{name}"), &by_socket).ok();
    list(&format!("mysql:///{name}"), &format!("{by_socket}-not connect_timeout=1")).refuses("socket-not");
}

#[test]
fn a_password_for_another_login_is_not_sent_unasked() {
    let database = database();
    let (_, url) = reader(&database, "hunter2");
    let list = |url: &str, flags: &[&str]| Outcome::of(at_home(&database, url, &["list"]).args(flags));
    for other in ["user=other", "host=other.invalid"] {
        database.write_file(".my.cnf", format!("[client]\npassword=hunter2\n{other}"));
        list(&url, &[]).refuses("using password: NO");
        list(&database.url, &[]).ok();
        list(&url, &["--defaults-file", ".my.cnf"]).ok();
    }
    database.write_file(".my.cnf", "[client]\npassword=hunter2\nhost=localhost");
    list(&url, &[]).ok();
    list(&url, &["--no-defaults"]).refuses("using password: NO");
    std::fs::set_permissions(database.folder.path().join(".my.cnf"), PermissionsExt::from_mode(0o666)).unwrap();
    list(&url, &[]).refuses("chmod 600");
}

#[test]
fn a_bad_file_names_its_fault_and_never_a_password() {
    let database = empty_database();
    for (file, cause) in [
        (&b"password=hunter2"[..], "line 1 is in no group"),
        (b"\n[client\npassword=hunter2", "line 2 lacks"),
        (b"[client]\rpassword=hunter2\r", "LF or CRLF"),
        (b"[client]\nport=hunter2", "whole number"),
        (b"[client]\npassword=hunter2\xe9", "UTF-8"),
        (b"[client]\n!hunter2", "!include"),
        (b"!include my.cnf", "include each other"),
        (b"!include gone.cnf", "gone.cnf"),
    ] {
        database.write_file("my.cnf", file);
        let refusal = database.seqdb(&["list", "--defaults-file", "my.cnf"]).refuses(cause);
        assert!(!refusal.stderr.contains("hunter2"), "{}", refusal.stderr);
    }
    database.seqdb(&["list", "--defaults-file", "gone.cnf"]).refuses("gone.cnf");
}

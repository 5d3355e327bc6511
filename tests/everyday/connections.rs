//! Connections as people have them, and no password in any message.

use std::net::TcpListener;
use std::process::Stdio;

use crate::common::*;

#[test]
fn a_password_comes_from_the_url_a_file_or_the_environment() {
    const PASSWORD: &str = "p@s/s:w#r?d &1";
    let database = database();
    let (user, _) = database.account("reader");
    let (name, port) = (&database.name, database.port);
    database
        .connect()
        .run(&format!("ALTER USER {user} IDENTIFIED BY '{PASSWORD}'; GRANT SELECT ON {name}.* TO {user}"));

    let socket = shared_server().folder.join("socket");
    for url in [
        format!("mysql://{user}:{PASSWORD}@127.0.0.1:{port}/{name}"),
        format!("mariadb://{user}:p%40s%2Fs%3Aw%23r%3Fd%20%261@127.0.0.1:{port}/{name}?ssl-mode=DISABLED"),
        format!("jdbc:mysql://127.0.0.1:{port}/{name}?user={user}&password=p@s/s:w#r?d %261&useUnicode=true"),
        format!("mysql://root@localhost/{name}?socket={}", socket.display()),
    ] {
        database.seqdb(&["list", "--url", &url]).ok();
    }
    database.seqdb(&["list", "--connect-timeout", "0"]).ok();
    let of_frameworks = "serverVersion=8.0.32&charset=utf8mb4&timeout=5s&interpolateParams=true";
    database.seqdb_at(&format!("{}?{of_frameworks}", database.url), &["list"]).ok();
    let bare = format!("mysql://{user}@127.0.0.1:{port}/{name}");
    database.seqdb_at(&bare, &["list"]).refuses("password");
    database.write_file("secret", format!("\u{feff}{PASSWORD}\r\n"));
    database.seqdb_at(&bare, &["list", "--password-file", "secret"]).ok();
    Outcome::of(database.command(&["list", "--url", &bare]).env("SEQDB_PASSWORD", PASSWORD)).ok();
}

#[test]
fn failures_name_their_cause_and_never_the_password() {
    let database = empty_database();
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let at = |port| format!("mysql://root:hunter2@127.0.0.1:{port}/{}", database.name);
    let (wrong_password, closed) = (at(database.port), at(free_port()));
    for (url, arguments, cause) in [
        (&wrong_password, &["migrate"][..], "Access denied"),
        (&closed, &["migrate", "--connect-timeout", "1"], "cannot reach"),
        (&at(silent.local_addr().unwrap().port()), &["migrate", "--connect-timeout", "1s"], "no answer"),
        (&format!("{}_not", database.url), &["migrate"], "create the database"),
        (&String::new(), &["migrate"], "DATABASE_URL"),
        (&closed.replace(&database.name, ""), &["migrate"], "no database"),
        (&closed.replace("root:", ":"), &["migrate"], "no user"),
        (&closed, &["migrate", &closed], "unexpected argument"),
        (&database.url, &["migrate", "--config", &closed], "cannot read"),
        (&database.url, &["list"], "run seqdb migrate"),
    ] {
        let outcome = database.seqdb_at(url, arguments).refuses(cause);
        assert!(!format!("{outcome:?}").contains("hunter2"), "{outcome:?}");
    }
    assert!(!database.seqdb_at(&closed, &["list", "--help"]).ok().stdout.contains("hunter2"));
}

#[test]
fn a_server_that_is_still_starting_is_waited_for() {
    let server = Server::start(&[]);
    let database = server.empty_database();
    server.shut_down();
    let mut waiting = database.command(&["migrate", "--connect-timeout", "2m"]);
    let waiting = waiting.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    server.run();
    assert!(Outcome::from(waiting.wait_with_output().unwrap()).ok().stderr.contains("waiting"));
}

#[test]
fn an_account_that_logs_in_by_socket_is_pointed_there() {
    let database = empty_database();
    let (user, url) = database.account("local");
    let mut root = database.connect();
    if !is_mariadb() {
        root.run("INSTALL PLUGIN auth_socket SONAME 'auth_socket.so'");
    }
    root.run(&format!(
        "ALTER USER {user} IDENTIFIED WITH {}",
        if is_mariadb() { "unix_socket" } else { "auth_socket" }
    ));
    database.seqdb_at(&url, &["list"]).refuses("?socket=").refuses("1698");
}

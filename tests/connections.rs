//! Connections as people have them, and no password in any message.

use std::net::TcpListener;
use std::process::{Command, Stdio};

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
fn tls_follows_the_mysql_clients_modes() {
    let mut server = Server::prepare(&flavor(), &[]);
    let openssl = |arguments: &str| {
        let request = "req -x509 -newkey rsa:2048 -nodes -days 2".split(' ');
        Outcome::of(Command::new("openssl").args(request).args(arguments.split(' ')).current_dir(&server.folder)).ok();
    };
    openssl("-subj /CN=right -keyout ca.key -out ca.pem");
    openssl("-subj /CN=wrong -keyout other.key -out other.pem");
    openssl("-subj /CN=db -addext subjectAltName=DNS:localhost -CA ca.pem -CAkey ca.key -keyout db.key -out db.pem");
    let folder = server.folder.display().to_string();
    server.options = vec![format!("--ssl-cert={folder}/db.pem"), format!("--ssl-key={folder}/db.key")];
    server.run();
    let database = server.database();
    server.connect().run("SET GLOBAL require_secure_transport = ON");

    let list = |host: &str, query: &str| {
        let url = format!("{}?{}", database.url.replace("127.0.0.1", host), query.replace('~', &folder));
        database.seqdb_at(&url, &["list"])
    };
    for query in ["", "ssl-mode=REQUIRED", "ssl-mode=VERIFY_CA&ssl-ca=~/ca.pem"] {
        list("127.0.0.1", query).ok();
    }
    list("localhost", "ssl-mode=VERIFY_IDENTITY&ssl-ca=~/ca.pem").ok();
    for query in [
        "ssl-mode=DISABLED",
        "ssl-ca=~/other.pem",
        "ssl-mode=VERIFY_CA",
        "ssl-mode=VERIFY_CA&ssl-ca=~/other.pem",
        "ssl-mode=VERIFY_IDENTITY&ssl-ca=~/ca.pem",
    ] {
        list("127.0.0.1", query).refuses("TLS");
    }
}

#[test]
fn required_tls_never_falls_back() {
    let server = Server::start_flavor("mariadb", &["--skip-ssl"]);
    let database = server.empty_database();
    database.seqdb(&["migrate", "--dry-run"]).ok();
    database.seqdb_at(&format!("{}?ssl-mode=REQUIRED", database.url), &["migrate"]).refuses("requires TLS");
}

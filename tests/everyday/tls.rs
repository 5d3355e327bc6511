//! TLS is never weaker than the URL asks, and a cleartext password stays inside it.

use std::process::Command;

use crate::common::*;

/// A server with a certificate for `localhost` from `ca.pem`. Beside it are a client's
/// certificates from that CA, and an unrelated CA in `other.pem`.
fn server_with_certificates(flavor: &str, options: &[&str]) -> Server {
    let mut server = Server::prepare(flavor, options);
    let openssl = |arguments: &str| {
        Outcome::of(Command::new("openssl").args(arguments.split(' ')).current_dir(&server.folder)).ok();
    };
    let certify = |name: &str, more: &str| {
        let key = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes";
        openssl(format!("req -x509 {key} -days 2 -subj /CN={name} -keyout {name}.key -out {name}.pem {more}").trim());
    };
    certify("ca", "");
    certify("other", "");
    certify("db", "-CA ca.pem -CAkey ca.key -addext subjectAltName=DNS:localhost");
    certify("branch", "-CA ca.pem -CAkey ca.key");
    certify("me", "-CA ca.pem -CAkey ca.key");
    certify("chained", "-CA branch.pem -CAkey branch.key");
    openssl("pkey -in me.key -aes256 -passout pass:hunter2 -out locked.key");
    openssl("pkcs12 -export -in me.pem -inkey me.key -passout pass:hunter2 -out me.p12");
    let read = |name: &str| std::fs::read_to_string(server.folder.join(name)).unwrap().replace('\n', "\r\n");
    let bundle = ["chained.pem", "branch.pem", "chained.key"].map(read).concat();
    std::fs::write(server.folder.join("bundle.pem"), format!("\u{feff}{bundle}")).unwrap();

    for (option, file) in [("ca", "ca.pem"), ("cert", "db.pem"), ("key", "db.key")] {
        server.options.push(format!("--ssl-{option}={}/{file}", server.folder.display()));
    }
    server.run();
    server
}

/// Runs `seqdb list`. In the query, `~` is the server's folder.
fn list(server: &Server, database: &Database, url: &str, query: &str) -> Outcome {
    let query = query.replace('~', server.folder.to_str().unwrap());
    let outcome = database.seqdb_at(&format!("{url}?{query}"), &["list"]);
    assert!(!outcome.stderr.contains("hunter2"), "{outcome:?}");
    outcome
}

#[test]
fn the_server_is_checked_as_far_as_any_spelling_asks() {
    let server = server_with_certificates(&flavor(), &[]);
    let database = server.database();
    server.connect().run("SET GLOBAL require_secure_transport = ON");
    let by_address = |query: &str| list(&server, &database, &database.url, query);
    let by_name = |query: &str| list(&server, &database, &database.url.replace("127.0.0.1", "localhost"), query);

    for query in ["", "ssl-mode=REQUIRED", "useSSL=true", "tls=skip-verify", "socket=~/socket&ssl-mode=REQUIRED"] {
        by_address(query).ok();
    }
    for mode in ["", "ssl-mode=DISABLED", "ssl-mode=PREFERRED", "ssl-mode=REQUIRED", "useSsl=true", "useSSL=false"] {
        for name in ["ssl-ca", "serverSslCert"] {
            by_address(&format!("{mode}&{name}=~/ca.pem")).ok();
            by_address(&format!("{name}=~/other.pem&{mode}")).refuses("TLS failed");
        }
    }
    for mode in ["ssl-mode=VERIFY_IDENTITY", "sslmode=verify-full", "tls=true", "ssl_verify_identity=true"] {
        by_name(&format!("{mode}&ssl_ca=~/ca.pem")).ok();
        by_address(&format!("{mode}&ssl_ca=~/ca.pem")).refuses("TLS failed");
        by_name(mode).refuses("TLS failed");
    }
    for (query, cause) in [
        ("ssl-mode=DISABLED", "TLS"),
        ("ssl-mode=VERIFY_CA", "without a CA"),
        ("useSSL=true&verifyServerCertificate=true", "without a CA"),
        ("ssl-ca=~/me.key", "TLS failed"),
        ("ssl-ca=~/ca.pem&ssl-crl=~/revoked.pem", "cannot make the TLS check"),
        ("ssl-ca=~/ca.pem&socket=~/socket", "socket has no TLS"),
    ] {
        by_address(query).refuses(cause);
    }

    // The system's CAs count only where the URL names none.
    let trusting_the_ca = |query: &str| {
        let url = format!("{}?{query}", database.url.replace("127.0.0.1", "localhost"));
        Outcome::of(database.command(&["list", "--url", &url]).env("SSL_CERT_FILE", server.folder.join("ca.pem")))
    };
    trusting_the_ca("ssl-mode=VERIFY_IDENTITY").ok();
    trusting_the_ca(&format!("ssl-ca={}/other.pem", server.folder.display())).refuses("TLS failed");

    database.write_file("my.cnf", format!("[client]\nssl-ca={}/other.pem", server.folder.display()));
    database.seqdb(&["list", "--defaults-file", "my.cnf"]).refuses("TLS failed");
}

#[test]
fn a_client_certificate_is_pem_or_pkcs12() {
    let server = server_with_certificates(&flavor(), &[]);
    let database = server.database();
    let (user, url) = database.account("certified");
    database.connect().run(&format!("ALTER USER {user} REQUIRE X509; GRANT SELECT ON {}.* TO {user}", database.name));
    for query in [
        "ssl-cert=~/me.pem&ssl-key=~/me.key",
        "sslcert=~/me.pem&sslkey=~/locked.key&sslpassword=hunter2&ssl-ca=~/ca.pem",
        "ssl-cert=~/bundle.pem",
        "ssl-identity=~/me.p12&ssl-password=hunter2",
    ] {
        list(&server, &database, &url, query).ok();
    }
    for (query, cause) in [
        ("", "certificate"),
        ("ssl-cert=~/me.pem&ssl-key=~/other.key", "is not the key of"),
        ("ssl-cert=~/me.pem&ssl-key=~/locked.key", "ssl-password"),
        ("sslcert=~/ca.pem", "CA goes in ssl-ca"),
        ("ssl-key=~/me.key", "ssl-cert and ssl-key"),
    ] {
        list(&server, &database, &url, query).refuses(cause);
    }
}

/// A MariaDB account whose password must arrive as it is, like a cloud's token. Gives its URL.
fn token_account(server: &Server, database: &Database) -> String {
    database.connect().run(&format!(
        "CREATE USER robot IDENTIFIED VIA cleartext_plugin_server USING 'hunter2'; GRANT SELECT ON {}.* TO robot",
        database.name
    ));
    server.url("robot:hunter2", &database.name)
}

fn token_plugin() -> [String; 2] {
    let folder = program("mariadb-token-plugin", "").with_file_name("usr/lib/mysql/plugin");
    [format!("--plugin-dir={}", folder.display()), "--plugin-load=cleartext_plugin_server=auth_test_plugin".into()]
}

#[test]
fn a_token_is_sent_on_request() {
    let [folder, plugin] = token_plugin();
    let server = server_with_certificates("mariadb", &[&folder, &plugin, "--plugin-maturity=unknown"]);
    let database = server.empty_database();
    database.seqdb(&["migrate"]).ok();
    let url = token_account(&server, &database);
    list(&server, &database, &url, "").refuses("add enable-cleartext-plugin=true");
    list(&server, &database, &url, "enable-cleartext-plugin=true").ok();
    list(&server, &database, &url, "allowCleartextPasswords=1&ssl-ca=~/ca.pem").ok();
    list(&server, &database, &url, "enable-cleartext-plugin=true&ssl-mode=DISABLED").refuses("only inside TLS");
}

#[test]
fn required_tls_never_falls_back_nor_does_a_token() {
    let [folder, plugin] = token_plugin();
    let server = Server::start_flavor("mariadb", &[&folder, &plugin, "--plugin-maturity=unknown", "--skip-ssl"]);
    let database = server.empty_database();
    database.seqdb(&["migrate"]).ok();
    let url = token_account(&server, &database);
    for query in ["ssl-mode=REQUIRED", "enable-cleartext-plugin=true", "enable-cleartext-plugin=true&tls=preferred"] {
        list(&server, &database, &url, query).refuses("requires TLS");
    }
    list(&server, &database, &url, "enable-cleartext-plugin=true&socket=~/socket").ok();
}

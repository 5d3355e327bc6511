//! Where to connect, and as whom: what a URL says, and then an option file.

use std::time::Duration;

use super::tls::{SslMode, Tls};

/// Holds only what was said. No `Debug`, so that the password cannot be printed by accident.
#[derive(Clone, Default)]
pub struct Address {
    pub host: Option<String>,
    pub port: Option<u16>,
    pub socket: Option<String>,
    pub user: Option<String>,
    pub password: Option<String>,
    pub database: Option<String>,
    pub connect_timeout: Option<Duration>,
    pub(super) tls: Tls,
}

impl Address {
    /// Fills in what this leaves out.
    pub fn or(self, file: Self) -> Self {
        let host = self.host.clone().or(file.host);
        // As for the mysql client, only `localhost` stands for the socket. A port or a request for TLS means TCP.
        let may_be_socket = host.as_deref().is_none_or(|host| host.eq_ignore_ascii_case("localhost"))
            && self.port.is_none()
            && (self.host.is_none() || self.tls.mode() < SslMode::Required);
        let socket = self.socket.or(file.socket.filter(|_| may_be_socket));
        let tls = if socket.is_some() {
            Tls { sends_cleartext: self.tls.sends_cleartext || file.tls.sends_cleartext, ..self.tls }
        } else if self.tls.mode() == SslMode::Disabled {
            self.tls
        } else {
            self.tls.or(file.tls)
        };
        Self {
            host,
            port: self.port.or(file.port),
            socket,
            user: self.user.or(file.user),
            password: self.password.or(file.password),
            database: self.database.or(file.database),
            connect_timeout: self.connect_timeout.or(file.connect_timeout),
            tls,
        }
    }

    /// Whether the two name different users, or different hosts.
    pub fn is_another_login_than(&self, other: &Self) -> bool {
        let machine = |address: &Self| match address.host.as_ref()?.to_lowercase().as_str() {
            "127.0.0.1" | "::1" => Some("localhost".to_string()),
            host => Some(host.into()),
        };
        let differ = |one: Option<String>, other| one.zip(other).is_some_and(|(one, other): (_, String)| one != other);
        differ(self.user.clone(), other.user.clone()) || differ(machine(self), machine(other))
    }
}

/// `ssl-mode`, `ssl_mode` and `sslMode` are one name.
pub(super) fn simplified(text: &str) -> String {
    text.replace(['-', '_'], "").to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(place: &str) -> Address {
        Address::parse(&format!("mysql://{place}")).unwrap()
    }

    #[test]
    fn a_files_socket_never_replaces_a_server_that_the_url_names() {
        for (url, is_socket) in [
            ("/shop", true),
            ("localhost/shop", true),
            ("localhost:3307/shop", false),
            ("127.0.0.1/shop", false),
            ("db/shop", false),
            ("localhost/shop?ssl-ca=ca.pem", false),
        ] {
            assert_eq!(address(url).or(address("?socket=/run/db.sock")).socket.is_some(), is_socket, "{url}");
        }
        assert_eq!(address("/shop").or(address("db?socket=/run/db.sock")).socket, None);
    }

    #[test]
    fn a_file_never_weakens_the_urls_tls() {
        for (url, file, mode) in [
            ("ssl-mode=REQUIRED", "ssl-mode=DISABLED", SslMode::Required),
            ("ssl-ca=ca.pem", "ssl-mode=DISABLED", SslMode::VerifyCa),
            ("ssl-mode=REQUIRED", "ssl-ca=ca.pem", SslMode::VerifyCa),
            ("", "ssl-mode=VERIFY_IDENTITY", SslMode::VerifyIdentity),
            ("ssl-mode=DISABLED", "ssl-ca=ca.pem", SslMode::Disabled),
        ] {
            assert_eq!(address(&format!("db?{url}")).or(address(&format!("?{file}"))).tls.mode(), mode, "{url} {file}");
        }
    }
}

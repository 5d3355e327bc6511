//! Reads connection URLs as cloud consoles and other tools print them.
//!
//! Passwords are often pasted without escaping, so the parts are found before a URL parser sees
//! them. No error repeats any part of the URL that could be a password.

use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use percent_encoding::percent_decode_str;
use regex::Regex;
use url::{Host, Url};

const EXAMPLE: &str = "write it as mysql://USER:PASSWORD@HOST:3306/DATABASE";

/// Other drivers' parameters that change nothing for seqdb, as [`simplified`] spells them.
const IGNORED: &str = "allowmultiqueries allowpublickeyretrieval autoreconnect cacheprepstmts characterencoding \
    charset collation connectionlimit connectiontimezone encoding loc multistatements parsetime pool pooltimeout \
    reconnect rewritebatchedstatements servertimezone sockettimeout timezone useserverprepstmts useunicode \
    zerodatetimebehavior";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SslMode {
    Disabled,
    Preferred,
    Required,
    VerifyCa,
    VerifyIdentity,
}

/// No `Debug`, so that the password cannot be printed by accident.
#[derive(Clone, Default)]
pub struct Address {
    pub host: String,
    pub port: u16,
    pub socket: Option<String>,
    pub user: String,
    pub password: Option<String>,
    pub database: String,
    pub ssl_ca: Option<PathBuf>,
    /// A PKCS #12 file with the client's certificate and key, and that file's password.
    pub ssl_identity: Option<PathBuf>,
    pub ssl_password: Option<String>,
    pub connect_timeout: Option<Duration>,
    ssl_mode: Option<SslMode>,
}

impl Address {
    pub fn parse(text: &str) -> Result<Self> {
        static SCHEME: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(?i)^(jdbc:)?(mysql2?|mariadb)(\+\w+)?://").expect("a valid pattern"));
        // A query can hold an @ only in one of these values. Any other @ ends the password.
        static QUERY_WITH_AT: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?i)\?([^?@]*&)?(user(name)?|password|(unix_?)?socket|ssl[\w-]*)=").expect("a valid pattern")
        });

        let text = text.trim();
        let scheme = SCHEME.find(text).with_context(|| format!("the URL must start with mysql://: {EXAMPLE}"))?;
        let rest = &text[scheme.end()..];
        let query_at = QUERY_WITH_AT.find(rest).map_or(rest.len(), |query| query.start());
        let (credentials, place) = rest[..query_at].rfind('@').map_or(("", rest), |at| (&rest[..at], &rest[at + 1..]));
        let (place, query) = place.split_once('?').unwrap_or((place, ""));
        let (user, password) =
            credentials.split_once(':').map_or((credentials, None), |(user, rest)| (user, Some(rest)));

        // Go's tools write the host as tcp(HOST:PORT).
        let place = place.strip_prefix("tcp(").map_or(place.into(), |rest| rest.replacen(')', "", 1));
        let url = Url::parse(&format!("mysql://{place}"))
            .map_err(|cause| anyhow!("the URL has a bad host or port ({cause}): {EXAMPLE}"))?;
        let mut address = Self {
            host: match url.host() {
                Some(Host::Ipv6(ip)) => ip.to_string(),
                Some(host) => decoded(&host.to_string())?,
                None => "localhost".into(),
            },
            port: url.port().unwrap_or(3306),
            user: decoded(user)?,
            password: password.map(decoded).transpose()?,
            database: decoded(url.path().trim_matches('/'))?,
            ..Self::default()
        };
        address.socket = address.host.starts_with('/').then(|| address.host.clone());
        for parameter in query.split('&').filter(|parameter| !parameter.is_empty()) {
            let (name, value) = parameter.split_once('=').unwrap_or((parameter, ""));
            address.set(name, decoded(value)?, query)?;
        }
        ensure!(!address.user.is_empty(), "the URL names no user: {EXAMPLE}");
        ensure!(!address.database.is_empty(), "the URL names no database: {EXAMPLE}");
        Ok(address)
    }

    /// As for the mysql client: PREFERRED, or VERIFY_CA once a CA is given.
    pub fn ssl_mode(&self) -> SslMode {
        self.ssl_mode.unwrap_or(if self.ssl_ca.is_some() { SslMode::VerifyCa } else { SslMode::Preferred })
    }

    fn set(&mut self, name: &str, value: String, query: &str) -> Result<()> {
        let key = simplified(name);
        match key.as_str() {
            "user" | "username" => self.user = value,
            "password" => self.password = Some(value),
            "socket" | "unixsocket" | "localsocket" => self.socket = Some(value),
            "sslca" | "sslrootcert" | "serversslcert" => self.ssl_ca = Some(value.into()),
            "sslidentity" => self.ssl_identity = Some(value.into()),
            "sslpassword" => self.ssl_password = Some(value),
            "sslcert" | "sslkey" => bail!(
                "give the CA as ssl-ca=FILE, and a client certificate as ssl-identity=FILE.p12 (see openssl pkcs12 -export)"
            ),
            "sslmode" | "ssl" | "tls" | "sslaccept" | "usessl" | "requiressl" | "verifyservercertificate" => {
                // Where parameters disagree, the strictest holds.
                self.ssl_mode = self.ssl_mode.max(ssl_mode(&key, &simplified(&value))?);
            }
            "connecttimeout" => {
                let count = value.parse().ok().context("the URL's connect timeout must be a whole number")?;
                let unit = if name == "connectTimeout" { Duration::from_millis } else { Duration::from_secs };
                self.connect_timeout = Some(unit(count)).filter(|timeout| !timeout.is_zero());
            }
            _ if IGNORED.split_whitespace().any(|ignored| ignored == key) => {}
            _ if simplified(query).contains("password=") => {
                bail!("the URL has an unknown parameter: remove it, or write any & in the password as %26")
            }
            _ => bail!("the URL has the unknown parameter '{name}': check its spelling, or remove it"),
        }
        Ok(())
    }
}

fn ssl_mode(parameter: &str, value: &str) -> Result<Option<SslMode>> {
    Ok(Some(match (parameter, value) {
        ("requiressl" | "verifyservercertificate", "false") => return Ok(None),
        ("verifyservercertificate", "true") => SslMode::VerifyCa,
        ("ssl" | "tls", "true")
        | (_, "verifyidentity" | "verifyfull" | "strict" | r#"{"rejectunauthorized":true}"#) => SslMode::VerifyIdentity,
        (_, "verifyca") => SslMode::VerifyCa,
        (_, "required" | "require" | "true" | "trust" | "skipverify" | "acceptinvalidcerts") => SslMode::Required,
        (_, "preferred" | "prefer") => SslMode::Preferred,
        (_, "disabled" | "disable" | "false") => SslMode::Disabled,
        _ => bail!(
            "the URL's TLS mode is unknown: use ssl-mode=DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY"
        ),
    }))
}

/// `ssl-mode`, `ssl_mode` and `sslMode` are one name.
fn simplified(text: &str) -> String {
    text.replace(['-', '_'], "").to_lowercase()
}

fn decoded(text: &str) -> Result<String> {
    let text = percent_decode_str(text)
        .decode_utf8()
        .ok()
        .context("the URL has a % escape that is not UTF-8: write % as %25")?;
    Ok(text.into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn urls_as_people_have_them() {
        for (url, password) in [
            ("mysql://app:secret@db:3307/shop", "secret"),
            (" MariaDB://app:secret@db:3307/shop/\r\n", "secret"),
            ("mysql+pymysql://app:p%40ss%2F@db:3307/shop?charset=utf8mb4", "p@ss/"),
            ("mysql://app:p@s/s?#:w%@db:3307/shop?ssl-mode=PREFERRED", "p@s/s?#:w%"),
            ("mysql://app:secret@tcp(db:3307)/shop?multiStatements=true", "secret"),
            ("jdbc:mysql://db:3307/shop?useUnicode=true&user=app&password=p@ss+1", "p@ss+1"),
        ] {
            let address = Address::parse(url).unwrap();
            assert_eq!(
                (&*address.user, address.password.as_deref(), &*address.host, address.port, &*address.database),
                ("app", Some(password), "db", 3307, "shop"),
                "{url}"
            );
        }
        assert_eq!(Address::parse("mysql://app@[::1]/shop").unwrap().host, "::1");
        for url in ["mysql://app@/shop?socket=/run/db.sock", "mysql://app@%2Frun%2Fdb.sock/shop"] {
            assert_eq!(Address::parse(url).unwrap().socket.as_deref(), Some("/run/db.sock"));
        }
    }

    #[test]
    fn tls_parameters() {
        for (query, mode) in [
            ("", SslMode::Preferred),
            ("ssl-mode=REQUIRED", SslMode::Required),
            ("sslMode=VERIFY_IDENTITY", SslMode::VerifyIdentity),
            ("ssl-ca=ca.pem", SslMode::VerifyCa),
            ("useSSL=false&requireSSL=false", SslMode::Disabled),
            ("requireSSL=true&useSSL=false", SslMode::Required),
            ("useSSL=true&verifyServerCertificate=true", SslMode::VerifyCa),
            ("sslaccept=strict", SslMode::VerifyIdentity),
        ] {
            assert_eq!(Address::parse(&format!("mysql://app@db/shop?{query}")).unwrap().ssl_mode(), mode, "{query}");
        }
    }

    #[test]
    fn errors_name_the_cause_and_never_the_password() {
        for (url, cause) in [
            ("postgres://app:hunter2@db/shop", "must start with"),
            ("mysql://app:hunter2@db", "no database"),
            ("mysql://app:hunter2/shop", "bad host or port"),
            ("mysql://app:hunter2@db/shop?ssl-mod=REQUIRED", "'ssl-mod'"),
            ("mysql://app:hunter2@db/shop?ssl-mode=maybe", "TLS mode"),
            ("jdbc:mysql://db/shop?user=app&password=a&hunter2", "%26"),
        ] {
            let error = format!("{:#}", Address::parse(url).err().unwrap());
            assert!(error.contains(cause) && !error.contains("hunter2"), "{error}");
        }
    }
}

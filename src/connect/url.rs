//! Reads connection URLs as cloud consoles and other tools print them.
//!
//! Passwords are often pasted without escaping, so the parts are found before a URL parser sees
//! them. No error repeats any part of the URL that could be a password.

use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use percent_encoding::percent_decode_str;
use regex::Regex;
use url::{Host, Url};

use super::address::{Address, simplified};
use super::tls::SslMode;

pub(super) const EXAMPLE: &str = "write it as mysql://USER:PASSWORD@HOST:3306/DATABASE";

/// Other drivers' parameters that change nothing for seqdb, as [`simplified`] spells them.
const IGNORED: &str = "acquiretimeout allowmultiqueries allownativepasswords allowpublickeyretrieval autocommit \
    autoreconnect bignumberstrings binaryprefix cacheprepstmts characterencoding characterset charactersetresults charset \
    checkouttimeout clientfoundrows collation columnswithalias connectionlimit connectiontimezone connhealthchecks \
    connmaxage datestrings decimalnumbers encoding idletimeout interpolateparams loc maxallowedpacket \
    multiplestatements multistatements parsetime pool pooltimeout preparedstatements prepstmtcachesize \
    prepstmtcachesqllimit queuelimit readtimeout reconnect rewritebatchedstatements servertimezone serverversion \
    sockettimeout statementcachesize supportbignumbers timeout timezone tinyint1isbit \
    usejdbccomplianttimezoneshift uselegacydatetimecode useserverprepstmts useunicode waitforconnections \
    writetimeout zerodatetimebehavior";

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
        let said = |text: String| Some(text).filter(|text| !text.is_empty());
        let mut address = Self {
            host: match url.host() {
                Some(Host::Ipv6(ip)) => Some(ip.to_string()),
                Some(host) => said(decoded(&host.to_string())?),
                None => None,
            },
            port: url.port(),
            user: said(decoded(user)?),
            password: password.map(decoded).transpose()?,
            database: said(decoded(url.path().trim_matches('/'))?),
            ..Self::default()
        };
        address.socket = address.host.clone().filter(|host| host.starts_with('/'));
        let is_for_mariadbs_jdbc = scheme.as_str().eq_ignore_ascii_case("jdbc:mariadb://");
        for parameter in query.split('&').filter(|parameter| !parameter.is_empty()) {
            let (name, value) = parameter.split_once('=').unwrap_or((parameter, ""));
            address.set(name, decoded(value)?, query)?;
            // That driver checks the certificate and the host name, where MySQL's only encrypts.
            if is_for_mariadbs_jdbc && parameter.eq_ignore_ascii_case("useSsl=true") {
                address.tls.ask(SslMode::VerifyIdentity);
            }
        }
        Ok(address)
    }

    fn set(&mut self, name: &str, value: String, query: &str) -> Result<()> {
        let key = simplified(name);
        match key.as_str() {
            "user" | "username" => self.user = Some(value),
            "password" => self.password = Some(value),
            "socket" | "socketpath" | "unixsocket" | "localsocket" => self.socket = Some(value),
            "connecttimeout" => {
                let count = value.parse().ok().context("the URL's connect timeout must be a whole number")?;
                let unit = if name == "connectTimeout" { Duration::from_millis } else { Duration::from_secs };
                self.connect_timeout = Some(unit(count)).filter(|timeout| !timeout.is_zero());
            }
            _ if self.tls.set(name, &value)? => {}
            _ if IGNORED.split_whitespace().any(|ignored| ignored == key) => {
                // In `charset=utf8?ssl-mode=REQUIRED`, the second half must not be ignored with the first.
                ensure!(!value.contains('='), "the URL's {name} runs into another parameter: put & between them");
            }
            _ if simplified(query).contains("password=") => {
                bail!("the URL has an unknown parameter: remove it, or write any & in the password as %26")
            }
            _ => bail!("the URL has the unknown parameter '{name}': check its spelling, or remove it"),
        }
        Ok(())
    }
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
            let texts = [address.user, address.password, address.host, address.database].map(Option::unwrap);
            assert_eq!(texts, ["app", password, "db", "shop"], "{url}");
            assert_eq!(address.port, Some(3307), "{url}");
        }
        assert_eq!(Address::parse("mysql://app@[::1]/shop").unwrap().host.unwrap(), "::1");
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
            ("ssl_verify_identity=True", SslMode::VerifyIdentity),
            ("ssl-mode=DISABLED&sslrootcert=ca.pem", SslMode::VerifyCa),
            ("ssl-mode=PREFERRED&ssl-identity=me.p12", SslMode::Required),
            ("allowCleartextPasswords=true", SslMode::Required),
        ] {
            assert_eq!(Address::parse(&format!("mysql://app@db/shop?{query}")).unwrap().tls.mode(), mode, "{query}");
        }
        assert_eq!(Address::parse("jdbc:mariadb://db/shop?useSsl=true").unwrap().tls.mode(), SslMode::VerifyIdentity);
    }

    #[test]
    fn errors_name_the_cause_and_never_the_password() {
        for (url, cause) in [
            ("postgres://app:hunter2@db/shop", "must start with"),
            ("mysql://app:hunter2@db/shop?charset=utf8?ssl-mode=REQUIRED", "put & between"),
            ("mysql://app:hunter2@db/shop?ssl-ca=one.pem&sslrootcert=other.pem", "two different CA"),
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

//! How far a connection is secured. Where two requests disagree, the stricter holds.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use mysql_async::{ClientIdentity, SslOpts};
use openssl::pkcs12::Pkcs12;
use openssl::pkey::PKey;
use openssl::stack::Stack;
use openssl::x509::X509;

use super::address::simplified;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SslMode {
    Disabled,
    Preferred,
    Required,
    VerifyCa,
    VerifyIdentity,
}

/// What a URL or an option file asks for. No `Debug`, since it can hold a password.
#[derive(Clone, Default)]
pub struct Tls {
    pub named_mode: Option<SslMode>,
    pub ca: Option<PathBuf>,
    /// The client's certificate and key, as PEM. One file can hold both.
    pub certificate: Option<PathBuf>,
    pub key: Option<PathBuf>,
    /// The same two in one PKCS #12 file.
    pub identity: Option<PathBuf>,
    /// Opens `key` or `identity`.
    pub key_password: Option<String>,
    /// Lets the server ask for the password as it is, which token and LDAP logins do.
    pub sends_cleartext: bool,
    /// A check that was asked for and that the driver cannot make.
    pub impossible_check: Option<String>,
}

impl Tls {
    /// Takes a setting by any driver's name for it. Gives false if it is not about TLS.
    pub fn set(&mut self, name: &str, value: &str) -> Result<bool> {
        match simplified(name).as_str() {
            "sslca" | "sslrootcert" | "serversslcert" => {
                let is_the_only_one = self.ca.replace(value.into()).is_none_or(|other| other == Path::new(value));
                ensure!(is_the_only_one, "two different CA files are named: keep one, which may hold several CAs");
            }
            "sslcert" => self.certificate = Some(value.into()),
            "sslkey" => self.key = Some(value.into()),
            "sslidentity" => self.identity = Some(value.into()),
            "sslpassword" | "sslpassphrase" => self.key_password = Some(value.into()),
            "sslcapath" | "sslcrl" | "sslcrlpath" | "sslfp" | "sslfplist" => self.impossible_check = Some(name.into()),
            "enablecleartextplugin" | "allowcleartextpasswords" => self.sends_cleartext = is_true(name, value)?,
            "requiressl" => self.ask_if(is_true(name, value)?, SslMode::Required),
            "verifyservercertificate" | "sslverifycert" => self.ask_if(is_true(name, value)?, SslMode::VerifyCa),
            "sslverifyservercert" | "sslverifyidentity" | "sslcheckhostname" => {
                self.ask_if(is_true(name, value)?, SslMode::VerifyIdentity)
            }
            key @ ("sslmode" | "ssl" | "tls" | "sslaccept" | "usessl") => self.ask(mode_named(key, value)?),
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub fn ask(&mut self, mode: SslMode) {
        self.named_mode = self.named_mode.max(Some(mode));
    }

    fn ask_if(&mut self, is_asked: bool, mode: SslMode) {
        self.named_mode = self.named_mode.max(is_asked.then_some(mode));
    }

    /// Naming a CA asks for it to be checked, and a client certificate or a cleartext password asks for TLS.
    pub fn mode(&self) -> SslMode {
        let of_ca = self.ca.is_some().then_some(SslMode::VerifyCa);
        let of_login = (self.has_client_certificate() || self.sends_cleartext).then_some(SslMode::Required);
        self.named_mode.max(of_ca).max(of_login).unwrap_or(SslMode::Preferred)
    }

    fn has_client_certificate(&self) -> bool {
        self.certificate.is_some() || self.key.is_some() || self.identity.is_some()
    }

    /// Fills in what this leaves out.
    pub fn or(self, other: Self) -> Self {
        let client = if self.has_client_certificate() { &self } else { &other };
        Self {
            named_mode: self.named_mode.or(other.named_mode),
            certificate: client.certificate.clone(),
            key: client.key.clone(),
            identity: client.identity.clone(),
            ca: self.ca.or(other.ca),
            key_password: self.key_password.or(other.key_password),
            sends_cleartext: self.sends_cleartext || other.sends_cleartext,
            impossible_check: self.impossible_check.or(other.impossible_check),
        }
    }

    /// The driver's options, or none for a connection without TLS.
    pub fn options(&self, is_socket: bool) -> Result<Option<SslOpts>> {
        let mode = self.mode();
        if let Some(name) = &self.impossible_check {
            bail!("seqdb cannot make the TLS check that {name} asks for: name the CA with ssl-ca=FILE in its place");
        }
        if is_socket {
            ensure!(
                mode < SslMode::VerifyCa,
                "a Unix socket has no TLS, so the server's certificate cannot be checked: \
                 connect by host and port, or take the TLS parameters out of the URL"
            );
            return Ok(None);
        }
        ensure!(
            !self.sends_cleartext || self.named_mode != Some(SslMode::Disabled),
            "a cleartext password is sent only inside TLS or a socket: remove the setting that disables TLS"
        );
        ensure!(
            mode != SslMode::VerifyCa || self.ca.is_some(),
            "VERIFY_CA without a CA would let TLS trust any public certificate, whatever its host: \
             add ssl-ca=FILE, or use ssl-mode=VERIFY_IDENTITY"
        );
        if mode == SslMode::Disabled {
            return Ok(None);
        }
        let ca = self.ca.as_deref().map(|path| read(path, "ssl-ca")).transpose()?;
        let options = SslOpts::default()
            .with_danger_accept_invalid_certs(mode < SslMode::VerifyCa)
            .with_danger_skip_domain_validation(mode < SslMode::VerifyIdentity)
            .with_disable_built_in_roots(ca.is_some())
            .with_root_certs(ca.into_iter().map(Into::into).collect())
            .with_client_identity(self.client_identity()?);
        Ok(Some(options))
    }

    fn client_identity(&self) -> Result<Option<ClientIdentity>> {
        let password = self.key_password.clone().unwrap_or_default();
        let archive = match (&self.identity, &self.certificate, &self.key) {
            (None, None, None) => return Ok(None),
            (Some(identity), None, None) => read(identity, "ssl-identity")?,
            (None, Some(certificate), key) => pkcs12_of(certificate, key.as_ref().unwrap_or(certificate), &password)?,
            _ => bail!("name the client certificate with ssl-cert and ssl-key, or else with ssl-identity alone"),
        };
        Ok(Some(ClientIdentity::new(archive.into()).with_password(password)))
    }
}

/// The driver takes a client certificate in no other form.
fn pkcs12_of(certificate: &Path, key: &Path, password: &str) -> Result<Vec<u8>> {
    let mut chain = X509::stack_from_pem(&read(certificate, "ssl-cert")?).unwrap_or_default().into_iter();
    let own = chain.next().with_context(|| format!("{} holds no PEM certificate", certificate.display()))?;
    let private = PKey::private_key_from_pem_passphrase(&read(key, "ssl-key")?, password.as_bytes());
    let private = private.ok().with_context(|| {
        format!(
            "{} holds no PEM key that seqdb can open. ssl-cert is the client's certificate, and needs its ssl-key, \
             with ssl-password if that is encrypted. The server's CA goes in ssl-ca",
            key.display()
        )
    })?;
    ensure!(own.public_key()?.public_eq(&private), "{} is not the key of {}", key.display(), certificate.display());
    let mut issuers = Stack::new()?;
    chain.try_for_each(|issuer| issuers.push(issuer))?;
    Ok(Pkcs12::builder().cert(&own).pkey(&private).ca(issuers).build2(password)?.to_der()?)
}

fn read(path: &Path, setting: &str) -> Result<Vec<u8>> {
    std::fs::read(path).with_context(|| format!("cannot read the {setting} file {}", path.display()))
}

fn mode_named(key: &str, value: &str) -> Result<SslMode> {
    Ok(match (key, simplified(value).as_str()) {
        ("ssl" | "tls", "true" | "1")
        | (_, "verifyidentity" | "verifyfull" | "strict" | r#"{"rejectunauthorized":true}"#) => SslMode::VerifyIdentity,
        (_, "verifyca") => SslMode::VerifyCa,
        (_, "required" | "require" | "true" | "trust" | "skipverify" | "acceptinvalidcerts") => SslMode::Required,
        (_, "preferred" | "prefer") => SslMode::Preferred,
        (_, "disabled" | "disable" | "false" | "0") => SslMode::Disabled,
        _ => bail!("the TLS mode is unknown: use ssl-mode=DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY"),
    })
}

/// A switch without a value is on.
pub fn is_true(name: &str, value: &str) -> Result<bool> {
    match simplified(value).as_str() {
        "" | "1" | "true" | "on" | "yes" => Ok(true),
        "0" | "false" | "off" | "no" => Ok(false),
        _ => bail!("{name} must be true or false"),
    }
}

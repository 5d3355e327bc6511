//! Opens connections: TLS, time limits, and waiting for a server that is still starting.

mod address;
pub mod errors;
pub mod option_file;
mod patience;
mod privileges;
mod server;
mod tls;
mod url;

use std::fmt;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use mysql_async::prelude::Queryable;
use mysql_async::{Conn, DriverError, Error, IoError, Opts, OptsBuilder};
use tokio::time::{Instant, sleep, timeout_at};

pub use address::Address;
pub use patience::Patience;
pub use privileges::Privileges;
pub use server::Server;
use tls::SslMode;
use url::EXAMPLE;

use crate::schema::SQL_MODE;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
/// Leaves time for one attempt, where the user wants no waiting.
const SHORTEST_TIMEOUT: Duration = Duration::from_secs(1);
const RETRY_PAUSE: Duration = Duration::from_millis(200);

/// A server to connect to.
#[derive(Clone)]
pub struct Target {
    options: Opts,
    ssl_mode: SslMode,
    pub timeout: Duration,
    lock_wait: Duration,
}

/// A connection set up for seqdb's own statements, whatever the server's defaults are.
pub struct Session {
    pub conn: Conn,
    pub server: Server,
    pub target: Target,
}

impl Target {
    pub fn new(address: Address) -> Result<Self> {
        let ssl_mode = address.tls.mode();
        let options = OptsBuilder::default()
            .ssl_opts(address.tls.options(address.socket.is_some())?)
            .enable_cleartext_plugin(address.tls.sends_cleartext)
            .ip_or_hostname(address.host.unwrap_or("localhost".into()))
            .tcp_port(address.port.unwrap_or(3306))
            .socket(address.socket)
            // Left on, this can swap the named server for whichever one owns a local socket.
            .prefer_socket(false)
            .tcp_keepalive(Some(Duration::from_secs(15)))
            .user(Some(address.user.with_context(|| format!("the URL names no user: {EXAMPLE}"))?))
            .pass(address.password)
            .db_name(Some(address.database.with_context(|| format!("the URL names no database: {EXAMPLE}"))?));
        let timeout = address.connect_timeout.unwrap_or(DEFAULT_TIMEOUT).max(SHORTEST_TIMEOUT);
        Ok(Self { options: options.into(), ssl_mode, timeout, lock_wait: DEFAULT_TIMEOUT })
    }

    /// How long to keep trying when an open transaction is in the way.
    pub fn with_lock_wait(self, lock_wait: Duration) -> Self {
        Self { lock_wait, ..self }
    }

    pub fn database(&self) -> &str {
        self.options.db_name().unwrap_or_default()
    }

    pub async fn session(&self) -> Result<Session> {
        let mut conn = self.connect().await?;
        server::check_version(&mut conn).await?;
        conn.query_drop(format!(
            "SET NAMES utf8mb4 COLLATE utf8mb4_bin, sql_mode = '{SQL_MODE}', autocommit = 1, completion_type = 0,
             sql_select_limit = 18446744073709551615, sql_safe_updates = 0, sql_big_selects = 1,
             sql_quote_show_create = 1, lock_wait_timeout = 30"
        ))
        .await?;
        let server = Server::detect(&mut conn).await?;
        conn.query_drop("SET /*!80000 max_execution_time */ /*M! max_statement_time */ = 0").await?;
        // No gap locks, and no stale snapshot in a transaction that has waited for a lock.
        if !server.logs_statements() {
            conn.query_drop("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED").await?;
        }
        // A Galera node may lag, and must not plan or rebase on what the others have since changed.
        if server.is_on("wsrep_on") {
            conn.query_drop("SET wsrep_sync_wait = 15").await?;
        }
        Ok(Session { conn, server, target: self.clone() })
    }

    /// A connection as an application would get it. Tries until the time limit while the server is away.
    pub async fn connect(&self) -> Result<Conn> {
        let deadline = Instant::now() + self.timeout.min(Duration::from_secs(86_400));
        let mut cause = anyhow!("no answer");
        let mut announced = false;
        while let Ok(attempt) = timeout_at(deadline, self.connect_once()).await {
            match attempt {
                Ok(conn) => return Ok(conn),
                Err(error) if errors::is_outage(&error) => cause = error.into(),
                Err(error) => return Err(self.explain(error)),
            }
            if Instant::now() + RETRY_PAUSE >= deadline {
                break;
            }
            if !std::mem::replace(&mut announced, true) {
                progress!("waiting up to {} for {self}", humantime::format_duration(self.timeout));
            }
            sleep(RETRY_PAUSE).await;
        }
        Err(cause.context(format!(
            "cannot reach {self} within {}; check the address and that the server runs, or raise --connect-timeout",
            humantime::format_duration(self.timeout)
        )))
    }

    pub async fn connect_once(&self) -> Result<Conn, Error> {
        match Conn::new(self.options.clone()).await {
            Err(Error::Driver(DriverError::NoClientSslFlagFromServer)) if self.ssl_mode == SslMode::Preferred => {
                Conn::new(OptsBuilder::from_opts(self.options.clone()).ssl_opts(None)).await
            }
            attempt => attempt,
        }
    }

    fn explain(&self, error: Error) -> anyhow::Error {
        let remedy = match (&error, errors::code(&error)) {
            (Error::Driver(DriverError::NoClientSslFlagFromServer), _) => {
                "this connection requires TLS, so turn TLS on at the server"
            }
            (Error::Driver(DriverError::CleartextPluginDisabled), _) => {
                "the account logs in with a token or by LDAP, so add enable-cleartext-plugin=true to the URL"
            }
            (Error::Io(IoError::Tls(_)), _) => "TLS failed, so check ssl-ca, the host name and any client certificate",
            (_, Some(1698)) => {
                "the account may log in only through the server's Unix socket, as the system user of its name. \
                 Add the socket to the URL, as in ?socket=/run/mysqld/mysqld.sock, or use an account with a password"
            }
            (_, Some(1045)) => "check the user, the password, and whether the account requires TLS or a certificate",
            (_, Some(1044 | 1049)) => "create the database, and grant the account rights on it",
            (_, Some(3159)) => "the server requires TLS, so remove ssl-mode=DISABLED",
            _ => "check the URL",
        };
        anyhow::Error::new(error).context(format!("cannot connect to {self}; {remedy}"))
    }
}

impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.options.socket() {
            Some(socket) => write!(formatter, "{socket}"),
            None => write!(formatter, "{}:{}", self.options.ip_or_hostname(), self.options.tcp_port()),
        }
    }
}

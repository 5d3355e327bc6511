//! The flags that every command shares: which server, and how patiently.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use mysql_async::prelude::Queryable;

use crate::connect::{Address, Session, Target, option_file};
use crate::text;

#[derive(clap::Args)]
#[command(next_help_heading = "Connection")]
pub struct Connection {
    /// mysql://USER:PASSWORD@HOST:3306/DATABASE
    #[arg(long, global = true, env = "DATABASE_URL", hide_env_values = true)]
    url: Option<String>,
    /// Read the password from a file. Without one here or in the URL, SEQDB_PASSWORD or MYSQL_PWD is used
    #[arg(long, global = true, value_name = "FILE")]
    password_file: Option<PathBuf>,
    /// An option file whose [client] group supplies what the URL leaves out [default: ~/.my.cnf]
    #[arg(long, global = true, value_name = "FILE")]
    defaults_file: Option<PathBuf>,
    /// Do not read ~/.my.cnf
    #[arg(long, global = true, env = "SEQDB_NO_DEFAULTS", value_parser = clap::builder::FalseyValueParser::new())]
    no_defaults: bool,
    /// How long to wait for a server that is away or still starting [default: 10s]
    #[arg(long, global = true, value_name = "TIME", value_parser = duration)]
    connect_timeout: Option<Duration>,
    /// How long to keep trying when an open transaction is in the way
    #[arg(long, global = true, value_name = "TIME", value_parser = duration, default_value = "20s")]
    lock_wait: Duration,
    /// On a cluster with several primaries: affirm that nobody draws on the others
    #[arg(long, global = true)]
    sole_writer: bool,
}

impl Connection {
    pub fn target(&self) -> Result<Target> {
        if let Some(url) = self.url.as_deref().filter(|url| !url.is_empty()) {
            return self.target_at(url);
        }
        let address = self.completed(Address::default())?;
        ensure!(
            address.user.is_some() && address.database.is_some(),
            "no database is named: set DATABASE_URL or --url to mysql://USER@HOST/DATABASE"
        );
        Ok(Target::new(address)?.with_lock_wait(self.lock_wait))
    }

    pub fn target_at(&self, url: &str) -> Result<Target> {
        Ok(Target::new(self.completed(Address::parse(url)?)?)?.with_lock_wait(self.lock_wait))
    }

    /// Flags come first, then the URL, the environment and the option file.
    fn completed(&self, mut address: Address) -> Result<Address> {
        if let Some(path) = &self.password_file {
            // The path is left out, in case it is the password itself.
            let saved = std::fs::read_to_string(path).context("cannot read the --password-file as UTF-8 text")?;
            address.password = Some(text::without_bom(&saved).trim_end_matches(['\r', '\n']).into());
        }
        address.password = address
            .password
            .or_else(|| ["SEQDB_PASSWORD", "MYSQL_PWD"].iter().find_map(|name| std::env::var(name).ok()));
        address.connect_timeout = self.connect_timeout.or(address.connect_timeout);
        let defaults = self.defaults_for(&address)?;
        Ok(address.or(defaults))
    }

    fn defaults_for(&self, address: &Address) -> Result<Address> {
        if let Some(path) = &self.defaults_file {
            return option_file::read(path).with_context(|| format!("cannot use the option file {}", path.display()));
        }
        let Some(path) = (!self.no_defaults).then(option_file::usual_path).flatten() else {
            return Ok(Address::default());
        };
        let mut defaults = option_file::read(&path).context("cannot use ~/.my.cnf (--no-defaults skips it)")?;
        // Nobody asked for this file, so its password must not reach a server that it was not meant for.
        if defaults.is_another_login_than(address) {
            defaults.password = None;
        }
        Ok(defaults)
    }

    pub async fn session(&self) -> Result<Session> {
        let mut session = self.target()?.session().await?;
        if self.sole_writer {
            session.conn.query_drop("SET @seq_sole_writer = TRUE").await?;
        }
        Ok(session)
    }
}

/// `90`, `90s` or `1m 30s`.
pub fn duration(text: &str) -> Result<Duration, humantime::DurationError> {
    text.parse().map(Duration::from_secs).or_else(|_| humantime::parse_duration(text))
}

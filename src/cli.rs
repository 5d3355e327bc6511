//! The command line, and what is generated from it.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser};
use clap_complete::Shell;
use mysql_async::prelude::Queryable;

use crate::admin::file::Contents;
use crate::commands::{self, Outcome};
use crate::connect::{Address, Session, Target};
use crate::{output, text};

/// Sequences for MySQL and MariaDB
#[derive(Parser)]
#[command(
    name = "seqdb",
    version,
    after_help = "Examples:
  export DATABASE_URL=mysql://USER:PASSWORD@HOST:3306/DATABASE
  seqdb migrate
  seqdb create order_id --start 1000
  seqdb next order_id

Exit status: 0 fine, 1 a finding (duplicates, pending changes, a failed health check), 2 an error."
)]
pub struct Cli {
    #[command(flatten)]
    pub connection: Connection,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(clap::Subcommand)]
pub enum Command {
    Migrate(commands::migrate::Arguments),
    Render(commands::render::Arguments),
    Create(commands::create::Arguments),
    Alter(commands::alter::Arguments),
    Setval(commands::setval::Arguments),
    Advance(commands::advance::Arguments),
    Drop(commands::drop::Arguments),
    Next(commands::next::Arguments),
    List(commands::list::Arguments),
    Import(commands::import::Arguments),
    Grant(commands::grant::Arguments),
    Doctor(commands::doctor::Arguments),
    LoadTest(commands::load_test::Arguments),
    Uninstall(commands::uninstall::Arguments),
    /// Print shell completions
    #[command(after_help = "Example:\n  seqdb completions bash > ~/.local/share/bash-completion/completions/seqdb")]
    Completions {
        shell: Shell,
    },
    /// Print the man page, or write a page for every command
    #[command(after_help = "Examples:\n  seqdb man | man -l -\n  seqdb man ~/.local/share/man/man1")]
    Man {
        /// Where to write the pages
        folder: Option<PathBuf>,
    },
    /// Print the JSON schema of seqdb.toml, for editors
    #[command(after_help = "Example:\n  seqdb schema > seqdb.schema.json")]
    Schema,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Connection")]
pub struct Connection {
    /// mysql://USER:PASSWORD@HOST:3306/DATABASE
    #[arg(long, global = true, env = "DATABASE_URL", hide_env_values = true)]
    url: Option<String>,
    /// Read the password from a file. Without one here or in the URL, SEQDB_PASSWORD or MYSQL_PWD is used
    #[arg(long, global = true, value_name = "FILE")]
    password_file: Option<PathBuf>,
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

impl Cli {
    /// A usage error repeats the argument, which may be a URL in the wrong place.
    pub fn from_arguments() -> Self {
        Self::try_parse().unwrap_or_else(|error| {
            if !error.use_stderr() {
                error.exit();
            }
            progress!("{}", text::without_passwords(error.to_string().trim_end()));
            std::process::exit(2)
        })
    }
}

impl Connection {
    pub fn target(&self) -> Result<Target> {
        let url = self.url.as_deref().filter(|url| !url.is_empty());
        self.target_at(url.context("no server is named: set DATABASE_URL or --url to mysql://USER@HOST/DATABASE")?)
    }

    pub fn target_at(&self, url: &str) -> Result<Target> {
        let mut address = Address::parse(url)?;
        if let Some(path) = &self.password_file {
            // The path is left out, in case it is the password itself.
            let saved = std::fs::read_to_string(path).context("cannot read the --password-file as UTF-8 text")?;
            address.password = Some(text::without_bom(&saved).trim_end_matches(['\r', '\n']).into());
        }
        address.password = address
            .password
            .or_else(|| ["SEQDB_PASSWORD", "MYSQL_PWD"].iter().find_map(|name| std::env::var(name).ok()));
        address.connect_timeout = self.connect_timeout.or(address.connect_timeout);
        Ok(Target::new(address)?.with_lock_wait(self.lock_wait))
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

pub fn print_completions(shell: Shell) -> Result<Outcome> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "seqdb", &mut script);
    output::write(&String::from_utf8(script)?)?;
    Ok(Outcome::Fine)
}

pub fn print_manual(folder: Option<PathBuf>) -> Result<Outcome> {
    if let Some(folder) = folder {
        std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(Cli::command(), &folder))
            .with_context(|| format!("cannot write to {}", folder.display()))?;
    } else {
        let mut page = Vec::new();
        clap_mangen::Man::new(Cli::command()).render(&mut page)?;
        output::write(&String::from_utf8(page)?)?;
    }
    Ok(Outcome::Fine)
}

pub fn print_file_schema() -> Result<Outcome> {
    output::json(&schemars::schema_for!(Contents))?;
    Ok(Outcome::Fine)
}

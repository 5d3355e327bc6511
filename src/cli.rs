//! The command line, and what is generated from it.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser};
use clap_complete::Shell;

use crate::admin::file::Contents;
use crate::commands::{self, Connection, Outcome};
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
    connection: Connection,
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Migrate(commands::migrate::Arguments),
    Render(commands::render::Arguments),
    Create(commands::create::Arguments),
    Alter(commands::alter::Arguments),
    Setval(commands::setval::Arguments),
    Advance(commands::advance::Arguments),
    Drop(commands::drop::Arguments),
    Next(commands::next::Arguments),
    List(commands::list::Arguments),
    Audit(commands::audit::Arguments),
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

    pub async fn run(self) -> Result<Outcome> {
        let Self { connection, command } = self;
        match command {
            Command::Migrate(arguments) => commands::migrate::run(arguments, &connection).await,
            Command::Render(arguments) => commands::render::run(arguments),
            Command::Create(arguments) => commands::create::run(arguments, &connection).await,
            Command::Alter(arguments) => commands::alter::run(arguments, &connection).await,
            Command::Setval(arguments) => commands::setval::run(arguments, &connection).await,
            Command::Advance(arguments) => commands::advance::run(arguments, &connection).await,
            Command::Drop(arguments) => commands::drop::run(arguments, &connection).await,
            Command::Next(arguments) => commands::next::run(arguments, &connection).await,
            Command::List(arguments) => commands::list::run(arguments, &connection).await,
            Command::Audit(arguments) => commands::audit::run(arguments, &connection).await,
            Command::Import(arguments) => commands::import::run(arguments, &connection).await,
            Command::Grant(arguments) => commands::grant::run(arguments, &connection).await,
            Command::Doctor(arguments) => commands::doctor::run(arguments, &connection).await,
            Command::LoadTest(arguments) => commands::load_test::run(arguments, &connection).await,
            Command::Uninstall(arguments) => commands::uninstall::run(arguments, &connection).await,
            Command::Completions { shell } => print_completions(shell),
            Command::Man { folder } => print_manual(folder),
            Command::Schema => print_file_schema(),
        }
    }
}

fn print_completions(shell: Shell) -> Result<Outcome> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "seqdb", &mut script);
    output::write(&String::from_utf8(script)?)?;
    Ok(Outcome::Fine)
}

fn print_manual(folder: Option<PathBuf>) -> Result<Outcome> {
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

fn print_file_schema() -> Result<Outcome> {
    output::json(&schemars::schema_for!(Contents))?;
    Ok(Outcome::Fine)
}

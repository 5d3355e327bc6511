//! The `seqdb` tool. This library exists for the binary and its tests, and is no stable interface.

#[macro_use]
mod output;

mod admin;
mod cli;
mod commands;
pub mod connect;
mod doctor;
mod draw;
mod import;
pub mod install;
mod load_test;
mod positions;
pub mod schema;
mod text;

use std::process::ExitCode;

use anyhow::Result;

use cli::{Cli, Command};
use commands::Outcome;

pub async fn main() -> ExitCode {
    match dispatch(Cli::from_arguments()).await {
        Ok(Outcome::Fine) => ExitCode::SUCCESS,
        Ok(Outcome::Finding) => ExitCode::from(1),
        Err(error) => {
            progress!("error: {}", text::without_passwords(connect::errors::describe_chain(&error).trim_end()));
            ExitCode::from(2)
        }
    }
}

async fn dispatch(Cli { connection, command }: Cli) -> Result<Outcome> {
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
        Command::Import(arguments) => commands::import::run(arguments, &connection).await,
        Command::Grant(arguments) => commands::grant::run(arguments, &connection).await,
        Command::Doctor(arguments) => commands::doctor::run(arguments, &connection).await,
        Command::LoadTest(arguments) => commands::load_test::run(arguments, &connection).await,
        Command::Uninstall(arguments) => commands::uninstall::run(arguments, &connection).await,
        Command::Completions { shell } => cli::print_completions(shell),
        Command::Man { folder } => cli::print_manual(folder),
        Command::Schema => cli::print_file_schema(),
    }
}

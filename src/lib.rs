//! The `seqdb` tool. This library exists for the binary and its tests, and is no stable interface.

#[macro_use]
mod output;

mod admin;
mod audit;
mod cli;
mod commands;
pub mod connect;
mod doctor;
mod document;
mod draw;
mod import;
pub mod install;
mod load_test;
mod positions;
pub mod schema;
mod text;

use std::process::ExitCode;

use cli::Cli;
use commands::Outcome;

pub async fn main() -> ExitCode {
    match Cli::from_arguments().run().await {
        Ok(Outcome::Fine) => ExitCode::SUCCESS,
        Ok(Outcome::Finding) => ExitCode::from(1),
        Err(error) => {
            progress!("error: {}", text::without_passwords(connect::errors::describe_chain(&error).trim_end()));
            ExitCode::from(2)
        }
    }
}

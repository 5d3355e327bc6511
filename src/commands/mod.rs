//! One file for each subcommand: its arguments, and what it prints.

pub mod advance;
pub mod alter;
pub mod audit;
mod connection;
pub mod create;
pub mod doctor;
pub mod drop;
pub mod grant;
pub mod import;
pub mod list;
pub mod load_test;
pub mod migrate;
pub mod next;
mod option_flags;
pub mod render;
pub mod setval;
pub mod uninstall;

use std::io::{IsTerminal, stdin};

use anyhow::{Result, ensure};
use comfy_table::{Table, presets};

pub use connection::Connection;

use crate::admin::{self, Change, Request};
use crate::text::printable;

pub enum Outcome {
    Fine,
    Finding,
}

impl Outcome {
    pub fn finding_if(found: bool) -> Self {
        if found { Self::Finding } else { Self::Fine }
    }
}

/// On a terminal, a prompt stands in for `--yes`.
pub fn confirm(question: &str, yes: bool) -> Result<()> {
    if !yes {
        ensure!(stdin().is_terminal(), "{question} Add --yes to go ahead");
        progress!("{question} [y/N]");
        let answer = stdin().lines().next().transpose()?.unwrap_or_default();
        ensure!(["y", "yes"].contains(&answer.trim().to_lowercase().as_str()), "cancelled, and nothing was changed");
    }
    Ok(())
}

/// Carries out one request, and says what it did.
async fn administer(connection: &Connection, request: Request) -> Result<Outcome> {
    let effects = admin::change(&mut connection.session().await?, std::slice::from_ref(&request)).await?;
    result!("{} {}", past_tense(effects[0].change), printable(&request.name))?;
    Ok(Outcome::Fine)
}

fn past_tense(change: Change) -> &'static str {
    match change {
        Change::Created => "created",
        Change::Altered => "altered",
        Change::Moved => "moved",
        Change::Mended => "mended",
        Change::Dropped => "dropped",
        Change::Unchanged => "unchanged",
    }
}

fn print_table<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> Result<()> {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header);
    table.add_rows(rows.into_iter().map(|row| row.map(|cell| printable(&cell))));
    table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 2)));
    Ok(result!("{}", table.trim_fmt())?)
}

fn or_dash(value: Option<impl ToString>) -> String {
    value.map_or("-".into(), |value| value.to_string())
}

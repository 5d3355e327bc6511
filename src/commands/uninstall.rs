use anyhow::{Context, Result};
use mysql_async::prelude::Queryable;

use super::{Connection, Outcome, confirm, or_dash, print_table};
use crate::connect::{Privileges, Session, errors};
use crate::import::upkeep;
use crate::install::{self, preflight, state::State, uninstall};
use crate::schema::Release;

/// Print each sequence's position, and remove all that seqdb installed
#[derive(clap::Args)]
#[command(after_help = "Example:\n  seqdb uninstall --yes > positions.txt")]
pub struct Arguments {
    /// Do not ask
    #[arg(long, short)]
    yes: bool,
}

pub async fn run(Arguments { yes }: Arguments, connection: &Connection) -> Result<Outcome> {
    let mut session = connection.session().await?;
    preflight::check_server(&session.server)?;
    Privileges::read(&mut session).await?.require(&["SELECT", "DROP", "ALTER ROUTINE"])?;
    upkeep::refuse_uninstall(&mut session).await?;
    for caller in uninstall::callers(&mut session).await? {
        progress!("{caller} draws from seqdb, and will fail without it");
    }
    confirm(&format!("Remove seqdb and every sequence from {}?", session.target.database()), yes)?;

    // The prompt may have outlasted the connection.
    let mut session = connection.session().await?;
    install::take_turn(&mut session).await?;
    let release = Release::current();
    let state = State::read(&mut session, &release).await?;
    state.refuse_if_newer(&release)?;
    let is_sound = state.views.checksum.is_some();
    uninstall::drop_routines(&mut session, &state, &release).await?;
    if state.remains.has_sequences {
        match print_positions(&mut session, &release, &state).await {
            Err(error) if !is_sound => progress!("the positions cannot be read: {}", errors::describe_chain(&error)),
            printed => printed.context("cannot read the positions, so the tables stay")?,
        }
    }
    uninstall::drop_tables(&mut session, &state).await?;
    progress!("seqdb is no longer in {}", session.target.database());
    Ok(Outcome::Fine)
}

/// Reads only columns that every release's views have.
async fn print_positions(session: &mut Session, release: &Release, state: &State) -> Result<()> {
    if state.views.checksum.is_none() && state.history.len() == release.upgrades.len() {
        for view in release.views(state.last_ticket_table(), &state.own) {
            session.run_patiently(&view).await?;
        }
    }
    let query = "SELECT name, kind, last_issued, next_value, increment, format FROM seq_sequences ORDER BY name";
    let row = |(name, kind, last, next, step, format): (_, _, Option<i64>, Option<i64>, i64, Option<String>)| {
        [name, kind, or_dash(last), or_dash(next), step.to_string(), or_dash(format)]
    };
    print_table(["NAME", "KIND", "LAST", "NEXT", "INCREMENT", "FORMAT"], session.conn.query_map(query, row).await?)?;
    let query = "SELECT name, counter_key, period, last_issued, next_value FROM seq_counters
        WHERE LENGTH(counter_key) > 0 OR NOT is_current ORDER BY name, counter_key, period";
    let row = |(name, key, period, last, next): (_, _, _, Option<i64>, Option<i64>)| {
        [name, key, period, or_dash(last), or_dash(next)]
    };
    let counters = session.conn.query_map(query, row).await?;
    if !counters.is_empty() {
        result!("")?;
        print_table(["NAME", "KEY", "PERIOD", "LAST", "NEXT"], counters)?;
    }
    Ok(())
}

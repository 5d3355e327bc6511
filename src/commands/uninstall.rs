use anyhow::{Context, Result};
use mysql_async::prelude::Queryable;

use super::{Connection, Outcome, confirm, list, or_dash, print_table};
use crate::connect::{Privileges, Session};
use crate::import::upkeep;
use crate::install::{self, preflight, state::State, uninstall};
use crate::positions::Sequence;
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
    let has_positions = ["seq_definition", "seq_counter", "seq_mark"].iter().all(|name| state.has_table(name))
        && session.conn.query_first::<u8, _>("SELECT 1 FROM seq_definition LIMIT 1").await?.is_some();
    if has_positions {
        Sequence::all(&mut session.conn).await.context("cannot read the positions, so nothing was removed")?;
    }

    uninstall::drop_routines(&mut session, &state, &release).await?;
    if has_positions {
        print_positions(&mut session).await?;
    }
    uninstall::drop_tables(&mut session, &state).await?;
    progress!("seqdb is no longer in {}", session.target.database());
    Ok(Outcome::Fine)
}

async fn print_positions(session: &mut Session) -> Result<()> {
    list::print(&Sequence::all(&mut session.conn).await?)?;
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

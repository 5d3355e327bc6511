//! Brings a database to a release: reads its `state`, makes a `plan`, and runs the steps.
//!
//! Every step leaves a working install, and the plan comes from what is there and not from a
//! record of progress. So an interrupted run needs no recovery but another run.

pub(crate) mod grants;
mod history;
mod plan;
pub(crate) mod preflight;
pub(crate) mod state;
pub(crate) mod uninstall;

use std::time::Duration;

use anyhow::{Result, ensure};
use mysql_async::prelude::Queryable;
use tokio::time::sleep;

use plan::Work;
pub use plan::{Plan, SPARE_TABLES};
use state::State;

use crate::connect::Session;
use crate::schema::{INSTALL_LOCK, Release};

/// Each change to a routine makes callers prepare their statements anew, and MySQL fails a
/// statement that has to do so three times running (error 1615).
const PAUSE_BETWEEN_CHANGES: Duration = Duration::from_millis(100);

const LONGEST_TURN_SECONDS: u32 = 600;

/// Waits until no other seqdb is changing this database. The turn lasts as long as the connection.
pub async fn take_turn(session: &mut Session) -> Result<()> {
    let mut lock = async |seconds: u32| -> Result<bool> {
        let query = format!("SELECT GET_LOCK({INSTALL_LOCK}, {seconds}) <=> 1");
        Ok(session.conn.query_first(query).await? == Some(true))
    };
    if !lock(0).await? {
        progress!("waiting for another seqdb to finish");
        ensure!(
            lock(LONGEST_TURN_SECONDS).await?,
            "another seqdb has been changing this database for {LONGEST_TURN_SECONDS}s: let it finish, or end it"
        );
    }
    // A machine that vanishes must not keep the turn for the default eight hours.
    Ok(session.conn.query_drop("SET wait_timeout = 120").await?)
}

/// What it takes to install the release with this many ticket tables free.
pub async fn plan(session: &mut Session, release: &Release, free_tables: usize) -> Result<Plan> {
    Plan::new(&State::read(session, release).await?, release, free_tables)
}

/// Installs, upgrades or repairs. `done` hears of each step.
pub async fn migrate(
    session: &mut Session,
    release: &Release,
    free_tables: usize,
    done: impl Fn(&str) -> Result<()>,
) -> Result<Plan> {
    take_turn(session).await?;
    let plan = plan(session, release, free_tables).await?;
    preflight::check(session, &plan).await?;
    // The turn is a lock on this server alone.
    let hint = if session.server.may_have_other_primaries() {
        " (if seqdb also ran on another primary, run seqdb migrate again, on one)"
    } else {
        ""
    };
    for step in &plan.steps {
        for work in &step.work {
            if let Err(error) = perform(session, release, work).await {
                grants::settle(session).await;
                return Err(error.context(format!("cannot {}{hint}", step.description)));
            }
            if plan.is_live && matches!(work, Work::Routine(_)) {
                sleep(PAUSE_BETWEEN_CHANGES).await;
            }
        }
        done(&step.description)?;
    }
    Ok(plan)
}

async fn perform(session: &mut Session, release: &Release, work: &Work) -> Result<()> {
    match work {
        Work::Migrations => history::migrate(session, release).await,
        Work::Sql(statement) | Work::Routine(statement) => session.run_patiently(statement).await,
        Work::SaveGrants(routine) => grants::save(session, routine).await,
        Work::RestoreGrants => grants::restore(session).await,
    }
}

/// Grows the pool, if need be, so that this many ticket tables are free.
pub async fn make_room(session: &mut Session, tables_needed: usize) -> Result<()> {
    take_turn(session).await?;
    let pool = state::Pool::read(&mut session.conn).await?;
    if pool.size_for(tables_needed) > pool.size {
        migrate(session, &Release::current(), tables_needed, |_| Ok(())).await?;
    }
    Ok(())
}

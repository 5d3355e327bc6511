//! Brings a database to a release: reads its `state`, makes a `plan`, and runs the steps.
//!
//! Every step leaves a working install, and the plan comes from what is there and not from a
//! record of progress. So an interrupted run needs no recovery but another run.

pub(crate) mod catalog;
mod ddl;
pub(crate) mod grants;
mod history;
mod losses;
mod plan;
pub(crate) mod preflight;
pub(crate) mod queue;
pub(crate) mod rights;
pub mod script;
pub(crate) mod state;
pub(crate) mod uninstall;
mod views;

use anyhow::{Context, Result, ensure};
use mysql_async::prelude::Queryable;
use refinery::Target;

use ddl::Ddl;
use plan::Work;
pub use plan::{Goal, Plan, SPARE_TABLES};
use state::State;

use crate::connect::Session;
use crate::schema::{INSTALL_LOCK, OwnName, Release, Routine};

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
    queue::await_earlier_helpers(&mut session.conn).await?;
    // A machine that vanishes must not keep the turn for the default eight hours.
    Ok(session.conn.query_drop("SET wait_timeout = 120").await?)
}

pub async fn plan(session: &mut Session, release: &Release, goal: Goal) -> Result<Plan> {
    Plan::new(&State::read(session, release).await?, release, goal)
}

/// Installs, upgrades or repairs, and leaves this many ticket tables free. `done` hears of each step.
pub async fn migrate(
    session: &mut Session,
    release: &Release,
    free_tables: usize,
    done: impl Fn(&str) -> Result<()>,
) -> Result<Plan> {
    take_turn(session).await?;
    let plan = plan(session, release, Goal { free_tables, ..Goal::default() }).await?;
    carry_out(session, release, &plan, done).await?;
    Ok(plan)
}

/// The session must have held the turn since before the plan was made.
pub async fn carry_out(
    session: &mut Session,
    release: &Release,
    plan: &Plan,
    done: impl Fn(&str) -> Result<()>,
) -> Result<()> {
    preflight::check(session, plan).await?;
    // The turn is a lock on this server alone.
    let hint = if session.server.may_have_other_primaries() {
        " (if seqdb also ran on another primary, run seqdb migrate again, on one)"
    } else {
        ""
    };
    let mut ddl = Ddl::new(session, plan.is_live && !plan.steps.is_empty()).await?;
    for step in &plan.steps {
        for work in &step.work {
            if let Err(error) = perform(&mut ddl, release, work).await {
                grants::settle(ddl.session).await;
                return Err(error.context(format!("cannot {}{hint}", step.description)));
            }
        }
        done(&step.description)?;
    }
    extend_rights(session, plan).await.context("cannot grant what is new")?;
    plan.refuse_dangerous_losses()
}

async fn extend_rights(session: &mut Session, plan: &Plan) -> Result<()> {
    let made = plan.steps.iter().flat_map(|step| &step.work).filter_map(|work| match work {
        Work::Create(routine) => Some(routine.name.clone()),
        _ => None,
    });
    let made = Vec::from_iter(made);
    if plan.alters_tables && !rights::sees_all_holders(session).await? {
        progress!(
            "this account cannot read mysql.procs_priv, and so knows only of the accounts listed in seq_grant. \
             To give any other the new functions, run seqdb grant for it"
        );
    }
    rights::extend(session, &made).await
}

async fn perform(ddl: &mut Ddl<'_>, release: &Release, work: &Work) -> Result<()> {
    let mut replace = async |routine: &Routine| {
        ddl.pause().await?;
        ddl.replace(routine, release.version).await
    };
    match work {
        Work::Replace(routine) => replace(routine).await,
        Work::Swap(inner) => {
            for routine in [&inner.standby(&inner.body), inner, &inner.empty_standby()] {
                replace(routine).await?;
            }
            Ok(())
        }
        Work::Create(routine) => {
            // Two changes in a row are within what MySQL retries, so a sequence's two functions share a pause.
            if !routine.name.starts_with("seq_range_") {
                ddl.pause().await?;
            }
            ddl.create(routine, release.version).await
        }
        Work::Change(statement) => {
            ddl.pause().await?;
            ddl.run(statement).await
        }
        Work::Sql(statement) => ddl.run(statement).await,
        Work::RunMigrations(_) => history::migrate(ddl, release, Target::Latest).await,
        Work::RecordMigrations(_) => history::migrate(ddl, release, Target::Fake).await,
        Work::SaveGrants(routine) => grants::save(ddl.session, routine).await,
        Work::RestoreGrants => grants::restore(ddl.session).await,
    }
}

/// Gives the install the free ticket tables and the own functions that the goal asks for, if it lacks
/// any, and removes the functions that no sequence has.
pub async fn make_room(session: &mut Session, goal: Goal) -> Result<()> {
    take_turn(session).await?;
    let pool = state::Pool::read(&mut session.conn).await?;
    let own = state::own_names(&mut session.conn).await?;
    let has_leftovers =
        catalog::tables(session).await?.iter().filter_map(|it| OwnName::of_table(it)).any(|it| !own.contains(&it));
    if pool.size_for(goal.free_tables) > pool.size || !goal.new_functions.is_empty() || has_leftovers {
        let release = Release::current();
        let plan = plan(session, &release, goal).await?;
        carry_out(session, &release, &plan, |_| Ok(())).await?;
    }
    Ok(())
}

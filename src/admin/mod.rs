//! Changes sequences through `seq_administer`, the procedure behind `seq_create` and the rest.

pub mod counters;
pub mod file;
mod request;
pub mod script;

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use mysql_async::Conn;
use mysql_async::prelude::Queryable;

pub use counters::{CounterValue, Move, catch_up};
use request::Need;
pub use request::{Change, Effect, Request};

use crate::connect::{Patience, Session, errors};
use crate::install::{self, Goal, SPARE_TABLES, state::Pool};
use crate::schema::{MAX_POOL_SIZE, OwnName};

/// New sequences have no callers to hold up, so they share a commit.
const CREATIONS_IN_A_COMMIT: usize = 100;

/// Checks every request and changes nothing.
pub async fn preview(session: &mut Session, requests: &[Request]) -> Result<Vec<Effect>> {
    let mut patience = Patience::begin(session).await?;
    let mut effects = Vec::new();
    while let Some(request) = requests.get(effects.len()) {
        match request.send(&mut session.conn, true).await {
            Ok(effect) => effects.push(effect),
            Err(error) => patience.pause(session, error).await?,
        }
    }
    Ok(effects)
}

/// Checks the requests, and then carries them out.
pub async fn change(session: &mut Session, requests: &[Request]) -> Result<Vec<Effect>> {
    let expected = preview(session, requests).await?;
    apply(session, requests, &expected).await
}

/// Carries out previewed requests, and gives the install the tables and functions that they need.
pub async fn apply(session: &mut Session, requests: &[Request], expected: &[Effect]) -> Result<Vec<Effect>> {
    let tables = tables_needed(session, expected).await?;
    let functions = requests.iter().zip(expected).filter(|(_, effect)| effect.needs == Some(Need::Function));
    let functions: BTreeSet<OwnName> = functions.filter_map(|(request, _)| OwnName::new(&request.name)).collect();
    let changes_functions = !functions.is_empty() || expected.iter().any(|effect| effect.frees_function);
    if tables == 0 && !changes_functions {
        return commit(session, requests, expected).await;
    }
    let pool_before = Pool::read(&mut session.conn).await?;
    install::make_room(session, Goal { free_tables: tables, new_functions: functions, ..Goal::default() }).await?;
    let committed = commit(session, requests, expected).await;
    // This also removes the functions that no sequence has, or came to have.
    let spare = Goal { free_tables: if tables > 0 { SPARE_TABLES } else { 0 }, ..Goal::default() };
    if let Err(error) = install::make_room(session, spare).await {
        progress!(
            "the install could not be tidied afterwards, so run seqdb migrate: {}",
            errors::describe_chain(&error)
        );
    }
    let effects = committed?;
    pool_before.warn_if_outgrown(session).await?;
    Ok(effects)
}

pub async fn tables_needed(session: &mut Session, expected: &[Effect]) -> Result<usize> {
    let tables = expected
        .iter()
        .filter(|effect| effect.needs == Some(Need::Table))
        .map(|effect| &effect.name_key)
        .collect::<BTreeSet<_>>()
        .len();
    let total = Pool::read(&mut session.conn).await?.used + tables;
    ensure!(
        total <= MAX_POOL_SIZE.into(),
        "that makes {total} standard and cached sequences, past the limit of {MAX_POOL_SIZE}: give some a function of their own, or make them sparse"
    );
    Ok(tables)
}

/// As [`apply`], within the pool as it is.
///
/// A transaction that held one sequence while it waited for another would stall the callers of the
/// first, or deadlock with them. So each change to an existing sequence commits alone.
pub async fn commit(session: &mut Session, requests: &[Request], expected: &[Effect]) -> Result<Vec<Effect>> {
    let is_small_creation = |effect: &&Effect| effect.change == Change::Created && effect.moves.len() <= 1;
    let mut effects = Vec::new();
    while effects.len() < requests.len() {
        let done = effects.len();
        let creations = expected[done..].iter().take(CREATIONS_IN_A_COMMIT).take_while(is_small_creation).count();
        match commit_part(session, &requests[done..done + creations.max(1)]).await {
            Ok(part) => effects.extend(part),
            Err(error) if done == 0 => return Err(error),
            Err(error) => {
                let (all, name) = (requests.len(), &requests[done].name);
                return Err(error.context(format!("stopped at '{name}', after {done} of {all} parts")));
            }
        }
    }
    Ok(effects)
}

async fn commit_part(session: &mut Session, requests: &[Request]) -> Result<Vec<Effect>> {
    let mut patience = Patience::begin(session).await?;
    loop {
        match attempt(&mut session.conn, requests).await {
            Ok(effects) => return Ok(effects),
            Err(error) => {
                let rolled_back = session.conn.query_drop("ROLLBACK").await;
                patience.pause(session, error).await?;
                rolled_back?;
            }
        }
    }
}

async fn attempt(conn: &mut Conn, requests: &[Request]) -> Result<Vec<Effect>> {
    if let [request] = requests {
        return Ok(vec![request.send(conn, false).await?]);
    }
    conn.query_drop("SET TRANSACTION ISOLATION LEVEL READ COMMITTED").await?;
    conn.query_drop("START TRANSACTION").await?;
    let mut effects = Vec::new();
    for request in requests {
        effects.push(request.send(conn, false).await?);
    }
    conn.query_drop("COMMIT").await?;
    Ok(effects)
}

//! Replaces a user's function with a call to `seq_nextval`, while it is being called.
//!
//! Unlike MariaDB, MySQL cannot replace a function in one step. But a DROP and a CREATE that both wait for its
//! lock are served before any caller who came later. The new function then holds those callers
//! at a locked table until the old counter has been read for the last time.

use std::time::Duration;

use anyhow::{Result, bail};
use mysql_async::prelude::Queryable;
use tokio::task::JoinHandle;
use tokio::time::sleep;

use super::{Import, Row};
use crate::admin;
use crate::connect::{Patience, Privileges, Session, errors};
use crate::install::{grants, preflight};
use crate::schema::{or_replace, render};

pub const FUNCTION: &str = "g_sys_seq_nextval";
pub(super) const STAMP: &str = "calls seqdb";

/// A row that stays the same for this long has no callers.
const OBSERVATION: Duration = Duration::from_secs(1);

/// The old function's callers overwrite each other's progress, so a row in use can be behind what
/// it has issued. This many more of its values are skipped.
const RACING_MARGIN: i64 = 1000;

/// What is left to do, after every check has passed.
pub enum Takeover {
    Replace {
        returns: String,
    },
    /// An interrupted run has replaced the function.
    Finish,
    Nothing,
}

impl Takeover {
    pub async fn check(session: &mut Session) -> Result<Self> {
        let is_finished = is_finished(session).await?;
        if is_replaced(session).await? {
            return Ok(if is_finished == Some(false) { Self::Finish } else { Self::Nothing });
        }
        let privileges = Privileges::read(session).await?;
        privileges.require(&["CREATE ROUTINE", "ALTER ROUTINE", "EXECUTE", "LOCK TABLES"])?;
        preflight::check_server(&session.server)?;
        preflight::check_function_creation(session, &privileges).await?;
        grants::check_restorable(session, &privileges, FUNCTION).await?;

        match &types(session).await?[..] {
            [returns, _name] => Ok(Self::Replace { returns: returns.clone() }),
            [] if is_finished.is_some() => Ok(Self::Replace { returns: "BIGINT".into() }),
            _ => {
                bail!("this database has no function {FUNCTION}(name): check the URL, or leave out --replace-function")
            }
        }
    }

    /// `first` has been applied. Gives the import of the old table's last state.
    pub async fn run(self, session: &mut Session, query: &str, first: Import, skip: i64) -> Result<Import> {
        let was_interrupted = is_finished(session).await? == Some(false);
        let mut gate = session.target.session().await?;
        match self {
            Self::Nothing => return Ok(first),
            Self::Finish => {}
            Self::Replace { returns } => {
                sleep(OBSERVATION).await;
                grants::save(session, FUNCTION).await?;
                record(&mut gate, false).await?;
                gate.run_patiently("LOCK TABLES seq_takeover WRITE").await?;
                if let Err(error) = replace(session, returns).await {
                    // A DROP whose connection was lost may still go through, and take the grants.
                    if !error.downcast_ref().is_some_and(errors::is_outage) {
                        grants::settle(session).await;
                    }
                    return Err(error);
                }
            }
        }
        grants::restore(session).await?;

        let is_unchanged = first.is_unchanged();
        let margin = |row: &Row| match is_unchanged(row) && !was_interrupted {
            true => skip,
            false => skip.saturating_add(racing_margin(row)),
        };
        let mut last = Import::preview(session, query, margin).await?;
        last.effects = admin::commit(session, &last.requests, &last.effects).await?;
        record(&mut gate, true).await?;
        gate.conn.query_drop("UNLOCK TABLES").await?;
        Ok(last.after(&first))
    }
}

/// At most a quarter of a lap, or the skip itself would come round to values in use.
fn racing_margin(Row { options, .. }: &Row) -> i64 {
    let span = options.max.unwrap_or(i64::MAX).saturating_sub(options.min.unwrap_or(1));
    RACING_MARGIN.min(span / options.increment.unwrap_or(1).max(1) / 4)
}

pub(super) async fn record(session: &mut Session, finished: bool) -> Result<()> {
    Ok(session.conn.query_drop(format!("REPLACE INTO seq_takeover VALUES ('{FUNCTION}', {finished})")).await?)
}

/// `None` where no takeover has begun.
pub(super) async fn is_finished(session: &mut Session) -> Result<Option<bool>> {
    Ok(session
        .conn
        .query_first(format!("SELECT finished FROM seq_takeover WHERE function_name = '{FUNCTION}'"))
        .await?)
}

/// What the function returns, and then what it takes.
pub(super) async fn types(session: &mut Session) -> Result<Vec<String>> {
    let query = format!(
        "SELECT DTD_IDENTIFIER FROM information_schema.PARAMETERS WHERE SPECIFIC_SCHEMA = DATABASE()
         AND SPECIFIC_NAME = '{FUNCTION}' AND ROUTINE_TYPE = 'FUNCTION' ORDER BY ORDINAL_POSITION"
    );
    Ok(session.conn.query(query).await?)
}

pub async fn is_replaced(session: &mut Session) -> Result<bool> {
    Ok(comment(session).await?.as_deref() == Some(STAMP))
}

async fn comment(session: &mut Session) -> Result<Option<String>> {
    let query = format!(
        "SELECT ROUTINE_COMMENT FROM information_schema.ROUTINES
         WHERE ROUTINE_SCHEMA = DATABASE() AND ROUTINE_TYPE = 'FUNCTION' AND ROUTINE_NAME = '{FUNCTION}'"
    );
    Ok(session.conn.query_first(query).await?)
}

pub(super) async fn replace(session: &mut Session, returns: String) -> Result<()> {
    let create =
        render!("takeover.sql", name: &'static str = FUNCTION, stamp: &'static str = STAMP, returns: String = returns);
    if session.server.is_mariadb() {
        return session.run_patiently(&or_replace(&create)).await;
    } else if comment(session).await?.is_none() {
        return session.run_patiently(&create).await;
    }
    let mut patience = Patience::begin(session).await?;
    while let Err(error) = drop_and_create(session, &create).await {
        patience.pause(session, error).await?;
    }
    Ok(())
}

async fn drop_and_create(session: &mut Session, create: &str) -> Result<()> {
    let (dropper, creator) = (session.target.session().await?, session.target.session().await?);
    // Takes the function's lock without calling it.
    session.conn.query_drop(format!("START TRANSACTION; SELECT {FUNCTION}('') FROM DUAL WHERE FALSE")).await?;
    let dropping = Queued::start(session, dropper, format!("DROP FUNCTION {FUNCTION}"), 1).await?;
    // Its longer wait means that it cannot time out just after the DROP has gone through.
    let creating = Queued::start(session, creator, create.into(), 5).await?;
    if creating.task.is_finished() {
        let _timed_out = dropping.task.await?;
        session.conn.query_drop("ROLLBACK").await?;
        return Ok(creating.task.await??);
    }
    session.conn.query_drop("ROLLBACK").await?;
    if let Err(error) = dropping.task.await? {
        // The CREATE is in callers' way, and is of no use unless the DROP's fate is unknown.
        if !errors::is_outage(&error) {
            let _may_have_ended = session.conn.query_drop(format!("KILL QUERY {}", creating.connection)).await;
        }
        let _refused = creating.task.await?;
        return Err(error.into());
    }
    Ok(creating.task.await??)
}

/// A statement that waits for a metadata lock, or has already failed.
struct Queued {
    connection: u64,
    task: JoinHandle<Result<(), mysql_async::Error>>,
}

impl Queued {
    async fn start(watcher: &mut Session, mut runner: Session, statement: String, seconds: u32) -> Result<Self> {
        runner.conn.query_drop(format!("SET lock_wait_timeout = {seconds}")).await?;
        let connection = runner.conn.query_first("SELECT CONNECTION_ID()").await?.unwrap_or_default();
        let task = tokio::spawn(async move { runner.conn.query_drop(statement).await });
        while !task.is_finished() && !waits_for_lock(watcher, connection).await? {
            sleep(Duration::from_millis(2)).await;
        }
        Ok(Self { connection, task })
    }
}

/// Not from `information_schema`, which MySQL 9 fails while anyone's statement holds an emoji or raw bytes.
async fn waits_for_lock(watcher: &mut Session, connection: u64) -> Result<bool> {
    let processes: Vec<mysql_async::Row> = watcher.conn.query("SHOW PROCESSLIST").await?;
    let process = processes.iter().find(|process| process.get("Id") == Some(connection));
    let state: Option<String> = process.and_then(|process| process.get("State")?);
    Ok(state.is_some_and(|state| state.ends_with("metadata lock")))
}

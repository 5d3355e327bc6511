//! Replaces a user's function with a call to seqdb, and fails none of its callers.
//!
//! Unlike MariaDB, MySQL cannot replace a function in one step. But a DROP and a CREATE that both wait for its
//! lock are served before any caller who came later. The new function then holds those callers at a gate, a
//! lock on `seq_takeover`. They reach it before the server checks their grants, which the DROP has taken.

use std::time::Duration;

use anyhow::Result;
use mysql_async::prelude::Queryable;
use tokio::task::JoinHandle;
use tokio::time::sleep;

use super::function::{Function, STAMP, Type, UNFINISHED_STAMP, qualified};
use super::record::Record;
use crate::connect::{Patience, Session, errors};
use crate::install::grants;
use crate::schema::{or_replace, render};
use crate::text::{sql_identifier, sql_string};

/// Holds the callers of every replaced function. Should the tool die, the unfinished record turns this one's away.
pub struct Gate<'a> {
    holder: Session,
    record: &'a Record,
}

impl<'a> Gate<'a> {
    /// Where `returns` is given, it also replaces the function, by one that returns that.
    pub async fn close(session: &mut Session, record: &'a Record, returns: Option<&Type>) -> Result<Self> {
        if returns.is_some() && !session.server.is_mariadb() {
            grants::save(session, &record.function).await?;
        }
        let mut gate = Self { holder: session.target.session().await?, record };
        record.save(&mut gate.holder, false).await?;
        if let Err(error) = gate.close_patiently(session, returns).await {
            // A DROP whose connection was lost may still go through, and take the grants.
            if !error.downcast_ref().is_some_and(errors::is_outage) {
                grants::settle(session).await;
            }
            return Err(error);
        }
        grants::restore(session).await?;
        Ok(gate)
    }

    /// Opens between attempts, so that an open transaction does not stall other functions' callers for long.
    async fn close_patiently(&mut self, session: &mut Session, returns: Option<&Type>) -> Result<()> {
        let mut patience = Patience::begin(session).await?;
        while let Err(error) = self.attempt(session, returns).await {
            let unlocked = self.holder.conn.query_drop("UNLOCK TABLES").await;
            patience.pause(session, error).await?;
            unlocked?;
        }
        Ok(())
    }

    async fn attempt(&mut self, session: &mut Session, returns: Option<&Type>) -> Result<()> {
        self.holder.conn.query_drop("SET lock_wait_timeout = 1").await?;
        self.holder.conn.query_drop("LOCK TABLES seq_takeover WRITE").await?;
        match returns {
            Some(returns) => replace(session, &self.record.function, returns).await,
            None => Ok(()),
        }
    }

    pub async fn open(mut self) -> Result<()> {
        finish(&mut self.holder, self.record).await
    }
}

/// For a replaced function that nobody can call, and that therefore needs no gate.
pub async fn renew(session: &mut Session, record: &Record, returns: &Type) -> Result<()> {
    if !session.server.is_mariadb() {
        grants::save(session, &record.function).await?;
    }
    record.save(session, false).await?;
    let mut patience = Patience::begin(session).await?;
    while let Err(error) = replace(session, &record.function, returns).await {
        patience.pause(session, error).await?;
    }
    grants::restore(session).await?;
    finish(session, record).await
}

async fn finish(session: &mut Session, record: &Record) -> Result<()> {
    record.save(session, true).await?;
    session.conn.query_drop("UNLOCK TABLES").await?;
    // The stamp only matters if the record is lost, and so is not worth a second wait for an open transaction.
    let stamp = format!("ALTER FUNCTION {} COMMENT '{STAMP}'", qualified(session, &record.function));
    let _may_time_out = session.conn.query_drop(stamp).await;
    Ok(())
}

async fn replace(session: &mut Session, name: &str, returns: &Type) -> Result<()> {
    let create = render!("takeover.sql",
        identifier: String = sql_identifier(name),
        name: String = sql_string(name),
        returns: String = returns.0.clone(),
        draw: &'static str = returns.drawn_by(),
        stamp: &'static str = UNFINISHED_STAMP
    );
    if session.server.is_mariadb() {
        Ok(session.conn.query_drop(or_replace(&create)).await?)
    } else if Function::find(session, name).await?.is_none() {
        Ok(session.conn.query_drop(create).await?)
    } else {
        drop_and_create(session, name, &create).await
    }
}

async fn drop_and_create(session: &mut Session, name: &str, create: &str) -> Result<()> {
    let (dropper, creator) = (session.target.session().await?, session.target.session().await?);
    let function = qualified(session, name);
    // Takes the function's lock without calling it.
    session.conn.query_drop("START TRANSACTION").await?;
    session.conn.query_drop(format!("SELECT {function}('') FROM DUAL WHERE FALSE")).await?;
    let dropping = Queued::start(session, dropper, format!("DROP FUNCTION {function}"), 1).await?;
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

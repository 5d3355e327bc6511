//! Replaces a user's function with a call to seqdb, and fails none of its callers.
//!
//! The new function holds its callers at a gate, a lock on `seq_takeover`. They reach it before the server
//! checks their grants, which MySQL's DROP has taken.

use anyhow::Result;
use mysql_async::prelude::Queryable;

use super::function::{Function, STAMP, Type, UNFINISHED_STAMP, qualified};
use super::record::Record;
use crate::connect::{Patience, Session, errors};
use crate::install::grants;
use crate::install::queue::{Follower, Queue};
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
        return Ok(session.conn.query_drop(or_replace(&create)).await?);
    } else if Function::find(session, name).await?.is_none() {
        return Ok(session.conn.query_drop(create).await?);
    }
    let function = qualified(session, name);
    let follower = Follower { statement: &create, obstacle: &format!("SELECT {function}('') FROM DUAL WHERE FALSE") };
    let drop = format!("DROP FUNCTION IF EXISTS {function}");
    Queue::connect(session).await?.attempt(&mut session.conn, &drop, Some(follower), None).await?;
    Ok(())
}

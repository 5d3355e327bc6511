//! Puts a change in the server's queue for a metadata lock, and steers its wait from other connections.
//!
//! MySQL cannot replace a function in one step. But a DROP and a CREATE that both wait for its lock are
//! served before any caller who came later.

use std::time::Duration;

use anyhow::{Result, ensure};
use mysql_async::prelude::Queryable;
use mysql_async::{Conn, Error, Row};
use tokio::sync::SetOnce;
use tokio::time::{sleep, timeout};

use crate::connect::{Session, errors};
use crate::schema::INSTALL_LOCK;

const POLL: Duration = Duration::from_millis(2);

pub struct Queue {
    watcher: Conn,
    creator: Conn,
    session_id: u64,
    creator_id: u64,
}

/// A CREATE that must follow a DROP with no caller in between.
#[derive(Clone, Copy)]
pub struct Follower<'a> {
    pub statement: &'a str,
    /// A query that names the function, and so takes the lock which both will wait for.
    pub obstacle: &'a str,
}

impl Queue {
    /// The session must hold the turn.
    pub async fn connect(session: &mut Session) -> Result<Self> {
        let (mut watcher, mut creator) = (session.target.session().await?.conn, session.target.session().await?.conn);
        let session_id = connection_id(&mut session.conn).await?;
        for helper in [&mut watcher, &mut creator] {
            let holder: Option<Option<u64>> =
                helper.query_first(format!("SELECT IS_USED_LOCK({INSTALL_LOCK})")).await?;
            ensure!(
                holder.flatten() == Some(session_id),
                "connections to this address reach different servers: connect to one primary"
            );
        }
        watcher.query_drop("SET lock_wait_timeout = 1").await?;
        // Longer than the DROP before it waits, so that it cannot time out just as that goes through.
        creator.query_drop("SET lock_wait_timeout = 5").await?;
        creator.query_drop(format!("DO GET_LOCK({}, 0)", creators_lock())).await?;
        let creator_id = connection_id(&mut creator).await?;
        Ok(Self { watcher, creator, session_id, creator_id })
    }

    /// Gives false if the wait was called off. Without a limit, it lasts for `lock_wait_timeout`.
    pub async fn attempt(
        &mut self,
        conn: &mut Conn,
        statement: &str,
        follower: Option<Follower<'_>>,
        limit: Option<Duration>,
    ) -> Result<bool> {
        let Self { watcher, creator, session_id, creator_id } = self;
        if let Some(follower) = follower {
            watcher.query_drop("START TRANSACTION").await?;
            if let Err(error) = watcher.query_drop(follower.obstacle).await {
                watcher.query_drop("ROLLBACK").await?;
                if errors::code(&error) != Some(errors::UNKNOWN_ROUTINE) {
                    return Err(error.into());
                }
                // The function is missing, as after a DROP that was called off too late.
                conn.query_drop(follower.statement).await?;
                return Ok(true);
            }
        }
        // The first two say whether the server refused their statement. One whose connection is lost may yet go through.
        let (ended, follower_ended, follower_may_start) = (SetOnce::new(), SetOnce::new(), SetOnce::new());
        let following = async {
            match follower {
                Some(follower) if *follower_may_start.wait().await => {
                    run(creator, follower.statement, &follower_ended).await
                }
                _ => Ok(()),
            }
        };
        let watching = async {
            if follower.is_some() {
                let queued = is_queued(watcher, *session_id, &ended).await;
                let was_refused = ended.get() == Some(&true);
                let _ = follower_may_start.set(!was_refused);
                if queued? && !was_refused {
                    is_queued(watcher, *creator_id, &follower_ended).await?;
                }
                watcher.query_drop("ROLLBACK").await?;
            }
            let call_off = timeout(limit.unwrap_or(Duration::MAX), ended.wait()).await.is_err()
                && is_queued(watcher, *session_id, &ended).await?;
            if call_off {
                interrupt(watcher, *session_id).await?;
            }
            if *ended.wait().await && follower.is_some() {
                interrupt(watcher, *creator_id).await?;
            }
            anyhow::Ok(call_off)
        };
        let (first, second, was_called_off) = tokio::join!(run(conn, statement, &ended), following, watching);
        match (first, second, was_called_off?) {
            (_, Err(lost @ (Error::Io(_) | Error::Driver(_))), _) => Err(lost.into()),
            // A KILL that lands just after the wait has ended gives other errors than "interrupted".
            (Err(Error::Server(_)), _, true) => Ok(false),
            (first, second, _) => Ok(first.and(second).map(|()| true)?),
        }
    }
}

fn creators_lock() -> String {
    format!("CONCAT({INSTALL_LOCK}, '_creator')")
}

/// The server goes on with the CREATE of a run that was killed, even after that run has lost its turn.
pub async fn await_earlier_helpers(conn: &mut Conn) -> Result<()> {
    Ok(conn.query_drop(format!("DO GET_LOCK({0}, 10), RELEASE_LOCK({0})", creators_lock())).await?)
}

async fn run(conn: &mut Conn, statement: &str, ended: &SetOnce<bool>) -> Result<(), Error> {
    let result = conn.query_drop(statement).await;
    let _ = ended.set(matches!(result, Err(Error::Server(_))));
    result
}

/// A connection that is gone has an error of its own to report.
async fn interrupt(watcher: &mut Conn, connection: u64) -> Result<(), Error> {
    match watcher.query_drop(format!("KILL QUERY {connection}")).await {
        Err(error) if errors::code(&error) == Some(errors::UNKNOWN_CONNECTION) => Ok(()),
        result => result,
    }
}

async fn connection_id(conn: &mut Conn) -> Result<u64> {
    Ok(conn.query_first("SELECT CONNECTION_ID()").await?.unwrap_or_default())
}

/// Waits until a connection's statement has ended or waits for a metadata lock. Gives whether it waits.
async fn is_queued(watcher: &mut Conn, connection: u64, ended: &SetOnce<bool>) -> Result<bool> {
    while !ended.initialized() {
        // Not from `information_schema`, which MySQL 9 fails while anyone's statement holds an emoji.
        let processes: Vec<Row> = watcher.query("SHOW PROCESSLIST").await?;
        let process = processes.iter().find(|process| process.get("Id") == Some(connection));
        let state: Option<String> = process.and_then(|process| process.get("State")?);
        if state.is_some_and(|state| state.ends_with("metadata lock")) {
            return Ok(true);
        }
        sleep(POLL).await;
    }
    Ok(false)
}

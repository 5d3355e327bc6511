//! Changes tables and routines while they are in use.
//!
//! A change waits for the transactions that use its object, and new callers queue behind it. If one
//! of those holds a row that an earlier caller wants, nobody moves, and the server sees no deadlock.
//! So a second connection calls off a wait after a moment, and the change is tried again and again.
//!
//! Busy callers that draw an id and a gapless number in either order would win every time. So between
//! runs of tries they are made to line up. Those who draw the gapless number first then get to
//! it first, and once they are through, the others can finish with the change waiting behind them.

use std::time::{Duration, Instant};

use anyhow::Result;
use mysql_async::Conn;
use mysql_async::prelude::Queryable;
use tokio::time::sleep;

use super::queue::{Follower, Queue};
use crate::connect::{Patience, Session};
use crate::schema::{Routine, or_replace};

/// Each change to a routine or table makes callers prepare their statements anew, and MySQL fails a
/// statement that has to do so three times running (error 1615).
const PAUSE: Duration = Duration::from_millis(100);
/// Added where callers do prepare statements. On a busy server, they take this long to parse the routines.
pub const PAUSE_FOR_PREPARING: Duration = Duration::from_millis(300);
/// A run of tries, in milliseconds. They grow, because a longer line of callers takes longer to finish.
const SHORT_WAITS: [u64; 8] = [30, 30, 40, 50, 60, 80, 100, 130];
/// Every draw reads this table, so only transactions that have yet to draw queue behind this
/// statement. It then fails, and changes nothing.
const LINE_UP: &str = "CREATE VIEW seq_definition AS SELECT no_such_column";
const LINE_UP_WAIT: Duration = Duration::from_millis(250);
/// Lets callers catch up between runs of tries.
const REST: Duration = Duration::from_millis(250);
/// After short waits for this long comes one of a second, which lets slower transactions end.
const ROUND: Duration = Duration::from_secs(3);

pub struct Ddl<'a> {
    pub session: &'a mut Session,
    /// Only where there may be callers.
    queue: Option<Queue>,
    /// How often statements had been prepared anew at the last pause.
    preparations: Option<String>,
}

impl<'a> Ddl<'a> {
    /// The session must hold the turn.
    pub async fn new(session: &'a mut Session, has_callers: bool) -> Result<Self> {
        let queue = if has_callers { Some(Queue::connect(session).await?) } else { None };
        let preparations = count_preparations(&mut session.conn).await?;
        Ok(Self { session, queue, preparations })
    }

    /// Lets callers get over the last change.
    pub async fn pause(&mut self) -> Result<()> {
        if self.queue.is_some() {
            sleep(PAUSE).await;
            let preparations = count_preparations(&mut self.session.conn).await?;
            if std::mem::replace(&mut self.preparations, preparations) != self.preparations {
                sleep(PAUSE_FOR_PREPARING).await;
            }
        }
        Ok(())
    }

    pub async fn run(&mut self, statement: &str) -> Result<()> {
        self.keep_trying(statement, None).await
    }

    pub async fn create(&mut self, routine: &Routine, version: u32) -> Result<()> {
        self.run(&self.session.server.dialect.adapt(routine.create(version))).await
    }

    /// A view turns the absence of a function into an error that no handler catches, so it is never absent.
    pub async fn replace(&mut self, routine: &Routine, version: u32) -> Result<()> {
        let create = self.session.server.dialect.adapt(routine.create(version));
        if self.session.server.is_mariadb() {
            return self.run(&or_replace(&create)).await;
        }
        let obstacle = format!("{} FROM DUAL WHERE FALSE", routine.call_with_nulls());
        // A function that is broken has no callers to spare.
        if routine.is_function() && self.queue.is_some() && self.session.conn.query_drop(&obstacle).await.is_ok() {
            return self.keep_trying(&routine.drop(), Some(Follower { statement: &create, obstacle: &obstacle })).await;
        }
        self.run(&routine.drop()).await?;
        self.run(&create).await
    }

    async fn keep_trying(&mut self, statement: &str, follower: Option<Follower<'_>>) -> Result<()> {
        let Some(queue) = &mut self.queue else { return self.session.run_patiently(statement).await };
        let mut patience = Patience::begin(self.session).await?;
        while let Err(error) = round(queue, &mut self.session.conn, statement, follower).await {
            patience.pause(self.session, error).await?;
        }
        Ok(())
    }
}

async fn count_preparations(conn: &mut Conn) -> Result<Option<String>> {
    let status: Option<(String, String)> = conn.query_first("SHOW GLOBAL STATUS LIKE 'Com_stmt_reprepare'").await?;
    Ok(status.map(|(_, count)| count))
}

async fn round(queue: &mut Queue, conn: &mut Conn, statement: &str, follower: Option<Follower<'_>>) -> Result<()> {
    let start = Instant::now();
    while start.elapsed() < ROUND {
        for wait in SHORT_WAITS.map(Duration::from_millis) {
            if queue.attempt(conn, statement, follower, Some(wait)).await? {
                return Ok(());
            }
        }
        sleep(REST).await;
        let _always_fails = queue.attempt(conn, LINE_UP, None, Some(LINE_UP_WAIT)).await;
    }
    queue.attempt(conn, statement, follower, None).await.map(drop)
}

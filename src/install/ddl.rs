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

use anyhow::{Result, ensure};
use mysql_async::prelude::Queryable;
use mysql_async::{Conn, Row};
use tokio::sync::SetOnce;
use tokio::time::{sleep, timeout};

use crate::connect::{Patience, Session};
use crate::schema::{INSTALL_LOCK, Routine, or_replace};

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
const POLL: Duration = Duration::from_millis(2);

pub struct Ddl<'a> {
    pub session: &'a mut Session,
    /// Only where there may be callers.
    helpers: Option<Helpers>,
}

struct Helpers {
    watcher: Conn,
    creator: Conn,
    session_id: u64,
    creator_id: u64,
}

/// A statement that must follow another with no caller in between.
#[derive(Clone, Copy)]
struct Follower<'a> {
    statement: &'a str,
    /// A query that takes the lock which both will wait for.
    obstacle: &'a str,
}

impl<'a> Ddl<'a> {
    /// The session must hold the turn.
    pub async fn new(session: &'a mut Session, has_callers: bool) -> Result<Self> {
        let helpers = if has_callers { Some(Helpers::connect(session).await?) } else { None };
        Ok(Self { session, helpers })
    }

    pub async fn run(&mut self, statement: &str) -> Result<()> {
        self.keep_trying(statement, None).await
    }

    pub async fn create(&mut self, routine: &Routine, version: u32) -> Result<()> {
        self.run(&self.session.server.dialect.adapt(routine.create(version))).await
    }

    /// MySQL cannot replace a function in one step, and a view turns the absence of one into an error
    /// that no handler catches. But a DROP and a CREATE that both wait are served before any caller.
    pub async fn replace(&mut self, routine: &Routine, version: u32) -> Result<()> {
        let create = self.session.server.dialect.adapt(routine.create(version));
        if self.session.server.is_mariadb() {
            return self.run(&or_replace(&create)).await;
        }
        let obstacle = format!("{} FROM DUAL WHERE FALSE", routine.call_with_nulls());
        // A function that is missing or broken has no callers to spare.
        if routine.is_function() && self.helpers.is_some() && self.session.conn.query_drop(&obstacle).await.is_ok() {
            return self.keep_trying(&routine.drop(), Some(Follower { statement: &create, obstacle: &obstacle })).await;
        }
        self.run(&routine.drop()).await?;
        self.run(&create).await
    }

    async fn keep_trying(&mut self, statement: &str, follower: Option<Follower<'_>>) -> Result<()> {
        let Some(helpers) = &mut self.helpers else { return self.session.run_patiently(statement).await };
        let mut patience = Patience::begin(self.session).await?;
        while let Err(error) = helpers.round(&mut self.session.conn, statement, follower).await {
            patience.pause(self.session, error).await?;
        }
        Ok(())
    }
}

impl Helpers {
    async fn connect(session: &mut Session) -> Result<Self> {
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
        // Longer than the DROP before it waits, so that it cannot time out just as that goes through.
        creator.query_drop("SET lock_wait_timeout = 5").await?;
        creator.query_drop(format!("DO GET_LOCK({}, 0)", creators_lock())).await?;
        let creator_id = connection_id(&mut creator).await?;
        Ok(Self { watcher, creator, session_id, creator_id })
    }

    async fn round(&mut self, conn: &mut Conn, statement: &str, follower: Option<Follower<'_>>) -> Result<()> {
        let start = Instant::now();
        while start.elapsed() < ROUND {
            for wait in SHORT_WAITS.map(Duration::from_millis) {
                if self.attempt(conn, statement, follower, Some(wait)).await? {
                    return Ok(());
                }
            }
            sleep(REST).await;
            let _always_fails = self.attempt(conn, LINE_UP, None, Some(LINE_UP_WAIT)).await;
        }
        self.attempt(conn, statement, follower, None).await.map(drop)
    }

    /// Gives false if the wait was called off. Without a limit, it lasts for `lock_wait_timeout`.
    async fn attempt(
        &mut self,
        conn: &mut Conn,
        statement: &str,
        follower: Option<Follower<'_>>,
        limit: Option<Duration>,
    ) -> Result<bool> {
        let Self { watcher, creator, session_id, creator_id } = self;
        if let Some(Follower { obstacle, .. }) = follower {
            watcher.query_drop("START TRANSACTION").await?;
            watcher.query_drop(obstacle).await?;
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
                watcher.query_drop(format!("KILL QUERY {session_id}")).await?;
            }
            if *ended.wait().await && follower.is_some() {
                watcher.query_drop(format!("KILL QUERY {creator_id}")).await?;
            }
            anyhow::Ok(call_off)
        };
        let (first, second, was_called_off) = tokio::join!(run(conn, statement, &ended), following, watching);
        match (first, was_called_off?) {
            // A KILL that lands just after the wait has ended gives other errors than "interrupted".
            (Err(mysql_async::Error::Server(_)), true) => Ok(false),
            (first, _) => Ok(first.and(second).map(|()| true)?),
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

async fn run(conn: &mut Conn, statement: &str, ended: &SetOnce<bool>) -> Result<(), mysql_async::Error> {
    let result = conn.query_drop(statement).await;
    let _ = ended.set(matches!(result, Err(mysql_async::Error::Server(_))));
    result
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

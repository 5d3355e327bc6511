//! The servers under test, of which any may be away or read-only at a given moment.

use std::cell::Cell;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use futures_util::future::join_all;
use mysql_async::prelude::Queryable;
use mysql_async::{Conn, Error};
use tokio::time::{sleep, timeout};

use crate::connect::{Session, Target, errors};
use crate::positions::Sequence;

pub const RETRY_PAUSE: Duration = Duration::from_millis(100);
/// How long a statement may still take after Ctrl-C.
pub const GRACE: Duration = Duration::from_secs(5);

pub struct Servers {
    pub targets: Vec<Target>,
    pub call_timeout: Duration,
    /// A lone server that was read-only from the start is the one to test, and that excuses none of its errors.
    is_meant_read_only: bool,
    /// As [`Self::watch`] last found each server, and when it last found one changed.
    states: Vec<Cell<Option<State>>>,
    last_change: Cell<Option<Instant>>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Away,
    Up { takes_calls: bool },
}

impl Servers {
    pub async fn open(targets: Vec<Target>, call_timeout: Duration) -> Result<(Self, Session)> {
        let (states, last_change) = (vec![Cell::new(None); targets.len()], Cell::new(None));
        let mut servers = Self { targets, call_timeout, is_meant_read_only: false, states, last_change };
        let mut session = servers.session().await?;
        servers.is_meant_read_only = servers.targets.len() == 1 && !servers.takes_calls(&mut session.conn).await?;
        Ok((servers, session))
    }

    pub async fn takes_calls(&self, conn: &mut Conn) -> Result<bool, Error> {
        // MariaDB 12 gives a word for read_only.
        let is_writable = "SELECT CONCAT(@@global.read_only) IN ('0', 'OFF') AND NOT @@global.innodb_read_only";
        Ok(self.is_meant_read_only || conn.query_first(is_writable).await? == Some(true))
    }

    pub async fn session(&self) -> Result<Session> {
        match &self.targets[..] {
            [only] => only.session().await,
            _ => self.find_primary().await?.session().await,
        }
    }

    /// A server that takes calls. Waits for one as long as for a connection.
    pub async fn find_primary(&self) -> Result<&Target> {
        let started = Instant::now();
        loop {
            for target in &self.targets {
                let attempt = async { self.takes_calls(&mut target.connect_once().await?).await };
                if let Ok(Ok(true)) = timeout(self.call_timeout, attempt).await {
                    return Ok(target);
                }
            }
            ensure!(
                started.elapsed() < self.targets[0].timeout,
                "every server is away, read-only or refuses the login: name the primary in --url or --also"
            );
            sleep(RETRY_PAUSE).await;
        }
    }

    /// Clients on another server would otherwise call for a sequence that it has not heard of yet.
    pub async fn await_replication(&self, sequence: &str) -> Result<()> {
        for target in &self.targets {
            let (mut conn, started) = (target.session().await?.conn, Instant::now());
            while Sequence::find(&mut conn, sequence).await?.is_none() {
                ensure!(
                    started.elapsed() < target.timeout,
                    "the scratch sequences did not reach {target}: --also takes servers that replicate each other"
                );
                sleep(RETRY_PAUSE).await;
            }
        }
        Ok(())
    }

    /// Asks each server for ever whether it takes calls, on a connection that stays open. That tells a call
    /// that hangs from a server that froze, or that another has replaced at the same address.
    pub async fn watch(&self) {
        let watch_one = async |(target, state): (&Target, &Cell<Option<State>>)| {
            let mut kept = None;
            loop {
                let question = async {
                    let mut conn = if let Some(conn) = kept.take() { conn } else { target.connect_once().await? };
                    let takes_calls = self.takes_calls(&mut conn).await?;
                    kept = Some(conn);
                    Ok(State::Up { takes_calls })
                };
                // It must give up before the call that it speaks for.
                let found = match timeout(self.call_timeout.min(GRACE) / 2, question).await {
                    Ok(Ok(up)) => Some(up),
                    Ok(Err(refusal)) if !errors::is_outage(&refusal) => state.get(),
                    _ => Some(State::Away),
                };
                if state.replace(found).is_some_and(|before| Some(before) != found) {
                    self.last_change.set(Some(Instant::now()));
                }
                sleep(RETRY_PAUSE).await;
            }
        };
        join_all(self.targets.iter().zip(&self.states).map(watch_one)).await;
    }

    /// Whether an outage explains why a call has had no answer. A cluster stalls for a while after it loses any node.
    pub fn excuses_silence(&self, server: usize, since: Instant) -> bool {
        self.states[server].get() == Some(State::Away)
            || self.last_change.get().is_some_and(|change| change + self.call_timeout >= since)
    }
}

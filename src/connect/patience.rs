//! Callers queue behind a statement that waits for an exclusive lock. So such a statement waits
//! for a second, lets them through, and tries again.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use mysql_async::prelude::Queryable;
use tokio::time::sleep;

use super::{Session, errors};

const PAUSE: Duration = Duration::from_secs(1);

pub struct Patience {
    since: Instant,
    announced: bool,
}

impl Patience {
    pub async fn begin(session: &mut Session) -> Result<Self> {
        session.conn.query_drop("SET lock_wait_timeout = 1, innodb_lock_wait_timeout = 1").await?;
        Ok(Self { since: Instant::now(), announced: false })
    }

    /// Returns if the failed attempt is worth repeating.
    pub async fn pause(&mut self, session: &mut Session, error: anyhow::Error) -> Result<()> {
        if !matches!(errors::code_in(&error), Some(errors::LOCK_WAIT_TIMEOUT | errors::DEADLOCK)) {
            return Err(error);
        }
        if self.since.elapsed() >= session.target.lock_wait {
            bail!(
                "gave up after {}s, because an open transaction is in the way{}. Callers can still draw. \
                 Let that transaction end and run this again, or raise --lock-wait",
                self.since.elapsed().as_secs(),
                blocker(session).await
            );
        }
        if !std::mem::replace(&mut self.announced, true) {
            progress!("waiting for an open transaction to end");
        }
        sleep(PAUSE).await;
        Ok(())
    }
}

impl Session {
    pub async fn run_patiently(&mut self, statement: &str) -> Result<()> {
        let mut patience = Patience::begin(self).await?;
        while let Err(error) = self.conn.query_drop(statement).await {
            patience.pause(self, error.into()).await?;
        }
        Ok(())
    }
}

const OLDEST_HOLDER: &str = include_str!("../../templates/blocker/holder.sql");
const OLDEST_TRANSACTION: &str = include_str!("../../templates/blocker/oldest.sql");

/// A guess, so it offers no KILL to paste.
async fn blocker(session: &mut Session) -> String {
    let mut found: Result<Option<(u64, String, i64)>, _> = session.conn.query_first(OLDEST_HOLDER).await;
    if !matches!(found, Ok(Some(_))) {
        found = session.conn.query_first(OLDEST_TRANSACTION).await;
    }
    match found {
        // A guess, so no KILL is offered: pasted, it could end an innocent transaction.
        Ok(Some((id, account, seconds))) => {
            format!(", likely on connection {id} ({account}, open for {seconds}s)")
        }
        Err(error) if errors::is_denied(&error) => " (with the PROCESS privilege, seqdb could name it)".into(),
        _ => String::new(),
    }
}

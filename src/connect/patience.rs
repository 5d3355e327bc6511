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
                 End that transaction and run this again, or raise --lock-wait",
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

/// MySQL can tell who holds a lock on seqdb's objects.
const OLDEST_HOLDER: &str = r"
    SELECT PROCESSLIST_ID, CONCAT_WS('@', PROCESSLIST_USER, PROCESSLIST_HOST), IFNULL(TIMER_WAIT DIV 1e12, 0)
    FROM performance_schema.threads JOIN performance_schema.events_transactions_current USING (THREAD_ID)
    JOIN performance_schema.metadata_locks ON OWNER_THREAD_ID = THREAD_ID
    WHERE OBJECT_SCHEMA = DATABASE() AND OBJECT_NAME LIKE 'seq\_%' AND LOCK_STATUS = 'GRANTED'
      AND STATE = 'ACTIVE' AND PROCESSLIST_ID <> CONNECTION_ID()
    ORDER BY TIMER_WAIT DESC LIMIT 1";

/// Needs only PROCESS, but MySQL 9 fails it while anyone's statement holds an emoji or raw bytes.
const OLDEST_TRANSACTION: &str = "
    SELECT ID, CONCAT_WS('@', USER, HOST), TIMESTAMPDIFF(SECOND, trx_started, NOW())
    FROM information_schema.INNODB_TRX JOIN information_schema.PROCESSLIST ON ID = trx_mysql_thread_id
    WHERE ID <> CONNECTION_ID() ORDER BY DB <=> DATABASE() DESC, trx_started LIMIT 1";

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

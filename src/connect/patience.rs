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

/// MySQL can tell who holds a lock on seqdb's objects. MariaDB tells only who has a transaction open.
async fn blocker(session: &mut Session) -> String {
    let holds_our_lock = if session.server.is_mariadb() {
        "DB <=> DATABASE()"
    } else {
        r"ID IN (SELECT PROCESSLIST_ID FROM performance_schema.metadata_locks
           JOIN performance_schema.threads ON THREAD_ID = OWNER_THREAD_ID
           WHERE OBJECT_SCHEMA = DATABASE() AND OBJECT_NAME LIKE 'seq\_%' AND LOCK_STATUS = 'GRANTED')"
    };
    for likeliest in [holds_our_lock, "DB <=> DATABASE()"] {
        let oldest = format!(
            "SELECT CONCAT(', likely on connection ', ID, ' (', USER, '@', HOST, ', open for ',
               TIMESTAMPDIFF(SECOND, trx_started, NOW()), 's; KILL ', ID, ' ends it)')
             FROM information_schema.INNODB_TRX JOIN information_schema.PROCESSLIST ON ID = trx_mysql_thread_id
             WHERE ID <> CONNECTION_ID() ORDER BY {likeliest} DESC, trx_started LIMIT 1"
        );
        if let Ok(found) = session.conn.query_first(oldest).await {
            return found.unwrap_or_default();
        }
    }
    " (with the PROCESS privilege, seqdb could name it)".into()
}

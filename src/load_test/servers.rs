//! The servers under test, of which any may be away or read-only at a given moment.

use std::time::Duration;

use anyhow::{Result, anyhow};
use mysql_async::prelude::Queryable;
use mysql_async::{Conn, Error};
use tokio::time::{Instant, sleep, timeout};

use crate::connect::{Session, Target};

pub const RETRY_PAUSE: Duration = Duration::from_millis(100);

pub struct Servers {
    pub targets: Vec<Target>,
    /// How long a statement may go unanswered before its connection counts as lost.
    pub call_timeout: Duration,
}

impl Servers {
    /// With no other server to turn to, a read-only one is left to give its own error.
    pub async fn takes_calls(&self, conn: &mut Conn) -> Result<bool, Error> {
        Ok(self.targets.len() == 1 || !is_read_only(conn).await?)
    }

    /// A new session on a server that takes writes. Waits for one as long as for a connection.
    pub async fn session(&self) -> Result<Session> {
        if let [only] = &self.targets[..] {
            return only.session().await;
        }
        let deadline = Instant::now() + self.targets[0].timeout;
        loop {
            for target in &self.targets {
                let attempt = async {
                    let is_writable = !is_read_only(&mut target.connect_once().await.ok()?).await.ok()?;
                    if is_writable { target.session().await.ok() } else { None }
                };
                if let Ok(Some(session)) = timeout(self.call_timeout, attempt).await {
                    return Ok(session);
                }
            }
            if Instant::now() >= deadline {
                return Err(anyhow!("every server is away or read-only: name the primary in --url or --also"));
            }
            sleep(RETRY_PAUSE).await;
        }
    }
}

pub async fn is_read_only(conn: &mut Conn) -> Result<bool, Error> {
    // MariaDB 12 gives a word here.
    let setting: Option<String> = conn.query_first("SELECT @@global.read_only").await?;
    Ok(!matches!(setting.as_deref(), Some("0" | "OFF")))
}

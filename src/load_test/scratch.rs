//! Makes what a plan needs, and removes it without a trace.

use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use mysql_async::Conn;
use mysql_async::prelude::Queryable;
use tokio::time::{Instant, sleep, timeout};

use super::plan::Fixture;
use super::servers::{RETRY_PAUSE, Servers};
use crate::connect::errors;

const UNKNOWN_SEQUENCE: u16 = 30001;
/// Long enough for a drop to outwait a transaction, and for a replica to catch up.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Scratch<'a> {
    servers: &'a Servers,
    /// Other runs wait for this connection to close, so they cannot take the ticket tables that it freed.
    first_conn: Option<Conn>,
    made: Vec<Fixture>,
}

/// What the names of one run's objects start with.
pub fn new_prefix() -> String {
    format!("seq_load_{:08x}", fastrand::u32(..))
}

impl<'a> Scratch<'a> {
    pub fn new(servers: &'a Servers, conn: Conn) -> Self {
        Self { servers, first_conn: Some(conn), made: Vec::new() }
    }

    pub async fn create(&mut self, fixtures: &[Fixture]) -> Result<()> {
        let first_conn = self.first_conn.take();
        if fixtures.is_empty() {
            return Ok(());
        }
        let mut conn = match first_conn {
            Some(conn) => conn,
            None => self.servers.session().await?.conn,
        };
        for fixture in fixtures {
            // Noted first, because a statement whose answer is lost may still have run.
            self.made.push(fixture.clone());
            for (place, statement) in fixture.create.iter().enumerate() {
                if let Err(error) = run(&mut conn, statement).await {
                    if place == 0 && is_refusal(&error) {
                        self.made.pop();
                    }
                    return Err(error.context(format!("cannot create the scratch object {}", fixture.name)));
                }
            }
        }
        self.await_replication().await
    }

    pub async fn remove(&mut self) -> Result<()> {
        let deadline = Instant::now() + self.servers.targets[0].timeout;
        while !self.made.is_empty() {
            match self.try_to_remove().await {
                Err(_) if Instant::now() < deadline => sleep(RETRY_PAUSE).await,
                Err(error) => {
                    let statements: Vec<_> = self.made.iter().flat_map(|made| made.remove.clone()).collect();
                    let cause = errors::describe_chain(&error);
                    return Err(anyhow!(
                        "{cause}\nScratch objects are left. Remove them with:\n{};",
                        statements.join(";\n")
                    ));
                }
                Ok(()) => {}
            }
        }
        Ok(())
    }

    async fn try_to_remove(&mut self) -> Result<()> {
        let mut conn = self.servers.session().await?.conn;
        // No other primary draws from a scratch sequence once the clients have stopped.
        run(&mut conn, "SET @seq_sole_writer = TRUE").await?;
        while let Some(fixture) = self.made.last() {
            for statement in &fixture.remove {
                match run(&mut conn, statement).await {
                    Err(error) if errors::code_in(&error) == Some(UNKNOWN_SEQUENCE) => {}
                    outcome => outcome?,
                }
            }
            self.made.pop();
        }
        Ok(())
    }

    /// Clients on another server would otherwise call for sequences that it has not heard of yet.
    async fn await_replication(&self) -> Result<()> {
        let newest = self.made.iter().rfind(|fixture| fixture.is_sequence);
        let (Some(Fixture { name, .. }), [_, _, ..]) = (newest, &self.servers.targets[..]) else { return Ok(()) };
        let query = format!("SELECT 1 FROM seq_definition WHERE name_key = CAST('{name}' AS BINARY)");
        for target in &self.servers.targets {
            let mut conn = target.session().await?.conn;
            let arrival = async {
                while conn.query_first::<u8, _>(&query).await?.is_none() {
                    sleep(RETRY_PAUSE).await;
                }
                anyhow::Ok(())
            };
            timeout(target.timeout, arrival).await.ok().with_context(|| {
                format!("the scratch sequences did not reach {target}: --also takes servers that replicate each other")
            })??;
        }
        Ok(())
    }
}

async fn run(conn: &mut Conn, statement: &str) -> Result<()> {
    Ok(timeout(PATIENCE, conn.query_drop(statement)).await.ok().context("the server does not answer")??)
}

fn is_refusal(error: &anyhow::Error) -> bool {
    error.downcast_ref().is_some_and(|error| errors::code(error).is_some() && !errors::is_outage(error))
}

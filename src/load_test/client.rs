//! A caller that keeps drawing, whatever happens to its connection.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use futures_util::future::join_all;
use futures_util::{StreamExt, TryStreamExt, stream};
use mysql_async::Conn;
use mysql_async::prelude::Queryable;
use tokio::time::sleep;

use super::judge::Fault;
use super::ledger::Cause;
use super::load::Load;
use super::plan::Call;
use super::servers::{RETRY_PAUSE, Servers, is_read_only};
use super::transaction::{Failure, Transaction, bounded};
use crate::connect::errors;

const SESSION_SETTINGS: &str = "SET autocommit = 1, completion_type = 0";
/// How long open transactions may take to end once the load is over.
const GRACE: Duration = Duration::from_secs(5);
const LONGEST_OUTAGE: Duration = Duration::from_secs(300);
const TICK: Duration = Duration::from_millis(100);
/// After this many errors and no value, more calls would tell nothing new.
const HOPELESS: u64 = 50;
/// A transaction lost to another primary's: in Galera, and in Group Replication.
const CONFLICTS: [u16; 3] = [errors::DEADLOCK, 1180, 3101];

pub struct Client<'a> {
    id: usize,
    servers: &'a Servers,
    /// By server. One to a demoted primary stays open, as a pool's would, with its cached blocks.
    connections: Vec<Option<Conn>>,
    server: usize,
    is_settled: bool,
    turn: usize,
}

/// Spreads the clients over the servers that take writes.
pub async fn connect(servers: &Servers, count: usize) -> Result<Vec<Client<'_>>> {
    // A few at a time, so that the server's backlog does not overflow.
    stream::iter(0..count).map(|id| Client::connect(servers, id)).buffered(8).try_collect().await
}

/// Runs the clients until the load is over. Gives the time it took.
pub async fn drive(clients: &mut [Client<'_>], load: &Load<'_>, mut on_tick: impl FnMut()) -> Duration {
    let watch = async {
        while !load.is_over() {
            on_tick();
            if load.silence() > LONGEST_OUTAGE {
                load.stop_because(&format!("no call gave a value for {}", humantime::format_duration(LONGEST_OUTAGE)));
            }
            sleep(TICK).await;
        }
        sleep(GRACE).await;
    };
    tokio::select! {
        _ = join_all(clients.iter_mut().map(|client| client.work(load))) => {}
        () = watch => {
            let note = "Some calls were still waiting at the end, and their outcome is unknown.";
            load.ledger.borrow_mut().abandon_transactions(clients.len());
            load.ledger.borrow_mut().judgement.notes.insert(note.into());
        }
    }
    load.started.elapsed()
}

impl<'a> Client<'a> {
    async fn connect(servers: &'a Servers, id: usize) -> Result<Self> {
        let mut connections: Vec<_> = servers.targets.iter().map(|_| None).collect();
        for server in (id..id + connections.len()).map(|place| place % servers.targets.len()) {
            let conn = servers.targets[server].connect().await.with_context(|| format!("client {}", id + 1))?;
            let conn = connections[server].insert(conn);
            conn.query_drop(SESSION_SETTINGS).await?;
            if servers.takes_calls(conn).await? {
                return Ok(Self { id, servers, connections, server, is_settled: true, turn: id });
            }
        }
        bail!("every server is read-only: name the primary in --url or --also")
    }

    /// Whether it was on a server that takes calls when it last looked.
    pub fn is_settled(&self) -> bool {
        self.is_settled
    }

    async fn work(&mut self, load: &Load<'_>) {
        while !load.is_over() {
            // Taken out, so that abandoning the client in mid-call closes the connection.
            let Some(mut conn) = self.connections[self.server].take_if(|_| self.is_settled) else {
                self.move_on(load).await;
                continue;
            };
            let workload = fastrand::usize(..load.workloads.len());
            let calls = &load.workloads[workload].calls;
            self.turn += 1;
            let call = &calls[self.turn % calls.len()];
            let call_timeout = self.servers.call_timeout;
            match (Transaction { conn: &mut conn, load, client: self.id, workload, call, call_timeout }).run().await {
                Ok(()) => self.connections[self.server] = Some(conn),
                Err(failure) => self.recover(conn, failure, call, load).await,
            }
        }
    }

    /// Tries the next server.
    async fn move_on(&mut self, load: &Load<'_>) {
        self.server = (self.server + 1) % self.connections.len();
        let kept = self.connections[self.server].take();
        let attempt = async {
            let mut conn = match kept {
                Some(conn) => conn,
                None => self.servers.targets[self.server].connect_once().await?,
            };
            conn.query_drop(SESSION_SETTINGS).await?;
            Ok((self.servers.takes_calls(&mut conn).await?, conn))
        };
        let (takes_calls, conn) = bounded(self.servers.call_timeout, attempt).await.ok().unzip();
        self.connections[self.server] = conn;
        self.is_settled = takes_calls == Some(true);
        if self.is_settled {
            // Noted again here, because others may have drawn from the old server since the loss.
            let mut ledger = load.ledger.borrow_mut();
            ledger.record_disruption();
            ledger.judgement.reconnections += 1;
        } else {
            sleep(RETRY_PAUSE).await;
        }
    }

    async fn recover(&mut self, mut conn: Conn, failure: Failure, call: &Call, load: &Load<'_>) {
        // A failing server words its errors in many ways, so its state decides whether this is an outage.
        let is_writable = match &failure {
            Failure::NoAnswer => None,
            Failure::Error(error) if errors::is_outage(error) => None,
            _ => {
                let probe = async {
                    conn.query_drop("ROLLBACK").await?;
                    Ok(!is_read_only(&mut conn).await?)
                };
                bounded(self.servers.call_timeout, probe).await.ok()
            }
        };
        self.connections[self.server] = is_writable.map(|_| conn);
        self.is_settled = is_writable == Some(true);
        if !self.is_settled {
            load.ledger.borrow_mut().record_disruption();
        }
        self.record_failure(failure, call, load);
        if load.calls.get() == 0 && load.ledger.borrow().count_failing_errors() >= HOPELESS {
            load.stop_because("every call failed");
        }
        if is_writable == Some(false) {
            sleep(RETRY_PAUSE).await;
        }
    }

    fn record_failure(&self, failure: Failure, call: &Call, load: &Load<'_>) {
        let is_bad_answer = matches!(failure, Failure::NoRow | Failure::Null);
        let (code, message) = match failure {
            Failure::NoRow if call.ends_with_period => return load.stop_because("the sequence began a new period"),
            Failure::WrongFormat(text) => {
                let example = format!("'{text}' does not fit the format");
                return load.ledger.borrow_mut().judgement.findings.add(Fault::WrongFormat, 1, [example]);
            }
            Failure::Error(error) => (errors::code(&error), errors::describe(&error)),
            Failure::NoAnswer => {
                (None, format!("no answer in {}", humantime::format_duration(self.servers.call_timeout)))
            }
            Failure::NoRow => (None, "the call gave no row".into()),
            Failure::Null => (None, "the call gave NULL".into()),
        };
        let has_many_primaries = load.ledger.borrow().has_many_primaries;
        let cause = match code {
            _ if is_bad_answer => Cause::BadAnswer,
            _ if !self.is_settled => Cause::Outage,
            Some(errors::EXHAUSTED) if call.may_run_out => Cause::Exhausted,
            Some(code) if has_many_primaries && CONFLICTS.contains(&code) => Cause::Conflict,
            _ => Cause::Unexplained,
        };
        if cause == Cause::Exhausted {
            load.stop_because("the sequence reached its end");
        }
        load.ledger.borrow_mut().record_error(cause, message);
    }
}

//! A caller that keeps drawing, whatever happens to its connection.

use anyhow::{Context, Result, bail};
use mysql_async::Conn;
use mysql_async::prelude::Queryable;
use tokio::time::{Instant, sleep};

use super::judge::Fault;
use super::ledger::Cause;
use super::load::{Load, Run};
use super::plan::{Call, Workload};
use super::servers::{GRACE, RETRY_PAUSE, Servers};
use super::transaction::{Failure, Transaction};
use crate::connect::errors;

const SESSION_SETTINGS: &str = "SET autocommit = 1, completion_type = 0";
/// After this many errors and no value, more calls would tell nothing new.
const HOPELESS: u64 = 50;
/// A transaction lost to another primary's: in Galera, and in Group Replication.
const CONFLICTS: [u16; 3] = [errors::DEADLOCK, 1180, 3101];

pub struct Client {
    id: usize,
    /// By server. One to a demoted primary stays open, as a pool's would, with its cached blocks.
    connections: Vec<Option<Conn>>,
    server: usize,
    /// Whether its server took calls when it last looked.
    pub is_settled: bool,
    /// Why a live server turned it away, if one did at its latest try.
    pub refusal: Option<String>,
    turn: usize,
}

impl Client {
    /// Clients spread over the servers that take writes.
    pub async fn connect(servers: &Servers, id: usize) -> Result<Self> {
        let mut connections: Vec<_> = servers.targets.iter().map(|_| None).collect();
        for server in (id..id + connections.len()).map(|place| place % servers.targets.len()) {
            let conn = servers.targets[server].connect().await.with_context(|| format!("client {}", id + 1))?;
            let conn = connections[server].insert(conn);
            conn.query_drop(SESSION_SETTINGS).await?;
            if servers.takes_calls(conn).await? {
                return Ok(Self { id, connections, server, is_settled: true, refusal: None, turn: id });
            }
        }
        bail!("every server is read-only: name the primary in --url or --also")
    }

    pub async fn work(&mut self, load: &Load<'_>) {
        while !load.is_over() {
            let Some(mut conn) = self.connections[self.server].take_if(|_| self.is_settled) else {
                self.try_next_server(load.run).await;
                continue;
            };
            let place = fastrand::usize(..load.workloads.len());
            let workload = &load.workloads[place];
            self.turn += 1;
            let call = &workload.calls[self.turn % workload.calls.len()];
            match (Transaction { conn: &mut conn, load, client: self.id, workload: place, call }).run().await {
                Ok(()) => self.connections[self.server] = Some(conn),
                Err(failure) => {
                    self.recover(conn, &failure, load.run).await;
                    self.record_failure(failure, workload, call, load);
                }
            }
        }
    }

    async fn try_next_server(&mut self, run: &Run<'_>) {
        self.server = (self.server + 1) % self.connections.len();
        let kept = self.connections[self.server].take();
        let attempt = async {
            let mut conn = match kept {
                Some(conn) => conn,
                None => run.servers.targets[self.server].connect_once().await?,
            };
            conn.query_drop(SESSION_SETTINGS).await?;
            Ok((run.servers.takes_calls(&mut conn).await?, Some(conn)))
        };
        let attempt = run.bounded(attempt).await;
        self.refusal = match &attempt {
            Err(Failure::Error(error)) if errors::code(error).is_some() && !errors::is_outage(error) => {
                Some(errors::describe(error))
            }
            _ => None,
        };
        (self.is_settled, self.connections[self.server]) = attempt.unwrap_or_default();
        if self.is_settled {
            // Noted again here, because others may have drawn from the old server since the loss.
            let mut ledger = run.ledger.borrow_mut();
            ledger.record_disruption();
            ledger.reconnections += 1;
        } else {
            sleep(RETRY_PAUSE).await;
        }
    }

    /// A failing server words its errors in many ways, so its state decides whether this is an outage.
    async fn recover(&mut self, mut conn: Conn, failure: &Failure, run: &Run<'_>) {
        let probe = async move {
            conn.query_drop("ROLLBACK").await?;
            Ok((run.servers.takes_calls(&mut conn).await?, Some(conn)))
        };
        (self.is_settled, self.connections[self.server]) = match failure {
            Failure::NoAnswer { since, .. } => {
                // A demotion that stalled this call shows only once the connection has closed.
                drop(probe);
                let deadline = Instant::now() + run.servers.call_timeout.min(GRACE);
                while !run.servers.excuses_silence(self.server, *since) && !run.is_over() && Instant::now() < deadline {
                    sleep(RETRY_PAUSE).await;
                }
                (false, None)
            }
            Failure::Error(error) if errors::is_outage(error) => (false, None),
            _ => run.bounded(probe).await.unwrap_or_default(),
        };
        if !self.is_settled {
            run.ledger.borrow_mut().record_disruption();
        }
    }

    fn record_failure(&self, failure: Failure, workload: &Workload, call: &Call, load: &Load<'_>) {
        let run = load.run;
        let (cause, message) = match failure {
            Failure::WrongFormat(text) => {
                let example = format!("'{text}' does not fit the format");
                return run.ledger.borrow_mut().findings.add(Fault::WrongFormat, 1, [example]);
            }
            Failure::BadAnswer(what) => (Cause::BadAnswer, format!("the call gave {what}")),
            Failure::ManyColumns(count) => {
                (Cause::Unexplained, format!("the statement gives {count} columns: select only the one to judge"))
            }
            Failure::NoAnswer { since, waited } => {
                let is_outage = run.servers.excuses_silence(self.server, since);
                (if is_outage { Cause::Outage } else { Cause::Unanswered }, format!("no answer in {waited:.0?}"))
            }
            Failure::Error(error) => {
                let cause = match errors::code(&error) {
                    _ if !self.is_settled => Cause::Outage,
                    Some(errors::EXHAUSTED) if call.may_run_out => Cause::Exhausted,
                    Some(code) if run.ledger.borrow().has_many_primaries && CONFLICTS.contains(&code) => {
                        Cause::Conflict
                    }
                    _ => Cause::Unexplained,
                };
                (cause, errors::describe(&error))
            }
        };
        if workload.is_peer {
            return run.note(format!("Calls to {} failed, which lowers its figures: {message}", workload.name));
        }
        run.ledger.borrow_mut().record_error(cause, message);
        match cause {
            Cause::Exhausted => run.stop_because("the sequence reached its end"),
            // The server is still busy with the call, so going on would pile up more of them.
            Cause::Unanswered => run.stop_because("a live server left a call unanswered"),
            _ if load.calls.get() == 0 && run.ledger.borrow().count_failing_errors() >= HOPELESS => {
                run.stop_because("every call failed");
            }
            _ => {}
        }
    }
}

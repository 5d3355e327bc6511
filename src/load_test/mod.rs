//! Draws from many connections, as an application would, and judges every value.
//!
//! A `plan` says what to call. Each `client` runs one `transaction` after another and notes what
//! it saw in the `ledger`, which feeds the pure `judge`. A `report` holds what came of it.

mod client;
mod compare;
mod definition;
mod interrupt;
mod judge;
mod ledger;
mod load;
mod plan;
pub mod report;
mod samples;
mod scratch;
mod servers;
mod stage;
mod transaction;

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use mysql_async::prelude::Queryable;

use client::Client;
pub use compare::Schedule;
use definition::Definition;
use interrupt::Interrupt;
pub use plan::Mode;
pub use plan::sequences::{Feature, count_ticket_tables};
use report::Report;
use scratch::Scratch;
pub use servers::Servers;
use stage::Stage;

use crate::connect::Session;

pub enum Subject {
    Scratch(Vec<Feature>),
    /// By its stored name.
    Sequence(String),
    Query(String),
}

pub struct Settings {
    pub subject: Subject,
    pub clients: usize,
    pub mode: Mode,
    pub duration: Duration,
    pub most_calls: Option<u64>,
    pub comparison: Option<Schedule>,
}

impl Settings {
    pub fn most_clients(&self) -> usize {
        self.comparison.iter().flat_map(|schedule| &schedule.client_counts).fold(self.clients, |most, &it| most.max(it))
    }
}

/// Every feature that can be judged on this server without touching the user's sequences.
pub async fn default_features(session: &mut Session) -> Result<Vec<Feature>> {
    let mut features = Feature::ALL.to_vec();
    let own_sparse = r"SELECT 1 FROM seq_definition WHERE kind = 'sparse' AND name NOT LIKE 'seq\_load\_%' LIMIT 1";
    if session.conn.query_first::<u8, _>(own_sparse).await?.is_some() {
        progress!(
            "leaving out sparse, since your sparse sequences share its counter and would skip ahead; --only sparse runs it"
        );
        features.retain(|&feature| feature != Feature::Sparse);
    }
    if session.server.may_have_other_primaries() {
        features.retain(|&feature| feature != Feature::Wrapping);
    }
    Ok(features)
}

/// A report may come with an error: the comparison failed, the server is gone, or scratch objects are left.
pub async fn run(session: Session, servers: &Servers, settings: &Settings) -> Result<(Report, Result<()>)> {
    let Session { server, target, conn } = session;
    let connections = server.number("max_connections");
    ensure!(
        settings.most_clients().div_ceil(servers.targets.len()) < connections as usize,
        "{} clients are too many for max_connections = {connections}: use fewer --clients",
        settings.most_clients()
    );
    let clients = client::connect(servers, settings.most_clients()).await?;

    let interrupt = Interrupt::listen()?;
    let mut stage =
        Stage { settings, servers, server: &server, clients, scratch: Scratch::new(servers, conn), interrupt };
    let outcome = stage.run().await;
    let Stage { clients, mut scratch, interrupt, .. } = stage;
    let is_cut_off = !clients.iter().all(Client::is_settled);
    drop(clients);
    let mut ending = scratch.remove().await;
    if is_cut_off && ending.is_ok() {
        ending = servers.session().await.map(drop).context("the server did not come back");
    }
    match outcome {
        Ok((results, comparing)) => {
            Ok((Report::new(results, settings, &target, server, interrupt.has_come()), ending.and(comparing)))
        }
        Err(error) => {
            ending.unwrap_or_else(|leftovers| progress!("{leftovers}"));
            Err(error)
        }
    }
}

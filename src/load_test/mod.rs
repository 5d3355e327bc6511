//! Draws from many connections, as an application would, and judges every value.
//!
//! A `plan` says what to call. Each `client` runs one `transaction` after another and notes what
//! it saw in the `ledger`, which feeds the pure `judge`. A `report` holds what came of it.

mod client;
mod compare;
mod interrupt;
mod judge;
mod ledger;
mod load;
mod named;
mod plan;
pub mod report;
mod samples;
mod scratch;
mod servers;
mod transaction;

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use futures_util::{StreamExt, TryStreamExt, stream};

use client::Client;
use compare::Comparison;
pub use compare::Schedule;
use judge::Fault;
use ledger::{Cause, Ledger};
use load::{Load, Run, progress_bar};
pub use named::Named;
pub use plan::Mode;
use plan::Workload;
use plan::catalog;
pub use plan::catalog::CATALOG;
use report::{Measured, Report};
use scratch::Scratch;
pub use scratch::prepare_kinds;
pub use servers::Servers;

use crate::connect::{Server, Session};

pub enum Subject {
    /// By the names of the catalog's judged workloads.
    Scratch(Vec<String>),
    Sequence(Box<Named>),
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

/// A report may come with an error: scratch objects are left, the server is gone, or the comparison was refused.
pub async fn run(session: Session, servers: &Servers, settings: &Settings) -> Result<(Report, Result<()>)> {
    let (server, target) = (session.server.clone(), session.target.clone());
    let mut clients = connect(servers, &server, settings).await?;
    let ledger = Ledger::new(server.may_have_other_primaries()).into();
    let run = Run { servers, ledger, interrupt: interrupt::listen()?, is_stopped: false.into() };
    let mut scratch = Scratch::new(servers);
    let (mut comparison, mut comparing) = (Comparison::default(), Ok(()));
    let loads = async {
        let workloads = prepare_judging(session, &mut scratch, &settings.subject).await?;
        let measured = judge(&run, &mut clients, &workloads, settings).await?;
        if let Some(schedule) = settings.comparison.as_ref().filter(|_| !run.is_over()) {
            match prepare_comparison(servers, &mut scratch, &settings.subject, workloads).await {
                Ok(workloads) => comparison = schedule.run(&run, &mut clients, &workloads).await,
                Err(error) => comparing = Err(error),
            }
        }
        anyhow::Ok(measured)
    };
    let measured = tokio::select! {
        measured = loads => measured,
        () = servers.watch() => unreachable!("the watch has no end"),
    };
    let recovery = judge_recovery(&run, clients).await;
    let removal = scratch.remove().await;
    if let (Err(_), Err(leftovers)) = (&measured, &removal) {
        progress!("{leftovers}");
    }
    let measured = measured?;

    let totals = run.ledger.borrow_mut().close();
    if let Subject::Sequence(named) = &settings.subject {
        for fault in named.excused_faults(servers).await.unwrap_or_default() {
            run.ledger.borrow_mut().findings.dismiss(fault);
            run.note(format!("Not judged, as the sequence was altered or moved: {fault}."));
        }
    }
    let report = Report::new(run, totals, measured, comparison, settings, &target, server);
    Ok((report, removal.and(recovery).and(comparing)))
}

async fn connect(servers: &Servers, server: &Server, settings: &Settings) -> Result<Vec<Client>> {
    let compared = settings.comparison.iter().flat_map(|schedule| &schedule.client_counts);
    let count = compared.fold(settings.clients, |most, &count| most.max(count));
    let connections = server.number("max_connections");
    ensure!(
        count.div_ceil(servers.targets.len()) < connections as usize,
        "{count} clients are too many for max_connections = {connections}: use fewer --clients"
    );
    // A few at a time, so that the server's backlog does not overflow.
    stream::iter(0..count).map(|id| Client::connect(servers, id)).buffered(8).try_collect().await
}

/// Other runs wait until this session ends, so they cannot take the ticket tables that it has freed.
async fn prepare_judging(mut session: Session, scratch: &mut Scratch<'_>, subject: &Subject) -> Result<Vec<Workload>> {
    match subject {
        Subject::Scratch(kinds) => scratch.add_sequences(&mut session, &catalog::choose(&CATALOG.judged, kinds)).await,
        Subject::Sequence(named) => Ok(named.workloads()),
        Subject::Query(sql) => Ok(vec![Workload::of_query(sql)]),
    }
}

async fn judge(run: &Run<'_>, clients: &mut [Client], workloads: &[Workload], settings: &Settings) -> Result<Measured> {
    let Settings { duration, most_calls, .. } = *settings;
    let length =
        most_calls.map_or(humantime::format_duration(duration).to_string(), |calls| format!("up to {calls} calls"));
    progress!("drawing for {length} (clients: {})", settings.clients);
    let bar = progress_bar(duration);
    let mut load = Load::new(run, workloads, settings.mode, duration);
    load.most_calls = most_calls.unwrap_or(u64::MAX);
    let show_progress = || {
        let by_calls = duration.mul_f64(load.calls.get() as f64 / load.most_calls as f64);
        bar.set_position(load.started.elapsed().max(by_calls).as_millis() as u64);
        let errors: u64 = run.ledger.borrow().errors.values().sum();
        bar.set_message(format!("{} calls, {errors} errors", load.calls.get()));
    };
    load.drive(&mut clients[..settings.clients], show_progress).await;

    // The server refused every call, which is a mistake in the request and says nothing of the generator.
    let errors = &run.ledger.borrow().errors;
    if load.calls.get() == 0
        && errors.keys().all(|(cause, _)| !matches!(cause, Cause::BadAnswer | Cause::Unanswered))
        && let Some((_, message)) = errors.keys().next()
    {
        bail!("no call gave a value: {message}");
    }
    let names = workloads.iter().map(|workload| workload.name);
    Ok(Measured { workloads: names.zip(load.samples.into_inner()).collect(), timeline: load.timeline.into_inner() })
}

async fn prepare_comparison(
    servers: &Servers,
    scratch: &mut Scratch<'_>,
    subject: &Subject,
    mut own: Vec<Workload>,
) -> Result<Vec<Workload>> {
    // The comparison has sequences of its own, and needs the judged load's ticket tables for them.
    scratch.remove().await?;
    let mut session = servers.session().await?;
    if let Subject::Scratch(kinds) = subject {
        own = scratch.add_sequences(&mut session, &catalog::choose(&CATALOG.compared, kinds)).await?;
    } else {
        own.truncate(1);
    }
    own.extend(scratch.add_peers(&mut session, own.iter().any(|workload| workload.mode() == Mode::Slow)).await?);
    Ok(own)
}

/// An outage excuses failed calls only if it ends. It takes the clients, to close their connections first.
async fn judge_recovery(run: &Run<'_>, clients: Vec<Client>) -> Result<()> {
    let is_cut_off = clients.iter().any(|client| !client.is_settled);
    for refusal in clients.into_iter().filter_map(|client| client.refusal) {
        run.ledger
            .borrow_mut()
            .record_error(Cause::Unexplained, format!("a client could not connect again: {refusal}"));
    }
    if is_cut_off && let Err(error) = run.servers.find_primary().await {
        run.ledger.borrow_mut().findings.add(Fault::NoRecovery, 1, ["no server took calls at the end".into()]);
        return Err(error.context("the server did not come back"));
    }
    Ok(())
}

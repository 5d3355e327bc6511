//! What clients share: a `Run` from start to end, and a `Load` for each stretch of it.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tokio::sync::watch;
use tokio::time::sleep;

use super::client::Client;
use super::ledger::Ledger;
use super::plan::{Mode, Workload};
use super::samples::{Samples, Timeline};
use super::servers::{GRACE, Servers};
use super::transaction::Failure;

const LONGEST_OUTAGE: Duration = Duration::from_secs(300);
const TICK: Duration = Duration::from_millis(100);

/// Clients run on one thread, so the order in which they note events is the order in which they saw them.
pub struct Run<'a> {
    pub servers: &'a Servers,
    pub ledger: RefCell<Ledger>,
    pub interrupt: watch::Receiver<bool>,
    pub is_stopped: Cell<bool>,
}

impl Run<'_> {
    pub fn is_over(&self) -> bool {
        self.is_stopped.get() || *self.interrupt.borrow()
    }

    pub fn stop_because(&self, reason: &str) {
        self.is_stopped.set(true);
        self.note(format!("The run ended early, because {reason}."));
    }

    pub fn note(&self, note: String) {
        self.ledger.borrow_mut().notes.insert(note);
    }

    /// Every statement gets the whole call timeout, even past the end of the load, so that none goes unjudged.
    pub async fn bounded<T>(&self, work: impl Future<Output = mysql_async::Result<T>>) -> Result<T, Failure> {
        let since = Instant::now();
        let grace = async {
            self.interrupt.clone().wait_for(|&has_come| has_come).await.ok();
            sleep(GRACE).await;
        };
        tokio::select! {
            biased;
            answer = work => return answer.map_err(Failure::Error),
            () = sleep(self.servers.call_timeout) => {}
            () = grace => {}
        }
        Err(Failure::NoAnswer { since, waited: since.elapsed() })
    }
}

pub struct Load<'a> {
    pub run: &'a Run<'a>,
    pub workloads: &'a [Workload],
    pub mode: Mode,
    pub duration: Duration,
    pub most_calls: u64,
    pub calls: Cell<u64>,
    /// By workload.
    pub samples: RefCell<Vec<Samples>>,
    pub timeline: RefCell<Timeline>,
    pub started: Instant,
    latest_value: Cell<Instant>,
}

impl<'a> Load<'a> {
    pub fn new(run: &'a Run<'a>, workloads: &'a [Workload], mode: Mode, duration: Duration) -> Self {
        Self {
            run,
            workloads,
            mode,
            duration,
            most_calls: u64::MAX,
            calls: Cell::new(0),
            samples: RefCell::new(vec![Samples::default(); workloads.len()]),
            timeline: RefCell::default(),
            started: Instant::now(),
            latest_value: Cell::new(Instant::now()),
        }
    }

    /// Runs the clients until the load is over.
    pub async fn drive(&self, clients: &mut [Client], mut on_tick: impl FnMut()) {
        let ticks = async {
            loop {
                on_tick();
                if self.latest_value.get().elapsed() > LONGEST_OUTAGE {
                    self.run.stop_because("no call gave a value for five minutes");
                }
                sleep(TICK).await;
            }
        };
        tokio::select! {
            _ = join_all(clients.iter_mut().map(|client| client.work(self))) => {}
            () = ticks => {}
        }
        let elapsed = self.started.elapsed();
        self.samples.borrow_mut().iter_mut().for_each(|samples| samples.elapsed = elapsed);
    }

    pub fn is_over(&self) -> bool {
        self.run.is_over() || self.calls.get() >= self.most_calls || self.started.elapsed() >= self.duration
    }

    pub fn record_call(&self, workload: usize, time: Duration, values: u64) {
        self.calls.update(|calls| calls + 1);
        self.latest_value.set(Instant::now());
        self.samples.borrow_mut()[workload].record(time, values);
        self.timeline.borrow_mut().record(self.started.elapsed(), time);
    }
}

/// Shows only on a terminal, and goes when it is dropped.
pub fn progress_bar(length: Duration) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {percent:>3}%  {msg}").expect("a valid template");
    ProgressBar::new(length.as_millis() as u64).with_style(style).with_finish(ProgressFinish::AndClear)
}

//! One stretch of load: what its clients share, and when they stop.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use super::interrupt::Interrupt;
use super::ledger::Ledger;
use super::plan::{Mode, Workload};
use super::samples::{Samples, Timeline};

/// Clients run on one thread, so the order in which they note events is the order in which they saw them.
pub struct Load<'a> {
    pub workloads: &'a [Workload],
    pub mode: Mode,
    pub ledger: &'a RefCell<Ledger>,
    pub duration: Duration,
    pub most_calls: u64,
    pub calls: Cell<u64>,
    /// By workload.
    pub samples: RefCell<Vec<Samples>>,
    pub timeline: RefCell<Timeline>,
    pub started: Instant,
    latest_value: Cell<Instant>,
    interrupt: &'a Interrupt,
    is_stopped: Cell<bool>,
}

impl<'a> Load<'a> {
    pub fn new(
        workloads: &'a [Workload],
        mode: Mode,
        duration: Duration,
        ledger: &'a RefCell<Ledger>,
        interrupt: &'a Interrupt,
    ) -> Self {
        Self {
            workloads,
            mode,
            ledger,
            duration,
            most_calls: u64::MAX,
            calls: Cell::new(0),
            samples: RefCell::new(vec![Samples::default(); workloads.len()]),
            timeline: RefCell::default(),
            started: Instant::now(),
            latest_value: Cell::new(Instant::now()),
            interrupt,
            is_stopped: Cell::new(false),
        }
    }

    pub fn is_over(&self) -> bool {
        self.is_stopped.get()
            || self.interrupt.has_come()
            || self.calls.get() >= self.most_calls
            || self.started.elapsed() >= self.duration
    }

    /// How long it is since any client got a value.
    pub fn silence(&self) -> Duration {
        self.latest_value.get().elapsed()
    }

    pub fn stop_because(&self, reason: &str) {
        self.is_stopped.set(true);
        self.ledger.borrow_mut().judgement.notes.insert(format!("The run ended early, because {reason}."));
    }

    pub fn record_call(&self, workload: usize, time: Duration, values: u32) {
        self.calls.update(|calls| calls + 1);
        self.latest_value.set(Instant::now());
        self.samples.borrow_mut()[workload].record(time, values);
        self.timeline.borrow_mut().record(self.started.elapsed(), time);
    }
}

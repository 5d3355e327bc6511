//! The two parts of a run: the judged load, then the comparison.

use std::cell::RefCell;
use std::time::Duration;

use anyhow::{Result, bail};
use humantime::format_duration;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::client::{self, Client};
use super::compare::{Comparison, Ledgers, Schedule};
use super::interrupt::Interrupt;
use super::judge::Fault;
use super::ledger::{Cause, Judgement, Ledger};
use super::load::Load;
use super::plan::{Plan, peers, sequences};
use super::samples::{Interval, Samples};
use super::scratch::{self, Scratch};
use super::{Definition, Servers, Settings, Subject};
use crate::connect::Server;

pub struct Stage<'a> {
    pub settings: &'a Settings,
    pub servers: &'a Servers,
    pub server: &'a Server,
    pub clients: Vec<Client<'a>>,
    pub scratch: Scratch<'a>,
    pub interrupt: Interrupt,
}

pub struct Results {
    pub judgement: Judgement,
    pub elapsed: Duration,
    pub workloads: Vec<(&'static str, Samples)>,
    pub timeline: Vec<Interval>,
    pub comparison: Comparison,
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Judging,
    Comparing,
}

impl Stage<'_> {
    /// A comparison that cannot be set up gives its error beside the results, so that no finding is lost.
    pub async fn run(&mut self) -> Result<(Results, Result<()>)> {
        let mut results = self.judge().await?;
        let ending = match &self.settings.comparison {
            Some(schedule) if !self.interrupt.has_come() => self.compare(schedule, &mut results).await,
            _ => Ok(()),
        };
        Ok((results, ending))
    }

    async fn judge(&mut self) -> Result<Results> {
        let Settings { clients, mode, duration, most_calls, .. } = *self.settings;
        let (plan, definition) = self.prepare(Purpose::Judging).await?;
        let ledger = self.open_ledger(&plan);

        let length = most_calls.map_or(format_duration(duration).to_string(), |calls| format!("up to {calls} calls"));
        progress!("drawing for {length} (clients: {clients})");
        let bar = progress_bar(duration);
        let mut load = Load::new(&plan.workloads, mode, duration, &ledger, &self.interrupt);
        load.most_calls = most_calls.unwrap_or(u64::MAX);
        let show_progress = || {
            let by_calls = duration.mul_f64(load.calls.get() as f64 / load.most_calls as f64);
            bar.set_position(load.started.elapsed().max(by_calls).as_millis() as u64);
            let errors: u64 = ledger.borrow().judgement.errors.values().sum();
            bar.set_message(format!("{} calls, {errors} errors", load.calls.get()));
        };
        let elapsed = client::drive(&mut self.clients[..clients], &load, show_progress).await;
        drop(bar);

        let Load { samples, timeline, calls, .. } = load;
        let judgement = self.conclude(ledger.into_inner(), definition).await;
        // The server refused every call, which is a mistake in the request and says nothing of the generator.
        if calls.get() == 0
            && judgement.errors.keys().all(|(cause, _)| *cause != Cause::BadAnswer)
            && let Some((_, message)) = judgement.errors.keys().next()
        {
            bail!("no call gave a value: {message}");
        }
        Ok(Results {
            judgement,
            elapsed,
            workloads: plan.workloads.iter().map(|workload| workload.name).zip(samples.into_inner()).collect(),
            timeline: timeline.into_inner().finish(elapsed),
            comparison: Comparison::default(),
        })
    }

    async fn compare(&mut self, schedule: &Schedule, results: &mut Results) -> Result<()> {
        // The comparison has sequences of its own, and needs the judged load's ticket tables for them.
        self.scratch.remove().await?;
        let (plan, definition) = self.prepare(Purpose::Comparing).await?;
        let ledgers = Ledgers { own: self.open_ledger(&plan), peers: self.open_ledger(&plan) };
        let length = schedule.length(plan.workloads.len());
        let seconds = Duration::from_secs(length.as_secs() + 1);
        progress!("comparing {} contenders, for about {}", plan.workloads.len(), format_duration(seconds));
        if cfg!(debug_assertions) {
            progress!("this is a debug build, which holds back the fastest contenders: build with --release");
        }
        let bar = progress_bar(length);
        results.comparison = schedule.run(&mut self.clients, &plan.workloads, &ledgers, &self.interrupt, &bar).await;
        drop(bar);

        let mut judgement = self.conclude(ledgers.own.into_inner(), definition).await;
        // The judged load has shown that there was something to judge.
        judgement.findings.dismiss(Fault::NothingJudged);
        for ((_, message), count) in ledgers.peers.into_inner().finish().errors {
            judgement.notes.insert(format!("{count} calls to peers failed, which lowers their figures: {message}"));
        }
        results.judgement.merge(judgement);
        Ok(())
    }

    fn open_ledger(&self, plan: &Plan) -> RefCell<Ledger> {
        RefCell::new(Ledger::new(plan, self.server.may_have_other_primaries()))
    }

    async fn prepare(&mut self, purpose: Purpose) -> Result<(Plan, Option<Definition>)> {
        let prefix = scratch::new_prefix();
        let (mut plan, definition) = match (&self.settings.subject, purpose) {
            (Subject::Scratch(features), Purpose::Judging) => (sequences::for_judging(&prefix, features), None),
            (Subject::Scratch(features), Purpose::Comparing) => (sequences::for_comparing(&prefix, features), None),
            (Subject::Query(sql), _) => (Plan::for_query(sql), None),
            (Subject::Sequence(name), _) => {
                let definition = self.read_definition(name).await?;
                (definition.plan(purpose == Purpose::Judging)?, Some(definition))
            }
        };
        if purpose == Purpose::Comparing {
            peers::add(&mut plan, &prefix, self.server.is_mariadb());
        }
        self.scratch.create(&plan.fixtures).await?;
        Ok((plan, definition))
    }

    async fn conclude(&self, ledger: Ledger, definition: Option<Definition>) -> Judgement {
        let mut judgement = ledger.finish();
        if let Some(before) = definition
            && let Ok(after) = self.read_definition(&before.name).await
        {
            for fault in before.faults_excused_by(&after) {
                judgement.findings.dismiss(fault);
                judgement.notes.insert(format!("Not judged, as the sequence was altered or moved: {}.", fault.title()));
            }
        }
        judgement
    }

    async fn read_definition(&self, name: &str) -> Result<Definition> {
        Definition::read(&mut self.servers.session().await?.conn, name).await
    }
}

/// Shows only on a terminal, and goes when it is dropped.
fn progress_bar(length: Duration) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {percent:>3}%  {msg}").expect("a valid template");
    ProgressBar::new(length.as_millis() as u64).with_style(style).with_finish(ProgressFinish::AndClear)
}

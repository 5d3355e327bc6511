//! The figures of a run, worked out once. JSON is this as it stands; the terminal and the page only format it.

mod figures;
mod print;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::compare::{Comparison, Standing};
use super::judge::{Fault, Finding, Totals};
use super::ledger::{Cause, Ledger};
use super::load::Run;
use super::samples::{Interval, Samples, Speed, Timeline};
use super::{Mode, Settings, Subject};
use crate::connect::{Server, Target};

/// What the judged load measured.
pub(super) struct Measured {
    pub workloads: Vec<(&'static str, Samples)>,
    pub timeline: Timeline,
}

/// The totals cover every call to the generator under test, in a comparison too, and no call to a peer.
#[derive(Debug, Serialize)]
pub struct Report {
    verdict: &'static str,
    #[serde(flatten)]
    speed: Speed,
    duplicates: u64,
    errors: u64,
    reconnections: u64,
    outcomes: Totals,
    seconds: f64,
    interrupted: bool,
    subject: String,
    clients: usize,
    mode: Mode,
    findings: Vec<Finding>,
    error_messages: Vec<ErrorCount>,
    notes: BTreeSet<String>,
    /// The judged load, which comes before any comparison.
    load_seconds: f64,
    load: Speed,
    workloads: Vec<WorkloadSpeed>,
    timeline: Vec<Interval>,
    comparison: Vec<Standing>,
    server: String,
    server_settings: BTreeMap<String, String>,
}

#[derive(Debug, Serialize)]
struct ErrorCount {
    cause: Cause,
    message: String,
    count: u64,
}

#[derive(Debug, Serialize)]
struct WorkloadSpeed {
    name: &'static str,
    #[serde(flatten)]
    speed: Speed,
}

impl Report {
    pub(super) fn new(
        run: Run,
        outcomes: Totals,
        Measured { workloads, timeline }: Measured,
        comparison: Comparison,
        settings: &Settings,
        target: &Target,
        server: Server,
    ) -> Self {
        let interrupted = *run.interrupt.borrow();
        if interrupted {
            run.note("The run was interrupted. The verdict covers what was drawn until then.".into());
        }
        if server.may_have_other_primaries() {
            run.note(
                "There may be several primaries, so order, gaps, laps and uncommitted values are not judged.".into(),
            );
        }
        for (name, _) in workloads.iter().filter(|(_, samples)| samples.speed().calls == 0) {
            run.note(format!("Not judged, as it drew nothing: {name}."));
        }
        let Ledger { findings, errors, reconnections, notes, .. } = run.ledger.into_inner();
        let mut load = Samples::default();
        workloads.iter().for_each(|(_, samples)| load.append(samples));
        // The workloads ran side by side.
        load.elapsed = workloads[0].1.elapsed;
        let mut whole = comparison.own;
        whole.append(&load);
        let duplicates = findings.count(Fault::Duplicate);
        let findings = findings.into_list();
        Self {
            verdict: if findings.is_empty() { "pass" } else { "fail" },
            speed: whole.speed(),
            duplicates,
            errors: errors.values().sum(),
            reconnections,
            outcomes,
            seconds: whole.elapsed.as_secs_f64(),
            interrupted,
            subject: match &settings.subject {
                Subject::Scratch(_) => "scratch sequences".into(),
                Subject::Sequence(named) => format!("sequence '{}'", named.sequence.name),
                Subject::Query(sql) => sql.clone(),
            },
            clients: settings.clients,
            mode: settings.mode,
            findings,
            error_messages: errors
                .into_iter()
                .map(|((cause, message), count)| ErrorCount { cause, message, count })
                .collect(),
            notes,
            load_seconds: load.elapsed.as_secs_f64(),
            load: load.speed(),
            workloads: workloads.iter().map(|(name, samples)| WorkloadSpeed { name, speed: samples.speed() }).collect(),
            timeline: timeline.finish(load.elapsed),
            comparison: comparison.standings,
            server: format!("{target}/{}", target.database()),
            server_settings: server.settings,
        }
    }

    /// Whether the generator is at fault, as it is not when its server stays away.
    pub fn blames_generator(&self) -> bool {
        self.findings.iter().any(|finding| finding.fault != Fault::NoRecovery)
    }
}

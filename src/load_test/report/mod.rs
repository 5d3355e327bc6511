//! The figures of a run, worked out once. JSON is this as it stands; `text` and `html` only format it.

mod charts;
mod figures;
pub mod html;
pub mod text;

use std::collections::BTreeMap;

use serde::Serialize;

use super::compare::Standing;
use super::judge::{Fault, Finding, Totals};
use super::ledger::{ErrorCount, Judgement};
use super::samples::{Interval, Samples, Speed};
use super::stage::Results;
use super::{Mode, Settings, Subject};
use crate::connect::{Server, Target};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Pass,
    Fail,
}

/// The totals cover every call to the generator under test, in a comparison too, and no call to a peer.
#[derive(Debug, Serialize)]
pub struct Report {
    pub verdict: Verdict,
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
    notes: Vec<String>,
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
struct WorkloadSpeed {
    name: &'static str,
    #[serde(flatten)]
    speed: Speed,
}

impl Report {
    pub(super) fn new(
        results: Results,
        settings: &Settings,
        target: &Target,
        server: Server,
        interrupted: bool,
    ) -> Self {
        let Results { judgement, elapsed, workloads, timeline, comparison } = results;
        let Judgement { totals, findings, errors, reconnections, mut notes } = judgement;
        if interrupted {
            notes.insert("The run was interrupted. The verdict covers what was drawn until then.".into());
        }
        if server.may_have_other_primaries() {
            notes.insert(
                "There may be several primaries, so order, gaps, laps and uncommitted values are not judged.".into(),
            );
        }
        let mut all = Samples::default();
        workloads.iter().for_each(|(_, samples)| all.merge(samples));
        let load = all.speed(elapsed);
        all.merge(&comparison.own_samples);
        let whole_time = elapsed + comparison.own_time;
        let duplicates = findings.count(Fault::Duplicate);
        let findings = findings.into_list();
        Self {
            verdict: if findings.is_empty() { Verdict::Pass } else { Verdict::Fail },
            speed: all.speed(whole_time),
            duplicates,
            errors: errors.values().sum(),
            reconnections,
            outcomes: totals,
            seconds: whole_time.as_secs_f64(),
            interrupted,
            subject: match &settings.subject {
                Subject::Scratch(_) => "scratch sequences".into(),
                Subject::Sequence(name) => format!("sequence '{name}'"),
                Subject::Query(sql) => sql.clone(),
            },
            clients: settings.clients,
            mode: settings.mode,
            findings,
            error_messages: errors
                .into_iter()
                .map(|((cause, message), count)| ErrorCount { cause, message, count })
                .collect(),
            notes: notes.into_iter().collect(),
            load_seconds: elapsed.as_secs_f64(),
            load,
            workloads: workloads
                .iter()
                .map(|(name, samples)| WorkloadSpeed { name, speed: samples.speed(elapsed) })
                .collect(),
            timeline,
            comparison: comparison.standings,
            server: format!("{target}/{}", target.database()),
            server_settings: server.settings,
        }
    }
}

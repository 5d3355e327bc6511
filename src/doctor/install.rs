//! Findings about seqdb's own tables, views and routines.

use super::{Finding, Severity, finding};
use crate::install::state::State;
use crate::install::{Plan, SPARE_TABLES};
use crate::schema::Release;

pub fn findings(state: &State, release: &Release) -> Vec<Finding> {
    let problems = match Plan::new(state, release, 0) {
        Ok(plan) => plan.steps.iter().map(|step| format!("run seqdb migrate, to {}", step.description)).collect(),
        Err(refusal) => vec![refusal.to_string()],
    };
    let mut findings: Vec<_> = problems.into_iter().map(|it| finding(Severity::Action, "install", it)).collect();
    if findings.is_empty() && state.pool.size_for(SPARE_TABLES) > state.pool.size {
        let message = "few spare ticket tables are left for CALL seq_create: run seqdb migrate";
        findings.push(finding(Severity::Warning, "install", message.into()));
    }
    findings
}

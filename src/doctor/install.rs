//! Findings about seqdb's own tables, views and routines.

use super::{Finding, Severity, finding};
use crate::install::state::State;
use crate::install::{Goal, Plan, SPARE_TABLES};
use crate::schema::Release;

pub fn findings(state: &State, release: &Release) -> Vec<Finding> {
    let (problems, is_growing) = match Plan::new(state, release, Goal::default()) {
        Ok(plan) => (problems(&plan), plan.only_grows_pool),
        Err(refusal) => (vec![refusal.to_string()], false),
    };
    let mut findings: Vec<_> = problems.into_iter().map(|it| finding(Severity::Action, "install", it)).collect();
    if findings.is_empty() && (is_growing || state.pool.size_for(SPARE_TABLES) > state.pool.size) {
        let message = "few spare ticket tables are left for CALL seq_create: run seqdb migrate";
        findings.push(finding(Severity::Warning, "install", message.into()));
    }
    findings
}

/// Positions whose loss stops draws are left to the findings about each sequence.
fn problems(plan: &Plan) -> Vec<String> {
    let steps = plan.steps.iter().filter(|_| !plan.only_grows_pool);
    let refusal = plan.refuse_dangerous_losses().err().map(|refusal| refusal.to_string());
    let steps = steps.map(|step| format!("run seqdb migrate, to {}", step.description));
    refusal.into_iter().chain(plan.forgotten.iter().map(|loss| format!("lost: {loss}"))).chain(steps).collect()
}

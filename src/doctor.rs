//! The health of the install, of the server's settings and of each sequence.

use anyhow::Result;
use serde::Serialize;

use crate::connect::{Server, Session, errors};
use crate::import::upkeep;
use crate::install::state::State;
use crate::install::{Plan, SPARE_TABLES, preflight};
use crate::positions::{Concern, Sequence};
use crate::schema::Release;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// A promise is at risk, or calls fail or soon will.
    Action,
    Warning,
}

#[derive(Serialize)]
pub struct Finding {
    pub severity: Severity,
    /// `install`, a setting's name, or `sequence`.
    pub check: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sequence: Option<String>,
    pub message: String,
}

fn finding(severity: Severity, check: &'static str, message: String) -> Finding {
    Finding { severity, check, sequence: None, message }
}

pub async fn examine(session: &mut Session) -> Result<Vec<Finding>> {
    preflight::check_visibility(session).await?;
    let release = Release::current();
    let state = State::read(session, &release).await?;
    let mut findings = of_settings(&session.server, state.pool.size);
    let needs_action = |message| finding(Severity::Action, "install", message);

    if state.is_installed() {
        findings.extend(of_install(&state, &release));
        match Sequence::all(&mut session.conn).await {
            Ok(sequences) => findings.extend(sequences.iter().flat_map(of_sequence)),
            Err(error) => {
                findings.push(needs_action(format!("cannot read the sequences: {}", errors::describe_chain(&error))))
            }
        }
        if state.has_table("seq_takeover") {
            findings.extend(upkeep::trouble(session).await?.map(|trouble| needs_action(trouble.to_string())));
        }
    } else {
        findings.push(needs_action("seqdb is not installed in this database: run seqdb migrate".into()));
    }
    findings.sort_by_key(|finding| finding.severity);
    Ok(findings)
}

fn of_install(state: &State, release: &Release) -> Vec<Finding> {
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

fn of_settings(server: &Server, pool_size: u16) -> Vec<Finding> {
    use Severity::{Action, Warning};
    let mut findings = Vec::new();
    let mut check = |applies: bool, severity, name: &'static str, effect: &str, remedy: String| {
        if applies {
            findings.push(finding(
                severity,
                name,
                format!("{name} is {}, so {effect}: {remedy}", server.setting(name)),
            ));
        }
    };
    let may_repeat = "a crash can lose commits, and their values would come again";
    for (name, matters) in [("innodb_flush_log_at_trx_commit", true), ("sync_binlog", server.is_on("log_bin"))] {
        check(matters && server.number(name) != 1, Action, name, may_repeat, server.set_statement(name, "1"));
    }
    let name = "binlog_format";
    check(server.logs_statements(), Action, name, "calls are refused", server.set_statement(name, "'ROW'"));
    check(server.is_on("read_only"), Warning, "read_only", "calls are refused", "draw on the primary".into());
    let (name, effect) = ("auto_increment_increment", "values have gaps, and have no order between primaries");
    check(server.number(name) > 1, Warning, name, effect, "use gapless where that matters".into());
    let (name, effect) = ("innodb_autoinc_lock_mode", "callers wait for each other");
    check(server.setting(name) == "0", Warning, name, effect, "set it to 2 in the option file".into());

    // Every call opens the whole pool.
    let (name, tables) = ("table_open_cache", u64::from(pool_size) + 1);
    let needed = tables * server.number("max_connections");
    let effect = format!("with {tables} ticket tables, calls slow down past {} callers", server.number(name) / tables);
    check(server.number(name) < needed, Warning, name, &effect, server.set_statement(name, &(needed * 2).to_string()));
    findings
}

fn of_sequence(sequence: &Sequence) -> impl Iterator<Item = Finding> {
    sequence.concerns.iter().map(|&concern| {
        let (severity, remedy) = match concern {
            Concern::Damaged => (Severity::Action, "find its last value in your data, then seqdb alter --restart"),
            Concern::Exhausted | Concern::NearEnd => (Severity::Action, "widen its bounds with seqdb alter"),
            Concern::NearWrap => (Severity::Warning, "make sure that the first values of the lap are out of use"),
            Concern::BeyondJavascript => (Severity::Warning, "have such clients read values as strings or BigInt"),
        };
        let Sequence { name, used, .. } = sequence;
        let message = format!("sequence '{name}' ({:.1}% used): {}; {remedy}", used * 100.0, concern.summary());
        Finding { sequence: Some(name.clone()), ..finding(severity, "sequence", message) }
    })
}

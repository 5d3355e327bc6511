//! The health of the install, of the server's settings and of each sequence.

mod install;
mod sequences;
mod settings;

use anyhow::Result;
use serde::Serialize;

use crate::connect::{Session, errors};
use crate::import::upkeep;
use crate::install::preflight;
use crate::install::state::State;
use crate::positions::Sequence;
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
    let mut findings = settings::findings(&session.server, state.pool.size);
    let needs_action = |message| finding(Severity::Action, "install", message);

    if state.is_installed() {
        findings.extend(install::findings(&state, &release));
        match Sequence::all(&mut session.conn).await {
            Ok(sequences) => findings.extend(sequences.iter().flat_map(sequences::findings)),
            Err(error) => {
                findings.push(needs_action(format!("cannot read the sequences: {}", errors::describe_chain(&error))))
            }
        }
        if state.has_table("seq_takeover") {
            findings.extend(upkeep::troubles(session).await?.iter().map(|trouble| needs_action(trouble.to_string())));
        }
    } else {
        findings.push(needs_action("seqdb is not installed in this database: run seqdb migrate".into()));
    }
    findings.sort_by_key(|finding| finding.severity);
    Ok(findings)
}

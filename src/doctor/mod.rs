//! The health of the install, of the server's settings and of each sequence.

mod install;
mod sequences;
mod settings;

use anyhow::Result;
use serde::Serialize;

use crate::connect::{Session, errors};
use crate::import::upkeep;
use crate::install::state::State;
use crate::install::{catalog, rights};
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
    /// `install`, `rights`, a setting's name, or `sequence`.
    pub check: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sequence: Option<String>,
    pub message: String,
}

fn finding(severity: Severity, check: &'static str, message: String) -> Finding {
    Finding { severity, check, sequence: None, message }
}

pub async fn examine(session: &mut Session) -> Result<Vec<Finding>> {
    catalog::check_visibility(session).await?;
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
        let owed = rights::owed(session).await?;
        if let accounts @ [_, ..] = &owed.accounts()[..] {
            let (accounts, statements) = (accounts.join(", "), owed.statements(session).join("\n"));
            let message = format!("what is new has not been granted to {accounts}. Have a DBA run:\n{statements}");
            findings.push(finding(Severity::Action, "rights", message));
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

use anyhow::Result;
use serde_json::json;

use super::{Connection, Outcome};
use crate::doctor::{self, Severity};
use crate::output;

/// Check the install, the server's settings and each sequence. Exit 1 if anything needs action
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  seqdb doctor\n  seqdb doctor --json")]
pub struct Arguments {
    /// Print one JSON object, for monitoring
    #[arg(long)]
    json: bool,
}

pub async fn run(Arguments { json }: Arguments, connection: &Connection) -> Result<Outcome> {
    let mut session = connection.session().await?;
    let findings = doctor::examine(&mut session).await?;
    let is_healthy = findings.iter().all(|finding| finding.severity != Severity::Action);
    let version = session.server.setting("version");
    if json {
        output::json(&json!({ "healthy": is_healthy, "server": version, "findings": findings }))?;
    } else {
        for finding in &findings {
            result!(
                "{}: {}",
                if finding.severity == Severity::Action { "action" } else { "warning" },
                finding.message
            )?;
        }
        let verdict = if is_healthy { "is healthy" } else { "needs action" };
        result!("seqdb in {} on {} ({version}) {verdict}", session.target.database(), session.target)?;
    }
    Ok(Outcome::finding_if(!is_healthy))
}

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Connection, Outcome, past_tense};
use crate::admin::file::{self, Declaration};
use crate::admin::{self, Change};
use crate::connect::{Session, errors};
use crate::import::upkeep;
use crate::install::{self, SPARE_TABLES, preflight, state::Pool};
use crate::schema::Release;

/// Install, upgrade or repair, and then apply seqdb.toml. Safe on every deployment
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  seqdb migrate\n  seqdb migrate --check --config db/seqdb.toml")]
pub struct Arguments {
    /// Print the plan, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// As --dry-run, but exit 1 if anything is pending
    #[arg(long)]
    check: bool,
    /// The file of sequences [default: ./seqdb.toml, if there is one]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

pub async fn run(Arguments { dry_run, check, config }: Arguments, connection: &Connection) -> Result<Outcome> {
    let path = config.or_else(|| file::in_folder(Path::new(".")));
    let declarations = path.as_deref().map(file::read).transpose()?.unwrap_or_default();
    let mut session = connection.session().await?;
    if dry_run || check {
        let is_pending = preview(&mut session, declarations, check).await?;
        return Ok(Outcome::finding_if(check && is_pending));
    }

    let release = Release::current();
    let plan = install::migrate(&mut session, &release, SPARE_TABLES, |step| Ok(result!("done: {step}")?)).await?;
    let repairs = upkeep::repairs(&mut session).await?;
    for repair in &repairs {
        repair.apply(&mut session).await.with_context(|| format!("cannot {repair}"))?;
        result!("done: {repair}")?;
    }
    let (requests, expected) = file::pending(&mut session, &declarations).await?;
    if !requests.is_empty() {
        let effects = admin::apply(&mut session, &requests, &expected).await?;
        for (request, effect) in requests.iter().zip(effects) {
            result!("{} {}", past_tense(effect.change), request.name)?;
        }
    }
    let is_unchanged = plan.steps.is_empty() && repairs.is_empty() && requests.is_empty();
    let pool_size = Pool::read(&mut session.conn).await?.size;
    result!("{}up to date: {}", if is_unchanged { "already " } else { "" }, release.summary(pool_size))?;
    Ok(Outcome::Fine)
}

/// Gives whether anything is pending.
async fn preview(session: &mut Session, declarations: Vec<Declaration>, is_check: bool) -> Result<bool> {
    if is_check {
        preflight::check_visibility(session).await?;
    }
    let release = Release::current();
    let plan = install::plan(session, &release, SPARE_TABLES).await?;
    let mut lines: Vec<String> = plan.steps.iter().map(|step| step.description.clone()).collect();
    if plan.can_administer {
        lines.extend(upkeep::repairs(session).await?.iter().map(ToString::to_string));
        let (requests, effects) = file::pending(session, &declarations).await?;
        admin::tables_needed(session, &effects).await?;
        lines.extend(requests.iter().zip(effects).map(|(request, effect)| {
            let verb = if effect.change == Change::Created { "create" } else { "alter" };
            format!("{verb} sequence {} {}", request.name, serde_json::Value::from(request.options.clone()))
        }));
    } else if !declarations.is_empty() {
        progress!("the values in the file are checked once the routines are installed");
        lines.extend(declarations.iter().map(|declared| format!("declare sequence {}", declared.request.name)));
    }

    for line in &lines {
        result!("pending: {line}")?;
    }
    if lines.is_empty() {
        result!("up to date: {}", release.summary(plan.pool_size))?;
    } else if let Err(refusal) = preflight::check(session, &plan).await {
        // A check may well run under an account that is not meant to install.
        if !is_check {
            return Err(refusal);
        }
        progress!("this account could not apply that: {}", errors::describe_chain(&refusal));
    }
    Ok(!lines.is_empty())
}

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Connection, Outcome, past_tense};
use crate::admin::file::{self, Declaration};
use crate::admin::{self, Change};
use crate::connect::{Session, errors};
use crate::import::upkeep;
use crate::install::{self, Goal, Plan, SPARE_TABLES, preflight, state::Pool};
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
    /// Put a lost table back empty, although values may then repeat. In the file, first give each sequence
    /// without a reset a start past your data, and take dropped ones out. Afterwards run seqdb audit --catch-up
    #[arg(long)]
    accept_loss: bool,
}

pub async fn run(
    Arguments { dry_run, check, config, accept_loss }: Arguments,
    connection: &Connection,
) -> Result<Outcome> {
    let path = config.or_else(|| file::in_folder(Path::new(".")));
    let declarations = path.as_deref().map(file::read).transpose()?.unwrap_or_default();
    let mut session = connection.session().await?;
    let goal = Goal { free_tables: SPARE_TABLES, accepts_loss: accept_loss, ..Goal::default() };
    if dry_run || check {
        let is_pending = preview(&mut session, declarations, goal, check).await?;
        return Ok(Outcome::finding_if(check && is_pending));
    }

    let release = Release::current();
    let plan = bring_up_to_date(&mut session, &release, goal).await?;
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
    Ok(Outcome::finding_if(plan.forgotten.is_some()))
}

async fn bring_up_to_date(session: &mut Session, release: &Release, goal: Goal) -> Result<Plan> {
    install::take_turn(session).await?;
    let plan = install::plan(session, release, goal.clone()).await?;
    report_losses(&plan)?;
    if let Err(error) = install::carry_out(session, release, &plan, |step| Ok(result!("done: {step}")?)).await {
        // Lack of a spare table is no reason to fail a deployment.
        if !plan.only_grows_pool || !install::plan(session, release, goal).await.is_ok_and(|rest| rest.only_grows_pool)
        {
            return Err(error);
        }
        progress!("no spare ticket tables were added this time: {}", errors::describe_chain(&error));
    }
    Ok(plan)
}

fn report_losses(plan: &Plan) -> Result<()> {
    Ok(plan.lost.iter().try_for_each(|loss| result!("lost: {loss}"))?)
}

/// Gives whether anything is pending, or could repeat.
async fn preview(session: &mut Session, declarations: Vec<Declaration>, goal: Goal, is_check: bool) -> Result<bool> {
    if is_check {
        install::catalog::check_visibility(session).await?;
    }
    let release = Release::current();
    let plan = install::plan(session, &release, goal).await?;
    report_losses(&plan)?;
    let mut lines: Vec<String> = plan.steps.iter().map(|step| step.description.clone()).collect();
    if plan.only_grows_pool {
        lines.drain(..).try_for_each(|line| result!("optional: {line}"))?;
    }
    let owed = install::rights::owed(session).await?;
    lines.extend(owed.accounts().iter().map(|account| format!("grant what is new to {account}")));
    if plan.is_partly_blind {
        progress!("this account cannot see the routines' bodies, so only their stamps were checked");
    }
    if plan.can_administer {
        lines.extend(upkeep::repairs(session).await?.iter().map(ToString::to_string));
        let (requests, effects) = file::pending(session, &declarations).await?;
        admin::tables_needed(session, &effects).await?;
        lines.extend(requests.iter().zip(effects).map(|(request, effect)| {
            let verb = if effect.change == Change::Created { "create" } else { "alter" };
            format!("{verb} sequence {} {}", request.name, request.details)
        }));
    } else if !declarations.is_empty() {
        progress!("the values in the file are checked once the routines are installed");
        lines.extend(declarations.iter().map(|declared| format!("declare sequence {}", declared.request.name)));
    }

    for line in &lines {
        result!("pending: {line}")?;
    }
    plan.refuse_dangerous_losses()?;
    if lines.is_empty() {
        result!("up to date: {}", release.summary(Pool::read(&mut session.conn).await?.size))?;
    } else if let Err(refusal) = preflight::check(session, &plan).await {
        // A check may well run under an account that is not meant to install.
        if !is_check {
            return Err(refusal);
        }
        progress!("this account could not apply that: {}", errors::describe_chain(&refusal));
    }
    Ok(!lines.is_empty() || plan.forgotten.is_some())
}

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{Connection, Outcome, or_dash};
use crate::admin::file;
use crate::audit::{self, Audited, Move, Report, Values};
use crate::output;
use crate::positions::counter_name;
use crate::schema::AuditedTable;
use crate::text::{counted, printable};

const MOST_PRINTED: usize = 20;

/// Hold a table against its sequence: duplicates, gaps and strays. Exit 1 on a finding
#[derive(clap::Args)]
#[command(after_help = "Examples:
  seqdb audit invoice --table invoices --column code
  seqdb audit invoice --table invoices --column number --key-column tenant --date-column issued_on
  seqdb audit invoice --table invoices --column code --catch-up --dry-run
  seqdb audit")]
pub struct Arguments {
    /// The sequence [default: each that has an audit table in seqdb.toml]
    name: Option<String>,
    /// A table or view of this database [default: from seqdb.toml]
    #[arg(long, requires_all = ["name", "column"])]
    table: Option<String>,
    /// Its column of numbers or codes
    #[arg(long, requires = "table")]
    column: Option<String>,
    /// Its column of keys, unless the codes have them
    #[arg(long, requires = "table", value_name = "COLUMN")]
    key_column: Option<String>,
    /// Its column of dates, unless the codes name their period
    #[arg(long, requires = "table", value_name = "COLUMN")]
    date_column: Option<String>,
    /// Read this file and not ./seqdb.toml
    #[arg(long, conflicts_with = "table", value_name = "FILE")]
    config: Option<PathBuf>,
    /// Move each counter forward past the table's values
    #[arg(long)]
    catch_up: bool,
    /// Show each move, and make none
    #[arg(long, requires = "catch_up")]
    dry_run: bool,
    /// Print JSON: one object for a NAME, or else an array
    #[arg(long)]
    json: bool,
}

pub async fn run(arguments: Arguments, connection: &Connection) -> Result<Outcome> {
    let Arguments { name, table, column, key_column, date_column, config, catch_up, dry_run, json } = arguments;
    let tables = match (name.clone(), table, column) {
        (Some(name), Some(table), Some(column)) => {
            vec![(name, AuditedTable { table, column, key_column, date_column })]
        }
        _ => declared(config, name.as_deref())?,
    };
    let mut session = connection.session().await?;
    let moves_counters = catch_up && !dry_run;

    // Every table is read first, so that a slip in the last leaves all counters as they were.
    let mut reports = Vec::new();
    for (name, table) in &tables {
        progress!("reading {}.{}", printable(&table.table), printable(&table.column));
        let report = audit::examine(&mut session.conn, name, table, moves_counters).await?;
        ensure!(
            !(catch_up && report.has_unknown_lap),
            "'{name}' cycles, so the values ahead of it may be of its last lap: find the newest, and give it to seqdb setval"
        );
        reports.push(report);
    }
    for report in &mut reports {
        if report.lacks_keys {
            progress!("'{}' has keys, but no row names one: is --key-column missing?", report.sequence);
        }
        if moves_counters {
            audit::catch_up(&mut session, report).await?;
        }
        if !json {
            print(report, catch_up.then_some(if dry_run { "would move" } else { "moved" }))?;
        }
    }
    match (json, name) {
        (true, Some(_)) => output::json(&reports[0])?,
        (true, None) => output::json(&reports)?,
        (false, _) => {}
    }
    Ok(Outcome::finding_if(reports.iter().any(|report| !report.clean)))
}

fn declared(config: Option<PathBuf>, name: Option<&str>) -> Result<Vec<(String, AuditedTable)>> {
    let remedy = "give NAME --table T --column C, or add [sequences.NAME.audit] to seqdb.toml";
    let path =
        config.or_else(|| file::in_folder(Path::new("."))).with_context(|| format!("no table is named: {remedy}"))?;
    let mut tables = Vec::from_iter(file::read(&path)?.into_iter().filter_map(|it| Some((it.request.name, it.audit?))));
    tables.retain(|(declared, _)| name.is_none_or(|name| name.to_lowercase() == declared.to_lowercase()));
    ensure!(!tables.is_empty(), "{} names no table to audit: {remedy}", path.display());
    Ok(tables)
}

fn print(report: &Report, verb: Option<&str>) -> Result<()> {
    let Report { sequence, table, column, holds, rows, drafts, misfits, counters, moves, .. } = report;
    let name = |key, period| printable(&counter_name(key, period));
    if let Some(verb) = verb {
        for Move { key, period, from, to, .. } in moves {
            result!("{verb} {} from {} to {to}", name(key, period), or_dash(*from))?;
        }
    }
    for Audited { key, period, last_issued, damaged, duplicates, gaps, beyond, .. } in counters {
        if *damaged {
            result!("lost: {}", name(key, period))?;
        }
        for (finding, values) in [("duplicate", duplicates), ("gap", gaps), ("beyond", beyond)] {
            // A move has said it already.
            if values.count > 0 && !(finding == "beyond" && verb.is_some()) {
                result!(
                    "{finding}: {} for {}, which stands at {}",
                    listed(values),
                    name(key, period),
                    or_dash(*last_issued)
                )?;
            }
        }
    }
    for misfit in misfits.first.iter().take(MOST_PRINTED) {
        result!("misfit: '{}' {}", printable(&misfit.value), misfit.fault.summary())?;
    }
    if misfits.count > MOST_PRINTED as u64 {
        result!("misfit: {} more", misfits.count - MOST_PRINTED as u64)?;
    }
    let read = [(*rows as usize, "row"), (*drafts as usize, "draft"), (counters.len(), "counter")];
    let read = read.map(|(count, noun)| counted(count, noun)).join(", ");
    let verdict = if report.clean { "is clean" } else { "has findings" };
    Ok(result!("{}", printable(&format!("{table}.{column}, read as {holds} of '{sequence}' ({read}), {verdict}")))?)
}

fn listed(values: &Values) -> String {
    let range =
        |&[first, last]: &[i64; 2]| if first == last { first.to_string() } else { format!("{first} to {last}") };
    let shown = Vec::from_iter(values.ranges.iter().take(MOST_PRINTED).map(range)).join(", ");
    if values.ranges.len() > MOST_PRINTED { format!("{shown} and more ({} in all)", values.count) } else { shown }
}

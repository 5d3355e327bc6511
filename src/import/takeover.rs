//! Moves a function's callers to seqdb while they run: import, replace the function, and hold its callers until
//! the old table has been imported for the last time.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use mysql_async::prelude::Queryable;
use tokio::time::sleep;

use super::function::{Function, STAMP, Type};
use super::record::Record;
use super::swap::Gate;
use super::{Import, Row};
use crate::connect::{Privileges, Session};
use crate::install::{grants, preflight};
use crate::schema::STAMP_PREFIX;

/// A row that stays the same for this long has no callers.
const OBSERVATION: Duration = Duration::from_secs(1);

/// The old function's callers may overwrite each other's progress, so a row in use can be behind what
/// it has issued. This many more of its values are skipped.
const RACING_MARGIN: i128 = 1000;

const WITH_OWN_FUNCTION: &str = "SELECT HEX(name_key) FROM seq_definition WHERE slot = -1";

/// A takeover that has passed every check.
pub struct Takeover {
    function: String,
    query: String,
    skip: i64,
    returns: Type,
    is_replaced: bool,
    was_interrupted: bool,
}

impl Takeover {
    /// Without a query, it repeats the function's last takeover.
    pub async fn check(session: &mut Session, name: &str, query: Option<String>, skip: i64) -> Result<Self> {
        let (function, record) = (Function::find(session, name).await?, Record::find(session, name).await?);
        let (name, returns) = match (&function, &record) {
            (Some(function), _) => (&function.name, check_signature(session, function).await?),
            (None, Some(record)) => (&record.function, record.returns.clone().unwrap_or(Type("bigint".into()))),
            (None, None) => bail!("this database has no function {name}: check the URL and --replace-function"),
        };
        let (query, skip) = (query.map(|query| (query, skip)))
            .or_else(|| record.as_ref().and_then(|record| Some((record.query.clone()?, record.skip.max(skip)))))
            .with_context(|| format!("seqdb does not know which table {name} draws from: add --from or --query"))?;
        let is_replaced = function.as_ref().is_some_and(Function::is_replaced);
        if !is_replaced {
            let privileges = Privileges::read(session).await?;
            privileges.require(&["CREATE ROUTINE", "ALTER ROUTINE", "EXECUTE", "LOCK TABLES"])?;
            preflight::check_server(&session.server)?;
            preflight::check_function_creation(session, &privileges).await?;
            grants::check_restorable(session, &privileges, name).await?;
        }
        let was_interrupted = match &record {
            Some(record) => !record.finished,
            None => is_replaced && function.as_ref().is_some_and(|function| function.comment != STAMP),
        };
        let function = record.as_ref().map_or(name, |record| &record.function).clone();
        Ok(Self { function, query, skip, returns, is_replaced, was_interrupted })
    }

    pub fn drawn_by(&self) -> &'static str {
        self.returns.drawn_by()
    }

    /// Changes nothing.
    pub async fn preview(&self, session: &mut Session) -> Result<Import> {
        let import = Import::preview(session, &self.query, |_| self.skip).await?;
        ensure!(
            import.rows.iter().all(|row| row.key.as_deref().unwrap_or_default().is_empty()),
            "{} would pass its argument as a sequence's name, and reach no key: give each counter a name of its own",
            self.function
        );
        let with_function: HashSet<String> = session.conn.query(WITH_OWN_FUNCTION).await?.into_iter().collect();
        for (row, outcome) in import.rows.iter().zip(&import.outcomes) {
            let unreachable = || format!("{} cannot reach a sequence with a function of its own", self.function);
            ensure!(
                row.options.function != Some(true),
                "{}, which the query asks for '{}': leave out the column 'function'",
                unreachable(),
                row.name
            );
            ensure!(
                !with_function.contains(&outcome.name_key),
                "{}, as '{}' is: leave it out of the query, or first move it back with seqdb alter --function=false",
                unreachable(),
                row.name
            );
        }
        Ok(import)
    }

    /// Gives the import of the old table's last state.
    pub async fn run(&self, session: &mut Session, mut first: Import) -> Result<Import> {
        first.apply(session).await?;
        let record = Record {
            function: self.function.clone(),
            query: Some(self.query.clone()),
            skip: self.skip,
            returns: Some(self.returns.clone()),
            finished: false,
        };
        if self.is_replaced && !self.was_interrupted {
            if Record::find(session, &self.function).await?.is_none() {
                record.save(session, true).await?;
            }
            return Ok(first);
        }

        sleep(OBSERVATION).await;
        let gate = Gate::close(session, &record, (!self.is_replaced).then_some(&self.returns)).await?;
        let is_unchanged = first.is_unchanged();
        let margin = |row: &Row| match is_unchanged(row) && !self.was_interrupted {
            true => self.skip,
            false => self.skip.saturating_add(racing_margin(row)),
        };
        let mut last = Import::preview(session, &self.query, margin).await?;
        last.commit(session).await?;
        gate.open().await?;
        Ok(last.after(&first))
    }
}

/// Gives what the function returns.
async fn check_signature(session: &mut Session, function: &Function) -> Result<Type> {
    let name = &function.name;
    ensure!(!function.comment.starts_with(STAMP_PREFIX), "{name} is part of seqdb: name the old generator's function");
    match &function.types(session).await?[..] {
        [returns, argument] if argument.is_text() => {
            ensure!(
                returns.is_text() || returns.is_exact_number(),
                "{name} returns {}, which cannot hold every value exactly: make it return BIGINT first",
                returns.0
            );
            Ok(returns.clone())
        }
        _ => bail!(
            "{name} must take one text argument, the sequence's name. \
             Stop its callers, import without --replace-function, and rewrite it to call seq_nextval"
        ),
    }
}

/// At most a quarter of the lap, or of what is left: the skip must neither come round to values in use nor run
/// off the end. A gapless counter skips nothing.
fn racing_margin(Row { options, key, date, .. }: &Row) -> i64 {
    if options.gapless == Some(true) || key.is_some() || date.is_some() {
        return 0;
    }
    let step = options.increment.filter(|&step| step != 0).unwrap_or(1);
    let (first, last) = match step > 0 {
        true => (options.min.unwrap_or(1), options.max.unwrap_or(i64::MAX)),
        false => (options.max.unwrap_or(-1), options.min.unwrap_or(i64::MIN)),
    };
    let from = options.start.filter(|_| options.cycle != Some(true)).unwrap_or(first);
    ((i128::from(last) - i128::from(from)) / i128::from(step) / 4).clamp(0, RACING_MARGIN) as i64
}

//! What can go wrong later with the functions that `takeover` has replaced.

use std::fmt;

use anyhow::{Result, ensure};
use mysql_async::prelude::Queryable;

use super::function::{Function, STAMP, qualified};
use super::record::Record;
use super::swap;
use crate::connect::{Privileges, Session, errors};
use crate::install::preflight;
use crate::text::shell_word;

pub enum Trouble {
    Interrupted(Record),
    /// As when the application's own migrations create the old function again.
    Undone(Record),
    Repairable(Repair),
}

/// What `migrate` can mend. The other troubles need the old table, and so are left to `import`.
pub enum Repair {
    Definer(Function, Record),
    LostRecord(Function),
}

impl fmt::Display for Trouble {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (record, problem) = match self {
            Self::Interrupted(record) => (record, "is in the middle of a takeover"),
            Self::Undone(record) => (record, "no longer calls seqdb, and may repeat its values"),
            Self::Repairable(repair) => return write!(formatter, "run seqdb migrate, to {repair}"),
        };
        // Naming a table by guess could set the sequences from a stale one.
        let source =
            if record.query.is_some() { "" } else { "with the --from, --table or --query that it had before, " };
        let function = &record.function;
        write!(formatter, "{function} {problem}: {source}run seqdb import --replace-function={}", shell_word(function))
    }
}

impl fmt::Display for Repair {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Definer(Function { name, definer, .. }, _) => {
                write!(formatter, "repair routine {name}, whose definer {definer} is missing or has lost its rights")
            }
            Self::LostRecord(Function { name, .. }) => write!(formatter, "record the takeover of {name} again"),
        }
    }
}

pub async fn troubles(session: &mut Session) -> Result<Vec<Trouble>> {
    let mut troubles = Vec::new();
    for record in Record::all(session).await? {
        troubles.extend(trouble_of(session, record).await?);
    }
    for function in Function::all_replaced(session).await? {
        if Record::find(session, &function.name).await?.is_none() {
            troubles.push(match function.comment == STAMP {
                true => Trouble::Repairable(Repair::LostRecord(function)),
                false => Trouble::Interrupted(Record { function: function.name, ..Record::default() }),
            });
        }
    }
    Ok(troubles)
}

async fn trouble_of(session: &mut Session, record: Record) -> Result<Option<Trouble>> {
    if !record.finished {
        return Ok(Some(Trouble::Interrupted(record)));
    }
    // A function that is gone is no trouble: dropping it is the last step of moving to `seq_nextval`.
    let Some(function) = Function::find(session, &record.function).await? else { return Ok(None) };
    if !function.is_replaced() {
        return Ok((!function.draws).then_some(Trouble::Undone(record)));
    }
    // A NULL name draws nothing.
    let call = format!("SELECT {}(NULL)", qualified(session, &function.name));
    let is_broken =
        session.conn.query_drop(call).await.is_err_and(|it| errors::refuses_account(&it, &function.definer));
    Ok(is_broken.then_some(Trouble::Repairable(Repair::Definer(function, record))))
}

pub async fn repairs(session: &mut Session) -> Result<Vec<Repair>> {
    let repair = |trouble| if let Trouble::Repairable(repair) = trouble { Some(repair) } else { None };
    Ok(troubles(session).await?.into_iter().filter_map(repair).collect())
}

impl Repair {
    pub async fn apply(&self, session: &mut Session) -> Result<()> {
        match self {
            Self::LostRecord(function) => {
                Record { function: function.name.clone(), ..Record::default() }.save(session, true).await
            }
            Self::Definer(function, record) => become_definer(session, function, record).await,
        }
    }
}

async fn become_definer(session: &mut Session, function: &Function, record: &Record) -> Result<()> {
    let privileges = Privileges::read(session).await?;
    privileges.require(&["CREATE ROUTINE", "ALTER ROUTINE"])?;
    preflight::check_function_creation(session, &privileges).await?;
    let Some(returns) = function.types(session).await?.into_iter().next() else { return Ok(()) };
    swap::renew(session, record, &returns).await
}

pub async fn refuse_uninstall(session: &mut Session) -> Result<()> {
    let functions = Function::all_replaced(session).await?;
    let needs: Vec<String> = functions.iter().map(|it| format!("function {} depends on seqdb", it.name)).collect();
    ensure!(needs.is_empty(), "{}: rewrite or drop each such function first", needs.join("; "));
    Ok(())
}

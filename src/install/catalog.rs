//! The database's routines. A monitor cannot see them for itself, and asks `seq_inspect`.

use anyhow::{Result, ensure};
use mysql_async::Row;
use mysql_async::prelude::Queryable;

use crate::connect::{Privileges, Session, errors};
use crate::schema::render;
use crate::text::shell_word;

const NO_SUCH_ROUTINE: u16 = 1305;

pub struct Entry {
    /// `FUNCTION` or `PROCEDURE`.
    pub kind: String,
    pub name: String,
    pub comment: String,
    pub definer: String,
    /// Only for seqdb's names. Hidden from most accounts but the definer.
    pub body: Option<String>,
    pub runs_as_definer: bool,
    /// It has seqdb's `sql_mode`, and is not marked deterministic.
    pub has_our_settings: bool,
    /// Its body calls seqdb, whoever wrote it.
    pub draws: bool,
}

pub async fn routines(session: &mut Session) -> Result<Vec<Entry>> {
    let privileges = Privileges::read(session).await?;
    let inspected = if privileges.has("EXECUTE") { None } else { inspect(session, &privileges).await? };
    let rows = match inspected {
        Some(inspection) => inspection.routines,
        None => session.conn.query(render!("catalog.sql")).await?,
    };
    let entry = |(kind, name, comment, definer, body, runs_as_definer, has_our_settings, draws)| Entry {
        kind,
        name,
        comment,
        definer,
        body,
        runs_as_definer,
        has_our_settings,
        draws,
    };
    let mut entries: Vec<Entry> = rows.into_iter().map(mysql_async::from_row).map(entry).collect();
    entries.sort_by(|one, other| one.name.cmp(&other.name));
    Ok(entries)
}

/// The names of seqdb's tables, as far as the account may use them.
pub async fn tables(session: &mut Session) -> Result<Vec<String>> {
    let query = r"SELECT TABLE_NAME FROM information_schema.TABLES
        WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME LIKE 'seq\_%' AND TABLE_COMMENT LIKE 'seqdb%'";
    Ok(session.conn.query(query).await?)
}

/// An account that cannot see all of the install would report the rest as missing.
pub async fn check_visibility(session: &mut Session) -> Result<()> {
    let privileges = Privileges::read(session).await?;
    if privileges.has("SELECT") && privileges.has("EXECUTE") {
        return Ok(());
    }
    let (inspection, visible) = (inspect(session, &privileges).await?, tables(session).await?);
    ensure!(
        inspection.is_some_and(|inspection| inspection.tables.iter().all(|table| visible.contains(table))),
        "this account cannot see all of seqdb, or it is not fully installed. \
         After seqdb migrate, have an account that may grant run: seqdb grant {} --allow watch",
        shell_word(&privileges.account)
    );
    Ok(())
}

struct Inspection {
    routines: Vec<Row>,
    tables: Vec<String>,
}

/// Gives none if this account may not call the procedure.
async fn inspect(session: &mut Session, privileges: &Privileges) -> Result<Option<Inspection>> {
    let call = async {
        let mut results = session.conn.query_iter("CALL seq_inspect()").await?;
        let (routines, mut tables): (_, Vec<String>) = (results.collect().await?, results.collect().await?);
        results.drop_result().await?;
        tables.retain(|table| table.starts_with("seq_"));
        Ok(Inspection { routines, tables })
    };
    match call.await {
        Err(error) if errors::refuses_account(&error, &privileges.account) => Ok(None),
        Err(error) if errors::code(&error) == Some(NO_SUCH_ROUTINE) => Ok(None),
        inspection => Ok(Some(inspection?)),
    }
}

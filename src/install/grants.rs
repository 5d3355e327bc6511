//! DROP takes a routine's grants with it. They are saved in a table first, so that even an
//! interrupted run loses none.

use anyhow::{Result, bail};
use mysql_async::prelude::Queryable;

use crate::connect::{Privileges, Session, errors};
use crate::text::{sql_account, sql_identifier, sql_string};

pub struct Grant {
    pub privileges: String,
    /// `FUNCTION` or `PROCEDURE`.
    pub kind: String,
    pub routine: String,
    /// As `user@host`.
    pub account: String,
}

impl Grant {
    pub fn statement(&self, database: &str) -> String {
        let Self { privileges, kind, routine, account } = self;
        let (database, routine) = (sql_identifier(database), sql_identifier(routine));
        format!("GRANT {privileges} ON {kind} {database}.{routine} TO {}", sql_account(account))
    }

    pub async fn give(&self, session: &mut Session) -> Result<(), mysql_async::Error> {
        // Without this mode, MariaDB would make a mistyped account, with no password.
        let only_if_known = "/*M! SET STATEMENT sql_mode = 'NO_AUTO_CREATE_USER' FOR */";
        session.conn.query_drop(format!("{only_if_known} {}", self.statement(session.target.database()))).await
    }
}

/// The running account gets its own rights anew when it creates the routine.
fn of_others(routine: &str) -> String {
    format!(
        "SELECT Routine_name, User, Host, Proc_priv FROM mysql.procs_priv
         WHERE Db = DATABASE() AND Routine_name = CONVERT({} USING utf8mb3) AND Proc_priv <> ''
           AND CONCAT(User, '@', Host) <> CURRENT_USER()",
        sql_string(routine)
    )
}

pub async fn check_restorable(session: &mut Session, privileges: &Privileges, routine: &str) -> Result<()> {
    match session.conn.query_first(format!("SELECT EXISTS ({})", of_others(routine))).await {
        Ok(Some(true)) => privileges.require(&["GRANT OPTION"]),
        Err(error) if errors::is_denied(&error) => bail!(
            "replacing {routine} would lose its grants, which the account cannot read. \
             Have a DBA run: GRANT SELECT ON mysql.procs_priv TO {};",
            sql_account(&privileges.account)
        ),
        other => Ok(other.map(drop)?),
    }
}

/// A routine whose definer is gone is repaired even if its grants cannot be kept, since nobody can call it.
pub async fn save(session: &mut Session, routine: &str) -> Result<()> {
    let privileges = Privileges::read(session).await?;
    if check_restorable(session, &privileges, routine).await.is_err() {
        progress!("this account cannot keep any grants on {routine}: run seqdb grant again");
        return Ok(());
    }
    let grants: Vec<(String, String, String, String)> = session.conn.query(of_others(routine)).await?;
    Ok(session.conn.exec_batch("REPLACE INTO seq_saved_grant VALUES (?, ?, ?, ?)", grants).await?)
}

/// For a replacement that failed. Left saved, its grants would come back even after a REVOKE.
/// What cannot be settled now stays for the next run.
pub async fn settle(session: &mut Session) {
    let _ = restore(session).await;
}

pub async fn restore(session: &mut Session) -> Result<()> {
    let saved = "SELECT REPLACE(UPPER(privileges), 'GRANT', 'GRANT OPTION'), ROUTINE_TYPE, saved.routine_name,
          CONCAT(user_name, '@', host_name)
        FROM seq_saved_grant AS saved JOIN information_schema.ROUTINES AS present ON ROUTINE_SCHEMA = DATABASE()
          AND LOWER(saved.routine_name) = LOWER(CONVERT(present.ROUTINE_NAME USING utf8mb4)) COLLATE utf8mb4_bin";
    let grant = |(privileges, kind, routine, account)| Grant { privileges, kind, routine, account };
    for grant in session.conn.query_map(saved, grant).await? {
        if let Err(error) = grant.give(session).await
            && !errors::is_unknown_account(&error)
        {
            return Err(error.into());
        }
        let forget = "DELETE FROM seq_saved_grant WHERE routine_name = ? AND CONCAT(user_name, '@', host_name) = ?";
        session.conn.exec_drop(forget, (grant.routine, grant.account)).await?;
    }
    Ok(())
}

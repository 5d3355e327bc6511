//! What can go wrong later with a function that `takeover` has replaced.

use std::fmt;

use anyhow::Result;
use mysql_async::prelude::Queryable;

use super::takeover::{self, FUNCTION, STAMP};
use crate::connect::{Privileges, Session, errors};
use crate::install::{grants, preflight};

pub enum Trouble {
    Interrupted,
    /// As when the application's own migrations create the old function again.
    Undone,
    BrokenDefiner(String),
}

impl fmt::Display for Trouble {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        const AGAIN: &str = "run seqdb import --from g-sys-sequence --replace-function again";
        match self {
            Self::Interrupted => write!(formatter, "a takeover was interrupted: {AGAIN}"),
            Self::Undone => write!(formatter, "{FUNCTION} no longer calls seqdb, and may repeat its values: {AGAIN}"),
            Self::BrokenDefiner(definer) => write!(formatter, "run seqdb migrate, to {}", repair_step(definer)),
        }
    }
}

pub fn repair_step(definer: &str) -> String {
    format!("repair routine {FUNCTION}, whose definer {definer} is missing or has lost its rights")
}

/// A function that is gone is no trouble: dropping it is the last step of moving to `seq_nextval`.
pub async fn trouble(session: &mut Session) -> Result<Option<Trouble>> {
    match takeover::is_finished(session).await? {
        None => return Ok(None),
        Some(false) => return Ok(Some(Trouble::Interrupted)),
        Some(true) => {}
    }
    let query = format!(
        "SELECT ROUTINE_COMMENT = '{STAMP}', LOWER(ROUTINE_DEFINITION) REGEXP '(^|[^_])seq_nextval' IS TRUE, DEFINER
         FROM information_schema.ROUTINES
         WHERE ROUTINE_SCHEMA = DATABASE() AND ROUTINE_TYPE = 'FUNCTION' AND ROUTINE_NAME = '{FUNCTION}'"
    );
    let found: Option<(bool, bool, String)> = session.conn.query_first(query).await?;
    Ok(match found {
        Some((false, false, _)) => Some(Trouble::Undone),
        Some((true, _, definer)) => {
            // A NULL name draws nothing.
            let call = session.conn.query_drop(format!("SELECT {FUNCTION}(NULL)")).await;
            call.is_err_and(|error| errors::refuses_account(&error, &definer))
                .then_some(Trouble::BrokenDefiner(definer))
        }
        _ => None,
    })
}

/// Makes this account the function's definer.
pub async fn repair(session: &mut Session) -> Result<()> {
    let privileges = Privileges::read(session).await?;
    privileges.require(&["CREATE ROUTINE", "ALTER ROUTINE"])?;
    preflight::check_function_creation(session, &privileges).await?;
    let returns = takeover::types(session).await?.into_iter().next().unwrap_or_default();
    if !session.server.is_mariadb() {
        grants::save(session, FUNCTION).await?;
    }
    takeover::record(session, false).await?;
    takeover::replace(session, returns).await?;
    grants::restore(session).await?;
    takeover::record(session, true).await
}

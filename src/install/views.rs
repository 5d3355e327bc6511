//! A view has no comment to stamp, and the server rewrites its text. So `seq_install` keeps two
//! checksums: of what seqdb sent, and of what the server made of it.

use std::collections::BTreeSet;

use anyhow::Result;
use mysql_async::Conn;
use mysql_async::prelude::Queryable;

use crate::connect::errors;
use crate::schema::{OwnName, Release, VIEW_NAMES};

const INVALID_VIEW: u16 = 1356;

fn stored_views() -> String {
    let names = VIEW_NAMES.join("', '");
    format!("information_schema.VIEWS WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME IN ('{names}')")
}

/// NULL if the account may not see the views' text. The database's name is left out, for copies.
fn stored_checksum() -> String {
    format!(
        "(SELECT IF(MIN(LENGTH(VIEW_DEFINITION)) > 0,\n    \
         SUM(CRC32(CONCAT(SECURITY_TYPE, REPLACE(VIEW_DEFINITION, CONCAT('`', TABLE_SCHEMA, '`.'), '')))), NULL)\n  \
         FROM {})",
        stored_views()
    )
}

/// Runs once the routines reach the new ticket tables: only now may a sequence take one.
pub fn write(release: &Release, pool_size: u16, own: &BTreeSet<OwnName>) -> Vec<String> {
    let mut statements = release.views(pool_size, own);
    statements.push(format!("-- Lets seqdb migrate tell if a view is edited.\nSET @seq_views = {}", stored_checksum()));
    statements.push(format!(
        "UPDATE seq_install SET pool_size = {pool_size}, views_checksum = CONCAT_WS(' ', '{}', @seq_views) WHERE id = 1",
        release.views_checksum(pool_size, own)
    ));
    statements
}

#[derive(Default)]
pub struct Views {
    /// The checksum of what seqdb sent, if the views are still as it left them.
    pub checksum: Option<String>,
    /// They read seqdb's tables, or did until those were dropped.
    pub are_ours: bool,
}

impl Views {
    pub async fn read(conn: &mut Conn, recorded: &str) -> Result<Self> {
        let query = format!(
            "SELECT CONCAT({}), EXISTS (SELECT 1 FROM {} AND VIEW_DEFINITION LIKE '%`seq_definition`%')",
            stored_checksum(),
            stored_views()
        );
        let (stored, mut are_ours): (Option<String>, bool) = conn.query_first(query).await?.unwrap_or_default();
        let (sent, as_stored) = recorded.split_once(' ').unwrap_or((recorded, ""));
        let mut are_whole = stored.as_ref().is_none_or(|stored| stored == as_stored);
        // Any account can try them. In the stand-ins that a restore leaves, the name is a number.
        for view in VIEW_NAMES {
            match conn.query_first::<String, _>(format!("SELECT CHARSET(MAX(name)) FROM {view} WHERE FALSE")).await {
                Ok(charset) => are_whole &= charset.as_deref() == Some("utf8mb4"),
                Err(error) if errors::is_outage(&error) => return Err(error.into()),
                Err(error) => {
                    are_whole = false;
                    are_ours |= stored.is_none() && errors::code(&error) == Some(INVALID_VIEW);
                }
            }
        }
        Ok(Self { checksum: are_whole.then(|| sent.into()), are_ours })
    }
}

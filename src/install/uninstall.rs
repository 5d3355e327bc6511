//! Removes what seqdb made, and nothing that merely has a name like it.

use anyhow::Result;
use mysql_async::prelude::Queryable;

use super::state::{State, Table};
use crate::connect::Session;
use crate::schema::{HISTORY_TABLE, Release, VIEW_NAMES};
use crate::text::sql_identifier;

/// After this, positions are final.
pub async fn drop_routines(session: &mut Session, state: &State, release: &Release) -> Result<()> {
    let known = release.object_names(0);
    let ours: Vec<_> = (state.routines.iter())
        .filter(|((_, name), stored)| stored.is_stamped() || state.routines_version > 0 && known.contains(name))
        .map(|(key, _)| key)
        .collect();
    // An empty ALTER waits as the DROP would, so a long transaction stops this before anything goes.
    for verb in ["ALTER", "DROP"] {
        for (kind, name) in &ours {
            session.run_patiently(&format!("{verb} {kind} {}", sql_identifier(name))).await?;
        }
    }
    Ok(())
}

/// The history goes last, because it is what marks the views as ours.
pub async fn drop_tables(session: &mut Session, state: &State) -> Result<()> {
    let tables: Vec<String> = (state.tables.iter())
        .filter(|(name, table)| **table == Table::Ours && *name != HISTORY_TABLE)
        .map(|(name, _)| sql_identifier(name))
        .collect();
    if !tables.is_empty() {
        session.run_patiently(&format!("DROP TABLE IF EXISTS {}", tables.join(", "))).await?;
    }
    if state.is_installed() {
        session.run_patiently(&format!("DROP VIEW IF EXISTS {}", VIEW_NAMES.join(", "))).await?;
        session.run_patiently(&format!("DROP TABLE {HISTORY_TABLE}")).await?;
    }
    Ok(())
}

/// The user's triggers, routines, views and events that draw, as far as the account can see them.
pub async fn callers(session: &mut Session) -> Result<Vec<String>> {
    let mut found = Vec::new();
    for (kind, name, table, schema, body) in [
        ("trigger", "TRIGGER_NAME", "TRIGGERS", "TRIGGER_SCHEMA", "ACTION_STATEMENT"),
        ("routine", "ROUTINE_NAME", "ROUTINES", "ROUTINE_SCHEMA", "ROUTINE_DEFINITION"),
        ("view", "TABLE_NAME", "VIEWS", "TABLE_SCHEMA", "VIEW_DEFINITION"),
        ("event", "EVENT_NAME", "EVENTS", "EVENT_SCHEMA", "EVENT_DEFINITION"),
    ] {
        let query = format!(
            r"SELECT CONCAT('{kind} ', {name}) FROM information_schema.{table} WHERE {schema} = DATABASE()
              AND {name} NOT LIKE 'seq\_%' AND LOWER({body}) REGEXP 'seq_(nextval|nextcode|reserve|currval)'"
        );
        found.extend(session.conn.query::<String, _>(query).await?);
    }
    Ok(found)
}

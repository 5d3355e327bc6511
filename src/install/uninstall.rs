//! Removes what seqdb made, and nothing that merely has a name like it.

use anyhow::Result;
use mysql_async::prelude::Queryable;

use super::state::{State, Table};
use crate::connect::Session;
use crate::schema::{Release, VIEW_NAMES};
use crate::text::sql_identifier;

/// After this, positions are final.
pub async fn drop_routines(session: &mut Session, state: &State, release: &Release) -> Result<()> {
    let known = state.own_routines(release);
    let ours: Vec<_> = (state.routines.iter())
        .filter(|(key, stored)| stored.is_stamped() || known.contains(key))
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

/// The views go first, because the tables are what marks an edited one as ours.
pub async fn drop_tables(session: &mut Session, state: &State) -> Result<()> {
    let views = VIEW_NAMES.into_iter().filter(|&name| state.tables.get(name).is_none_or(|it| *it == Table::View));
    let views = views.filter(|_| state.is_installed()).map(sql_identifier).collect();
    let tables = state.tables.keys().filter(|name| state.has_table(name)).map(|name| sql_identifier(name)).collect();
    let objects: [(&str, Vec<String>); 2] = [("VIEW", views), ("TABLE", tables)];
    for (kind, names) in objects {
        if !names.is_empty() {
            session.run_patiently(&format!("DROP {kind} IF EXISTS {}", names.join(", "))).await?;
        }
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
              AND {name} NOT LIKE 'seq\_%' AND LOWER({body}) REGEXP 'seq_(next|range_|reserve|currval|peek|format)'"
        );
        found.extend(session.conn.query::<String, _>(query).await?);
    }
    Ok(found)
}

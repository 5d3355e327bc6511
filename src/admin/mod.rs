//! Changes sequences through `seq_administer`, the procedure behind `seq_create` and the rest.

pub mod file;
pub mod script;

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use mysql_async::Conn;
use mysql_async::prelude::Queryable;
use serde::Deserialize;

use crate::connect::{Patience, Session, errors};
use crate::install::{self, SPARE_TABLES, state::Pool};
use crate::schema::{Json, MAX_POOL_SIZE};
use crate::text::sql_string;

#[derive(Clone, Default)]
pub struct Request {
    pub action: &'static str,
    pub name: String,
    pub key: Option<String>,
    pub options: Json,
    pub number: Option<i64>,
    /// Where the request came from, for errors.
    pub source: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Created,
    Altered,
    Moved,
    Dropped,
    Unchanged,
}

#[derive(Clone, Deserialize)]
pub struct Effect {
    pub change: Change,
    /// In hex. Names that differ only in letter case share it.
    pub name_key: String,
    #[serde(default)]
    needs_table: bool,
    pub next: Option<String>,
    /// The `start` that the last import read.
    pub read_before: Option<String>,
}

impl Request {
    pub fn new(action: &'static str, name: &str) -> Self {
        Self { action, name: name.into(), ..Self::default() }
    }

    async fn send(&self, conn: &mut Conn, dry_run: bool) -> Result<Effect> {
        let call = format!(
            "CALL seq_administer('{}', {}, {}, {}, {}, {dry_run}, @seq_outcome)",
            self.action,
            sql_string(&self.name),
            self.key.as_deref().map_or("NULL".into(), sql_string),
            sql_string(&serde_json::to_string(&self.options)?),
            self.number.map_or("NULL".into(), |number| number.to_string())
        );
        match (conn.query_drop(call).await, &self.source) {
            (Err(error), Some(source)) => return Err(error).context(source.clone()),
            (sent, _) => sent?,
        }
        let outcome: String = conn.query_first("SELECT @seq_outcome").await?.unwrap_or_default();
        Ok(serde_json::from_str(&outcome)?)
    }
}

/// Checks every request and changes nothing.
pub async fn preview(session: &mut Session, requests: &[Request]) -> Result<Vec<Effect>> {
    let mut patience = Patience::begin(session).await?;
    let mut effects = Vec::new();
    while let Some(request) = requests.get(effects.len()) {
        // Even a check waits for a gapless counter that a caller holds.
        match request.send(&mut session.conn, true).await {
            Ok(effect) => effects.push(effect),
            Err(error) => patience.pause(session, error).await?,
        }
    }
    Ok(effects)
}

/// Checks the requests, and then carries them out.
pub async fn change(session: &mut Session, requests: &[Request]) -> Result<Vec<Effect>> {
    let expected = preview(session, requests).await?;
    apply(session, requests, &expected).await
}

/// Carries out previewed requests, all or none, and grows the pool for them.
pub async fn apply(session: &mut Session, requests: &[Request], expected: &[Effect]) -> Result<Vec<Effect>> {
    let tables = tables_needed(session, expected).await?;
    if tables == 0 {
        return commit(session, requests, expected).await;
    }
    install::make_room(session, tables).await?;
    let effects = commit(session, requests, expected).await?;
    if let Err(error) = install::make_room(session, SPARE_TABLES).await {
        progress!("no spare ticket tables were added, so run seqdb migrate: {}", errors::describe_chain(&error));
    }
    Ok(effects)
}

pub async fn tables_needed(session: &mut Session, expected: &[Effect]) -> Result<usize> {
    let tables = expected
        .iter()
        .filter(|effect| effect.needs_table)
        .map(|effect| &effect.name_key)
        .collect::<BTreeSet<_>>()
        .len();
    let total = Pool::read(&mut session.conn).await?.used + tables;
    ensure!(
        total <= MAX_POOL_SIZE.into(),
        "that makes {total} standard and cached sequences, past the limit of {MAX_POOL_SIZE}: make some sparse or gapless"
    );
    Ok(tables)
}

/// As [`apply`], within the pool as it is.
pub async fn commit(session: &mut Session, requests: &[Request], expected: &[Effect]) -> Result<Vec<Effect>> {
    // Locking every definition first lets a blocked attempt give all of them back after a second.
    let definitions: BTreeSet<String> = (requests.iter().zip(expected))
        .filter(|(request, effect)| request.action != "setval_for" && effect.change != Change::Created)
        .map(|(_, effect)| format!("X'{}'", effect.name_key))
        .collect();
    let definitions = Vec::from_iter(definitions).join(", ");
    let mut patience = Patience::begin(session).await?;
    loop {
        match attempt(&mut session.conn, &definitions, requests).await {
            Ok(effects) => return Ok(effects),
            Err(error) => {
                let rolled_back = session.conn.query_drop("ROLLBACK").await;
                patience.pause(session, error).await?;
                rolled_back?;
            }
        }
    }
}

async fn attempt(conn: &mut Conn, definitions: &str, requests: &[Request]) -> Result<Vec<Effect>> {
    conn.query_drop("START TRANSACTION").await?;
    if !definitions.is_empty() {
        // A table scan would lock the other sequences too.
        let lock =
            format!("SELECT id FROM seq_definition FORCE INDEX (PRIMARY) WHERE name_key IN ({definitions}) FOR UPDATE");
        conn.query_drop(lock).await?;
    }
    let mut effects = Vec::new();
    for request in requests {
        effects.push(request.send(conn, false).await?);
    }
    conn.query_drop("COMMIT").await?;
    Ok(effects)
}

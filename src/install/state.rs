//! What is in the database under seqdb's names.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use mysql_async::Conn;
use mysql_async::prelude::Queryable;
use refinery::Migration;

use super::history;
use crate::connect::{Session, errors};
use crate::schema::{
    Dialect, HISTORY_TABLE, MAX_POOL_SIZE, MIN_POOL_SIZE, Release, SQL_MODE, STAMP_PREFIX, TICKET_TABLE_PREFIX,
};

/// The pool grows by this many tables at a time.
const POOL_STEP: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Table {
    Ours,
    View,
    Foreign,
}

pub struct StoredRoutine {
    pub comment: String,
    /// Hidden from most accounts but the definer.
    pub body: Option<String>,
    pub runs_as_definer: bool,
    /// It has seqdb's `sql_mode`, and is not marked deterministic.
    pub has_our_settings: bool,
    pub definer: String,
}

impl StoredRoutine {
    pub fn is_stamped(&self) -> bool {
        self.comment.starts_with(STAMP_PREFIX)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Pool {
    pub size: u16,
    pub used: usize,
}

impl Pool {
    pub async fn read(conn: &mut Conn) -> Result<Self> {
        let query = "SELECT pool_size, (SELECT COUNT(*) FROM seq_definition WHERE slot > 0) FROM seq_install";
        Ok(conn.query_first(query).await?.map(|(size, used)| Self { size, used }).unwrap_or_default())
    }

    /// The pool never shrinks.
    pub fn size_for(self, free_tables: usize) -> u16 {
        let wanted = self.used + free_tables;
        let grown = wanted.next_multiple_of(POOL_STEP).min(MAX_POOL_SIZE.into()) as u16;
        if wanted <= self.size.into() { self.size } else { grown }.max(MIN_POOL_SIZE)
    }
}

pub struct State {
    pub dialect: Dialect,
    pub tables: BTreeMap<String, Table>,
    /// By kind and name.
    pub routines: BTreeMap<(String, String), StoredRoutine>,
    /// Definers that no longer exist, or have lost their rights.
    pub broken_definers: BTreeSet<String>,
    pub history: Vec<Migration>,
    pub routines_version: u32,
    pub views_checksum: String,
    pub pool: Pool,
    pub has_saved_grants: bool,
}

impl State {
    pub async fn read(session: &mut Session, release: &Release) -> Result<Self> {
        let conn = &mut session.conn;
        let mut state = Self {
            dialect: session.server.dialect,
            tables: read_tables(conn).await?,
            routines: read_routines(conn).await?,
            broken_definers: BTreeSet::new(),
            history: Vec::new(),
            routines_version: 0,
            views_checksum: String::new(),
            pool: Pool::default(),
            has_saved_grants: false,
        };
        if state.is_installed() {
            state.history = history::read(conn).await?;
        }
        if ["seq_install", "seq_definition", "seq_saved_grant"].iter().all(|name| state.has_table(name)) {
            let query =
                "SELECT routines_version, views_checksum, EXISTS (SELECT 1 FROM seq_saved_grant) FROM seq_install";
            (state.routines_version, state.views_checksum, state.has_saved_grants) =
                conn.query_first(query).await?.unwrap_or_default();
            state.pool = Pool::read(conn).await?;
            state.find_broken_definers(conn, release).await?;
        }
        Ok(state)
    }

    pub fn refuse_if_newer(&self, release: &Release) -> Result<()> {
        ensure!(
            self.routines_version <= release.version
                && self.history.iter().all(|applied| applied.version() <= release.last_migration()),
            "a newer seqdb has upgraded this database, and this one ({}) leaves it alone: use the newer one",
            env!("CARGO_PKG_VERSION")
        );
        Ok(())
    }

    pub fn is_installed(&self) -> bool {
        self.has_table(HISTORY_TABLE)
    }

    pub fn has_table(&self, name: &str) -> bool {
        self.tables.get(name) == Some(&Table::Ours)
    }

    pub fn routine(&self, kind: &str, name: &str) -> Option<&StoredRoutine> {
        self.routines.get(&(kind.into(), name.into()))
    }

    /// Past the pool's size if a run was interrupted while it grew the pool.
    pub fn last_ticket_table(&self) -> u16 {
        (0..=MAX_POOL_SIZE).rfind(|slot| self.has_table(&format!("{TICKET_TABLE_PREFIX}{slot}"))).unwrap_or_default()
    }

    /// Few accounts may read the list of accounts, so this calls a function of each other definer.
    async fn find_broken_definers(&mut self, conn: &mut Conn, release: &Release) -> Result<()> {
        let mut tried: BTreeSet<String> = conn.query("SELECT CURRENT_USER()").await?.into_iter().collect();
        for function in release.routines_and_standbys(MIN_POOL_SIZE).iter().filter(|it| it.is_function()) {
            let Some(StoredRoutine { definer, .. }) = self.routine(function.kind, &function.name) else { continue };
            if tried.insert(definer.clone())
                && let Err(error) = conn.query_drop(function.call_with_nulls()).await
                && errors::refuses_account(&error, definer)
            {
                self.broken_definers.insert(definer.clone());
            }
        }
        Ok(())
    }
}

async fn read_tables(conn: &mut Conn) -> Result<BTreeMap<String, Table>> {
    let query = r"SELECT TABLE_NAME, TABLE_TYPE = 'VIEW', TABLE_COMMENT <=> 'seqdb' FROM information_schema.TABLES
        WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME LIKE 'seq\_%'";
    let tables = conn.query_map(query, |(name, is_view, is_ours)| match (is_view, is_ours) {
        (true, _) => (name, Table::View),
        (_, true) => (name, Table::Ours),
        _ => (name, Table::Foreign),
    });
    Ok(tables.await?.into_iter().collect())
}

async fn read_routines(conn: &mut Conn) -> Result<BTreeMap<(String, String), StoredRoutine>> {
    let query = format!(
        r"SELECT ROUTINE_TYPE, LOWER(ROUTINE_NAME), ROUTINE_COMMENT, ROUTINE_DEFINITION, SECURITY_TYPE = 'DEFINER',
            SQL_MODE = '{SQL_MODE}' AND IS_DETERMINISTIC = 'NO', DEFINER
          FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = DATABASE() AND ROUTINE_NAME LIKE 'seq\_%'"
    );
    let routines = conn.query_map(query, |(kind, name, comment, body, runs_as_definer, has_our_settings, definer)| {
        ((kind, name), StoredRoutine { comment, body, runs_as_definer, has_our_settings, definer })
    });
    Ok(routines.await?.into_iter().collect())
}

//! What is in the database under seqdb's names.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use mysql_async::prelude::Queryable;
use mysql_async::{Conn, Row};
use refinery::Migration;

use super::losses::Remains;
use super::views::Views;
use super::{catalog, history};
use crate::connect::{Session, errors};
use crate::schema::{
    Dialect, HISTORY_TABLE, MAX_POOL_SIZE, MIN_POOL_SIZE, OwnName, PAST_RELEASES, PastRelease, Release, STAMP_PREFIX,
    changes_in, ticket_table,
};

/// The pool grows by this many tables at a time.
const POOL_STEP: usize = 2;
const QUICK_POOL_SIZE: u16 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Table {
    /// With the number of changes of layout that it has had.
    Ours(usize),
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
        self.version().is_some()
    }

    /// The routines version in its stamp.
    pub fn version(&self) -> Option<u32> {
        self.comment.strip_prefix(STAMP_PREFIX)?.split(' ').next()?.parse().ok()
    }

    /// A routine that seqdb made, of which nothing more is known.
    pub fn stamped(comment: String, runs_as_definer: bool) -> Self {
        Self { comment, body: None, runs_as_definer, has_our_settings: true, definer: String::new() }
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

    /// Speaks up when the pool, which was `self`, has just grown past what is quick.
    pub async fn warn_if_outgrown(self, session: &mut Session) -> Result<()> {
        let size = Self::read(&mut session.conn).await?.size;
        if self.size <= QUICK_POOL_SIZE && size > QUICK_POOL_SIZE {
            progress!(
                "note: seq_nextval now opens {size} ticket tables on every call, and each costs it about 2% of its \
                 speed and 60 bytes of binary log. A sequence with a function of its own pays none of that: \
                 create it with --function, or with function = true in seqdb.toml"
            );
        }
        Ok(())
    }

    /// The pool never shrinks.
    pub fn size_for(self, free_tables: usize) -> u16 {
        let wanted = self.used + free_tables;
        let grown = wanted.next_multiple_of(POOL_STEP).min(MAX_POOL_SIZE.into()) as u16;
        if wanted <= self.size.into() { self.size } else { grown }.max(MIN_POOL_SIZE)
    }
}

#[derive(Default)]
pub struct State {
    pub dialect: Dialect,
    pub tables: BTreeMap<String, Table>,
    /// By kind and name.
    pub routines: BTreeMap<(String, String), StoredRoutine>,
    /// Definers that no longer exist, or have lost their rights.
    pub broken_definers: BTreeSet<String>,
    pub history: Vec<Migration>,
    pub routines_version: u32,
    /// The last version whose upgrade has finished.
    pub tables_version: i32,
    /// How often sequences have been created, altered or dropped, if that is known.
    pub changes: Option<i64>,
    pub views: Views,
    /// Tables that lack rows which can be made again.
    pub unfilled: BTreeSet<&'static str>,
    pub remains: Remains,
    pub pool: Pool,
    /// The last ticket table that a sequence has.
    pub last_slot: u16,
    /// The sequences that have functions of their own.
    pub own: BTreeSet<OwnName>,
    pub has_saved_grants: bool,
}

impl State {
    pub async fn read(session: &mut Session, release: &Release) -> Result<Self> {
        let routines = read_routines(session).await?;
        let conn = &mut session.conn;
        let mut state =
            Self { dialect: session.server.dialect, tables: read_tables(conn).await?, routines, ..Self::default() };
        if state.has_table(HISTORY_TABLE) {
            state.history = history::read(conn).await?;
        }
        let mut views_checksum = String::new();
        // The columns differ between versions.
        if state.has_table("seq_install")
            && let Some(row) = conn.query_first::<Row, _>("SELECT * FROM seq_install").await?
        {
            state.routines_version = row.get("routines_version").unwrap_or_default();
            state.tables_version = row.get("tables_version").unwrap_or_default();
            state.pool.size = row.get("pool_size").unwrap_or_default();
            state.changes = row.get("changes");
            views_checksum = row.get("views_checksum").unwrap_or_default();
        }
        // Nothing more is known of a newer layout.
        if state.refuse_if_newer(release).is_err() {
            return Ok(state);
        }
        state.views = Views::read(conn, &views_checksum).await?;
        if state.has_table("seq_definition") {
            state.own = own_names(conn).await?;
            let query = "SELECT COUNT(*), IFNULL(MAX(slot), 0) FROM seq_definition WHERE slot > 0";
            (state.pool.used, state.last_slot) = conn.query_first(query).await?.unwrap_or_default();
        }
        state.remains = Remains::read(conn, &state).await?;
        state.has_saved_grants = holds(conn, "EXISTS (SELECT 1 FROM seq_saved_grant)").await?;
        for table in &release.tables {
            if let Some(refill) = &table.refill
                && holds(conn, refill.is_needed).await?
            {
                state.unfilled.insert(table.name);
            }
        }
        state.find_broken_definers(conn, release).await?;
        Ok(state)
    }

    /// What a script takes to be there: a past release's install, or else this one's with a smaller pool.
    pub fn assumed(release: &Release, past: Option<&PastRelease>) -> Self {
        let tables_version = past.map_or(release.last_migration(), |past| past.tables_version);
        let routines_version = past.map_or(release.version, |past| past.routines_version);
        let routines: Vec<(&str, String)> = match past {
            Some(past) => past.routines().map(|(kind, name)| (kind, name.into())).collect(),
            None => release.routines_and_standbys(MIN_POOL_SIZE).into_iter().map(|it| (it.kind, it.name)).collect(),
        };
        let stored = |(kind, name): (&str, String)| {
            let stamp = format!("{STAMP_PREFIX}{routines_version}");
            ((kind.into(), name), StoredRoutine::stamped(stamp, kind == "FUNCTION"))
        };
        let tables = release.tables.iter().filter(|table| table.since <= tables_version);
        let migrations = release.upgrades.iter().map(|upgrade| upgrade.expand.clone());
        Self {
            tables: tables.map(|table| (table.name.into(), Table::Ours(0))).collect(),
            routines: routines.into_iter().map(stored).collect(),
            history: migrations.filter(|migration| migration.version() <= tables_version).collect(),
            routines_version,
            tables_version,
            ..Self::default()
        }
    }

    pub fn refuse_if_newer(&self, release: &Release) -> Result<()> {
        ensure!(
            self.newest_version() <= release.version
                && self.history.iter().all(|applied| applied.version() <= release.last_migration()),
            "a newer seqdb has upgraded this database, and this one ({}) leaves it alone: use the newer one",
            env!("CARGO_PKG_VERSION")
        );
        Ok(())
    }

    /// Something of seqdb's is here.
    pub fn is_installed(&self) -> bool {
        self.views.are_ours
            || self.tables.values().any(|table| matches!(table, Table::Ours(_)))
            || self.routines.values().any(StoredRoutine::is_stamped)
    }

    /// The kind and name of each routine that the installed version has. seqdb installs only where its
    /// names are free, so these are its own even if someone has edited the stamp away.
    pub fn own_routines(&self, release: &Release) -> BTreeSet<(String, String)> {
        let is_current = self.newest_version() >= release.version
            || self.history.last().is_some_and(|last| last.version() >= release.last_migration());
        let past = PAST_RELEASES.iter().find(|past| past.routines_version >= self.newest_version());
        match past.filter(|_| !is_current) {
            _ if !self.is_installed() => BTreeSet::new(),
            Some(past) => past.routines().map(|(kind, name)| (kind.into(), name.into())).collect(),
            None => {
                let shared =
                    release.routines_and_standbys(MIN_POOL_SIZE).into_iter().map(|it| (it.kind.into(), it.name));
                let own = self.own.iter().cloned().chain(self.own_tables());
                let own = own.flat_map(|name| [name.next_function(), name.range_function()]);
                shared.chain(own.map(|name| ("FUNCTION".into(), name))).collect()
            }
        }
    }

    fn newest_version(&self) -> u32 {
        self.routines.values().filter_map(StoredRoutine::version).fold(self.routines_version, u32::max)
    }

    pub fn has_table(&self, name: &str) -> bool {
        matches!(self.tables.get(name), Some(Table::Ours(_)))
    }

    pub fn routine(&self, kind: &str, name: &str) -> Option<&StoredRoutine> {
        self.routines.get(&(kind.into(), name.into()))
    }

    /// Past the pool's size if a run was interrupted while it grew the pool.
    pub fn last_ticket_table(&self) -> u16 {
        (0..=MAX_POOL_SIZE).rfind(|slot| self.has_table(&ticket_table(*slot))).unwrap_or_default()
    }

    /// The names for which there is a table, with or without a sequence.
    pub fn own_tables(&self) -> impl Iterator<Item = OwnName> {
        self.tables.keys().filter(|table| self.has_table(table)).filter_map(|table| OwnName::of_table(table))
    }

    /// Few accounts may read the list of accounts, so this calls a function of each other definer.
    async fn find_broken_definers(&mut self, conn: &mut Conn, release: &Release) -> Result<()> {
        let mut tried: BTreeSet<String> = conn.query("SELECT CURRENT_USER()").await?.into_iter().collect();
        let shared = release.routines_and_standbys(MIN_POOL_SIZE).into_iter().filter(|it| it.is_function());
        let shared = shared.map(|function| (function.name.clone(), function.call_with_nulls()));
        let own =
            self.own.iter().map(OwnName::range_function).map(|name| (name.clone(), format!("SELECT {name}(NULL)")));
        for (function, call) in Vec::from_iter(shared.chain(own)) {
            let Some(StoredRoutine { definer, .. }) = self.routine("FUNCTION", &function) else { continue };
            if tried.insert(definer.clone())
                && let Err(error) = conn.query_drop(call).await
                && errors::refuses_account(&error, definer)
            {
                self.broken_definers.insert(definer.clone());
            }
        }
        Ok(())
    }
}

pub async fn own_names(conn: &mut Conn) -> Result<BTreeSet<OwnName>> {
    let names: Vec<String> = conn.query("SELECT name_key FROM seq_definition WHERE slot = -1").await?;
    Ok(names.iter().filter_map(|name| OwnName::new(name)).collect())
}

/// False if a table that the condition reads is missing, or is not seqdb's.
async fn holds(conn: &mut Conn, condition: &str) -> Result<bool> {
    const UNKNOWN_COLUMN_OR_TABLE: [Option<u16>; 2] = [Some(1054), Some(1146)];
    match conn.query_first(format!("SELECT {condition}")).await {
        Err(error) if UNKNOWN_COLUMN_OR_TABLE.contains(&errors::code(&error)) => Ok(false),
        answer => Ok(answer? == Some(true)),
    }
}

async fn read_tables(conn: &mut Conn) -> Result<BTreeMap<String, Table>> {
    let query = r"SELECT TABLE_NAME, TABLE_TYPE = 'VIEW', IFNULL(TABLE_COMMENT, '') FROM information_schema.TABLES
        WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME LIKE 'seq\_%'";
    let tables = conn.query_map(query, |(name, is_view, comment): (String, bool, String)| match is_view {
        true => (name, Table::View),
        false => (name, changes_in(&comment).map_or(Table::Foreign, Table::Ours)),
    });
    Ok(tables.await?.into_iter().collect())
}

async fn read_routines(session: &mut Session) -> Result<BTreeMap<(String, String), StoredRoutine>> {
    let stored = |catalog::Entry { kind, name, comment, definer, body, runs_as_definer, has_our_settings, .. }| {
        ((kind, name.to_lowercase()), StoredRoutine { comment, body, runs_as_definer, has_our_settings, definer })
    };
    Ok(catalog::routines(session).await?.into_iter().map(stored).filter(|(key, _)| key.1.starts_with("seq_")).collect())
}

//! Renders the SQL that seqdb installs. Settings in, text out: no I/O.

mod dialect;
mod layout;
mod options;
mod own;
mod routine;
mod tables;
mod templates;
mod upgrades;

use std::collections::BTreeSet;

use sha2::{Digest, Sha256};

pub use dialect::Dialect;
pub use layout::split_statements;
pub use options::{AuditedTable, Day, Json, OPTIONS, OptionSpec, OptionType, Options};
pub use own::OwnName;
pub use routine::{Role, Routine, STAMP_PREFIX, or_replace};
pub use tables::{Table, Tickets, changes_in};
pub use templates::name_key_expression;
pub(crate) use templates::render;
pub use upgrades::{PAST_RELEASES, PastRelease, Upgrade};

/// Raise this with any change to a released routine or view: an older binary leaves newer ones alone.
const ROUTINES_VERSION: u32 = 2;

/// Routines keep the mode that they were created under.
pub const SQL_MODE: &str = "STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION";

/// The name of the user lock that makes installs of one database take turns.
pub const INSTALL_LOCK: &str = "CONCAT('seqdb_', LEFT(SHA2(IFNULL(DATABASE(), ''), 256), 32))";

pub const HISTORY_TABLE: &str = "seq_migration";
pub const VIEW_NAMES: [&str; 2] = ["seq_sequences", "seq_counters"];

/// The pool is the ticket tables from 1 up. Sparse sequences share table 0.
/// Every table costs every call about 2%, so the pool is kept small.
pub const MIN_POOL_SIZE: u16 = 4;
/// Larger, since a script cannot grow the pool as sequences are created.
pub const SCRIPT_POOL_SIZE: u16 = 8;
pub const MAX_POOL_SIZE: u16 = 256;

/// How many user variables the own functions share for `seq_currval`.
const OWN_PAGES: u32 = 16;
/// The bits of a ticket that count within its era.
const ERA_BITS: u32 = 48;

/// Everything that one version of seqdb installs.
#[derive(Clone)]
pub struct Release {
    pub version: u32,
    pub tables: Vec<Table>,
    pub tickets: Tickets,
    /// One for each tables version.
    pub upgrades: Vec<Upgrade>,
    /// The routines for a pool size, in the order in which an upgrade switches them.
    pub routines: fn(u16) -> Vec<Routine>,
}

impl Release {
    pub fn current() -> Self {
        Self {
            version: ROUTINES_VERSION,
            tables: tables::tables(),
            tickets: Tickets::current(),
            upgrades: upgrades::upgrades(),
            routines: templates::routines,
        }
    }

    pub fn views(&self, pool_size: u16, own: &BTreeSet<OwnName>) -> Vec<String> {
        templates::views(ticket_tables(pool_size, own))
    }

    pub fn last_migration(&self) -> i32 {
        self.upgrades.last().map_or(0, |upgrade| upgrade.expand.version())
    }

    pub fn summary(&self, pool_size: u16) -> String {
        let checksum = checksum((self.routines)(pool_size).iter().map(Routine::checksum));
        let (tables, routines) = (self.last_migration(), self.version);
        format!("tables version {tables}, routines version {routines} (checksum {checksum}), pool of {pool_size}")
    }

    /// The name of every table, view and routine.
    pub fn object_names(&self, pool_size: u16) -> Vec<String> {
        let mut names: Vec<String> = self.tables.iter().map(|table| table.name.into()).collect();
        names.extend((0..=pool_size).map(ticket_table));
        names.extend(VIEW_NAMES.map(String::from));
        names.extend(self.routines_and_standbys(MIN_POOL_SIZE).into_iter().map(|routine| routine.name));
        names
    }

    pub fn routines_and_standbys(&self, pool_size: u16) -> Vec<Routine> {
        let with_standby = |routine: Routine| {
            let standby = (routine.role == Role::Inner).then(|| routine.empty_standby());
            std::iter::once(routine).chain(standby)
        };
        (self.routines)(pool_size).into_iter().flat_map(with_standby).collect()
    }

    /// What an application calls.
    pub fn drawing_functions(&self) -> Vec<String> {
        let routines = (self.routines)(MIN_POOL_SIZE).into_iter();
        routines.filter(|it| it.role == Role::Public && it.is_function()).map(|it| it.name).collect()
    }

    /// Runs before any routine is replaced, so that an older binary does not undo half an upgrade.
    pub fn record_version(&self) -> String {
        format!("UPDATE seq_install SET routines_version = {} WHERE id = 1", self.version)
    }

    pub fn views_checksum(&self, pool_size: u16, own: &BTreeSet<OwnName>) -> String {
        checksum(self.views(pool_size, own))
    }
}

pub fn ticket_table(slot: u16) -> String {
    format!("seq_ticket_{slot}")
}

pub fn ticket_tables(pool_size: u16, own: &BTreeSet<OwnName>) -> Vec<String> {
    (0..=pool_size).map(ticket_table).chain(own.iter().map(OwnName::table)).collect()
}

/// Leaves out comment lines and layout, so that rewording or indenting a template replaces nothing.
fn checksum(parts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut digest = Sha256::new();
    for part in parts {
        let code = part.as_ref().lines().filter(|line| !line.trim_start().starts_with("-- "));
        code.flat_map(str::split_whitespace).for_each(|word| digest.update(format!("{word} ")));
    }
    hex::encode(&digest.finalize()[..6])
}

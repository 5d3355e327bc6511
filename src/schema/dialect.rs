//! The templates mark what differs between servers with executable comments, so that one script
//! suits them all.

use std::sync::LazyLock;

use regex::{Captures, Regex};

static EXECUTABLE_COMMENT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?s)/\*(M?)!([0-9]*)(.*?)\*/").expect("a valid pattern"));

/// What clients and servers may add or drop without changing a routine. `information_schema` also
/// undoubles quotes.
static LAYOUT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?s)-- [^\n]*|/\*.*?\*/|[ \t\r\n']+").expect("a valid pattern"));

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    MySql,
    /// `innodb_snapshot_isolation` came to each series in a different patch release.
    MariaDb { has_snapshot_isolation: bool },
}

impl Dialect {
    /// A script can tell what MariaDB has only by its version. The tool has asked the server.
    pub fn adapt(self, sql: String) -> String {
        if self == Self::MySql { sql } else { self.resolve(&sql) }
    }

    /// The same server after an upgrade, or before one.
    pub fn other_patch_release(self) -> Self {
        match self {
            Self::MySql => self,
            Self::MariaDb { has_snapshot_isolation } => {
                Self::MariaDb { has_snapshot_isolation: !has_snapshot_isolation }
            }
        }
    }

    /// The SQL as this server runs it.
    pub fn resolve(self, sql: &str) -> String {
        let resolved = EXECUTABLE_COMMENT.replace_all(sql, |comment: &Captures| {
            let (_, [for_mariadb, version, text]) = comment.extract();
            let applies = match self {
                Self::MySql => for_mariadb.is_empty(),
                Self::MariaDb { has_snapshot_isolation } => {
                    !for_mariadb.is_empty() && (version.is_empty() || has_snapshot_isolation)
                }
            };
            if applies { text.to_owned() } else { String::new() }
        });
        resolved.into_owned()
    }

    pub fn same_body(self, installed: &str, rendered: &str) -> bool {
        let essence = |sql| LAYOUT.replace_all(&self.resolve(sql), "").trim_end_matches(';').to_owned();
        essence(installed) == essence(rendered)
    }
}

//! The table and the two functions of a sequence that has its own.

use super::templates::render;
use super::{OWN_PAGES, Role, Routine};

const TABLE_PREFIX: &str = "seq_own_";
const LONGEST_NAME: usize = 50;

/// A sequence's name in lower case. It is known to be safe within an identifier.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct OwnName(String);

impl OwnName {
    pub fn new(name: &str) -> Option<Self> {
        let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        (is_plain && (1..=LONGEST_NAME).contains(&name.len())).then(|| Self(name.to_ascii_lowercase()))
    }

    pub fn of_table(table: &str) -> Option<Self> {
        Self::new(table.strip_prefix(TABLE_PREFIX)?)
    }

    pub fn table(&self) -> String {
        format!("{TABLE_PREFIX}{}", self.0)
    }

    pub fn next_function(&self) -> String {
        format!("seq_next_{}", self.0)
    }

    pub fn range_function(&self) -> String {
        format!("seq_range_{}", self.0)
    }

    pub fn objects(&self) -> [String; 3] {
        [self.table(), self.next_function(), self.range_function()]
    }

    /// A standard sequence has both too, so that a change of `cache` needs no new function.
    pub fn functions(&self) -> [Routine; 2] {
        let page = self.0.bytes().fold(0, |hash, byte| (hash * 31 + u32::from(byte)) % OWN_PAGES);
        [false, true].map(|ranged| {
            let (name, table) = (self.0.clone(), self.table());
            let sql =
                render!("routines/public/own.sql", name: String = name, table: String = table, page: u32 = page, ranged: bool = ranged);
            Routine::parse(Role::Public, &sql)
        })
    }
}

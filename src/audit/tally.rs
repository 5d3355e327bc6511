//! The values of a table, in one bitmap for each key and period.

use std::collections::HashMap;

use roaring::RoaringTreemap;
use serde::Serialize;

use super::reader::{Cells, Entry, Fault};
use crate::document::Period;

pub const MOST_LISTED: usize = 1000;

/// Maps a sequence's values to numbers that rise as it counts, whichever way that is.
#[derive(Clone, Copy)]
pub struct Order(u64);

impl Order {
    pub fn of(increment: i64) -> Self {
        Self(if increment > 0 { 1 << 63 } else { !(1 << 63) })
    }

    pub fn rank(self, value: i64) -> u64 {
        value as u64 ^ self.0
    }

    pub fn value(self, rank: u64) -> i64 {
        (rank ^ self.0) as i64
    }
}

#[derive(Default)]
pub struct Ranks {
    pub seen: RoaringTreemap,
    pub repeated: RoaringTreemap,
}

impl Ranks {
    pub fn merge(&mut self, other: Self) {
        self.repeated |= (&self.seen & &other.seen) | other.repeated;
        self.seen |= other.seen;
    }
}

#[derive(Serialize)]
pub struct Misfit {
    pub value: String,
    pub fault: Fault,
}

#[derive(Default, Serialize)]
pub struct Misfits {
    pub count: u64,
    pub first: Vec<Misfit>,
}

pub struct Tally {
    order: Order,
    /// As the table spells them.
    pub keys: Vec<String>,
    key_indexes: HashMap<String, usize>,
    pub counters: HashMap<(usize, Period), Ranks>,
    pub misfits: Misfits,
}

impl Tally {
    pub fn new(order: Order) -> Self {
        Self { order, keys: vec![], key_indexes: HashMap::new(), counters: HashMap::new(), misfits: Misfits::default() }
    }

    pub fn add(&mut self, cells: Cells, entry: Result<Entry, Fault>) {
        match entry {
            Ok(Entry { key, period, value }) => {
                let (key, rank) = (self.index_of(key), self.order.rank(value));
                let ranks = self.counters.entry((key, period)).or_default();
                if !ranks.seen.insert(rank) {
                    ranks.repeated.insert(rank);
                }
            }
            Err(fault) => {
                self.misfits.count += 1;
                if self.misfits.first.len() < MOST_LISTED {
                    let value = String::from_utf8_lossy(cells.value).chars().take(200).collect();
                    self.misfits.first.push(Misfit { value, fault });
                }
            }
        }
    }

    fn index_of(&mut self, key: &str) -> usize {
        self.key_indexes.get(key).copied().unwrap_or_else(|| {
            self.key_indexes.insert(key.into(), self.keys.len());
            self.keys.push(key.into());
            self.keys.len() - 1
        })
    }
}

//! Counts how often each value has come, in about a bit a value where they are evenly spaced.

use std::collections::{HashMap, HashSet};

use roaring::RoaringTreemap;

use super::{Kind, Rules};

/// A prime, so that ids with fixed low bits spread evenly.
const SHARDS: usize = 31;

pub struct Tally {
    increment: i64,
    /// How many steps from the anchor a value may lie and still go in `spaced`.
    reach: u64,
    anchor: Option<i64>,
    spaced: RoaringTreemap,
    /// In shards, because a table that grows holds its old memory and its new at once.
    scattered: [HashSet<i64>; SHARDS],
    /// Appearances after the first, which only a cycling counter is allowed.
    repeats: HashMap<i64, u64>,
}

impl Tally {
    pub fn new(rules: &Rules) -> Self {
        // Hashes and random ids would each cost a bitmap of their own.
        let is_foreign = rules.kind == Kind::Foreign;
        Self {
            increment: rules.increment,
            reach: if is_foreign { u32::MAX.into() } else { i64::MAX as u64 / 2 },
            anchor: (!is_foreign).then_some(rules.start),
            spaced: RoaringTreemap::new(),
            scattered: Default::default(),
            repeats: HashMap::new(),
        }
    }

    pub fn appearances(&self, value: i64) -> u64 {
        let is_known = match self.index(value) {
            Some(at) => self.spaced.contains(at),
            None => self.scattered[shard(value)].contains(&value),
        };
        if is_known { 1 + self.repeats.get(&value).unwrap_or(&0) } else { 0 }
    }

    /// Adds a range. Gives how many of its values have now come more than `allowed` times.
    pub fn add(&mut self, first: i64, count: u32, allowed: u64) -> u64 {
        self.anchor.get_or_insert(first);
        let increment = i128::from(self.increment);
        let nth = |steps: u32| i64::try_from(i128::from(first) + i128::from(steps) * increment).ok();
        if count > 1
            && allowed == 1
            && let (Some(from), Some(to)) = (self.index(first), nth(count - 1).and_then(|last| self.index(last)))
        {
            return u64::from(count) - self.spaced.insert_range(from..=to);
        }
        (0..count).map_while(nth).filter(|&value| !self.add_one(value, allowed)).count() as u64
    }

    /// How many steps from the anchor to `last` have never come, and the first of them.
    pub fn missing_up_to(&self, last: i64) -> Option<(u64, i64)> {
        let anchor = self.anchor?;
        let steps = (i128::from(last) - i128::from(anchor)) / i128::from(self.increment);
        let steps = u64::try_from(steps).ok()?.min(self.reach - 1);
        let present = self.spaced.rank(self.reach + steps) - self.spaced.rank(self.reach - 1);
        if present > steps {
            return None;
        }
        let first = (0..=steps).find(|step| !self.spaced.contains(self.reach + step))?;
        Some((steps + 1 - present, (i128::from(anchor) + i128::from(first) * i128::from(self.increment)) as i64))
    }

    fn add_one(&mut self, value: i64, allowed: u64) -> bool {
        let is_new = match self.index(value) {
            Some(at) => self.spaced.insert(at),
            None => self.scattered[shard(value)].insert(value),
        };
        if is_new || allowed == 1 {
            return is_new;
        }
        let repeats = self.repeats.entry(value).or_default();
        *repeats += 1;
        *repeats < allowed
    }

    fn index(&self, value: i64) -> Option<u64> {
        let distance = i128::from(value) - i128::from(self.anchor?);
        let (steps, rest) = (distance / i128::from(self.increment), distance % i128::from(self.increment));
        (rest == 0 && steps.unsigned_abs() < self.reach.into()).then(|| (steps + i128::from(self.reach)) as u64)
    }
}

fn shard(value: i64) -> usize {
    value.rem_euclid(SHARDS as i64) as usize
}

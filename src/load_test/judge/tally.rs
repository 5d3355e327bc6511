//! Counts how often each value has come, in a few bits a value where they are evenly spaced.

use std::collections::{BTreeSet, HashMap};

use roaring::RoaringTreemap;

use super::{Kind, Rules};

pub struct Tally {
    increment: i64,
    is_foreign: bool,
    first: Option<i64>,
    /// By remainder: a cycling counter's later laps need not be in step with its first.
    grids: HashMap<u64, Grid>,
    /// A tree, because a hash table that grows holds its old memory and its new at once.
    scattered: BTreeSet<i64>,
}

/// Values that are whole increments apart, each known by its step.
#[derive(Default)]
struct Grid {
    seen: RoaringTreemap,
    /// Appearances after the first, in binary: a bitmap for each digit, the lowest first.
    repeats: Vec<RoaringTreemap>,
}

impl Tally {
    pub fn new(rules: &Rules) -> Self {
        Self {
            increment: rules.increment,
            is_foreign: rules.kind == Kind::Foreign,
            first: None,
            grids: HashMap::new(),
            scattered: Default::default(),
        }
    }

    pub fn appearances(&self, value: i64) -> u64 {
        if self.is_scattered(value) {
            return self.scattered.contains(&value).into();
        }
        let (remainder, step) = self.place(value);
        self.grids.get(&remainder).map_or(0, |grid| grid.appearances(step))
    }

    /// Adds a range. Gives how many of its values have now come more than `allowed` times.
    pub fn add(&mut self, first: i64, count: u32, allowed: u64) -> u64 {
        self.first.get_or_insert(first);
        if self.is_scattered(first) {
            return (!self.scattered.insert(first)).into();
        }
        let (remainder, step) = self.place(first);
        let (grid, last) = (self.grids.entry(remainder).or_default(), step.saturating_add(u64::from(count) - 1));
        if count > 1 && allowed == 1 {
            return last - step + 1 - grid.seen.insert_range(step..=last);
        }
        (step..=last).filter(|&step| !grid.add(step, allowed)).count() as u64
    }

    /// How many values from `start` to `last` have never come, and the first of them.
    pub fn missing(&self, start: i64, last: i64) -> Option<(u64, i64)> {
        let ((remainder, from), (_, to)) = (self.place(start), self.place(last));
        let none = RoaringTreemap::new();
        let seen = self.grids.get(&remainder).map_or(&none, |grid| &grid.seen);
        let steps = to.checked_sub(from)?;
        let present = seen.rank(to) - seen.rank(from) + u64::from(seen.contains(from));
        let missing = steps.checked_sub(present)?.saturating_add(1);
        let first = (0..=steps).find(|step| !seen.contains(from + step))?;
        Some((missing, (i128::from(start) + i128::from(first) * i128::from(self.increment)) as i64))
    }

    /// Hashes and random ids would each cost a bitmap of their own. They come one at a time, and never cycle.
    fn is_scattered(&self, value: i64) -> bool {
        self.is_foreign && self.first.is_some_and(|first| first.abs_diff(value) > u32::MAX.into())
    }

    /// The value's grid and its step, which grows as the counter moves on.
    fn place(&self, value: i64) -> (u64, u64) {
        let distance = value.abs_diff(if self.increment > 0 { i64::MIN } else { i64::MAX });
        (distance % self.increment.unsigned_abs(), distance / self.increment.unsigned_abs())
    }
}

impl Grid {
    fn appearances(&self, step: u64) -> u64 {
        let repeats = self.repeats.iter().rfold(0, |sum, digit| sum * 2 + u64::from(digit.contains(step)));
        u64::from(self.seen.contains(step)) + repeats
    }

    /// Whether the value has still come no more than `allowed` times.
    fn add(&mut self, step: u64, allowed: u64) -> bool {
        if self.seen.insert(step) {
            return true;
        }
        for digit in 0.. {
            if digit == self.repeats.len() {
                self.repeats.push(RoaringTreemap::new());
            }
            if !self.repeats[digit].remove(step) {
                self.repeats[digit].insert(step);
                break;
            }
        }
        self.appearances(step) <= allowed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn later_laps_are_counted_in_a_few_bits_a_value() {
        let mut tally = Tally::new(&Rules { start: i64::MAX - 1, increment: 3, ..Rules::of(Kind::Standard) });
        assert_eq!(tally.add(i64::MAX - 1, 1, 5), 0);
        assert_eq!([(); 6].map(|()| tally.add(1, 40_000, 5)), [0, 0, 0, 0, 0, 40_000]);
        assert_eq!([1, 2, 4, i64::MAX - 1].map(|value| tally.appearances(value)), [6, 0, 6, 1]);

        let bitmaps = tally.grids.values().flat_map(|grid| grid.repeats.iter().chain([&grid.seen]));
        assert!(bitmaps.map(RoaringTreemap::serialized_size).sum::<usize>() < 80_000);
        assert!(tally.scattered.is_empty());
    }
}

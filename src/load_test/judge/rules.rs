//! What one counter promises.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// In order across connections.
    Standard,
    /// In order within a connection.
    Cached,
    /// In commit order and without gaps. A value that is rolled back is issued again.
    Gapless,
    /// Somebody else's generator: only that no committed value comes twice.
    Foreign,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rules {
    pub kind: Kind,
    /// The next value when the run begins.
    pub start: i64,
    pub min: i64,
    pub max: i64,
    pub increment: i64,
    pub cycles: bool,
    pub cache: u32,
    /// Order and row locks do not span primaries, and their tickets skip.
    pub has_many_primaries: bool,
}

impl Rules {
    /// Counts from 1, and has no end to speak of.
    pub fn of(kind: Kind) -> Self {
        let min = if kind == Kind::Foreign { i64::MIN } else { 1 };
        Self { kind, start: 1, min, max: i64::MAX, increment: 1, cycles: false, cache: 1, has_many_primaries: false }
    }

    /// Whether a value is gone for good once drawn, even if its transaction rolls back.
    pub fn spends_values(&self) -> bool {
        matches!(self.kind, Kind::Standard | Kind::Cached) && !self.has_many_primaries
    }

    pub fn keeps_order(&self) -> bool {
        self.kind != Kind::Foreign && !self.has_many_primaries
    }

    /// Grows as the counter moves on, whichever way it counts.
    pub fn progress(&self, value: i128) -> i128 {
        value * i128::from(self.increment.signum())
    }

    pub fn last_of_range(&self, first: i64, count: u32) -> i128 {
        i128::from(first) + i128::from(count - 1) * i128::from(self.increment)
    }

    pub fn is_within_bounds(&self, value: i128) -> bool {
        (self.min.into()..=self.max.into()).contains(&value)
    }

    /// Later laps count from the bound, which need not be a whole number of steps from the start.
    pub fn is_on_increment(&self, value: i64) -> bool {
        let is_in_step_with = |other: i64| value.abs_diff(other).is_multiple_of(self.increment.unsigned_abs());
        is_in_step_with(self.start) || self.cycles && is_in_step_with(self.origin())
    }

    /// Whether the counter can have passed its end, after using up at most `used` values.
    pub fn may_have_wrapped(&self, used: u64) -> bool {
        self.cycles && u128::from(used) > self.values_from(self.start)
    }

    /// How often one value can have come, after the counter has used up at most `used` values.
    pub fn most_appearances(&self, used: u64) -> u64 {
        match (self.cycles, self.has_many_primaries) {
            (false, _) => 1,
            (true, true) => u64::MAX,
            (true, false) => u128::from(used).div_ceil(self.values_from(self.origin())).max(1) as u64,
        }
    }

    fn origin(&self) -> i64 {
        if self.increment > 0 { self.min } else { self.max }
    }

    fn values_from(&self, first: i64) -> u128 {
        let end = if self.increment > 0 { self.max } else { self.min };
        u128::from(end.abs_diff(first) / self.increment.unsigned_abs()) + 1
    }
}

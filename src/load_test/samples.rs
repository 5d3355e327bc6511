//! Call times, kept in a fixed amount of memory however long the run.

use std::time::Duration;

use hdrhistogram::Histogram;
use serde::Serialize;

const MOST_INTERVALS: usize = 120;

#[derive(Clone)]
pub struct Samples {
    microseconds: Histogram<u64>,
    values: u64,
    /// How long the load that they come from took.
    pub elapsed: Duration,
}

#[derive(Clone, Debug, Serialize)]
pub struct Speed {
    pub calls: u64,
    pub values: u64,
    pub calls_per_second: f64,
    pub values_per_second: f64,
    pub latency_ms: Latency,
}

#[derive(Clone, Debug, Serialize)]
pub struct Latency {
    pub p50: f64,
    pub p90: f64,
    pub p99: f64,
    pub p999: f64,
    pub max: f64,
}

impl Default for Samples {
    fn default() -> Self {
        const HOUR: u64 = 3_600_000_000;
        Self {
            microseconds: Histogram::new_with_max(HOUR, 2).expect("valid bounds"),
            values: 0,
            elapsed: Duration::ZERO,
        }
    }
}

impl Samples {
    pub fn record(&mut self, time: Duration, values: u64) {
        self.microseconds.saturating_record(time.as_micros() as u64);
        self.values += values;
    }

    /// Adds the calls of a later load.
    pub fn append(&mut self, later: &Self) {
        self.microseconds += &later.microseconds;
        self.values += later.values;
        self.elapsed += later.elapsed;
    }

    pub fn speed(&self) -> Speed {
        let calls = self.microseconds.len();
        let rate = |count: u64| if count == 0 { 0.0 } else { count as f64 / self.elapsed.as_secs_f64() };
        let at = |quantile| self.microseconds.value_at_quantile(quantile) as f64 / 1000.0;
        Speed {
            calls,
            values: self.values,
            calls_per_second: rate(calls),
            values_per_second: rate(self.values),
            latency_ms: Latency { p50: at(0.5), p90: at(0.9), p99: at(0.99), p999: at(0.999), max: at(1.0) },
        }
    }
}

/// Calls over time. Its intervals widen as the run goes on.
pub struct Timeline {
    width: Duration,
    /// The calls that ended in each interval, and the time they took.
    intervals: Vec<(u64, Duration)>,
}

#[derive(Debug, Serialize)]
pub struct Interval {
    pub until_second: f64,
    pub calls_per_second: f64,
    pub mean_latency_ms: f64,
}

impl Default for Timeline {
    fn default() -> Self {
        Self { width: Duration::from_millis(125), intervals: Vec::new() }
    }
}

impl Timeline {
    pub fn record(&mut self, since_start: Duration, time: Duration) {
        let (calls, total_time) = self.interval_at(since_start);
        *calls += 1;
        *total_time += time;
    }

    /// Leaves out the last interval, which the end of the run cut short.
    pub fn finish(mut self, elapsed: Duration) -> Vec<Interval> {
        self.interval_at(elapsed);
        self.intervals.pop();
        let seconds = self.width.as_secs_f64();
        let describe = |(number, (calls, time)): (u32, (u64, Duration))| Interval {
            until_second: f64::from(number) * seconds,
            calls_per_second: calls as f64 / seconds,
            mean_latency_ms: time.as_secs_f64() * 1000.0 / calls.max(1) as f64,
        };
        (1..).zip(self.intervals).map(describe).collect()
    }

    fn interval_at(&mut self, since_start: Duration) -> &mut (u64, Duration) {
        while since_start >= self.width * MOST_INTERVALS as u32 {
            self.width *= 2;
            let join = |pair: &[(u64, Duration)]| (pair.iter().map(|it| it.0).sum(), pair.iter().map(|it| it.1).sum());
            self.intervals = self.intervals.chunks(2).map(join).collect();
        }
        let place = since_start.div_duration_f64(self.width) as usize;
        self.intervals.resize(self.intervals.len().max(place + 1), Default::default());
        &mut self.intervals[place]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_and_rates_cover_merged_samples() {
        let (mut fast, mut slow) = (Samples::default(), Samples::default());
        (0..95).for_each(|_| fast.record(Duration::from_micros(100), 1));
        (0..5).for_each(|_| slow.record(Duration::from_micros(200), 21));
        (fast.elapsed, slow.elapsed) = (Duration::from_secs(1), Duration::from_secs(1));
        fast.append(&slow);
        let speed = fast.speed();
        assert_eq!((speed.calls_per_second, speed.values_per_second), (50.0, 100.0));
        assert_eq!((speed.latency_ms.p90, speed.latency_ms.p99), (0.1, 0.2));
    }

    #[test]
    fn a_long_timeline_stays_short_and_shows_an_outage_at_its_end() {
        let mut timeline = Timeline::default();
        (0..3200).for_each(|second| timeline.record(Duration::from_secs(second), Duration::from_millis(2)));
        let intervals = timeline.finish(Duration::from_secs(3600));
        assert_eq!(intervals.len(), 112);
        assert!(intervals[..100].iter().all(|it| (it.calls_per_second, it.mean_latency_ms) == (1.0, 2.0)));
        assert!(intervals[100..].iter().all(|it| it.calls_per_second == 0.0));
    }
}

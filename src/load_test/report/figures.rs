//! The sentences and tables that the terminal and the page have in common.

use indicatif::HumanCount;

use super::Report;
use crate::load_test::compare::Contender;
use crate::load_test::judge::{Fault, Finding};
use crate::load_test::plan::peers::{RECIPE, SLOW_RECIPE};
use crate::load_test::samples::Speed;
use crate::text::counted;

/// Ratios closer to 1 than this are within a comparison's noise.
const SAME: f64 = 1.05;

pub struct Table {
    pub title: String,
    pub header: Vec<String>,
    /// How many columns, from the left, hold text. The rest hold numbers.
    pub text_columns: usize,
    pub rows: Vec<Vec<Cell>>,
}

pub struct Cell {
    pub text: String,
    /// A speed over the recipe's, which the page draws as a bar.
    pub ratio: Option<f64>,
}

impl<T: ToString> From<T> for Cell {
    fn from(text: T) -> Self {
        Self { text: text.to_string(), ratio: None }
    }
}

impl Table {
    fn new(title: &str, header: &[&str], text_columns: usize, rows: Vec<Vec<Cell>>) -> Option<Self> {
        let header = header.iter().map(ToString::to_string).collect();
        (!rows.is_empty()).then(|| Self { title: title.into(), header, text_columns, rows })
    }
}

pub fn whole(number: f64) -> HumanCount {
    HumanCount(number.round() as u64)
}

fn times(ratio: f64) -> String {
    match ratio {
        SAME.. => format!("{ratio:.1}x faster"),
        0.0 => "no calls".into(),
        _ if ratio.recip() >= SAME => format!("{:.1}x slower", ratio.recip()),
        _ => "about the same".into(),
    }
}

impl Finding {
    pub(super) fn heading(&self) -> String {
        match self.fault {
            Fault::NothingJudged | Fault::NoRecovery => format!("Found {}", self.fault),
            fault => format!("Found {fault}: {}", HumanCount(self.count)),
        }
    }
}

impl Report {
    pub(super) fn headline(&self) -> String {
        let [calls, duplicates, errors] = [self.speed.calls, self.duplicates, self.errors].map(HumanCount);
        let (verdict, rate) = (self.verdict.to_uppercase(), whole(self.speed.calls_per_second));
        format!("{verdict}: {calls} calls, {duplicates} duplicates, {errors} errors, {rate} calls a second")
    }

    pub(super) fn outcomes_sentence(&self) -> String {
        let [committed, rolled_back, unknown, reconnections] =
            [self.outcomes.committed, self.outcomes.rolled_back, self.outcomes.unknown, self.reconnections]
                .map(HumanCount);
        format!(
            "Values: {committed} committed, {rolled_back} rolled back, {unknown} of unknown outcome. Reconnections: {reconnections}."
        )
    }

    /// What a comparison comes to.
    pub(super) fn conclusion_table(&self) -> Option<Table> {
        self.by_clients("Against the usual recipe, LAST_INSERT_ID(value + 1) in a function", false, |contender| {
            let ratio = contender.ratios.get(RECIPE).or(contender.ratios.get(SLOW_RECIPE)).copied();
            Cell { text: ratio.map_or("-".into(), times), ratio }
        })
    }

    pub(super) fn rate_table(&self) -> Option<Table> {
        self.by_clients("Calls a second", true, |contender| whole(contender.speed.calls_per_second).into())
    }

    pub(super) fn latency_table(&self) -> Option<Table> {
        self.by_clients("Call times, as p50 / p99 ms", true, |Contender { speed, .. }| {
            format!("{:.2} / {:.2}", speed.latency_ms.p50, speed.latency_ms.p99).into()
        })
    }

    /// A row for each contender, and a column for each number of clients.
    fn by_clients(&self, title: &str, with_peers: bool, cell: impl Fn(&Contender) -> Cell) -> Option<Table> {
        let row = |(place, contender): (usize, &Contender)| {
            let cells = self.comparison.iter().map(|standing| cell(&standing.contenders[place]));
            [contender.name.into(), contender.description.into()].into_iter().chain(cells).collect()
        };
        let contenders = self.comparison.first()?.contenders.iter().enumerate();
        let rows = contenders.filter(|(_, contender)| with_peers || !contender.is_peer).map(row).collect();
        let mut table = Table::new(title, &["contender", "what it is"], 2, rows)?;
        table.header.extend(self.comparison.iter().map(|standing| counted(standing.clients, "client")));
        Some(table)
    }

    pub(super) fn workload_table(&self) -> Option<Table> {
        let row = |name: &str, Speed { calls, calls_per_second, latency_ms: time, .. }: &Speed| {
            let times = [time.p50, time.p90, time.p99, time.p999, time.max].map(|time| format!("{time:.2}").into());
            [name.into(), HumanCount(*calls).into(), whole(*calls_per_second).into()].into_iter().chain(times).collect()
        };
        let mut rows: Vec<_> = self.workloads.iter().map(|workload| row(workload.name, &workload.speed)).collect();
        let mut title = format!("The judged load: {} for {:.1} s", counted(self.clients, "client"), self.load_seconds);
        if rows.len() > 1 {
            title += ", shared evenly among the workloads";
            rows.push(row("all together", &self.load));
        }
        Table::new(
            &title,
            &["workload", "calls", "calls/s", "p50 ms", "p90 ms", "p99 ms", "p99.9 ms", "max ms"],
            1,
            rows,
        )
    }

    pub(super) fn error_table(&self) -> Option<Table> {
        let rows = self
            .error_messages
            .iter()
            .map(|it| vec![(&it.message).into(), it.cause.into(), HumanCount(it.count).into()]);
        Table::new("Errors", &["error", "cause", "calls"], 2, rows.collect())
    }

    pub(super) fn settings_table(&self) -> Option<Table> {
        let rows = self.server_settings.iter().map(|(name, value)| vec![name.into(), value.into()]).collect();
        Table::new("Server settings", &["setting", "value"], 2, rows)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_ratio_reads_as_faster_or_slower() {
        let expected = ["20.0x faster", "1.1x faster", "about the same", "about the same", "2.0x slower", "no calls"];
        assert_eq!([20.0, 1.1, 1.04, 0.96, 0.5, 0.0].map(super::times), expected);
    }
}

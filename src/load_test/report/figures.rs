//! The sentences and tables that the terminal and the page have in common.

use indicatif::HumanCount;

use super::{Report, Verdict};
use crate::load_test::compare::{Contender, Standing};
use crate::load_test::judge::{Fault, Finding};
use crate::load_test::samples::Speed;

pub struct Table {
    pub title: String,
    pub header: Vec<&'static str>,
    /// How many columns, from the left, hold text. The rest hold numbers.
    pub text_columns: usize,
    pub rows: Vec<Vec<String>>,
}

pub fn whole(number: f64) -> String {
    HumanCount(number.round() as u64).to_string()
}

impl Finding {
    pub(super) fn heading(&self) -> String {
        match self.fault {
            Fault::NothingJudged => format!("Found {}", self.fault.title()),
            fault => format!("Found {}: {}", fault.title(), HumanCount(self.count)),
        }
    }
}

impl Report {
    pub(super) fn headline(&self) -> String {
        format!(
            "{}: {} calls, {} duplicates, {} errors, {} calls a second",
            if self.verdict == Verdict::Pass { "PASS" } else { "FAIL" },
            HumanCount(self.speed.calls),
            HumanCount(self.duplicates),
            HumanCount(self.errors),
            whole(self.speed.calls_per_second)
        )
    }

    pub(super) fn outcomes_sentence(&self) -> String {
        format!(
            "Values: {} committed, {} rolled back, {} of unknown outcome. Reconnections: {}.",
            HumanCount(self.outcomes.committed),
            HumanCount(self.outcomes.rolled_back),
            HumanCount(self.outcomes.unknown),
            HumanCount(self.reconnections)
        )
    }

    pub(super) fn workload_table(&self) -> Table {
        let row = |name: &str, Speed { calls, calls_per_second, latency_ms: time, .. }: &Speed| {
            let times = [time.p50, time.p90, time.p99, time.p999, time.max].map(|time| format!("{time:.2}"));
            [&[name.into(), HumanCount(*calls).to_string(), whole(*calls_per_second)], &times[..]].concat()
        };
        let mut rows: Vec<_> = self.workloads.iter().map(|workload| row(workload.name, &workload.speed)).collect();
        let mut title = format!("{} for {:.1} s", clients(self.clients), self.load_seconds);
        if rows.len() > 1 {
            title += ", shared evenly among the workloads";
            rows.push(row("all together", &self.load));
        }
        Table {
            title,
            header: vec!["workload", "calls", "calls/s", "p50 ms", "p90 ms", "p99 ms", "p99.9 ms", "max ms"],
            text_columns: 1,
            rows,
        }
    }

    pub(super) fn error_table(&self) -> Option<Table> {
        let rows: Vec<_> = (self.error_messages.iter())
            .map(|error| vec![error.message.clone(), error.cause.title().into(), HumanCount(error.count).to_string()])
            .collect();
        let header = vec!["error", "cause", "calls"];
        (!rows.is_empty()).then(|| Table { title: "Errors".into(), header, text_columns: 2, rows })
    }

    pub(super) fn settings_table(&self) -> Table {
        let rows = self.server_settings.iter().map(|(name, value)| vec![name.clone(), value.clone()]).collect();
        Table { title: "Server settings".into(), header: vec!["setting", "value"], text_columns: 2, rows }
    }

    pub(super) fn comparison_tables(&self) -> Vec<Table> {
        let row = |contender: &Contender| {
            let Speed { calls, values, calls_per_second, values_per_second, latency_ms } = &contender.speed;
            let ids = if values > calls { format!(": {} ids/s", whole(*values_per_second)) } else { String::new() };
            vec![
                contender.name.into(),
                format!("{}{ids}", contender.description),
                whole(*calls_per_second),
                contender.ratio_to_recipe().map_or("-".into(), |ratio| format!("{ratio:.2}x")),
                format!("{:.2}", latency_ms.p50),
                format!("{:.2}", latency_ms.p99),
            ]
        };
        let table = |standing: &Standing| Table {
            title: format!("Compared at {}", clients(standing.clients)),
            header: vec!["contender", "what it is", "calls/s", "vs recipe", "p50 ms", "p99 ms"],
            text_columns: 2,
            rows: standing.contenders.iter().map(row).collect(),
        };
        self.comparison.iter().map(table).collect()
    }
}

pub fn clients(count: usize) -> String {
    if count == 1 { "1 client".into() } else { format!("{count} clients") }
}

//! One of the user's own sequences: what to call, and what it promises.

use anyhow::{Context, Result, ensure};
use mysql_async::prelude::{FromValue, Queryable};
use mysql_async::{Conn, Row};

use super::judge::{CodeFormat, Fault, Kind, Rules};
use super::plan::{Call, Plan};
use crate::text::sql_string;

const RANGE: u32 = 5;

pub struct Definition {
    pub name: String,
    rules: Rules,
    format: Option<String>,
    /// For a sequence that resets: SQL that holds until the present period ends.
    period_condition: Option<String>,
    /// Renewed whenever the sequence is moved by hand.
    epoch: i64,
    has_next_value: bool,
}

impl Definition {
    /// `name` is spelt as it is stored.
    pub async fn read(conn: &mut Conn, name: &str) -> Result<Self> {
        let query = "SELECT seq_sequences.*, epoch FROM seq_sequences JOIN seq_definition USING (name) WHERE name = ?";
        let row: Row =
            (conn.exec_first(query, (name,)).await?).with_context(|| format!("sequence '{name}' was dropped"))?;
        let cache = column(&row, "cache_size")?;
        let kind = match column::<String>(&row, "kind")?.as_str() {
            "gapless" => Kind::Gapless,
            _ if cache > 1 => Kind::Cached,
            _ => Kind::Standard,
        };
        let next_value: Option<i64> = column(&row, "next_value")?;
        let rules = Rules {
            start: next_value.unwrap_or_default(),
            min: column(&row, "min_value")?,
            max: column(&row, "max_value")?,
            increment: column(&row, "increment")?,
            cycles: column(&row, "cycles")?,
            cache,
            ..Rules::of(kind)
        };
        let period_condition = match column::<Option<String>>(&row, "reset_period")? {
            Some(reset) => Some(period_condition(conn, &reset, &column::<String>(&row, "time_zone")?).await?),
            None => None,
        };
        Ok(Self {
            name: column(&row, "name")?,
            rules,
            format: column(&row, "format")?,
            period_condition,
            epoch: column(&row, "epoch")?,
            has_next_value: next_value.is_some(),
        })
    }

    fn is_gapless(&self) -> bool {
        self.rules.kind == Kind::Gapless
    }

    /// Values, and also codes and ranges where `with_all_calls` is set and the sequence has them.
    pub fn plan(&self, with_all_calls: bool) -> Result<Plan> {
        let Self { name, rules, .. } = self;
        ensure!(self.has_next_value, "sequence '{name}' is exhausted or damaged: seqdb doctor says how to mend it");
        let mut plan = Plan::default();
        let counter = plan.add_counter(name, rules.clone());
        plan.add_workload("values", vec![Call::nextval(name, counter)]);

        let format = self.format.as_deref().filter(|format| with_all_calls && !format.contains("{key}"));
        if let Some(format) = format.and_then(|format| CodeFormat::new(format, "")) {
            plan.add_workload("codes", vec![Call::nextcode(name, counter, format)]);
        }
        // A range skips the tail of a lap, which would make the next lap seem early.
        if with_all_calls && !rules.cycles && (self.is_gapless() || rules.cache >= RANGE) {
            plan.add_workload("ranges", vec![Call::reserve(name, counter, RANGE)]);
        }
        for call in plan.workloads.iter_mut().flat_map(|workload| &mut workload.calls) {
            call.may_run_out = true;
            if let Some(condition) = &self.period_condition {
                call.sql += &format!(" FROM DUAL WHERE {condition}");
                call.ends_with_period = true;
            }
        }
        Ok(plan)
    }

    /// What can no longer be judged, if the sequence was altered or moved between the two readings.
    pub fn faults_excused_by(&self, later: &Self) -> Vec<Fault> {
        let (old, new) = (&self.rules, &Rules { start: self.rules.start, ..later.rules.clone() });
        let has_moved = self.epoch != later.epoch || old != new;
        let has_skipped_laps = has_moved && (old.cycles || new.cycles);
        let excuses = [
            (Fault::Duplicate, has_skipped_laps),
            (Fault::OutOfBounds, (old.min, old.max) != (new.min, new.max)),
            (Fault::OffIncrement, has_moved),
            (Fault::OutOfOrder, has_skipped_laps || old.kind != new.kind),
            (Fault::Gap, has_moved && self.is_gapless()),
            (Fault::WrongFormat, self.format != later.format),
        ];
        excuses.into_iter().filter_map(|(fault, is_excused)| is_excused.then_some(fault)).collect()
    }
}

fn column<T: FromValue>(row: &Row, name: &str) -> Result<T> {
    row.get_opt(name).and_then(Result::ok).with_context(|| format!("seq_sequences lacks {name}: run seqdb migrate"))
}

/// The server's clock stands still during a statement, so the condition and the draw see one period.
async fn period_condition(conn: &mut Conn, reset: &str, time_zone: &str) -> Result<String> {
    let pattern = match reset {
        "yearly" => "%Y",
        "monthly" => "%Y%m",
        _ => "%Y%m%d",
    };
    let period = format!("DATE_FORMAT(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', {}), '{pattern}')", sql_string(time_zone));
    let present = conn.query_first::<Option<u32>, _>(format!("SELECT {period}")).await?.flatten();
    let present =
        present.with_context(|| format!("the server does not know the time zone {time_zone}: load its zones"))?;
    Ok(format!("{period} = {present}"))
}

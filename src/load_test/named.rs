//! One of the user's own sequences: where it stands, what to call, and what a change in mid-run excuses.

use anyhow::{Context, Result, ensure};
use mysql_async::Conn;
use mysql_async::prelude::Queryable;
use time::Date;
use time::format_description::well_known::Iso8601;

use super::Servers;
use super::judge::{Fault, Kind, Rules};
use super::plan::{Call, Counter, Draw, Workload, rules};
use crate::positions::Sequence;
use crate::schema::name_key_expression;
use crate::text::sql_string;

pub struct Named {
    /// Its `next_value` is that of the key and date.
    pub sequence: Sequence,
    key: String,
    date: Option<Date>,
    /// Where the date is today's for want of another: SQL that holds until midnight.
    is_today: Option<String>,
    epoch: Option<i64>,
}

impl Named {
    pub async fn read(conn: &mut Conn, name: &str, key: String, mut date: Option<Date>) -> Result<Self> {
        let (mut sequence, epoch) = read_with_epoch(conn, name).await?;
        let mut is_today = None;
        if sequence.is_gapless() {
            if date.is_none() {
                let today = format!("DATE(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', {}))", sql_string(&sequence.time_zone));
                let text: Option<String> = conn.query_first(format!("SELECT {today}")).await?.flatten();
                let text = text.context("the server does not know the sequence's time zone: load its zones")?;
                (date, is_today) = (Some(Date::parse(&text, &Iso8601::DATE)?), Some(format!("{today} = '{text}'")));
            }
            // A draw that is rolled back shows where any key and period stands, and spends nothing.
            let draw = Counter { sequence: &sequence, key: &key, date }.call(Draw::Value).expect("values");
            conn.query_drop("START TRANSACTION").await?;
            sequence.next_value = conn.query_first(draw.sql).await?;
            conn.query_drop("ROLLBACK").await?;
        } else {
            ensure!(key.is_empty() && date.is_none(), "sequence '{name}' is not gapless: leave out --key and --on");
        }
        ensure!(sequence.next_value.is_some(), "sequence '{name}' is exhausted or damaged: seqdb doctor says which");
        Ok(Self { sequence, key, date, is_today, epoch })
    }

    /// Values, and also codes and ranges where the sequence has them.
    pub fn workloads(&self) -> Vec<Workload> {
        let mut spellings = vec![self.key.clone()];
        if !self.sequence.exact_keys && !self.key.is_empty() {
            spellings.extend([self.key.to_ascii_uppercase(), self.key.trim_matches(' ').to_ascii_lowercase()]);
        }
        let calls = |draw| spellings.iter().flat_map(|key| self.calls(key, draw)).collect();
        let draws = [("values", Draw::Value), ("codes", Draw::Code), ("ranges", Draw::Range(5))];
        let workloads = draws.map(|(name, draw)| Workload::new(name, calls(draw)));
        workloads.into_iter().filter(|workload| !workload.calls.is_empty()).collect()
    }

    /// Today's counter is reached with a date and without.
    fn calls(&self, key: &str, draw: Draw) -> Vec<Call> {
        let counter = Counter { sequence: &self.sequence, key, date: self.date };
        let Some(call) = counter.call(draw).map(|call| Call { may_run_out: true, ..call }) else { return Vec::new() };
        let undated = self.is_today.as_ref().and_then(|is_today| {
            // The server's clock stands still during a statement, so this keeps to one period past midnight.
            let (undated, dated) = (Counter { date: None, ..counter }.expression(draw)?, counter.expression(draw)?);
            Some(Call { sql: format!("SELECT IF({is_today}, {undated}, {dated})"), ..call.clone() })
        });
        undated.into_iter().chain([call]).collect()
    }

    /// What can no longer be judged, if the sequence was altered or moved since it was read.
    pub async fn excused_faults(&self, servers: &Servers) -> Result<Vec<Fault>> {
        let (later, epoch) = read_with_epoch(&mut servers.session().await?.conn, &self.sequence.name).await?;
        let [old, new] = [&self.sequence, &later].map(|sequence| Rules { start: 0, ..rules(sequence) });
        let has_moved = self.epoch != epoch || old != new;
        let has_skipped_laps = has_moved && (old.cycles || new.cycles);
        let excuses = [
            (Fault::Duplicate, has_skipped_laps),
            (Fault::OutOfBounds, (old.min, old.max) != (new.min, new.max)),
            (Fault::OffIncrement, has_moved),
            (Fault::OutOfOrder, has_skipped_laps || old.kind != new.kind),
            (Fault::Gap, has_moved && old.kind == Kind::Gapless),
            (Fault::WrongFormat, self.sequence.format != later.format),
        ];
        Ok(excuses.into_iter().filter_map(|(fault, is_excused)| is_excused.then_some(fault)).collect())
    }
}

/// The epoch is renewed whenever the sequence is moved by hand, which no view shows.
async fn read_with_epoch(conn: &mut Conn, name: &str) -> Result<(Sequence, Option<i64>)> {
    let sequence = Sequence::find(conn, name).await?.with_context(|| format!("sequence '{name}' was dropped"))?;
    let epoch = format!("SELECT epoch FROM seq_definition WHERE name_key = {}", name_key_expression(name));
    Ok((sequence, conn.query_first(epoch).await?))
}

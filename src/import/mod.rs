//! Takes over another generator's sequences. Where each goes on from is worked out by `seq_import`.

mod function;
mod preset;
mod record;
mod row;
mod swap;
pub mod takeover;
pub mod upkeep;

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Result, bail, ensure};
use serde_json::json;

pub use preset::{PRESETS, Preset};
pub use row::Row;

use crate::admin::{self, Change, CounterValue, Effect, Request};
use crate::connect::Session;
use crate::schema::Options;

/// The rows of a query, checked, and what importing them does.
pub struct Import {
    pub rows: Vec<Row>,
    /// One for each row.
    pub outcomes: Vec<RowOutcome>,
    requests: Vec<Request>,
    effects: Vec<Effect>,
}

pub struct RowOutcome {
    pub change: Change,
    /// How many values are skipped.
    pub margin: i64,
    pub period: String,
    pub next: Option<String>,
    /// The `start` that the last import read.
    pub read_before: Option<String>,
    name_key: String,
    counter_key: String,
}

impl Import {
    /// Changes nothing. `margin` gives the number of values to skip for a row.
    pub async fn preview(session: &mut Session, query: &str, margin: impl Fn(&Row) -> i64) -> Result<Self> {
        Self::preview_with(session, query, margin, false).await
    }

    /// With `functions`, each new sequence that can have a function of its own gets one.
    pub async fn preview_with(
        session: &mut Session,
        query: &str,
        margin: impl Fn(&Row) -> i64,
        functions: bool,
    ) -> Result<Self> {
        let rows = row::read(&mut session.conn, query).await?;
        let mut requests = requests(&rows, margin)?;
        requests.iter_mut().for_each(|request| request.details["function"] = functions.into());
        let effects = admin::preview(session, &requests).await?;
        let outcomes = outcomes(&requests, &effects);
        refuse_collisions(&rows, &outcomes)?;
        admin::tables_needed(session, &effects).await?;
        Ok(Self { rows, outcomes, requests, effects })
    }

    pub async fn apply(&mut self, session: &mut Session) -> Result<()> {
        self.outcomes = outcomes(&self.requests, &admin::apply(session, &self.requests, &self.effects).await?);
        Ok(())
    }

    /// As `apply`, within the pool as it is.
    async fn commit(&mut self, session: &mut Session) -> Result<()> {
        self.outcomes = outcomes(&self.requests, &admin::commit(session, &self.requests, &self.effects).await?);
        Ok(())
    }

    pub async fn has_moved_on(&self, session: &mut Session, query: &str) -> Result<bool> {
        let unchanged = self.is_unchanged();
        Ok(!row::read(&mut session.conn, query).await?.iter().all(unchanged))
    }

    /// This import and an earlier one, as one.
    fn after(mut self, earlier: &Self) -> Self {
        let changes: HashMap<_, _> = earlier.outcomes.iter().map(|before| (before.counter(), before.change)).collect();
        for outcome in &mut self.outcomes {
            let before = changes.get(&outcome.counter()).copied().filter(|&change| change != Change::Unchanged);
            outcome.change = before.unwrap_or(outcome.change);
            outcome.read_before = None;
        }
        self
    }

    fn is_unchanged(&self) -> impl Fn(&Row) -> bool + use<> {
        let position = |row: &Row| (row.name.clone(), row.key.clone(), row.date.clone(), row.options.start);
        let positions: HashSet<_> = self.rows.iter().map(position).collect();
        move |row| positions.contains(&position(row))
    }
}

impl RowOutcome {
    fn counter(&self) -> [&str; 3] {
        [&self.name_key, &self.counter_key, &self.period].map(String::as_str)
    }
}

/// The rows of each sequence, in parts.
fn requests(rows: &[Row], margin: impl Fn(&Row) -> i64) -> Result<Vec<Request>> {
    let mut by_name: HashMap<&str, Vec<(usize, &Row)>> = HashMap::new();
    rows.iter().enumerate().for_each(|(index, row)| by_name.entry(&row.name).or_default().push((index, row)));
    let mut sequences = Vec::from_iter(by_name.into_values());
    sequences.sort_by_key(|rows| rows[0].0);

    let mut requests = Vec::new();
    for rows in sequences {
        let (index, first) = rows[0];
        let options_of = |row: &Row| Options { start: None, ..row.options.clone() };
        let mut options = options_of(first);
        ensure!(
            rows.iter().all(|(_, row)| options_of(row) == options),
            "the rows of sequence '{}' differ in more than key, date and start: give them the same options",
            first.name
        );
        if rows.iter().any(|(_, row)| row.key.is_some() || row.date.is_some()) {
            options.gapless.get_or_insert(true);
        }
        let number = rows.iter().map(|(_, row)| margin(row)).max();
        let parts = admin::counters::in_parts(rows.iter().map(|&(index, row)| {
            let value = row.options.start.expect("a checked row");
            (index, CounterValue { key: row.key.clone(), date: row.date.clone(), value })
        }));
        requests.extend(parts.iter().enumerate().map(|(at, part)| Request {
            details: json!({"options": options.json(), "rows": part, "more": at + 1 < parts.len()}),
            number,
            source: Some(format!("row {}", index + 1)),
            ..Request::new("import", &first.name)
        }));
    }
    Ok(requests)
}

/// In the order of the rows.
fn outcomes(requests: &[Request], effects: &[Effect]) -> Vec<RowOutcome> {
    let created = effects.iter().filter(|effect| effect.change == Change::Created);
    let created: HashSet<&String> = created.map(|effect| &effect.name_key).collect();
    let mut outcomes = BTreeMap::new();
    for (request, effect) in requests.iter().zip(effects) {
        for step in &effect.moves {
            let moved = if step.moves { Change::Moved } else { Change::Unchanged };
            let outcome = RowOutcome {
                change: if created.contains(&effect.name_key) { Change::Created } else { moved },
                margin: request.number.unwrap_or_default(),
                period: step.period.clone(),
                next: if step.moves { Some(step.target.clone()) } else { step.next.clone() },
                read_before: step.read_before.clone(),
                name_key: effect.name_key.clone(),
                counter_key: step.key.clone(),
            };
            outcomes.insert(step.row, outcome);
        }
    }
    outcomes.into_values().collect()
}

fn refuse_collisions(rows: &[Row], outcomes: &[RowOutcome]) -> Result<()> {
    let (mut names, mut counters) = (HashMap::new(), HashMap::new());
    for (Row { name, key, .. }, outcome) in rows.iter().zip(outcomes) {
        let first_name = *names.entry(&outcome.name_key).or_insert(name);
        ensure!(
            first_name == name,
            "'{first_name}' and '{name}' would collide, since names ignore letter case: rename one, in the table or a --query"
        );
        let key = key.as_deref().unwrap_or_default();
        match counters.insert(outcome.counter(), key) {
            None => {}
            Some(other) if other != key => bail!(
                "the keys '{other}' and '{key}' of sequence '{name}' would collide, since keys ignore letter case and \
                 outer spaces: keep the one with the furthest start, or create the sequence with exact_keys"
            ),
            Some(_) => bail!(
                "two rows would collide on sequence '{name}'{}{}: keep the one with the furthest start",
                if key.is_empty() { String::new() } else { format!(", key '{key}'") },
                if outcome.period.is_empty() { String::new() } else { format!(", period {}", outcome.period) }
            ),
        }
    }
    Ok(())
}

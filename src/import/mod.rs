//! Takes over another generator's sequences. Where each goes on from is worked out by `seq_import`.

mod function;
mod preset;
mod record;
mod row;
mod swap;
pub mod takeover;
pub mod upkeep;

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};

pub use preset::{PRESETS, Preset};
pub use row::Row;

use crate::admin::{self, Change, Effect, Request};
use crate::connect::Session;
use crate::schema::Options;

/// The rows of a query, checked, and what importing them does.
pub struct Import {
    pub rows: Vec<Row>,
    pub requests: Vec<Request>,
    pub effects: Vec<Effect>,
}

impl Import {
    /// Changes nothing. `margin` gives the number of values to skip for a row.
    pub async fn preview(session: &mut Session, query: &str, margin: impl Fn(&Row) -> i64) -> Result<Self> {
        let rows = row::read(&mut session.conn, query).await?;
        let request = |(index, row): (usize, &Row)| Request {
            key: row.key.clone(),
            options: row.options.json(),
            number: Some(margin(row)),
            source: Some(format!("row {}", index + 1)),
            ..Request::new("import", &row.name)
        };
        let requests: Vec<Request> = rows.iter().enumerate().map(request).collect();
        let effects = admin::preview(session, &requests).await?;
        refuse_collisions(&rows, &effects)?;
        admin::tables_needed(session, &effects).await?;
        Ok(Self { rows, requests, effects })
    }

    pub async fn apply(&mut self, session: &mut Session) -> Result<()> {
        self.effects = admin::apply(session, &self.requests, &self.effects).await?;
        Ok(())
    }

    pub async fn has_moved_on(&self, session: &mut Session, query: &str) -> Result<bool> {
        let unchanged = self.is_unchanged();
        Ok(!row::read(&mut session.conn, query).await?.iter().all(unchanged))
    }

    /// This import and an earlier one, as one.
    fn after(mut self, earlier: &Self) -> Self {
        let by_name: HashMap<_, _> = earlier.effects.iter().map(|effect| (&effect.name_key, effect)).collect();
        for effect in &mut self.effects {
            if let Some(before) = by_name.get(&effect.name_key).filter(|before| before.change != Change::Unchanged) {
                effect.change = before.change;
            }
            effect.read_before = None;
        }
        self
    }

    fn is_unchanged(&self) -> impl Fn(&Row) -> bool + use<> {
        let position = |row: &Row| (row.name.clone(), row.key.clone(), row.options.start);
        let positions: HashSet<_> = self.rows.iter().map(position).collect();
        move |row| positions.contains(&position(row))
    }
}

fn refuse_collisions(rows: &[Row], effects: &[Effect]) -> Result<()> {
    let mut first_rows: HashMap<&str, &Row> = HashMap::new();
    let mut counters = HashSet::new();
    for (row, effect) in rows.iter().zip(effects) {
        let (name, first) = (&row.name, *first_rows.entry(&effect.name_key).or_insert(row));
        ensure!(
            first.name == *name,
            "'{}' and '{name}' would collide, since names ignore letter case: rename one, in the table or a --query",
            first.name
        );
        ensure!(
            counters.insert((name, row.key.as_deref().unwrap_or_default())),
            "two rows would collide on sequence '{name}'{}: keep the one with the furthest start",
            row.key.as_ref().map(|key| format!(", key '{key}'")).unwrap_or_default()
        );
        ensure!(
            Options { start: row.options.start, ..first.options.clone() } == row.options,
            "the rows of sequence '{name}' differ in more than key and start: give them the same options"
        );
    }
    Ok(())
}

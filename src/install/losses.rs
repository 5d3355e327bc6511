//! What went with a table that someone dropped or emptied.

use anyhow::Result;
use mysql_async::Conn;
use mysql_async::prelude::Queryable;

use super::state::State;
use crate::schema::ticket_table;

/// The tables that know which values have been given out, apart from the ticket tables. A new ticket
/// table is harmless, since its tickets are refused.
pub const GUARDS: [&str; 4] = ["seq_definition", "seq_dropped", "seq_counter", "seq_mark"];

/// What the rows that are left say about the sequences.
#[derive(Default)]
pub struct Remains {
    pub has_sequences: bool,
    /// There are positions, but no sequences.
    pub has_orphans: bool,
    /// Gapless sequences, of which no counter is known to have been opened.
    pub unmarked: Vec<String>,
    /// Sequences that have no counter or ticket left.
    pub unplaced: Vec<String>,
}

impl Remains {
    pub async fn read(conn: &mut Conn, state: &State) -> Result<Self> {
        let has_rows = |table: &str, condition: &str| match state.has_table(table) {
            true => format!("EXISTS (SELECT 1 FROM {table} WHERE {condition})"),
            false => "FALSE".into(),
        };
        let slots = 0..=state.last_ticket_table();
        let has_sequences = conn.query_first(format!("SELECT {}", has_rows("seq_definition", "TRUE"))).await?;
        if has_sequences != Some(true) {
            // Each sequence keeps a ticket in lane -1, or a counter, until it is dropped.
            let mut positions = vec![has_rows("seq_counter", "TRUE"), has_rows("seq_mark", "sequence_id <> 0")];
            positions.extend(slots.map(|slot| has_rows(&ticket_table(slot), "lane = -1")));
            positions.extend(state.own_tables().map(|name| has_rows(&name.table(), "lane = -1")));
            let has_orphans = conn.query_first(format!("SELECT {}", positions.join(" OR "))).await? == Some(true);
            return Ok(Self { has_orphans, ..Self::default() });
        }
        let mut names = async |condition: String| {
            conn.query(format!("SELECT name FROM seq_definition WHERE {condition} ORDER BY name_key")).await
        };
        let lacks = |table| format!("slot IS NULL AND NOT {}", has_rows(table, "sequence_id = id"));
        let has_ticket: String =
            slots.map(|slot| format!(" WHEN {slot} THEN {}", has_rows(&ticket_table(slot), "TRUE"))).collect();
        let has_own_ticket: String = state
            .own
            .iter()
            .map(|own| format!(" WHEN '{}' THEN {}", own.table(), has_rows(&own.table(), "TRUE")))
            .collect();
        let has_own_ticket = format!("CASE CONCAT('seq_own_', name_key) WHEN '' THEN TRUE{has_own_ticket} END");
        Ok(Self {
            has_sequences: true,
            has_orphans: false,
            unmarked: names(lacks("seq_mark")).await?,
            unplaced: names(format!(
                "{} OR slot >= 0 AND NOT CASE slot{has_ticket} ELSE FALSE END OR slot < 0 AND NOT {has_own_ticket}",
                lacks("seq_counter")
            ))
            .await?,
        })
    }
}

/// Losses that an empty table would hide, so that values could come again.
pub fn dangerous(state: &State) -> Vec<String> {
    let Remains { has_sequences, has_orphans, unmarked, .. } = &state.remains;
    let was_used = *has_sequences || *has_orphans || state.changes.map_or(!state.history.is_empty(), |it| it > 0);
    let is_missing = |table| !state.has_table(table);
    let mut losses = Vec::new();
    if is_missing("seq_definition") && was_used || *has_orphans {
        let fate = if is_missing("seq_definition") { "missing" } else { "empty" };
        losses.push(format!(
            "table seq_definition is {fate}, so every sequence is lost, and would be created anew at its start"
        ));
    }
    if is_missing("seq_dropped") && was_used {
        losses.push("table seq_dropped is missing, so a file or an import could start a dropped sequence again".into());
    }
    if let Some(names) = sequences(unmarked) {
        if is_missing("seq_mark") {
            losses.push(format!(
                "table seq_mark is missing, so a key or period of {names} whose counter is gone would start again"
            ));
        } else if is_missing("seq_counter") {
            losses.push(format!("table seq_counter is missing and seq_mark was emptied, so the keys and periods of {names} would start again"));
        }
    }
    losses
}

/// Lost positions that draws notice.
pub fn unplaced(state: &State) -> Option<String> {
    let Remains { unmarked, unplaced, .. } = &state.remains;
    let names = sequences(unplaced.iter().filter(|name| !unmarked.contains(name)))?;
    Some(format!("the position of {names}. Draws are refused until it is set, and seqdb doctor says how"))
}

/// Lost positions that they do not.
pub fn forgotten(state: &State) -> Option<String> {
    let Remains { unmarked, unplaced, .. } = &state.remains;
    let names = sequences(unplaced.iter().filter(|name| unmarked.contains(name)))?;
    Some(format!(
        "every counter of {names}, and the record of its keys and periods. Those would start again: \
         before anyone draws, set them from your data with seqdb audit --catch-up"
    ))
}

/// Clears away the positions of sequences that are lost.
pub fn forget_orphans(state: &State) -> Vec<String> {
    let tickets = (0..=state.last_ticket_table()).map(|slot| (ticket_table(slot), "lane = -1"));
    let counters = ["seq_counter", "seq_mark"].map(|table| (table.to_owned(), "sequence_id <> 0"));
    let clear =
        |(table, rows)| format!("DELETE FROM {table} WHERE {rows} AND NOT EXISTS (SELECT 1 FROM seq_definition)");
    tickets.chain(counters).map(clear).collect()
}

fn sequences<'a>(names: impl IntoIterator<Item = &'a String>) -> Option<String> {
    let names: Vec<String> = names.into_iter().map(|name| format!("'{name}'")).collect();
    (!names.is_empty()).then(|| format!("sequence{} {}", if names.len() == 1 { "" } else { "s" }, names.join(", ")))
}

//! Spells the calls that draw from one of seqdb's counters, and says what they promise.

use time::Date;

use super::{Answer, Call};
use crate::load_test::judge::{CodeFormat, Kind, Rules};
use crate::positions::Sequence;
use crate::schema::OwnName;
use crate::text::sql_string;

#[derive(Clone, Copy, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Draw {
    Value,
    Code,
    Range(u32),
}

/// A counter that stands at the sequence's `next_value`.
#[derive(Clone, Copy)]
pub struct Counter<'a> {
    pub sequence: &'a Sequence,
    /// As it is sent. Empty for the sequence's own counter.
    pub key: &'a str,
    /// Without one, the server's clock picks the period.
    pub date: Option<Date>,
}

impl Counter<'_> {
    /// Nothing, if the sequence has no such draw.
    pub fn call(self, draw: Draw) -> Option<Call> {
        let (Self { sequence, date, .. }, rules) = (self, rules(self.sequence));
        let key = if sequence.exact_keys { self.key } else { self.key.trim_matches(' ') };
        let (count, answer) = match draw {
            Draw::Value => (1, Answer::Number),
            Draw::Code => {
                let format = sequence.format.as_ref().filter(|format| !key.is_empty() || !format.contains("{key}"))?;
                (1, Answer::Code(CodeFormat::new(format, key, date, sequence.fiscal_start.as_deref())))
            }
            // A range skips the tail of a lap, which would make the next lap seem early.
            Draw::Range(count) if rules.cycles || !sequence.is_gapless() && rules.cache < count => return None,
            Draw::Range(count) => (count, Answer::Number),
        };
        // Calls that must reach one counter get one name.
        let key = if sequence.exact_keys { key.into() } else { key.to_lowercase() };
        let period = sequence.calendar.label(date.and_then(|date| sequence.calendar.period_of(date)));
        let name = [sequence.name.clone(), if key.is_empty() { key } else { format!("key '{key}'") }, period];
        let counter = Some((Vec::from_iter(name.into_iter().filter(|part| !part.is_empty())).join(", "), rules));
        Some(Call { sql: format!("SELECT {}", self.expression(draw)?), counter, count, answer, may_run_out: false })
    }

    pub fn expression(self, draw: Draw) -> Option<String> {
        let (name, key) = (sql_string(&self.sequence.name), sql_string(self.key));
        let own = OwnName::new(&self.sequence.name).filter(|_| self.sequence.function);
        let (verb, count) = match (draw, own) {
            (Draw::Value, Some(own)) => return Some(format!("{}()", own.next_function())),
            (Draw::Code, Some(own)) => return Some(format!("seq_format({name}, '', NULL, {}())", own.next_function())),
            (Draw::Range(count), Some(own)) => return Some(format!("{}({count})", own.range_function())),
            (Draw::Value, None) => ("nextval", String::new()),
            (Draw::Code, None) => ("nextcode", String::new()),
            (Draw::Range(count), None) => ("reserve", format!(", {count}")),
        };
        match self.date {
            Some(date) => Some(format!("seq_{verb}_on({name}, {key}, '{date}'{count})")),
            None if self.key.is_empty() => Some(format!("seq_{verb}({name}{count})")),
            None => count.is_empty().then(|| format!("seq_{verb}_for({name}, {key})")),
        }
    }
}

pub fn rules(sequence: &Sequence) -> Rules {
    let kind = match sequence.cache {
        _ if sequence.is_gapless() => Kind::Gapless,
        1 => Kind::Standard,
        _ => Kind::Cached,
    };
    let Sequence { next_value, min, max, increment, cycle: cycles, cache, .. } = *sequence;
    Rules { start: next_value.unwrap_or(min), min, max, increment, cycles, cache: cache as u32, ..Rules::of(kind) }
}

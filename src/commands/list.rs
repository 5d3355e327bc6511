use anyhow::Result;

use super::{Connection, Outcome, or_dash, print_table};
use crate::output;
use crate::positions::{Counter, Sequence};

/// Show definitions, positions and the share of each range used
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  seqdb list\n  seqdb list invoice\n  seqdb list --json")]
pub struct Arguments {
    /// Show this sequence alone, with its counters by key and period
    name: Option<String>,
    /// Print JSON: an array, or one object for one sequence
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
struct Detail {
    #[serde(flatten)]
    sequence: Sequence,
    counters: Vec<Counter>,
}

pub async fn run(Arguments { name, json }: Arguments, connection: &Connection) -> Result<Outcome> {
    let conn = &mut connection.session().await?.conn;
    if let Some(name) = name {
        let (sequence, counters) = Sequence::with_counters(conn, &name).await?;
        if json {
            output::json(&Detail { sequence, counters })?;
        } else {
            print(&[sequence])?;
            print_counters(counters)?;
        }
        return Ok(Outcome::Fine);
    }
    let sequences = Sequence::all(conn).await?;
    if json {
        output::json(&sequences)?;
    } else if sequences.is_empty() {
        progress!("there are no sequences yet: seqdb create NAME makes one");
    } else {
        print(&sequences)?;
    }
    Ok(Outcome::Fine)
}

pub fn print(sequences: &[Sequence]) -> Result<()> {
    let row = |sequence: &Sequence| {
        [
            sequence.name.clone(),
            sequence.kind.clone(),
            or_dash(sequence.last_issued),
            or_dash(sequence.next_value),
            format!("{:.1}%", sequence.used * 100.0),
            options(sequence),
            sequence.concerns.iter().map(|concern| concern.summary()).collect::<Vec<_>>().join("; "),
        ]
    };
    print_table(["NAME", "KIND", "LAST", "NEXT", "USED", "OPTIONS", "NOTE"], sequences.iter().map(row))
}

fn print_counters(counters: Vec<Counter>) -> Result<()> {
    if counters.is_empty() {
        return Ok(());
    }
    let row = |Counter { key, period, last_issued, next_value, damaged, .. }| {
        let note = if damaged { "lost" } else { next_value.map_or("exhausted", |_| "") };
        [key, period, or_dash(last_issued), or_dash(next_value), note.into()]
    };
    result!("")?;
    print_table(["KEY", "PERIOD", "LAST", "NEXT", "NOTE"], counters.into_iter().map(row))
}

/// Those that a reader would not assume.
fn options(sequence: &Sequence) -> String {
    let unless = |usual: i64, name, value: i64| (value != usual).then(|| format!("{name} {value}"));
    let options = [
        unless(if sequence.increment > 0 { 1 } else { i64::MIN }, "min", sequence.min),
        unless(i64::MAX, "max", sequence.max),
        unless(1, "increment", sequence.increment),
        sequence.cycle.then(|| "cycle".into()),
        sequence.function.then(|| "function".into()),
        unless(1, "cache", sequence.cache as i64),
        sequence.format.as_ref().map(|format| format!("format {format}")),
        sequence.reset.as_ref().map(|period| format!("reset {period}")),
        sequence.fiscal_start.as_ref().map(|day| format!("fiscal start {day}")),
        sequence.since.as_ref().map(|day| format!("since {day}")),
        (sequence.is_gapless() && sequence.exact_keys).then(|| "exact keys".into()),
        (sequence.time_zone != "+00:00").then(|| format!("time zone {}", sequence.time_zone)),
    ];
    options.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

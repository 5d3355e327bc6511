use anyhow::Result;

use super::{Connection, Outcome, or_dash, print_table};
use crate::output;
use crate::positions::Sequence;

/// Show definitions, positions and the share of each range used
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  seqdb list\n  seqdb list --json")]
pub struct Arguments {
    /// Print a JSON array
    #[arg(long)]
    json: bool,
}

pub async fn run(Arguments { json }: Arguments, connection: &Connection) -> Result<Outcome> {
    let sequences = Sequence::all(&mut connection.session().await?.conn).await?;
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

/// Those that a reader would not assume.
fn options(sequence: &Sequence) -> String {
    let unless = |usual: i64, name, value: i64| (value != usual).then(|| format!("{name} {value}"));
    let options = [
        unless(if sequence.increment > 0 { 1 } else { i64::MIN }, "min", sequence.min),
        unless(i64::MAX, "max", sequence.max),
        unless(1, "increment", sequence.increment),
        sequence.cycle.then(|| "cycle".into()),
        unless(1, "cache", sequence.cache as i64),
        sequence.format.as_ref().map(|format| format!("format {format}")),
        sequence.reset.as_ref().map(|period| format!("reset {period}")),
        (sequence.time_zone != "+00:00").then(|| format!("time zone {}", sequence.time_zone)),
    ];
    options.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

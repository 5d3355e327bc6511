use std::io::{BufWriter, ErrorKind, Write, stdout};

use anyhow::Result;

use super::{Connection, Outcome};
use crate::draw::{Batch, Call};
use crate::schema::Day;
use crate::text::printable;

/// Draw values, and print one a line
#[derive(clap::Args)]
#[command(after_help = "Examples:
  seqdb next order_id
  seqdb next order_id --count 1000000 > ids.txt
  seqdb next invoice --key acme --code
  seqdb next invoice --key acme --on 2026-12-31 --code")]
pub struct Arguments {
    /// The sequence
    name: String,
    /// How many
    #[arg(long, short = 'n', value_name = "N", default_value = "1", allow_negative_numbers = true,
        value_parser = clap::value_parser!(u64).range(1..))]
    count: u64,
    /// Draw from this key's counter
    #[arg(long, allow_hyphen_values = true)]
    key: Option<String>,
    /// Draw for a document of this date, in its period
    #[arg(long, value_name = "DATE")]
    on: Option<Day>,
    /// Print codes, in the sequence's format
    #[arg(long)]
    code: bool,
}

pub async fn run(Arguments { name, mut count, key, on, code }: Arguments, connection: &Connection) -> Result<Outcome> {
    let mut session = connection.session().await?;
    let call = Call { name, key, date: on, as_code: code };
    while count > 0 {
        let batch = call.draw(&mut session.conn, count).await?;
        count -= batch.count();
        match print(batch) {
            // Values that nobody reads would be spent for nothing.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => break,
            printed => printed?,
        }
    }
    Ok(Outcome::Fine)
}

fn print(batch: Batch) -> std::io::Result<()> {
    let mut out = BufWriter::new(stdout().lock());
    match batch {
        Batch::Values(values) => values.iter().try_for_each(|value| writeln!(out, "{}", printable(value))),
        Batch::Ranges(ranges) => ranges.values().try_for_each(|value| writeln!(out, "{value}")),
    }?;
    out.flush()
}

//! `seqdb load-test`: turns the flags into settings, and prints the report.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::value_parser;
use strum::{EnumMessage, VariantArray};
use time::Date;
use time::format_description::well_known::Iso8601;

use super::{Connection, Outcome, confirm, connection};
use crate::connect::{Session, errors};
use crate::load_test::report::Report;
use crate::load_test::{self, CATALOG, Mode, Named, Schedule, Servers, Settings, Subject};
use crate::output;
use crate::positions::Sequence;

const CLIENTS: usize = 16;
const COMPARED_CLIENTS: [usize; 3] = [1, 16, 64];
const DURATION: Duration = Duration::from_secs(10);
const LONGEST_DURATION: Duration = Duration::from_secs(30 * 86_400);

/// Draw from many connections at once, and judge every value
#[derive(clap::Args)]
#[command(after_help = "Examples:
  seqdb load-test
  seqdb load-test --compare --report report.html
  seqdb load-test --query \"SELECT my_nextval('orders')\" --clients 64
  seqdb load-test --duration 5m --also mysql://admin@replica/app")]
pub struct Arguments {
    /// Connections that draw at once [default: 16, and 1, 16 and 64 in a comparison]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=10_000))]
    clients: Option<u16>,

    /// How long to draw, such as 30s or 5m [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    duration: Option<Duration>,

    /// Stop after about this many calls, however long that takes unless --duration is given
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    calls: Option<u64>,

    /// How clients wrap their calls
    #[arg(long, default_value = "mixed", value_parser = mode_parser())]
    mode: Mode,

    /// Test only these kinds of scratch sequence
    #[arg(long, value_name = "KINDS", value_delimiter = ',', group = "subject", value_parser = kind_parser())]
    only: Vec<String>,

    /// Draw from one of your own sequences, which spends its values
    #[arg(long, value_name = "NAME", group = "subject")]
    sequence: Option<String>,

    /// Draw from this key's counter of a gapless --sequence
    #[arg(long, requires = "sequence", conflicts_with_all = ["only", "query"], allow_hyphen_values = true)]
    key: Option<String>,

    /// Draw from a gapless --sequence for this date [default: today]
    #[arg(long, value_name = "DATE", requires = "sequence", conflicts_with_all = ["only", "query"], value_parser = parse_date)]
    on: Option<Date>,

    /// Judge any generator: a statement that gives one value in each row
    #[arg(long, value_name = "SQL", group = "subject")]
    query: Option<String>,

    /// Do not ask before spending the values of --sequence
    #[arg(long, short)]
    yes: bool,

    /// Another primary, or a server to fail over to; may be repeated
    #[arg(long, value_name = "URL")]
    also: Vec<String>,

    /// Give up on a call after this long; that fails the run unless its server was away
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = parse_duration)]
    call_timeout: Duration,

    /// Then measure the usual recipes beside it, in turns that each last a twentieth of --duration
    #[arg(long)]
    compare: bool,

    /// Turns for each contender at each number of clients
    #[arg(long, value_name = "N", default_value_t = 3, requires = "compare", value_parser = value_parser!(u32).range(1..=1000))]
    rounds: u32,

    /// Print one JSON object instead of tables
    #[arg(long)]
    json: bool,

    /// Also write the results as a self-contained page
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

pub async fn run(arguments: Arguments, connection: &Connection) -> Result<Outcome> {
    if let Some(path) = &arguments.report {
        check_writable(path).with_context(|| cannot_write(path))?;
    }
    let mut targets = vec![connection.target()?];
    for url in &arguments.also {
        targets.push(connection.target_at(url).context("--also")?);
    }
    let (servers, mut session) = Servers::open(targets, arguments.call_timeout).await?;
    let settings = arguments.settings(arguments.prepare_subject(&mut session).await?);

    let (report, ending) = load_test::run(session, &servers, &settings).await?;
    let ending = [arguments.print(&report), ending];
    if !report.blames_generator() {
        return ending.into_iter().collect::<Result<()>>().map(|()| Outcome::Fine);
    }
    // A finding decides the exit status, whatever else went wrong.
    for error in ending.into_iter().filter_map(Result::err) {
        progress!("error: {}", errors::describe_chain(&error));
    }
    Ok(Outcome::Finding)
}

impl Arguments {
    async fn prepare_subject(&self, session: &mut Session) -> Result<Subject> {
        if let Some(sql) = &self.query {
            ensure!(!sql.trim().is_empty(), "--query needs a statement that gives one value");
            return Ok(Subject::Query(sql.clone()));
        }
        if let Some(name) = &self.sequence {
            let Sequence { name, kind, .. } = (Sequence::find(&mut session.conn, name).await?)
                .with_context(|| format!("sequence '{name}' does not exist: seqdb list shows those that do"))?;
            let harm = if kind == "gapless" { " and leave a gap in your data" } else { "" };
            confirm(&format!("Spend values of sequence '{name}' for good{harm}?"), self.yes)?;
            let named = Named::read(&mut session.conn, &name, self.key.clone().unwrap_or_default(), self.on).await?;
            return Ok(Subject::Sequence(named.into()));
        }
        Ok(Subject::Scratch(load_test::prepare_kinds(session, self.only.clone()).await?))
    }

    fn settings(&self, subject: Subject) -> Settings {
        let clients = self.clients.map(usize::from);
        let client_counts = clients.map_or(COMPARED_CLIENTS.into(), |clients| vec![clients]);
        Settings {
            subject,
            clients: clients.unwrap_or(CLIENTS),
            mode: self.mode,
            duration: self.duration.unwrap_or(if self.calls.is_some() { LONGEST_DURATION } else { DURATION }),
            most_calls: self.calls,
            comparison: self.compare.then(|| Schedule {
                client_counts,
                rounds: self.rounds,
                duration: self.duration.unwrap_or(DURATION),
            }),
        }
    }

    fn print(&self, report: &Report) -> Result<()> {
        if self.json { output::json(report) } else { result!("{}", report.text()) }?;
        if let Some(path) = &self.report {
            fs::write(path, report.html()?).with_context(|| cannot_write(path))?;
            progress!("wrote {}", path.display());
        }
        Ok(())
    }
}

fn parse_duration(text: &str) -> Result<Duration> {
    let duration = connection::duration(text).context("give a number and a unit, such as 500ms, 10s or 5m")?;
    ensure!((Duration::from_millis(1)..=LONGEST_DURATION).contains(&duration), "give a time from 1ms to 30days");
    Ok(duration)
}

/// Finds a wrong path before the run instead of after it, and leaves what is there as it is.
fn check_writable(path: &Path) -> std::io::Result<()> {
    let is_new = path.symlink_metadata().is_err();
    fs::File::options().append(true).create(true).open(path)?;
    if is_new { fs::remove_file(path) } else { Ok(()) }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write the report to {}", path.display())
}

fn mode_parser() -> impl TypedValueParser<Value = Mode> {
    let described = |mode: &Mode| PossibleValue::new(<&str>::from(mode)).help(mode.get_documentation());
    PossibleValuesParser::new(Mode::VARIANTS.iter().map(described)).try_map(|name| name.parse::<Mode>())
}

fn kind_parser() -> PossibleValuesParser {
    PossibleValuesParser::new(CATALOG.judged.iter().map(|entry| &entry.name))
}

fn parse_date(text: &str) -> Result<Date> {
    Date::parse(text, &Iso8601::DATE).ok().context("give a date such as 2027-03-31")
}

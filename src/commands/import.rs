use anyhow::{Context, Result};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::{Connection, Outcome, or_dash, past_tense, print_table};
use crate::admin::Change;
use crate::import::takeover::Takeover;
use crate::import::{Import, PRESETS, Preset, Row, RowOutcome};
use crate::install;

/// Take over another generator's sequences. Stop the old generator first, or use --replace-function
#[derive(clap::Args)]
#[command(after_help = "Examples:
  seqdb import --from starcloud --skip 1000 --dry-run
  seqdb import --from g-sys-sequence --replace-function
  seqdb import --query \"SELECT name, value + 1 AS start FROM counters\" --replace-function=nextval
  seqdb import --query \"SELECT 'order_id' AS name, MAX(id) + 1 AS start FROM orders\"")]
pub struct Arguments {
    /// A known scheme
    #[arg(long, value_name = "PRESET", value_parser = presets(), ignore_case = true,
        required_unless_present_any = ["query", "replace_function"])]
    from: Option<&'static Preset>,
    /// The scheme's table, if it has another name or is in another database
    #[arg(long, value_name = "[DATABASE.]TABLE", conflicts_with = "query", requires = "from")]
    table: Option<String>,
    /// A SELECT with the columns name and start (the first safe value), and perhaps key, date and any options
    #[arg(long, value_name = "SQL", conflicts_with = "from", allow_hyphen_values = true)]
    query: Option<String>,
    /// Skip this many more values, in case the old table is behind what it issued
    #[arg(long, value_name = "N", default_value = "0", allow_negative_numbers = true,
        value_parser = clap::value_parser!(i64).range(0..))]
    skip: i64,
    /// Give each new sequence a function of its own, where its kind and name allow that
    #[arg(long = "function", conflicts_with = "replace_function")]
    with_functions: bool,
    /// Also turn the old generator's function into a call to seqdb, while its callers keep running.
    /// Without --from or --query, repeat that function's takeover [default: the preset's function]
    #[arg(long, value_name = "NAME")]
    replace_function: Option<Option<String>>,
    /// Show each first value and why, and change nothing
    #[arg(long)]
    dry_run: bool,
}

fn presets() -> impl TypedValueParser<Value = &'static Preset> {
    PossibleValuesParser::new(PRESETS.iter().map(|preset| PossibleValue::new(preset.name).help(preset.table)))
        .try_map(|name| PRESETS.iter().find(|preset| preset.name.eq_ignore_ascii_case(&name)).ok_or("no such preset"))
}

pub async fn run(arguments: Arguments, connection: &Connection) -> Result<Outcome> {
    let Arguments { from, table, query, skip, with_functions, replace_function, dry_run } = arguments;
    let function = replace_function.map(|name| {
        name.or(from.and_then(|preset| preset.function).map(String::from))
            .context("--replace-function needs the function's name here, as in --replace-function=nextval")
    });
    let function = function.transpose()?;
    let query = from.map(|preset| preset.query(table.as_deref())).or(query);
    let mut session = connection.session().await?;
    if !dry_run {
        install::take_turn(&mut session).await?;
    }
    if let Some(function) = function {
        let takeover = Takeover::check(&mut session, &function, query, skip).await?;
        let first = takeover.preview(&mut session).await?;
        print(&if dry_run { first } else { takeover.run(&mut session, first).await? }, dry_run)?;
        progress!("{function} {} {}", if dry_run { "would call" } else { "now calls" }, takeover.drawn_by());
        progress!("Anything else that uses the old table, such as a currval function, must move to seqdb too.");
        return Ok(Outcome::Fine);
    }

    let query = query.unwrap_or_default();
    let mut import = Import::preview_with(&mut session, &query, |_| skip, with_functions).await?;
    if !dry_run {
        import.apply(&mut session).await?;
    }
    print(&import, dry_run)?;
    if import.rows.iter().zip(&import.outcomes).any(|(row, outcome)| moved_from(row, outcome).is_some()) {
        progress!("The old table has moved on since the last import. If seqdb was in use too, look for duplicates.");
    }
    progress!("The old generator must stop before the import, and stay stopped: it would repeat seqdb's values.");
    let is_running = import.has_moved_on(&mut session, &query).await?;
    if is_running {
        progress!("The old table has moved on just now, so its generator still runs. Stop it, and import again.");
    }
    Ok(Outcome::finding_if(is_running))
}

fn moved_from<'a>(row: &Row, outcome: &'a RowOutcome) -> Option<&'a str> {
    outcome.read_before.as_deref().filter(|before| before.parse().ok() != row.options.start)
}

fn print(import: &Import, dry_run: bool) -> Result<()> {
    let lines = import.rows.iter().zip(&import.outcomes).map(|(row, outcome)| {
        let reasons = [
            Some(format!("{} is {}", row.why.as_deref().unwrap_or("start"), or_dash(row.options.start))),
            (!outcome.period.is_empty()).then(|| format!("in {}", outcome.period)),
            moved_from(row, outcome).map(|before| format!("moved on from {before}")),
            (outcome.margin > 0).then(|| format!("skip {}", outcome.margin)),
            (outcome.change == Change::Unchanged).then(|| "seqdb is already there or past it".into()),
        ];
        [
            row.name.clone(),
            or_dash(row.key.as_ref()),
            format!("{}{}", if dry_run { "would be " } else { "" }, past_tense(outcome.change)),
            or_dash(outcome.next.as_ref()),
            reasons.into_iter().flatten().collect::<Vec<_>>().join("; "),
        ]
    });
    print_table(["NAME", "KEY", "CHANGE", "NEXT", "WHY"], lines)
}

//! `seqdb.toml` as statements, for `render`. With no server at hand, the values are checked when they run.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, bail, ensure};

use super::Request;
use super::file::Declaration;
use crate::schema::{MAX_POOL_SIZE, OwnName};
use crate::text::sql_string;

/// Checks every sequence before it changes one. Each change commits alone, so that it holds up no caller of another.
pub fn statements(declarations: &[Declaration]) -> Result<Vec<String>> {
    refuse_twins(declarations)?;
    let calls =
        |dry_run| declarations.iter().flat_map(move |declared| [declare(&declared.request, dry_run), "COMMIT".into()]);
    let has_functions = !functions_needed(declarations).is_empty();
    let as_tool = |value| has_functions.then(|| format!("SET @seq_tool = {value}"));
    Ok(calls(true).chain(as_tool("TRUE")).chain(calls(false)).chain(as_tool("NULL")).collect())
}

pub fn functions_needed(declarations: &[Declaration]) -> BTreeSet<OwnName> {
    let with_function = declarations.iter().filter(|declared| declared.request.details["function"] == true);
    with_function.filter_map(|declared| OwnName::new(&declared.request.name)).collect()
}

pub fn tables_needed(declarations: &[Declaration]) -> Result<usize> {
    let has_table = |declared: &&Declaration| {
        !["gapless", "sparse", "function"].iter().any(|kind| declared.request.details.get(*kind) == Some(&true.into()))
    };
    let tables = declarations.iter().filter(has_table).count();
    ensure!(
        tables <= MAX_POOL_SIZE.into(),
        "the file has {tables} standard and cached sequences, past the limit of {MAX_POOL_SIZE}: give some a function of their own, or make them sparse"
    );
    Ok(tables)
}

fn declare(request: &Request, dry_run: bool) -> String {
    let options = request.details.to_string();
    let (name, options) = (literal(&request.name), literal(&options));
    let (purpose, dry_run) = if dry_run { ("check", "TRUE") } else { ("apply", "FALSE") };
    format!("CALL seq_administer('declare', {name}, NULL, {options}, NULL, /* {purpose} */ {dry_run}, @seq_outcome)")
}

/// Readable where no SQL mode, driver or migration tool could take it for anything but text.
fn literal(text: &str) -> String {
    let is_plain = text.chars().all(|c| c.is_ascii_alphanumeric() || " _-+.,:{}\"".contains(c));
    if is_plain { format!("'{text}'") } else { sql_string(text) }
}

/// The second would alter the first, each time that the script is applied.
fn refuse_twins(declarations: &[Declaration]) -> Result<()> {
    // As the server does, this leaves alone a letter such as ß, whose capital is two letters.
    let fold = |c: char| match Vec::from_iter(c.to_uppercase())[..] {
        [capital] => capital.to_lowercase().next().unwrap_or(c),
        _ => c,
    };
    let mut names = HashMap::new();
    for Declaration { request: Request { name, source, .. }, .. } in declarations {
        if let Some(first) = names.insert(String::from_iter(name.chars().map(fold)), name) {
            let source = source.as_deref().unwrap_or_default();
            bail!(
                "{source}: '{name}' and '{first}' are one sequence, since names ignore letter case: remove or rename one"
            );
        }
    }
    Ok(())
}

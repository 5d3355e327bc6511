//! The `sql` blocks of the manual run, and give the results that they show. Its links resolve.
//!
//! A page's blocks run in order on one new database, on 15 January 2027. A statement ends with the
//! semicolon that ends its line, or that a comment follows. After a SELECT, the comment is the
//! result: `-- a, b / c, d` is two rows. After any statement, `-- error 30002` is its error, to
//! which `: message` may be added. A line `-- Connection B` switches connections, from A.
//! The page's `seqdb create` command lines run first. In a `console` block, a line `$ seqdb …` is
//! followed by what it prints, and the page's `toml` block is its `seqdb.toml`.

use std::collections::HashMap;
use std::process::Command;

use mysql::prelude::Queryable;
use mysql::{Error, Row};
use regex::Regex;

use crate::common::*;

const TOOL: &str = "seqdb";

#[derive(Debug)]
struct Example {
    connection: String,
    sql: String,
    shown: Option<String>,
}

fn examples(page: &str) -> Vec<Example> {
    let mut examples = Vec::new();
    for (language, block) in page.split("```").filter_map(|part| part.split_once('\n')) {
        if language == "console" {
            examples.extend(block.split("$ seqdb ").skip(1).map(|run| {
                let (arguments, printed) = run.split_once('\n').unwrap();
                Example { connection: TOOL.into(), sql: arguments.into(), shown: Some(printed.into()) }
            }));
        }
        if language != "sql" {
            continue;
        }
        let (mut connection, mut sql) = ("A", String::new());
        for line in block.lines() {
            let (code, comment) = line.split_once("-- ").unwrap_or((line, ""));
            connection = comment.strip_prefix("Connection ").unwrap_or(connection);
            sql = format!("{sql}\n{code}").trim().into();
            if sql.ends_with(';') {
                let is_result = comment.starts_with("error ") || sql.starts_with("SELECT") && !comment.is_empty();
                let shown = is_result.then(|| comment.into());
                examples.push(Example { connection: connection.into(), sql: std::mem::take(&mut sql), shown });
            }
        }
        assert_eq!(sql, "", "a statement has no semicolon");
    }
    examples
}

fn show(rows: Vec<Row>) -> String {
    let show_value = |value| mysql::from_value::<Option<String>>(value).unwrap_or("NULL".into());
    let show_row = |row: Row| Vec::from_iter(row.unwrap().into_iter().map(show_value)).join(", ");
    Vec::from_iter(rows.into_iter().map(show_row)).join(" / ")
}

fn check(path: &str) {
    let database = database();
    let mut clients = HashMap::new();
    let page = std::fs::read_to_string(repository(path)).unwrap();
    for line in page.lines().filter(|line| line.starts_with("seqdb create ")) {
        let script = line.replacen("seqdb", r#""$0""#, 1);
        let mut shell = Command::new("sh");
        shell.env("HOME", database.folder.path());
        Outcome::of(shell.args(["-c", &script, env!("CARGO_BIN_EXE_seqdb")]).env("DATABASE_URL", &database.url)).ok();
    }
    let examples = examples(&page);
    assert!(examples.iter().any(|example| example.shown.is_some()), "{path} shows no result");
    for Example { connection, sql, shown } in examples {
        if connection == TOOL {
            let file = page.split("```toml").nth(1).and_then(|rest| rest.split("```").next());
            database.write_file("seqdb.toml", file.unwrap_or_default());
            let outcome = database.seqdb(&Vec::from_iter(sql.split(' ')));
            assert_eq!(Some(outcome.stdout), shown, "{path}: {sql}: {}", outcome.stderr);
            continue;
        }
        let client = clients.entry(connection).or_insert_with(|| database.connect());
        client.set_clock("2027-01-15 12:00:00");
        match (client.0.query(&sql), shown) {
            (Ok(_), None) => {}
            (Ok(rows), Some(shown)) => assert_eq!(show(rows), shown, "{path}: {sql}"),
            (Err(Error::MySqlError(error)), Some(shown)) => {
                let message = if shown.contains(':') { format!(": {}", error.message) } else { String::new() };
                assert_eq!(format!("error {}{message}", error.code), shown, "{path}: {sql}: {error}");
            }
            (Err(error), _) => panic!("{path}: {sql}: {error}"),
        }
    }
}

#[test]
fn the_sql_reference_is_true() {
    ["docs/sql.md", "docs/statements.md"].into_iter().for_each(check);
}

#[test]
fn the_invoice_guide_is_true() {
    check("docs/invoices.md");
}

#[test]
fn the_introductions_are_true() {
    ["README.md", "docs/first-steps.md", "docs/kinds.md", "docs/clients.md"].into_iter().for_each(check);
}

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &str) -> Vec<String> {
    let prose = page.split("```").step_by(2).flat_map(str::lines);
    let headings = prose.filter(|line| line.starts_with('#')).map(|line| line.trim_start_matches('#').trim());
    let is_dropped = |letter: char| !letter.is_alphanumeric() && !" -_".contains(letter);
    headings.map(|heading| heading.to_lowercase().replace(is_dropped, "").replace(' ', "-")).collect()
}

#[test]
fn every_link_resolves() {
    let link = Regex::new(r"\]\(([^):#]*)(?:#([^)]*))?\)").unwrap();
    let pages = std::fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.chain(["README.md", "CHANGELOG.md"].map(repository));
    let mut broken = Vec::new();
    for page in pages.filter(|page| page.extension().is_some_and(|extension| extension == "md")) {
        for found in link.captures_iter(&std::fs::read_to_string(&page).unwrap()) {
            let target = if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            let has = |anchor: &str| anchors(&std::fs::read_to_string(&target).unwrap()).contains(&anchor.into());
            if !target.exists() || found.get(2).is_some_and(|anchor| !has(anchor.as_str())) {
                broken.push(format!("{}: {}", page.display(), &found[0]));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

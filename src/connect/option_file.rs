//! Reads the `[client]` group of an option file such as `~/.my.cnf`, by the mysql client's rules.
//!
//! No error repeats a line, since any line could be a password.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::address::{Address, simplified};
use super::tls::{SslMode, is_true};
use crate::text::without_bom;

const DEEPEST_INCLUDE: usize = 10;

/// The last value of each option, by its name in lower case with dashes.
type Options = BTreeMap<String, String>;

/// `~/.my.cnf`, if there is one that only trusted users can have written.
pub fn usual_path() -> Option<PathBuf> {
    let path = std::env::home_dir()?.join(".my.cnf");
    let metadata = path.metadata().ok()?;
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(&metadata) & 0o002 != 0 {
        progress!("ignoring ~/.my.cnf, because anyone may write to it. To use it, run: chmod 600 ~/.my.cnf");
        return None;
    }
    metadata.is_file().then_some(path)
}

pub fn read(path: &Path) -> Result<Address> {
    let mut options = Options::new();
    collect(path, 0, &mut options)?;
    address_of(options)
}

fn collect(path: &Path, depth: usize, options: &mut Options) -> Result<()> {
    let text = std::fs::read_to_string(path).context("it must be a readable file of UTF-8 text")?;
    let mut group = None;
    for (number, line) in (1..).zip(without_bom(&text).split('\n').map(str::trim)) {
        ensure!(!line.contains(['\r', '\0']), "line {number} is not plain text: save it as UTF-8 with LF or CRLF");
        if line.is_empty() || line.starts_with(['#', ';']) {
            continue;
        }
        if let Some(directive) = line.strip_prefix('!') {
            for included in included_by(directive).with_context(|| format!("line {number}"))? {
                ensure!(depth < DEEPEST_INCLUDE, "the files include each other");
                collect(&included, depth + 1, options).with_context(|| included.display().to_string())?;
            }
        } else if let Some(heading) = line.strip_prefix('[') {
            let (name, _) = heading.split_once(']').with_context(|| format!("line {number} lacks its closing ]"))?;
            group = Some(name.trim().to_lowercase());
        } else if group.as_ref().with_context(|| format!("line {number} is in no group: put [client] above it"))?
            == "client"
        {
            options.extend(option_in(line));
        }
    }
    Ok(())
}

fn included_by(directive: &str) -> Result<Vec<PathBuf>> {
    match directive.split_once(char::is_whitespace) {
        Some(("include", file)) => Ok(vec![file.trim().into()]),
        Some(("includedir", folder)) => {
            let entries = std::fs::read_dir(folder.trim()).context("cannot read the folder")?;
            let mut files = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
            files.retain(|file| file.extension().is_some_and(|extension| extension == "cnf"));
            files.sort();
            Ok(files)
        }
        _ => anyhow::bail!("only !include FILE and !includedir FOLDER can start with !"),
    }
}

fn option_in(line: &str) -> Option<(String, String)> {
    let line = without_comment(line);
    let (name, value) = line.split_once('=').unwrap_or((line, ""));
    let name = name.trim().to_lowercase().replace('_', "-");
    let name = name.trim_start_matches("loose-");
    if let Some(switch) = name.strip_prefix("skip-").or(name.strip_prefix("disable-")) {
        return Some((switch.into(), "0".into()));
    }
    // A bare `password` makes the mysql client prompt for one.
    (name != "password" || line.contains('=')).then(|| (name.into(), unescaped(unquoted(value.trim()))))
}

/// A `#` starts a comment, unless it is in quotes.
fn without_comment(line: &str) -> &str {
    let (mut open_quote, mut is_escaped) = (None, false);
    for (at, character) in line.char_indices() {
        match (character, open_quote) {
            ('#', None) => return &line[..at],
            ('"' | '\'', None) => open_quote = Some(character),
            (_, Some(quote)) if character == quote && !is_escaped => open_quote = None,
            _ => {}
        }
        is_escaped = open_quote.is_some() && character == '\\' && !is_escaped;
    }
    line
}

fn unquoted(value: &str) -> &str {
    ['"', '\''].into_iter().find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(value)
}

/// A backslash before any other character stays, as in a Windows path.
fn unescaped(value: &str) -> String {
    let mut text = String::new();
    let mut characters = value.chars();
    while let Some(character) = characters.next() {
        match (character == '\\').then(|| characters.next()).flatten() {
            None => text.push(character),
            Some('b') => text.push('\u{8}'),
            Some('n') => text.push('\n'),
            Some('r') => text.push('\r'),
            Some('s') => text.push(' '),
            Some('t') => text.push('\t'),
            Some(escaped @ ('\\' | '"' | '\'')) => text.push(escaped),
            Some(other) => text.extend(['\\', other]),
        }
    }
    text
}

/// The group is shared by every client program, so options that seqdb does not know are ignored.
fn address_of(options: Options) -> Result<Address> {
    let text = |name| options.get(name).filter(|value| !value.is_empty()).cloned();
    let number = |name| {
        let parsed = text(name).map(|value| value.parse::<u16>()).transpose();
        parsed.with_context(|| format!("{name} must be a whole number up to 65535")).map(|it| it.filter(|&n| n > 0))
    };
    let mut address = Address {
        host: text("host"),
        port: number("port")?,
        socket: text("socket").filter(|_| text("protocol").is_none_or(|name| simplified(&name) != "tcp")),
        user: text("user"),
        password: text("password"),
        database: text("database"),
        connect_timeout: number("connect-timeout")?.map(|seconds| Duration::from_secs(seconds.into())),
        ..Address::default()
    };
    for (name, value) in &options {
        if name == "ssl" {
            // A switch here, where a URL's `ssl=true` also asks for the host name to be checked.
            address.tls.ask(if is_true(name, value)? { SslMode::Required } else { SslMode::Disabled });
        } else {
            address.tls.set(name, value)?;
        }
    }
    Ok(address)
}

//! `seqdb.toml`: sequences as code.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use mysql_async::prelude::Queryable;
use serde::Deserialize;
use toml::Spanned;

use super::{Change, Effect, Request};
use crate::connect::Session;
use crate::schema::{AuditedTable, Json, Options};
use crate::text::without_bom;

/// The sequences that `seqdb migrate` creates and keeps up to date.
#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "seqdb.toml")]
pub struct Contents {
    /// By name.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Options>", skip_serializing_if = "BTreeMap::is_empty")]
    sequences: BTreeMap<Spanned<String>, Options>,
}

pub struct Declaration {
    pub request: Request,
    pub audit: Option<AuditedTable>,
    stored_form: Json,
}

/// `Seqdb.toml` counts too: passing over it would leave its sequences out without a word.
pub fn in_folder(folder: &Path) -> Option<PathBuf> {
    let names = folder.read_dir().ok()?.flatten().map(|entry| entry.file_name());
    names.filter(|name| name.eq_ignore_ascii_case("seqdb.toml")).max().map(PathBuf::from)
}

/// Gives the declarations in the file's order.
pub fn read(path: &Path) -> Result<Vec<Declaration>> {
    let name = path.display();
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {name}"))?;
    let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    let text = text.with_context(|| format!("{name} is not UTF-8 text: save it as UTF-8"))?;
    let text = without_bom(&text);
    let contents: Contents = toml::from_str(text).with_context(|| name.to_string())?;

    let line_ends: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
    let mut sequences = Vec::from_iter(contents.sequences);
    sequences.sort_by_key(|(sequence, _)| sequence.span().start);
    let declare = |(sequence, options): (Spanned<String>, Options)| {
        let line = line_ends.partition_point(|&end| end < sequence.span().start) + 1;
        let source = Some(format!("{name}, line {line}"));
        let request = Request { details: options.json().into(), source, ..Request::new("declare", sequence.get_ref()) };
        Declaration { request, stored_form: options.stored_form(), audit: options.audit }
    };
    Ok(sequences.into_iter().map(declare).collect())
}

/// Checks the whole file, and gives the requests that would change something.
pub async fn pending(session: &mut Session, declarations: &[Declaration]) -> Result<(Vec<Request>, Vec<Effect>)> {
    let rows: Vec<(String, String, String)> =
        session.conn.query("SELECT name, HEX(name_key), options FROM seq_definition").await?;
    let stored: HashMap<_, _> = rows.into_iter().map(|(name, key, options)| (name, (key, options))).collect();

    let mut declared: HashMap<String, String> = HashMap::new();
    let (mut requests, mut effects) = (Vec::new(), Vec::new());
    for Declaration { request, stored_form, .. } in declarations {
        // Options that are stored word for word need no call, which keeps a large file quick.
        let (name_key, effect) = match stored.get(&request.name) {
            Some((key, options)) if serde_json::from_str::<Json>(options)? == *stored_form => (key.clone(), None),
            _ => {
                let effect = super::preview(session, std::slice::from_ref(request)).await?.remove(0);
                (effect.name_key.clone(), Some(effect).filter(|effect| effect.change != Change::Unchanged))
            }
        };
        if let Some(first) = declared.insert(name_key, request.name.clone()) {
            bail!(
                "{}: '{}' and '{first}' are one sequence, since names ignore letter case: remove or rename one",
                request.source.as_deref().unwrap_or_default(),
                request.name
            );
        }
        if let Some(effect) = effect {
            requests.push(request.clone());
            effects.push(effect);
        }
    }
    Ok((requests, effects))
}

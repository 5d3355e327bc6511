//! What `seqdb grant` allows, and how it reaches functions and tables that are made later.
//!
//! A right is a set of objects. An account has the right if it holds the right's core, and is then
//! owed the rest. So a REVOKE by hand ends the right, and a grant by the first release counts.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};
use mysql_async::prelude::Queryable;

use super::catalog;
use super::grants::Grant;
use crate::connect::{Privileges, Session, errors};
use crate::schema::{Release, VIEW_NAMES};
use crate::text::{sql_identifier, sql_string};

const NO_SUCH_TABLE: u16 = 1146;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Right {
    Draw,
    Watch,
    Setval,
}

impl Right {
    pub const ALL: [Self; 3] = [Self::Draw, Self::Watch, Self::Setval];

    fn core(self) -> &'static [&'static str] {
        match self {
            Self::Draw => {
                &["seq_nextval", "seq_nextcode", "seq_nextval_for", "seq_nextcode_for", "seq_reserve", "seq_currval"]
            }
            Self::Watch => &["seq_inspect", "seq_check_declaration"],
            Self::Setval => &["seq_setval", "seq_setval_for", "seq_setval_on"],
        }
    }

    fn covers(self, Object { kind, name }: &Object, public_functions: &[String]) -> bool {
        let is_own_function = name.starts_with("seq_next_") || name.starts_with("seq_range_");
        match self {
            Self::Draw => kind == "FUNCTION" && (is_own_function || public_functions.contains(name)),
            Self::Watch => kind == "TABLE" || name == "seq_peek" || self.core().contains(&name.as_str()),
            Self::Setval => self.core().contains(&name.as_str()),
        }
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Object {
    /// `FUNCTION`, `PROCEDURE` or `TABLE`, which includes views.
    kind: String,
    name: String,
}

/// Pairs of an account, as `user@host`, and an object that it may run or read.
#[derive(Default)]
pub struct Grants(BTreeSet<(String, Object)>);

/// Call this after making functions or tables, with the names of the functions. It grants every account
/// what it is owed, or prints the statements if the running account may not grant.
pub async fn extend(session: &mut Session, made: &[String]) -> Result<()> {
    let (held, objects) = (held(session).await?, objects(session).await?);
    // A routine that is made again has lost its grants, whatever the record says.
    let stands = |object: &Object| objects.contains(object) && !made.contains(&object.name);
    let held = Grants(held.0.into_iter().filter(|(_, object)| stands(object)).collect());
    let holders = held.holders(made);
    held.record_alone(session, &holders).await?;
    let owed = held.owed_to(&holders, &objects);
    if owed.0.is_empty() {
        return Ok(());
    }
    if !owed.may_be_given(session).await? {
        progress!("this account may not grant what is new to {}. Have a DBA run:", owed.accounts().join(", "));
        progress!("{}", owed.statements(session).join("\n"));
        return Ok(());
    }
    for account in owed.accounts() {
        if !owed.give_to(session, account).await? {
            write(session, &format!("DELETE FROM seq_grant WHERE account = {}", sql_string(account))).await?;
        }
    }
    Ok(())
}

/// What accounts are owed and do not hold.
pub async fn owed(session: &mut Session) -> Result<Grants> {
    let held = held(session).await?;
    Ok(held.owed_to(&held.holders(&[]), &objects(session).await?))
}

/// Whether the running account can tell who holds a right, even where `seq_grant` has no record.
pub async fn sees_all_holders(session: &mut Session) -> Result<bool> {
    Ok(read(session, HELD_ROUTINES).await?.is_some())
}

/// What it takes to give an account these rights.
pub async fn needed(session: &mut Session, account: &str, rights: &[Right]) -> Result<Grants> {
    let objects = objects(session).await?;
    let is_there = |name: &&str| objects.iter().any(|object| object.name == *name);
    ensure!(
        rights.iter().flat_map(|right| right.core()).all(is_there),
        "seqdb is not fully installed here, or this account cannot see it: \
         run seqdb migrate, and grant with the same account"
    );
    let holders = Vec::from_iter(rights.iter().map(|&right| (account.to_owned(), right)));
    Ok(Grants::default().owed_to(&holders, &objects))
}

impl Grants {
    pub fn accounts(&self) -> Vec<&str> {
        BTreeSet::from_iter(self.0.iter().map(|(account, _)| account.as_str())).into_iter().collect()
    }

    /// For a DBA. The last one keeps the record, or seqdb would go on asking for them.
    pub fn statements(&self, session: &Session) -> Vec<String> {
        let grants = self.0.iter().map(|pair| grant(pair).statement(session.target.database()));
        grants.chain(record(session, &self.0)).map(|statement| statement + ";").collect()
    }

    pub async fn may_be_given(&self, session: &mut Session) -> Result<bool> {
        let privileges = Privileges::read(session).await?;
        Ok(privileges.has("GRANT OPTION") && self.0.iter().all(|pair| privileges.has(&grant(pair).privileges)))
    }

    /// Gives false if there is no such account.
    pub async fn give_to(&self, session: &mut Session, account: &str) -> Result<bool> {
        let pairs = || self.0.iter().filter(|(holder, _)| holder == account);
        for pair in pairs() {
            match grant(pair).give(session).await {
                Err(error) if errors::is_unknown_account(&error) => return Ok(false),
                given => given?,
            }
        }
        if let Some(statement) = record(session, pairs()) {
            write(session, &statement).await?;
        }
        Ok(true)
    }

    /// Nobody can hold a routine that was just made, so those do not count.
    fn holders(&self, made: &[String]) -> Vec<(String, Right)> {
        let held = BTreeSet::from_iter(self.0.iter().map(|(account, object)| (account.as_str(), object.name.as_str())));
        let has = |(account, right): &(String, Right)| {
            let core = Vec::from_iter(right.core().iter().filter(|&name| !made.iter().any(|made| made == name)));
            !core.is_empty() && core.iter().all(|name| held.contains(&(account, name)))
        };
        let accounts = self.accounts().into_iter();
        accounts.flat_map(|account| Right::ALL.map(|right| (account.to_owned(), right))).filter(has).collect()
    }

    fn owed_to(&self, holders: &[(String, Right)], objects: &BTreeSet<Object>) -> Self {
        let public_functions = Release::current().drawing_functions();
        let mut owed = BTreeSet::new();
        for (account, right) in holders {
            let covered = objects.iter().filter(|object| right.covers(object, &public_functions));
            owed.extend(covered.map(|object| (account.clone(), object.clone())));
        }
        Self(&owed - &self.0)
    }

    /// Makes `seq_grant` say what these holders hold, and nothing else.
    async fn record_alone(&self, session: &mut Session, holders: &[(String, Right)]) -> Result<()> {
        let recorded = read(session, RECORDED).await?.unwrap_or_default().0;
        let is_holder = |account: &String| holders.iter().any(|(holder, _)| holder == account);
        let true_now = BTreeSet::from_iter(self.0.iter().filter(|(account, _)| is_holder(account)).cloned());
        for stale in &recorded - &true_now {
            write(session, &format!("DELETE FROM seq_grant WHERE (account, kind, object_name) = {}", row(&stale)))
                .await?;
        }
        match record(session, true_now.difference(&recorded)) {
            Some(statement) => write(session, &statement).await,
            None => Ok(()),
        }
    }
}

const RECORDED: &str = "SELECT account, kind, object_name FROM seq_grant";
const HELD_ROUTINES: &str = "SELECT CONCAT(User, '@', Host), Routine_type, LOWER(Routine_name) FROM mysql.procs_priv
    WHERE Db = DATABASE() AND FIND_IN_SET('Execute', Proc_priv)";
const HELD_TABLES: &str = "SELECT CONCAT(User, '@', Host), 'TABLE', Table_name FROM mysql.tables_priv
    WHERE Db = DATABASE() AND FIND_IN_SET('Select', Table_priv)";

/// By the server's own lists where the running account may read them, and otherwise by `seq_grant`.
async fn held(session: &mut Session) -> Result<Grants> {
    let mut held = read(session, RECORDED).await?.unwrap_or_default();
    for (query, is_of_tables) in [(HELD_ROUTINES, false), (HELD_TABLES, true)] {
        if let Some(listed) = read(session, query).await? {
            held.0.retain(|(_, object)| (object.kind == "TABLE") != is_of_tables);
            held.0.extend(listed.0);
        }
    }
    Ok(held)
}

async fn objects(session: &mut Session) -> Result<BTreeSet<Object>> {
    let routines = catalog::routines(session).await?.into_iter().filter(|routine| routine.comment.starts_with("seqdb"));
    let routines = routines.map(|routine| Object { kind: routine.kind, name: routine.name.to_lowercase() });
    let tables = catalog::tables(session).await?.into_iter().chain(views(session).await?);
    Ok(routines.chain(tables.map(|name| Object { kind: "TABLE".into(), name })).collect())
}

async fn views(session: &mut Session) -> Result<Vec<String>> {
    let names = VIEW_NAMES.join("', '");
    let query = format!(
        "SELECT TABLE_NAME FROM information_schema.VIEWS WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME IN ('{names}')"
    );
    Ok(session.conn.query(query).await?)
}

fn grant((account, Object { kind, name }): &(String, Object)) -> Grant {
    let privileges = if kind == "TABLE" { "SELECT" } else { "EXECUTE" };
    Grant { privileges: privileges.into(), kind: kind.clone(), routine: name.clone(), account: account.clone() }
}

fn record<'a>(session: &Session, pairs: impl IntoIterator<Item = &'a (String, Object)>) -> Option<String> {
    let rows = Vec::from_iter(pairs.into_iter().map(row)).join(", ");
    let database = sql_identifier(session.target.database());
    (!rows.is_empty()).then(|| format!("REPLACE INTO {database}.seq_grant VALUES {rows}"))
}

/// A DBA has to read it, so only text that needs it is in hex.
fn row((account, Object { kind, name }): &(String, Object)) -> String {
    let is_plain = |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || "_-.%@:/".contains(c));
    let literals =
        [account, kind, name].map(|text| if is_plain(text) { format!("'{text}'") } else { sql_string(text) });
    format!("({})", literals.join(", "))
}

/// Gives none if the table is not there yet, or not for this account to read.
async fn read(session: &mut Session, query: &str) -> Result<Option<Grants>> {
    match session.conn.query_map(query, |(account, kind, name)| (account, Object { kind, name })).await {
        Err(error) if is_out_of_reach(&error) => Ok(None),
        pairs => Ok(Some(Grants(pairs?.into_iter().collect()))),
    }
}

/// A grant is good without its record, which the next account that reads the server's lists makes up for.
async fn write(session: &mut Session, statement: &str) -> Result<()> {
    match session.conn.query_drop(statement).await {
        Err(error) if !is_out_of_reach(&error) => bail!(error),
        _ => Ok(()),
    }
}

fn is_out_of_reach(error: &mysql_async::Error) -> bool {
    errors::is_denied(error) || errors::code(error) == Some(NO_SUCH_TABLE)
}

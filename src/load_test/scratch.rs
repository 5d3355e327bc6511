//! Makes the sequences and peers that a run needs, and removes them without a trace.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use mysql_async::Conn;
use mysql_async::prelude::Queryable;
use tokio::time::{Instant, sleep, timeout};

use super::plan::catalog::{self, CATALOG, Entry};
use super::plan::{Workload, peers};
use super::servers::{RETRY_PAUSE, Servers};
use crate::admin::{self, Request};
use crate::connect::{Session, errors};
use crate::install::{self, Goal, preflight};
use crate::positions::Sequence;
use crate::schema::{OwnName, Release};
use crate::text::sql_string;

const UNKNOWN_SEQUENCE: u16 = 30001;
/// Long enough for a drop to outwait a transaction.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Scratch<'a> {
    servers: &'a Servers,
    /// The sequences that only the tool can drop, and the statements that then remove all the rest.
    with_functions: Vec<String>,
    removals: Vec<String>,
}

/// Makes room for the chosen kinds, or else for all that leave the user's sequences alone on this server.
pub async fn prepare_kinds(session: &mut Session, mut kinds: Vec<String>) -> Result<Vec<String>> {
    if kinds.is_empty() {
        kinds.extend(CATALOG.judged.iter().map(|entry| entry.name.clone()));
        kinds.retain(|kind| kind != "wrapping" || !session.server.may_have_other_primaries());
        let sparse = r"SELECT 1 FROM seq_sequences WHERE kind = 'sparse' AND name NOT LIKE 'seq\_load\_%' LIMIT 1";
        if session.conn.query_first::<u8, _>(sparse).await?.is_some() {
            progress!("leaving out sparse, since your sparse sequences would skip ahead; --only sparse runs it");
            kinds.retain(|kind| kind != "sparse");
        }
        let goal = Goal { new_functions: OwnName::new(&new_prefix()).into_iter().collect(), ..Goal::default() };
        let may_make_functions = async {
            let plan = install::plan(session, &Release::current(), goal).await?;
            preflight::check(session, &plan).await
        };
        if may_make_functions.await.is_err() {
            progress!("leaving out own, since no function can be made here; --only own says why");
            kinds.retain(|kind| kind != "own");
        }
    }
    let count_tables = |entries: &'static Vec<Entry>| {
        let all = catalog::sequences_of(&catalog::choose(entries, &kinds)).into_values();
        all.filter(|options| !["gapless", "sparse", "function"].iter().any(|&it| options.contains_key(it))).count()
    };
    let free_tables = count_tables(&CATALOG.judged).max(count_tables(&CATALOG.compared));
    install::make_room(session, Goal { free_tables, ..Goal::default() }).await?;
    Ok(kinds)
}

impl<'a> Scratch<'a> {
    pub fn new(servers: &'a Servers) -> Self {
        Self { servers, with_functions: Vec::new(), removals: Vec::new() }
    }

    /// Gives the entries' workloads.
    pub async fn add_sequences(&mut self, session: &mut Session, entries: &[&'static Entry]) -> Result<Vec<Workload>> {
        let (prefix, mut sequences) = (new_prefix(), BTreeMap::new());
        for (label, options) in catalog::sequences_of(entries) {
            let name = format!("{prefix}_{label}");
            let forget = format!("DELETE FROM seq_dropped WHERE name_key = CAST('{name}' AS BINARY)");
            if options.contains_key("function") {
                self.with_functions.push(name.clone());
                self.removals.push(forget);
                admin::change(session, &[Request { details: options.clone().into(), ..Request::new("create", &name) }])
                    .await?;
            } else {
                let create = format!("CALL seq_create('{name}', {})", sql_string(&serde_json::to_string(options)?));
                self.add(&mut session.conn, &create, &[format!("CALL seq_drop('{name}')"), forget]).await?;
            }
            let sequence = Sequence::find(&mut session.conn, &name).await?;
            sequences.insert(label, sequence.with_context(|| format!("sequence '{name}' was dropped"))?);
        }
        if let (Some(newest), [_, _, ..]) = (sequences.values().last(), &self.servers.targets[..]) {
            self.servers.await_replication(&newest.name).await?;
        }
        Ok(entries.iter().map(|entry| entry.workload(&sequences)).collect())
    }

    /// Gives the peers' workloads.
    pub async fn add_peers(&mut self, session: &mut Session, with_slow_recipe: bool) -> Result<Vec<Workload>> {
        let (prefix, is_mariadb) = (new_prefix(), session.server.is_mariadb());
        for (create, removals) in peers::SETUP.into_iter().chain(is_mariadb.then_some(peers::MARIADB_SETUP)) {
            let removals = Vec::from_iter(removals.iter().map(|sql| sql.replace("{}", &prefix)));
            self.add(&mut session.conn, &create.replace("{}", &prefix), &removals).await?;
        }
        Ok(peers::workloads(&prefix, with_slow_recipe, is_mariadb))
    }

    async fn add(&mut self, conn: &mut Conn, create: &str, removals: &[String]) -> Result<()> {
        let outcome = run(conn, create).await;
        // A statement whose answer is lost may still have run.
        let error = outcome.as_ref().err().and_then(|error| error.downcast_ref());
        if !error.is_some_and(|error| errors::code(error).is_some() && !errors::is_outage(error)) {
            self.removals.extend_from_slice(removals);
        }
        outcome.context("cannot create the scratch objects")
    }

    pub async fn remove(&mut self) -> Result<()> {
        let deadline = Instant::now() + self.servers.targets[0].timeout;
        while !self.removals.is_empty() {
            match self.try_to_remove().await {
                Err(error) if Instant::now() >= deadline => {
                    let (cause, statements) = (errors::describe_chain(&error), self.removals.join(";\n"));
                    let commands: String =
                        self.with_functions.iter().map(|name| format!("seqdb drop {name} --yes\n")).collect();
                    let commands = match commands.is_empty() {
                        true => commands,
                        false => format!("First drop those that have functions:\n{commands}The others need only SQL. "),
                    };
                    bail!("{cause}\nScratch objects are left. {commands}Remove them with:\n{statements};");
                }
                Err(_) => sleep(RETRY_PAUSE).await,
                Ok(()) => {}
            }
        }
        Ok(())
    }

    async fn try_to_remove(&mut self) -> Result<()> {
        let mut session = self.servers.session().await?;
        let unless_gone = |error| if errors::code_in(&error) == Some(UNKNOWN_SEQUENCE) { Ok(()) } else { Err(error) };
        while let Some(name) = self.with_functions.last() {
            admin::change(&mut session, &[Request::new("drop", name)]).await.map(drop).or_else(unless_gone)?;
            self.with_functions.pop();
        }
        while let Some(statement) = self.removals.first() {
            run(&mut session.conn, statement).await.or_else(unless_gone)?;
            self.removals.remove(0);
        }
        Ok(())
    }
}

fn new_prefix() -> String {
    format!("seq_load_{:08x}", fastrand::u32(..))
}

async fn run(conn: &mut Conn, statement: &str) -> Result<()> {
    Ok(timeout(PATIENCE, conn.query_drop(statement)).await.ok().context("the server does not answer")??)
}

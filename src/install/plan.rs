//! The steps from a state to a release. Pure: `migrate`, its dry run and `doctor` share it.

use anyhow::{Result, bail, ensure};

use super::history;
use super::state::{State, Table};
use crate::schema::{
    Dialect, MAX_POOL_SIZE, Release, Role, Routine, TICKET_TABLE_PREFIX, VIEW_NAMES, or_replace, ticket_table,
};
use crate::text::counted;

/// Free ticket tables, so that `CALL seq_create` works without the tool.
pub const SPARE_TABLES: usize = 3;

pub enum Work {
    Migrations,
    Sql(String),
    /// Creates or drops a routine.
    Routine(String),
    SaveGrants(String),
    RestoreGrants,
}

pub struct Step {
    /// In the imperative.
    pub description: String,
    pub(super) work: Vec<Work>,
}

pub struct Plan {
    pub steps: Vec<Step>,
    pub pool_size: u16,
    /// The procedures that check a file's values are all there.
    pub can_administer: bool,
    /// There may be callers.
    pub(super) is_live: bool,
    pub(super) creates_functions: bool,
    /// Public routines that work, and whose grants a replacement would take.
    pub(super) granted_routines: Vec<String>,
}

#[derive(PartialEq, Eq)]
enum Fault {
    Missing,
    Outdated,
    Edited,
    BrokenDefiner(String),
}

impl Plan {
    pub(crate) fn new(state: &State, release: &Release, free_tables: usize) -> Result<Self> {
        state.refuse_if_newer(release)?;
        refuse_foreign_objects(state, release)?;
        let mut plan = Self {
            steps: Vec::new(),
            pool_size: state.pool.size_for(free_tables).max(state.last_ticket_table()),
            can_administer: false,
            is_live: state.routine("FUNCTION", "seq_nextval").is_some(),
            creates_functions: false,
            granted_routines: Vec::new(),
        };
        plan.add_tables(state, release)?;
        plan.add_routines(state, release);
        plan.add_views(state, release);
        if state.has_saved_grants {
            plan.add("restore the grants that an interrupted run saved".into(), [Work::RestoreGrants]);
        }
        Ok(plan)
    }

    fn add(&mut self, description: String, work: impl IntoIterator<Item = Work>) {
        self.steps.push(Step { description, work: work.into_iter().collect() });
    }

    fn add_tables(&mut self, state: &State, release: &Release) -> Result<()> {
        let pending = history::pending(&state.history, release)?;
        let applied = Release { migrations: release.migrations[..state.history.len()].into(), ..release.clone() };
        if !state.history.is_empty()
            && let Some(lost) = applied.table_names().iter().find(|name| !state.has_table(name))
        {
            bail!("table {lost} is missing, and a new one could repeat values: restore it, or run seqdb uninstall");
        }
        if !pending.is_empty() {
            let names: Vec<String> = pending.iter().map(ToString::to_string).collect();
            self.add(format!("apply migration {}", names.join(", ")), [Work::Migrations]);
        }
        if state.routines_version < release.version {
            self.add(format!("record routines version {}", release.version), [Work::Sql(release.record_version())]);
        }
        let missing: Vec<u16> =
            (0..=self.pool_size).filter(|slot| !state.has_table(&format!("{TICKET_TABLE_PREFIX}{slot}"))).collect();
        if !missing.is_empty() {
            let work = missing.iter().map(|&slot| Work::Sql(ticket_table(slot)));
            self.add(format!("create {}", counted(missing.len(), "ticket table")), work);
        }
        Ok(())
    }

    fn add_routines(&mut self, state: &State, release: &Release) {
        let routines = release.routines_and_standbys(self.pool_size);
        let mut faults: Vec<(&Routine, Fault)> = Vec::new();
        for routine in &routines {
            // A swap leaves the standby as it should be.
            let is_swapped = routine.role == Role::Standby
                && faults.last().is_some_and(|(inner, fault)| {
                    *fault != Fault::Missing && inner.empty_standby().name == routine.name
                });
            faults.extend(fault(state, routine).filter(|_| !is_swapped).map(|fault| (routine, fault)));
        }
        for alike in faults.chunk_by(|one, other| one.1 == other.1) {
            let names = listed(alike.iter().map(|(routine, _)| routine.name.as_str()).collect());
            let description = match &alike[0].1 {
                Fault::Missing => format!("create missing {names}"),
                Fault::Outdated => format!("update {names}"),
                Fault::Edited => format!("repair edited {names}"),
                Fault::BrokenDefiner(definer) => {
                    format!("repair {names}, whose definer {definer} is missing or has lost its rights")
                }
            };
            self.add(
                description,
                alike.iter().flat_map(|(routine, fault)| mend(routine, fault, release.version, state.dialect)),
            );
        }
        self.can_administer =
            !faults.iter().any(|(routine, fault)| routine.role == Role::Admin && *fault == Fault::Missing);
        self.creates_functions = faults.iter().any(|(routine, _)| routine.is_function());
        self.granted_routines = faults
            .iter()
            .filter(|_| state.dialect == Dialect::MySql)
            .filter(|(routine, fault)| routine.role == Role::Public && matches!(fault, Fault::Edited | Fault::Outdated))
            .map(|(routine, _)| routine.name.clone())
            .collect();

        for ((kind, name), stored) in &state.routines {
            if stored.is_stamped() && !routines.iter().any(|routine| routine.kind == kind && routine.name == *name) {
                let drop = format!("DROP {kind} IF EXISTS {}", crate::text::sql_identifier(name));
                self.add(format!("drop obsolete routine {name}"), [Work::Routine(drop)]);
            }
        }
    }

    fn add_views(&mut self, state: &State, release: &Release) {
        if state.views_checksum != release.views_checksum(self.pool_size)
            || state.pool.size != self.pool_size
            || !state.broken_definers.is_empty()
            || VIEW_NAMES.iter().any(|&name| !state.tables.contains_key(name))
        {
            let statements = release.views(self.pool_size).into_iter().chain([release.publish(self.pool_size)]);
            self.add(format!("write the views, for a pool of {}", self.pool_size), statements.map(Work::Sql));
        }
    }
}

/// A function of the user's called `seq_nextval` is likely, and must never be replaced.
fn refuse_foreign_objects(state: &State, release: &Release) -> Result<()> {
    let is_foreign = |name: &String| {
        let as_table = match state.tables.get(name) {
            Some(Table::View) => !state.is_installed() || !VIEW_NAMES.contains(&name.as_str()),
            other => other == Some(&Table::Foreign),
        };
        // Once this release is installed, a routine without its stamp is one that someone edited.
        let as_routine = state.routines_version != release.version
            && state.routines.iter().any(|((_, stored_name), stored)| stored_name == name && !stored.is_stamped());
        as_table || as_routine
    };
    let foreign: Vec<String> = release.object_names(MAX_POOL_SIZE).into_iter().filter(is_foreign).collect();
    ensure!(
        foreign.is_empty(),
        "this database already has {}, which seqdb did not make: rename that, or install seqdb in another database",
        foreign.join(", ")
    );
    Ok(())
}

fn fault(state: &State, routine: &Routine) -> Option<Fault> {
    let Some(stored) = state.routine(routine.kind, &routine.name) else { return Some(Fault::Missing) };
    let has_same_body = stored.body.as_ref().map(|body| state.dialect.same_body(body, &routine.body));
    // A comment in a template changes the checksum, and is no reason to replace a public routine.
    let is_current =
        stored.comment.ends_with(&routine.checksum()) || routine.role == Role::Public && has_same_body == Some(true);
    if routine.is_function() && state.broken_definers.contains(&stored.definer) {
        Some(Fault::BrokenDefiner(stored.definer.clone()))
    } else if stored.is_stamped() && !is_current {
        Some(Fault::Outdated)
    } else if !stored.is_stamped()
        || has_same_body == Some(false)
        || !stored.has_our_settings
        || stored.runs_as_definer != routine.is_function()
    {
        Some(Fault::Edited)
    } else {
        None
    }
}

fn mend(routine: &Routine, fault: &Fault, version: u32, dialect: Dialect) -> Vec<Work> {
    if dialect != Dialect::MySql && routine.role != Role::Inner {
        return vec![Work::Routine(or_replace(&routine.create(version)))];
    }
    let statements = match (fault, routine.role) {
        // Callers may be living on the standby, so a swap must not start by dropping it.
        (Fault::Missing, _) => vec![routine.create(version)],
        (_, Role::Inner) => routine.swap(version),
        _ => routine.replace(version),
    };
    let mut work: Vec<Work> = statements.into_iter().map(Work::Routine).collect();
    if routine.role == Role::Public && *fault != Fault::Missing {
        work.insert(0, Work::SaveGrants(routine.name.clone()));
        work.push(Work::RestoreGrants);
    }
    work
}

fn listed(names: Vec<&str>) -> String {
    match names.len() {
        1 => format!("routine {}", names[0]),
        2..=8 => format!("routines {}", names.join(", ")),
        count => format!("routines ({count} of them)"),
    }
}

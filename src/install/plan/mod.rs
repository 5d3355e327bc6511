//! The steps from a state to a release. Pure: `migrate`, its dry run, `doctor` and `render` share it.
//!
//! A plan has three phases. It *expands* the tables, so that old and new routines can both use them,
//! *switches* the routines one by one, and then *contracts* away what only the old ones needed.

mod routines;
mod tables;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use refinery::Migration;

use super::state::{State, Table};
use super::{losses, views};
use crate::schema::{MAX_POOL_SIZE, OwnName, Release, Routine, Upgrade, VIEW_NAMES};

/// Free ticket tables, so that `CALL seq_create` works without the tool.
pub const SPARE_TABLES: usize = 3;

#[derive(Clone, Default)]
pub struct Goal {
    /// How many ticket tables should be free.
    pub free_tables: usize,
    pub least_pool_size: u16,
    /// Sequences that are about to get functions of their own.
    pub new_functions: BTreeSet<OwnName>,
    /// Put a lost table back even if values could then come again.
    pub accepts_loss: bool,
}

pub enum Work {
    Sql(String),
    RunMigrations(Vec<Migration>),
    /// For tables that were made as these migrations would have left them.
    RecordMigrations(Vec<Migration>),
    Create(Routine),
    Replace(Routine),
    /// Replaces an inner function while its standby holds the new body, so that one of them is always whole.
    Swap(Routine),
    /// Any other statement after which callers must prepare theirs anew.
    Change(String),
    SaveGrants(String),
    RestoreGrants,
}

pub struct Step {
    /// In the imperative.
    pub description: String,
    pub(super) work: Vec<Work>,
}

#[derive(Default)]
pub struct Plan {
    pub steps: Vec<Step>,
    pub pool_size: u16,
    pub(super) own: BTreeSet<OwnName>,
    /// The procedures that check a file's values are all there, and so are the tables that they read.
    pub can_administer: bool,
    /// The install is sound, and the steps only add ticket tables that no sequence has yet.
    pub only_grows_pool: bool,
    /// Why some tables are not put back.
    dangerous_losses: Vec<String>,
    /// What no step can bring back.
    pub lost: Vec<String>,
    /// The part of that which draws do not notice, so that values could come again.
    pub forgotten: Option<String>,
    /// The account cannot see some routines' bodies, so only their stamps were checked.
    pub is_partly_blind: bool,
    /// There may be callers.
    pub(super) is_live: bool,
    pub(super) alters_tables: bool,
    pub(super) creates_functions: bool,
    /// Public routines that work, and whose grants a replacement would take.
    pub(super) granted_routines: Vec<String>,
}

/// Makes a plan, one phase after the other.
struct Planner<'a> {
    state: &'a State,
    release: &'a Release,
    /// The upgrades that have not finished. A fresh install needs none.
    upgrades: Vec<&'a Upgrade>,
    /// Some step does more than grow the pool.
    mends: bool,
    plan: Plan,
}

impl Plan {
    pub(crate) fn new(state: &State, release: &Release, goal: Goal) -> Result<Self> {
        state.refuse_if_newer(release)?;
        refuse_foreign_objects(state, release, &goal)?;
        let mut planner = Planner::new(state, release, goal);
        if !planner.plan.dangerous_losses.is_empty() && !planner.upgrades.is_empty() {
            // The migrations would put the lost tables back.
            return Ok(planner.plan);
        }
        planner.expand();
        planner.switch();
        planner.write_views();
        planner.contract();
        if state.has_saved_grants {
            planner.add("restore the grants that an interrupted run saved".into(), [Work::RestoreGrants]);
        }
        let Planner { mut plan, mends, .. } = planner;
        plan.only_grows_pool = !mends && !plan.steps.is_empty() && plan.dangerous_losses.is_empty();
        Ok(plan)
    }

    pub fn refuse_dangerous_losses(&self) -> Result<()> {
        ensure!(
            self.dangerous_losses.is_empty(),
            "{}. Restore that from a backup. If there is none, seqdb migrate --help says how to go on without it, \
             and seqdb uninstall removes the rest",
            self.dangerous_losses.join("; ")
        );
        Ok(())
    }
}

impl<'a> Planner<'a> {
    fn new(state: &'a State, release: &'a Release, goal: Goal) -> Self {
        let is_fresh = !release.tables.iter().any(|table| state.has_table(table.name));
        let is_unfinished = |upgrade: &&Upgrade| {
            !is_fresh && (!state.history.contains(&upgrade.expand) || state.tables_version < upgrade.expand.version())
        };
        let in_use = state.last_ticket_table().max(state.last_slot);
        let mut plan = Plan {
            pool_size: state.pool.size_for(goal.free_tables).max(in_use).max(goal.least_pool_size),
            dangerous_losses: losses::dangerous(state),
            lost: losses::unplaced(state).into_iter().chain(losses::forgotten(state)).collect(),
            forgotten: losses::forgotten(state),
            is_live: state.routine("FUNCTION", "seq_nextval").is_some(),
            ..Plan::default()
        };
        if goal.accepts_loss {
            plan.lost.append(&mut plan.dangerous_losses);
        }
        plan.own = &state.own | &goal.new_functions;
        if !plan.dangerous_losses.is_empty() {
            // Their sequences may come back with a restored table.
            plan.own.extend(state.own_tables());
        }
        let upgrades = release.upgrades.iter().skip_while(|upgrade| !is_unfinished(upgrade)).collect();
        Self { state, release, upgrades, mends: false, plan }
    }

    fn add(&mut self, description: String, work: impl IntoIterator<Item = Work>) {
        self.add_unless_empty(description, work, true);
    }

    /// `mends` is false for work that only grows the pool.
    fn add_unless_empty(&mut self, description: String, work: impl IntoIterator<Item = Work>, mends: bool) {
        let work = Vec::from_iter(work);
        if !work.is_empty() {
            self.mends |= mends;
            self.plan.steps.push(Step { description, work });
        }
    }

    fn write_views(&mut self) {
        let (state, pool_size) = (self.state, self.plan.pool_size);
        let are_sound = state.views.checksum == Some(self.release.views_checksum(state.pool.size, &self.plan.own))
            && state.broken_definers.is_empty();
        let lacks_tables = losses::GUARDS.iter().any(|table| self.is_withheld(table));
        if !lacks_tables && (!are_sound || state.pool.size != pool_size) {
            let work = views::write(self.release, pool_size, &self.plan.own).into_iter().map(Work::Sql);
            self.add_unless_empty(format!("write the views, for a pool of {pool_size}"), work, !are_sound);
        }
    }

    fn is_withheld(&self, table: &str) -> bool {
        !self.plan.dangerous_losses.is_empty() && losses::GUARDS.contains(&table) && !self.state.has_table(table)
    }
}

/// A function of the user's called `seq_nextval` is likely, and must never be replaced.
fn refuse_foreign_objects(state: &State, release: &Release, goal: &Goal) -> Result<()> {
    let owned = state.own_routines(release);
    let is_foreign = |name: &String| {
        let as_table = match state.tables.get(name) {
            Some(Table::View) => !state.is_installed() || !VIEW_NAMES.contains(&name.as_str()),
            other => other == Some(&Table::Foreign),
        };
        let as_routine =
            state.routines.iter().any(|(key, stored)| key.1 == *name && !stored.is_stamped() && !owned.contains(key));
        as_table || as_routine
    };
    let own = goal.new_functions.iter().flat_map(OwnName::objects);
    let foreign: Vec<String> = release.object_names(MAX_POOL_SIZE).into_iter().chain(own).filter(is_foreign).collect();
    ensure!(
        foreign.is_empty(),
        "this database already has {}, which seqdb did not make: rename that, or install seqdb in another database",
        foreign.join(", ")
    );
    Ok(())
}

//! The middle phase of a plan, which switches the routines.

use std::collections::{BTreeMap, BTreeSet};

use super::{Planner, Work};
use crate::install::state::{State, StoredRoutine};
use crate::schema::{Dialect, MIN_POOL_SIZE, OwnName, Role, Routine};
use crate::text::sql_identifier;

#[derive(PartialEq, Eq)]
enum Fault {
    Missing,
    Outdated,
    /// It is this version's, for a pool of another size.
    OtherPool,
    OtherServer,
    /// A public procedure that is sound, but runs with the wrong rights.
    OtherSecurity,
    Edited,
    BrokenDefiner(String),
}

impl Planner<'_> {
    pub(super) fn switch(&mut self) {
        let state = self.state;
        let mut routines = self.release.routines_and_standbys(self.plan.pool_size);
        routines.extend(self.plan.own.iter().flat_map(OwnName::functions));
        let bridges = self.bridges(&routines);
        let faults = self.faults(&bridges, &routines);
        for alike in faults.chunk_by(|one, other| one.1 == other.1) {
            let names = listed(alike.iter().map(|(routine, _)| routine.name.as_str()).collect());
            let description = match &alike[0].1 {
                Fault::Missing => format!("create missing {names}"),
                Fault::Outdated | Fault::OtherPool | Fault::OtherSecurity => format!("update {names}"),
                Fault::OtherServer => format!("update {names} for this version of the server"),
                Fault::Edited => format!("repair edited {names}"),
                Fault::BrokenDefiner(definer) => {
                    format!("repair {names}, whose definer {definer} is missing or has lost its rights")
                }
            };
            let work =
                alike.iter().flat_map(|(routine, fault)| mend(routine, fault, state.dialect, self.release.version));
            self.add_unless_empty(description, work, alike[0].1 != Fault::OtherPool);
        }
        self.drop_obsolete(&bridges, &routines);

        let has_tables = self.upgrades.is_empty() && self.release.tables.iter().all(|it| state.has_table(it.name));
        self.plan.can_administer = has_tables
            && !faults
                .iter()
                .any(|(routine, _)| routine.role == Role::Admin || routine.name == "seq_check_declaration");
        self.plan.creates_functions = faults.iter().any(|(routine, _)| routine.is_function());
        self.plan.is_partly_blind = state.routines.values().any(|it| it.is_stamped() && it.body.is_none());
        self.plan.granted_routines = (faults.iter())
            .filter(|(routine, fault)| {
                state.dialect == Dialect::MySql
                    && routine.role == Role::Public
                    && matches!(fault, Fault::Edited | Fault::Outdated)
            })
            .map(|(routine, _)| routine.name.clone())
            .collect();
    }

    /// The bridges that are still to be installed.
    fn bridges(&self, routines: &[Routine]) -> Vec<Routine> {
        let is_old = |stored: &StoredRoutine| stored.version() < Some(self.release.version);
        let stored = |routine: &Routine| self.state.routine(routine.kind, &routine.name);
        let mut behind_public = routines.iter().filter(|routine| matches!(routine.role, Role::Inner | Role::Admin));
        if !behind_public.any(|routine| stored(routine).is_some_and(is_old)) {
            return Vec::new();
        }
        // A run that was killed in mid-swap has left the standby in charge.
        let is_due = |bridge: &Routine| match (stored(bridge), stored(&bridge.empty_standby())) {
            (Some(serving), _) => is_old(serving),
            (None, Some(standby)) => is_old(standby) || standby.comment.ends_with(&bridge.checksum()),
            (None, None) => true,
        };
        self.upgrades.iter().flat_map(|upgrade| (upgrade.bridges)(self.plan.pool_size)).filter(is_due).collect()
    }

    fn faults<'r>(&self, bridges: &'r [Routine], routines: &'r [Routine]) -> Vec<(&'r Routine, Fault)> {
        let state = self.state;
        let of_least_pool = self.release.routines_and_standbys(MIN_POOL_SIZE);
        let is_growing = state.pool.size < self.plan.pool_size;
        let mut faults: Vec<(&Routine, Fault)> = Vec::new();
        let (mut installed, mut emptied) = (BTreeMap::new(), BTreeSet::new());
        // What is missing comes first, since a bridge or a new body may call it.
        let (missing, present): (Vec<_>, Vec<_>) = routines.iter().partition(|routine| {
            state.routine(routine.kind, &routine.name).is_none() && bridges.iter().all(|it| it.name != routine.name)
        });
        for routine in missing.into_iter().chain(bridges).chain(present) {
            let fault = if emptied.contains(&routine.name) {
                None
            } else if let Some(&bridge) = installed.get(&routine.name) {
                (bridge != &routine.body).then_some(Fault::Outdated)
            } else {
                fault(state, routine)
            };
            let Some(mut fault) = fault else { continue };
            if routine.role == Role::Inner && fault != Fault::Missing && state.dialect == Dialect::MySql {
                emptied.insert(routine.empty_standby().name);
            }
            let is_this_version = state.routine(routine.kind, &routine.name).and_then(StoredRoutine::version)
                == Some(self.release.version);
            let has_pool = !of_least_pool.iter().any(|other| other.name == routine.name && other.body == routine.body);
            if fault == Fault::Outdated && is_growing && is_this_version && (has_pool || routine.role == Role::Standby)
            {
                fault = Fault::OtherPool;
            }
            installed.insert(&routine.name, &routine.body);
            faults.push((routine, fault));
        }
        faults
    }

    fn drop_obsolete(&mut self, bridges: &[Routine], routines: &[Routine]) {
        let owned = self.state.own_routines(self.release);
        let stored = self.state.routines.iter().filter(|(key, it)| it.is_stamped() || owned.contains(key));
        let mut obsolete: BTreeSet<(&str, &str)> = stored.map(|((kind, name), _)| (&**kind, &**name)).collect();
        obsolete.extend(bridges.iter().map(|bridge| (bridge.kind, &*bridge.name)));
        let obsolete = &obsolete - &routines.iter().map(|routine| (routine.kind, &*routine.name)).collect();
        let work = obsolete.iter().map(|(kind, name)| format!("DROP {kind} IF EXISTS {}", sql_identifier(name)));
        let names = listed(obsolete.iter().map(|(_, name)| *name).collect());
        self.add(format!("drop obsolete {names}"), work.map(Work::Change));
    }
}

fn fault(state: &State, routine: &Routine) -> Option<Fault> {
    let Some(stored) = state.routine(routine.kind, &routine.name) else { return Some(Fault::Missing) };
    let differs_in =
        |dialect: Dialect| stored.body.as_ref().is_some_and(|body| !dialect.same_body(body, &routine.body));
    // Public routines stay the same from release to release, but their stamps need not.
    let is_current =
        stored.comment.ends_with(&routine.checksum()) || routine.role == Role::Public && !differs_in(state.dialect);
    let is_public_procedure = routine.role == Role::Public && !routine.is_function();
    let has_other_security = stored.runs_as_definer != routine.runs_as_definer();
    if routine.runs_as_definer() && state.broken_definers.contains(&stored.definer) {
        Some(Fault::BrokenDefiner(stored.definer.clone()))
    } else if stored.is_stamped() && !is_current {
        Some(Fault::Outdated)
    } else if !stored.is_stamped() || !stored.has_our_settings || has_other_security && !is_public_procedure {
        Some(Fault::Edited)
    } else if !differs_in(state.dialect) {
        has_other_security.then_some(Fault::OtherSecurity)
    } else if differs_in(state.dialect.other_patch_release()) {
        Some(Fault::Edited)
    } else {
        Some(Fault::OtherServer)
    }
}

fn mend(routine: &Routine, fault: &Fault, dialect: Dialect, version: u32) -> Vec<Work> {
    let (name, routine) = (routine.name.clone(), routine.clone());
    match (fault, routine.role, dialect) {
        // Callers may be living on the standby, so this is no time for a swap.
        (Fault::Missing, ..) => vec![Work::Create(routine)],
        (Fault::OtherSecurity, ..) => vec![Work::Change(routine.alter_security(version))],
        (_, Role::Inner, Dialect::MySql) => vec![Work::Swap(routine)],
        (_, Role::Public, Dialect::MySql) => vec![Work::SaveGrants(name), Work::Replace(routine), Work::RestoreGrants],
        _ => vec![Work::Replace(routine)],
    }
}

fn listed(names: Vec<&str>) -> String {
    match names.len() {
        1 => format!("routine {}", names[0]),
        2..=8 => format!("routines {}", names.join(", ")),
        count => format!("routines ({count} of them)"),
    }
}

//! The first and last phases of a plan, which change tables.

use std::ops::Range;

use refinery::Migration;

use super::{Planner, Work};
use crate::install::losses;
use crate::install::state::Table;
use crate::schema::{HISTORY_TABLE, OwnName, split_statements, ticket_table, ticket_tables};
use crate::text::counted;

fn statements(sql: &str) -> impl Iterator<Item = Work> {
    split_statements(sql).map(|statement| Work::Sql(statement.into()))
}

impl Planner<'_> {
    pub(super) fn expand(&mut self) {
        let (state, release) = (self.state, self.release);
        let missing = release.tables.iter().filter(|it| !state.has_table(it.name) && !self.is_withheld(it.name));
        let missing = Vec::from_iter(missing);
        let is_fresh = missing.len() == release.tables.len();
        let names = Vec::from_iter(missing.iter().map(|table| table.name)).join(", ");
        let description = if is_fresh { "create the tables".into() } else { format!("create missing {names}") };
        self.add(description, missing.iter().flat_map(|table| statements(table.sql)));

        self.migrate(is_fresh);
        self.create_ticket_tables();
        self.create_own_tables();
        self.change_ticket_tables(0..release.tickets.expansions.len());
        if state.remains.has_orphans && self.plan.dangerous_losses.is_empty() {
            let work = losses::forget_orphans(state).into_iter().map(Work::Sql);
            self.add("clear away the positions of the lost sequences".into(), work);
        } else if !is_fresh {
            self.refill();
        }
        if state.routines_version < release.version {
            self.add(format!("record routines version {}", release.version), [Work::Sql(release.record_version())]);
        }
    }

    pub(super) fn contract(&mut self) {
        let unused = self.state.own_tables().filter(|name| !self.plan.own.contains(name));
        let unused = Vec::from_iter(unused.map(|name| Work::Sql(format!("DROP TABLE IF EXISTS {}", name.table()))));
        self.add(format!("drop {} that no sequence has", counted(unused.len(), "table")), unused);

        let tickets = &self.release.tickets;
        self.change_ticket_tables(tickets.expansions.len()..tickets.expansions.len() + tickets.contractions.len());
        let mut work = Vec::new();
        for procedure in self.upgrades.iter().filter_map(|upgrade| upgrade.contract.clone()) {
            let (call, drop) = (format!("CALL {}()", procedure.name), procedure.drop());
            work.extend([Work::Replace(procedure), Work::Sql(call), Work::Change(drop)]);
        }
        if !self.upgrades.is_empty() {
            let version = self.release.last_migration();
            work.push(Work::Sql(format!("UPDATE seq_install SET tables_version = {version} WHERE id = 1")));
            self.plan.alters_tables = true;
            self.add(format!("finish the upgrade to tables version {version}"), work);
        }
    }

    fn migrate(&mut self, is_fresh: bool) {
        let history = &self.state.history;
        let all = self.release.upgrades.iter().map(|upgrade| upgrade.expand.clone());
        let pending: Vec<Migration> = all.skip_while(|migration| history.contains(migration)).collect();
        let Some(first) = pending.first().map(Migration::version) else { return };
        let names = Vec::from_iter(pending.iter().map(ToString::to_string)).join(", ");
        let mut work = Vec::new();
        // refinery refuses a history with a hole in it. A row that differs is left for it to refuse.
        if history.iter().map(Migration::version).find(|&version| version >= first) > Some(first) {
            work.push(Work::Sql(format!("DELETE FROM {HISTORY_TABLE} WHERE version > {first}")));
        }
        if is_fresh {
            // A script may be applied to an install whose upgrade has yet to finish.
            let version = self.release.last_migration();
            let record = format!("UPDATE seq_install SET tables_version = {version} WHERE id = 1 AND pool_size = 0");
            work.extend([Work::RecordMigrations(pending), Work::Sql(record)]);
        } else {
            work.push(Work::RunMigrations(pending));
        }
        self.add(format!("apply migration {names}"), work);
    }

    fn refill(&mut self) {
        for table in &self.release.tables {
            let Some(refill) = &table.refill else { continue };
            let is_unfilled = self.state.unfilled.contains(table.name);
            // Creating a table makes its own rows, but not those that follow from other tables.
            let is_due = match refill.sql == table.sql {
                true => is_unfilled,
                false => (is_unfilled || !self.state.has_table(table.name)) && self.plan.dangerous_losses.is_empty(),
            };
            if is_due {
                self.add(format!("put back the rows of {}", table.name), statements(refill.sql));
            }
        }
    }

    fn create_ticket_tables(&mut self) {
        let slots = (0..=self.plan.pool_size).filter(|&slot| !self.state.has_table(&ticket_table(slot)));
        let slots = Vec::from_iter(slots);
        let Some(&first) = slots.first() else { return };
        // Only a fresh install can be sure that its first table has the newest layout.
        let create = |&slot: &u16| match slot > first && self.state.tables.is_empty() {
            true => format!("CREATE TABLE IF NOT EXISTS {} LIKE {}", ticket_table(slot), ticket_table(first)),
            false => self.release.tickets.create(&ticket_table(slot)),
        };
        let work = Vec::from_iter(slots.iter().map(create).map(Work::Sql));
        self.add_unless_empty(
            format!("create {}", counted(slots.len(), "ticket table")),
            work,
            first <= self.state.pool.size,
        );
    }

    fn create_own_tables(&mut self) {
        let missing = self.plan.own.iter().map(OwnName::table).filter(|table| !self.state.has_table(table));
        let work = Vec::from_iter(missing.map(|table| Work::Sql(self.release.tickets.create(&table))));
        self.add(format!("create {} for own functions", counted(work.len(), "ticket table")), work);
    }

    fn change_ticket_tables(&mut self, changes: Range<usize>) {
        let mut work = Vec::new();
        for table in ticket_tables(self.plan.pool_size, &self.plan.own) {
            let changes_made = match self.state.tables.get(&table) {
                Some(Table::Ours(count)) => *count,
                _ if self.upgrades.is_empty() => continue,
                // A script cannot know whether the table is there. The statements look for themselves.
                _ => 0,
            };
            let due = changes.clone().filter(|&index| index >= changes_made);
            for [choose, prepare, execute] in due.map(|index| self.release.tickets.change(&table, index)) {
                work.extend([Work::Sql(choose), Work::Sql(prepare), Work::Change(execute)]);
            }
        }
        self.plan.alters_tables |= !work.is_empty();
        self.add("change the layout of the ticket tables".into(), work);
    }
}

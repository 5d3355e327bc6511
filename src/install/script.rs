//! A plan as a script, for deployers other than `seqdb migrate`.
//!
//! A script cannot see what is installed. Its plan is made for an assumed state, its opening stops
//! it on any other, and every statement is safe to repeat on a live install.

use refinery::Migration;

use super::ddl::PAUSE_FOR_PREPARING;
use super::plan::{Goal, Plan, Work};
use super::state::State;
use super::{losses, preflight};
use crate::schema::{HISTORY_TABLE, OwnName, PastRelease, Release, Role, Routine, render, split_statements};

/// What the database holds before the script.
#[derive(Clone, Copy)]
pub enum Origin {
    Nothing,
    Past(&'static PastRelease),
    /// This release, with a pool that may be smaller.
    Current,
}

/// Installs afresh.
pub fn statements(release: &Release, pool_size: u16) -> Vec<String> {
    statements_from(Origin::Nothing, release, Goal { least_pool_size: pool_size, ..Goal::default() })
}

pub fn statements_from(origin: Origin, release: &Release, goal: Goal) -> Vec<String> {
    let state = match origin {
        Origin::Nothing => State::default(),
        Origin::Past(past) => State::assumed(release, Some(past)),
        Origin::Current => State::assumed(release, None),
    };
    let plan = Plan::new(&state, release, goal);
    let plan = plan.expect("an assumed state that is neither newer nor foreign");
    let mut script: Vec<String> = split_statements(&opening(&state, release, &plan)).map(String::from).collect();
    for work in plan.steps.iter().flat_map(|step| &step.work) {
        for statement in spell(work, release.version) {
            script.push(statement);
            if plan.is_live && !matches!(work, Work::Sql(_) | Work::RunMigrations(_)) {
                script.push(format!("DO SLEEP({})", PAUSE_FOR_PREPARING.as_secs_f32()));
            }
        }
    }
    script.extend(split_statements(&render!("script/closing.sql")).map(String::from));
    script
}

fn spell(work: &Work, version: u32) -> Vec<String> {
    let replace = |routine: &Routine| vec![routine.drop(), routine.create(version)];
    match work {
        Work::Sql(statement) | Work::Change(statement) => vec![statement.clone()],
        Work::RecordMigrations(migrations) => migrations.iter().map(record).collect(),
        Work::RunMigrations(migrations) => (migrations.iter())
            .flat_map(|it| split_statements(it.sql().unwrap_or_default()).map(String::from).chain([record(it)]))
            .collect(),
        Work::Create(routine) => vec![routine.create_if_missing(version)],
        Work::Replace(routine) => replace(routine),
        // If an earlier try died without the inner function, callers are living on the standby.
        Work::Swap(inner) => [
            vec![inner.create_if_missing(version)],
            replace(&inner.standby(&inner.body)),
            replace(inner),
            replace(&inner.empty_standby()),
        ]
        .concat(),
        Work::SaveGrants(_) | Work::RestoreGrants => unreachable!("an assumed state has sound public routines"),
    }
}

/// The row that refinery would write.
fn record(migration: &Migration) -> String {
    format!(
        "INSERT IGNORE INTO {HISTORY_TABLE} VALUES ({}, '{}', DATE_FORMAT(UTC_TIMESTAMP(), '%Y-%m-%dT%H:%i:%sZ'), '{}')",
        migration.version(),
        migration.name(),
        migration.checksum()
    )
}

fn opening(state: &State, release: &Release, plan: &Plan) -> String {
    let routines = release.routines_and_standbys(plan.pool_size);
    let public = |kind| routines.iter().filter(move |it| it.role == Role::Public && it.kind == kind).map(|it| &it.name);
    // These are left alone if they are there, so they must be the ones that the script would create.
    let inner = || {
        plan.steps.iter().flat_map(|step| &step.work).filter_map(|work| match work {
            Work::Create(routine) if routine.role == Role::Inner => Some(routine),
            _ => None,
        })
    };
    let rights = preflight::TO_INSTALL.into_iter().chain(plan.alters_tables.then_some("ALTER"));
    render!(
        "script/opening.sql",
        is_fresh: bool = !state.is_installed(),
        from_version: u32 = state.routines_version,
        version: u32 = release.version,
        last_migration: i32 = release.last_migration(),
        pool_size: u16 = plan.pool_size,
        tables: String = in_comment(release.tables.iter().map(|table| table.name)),
        functions: String = in_comment(public("FUNCTION")),
        procedures: String = in_comment(public("PROCEDURE")),
        rights: String = in_comment(rights),
        own_tables: String = quoted(plan.own.iter().map(OwnName::table).chain([String::new()])),
        guards: String = quoted(losses::GUARDS),
        guard_count: usize = losses::GUARDS.len(),
        names: String = quoted(release.object_names(plan.pool_size).into_iter().chain(plan.own.iter().flat_map(OwnName::objects))),
        inner: String = quoted(inner().map(|routine| &routine.name)),
        checksums: String = quoted(inner().map(Routine::checksum))
    )
}

fn in_comment(words: impl IntoIterator<Item = impl ToString>) -> String {
    wrapped(words.into_iter().map(|word| word.to_string()).collect(), 6, "\n--   ")
}

fn quoted(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    wrapped(words.into_iter().map(|word| format!("'{}'", word.as_ref())).collect(), 10, "\n      ")
}

fn wrapped(words: Vec<String>, per_line: usize, line_break: &str) -> String {
    Vec::from_iter(words.chunks(per_line).map(|line| line.join(", "))).join(&format!(",{line_break}"))
}

/// For the mysql client, which must be told where a routine ends.
pub fn with_delimiter(statements: &[String]) -> String {
    let (heading, first) = statements[0].split_once("\n\n").unwrap_or_default();
    format!("{heading}\n\nDELIMITER //\n\n{}\nDELIMITER ;\n", joined(first, &statements[1..], " //"))
}

/// For drivers that send many statements at once, and leave it to the server to find their ends.
pub fn plain(statements: &[String]) -> String {
    joined(&statements[0], &statements[1..], ";")
}

/// A blank line comes before each comment, and before each object that takes several lines to create.
fn joined(first: &str, rest: &[String], delimiter: &str) -> String {
    let mut script = format!("{first}{delimiter}\n");
    for statement in rest {
        let stands_apart = statement.starts_with("-- ") || statement.starts_with("CREATE") && statement.contains('\n');
        script += &format!("{}{statement}{delimiter}\n", if stands_apart { "\n" } else { "" });
    }
    script
}

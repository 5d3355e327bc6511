use super::*;
use crate::install::state::StoredRoutine;
use crate::schema::{Dialect, PAST_RELEASES, Role, ticket_table};

const POOL: u16 = 4;

fn store(state: &mut State, routine: &Routine, version: u32) {
    let stamped = StoredRoutine::stamped(routine.stamp(version), routine.runs_as_definer());
    let stored = StoredRoutine { body: Some(state.dialect.resolve(&routine.body)), ..stamped };
    state.routines.insert((routine.kind.into(), routine.name.clone()), stored);
}

fn with_pool(mut state: State) -> State {
    state.tables.extend((0..=POOL).map(|slot| (ticket_table(slot), Table::Ours(0))));
    state.pool.size = POOL;
    state
}

fn up_to_date(release: &Release, dialect: Dialect) -> State {
    let mut state = State { dialect, ..with_pool(State::assumed(release, None)) };
    release.routines_and_standbys(POOL).iter().for_each(|routine| store(&mut state, routine, release.version));
    state.views.checksum = Some(release.views_checksum(POOL, &state.own));
    state.remains.has_sequences = true;
    state
}

fn plan(state: &State, release: &Release) -> Plan {
    Plan::new(state, release, Goal::default()).unwrap()
}

fn work(plan: &Plan) -> Vec<&Work> {
    plan.steps.iter().flat_map(|step| &step.work).collect()
}

fn descriptions(plan: &Plan) -> Vec<&str> {
    plan.steps.iter().map(|step| step.description.as_str()).collect()
}

/// The routines that a plan installs, in order, but for standbys.
fn installed(plan: &Plan) -> Vec<&Routine> {
    let routines = work(plan).into_iter().filter_map(|work| match work {
        Work::Create(routine) | Work::Replace(routine) | Work::Swap(routine) => Some(routine),
        _ => None,
    });
    routines.filter(|routine| routine.role != Role::Standby).collect()
}

#[test]
fn a_sound_install_needs_nothing() {
    let release = Release::current();
    assert_eq!(descriptions(&plan(&up_to_date(&release, Dialect::MySql), &release)), [""; 0]);
}

#[test]
fn a_fresh_install_only_creates() {
    let plan = plan(&State::default(), &Release::current());
    assert!(!plan.alters_tables);
    assert!(work(&plan).iter().all(|it| matches!(it, Work::Sql(_) | Work::RecordMigrations(_) | Work::Create(_))));
}

#[test]
fn an_upgrade_expands_swaps_in_the_listed_order_replaces_the_procedures_and_contracts() {
    let release = Release::current();
    let plan = plan(&State::assumed(&release, Some(&PAST_RELEASES[0])), &release);
    let mut phases = Vec::from_iter(work(&plan).into_iter().filter_map(|work| match work {
        Work::RunMigrations(_) => Some("expand"),
        Work::Swap(routine) if routine.name == "seq_recall" => Some("first"),
        Work::Swap(routine) if routine.name == "seq_draw" => Some("later"),
        Work::Replace(routine) if routine.name == "seq_administer" => Some("procedures"),
        Work::Replace(routine) if routine.role == Role::Public => Some("public"),
        Work::Sql(statement) if statement.starts_with("CALL seq_contract") => Some("contract"),
        _ => None,
    }));
    phases.dedup();
    assert_eq!(phases, ["expand", "first", "later", "procedures", "contract"]);
}

#[test]
fn a_switch_that_was_killed_goes_on_with_what_is_left() {
    let release = Release::current();
    let mut state = with_pool(State::assumed(&release, Some(&PAST_RELEASES[0])));
    let identities = |routines: &[&Routine]| Vec::from_iter(routines.iter().map(|it| (it.name.clone(), it.checksum())));
    let whole = plan(&state, &release);
    let all = installed(&whole);
    let first_procedure = all.iter().rposition(|routine| routine.role == Role::Inner).unwrap() + 1;
    for (index, routine) in all[..first_procedure].iter().enumerate() {
        if state.routine(routine.kind, &routine.name).is_some() && routine.role == Role::Inner {
            // In mid-swap, only the standby is there.
            store(&mut state, &routine.standby(&routine.body), release.version);
            state.routines.remove(&(routine.kind.into(), routine.name.clone()));
            let rest = plan(&state, &release);
            assert_eq!(identities(&installed(&rest)), identities(&all[index..]), "in the swap of {}", routine.name);
            let spares_standby = |work: &&Work| match work {
                Work::Create(created) => created.name != routine.name,
                _ => true,
            };
            let mut earlier = work(&rest).into_iter().take_while(spares_standby);
            assert!(
                !earlier.any(|it| matches!(it, Work::Replace(other) if other.name == routine.empty_standby().name))
            );
        }
        store(&mut state, routine, release.version);
        if routine.role == Role::Inner {
            store(&mut state, &routine.empty_standby(), release.version);
        }
        assert_eq!(identities(&installed(&plan(&state, &release))), identities(&all[index + 1..]));
    }
}

#[test]
fn spare_tables_are_optional_unless_something_else_is_due() {
    let release = Release::current();
    let mut state = up_to_date(&release, Dialect::MySql);
    state.pool.used = POOL.into();
    let goal = Goal { free_tables: SPARE_TABLES, ..Goal::default() };
    let growth = Plan::new(&state, &release, goal.clone()).unwrap();
    assert_eq!((growth.pool_size, growth.only_grows_pool), (8, true));

    state.routines.remove(&("PROCEDURE".into(), "seq_drop".into()));
    assert!(!Plan::new(&state, &release, goal).unwrap().only_grows_pool);
}

#[test]
fn a_lost_table_comes_back_unless_it_guards_against_repeats() {
    let release = Release::current();
    let mut state = up_to_date(&release, Dialect::MySql);
    state.tables.retain(|name, _| name != "seq_imported" && name != "seq_dropped");
    let careful = plan(&state, &release);
    assert_eq!(descriptions(&careful), ["create missing seq_imported"]);
    assert!(careful.refuse_dangerous_losses().unwrap_err().to_string().contains("seq_dropped is missing"));

    let accepting = Plan::new(&state, &release, Goal { accepts_loss: true, ..Goal::default() }).unwrap();
    assert_eq!(descriptions(&accepting), ["create missing seq_dropped, seq_imported"]);
    assert!(accepting.refuse_dangerous_losses().is_ok() && accepting.lost.len() == 1);
}

#[test]
fn a_routine_without_a_stamp_is_seqdbs_only_if_the_installed_version_has_it() {
    let release = Release::current();
    for (name, is_ours) in [("seq_draw", true), ("seq_peek", false)] {
        let mut state = State::assumed(&release, Some(&PAST_RELEASES[0]));
        state.routines.insert(("FUNCTION".into(), name.into()), StoredRoutine::stamped("mine".into(), true));
        assert_eq!(Plan::new(&state, &release, Goal::default()).is_ok(), is_ours, "{name}");
    }
}

#[test]
fn routines_gain_the_snapshot_guard_once_the_server_has_that_setting() {
    let release = Release::current();
    let mut state = up_to_date(&release, Dialect::MariaDb { has_snapshot_isolation: false });
    assert_eq!(descriptions(&plan(&state, &release)), [""; 0]);
    state.dialect = state.dialect.other_patch_release();
    let plan = plan(&state, &release);
    assert!(installed(&plan).iter().any(|routine| routine.name == "seq_draw"));
    assert!(descriptions(&plan).iter().all(|step| step.ends_with("for this version of the server")));
}

#[test]
fn neither_layout_nor_comment_lines_change_a_checksum() {
    let routine = (Release::current().routines)(POOL).remove(0);
    let checksum_with = |body| Routine { body, ..routine.clone() }.checksum();
    assert_eq!(checksum_with(routine.body.replace('\n', "\n\n  -- Why.\n\t")), routine.checksum());
    assert_ne!(checksum_with(routine.body.replace("RETURN ", "RETURN -")), routine.checksum());
}

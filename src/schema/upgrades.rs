//! How a live database gets from each tables version to the next, and what each release installed.

use refinery::Migration;

use super::templates::{self, render};
use super::{Role, Routine};

/// Every part of an upgrade can be repeated, since a run may be killed at any point.
#[derive(Clone)]
pub struct Upgrade {
    /// Adds to the tables, so that the old routines and the new ones can both use them. It is plain
    /// SQL and no template, so that no change to a shared part can alter a released migration.
    pub expand: Migration,
    /// Routines that stand in for a while, for a pool size. The switch installs them in this order,
    /// and then the release's own. One that the release does not replace is dropped at the end.
    pub bridges: fn(u16) -> Vec<Routine>,
    /// A procedure that runs once no old routine is left. It removes what only they needed.
    pub contract: Option<Routine>,
}

impl Upgrade {
    /// An upgrade that only expands.
    pub fn new(name: &str, sql: &str) -> Self {
        let expand = Migration::unapplied(name, &sql.replace("\r\n", "\n")).expect("a name that refinery accepts");
        Self { expand, bridges: |_| Vec::new(), contract: None }
    }
}

pub fn upgrades() -> Vec<Upgrade> {
    vec![
        Upgrade::new("V1__tables", include_str!("../../templates/migrations/V1__tables.sql")),
        Upgrade {
            bridges: bridges_to_version_2,
            contract: Some(Routine::parse(Role::Admin, &render!("migrations/V2__contract.sql"))),
            ..Upgrade::new("V2__documents", include_str!("../../templates/migrations/V2__documents.sql"))
        },
    ]
}

/// `V2__bridge.sql` says what these are for. The release switches `seq_draw` before their final forms.
fn bridges_to_version_2(pool_size: u16) -> Vec<Routine> {
    let routines = templates::routines(pool_size);
    let named = |name| routines.iter().find(|routine| routine.name == name).expect("a routine of the release").clone();
    let bridge = |name| {
        let routine = named(name);
        Routine { body: routine.body.replace("RETURN v_", "CALL seq_remember_as_before(); RETURN v_"), ..routine }
    };
    let remember = Routine::parse(Role::Admin, &render!("migrations/V2__bridge.sql"));
    vec![named("seq_fail"), remember, bridge("seq_draw_keyed"), bridge("seq_draw_range")]
}

/// What a release that users have installed consists of.
pub struct PastRelease {
    pub name: &'static str,
    pub tables_version: i32,
    pub routines_version: u32,
    functions: &'static str,
    procedures: &'static str,
}

pub const PAST_RELEASES: [PastRelease; 1] = [PastRelease {
    name: "0.1.0",
    tables_version: 1,
    routines_version: 1,
    functions: "seq_nextval seq_nextcode seq_nextval_for seq_nextcode_for seq_reserve seq_currval
        seq_draw seq_draw_code seq_draw_range seq_draw_keyed seq_recall
        seq_draw_standby seq_draw_code_standby seq_draw_range_standby seq_draw_keyed_standby seq_recall_standby",
    procedures: "seq_create seq_alter seq_drop seq_setval seq_setval_for seq_advance
        seq_administer seq_check_codes seq_check_options seq_compile_format seq_define seq_erase_position seq_fail
        seq_find_slot seq_import seq_lock seq_open_counters seq_pass_count seq_pass_value seq_read_position
        seq_redefine seq_remove seq_resolve seq_write_position",
}];

impl PastRelease {
    /// The kind and name of each routine.
    pub fn routines(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let of_kind = |kind, names: &'static str| names.split_whitespace().map(move |name| (kind, name));
        of_kind("FUNCTION", self.functions).chain(of_kind("PROCEDURE", self.procedures))
    }
}

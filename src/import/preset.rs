//! Each preset is a query in `templates/presets`, and the table that it reads by default.

use crate::schema::render;
use crate::text::sql_identifier;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Preset {
    /// g_sys_sequence, read by g_sys_seq_nextval()
    GSysSequence,
    /// starcloud_global_sequence
    Starcloud,
    /// t_dbUniqueId
    DbUniqueId,
    /// autonumber
    Autonumber,
}

impl Preset {
    /// `table` may be `database.table`.
    pub fn query(self, table: Option<&str>) -> String {
        let or = |default| table.unwrap_or(default).splitn(2, '.').map(sql_identifier).collect::<Vec<_>>().join(".");
        match self {
            Self::GSysSequence => render!("presets/g-sys-sequence.sql", table: String = or("g_sys_sequence")),
            Self::Starcloud => render!("presets/starcloud.sql", table: String = or("starcloud_global_sequence")),
            Self::DbUniqueId => render!("presets/db-unique-id.sql", table: String = or("t_dbUniqueId")),
            Self::Autonumber => render!("presets/autonumber.sql", table: String = or("autonumber")),
        }
    }
}

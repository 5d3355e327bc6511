//! Each preset is a query in `templates/presets`, and the table that it reads by default.

use crate::schema::render;
use crate::text::sql_identifier;

pub struct Preset {
    pub name: &'static str,
    pub table: &'static str,
    /// The stored function that draws from the table, if the scheme has one.
    pub function: Option<&'static str>,
    query_of: fn(String) -> String,
}

pub static PRESETS: [Preset; 4] = [
    Preset {
        name: "g-sys-sequence",
        table: "g_sys_sequence",
        function: Some("g_sys_seq_nextval"),
        query_of: |table| render!("presets/g-sys-sequence.sql", table: String = table),
    },
    Preset {
        name: "starcloud",
        table: "starcloud_global_sequence",
        function: None,
        query_of: |table| render!("presets/starcloud.sql", table: String = table),
    },
    Preset {
        name: "db-unique-id",
        table: "t_dbUniqueId",
        function: None,
        query_of: |table| render!("presets/db-unique-id.sql", table: String = table),
    },
    Preset {
        name: "autonumber",
        table: "autonumber",
        function: None,
        query_of: |table| render!("presets/autonumber.sql", table: String = table),
    },
];

impl Preset {
    /// `table` may be `database.table`.
    pub fn query(&self, table: Option<&str>) -> String {
        let parts: Vec<String> = table.unwrap_or(self.table).splitn(2, '.').map(sql_identifier).collect();
        (self.query_of)(parts.join("."))
    }
}

//! The install as a script, for deployers other than `seqdb migrate`.

use super::templates::render;
use super::{HISTORY_TABLE, Release, Role, history_table, split_statements, ticket_table};

/// The script cannot see what is installed, so every statement is safe to repeat on a live install.
pub fn statements(release: &Release, pool_size: u16) -> Vec<String> {
    let names: Vec<String> = release.object_names(pool_size).iter().map(|name| format!("'{name}'")).collect();
    let opening = render!(
        "script/opening.sql",
        version: u32 = release.version,
        last_migration: i32 = release.last_migration(),
        pool_size: u16 = pool_size,
        names: String = names.chunks(5).map(|line| format!("\n      {}", line.join(", "))).collect::<Vec<_>>().join(",")
    );

    let mut script: Vec<String> = split_statements(&opening).map(String::from).collect();
    script.push(history_table());
    for migration in &release.migrations {
        script.extend(split_statements(migration.sql().unwrap_or_default()).map(String::from));
        script.push(format!(
            "INSERT INTO {HISTORY_TABLE} (version, name, applied_on, checksum)\n\
             VALUES ({}, '{}', DATE_FORMAT(UTC_TIMESTAMP(), '%Y-%m-%dT%H:%i:%sZ'), '{}')\n\
             ON DUPLICATE KEY UPDATE version = version",
            migration.version(),
            migration.name(),
            migration.checksum()
        ));
    }
    script.push(release.record_version());
    script.extend((0..=pool_size).map(ticket_table));

    // Functions come first: where error 1419 refuses them, the script stops with every procedure whole.
    let mut routines = (release.routines)(pool_size);
    routines.sort_by_key(|routine| routine.role != Role::Inner);
    for routine in routines {
        script.extend(match routine.role {
            Role::Inner => routine.swap(release.version),
            Role::Admin | Role::Standby => routine.replace(release.version),
            Role::Public => vec![routine.create_if_missing(release.version)],
        });
    }
    script.extend(release.views(pool_size));
    script.push(release.publish(pool_size));
    script.extend(split_statements(&render!("script/closing.sql")).map(String::from));
    script
}

/// For the mysql client, which must be told where a routine ends.
pub fn with_delimiter(statements: &[String]) -> String {
    format!("{HEADING}DELIMITER //\n\n{} //\n\nDELIMITER ;\n", statements.join(" //\n\n"))
}

/// For drivers that send many statements at once, and leave it to the server to find their ends.
pub fn plain(statements: &[String]) -> String {
    format!("{HEADING}{};\n", statements.join(";\n\n"))
}

const HEADING: &str = "-- Installs seqdb in the current database. Made by `seqdb render`: do not edit.\n\n";

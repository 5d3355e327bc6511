//! Refuses, before any change, what would fail halfway.

use anyhow::{Context, Result, bail, ensure};

use super::{Plan, grants};
use crate::connect::{Privileges, Server, Session, errors};

pub(super) const TO_INSTALL: [&str; 10] = [
    "SELECT",
    "INSERT",
    "UPDATE",
    "DELETE",
    "CREATE",
    "DROP",
    "CREATE VIEW",
    "CREATE ROUTINE",
    "ALTER ROUTINE",
    "EXECUTE",
];

pub async fn check(session: &mut Session, plan: &Plan) -> Result<()> {
    check_server(&session.server)?;
    if plan.steps.is_empty() {
        return Ok(());
    }
    let privileges = Privileges::read(session).await?;
    let to_upgrade = plan.alters_tables.then_some("ALTER");
    privileges.require(&TO_INSTALL.into_iter().chain(to_upgrade).collect::<Vec<_>>())?;
    if plan.creates_functions {
        check_function_creation(session, &privileges).await?;
    }
    for routine in &plan.granted_routines {
        let checked = grants::check_restorable(session, &privileges, routine).await;
        checked.with_context(|| format!("{routine} was edited; drop it and run this again, or keep its grants"))?;
    }
    Ok(())
}

pub fn check_server(server: &Server) -> Result<()> {
    // No statement is offered: turned off on a replica, the setting would let it repeat the primary's values.
    if let Some(name) = server.read_only_setting() {
        bail!("the server is read-only ({name} is {}): connect to the primary", server.setting(name));
    }
    ensure!(!server.denies_user_locks, errors::NEEDS_USER_LOCKS);
    ensure!(
        !server.logs_statements(),
        "the server logs statements (binlog_format = STATEMENT), so its replicas would get other values. Run: {}",
        server.set_statement("binlog_format", "'ROW'")
    );
    Ok(())
}

/// Where this refuses a CREATE, the server still allows the DROP before it.
pub async fn check_function_creation(session: &mut Session, privileges: &Privileges) -> Result<()> {
    Privileges::of_definer(session).await?.require(&["SELECT", "INSERT", "UPDATE", "DELETE", "EXECUTE"])?;
    let server = &session.server;
    ensure!(
        !server.is_on("log_bin") || server.is_on("log_bin_trust_function_creators") || privileges.has_global("SUPER"),
        "the binary log is on and the account lacks SUPER, so the server would refuse to create functions \
         (error 1419). Set log_bin_trust_function_creators to 1 in a managed server's parameters, or have a DBA run: {}",
        server.set_statement("log_bin_trust_function_creators", "1")
    );
    Ok(())
}

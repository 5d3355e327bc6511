//! What kind of server this is, and the settings that bear on seqdb's promises. Read once.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use mysql_async::Conn;
use mysql_async::prelude::Queryable;

use super::errors;
use crate::schema::Dialect;

const SETTINGS: &str = "'version', 'log_bin', 'binlog_format', 'sync_binlog', 'gtid_mode', 'read_only',
    'innodb_read_only', 'partial_revokes',
    'innodb_flush_log_at_trx_commit', 'innodb_autoinc_lock_mode', 'innodb_snapshot_isolation',
    'log_bin_trust_function_creators', 'auto_increment_increment', 'transaction_isolation', 'tx_isolation',
    'table_open_cache', 'max_connections', 'wsrep_on'";

#[derive(Clone, Debug)]
pub struct Server {
    pub dialect: Dialect,
    /// Global values, by variable name. Those that this server lacks are left out.
    pub settings: BTreeMap<String, String>,
    /// Some clusters do, and neither an install nor a draw works without them.
    pub denies_user_locks: bool,
}

/// Comes before any other statement, which a server of another kind might fail with a less helpful error.
pub(super) async fn check_version(conn: &mut Conn) -> Result<()> {
    let version: String = conn.query_first("SELECT @@version").await?.unwrap_or_default();
    for product in ["TiDB", "Vitess"] {
        ensure!(
            !version.to_lowercase().contains(&product.to_lowercase()),
            "the server is {product} ({version}), which cannot create stored functions, and seqdb is made of them. \
             Use {product}'s own sequences, or install seqdb on MySQL or MariaDB"
        );
    }
    let oldest = if version.contains("MariaDB") { [10, 6] } else { [8, 0] };
    let numbers: Vec<u32> = version.split('.').map_while(|part| part.parse().ok()).collect();
    ensure!(
        numbers[..] >= oldest[..],
        "the server is version {version}, which is too old: seqdb needs MySQL 8.0 or MariaDB 10.6, or later"
    );
    Ok(())
}

impl Server {
    pub(super) async fn detect(conn: &mut Conn) -> Result<Self> {
        let rows: Vec<(String, String)> =
            conn.query(format!("SHOW GLOBAL VARIABLES WHERE Variable_name IN ({SETTINGS})")).await?;
        let probe = conn.query_drop("SELECT GET_LOCK('seqdb probe', 0), RELEASE_LOCK('seqdb probe')").await;
        let denies_user_locks = probe.is_err_and(|error| errors::is_user_lock_denied(&error));
        let mut server = Self { dialect: Dialect::MySql, settings: rows.into_iter().collect(), denies_user_locks };
        if server.setting("version").contains("MariaDB") {
            server.dialect =
                Dialect::MariaDb { has_snapshot_isolation: server.settings.contains_key("innodb_snapshot_isolation") };
        }
        Ok(server)
    }

    pub fn setting(&self, name: &str) -> &str {
        self.settings.get(name).map_or("", String::as_str)
    }

    pub fn is_on(&self, name: &str) -> bool {
        !matches!(self.setting(name), "" | "OFF")
    }

    pub fn number(&self, name: &str) -> u64 {
        self.setting(name).parse().unwrap_or_default()
    }

    pub fn is_mariadb(&self) -> bool {
        self.dialect != Dialect::MySql
    }

    /// The setting that makes this server read-only, if one does. Aurora's readers have only the second.
    pub fn read_only_setting(&self) -> Option<&'static str> {
        ["read_only", "innodb_read_only"].into_iter().find(|name| self.is_on(name))
    }

    pub fn logs_statements(&self) -> bool {
        self.is_on("log_bin") && self.setting("binlog_format") == "STATEMENT"
    }

    pub fn may_have_other_primaries(&self) -> bool {
        self.number("auto_increment_increment") > 1 || self.is_on("wsrep_on")
    }

    /// The statement that changes a setting for good, as far as a statement can.
    pub fn set_statement(&self, name: &str, value: &str) -> String {
        if self.is_mariadb() {
            format!("SET GLOBAL {name} = {value}; -- and put that in the option file")
        } else {
            format!("SET PERSIST {name} = {value};")
        }
    }
}

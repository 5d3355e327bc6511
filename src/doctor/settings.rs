//! Findings about the server's settings.

use super::{Finding, Severity, finding};
use crate::connect::{Server, errors};

pub fn findings(server: &Server, pool_size: u16) -> Vec<Finding> {
    use Severity::{Action, Warning};
    let mut findings = Vec::new();
    let mut check = |applies: bool, severity, name: &'static str, effect: &str, remedy: String| {
        if applies {
            findings.push(finding(
                severity,
                name,
                format!("{name} is {}, so {effect}: {remedy}", server.setting(name)),
            ));
        }
    };
    let may_repeat = "a crash can lose commits, and their values would come again";
    for (name, matters) in [("innodb_flush_log_at_trx_commit", true), ("sync_binlog", server.is_on("log_bin"))] {
        check(matters && server.number(name) != 1, Action, name, may_repeat, server.set_statement(name, "1"));
    }
    let name = "binlog_format";
    check(server.logs_statements(), Action, name, "calls are refused", server.set_statement(name, "'ROW'"));
    let keys_may_wait = "draws for different keys of one sequence can wait for each other";
    let is_mixed = server.is_on("log_bin") && server.setting(name) == "MIXED";
    check(is_mixed, Warning, name, keys_may_wait, server.set_statement(name, "'ROW'"));
    // MariaDB before 11.1 has only the second name.
    let name = if server.is_on("transaction_isolation") { "transaction_isolation" } else { "tx_isolation" };
    let remedy = "draw in sessions at REPEATABLE READ or READ COMMITTED, where the application allows it";
    check(server.setting(name) == "SERIALIZABLE", Warning, name, keys_may_wait, remedy.into());
    if let Some(name) = server.read_only_setting() {
        check(true, Warning, name, "calls are refused", "draw on the primary".into());
    }
    let (name, effect) = ("auto_increment_increment", "values have gaps, and have no order between primaries");
    check(server.number(name) > 1, Warning, name, effect, "use gapless where that matters".into());
    let (name, effect) = ("innodb_autoinc_lock_mode", "callers wait for each other");
    check(server.setting(name) == "0", Warning, name, effect, "set it to 2 in the option file".into());

    // Every call opens the whole pool.
    let (name, tables) = ("table_open_cache", u64::from(pool_size) + 1);
    let needed = tables * server.number("max_connections");
    let effect = format!("with {tables} ticket tables, calls slow down past {} callers", server.number(name) / tables);
    check(server.number(name) < needed, Warning, name, &effect, server.set_statement(name, &(needed * 2).to_string()));
    if server.denies_user_locks {
        findings.push(finding(Action, "user_locks", errors::NEEDS_USER_LOCKS.into()));
    }
    findings
}

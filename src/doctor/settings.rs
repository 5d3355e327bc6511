//! Findings about the server's settings.

use super::{Finding, Severity, finding};
use crate::connect::Server;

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
    check(server.is_on("read_only"), Warning, "read_only", "calls are refused", "draw on the primary".into());
    let (name, effect) = ("auto_increment_increment", "values have gaps, and have no order between primaries");
    check(server.number(name) > 1, Warning, name, effect, "use gapless where that matters".into());
    let (name, effect) = ("innodb_autoinc_lock_mode", "callers wait for each other");
    check(server.setting(name) == "0", Warning, name, effect, "set it to 2 in the option file".into());

    // Every call opens the whole pool.
    let (name, tables) = ("table_open_cache", u64::from(pool_size) + 1);
    let needed = tables * server.number("max_connections");
    let effect = format!("with {tables} ticket tables, calls slow down past {} callers", server.number(name) / tables);
    check(server.number(name) < needed, Warning, name, &effect, server.set_statement(name, &(needed * 2).to_string()));
    findings
}

//! What the server's errors mean to seqdb.

use mysql_async::{DriverError, Error, IoError};

pub const UNKNOWN_COLUMN: u16 = 1054;
pub const UNKNOWN_CONNECTION: u16 = 1094;
pub const LOCK_WAIT_TIMEOUT: u16 = 1205;
pub const DEADLOCK: u16 = 1213;
pub const UNKNOWN_ROUTINE: u16 = 1305;
pub const MISSING_DEFINER: u16 = 1449;
pub const EXHAUSTED: u16 = 30002;

pub const NEEDS_USER_LOCKS: &str = "this cluster denies user locks (GET_LOCK), and seqdb needs them to keep callers and \
    deployments apart. Percona XtraDB Cluster allows them with pxc_strict_mode = MASTER, which is for clusters \
    that write to one node, and MariaDB Galera does in later patch releases";

pub fn code(error: &Error) -> Option<u16> {
    match error {
        Error::Server(error) => Some(error.code),
        _ => None,
    }
}

pub fn code_in(error: &anyhow::Error) -> Option<u16> {
    error.chain().find_map(|cause| cause.downcast_ref().and_then(code))
}

/// The server is away, starting or stopping, or has ended the connection.
pub fn is_outage(error: &Error) -> bool {
    const NODE_NOT_READY: u16 = 1047;
    const SHUTTING_DOWN: u16 = 1053;
    const KILLED: [u16; 3] = [1317, 1927, 3169];
    matches!(error, Error::Io(IoError::Io(_)) | Error::Driver(DriverError::ConnectionClosed))
        || code(error).is_some_and(|code| [NODE_NOT_READY, SHUTTING_DOWN].contains(&code) || KILLED.contains(&code))
}

pub fn is_denied(error: &Error) -> bool {
    matches!(code(error), Some(1044 | 1045 | 1142 | 1143 | 1227 | 1356 | 1370))
}

/// Percona XtraDB Cluster gives the first number, and MariaDB Galera the second.
pub fn is_user_lock_denied(error: &Error) -> bool {
    matches!(error, Error::Server(cause) if matches!(cause.code, 1105 | 1235) && cause.message.contains("_LOCK"))
}

pub fn is_unknown_account(error: &Error) -> bool {
    matches!(code(error), Some(1133 | 1410))
}

/// The error says that this `user@host` does not exist or lacks a right.
pub fn refuses_account(error: &Error, account: &str) -> bool {
    let user = account.rsplit_once('@').map_or(account, |(user, _)| user);
    matches!(error, Error::Server(cause) if cause.message.contains(&format!("'{user}'@")))
        && (is_denied(error) || code(error) == Some(MISSING_DEFINER))
}

/// The server's own words and number, without the driver's wrapping.
pub fn describe(error: &Error) -> String {
    let Error::Server(cause) = error else {
        let innermost = std::iter::successors(Some(error as &dyn std::error::Error), |cause| cause.source()).last();
        return innermost.map(ToString::to_string).unwrap_or_default();
    };
    if is_user_lock_denied(error) {
        return format!("{} (error {}); {NEEDS_USER_LOCKS}", cause.message, cause.code);
    }
    let remedy = match cause.code {
        1146 | 1305 if cause.message.contains(".seq_") => {
            "; seqdb is not installed here, or not fully: run seqdb migrate"
        }
        MISSING_DEFINER => "; run seqdb migrate to repair that",
        1040 => "; raise max_connections, or give load-test fewer --clients",
        1142 | 1227 | 1370 => "; use an account that has this right",
        _ => "",
    };
    format!("{} (error {}){remedy}", cause.message, cause.code)
}

/// An error and its causes on one line.
pub fn describe_chain(error: &anyhow::Error) -> String {
    let mut parts = Vec::new();
    for cause in error.chain() {
        if let Some(from_driver) = cause.downcast_ref() {
            parts.push(describe(from_driver));
            break;
        }
        parts.push(cause.to_string());
    }
    parts.join(": ")
}

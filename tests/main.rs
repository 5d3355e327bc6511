//! One test program, so that the tests share a server. Each file is named for a promise.

mod common;

mod install_sql;

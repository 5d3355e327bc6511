//! One test program, so that the tests share a server. Each file is named for a promise.

mod common;

mod administration;
mod clients;
mod codes;
mod counting;
mod currval;
mod faults;
mod install_sql;
mod keys;
mod load_test;
mod manual;
mod names;
mod oracle;
mod ranges;
mod settings;
mod statements;
mod sweep;
mod tampering;
mod transactions;
mod uniqueness;
mod views;

//! One test program, so that the tests share a server. Each file is named for a promise.

mod common;

mod administration;
mod clients;
mod codes;
mod command_line;
mod connections;
mod counting;
mod currval;
mod doctor;
mod faults;
mod grants;
mod import;
mod install_sql;
mod interruption;
mod keys;
mod load_test;
mod manual;
mod migrate;
mod names;
mod oracle;
mod preflight;
mod ranges;
mod sequence_file;
mod settings;
mod statements;
mod sweep;
mod takeover;
mod tampering;
mod transactions;
mod uninstall;
mod uniqueness;
mod upgrade;
mod views;

//! Every call gives the right value, and waits only where it must.

mod counting;
mod currval;
mod keys;
mod names;
mod oracle;
mod own_functions;
mod ranges;
mod settings;
mod statements;
mod statistics;
mod sweep;
mod transactions;
mod uniqueness;
mod views;

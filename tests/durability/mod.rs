//! No committed value comes twice, through crashes, failovers, copies and damage.

mod copies;
mod faults;
mod galera;
mod group_replication;
mod lost_commits;
mod negative_controls;
mod replication;
mod tampering;

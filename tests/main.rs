//! One test program, so that the tests share a server. Each folder and file is named for a promise.

mod common;

mod documents;
mod drawing;
mod durability;
mod everyday;
mod installing;
mod operating;

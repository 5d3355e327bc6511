//! Judges what clients were given. Pure: events go in and findings come out.

mod checker;
mod code;
mod findings;
mod rules;
mod tally;
#[cfg(test)]
mod tests;

pub use checker::{Checker, Ending, Event, Totals};
pub use code::CodeFormat;
pub use findings::{Fault, Finding, Findings};
pub use rules::{Kind, Rules};

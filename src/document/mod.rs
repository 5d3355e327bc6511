//! Reads the periods and codes that the database has made. Nothing here makes a value.

mod calendar;
mod code;
mod format;

pub use calendar::{Calendar, Period, day};
pub use format::{Field, Format};

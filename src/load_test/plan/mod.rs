//! What a run calls, and the rules that the answers are held to. No I/O.

pub mod catalog;
mod counter;
pub mod peers;

use serde::Serialize;
use strum::{EnumMessage, EnumString, IntoStaticStr, VariantArray};

pub use counter::{Counter, Draw, rules};

use super::judge::{CodeFormat, Kind, Rules};

/// How clients wrap their calls. The command's help shows these comments.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, EnumMessage, EnumString, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Mode {
    /// Autocommit, commit, rollback and savepoint, at random
    Mixed,
    /// Each call commits by itself
    Autocommit,
    /// Transactions of one to three calls that commit
    Commit,
    /// Transactions of one to three calls that roll back
    Rollback,
    /// Transactions that roll their last call back to a savepoint, then commit
    Savepoint,
    /// Transactions that stay open for 5 ms after their one call
    Slow,
}

#[derive(Clone)]
pub enum Answer {
    Number,
    Code(CodeFormat),
    /// A number or any text.
    Anything,
}

#[derive(Clone)]
pub struct Call {
    pub sql: String,
    /// The name and rules of the counter that it draws from, unless the answer is not judged.
    pub counter: Option<(String, Rules)>,
    pub count: u32,
    pub answer: Answer,
    /// Reaching the end is no fault of a sequence that the user chose.
    pub may_run_out: bool,
}

/// Calls that are measured together. A client makes them in turn.
pub struct Workload {
    pub name: &'static str,
    pub calls: Vec<Call>,
    /// For a comparison: what it is, and whether it is a rival.
    pub description: &'static str,
    pub is_peer: bool,
}

impl Workload {
    pub fn new(name: &'static str, calls: Vec<Call>) -> Self {
        Self { name, calls, description: "the generator under test", is_peer: false }
    }

    pub fn of_query(sql: &str) -> Self {
        let counter = Some(("query".into(), Rules::of(Kind::Foreign)));
        Self::new(
            "query",
            vec![Call { sql: sql.into(), counter, count: 1, answer: Answer::Anything, may_run_out: true }],
        )
    }

    /// How a comparison wraps its calls, which its name tells.
    pub fn mode(&self) -> Mode {
        if self.name.ends_with("_5ms") { Mode::Slow } else { Mode::Autocommit }
    }
}

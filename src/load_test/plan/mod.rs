//! What a run calls, what it must make first, and the rules that the answers are held to. No I/O.

pub mod peers;
pub mod sequences;

use super::judge::{CodeFormat, Kind, Rules};
use crate::text::sql_string;

/// How clients wrap their calls.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    Mixed,
    Autocommit,
    Commit,
    Rollback,
    Savepoint,
    Slow,
}

impl Mode {
    pub const ALL: [Self; 6] =
        [Self::Mixed, Self::Autocommit, Self::Commit, Self::Rollback, Self::Savepoint, Self::Slow];

    pub fn name(self) -> &'static str {
        match self {
            Self::Mixed => "mixed",
            Self::Autocommit => "autocommit",
            Self::Commit => "commit",
            Self::Rollback => "rollback",
            Self::Savepoint => "savepoint",
            Self::Slow => "slow",
        }
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Mixed => "Autocommit, commit, rollback and savepoint, at random",
            Self::Autocommit => "Each call commits by itself",
            Self::Commit => "Transactions of one to three calls that commit",
            Self::Rollback => "Transactions of one to three calls that roll back",
            Self::Savepoint => "Transactions that roll their last call back to a savepoint, then commit",
            Self::Slow => "Transactions that stay open for 5 ms after their one call",
        }
    }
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
    /// Its place in [`Plan::counters`], unless the answer is not judged.
    pub counter: Option<usize>,
    pub count: u32,
    pub answer: Answer,
    /// The statement gives no row once the sequence's period is over.
    pub ends_with_period: bool,
    /// Reaching the end is no fault of a sequence that the user chose.
    pub may_run_out: bool,
}

impl Call {
    pub fn new(sql: String, counter: Option<usize>, answer: Answer) -> Self {
        Self { sql, counter, count: 1, answer, ends_with_period: false, may_run_out: false }
    }

    pub fn nextval(name: &str, counter: usize) -> Self {
        Self::new(format!("SELECT seq_nextval({})", sql_string(name)), Some(counter), Answer::Number)
    }

    pub fn nextcode(name: &str, counter: usize, format: CodeFormat) -> Self {
        Self::new(format!("SELECT seq_nextcode({})", sql_string(name)), Some(counter), Answer::Code(format))
    }

    pub fn reserve(name: &str, counter: usize, count: u32) -> Self {
        let sql = format!("SELECT seq_reserve({}, {count})", sql_string(name));
        Self { count, ..Self::new(sql, Some(counter), Answer::Number) }
    }
}

/// Calls that are measured together. A client makes them in turn.
pub struct Workload {
    pub name: &'static str,
    pub calls: Vec<Call>,
    /// For a comparison: whether it runs inside 5 ms transactions, and whether it is a rival.
    pub is_slow: bool,
    pub is_peer: bool,
}

/// Something made for the run and removed after it.
#[derive(Clone)]
pub struct Fixture {
    pub name: String,
    pub create: Vec<String>,
    pub remove: Vec<String>,
    pub is_sequence: bool,
    pub takes_ticket_table: bool,
}

#[derive(Default)]
pub struct Plan {
    pub fixtures: Vec<Fixture>,
    pub counters: Vec<(String, Rules)>,
    pub workloads: Vec<Workload>,
}

impl Plan {
    pub fn for_query(sql: &str) -> Self {
        let mut plan = Self::default();
        let counter = plan.add_counter("query", Rules::of(Kind::Foreign));
        let call = Call { may_run_out: true, ..Call::new(sql.into(), Some(counter), Answer::Anything) };
        plan.add_workload("query", vec![call]);
        plan
    }

    /// Gives the counter's place, which is the old one if the name is known.
    pub fn add_counter(&mut self, name: &str, rules: Rules) -> usize {
        self.counters.iter().position(|(known, _)| known == name).unwrap_or_else(|| {
            self.counters.push((name.into(), rules));
            self.counters.len() - 1
        })
    }

    pub fn add_workload(&mut self, name: &'static str, calls: Vec<Call>) -> &mut Workload {
        self.workloads.push_mut(Workload { name, calls, is_slow: false, is_peer: false })
    }
}

//! One transaction of one client, noted in the ledger step by step.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::time::{Duration, Instant};

use mysql_async::prelude::Queryable;
use mysql_async::{Conn, Row, Value};
use tokio::time::sleep;

use super::judge::{Ending, Event};
use super::load::Load;
use super::plan::{Answer, Call, Mode};

const SLOW_WORK: Duration = Duration::from_millis(5);
const LONGEST_EXAMPLE: usize = 200;

pub enum Failure {
    Error(mysql_async::Error),
    NoAnswer { since: Instant, waited: Duration },
    BadAnswer(&'static str),
    ManyColumns(usize),
    WrongFormat(String),
}

/// All its draws are from one counter, so that the test's own transactions cannot deadlock.
pub struct Transaction<'a> {
    pub conn: &'a mut Conn,
    pub load: &'a Load<'a>,
    pub client: usize,
    pub workload: usize,
    pub call: &'a Call,
}

impl Transaction<'_> {
    /// After a failure the caller must roll back, or give up the connection.
    pub async fn run(mut self) -> Result<(), Failure> {
        use Mode::{Autocommit, Commit, Mixed, Rollback, Savepoint};
        let mode = match self.load.mode {
            Mixed => [Autocommit, Autocommit, Commit, Commit, Rollback, Savepoint][fastrand::usize(..6)],
            mode => mode,
        };
        let commit_ending =
            |outcome: &Result<(), Failure>| outcome.as_ref().map_or(Ending::Unknown, |()| Ending::Committed);
        let (ending, outcome) = if mode == Autocommit {
            let outcome = self.draw().await.map(drop);
            (commit_ending(&outcome), outcome)
        } else if let Err(failure) = self.open_and_draw(mode).await {
            (Ending::RolledBack, Err(failure))
        } else if mode == Rollback {
            (Ending::RolledBack, self.execute("ROLLBACK").await)
        } else {
            let outcome = self.execute("COMMIT").await;
            (commit_ending(&outcome), outcome)
        };
        self.record(Event::Ended { client: self.client, ending });
        outcome
    }

    async fn open_and_draw(&mut self, mode: Mode) -> Result<(), Failure> {
        self.execute("BEGIN").await?;
        let draws = match mode {
            Mode::Slow => 1,
            Mode::Savepoint => fastrand::u8(0..=2),
            _ => fastrand::u8(1..=3),
        };
        for _ in 0..draws {
            self.draw().await?;
        }
        if mode == Mode::Slow {
            sleep(SLOW_WORK).await;
        }
        // This comes last, because on MySQL it leaves a gap lock until the transaction ends.
        if mode == Mode::Savepoint {
            self.execute("SAVEPOINT load_test").await?;
            let rows = self.draw().await?;
            self.execute("ROLLBACK TO SAVEPOINT load_test").await?;
            (0..rows).for_each(|_| self.record(Event::Undone { client: self.client }));
        }
        Ok(())
    }

    /// Each row of the answer is judged as a draw of its own. Gives their number.
    async fn draw(&mut self) -> Result<usize, Failure> {
        let Self { client, call, .. } = *self;
        let called = Event::Called { client, count: call.count };
        self.record(called.clone());
        let started = Instant::now();
        let rows = self.load.run.bounded(fetch(self.conn, &call.sql)).await?;
        let time = started.elapsed();
        for (place, row) in rows.iter().enumerate() {
            let (first, text) = match &row[..] {
                [Value::Bytes(bytes)] => read(&call.answer, bytes)?,
                [] => return Err(Failure::BadAnswer("no row")),
                [_] => return Err(Failure::BadAnswer("NULL")),
                columns => return Err(Failure::ManyColumns(columns.len())),
            };
            if place > 0 {
                self.record(called.clone());
            }
            self.record(Event::Got { client, first, text });
        }
        self.load.record_call(self.workload, time, rows.len() as u64 * u64::from(call.count));
        Ok(rows.len())
    }

    async fn execute(&mut self, sql: &str) -> Result<(), Failure> {
        self.load.run.bounded(self.conn.query_drop(sql)).await
    }

    fn record(&self, event: Event) {
        if let Some((name, rules)) = &self.call.counter {
            self.load.run.ledger.borrow_mut().record(name, rules, event);
        }
    }
}

/// The rows of every result, with an empty row for a result that has none. Where nothing is
/// selected, the one row holds the id that a statement generated.
async fn fetch(conn: &mut Conn, sql: &str) -> mysql_async::Result<Vec<Vec<Value>>> {
    let mut results = conn.query_iter(sql).await?;
    let (mut rows, mut generated) = (Vec::new(), None);
    loop {
        let (is_selection, before) = (!results.columns_ref().is_empty(), rows.len());
        if !is_selection {
            generated = results.last_insert_id().or(generated);
        }
        results.for_each(|row: Row| rows.push(row.unwrap())).await?;
        if is_selection && rows.len() == before {
            rows.push(Vec::new());
        }
        if results.is_empty() {
            break;
        }
    }
    // An error in a later statement shows only here.
    results.drop_result().await?;
    if rows.is_empty() {
        rows.push(generated.iter().map(|id| id.to_string().into()).collect());
    }
    Ok(rows)
}

/// The number in an answer. Free text is known by its hash, and comes with a copy to show.
fn read(expected: &Answer, bytes: &[u8]) -> Result<(i64, Option<String>), Failure> {
    let text = String::from_utf8_lossy(bytes);
    let example = || text.chars().take(LONGEST_EXAMPLE).collect();
    let number = match expected {
        Answer::Code(format) => format.number_in(&text),
        // '007' and '7' are different codes.
        Answer::Number | Answer::Anything => text.parse().ok().filter(|number: &i64| number.to_string() == text),
    };
    match (number, expected) {
        (Some(number), _) => Ok((number, None)),
        (None, Answer::Anything) => {
            Ok((BuildHasherDefault::<DefaultHasher>::default().hash_one(bytes) as i64, Some(example())))
        }
        (None, _) => Err(Failure::WrongFormat(example())),
    }
}

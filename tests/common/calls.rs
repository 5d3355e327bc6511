//! Shorthands for the tests that go through SQL alone.

use std::sync::Barrier;

use mysql::Error;
use mysql::prelude::{FromRow, Queryable};

use super::{Client, Database, wait_until};

/// An error's number and SQLSTATE.
pub type Refusal = (u16, &'static str);

pub const UNKNOWN: Refusal = (30001, "42704");
pub const EXHAUSTED: Refusal = (30002, "2200H");
pub const BAD_ARGUMENT: Refusal = (30003, "22023");
pub const NO_VALUE_YET: Refusal = (30004, "55000");
pub const UNSAFE: Refusal = (30005, "55000");

/// The name of each kind, and the option that makes it.
pub const KINDS: [(&str, &str); 4] = [
    ("standard", r#""cycle": false"#),
    ("cached", r#""cache": 5"#),
    ("sparse", r#""sparse": true"#),
    ("gapless", r#""gapless": true"#),
];

/// A table of so many rows, for a statement that draws once for each.
pub fn many_rows(count: usize) -> String {
    format!("JSON_TABLE(_utf8mb4'{:?}', _utf8mb4'$[*]' COLUMNS (n FOR ORDINALITY)) AS many_rows", vec![0; count])
}

impl Client {
    /// Makes one sequence of each kind, named for it.
    pub fn create_kinds(&mut self) -> [&'static str; 4] {
        KINDS.map(|(kind, option)| {
            self.create(kind, &format!("{{{option}}}"));
            kind
        })
    }

    #[track_caller]
    pub fn alter(&mut self, name: &str, options: &str) {
        self.run(&format!("CALL seq_alter('{name}', '{options}')"));
    }

    #[track_caller]
    pub fn setval(&mut self, name: &str, value: i64) {
        self.run(&format!("CALL seq_setval('{name}', {value})"));
    }

    #[track_caller]
    pub fn drop_sequence(&mut self, name: &str) {
        self.run(&format!("CALL seq_drop('{name}')"));
    }

    #[track_caller]
    pub fn next_for(&mut self, name: &str, key: &str) -> i64 {
        self.one(&format!("SELECT seq_nextval_for('{name}', '{key}')"))
    }

    #[track_caller]
    pub fn next_code(&mut self, name: &str) -> String {
        self.one(&format!("SELECT seq_nextcode('{name}')"))
    }

    #[track_caller]
    pub fn currval(&mut self, name: &str) -> i64 {
        self.one(&format!("SELECT seq_currval('{name}')"))
    }

    /// The statement must raise this error, with `words` in its message.
    #[track_caller]
    pub fn is_refused(&mut self, sql: &str, refusal: Refusal, words: &str) {
        let error = self.error(sql);
        assert_eq!((error.code, error.state.as_str()), refusal, "{sql}: {error}");
        assert!(error.message.contains(words), "{sql}: expected '{words}' in: {error}");
    }

    #[track_caller]
    pub fn is_exhausted(&mut self, name: &str) {
        self.is_refused(&format!("SELECT seq_nextval('{name}')"), EXHAUSTED, name);
    }

    /// Runs a server-side prepared statement. Routine DDL anywhere on the server makes MySQL prepare
    /// it anew, and other tests do that often enough to use up the server's tries (error 1615).
    pub fn prepared<T: FromRow>(&mut self, sql: &str, parameters: &[&str]) -> Result<Vec<T>, Error> {
        for _ in 0..20 {
            match self.0.exec(sql, parameters.to_vec()) {
                Err(Error::MySqlError(error)) if error.code == 1615 => {}
                result => return result,
            }
        }
        panic!("{sql}: never stayed prepared");
    }

    /// Sets this connection's clock to a time in UTC.
    pub fn set_clock(&mut self, time: &str) {
        self.run(&format!("SET timestamp = TIMESTAMPDIFF(SECOND, '1970-01-01', '{time}')"));
    }

    /// Turns any wait for a row lock into an error.
    pub fn never_wait(mut self) -> Self {
        self.run("SET innodb_lock_wait_timeout = 1");
        self
    }
}

impl Database {
    /// Releases `count` connections at one instant, and gathers what each returns.
    pub fn at_once<T: Send>(&self, count: usize, work: impl Fn(usize, &mut Client) -> T + Sync) -> Vec<T> {
        let clients: Vec<Client> = (0..count).map(|_| self.connect()).collect();
        let (barrier, work) = (&Barrier::new(count), &work);
        std::thread::scope(|scope| {
            let start = |(index, mut client): (usize, Client)| {
                scope.spawn(move || {
                    barrier.wait();
                    work(index, &mut client)
                })
            };
            let threads: Vec<_> = clients.into_iter().enumerate().map(start).collect();
            threads.into_iter().map(|thread| thread.join().unwrap()).collect()
        })
    }

    pub fn wait_for_lock_waiters(&self, count: i64) {
        let mut client = self.connect();
        wait_until("transactions wait for a lock", || {
            // InnoDB refreshes this table only after 0.1 s in which nobody has read it.
            std::thread::sleep(std::time::Duration::from_millis(fastrand::u64(150..400)));
            let waiting = "SELECT COUNT(*) FROM information_schema.INNODB_TRX JOIN information_schema.PROCESSLIST
                ON ID = trx_mysql_thread_id WHERE trx_state = 'LOCK WAIT' AND DB = DATABASE()";
            // On MySQL 9 this fails while another test's statement holds an emoji or raw bytes.
            client.try_number(waiting).is_ok_and(|waiters| waiters >= count)
        });
    }
}

pub fn in_order(values: impl IntoIterator<Item = i64>) -> Vec<i64> {
    let mut values: Vec<i64> = values.into_iter().collect();
    values.sort_unstable();
    values
}

#[track_caller]
pub fn assert_no_repeats(what: &str, values: impl IntoIterator<Item = i64>) {
    let values = in_order(values);
    assert!(values.len() > 1, "{what}: nothing to compare");
    assert_eq!(values.windows(2).find(|pair| pair[0] == pair[1]), None, "{what}: a value came twice");
}

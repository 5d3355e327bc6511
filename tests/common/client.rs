use std::time::Duration;

use mysql::prelude::{FromRow, Queryable};
use mysql::{Conn, Error, MySqlError, Opts, OptsBuilder, Row};

/// A connection whose calls panic with the statement that failed.
pub struct Client(pub Conn);

impl Client {
    pub fn try_connect(url: &str) -> Result<Self, Error> {
        let options = OptsBuilder::from_opts(Opts::from_url(url)?).prefer_socket(false);
        Conn::new(options.read_timeout(Some(Duration::from_secs(180)))).map(Self)
    }

    #[track_caller]
    pub fn connect(url: &str) -> Self {
        Self::try_connect(url).unwrap()
    }

    /// Runs one statement or several.
    pub fn try_run(&mut self, sql: &str) -> Result<(), Error> {
        let mut results = self.0.query_iter(sql)?;
        while let Some(mut rows) = results.iter() {
            rows.try_for_each(|row| row.map(drop))?;
        }
        Ok(())
    }

    #[track_caller]
    pub fn run(&mut self, sql: &str) {
        if let Err(error) = self.try_run(sql) {
            panic!("{sql}: {error}");
        }
    }

    #[track_caller]
    pub fn rows<T: FromRow>(&mut self, sql: &str) -> Vec<T> {
        match self.0.query(sql) {
            Ok(rows) => rows,
            Err(error) => panic!("{sql}: {error}"),
        }
    }

    #[track_caller]
    pub fn one<T: FromRow>(&mut self, sql: &str) -> T {
        self.rows(sql).pop().expect(sql)
    }

    #[track_caller]
    pub fn number(&mut self, sql: &str) -> i64 {
        self.one(sql)
    }

    #[track_caller]
    pub fn text(&mut self, sql: &str) -> String {
        self.one(sql)
    }

    /// The error that the statement must raise.
    #[track_caller]
    pub fn error(&mut self, sql: &str) -> MySqlError {
        match self.try_run(sql) {
            Err(Error::MySqlError(error)) => error,
            other => panic!("{sql}: expected an error from the server, got {other:?}"),
        }
    }

    /// The ids of the connections that use a database. `information_schema` would fail beside a bystander.
    pub fn connections_to(&mut self, database: &str) -> Vec<u64> {
        let uses_it = |row: &Row| row.get::<Option<String>, _>("db").flatten().as_deref() == Some(database);
        self.rows("SHOW PROCESSLIST").into_iter().filter(uses_it).filter_map(|row| row.get("Id")).collect()
    }

    #[track_caller]
    pub fn create(&mut self, name: &str, options: &str) {
        self.run(&format!("CALL seq_create('{name}', '{options}')"));
    }

    #[track_caller]
    pub fn next(&mut self, name: &str) -> i64 {
        self.one(&format!("SELECT seq_nextval('{name}')"))
    }

    #[track_caller]
    pub fn take(&mut self, name: &str, count: usize) -> Vec<i64> {
        (0..count).map(|_| self.next(name)).collect()
    }
}

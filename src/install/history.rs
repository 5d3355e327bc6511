//! Table migrations. refinery runs them on the one connection that holds the turn.

use std::io;

use anyhow::{Result, ensure};
use mysql_async::Conn;
use mysql_async::prelude::Queryable;
use refinery::{Migration, Runner};
use refinery_core::traits::r#async::{AsyncMigrate, AsyncQuery, AsyncTransaction};
use time::OffsetDateTime;

use crate::connect::{Session, errors};
use crate::schema::{HISTORY_TABLE, Release, history_table, split_statements};

pub async fn read(conn: &mut Conn) -> Result<Vec<Migration>> {
    let query = format!("SELECT version, IFNULL(name, ''), IFNULL(checksum, '') FROM {HISTORY_TABLE} ORDER BY version");
    let applied = |(version, name, checksum): (i32, String, String)| {
        Migration::applied(version, name, OffsetDateTime::UNIX_EPOCH, checksum.parse().unwrap_or_default())
    };
    Ok(conn.query_map(query, applied).await?)
}

/// The migrations still to run. The applied ones must be the release's first ones.
pub fn pending<'a>(applied: &[Migration], release: &'a Release) -> Result<&'a [Migration]> {
    for (index, migration) in applied.iter().enumerate() {
        ensure!(
            release.migrations.get(index) == Some(migration),
            "migration {} in {HISTORY_TABLE} is not the one that this seqdb has, so one of them was edited: \
             use an unmodified seqdb, or restore that table",
            migration.version()
        );
    }
    Ok(&release.migrations[applied.len()..])
}

pub async fn migrate(session: &mut Session, release: &Release) -> Result<()> {
    let mut runner = Runner::new(&release.migrations);
    runner.set_migration_table_name(HISTORY_TABLE).run_async(&mut Driver(session)).await.map_err(
        |error| match error.kind() {
            refinery::error::Kind::Connection(_, cause) => anyhow::anyhow!("{cause}"),
            _ => error.into(),
        },
    )?;
    Ok(())
}

struct Driver<'a>(&'a mut Session);

fn described(error: anyhow::Error) -> io::Error {
    io::Error::other(errors::describe_chain(&error))
}

impl AsyncTransaction for Driver<'_> {
    type Error = io::Error;

    async fn execute<'a, T: Iterator<Item = &'a str> + Send + 'a>(&'a mut self, queries: T) -> io::Result<usize> {
        let statements: Vec<&str> = queries.flat_map(split_statements).collect();
        for statement in &statements {
            self.0.run_patiently(statement).await.map_err(described)?;
        }
        Ok(statements.len())
    }
}

impl AsyncQuery<Vec<Migration>> for Driver<'_> {
    async fn query<'a>(&'a mut self, _history_query: &'a str) -> io::Result<Vec<Migration>> {
        read(&mut self.0.conn).await.map_err(described)
    }
}

impl AsyncMigrate for Driver<'_> {
    fn assert_migrations_table_query(_name: &str) -> String {
        history_table()
    }
}

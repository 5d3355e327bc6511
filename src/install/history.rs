//! Table migrations. refinery runs them on the one connection that holds the turn.

use std::io;

use anyhow::{Result, anyhow};
use mysql_async::Conn;
use mysql_async::prelude::Queryable;
use refinery::error::Kind;
use refinery::{Migration, Runner, Target};
use refinery_core::traits::r#async::{AsyncMigrate, AsyncQuery, AsyncTransaction};
use time::OffsetDateTime;

use super::ddl::Ddl;
use crate::connect::errors;
use crate::schema::{HISTORY_TABLE, Release, split_statements};

pub async fn read(conn: &mut Conn) -> Result<Vec<Migration>> {
    let query = format!("SELECT version, IFNULL(name, ''), IFNULL(checksum, '') FROM {HISTORY_TABLE} ORDER BY version");
    let applied = |(version, name, checksum): (i32, String, String)| {
        Migration::applied(version, name, OffsetDateTime::UNIX_EPOCH, checksum.parse().unwrap_or_default())
    };
    Ok(conn.query_map(query, applied).await?)
}

pub async fn migrate(ddl: &mut Ddl<'_>, release: &Release, target: Target) -> Result<()> {
    let migrations: Vec<Migration> = release.upgrades.iter().map(|upgrade| upgrade.expand.clone()).collect();
    let mut runner = Runner::new(&migrations).set_target(target);
    let report = runner.set_migration_table_name(HISTORY_TABLE).run_async(&mut Driver(ddl)).await;
    report.map(drop).map_err(|error| match error.kind() {
        Kind::Connection(_, cause) => anyhow!("{cause}"),
        Kind::DivergentVersion(..) | Kind::MissingVersion(_) => anyhow!(
            "{HISTORY_TABLE} does not match this seqdb's migrations, so one of the two was edited. Use an unmodified \
             seqdb. Its migrations are safe to repeat, so if this is one, run: DELETE FROM {HISTORY_TABLE};"
        ),
        _ => error.into(),
    })
}

struct Driver<'a, 'b>(&'a mut Ddl<'b>);

fn described(error: anyhow::Error) -> io::Error {
    io::Error::other(errors::describe_chain(&error))
}

impl AsyncTransaction for Driver<'_, '_> {
    type Error = io::Error;

    async fn execute<'a, T: Iterator<Item = &'a str> + Send + 'a>(&'a mut self, queries: T) -> io::Result<usize> {
        let statements: Vec<&str> = queries.flat_map(split_statements).collect();
        for statement in &statements {
            self.0.run(statement).await.map_err(described)?;
        }
        Ok(statements.len())
    }
}

impl AsyncQuery<Vec<Migration>> for Driver<'_, '_> {
    async fn query<'a>(&'a mut self, _history_query: &'a str) -> io::Result<Vec<Migration>> {
        read(&mut self.0.session.conn).await.map_err(described)
    }
}

impl AsyncMigrate for Driver<'_, '_> {
    /// The plan has made the table.
    fn assert_migrations_table_query(_name: &str) -> String {
        String::new()
    }
}

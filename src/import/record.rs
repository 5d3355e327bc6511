//! A takeover's row in `seq_takeover`. The replaced function reads it on every call.

use anyhow::Result;
use mysql_async::Row;
use mysql_async::prelude::Queryable;

use super::function::{Type, routine_name};
use crate::connect::Session;
use crate::text::sql_string;

#[derive(Clone, Default)]
pub struct Record {
    /// Spelt as the replaced function looks for it.
    pub function: String,
    /// The old table has been read for the last time.
    pub finished: bool,
    /// The first release kept neither this nor what follows.
    pub query: Option<String>,
    pub skip: i64,
    pub returns: Option<Type>,
}

impl Record {
    pub async fn all(session: &mut Session) -> Result<Vec<Self>> {
        Self::all_where(session, "TRUE").await
    }

    pub async fn find(session: &mut Session, function: &str) -> Result<Option<Self>> {
        let condition = format!("CONVERT(function_name USING utf8mb3) = {}", routine_name(function));
        Ok(Self::all_where(session, &condition).await?.pop())
    }

    /// Also reads the table as the first release made it, since `doctor` may run before `migrate`.
    async fn all_where(session: &mut Session, condition: &str) -> Result<Vec<Self>> {
        let read = |row: Row| Self {
            function: row.get("function_name").unwrap_or_default(),
            finished: row.get("finished").unwrap_or_default(),
            query: row.get("old_query").flatten(),
            skip: row.get::<Option<i64>, _>("old_skip").flatten().unwrap_or_default(),
            returns: row.get::<Option<String>, _>("return_type").flatten().map(Type),
        };
        let query = format!("SELECT * FROM seq_takeover WHERE {condition} ORDER BY function_name");
        Ok(session.conn.query_map(query, read).await?)
    }

    pub async fn save(&self, session: &mut Session, finished: bool) -> Result<()> {
        let text = |text: Option<&String>| text.map_or("NULL".into(), |text| sql_string(text));
        let values = format!(
            "finished = {finished}, old_query = {}, old_skip = {}, return_type = {}",
            text(self.query.as_ref()),
            self.skip,
            text(self.returns.as_ref().map(|returns| &returns.0))
        );
        let function = sql_string(&self.function);
        let save = format!(
            "INSERT INTO seq_takeover SET function_name = {function}, {values} ON DUPLICATE KEY UPDATE {values}"
        );
        session.run_patiently(&save).await
    }
}

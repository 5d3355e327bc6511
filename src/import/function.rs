//! A user's stored function, as the server describes it.

use anyhow::Result;
use mysql_async::prelude::Queryable;

use crate::connect::Session;
use crate::install::catalog;
use crate::text::{sql_identifier, sql_string};

/// The comment of a replaced function. It tells whether the takeover was finished, should its record be lost.
pub const STAMP: &str = "calls seqdb";
pub const UNFINISHED_STAMP: &str = "calls seqdb, once its takeover is finished";

pub struct Function {
    pub name: String,
    pub comment: String,
    pub definer: String,
    /// Its body calls seqdb, whoever wrote it.
    pub draws: bool,
}

impl Function {
    /// Ignores letter case, as a call does.
    pub async fn find(session: &mut Session, name: &str) -> Result<Option<Self>> {
        Ok(Self::all(session).await?.into_iter().find(|function| function.name.to_lowercase() == name.to_lowercase()))
    }

    pub async fn all_replaced(session: &mut Session) -> Result<Vec<Self>> {
        Ok(Self::all(session).await?.into_iter().filter(Self::is_replaced).collect())
    }

    async fn all(session: &mut Session) -> Result<Vec<Self>> {
        let functions = catalog::routines(session).await?.into_iter().filter(|routine| routine.kind == "FUNCTION");
        Ok(functions
            .map(|it| Self { name: it.name, comment: it.comment, definer: it.definer, draws: it.draws })
            .collect())
    }

    pub fn is_replaced(&self) -> bool {
        [STAMP, UNFINISHED_STAMP].contains(&self.comment.as_str())
    }

    /// What the function returns, and then what it takes.
    pub async fn types(&self, session: &mut Session) -> Result<Vec<Type>> {
        let query = format!(
            "SELECT DTD_IDENTIFIER, COLLATION_NAME, CHARACTER_SET_NAME FROM information_schema.PARAMETERS
             WHERE SPECIFIC_SCHEMA = DATABASE() AND SPECIFIC_NAME = {} AND ROUTINE_TYPE = 'FUNCTION'
             ORDER BY ORDINAL_POSITION",
            routine_name(&self.name)
        );
        let spell = |(base, collation, set): (String, Option<String>, Option<String>)| match set.zip(collation) {
            Some((set, collation)) if set != "binary" => {
                Type(format!("{base} CHARACTER SET {set} COLLATE {collation}"))
            }
            _ => Type(base),
        };
        Ok(session.conn.query_map(query, spell).await?)
    }
}

/// As a declaration spells it, in lower case.
#[derive(Clone)]
pub struct Type(pub String);

impl Type {
    pub fn is_text(&self) -> bool {
        ["char", "text", "binary", "enum"].iter().any(|ending| self.base().ends_with(ending))
    }

    pub fn is_exact_number(&self) -> bool {
        ["tinyint", "smallint", "mediumint", "int", "bigint", "decimal"].contains(&self.base())
    }

    /// The function of seqdb that gives values of this type.
    pub fn drawn_by(&self) -> &'static str {
        if self.is_text() { "seq_nextcode" } else { "seq_nextval" }
    }

    fn base(&self) -> &str {
        self.0.split(['(', ' ']).next().unwrap_or_default()
    }
}

/// A bare name would reach the server's own function of that name, if there is one.
pub fn qualified(session: &Session, name: &str) -> String {
    format!("{}.{}", sql_identifier(session.target.database()), sql_identifier(name))
}

/// The server keeps routines' names in utf8mb3, and compares them by this collation.
pub fn routine_name(name: &str) -> String {
    format!("CONVERT({} USING utf8mb3) COLLATE utf8mb3_general_ci", sql_string(name))
}

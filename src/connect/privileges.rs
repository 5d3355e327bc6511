//! What the account may do in its database. `SHOW GRANTS` includes active roles, which
//! `information_schema` leaves out.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use mysql_async::prelude::Queryable;
use regex::Regex;

use super::Session;
use crate::text::{sql_account, sql_identifier};

static WIDE_GRANT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(GRANT|REVOKE) ([^`]+) ON (?:\*|`((?:[^`]|``)+)`)\.\* (?:TO|FROM) ").expect("a valid pattern")
});

pub struct Privileges {
    /// As `user@host`.
    pub account: String,
    /// As the account's grant spells it, such as `my\_db`. The server heeds only one of the spellings that match.
    database: String,
    global: BTreeSet<String>,
    in_database: BTreeSet<String>,
}

impl Privileges {
    pub async fn read(session: &mut Session) -> Result<Self> {
        Self::read_where(session, |_| true).await
    }

    /// What functions that this account defines may do. MariaDB runs them without the account's role.
    pub async fn of_definer(session: &mut Session) -> Result<Self> {
        let has_roles = !session.server.is_mariadb();
        Self::read_where(session, |grant| has_roles || grant.contains("`@`") || grant.ends_with(" TO PUBLIC")).await
    }

    async fn read_where(session: &mut Session, counts: impl Fn(&str) -> bool) -> Result<Self> {
        let conn = &mut session.conn;
        let mut database = None;
        let account = conn.query_first("SELECT CURRENT_USER()").await?.unwrap_or_default();
        let (mut global, mut in_database) = (BTreeSet::new(), BTreeSet::new());
        for line in conn.query::<String, _>("SHOW GRANTS").await? {
            let Some(grant) = WIDE_GRANT.captures(&line).filter(|_| counts(&line)) else { continue };
            let mut names: BTreeSet<String> = grant[2].split(',').map(|name| name.trim().into()).collect();
            if line.contains(" WITH GRANT OPTION") {
                names.insert("GRANT OPTION".into());
            }
            if let Some(pattern) = grant.get(3) {
                let pattern = pattern.as_str().replace("``", "`");
                if conn.exec_first("SELECT DATABASE() LIKE ?", (&pattern,)).await? != Some(true) {
                    continue;
                }
                database.get_or_insert(pattern);
            } else {
                global.extend(names.clone());
            }
            in_database = if &grant[1] == "GRANT" { &in_database | &names } else { &in_database - &names };
        }
        let database = database.unwrap_or_else(|| pattern_of_database(session));
        Ok(Self { account, database, global, in_database })
    }

    pub fn has_global(&self, name: &str) -> bool {
        includes(&self.global, name)
    }

    pub fn has(&self, name: &str) -> bool {
        includes(&self.in_database, name)
    }

    pub fn require(&self, needed: &[&str]) -> Result<()> {
        let missing = needed.iter().copied().filter(|name| !self.has(name)).collect::<Vec<_>>().join(", ");
        ensure!(
            missing.is_empty(),
            "the account lacks privileges. Have a DBA run: GRANT {missing} ON {}.* TO {};",
            sql_identifier(&self.database),
            sql_account(&self.account)
        );
        Ok(())
    }
}

/// In a grant, `my_db` would also cover `my-db`, unless the server has turned such wildcards off.
fn pattern_of_database(session: &Session) -> String {
    let name = session.target.database();
    if session.server.is_on("partial_revokes") {
        return name.into();
    }
    name.replace('\\', r"\\").replace('_', r"\_").replace('%', r"\%")
}

fn includes(granted: &BTreeSet<String>, name: &str) -> bool {
    granted.contains(name) || name != "GRANT OPTION" && granted.contains("ALL PRIVILEGES")
}

use std::sync::LazyLock;

use anyhow::{Context, Result, bail};
use regex::Regex;

use super::{Connection, Outcome};
use crate::connect::{Privileges, errors};
use crate::install::grants::Grant;
use crate::install::state::Pool;
use crate::schema::Release;

/// Let an application account draw values, and nothing else
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  seqdb grant 'app@%'\n  seqdb grant app@10.0.0.7")]
pub struct Arguments {
    /// An account that exists. Without a host, the host is %
    #[arg(value_name = "USER@HOST")]
    account: String,
}

pub async fn run(Arguments { account }: Arguments, connection: &Connection) -> Result<Outcome> {
    let account = unquoted(&account)?;
    let mut session = connection.session().await?;
    let grant =
        |routine| Grant { privileges: "EXECUTE".into(), kind: "FUNCTION".into(), routine, account: account.clone() };
    let grants: Vec<Grant> = Release::current().drawing_functions().into_iter().map(grant).collect();

    if Privileges::read(&mut session).await?.require(&["EXECUTE", "GRANT OPTION"]).is_err() {
        for grant in &grants {
            result!("{};", grant.statement(session.target.database()))?;
        }
        bail!("this account may not grant: have a DBA run the statements printed");
    }
    Pool::read(&mut session.conn).await?;
    for grant in &grants {
        match grant.give(&mut session).await {
            Err(error) if errors::is_unknown_account(&error) => {
                bail!("there is no account {account}: check the host part, or make it with CREATE USER")
            }
            given => given?,
        }
    }
    result!("{account} may now draw values in {}", session.target.database())?;
    Ok(Outcome::Fine)
}

/// `app@%` and `'app'@'%'` are one account.
fn unquoted(account: &str) -> Result<String> {
    static ACCOUNT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"^['"`]?(\PC+?)['"`]?(?:@['"`]?([^@'"`\pC]+)['"`]?)?$"#).expect("a valid pattern")
    });
    let parts = ACCOUNT.captures(account).context("write the account as USER@HOST, such as 'app@%'")?;
    Ok(format!("{}@{}", &parts[1], parts.get(2).map_or("%", |host| host.as_str())))
}

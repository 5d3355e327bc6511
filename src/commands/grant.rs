use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use clap::builder::PossibleValue;
use regex::Regex;

use super::{Connection, Outcome};
use crate::install::rights::{self, Right};

/// Let an account draw values, watch the sequences or move counters forward, and nothing else
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  seqdb grant 'app@%'\n  seqdb grant monitor@10.0.0.7 --allow watch
  seqdb grant signup --allow draw,setval")]
pub struct Arguments {
    /// An account that exists. Without a host, the host is %
    #[arg(value_name = "USER@HOST")]
    account: String,
    /// What to add to the account's rights
    #[arg(long, value_name = "RIGHTS", value_delimiter = ',', ignore_case = true, default_value = "draw")]
    allow: Vec<Right>,
}

impl ValueEnum for Right {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let name = match self {
            Self::Draw => "draw",
            Self::Watch => "watch",
            Self::Setval => "setval",
        };
        Some(PossibleValue::new(name).help(activity(self)))
    }
}

fn activity(right: &Right) -> &'static str {
    match right {
        Right::Draw => "draw values",
        Right::Watch => "watch the sequences",
        Right::Setval => "move counters forward",
    }
}

pub async fn run(Arguments { account, allow }: Arguments, connection: &Connection) -> Result<Outcome> {
    let account = unquoted(&account)?;
    let mut session = connection.session().await?;
    let grants = rights::needed(&mut session, &account, &allow).await?;
    if !grants.may_be_given(&mut session).await? {
        result!("{}", grants.statements(&session).join("\n"))?;
        bail!("this account may not grant: have a DBA run the statements printed");
    }
    ensure!(
        grants.give_to(&mut session, &account).await?,
        "there is no account {account}: check the host part, or make it with CREATE USER"
    );
    let activities = Vec::from_iter(allow.iter().map(activity)).join(" and ");
    result!("{account} may now {activities} in {}", session.target.database())?;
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

use anyhow::Result;

use super::option_flags::OptionFlags;
use super::{Connection, Outcome, administer};
use crate::admin::Request;

/// Create a sequence
#[derive(clap::Args)]
#[command(after_help = "Examples:
  seqdb create order_id --start 1000
  seqdb create robot_id --min 100000000 --max 999999999 --cycle
  seqdb create invoice --gapless --reset yearly --format 'INV-{yyyy}-{n:6}'")]
pub struct Arguments {
    /// 1 to 64 characters; letter case is ignored
    name: String,
    #[command(flatten)]
    options: OptionFlags,
}

pub async fn run(Arguments { name, options }: Arguments, connection: &Connection) -> Result<Outcome> {
    administer(connection, Request { details: options.0.into(), ..Request::new("create", &name) }).await
}

//! An install, an upgrade, a repair or a removal is whole, and costs callers no error.

mod deployer;
mod install_sql;
mod interruption;
mod migrate;
mod pool;
mod preflight;
mod repair;
mod unfit_servers;
mod uninstall;
mod upgrade;

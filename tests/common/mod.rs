//! Real servers, a throwaway database for each test, and the built tool.

mod callers;
mod calls;
mod client;
mod cluster;
mod database;
mod dump;
mod load;
mod orders;
mod pair;
mod proxy;
mod remedies;
mod server;
mod tool;

pub use callers::*;
pub use calls::*;
pub use client::*;
pub use cluster::*;
pub use database::*;
pub use dump::*;
pub use load::*;
pub use orders::*;
pub use pair::*;
pub use proxy::*;
pub use remedies::*;
pub use server::*;
pub use tool::*;

use std::time::{Duration, Instant};

#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !condition() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(25));
    }
}

/// A path in the repository.
pub fn repository(path: &str) -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

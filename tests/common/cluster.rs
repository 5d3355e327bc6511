//! What the tests on several servers share.

use super::{Database, Load, Server};

/// Several servers must fit on a small machine.
pub const SMALL: [&str; 2] = ["--innodb-buffer-pool-size=32M", "--loose-innodb-log-buffer-size=4M"];

/// One database as each server has it, through an account that read_only applies to.
pub fn as_owner(database: &Database, servers: &[Server]) -> Vec<Database> {
    let (user, _) = database.account("owner");
    database.connect().run(&format!("GRANT ALL ON {}.* TO {user}@'%'", database.name));
    let at = |server: &Server| Database {
        url: server.url(&format!("{user}:hunter2"), &database.name),
        ..Database::at(server, &database.name)
    };
    servers.iter().map(at).collect()
}

/// The servers must have caught up with each other, and be at rest.
#[track_caller]
pub fn assert_same_data(servers: &[Server], database: &str) {
    let checksums = |server: &Server| -> Vec<(String, u64)> {
        let mut client = Database::at(server, database).connect();
        let tables: Vec<(String, String)> = client.rows("SHOW FULL TABLES WHERE Table_type = 'BASE TABLE'");
        let names: Vec<_> = tables.into_iter().map(|(name, _)| name).collect();
        client.rows(&format!("CHECKSUM TABLE {}", names.join(", ")))
    };
    let first = checksums(&servers[0]);
    for server in &servers[1..] {
        assert_eq!(checksums(server), first, "the servers have diverged");
    }
}

impl Load {
    /// Every kind, until it is interrupted. Calls give up before a stalled demotion can fail them.
    pub fn across(databases: &[Database]) -> Self {
        let mut arguments = vec!["--duration", "24h", "--clients", "6", "--call-timeout", "4s"];
        arguments.extend(databases[1..].iter().flat_map(|other| ["--also", &other.url]));
        Self::start(&databases[0], &arguments)
    }

    /// Ends a load that has drawn from this many workloads, and has had to change servers.
    #[track_caller]
    pub fn assert_survived(mut self, workloads: usize) {
        let report = self.interrupt().ok().json();
        println!("{} calls, {} reconnections: {}", report["calls"], report["reconnections"], report["outcomes"]);
        assert_eq!((&report["verdict"], &report["duplicates"]), (&"pass".into(), &0.into()));
        assert_ne!(report["reconnections"], 0, "the clients never changed servers");
        let drawn = report["workloads"].as_array().unwrap().iter().filter(|workload| workload["calls"] != 0);
        assert_eq!(drawn.count(), workloads, "{}", report["workloads"]);
    }
}

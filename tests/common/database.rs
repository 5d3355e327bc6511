use std::process::Command;

use tempfile::TempDir;

use super::{Client, Outcome, Server, shared_server, tool};

/// A new database on the shared server, with seqdb installed.
pub fn database() -> Database {
    shared_server().database()
}

pub fn empty_database() -> Database {
    shared_server().empty_database()
}

pub struct Database {
    pub name: String,
    pub port: u16,
    /// Logs in as root.
    pub url: String,
    /// The tool's working folder.
    pub folder: TempDir,
}

impl Database {
    /// A database that exists, such as one on a replica.
    pub fn at(server: &Server, name: &str) -> Self {
        Self { name: name.into(), port: server.port, url: server.url("root", name), folder: TempDir::new().unwrap() }
    }

    pub fn connect(&self) -> Client {
        Client::connect(&self.url)
    }

    /// Makes an account that has no rights. Gives its name and a URL for it.
    pub fn account(&self, role: &str) -> (String, String) {
        let user = format!("{}_{role}", self.name);
        self.connect().run(&format!("CREATE USER {user}@'%' IDENTIFIED BY 'hunter2'"));
        let url = self.url.replace("root@", &format!("{user}:hunter2@"));
        (user, url)
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = tool(arguments);
        command.env("DATABASE_URL", &self.url).current_dir(self.folder.path());
        command
    }

    /// Runs `seqdb` with another URL, such as another account's.
    pub fn seqdb_at(&self, url: &str, arguments: &[&str]) -> Outcome {
        Outcome::of(self.command(arguments).env("DATABASE_URL", url))
    }

    pub fn write_file(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.folder.path().join(name), contents).unwrap();
    }

    /// The names of the tables, views and routines.
    pub fn objects(&self) -> Vec<String> {
        self.connect().rows(
            "SELECT CONVERT(TABLE_NAME, BINARY) FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() UNION ALL
             SELECT CONVERT(ROUTINE_NAME, BINARY) FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = DATABASE()
             ORDER BY 1",
        )
    }

    /// Feeds a script to the mysql client.
    pub fn source(&self, server: &Server, script: &str) -> Outcome {
        self.write_file("script.sql", script);
        let script = std::fs::File::open(self.folder.path().join("script.sql")).unwrap();
        Outcome::of(server.client_program("mysql").arg(&self.name).stdin(script))
    }

    /// Runs `seqdb` on this database.
    pub fn seqdb(&self, arguments: &[&str]) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }
}

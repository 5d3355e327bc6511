use std::fs::File;
use std::process::Command;

use tempfile::NamedTempFile;

use super::{Database, Outcome, Server, is_mariadb};

/// The output of mysqldump. It stays in a file, because it is not all text.
pub struct Dump(NamedTempFile);

impl Dump {
    pub fn of(server: &Server, database: &Database) -> Self {
        let file = NamedTempFile::new().unwrap();
        let mut mysqldump = server.client_program("mysqldump");
        mysqldump.args(["--single-transaction", "--routines"]).args((!is_mariadb()).then_some("--set-gtid-purged=OFF"));
        Outcome::of(mysqldump.arg(&database.name).stdout(file.reopen().unwrap())).ok();
        Self(file)
    }

    /// As schema tools and many scripts leave it.
    pub fn without_auto_increment(&self) -> Self {
        let file = NamedTempFile::new().unwrap();
        let mut sed = Command::new("sed");
        sed.env("LC_ALL", "C").args(["-E", "s/ AUTO_INCREMENT=[0-9]+//"]).arg(self.0.path());
        Outcome::of(sed.stdout(file.reopen().unwrap())).ok();
        let size = |file: &NamedTempFile| file.as_file().metadata().unwrap().len();
        assert!(size(&file) < size(&self.0), "there was nothing to strip");
        Self(file)
    }

    pub fn restore(&self, server: &Server, database: &Database) {
        Outcome::of(server.client_program("mysql").arg(&database.name).stdin(File::open(self.0.path()).unwrap())).ok();
    }
}

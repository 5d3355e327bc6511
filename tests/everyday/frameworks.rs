//! Each recipe in examples/frameworks passes its own tests, in the real framework.

use std::process::Command;

use crate::common::*;

/// `summary` is how the framework's runner says that every test has run.
#[track_caller]
fn passes(framework: &str, summary: &str) {
    let database = empty_database();
    // Laravel dumps its schema with the server's mysqldump.
    let path = format!("{}:{}", program(&flavor(), "").display(), std::env::var("PATH").unwrap());
    let mut command = Command::new(repository("scripts/run-framework"));
    command.arg(framework).env("PATH", path).env("SEQDB", env!("CARGO_BIN_EXE_seqdb")).env("SEQDB_NO_DEFAULTS", "1");
    let Outcome { stdout, stderr, .. } = Outcome::of(command.env("DATABASE_URL", &database.url)).ok();
    assert!(stdout.contains(summary) || stderr.contains(summary), "expected '{summary}' in:\n{stdout}\n{stderr}");
}

#[test]
fn django() {
    passes("django", "Ran 5 tests");
}

#[test]
fn sqlalchemy_with_alembic() {
    passes("sqlalchemy", "Ran 4 tests");
}

#[test]
fn rails() {
    passes("rails", "5 runs");
}

#[test]
fn laravel() {
    passes("laravel", "OK (4 tests");
}

#[test]
fn sequelize() {
    passes("sequelize", "pass 4");
}

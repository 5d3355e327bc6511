use std::process::{Command, Output};

/// `seqdb`, with no connection and no password from the environment, and no `~/.my.cnf`.
pub fn tool(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_seqdb"));
    command.args(arguments).env_remove("DATABASE_URL").env_remove("SEQDB_PASSWORD").env_remove("MYSQL_PWD");
    command.env("HOME", "/nonexistent").env_remove("SEQDB_NO_DEFAULTS");
    command
}

#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    /// An error that names its cause.
    #[track_caller]
    pub fn refuses(self, cause: &str) -> Self {
        assert!(self.stderr.contains(cause), "expected '{cause}' in:\n{}\n{}", self.stderr, self.stdout);
        self.exits(2)
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "expected '{text}' in:\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).expect(&self.stdout)
    }
}

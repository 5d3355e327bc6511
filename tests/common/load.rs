use std::process::{Child, Command, Stdio};

use super::{Database, Outcome, wait_until};

/// `seqdb load-test --json` in the background. It is killed if the test fails first.
pub struct Load(Option<Child>);

impl Load {
    pub fn start(database: &Database, arguments: &[&str]) -> Self {
        let mut command = database.command(&[&["load-test", "--json"], arguments].concat());
        Self(Some(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()))
    }

    pub fn id(&self) -> u32 {
        self.0.as_ref().unwrap().id()
    }

    pub fn has_ended(&mut self) -> bool {
        self.0.as_mut().unwrap().try_wait().unwrap().is_some()
    }

    /// Waits until the number that `query` gives has moved by `distance`. No row or NULL means not yet.
    #[track_caller]
    pub fn await_movement(&mut self, database: &Database, query: &str, distance: u64) {
        let (mut client, mut first) = (database.connect(), None);
        wait_until("the load has moved on", || {
            assert!(!self.has_ended(), "the load ended early: {:#?}", self.finish());
            let now = client.rows::<Option<i64>>(query).pop().flatten();
            now.is_some_and(|now| first.get_or_insert(now).abs_diff(now) >= distance)
        });
    }

    /// Waits until the scratch gapless sequence has had some more commits.
    #[track_caller]
    pub fn await_commits(&mut self, database: &Database) {
        self.await_movement(
            database,
            "SELECT last_issued FROM seq_sequences WHERE name LIKE 'seq_load_%_gapless'",
            150,
        );
    }

    /// Ctrl-C.
    pub fn interrupt(&mut self) -> Outcome {
        assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", self.id())]).status().unwrap().success());
        self.finish()
    }

    pub fn finish(&mut self) -> Outcome {
        self.0.take().unwrap().wait_with_output().unwrap().into()
    }
}

impl Drop for Load {
    fn drop(&mut self) {
        if let Some(mut child) = self.0.take() {
            child.kill().unwrap();
            child.wait().unwrap();
        }
    }
}

/// What load tests have left in the database.
pub fn scratch_objects(database: &Database) -> Vec<String> {
    let mut names: Vec<String> = database.connect().rows(
        "SELECT CAST(name_key AS BINARY) FROM seq_definition UNION ALL SELECT name_key FROM seq_dropped
         UNION ALL SELECT CAST(TABLE_NAME AS BINARY) FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE()
         UNION ALL SELECT CAST(ROUTINE_NAME AS BINARY) FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = DATABASE()",
    );
    names.retain(|name| name.contains("seq_load_"));
    names
}

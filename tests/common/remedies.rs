//! Runs the commands that seqdb's messages print.

use std::process::Command;

use super::{Database, Outcome};

/// Pastes a `seqdb` command into a shell.
pub fn paste(database: &Database, command: &str) -> Outcome {
    let arguments = command.strip_prefix("seqdb ").expect(command);
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!(r#""$0" {arguments}"#), env!("CARGO_BIN_EXE_seqdb")]);
    shell.env("SEQDB_NO_DEFAULTS", "1").env("DATABASE_URL", &database.url);
    Outcome::of(shell.current_dir(database.folder.path()))
}

/// Pastes each command that `doctor` prints, with the value where it asks for one. That must heal everything.
#[track_caller]
pub fn follow_doctor(database: &Database, value: &str) -> Vec<String> {
    let printed = database.seqdb(&["doctor"]).exits(1).stdout;
    let remedies = printed.lines().filter(|line| line.starts_with("action: ")).map(|line| {
        let start = line.find(": seqdb ").or(line.find(": CALL ")).expect(line);
        line[start + 2..].to_string()
    });
    let remedies = Vec::from_iter(remedies);
    for remedy in &remedies {
        let filled =
            ["LAST_VALUE", "NEW_MAX", "NEW_MIN"].iter().fold(remedy.clone(), |it, blank| it.replace(blank, value));
        if filled.starts_with("CALL ") {
            database.connect().run(&filled);
        } else {
            paste(database, &filled).ok();
        }
    }
    database.seqdb(&["doctor"]).ok();
    remedies
}

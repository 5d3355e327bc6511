//! The everyday commands, and the manners of the tool.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::common::*;

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

fn next(database: &Database, arguments: &str) -> Vec<i64> {
    let printed = database.seqdb(&words(&format!("next {arguments}"))).ok().stdout;
    printed.lines().map(|line| line.parse().unwrap()).collect()
}

#[test]
fn a_sequence_from_creation_to_drop() {
    let database = database();
    let run = |line: &str| database.seqdb(&words(line));
    run("create n --start -1 --increment -2 --min -5 --max 1 --cycle").ok();
    assert_eq!(next(&database, "n --count 5"), [-1, -3, -5, 1, -1]);
    run("alter n --increment 1").refuses("--restart");
    run("alter n --no-cycle --unset min").ok();
    run("setval n -100").ok().says("moved");
    run("setval n -50").ok().says("unchanged");
    run("advance n --by 10").ok();
    assert_eq!(next(&database, "N"), [-122]);
    run("alter n --restart -3").ok();
    assert_eq!(run("list --json").ok().json()[0]["next_value"], -3);
    run("drop n").refuses("--yes");
    run("drop n --yes").ok();
    run("next n").refuses("'n' does not exist");
}

#[test]
fn advance_moves_everything_or_nothing() {
    let database = database();
    let mut client = database.connect();
    client.create_kinds();
    client.next_for("gapless", "k");
    client.create("z", r#"{"max": 150}"#);
    database.seqdb(&words("advance --all --by 200 --gapless advance")).refuses("'z' would pass its end");
    database.seqdb(&words("advance --all --by 100 --gapless advance")).ok();
    assert_eq!(["standard", "cached", "gapless", "z"].map(|name| client.next(name)), [101; 4]);
    assert_eq!(next(&database, "gapless --key k"), [102]);
}

#[test]
fn many_values_come_in_order_for_every_kind_and_up_to_the_end() {
    let database = database();
    let mut client = database.connect();
    for kind in client.create_kinds() {
        assert_eq!(next(&database, &format!("{kind} --count 5003")), Vec::from_iter(1..=5003), "{kind}");
    }
    for (name, option) in [("a", r#""cache": 1"#), ("b", r#""cache": 4"#), ("c", r#""gapless": true"#)] {
        client.create(name, &format!(r#"{{"start": 9223372036854775801, {option}}}"#));
        let outcome = database.seqdb(&["next", name, "--count", "9"]).refuses("reached max");
        assert_eq!((outcome.stdout.lines().count(), outcome.stdout.lines().last()), (7, Some("9223372036854775807")));
    }
    assert_eq!(database.seqdb(&words("next c --key k --count 9")).refuses("reached max").stdout.lines().count(), 7);
    client.create("wide", r#"{"cache": 10000, "increment": 3}"#);
    assert_eq!(next(&database, "wide --count 300001").last(), Some(&900_001));
}

#[test]
fn bad_input_is_refused_and_nothing_changes() {
    let database = database();
    let before = database.objects();
    for (line, cause) in [
        ("create x --gapless --cache 5", "choose one"),
        ("create x --start 9223372036854775808", "too large"),
        ("create x --time-zone Mars/Olympus", "time_zone"),
        ("alter x --max 5", "does not exist"),
        ("alter x", "nothing to change"),
        ("next x --count 0", "--count"),
        ("advance --by 5", "NAME"),
    ] {
        database.seqdb(&words(line)).refuses(cause);
    }
    assert_eq!((database.objects(), database.seqdb(&["list"]).ok().stdout), (before, String::new()));
}

#[test]
fn users_text_stays_text() {
    let database = database();
    let name = r"a'); DROP TABLE seq_mark; -- \";
    database.seqdb(&["create", name, "--gapless", "--format", "%s{key}\\{n}"]).ok();
    let code = database.seqdb(&["next", name, "--code", "--key", "\u{1b}[2J'"]).ok().stdout;
    assert_eq!(code, "%s\\u{1b}[2J'\\1\n");
    assert!(!database.seqdb(&["uninstall", "--yes"]).ok().says(name).stdout.contains('\u{1b}'));
}

#[test]
fn a_closed_pipe_ends_the_drawing_quietly() {
    let database = database();
    database.connect().create("n", r#"{"cache": 1000}"#);
    let mut command = database.command(&words("next n --count 1000000000000"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    assert_eq!(BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap(), "1");
    assert_eq!(Outcome::from(child.wait_with_output().unwrap()).ok().stderr, "");
    assert!(database.connect().next("n") < 1_000_000);
}

#[test]
fn every_command_has_an_example_a_man_page_and_completions() {
    let run = |arguments: &[&str]| Outcome::of(&mut tool(arguments)).ok();
    let folder = tempfile::tempdir().unwrap();
    run(&["man", folder.path().to_str().unwrap()]);
    let help = run(&["--help"]).says("Examples:").stdout;
    let listed =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.contains(" help "));
    let commands: Vec<&str> =
        listed.filter_map(|line| line[2..].split(' ').next()).filter(|it| !it.is_empty()).collect();
    assert!(commands.len() >= 16, "{commands:?}");
    let mut completions = run(&["completions", "bash"]);
    for command in commands {
        assert!(!run(&[command, "--help"]).says(&format!("\n  seqdb {command}")).stdout.contains('\u{1b}'));
        assert!(folder.path().join(format!("seqdb-{command}.1")).exists());
        completions = completions.says(command);
    }
    run(&["--version"]).says(env!("CARGO_PKG_VERSION"));
}

#[test]
fn a_change_gives_up_on_a_held_gapless_counter_and_names_its_holder() {
    let database = database();
    let mut holder = database.connect();
    holder.create("n", r#"{"gapless": true}"#);
    holder.run("START TRANSACTION; SELECT seq_nextval('n'), seq_nextval_for('n', 'k')");
    for line in ["setval n 9", "setval n 9 --key k", "advance n --by 9", "alter n --max 9"] {
        database.seqdb(&words(&format!("{line} --lock-wait 0"))).refuses("open transaction is in the way");
    }
}

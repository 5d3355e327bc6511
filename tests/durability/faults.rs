//! No committed value comes twice, whatever happens to one server while every kind is drawn from.
//!
//! `seqdb load-test` records and judges. `scripts/long-faults` runs the ignored tests.

use std::process::Command;
use std::time::Duration;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::common::*;

/// Every table of the pool slows every call, so a long round stops growing it here.
const LARGEST_POOL: i64 = 48;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    Crash,
    Restart,
    KilledConnections,
    Alter,
    Setval,
    PoolGrowth,
}

struct Round {
    server: Server,
    database: Database,
    random: Rng,
}

fn setting(variable: &str, default: u64) -> u64 {
    std::env::var(variable).map_or(default, |text| text.parse().expect(variable))
}

/// Faults are dealt from a shuffled deck, so that the first six hold each one.
fn survive(count: usize, seed: u64) {
    use Fault::*;
    println!("SEQDB_SEED={seed}");
    let server = Server::start(&[]);
    let mut round = Round { database: server.database(), server, random: Rng::with_seed(seed) };
    let mut load = Load::start(&round.database, &["--duration", "24h", "--clients", "12"]);
    load.await_commits(&round.database);

    let mut deck = Vec::new();
    for number in 1..=count {
        if deck.is_empty() {
            deck = vec![Crash, Restart, KilledConnections, Alter, Setval, PoolGrowth];
            deck.retain(|&fault| fault != PoolGrowth || round.pool_size() < LARGEST_POOL);
            round.random.shuffle(&mut deck);
        }
        let fault = deck.pop().unwrap();
        println!("fault {number} of {count}: {fault:?}");
        match fault {
            Crash => round.restart(Server::kill),
            Restart => round.restart(Server::shut_down),
            KilledConnections => round.kill_connections(),
            Alter => round.alter_each(number),
            Setval => round.setval_each(),
            PoolGrowth => round.grow_pool(),
        }
        load.await_commits(&round.database);
    }

    let report = load.interrupt().ok().json();
    println!("{} calls, {} reconnections, values: {}", report["calls"], report["reconnections"], report["outcomes"]);
    assert_eq!((&report["verdict"], &report["duplicates"]), (&"pass".into(), &0.into()));
    assert!(report["reconnections"].as_u64() >= Some(12), "the clients never noticed a fault");
    let workloads = report["workloads"].as_array().unwrap();
    assert_eq!(workloads.iter().filter(|workload| workload["calls"] != 0).count(), 10, "{workloads:?}");
    assert_eq!(scratch_objects(&round.database), [""; 0]);
}

impl Round {
    fn restart(&self, stop: fn(&Server)) {
        stop(&self.server);
        self.server.run();
    }

    fn kill_connections(&mut self) {
        let mut client = self.server.connect();
        for _ in 0..5 {
            for id in client.connections_to(&self.database.name).into_iter().filter(|_| self.random.bool()) {
                // It may have gone already.
                client.try_run(&format!("KILL {id}")).ok();
            }
            std::thread::sleep(Duration::from_millis(self.random.u64(20..150)));
        }
    }

    /// Each change is one under which the rules that the load is judged by still hold.
    fn alter_each(&mut self, serial: usize) {
        let mut client = self.database.connect();
        for (name, label) in self.sequences() {
            let options = match label.as_str() {
                "standard" | "sparse" => json!({ "increment": self.random.u8(1..) }),
                "cached" => json!({ "cache": self.random.u16(7..2000) }),
                "keyed" | "fiscal" | "weekly" => json!({ "max": i64::MAX - serial as i64 }),
                _ => json!({ "format": format!("{serial}-{{n}}") }),
            };
            client.run(&format!("CALL seq_alter('{name}', '{options}')"));
        }
    }

    /// A jump would break the laps of a wrapping sequence and the run of a gapless one, so those
    /// are given a value that they have passed, which must change nothing.
    fn setval_each(&mut self) {
        let mut client = self.database.connect();
        for (name, label) in self.sequences() {
            match label.as_str() {
                "wrapping" => client.run(&format!("CALL seq_setval('{name}', 100)")),
                "gapless" => client.run(&format!("CALL seq_setval('{name}', 1)")),
                "keyed" => client.run(&format!("CALL seq_setval_for('{name}', 'a', 1)")),
                "fiscal" | "weekly" => {
                    let counter = "counter_key = 'acme' AND period IN ('FY2020', '2020-W53') AND last_issued > 0";
                    let drawn = format!("SELECT COUNT(*) FROM seq_counters WHERE name = '{name}' AND {counter}");
                    wait_until("the counter has been drawn from", || client.number(&drawn) == 1);
                    client.run(&format!("CALL seq_setval_on('{name}', 'acme', '2021-01-03', 1)"));
                }
                _ => {
                    let position = format!("SELECT next_value, increment FROM seq_sequences WHERE name = '{name}'");
                    let (next, increment): (i64, i64) = client.one(&position);
                    let value = next + increment * self.random.i64(0..10_000);
                    client.run(&format!("CALL seq_setval('{name}', {value})"));
                    let call = if name.contains("_own_") {
                        format!("seq_next_{name}()")
                    } else {
                        format!("seq_nextval('{name}')")
                    };
                    assert_eq!(
                        (client.number(&format!("SELECT {call}")) - value).signum(),
                        increment.signum(),
                        "{label} after {value}"
                    );
                }
            }
        }
    }

    fn grow_pool(&mut self) {
        let size = self.pool_size();
        while self.pool_size() == size {
            self.database.seqdb(&["create", &format!("extra{}", self.random.u64(..))]).ok();
        }
    }

    fn pool_size(&self) -> i64 {
        self.database.connect().number("SELECT pool_size FROM seq_install")
    }

    /// The load's scratch sequences, each with the last word of its name.
    fn sequences(&self) -> Vec<(String, String)> {
        let query =
            "SELECT name, SUBSTRING_INDEX(name, '_', -1) FROM seq_sequences WHERE name LIKE 'seq_load_%' ORDER BY 2";
        let sequences = self.database.connect().rows(query);
        assert_eq!(sequences.len(), 10);
        sequences
    }
}

#[test]
fn a_quick_round_of_every_fault_repeats_no_value() {
    survive(6, setting("SEQDB_SEED", 1));
}

/// Shows that a round can fail.
#[test]
fn a_server_that_forgets_commits_is_caught() {
    let server = Server::start(&[]);
    let database = server.database();
    let (data, backup) = (server.folder.join("data"), server.folder.join("backup"));
    let mut load = Load::start(&database, &["--duration", "24h", "--clients", "4"]);
    load.await_commits(&database);

    server.kill();
    assert!(Command::new("cp").arg("-R").args([&data, &backup]).status().unwrap().success());
    server.run();
    load.await_commits(&database);

    server.kill();
    std::fs::remove_dir_all(&data).unwrap();
    std::fs::rename(&backup, &data).unwrap();
    server.run();
    load.await_commits(&database);

    let report = load.interrupt().exits(1).json();
    assert!(report["duplicates"].as_u64() >= Some(100), "{report}");
}

#[test]
#[ignore = "takes minutes: run scripts/long-faults"]
fn a_long_round_repeats_no_value() {
    survive(setting("SEQDB_FAULTS", 120) as usize, setting("SEQDB_SEED", fastrand::u64(..)));
}

/// The kinds that insert tickets, since only their tables could grow.
#[test]
#[ignore = "takes many minutes: run scripts/long-faults"]
fn a_soak_keeps_tables_call_time_and_memory_flat() {
    let values = setting("SEQDB_SOAK_VALUES", 10_000_000);
    let database = database();
    let mut client = database.connect();
    let tables = (0..=client.number("SELECT pool_size FROM seq_install")).map(|slot| format!("seq_ticket_{slot}"));
    let counts: Vec<_> = tables
        .chain(["seq_lane WHERE kept IS NOT NULL".into()])
        .map(|table| format!("(SELECT COUNT(*) FROM {table})"))
        .collect();
    let count_rows = format!("SELECT {}", counts.join(" + "));

    let mut load = Load::start(&database, &["--calls", &values.to_string(), "--only", "standard,cached,sparse"]);
    let (mut most_rows, mut most_kilobytes) = (0, 0);
    // The report may not fit in the pipe, so the run is over when its sequences are, not when it exits.
    wait_until("the load begins", || !scratch_objects(&database).is_empty());
    while !load.has_ended() && !scratch_objects(&database).is_empty() {
        most_rows = most_rows.max(client.number(&count_rows));
        most_kilobytes = most_kilobytes.max(resident_kilobytes(load.id()));
        std::thread::sleep(Duration::from_secs(1));
    }

    let report = load.finish().ok().json();
    let timeline = report["timeline"].as_array().unwrap();
    let quarter = timeline.len() / 4;
    let (early, late) =
        (median_call_time(&timeline[..quarter]), median_call_time(&timeline[timeline.len() - quarter..]));
    println!(
        "{} values in {} s; at most {most_rows} rows and {most_kilobytes} kB; {early:.2} ms a call early, {late:.2} ms late",
        report["values"], report["seconds"]
    );
    assert!(report["values"].as_u64() >= Some(values) && report["errors"] == 0, "{report}");
    assert!(most_rows < 10_000, "the tables grew");
    assert!((1..200_000).contains(&most_kilobytes), "load-test grew");
    // A disk's own speed drifts by up to this much.
    assert!(late < 2.0 * early, "calls slowed down");
}

/// Zero once the process has ended.
fn resident_kilobytes(process: u32) -> u64 {
    let listing = Outcome::of(Command::new("ps").args(["-o", "rss=", "-p", &process.to_string()]));
    listing.stdout.trim().parse().unwrap_or_default()
}

fn median_call_time(intervals: &[Value]) -> f64 {
    let mut times: Vec<f64> = intervals.iter().map(|interval| interval["mean_latency_ms"].as_f64().unwrap()).collect();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

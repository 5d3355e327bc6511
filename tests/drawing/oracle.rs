//! seqdb gives the same values and the same ends as MariaDB's native sequences.
//! `SEQDB_SEED` picks other cases.

use fastrand::Rng;

use crate::common::*;

/// The value, or `None` at the end of the sequence.
fn draw(client: &mut Client, call: &str, end_error: u16) -> Option<i64> {
    match mysql::prelude::Queryable::query_first(&mut client.0, format!("SELECT {call}")) {
        Ok(value) => value,
        Err(mysql::Error::MySqlError(error)) if error.code == end_error => None,
        Err(error) => panic!("{call}: {error}"),
    }
}

fn compare(random: &mut Rng, ours: &mut Client, native: &mut Client, is_own: bool) -> Vec<Option<i64>> {
    let scale = random.choice([1, 1, 1000, 1 << 40]).unwrap();
    // MariaDB's own arithmetic needs room at both ends of BIGINT.
    let min = random.choice([0, -20 * scale, i64::MIN + 100 * scale, i64::MAX - 200 * scale]).unwrap();
    let max = min + random.i64(1..=40 * scale);
    let start = random.i64(min..=max);
    let step = random.i64(1..=7 * scale) * random.choice([1, -1]).unwrap();
    let cycle = random.bool();
    let (cache, gapless) = random.choice([(1, false), (1, true), (4, false)]).unwrap();
    let gapless = gapless && !is_own;

    let mut options = serde_json::json!({
        "min": min, "max": max, "start": start, "increment": step, "cycle": cycle, "cache": cache, "gapless": gapless
    });
    let mut history = vec![options.to_string()];
    if is_own {
        // Only the tool can make a function, so every case takes over the same sequence.
        options["restart"] = start.into();
        ours.alter("s", &options.to_string());
    } else {
        ours.create("s", &history[0]);
    }
    let call = if is_own { "seq_next_s()" } else { "seq_nextval('s')" };
    native.run(&format!(
        "CREATE OR REPLACE SEQUENCE s MINVALUE {min} MAXVALUE {max} START {start} INCREMENT {step} NOCACHE {}",
        if cycle { "CYCLE" } else { "NOCYCLE" }
    ));

    let mut values = Vec::new();
    for _ in 0..25 {
        let expected = draw(native, "NEXTVAL(s)", 4084);
        if cache == 1 {
            assert_eq!(ours.one::<Option<i64>>("SELECT next_value FROM seq_sequences"), expected, "{history:?}");
        }
        assert_eq!(draw(ours, call, EXHAUSTED.0), expected, "{history:?}");
        history.push(format!("{expected:?}"));
        values.push(expected);

        let value = random.i64(min..=max);
        match random.u8(..12) {
            // In a cached sequence, setval also spends the rest of the block.
            0 | 1 if cache == 1 => {
                let lap = native.number("SELECT cycle_count FROM s");
                native.run(&format!("DO SETVAL(s, {value}, TRUE, {lap})"));
                ours.setval("s", value);
                history.push(format!("setval {value}"));
            }
            2 => {
                native.run(&format!("ALTER SEQUENCE s RESTART {value}"));
                ours.alter("s", &format!(r#"{{"restart": {value}}}"#));
                history.push(format!("restart {value}"));
            }
            _ => {}
        }
    }
    if !is_own {
        ours.drop_sequence("s");
    }
    values
}

#[test]
fn random_sequences_agree_with_mariadbs_own() {
    let seed = std::env::var("SEQDB_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut random = Rng::with_seed(seed);
    let oracle = Server::start_flavor("mariadb", &["--sync-binlog=0", "--innodb-flush-log-at-trx-commit=0"]);
    let mut native = oracle.empty_database().connect();
    for is_own in [false, true] {
        let database = database();
        if is_own {
            database.seqdb(&["create", "s", "--function"]).ok();
        }
        let mut ours = database.connect();
        ours.run("BEGIN");
        let values: Vec<_> = (0..120).flat_map(|_| compare(&mut random, &mut ours, &mut native, is_own)).collect();
        assert!(values.contains(&None) && values.iter().flatten().count() > 1000, "the cases reach too little");
    }
}

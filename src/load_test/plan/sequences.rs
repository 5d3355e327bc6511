//! The scratch sequences that a run draws from, unless it is told what to call.
//!
//! A plan takes no more ticket tables than an install keeps spare, because the pool never shrinks.

use serde_json::{Value, json};

use super::{Answer, Call, Fixture, Plan};
use crate::load_test::judge::{CodeFormat, Kind, Rules};
use crate::text::sql_string;

const FORMAT: &str = "T-{yyyy}-{n:8}";
const KEYED_FORMAT: &str = "{key}/{n:4}";
/// Keys are compared exactly, so each of these has a counter of its own.
const KEYS: [&str; 6] = ["a", "A", "a ", "á", "o'neil", "店"];
const RANGE: u32 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Feature {
    Standard,
    Codes,
    Wrapping,
    Cached,
    Ranges,
    Sparse,
    Gapless,
    Keyed,
}

impl Feature {
    pub const ALL: [Self; 8] = [
        Self::Standard,
        Self::Codes,
        Self::Wrapping,
        Self::Cached,
        Self::Ranges,
        Self::Sparse,
        Self::Gapless,
        Self::Keyed,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Standard => "standard",
            Self::Codes => "codes",
            Self::Wrapping => "wrapping",
            Self::Cached => "cached",
            Self::Ranges => "ranges",
            Self::Sparse => "sparse",
            Self::Gapless => "gapless",
            Self::Keyed => "keyed",
        }
    }
}

/// Small blocks, short laps and odd increments, so that the edges come often.
pub fn for_judging(prefix: &str, features: &[Feature]) -> Plan {
    let mut builder = Builder { plan: Plan::default(), prefix };
    let descending = || Rules { start: -1, min: i64::MIN, max: -1, increment: -3, ..cached(20) };
    let wrapping = || Rules { start: 150, min: 100, max: 199, cycles: true, ..Rules::of(Kind::Standard) };
    let gapless = || Rules::of(Kind::Gapless);
    for feature in features {
        let calls = match feature {
            Feature::Standard => vec![builder.standard()],
            Feature::Codes => vec![builder.code()],
            Feature::Wrapping => vec![builder.nextval("wrapping", wrapping())],
            Feature::Cached => vec![builder.nextval("cached", descending())],
            Feature::Ranges => {
                vec![builder.reserve("cached", descending(), 7), builder.reserve("gapless", gapless(), 5)]
            }
            Feature::Sparse => vec![builder.sparse()],
            Feature::Gapless => vec![builder.nextval("gapless", gapless())],
            Feature::Keyed => builder.keyed(),
        };
        builder.plan.add_workload(feature.name(), calls);
    }
    builder.plan
}

/// The settings that people would choose for speed.
pub fn for_comparing(prefix: &str, features: &[Feature]) -> Plan {
    let mut builder = Builder { plan: Plan::default(), prefix };
    for feature in features {
        let calls = match feature {
            Feature::Standard => vec![builder.standard()],
            Feature::Codes => vec![builder.code()],
            Feature::Cached if features.contains(&Feature::Ranges) => {
                vec![builder.nextval("cached", cached(1000)), builder.nextval("ranges", cached(RANGE))]
            }
            Feature::Cached => vec![builder.nextval("cached", cached(1000)), builder.nextval("cached_2", cached(1000))],
            Feature::Ranges => vec![builder.reserve("ranges", cached(RANGE), RANGE)],
            Feature::Sparse => vec![builder.sparse()],
            Feature::Gapless => vec![builder.nextval("gapless", Rules::of(Kind::Gapless))],
            Feature::Wrapping | Feature::Keyed => continue,
        };
        builder.plan.add_workload(feature.name(), calls.clone());
        if *feature == Feature::Standard {
            builder.plan.add_workload("standard_5ms", calls).is_slow = true;
        }
    }
    builder.plan
}

/// The most ticket tables that a run takes from the pool at one time.
pub fn count_ticket_tables(features: &[Feature]) -> usize {
    let count = |plan: Plan| plan.fixtures.iter().filter(|fixture| fixture.takes_ticket_table).count();
    count(for_judging("", features)).max(count(for_comparing("", features)))
}

fn cached(cache: u32) -> Rules {
    Rules { cache, ..Rules::of(Kind::Cached) }
}

fn code_format(format: &str, key: &str) -> CodeFormat {
    CodeFormat::new(format, key).expect("a format with a number")
}

struct Builder<'a> {
    plan: Plan,
    prefix: &'a str,
}

impl Builder<'_> {
    fn standard(&mut self) -> Call {
        let (name, counter) = self.formatted_sequence();
        Call::nextval(&name, counter)
    }

    fn code(&mut self) -> Call {
        let (name, counter) = self.formatted_sequence();
        Call::nextcode(&name, counter, code_format(FORMAT, ""))
    }

    /// Values and codes come from one sequence, so that neither may repeat the other.
    fn formatted_sequence(&mut self) -> (String, usize) {
        let name = self.sequence("standard", json!({ "format": FORMAT }));
        (name, self.plan.add_counter("standard", Rules::of(Kind::Standard)))
    }

    fn sparse(&mut self) -> Call {
        let name = self.sequence("sparse", json!({ "sparse": true }));
        Call::nextval(&name, self.plan.add_counter("sparse", Rules::of(Kind::Standard)))
    }

    fn keyed(&mut self) -> Vec<Call> {
        let name =
            sql_string(&self.sequence("keyed", json!({ "gapless": true, "exact_keys": true, "format": KEYED_FORMAT })));
        let mut calls = Vec::new();
        for key in KEYS {
            let counter = Some(self.plan.add_counter(&format!("key '{key}'"), Rules::of(Kind::Gapless)));
            let sql = |function: &str| format!("SELECT {function}({name}, {})", sql_string(key));
            calls.push(Call::new(sql("seq_nextval_for"), counter, Answer::Number));
            calls.push(Call::new(sql("seq_nextcode_for"), counter, Answer::Code(code_format(KEYED_FORMAT, key))));
        }
        calls
    }

    fn nextval(&mut self, label: &str, rules: Rules) -> Call {
        Call::nextval(&self.sequence(label, options_for(&rules)), self.plan.add_counter(label, rules))
    }

    fn reserve(&mut self, label: &str, rules: Rules, count: u32) -> Call {
        Call::reserve(&self.sequence(label, options_for(&rules)), self.plan.add_counter(label, rules), count)
    }

    /// Plans the sequence unless it is planned already. Gives its name.
    fn sequence(&mut self, label: &str, options: Value) -> String {
        let name = format!("{}_{label}", self.prefix);
        if self.plan.fixtures.iter().all(|fixture| fixture.name != name) {
            self.plan.fixtures.push(Fixture {
                create: vec![format!("CALL seq_create('{name}', {})", sql_string(&options.to_string()))],
                remove: vec![
                    format!("CALL seq_drop('{name}')"),
                    format!("DELETE FROM seq_dropped WHERE name_key = CAST('{name}' AS BINARY)"),
                ],
                name: name.clone(),
                is_sequence: true,
                takes_ticket_table: options.get("gapless").or(options.get("sparse")).is_none(),
            });
        }
        name
    }
}

fn options_for(rules: &Rules) -> Value {
    let Rules { start, min, max, increment, cycles, .. } = rules;
    let mut options = json!({ "start": start, "min": min, "max": max, "increment": increment, "cycle": cycles });
    match rules.kind {
        Kind::Cached => options["cache"] = rules.cache.into(),
        Kind::Gapless => options["gapless"] = true.into(),
        Kind::Standard | Kind::Foreign => {}
    }
    options
}

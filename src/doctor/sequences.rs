//! Findings about each sequence. A command in a remedy ends the message, and is safe to paste.

use super::{Finding, Severity, finding};
use crate::document::{Field, Format};
use crate::positions::{Concern, Counter, Sequence, counter_name};
use crate::text::{printable, shell_word, sql_string};

pub fn findings(sequence: &Sequence) -> Vec<Finding> {
    let Sequence { name, used, .. } = sequence;
    let mut findings = Vec::new();
    let mut report = |severity, problem: &str, remedy: &str| {
        let message = format!("sequence '{name}' ({:.1}% used): {problem}; {remedy}", used * 100.0);
        findings.push(Finding { sequence: Some(name.clone()), ..finding(severity, "sequence", message) });
    };
    for counter in &sequence.lost_counters {
        let problem = format!("{} is lost", printable(&counter_name(&counter.key, &counter.period)));
        report(Severity::Action, &problem, &set_last_value(sequence, Some(counter)));
    }
    for &concern in &sequence.concerns {
        let (severity, remedy) = match concern {
            Concern::Damaged if !sequence.lost_counters.is_empty() => continue,
            Concern::Damaged => (Severity::Action, set_last_value(sequence, None)),
            Concern::Importing => (Severity::Action, "draws are refused until the same import is run again".into()),
            Concern::UnknownTimeZone => {
                (Severity::Action, format!("load the server's time zone tables, for {}", sequence.time_zone))
            }
            Concern::AmbiguousFormat => (Severity::Action, keep_keys_apart(sequence)),
            Concern::Exhausted | Concern::NearEnd => (Severity::Action, widen(sequence)),
            Concern::NearWrap => {
                (Severity::Warning, "make sure that the first values of the lap are out of use".into())
            }
            Concern::BeyondJavascript => {
                (Severity::Warning, "have such clients read values as strings or BigInt".into())
            }
        };
        report(severity, concern.summary(), &remedy);
    }
    findings
}

fn set_last_value(sequence: &Sequence, counter: Option<&Counter>) -> String {
    let key = counter.map(|counter| counter.key.as_str()).filter(|key| !key.is_empty());
    let date = counter.and_then(|counter| sequence.calendar.period_labelled(&counter.period)).flatten();
    let remedy = match key {
        // The terminal would show this key with escapes, and those would name another.
        Some(key) if printable(key) != key => {
            let date = date.map_or("UTC_DATE()".into(), |date| format!("'{date}'"));
            format!("CALL seq_setval_on({}, {}, {date}, LAST_VALUE)", sql_string(&sequence.name), sql_string(key))
        }
        _ => {
            let key = key.map(|key| format!(" --key {}", shell_word(key))).unwrap_or_default();
            let date = date.map(|date| format!(" --on {date}")).unwrap_or_default();
            command("setval", sequence, " LAST_VALUE", &(key + &date))
        }
    };
    format!("find the last value that it gave in your data, then run: {remedy}")
}

fn widen(sequence: &Sequence) -> String {
    let flag = match sequence.increment > 0 {
        true if sequence.max < i64::MAX => " --max NEW_MAX",
        false if sequence.min > i64::MIN => " --min NEW_MIN",
        _ => return "a BIGINT holds no more, so move its callers to a new sequence".into(),
    };
    alter(sequence, "choose a wider bound that your columns can hold", flag)
}

fn keep_keys_apart(sequence: &Sequence) -> String {
    let mut format = Format::parse(sequence.format.as_deref().unwrap_or_default());
    let padded_max = 10_i64.checked_pow(format.width as u32).map_or(i64::MAX, |limit| limit - 1);
    let furthest = sequence.used * sequence.max.abs_diff(sequence.min) as f64 + sequence.min as f64;
    if sequence.min >= 0 && sequence.increment > 0 && format.width >= 3 && furthest < padded_max as f64 / 2.0 {
        return alter(sequence, "keep the number within its padding", &format!(" --max {padded_max}"));
    }
    // A key can be any text, so only the number's own end of the code can tell new codes from old.
    let is_key_first = format.position(Field::Key) < format.position(Field::Number);
    if !is_key_first {
        format.fields.reverse();
    }
    let last = format.fields.iter().rfind(|&&field| field != Field::Text(' '));
    let ends_in_letter =
        matches!(last, Some(Field::MonthName)) || matches!(last, Some(Field::Text(c)) if c.is_alphabetic());
    format.fields.push(Field::Text(if ends_in_letter { '.' } else { 'A' }));
    format.fields.insert(format.position(Field::Key).unwrap_or_default() + 1, Field::Text('/'));
    if !is_key_first {
        format.fields.reverse();
    }
    let flag = format!(" --format={}", shell_word(&format.to_string()));
    alter(sequence, "set the key off from the number, and new codes from old", &flag)
}

fn alter(sequence: &Sequence, aim: &str, flag: &str) -> String {
    format!("{aim}, in seqdb.toml too if it is declared there: {}", command("alter", sequence, "", flag))
}

/// A name that begins with a hyphen would be read as a flag.
fn command(verb: &str, sequence: &Sequence, value: &str, flags: &str) -> String {
    let name = shell_word(&sequence.name);
    if sequence.name.starts_with('-') {
        format!("seqdb {verb}{flags} -- {name}{value}")
    } else {
        format!("seqdb {verb} {name}{value}{flags}")
    }
}

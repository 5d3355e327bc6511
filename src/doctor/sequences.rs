//! Findings about each sequence.

use super::{Finding, Severity, finding};
use crate::positions::{Concern, Sequence};

pub fn findings(sequence: &Sequence) -> impl Iterator<Item = Finding> {
    sequence.concerns.iter().map(|&concern| {
        let (severity, remedy) = match concern {
            Concern::Damaged => (Severity::Action, "find its last value in your data, then seqdb alter --restart"),
            Concern::Exhausted | Concern::NearEnd => (Severity::Action, "widen its bounds with seqdb alter"),
            Concern::NearWrap => (Severity::Warning, "make sure that the first values of the lap are out of use"),
            Concern::BeyondJavascript => (Severity::Warning, "have such clients read values as strings or BigInt"),
        };
        let Sequence { name, used, .. } = sequence;
        let message = format!("sequence '{name}' ({:.1}% used): {}; {remedy}", used * 100.0, concern.summary());
        Finding { sequence: Some(name.clone()), ..finding(severity, "sequence", message) }
    })
}

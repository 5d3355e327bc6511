//! Runs contenders in short turns. Disk speed drifts within minutes, so only turns of one round compare.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::slice;
use std::time::Duration;

use indicatif::ProgressBar;
use serde::Serialize;

use super::client::{self, Client};
use super::interrupt::Interrupt;
use super::ledger::Ledger;
use super::load::Load;
use super::plan::{Mode, Workload, peers};
use super::samples::{Samples, Speed};

const TURNS_IN_DURATION: u32 = 20;
const SHORTEST_TURN: Duration = Duration::from_millis(20);
/// The first calls on a connection compile its routines, so a turn this much shorter goes uncounted.
const WARM_UP_DIVISOR: u32 = 4;

pub struct Schedule {
    pub client_counts: Vec<usize>,
    pub rounds: u32,
    pub turn: Duration,
}

/// What the peers do is noted apart, since it says nothing of the generator under test.
pub struct Ledgers {
    pub own: RefCell<Ledger>,
    pub peers: RefCell<Ledger>,
}

#[derive(Default)]
pub struct Comparison {
    pub standings: Vec<Standing>,
    /// Every call to the generator under test, and the time that its turns took.
    pub own_samples: Samples,
    pub own_time: Duration,
}

#[derive(Debug, Serialize)]
pub struct Standing {
    pub clients: usize,
    pub contenders: Vec<Contender>,
}

#[derive(Debug, Serialize)]
pub struct Contender {
    pub name: &'static str,
    pub description: &'static str,
    pub is_peer: bool,
    #[serde(flatten)]
    pub speed: Speed,
    /// Its calls a second over each other contender's: the median of the rounds.
    pub ratios: BTreeMap<&'static str, f64>,
}

impl Contender {
    pub fn ratio_to_recipe(&self) -> Option<f64> {
        self.ratios.get(peers::RECIPE).or(self.ratios.get(peers::SLOW_RECIPE)).copied()
    }
}

#[derive(Clone, Default)]
struct Turns {
    samples: Samples,
    elapsed: Duration,
    rates: Vec<f64>,
}

impl Schedule {
    pub fn new(client_counts: Vec<usize>, rounds: u32, duration: Duration) -> Self {
        Self { client_counts, rounds, turn: (duration / TURNS_IN_DURATION).max(SHORTEST_TURN) }
    }

    pub fn length(&self, contenders: usize) -> Duration {
        (self.turn * self.rounds + self.turn / WARM_UP_DIVISOR) * (contenders * self.client_counts.len()) as u32
    }

    /// An interruption leaves out the client count that it cut short.
    pub async fn run(
        &self,
        clients: &mut [Client<'_>],
        workloads: &[Workload],
        ledgers: &Ledgers,
        interrupt: &Interrupt,
        bar: &ProgressBar,
    ) -> Comparison {
        let mut comparison = Comparison::default();
        for &count in &self.client_counts {
            let mut turns = vec![Turns::default(); workloads.len()];
            for round in 0..=self.rounds {
                let length = if round == 0 { self.turn / WARM_UP_DIVISOR } else { self.turn };
                for place in running_order(workloads.len(), round) {
                    let workload = &workloads[place];
                    bar.set_message(format!("{} at {count} clients", workload.name));
                    let mode = if workload.is_slow { Mode::Slow } else { Mode::Autocommit };
                    let ledger = if workload.is_peer { &ledgers.peers } else { &ledgers.own };
                    let load = Load::new(slice::from_ref(workload), mode, length, ledger, interrupt);
                    let elapsed = client::drive(&mut clients[..count], &load, || bar.tick()).await;
                    if !workload.is_peer {
                        comparison.own_samples.merge(&load.samples.borrow()[0]);
                        comparison.own_time += elapsed;
                    }
                    if interrupt.has_come() {
                        return comparison;
                    }
                    bar.inc(length.as_millis() as u64);
                    if round > 0 {
                        turns[place].samples.merge(&load.samples.borrow()[0]);
                        turns[place].elapsed += elapsed;
                        turns[place].rates.push(load.calls.get() as f64 / elapsed.as_secs_f64());
                    }
                }
            }
            comparison.standings.push(Standing { clients: count, contenders: rank(workloads, &turns) });
        }
        comparison
    }
}

/// Every other round runs backwards, so that a steady drift favours nobody.
fn running_order(contenders: usize, round: u32) -> impl Iterator<Item = usize> {
    (0..contenders).map(move |place| if round.is_multiple_of(2) { place } else { contenders - 1 - place })
}

fn rank(workloads: &[Workload], turns: &[Turns]) -> Vec<Contender> {
    let everyone = || workloads.iter().zip(turns);
    let describe = |(workload, own): (&Workload, &Turns)| Contender {
        name: workload.name,
        description: peers::describe(workload.name),
        is_peer: workload.is_peer,
        speed: own.samples.speed(own.elapsed),
        ratios: everyone()
            .filter(|(other, _)| other.is_slow == workload.is_slow)
            .filter_map(|(other, theirs)| Some((other.name, median_ratio(&own.rates, &theirs.rates)?)))
            .collect(),
    };
    everyone().map(describe).collect()
}

fn median_ratio(own: &[f64], theirs: &[f64]) -> Option<f64> {
    let mut ratios: Vec<f64> = own.iter().zip(theirs).map(|(a, b)| a / b).filter(|ratio| ratio.is_finite()).collect();
    ratios.sort_by(f64::total_cmp);
    Some(ratios.get(ratios.len() / 2)?.midpoint(ratios[(ratios.len() - 1) / 2]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ratio_is_the_median_of_its_rounds_and_so_ignores_drift_and_a_stall() {
        assert_eq!(median_ratio(&[400.0, 4000.0, 10.0], &[100.0, 1000.0, 500.0]), Some(4.0));
        assert_eq!(median_ratio(&[2.0, 4.0, 9.0], &[1.0, 1.0, 0.0]), Some(3.0));
        assert_eq!(median_ratio(&[1.0], &[0.0]), None);
    }
}

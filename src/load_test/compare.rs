//! Runs contenders in short turns. Disk speed drifts within minutes, so only turns of one round compare.

use std::collections::BTreeMap;
use std::slice;
use std::time::Duration;

use serde::Serialize;

use super::client::Client;
use super::load::{Load, Run, progress_bar};
use super::plan::Workload;
use super::samples::{Samples, Speed};

const TURNS_IN_DURATION: u32 = 20;
const SHORTEST_TURN: Duration = Duration::from_millis(20);
/// The first calls on a connection compile its routines, so a turn this much shorter goes uncounted.
const WARM_UP_DIVISOR: u32 = 4;

pub struct Schedule {
    pub client_counts: Vec<usize>,
    pub rounds: u32,
    /// What a turn is a share of.
    pub duration: Duration,
}

#[derive(Default)]
pub struct Comparison {
    pub standings: Vec<Standing>,
    /// Every call to the generator under test.
    pub own: Samples,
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

/// What one contender did in all rounds, and its calls a second in each.
type Turns = (Samples, Vec<f64>);

impl Schedule {
    /// A run that ends early leaves out the client count that it cut short.
    pub async fn run(&self, run: &Run<'_>, clients: &mut [Client], workloads: &[Workload]) -> Comparison {
        let turn = (self.duration / TURNS_IN_DURATION).max(SHORTEST_TURN);
        let length =
            (turn * self.rounds + turn / WARM_UP_DIVISOR) * (workloads.len() * self.client_counts.len()) as u32;
        progress!("comparing {} contenders, for about {} s", workloads.len(), length.as_secs() + 1);
        if cfg!(debug_assertions) {
            progress!("this is a debug build, which holds back the fastest contenders: build with --release");
        }
        let bar = progress_bar(length);
        let mut comparison = Comparison::default();
        for &count in &self.client_counts {
            let mut turns = vec![Turns::default(); workloads.len()];
            for round in 0..=self.rounds {
                let length = if round == 0 { turn / WARM_UP_DIVISOR } else { turn };
                let mut order = Vec::from_iter(workloads.iter().zip(&mut turns));
                // Every other round runs backwards, so that a steady drift favours nobody.
                if !round.is_multiple_of(2) {
                    order.reverse();
                }
                for (workload, (all_rounds, rates)) in order {
                    bar.set_message(format!("{} at {count} clients", workload.name));
                    let load = Load::new(run, slice::from_ref(workload), workload.mode(), length);
                    load.drive(&mut clients[..count], || bar.tick()).await;
                    let samples = &load.samples.borrow()[0];
                    if !workload.is_peer {
                        comparison.own.append(samples);
                    }
                    if run.is_over() {
                        return comparison;
                    }
                    bar.inc(length.as_millis() as u64);
                    if round > 0 {
                        all_rounds.append(samples);
                        rates.push(samples.speed().calls_per_second);
                    }
                }
            }
            comparison.standings.push(Standing { clients: count, contenders: rank(workloads, &turns) });
        }
        comparison
    }
}

fn rank(workloads: &[Workload], turns: &[Turns]) -> Vec<Contender> {
    let everyone = || workloads.iter().zip(turns);
    let describe = |(workload, (samples, rates)): (&Workload, &Turns)| Contender {
        name: workload.name,
        description: workload.description,
        is_peer: workload.is_peer,
        speed: samples.speed(),
        ratios: everyone()
            .filter(|(other, _)| other.mode() == workload.mode())
            .filter_map(|(other, (_, theirs))| Some((other.name, median_ratio(rates, theirs)?)))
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

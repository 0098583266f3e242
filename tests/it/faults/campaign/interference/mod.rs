//! Redrive, purge, restore and enforce, beside a client that changes their keys and groups.
//!
//! Each round has a seed of its own. The counts are printed, which `--nocapture` shows.

mod rival;
mod round;

use std::collections::BTreeMap;

use crate::support::{Cluster, Container, DLQ, Proxy, QUEUE, Server, Site};
use round::{Outcome, Round, Work};

/// In each topology. An act that changed nothing does not count.
const INTERFERENCES: usize = 1000;

fn every_kind_of_round() -> Vec<(Work, Container)> {
    let mut kinds = vec![(Work::Expiry, Container::Stream)];
    for work in [Work::Redrive, Work::Purge, Work::Restore, Work::Retention] {
        kinds.extend(Container::ALL.map(|container| (work, container)));
    }
    // These alone hold a reservation while the rival acts, so they come twice as often.
    kinds.extend(Container::ALL.map(|container| (Work::Redrive, container)));
    kinds
}

fn print(label: &str, rounds: &[&Outcome]) {
    let sum = |count: fn(&Outcome) -> usize| rounds.iter().copied().map(count).sum::<usize>();
    println!(
        "{label}: {} runs, {} interferences, {} messages, {} moved; {} lost, {} doubled, \
         {} past a guard, {} consumed while reserved and reported",
        rounds.len(),
        sum(|round| round.acts.len()),
        sum(|round| round.messages),
        sum(|round| round.moved),
        sum(|round| round.lost),
        sum(|round| round.doubled),
        sum(|round| round.unguarded),
        sum(|round| round.reported),
    );
}

fn nothing_is_lost_or_doubled(topology: &str, site: &dyn Site, proxy: &Proxy, port: u16) {
    let url = format!("redis://127.0.0.1:{port}");
    let (mut rounds, mut acts, mut failures) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
    for (seed, (work, container)) in (0..).zip(every_kind_of_round().into_iter().cycle()) {
        if acts.values().sum::<usize>() >= INTERFERENCES {
            break;
        }
        let kind = format!("{work:?} of a {container:?}");
        let outcome = Round::new(site, work, container, seed).play(proxy, &url);
        for act in &outcome.acts {
            *acts.entry(*act).or_default() += 1;
        }
        if outcome.lost + outcome.doubled + outcome.unguarded > 0 {
            failures.push(format!("seed {seed}, {kind}: {outcome:?}"));
        }
        rounds.entry(kind).or_insert_with(Vec::new).push(outcome);
    }
    for (kind, outcomes) in &rounds {
        print(&format!("{topology}, {kind}"), &Vec::from_iter(outcomes));
        // A run that gave up at every disturbance would lose nothing either.
        let worked = outcomes.iter().filter(|round| round.moved > 0).count();
        if worked < outcomes.len() / 3 {
            failures.push(format!("{kind}: only {worked} runs moved anything"));
        }
    }
    print(topology, &Vec::from_iter(rounds.values().flatten()));
    println!("{topology}: {acts:?}");
    assert!(
        failures.is_empty(),
        "{} runs failed:\n{}",
        failures.len(),
        failures.join("\n")
    );
}

#[test]
fn on_one_server() {
    let proxy = Proxy::default();
    let (server, port) = proxy.front(|_| Server::start());
    nothing_is_lost_or_doubled("One server", &server, &proxy, port);
}

#[test]
fn across_cluster_slots() {
    let proxy = Proxy::default();
    let (cluster, port) = Cluster::behind(&proxy, 2);
    assert_ne!(cluster.slot(QUEUE), cluster.slot(DLQ));
    nothing_is_lost_or_doubled("Across slots", &cluster, &proxy, port);
}

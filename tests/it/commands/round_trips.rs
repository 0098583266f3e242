//! Work on a server that is far away takes few round trips. They are counted here, not timed.

use serde_json::Value;

use crate::support::{
    Babel, Container, DLQ, Distant, Proxy, QUEUE, fill, items, numbers_in, set_policy, words,
};

/// Runs `redlq LINE`, and checks how many round trips it took.
#[track_caller]
fn within(most: usize, far: &Distant, line: &str) -> Value {
    far.proxy.take_round_trips();
    let command = far.server.redlq(&format!("{line} --json"));
    let output = command.env("REDLQ_URL", &far.url).run().exits(0);
    let trips = far.proxy.take_round_trips();
    assert!(trips <= most, "{trips} round trips for: {line}");
    output.json()
}

#[test]
fn triage_and_redrive_take_thousands_of_entries_a_round_trip() {
    for container in Container::ALL {
        let far = Distant::behind(Proxy::far());
        fill(&far.server, container, DLQ, 0..12_000);
        let found = within(20, &far, &format!("triage {DLQ} --error nothing"));
        assert_eq!(found["total"], 12_000);
        let line = format!("redrive {DLQ} --create --max-backlog none --yes");
        // Redis 6.2 is asked about permissions in a round trip of its own before each write.
        let probes = if far.server.version() < (7, 0) { 8 } else { 0 };
        assert_eq!(within(48 + probes, &far, &line)["moved"], 12_000);
        assert_eq!(numbers_in(&far.server, QUEUE), Vec::from_iter(0..12_000));
    }
}

#[test]
fn interleaved_destinations_share_round_trips_and_each_keeps_its_order() {
    let far = Distant::behind(Proxy::far());
    let letter = |number: usize| Babel {
        queue: format!("q{}", number % 50),
        ..Babel::new(number)
    };
    far.server
        .rpush_all("failures", (0..2_000).map(|number| letter(number).dead()));
    let probes = if far.server.version() < (7, 0) { 8 } else { 0 };
    let report = within(50 + probes, &far, "redrive failures --create --yes");
    assert_eq!(report["moved"], 2_000);
    for queue in 0..50 {
        let numbers = (queue..2_000).step_by(50);
        let expected = Vec::from_iter(numbers.map(|number| letter(number).redriven()));
        assert_eq!(far.server.list(&format!("q{queue}")), expected);
    }
}

#[test]
fn the_originals_of_a_page_are_looked_up_together() {
    let far = Distant::behind(Proxy::far());
    far.server.pipeline((1..=1_000).flat_map(|n| {
        [
            words(&format!("XADD {QUEUE} {n}-0 sku {n}")),
            words(&format!("XADD {DLQ} * sku {n} original_id {n}-0")),
        ]
    }));
    far.server.cmd(&format!("XGROUP CREATE {QUEUE} billing $"));
    let line = format!("redrive {DLQ} --to-group billing --yes");
    assert_eq!(within(50, &far, &line)["moved"], 1_000);
    assert_eq!(far.server.pending(QUEUE, "billing").len(), 1_000);
}

#[test]
fn fifty_idle_queues_cost_enforce_no_more_than_a_few() {
    let far = Distant::behind(Proxy::far());
    let mut policy = "[plans.all]\nmax_delivery_attempts = 3\nttl = '1d'\n".to_owned();
    for n in 0..50 {
        far.server.create_group(&format!("q{n}"), "workers");
        policy += &format!(
            "[dead_letters.q{n}-dlq]\nmax_len = 9\n[queues.q{n}]\nplan = 'all'\ndead_letter = 'q{n}-dlq'\n"
        );
    }
    set_policy(&far.server, &policy);
    let report = within(30, &far, "enforce --yes");
    assert_eq!(items(&report["actions"]).len(), 0);
}

#[test]
fn fifty_lists_cost_status_no_more_than_a_few() {
    let far = Distant::behind(Proxy::far());
    for n in 0..50 {
        fill(&far.server, Container::List, &format!("q{n}:dlq"), 0..3);
    }
    assert_eq!(items(&within(20, &far, "status")["queues"]).len(), 50);
}

//! Long runs in every container: redrives and purges killed at random moments, and a DLQ of 300,000.

use std::time::Duration;

use super::exactly_once::survives_kills;
use crate::support::{
    Container, DLQ, QUEUE, Signal, assert_nothing_lost, contents, peak_memory, timeouts, wait_until,
};

#[test]
fn purges_killed_at_random_moments_lose_nothing() {
    let mut random = fastrand::Rng::with_seed(3);
    for container in Container::OF_DLQS {
        let server = container.stage([]);
        let mut cut_short = 0;
        for round in 0..15 {
            container.add(&server, DLQ, timeouts(6000 - server.depth(DLQ)));
            let before = contents(&server, DLQ);
            let run = server
                .redlq(&format!("purge {DLQ} --all --archive {round}.jsonl --yes"))
                .spawn();
            let target = before.len() - random.usize(..2000);
            wait_until("some progress", || server.depth(DLQ) <= target);
            std::thread::sleep(Duration::from_micros(random.u64(..5000)));
            run.stop(Signal::KILL);
            wait_until("its last command", || {
                server.info("connected_clients").unwrap() == "1"
            });
            cut_short += usize::from((1..before.len()).contains(&server.depth(DLQ)));
            assert_nothing_lost(&server, &before, &format!("{round}.jsonl"));
        }
        assert!(cut_short > 0, "no kill came in the middle of a purge");
    }
}

/// laravel/framework#49185, taskforcesh/bullmq#4608
#[test]
fn three_hundred_thousand_dead_letters_take_flat_memory_and_short_calls() {
    let lines = |third: usize| {
        [
            "triage orders:dlq".to_owned(),
            format!(
                "redrive orders:dlq --create --max-backlog none --max {}",
                2 * third
            ),
            "purge orders:dlq --all --archive a --yes".to_owned(),
            "restore a --yes".to_owned(),
        ]
    };
    for container in Container::OF_DLQS {
        let [small, large] = [30_000, 300_000].map(|count| {
            let server = container.stage(timeouts(count));
            server.cmd("CONFIG RESETSTAT");
            let peaks = lines(count / 3).map(|line| peak_memory(&server, &line));
            assert_eq!(
                (server.depth(DLQ), server.depth(QUEUE)),
                (count / 3, count / 3 * 2)
            );
            // How much a call takes on is steady on a loaded machine, and its duration is not.
            let calls = |command: &str| {
                let stats = server
                    .info(&format!("cmdstat_{command}"))
                    .unwrap_or("calls=0".into());
                stats
                    .split(['=', ','])
                    .nth(1)
                    .unwrap()
                    .parse::<usize>()
                    .unwrap()
            };
            assert!(
                calls("evalsha") + calls("eval") >= count / 1000,
                "over 1,000 entries to a script"
            );
            assert!(
                calls("xrange") + calls("lrange") + calls("zrange") >= count / 1000,
                "over 2,000 entries to a read"
            );
            peaks
        });
        for ((line, small), large) in lines(100_000).iter().zip(small).zip(large) {
            assert!(
                large <= small + 16,
                "{line} on a {container:?}: {small} MiB grew to {large} MiB"
            );
        }
    }
}

#[test]
fn pairs_of_redrives_killed_at_random_deliver_each_message_once() {
    for container in Container::OF_DLQS {
        survives_kills(container, 60, 2, 2);
    }
}

//! Two `enforce` loops at once, killed at random.

use std::collections::BTreeMap;
use std::thread;
use std::time::{Duration, Instant};

use fastrand::Rng;

use crate::support::{
    LONG_AGO, PATIENCE, Server, archives, audit, field, field_values, fields, length,
    one_node_cluster, play_on, set_policy,
};

const MESSAGES: usize = 3000;
const POLICY: &str = r#"
[dead_letters.dead]
[dead_letters.expired]

[dead_letters.shared]
max_len = 10
archive = "kept"

[queues.old]
ttl = "1d"
expiry = "expired"

[queues.s]
redeliver = true
ack_timeout = "20ms"
max_delivery_attempts = 3
dead_letter = "dead"

[queues.s.groups.g]
retry_to = "retry"
"#;

#[track_caller]
fn assert_each(times: usize, what: &str, numbers: impl IntoIterator<Item = String>) {
    let mut counts: BTreeMap<_, _> = (1..=MESSAGES).map(|n| (n.to_string(), 0)).collect();
    numbers
        .into_iter()
        .for_each(|n| *counts.get_mut(&n).unwrap() += 1);
    counts.retain(|_, count| *count != times);
    assert!(counts.is_empty(), "not {what} {times} times: {counts:?}");
}

fn nothing_is_lost_or_doubled(server: &Server) {
    set_policy(server, POLICY);
    play_on(
        server,
        "s",
        "g",
        &format!("ADD {MESSAGES}; G; XGROUP CREATE retry g 0 MKSTREAM"),
    );
    server.create_group("old", "g");

    let mut rng = Rng::with_seed(6);
    let start = || server.redlq("enforce --every 1ms --yes").spawn();
    let mut loops = [start(), start()];
    let (mut delivered, mut fed, mut kills) = (Vec::new(), 0, 0);
    let deadline = Instant::now() + PATIENCE;
    while length(server, "dead") < MESSAGES || length(server, "expired") < MESSAGES {
        assert!(Instant::now() < deadline, "stuck: {}", loops[0].stderr());
        // Work arrives all along, so that every kind of move meets the kills.
        for n in (fed + 1..=MESSAGES).take(20) {
            server.xadd(
                "old",
                &format!("{}-0", LONG_AGO + n),
                &fields(&[("n", n.to_string())]),
            );
            server.cmd(&format!("XADD shared * n {n}"));
            fed = n;
        }
        for (stream, count) in [("s", 20), ("retry", 200)] {
            delivered.extend(
                server
                    .read_group(stream, "g", "c", count)
                    .iter()
                    .map(|entry| field(entry, "n")),
            );
        }
        thread::sleep(Duration::from_millis(rng.u64(5..80)));
        let victim = &mut loops[rng.usize(..2)];
        assert!(
            victim.is_running(),
            "a loop ended by itself: {}",
            victim.stderr()
        );
        *victim = start();
        kills += 1;
    }
    drop(loops);
    server.redlq("enforce --yes").run().exits(0);

    assert!(kills >= 100);
    assert_eq!(server.read_group("retry", "g", "c", 1), []);
    assert_each(3, "delivered", delivered);
    assert_each(1, "dead-lettered", field_values(server, "dead", "n"));
    assert_each(1, "expired", field_values(server, "expired", "n"));
    audit(server, "").raises(&["dead-letters"; 3]);

    // A kill between the archive and the deletion may archive an entry twice, but never not at all.
    for file in archives(server, "kept") {
        server.redlq("restore --yes").arg(file).run();
    }
    let kept: std::collections::BTreeSet<_> =
        field_values(server, "shared", "n").into_iter().collect();
    assert_each(1, "kept or archived", kept);
}

#[test]
fn on_one_server() {
    nothing_is_lost_or_doubled(&Server::start());
}

#[test]
fn across_cluster_slots() {
    nothing_is_lost_or_doubled(&one_node_cluster(""));
}

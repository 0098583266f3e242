//! The state changes between a command's scan and its write.

use crate::support::{
    BACK_OFF, Proxy, Server, field_values, one_node_cluster, play, scripts, set_policy,
};

/// A server that is reached through the proxy, so that a rival can act just before a write.
struct Race {
    server: Server,
    proxy: Proxy,
    port: u16,
}

impl Race {
    fn start(cluster: bool) -> Self {
        let proxy = Proxy::default();
        let (server, port) = proxy.front(|port| {
            if cluster {
                one_node_cluster(&format!("--cluster-announce-port {port}"))
            } else {
                Server::start()
            }
        });
        Self {
            server,
            proxy,
            port,
        }
    }

    /// Runs `redlq LINE` on `state`, with `meanwhile` played just before the first write that names `word`.
    #[track_caller]
    fn run(&self, state: &str, line: &str, word: &str, meanwhile: &str) -> serde_json::Value {
        play(&self.server, &format!("FLUSHALL; {state}"));
        let writes = self
            .proxy
            .intercept(|words| scripts(words) || words[0] == b"XCLAIM");
        let line = format!("{line} --yes --json --url redis://127.0.0.1:{}", self.port);
        let mut run = self.server.redlq(&line).spawn();
        let mut played = false;
        while let Some(held) = writes.next(|| !run.is_running()) {
            if !played && held.mentions(word) {
                play(&self.server, meanwhile);
                played = true;
            }
        }
        let output = run.wait();
        assert!(played, "no write named {word}: {output}");
        output.exits(0).json()
    }

    /// How many copies of each of the two messages there are, in all streams.
    fn copies(&self) -> [usize; 2] {
        let entries: Vec<_> = ["s", "retry", "dead", "s:dlq"]
            .iter()
            .flat_map(|key| self.server.stream(key))
            .collect();
        [b"raced", b"other"].map(|name| {
            entries
                .iter()
                .filter(|entry| entry.get("n") == Some(name))
                .count()
        })
    }
}

const PENDING: &str = "XADD s 1600000000777-0 n raced; XADD s 1600000000888-0 n other; G; READ 2; XGROUP CREATE retry g 0 MKSTREAM; LATER";
const SPENT: &str = "TRIES 1600000000777-0 9; TRIES 1600000000888-0 9; LATER";
const ACKED: &str = "XACK s g 1600000000777-0";
const CLAIMED: &str = "XCLAIM s g rescuer 0 1600000000777-0";

#[test]
fn an_entry_acked_or_claimed_meanwhile_is_neither_redelivered_dead_lettered_nor_expired() {
    for race in [false, true].map(Race::start) {
        for (settings, state, count, copies) in [
            ("", "", "redelivered", [1, 2]),
            (
                "[queues.s.groups.g]\nretry_to = 'retry'",
                "",
                "redelivered",
                [1, 2],
            ),
            ("", SPENT, "dead_lettered", [1, 2]),
            ("ttl = '1d'\nexpiry = 'dead'", "", "expired", [1, 1]),
        ] {
            set_policy(&race.server, &format!("{BACK_OFF}{settings}"));
            for meanwhile in [ACKED, CLAIMED] {
                let report = race.run(
                    &format!("{PENDING}; {state}"),
                    "enforce",
                    "1600000000777-0",
                    meanwhile,
                );
                assert_eq!(report[count], 1, "{meanwhile}: {report}");
                assert_eq!(race.copies(), copies, "{count}, {meanwhile}");
                assert_eq!(race.server.stream("s")[0].id, "1600000000777-0");
                assert_eq!(
                    race.server.pending("s", "g").len(),
                    usize::from(meanwhile == CLAIMED)
                );
            }
        }
    }
}

#[test]
fn an_unread_entry_that_is_handed_out_meanwhile_does_not_expire() {
    for race in [false, true].map(Race::start) {
        set_policy(
            &race.server,
            &format!("{BACK_OFF}ttl = '1d'\nexpiry = 'dead'"),
        );
        for meanwhile in ["READ 1", "READ 1; XACK s g 1600000000777-0"] {
            let report = race.run(
                "XADD s 1600000000777-0 n raced; XADD s 1600000000888-0 n other; G",
                "enforce",
                "1600000000777-0",
                meanwhile,
            );
            assert_eq!(report["expired"], 1, "{meanwhile}: {report}");
            assert_eq!(field_values(&race.server, "dead", "n"), ["other"]);
        }
    }
}

#[test]
fn a_repair_re_checks_each_entry_with_its_write() {
    for race in [false, true].map(Race::start) {
        for (state, line, meanwhile, copies) in [
            (SPENT, "repair poison s g", ACKED, [1, 2]),
            ("", "repair stale s g --requeue", ACKED, [1, 2]),
            ("", "repair stale s g --requeue", CLAIMED, [1, 2]),
            ("", "repair stale s g --claim-to heir", ACKED, [1, 1]),
            ("", "repair stale s g --claim-to heir", CLAIMED, [1, 1]),
        ] {
            let report = race.run(
                &format!("{PENDING}; {state}"),
                line,
                "1600000000777-0",
                meanwhile,
            );
            assert_eq!(report["moved"], 1, "{line}, {meanwhile}: {report}");
            assert_eq!(race.copies(), copies, "{line}, {meanwhile}");
            let owner = race
                .server
                .pending("s", "g")
                .into_iter()
                .find(|row| row.id == "1600000000777-0");
            assert_eq!(
                owner.map(|row| row.consumer).as_deref(),
                (meanwhile == CLAIMED).then_some("rescuer")
            );
        }
    }
}

#[test]
fn a_leaked_consumer_that_takes_an_entry_meanwhile_is_not_deleted() {
    let race = Race::start(false);
    let report = race.run(
        "ADD 1; G; LEAK 2; LATER",
        "repair consumers s g",
        "leaked-1",
        "READ 1 leaked-1",
    );
    assert_eq!(report["moved"], 1);
    assert_eq!(race.server.pending("s", "g")[0].consumer, "leaked-1");
}

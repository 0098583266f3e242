//! The state changes between a command's scan and its write.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use super::{BACK_OFF, set_policy};
use crate::audit::stage::{one_node_cluster, play};
use crate::support::{Port, Server, text};

/// A word that must be in a write, and what to do just before that write reaches the server.
type Trap = Arc<Mutex<Option<(&'static str, &'static str)>>>;

/// A server that is reached through a proxy, which springs the trap.
struct Race {
    server: Server,
    proxy: Port,
    trap: Trap,
}

impl Race {
    fn start(cluster: bool) -> Self {
        let proxy = Port::reserve();
        let announce = format!("--cluster-announce-port {}", proxy.number);
        let server = if cluster { one_node_cluster(&announce) } else { Server::start() };
        let listener = TcpListener::bind(("127.0.0.1", proxy.number)).unwrap();
        let trap = Trap::default();
        let (address, rival, armed) = (server.address(), Arc::new(server.another()), Arc::clone(&trap));
        thread::spawn(move || {
            for mut near in listener.incoming().flatten() {
                let mut far = TcpStream::connect(&address).unwrap();
                let (mut replies, mut back) = (far.try_clone().unwrap(), near.try_clone().unwrap());
                thread::spawn(move || std::io::copy(&mut replies, &mut back));
                let (rival, armed) = (Arc::clone(&rival), Arc::clone(&armed));
                thread::spawn(move || {
                    let mut buffer = vec![0; 1 << 16];
                    while let Ok(length @ 1..) = near.read(&mut buffer) {
                        let request = text(&buffer[..length]);
                        let is_hit = |(word, _): &mut (&str, _)| {
                            (request.contains("EVAL") || request.contains("XCLAIM"))
                                && request.contains(*word)
                        };
                        if let Some((_, script)) = armed.lock().unwrap().take_if(is_hit) {
                            play(&rival, script);
                        }
                        far.write_all(&buffer[..length]).unwrap();
                    }
                    far.shutdown(Shutdown::Both)
                });
            }
        });
        Self { server, proxy, trap }
    }

    /// Runs `redlq LINE` on `state`, with `meanwhile` played just before the first write that names `word`.
    #[track_caller]
    fn run(&self, state: &str, line: &str, word: &'static str, meanwhile: &'static str) -> serde_json::Value {
        play(&self.server, &format!("FLUSHALL; {state}"));
        *self.trap.lock().unwrap() = Some((word, meanwhile));
        let line = format!("{line} --yes --json --url redis://127.0.0.1:{}", self.proxy.number);
        let output = self.server.redlq(&line).run();
        assert!(self.trap.lock().unwrap().is_none(), "no write named {word}: {output}");
        output.exits(0).json()
    }

    /// How many copies of each of the two messages there are, in all streams.
    fn copies(&self) -> [usize; 2] {
        let entries: Vec<_> =
            ["s", "retry", "dead", "s:dlq"].iter().flat_map(|key| self.server.stream(key)).collect();
        [b"raced", b"other"].map(|name| entries.iter().filter(|entry| entry.get("n") == Some(name)).count())
    }
}

const PENDING: &str =
    "XADD s 777-0 n raced; XADD s 888-0 n other; G; READ 2; XGROUP CREATE retry g 0 MKSTREAM; LATER";
const SPENT: &str = "TRIES 777-0 9; TRIES 888-0 9; LATER";
const ACKED: &str = "XACK s g 777-0";
const CLAIMED: &str = "XCLAIM s g rescuer 0 777-0";

#[test]
fn an_entry_acked_or_claimed_meanwhile_is_neither_redelivered_dead_lettered_nor_expired() {
    for race in [false, true].map(Race::start) {
        for (settings, state, count, copies) in [
            ("", "", "redelivered", [1, 2]),
            ("[queues.s.groups.g]\nretry_to = 'retry'", "", "redelivered", [1, 2]),
            ("", SPENT, "dead_lettered", [1, 2]),
            ("ttl = '1d'\nexpiry = 'dead'", "", "expired", [1, 1]),
        ] {
            set_policy(&race.server, &format!("{BACK_OFF}{settings}"));
            for meanwhile in [ACKED, CLAIMED] {
                let report = race.run(&format!("{PENDING}; {state}"), "enforce", "777-0", meanwhile);
                assert_eq!(report[count], 1, "{meanwhile}: {report}");
                assert_eq!(race.copies(), copies, "{count}, {meanwhile}");
                assert_eq!(race.server.stream("s")[0].id, "777-0");
                assert_eq!(race.server.pending("s", "g").len(), usize::from(meanwhile == CLAIMED));
            }
        }
    }
}

#[test]
fn an_unread_entry_that_is_handed_out_meanwhile_does_not_expire() {
    for race in [false, true].map(Race::start) {
        set_policy(&race.server, &format!("{BACK_OFF}ttl = '1d'\nexpiry = 'dead'"));
        for meanwhile in ["READ 1", "READ 1; XACK s g 777-0"] {
            let report =
                race.run("XADD s 777-0 n raced; XADD s 888-0 n other; G", "enforce", "777-0", meanwhile);
            assert_eq!(report["expired"], 1, "{meanwhile}: {report}");
            assert_eq!(super::column(&race.server, "dead", "n"), ["other"]);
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
            let report = race.run(&format!("{PENDING}; {state}"), line, "777-0", meanwhile);
            assert_eq!(report["moved"], 1, "{line}, {meanwhile}: {report}");
            assert_eq!(race.copies(), copies, "{line}, {meanwhile}");
            let owner = race.server.pending("s", "g").into_iter().find(|row| row.id == "777-0");
            assert_eq!(owner.map(|row| row.consumer).as_deref(), (meanwhile == CLAIMED).then_some("rescuer"));
        }
    }
}

#[test]
fn a_leaked_consumer_that_takes_an_entry_meanwhile_is_not_deleted() {
    let race = Race::start(false);
    let report = race.run("ADD 1; G; LEAK 2; LATER", "repair consumers s g", "leaked-1", "READ 1 leaked-1");
    assert_eq!(report["moved"], 1);
    assert_eq!(race.server.pending("s", "g")[0].consumer, "leaked-1");
}

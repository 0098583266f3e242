//! Reading changes nothing, and no command asks for a whole queue at once.

use redis::Value;
use serde_json::json;

use crate::support::{Babel, Container, Eggai, Server, assert_has, text};

/// Both DLQs, one with a group of its own, and a group with stale, poison and orphaned entries.
fn incident() -> Server {
    let server = Container::Stream.stage_letters(30);
    Babel::stage(&server, 30);
    server.create_group(Eggai::DLQ, "sink");
    server.read_group(Eggai::DLQ, "sink", "c", 5);
    server.cmds(
        "XADD s 1-0 f v; XADD s 2-0 f v; XADD s 3-0 f v; XADD s 4-0 f v; XGROUP CREATE s g 0;
         XREADGROUP GROUP g c COUNT 3 STREAMS s >; XCLAIM s g c 0 1-0 IDLE 900000 JUSTID;
         XCLAIM s g d 0 2-0 RETRYCOUNT 9 JUSTID; XDEL s 3-0",
    );
    server
}

#[test]
fn audit_triage_and_dry_run_need_only_to_read_and_change_nothing() {
    let server = incident();
    let (reader, admin) = (
        server.user("reader", "~* +@read"),
        server.user("admin", "~* +@all"),
    );
    // DUMP holds delivery counts, delivery times, and when each consumer was last seen.
    let before = (server.dump(), server.info("rdb_changes_since_last_save"));
    for url in [&reader, &admin] {
        let run = |line: &str, exit| {
            server
                .redlq(line)
                .args(["--json", "--url", url])
                .run()
                .exits(exit)
                .json()
        };
        let findings = run("audit s", 2)["groups"][0]["findings"].to_string();
        for kind in [
            "orphaned-pel-entry",
            "poison-candidate",
            "stale-pending-entry",
        ] {
            assert!(findings.contains(kind), "{findings}");
        }
        for dlq in [Eggai::DLQ, Babel::DLQ] {
            assert_has(&run(&format!("triage {dlq}"), 0), json!({"total": 30}));
            assert_has(
                &run(&format!("redrive {dlq} --dry-run --take-unread"), 0),
                json!({"moved": 30}),
            );
        }
    }
    assert_eq!(
        (server.dump(), server.info("rdb_changes_since_last_save")),
        before
    );
    assert_eq!(
        (server.info("cmdstat_eval"), server.info("cmdstat_evalsha")),
        (None, None)
    );
}

/// The most entries that any one logged XRANGE, XPENDING or LRANGE could have returned.
fn largest_read(server: &Server) -> i64 {
    let size = |row: Vec<Value>| {
        let words: Vec<Vec<u8>> = redis::from_redis_value(row[3].clone()).unwrap();
        let words: Vec<_> = words.iter().map(|word| text(word).to_uppercase()).collect();
        let number = |word: &str| word.parse::<i64>().unwrap();
        match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["XRANGE" | "XREVRANGE", _, _, _, "COUNT", count]
            | ["XPENDING", _, _, _, _, count, ..] => number(count),
            ["XRANGE" | "XREVRANGE", _, first, last] if first != last => i64::MAX,
            ["LRANGE", _, first, last] if (number(first) < 0) != (number(last) < 0) => i64::MAX,
            ["LRANGE", _, first, last] => number(last) - number(first) + 1,
            _ => 0,
        }
    };
    server
        .query::<Vec<Vec<Value>>>("SLOWLOG GET 1000000")
        .into_iter()
        .map(size)
        .max()
        .unwrap()
}

#[test]
fn every_read_is_paged() {
    const MANY: usize = 6000;
    let server = Container::Stream.stage_letters(MANY);
    Babel::stage(&server, MANY);
    server.create_group(Eggai::DLQ, "sink");
    server.read_group(Eggai::DLQ, "sink", "c", MANY);
    server.cmds("CONFIG SET slowlog-max-len 1000000; CONFIG SET slowlog-log-slower-than 0");
    let redrive = "redrive --yes --take-unread --max-backlog none";
    for (command, key, exit) in [
        ("audit", Eggai::DLQ, 1),
        ("triage", Eggai::DLQ, 0),
        ("triage", Babel::DLQ, 0),
        (redrive, Eggai::DLQ, 0),
        (redrive, Babel::DLQ, 0),
    ] {
        server.cmd("SLOWLOG RESET");
        server.redlq(command).arg(key).run().exits(exit);
        let largest = largest_read(&server);
        assert!(
            (1..=MANY as i64 / 2).contains(&largest),
            "{command} {key} read {largest} at once"
        );
    }
}

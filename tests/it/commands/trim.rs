//! `repair trim`, `keep_finished` and `repair groups` take only what nobody needs, at the moment of the write.

use serde_json::json;

use crate::support::{
    Distant, HOUR, Server, ago, assert_has, enforce, governed, moves, play, scripts, staged, words,
    write,
};

fn ids(server: &Server) -> Vec<String> {
    server
        .stream("s")
        .into_iter()
        .map(|entry| entry.id)
        .collect()
}

#[test]
fn trim_stops_at_the_first_entry_that_any_group_has_not_finished() {
    for (script, trimmed) in [
        ("ADD 6; G", 0),
        ("ADD 6; XGROUP CREATE s g $", 6),
        ("ADD 6; XGROUP CREATE s g $; XGROUP CREATE s slow 2-0", 2),
        ("ADD 6; G; READ 5; XACK s g 1-0 2-0 3-0 5-0", 3),
        (
            "XADD s 1-9 n 1; XADD s 1-10 n 1; XADD s 1-11 n 1; XGROUP CREATE s g 1-10",
            2,
        ),
    ] {
        let server = staged(script);
        let before = ids(&server);
        let plan = server
            .redlq("repair trim s --dry-run --json")
            .run()
            .exits(0)
            .json();
        assert_eq!(
            (&plan["moved"], ids(&server)),
            (&json!(trimmed), before.clone()),
            "{script}"
        );
        moves(&server, "repair trim s", trimmed, 0);
        assert_eq!(ids(&server), before[trimmed..], "{script}");
    }
}

#[test]
fn trim_refuses_a_stream_without_groups_and_an_age_that_its_ids_do_not_tell() {
    let server = staged("ADD 3");
    write(&server, "repair trim s")
        .exits(3)
        .says("no consumer groups");
    server.cmd("XGROUP CREATE s g $");
    write(&server, "repair trim s --older-than 7d")
        .exits(3)
        .says("not times");
    server.cmd("RENAME s s:dlq");
    write(&server, "repair trim s:dlq")
        .exits(3)
        .says("redlq purge");
    assert_eq!(server.depth("s:dlq"), 3);
}

#[test]
fn trim_names_the_stuck_entry_that_holds_it_back() {
    let server = staged("ADD 3; G; READ 3; XACK s g 2-0 3-0; LATER");
    moves(&server, "repair trim s", 0, 0).says("stops at 1-0");
}

#[test]
fn keep_finished_and_older_than_keep_what_is_recent() {
    let server = governed("[queues.s]\nkeep_finished = '2h'", "");
    server.pipeline([5, 3, 1].map(|hours| words(&format!("XADD s {} n 1", ago(hours * HOUR)))));
    server.cmd("XGROUP CREATE s g $");
    moves(&server, "repair trim s --older-than 4h", 1, 0);
    assert_has(&enforce(&server, 0), json!({"trimmed": 1}));
    assert_eq!(server.depth("s"), 1);
}

#[test]
fn what_another_client_does_before_the_write_is_respected() {
    for (line, meddling, length, groups) in [
        ("repair trim s", "XGROUP CREATE s new 2-0", 4, 3),
        ("repair trim s", "XGROUP SETID s g 0", 6, 2),
        (
            "repair trim s",
            "XGROUP DESTROY s g; XGROUP DESTROY s old",
            6,
            0,
        ),
        ("repair trim s", "XCLAIM s g c 0 2-0 FORCE", 5, 2),
        ("repair groups s", "XGROUP CREATECONSUMER s old c", 6, 2),
        ("repair groups s", "XGROUP SETID s old $", 6, 2),
        ("repair groups s", "XCLAIM s old c 0 2-0 FORCE; LATER", 6, 2),
        ("repair groups s", "PING", 6, 1),
    ] {
        let distant = Distant::start();
        let server = &distant.server;
        play(
            server,
            &format!(
                "ADD 5; XADD s {} n 6; XGROUP CREATE s g $; XGROUP CREATE s old 5-0",
                ago(25 * HOUR)
            ),
        );
        let mut meddling = Some(meddling);
        let output = distant.run(&format!("{line} --yes"), |call, _| {
            if call.is(scripts)
                && let Some(script) = meddling.take()
            {
                play(server, script);
            }
        });
        let found = server.query::<Vec<redis::Value>>("XINFO GROUPS s").len();
        assert_eq!(
            (server.depth("s"), found),
            (length, groups),
            "{}",
            output.exits(0)
        );
    }
}

#[test]
fn groups_spares_a_declared_group_and_warns_before_the_last_one_goes() {
    let server = governed("[queues.s.groups.g]", "ADD 1; G");
    moves(&server, "repair groups s", 0, 1).says("declares the group");
    let server = staged("ADD 1; G");
    server
        .redlq("repair groups s --dead-consumer-after 5m --dry-run")
        .run()
        .exits(0)
        .prints("1 group from s: g")
        .complains("NOGROUP")
        .complains("not times");
}

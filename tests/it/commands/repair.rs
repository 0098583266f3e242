//! `repair` changes exactly what the audit found.

use serde_json::{Value, json};

use crate::support::{
    Eggai, Fields, Server, TROUBLE, audit, fields, holdings, one_node_cluster, play, staged,
};

const REPAIRS: [&str; 5] = [
    "orphans s g",
    "poison s g",
    "stale s g --requeue",
    "stale s g --claim-to live",
    "consumers s g",
];

#[track_caller]
fn repair(server: &Server, line: &str, code: i32) -> Value {
    server
        .redlq(&format!("repair {line} --yes --json"))
        .run()
        .exits(code)
        .json()
}

#[test]
fn each_repair_takes_only_its_own_kind_and_a_second_run_finds_nothing() {
    let server = Server::start();
    let left: [(u32, &[&str]); 5] = [
        (1, &["2-0 c 6", "3-0 c 1", "4-0 live 1"]),
        (1, &["1-0 c 1", "3-0 c 1", "4-0 live 1"]),
        (1, &["1-0 c 1", "2-0 c 6", "4-0 live 1"]),
        (1, &["1-0 c 1", "2-0 c 6", "3-0 live 1", "4-0 live 1"]),
        (2, &["1-0 c 1", "2-0 c 6", "3-0 c 1", "4-0 live 1"]),
    ];
    for (line, (moved, left)) in REPAIRS.into_iter().zip(left) {
        play(&server, &format!("FLUSHALL; {TROUBLE}"));
        assert_eq!(repair(&server, line, 0)["moved"], moved, "{line}");
        assert_eq!(holdings(&server, "s", "g"), left, "{line}");
        assert_eq!(repair(&server, line, 0)["moved"], 0, "{line}");
    }
}

#[test]
fn a_dry_run_needs_only_to_read_and_a_real_one_needs_consent() {
    let server = staged(TROUBLE);
    let reader = server.user("reader", "~* +@read");
    let before = server.dump();
    for line in REPAIRS {
        let plan = server
            .redlq(&format!("repair {line} --dry-run --json --url {reader}"))
            .run()
            .exits(0)
            .json();
        assert_eq!(plan["dry_run"], true);
        assert_eq!(
            plan["moved"],
            if line.starts_with("consumers") { 2 } else { 1 },
            "{line}"
        );
        server
            .redlq(&format!("repair {line}"))
            .run()
            .exits(3)
            .complains("--yes");
        repair(&server, &format!("{line} --url {reader}"), 3);
    }
    assert_eq!(server.dump(), before);
}

#[test]
fn on_a_terminal_it_shows_the_plan_and_asks() {
    let server = staged(TROUBLE);
    for (answer, quarantined) in [("n\n", 0), ("y\n", 1)] {
        let mut terminal = server.redlq("repair poison s g").on_terminal();
        terminal.expect("[y/N]");
        terminal.type_in(answer);
        terminal.wait().prints("s:dlq").prints(&server.address());
        assert_eq!(server.depth("s:dlq"), quarantined);
    }
}

#[test]
fn the_thresholds_are_the_audits() {
    let server = staged(TROUBLE);
    for line in [
        "poison s g --poison-threshold 6",
        "stale s g --requeue --stale-after 2h",
        "stale s g --requeue --stale-after-seconds 7200.5",
        "stale s g --requeue --consumer live",
        "consumers s g --dead-consumer-after 2h",
    ] {
        assert_eq!(repair(&server, line, 0)["moved"], 0, "{line}");
    }
}

#[test]
fn pending_lists_longer_than_a_page_are_repaired_whole() {
    let server = staged("ADD 5000; G; READ 5000; XTRIM s MAXLEN 2500; XDEL s 4000-0; LATER");
    assert_eq!(repair(&server, "orphans s g", 0)["moved"], 2501);
    assert_eq!(repair(&server, "stale s g --requeue", 0)["moved"], 2499);
    let requeued: Vec<_> = server
        .read_group("s", "g", "c", 9999)
        .iter()
        .map(|e| e.fields[0].clone())
        .collect();
    let expected: Vec<_> = (2501..=5000)
        .filter(|n| *n != 4000)
        .map(|n| ("n", n.to_string()))
        .collect();
    assert_eq!(requeued, fields(&expected));
}

fn awkward_fields() -> Fields {
    let pairs: [(&[u8], &[u8]); 5] = [
        (b"z", b"1.10"),
        (b"\xff\x00", b"\x89\x00\xfe"),
        (b"z", b"again"),
        (b"", b""),
        (b"error", b"its own"),
    ];
    fields(&pairs)
}

#[test]
fn a_quarantined_entry_shows_in_triage_and_re_drives_byte_for_byte() {
    let (single, cluster) = (Server::start(), one_node_cluster(""));
    for server in [&single, &cluster] {
        for original in [awkward_fields(), Eggai::new(1).redriven()] {
            server.cmd("FLUSHALL");
            server.xadd("s", "1-0", &original);
            play(server, "G; READ 1; TRIES 1-0 7; LATER");
            assert_eq!(
                repair(server, "poison s g", 0)["targets"][0]["key"],
                "s:dlq"
            );
            assert_eq!(server.depth("s"), 1, "other groups may own the entry too");
            assert_eq!(server.pending("s", "g"), []);
            assert_eq!(server.stream("s:dlq")[0].fields[..original.len()], original);

            let triaged = server.redlq("triage s:dlq --json").run().exits(0).json();
            let entry = &triaged["entries"][0];
            assert_eq!(
                json!(
                    ["format", "source", "handler", "reason", "attempts"].map(|name| &entry[name])
                ),
                json!(["redlq", "s", "g", "max_deliveries", 7])
            );

            server.redlq("redrive s:dlq --yes").run().exits(0);
            assert_eq!(
                server.read_group("s", "g", "c", 9).remove(0).fields,
                original
            );
            assert_eq!(server.depth("s:dlq"), 0);
        }
    }
}

#[test]
fn poison_goes_where_to_says_and_other_groups_keep_the_entry() {
    let server = staged(&format!(
        "{TROUBLE}; XGROUP CREATE s other 0; XREADGROUP GROUP other o STREAMS s >"
    ));
    repair(&server, "poison s g --to parked", 0);
    assert_eq!(server.keys(), ["parked", "s"]);
    assert_eq!(
        holdings(&server, "s", "other"),
        ["2-0 o 1", "3-0 o 1", "4-0 o 1"]
    );
}

#[test]
fn requeue_follows_the_fan_out_rule() {
    let server = staged(&format!("{TROUBLE}; XGROUP CREATE s other $"));
    let before = server.dump();
    let refused = repair(&server, "stale s g --requeue", 1);
    assert!(
        refused["skips"][0]["reason"]
            .as_str()
            .unwrap()
            .contains("--fan-out"),
        "{refused}"
    );
    assert_eq!(server.dump(), before);

    repair(&server, "stale s g --requeue --fan-out", 0);
    assert_eq!(
        server.read_group("s", "other", "o", 9)[0].get("n"),
        Some(&b"3"[..])
    );
}

#[test]
fn bad_requests_exit_3_and_change_nothing() {
    let server = staged(&format!("{TROUBLE}; SET text x; RPUSH list x"));
    let before = server.dump();
    for (line, cause) in [
        ("orphans missing g", "missing"),
        ("orphans s typo", "typo"),
        ("consumers text g", "type"),
        ("orphans s ''", "empty"),
        ("poison s g --to text", "string"),
        ("poison s g --to list", "list"),
        ("poison s g --to s", "itself"),
        ("stale s g", "--requeue"),
        ("stale s g --requeue --claim-to live", "--claim-to"),
        ("stale s g --claim-to ''", "empty"),
    ] {
        let failed = repair(&server, line, 3);
        assert!(
            failed["errors"].to_string().contains(cause),
            "{line}: {failed}"
        );
    }
    assert_eq!(server.dump(), before);
}

#[test]
fn a_denied_ack_or_a_full_server_leaves_poison_where_it_was() {
    let server = staged(TROUBLE);
    let (url, before) = (server.user("no-ack", "~* +@all -xack"), server.dump());
    repair(&server, &format!("poison s g --url {url}"), 3);
    server.cmd("CONFIG SET maxmemory 1");
    repair(&server, "poison s g", 3);
    assert_eq!(server.dump(), before);

    // Acks and deletions free memory, so they must work on a full server.
    repair(&server, "orphans s g", 0);
    repair(&server, "consumers s g", 0);
    assert!(audit(&server, "s").all("orphaned-pel-entry").is_empty());
}

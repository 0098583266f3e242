//! The table of least ACL rules in `docs/audit.md`: each row is enough, and none has a rule to spare.

use serde_json::{Value, json};

use crate::support::{
    AUDIT_DOCS, Babel, Eggai, Server, TROUBLE, items, one_node_cluster, play, replicated_pair,
    string,
};

const ACROSS_SLOTS: &str = "any write across slots";
const POLICY: &str = "
[dead_letters.'s:dlq']
[dead_letters.'eggai.orders.shop-h0-1.dlq']
max_len = 1
[dead_letters.'orders.dlq']
max_len = 1
[queues.s]
redeliver = true
ack_timeout = '1m'
max_delivery_attempts = 5
dead_letter = 's:dlq'
[queues.'eggai.orders']
ttl = '1d'
expiry = 's:dlq'
";

/// Each row of the table, with the command lines that it must allow.
const ROWS: [(&str, &[&str]); 10] = [
    (
        "audit STREAM",
        &["audit s --skip eviction-risk,memory-pressure,stranded-reservation"],
    ),
    (
        "audit",
        &[
            "audit --match * --dlq-since 2020-01-01",
            "audit --config policy.toml",
        ],
    ),
    (
        "status",
        &["status --match *", "status --config policy.toml"],
    ),
    ("triage", &["triage STREAM_DLQ orders.dlq"]),
    ("redrive of a stream", &["redrive STREAM_DLQ --take-unread"]),
    (
        "redrive of a list",
        &[
            "redrive orders.dlq",
            "redrive orders.dlq --where .payload.order_id==1",
        ],
    ),
    (
        "repair",
        &[
            "repair orphans s g",
            "repair poison s g",
            "repair stale s g --requeue",
            "repair stale s g --claim-to live",
            "repair consumers s g",
            "repair groups s",
        ],
    ),
    (
        "purge",
        &[
            "purge STREAM_DLQ --all --take-unread --no-archive",
            "purge orders.dlq --all --no-archive",
        ],
    ),
    (
        "restore",
        &[
            "restore stream.jsonl",
            "restore list.jsonl",
            "restore stream.jsonl --again",
            "restore list.jsonl --again",
        ],
    ),
    ("enforce", &["enforce --config policy.toml"]),
];

fn rules_of(row: &str) -> Vec<&'static str> {
    let (_, section) = AUDIT_DOCS.split_once("## The least ACL").unwrap();
    let cells = |line: &'static str| line.strip_prefix("| ")?.split_once(" | ");
    let found = section
        .lines()
        .filter_map(cells)
        .find(|(name, _)| name.replace('`', "") == row);
    let (_, rules) = found.unwrap_or_else(|| panic!("docs/audit.md has no row for {row}"));
    rules
        .split([' ', '`'])
        .filter(|word| word.starts_with('+'))
        .collect()
}

fn stage(server: &Server) {
    play(server, &format!("FLUSHALL; SCRIPT FLUSH; {TROUBLE}"));
    Eggai::stage(server, 3);
    Babel::stage(server, 3);
    server.create_group(Eggai::DLQ, "review");
    let first = server.read_group(Eggai::DLQ, "review", "c", 2).remove(0).id;
    server.cmd(&format!("XACK {} review {first}", Eggai::DLQ));
    server.cmds(
        "XADD s 5-0 n 5; XADD s 6-0 n 6; XDEL s 5-0; XADD eggai.orders 1-0 n 1;
         RPUSH orders.dlq:processing x; ZADD orders.dlq:processing:deadlines 1 x;
         XADD shipments 1-0 n 1; XGROUP CREATE shipments g 1-0; XADD shipments:dlq 2-0 n 1 original_id 1-0",
    );
}

fn prepared(server: Server) -> Server {
    stage(&server);
    for (dlq, file) in [(Eggai::DLQ, "stream.jsonl"), (Babel::DLQ, "list.jsonl")] {
        let purge = server.redlq(&format!(
            "purge {dlq} --all --take-unread --archive {file} --yes"
        ));
        purge.file("policy.toml", POLICY).run().exits(0);
    }
    server
}

/// What a user with these rules is told, and leaves behind.
fn outcome(server: &Server, line: &str, rules: &[&str]) -> Value {
    stage(server);
    let url = server.user(
        "least",
        &format!("~s* ~eggai.* ~orders* {}", rules.join(" ")),
    );
    let line = line.replace("STREAM_DLQ", Eggai::DLQ);
    let output = server
        .redlq(&format!("{line} --yes --json --url {url}"))
        .run();
    let report = output.json();
    let depths = [
        "s",
        "s:dlq",
        Eggai::DLQ,
        Eggai::RETRY,
        Babel::DLQ,
        Babel::QUEUE,
    ]
    .map(|key| server.depth(key));
    // The row for `status` gives its table. Its brief audit is allowed to say what it could not check.
    let mut warnings = items(&report["warnings"]).to_vec();
    warnings.retain(|warning| !string(warning).starts_with("some problems may not be shown"));
    json!([output.code, report["errors"], warnings, depths])
}

#[track_caller]
fn assert_enough(server: &Server, line: &str, rules: &[&str]) -> Value {
    let unrestricted = outcome(server, line, &["+@all"]);
    assert_eq!(unrestricted[1], json!([]), "{line}");
    assert_eq!(outcome(server, line, rules), unrestricted, "{line}");
    unrestricted
}

#[test]
fn each_row_is_enough_and_has_nothing_to_spare() {
    let server = prepared(Server::start());
    let mut spare = Vec::new();
    for (row, lines) in ROWS {
        let rules = rules_of(row);
        let expected: Vec<_> = lines
            .iter()
            .map(|line| assert_enough(&server, line, &rules))
            .collect();
        // LPOS is sent only when another client shifts a list in mid-run.
        for rule in rules.iter().filter(|rule| **rule != "+lpos") {
            let rest: Vec<_> = rules
                .iter()
                .copied()
                .filter(|other| other != rule)
                .collect();
            if lines
                .iter()
                .zip(&expected)
                .all(|(line, expected)| outcome(&server, line, &rest) == *expected)
            {
                spare.push(format!("{row}: {rule}"));
            }
        }
    }
    assert_eq!(spare, [""; 0]);
}

#[test]
fn a_flag_needs_only_what_the_docs_add() {
    let (server, _replica) = replicated_pair();
    for (flag, line) in [
        (
            "--max-redrives",
            "redrive STREAM_DLQ --take-unread --max-redrives 2",
        ),
        (
            "--wait-replicas",
            "redrive STREAM_DLQ --take-unread --wait-replicas 1 --timeout 1m",
        ),
        ("--to-group", "redrive shipments:dlq --to-group g"),
    ] {
        let without = rules_of("redrive of a stream");
        let expected = assert_enough(&server, line, &[without.clone(), rules_of(flag)].concat());
        assert_ne!(
            outcome(&server, line, &without),
            expected,
            "{flag} needs no more"
        );
    }
}

#[test]
fn a_canary_that_may_not_look_for_its_messages_sends_none() {
    let server = prepared(Server::start());
    let line = "redrive orders.dlq --canary 1 --watch 100ms";
    let without = rules_of("redrive of a list");
    let with = [without.clone(), rules_of("--canary on a list")].concat();
    assert_enough(&server, line, &with);
    assert_eq!(server.depth(Babel::QUEUE), 1);

    assert_eq!(outcome(&server, line, &without)[0], 3);
    assert_eq!(server.depth(Babel::QUEUE), 0);
}

#[test]
fn in_a_cluster_the_rows_need_only_what_the_docs_add() {
    let server = prepared(one_node_cluster(""));
    for (row, lines) in ROWS {
        let mut rules = [rules_of(row), rules_of("any command in a cluster")].concat();
        if rules.contains(&"+eval") {
            rules.extend(rules_of(ACROSS_SLOTS));
        }
        lines
            .iter()
            .for_each(|line| drop(assert_enough(&server, line, &rules)));
    }
}

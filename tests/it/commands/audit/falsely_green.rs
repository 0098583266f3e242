//! Outages that an audit of everything must not call healthy, each beside one healthy group.

use serde_json::json;

use crate::support::{
    Cluster, Eggai, HOUR, Proxy, Report, Server, ago, assert_has, audit, column, items,
    junit_count, let_pass, moves, samples, set_policy, staged, string, words,
};

const ALL: &str = "--match '*'";

fn healthy() -> Server {
    staged("XGROUP CREATE fine g $ MKSTREAM")
}

#[test]
fn a_stream_that_was_made_anew_is_critical_while_clients_get_nogroup() {
    let server = healthy();
    server.cmd("XADD s * n 1");
    assert_eq!(
        audit(&server, ALL).exits(0).the("no-consumer-group")["severity"],
        "INFO"
    );

    let consume = || server.try_cmd("XREADGROUP GROUP g c STREAMS s >");
    consume().unwrap_err();
    let mut running = server.redlq("audit --match * --json").spawn();
    while running.is_running() {
        consume().unwrap_err();
    }
    Report::of(&running.wait())
        .exits(2)
        .raises(&["no-consumer-group"]);
    audit(&server, ALL).exits(0);

    server.create_group("s", "another");
    let mut running = server.redlq("audit --match * --json").spawn();
    while running.is_running() {
        consume().unwrap_err();
    }
    assert!(
        Report::of(&running.wait())
            .exits(1)
            .the("no-consumer-group")["stream"]
            .is_null()
    );
}

#[test]
fn a_declared_group_that_is_missing_is_created_by_its_remedy() {
    let server = healthy();
    server.cmd("XADD s * n 1");
    set_policy(&server, "[queues.s.groups.billing]");
    audit(&server, "").exits(2);
    let report = audit(&server, ALL).exits(2);
    let command = string(&report.the("no-consumer-group")["remedy"]["command"]);
    assert_eq!(command, "XGROUP CREATE s billing 0");
    server.cmd(command);
    audit(&server, ALL).exits(0);
    assert_eq!(server.read_group("s", "billing", "c", 9).len(), 1);
}

#[test]
fn finished_entries_that_fill_the_server_are_named_and_trimming_frees_it() {
    let server = healthy();
    server.pipeline((0..60_000).map(|_| words(&format!("XADD s * body {}", "x".repeat(100)))));
    server.cmds("XGROUP CREATE s g $; XADD s * body pending; XADD s * body unread");
    server.read_group("s", "g", "c", 1);
    assert_eq!(
        audit(&server, ALL).exits(0).the("untrimmed-stream")["severity"],
        "INFO"
    );

    let used: u64 = server.info("used_memory").unwrap().parse().unwrap();
    server.cmd(&format!("CONFIG SET maxmemory {}", used * 100 / 94));
    audit(&server, ALL)
        .exits(1)
        .raises(&["memory-pressure", "untrimmed-stream"]);
    server.cmd(&format!("CONFIG SET maxmemory {}", used * 9 / 10));
    server.try_cmd("XADD s * body refused").unwrap_err();
    let report = audit(&server, ALL)
        .exits(2)
        .raises(&["memory-pressure", "untrimmed-stream"]);
    assert!(
        string(&report.the("memory-pressure")["message"]).contains("held by s ("),
        "{report}"
    );

    let remedy = string(&report.the("untrimmed-stream")["remedy"]["shell"]);
    server
        .shell(&format!("{remedy} --yes"))
        .run()
        .exits(0)
        .prints("60,000 entries");
    assert_eq!(server.depth("s"), 2);
    server.cmd("XADD s * body accepted");
    audit(&server, ALL).exits(0);
}

#[test]
fn a_live_consumer_that_is_hours_behind_is_late_whatever_its_lag() {
    let server = healthy();
    let start = ago(6 * HOUR);
    server.pipeline((0..600).map(|n| words(&format!("XADD s {start}-{n} n 1"))));
    server.create_group("s", "g");
    server.cmd("XREADGROUP GROUP g c COUNT 1 NOACK STREAMS s >");
    server.cmd("XGROUP CREATECONSUMER s g c");
    let report = audit(&server, ALL).exits(2).raises(&["queue-delay"]);
    let group = &report.json["groups"][1];
    assert_eq!(group["oldest_unread_ms"].as_u64().unwrap() / 3_600_000, 6);
    audit(&server, "s --delay-critical 7h").exits(1);
    set_policy(
        &server,
        "[queues.s]\ndelay_warn = '7h'\ndelay_critical = '8h'",
    );
    audit(&server, "").exits(0);
    let metrics = server.redlq("audit s -o prometheus").run().stdout;
    assert!(
        samples(&metrics, "delay_seconds")[0] >= 21_600.0,
        "{metrics}"
    );
}

#[test]
fn dlqs_are_found_under_their_common_names() {
    let server = staged("G");
    let names = [
        "dlq:s",
        "poison_queue",
        "s.dead",
        "s:dead-letters",
        "s:dlq:v2",
        "s:failed",
    ];
    server.pipeline(names.map(|name| words(&format!("XADD {name} * n 1"))));
    let report = audit(&server, ALL).exits(1);
    assert_eq!(column(report.all("dead-letters"), "stream"), json!(names));
}

#[test]
fn a_list_of_jobs_is_named_as_unchecked_and_judged_once_it_is_called_a_queue() {
    let server = healthy();
    server.rpush_all("jobs", (0..50_000).map(|n| n.to_string()));
    server.cmd("RPUSH jobs:processing a b");
    let report = audit(&server, ALL).exits(0);
    let unchecked =
        json!([{"pattern": "jobs", "type": "list", "count": 1}, {"pattern": "jobs:processing"}]);
    assert_has(&report.json["unchecked"], unchecked);
    server
        .redlq("audit --match *")
        .run()
        .prints("not checked 2 keys: jobs, jobs:processing");

    let line = "--match '*' --queue jobs";
    let report = audit(&server, line).exits(2).raises(&["group-lag"]);
    assert_eq!(report.the("stalled-jobs")["severity"], "INFO");
    assert_eq!(report.json["unchecked"], json!([]));

    let dump: Vec<u8> = server.query("DUMP jobs:processing");
    server.send::<()>(
        words("RESTORE jobs:processing 0")
            .arg(dump)
            .arg(&["REPLACE", "IDLETIME", "3600"]),
    );
    for _ in 0..2 {
        audit(&server, line).raises(&["group-lag", "stalled-jobs"]);
    }
}

#[test]
fn a_job_in_progress_that_later_jobs_have_long_overtaken_is_stalled() {
    let server = healthy();
    let job = |age| format!(r#"{{"task":"mail","created_at":{}}}"#, ago(age));
    server.rpush_all("jobs:processing", [job(HOUR)]);
    server.rpush_all("jobs", [job(HOUR)]);
    audit(&server, "--queue jobs").exits(0);
    server.cmd("DEL jobs");
    audit(&server, "--queue jobs")
        .exits(1)
        .raises(&["stalled-jobs"]);
}

#[test]
fn two_hundred_leaked_groups_are_one_short_finding_and_their_remedy_spares_the_rest() {
    let server = healthy();
    server.cmd(&format!("XADD s {} n 1", ago(27 * HOUR)));
    server.pipeline((0..200).map(|n| words(&format!("XGROUP CREATE s leaked-{n} 0"))));
    server.cmds("XGROUP CREATECONSUMER s leaked-0 c; XGROUP CREATE s holding 0");
    server.read_group("s", "holding", "c", 1);
    server.cmd(&format!("XADD s {} n 2", ago(2 * HOUR)));
    let_pass(&server, "s", 25 * HOUR);
    server.cmds("XGROUP CREATE s live $; XGROUP CREATECONSUMER s live c; XGROUP CREATE s quiet $");
    server.cmds("XGROUP CREATE s slow 0; XGROUP CREATECONSUMER s slow c");

    let line = "audit --match * --skip stale-pending-entry,dead-consumer-candidate";
    let text = server.redlq(line).run().exits(2).stdout;
    assert!(text.lines().count() < 32, "{text}");
    assert_eq!(text.matches("WARNING abandoned-group").count(), 1, "{text}");
    let report = audit(&server, ALL);
    let remedy = string(&report.all("abandoned-group")[1]["remedy"]["shell"]);
    let output = server
        .shell(&format!("{remedy} --yes --json"))
        .run()
        .exits(1);
    assert_has(
        &output.json(),
        json!({"moved": 200, "skips": [{"ids": ["holding"]}]}),
    );
    assert_eq!(
        audit(&server, "s").audited(),
        ["s/holding", "s/live", "s/quiet", "s/slow"]
    );
    assert_eq!(server.depth("s"), 2);
    moves(&server, "repair groups fine", 0, 0);
}

#[test]
fn an_eggai_handler_with_names_of_its_own_still_brings_its_dlq() {
    let server = Server::start();
    let letter = Eggai {
        handler: "billing".into(),
        ..Eggai::new(0)
    };
    server.xadd_all(Eggai::SOURCE, [letter.redriven()]);
    server.cmds(
        "XGROUP CREATE eggai.orders ours $; XGROUP CREATECONSUMER eggai.orders ours pod;
         XGROUP CREATE eggai.orders.billing.retry billing-retry 0 MKSTREAM; XADD eggai.orders.billing.dlq * n 1;
         XGROUP CREATE eggai.orders.eu.other.retry other-retry 0 MKSTREAM; XADD eggai.orders.eu.other.dlq * n 1",
    );
    let report = audit(&server, Eggai::SOURCE).exits(1);
    assert_eq!(
        report.the("dead-letters")["stream"],
        "eggai.orders.billing.dlq"
    );
}

#[test]
fn a_group_that_could_not_be_read_is_not_called_healthy_in_any_output() {
    let server = staged("ADD 2; G; READ 2");
    let url = server.user("limited", "~* +@all -xpending");
    let run = |format: &str| {
        server
            .redlq(&format!("audit --match * -o {format} --url {url}"))
            .run()
            .exits(3)
    };
    assert!(
        !run("text")
            .prints("checked only in part s / g")
            .stdout
            .contains("ok ")
    );
    assert_eq!(run("json").json()["groups"][0]["checked"], false);
    let xml = run("junit").never_says("healthy").stdout;
    assert_eq!(junit_count(&xml, "skipped"), 1);
    assert!(samples(&run("prometheus").stdout, "max_idle_seconds").is_empty());
    run("nagios").prints("REDLQ UNKNOWN");
}

#[test]
fn a_queue_with_a_ttl_can_be_evicted_under_a_volatile_policy() {
    let server = staged("G; CONFIG SET maxmemory 1gb; CONFIG SET maxmemory-policy volatile-lru");
    assert!(audit(&server, ALL).all("eviction-risk").is_empty());
    server.cmd("EXPIRE s 86400");
    assert!(string(&audit(&server, ALL).the("eviction-risk")["message"]).ends_with("TTL: s."));
}

#[test]
fn a_server_that_hides_its_maxmemory_is_named_as_not_checked() {
    let proxy = Proxy::default();
    let (server, port) = proxy.front(|_| staged("G"));
    proxy.rewrite("maxmemory:", "undisclos:");
    let report = audit(&server, &format!("s --url redis://127.0.0.1:{port}")).exits(0);
    for kind in ["eviction-risk", "memory-pressure"] {
        assert!(
            report.lists("warnings", &format!("{kind} could not be checked")),
            "{report}"
        );
    }
}

#[test]
fn two_audits_in_one_folder_share_no_series_even_when_one_fails() {
    let server = staged("G");
    for (line, code) in [
        ("s", 0),
        ("gone --label env=prod", 3),
        ("s --label env=prod --bogus", 3),
    ] {
        let line = format!("audit {line} -o prometheus --outfile exit{code}.prom");
        server.redlq(&line).run().exits(code);
        let labels = if code == 0 { "" } else { ",env=\"prod\"" };
        let text =
            std::fs::read_to_string(server.folder().join(format!("exit{code}.prom"))).unwrap();
        assert!(
            text.contains(&format!(
                "redlq_audit_exit_code{{check=\"exit{code}\"{labels}}} {code}"
            )),
            "{text}"
        );
        assert!(
            text.lines()
                .all(|line| line.starts_with('#') || line.contains("check=")),
            "{text}"
        );
    }
    for label in ["stream=x", "1a=x", "a", "a="] {
        server
            .redlq(&format!("audit s --label {label}"))
            .run()
            .exits(3)
            .complains("--label");
    }
}

#[test]
fn every_shard_is_scanned_where_hello_is_disabled() {
    let cluster = Cluster::with(2, "--rename-command HELLO \"\"");
    let keys = ["a", "b", "c", "d"];
    for key in keys {
        cluster.owner(key).create_group(key, "g");
    }
    let report = cluster
        .redlq("audit --match * --json")
        .run()
        .exits(0)
        .json();
    assert_eq!(column(items(&report["groups"]), "stream"), json!(keys));
}

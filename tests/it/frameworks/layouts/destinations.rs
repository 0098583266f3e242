//! A redrive goes only where the entry or the DLQ's key says, and triage names the rest.

use super::{first_cause, paste};
use crate::support::{Server, assert_skipped, moves, write};

fn staged(commands: &str) -> Server {
    let server = Server::start();
    server.cmds(commands);
    server
}

#[test]
fn a_missing_list_is_not_created_beside_the_real_queue() {
    let server = Server::start();
    for name in ["queue", "pending", "in", "ready", "waiting", "jobs"] {
        server.cmds(&format!(
            "FLUSHALL; RPUSH app:dlq dead; RPUSH app:{name} alive; RPUSH app:processing busy"
        ));
        assert_skipped(&server, "app:dlq", "", &format!("--to app:{name}"));
        let blind = server.user("blind", "~* +@all -scan");
        assert_skipped(
            &server,
            "app:dlq",
            &format!("--url {blind}"),
            &format!("--to app:{name}"),
        );
        paste(&server, "app:dlq").unwrap().exits(0);
        assert_eq!(
            server.keys(),
            [format!("app:{name}"), "app:processing".into()]
                .into_iter()
                .collect::<std::collections::BTreeSet<_>>()
                .into_iter()
                .collect::<Vec<_>>()
        );
    }
}

#[test]
fn several_candidates_are_listed_and_none_is_suggested() {
    let server =
        staged(r#"RPUSH app:dlq '{"n":1}'; RPUSH app:high '{"n":2}'; RPUSH app:low '{"n":3}'"#);
    let cause = first_cause(&server, "app:dlq");
    assert!(cause["redrive"].is_null());
    assert!(
        cause["redrive_problem"]
            .as_str()
            .unwrap()
            .contains("app:high, app:low"),
        "{cause}"
    );
    assert_skipped(&server, "app:dlq", "", "app:high, app:low");
    moves(&server, "redrive app:dlq --to app", 1, 0);
}

#[test]
fn a_drained_stream_is_a_candidate_beside_one_of_the_same_shape() {
    let server = staged("XADD tasks:dlq * n 1 m 1; XADD tasks:normal * n 2 m 2");
    assert!(first_cause(&server, "tasks:dlq")["redrive"].is_string());
    server.cmd("XGROUP CREATE tasks:urgent g $ MKSTREAM");
    assert!(paste(&server, "tasks:dlq").is_none());
    assert_skipped(&server, "tasks:dlq", "", "tasks:normal, tasks:urgent");
}

#[test]
fn a_queue_that_has_a_dlq_of_its_own_is_no_candidate_for_a_drained_list() {
    let server = staged(
        r#"RPUSH app:dlq '{"n":1,"m":1}' '{"n":2,"m":2}'; RPUSH mail '{"n":3,"m":3}';
        RPUSH app:eu '{"n":4,"m":4}'; RPUSH app:eu:dlq '{"n":5,"m":5}'"#,
    );
    let refused = write(&server, "redrive app:dlq").exits(1);
    refused.says("does not exist").never_says("app:eu");
    moves(&server, "redrive app:dlq --create", 2, 0);
    assert_eq!(server.depth("app"), 2);
}

#[test]
fn a_name_that_is_new_to_redlq_never_creates_a_list() {
    let server = staged("RPUSH dlq:orders a");
    assert_skipped(&server, "dlq:orders", "", "--to");
    server.cmd("RPUSH orders b");
    moves(&server, "redrive dlq:orders", 1, 0);
}

#[test]
fn a_short_name_is_resolved_only_under_the_dlqs_own_prefix() {
    let server = staged(
        "XADD prod:dlq * n 1 error x source_stream orders; XGROUP CREATE staging:orders g $ MKSTREAM",
    );
    assert_skipped(&server, "prod:dlq", "", "orders does not exist");
    server.cmds("XGROUP CREATE prod:orders g $ MKSTREAM; XADD prod:orders:dlq * n 2 error x source_stream orders");
    moves(&server, "redrive prod:dlq", 1, 0);
    moves(&server, "redrive prod:orders:dlq", 1, 0);
    assert_eq!(server.depth("prod:orders"), 2);
}

#[test]
fn a_queue_that_the_entry_names_may_be_drained_so_no_other_is_suggested() {
    let server = staged(
        r#"RPUSH app:failed '{"queue":"mail","n":1,"error":"x"}'; RPUSH app:queue:sms '{"queue":"sms","n":2}'"#,
    );
    assert!(paste(&server, "app:failed").is_none());
}

#[test]
fn the_stream_that_still_holds_the_original_is_suggested() {
    let server = staged("XADD dlq * n 1 error x original_id 5-0; XADD a 5-0 n 1; XADD b 6-0 n 2");
    paste(&server, "dlq").unwrap().exits(0);
    assert_eq!([server.depth("a"), server.depth("b")], [2, 1]);
}

#[test]
fn a_cause_whose_entries_belong_to_different_queues_gets_no_line() {
    let server = staged(
        r#"RPUSH dlq '{"to":1,"subject":2}' '{"path":1,"width":2}'; RPUSH mail '{"to":3,"subject":4}'; RPUSH images '{"path":3,"width":4}'"#,
    );
    assert!(paste(&server, "dlq").is_none());
    write(&server, "redrive dlq")
        .exits(1)
        .says("--to mail")
        .says("--to images");
}

#[test]
fn all_that_stands_in_the_way_is_reported_at_once() {
    let server = staged(
        r#"XADD app:dlq * job '{"n":"1","m":"2"}' error x; XGROUP CREATE app:dlq idle 0;
        XADD app:queue * n 3 m 4; XGROUP CREATE app:queue a 0; XGROUP CREATE app:queue b 0"#,
    );
    let output = write(&server, "redrive app:dlq").exits(1);
    output
        .says("--take-unread")
        .says("--to app:queue")
        .says("--fan-out")
        .says("--unwrap job");
    moves(
        &server,
        "redrive app:dlq --take-unread --to app:queue --fan-out --unwrap job",
        1,
        0,
    );
}

#[test]
fn a_queue_that_is_only_like_the_right_one_gets_nothing_with_or_without_the_suggested_line() {
    let server = Server::start();
    for (dlq, commands) in [
        (
            "shop:prod:dlq",
            "XADD shop:prod:dlq * source_stream orders id 1 error x; XADD shop:staging:orders * id 2",
        ),
        (
            "app:t1:failed",
            r#"RPUSH app:t1:failed '{"queue":"mail","to":1,"error":"x"}'; RPUSH app:t2:mail '{"queue":"mail","to":2}'"#,
        ),
        (
            "users:errors",
            r#"RPUSH users:errors 'bad password'; RPUSH users '{"id":2}'"#,
        ),
        (
            "failed_logins",
            r#"RPUSH failed_logins '{"user":"a","ip":1}'; RPUSH logins '{"user":"b","ip":2}'"#,
        ),
        (
            "jobs:dlq:email",
            r#"RPUSH jobs:dlq:email '{"id":1,"to":"a","error":"x"}'; RPUSH jobs '{"id":2,"video":"b"}'"#,
        ),
        (
            "refunds.dlq",
            "XADD refunds.dlq * id 1 sum 2; XADD charges * id 3 sum 4",
        ),
        (
            "orders:dlq",
            r#"RPUSH orders:dlq '{"id":1,"sku":"a"}'; RPUSH orders:shipped '{"id":2,"sku":"b"}'"#,
        ),
        (
            "queue:dlq",
            r#"RPUSH queue:dlq '{"id":1,"type":"sms"}'; RPUSH queue:email '{"id":2,"type":"email"}'"#,
        ),
        (
            "jobs:dlq",
            r#"RPUSH jobs:dlq '{"worker_id":"7","job_id":"998","error":"x"}'; RPUSH jobs 100"#,
        ),
        (
            "q:failed",
            r#"RPUSH q:failed '{"source_queue":"q:processing","id":1,"error":"x"}'; RPUSH q:processing '{"id":2}'"#,
        ),
    ] {
        server.cmds(&format!("FLUSHALL; {commands}"));
        assert!(paste(&server, dlq).is_none(), "{dlq}");
        assert_skipped(&server, dlq, "", "--to");
    }
}

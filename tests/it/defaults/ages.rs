//! Nothing is deleted or destroyed by a guessed age, or from a guessed end.

use serde_json::json;

use crate::support::{
    HOUR, MINUTE, Server, ago, assert_has, audit, governed, moves, set_policy, string, write,
};

const RETENTION: &str = "[dead_letters.'orders:dlq']\nttl = '14d'";

#[track_caller]
fn assert_left_alone(policy: &str, script: &str, setting: &str) -> Server {
    let server = governed(policy, script);
    let before = server.dump();
    let output = write(&server, "enforce").says(setting);
    assert_ne!(output.code, 0, "{output}");
    assert!(server.dump() == before, "{output}");
    server
}

#[test]
fn ids_that_are_no_times_give_no_age() {
    for id in [1, ago(MINUTE) / 1000] {
        let dead = format!("XADD orders:dlq {id}-0 n 1 error timeout");
        assert_left_alone(RETENTION, &dead, "failed_at");
        assert_left_alone(
            "[dead_letters.late]\n[queues.orders]\nttl = '1h'\nexpiry = 'late'",
            &format!("XADD orders {id}-0 n 1; XGROUP CREATE orders workers 0"),
            "ttl",
        );
    }
}

#[test]
fn an_id_that_was_copied_from_an_old_original_gives_no_age() {
    let id = format!("{}-0", ago(HOUR * 24 * 30));
    for script in [
        format!("XADD orders:dlq {id} n 1 error timeout original_id {id}"),
        format!("XADD orders {id} n 1; XADD orders:dlq {id} n 1 error timeout"),
    ] {
        assert_left_alone(RETENTION, &script, "failed_at");
    }
}

#[test]
fn a_messages_own_timestamp_gives_no_age_until_the_policy_says_so() {
    let dead = r#"RPUSH orders:dlq '{"n":1,"error":"timeout","timestamp":"2025-01-01T00:00:00Z"}'"#;
    let server = assert_left_alone(RETENTION, dead, "failed_at");
    let named = format!("{RETENTION}\nfields = {{ failed_at = 'timestamp' }}");
    set_policy(&server, &named);
    assert_eq!(write(&server, "enforce").exits(0).json()["removed"], 1);
}

#[test]
fn a_list_without_times_is_cut_only_from_an_end_that_the_policy_names() {
    let policy = "[dead_letters.'orders:dlq']\nmax_len = 1";
    let server = assert_left_alone(policy, "LPUSH orders:dlq old middle new", "oldest");
    set_policy(&server, &format!("{policy}\noldest = 'right'"));
    write(&server, "enforce").exits(0);
    assert_eq!(server.list("orders:dlq"), [b"new"]);
}

#[test]
fn a_dlq_does_not_take_its_queues_ttl_for_its_retention() {
    assert_left_alone(
        "[plans.all]\nttl = '1m'\n[dead_letters.'orders:dlq']\nplan = 'all'\n\
         [queues.orders]\nplan = 'all'\nexpiry = 'orders:dlq'",
        &format!(
            "XGROUP CREATE orders workers 0 MKSTREAM; XADD orders:dlq {}-0 n 1",
            ago(HOUR)
        ),
        "ttl",
    );
}

#[test]
fn a_group_is_destroyed_only_after_a_day_and_the_result_says_how_to_undo_that() {
    let server = Server::start();
    let stage = |age| {
        let id = ago(age);
        server.cmds(&format!(
            "FLUSHALL; XADD s {id}-0 n 1; XADD s {id}-1 n 2; XGROUP CREATE s new {id}-0"
        ));
    };
    stage(MINUTE * 6);
    let report = audit(&server, "s");
    assert!(report.the("abandoned-group")["remedy"]["shell"].is_null());
    moves(&server, "repair groups s", 0, 1).says("--dead-consumer-after");

    stage(HOUR * 25);
    let unread = server.stream("s").split_off(1);
    let result = moves(&server, "repair groups s", 1, 0).json();
    let history = server.redlq("history --json").run().json();
    assert_has(&history["runs"][0], json!({"undo": result["undo"]}));
    server.cmd(string(&result["undo"][0]));
    assert_eq!(server.read_group("s", "new", "worker", 9), unread);
}

#[test]
fn what_is_removed_by_its_id_alone_is_saved_first() {
    let id = format!("{}-0", ago(HOUR * 24 * 30));
    let server = governed(
        RETENTION,
        &format!("XADD orders:dlq {id} n 1 error timeout"),
    );
    let report = write(&server, "enforce").exits(0).json();
    let saved = std::fs::read_to_string(report["archives"][0].as_str().unwrap()).unwrap();
    assert_eq!((server.depth("orders:dlq"), saved.lines().count()), (0, 1));
}

#[test]
fn a_purge_by_age_does_not_go_by_a_guess_either() {
    let (server, old) = (Server::start(), ago(HOUR * 24 * 30));
    server.cmds(&format!(
        r#"XADD new:dlq * n 1 error e timestamp {old}; XADD counted:dlq 1-0 n 1 error e;
        RPUSH list:dlq '{{"n":1,"error":"e","timestamp":{old}}}'"#
    ));
    moves(&server, "purge new:dlq --older-than 14d", 0, 0);
    let line = "purge list:dlq --older-than 14d";
    write(&server, line).exits(1).says("--field failed_at=");
    write(&server, "purge counted:dlq --older-than 14d");
    assert_eq!(server.keys(), ["counted:dlq", "list:dlq", "new:dlq"]);
    assert_eq!(server.depth("counted:dlq"), 1);
    moves(
        &server,
        &format!("{line} --field failed_at=timestamp"),
        1,
        0,
    );
}

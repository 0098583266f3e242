//! Every captured dead job is explained, sent back by its framework's recipe, purged and restored.
//!
//! For Resque, asynq, and Sidekiq 7 and 8, no live worker checks the result.

use chrono::DateTime;
use serde_json::{Value, json};

use super::recipes;
use super::support::{
    Capture, Framework, Keyspace, assert_one_skip, capture, captures, now_ms, symfony_message,
};
use crate::support::{Server, assert_has, listed, moves, read_file, string, summary, words};

each_framework!(triage_shows_what_the_record_says);
fn triage_shows_what_the_record_says(framework: Framework) {
    let server = Server::start();
    for capture in captures(framework) {
        capture.load(&server);
        let before = Keyspace::read(&server);
        let entries = listed(&server, &capture.target());
        let [entry] = &entries[..] else {
            panic!("not one entry: {entries:?}");
        };
        assert_has(
            entry,
            json!({"dlq": capture.dlq, "format": framework.name()}),
        );
        assert_eq!(
            entry["problem"].is_string(),
            capture.case == "invalid-json",
            "{entry:#}"
        );
        for (name, want) in capture.want.as_object().unwrap() {
            if name == "failed_at" && want.is_string() {
                assert_same_time(&entry[name], string(want));
            } else if name == "payload" && want.get("base64").is_some() {
                assert_has(entry, json!({"payload": null, "raw_b64": want["base64"]}));
            } else {
                assert_eq!(entry.get(name), Some(want), "{name} in {entry:#}");
            }
        }

        assert_has(
            &summary(&server, &capture.target()),
            json!({"total": 1, "matched": 1}),
        );
        for output in ["text", "csv"] {
            server
                .redlq(&format!("triage {} -o {output}", capture.target()))
                .run()
                .exits(0);
        }
        before.assert_unchanged(&server, "triage wrote something");
    }
}

/// A capture gives its time to the millisecond, or to the second where the record has no more.
#[track_caller]
fn assert_same_time(found: &Value, want: &str) {
    let step = if want.contains('.') { 1 } else { 1000 };
    let steps = |time| {
        DateTime::parse_from_rfc3339(time)
            .unwrap()
            .timestamp_millis()
            / step
    };
    assert_eq!(steps(string(found)), steps(want), "{found} is not {want}");
}

each_framework!(triage_shows_the_stack: bullmq, bull, sidekiq, resque, rq, dramatiq, symfony);
fn triage_shows_the_stack(framework: Framework) {
    let cases: &[_] = match framework {
        Framework::BullMq | Framework::Bull => {
            &[("exhausted-with-logs", "PaymentError"), ("stalled", "")]
        }
        Framework::Sidekiq => &[("namespace-backtrace", "charge_job.rb"), ("exhausted", "")],
        Framework::Resque => &[("plain", "charge_job.rb")],
        Framework::Rq => &[
            ("retries-exhausted", "shop.py"),
            ("returned-retry-no-trace", ""),
        ],
        Framework::Dramatiq => &[("retries-exhausted", "worker.py"), ("no-retries", "")],
        _ => &[
            ("php-retries", "Worker.php"),
            ("json-retries", "Worker.php"),
        ],
    };
    let server = Server::start();
    for (case, frame) in cases {
        let capture = capture(framework, case);
        capture.load(&server);
        let entry = listed(&server, &capture.target()).remove(0);
        if frame.is_empty() {
            assert_has(&entry, json!({"stack": null}));
        } else {
            assert!(
                string(&entry["stack"]).contains(frame),
                "no {frame} in {entry:#}"
            );
        }
    }
}

each_framework!(a_long_integer_is_shown_with_every_digit: sidekiq);
fn a_long_integer_is_shown_with_every_digit(framework: Framework) {
    let server = Server::start();
    capture(framework, "exhausted").load(&server);
    server
        .redlq("triage dead -o jsonl")
        .run()
        .exits(0)
        .prints("123456789012345678901234567890");
}

/// Words from the reason why a redrive must leave it, if it must.
fn reason_to_stay(capture: &Capture) -> Option<&'static str> {
    match (capture.framework, capture.case.as_str()) {
        (Framework::BullMq, "flow-parent-failed-by-child") => Some("child"),
        (Framework::Sidekiq, "invalid-json") => Some("undecodable"),
        (Framework::Resque, "already-retried") => Some("retried"),
        (Framework::Rq, "rate-limited") => Some("limit"),
        (Framework::Asynq, "deadline") => Some("deadline"),
        _ => None,
    }
}

each_framework!(redrive_follows_the_recipe_or_says_why_not);
fn redrive_follows_the_recipe_or_says_why_not(framework: Framework) {
    let server = Server::start();
    for capture in captures(framework) {
        capture.load(&server);
        let to = if framework == Framework::Symfony {
            "--to messages"
        } else {
            ""
        };
        let line = format!("redrive {} {to}", capture.target());
        let before = Keyspace::read(&server);

        if let Some(reason) = reason_to_stay(&capture) {
            for flags in ["--dry-run", ""] {
                assert_one_skip(
                    &moves(&server, &format!("{line} {flags}"), 0, 1).json(),
                    reason,
                );
            }
            before.assert_unchanged(&server, "a skip wrote something");
            continue;
        }

        let expected = recipes::after_redrive(&server, &capture);
        moves(&server, &format!("{line} --dry-run"), 1, 0);
        before.assert_unchanged(&server, "a dry run wrote something");
        assert_has(&moves(&server, &line, 1, 0).json(), json!({"remaining": 0}));

        let mut found = Keyspace::read(&server).unfolded();
        if framework == Framework::Symfony {
            let sent = server.stream("messages").remove(0);
            assert_eq!(
                symfony_message(sent.get("message").unwrap()),
                recipes::symfony(&capture)
            );
            assert_eq!(server.depth(&capture.dlq), 0);
            found = found.without("message");
        }
        found.assert_is(&expected, &capture.title());
    }
}

each_framework!(purge_and_restore_give_back_the_same_keys);
fn purge_and_restore_give_back_the_same_keys(framework: Framework) {
    let server = Server::start();
    for (index, capture) in captures(framework).into_iter().enumerate() {
        capture.load(&server);
        make_recent(&server, &capture);
        let purge = format!("purge {} --all --archive {index}.jsonl", capture.target());
        let keyspace = || Keyspace::read(&server).restorable(&capture.dlq);
        let before = keyspace();

        // Removing a job from a flow starts or strands its relatives, which no restore can undo.
        if capture.case.starts_with("flow-") || capture.case.starts_with("has-dependent") {
            assert_one_skip(&moves(&server, &purge, 0, 1).json(), "flow|parent|child");
            keyspace().assert_is(&before, &capture.title());
            continue;
        }

        let mut purged = before.clone();
        for key in keys_of_the_job(&capture) {
            purged.remove_key(&key);
        }
        moves(&server, &purge, 1, 0);
        keyspace().assert_is(&purged, &format!("{}, purged", capture.title()));

        // Earlier releases can restore the archive of a stream or list, and must refuse any other.
        let archive = read_file(&server, &format!("{index}.jsonl"));
        let first: Value = serde_json::from_str(archive.lines().next().unwrap()).unwrap();
        assert_eq!(
            first["v"] == 1,
            matches!(framework, Framework::Resque | Framework::Symfony),
            "{first}"
        );

        moves(&server, &format!("restore {index}.jsonl"), 1, 0);
        keyspace().assert_is(&before, &format!("{}, restored", capture.title()));
    }
}

/// A restore moves up the score of a job that its framework is about to delete, as it would any
/// capture sooner or later. This dates the job as if it had been captured today.
fn make_recent(server: &Server, capture: &Capture) {
    const CAPTURED_AT_MS: i64 = 1_798_170_000_000;
    let millis_per_score = match capture.framework {
        Framework::Dramatiq => 1,
        Framework::Rq | Framework::Sidekiq | Framework::Asynq => 1000,
        _ => return,
    };
    let age = (now_ms() - CAPTURED_AT_MS) / millis_per_score;
    let (dlq, member) = (&capture.dlq, capture.record());
    server.send::<()>(words("ZINCRBY").arg(dlq).arg(age).arg(member));
}

/// The keys that go with the only job of a DLQ.
fn keys_of_the_job(capture: &Capture) -> Vec<String> {
    let (dlq, id) = (
        &capture.dlq,
        String::from_utf8_lossy(&capture.record()).into_owned(),
    );
    let mut keys = match capture.framework {
        Framework::BullMq | Framework::Bull => {
            let job = dlq.replace(":failed", &format!(":{id}"));
            vec![format!("{job}:logs"), job]
        }
        Framework::Rq => {
            vec![
                format!("rq:job:{id}"),
                format!("rq:job:{id}:dependents"),
                format!("rq:results:{id}"),
            ]
        }
        Framework::Dramatiq => vec![format!("{dlq}.msgs")],
        Framework::Asynq => {
            let lock = "asynq:{default}:unique:report:build:c828f108398d2a3b5442e318ca927b99";
            vec![
                dlq.replace(":archived", &format!(":t:{id}")),
                lock.to_owned(),
            ]
        }
        Framework::Sidekiq | Framework::Resque | Framework::Symfony => Vec::new(),
    };
    keys.push(dlq.clone());
    keys
}

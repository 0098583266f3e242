//! `export` copies without touching, and `triage --archive` reads the copy.

use serde_json::Value;

use crate::frameworks::jobs::support::{Framework, Queue};
use crate::support::{Babel, Eggai, Server, contents, listed, moves, summary};

/// What triage says that does not depend on a server.
fn essence(mut report: Value) -> Value {
    for cause in report["causes"].as_array_mut().unwrap() {
        (cause["redrive"], cause["redrive_problem"]) = (Value::Null, Value::Null);
    }
    for group in report["error_groups"].as_array_mut().unwrap() {
        group["redrive"] = Value::Null;
    }
    report["dlqs"][0]["groups"] = Value::Null;
    report
}

#[test]
fn a_copy_holds_the_same_bytes_and_is_triaged_like_its_dlq() {
    let (source, copy) = (Server::start(), Server::start());
    Eggai::stage(&source, 3);
    source.xadd_all(Eggai::DLQ, [Eggai::new(9).dead_before_0_5()]);
    Babel::stage(&source, 3);
    let mut dlqs = vec![Eggai::DLQ.to_owned(), Babel::DLQ.to_owned()];
    for name in [
        "bullmq", "sidekiq", "resque", "rq", "dramatiq", "asynq", "symfony",
    ] {
        dlqs.push(
            Queue::new(&source, Framework::named(name))
                .with_dead(3)
                .dlq(),
        );
    }
    let (before, reader) = (source.dump(), source.user("reader", "~* +@read"));
    for (dlq, number) in dlqs.iter().zip(1..) {
        let file = source
            .folder()
            .join(format!("{number}.jsonl"))
            .display()
            .to_string();
        let count = listed(&source, dlq).len();
        moves(
            &source,
            &format!("export {dlq} --archive {file} --url {reader}"),
            count,
            0,
        );

        let archived = format!("--archive {file} --url redis://127.0.0.1:1");
        assert_eq!(
            essence(summary(&source, &archived)),
            essence(summary(&source, dlq)),
            "{dlq}"
        );
        assert_eq!(listed(&source, &archived), listed(&source, dlq));
        moves(&copy, &format!("restore {file}"), count, 0);
        if source.query::<String>(&format!("TYPE {dlq}")) != "zset" {
            assert_eq!(contents(&copy, dlq), contents(&source, dlq));
        } else {
            assert_eq!(listed(&copy, dlq), listed(&source, dlq), "{dlq}");
            let members = |server: &Server| {
                server.query::<Vec<Vec<u8>>>(&format!("ZRANGE {dlq} 0 -1 WITHSCORES"))
            };
            assert_eq!(members(&copy), members(&source));
        }
    }
    assert_eq!(source.dump(), before);
}

#[test]
fn export_selects_and_never_overwrites() {
    let server = Server::start();
    Babel::stage(&server, 3);
    let line = "export orders.dlq --where .payload.order_id==1 --archive one.jsonl";
    server
        .redlq(line)
        .run()
        .exits(0)
        .prints("Exported 1 entry")
        .never_says("restore");
    server
        .redlq(line)
        .run()
        .exits(3)
        .complains("exists already");
    let nothing = server
        .redlq("export orders.dlq --error nosuch --archive none.jsonl")
        .run();
    nothing.exits(0).complains("no file was written");
    assert!(!server.folder().join("none.jsonl").exists());
}

#[test]
fn a_file_given_to_the_wrong_command_leads_to_the_right_one() {
    let server = Server::start();
    Babel::stage(&server, 3);
    for format in ["jsonl", "json", "csv"] {
        let script = format!("redlq triage orders.dlq -o {format} > out; redlq restore out --yes");
        server
            .shell(&script)
            .run()
            .exits(3)
            .complains("redlq export");
    }
    moves(&server, "export orders.dlq --archive copy.jsonl", 3, 0);
    server
        .redlq("triage copy.jsonl")
        .run()
        .exits(3)
        .complains("triage --archive copy.jsonl");
    server
        .shell("gzip copy.jsonl; redlq restore copy.jsonl.gz --yes")
        .run()
        .exits(3)
        .complains("unpack it with gunzip");
}

#[test]
fn an_archive_that_holds_nothing_of_what_was_asked_says_so() {
    let server = Server::start();
    Babel::stage(&server, 3);
    moves(&server, "export orders.dlq --archive copy.jsonl", 3, 0);
    server
        .redlq("triage --archive copy.jsonl other")
        .run()
        .complains("no entry of other");
    server
        .redlq("triage --archive empty.jsonl")
        .file("empty.jsonl", "")
        .run()
        .complains("is empty");
    server
        .redlq("export orders.dlq --archive -")
        .run()
        .exits(3)
        .complains("standard output");
}

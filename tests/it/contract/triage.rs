//! What triage shows of every container.

use serde_json::{Value, json};

use crate::support::{Container, DLQ, assert_has, column, entries, failed, items, summary};

#[test]
fn limit_keeps_the_newest_entries_while_jsonl_streams_all_oldest_first() {
    for container in Container::OF_DLQS {
        let server = container.stage_letters(2500);
        let id = |n| container.message_id(n);
        for (flags, shown) in [("", 10), ("--limit 3", 3), ("--limit 0", 0)] {
            let report = server
                .redlq(&format!("triage --json {flags}"))
                .arg(container.dlq())
                .run()
                .exits(0)
                .json();
            assert_has(
                &report,
                json!({"total": 2500, "matched": 2500, "causes": [{"count": 2500}]}),
            );
            assert_eq!(
                column(items(&report["entries"]), "message_id"),
                (0..2500).rev().take(shown).map(id).collect::<Value>()
            );
        }
        assert!(
            column(items(&entries(&server, container.dlq())), "message_id")
                == (0..2500).map(id).collect::<Value>()
        );
    }
}

#[test]
fn id_shows_one_entry_in_full() {
    let data = format!(
        r#"{{"note":"{}","last":"the-very-end"}}"#,
        "long ".repeat(400)
    );
    for container in Container::OF_DLQS {
        let server = container.stage_letters(0);
        container.append(
            &server,
            container.dlq(),
            vec![container.dead_with(99, &data)],
        );
        container.append(&server, container.dlq(), container.dead(0..20));
        let wanted = entries(&server, container.dlq())[0].clone();
        let triage = |id| server.redlq("triage").args([container.dlq(), "--id", id]);
        let id = wanted["id"].as_str().unwrap();
        assert_has(
            &triage(id).arg("--json").run().exits(0).json(),
            json!({"total": 21, "matched": 1, "entries": [wanted]}),
        );
        triage(id)
            .run()
            .exits(0)
            .prints("the-very-end")
            .prints(wanted["message_id"].as_str().unwrap());
        assert_has(
            &triage("1-1").arg("--json").run().exits(0).json(),
            json!({"matched": 0, "entries": []}),
        );
    }
}

#[test]
fn duplicates_share_source_handler_message_id_and_payload() {
    let with = |name: &str, value: Value| {
        let mut letter = failed(1, "boom");
        letter[name] = value;
        letter
    };
    let twins = [
        failed(1, "boom"),
        failed(1, "another error"),
        with("failed_at", json!(1)),
    ];
    let others = [
        with("payload", json!(2)),
        with("group", json!("g")),
        with("stream", json!("s")),
    ];
    let nameless = [
        with("original_id", json!("")),
        with("original_id", json!("")),
    ];
    for container in Container::OF_DLQS {
        let server = container.stage([&twins[..], &others, &nameless].concat());
        assert_eq!(summary(&server, DLQ)["duplicates"], 2);
        server
            .redlq("triage orders:dlq")
            .run()
            .exits(0)
            .prints("duplicate");
    }
}

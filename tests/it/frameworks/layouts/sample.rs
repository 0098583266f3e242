//! Every layout in `tests/captures/home-made*.jsonl`, beside its queue and some unrelated ones.

use serde_json::{Value, json};

use super::{found, inputs, paste};
use crate::support::{Fields, Server, listed, string, text, words, write};

const UNRELATED: &str = r#"RPUSH thumbnails '{"id":"t1","path":"a.png","width":64}';
    RPUSH recent:searches kettle mug; XADD clicks * page home user 7; XGROUP CREATE clicks stats 0"#;

fn add(server: &Server, key: &str, entry: &Value) {
    match entry.as_str() {
        Some(element) => server.rpush_all(key, [element]),
        None => {
            let fields: Vec<(String, String)> = serde_json::from_value(entry.clone()).unwrap();
            server.send(words("XADD").arg(key).arg("*").arg(fields))
        }
    }
}

/// A queue that is drained holds no message. If it is a list, it does not exist.
fn stage(server: &Server, case: &Value, is_drained: bool) -> String {
    let dlq = string(&case["dlq"]).to_owned();
    server.cmds(&format!("FLUSHALL; {UNRELATED}"));
    match case["score"].as_u64() {
        Some(score) => server.send(
            words("ZADD")
                .arg(&dlq)
                .arg(score)
                .arg(string(&case["entry"])),
        ),
        None => add(server, &dlq, &case["entry"]),
    }
    for command in case["also"].as_array().into_iter().flatten() {
        let command: Vec<String> = serde_json::from_value(command.clone()).unwrap();
        server.send::<()>(redis::Cmd::new().arg(command));
    }
    if case["dlq_has_idle_group"] == true {
        server.create_group(&dlq, "idle");
    }
    let Some(queue) = case["queue"].as_str() else {
        return dlq;
    };
    if case["replay"].is_array() {
        server.create_group(queue, "workers");
    }
    if !is_drained {
        if let Ok((id, fields)) =
            serde_json::from_value::<(String, Vec<(String, String)>)>(case["original"].clone())
        {
            server.send::<()>(words("XADD").arg(queue).arg(id).arg(fields));
        }
        add(server, queue, case.get("live").unwrap_or(&case["replay"]));
    }
    dlq
}

/// Text as the JSON that it holds, and fields as an object.
fn parsed(message: &Value) -> Value {
    match message {
        Value::String(text) => serde_json::from_str(text).unwrap_or_else(|_| message.clone()),
        _ => {
            let pairs = message.as_array().unwrap().iter();
            pairs
                .map(|pair| (pair[0].as_str().unwrap(), parsed(&pair[1])))
                .collect()
        }
    }
}

fn holds(whole: &Value, part: &Value) -> bool {
    match part.as_object() {
        Some(members) => members
            .iter()
            .all(|(name, value)| holds(&whole[name], value)),
        None => whole == part,
    }
}

fn messages(server: &Server, case: &Value) -> Vec<Value> {
    let Some(queue) = case["queue"].as_str() else {
        return Vec::new();
    };
    if !case["replay"].is_array() {
        return server
            .list(queue)
            .iter()
            .map(|element| json!(text(element)))
            .collect();
    }
    let pairs = |fields: Fields| {
        fields
            .iter()
            .map(|(name, value)| json!([text(name), text(value)]))
            .collect()
    };
    server.stream_fields(queue).into_iter().map(pairs).collect()
}

/// Whether the entry arrives when `act` is done. It must be either in its queue and fit to be
/// processed, or still in the DLQ.
fn arrives(server: &Server, case: &Value, act: impl FnOnce()) -> bool {
    let (before, dump) = (messages(server, case), server.dump());
    act();
    if server.dump() == dump {
        return false;
    }
    let mut added = messages(server, case);
    added.retain({
        let mut old = before.clone();
        move |message| {
            old.iter()
                .position(|known| known == message)
                .map(|at| old.remove(at))
                .is_none()
        }
    });
    assert_eq!(added.len(), 1, "moved to the wrong key: {case}");
    let message = parsed(&added[0]);
    assert!(
        holds(&message, &parsed(&case["replay"])),
        "moved in the wrong shape: {message} for {case}"
    );
    for (name, count) in case["spent"].as_object().into_iter().flatten() {
        assert_ne!(message[name], parsed(count), "its tries are spent: {case}");
    }
    true
}

fn is_read_rightly(server: &Server, case: &Value, dlq: &str) -> bool {
    let entry = listed(server, dlq).remove(0);
    case["want"]
        .as_object()
        .unwrap()
        .iter()
        .all(|(key, want)| match entry[key].as_str() {
            Some(time) if key == "failed_at" => time.replace(".000Z", "Z") == *want,
            _ => entry[key] == *want,
        })
}

/// Whether the suggested line sends the entry back. Neither it nor a bare redrive may move it wrongly.
fn is_sent_back(server: &Server, case: &Value, is_drained: bool) -> bool {
    let dlq = stage(server, case, is_drained);
    let mut code = 0;
    let has_arrived = arrives(server, case, || {
        code = write(server, &format!("redrive {dlq}")).code
    });
    assert_eq!(has_arrived, code == 0, "{case}");

    stage(server, case, is_drained);
    // No command reads a home-made sorted set.
    case["score"].is_null()
        && arrives(server, case, || {
            if let Some(output) = paste(server, &dlq) {
                output.exits(0);
            }
        })
}

/// The cases that are not found, not read rightly, and not sent back by the suggested line.
fn misses(file: &str) -> [Vec<String>; 3] {
    let server = Server::start();
    let mut misses = <[Vec<String>; 3]>::default();
    for case in inputs(file) {
        let dlq = stage(&server, &case, false);
        let outcomes = [
            found(&server) == [dlq.clone()],
            is_read_rightly(&server, &case, &dlq),
            is_sent_back(&server, &case, false),
        ];
        for (missed, is_right) in misses.iter_mut().zip(outcomes) {
            if !is_right {
                missed.push(case["case"].as_str().unwrap().into());
            }
        }
    }
    misses
}

#[test]
fn with_its_queue_drained_none_is_moved_wrongly() {
    let server = Server::start();
    for file in ["home-made", "home-made-more", "home-made-drained"] {
        for case in inputs(file) {
            let is_sent = is_sent_back(&server, &case, true);
            assert!(
                !is_sent || case["replay"].is_array(),
                "a list was created: {case}"
            );
        }
    }
}

/// In these, the dead letter is further from the message that its consumer needs.
#[test]
fn of_nine_harder_layouts_none_is_moved_wrongly() {
    let server = Server::start();
    let mut sent = Vec::new();
    for case in inputs("home-made-drained") {
        if is_sent_back(&server, &case, false) {
            sent.push(string(&case["case"]).to_owned());
        }
    }
    assert_eq!(
        sent,
        [
            "shared-stream-channel-without-prefix",
            "raw-payload-text-dlq-beside-incoming",
            "upper-case-suffix-count-named-retry"
        ]
    );
}

#[test]
fn nearly_all_are_found_read_and_sent_back_and_none_is_moved_wrongly() {
    let nested = "fields-array-inside-event";
    assert_eq!(
        misses("home-made"),
        [["key-is-http-status"], [nested], [nested]]
    );
}

/// These entries are shaped like what ten other public projects write.
#[test]
fn so_are_ten_more_layouts() {
    // The first wraps its message under a name that could be any field's. The second has only its shape
    // to show for its queue, which makes that a candidate and no more.
    assert_eq!(
        misses("home-made-more"),
        [
            vec![],
            vec!["wrapped-under-its-own-noun"],
            vec!["flat-with-original-msg-id"]
        ]
    );
}

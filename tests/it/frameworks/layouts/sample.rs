//! Every layout in `tests/captures/home-made*.jsonl`, beside its queue and some unrelated ones.

use serde_json::{Value, json};

use super::{found, inputs, paste};
use crate::support::{Server, listed, words, write};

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

fn stage(server: &Server, case: &Value) -> [String; 2] {
    let [dlq, queue] = ["dlq", "queue"].map(|key| case[key].as_str().unwrap().to_owned());
    server.cmds(&format!("FLUSHALL; {UNRELATED}"));
    add(server, &dlq, &case["entry"]);
    add(server, &queue, &case["replay"]);
    if case["replay"].is_array() {
        server.create_group(&queue, "workers");
    }
    if case["dlq_has_idle_group"] == true {
        server.create_group(&dlq, "idle");
    }
    [dlq, queue]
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

/// Whether the entry has arrived. It must be either in its queue and processable, or still in the DLQ.
fn has_arrived(server: &Server, case: &Value, [dlq, queue]: &[String; 2]) -> bool {
    if server.depth(dlq) == 1 {
        assert_eq!(server.depth(queue), 1, "{case}");
        return false;
    }
    assert_eq!(server.depth(queue), 2, "moved to the wrong key: {case}");
    let messages: Vec<Value> = if case["replay"].is_array() {
        let entries: Vec<(String, Vec<String>)> = server
            .send::<Vec<redis::Value>>(words("XRANGE").arg(queue).arg(&["-", "+"]))
            .into_iter()
            .map(|entry| redis::from_redis_value(entry).unwrap())
            .collect();
        entries
            .iter()
            .map(|(_, flat)| json!(flat.chunks(2).collect::<Vec<_>>()))
            .collect()
    } else {
        server
            .list(queue)
            .into_iter()
            .map(|element| json!(String::from_utf8(element).unwrap()))
            .collect()
    };
    for message in messages {
        assert!(
            holds(&parsed(&message), &parsed(&case["replay"])),
            "moved in the wrong shape: {message} for {case}"
        );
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

/// The cases that are not found, not read rightly, and not sent back by the suggested line.
fn misses(file: &str) -> [Vec<String>; 3] {
    let server = Server::start();
    let mut misses = <[Vec<String>; 3]>::default();
    for case in inputs(file) {
        let keys = stage(&server, &case);
        let is_found = found(&server) == keys[..1];
        let is_read = is_read_rightly(&server, &case, &keys[0]);
        if let Some(output) = paste(&server, &keys[0]) {
            output.exits(0);
        }
        let outcomes = [is_found, is_read, has_arrived(&server, &case, &keys)];
        for (missed, is_right) in misses.iter_mut().zip(outcomes) {
            if !is_right {
                missed.push(case["case"].as_str().unwrap().into());
            }
        }

        stage(&server, &case);
        let output = write(&server, &format!("redrive {}", keys[0]));
        assert_eq!(
            has_arrived(&server, &case, &keys),
            output.code == 0,
            "{output}"
        );
    }
    misses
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

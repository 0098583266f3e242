//! Every entry that the real SDKs wrote triages to the right values and re-drives to the right bytes.

use base64::prelude::{BASE64_STANDARD, Engine};
use regex::bytes::Regex;
use serde_json::{Value, json};

use crate::support::{
    Capture, Fields, Server, assert_has, assert_skipped, captures, redrive, text,
};

enum Redrive {
    /// Without its dead-letter metadata, and with every other byte as it was.
    Cleaned,
    Unchanged,
    /// Skipped as poison, and with `--include-poison` the bytes that first failed.
    Poison,
    /// Without the frame that its consumer could not read.
    Unframed,
    /// Whatever the flags, for a reason that holds this word.
    Skipped(&'static str),
}
use Redrive::*;

/// What triage shows of an eggai capture, beyond what its key says, and how it is re-driven.
fn eggai_case(case: &str) -> (Value, Redrive) {
    let order = json!({"type": "order.created", "data": {"order_id": "A-1", "qty": 2}});
    let spent = |payload: &Value| json!({"reason": "max_retries", "poison": false, "attempts": 3, "payload": payload});
    let poison = |payload: Value| {
        (
            json!({"reason": "poison", "poison": true, "payload": payload}),
            Poison,
        )
    };
    match case.split_once('/').unwrap().1 {
        "max_retries" | "shared" | "explicit_group" | "raw_json" | "channel_subscribe" => {
            (spent(&order), Cleaned)
        }
        "cloudevent" => (
            spent(&json!({"source": "/checkout", "data": {"city": "Köln"}})),
            Cleaned,
        ),
        "json_python" => (
            spent(&json!({"nan": "NaN", "inf": "Infinity", "city": "Köln 🥚"})),
            Cleaned,
        ),
        "legacy_json" => (json!({"headers": {"x-tenant": "münchen"}}), Cleaned),
        "hdr_nonascii_last" => (
            json!({"headers": {"x-tenant": "münche"}, "payload": order}),
            Cleaned,
        ),
        "redriven_failed_again" | "redriven_stale_provenance" => {
            (json!({"headers": {"bq-replay-bypass": "1"}}), Cleaned)
        }
        "hop2" => (
            json!({"attempts": 2, "metadata": {"_dlq_handler": "shop-on_hop2-1"}}),
            Unchanged,
        ),
        "spoofed" => (
            json!({"message_id": null, "metadata": {"_dlq_at": 12}, "payload": order}),
            Unchanged,
        ),
        "garbage" => poison(Value::Null),
        "list_body" => poison(json!([1, 2, 3])),
        "bad_retry_count" | "hdr_nonascii_mid" | "hdr_nonascii_split" => poison(order),
        "no_data_field" => poison(json!({"order_id": "A-3", "city": "Köln"})),
        "empty_data" | "raw_json_data_string" => {
            (json!({"reason": "poison", "poison": true}), Poison)
        }
        "retry_stream_entry" => (json!({"poison": false, "payload": order}), Skipped("--")),
        unknown => panic!("nothing is expected of {unknown}"),
    }
}

/// The source stream and handler that really failed.
fn eggai_origin(capture: &Capture) -> (&str, &str) {
    match capture.key.as_str() {
        "eggai.dlq" => ("eggai.shared", "shop-on_shared-1"),
        "wrong080.dlq" => ("wrong080.orders", "shop-h0-1"),
        "eggai.orders.eu.eggai.orders.eu-on_order-1.dlq" => {
            ("eggai.orders.eu", "eggai.orders.eu-on_order-1")
        }
        key => key.rsplit_once('.').unwrap().0.rsplit_once('.').unwrap(),
    }
}

fn babelqueue_case(case: &str) -> (Value, Redrive) {
    let failed = |payload| {
        json!({"format": "babelqueue", "reason": "failed", "error": "payment gateway timeout", "source": "orders",
               "type": "urn:babel:orders:created", "poison": false, "payload": payload})
    };
    let traceparent = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01";
    match case {
        "failed" => (failed(json!({"order_id": 1000})), Cleaned),
        "gdpr-field" => (failed(json!({"order_id": 8})), Cleaned),
        "failed-node" => (
            failed(json!({"esc": "café / <b> 😀", "obj": {}, "arr": []})),
            Cleaned,
        ),
        "failed-framed" => (
            json!({"attempts": 3, "headers": {"traceparent": traceparent}}),
            Cleaned,
        ),
        "unknown-urn" => (
            json!({"reason": "unknown_urn", "error": null, "attempts": 0}),
            Cleaned,
        ),
        "schema-v2-no-block" => (
            json!({"reason": null, "payload": {"id64": 9007199254740993_u64}}),
            Unchanged,
        ),
        "poison-raw" => (
            json!({"poison": true, "payload": "not json {", "raw_b64": "bm90IGpzb24gew=="}),
            Poison,
        ),
        "non-json-verbatim" => (
            json!({"poison": true, "payload": "not json {", "problem": "the element is not a JSON object"}),
            Poison,
        ),
        "poison-spliced-php-empty-data" => (
            json!({"poison": true, "exception": "BabelQueueError"}),
            Poison,
        ),
        "frame-with-outer-dead-letter" => (
            json!({"reason": "unknown_urn", "payload": {"order_id": 1000}}),
            Unframed,
        ),
        "poison-body-lost" | "go-blank-envelope" => (
            json!({"reason": "unknown_urn", "payload": null}),
            Skipped("payload"),
        ),
        "original-queue-mismatch" => (
            json!({"reason": "failed", "payload": {"order_id": 7}}),
            Skipped("--to"),
        ),
        "redriven-bypass" => (
            json!({"reason": null, "headers": {"bq-replay-bypass": "1"}}),
            Skipped("--"),
        ),
        "reserved" => (
            json!({"reason": null, "payload": {"order_id": 9}}),
            Skipped("--"),
        ),
        unknown => panic!("nothing is expected of {unknown}"),
    }
}

/// Loads the capture into an emptied server, checks that text shows it, and returns its JSON.
fn triage(server: &Server, capture: &Capture) -> Value {
    println!("capture {}", capture.case);
    capture.load(server);
    server.redlq("triage").arg(&capture.key).run().exits(0);
    let report = server
        .redlq("triage --json")
        .arg(&capture.key)
        .run()
        .exits(0)
        .json();
    assert_has(
        &report,
        json!({"total": 1, "entries": [{"dlq": capture.key}]}),
    );
    report["entries"][0].clone()
}

/// Re-drives the one entry in `dlq` as `how` says, and tells whether it went to `destination`.
fn moves(server: &Server, dlq: &str, destination: &str, how: &Redrive) -> bool {
    let flags = match how {
        Skipped(word) => {
            assert_skipped(server, dlq, "--include-poison", word);
            return false;
        }
        Poison => {
            assert_skipped(server, dlq, "", "--include-poison");
            "--include-poison"
        }
        _ => "",
    };
    let moved = json!({"moved": 1, "remaining": 0, "targets": [{"key": destination, "count": 1}]});
    assert_has(&redrive(server, dlq, flags).exits(0).json(), moved);
    assert_eq!(server.depth(dlq), 0);
    true
}

fn replace(bytes: &[u8], pattern: &str, with: &str) -> Vec<u8> {
    Regex::new(pattern)
        .unwrap()
        .replace_all(bytes, with.as_bytes())
        .into_owned()
}

#[test]
fn every_eggai_capture() {
    let server = Server::start();
    for capture in captures("eggai") {
        let (shown, how) = eggai_case(&capture.case);
        let (source, handler) = eggai_origin(&capture);
        let retry = format!("{source}.{handler}.retry");
        server.cmd("FLUSHALL");
        server.create_group(source, handler);
        server.create_group(&retry, &format!("{handler}-retry"));

        let entry = triage(&server, &capture);
        assert_has(&entry, shown);
        assert_has(&entry, json!({"format": "eggai", "id": capture.id}));
        assert!(!entry["payload"].to_string().contains("_dlq_"), "{entry}");
        if matches!(how, Cleaned | Poison) {
            assert_has(&entry, json!({"source": source, "handler": handler}));
        }
        if let (Poison, [(_, raw)]) = (&how, &capture.original[..]) {
            assert_has(&entry, json!({"raw_b64": BASE64_STANDARD.encode(raw)}));
        }

        if moves(&server, &capture.key, &retry, &how) {
            let clean = |(name, value): (_, Vec<u8>)| {
                (
                    name,
                    replace(&value, r#","(_retry_count|_dlq_\w+)":"[^"]*""#, ""),
                )
            };
            let expected: Fields = match how {
                Cleaned => capture.fields.into_iter().map(clean).collect(),
                Poison => capture.original,
                _ => capture.fields,
            };
            assert_eq!(server.stream_fields(&retry), [expected]);
        }
    }
}

#[test]
fn every_babelqueue_capture() {
    let server = Server::start();
    for capture in captures("babelqueue") {
        let (shown, how) = babelqueue_case(&capture.case);
        server.cmd("FLUSHALL");
        assert_has(&triage(&server, &capture), shown);

        let queue = capture.key.trim_end_matches(".dlq");
        if moves(&server, &capture.key, queue, &how) {
            let without_block = replace(&capture.element, r#",\\?"dead_letter\\?":\{[^}]*\}"#, "");
            let member = |name| {
                Some(
                    serde_json::from_slice::<Value>(&capture.element)
                        .ok()?
                        .get(name)?
                        .as_str()?
                        .into(),
                )
            };
            let expected: Vec<u8> = match how {
                Cleaned => replace(&without_block, r#"("attempts\\?":)\d+"#, "${1}0"),
                Poison => member("raw").unwrap_or(without_block),
                Unframed => member("body").unwrap(),
                _ => capture.element.clone(),
            };
            assert_eq!(
                server
                    .list(queue)
                    .iter()
                    .map(|element| text(element))
                    .collect::<Vec<_>>(),
                [text(&expected)]
            );
        }
    }
}

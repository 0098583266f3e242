//! Reading a DLQ: causes first, then entries.

use serde_json::{Value, json};

use crate::support::{Babel, Container, Eggai, Server, assert_has, column, entries, fields, items};

#[test]
fn an_entry_has_every_documented_key_and_unknown_values_are_null() {
    let server = Container::Stream.stage_letters(1);
    Babel::stage(&server, 1);
    let (eggai, babel) = (Eggai::new(0), Babel::new(0));
    assert_has(
        &entries(&server, Eggai::DLQ),
        json!([{
            "dlq": Eggai::DLQ, "id": server.stream(Eggai::DLQ)[0].id, "format": "eggai", "reason": "max_retries",
            "error": null, "exception": null, "source": Eggai::SOURCE, "handler": Eggai::HANDLER,
            "type": "order.created", "message_id": eggai.message_id, "attempts": 3,
            "failed_at": "2023-11-14T22:13:28.135Z", "poison": false,
            "headers": {"correlation_id": eggai.headers[0].1, "content-type": "application/json"},
            "metadata": {"_dlq_retries": "2", "_dlq_at": eggai.at},
            "payload": {"type": "order.created", "data": {"order_id": "A-0", "qty": 0}},
            "raw_b64": null, "problem": null,
        }]),
    );
    assert_has(
        &entries(&server, Babel::DLQ),
        json!([{
            "dlq": Babel::DLQ, "format": "babelqueue", "reason": "failed", "error": babel.error,
            "exception": "PaymentError", "source": "orders", "handler": null, "type": babel.job,
            "message_id": babel.message_id, "trace_id": babel.trace_id, "attempts": 3,
            "failed_at": "2023-11-14T22:13:28.135Z", "poison": false, "headers": {},
            "metadata": {"original_queue": "orders", "failed_at": babel.failed_at_ms},
            "payload": {"order_id": 0, "amount": 99.9, "currency": "USD"}, "raw_b64": null, "problem": null,
        }]),
    );
}

#[test]
fn causes_come_largest_first_and_after_the_entries() {
    let server = Server::start();
    let declined = |n| Babel {
        error: "card declined".into(),
        exception: "CardError".into(),
        ..Babel::new(n)
    };
    server.rpush_all(Babel::DLQ, (0..5).map(|n| declined(n).dead()));
    Babel::stage(&server, 15);

    let report = server
        .redlq("triage orders.dlq --json")
        .run()
        .exits(0)
        .json();
    assert_has(
        &report,
        json!({"total": 20, "matched": 20, "errors": [], "causes": [{"count": 15}, {"count": 5}]}),
    );
    assert_eq!(report["entries"][0]["cause"], report["causes"][0]["id"]);

    let text = server
        .redlq("triage orders.dlq")
        .run()
        .exits(0)
        .prints("75%")
        .prints("redlq redrive")
        .stdout;
    let places =
        ["currency", "payment gateway timeout", "card declined"].map(|words| text.rfind(words));
    assert!(places[0].is_some() && places.is_sorted(), "{text}");
}

#[test]
fn numbers_keep_their_spelling_and_what_json_lacks_becomes_text() {
    let server = Server::start();
    let exact = r#""id":393087288629462191,"big":123456789012345678901234567890,"p":1.10,"e":1E3"#;
    let data = format!(r#"{{{exact},"n":NaN,"i":-Infinity,"lone":"\ud800"}}"#);
    server.rpush_all(
        Babel::DLQ,
        [Babel {
            data,
            ..Babel::new(0)
        }
        .dead()],
    );
    let output = server
        .redlq("triage orders.dlq -o jsonl")
        .run()
        .exits(0)
        .prints(exact);
    assert_has(
        &output.jsonl()[0],
        json!({"payload": {"n": "NaN", "i": "-Infinity"}, "problem": null}),
    );
}

#[test]
fn any_other_entry_is_shown_as_it_is() {
    let server = Server::start();
    server.xadd("misc", "1-0", &fields(&[("colour", "teal"), ("size", "7")]));
    assert_has(
        &entries(&server, "misc"),
        json!([{"id": "1-0", "payload": {"colour": "teal"}, "reason": null}]),
    );
    server.rpush_all(
        "things",
        [&b"plain words"[..], b"[1,2]", b"\x00\xff\xfe\x01"],
    );
    let shown = json!([{"payload": "plain words"}, {"payload": [1, 2]}, {"payload": null, "raw_b64": "AP/+AQ=="}]);
    assert_has(&entries(&server, "things"), shown);
    server
        .redlq("triage things")
        .run()
        .exits(0)
        .prints("plain words")
        .prints("00 ff fe 01");
}

#[test]
fn an_entry_that_cannot_be_decoded_is_listed_with_its_problem_and_stops_no_other() {
    let server = Server::start();
    let whole = Eggai::new(0).dead().remove(0).1;
    let cut = [9, 17, 19, 60].map(|length| fields(&[("__data__", &whole[..length])]));
    server.xadd_all(Eggai::DLQ, cut.into_iter().chain([Eggai::new(1).dead()]));
    let problems = column(items(&entries(&server, Eggai::DLQ)), "problem");
    let stated: Vec<_> = problems
        .as_array()
        .unwrap()
        .iter()
        .map(Value::is_string)
        .collect();
    assert_eq!(stated, [true, true, true, true, false], "{problems}");
    server.redlq("triage").arg(Eggai::DLQ).run().exits(0);
}

#[test]
fn with_no_dlq_named_the_queue_variable_names_it() {
    let server = Container::List.stage_letters(2);
    assert_has(
        &server
            .redlq("triage --json")
            .env("QUEUE", "orders")
            .run()
            .exits(0)
            .json(),
        json!({"total": 2}),
    );
    server
        .redlq("redrive --yes")
        .env("QUEUE", "orders")
        .run()
        .exits(3);
}

#[test]
fn entries_stranded_by_the_sdks_own_redrive_are_pointed_out() {
    let server = Container::List.stage_letters(1);
    server
        .redlq("triage orders.dlq")
        .run()
        .exits(0)
        .never_says("processing");
    server.cmd("RPOPLPUSH orders.dlq orders.dlq:processing");
    server
        .redlq("triage orders.dlq")
        .run()
        .exits(0)
        .says("orders.dlq:processing");
}

#[test]
fn text_shows_local_time_and_json_shows_utc() {
    let server = Container::List.stage_letters(1);
    let triage = |flags| {
        server
            .redlq(&format!("triage orders.dlq {flags}"))
            .env("TZ", "JST-9")
            .run()
            .exits(0)
    };
    triage("").prints("07:13").prints("+09");
    triage("--json").prints("22:13:28");
}

//! Home-made layouts are read by the names of their fields, and lose only unmistakable metadata.

use serde_json::{Value, json};

use crate::support::{
    Container, DLQ, QUEUE, Server, assert_has, assert_same, exactly, fields, flat, listed, moves,
    write,
};

const AT: &str = "2023-11-14T22:13:20";

fn failed_at(entry: &Value) -> &str {
    &entry["failed_at"]
        .as_str()
        .unwrap_or_else(|| panic!("no time in {entry}"))[..AT.len()]
}

#[test]
fn metadata_beside_the_original_fields() {
    for container in Container::ALL {
        let server = container.stage([json!({
            "sku": "A-1", "original_stream": QUEUE, "original_id": "5-0", "error": "out of stock",
            "retry_count": 4, "failed_at": "2023-11-14T22:13:20Z", "original_group": "workers", "city": "Köln",
        })]);
        let entry = &listed(&server, DLQ)[0];
        assert_has(
            entry,
            json!({
                "format": "fields", "source": QUEUE, "message_id": "5-0", "error": "out of stock", "attempts": 4,
                "handler": "workers", "payload": exactly(json!({"sku": "A-1", "city": "Köln"})),
                "poison": false, "problem": null,
            }),
        );
        assert_eq!(failed_at(entry), AT);

        moves(&server, "redrive orders:dlq --create", 1, 0);
        let sent = json!({"sku": "A-1", "error": "out of stock", "retry_count": 0, "city": "Köln"});
        container.assert_holds(&server, QUEUE, [sent]);
    }
}

#[test]
fn a_message_wrapped_in_one_field_is_forwarded_wrapped() {
    for container in Container::ALL {
        let wrapped = r#"{"sku": "A-1", "qty": 2}"#;
        let server = container
            .stage([json!({"payload": wrapped, "dlq_reason": "boom", "source_stream": QUEUE})]);
        let expected = json!({"payload": exactly(json!({"sku": "A-1", "qty": 2})), "error": "boom", "source": QUEUE});
        assert_has(&listed(&server, DLQ)[0], expected);

        moves(&server, "redrive orders:dlq --create", 1, 0);
        container.assert_holds(&server, QUEUE, [json!({"payload": wrapped})]);
    }
}

#[test]
fn everything_in_one_json_field() {
    let dead = r#"{"original_stream":"orders","payload":{"p":1.10},"error":"boom","attempts":3,"failed_at":1700000000}"#;
    for name in ["data", "dead_letter", "json"] {
        let server = Container::Stream.stage([json!({name: dead})]);
        let entry = &listed(&server, DLQ)[0];
        let expected = json!({
            "format": "fields", "source": QUEUE, "error": "boom", "attempts": 3,
            "payload": exactly(json!({"p": 1.1})),
        });
        assert_has(entry, expected);
        assert_eq!(failed_at(entry), AT);

        moves(&server, "redrive orders:dlq", 0, 1).says("--unwrap payload");
        moves(&server, "redrive orders:dlq --to orders", 1, 0);
        let sent = json!({name: r#"{"payload":{"p":1.10},"error":"boom","attempts":0}"#});
        Container::Stream.assert_holds(&server, QUEUE, [sent]);
    }
}

#[test]
fn a_verbatim_copy_goes_back_as_it_is() {
    let server = Container::Stream.stage([]);
    let copy = fields(&[
        (&b"sku"[..], &b"A-1"[..]),
        (b"\xff\x00", b"\x80"),
        (b"sku", b""),
    ]);
    server.xadd(DLQ, "1700000000000-0", &copy);
    let entry = &listed(&server, DLQ)[0];
    assert_has(entry, json!({"error": null, "poison": false}));
    assert_eq!(failed_at(entry), AT, "the id gives the time");
    moves(&server, "redrive orders:dlq --create", 1, 0);
    assert_same(&server.stream_fields(QUEUE), &[copy]);

    let elements = [
        &br#"{ "sku" : "A-1", "p": 1.10 }"#[..],
        b"plain text",
        b"[1, 2]",
    ];
    server.rpush_all("mail:dlq", elements);
    moves(&server, "redrive mail:dlq --create", 3, 0);
    assert_eq!(server.list("mail"), elements);
}

#[test]
fn every_known_name_fills_its_role_however_it_is_spelled() {
    let roles = [
        (
            "source",
            json!("s"),
            "original_stream source_stream stream original_topic originalStream",
        ),
        (
            "message_id",
            json!("m"),
            "original_id original_message_id source_id stream_id original_stream_id",
        ),
        (
            "message_id",
            json!("m"),
            "original_msg_id source_message_id Original-ID _dlq_original_id",
        ),
        (
            "error",
            json!("e"),
            "error reason error_message error_text error_reason final_error",
        ),
        (
            "error",
            json!("e"),
            "failure_message ERROR dlqError dlq-reason errorMessage",
        ),
        (
            "attempts",
            json!(7),
            "retry_count attempt attempts retries deliveries dlq_RetryCount",
        ),
        (
            "payload",
            json!({"a": 1}),
            "payload data message event payload_json",
        ),
        ("handler", json!("h"), "group original_group"),
    ];
    let cases: Vec<_> = roles
        .iter()
        .flat_map(|(role, value, names)| names.split(' ').map(move |name| (*role, value, name)))
        .collect();
    for container in Container::ALL {
        let server = container.stage(
            cases
                .iter()
                .map(|(_, value, name)| json!({*name: value, "dlq_at": 1})),
        );
        let entries = listed(&server, DLQ);
        assert_eq!(entries.len(), cases.len());
        for (entry, (role, value, name)) in entries.iter().zip(&cases) {
            assert_eq!(&entry[role], *value, "{name} in a {container:?}");
        }
    }
}

#[test]
fn a_time_is_iso_text_or_epoch_seconds_or_milliseconds() {
    let times = [
        json!({"failed_at": "2023-11-14T23:13:20+01:00"}),
        json!({"failed_at": "2023-11-14T22:13:20.123456"}),
        json!({"failed_at": "2023-11-14 22:13:20+00:00"}),
        json!({"timestamp": 1_700_000_000}),
        json!({"timestamp": 1_700_000_000.25}),
        json!({"dlq_at": 1_700_000_000_000_i64}),
        json!({"failedAt": "1700000000"}),
    ];
    for container in Container::ALL {
        let entries = listed(&container.stage(times.clone()), DLQ);
        assert_eq!(
            entries.iter().map(failed_at).collect::<Vec<_>>(),
            [AT; 7],
            "{container:?}"
        );
    }
    let server = Server::start();
    server.cmd("XADD d 1700000000000-0 failed_at yesterday error boom");
    assert_eq!(
        failed_at(&listed(&server, "d")[0]),
        AT,
        "the id stands in for a time that is none"
    );
}

#[test]
fn names_that_may_be_the_applications_own_are_kept() {
    let own = json!({
        "error": "e", "reason": "r", "timestamp": "1", "source_id": "s", "stream_id": "t", "group": "g",
        "original_price": "9", "attempts": "many",
    });
    let mut dead = own.clone();
    for name in [
        "dlq_note",
        "DLQ-Host",
        "failed_at",
        "original_msg_id",
        "originalGroup",
    ] {
        dead[name] = json!("1");
    }
    for container in Container::ALL {
        let server = container.stage([dead.clone()]);
        moves(&server, "redrive orders:dlq --create", 1, 0);
        container.assert_holds(&server, QUEUE, [own.clone()]);
    }
}

#[test]
fn the_plan_lists_what_is_removed_reset_and_kept() {
    let server = Container::Stream
        .stage([json!({"sku": 1, "dlq_host": "a", "retries": 3, "error_text": "e"})]);
    let plan = server.redlq("redrive orders:dlq --dry-run").run().exits(0);
    plan.says("dlq_host").says("retries").says("error_text");
}

#[test]
fn keep_dead_letter_keeps_the_metadata_and_resets_the_budget() {
    for container in Container::ALL {
        let server = container.stage([json!({"sku": 1, "dlq_error": "boom", "attempts": 3})]);
        moves(
            &server,
            "redrive orders:dlq --create --keep-dead-letter",
            1,
            0,
        );
        container.assert_holds(
            &server,
            QUEUE,
            [json!({"sku": 1, "dlq_error": "boom", "attempts": 0})],
        );
    }
}

#[test]
fn each_dlq_suffix_names_the_destination() {
    let server = Server::start();
    server.create_group(QUEUE, "workers");
    let suffixes = [
        ":dlq",
        ".dlq",
        "-dlq",
        "_dlq",
        ":dead",
        ":dead_letter",
        ":dead-letter",
        ":DLQ",
        ":Dead",
    ];
    for suffix in suffixes {
        server.cmd(&format!("XADD orders{suffix} * sku A error boom"));
        moves(&server, &format!("redrive orders{suffix}"), 1, 0);
    }
    assert_eq!(server.depth(QUEUE), suffixes.len());
}

#[test]
fn the_source_field_routes_a_shared_dlq_and_is_not_trusted() {
    for container in Container::ALL {
        let server = Server::start();
        let from = |source: Value| json!({"sku": 1, "original_stream": source});
        container.add(&server, "mail", [json!({"sku": 0})]);
        server.cmd("SET counter 1");
        let stay = [
            json!("nowhere"),
            json!("failures"),
            json!("counter"),
            json!(""),
            json!(["mail"]),
        ]
        .map(from);
        container.add(
            &server,
            "failures",
            stay.iter().cloned().chain([from(json!("mail"))]),
        );

        moves(&server, "redrive failures", 1, 5);
        container.assert_holds(&server, "mail", [json!({"sku": 0}), json!({"sku": 1})]);
        container.assert_holds(&server, "failures", stay);
        assert_eq!(server.keys(), ["counter", "failures", "mail"]);
    }
}

#[test]
fn a_stream_whose_key_names_no_queue_is_a_shared_dlq() {
    let server = Server::start();
    server.create_group("mail", "workers");
    Container::Stream.add(
        &server,
        "app:dlq",
        [json!({"sku": 1, "original_stream": "mail"})],
    );
    moves(&server, "redrive app:dlq", 1, 0);
    Container::Stream.assert_holds(&server, "mail", [json!({"sku": 1})]);
}

#[test]
fn a_source_that_contradicts_the_key_or_none_at_all_needs_to() {
    let server = Container::Stream.stage([json!({"sku": 1, "original_stream": "mail"})]);
    server.create_group("mail", "workers");
    server.cmd("XADD failures * sku 2 error boom");
    for dlq in [DLQ, "failures"] {
        moves(&server, &format!("redrive {dlq}"), 0, 1).prints("--to");
        moves(&server, &format!("redrive {dlq} --to mail"), 1, 0);
    }
    assert_eq!((server.depth("mail"), server.depth(QUEUE)), (2, 0));
}

#[test]
fn field_maps_names_of_ones_own() {
    let map = "--field source=von --field error=fehler --field attempts=versuche --field payload=inhalt \
               --field message_id=nr --field handler=wer --field failed_at=wann";
    for container in Container::ALL {
        let server = Server::start();
        container.add(&server, "mail", [json!({"inhalt": 0})]);
        let dead = json!({
            "von": "mail", "fehler": "kaputt", "error": "the application's", "versuche": 3, "inhalt": {"a": 1},
            "nr": "m-1", "wer": "post", "wann": 1_700_000_000,
        });
        container.add(&server, "failures", [dead]);
        let entry = &listed(&server, &format!("failures {map}"))[0];
        let expected = json!({
            "source": "mail", "error": "kaputt", "attempts": 3, "payload": exactly(json!({"a": 1})),
            "message_id": "m-1", "handler": "post",
        });
        assert_has(entry, expected);
        assert_eq!(failed_at(entry), AT);

        moves(
            &server,
            &format!("redrive failures {map} --error kaputt"),
            1,
            0,
        );
        assert_has(
            &listed(&server, &format!("mail {map}"))[1],
            json!({"attempts": 0, "payload": exactly(json!({"a": 1}))}),
        );
    }
}

#[test]
fn bypass_adds_a_field_on_a_stream_and_is_refused_on_a_list() {
    let dead = json!({"sku": 1, "dlq_error": "boom"});
    let server = Container::Stream.stage([dead.clone()]);
    let report = moves(&server, "redrive orders:dlq --bypass", 1, 0).json();
    assert_ne!(
        report["warnings"],
        json!([]),
        "no SDK reads the marker here"
    );
    assert_same(
        &server.stream_fields(QUEUE),
        &[flat(&json!({"sku": 1, "bq-replay-bypass": 1}))],
    );

    let server = Container::List.stage([dead.clone()]);
    assert_ne!(
        write(&server, "redrive orders:dlq --bypass")
            .says("--bypass")
            .code,
        0
    );
    Container::List.assert_holds(&server, DLQ, [dead]);
}

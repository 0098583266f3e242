//! Errors that differ only in their varying parts are one cause; errors that call for different
//! fixes are not.

use std::collections::BTreeSet;

use serde_json::json;

use crate::support::{
    Babel, Container, DLQ, Server, cause_counts, column, failed, listed, summary,
};

fn causes_of<'a>(errors: impl Iterator<Item = &'a str>) -> Vec<String> {
    let server = Container::Stream.stage(errors.map(|error| failed(0, error)));
    listed(&server, DLQ)
        .iter()
        .map(|entry| entry["cause"].as_str().unwrap().to_owned())
        .collect()
}

/// The pairs for which being one cause is not `alike`.
fn misjudged<'a>(pairs: &[[&'a str; 2]], alike: bool) -> Vec<[&'a str; 2]> {
    let causes = causes_of(pairs.iter().flatten().copied());
    assert_eq!(causes.len(), pairs.len() * 2);
    let judged = pairs.iter().zip(causes.chunks(2));
    judged
        .filter(|(_, causes)| (causes[0] == causes[1]) != alike)
        .map(|(pair, _)| *pair)
        .collect()
}

#[test]
fn ids_numbers_times_and_addresses_do_not_make_a_new_cause() {
    let pairs = [
        ["order 7 not found", "order 1234567 not found"],
        ["order 404 not found", "order 500 not found"],
        ["order A-17 not found", "order A-90210 not found"],
        [
            "no such customer: cus_9s6XKzkNRiz8i3",
            "no such customer: cus_NffrFeUfNV2Hib",
        ],
        [
            "job 3f2b8c1e-9d4a-4f6b-8a2e-1c5d7e9f0a3b lost",
            "job ABCDEFAB-0000-4000-A000-ABCDEFABCDEF lost",
        ],
        [
            "job 01ARZ3NDEKTSV4RRFFQ69G5FAV lost",
            "job 01BX5ZZKBKACTAV9WEVGEMMVRZ lost",
        ],
        [
            "object 507f1f77bcf86cd799439011 is gone",
            "object e99a18c428cb38d5f260853a is gone",
        ],
        [
            "entry 1700000000000-0 is bad",
            "entry 1700000009999-12 is bad",
        ],
        ["timed out after 30s", "timed out after 1.5s"],
        ["timed out after 500ms", "timed out after 429ms"],
        ["timed out after 950ms", "timed out after 1m2.5s"],
        [
            "balance -12.50 is below 0",
            "balance 1,200.00 is below 5000",
        ],
        [
            "expired at 2023-11-14T22:13:20Z",
            "expired at 2024-01-02T03:04:05.678+01:00",
        ],
        [
            "expired at 2023-11-14 22:13:20",
            "expired at 2024-01-02 03:04:05.123456",
        ],
        [
            "retry after Tue, 14 Nov 2023 22:13:20 GMT",
            "retry after Wed, 03 Jan 2024 01:00:00 GMT",
        ],
        [
            "dial tcp 10.0.0.7:5432: refused",
            "dial tcp 192.168.100.200:5432: refused",
        ],
        [
            "read tcp 10.0.0.7:51234: reset",
            "read tcp 10.0.0.7:40001: reset",
        ],
        [
            "dial tcp [2001:db8::1]:443: refused",
            "dial tcp [fe80::a:b:c:d]:443: refused",
        ],
        [
            "mailbox ann@example.com is full",
            "mailbox bob.b+x@mail.example.org is full",
        ],
        [
            "<Order object at 0x7f3a2c1d9e50> is stale",
            "<Order object at 0xdeadbeef> is stale",
        ],
        [
            "GET https://api.example.com/orders/17?t=5 failed",
            "GET https://api.example.com/orders/9001?t=77 failed",
        ],
        ["HTTP 500 for request 81723", "HTTP 500 for request 12"],
        ["worker-7 lost its lease", "worker-12 lost its lease"],
        [
            "pod api-7d9f8b6c5-sxxnp is gone",
            "pod api-5c4b7f9d88-bs4lv is gone",
        ],
        [
            "open /tmp/tmpqgf_x1ab failed",
            "open /tmp/tmpxpxxfsvl failed",
        ],
        [
            "token Lbso-7hQ2xYwpK-ELGDNb expired",
            "token piPxHpYjpe-9aBcDe4_tU expired",
        ],
        ["1 row was locked", "25 rows was locked"],
        ["订单12345不存在", "订单678不存在"],
    ];
    assert_eq!(misjudged(&pairs, true), [[""; 2]; 0]);
}

#[test]
fn status_codes_and_different_words_do() {
    let pairs = [
        ["HTTP 429", "HTTP 500"],
        ["HTTP/1.1 502 from upstream", "HTTP/1.1 504 from upstream"],
        [
            "Request failed with status code 429",
            "Request failed with status code 500",
        ],
        [
            "upstream answered status=401",
            "upstream answered status=403",
        ],
        [r#"{"statusCode":429}"#, r#"{"statusCode":503}"#],
        ["500 Server Error for url", "503 Server Error for url"],
        ["[Errno 111] cannot connect", "[Errno 110] cannot connect"],
        ["SQLSTATE 23505", "SQLSTATE 40001"],
        ["ORA-00001 raised", "ORA-00060 raised"],
        ["exit code 1", "exit code 137"],
        ["KeyError: 'email'", "KeyError: 'amount'"],
        ["connection refused", "connection reset"],
        [
            "violates FK_Orders_Users_UserId",
            "violates FK_Orders_Items_ItemId",
        ],
        ["bad decade", "bad facade"],
        [
            "GET https://pay.example.com/v1 failed",
            "GET https://mail.example.com/v1 failed",
        ],
    ];
    assert_eq!(misjudged(&pairs, false), [[""; 2]; 0]);
}

#[test]
fn a_stack_trace_is_summed_up_by_its_telling_line() {
    let traces = [
        "Traceback (most recent call last):\n  File \"/app/FRAME.py\", line 3, in FRAME\n    FRAME()\nValueError: WHAT\n",
        "java.lang.IllegalStateException: WHAT\n\tat com.shop.FRAME.run(FRAME.java:41)\n\t... 12 more",
        "java.lang.RuntimeException: wrapped\n\tat a.FRAME(A.java:1)\nCaused by: java.io.IOException: WHAT\n\tat b.FRAME(B.java:2)",
        "TypeError: WHAT\r\n    at FRAME (/app/FRAME.js:10:5)\r\n    at async run (node:internal:95:5)",
        "panic: WHAT\n\ngoroutine 17 [running]:\nmain.FRAME(0xc000012345)\n\t/app/FRAME.go:12 +0x1d",
        "PDOException: WHAT in /app/Db.php:12\nStack trace:\n#0 /app/FRAME.php(3): FRAME()\n#1 {main}",
        "System.TimeoutException: WHAT\n   at Shop.FRAME.Run() in C:\\src\\FRAME.cs:line 9",
    ];
    for trace in traces {
        let errors = [
            ("no funds", "charge"),
            ("no funds", "refund"),
            ("bad card", "charge"),
        ]
        .map(|(what, frame)| failed(0, &trace.replace("WHAT", what).replace("FRAME", frame)));
        let server = Container::Stream.stage(errors.clone());
        assert_eq!(
            cause_counts(&summary(&server, DLQ)),
            json!([2, 1]),
            "{trace}"
        );
        let causes = server.redlq("triage orders:dlq --limit 0").run().exits(0);
        causes
            .prints("no funds")
            .prints("bad card")
            .never_says("charge");
        assert_eq!(
            column(&listed(&server, DLQ), "error"),
            column(&errors, "dlq_error"),
            "entries keep it all"
        );
    }
}

#[test]
fn source_type_reason_and_exception_each_part_causes() {
    let letters = [
        Babel::new(0),
        Babel {
            attempts: 9,
            failed_at_ms: 1,
            ..Babel::new(1)
        },
        Babel {
            queue: "mail".into(),
            ..Babel::new(2)
        },
        Babel {
            job: "urn:other".into(),
            ..Babel::new(3)
        },
        Babel {
            reason: "expired".into(),
            ..Babel::new(4)
        },
        Babel {
            exception: "OtherError".into(),
            ..Babel::new(5)
        },
    ];
    let server = Server::start();
    server.rpush_all("dead", letters.iter().map(Babel::dead));
    assert_eq!(
        cause_counts(&summary(&server, "dead")),
        json!([2, 1, 1, 1, 1])
    );
}

#[test]
fn a_cause_keeps_its_id_whatever_else_is_in_the_dlq() {
    let alone = causes_of(["order 1 not found"].into_iter());
    let among_others = causes_of(["HTTP 500", "disk full", "order 22 not found"].into_iter());
    assert_eq!(among_others[2], alone[0]);
    assert_eq!(among_others.iter().collect::<BTreeSet<_>>().len(), 3);
}

#[test]
fn group_by_counts_by_any_jq_value() {
    let tenants = ["acme", "zeta", "acme", "acme", "zeta"].map(|tenant| json!({"tenant": tenant}));
    let payloads = tenants.into_iter().chain([json!({})]);
    let server =
        Container::List.stage(payloads.map(|payload| json!({"payload": payload, "error": "boom"})));
    assert_eq!(
        cause_counts(&summary(&server, "orders:dlq --group-by .payload.tenant")),
        json!([3, 2, 1])
    );
    let text = server
        .redlq("triage orders:dlq --group-by '[.payload.tenant, .error]' --limit 0")
        .run();
    text.exits(0).prints("acme").prints("zeta");
}

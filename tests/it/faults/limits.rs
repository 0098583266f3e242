//! Past a limit an entry is still listed with its problem, in bounded memory, and can be purged.

use serde_json::{Value, json};

use crate::support::{
    Babel, Container, DLQ, Eggai, Fields, Output, QUEUE, Server, archived, assert_has, assert_same,
    cause_counts, contents, failed, fields, gzip, listed, moves, peak_memory, summary,
};

const MIB: usize = 1 << 20;

/// Runs `redlq LINE` in 256 MiB of address space.
#[track_caller]
fn capped(server: &Server, line: &str) -> Output {
    server
        .shell(&format!("ulimit -v 262144 && exec redlq {line}"))
        .run()
}

fn nested(depth: usize) -> String {
    "[".repeat(depth) + &"]".repeat(depth)
}

/// A zstd frame of run-length blocks, which asks for a window of `2^window_log` bytes.
fn zstd_bomb(window_log: u8, mebibytes: usize) -> Vec<u8> {
    let block = |last: u8| [0b010 | last, 0, 0x10, b' '];
    let header = [0x28, 0xb5, 0x2f, 0xfd, 0, (window_log - 10) << 3];
    [&header[..], &block(0).repeat(mebibytes * 8), &block(1)].concat()
}

fn in_a_field(payload: impl AsRef<[u8]>) -> Fields {
    fields(&[("payload", payload.as_ref()), ("dlq_error", b"boom")])
}

/// Every entry of the DLQ has a problem, stops no command, and survives a purge.
fn assert_listed_and_purged(server: &Server) {
    let before = contents(server, DLQ);
    let entries = capped(server, "triage orders:dlq -o jsonl")
        .exits(0)
        .jsonl();
    let problems: Vec<_> = entries
        .iter()
        .map(|entry| entry["problem"].is_string())
        .collect();
    assert_eq!(problems, vec![true; before.len()]);
    for flags in [
        "",
        "-o csv",
        "--json --where '.payload | tojson | length > 0' --group-by .payload",
    ] {
        capped(server, &format!("triage {DLQ} {flags}")).exits(0);
    }
    capped(server, "redrive orders:dlq --transform . --dedupe --yes").exits(1);
    capped(
        server,
        "purge orders:dlq --where .problem --archive a.jsonl --yes",
    )
    .exits(0);
    assert_eq!(server.depth(DLQ), 0);
    assert_same(&archived(server, "a.jsonl"), &before);
}

#[test]
fn decompression_bombs() {
    let server = Container::Stream.stage([]);
    let bombs = [
        gzip(&vec![b' '; 17 * MIB]),
        gzip(&vec![b' '; MIB]).repeat(1024),
        zstd_bomb(17, 4096),
        zstd_bomb(30, 4096),
    ];
    server.xadd_all(DLQ, bombs.map(in_a_field));
    assert_listed_and_purged(&server);
}

#[test]
fn documents_nested_100_000_deep() {
    let server = Container::Stream.stage([]);
    let deep = nested(100_000);
    let packed = [vec![0x91; 100_000], vec![1]].concat();
    server.xadd_all(
        DLQ,
        [deep.clone().into_bytes(), gzip(deep.as_bytes()), packed].map(in_a_field),
    );
    server.xadd(
        DLQ,
        "*",
        &Eggai {
            data: deep.clone(),
            ..Eggai::new(0)
        }
        .dead(),
    );
    assert_listed_and_purged(&server);

    let server = Server::start();
    let objects = r#"{"a":"#.repeat(100_000) + "1" + &"}".repeat(100_000);
    server.rpush_all(
        DLQ,
        [
            Babel {
                data: deep.clone(),
                ..Babel::new(0)
            }
            .dead(),
            deep.into(),
            objects.into(),
        ],
    );
    assert_listed_and_purged(&server);
}

#[test]
fn a_deep_document_inside_a_string_fails_only_the_program_that_parses_it() {
    let server = Container::Stream.stage([json!({"payload": {"inner": nested(100_000)}})]);
    capped(
        &server,
        "triage orders:dlq --where '.payload.inner | fromjson'",
    )
    .exits(0)
    .complains("nested");
}

#[test]
fn a_small_payload_that_is_huge_once_parsed() {
    let server = Container::Stream.stage([]);
    let zeros = format!("[{}0]", "0,".repeat(7 * MIB));
    let claims_billions = b"\xdd\xff\xff\xff\xff\xdd\xff\xff\xff\xff".to_vec();
    server.xadd_all(
        DLQ,
        [gzip(zeros.as_bytes()), claims_billions].map(in_a_field),
    );
    let report = capped(
        &server,
        "triage orders:dlq --limit 0 --json --where '.payload | length >= 0'",
    );
    assert_eq!(report.exits(0).json()["total"], 2);
}

#[test]
fn an_entry_of_too_many_fields() {
    let server = Container::Stream.stage([]);
    let wide = |count: usize| {
        (0..count)
            .map(|n| (format!("f{n}").into_bytes(), b"v".to_vec()))
            .collect()
    };
    server.xadd_all(DLQ, [2001, 3998, 10_000].map(wide));
    assert_listed_and_purged(&server);

    server.xadd(DLQ, "*", &wide(2000));
    moves(&server, "redrive orders:dlq", 1, 0);
    assert_same(&server.stream_fields(QUEUE), &[wide(2000)]);
}

#[test]
fn an_entry_of_too_many_bytes() {
    for container in Container::ALL {
        let server = container.stage([]);
        container.append(&server, DLQ, vec![in_a_field(vec![b'x'; 33 * MIB])]);
        let before = contents(&server, DLQ);
        assert!(listed(&server, "orders:dlq --timeout 60s")[0]["problem"].is_string());
        for (line, left) in [
            ("purge orders:dlq --all --archive a.jsonl", 0),
            ("restore a.jsonl", 1),
        ] {
            // Redis can only send an entry whole, so memory is a multiple of its size.
            let peak = peak_memory(&server, &format!("{line} --yes --timeout 60s"));
            assert!(peak <= 10 * 33, "{line} took {peak} MiB");
            assert_eq!(server.depth(DLQ), left);
        }
        assert_same(&contents(&server, DLQ), &before);
    }
}

#[test]
fn what_people_really_have_is_within_the_limits() {
    let server = Container::Stream.stage([]);
    let long = json!({"note": "x".repeat(2 * MIB)}).to_string();
    server.xadd_all(
        DLQ,
        [
            nested(100).into_bytes(),
            gzip(long.as_bytes()),
            long.into_bytes(),
        ]
        .map(in_a_field),
    );
    for entry in listed(&server, DLQ) {
        assert!(
            entry["problem"].is_null() && !entry["payload"].is_null(),
            "{}",
            entry["problem"]
        );
    }
    moves(&server, "redrive orders:dlq --to orders", 3, 0);
}

#[test]
fn past_the_limit_on_causes_every_entry_is_still_counted_and_selectable() {
    let word = |n: usize| {
        format!("{n:05}")
            .bytes()
            .map(|digit| char::from(digit - b'0' + b'k'))
            .collect::<String>()
    };
    let server =
        Container::Stream.stage((0..10_050).map(|n| failed(n, &format!("no {}", word(n)))));
    let report = summary(&server, "orders:dlq --limit 1");
    assert_has(&report, json!({"total": 10_050, "matched": 10_050}));
    assert!(cause_counts(&report).as_array().unwrap().len() <= 10_001);
    assert_ne!(report["warnings"], json!([]));

    let last: &Value = &report["entries"][0]["cause"];
    moves(
        &server,
        &format!("purge {DLQ} --cause {last} --no-archive"),
        1,
        0,
    );
}

//! Text from Redis reaches a terminal or a spreadsheet only as text.

use serde_json::json;

use crate::support::{
    Babel, Container, DLQ, Eggai, Server, babel_frame, fields, listed, poisoned, watermill,
};

/// A window title, a cleared screen in 7 and 8 bits, and ways to overwrite or reverse a line.
const HOSTILE: &str = "a\x1b]0;title\x07\x1b[2J\u{9b}2J\x08\x7f\u{202e}\rz";

#[track_caller]
fn assert_inert(server: &Server, line: &str) {
    let screen = server
        .redlq(&format!("{line} --color never"))
        .on_terminal()
        .wait()
        .stdout;
    assert!(
        screen.contains("title"),
        "{line} shows none of it:\n{screen}"
    );
    for live in [
        "\x1b]", "\x07", "\x1b[2J", "\u{9b}", "\x08", "\x7f", "\u{202e}", "\rz",
    ] {
        assert!(
            !screen.contains(live),
            "{line} lets {live:?} through:\n{screen:?}"
        );
    }
}

#[test]
fn escape_sequences_do_not_reach_the_terminal() {
    let h = || HOSTILE.to_owned();
    let home_made =
        json!({HOSTILE: HOSTILE, "error": HOSTILE, "group": HOSTILE, "original_id": HOSTILE});
    let server = Container::Stream.stage([
        home_made,
        json!({"payload": HOSTILE, "original_stream": HOSTILE}),
    ]);
    server.create_group(HOSTILE, HOSTILE);
    server.xadd(
        DLQ,
        "*",
        &watermill(
            HOSTILE,
            &poisoned(HOSTILE, HOSTILE, HOSTILE),
            HOSTILE.as_bytes(),
        ),
    );
    server.xadd(
        DLQ,
        "*",
        &Eggai {
            kind: h(),
            handler: h(),
            headers: vec![(h(), h())],
            ..Eggai::new(0)
        }
        .dead(),
    );
    server.xadd(
        DLQ,
        "*",
        &fields(&[
            ("payload", "{\"raw\":\"title\u{9b}\u{202e}\x7f\"}"),
            (&format!("dlq{HOSTILE}"), "1"),
        ]),
    );
    let babel = Babel {
        job: h(),
        trace_id: h(),
        reason: h(),
        exception: h(),
        queue: "mail".into(),
        ..Babel::new(0)
    };
    server.rpush_all(
        "mail.dlq",
        [babel_frame(json!({HOSTILE: HOSTILE}), &babel.dead())],
    );

    for entry in listed(&server, "orders:dlq mail.dlq") {
        assert_inert(
            &server,
            &format!("triage {} --id {}", entry["dlq"], entry["id"]),
        );
    }
    for flags in [
        "",
        "--group-by .error",
        "-o csv",
        "-o json",
        "-o jsonl",
        "--where 'error(.error)'",
    ] {
        assert_inert(&server, &format!("triage orders:dlq mail.dlq {flags}"));
    }
    assert_inert(&server, "redrive orders:dlq --dry-run --strip x");
    assert_inert(
        &server,
        "redrive orders:dlq --dry-run --transform 'error(tostring)'",
    );
    assert_inert(&server, "redrive orders:dlq --yes");
    assert_inert(&server, "redrive mail.dlq --yes");
}

#[test]
fn json_keeps_the_text_exactly() {
    let server = Container::Stream.stage([json!({"payload": HOSTILE, "error": HOSTILE})]);
    let entry = &listed(&server, DLQ)[0];
    assert_eq!(entry["error"], HOSTILE);
}

#[test]
fn no_csv_cell_becomes_a_formula() {
    let formulas = [
        "=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1+1", "\r=1+1", " =1+1", "\n=1+1", "x\",=1+1",
        HOSTILE,
    ];
    let letter = |text| json!({"payload": text, "error": text, "group": text, "stream": text, "original_id": text});
    let server = Server::start();
    Container::Stream.add(&server, "=dlq", formulas.map(letter));
    let csv = server
        .redlq("triage =dlq -o csv")
        .run()
        .exits(0)
        .prints("SUM(A1)")
        .stdout;
    assert!(!csv.contains(['\x1b', '\u{9b}']), "{csv:?}");
    let rows: Vec<_> = csv::Reader::from_reader(csv.as_bytes())
        .into_records()
        .map(Result::unwrap)
        .collect();
    assert_eq!(rows.len(), formulas.len());
    for cell in rows.iter().flatten() {
        assert!(
            !cell.trim_start().starts_with(['=', '+', '-', '@']) && !cell.starts_with(['\t', '\r']),
            "{cell:?}"
        );
    }
}

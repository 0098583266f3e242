//! What triage tells of a whole DLQ, or of several, as text, JSON and CSV.

use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use crate::support::{
    Babel, Container, DLQ, QUEUE, Server, assert_has, cause_counts, column, failed, listed,
    summary, timeouts,
};

#[test]
fn several_dlqs_are_summed_up_together() {
    let server = Container::Stream.stage(timeouts(3));
    Babel::stage(&server, 2);
    let report = summary(&server, "orders:dlq orders.dlq");
    assert_has(&report, json!({"total": 5, "matched": 5, "errors": []}));
    assert_eq!(cause_counts(&report), json!([3, 2]));
    let entries = listed(&server, "orders:dlq orders.dlq");
    assert_eq!(
        column(&entries, "dlq"),
        json!([DLQ, DLQ, DLQ, Babel::DLQ, Babel::DLQ])
    );
    assert_eq!(
        summary(&server, "orders:dlq orders:dlq")["total"],
        3,
        "a DLQ named twice is one"
    );
}

#[test]
fn one_bad_dlq_does_not_hide_the_others() {
    let server = Container::Stream.stage(timeouts(3));
    server.cmd("SET counter 1");
    let report = server
        .redlq("triage counter orders:dlq --json")
        .run()
        .exits(3)
        .json();
    assert_eq!(report["matched"], 3);
    assert!(report["errors"][0].as_str().unwrap().contains("counter"));
}

#[track_caller]
fn run_the_redrive_line(server: &Server, text: &str) {
    let text = text.replace("\\\n", " ");
    let line = text
        .lines()
        .find_map(|line| line.find("redlq redrive").map(|at| &line[at..]))
        .unwrap();
    server
        .shell(&format!("{} --yes", line.replace("--dry-run", "")))
        .run()
        .exits(0);
}

#[test]
fn the_printed_redrive_line_moves_the_largest_cause() {
    let server = Server::start();
    server.create_group("my orders", "workers");
    let letters = ["rare", "common", "common"].map(|error| json!({"sku": 1, "why": error}));
    Container::Stream.add(&server, "my orders:dlq", letters.clone());
    let text = server
        .redlq("triage 'my orders:dlq' --field error=why")
        .run()
        .exits(0)
        .prints("67%")
        .stdout;
    run_the_redrive_line(&server, &text);
    Container::Stream.assert_holds(&server, "my orders:dlq", letters[..1].to_vec());
}

#[test]
fn the_printed_redrive_line_keeps_to_the_selection() {
    let server = Container::Stream.stage(timeouts(5));
    let output = server
        .redlq("triage orders:dlq --where '.payload.n < 2'")
        .run()
        .exits(0);
    run_the_redrive_line(&server, &output.never_says("largest").stdout);
    assert_eq!(server.depth(QUEUE), 2);
}

#[test]
fn csv_has_a_row_for_every_selected_entry() {
    let errors = ["plain", "a, \"quoted\" one", "two\nlines", "支付失败 🥚"];
    let letters = (0..40).map(|n| failed(n, errors[n % 4]));
    let server = Container::Stream.stage(letters.chain([failed(40, "left out")]));
    let output = server
        .redlq("triage orders:dlq --where '.payload.n < 40' -o csv")
        .run()
        .exits(0);
    let mut reader = csv::Reader::from_reader(output.stdout.as_bytes());
    let header = reader.headers().unwrap().clone();
    let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 40);
    for (row, entry) in rows.iter().zip(listed(&server, DLQ)) {
        let cell = |name| &row[header.iter().position(|title| title == name).unwrap()];
        for name in ["dlq", "id", "cause", "error", "message_id", "failed_at"] {
            assert_eq!(
                cell(name),
                entry[name].as_str().unwrap().replace('\n', r"\n")
            );
        }
        assert_eq!(
            serde_json::from_str::<Value>(cell("payload")).unwrap(),
            entry["payload"]
        );
        assert_eq!(cell("exception"), "");
    }
    let nothing = server
        .redlq("triage orders:dlq --error absent -o csv")
        .run()
        .exits(0);
    assert_eq!(nothing.stdout.lines().count(), 1, "the header alone");
}

#[test]
fn text_fits_80_columns_with_wide_characters() {
    let server = Container::Stream.stage([]);
    for text in [
        "支付网关超时，请稍后重试",
        "🥚👩‍👩‍👧🇩🇪❤️ ",
        "e\u{301}",
        "unbroken",
        "tab\tbed ",
    ] {
        let long = text.repeat(30);
        let letter =
            json!({"payload": {"note": long}, "error": long, "group": long, "original_id": long});
        Container::Stream.add(&server, DLQ, [letter]);
    }
    let id = &server.stream(DLQ)[0].id;
    for line in [
        "triage orders:dlq",
        "triage orders:dlq --group-by .payload.note",
        &format!("triage orders:dlq --id {id}"),
        "redrive orders:dlq --dry-run --transform '.seen = true'",
        "purge orders:dlq --all --dry-run",
    ] {
        let screen = server
            .redlq(&format!("{line} --color never"))
            .on_terminal()
            .wait()
            .exits(0)
            .stdout;
        for row in screen.split(['\n', '\r']) {
            let row = anstream::adapter::strip_str(row).to_string();
            assert!(
                row.width() <= 80 && !row.contains('\t'),
                "{line}: {} columns in\n{row}",
                row.width()
            );
        }
    }
}

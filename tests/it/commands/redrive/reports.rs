//! What a redrive selects by reason, and how it reports its moves.

use serde_json::{Value, json};

use crate::support::{Babel, Container, Eggai, Server, assert_has, column, items, redrive};

#[test]
fn reason_moves_only_its_entries_and_the_rest_are_not_skips() {
    let server = Server::start();
    let letter = |n: usize| Babel {
        reason: ["failed", "unknown_urn", "expired"][n % 3].into(),
        ..Babel::new(n)
    };
    server.rpush_all(Babel::DLQ, (0..6).map(|n| letter(n).dead()));
    let report = redrive(&server, Babel::DLQ, "--reason failed --reason expired")
        .exits(0)
        .json();
    assert_has(&report, json!({"moved": 4, "skipped": 0, "remaining": 2}));
    assert_eq!(
        server.list(Babel::QUEUE),
        [0, 2, 3, 5].map(|n| letter(n).redriven())
    );
    assert_eq!(server.list(Babel::DLQ), [1, 4].map(|n| letter(n).dead()));
}

#[test]
fn jsonl_records_each_entry() {
    let server = Container::Stream.stage_letters(2);
    Container::Stream.append(&server, Eggai::DLQ, Container::Stream.junk(1));
    let ids = |key| {
        server
            .stream(key)
            .into_iter()
            .map(|entry| entry.id)
            .collect::<Vec<_>>()
    };
    let old = ids(Eggai::DLQ);
    let mut records = server
        .redlq("redrive --yes -o jsonl")
        .arg(Eggai::DLQ)
        .run()
        .exits(1)
        .jsonl();
    records.sort_by_key(|record| old.iter().position(|id| record["id"] == *id));
    let new = ids(Eggai::RETRY);
    let moved = |n: usize| {
        json!({"outcome": "moved", "id": old[n], "new_id": new[n], "message_id": Eggai::new(n).message_id,
               "destination": Eggai::RETRY})
    };
    assert_has(
        &records.into(),
        json!([moved(0), moved(1), {"outcome": "skipped", "id": old[2]}]),
    );

    Babel::stage(&server, 1);
    let records: Value = server
        .redlq("redrive orders.dlq --yes -o jsonl")
        .run()
        .exits(0)
        .jsonl()
        .into();
    assert_eq!(
        column(items(&records), "trace_id"),
        json!([Babel::new(0).trace_id])
    );
}

#[test]
fn text_lists_the_first_moves_and_then_totals() {
    let server = Container::List.stage_letters(321);
    let (first, last) = (Babel::new(0), Babel::new(320));
    let output = server.redlq("redrive orders.dlq --yes").run().exits(0);
    output
        .prints(&server.address())
        .prints(&first.job)
        .prints(&first.trace_id)
        .never_says(&last.trace_id)
        .prints("321");
}

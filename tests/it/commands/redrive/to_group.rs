//! `--to-group` counts what it made pending, and what nobody reclaims can be had back.

use crate::support::{DLQ, QUEUE, Server, audit, holdings, string, write};

/// The group `billing` has finished the entries `1-0` and `2-0`, and its consumer is alive.
fn stage(dead_letters: &str) -> Server {
    let server = Server::start();
    server.cmds(
        "XADD orders 1-0 sku a; XADD orders 2-0 sku b; XGROUP CREATE orders billing 0;
         XREADGROUP GROUP billing worker STREAMS orders >; XACK orders billing 1-0 2-0",
    );
    server.cmds(dead_letters);
    server
}

#[test]
fn two_dead_letters_of_one_original_count_as_one_move() {
    let server = stage(
        "XADD orders:dlq 5-0 sku a original_id 1-0; XADD orders:dlq 6-0 sku a original_id 1-0",
    );
    let output = write(&server, "redrive orders:dlq --to-group billing");
    let report = output.json();
    let count = |name: &str| report[name].as_u64().unwrap() as usize;
    assert_eq!(server.pending(QUEUE, "billing").len(), 1);
    assert_eq!(count("moved"), 1, "{output}");
    assert_eq!(count("skipped") + count("deduplicated"), 1, "{output}");
    assert_eq!(server.depth(DLQ), count("skipped"), "{output}");
    output.exits(count("skipped") as i32);
}

#[test]
fn audit_names_the_entries_that_nobody_reclaimed_and_its_remedy_gives_them_back() {
    let server = stage(
        "XADD orders:dlq 5-0 sku a original_id 1-0; XADD orders:dlq 6-0 sku b original_id 2-0",
    );
    write(&server, "redrive orders:dlq --to-group billing").exits(0);
    assert_eq!(server.read_group(QUEUE, "billing", "worker", 10), []);

    let report = audit(&server, QUEUE).exits(1);
    assert!(!report.json.to_string().contains("be working"), "{report}");
    let names_them = |text: String| {
        ["--to-group", "1-0", "2-0"]
            .iter()
            .all(|word| text.contains(word))
    };
    let finding = report
        .findings()
        .find(|finding| names_them(finding.to_string()));
    let finding = finding.unwrap_or_else(|| panic!("no finding names them in {report}"));
    server
        .shell(&format!("{} --yes", string(&finding["remedy"]["shell"])))
        .run()
        .exits(0);

    assert_eq!(holdings(&server, QUEUE, "billing"), [""; 0]);
    // They may be dead letters again, or new entries that a reader of `>` gets.
    let back = [
        server.stream(DLQ),
        server.read_group(QUEUE, "billing", "worker", 10),
    ]
    .concat();
    let skus: Vec<_> = back.iter().map(|entry| entry.get("sku").unwrap()).collect();
    assert_eq!(skus, [b"a", b"b"]);
}

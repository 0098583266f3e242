//! Short ways to run the commands, and to check what they report.

use serde_json::{Value, json};

use super::{Output, Server, assert_has, column, items, wait_until};

/// Every entry that `triage LINE` selects, oldest first.
#[track_caller]
pub fn listed(server: &Server, line: &str) -> Vec<Value> {
    server
        .redlq(&format!("triage {line} -o jsonl"))
        .run()
        .exits(0)
        .jsonl()
}

/// The report of `triage LINE`.
#[track_caller]
pub fn summary(server: &Server, line: &str) -> Value {
    server
        .redlq(&format!("triage {line} --json"))
        .run()
        .exits(0)
        .json()
}

/// Runs a writing command with consent given, and JSON for its report.
#[track_caller]
pub fn write(server: &Server, line: &str) -> Output {
    server.redlq(&format!("{line} --yes --json")).run()
}

/// Asserts that a writing command moves and skips this many, with the exit code that goes with it.
#[track_caller]
pub fn moves(server: &Server, line: &str, moved: usize, skipped: usize) -> Output {
    let output = write(server, line).exits((skipped > 0).into());
    assert_has(&output.json(), json!({"moved": moved, "skipped": skipped}));
    output
}

/// `redlq redrive DLQ FLAGS --yes --json`
#[track_caller]
pub fn redrive(server: &Server, dlq: &str, flags: &str) -> Output {
    server
        .redlq(&format!("redrive --yes --json {flags}"))
        .arg(dlq)
        .run()
}

/// Asserts that a redrive skips everything, for a reason that holds `word`, and writes nothing.
#[track_caller]
pub fn assert_skipped(server: &Server, dlq: &str, flags: &str, word: &str) {
    let before = server.dump();
    let report = redrive(server, dlq, flags).exits(1).json();
    assert_has(&report, json!({"moved": 0, "skipped": server.depth(dlq)}));
    let reasons = column(items(&report["skips"]), "reason")
        .to_string()
        .to_lowercase();
    assert!(reasons.contains(word), "no {word:?} in {reasons}");
    assert!(server.dump() == before, "a skip wrote something: {report}");
}

/// The most memory that a process has held so far, in MiB. It is 0 once the process has ended.
pub fn peak_memory_of(pid: u32) -> usize {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap_or_default();
    let kibibytes = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
    kibibytes.map_or(0, |number| number.parse::<usize>().unwrap() / 1024)
}

/// The most memory that `redlq LINE` held, in MiB.
pub fn peak_memory(server: &Server, line: &str) -> usize {
    let mut run = server.redlq(line).spawn();
    let mut peak = 0;
    wait_until(line, || {
        peak = peak.max(peak_memory_of(run.pid()));
        !run.is_running()
    });
    run.wait().exits(0);
    assert_ne!(peak, 0, "the memory of {line} was never read");
    peak
}

/// As [`listed`], for one DLQ and as one JSON array.
#[track_caller]
pub fn entries(server: &Server, dlq: &str) -> Value {
    server
        .redlq("triage -o jsonl")
        .arg(dlq)
        .run()
        .exits(0)
        .jsonl()
        .into()
}

//! A jq program that never ends, or fills the memory, meets a limit and obeys signals.

use crate::support::{Container, Redlq, Server, Signal, timeouts, wait_until};

/// The caps only keep a program that meets no limit of redlq's from taking the machine with it.
fn capped(server: &Server, line: &str) -> Redlq {
    server.shell(&format!(
        "ulimit -c 0; ulimit -v 4194304; ulimit -t 30; exec redlq {line}"
    ))
}

fn assert_meets_a_limit(line: &str) {
    let server = Container::Stream.stage(timeouts(3));
    let before = server.dump();
    let report = capped(&server, &format!("{line} --json"))
        .run()
        .exits(3)
        .json();
    assert!(report["errors"].to_string().contains("limit"), "{report}");
    assert!(server.dump() == before, "{line} wrote something");
}

#[test]
fn a_program_that_calls_itself_for_ever_meets_a_limit() {
    assert_meets_a_limit("triage orders:dlq --where 'def f: f; f'");
}

#[test]
fn a_program_that_recurses_ever_deeper_meets_a_limit() {
    assert_meets_a_limit("redrive orders:dlq --yes --transform 'def f: 1 + f; f'");
}

#[test]
fn a_program_that_gives_results_for_ever_meets_a_limit() {
    assert_meets_a_limit("purge orders:dlq --yes --where 'repeat(false)'");
}

#[test]
fn a_program_that_fills_the_memory_meets_a_limit() {
    assert_meets_a_limit("triage orders:dlq --where '[range(1e9)]'");
}

#[test]
fn one_huge_step_meets_a_limit() {
    for program in [
        r#""x" * 10000000000"#,
        "reduce range(2000000) as $n (1; [.]) | tojson",
        r#""x " * 2000000 | gsub(" "; "_")"#,
    ] {
        assert_meets_a_limit(&format!("triage orders:dlq --where '{program}'"));
    }
}

#[test]
fn a_program_that_runs_away_deep_in_a_long_dlq_ends_the_scan_there() {
    let server = Container::Stream.stage(timeouts(3000));
    let program = "def f: 1 + f; .payload.n as $n | [range(20)] | $n < 1500 or f";
    let line = format!("triage orders:dlq --where '{program}' --json");
    let report = capped(&server, &line).run().exits(3).json();
    assert!(report["errors"].to_string().contains("limit"), "{report}");
    assert_eq!(report["matched"], 1500);
}

#[test]
fn one_signal_stops_a_program_that_never_ends() {
    for (program, signal, code) in [
        ("repeat(false)", Signal::TERM, 143),
        ("def f: f; f", Signal::INT, 130),
    ] {
        let server = Container::Stream.stage(timeouts(3));
        let mut run = capped(&server, &format!("triage orders:dlq --where '{program}'")).spawn();
        wait_until("the entries to be read", || {
            server.info("cmdstat_xrange").is_some() || !run.is_running()
        });
        let output = run.stop(signal);
        // On a busy machine the limit can be reached before the signal is sent.
        if output.code == 3 {
            output.says("limit");
        } else {
            output.exits(code);
        }
    }
}

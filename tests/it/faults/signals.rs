//! SIGHUP stops a run as SIGTERM does, and no other signal costs it a reply.

use std::os::unix::process::CommandExt;

use serde_json::json;

use crate::support::{
    Container, DLQ, Distant, Output, Running, Signal, assert_each_once, assert_has, fill,
    numbers_archived, numbers_in, scripts, wait_until,
};

const COUNT: usize = 1500;

/// Waits until every thread is in one of `states`, with no signal left to take, or the run ends.
fn settle(run: &mut Running, states: &str) {
    let threads = format!("/proc/{}/task", run.pid());
    let is_settled = |line: &str| match line.split_once(":\t") {
        Some(("State", state)) => states.contains(&state[..1]),
        Some(("ShdPnd", mask)) => mask.trim_matches('0').is_empty(),
        _ => true,
    };
    wait_until("the run to settle", || {
        if !run.is_running() {
            return true;
        }
        std::fs::read_dir(&threads)
            .unwrap()
            .flatten()
            .all(|thread| {
                let status = std::fs::read_to_string(thread.path().join("status"));
                status.unwrap_or_default().lines().all(is_settled)
            })
    });
}

/// Purges a list, and calls `disturb` while the run awaits the reply to its first deletion.
fn purge(disturb: impl FnOnce(&mut Running)) -> Output {
    purge_with("redlq", disturb)
}

fn purge_with(program: &str, disturb: impl FnOnce(&mut Running)) -> Output {
    let Distant { server, proxy, url } = &Distant::start();
    fill(server, Container::List, DLQ, 0..COUNT);
    let tap = proxy.intercept(scripts);
    let line = "purge orders:dlq --all --archive a.jsonl --timeout 10m --yes --json";
    // The kernel discards Ctrl-Z in an orphaned process group, which that of the tests may be.
    let mut run = server
        .shell(&format!("exec {program} {line}"))
        .env("REDLQ_URL", url)
        .spawn_with(|command| {
            command.process_group(0);
        });
    let mut disturb = Some(disturb);
    while let Some(call) = tap.next(|| !run.is_running()) {
        call.execute();
        if let Some(disturb) = disturb.take_if(|_| server.depth(DLQ) < COUNT) {
            settle(&mut run, "S");
            disturb(&mut run);
            settle(&mut run, "S");
        }
    }
    let output = run.wait();
    assert!(output.code >= 0, "a signal killed {output}");
    let archived = numbers_archived(&server.folder().join("a.jsonl"));
    assert_eq!(output.json()["moved"], archived.len(), "{output}");
    assert_each_once(
        &[archived, numbers_in(server, DLQ)].concat(),
        0..COUNT,
        &output,
    );
    output
}

#[track_caller]
fn assert_undisturbed(output: Output) {
    let clean = json!({"moved": COUNT, "unconfirmed": 0, "warnings": [], "errors": []});
    assert_has(&output.exits(0).json(), clean);
}

#[test]
fn a_hangup_lets_the_batch_finish_and_reports_it() {
    let report = purge(|run| run.signal(Signal::HUP)).exits(129).json();
    assert_has(&report, json!({"exit_code": 129, "errors": []}));
    assert_ne!(report["remaining"], 0);
}

#[test]
fn a_run_under_nohup_outlasts_a_hangup() {
    assert_undisturbed(purge_with("nohup redlq", |run| run.signal(Signal::HUP)));
}

#[test]
fn suspending_and_resuming_costs_nothing() {
    for signal in [Signal::TSTP, Signal::STOP] {
        assert_undisturbed(purge(|run| {
            run.signal(signal);
            settle(run, "T");
            run.signal(Signal::CONT);
        }));
    }
}

#[test]
fn a_signal_that_does_not_ask_to_stop_costs_nothing() {
    for signal in [Signal::WINCH, Signal::XFSZ] {
        assert_undisturbed(purge(|run| run.signal(signal)));
    }
}

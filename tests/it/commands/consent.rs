//! The plan, the question, the progress bar, and stopping in mid-run.

use serde_json::json;

use crate::support::{Container, Eggai, Server, Signal, Terminal, assert_has, wait_until};

fn asked(server: &Server) -> Terminal {
    let terminal = server.redlq("redrive").arg(Eggai::DLQ).on_terminal();
    terminal.expect("[y/N]");
    terminal
}

#[test]
fn without_a_terminal_only_yes_max_or_id_is_consent() {
    let container = Container::Stream;
    let server = container.stage_letters(4);
    let redrive = |flags: &str| {
        server
            .redlq(&format!("redrive {} {flags}", Eggai::DLQ))
            .run()
    };
    redrive("").exits(3).complains("--yes");
    redrive("--reason max_retries").exits(3).complains("--yes");
    server
        .shell(&format!("echo y | redlq redrive {}", Eggai::DLQ))
        .run()
        .exits(3);
    redrive("--dry-run").exits(0).prints(Eggai::RETRY);
    container.assert_letters(&server, container.dead(0..4), vec![]);

    redrive("--max 1").exits(0);
    redrive(&format!("--id {}", server.stream(Eggai::DLQ)[0].id)).exits(0);
    redrive("--yes").exits(0);
    container.assert_letters(&server, vec![], container.redriven(0..4));
}

#[test]
fn a_terminal_is_shown_the_plan_and_yes_moves_no_more_than_it_showed() {
    let container = Container::Stream;
    let server = container.stage_letters(123);
    let mut terminal = asked(&server);
    for shown in [&server.address(), "123", Eggai::RETRY] {
        terminal.expect(shown);
    }
    assert_eq!(server.depth(Eggai::RETRY), 0);
    container.append(&server, Eggai::DLQ, container.dead([999]));
    terminal.type_in("y\n");
    terminal.wait().exits(0);
    container.assert_letters(&server, container.dead([999]), container.redriven(0..123));
}

#[test]
fn any_other_answer_moves_nothing_and_is_not_a_success() {
    let server = Container::Stream.stage_letters(2);
    let before = server.dump();
    for answer in ["n\n", "\n", "yellow\n", "\x04"] {
        let mut terminal = asked(&server);
        terminal.type_in(answer);
        assert_ne!(terminal.wait().code, 0, "{answer:?}");
    }
    let mut terminal = asked(&server);
    terminal.signal(Signal::INT);
    assert!([130, -2].contains(&terminal.wait().code));
    assert_eq!(server.dump(), before);
}

#[test]
fn progress_shows_on_a_terminal_and_nowhere_else() {
    let server = Container::List.stage_letters(77);
    let line = "redrive orders.dlq --yes --max-backlog 33 --watch";
    let mut terminal = server.redlq(line).arg("2m").on_terminal();
    terminal.expect("33/77");
    terminal.signal(Signal::INT);
    terminal.wait().exits(130);

    let piped = server.redlq(line).arg("300ms").run().exits(2);
    assert!(!piped.stderr.contains(['\r', '\x1b']), "{piped}");
}

#[test]
fn a_signal_lets_the_batch_finish_prints_the_result_and_exits_128_plus_its_number() {
    for (container, signal, code) in [
        (Container::Stream, Signal::INT, 130),
        (Container::List, Signal::TERM, 143),
    ] {
        let server = container.stage_letters(3000);
        // The backlog keeps the run from ending before the signal comes, however fast it is.
        let run = server
            .redlq("redrive --yes --json --max-backlog 2999 --watch 2m")
            .arg(container.dlq())
            .spawn();
        wait_until("the first batch", || {
            server.depth(container.destination()) > 0
        });
        let report = run.stop(signal).exits(code).json();
        let moved = server.depth(container.destination());
        assert_has(&report, json!({"moved": moved, "remaining": 3000 - moved}));
        container.assert_letters(
            &server,
            container.dead(moved..3000),
            container.redriven(0..moved),
        );
    }
}

//! A list can shift between the read of a page and its writes.

use redis::cmd;

use crate::support::{BACKLOG, Container, Proxy, Server, Signal, consume_all, scripts, wait_until};

#[test]
fn a_shift_among_identical_elements_hides_no_message() {
    let (container, twin) = (Container::List, Container::List.junk(1).remove(0));
    let server = container.stage_letters(0);
    let alternating = container
        .dead(0..1000)
        .into_iter()
        .flat_map(|letter| [letter, twin.clone()]);
    container.append(&server, container.dlq(), alternating.collect());
    let line = format!(
        "redrive --yes --reason failed --max-backlog {BACKLOG} --watch 2m {}",
        container.dlq()
    );
    let run = server.redlq(&line).spawn();
    wait_until("the backlog to fill", || {
        server.depth(container.destination()) == BACKLOG
    });

    server.cmd("LPOP orders.dlq 100");
    let (arrived, output) = consume_all(&server, container, run);
    output.exits(0).complains("another client changed");
    assert!(
        arrived == container.redriven(0..1000),
        "{} arrived",
        arrived.len()
    );
    assert!(container.read(&server, container.dlq()) == vec![twin; 900]);
}

#[test]
fn a_batch_that_went_stale_while_it_waited_keeps_its_turn() {
    let container = Container::List;
    let server = container.stage_letters(50_000);
    let run = server.redlq("redrive --yes --rate 2 orders.dlq").spawn();
    // A rival pops in every wait between two turns.
    wait_until("three moves", || {
        server.cmd("LPOP orders.dlq");
        server.depth(container.destination()) >= 3
    });
    assert!(server.depth(container.dlq()) > 0);
    run.stop(Signal::INT).exits(130);
}

#[test]
fn a_list_that_shifts_before_every_read_is_still_read_in_few_round_trips() {
    let proxy = Proxy::default();
    let (server, port) = proxy.front(|_| Server::start());
    let container = Container::List;
    // A small shift is followed exactly. One that outruns the search is admitted.
    for (shift, is_exact) in [(3, true), (600, false)] {
        server.cmd("FLUSHALL");
        container.append(&server, container.dlq(), container.dead(0..1000));
        // These are the pages after the first, and not the samples of one element.
        let reads = proxy
            .intercept(|words| words[0] == b"LRANGE" && words[2] != b"0" && words[2] != words[3]);
        let mut run = server
            .redlq(&format!(
                "triage orders.dlq --json --url redis://127.0.0.1:{port}"
            ))
            .spawn();
        let mut count = 0;
        while let Some(_held) = reads.next(|| !run.is_running()) {
            count += 1;
            assert!(count < 100, "it chases the list");
            let pushed: Vec<_> = (0..shift).map(|n| format!("{count}-{n}")).collect();
            server.send::<()>(cmd("LPUSH").arg(container.dlq()).arg(pushed));
        }
        let report = run.wait().exits(0).json();
        assert_eq!(
            report["warnings"]
                .to_string()
                .contains("another client changed"),
            !is_exact,
            "{shift}"
        );
        assert_eq!(
            report["causes"][0]["count"] == 1000 && report["causes"][1].is_null(),
            is_exact,
            "{shift}"
        );
    }
}

#[test]
fn a_purge_of_a_list_that_never_holds_still_gives_up_and_its_archive_holds_what_it_took() {
    let proxy = Proxy::default();
    let (server, port) = proxy.front(|_| Server::start());
    Container::List.append(&server, "orders.dlq", Container::List.dead(0..20));
    let writes = proxy.intercept(scripts);
    let line =
        format!("purge orders.dlq --all --archive a.jsonl --yes --url redis://127.0.0.1:{port}");
    let (mut run, mut tries) = (server.redlq(&line).spawn(), 0);
    while let Some(_held) = writes.next(|| !run.is_running()) {
        server.cmd("LMOVE orders.dlq orders.dlq RIGHT LEFT");
        tries += 1;
        assert!(tries < 2000, "it never gives up");
    }
    run.wait().exits(3).says("keeps changing");
    let archived = std::fs::read_to_string(server.folder().join("a.jsonl"))
        .unwrap()
        .lines()
        .count();
    assert_eq!(archived + server.depth("orders.dlq"), 20);
}

//! A DLQ can change between the read of a page and its writes.

use redis::cmd;

use super::queue::Queue;
use super::redrive;
use crate::production::proxy::{Proxy, scripts};
use crate::support::{Eggai, Fields, Output, Running, Server, Signal, wait_until};

const BACKLOG: usize = 200;

/// Finishes what the destination holds, and returns it.
fn consume(server: &Server, queue: Queue) -> Vec<Fields> {
    if queue == Queue::List {
        let popped: Option<Vec<Vec<u8>>> = server.send(cmd("LPOP").arg(queue.destination()).arg(BACKLOG));
        return popped.into_iter().flatten().map(|bytes| vec![(Vec::new(), bytes)]).collect();
    }
    let read = server.read_group(Eggai::RETRY, Eggai::RETRY_GROUP, "c", BACKLOG);
    server.pipeline(
        read.iter().map(|entry| cmd("XACK").arg(&[Eggai::RETRY, Eggai::RETRY_GROUP, &entry.id]).take()),
    );
    read.into_iter().map(|entry| entry.fields).collect()
}

fn consume_all(server: &Server, queue: Queue, mut run: Running) -> (Vec<Fields>, Output) {
    let mut arrived = Vec::new();
    wait_until("the run to end", || {
        let ended = !run.is_running();
        arrived.extend(consume(server, queue));
        ended
    });
    (arrived, run.wait())
}

fn delete(server: &Server, queue: Queue, entry: &Fields) {
    let deleted: u64 = match queue {
        Queue::List => server.send(cmd("LREM").arg(queue.dlq()).arg(1).arg(&entry[0].1)),
        Queue::Stream => {
            let found = server.stream(queue.dlq()).into_iter().find(|found| found.fields == *entry).unwrap();
            server.send(cmd("XDEL").arg(queue.dlq()).arg(found.id))
        }
    };
    assert_eq!(deleted, 1);
}

#[test]
fn entries_deleted_after_they_were_read_are_not_published_and_no_other_is_missed() {
    let gone = [400, 401, 700];
    for (queue, shifts_head) in Queue::BOTH.into_iter().flat_map(|queue| [(queue, false), (queue, true)]) {
        let (server, mut junk) = (queue.staged(0), queue.junk(3));
        queue.add(&server, queue.dlq(), [junk.clone(), queue.dead(0..1500)].concat());
        let line = format!("redrive --yes --max-backlog {BACKLOG} --watch 2m {}", queue.dlq());
        let run = server.redlq(&line).spawn();
        wait_until("the backlog to fill", || server.depth(queue.destination()) == BACKLOG);

        queue.dead(gone).iter().for_each(|entry| delete(&server, queue, entry));
        if shifts_head {
            delete(&server, queue, &junk.remove(0));
        }
        let (arrived, output) = consume_all(&server, queue, run);
        output.exits(1);
        assert!(arrived == queue.redriven((0..1500).filter(|order| !gone.contains(order))), "{queue:?}");
        assert!(queue.read(&server, queue.dlq()) == junk, "{queue:?}");
    }
}

#[test]
fn a_selection_and_a_limit_hold_across_many_pages() {
    for queue in Queue::BOTH {
        let server = queue.staged(3000);
        let order = queue.pick(".payload.data.order_id", ".payload.order_id");
        let flags = format!("--max 900 --max-backlog none --where '{order}|tostring|test(\"[05]$\")|not'");
        redrive(&server, queue.dlq(), &flags).exits(0);
        let (moved, kept): (Vec<_>, Vec<_>) = (0..3000).partition(|order| order % 5 != 0 && *order < 1125);
        queue.assert_holds(&server, queue.dead(kept), queue.redriven(moved));
    }
}

#[test]
fn a_shift_among_identical_elements_hides_no_message() {
    let (queue, twin) = (Queue::List, Queue::List.junk(1).remove(0));
    let server = queue.staged(0);
    let alternating = queue.dead(0..1000).into_iter().flat_map(|letter| [letter, twin.clone()]);
    queue.add(&server, queue.dlq(), alternating.collect());
    let line = format!("redrive --yes --reason failed --max-backlog {BACKLOG} --watch 2m {}", queue.dlq());
    let run = server.redlq(&line).spawn();
    wait_until("the backlog to fill", || server.depth(queue.destination()) == BACKLOG);

    server.cmd("LPOP orders.dlq 100");
    let (arrived, output) = consume_all(&server, queue, run);
    output.exits(0).complains("another client changed");
    assert!(arrived == queue.redriven(0..1000), "{} arrived", arrived.len());
    assert!(queue.read(&server, queue.dlq()) == vec![twin; 900]);
}

#[test]
fn a_batch_that_went_stale_while_it_waited_keeps_its_turn() {
    let queue = Queue::List;
    let server = queue.staged(50_000);
    let run = server.redlq("redrive --yes --rate 2 orders.dlq").spawn();
    // A rival pops in every wait between two turns.
    wait_until("three moves", || {
        server.cmd("LPOP orders.dlq");
        server.depth(queue.destination()) >= 3
    });
    assert!(server.depth(queue.dlq()) > 0);
    run.stop(Signal::INT).exits(130);
}

#[test]
fn a_list_that_shifts_before_every_read_is_still_read_in_few_round_trips() {
    let proxy = Proxy::default();
    let (server, port) = proxy.front(|_| Server::start());
    let queue = Queue::List;
    // A small shift is followed exactly. One that outruns the search is admitted.
    for (shift, is_exact) in [(3, true), (600, false)] {
        server.cmd("FLUSHALL");
        queue.add(&server, queue.dlq(), queue.dead(0..1000));
        let reads = proxy.intercept(|words| words[0] == b"LRANGE" && words[2] != b"0");
        let mut run =
            server.redlq(&format!("triage orders.dlq --json --url redis://127.0.0.1:{port}")).spawn();
        let mut count = 0;
        while let Some(_held) = reads.next(|| !run.is_running()) {
            count += 1;
            assert!(count < 100, "it chases the list");
            let pushed: Vec<_> = (0..shift).map(|n| format!("{count}-{n}")).collect();
            server.send::<()>(cmd("LPUSH").arg(queue.dlq()).arg(pushed));
        }
        let report = run.wait().exits(0).json();
        assert_eq!(report["warnings"].to_string().contains("another client changed"), !is_exact, "{shift}");
        assert_eq!(
            report["causes"][0]["count"] == 1000 && report["causes"][1].is_null(),
            is_exact,
            "{shift}"
        );
    }
}

#[test]
fn a_purge_of_a_list_that_never_holds_still_gives_up_and_its_archive_stays_empty() {
    let proxy = Proxy::default();
    let (server, port) = proxy.front(|_| Server::start());
    Queue::List.add(&server, "orders.dlq", Queue::List.dead(0..20));
    let writes = proxy.intercept(scripts);
    let line = format!("purge orders.dlq --all --archive a.jsonl --yes --url redis://127.0.0.1:{port}");
    let (mut run, mut tries) = (server.redlq(&line).spawn(), 0);
    while let Some(_held) = writes.next(|| !run.is_running()) {
        server.cmd("LMOVE orders.dlq orders.dlq RIGHT LEFT");
        tries += 1;
        assert!(tries < 2000, "it never gives up");
    }
    run.wait().exits(3).says("keeps changing");
    assert_eq!(std::fs::read(server.folder().join("a.jsonl")).unwrap().len(), 0);
    assert_eq!(server.depth("orders.dlq"), 20);
}

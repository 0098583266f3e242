//! Kills, rivals and refusals neither lose nor double a message.

use serde_json::json;

use super::queue::Queue;
use super::{assert_has, redrive};
use crate::support::{Eggai, Running, Server, Signal, wait_until};

fn start(server: &Server, queue: Queue) -> Running {
    server.redlq("redrive --yes --json --max-backlog none").arg(queue.dlq()).spawn()
}

/// Starts `at_once` redrives and kills them a random moment after the first has moved something,
/// over and over, until `kills` runs have died with work left. Then lets one finish.
pub fn survives_kills(queue: Queue, kills: usize, at_once: usize, seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    let server = queue.staged(0);
    let (mut added, mut killed) = (0, 0);
    while killed < kills {
        let fresh = 3000 - server.depth(queue.dlq());
        queue.add(&server, queue.dlq(), queue.dead(added..added + fresh));
        added += fresh;
        let runs: Vec<_> = (0..at_once).map(|_| start(&server, queue)).collect();
        wait_until("a move", || server.depth(queue.dlq()) < 3000);
        std::thread::sleep(std::time::Duration::from_micros(random.u64(..20_000)));
        let died = runs.into_iter().map(|run| run.stop(Signal::KILL)).filter(|run| run.code == -9).count();
        killed += if server.depth(queue.dlq()) > 0 { died } else { 0 };
        assert!(added < 10_000 * kills, "the runs end before they can be killed");
    }
    start(&server, queue).wait().exits(0);

    let (mut arrived, mut expected) = (queue.read(&server, queue.destination()), queue.redriven(0..added));
    if at_once > 1 {
        arrived.sort();
        expected.sort();
    }
    assert_eq!((arrived.len(), server.depth(queue.dlq())), (added, 0));
    assert!(arrived == expected, "as many arrived, but not the same");
}

#[test]
fn a_redrive_killed_at_random_and_run_again_delivers_each_message_once_and_in_order() {
    for queue in Queue::BOTH {
        survives_kills(queue, 8, 1, 1);
    }
}

#[test]
fn two_redrives_at_once_share_the_work() {
    for queue in Queue::BOTH {
        let server = queue.staged(5000);
        // Both runs read the same first batch, and their writes are then let go together.
        server.cmd("CLIENT PAUSE 100000 WRITE");
        let runs = [(); 2].map(|()| {
            server.redlq("redrive --yes --json --max-backlog none --timeout 2m").arg(queue.dlq()).spawn()
        });
        wait_until("both to write", || server.info("blocked_clients").unwrap() == "2");
        server.cmd("CLIENT UNPAUSE");
        let moved = runs.map(|run| run.wait().exits(0).json()["moved"].as_u64().unwrap());
        assert_eq!(moved[0] + moved[1], 5000);
        queue.assert_holds(&server, vec![], queue.redriven(0..5000));
    }
}

/// Asserts that a redrive exits 3 for a cause that holds `word`, and changes nothing.
#[track_caller]
fn assert_refused(server: &Server, queue: Queue, flags: &str, word: &str) {
    let before = server.dump();
    assert_has(&redrive(server, queue.dlq(), flags).exits(3).says(word).json(), json!({"moved": 0}));
    assert!(server.dump() == before, "{flags} wrote something");
}

#[test]
fn a_destination_of_the_wrong_type_leaves_the_dlq_as_it_was() {
    for queue in Queue::BOTH {
        let server = queue.staged(3);
        server.cmds(&format!("SET {} text; HSET table a b", queue.destination()));
        assert_refused(&server, queue, "", "string");
        assert_refused(&server, queue, "--dry-run", "string");
        assert_refused(&server, queue, "--to table --create", "hash");
    }
}

#[test]
fn a_denied_command_leaves_the_dlq_as_it_was() {
    for (queue, denied) in
        [(Queue::Stream, &["-xadd", "-xdel", "-xack"][..]), (Queue::List, &["-rpush", "-ltrim -lrem"])]
    {
        let server = queue.staged(3);
        if queue == Queue::Stream {
            server.create_group(Eggai::DLQ, "sink");
            server.read_group(Eggai::DLQ, "sink", "c", 3);
        }
        let mut rules: Vec<_> = denied.iter().map(|denied| format!("~* +@all {denied}")).collect();
        rules.extend(["~* +@read", "~* +@all -@scripting", "~*.dlq +@all"].map(String::from));
        for rules in rules {
            println!("{rules}");
            let url = server.user("limited", &rules);
            assert_refused(&server, queue, &format!("--take-unread --url {url}"), "ACL");
        }
    }
}

#[test]
fn a_command_denied_in_the_middle_of_a_list_move_doubles_nothing() {
    for denied in ["lset", "lrem", "ltrim", "lpop"] {
        let queue = Queue::List;
        let server = queue.staged(2);
        queue.add(&server, queue.dlq(), [queue.junk(1), queue.dead(2..4)].concat());
        let url = server.user("limited", &format!("~* +@all -{denied}"));
        redrive(&server, queue.dlq(), &format!("--url {url}"));
        redrive(&server, queue.dlq(), "").exits(1);
        queue.assert_holds(&server, queue.junk(1), queue.redriven(0..4));
    }
}

#[test]
fn a_full_server_leaves_the_dlq_as_it_was() {
    for queue in Queue::BOTH {
        let server = queue.staged(3);
        server.cmd("CONFIG SET maxmemory 1");
        assert_refused(&server, queue, "", "memory");
        server.redlq("triage").arg(queue.dlq()).run().exits(0);
        server.cmd("CONFIG SET maxmemory 0");
        redrive(&server, queue.dlq(), "").exits(0);
    }
}

#[test]
fn a_stream_that_can_take_no_more_ids_leaves_the_rest_in_the_dlq() {
    let server = Queue::Stream.staged(3);
    server.cmd(&format!("XSETID {} {}-{}", Eggai::RETRY, u64::MAX, u64::MAX - 1));
    redrive(&server, Eggai::DLQ, "").exits(3);
    let moved = server.depth(Eggai::RETRY);
    Queue::Stream.assert_holds(&server, Queue::Stream.dead(moved..3), Queue::Stream.redriven(0..moved));
}

//! Taking from the middle of a long live list.

use serde_json::json;

use super::support::{Framework, Queue};
use crate::support::{Server, moves, words, write};

/// Every other job is junk.
fn stage(server: &Server, count: usize, padding: usize) -> Queue<'_> {
    let job = |n: usize| {
        json!({"class": (["Keep", "Junk"][n % 2]), "args": [{"n": n}, "x".repeat(padding)], "jid": n.to_string(), "queue": "orders"}).to_string()
    };
    let pushes = (0..count).step_by(1_000).map(|first| {
        words("LPUSH queue:orders")
            .arg(Vec::from_iter((first..first + 1_000).map(job)))
            .clone()
    });
    server.pipeline(pushes);
    server.cmd("SADD queues orders");
    Queue::new(server, Framework::Sidekiq)
}

#[test]
fn what_stays_keeps_its_order_whether_or_not_the_list_is_rotated() {
    for flags in ["", "--reorder"] {
        let server = Server::start();
        let queue = stage(&server, 12_000, 0);
        moves(
            &server,
            &format!("purge orders --state waiting --type Junk {flags}"),
            6_000,
            0,
        );
        assert!(
            queue.waiting().into_iter().eq((0..12_000).step_by(2)),
            "with {flags:?}"
        );
    }
}

mod campaign {
    use super::*;

    #[test]
    fn a_purge_that_would_hold_the_server_needs_reorder() {
        let server = Server::start();
        let queue = stage(&server, 56_000, 8_000);
        let line = "purge orders --state waiting --type Junk --no-archive";
        write(&server, line)
            .exits(3)
            .says("ms a call")
            .says("--reorder");
        assert_eq!(server.depth(&queue.destination()), 56_000);
        moves(&server, &format!("{line} --reorder"), 28_000, 0);
    }
}

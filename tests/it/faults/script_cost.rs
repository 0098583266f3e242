//! What one script costs the server depends neither on the groups nor on the largest entry.

use redis::Value;

use crate::support::{Container, DLQ, QUEUE, Rig, Server, fields, fill, moves, set_policy, words};

/// At two or three microseconds each, this many commands block the server for about 50 ms.
const COMMANDS_IN_A_SCRIPT: usize = 20_000;

#[test]
fn expiry_on_a_stream_with_a_thousand_groups_is_done_in_cheap_scripts() {
    let rig = Rig::single();
    let server = &rig.site;
    set_policy(
        server,
        "[dead_letters.old]\n[queues.orders]\nttl = '1d'\nexpiry = 'old'\n",
    );
    fill(server, Container::Stream, QUEUE, 0..340);
    server.pipeline((0..1000).map(|n| words(&format!("XGROUP CREATE orders g{n} 0"))));

    // The server counts the commands that a script calls, too.
    let count = || {
        server
            .info("total_commands_processed")
            .unwrap()
            .parse::<usize>()
            .unwrap()
    };
    let mut run = rig.start("enforce --yes --json");
    while !run.is_over() {
        let before = count();
        run.execute();
        let cost = count() - before;
        assert!(
            cost <= COMMANDS_IN_A_SCRIPT,
            "one script called {cost} commands"
        );
        run.advance();
    }
    assert_eq!(run.finish().exits(0).json()["expired"], 340);
    assert_eq!((server.depth(QUEUE), server.depth("old")), (0, 340));
}

#[test]
fn a_huge_entry_at_the_head_of_the_destination_is_not_fetched_for_every_batch() {
    let server = Server::with("--slowlog-max-len 1000000");
    server.xadd(QUEUE, "1-0", &fields(&[("payload", vec![b'x'; 20 << 20])]));
    server.create_group(QUEUE, "workers");
    fill(&server, Container::Stream, DLQ, 0..3000);

    // The slow log also has the commands inside scripts, which no proxy sees.
    server.cmd("CONFIG SET slowlog-log-slower-than 0");
    moves(
        &server,
        "redrive orders:dlq --max-backlog none --timeout 1m",
        3000,
        0,
    );
    let mut fetches = 0;
    for row in server.query::<Vec<Vec<Value>>>("SLOWLOG GET 1000000") {
        let command: Vec<Vec<u8>> = redis::from_redis_value(row[3].clone()).unwrap();
        if command
            .join(&b' ')
            .eq_ignore_ascii_case(b"XINFO STREAM orders")
        {
            fetches += 1;
        }
    }
    assert!(
        fetches <= 3,
        "XINFO STREAM copied the entry {fetches} times"
    );
}

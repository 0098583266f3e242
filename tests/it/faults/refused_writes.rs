//! A write that the server refuses part way through a move loses and doubles nothing.

use crate::support::{Container, Eggai, redrive};

#[test]
fn a_command_denied_in_the_middle_of_a_list_move_doubles_nothing() {
    for denied in ["lset", "lrem", "ltrim", "lpop"] {
        let container = Container::List;
        let server = container.stage_letters(2);
        container.append(
            &server,
            container.dlq(),
            [container.junk(1), container.dead(2..4)].concat(),
        );
        let url = server.user("limited", &format!("~* +@all -{denied}"));
        redrive(&server, container.dlq(), &format!("--url {url}"));
        redrive(&server, container.dlq(), "").exits(1);
        container.assert_letters(&server, container.junk(1), container.redriven(0..4));
    }
}

#[test]
fn a_stream_that_can_take_no_more_ids_leaves_the_rest_in_the_dlq() {
    let server = Container::Stream.stage_letters(3);
    server.cmd(&format!(
        "XSETID {} {}-{}",
        Eggai::RETRY,
        u64::MAX,
        u64::MAX - 1
    ));
    redrive(&server, Eggai::DLQ, "").exits(3);
    let moved = server.depth(Eggai::RETRY);
    Container::Stream.assert_letters(
        &server,
        Container::Stream.dead(moved..3),
        Container::Stream.redriven(0..moved),
    );
}

//! What triage infers of a home-made DLQ can be declared, and such a DLQ may be a sorted set.

use crate::support::{Server, moves, set_policy, text};

#[test]
fn the_printed_table_makes_a_bare_redrive_do_what_the_suggested_line_would() {
    let server = Server::start();
    server.cmds(r#"RPUSH mail:pending '{"to":"c","subject":"s"}';
        LPUSH mail:dlq '{"job":{"to":"a","subject":"s"},"last_error":"bounced","failed_at":1798000001}'
        '{"job":{"to":"b","subject":"s"},"last_error":"bounced","failed_at":1798000002}'"#);
    let output = server.redlq("triage mail:dlq -o toml").run().exits(0);
    let table = "[dead_letters.\"mail:dlq\"]
fields = { payload = \"job\", error = \"last_error\", failed_at = \"failed_at\" }
oldest = \"right\"
to = \"mail:pending\"
unwrap = \"job\"
";
    assert_eq!(output.stdout, table);
    set_policy(&server, table);
    moves(&server, "redrive mail:dlq", 2, 0);
    assert_eq!(
        text(&server.list("mail:pending")[0]),
        r#"{"to":"b","subject":"s"}"#
    );
}

#[test]
fn a_sorted_set_is_read_from_whichever_end_is_its_oldest() {
    // Scores are tied in threes, and there are several pages of them.
    let message = |n: usize| format!(r#"{{"n":"{n:04}"}}"#);
    for (oldest, first) in [("left", 0..700), ("right", 300..1_000)] {
        let server = Server::start();
        server.rpush_all("q", [message(9_999)]);
        let add = |n| {
            redis::cmd("ZADD")
                .arg("q:dlq")
                .arg(n / 3)
                .arg(message(n))
                .take()
        };
        server.pipeline((0..1_000).map(add));
        moves(
            &server,
            &format!("redrive q:dlq --oldest {oldest} --max 700"),
            700,
            0,
        );
        let mut expected: Vec<_> = first.map(|n| message(n).into_bytes()).collect();
        if oldest == "right" {
            expected.reverse();
        }
        assert_eq!(server.list("q")[1..], expected);
    }
}

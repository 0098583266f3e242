//! A key or a field that only has the name of a framework's is the application's own.

use serde_json::json;

use crate::support::{Babel, Container, QUEUE, Server, moves, revived, timeouts};

const MAIL: &str = "myqueues:mail:dlq";
const NOTIFY: &str = "myqueues:mail:dlq:notify";
const ADDRESSES: [&[u8]; 4] = [b"ann", b"bob", b"cy", b"di"];

fn beside_a_list_of_people_to_notify() -> Server {
    let server = Server::start();
    Container::List.add(&server, MAIL, timeouts(3));
    server.rpush_all(NOTIFY, ADDRESSES);
    server
}

#[test]
fn redrive_of_a_home_made_list_with_queues_in_its_name_touches_no_notify_list() {
    let server = beside_a_list_of_people_to_notify();
    moves(&server, "redrive myqueues:mail:dlq --create", 3, 0);
    assert_eq!(server.list(NOTIFY), ADDRESSES);
    assert_eq!(server.keys(), ["myqueues:mail", NOTIFY]);
    Container::List.assert_holds(&server, "myqueues:mail", (0..3).map(revived));
}

#[test]
fn purge_and_restore_of_such_a_list_touch_no_notify_list() {
    let server = beside_a_list_of_people_to_notify();
    for line in [
        "purge myqueues:mail:dlq --all --archive a.jsonl",
        "restore a.jsonl",
    ] {
        moves(&server, line, 3, 0);
        assert_eq!(server.list(NOTIFY), ADDRESSES, "after {line}");
    }
}

#[test]
fn the_laravel_layout_is_known_under_another_key_prefix() {
    let server = Server::start();
    server.rpush_all("jobs:orders.dlq", (0..5).map(|n| Babel::new(n).dead()));
    server.rpush_all("jobs:orders.dlq:notify", ["1"; 5]);
    moves(&server, "redrive jobs:orders.dlq --max 3", 3, 0);
    assert_eq!(
        server.list("jobs:orders"),
        [0, 1, 2].map(|n| Babel::new(n).redriven())
    );
    assert_eq!(server.list("jobs:orders:notify"), [b"1"; 3]);
    assert_eq!(server.list("jobs:orders.dlq:notify"), [b"1"; 2]);
}

#[test]
fn without_a_sign_of_failure_no_count_is_reset() {
    for container in Container::ALL {
        let server = container.stage([
            json!({"driver": "ann", "deliveries": 14}),
            json!({"driver": "bob", "retry_count": 3}),
            json!({"driver": "cy", "attempts": 3}),
        ]);
        moves(&server, "redrive orders:dlq --create", 3, 0);
        let expected = [
            json!({"driver": "ann", "deliveries": 14}),
            json!({"driver": "bob", "retry_count": 3}),
            json!({"driver": "cy", "attempts": 3}),
        ];
        container.assert_holds(&server, QUEUE, expected);
    }
}

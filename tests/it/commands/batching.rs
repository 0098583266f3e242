//! Keys that share their round trips get the same answers as each gets on its own.

use serde_json::{Value, json};

use crate::support::{Babel, Container, Server, column, fill, items, play_on, set_policy};

const DLQS: [&str; 5] = ["few:dlq", "many:dlq", "log:dlq", "large:dlq", "none:dlq"];

/// Small and long, lists and streams, one that is too large to share a round trip, and one missing.
fn mixed_dlqs() -> Server {
    let server = Server::start();
    fill(&server, Container::List, "few:dlq", 0..3);
    fill(&server, Container::List, "many:dlq", 0..2_000);
    fill(&server, Container::Stream, "log:dlq", 0..40);
    let large = json!({"error": "timeout", "payload": "x".repeat(200_000)}).to_string();
    server.rpush_all("large:dlq", vec![large.into_bytes(); 3]);
    server
}

/// The rows of `part` for all the keys in one run, and in a run for each.
#[track_caller]
fn assert_same_rows(server: &Server, command: &str, flag: &str, part: &str) {
    let rows = |keys: &[&str]| {
        let named = Vec::from_iter(keys.iter().map(|key| format!("{flag} {key}")));
        let line = format!("{command} {} --json", named.join(" "));
        items(&server.redlq(&line).run().json()[part]).to_vec()
    };
    let mut together = rows(&DLQS);
    let mut alone = Vec::from_iter(DLQS.iter().flat_map(|key| rows(&[key])));
    together.sort_by_key(Value::to_string);
    alone.sort_by_key(Value::to_string);
    assert!(together.len() >= 4, "{together:?}");
    assert_eq!(together, alone);
}

#[test]
fn status_and_audit_say_the_same_of_one_key_as_of_many() {
    let server = mixed_dlqs();
    assert_same_rows(&server, "status", "", "queues");
    assert_same_rows(&server, "audit", "--dlq", "dlqs");
}

#[test]
fn enforce_does_the_same_for_one_queue_as_for_many() {
    let server = Server::start();
    let queues = [
        ("due", "ADD 3; G; READ 2; LATER"),
        ("idle", "G"),
        ("long", "ADD 1500; G; READ 1500; LATER"),
    ];
    let actions = |queues: &[(&str, &str)]| {
        let mut policy = "[dead_letters.dead]\n".to_owned();
        for (key, _) in queues {
            policy += &format!("[queues.{key}]\nmax_delivery_attempts = 1\ndead_letter = 'dead'\n");
        }
        set_policy(&server, &policy);
        let plan = server.redlq("enforce --dry-run --json").run().exits(0);
        items(&plan.json()["actions"]).to_vec()
    };
    for (key, script) in queues {
        play_on(&server, key, "g", script);
    }
    let alone = Vec::from_iter(queues.iter().flat_map(|queue| actions(&[*queue])));
    assert_eq!(column(&alone, "count"), json!([2, 1_500]));
    assert_eq!(actions(&queues), alone);
}

#[test]
fn a_redrive_routes_one_entry_as_it_does_many() {
    let server = Server::start();
    server.cmds("RPUSH q0 waiting; SET q2 text; XADD q3 * f v");
    let letter = |number: usize| Babel {
        queue: format!("q{number}"),
        ..Babel::new(number)
    };
    let outcomes = |dlq: &str| {
        let plan = server
            .redlq(&format!("redrive {dlq} --dry-run --json"))
            .run()
            .json();
        let targets = column(items(&plan["targets"]), "key");
        let skips = column(items(&plan["skips"]), "reason");
        [items(&targets), items(&skips)].concat()
    };
    let mut alone = Vec::new();
    for number in 0..4 {
        server.rpush_all("failures", [letter(number).dead()]);
        server.rpush_all("one", [letter(number).dead()]);
        alone.extend(outcomes("one"));
        server.cmd("DEL one");
    }
    let mut together = outcomes("failures");
    together.sort_by_key(Value::to_string);
    alone.sort_by_key(Value::to_string);
    assert_eq!((together.len(), &together), (4, &alone));
}

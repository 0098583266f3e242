//! A server under a policy file, and `enforce` checked against its own dry run.

use serde_json::Value;

use super::{Server, StreamEntry, play, text};

/// The queue `s` with every mechanism but expiry. An entry is due again after 20, 30, then 40 minutes.
pub const BACK_OFF: &str = r#"
[dead_letters.dead]

[queues.s]
redeliver = true
ack_timeout = "10m"
redelivery_delay = "10m"
redelivery_delay_multiplier = 2
max_redelivery_delay = "30m"
max_delivery_attempts = 5
dead_letter = "dead"
"#;

/// A server in the state that `script` describes, whose working folder holds `policy` as `redlq.toml`.
pub fn governed(policy: &str, script: &str) -> Server {
    let server = Server::start();
    set_policy(&server, policy);
    play(&server, script);
    server
}

pub fn set_policy(server: &Server, policy: &str) {
    std::fs::write(server.folder().join("redlq.toml"), policy).unwrap();
}

/// Runs `enforce` after a dry run, which must change nothing and predict it. Returns its report.
#[track_caller]
pub fn enforce(server: &Server, code: i32) -> Value {
    let state = || {
        (
            server.dump(),
            std::fs::read_dir(server.folder()).unwrap().count(),
        )
    };
    let before = state();
    let planned = server
        .redlq("enforce --dry-run --json")
        .run()
        .exits(code)
        .json();
    assert!(state() == before, "the dry run changed something");

    let done = server
        .redlq("enforce --yes --json")
        .run()
        .exits(code)
        .json();
    assert_eq!([&planned["dry_run"], &done["dry_run"]], [true, false]);
    for part in [
        "redelivered",
        "dead_lettered",
        "expired",
        "removed",
        "skipped",
        "actions",
        "skips",
    ] {
        assert_eq!(planned[part], done[part], "the dry run mispredicted {part}");
    }
    done
}

/// What `enforce` did, such as `redelivered 2, skipped 1`. Empty if it did nothing.
pub fn tally(report: &Value) -> String {
    let counts = [
        "redelivered",
        "dead_lettered",
        "expired",
        "removed",
        "skipped",
    ]
    .into_iter();
    let done = counts
        .filter(|name| report[name] != 0)
        .map(|name| format!("{name} {}", report[name]));
    done.collect::<Vec<_>>().join(", ")
}

#[track_caller]
pub fn field(entry: &StreamEntry, name: &str) -> String {
    text(
        entry
            .get(name)
            .unwrap_or_else(|| panic!("no {name} in {entry:?}")),
    )
}

/// One field of every entry of a stream.
#[track_caller]
pub fn field_values(server: &Server, key: &str, name: &str) -> Vec<String> {
    server
        .stream(key)
        .iter()
        .map(|entry| field(entry, name))
        .collect()
}

/// In one command, for a stream that a running `enforce` may create at any moment.
pub fn length(server: &Server, stream: &str) -> usize {
    server.query(&format!("XLEN {stream}"))
}

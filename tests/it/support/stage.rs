//! Puts a server into a known state, without waiting for time to pass.

use std::collections::HashSet;
use std::time::Duration;

use redis::Value;

use super::{Client, Server, words};

/// The start of a stream id that is past any `ttl`, in milliseconds.
pub const LONG_AGO: usize = 1_600_000_000_000;
pub const MINUTE: Duration = Duration::from_secs(60);
pub const HOUR: Duration = Duration::from_secs(3600);

/// A state with something for each repair to do, and an entry in flight.
pub const TROUBLE: &str = "ADD 4; G; LEAK 2; READ 3; TRIES 2-0 6; XDEL s 1-0; LATER; READ 1 live";

/// A new server in the state that `script` describes. See [`play`].
pub fn staged(script: &str) -> Server {
    let server = Server::start();
    play(&server, script);
    server
}

/// Runs Redis commands, parted by `;`, with this shorthand for the stream `s` and its group `g`:
///
/// | Step | Does |
/// |---|---|
/// | `ADD n` | adds the entries `1-0` to `n-0` |
/// | `OLD n` | adds n entries whose ids are times long ago. In any command, `@1` is the id of the first |
/// | `G` | makes the group, with its cursor at the start |
/// | `READ n [consumer]` | has the consumer, `c` by default, read n new entries |
/// | `TRIES id n` | has `c` claim the entry, as its nth delivery |
/// | `LEAK n` | adds n consumers that hold nothing |
/// | `LATER` | lets an hour pass for consumers and pending entries |
pub fn play(client: &Client, script: &str) {
    play_on(client, "s", "g", script);
}

/// As [`play`], for any stream and group. The words `s` and `g` stand for them in Redis commands too.
pub fn play_on(client: &Client, stream: &str, group: &str, script: &str) {
    let command = |line: &str| {
        let mut command = redis::Cmd::new();
        for word in shlex::split(line).unwrap() {
            let word = match word.strip_prefix('@') {
                Some(number) => format!("{LONG_AGO}-{number}"),
                None => word,
            };
            command.arg(match word.as_str() {
                "s" => stream,
                "g" => group,
                other => other,
            });
        }
        command
    };
    let one = |line: &str| client.send::<()>(&command(line));
    let many = |count: &str, line: fn(u32) -> String| {
        client.pipeline((1..=count.parse().unwrap()).map(|n| command(&line(n))));
    };
    for step in script.split(';') {
        match step.split_whitespace().collect::<Vec<_>>()[..] {
            [] => {}
            ["ADD", count] => many(count, |n| format!("XADD s {n}-0 n {n}")),
            ["OLD", count] => many(count, |n| format!("XADD s @{n} n {n}")),
            ["G"] => client.create_group(stream, group),
            ["READ", count] => one(&format!("XREADGROUP GROUP g c COUNT {count} STREAMS s >")),
            ["READ", count, name] => one(&format!(
                "XREADGROUP GROUP g {name} COUNT {count} STREAMS s >"
            )),
            ["TRIES", id, count] => one(&format!("XCLAIM s g c 0 {id} RETRYCOUNT {count} JUSTID")),
            ["LEAK", count] => many(count, |n| format!("XGROUP CREATECONSUMER s g leaked-{n}")),
            ["LATER"] => let_pass(client, stream, HOUR),
            _ => one(step),
        }
    }
}

/// Makes a stream's consumers and pending entries idle for `time` longer. Its ids stay as they are.
///
/// No command sets a consumer's idle time, and real waits would need thresholds so short that a busy
/// machine crosses them. So this moves the timestamps in the stream's DUMP back, and restores it.
pub fn let_pass(client: &Client, stream: &str, time: Duration) {
    fn timestamps(reply: &Value, found: &mut HashSet<i64>) {
        match reply {
            Value::Int(number @ 1_000_000_000_000..10_000_000_000_000) => {
                found.insert(*number);
            }
            Value::Array(items) => items.iter().for_each(|item| timestamps(item, found)),
            _ => {}
        }
    }
    let mut times = HashSet::new();
    timestamps(
        &client.send(
            words("XINFO STREAM")
                .arg(stream)
                .arg(&["FULL", "COUNT", "0"]),
        ),
        &mut times,
    );

    let entries = client.stream(stream);
    let mut dump: Vec<u8> = client.send(words("DUMP").arg(stream));
    dump.truncate(dump.len() - 8);
    for at in 0..dump.len() - 7 {
        let value = i64::from_le_bytes(dump[at..at + 8].try_into().unwrap());
        if times.contains(&value) {
            dump[at..at + 8].copy_from_slice(&(value - time.as_millis() as i64).to_le_bytes());
        }
    }
    dump.extend(crc64(&dump).to_le_bytes());
    client.send::<()>(words("RESTORE").arg(stream).arg(0).arg(dump).arg("REPLACE"));
    assert_eq!(
        client.stream(stream),
        entries,
        "an entry was mistaken for a timestamp"
    );
}

/// The checksum that ends a DUMP (CRC-64/Jones).
fn crc64(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |crc, byte| {
        (0..8).fold(crc ^ u64::from(*byte), |crc, _| {
            (crc >> 1) ^ ((crc & 1) * 0x95AC_9329_AC4B_C9B5)
        })
    })
}

/// The start of a stream id that is `age` old, in milliseconds.
pub fn ago(age: Duration) -> u128 {
    (std::time::UNIX_EPOCH.elapsed().unwrap() - age).as_millis()
}

/// Each pending entry as `id owner deliveries`.
pub fn holdings(client: &Client, stream: &str, group: &str) -> Vec<String> {
    let rows = client.pending(stream, group).into_iter();
    rows.map(|row| format!("{} {} {}", row.id, row.consumer, row.deliveries))
        .collect()
}

#[test]
fn letting_time_pass_changes_nothing_but_idle_times() {
    let server = staged("ADD 2; G; READ 2; TRIES 2-0 4; LATER; LATER");
    assert_eq!(holdings(&server, "s", "g"), ["1-0 c 1", "2-0 c 4"]);
    let consumers: Vec<std::collections::HashMap<String, Value>> =
        server.query("XINFO CONSUMERS s g");
    let Value::Int(consumer) = consumers[0]["idle"] else {
        panic!("{consumers:?}")
    };
    for idle_ms in [consumer, server.pending("s", "g")[0].idle_ms] {
        assert_eq!(idle_ms / 3_600_000, 2);
    }
}

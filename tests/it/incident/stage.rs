//! Home-made and Watermill dead letters, and short ways to run the commands on them.

use std::io::Write;

use serde_json::{Map, Value, json};

use crate::support::{Fields, Output, Server, fields, text, wait_until, words};

pub const QUEUE: &str = "orders";
pub const DLQ: &str = "orders:dlq";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    Stream,
    List,
}

impl Container {
    pub const BOTH: [Self; 2] = [Self::Stream, Self::List];

    /// A server where [`DLQ`] holds `records`, and [`QUEUE`] can take them back.
    pub fn stage(self, records: impl IntoIterator<Item = Value>) -> Server {
        let server = Server::start();
        if self == Self::Stream {
            server.create_group(QUEUE, "workers");
        }
        self.add(&server, DLQ, records);
        server
    }

    pub fn add(self, server: &Server, key: &str, records: impl IntoIterator<Item = Value>) {
        let entries = self.entries(records);
        match self {
            Self::Stream => drop(server.xadd_all(key, entries)),
            Self::List => server.rpush_all(key, entries.iter().map(|entry| &entry[0].1)),
        }
    }

    /// JSON objects as [`contents`] gives them: a field to a member, or the object as one element.
    pub fn entries(self, records: impl IntoIterator<Item = Value>) -> Vec<Fields> {
        let entry = |record: Value| match self {
            Self::Stream => flat(&record),
            Self::List => fields(&[("", record.to_string())]),
        };
        records.into_iter().map(entry).collect()
    }

    /// Asserts that `key` holds these records and no others, byte for byte and in order.
    #[track_caller]
    pub fn assert_holds(self, server: &Server, key: &str, records: impl IntoIterator<Item = Value>) {
        assert_same(&contents(server, key), &self.entries(records));
    }
}

/// A stream entry with a field for each member. Values that are not strings are written as JSON.
pub fn flat(record: &Value) -> Fields {
    let value = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let members = record.as_object().unwrap().iter();
    members.map(|(name, member)| (name.clone().into_bytes(), value(member).into_bytes())).collect()
}

/// A stream's entries, or a list's elements as entries of one nameless field.
pub fn contents(server: &Server, key: &str) -> Vec<Fields> {
    match server.send::<String>(words("TYPE").arg(key)).as_str() {
        "stream" => server.stream_fields(key),
        _ => server.list(key).iter().map(|element| fields(&[("", element)])).collect(),
    }
}

/// `assert_eq!` that shows the first difference as text.
#[track_caller]
pub fn assert_same(found: &[Fields], expected: &[Fields]) {
    let show = |entry: &Fields| {
        let pairs = entry.iter().map(|(name, value)| format!("{}={} ", name.escape_ascii(), text(value)));
        pairs.collect::<String>()
    };
    for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!(found == expected, "entry {index} is\n{:.600}\nnot\n{:.600}", show(found), show(expected));
    }
    assert_eq!(found.len(), expected.len(), "the number of entries");
}

/// Asserts that `found` has each member of `expected`, and may have more.
#[track_caller]
pub fn assert_has(found: &Value, expected: Value) {
    for (name, value) in expected.as_object().unwrap() {
        assert!(found.get(name) == Some(value), "{name} should be {value} in {:.2000}", found.to_string());
    }
}

/// A home-made dead letter for order `n`.
pub fn failed(n: usize, error: &str) -> Value {
    json!({"payload": {"n": n}, "dlq_error": error, "original_id": format!("1700000000000-{n}")})
}

/// Orders `0..count`, all dead of one cause.
pub fn timeouts(count: usize) -> impl Iterator<Item = Value> {
    (0..count).map(|n| failed(n, "timeout"))
}

/// What a plain re-drive makes of [`failed`].
pub fn revived(n: usize) -> Value {
    json!({"payload": {"n": n}})
}

pub fn watermill(uuid: &str, metadata: &[(&str, &str)], payload: &[u8]) -> Fields {
    let map: Map<_, _> = metadata.iter().map(|(name, value)| ((*name).to_owned(), json!(value))).collect();
    fields(&[
        ("_watermill_message_uuid", uuid.as_bytes()),
        ("metadata", &msgpack(&Value::Object(map))),
        ("payload", payload),
    ])
}

/// The metadata that Watermill's poison middleware adds.
pub fn poisoned<'a>(topic: &'a str, handler: &'a str, error: &'a str) -> Vec<(&'a str, &'a str)> {
    vec![
        ("reason_poisoned", error),
        ("topic_poisoned", topic),
        ("handler_poisoned", handler),
        ("subscriber_poisoned", "redisstream.Subscriber"),
    ]
}

pub fn msgpack(value: &Value) -> Vec<u8> {
    fn convert(value: &Value) -> rmpv::Value {
        match value {
            Value::Null => rmpv::Value::Nil,
            Value::Bool(flag) => (*flag).into(),
            Value::Number(number) => number.as_i64().unwrap().into(),
            Value::String(string) => string.as_str().into(),
            Value::Array(items) => rmpv::Value::Array(items.iter().map(convert).collect()),
            Value::Object(members) => rmpv::Value::Map(
                members.iter().map(|(name, member)| (name.as_str().into(), convert(member))).collect(),
            ),
        }
    }
    let mut bytes = Vec::new();
    rmpv::encode::write_value(&mut bytes, &convert(value)).unwrap();
    bytes
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn zstd(bytes: &[u8]) -> Vec<u8> {
    ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest)
}

/// Every entry that `triage LINE` selects, oldest first.
#[track_caller]
pub fn listed(server: &Server, line: &str) -> Vec<Value> {
    server.redlq(&format!("triage {line} -o jsonl")).run().exits(0).jsonl()
}

/// The report of `triage LINE`.
#[track_caller]
pub fn summary(server: &Server, line: &str) -> Value {
    server.redlq(&format!("triage {line} --json")).run().exits(0).json()
}

/// Runs a writing command with consent given, and JSON for its report.
#[track_caller]
pub fn write(server: &Server, line: &str) -> Output {
    server.redlq(&format!("{line} --yes --json")).run()
}

/// Asserts that a writing command moves and skips this many, with the exit code that goes with it.
#[track_caller]
pub fn moves(server: &Server, line: &str, moved: usize, skipped: usize) -> Output {
    let output = write(server, line).exits((skipped > 0).into());
    assert_has(&output.json(), json!({"moved": moved, "skipped": skipped}));
    output
}

/// One member of each object.
pub fn column<'a>(rows: impl IntoIterator<Item = &'a Value>, name: &str) -> Value {
    rows.into_iter().map(|row| row[name].clone()).collect()
}

/// The size of each cause in a triage report, in its order.
pub fn cause_counts(report: &Value) -> Value {
    column(report["causes"].as_array().unwrap(), "count")
}

/// The names in the working folder, sorted.
pub fn files(server: &Server) -> Vec<String> {
    let listing = std::fs::read_dir(server.folder()).unwrap();
    let mut names: Vec<_> = listing.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

pub fn read_file(server: &Server, name: &str) -> String {
    std::fs::read_to_string(server.folder().join(name)).unwrap()
}

/// What restoring `archive` to a fresh key gives.
#[track_caller]
pub fn archived(server: &Server, archive: &str) -> Vec<Fields> {
    server.cmd("DEL restored");
    write(server, &format!("restore {archive} --to restored")).exits(0);
    contents(server, "restored")
}

/// The most memory that `redlq LINE` held, in MiB.
pub fn peak_memory(server: &Server, line: &str) -> usize {
    let mut run = server.redlq(line).spawn();
    let mut peak = 0;
    wait_until(line, || {
        let status = std::fs::read_to_string(format!("/proc/{}/status", run.pid())).unwrap_or_default();
        let kibibytes =
            status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
        peak = kibibytes.map_or(peak, |number| number.parse::<usize>().unwrap() / 1024);
        !run.is_running()
    });
    run.wait().exits(0);
    assert_ne!(peak, 0, "the memory of {line} was never read");
    peak
}

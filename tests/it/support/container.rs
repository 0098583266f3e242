//! One face for every type of key that can hold dead letters, so that a behaviour is specified once.
//!
//! To add a container, add its variant and put it in [`Container::OF_DLQS`]. The compiler then points at
//! each `match` that needs an arm for it.

use redis::cmd;
use serde_json::Value;

use super::{Babel, DLQ, Eggai, Fields, QUEUE, Server, captures, fields, flat, text, words};

/// An entry of any container is given as [`Fields`]. A list element is one field without a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    Stream,
    List,
    /// Its messages came from a list, and go back to one.
    SortedSet,
}

impl Container {
    pub const ALL: [Self; 2] = [Self::Stream, Self::List];
    /// A sorted set can hold dead letters, but is no queue, and never holds the same bytes twice.
    pub const OF_DLQS: [Self; 3] = [Self::Stream, Self::List, Self::SortedSet];

    /// Adds `entries` at the end of `key`. A list takes the value of the first field of each.
    pub fn append(self, server: &Server, key: &str, entries: Vec<Fields>) {
        match self {
            Self::Stream => drop(server.xadd_all(key, entries)),
            Self::SortedSet if key.ends_with("dlq") => {
                let top: Vec<(Vec<u8>, usize)> =
                    server.send(words("ZRANGE").arg(key).arg(&["-1", "-1", "WITHSCORES"]));
                let scores = top.first().map_or(1, |(_, score)| score + 1)..;
                let add = |(entry, score): (&Fields, usize)| {
                    cmd("ZADD").arg(key).arg(score).arg(&entry[0].1).take()
                };
                server.pipeline(entries.iter().zip(scores).map(add));
            }
            Self::List | Self::SortedSet => {
                server.rpush_all(key, entries.iter().map(|entry| &entry[0].1))
            }
        }
    }

    pub fn read(self, server: &Server, key: &str) -> Vec<Fields> {
        match self {
            Self::Stream => server.stream_fields(key),
            Self::SortedSet if server.send::<String>(cmd("TYPE").arg(key)) == "zset" => {
                let members: Vec<Vec<u8>> = server.send(cmd("ZRANGE").arg(key).arg(0).arg(-1));
                members.into_iter().map(element).collect()
            }
            Self::List | Self::SortedSet => server.list(key).into_iter().map(element).collect(),
        }
    }

    /// ACL rules, each of which denies something that a move needs.
    pub fn denials(self) -> &'static [&'static str] {
        match self {
            Self::Stream => &["-xadd", "-xdel", "-xack"],
            Self::List => &["-rpush", "-ltrim -lrem"],
            Self::SortedSet => &["-rpush", "-zrem"],
        }
    }

    /// What redlq says when nobody consumes from such a destination.
    pub fn words_for_a_stall(self) -> &'static str {
        match self {
            Self::Stream => "nothing was consumed",
            Self::List | Self::SortedSet => "has not shrunk",
        }
    }

    /// How many of `consumed` finished entries still count in the length of their key.
    pub fn still_held(self, consumed: usize) -> usize {
        match self {
            Self::Stream => consumed,
            Self::List | Self::SortedSet => 0,
        }
    }
}

/// These methods work with home-made dead letters, which are given as JSON objects.
impl Container {
    /// A server where [`DLQ`] holds `records`, and [`QUEUE`] can take them back.
    pub fn stage(self, records: impl IntoIterator<Item = Value>) -> Server {
        let server = Server::start();
        match self {
            Self::Stream => server.create_group(QUEUE, "workers"),
            Self::List | Self::SortedSet => {}
        }
        self.add(&server, DLQ, records);
        server
    }

    pub fn add(self, server: &Server, key: &str, records: impl IntoIterator<Item = Value>) {
        self.append(server, key, self.entries(records));
    }

    /// JSON objects as [`contents`] gives them: a field to a member, or the object as one element.
    pub fn entries(self, records: impl IntoIterator<Item = Value>) -> Vec<Fields> {
        let entry = |record: Value| match self {
            Self::Stream => flat(&record),
            Self::List | Self::SortedSet => element(record.to_string().into_bytes()),
        };
        records.into_iter().map(entry).collect()
    }

    /// Asserts that `key` holds these records and no others, byte for byte and in order.
    #[track_caller]
    pub fn assert_holds(
        self,
        server: &Server,
        key: &str,
        records: impl IntoIterator<Item = Value>,
    ) {
        assert_same(&contents(server, key), &self.entries(records));
    }
}

/// These methods work with the dead letters of an SDK: eggai's in a stream, and BabelQueue's in a list.
impl Container {
    /// A new server, with orders `0..count` in the DLQ.
    pub fn stage_letters(self, count: usize) -> Server {
        let server = Server::start();
        match self {
            Self::Stream => Eggai::new(0).create_streams(&server),
            Self::List | Self::SortedSet => {}
        }
        self.append(&server, self.dlq(), self.dead(0..count));
        server
    }

    pub fn dlq(self) -> &'static str {
        match self {
            Self::Stream => Eggai::DLQ,
            Self::List | Self::SortedSet => Babel::DLQ,
        }
    }

    pub fn destination(self) -> &'static str {
        match self {
            Self::Stream => Eggai::RETRY,
            Self::List | Self::SortedSet => Babel::QUEUE,
        }
    }

    /// Every key on the server once the whole DLQ has been re-driven, sorted.
    pub fn keys_after_a_redrive(self) -> &'static [&'static str] {
        match self {
            Self::Stream => &[Eggai::SOURCE, Eggai::DLQ, Eggai::RETRY],
            Self::List | Self::SortedSet => &[Babel::QUEUE],
        }
    }

    pub fn dead(self, orders: impl IntoIterator<Item = usize>) -> Vec<Fields> {
        let dead = |order| match self {
            Self::Stream => Eggai::new(order).dead(),
            Self::List | Self::SortedSet => element(Babel::new(order).dead()),
        };
        orders.into_iter().map(dead).collect()
    }

    /// A dead letter whose payload is the JSON text `data`.
    pub fn dead_with(self, order: usize, data: &str) -> Fields {
        match self {
            Self::Stream => Eggai {
                data: data.into(),
                ..Eggai::new(order)
            }
            .dead(),
            Self::List | Self::SortedSet => element(
                Babel {
                    data: data.into(),
                    ..Babel::new(order)
                }
                .dead(),
            ),
        }
    }

    pub fn redriven(self, orders: impl IntoIterator<Item = usize>) -> Vec<Fields> {
        let redriven = |order| match self {
            Self::Stream => Eggai::new(order).redriven(),
            Self::List | Self::SortedSet => element(Babel::new(order).redriven()),
        };
        orders.into_iter().map(redriven).collect()
    }

    /// Entries that no SDK could read.
    pub fn junk(self, count: usize) -> Vec<Fields> {
        let junk = |n| {
            let bytes = [b"\x00\xff{junk", format!("{n}").as_bytes()].concat();
            match self {
                Self::Stream => fields(&[("__data__", bytes)]),
                Self::List | Self::SortedSet => element(bytes),
            }
        };
        (0..count).map(junk).collect()
    }

    /// Every entry in `tests/captures/` that the real SDK wrote to such a container.
    pub fn captured(self) -> Vec<Fields> {
        match self {
            Self::Stream => captures("eggai")
                .into_iter()
                .map(|capture| capture.fields)
                .collect(),
            Self::List | Self::SortedSet => captures("babelqueue")
                .into_iter()
                .map(|capture| element(capture.element))
                .collect(),
        }
    }

    pub fn message_id(self, order: usize) -> String {
        match self {
            Self::Stream => Eggai::new(order).message_id,
            Self::List | Self::SortedSet => Babel::new(order).message_id,
        }
    }

    /// The jq path of a value that ends in the number of the order.
    pub fn path_of_the_order(self) -> &'static str {
        match self {
            Self::Stream => ".payload.data.order_id",
            Self::List | Self::SortedSet => ".payload.order_id",
        }
    }

    /// Finishes up to `count` entries of the destination as its consumer would, and returns them.
    pub fn consume(self, server: &Server, count: usize) -> Vec<Fields> {
        match self {
            Self::Stream => {
                let read = server.read_group(Eggai::RETRY, Eggai::RETRY_GROUP, "c", count);
                let ack = |id: &str| {
                    cmd("XACK")
                        .arg(&[Eggai::RETRY, Eggai::RETRY_GROUP, id])
                        .take()
                };
                server.pipeline(read.iter().map(|entry| ack(&entry.id)));
                read.into_iter().map(|entry| entry.fields).collect()
            }
            Self::List | Self::SortedSet => {
                let popped: Option<Vec<Vec<u8>>> =
                    server.send(cmd("LPOP").arg(self.destination()).arg(count));
                popped.into_iter().flatten().map(element).collect()
            }
        }
    }

    /// Deletes one entry from the DLQ, as another client would.
    pub fn delete(self, server: &Server, entry: &Fields) {
        let deleted: u64 = match self {
            Self::Stream => {
                let found = server
                    .stream(self.dlq())
                    .into_iter()
                    .find(|found| found.fields == *entry)
                    .unwrap();
                server.send(cmd("XDEL").arg(self.dlq()).arg(found.id))
            }
            Self::SortedSet => server.send(cmd("ZREM").arg(self.dlq()).arg(&entry[0].1)),
            Self::List => server.send(cmd("LREM").arg(self.dlq()).arg(1).arg(&entry[0].1)),
        };
        assert_eq!(deleted, 1);
    }

    /// Asserts the exact bytes and order of both the DLQ and its destination.
    #[track_caller]
    pub fn assert_letters(self, server: &Server, dlq: Vec<Fields>, destination: Vec<Fields>) {
        for (key, expected) in [(self.dlq(), dlq), (self.destination(), destination)] {
            let actual = self.read(server, key);
            assert_eq!(actual.len(), expected.len(), "the length of {key}");
            let differs = actual
                .iter()
                .zip(&expected)
                .position(|(actual, expected)| actual != expected);
            assert_eq!(differs, None, "the first wrong entry of {key}");
        }
    }
}

/// A list element, as an entry of one nameless field.
fn element(bytes: Vec<u8>) -> Fields {
    vec![(Vec::new(), bytes)]
}

/// A stream's entries, or a list's elements as entries of one nameless field.
pub fn contents(server: &Server, key: &str) -> Vec<Fields> {
    match server.send::<String>(words("TYPE").arg(key)).as_str() {
        "stream" => Container::Stream.read(server, key),
        "zset" => Container::SortedSet.read(server, key),
        _ => Container::List.read(server, key),
    }
}

/// `assert_eq!` that shows the first difference as text.
#[track_caller]
pub fn assert_same(found: &[Fields], expected: &[Fields]) {
    let show = |entry: &Fields| {
        let pairs = entry
            .iter()
            .map(|(name, value)| format!("{}={} ", name.escape_ascii(), text(value)));
        pairs.collect::<String>()
    };
    for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!(
            found == expected,
            "entry {index} is\n{:.600}\nnot\n{:.600}",
            show(found),
            show(expected)
        );
    }
    assert_eq!(found.len(), expected.len(), "the number of entries");
}

//! One face for a stream and a list, so that a behaviour is specified once for both.

use crate::support::{Babel, Eggai, Fields, Server, fields};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Queue {
    /// eggai's
    Stream,
    /// BabelQueue's
    List,
}

impl Queue {
    pub const BOTH: [Self; 2] = [Self::Stream, Self::List];

    /// A new server, with orders `0..count` in the DLQ.
    pub fn staged(self, count: usize) -> Server {
        let server = Server::start();
        if self == Self::Stream {
            Eggai::new(0).create_streams(&server);
        }
        self.add(&server, self.dlq(), self.dead(0..count));
        server
    }

    pub fn dlq(self) -> &'static str {
        self.pick(Eggai::DLQ, Babel::DLQ)
    }

    pub fn destination(self) -> &'static str {
        self.pick(Eggai::RETRY, Babel::QUEUE)
    }

    pub fn dead(self, orders: impl IntoIterator<Item = usize>) -> Vec<Fields> {
        let dead = |order| match self {
            Self::Stream => Eggai::new(order).dead(),
            Self::List => element(Babel::new(order).dead()),
        };
        orders.into_iter().map(dead).collect()
    }

    pub fn redriven(self, orders: impl IntoIterator<Item = usize>) -> Vec<Fields> {
        let redriven = |order| match self {
            Self::Stream => Eggai::new(order).redriven(),
            Self::List => element(Babel::new(order).redriven()),
        };
        orders.into_iter().map(redriven).collect()
    }

    /// Entries that no SDK could read.
    pub fn junk(self, count: usize) -> Vec<Fields> {
        let junk = |n| [b"\x00\xff{junk", format!("{n}").as_bytes()].concat();
        (0..count).map(|n| fields(&[(self.pick("__data__", ""), junk(n))])).collect()
    }

    pub fn add(self, server: &Server, key: &str, entries: Vec<Fields>) {
        match self {
            Self::Stream => drop(server.xadd_all(key, entries)),
            Self::List => server.rpush_all(key, entries.iter().map(|entry| &entry[0].1)),
        }
    }

    pub fn read(self, server: &Server, key: &str) -> Vec<Fields> {
        match self {
            Self::Stream => server.stream_fields(key),
            Self::List => server.list(key).into_iter().map(element).collect(),
        }
    }

    /// Asserts the exact bytes and order of both the DLQ and its destination.
    #[track_caller]
    pub fn assert_holds(self, server: &Server, dlq: Vec<Fields>, destination: Vec<Fields>) {
        for (key, expected) in [(self.dlq(), dlq), (self.destination(), destination)] {
            let actual = self.read(server, key);
            assert_eq!(actual.len(), expected.len(), "the length of {key}");
            let differs = actual.iter().zip(&expected).position(|(actual, expected)| actual != expected);
            assert_eq!(differs, None, "the first wrong entry of {key}");
        }
    }

    pub fn pick<T>(self, stream: T, list: T) -> T {
        if self == Self::Stream { stream } else { list }
    }
}

/// A list element, as an entry of one nameless field.
fn element(bytes: Vec<u8>) -> Fields {
    vec![(Vec::new(), bytes)]
}

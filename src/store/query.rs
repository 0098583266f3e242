//! Read-only questions about keys and the server. Those about a container's entries are in its file.

use std::collections::BTreeSet;

use redis::{Cmd, ToRedisArgs, Value, cmd};

use super::budget::{LARGE_ENTRY, Weighed, Weight};
use super::connection::{Call, Helper, Route, helper_key};
use super::container::container;
use super::{commit, reply};
use crate::model::{ContainerKind, KeyType, Name, StreamId};

/// `MEMORY USAGE` looks at this many nodes of a key, and scales up from them. The first takes the
/// server a tenth of a millisecond, and the second some milliseconds.
pub(super) const QUICK_LOOK: u64 = 4_000;
pub(super) const CLOSE_LOOK: u64 = 100_000;

/// A command that only reads, and how to understand its reply.
pub(crate) struct Query<T> {
    pub(super) call: Call,
    pub(super) parse: fn(Value) -> Option<T>,
    pub(super) weight: Weight,
}

impl<T> Clone for Query<T> {
    fn clone(&self) -> Self {
        Self {
            call: self.call.clone(),
            parse: self.parse,
            weight: self.weight.clone(),
        }
    }
}

/// For a command that takes nothing after its key.
pub(super) const NO_ARGS: Option<&str> = None;

type Parser<T> = fn(Value) -> Option<T>;

pub(super) fn unzip<T>(queries: Vec<Query<T>>) -> (Vec<Parser<T>>, Vec<Weighed>) {
    let (mut parsers, mut calls) = (Vec::new(), Vec::new());
    for query in queries {
        parsers.push(query.parse);
        calls.push((query.call, query.weight));
    }
    (parsers, calls)
}

impl<T> Query<T> {
    pub(super) fn routed(route: Route, command: &mut Cmd, parse: fn(Value) -> Option<T>) -> Self {
        Self {
            call: Call {
                route,
                command: command.take(),
            },
            parse,
            weight: Weight::default(),
        }
    }

    /// `command` is the words that come before the key, and `args` those that follow it.
    pub(super) fn on(command: &str, key: &Name, args: impl ToRedisArgs, parse: Parser<T>) -> Self {
        // A scan asks this for each job, so there is room at once for a few short arguments.
        let mut whole = Cmd::with_capacity(6, command.len() + key.as_bytes().len() + 24);
        for word in command.split(' ') {
            whole.arg(word);
        }
        Self::routed(
            Route::Key(key.clone()),
            whole.arg(key.as_bytes()).arg(args),
            parse,
        )
    }

    /// The same question, about a key in the database of records.
    pub(crate) fn about_a_record(mut self) -> Self {
        if let Route::Key(key) = self.call.route {
            self.call.route = Route::Record(key);
        }
        self
    }

    /// Says how large the reply can be, for a caller that knows.
    pub(crate) fn weighing(self, bytes: usize) -> Self {
        Self {
            weight: Weight { bytes, gauge: None },
            ..self
        }
    }

    /// Says that the reply holds up to so many of the key's entries, whose sizes are unknown.
    pub(super) fn holding(self, key: &Name, entries: u64) -> Self {
        self.gauged(entries, footprint(key, QUICK_LOOK))
    }

    /// The same, where `gauge` tells the size of what the entries are read from.
    pub(super) fn gauged(self, entries: u64, gauge: Query<usize>) -> Self {
        let weight = Weight {
            bytes: LARGE_ENTRY.saturating_mul(entries as usize),
            gauge: Some(gauge.call),
        };
        Self { weight, ..self }
    }
}

pub(crate) fn key_type(key: &Name) -> Query<KeyType> {
    Query::on("TYPE", key, NO_ARGS, |value| {
        let name = reply::text(value)?;
        Some(match name.parse() {
            Ok(kind) => KeyType::Queue(kind),
            Err(_) if name == "none" => KeyType::Missing,
            Err(_) => KeyType::Other(name),
        })
    })
}

pub(crate) fn length(key: &Name, kind: ContainerKind) -> Query<u64> {
    Query::on(
        container(kind).traits().length_command,
        key,
        NO_ARGS,
        reply::count,
    )
}

/// Up to `count` members of a sorted set, from rank `first`. `count` must not be 0.
pub(crate) fn members(key: &Name, first: u64, count: u64) -> Query<Vec<Vec<u8>>> {
    Query::on("ZRANGE", key, (first, first + count - 1), reply::strings).holding(key, count)
}

/// How many members of a sorted set score at most `limit`.
pub(crate) fn scored_up_to(key: &Name, limit: f64) -> Query<u64> {
    scored_within(key, f64::NEG_INFINITY, limit)
}

pub(crate) fn scored_within(key: &Name, low: f64, high: f64) -> Query<u64> {
    let bounds = [low, high].map(|bound| bound.to_string());
    Query::on("ZCOUNT", key, &bounds, reply::count)
}

/// The ledger's score for each of these members.
pub(crate) fn ledger_scores(dlq: &Name, members: &[String]) -> Query<Vec<Option<u64>>> {
    let ledger = helper_key(dlq, Helper::Ledger);
    Query::on("ZMSCORE", &ledger, members, |value| {
        reply::each(value, |score| {
            Some(
                reply::text(score)
                    .and_then(|text| text.parse::<f64>().ok())
                    .map(|score| score as u64),
            )
        })
    })
}

/// Roughly how many bytes a key takes up, for a report.
pub(crate) fn memory_usage(key: &Name) -> Query<usize> {
    footprint(key, 20_000)
}

/// Roughly how many bytes a key takes up. The number of `samples` bounds the server's work.
pub(super) fn footprint(key: &Name, samples: u64) -> Query<usize> {
    Query::on("MEMORY USAGE", key, ("SAMPLES", samples), |value| {
        Some(reply::size(value))
    })
}

pub(super) fn field_size(key: &Name, field: &[u8]) -> Query<usize> {
    Query::on("HSTRLEN", key, field, |value| Some(reply::size(value)))
}

/// One field of a hash, which may hold a whole job.
pub(crate) fn large_field(key: &Name, field: &[u8]) -> Query<Option<Vec<u8>>> {
    let query = Query::on("HMGET", key, field, |value| {
        reply::tuple(value).map(|[value]| reply::bytes(value))
    });
    query.gauged(1, field_size(key, field))
}

/// A move across slots that has taken entries from a key and is not finished.
#[derive(Clone, Debug)]
pub(crate) struct OpenReservation {
    pub count: u64,
    /// When it was opened, in epoch milliseconds.
    pub at: i64,
    pub to: Name,
}

pub(crate) fn reservation(source: &Name) -> Query<Option<OpenReservation>> {
    let key = helper_key(source, Helper::Reservation);
    Query::on("HMGET", &key, &["count", "at", "to"], |value| {
        let [count, at, to] = reply::tuple(value)?;
        let open = || {
            Some(OpenReservation {
                count: reply::count(count)?,
                at: reply::integer(at)?,
                to: reply::name(to)?,
            })
        };
        Some(open())
    })
}

/// The entries that the open reservation holds, though they are still in their stream.
pub(crate) fn reserved_entries(source: &Name) -> Query<BTreeSet<StreamId>> {
    let key = helper_key(source, Helper::Reservation);
    Query::on("HMGET", &key, "plan", |value| {
        let [plan] = reply::tuple(value)?;
        Some(
            reply::bytes(plan)
                .and_then(|plan| commit::left_in_source(&plan))
                .unwrap_or_default(),
        )
    })
}

/// The server's clock in epoch milliseconds.
pub(crate) fn clock() -> Query<i64> {
    Query::routed(Route::Any, &mut cmd("TIME"), |value| {
        let [seconds, micros] = reply::tuple(value)?;
        reply::integer(seconds)?
            .checked_mul(1_000)?
            .checked_add(reply::integer(micros)? / 1_000)
    })
}

pub(crate) fn exists(key: &Name) -> Query<bool> {
    Query::on("TYPE", key, NO_ARGS, |value| {
        Some(reply::text(value)? != "none")
    })
}

pub(crate) fn expires(key: &Name) -> Query<bool> {
    Query::on("PTTL", key, NO_ARGS, |value| {
        Some(reply::integer(value)? >= 0)
    })
}

/// For how many milliseconds no client has read or changed the key. Asking does not reset that.
pub(crate) fn untouched_for(key: &Name) -> Query<Option<i64>> {
    Query::on("OBJECT IDLETIME", key, NO_ARGS, |value| {
        Some(reply::integer(value).map(|seconds| seconds.saturating_mul(1_000)))
    })
}

pub(crate) fn string(key: &Name) -> Query<Option<Vec<u8>>> {
    Query::on("GET", key, NO_ARGS, |value| Some(reply::bytes(value)))
}

/// These fields of a hash, which are known to be short. There must be at least one.
pub(crate) fn fields<F: AsRef<[u8]>>(key: &Name, names: &[F]) -> Query<Vec<Option<Vec<u8>>>> {
    let names: Vec<_> = names.iter().map(F::as_ref).collect();
    Query::on("HMGET", key, names, |value| {
        reply::each(value, |field| Some(reply::bytes(field)))
    })
}

pub(crate) fn has_field(key: &Name, field: &[u8]) -> Query<bool> {
    Query::on("HEXISTS", key, field, reply::is_positive)
}

pub(crate) fn is_member(key: &Name, member: &Name) -> Query<bool> {
    Query::on("SISMEMBER", key, member.as_bytes(), reply::is_positive)
}

pub(crate) fn set_size(key: &Name) -> Query<u64> {
    Query::on("SCARD", key, NO_ARGS, reply::count)
}

/// The members of a set, or some of them if it has more than `most`.
pub(crate) fn set_members(key: &Name, most: u64) -> Query<Vec<Name>> {
    Query::on("SRANDMEMBER", key, most, |value| {
        reply::each(value, reply::name)
    })
}

/// The first `most` members of a sorted set that score from `low` to `high`.
pub(crate) fn scored_between(key: &Name, low: f64, high: f64, most: u64) -> Query<Vec<Vec<u8>>> {
    let range = (low.to_string(), high.to_string(), "LIMIT", 0, most);
    Query::on("ZRANGEBYSCORE", key, range, reply::strings)
}

/// 1 if the key exists, and otherwise 0.
pub(super) fn presence(key: &Name) -> Query<u64> {
    Query::on("TYPE", key, NO_ARGS, |value| {
        Some((reply::text(value)? != "none").into())
    })
}

/// Like `set_members`, as bytes.
pub(super) fn some_members(key: &Name, most: u64) -> Query<Vec<Vec<u8>>> {
    Query::on("SRANDMEMBER", key, most, reply::strings)
}

/// The string, as a list of one or of none.
pub(super) fn string_as_list(key: &Name) -> Query<Vec<Vec<u8>>> {
    Query::on("GET", key, NO_ARGS, |value| {
        Some(Vec::from_iter(reply::bytes(value)))
    })
    .holding(key, 1)
}

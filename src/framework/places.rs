//! The keys around a queue where its work waits.

use super::FRAMEWORKS;
use crate::model::{Body, ContainerKind, DeadLetter, Name, Skip};
use crate::store::{self, Reader, Stream};

/// What is known of a queue whose places are asked for.
#[derive(Clone, Copy)]
pub(crate) struct Queue<'a> {
    pub key: &'a Name,
    pub kind: ContainerKind,
    pub groups: &'a [Name],
    /// Some of the consumers of those groups.
    pub consumers: &'a [Name],
    /// The field names of a stream's last entry. There are none if the stream is empty.
    pub field_names: &'a [Name],
}

impl<'a> Queue<'a> {
    pub(crate) fn new(key: &'a Name, kind: ContainerKind) -> Self {
        Self {
            key,
            kind,
            groups: &[],
            consumers: &[],
            field_names: &[],
        }
    }

    pub(crate) fn of_stream(stream: &'a Stream, groups: &'a [Name]) -> Self {
        Self {
            groups,
            field_names: &stream.info.field_names,
            ..Self::new(&stream.key, ContainerKind::Stream)
        }
    }
}

/// These keys need not exist.
#[derive(Debug, Default)]
pub(crate) struct Places {
    /// The framework that the queue's groups show it to belong to.
    pub framework: Option<&'static str>,
    /// The streams on which its failures are tried again.
    pub retry_streams: Vec<Name>,
    /// Where its failures end up.
    pub dlqs: Vec<Name>,
    /// The sorted sets in which its delayed messages wait, and which an inspector judges.
    pub delayed: Vec<Name>,
    /// Keys beside the queue that hold a part of its backlog.
    pub also_waiting: Vec<(Name, ContainerKind)>,
    /// Where a message is while a worker holds it, or while it waits for its next try.
    pub in_flight: Vec<InFlight>,
    /// A list that holds one element for each of the queue's, and on which workers wait.
    pub wake_list: Option<Name>,
    /// The queue is itself a retry stream that its framework trims. It should be given no more
    /// than this many unfinished messages.
    pub retry_backlog: Option<u64>,
    /// Why a header can't travel through the queue, if it can't.
    pub drops_headers: Option<&'static str>,
    /// The newest message in the queue, for a framework that has several encodings.
    pub newest: Option<Body>,
}

#[derive(Debug)]
pub(crate) enum InFlight {
    List(Name),
    SortedSet(Name),
}

/// Dead letters that a framework's own retry has taken from a DLQ.
pub(crate) struct Borrowed {
    pub key: Name,
    pub count: u64,
    /// The framework, as people spell it.
    pub by: &'static str,
    /// Why they must stay where they are for now. Otherwise `key` is a list that can be given back.
    pub hold: Option<Skip>,
}

/// The same as [`places`], with what the framework of `letter` finds out by looking at the server.
pub(crate) fn survey(reader: &Reader, queue: &Queue, letter: &DeadLetter) -> store::Result<Places> {
    let mut places = places(queue);
    for framework in FRAMEWORKS {
        framework.survey(reader, queue, letter, &mut places)?;
    }
    Ok(places)
}

/// Adds the keys that only a scan can find, for queues whose framework lets users name them.
pub(crate) fn search(reader: &Reader, queues: &[Queue], places: &mut Places) -> store::Result<()> {
    for framework in FRAMEWORKS {
        framework.search(reader, queues, places)?;
    }
    Ok(())
}

/// What all the frameworks know of the queue.
pub(crate) fn places(queue: &Queue) -> Places {
    let mut places = Places::default();
    for framework in FRAMEWORKS {
        framework.places(queue, &mut places);
    }
    places
}

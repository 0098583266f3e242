//! Moves out of a consumer group's PEL, which `repair` and `enforce` share.

use std::rc::Rc;

use anyhow::{Result, bail};

use super::{Action, Move};
use crate::format::past_limits;
use crate::format::record::{self, History, Quarantine};
use crate::model::{Body, Container, Entry, Name, Skip};
use crate::policy::Policy;
use crate::store::streams::Pending;
use crate::store::{Destination, Guard, KeyType, Put, Reader, Take, query};

/// A stream that records go to. It is created if need be.
pub(crate) fn dead_letter_stream(reader: &Reader, key: &Name) -> Result<Rc<Destination>> {
    match reader.ask(query::key_type(key))? {
        KeyType::Missing | KeyType::Queue(Container::Stream) => {
            Ok(Rc::new(Destination { key: key.clone(), put: Put::Stream, create: true }))
        }
        found => bail!(
            "{key} has the wrong type: it is a {found}, and entries of a stream can only be set aside in a stream; choose another key"
        ),
    }
}

pub(crate) fn existing_stream(key: &Name) -> Rc<Destination> {
    Rc::new(Destination { key: key.clone(), put: Put::Stream, create: false })
}

/// The entry's history, with the deliveries of this round added.
pub(crate) fn history(row: &Pending, entry: &Entry) -> History {
    let earlier = History::of(row.id, &entry.body);
    History { attempts: earlier.attempts.saturating_add(row.deliveries), ..earlier }
}

pub(crate) fn writable(body: Body) -> Result<Body, Skip> {
    past_limits(&body)
        .map_or(Ok(body), |problem| Err(Skip::new("limit", format!("it can't be re-published: {problem}"))))
}

/// One group of one stream.
pub(crate) struct Subscription<'a> {
    group: &'a Name,
    /// The queue and group that its messages belong to, which differ on a retry stream.
    origin: (&'a Name, &'a Name),
}

impl<'a> Subscription<'a> {
    pub(crate) fn new(key: &'a Name, group: &'a Name, policy: &'a Policy) -> Self {
        Self { group, origin: policy.retried_by(key).unwrap_or((key, group)) }
    }

    pub(crate) fn quarantine(
        &self,
        row: &Pending,
        entry: &Entry,
        to: &Rc<Destination>,
        guard: Guard,
        now: i64,
    ) -> Result<Move, Skip> {
        let why = Quarantine { source: self.origin.0, group: Some(self.origin.1), expired: false, at: now };
        self.send(Action::DeadLettered, why.record(&entry.body, history(row, entry)), to, guard)
    }

    /// Publishes the entry again, with its attempts carried along.
    pub(crate) fn redeliver(
        &self,
        row: &Pending,
        entry: &Entry,
        to: &Rc<Destination>,
        guard: Guard,
    ) -> Result<Move, Skip> {
        self.send(Action::Redelivered, record::redelivery(&entry.body, history(row, entry)), to, guard)
    }

    pub(crate) fn send(
        &self,
        action: Action,
        body: Body,
        to: &Rc<Destination>,
        guard: Guard,
    ) -> Result<Move, Skip> {
        Ok(Move { guard, ..Move::to(action, Take::Pending(self.group.clone()), to, writable(body)?) })
    }
}

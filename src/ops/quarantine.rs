//! Moves out of a consumer group's PEL, which `repair` and `enforce` share.

use std::sync::Arc;

use crate::engine::{Action, Step, Target};
use crate::framework::publishable;
use crate::framework::record::{self, History, Quarantine};
use crate::model::{Body, ContainerKind, Entry, Error, KeyType, Name, Result, Skip};
use crate::policy::Policy;
use crate::store::stream::Pending;
use crate::store::{Destination, Guard, Reader, Readers, Take, query};

/// A stream that records go to. It is created if need be.
pub(super) fn dead_letter_stream(reader: &Reader, key: &Name) -> Result<Arc<Target>> {
    dead_letter_target(key, reader.ask(query::key_type(key))?)
}

/// The same, for a key whose type has been `found` already.
pub(super) fn dead_letter_target(key: &Name, found: KeyType) -> Result<Arc<Target>> {
    match found {
        KeyType::Missing | KeyType::Queue(ContainerKind::Stream) => {
            Ok(Target::plain(Destination::new(key, ContainerKind::Stream)))
        }
        found => Err(Error::QuarantineType {
            key: key.clone(),
            found,
        }),
    }
}

/// A stream that must exist and be read by these `groups`. Only with `fan_out` may it gain others.
pub(super) fn existing_stream(key: &Name, groups: Vec<Name>, fan_out: bool) -> Arc<Target> {
    Target::plain(Destination {
        create: false,
        readers: Some(Readers { groups, fan_out }),
        ..Destination::new(key, ContainerKind::Stream)
    })
}

/// The entry's history, with the deliveries of this round added.
pub(super) fn history(row: &Pending, entry: &Entry) -> History {
    let earlier = History::of(row.id, &entry.body);
    History {
        attempts: earlier.attempts.saturating_add(row.deliveries),
        ..earlier
    }
}

/// One group of one stream.
pub(super) struct Subscription<'a> {
    group: &'a Name,
    /// The queue and group that its messages belong to, which differ on a retry stream.
    origin: (&'a Name, &'a Name),
}

impl<'a> Subscription<'a> {
    pub(super) fn new(key: &'a Name, group: &'a Name, policy: &'a Policy) -> Self {
        Self {
            group,
            origin: policy.retried_by(key).unwrap_or((key, group)),
        }
    }

    pub(super) fn quarantine(
        &self,
        row: &Pending,
        entry: &Entry,
        to: &Arc<Target>,
        guard: Guard,
        now: i64,
    ) -> Result<Step, Skip> {
        let why = Quarantine {
            source: self.origin.0,
            group: Some(self.origin.1),
            reason: "max_deliveries",
            at: now,
        };
        let record = why.record(&entry.body, history(row, entry));
        self.send(Action::DeadLettered, record, to, guard)
    }

    /// Publishes the entry again, with its attempts carried along.
    pub(super) fn redeliver(
        &self,
        row: &Pending,
        entry: &Entry,
        to: &Arc<Target>,
        guard: Guard,
    ) -> Result<Step, Skip> {
        let again = record::redelivery(&entry.body, history(row, entry));
        self.send(Action::Redelivered, again, to, guard)
    }

    pub(super) fn send(
        &self,
        action: Action,
        body: Body,
        to: &Arc<Target>,
        guard: Guard,
    ) -> Result<Step, Skip> {
        let step = Step::new(action, Take::Pending(self.group.clone()));
        Ok(Step {
            guard,
            ..step.publishing(publishable(body)?, to)
        })
    }
}

//! What a write is asked to do, and what came of it.

use std::time::Duration;

use super::script::{Lua, Table};
use super::{Effect, Ticket};
use crate::model::{Body, ContainerKind, End, Entry, Locator, Name, StreamId};

/// What it means to take an item from its source. Each container's Lua has the conditions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Take {
    /// Delete it, but leave the queue at least `floor` long.
    Whole { floor: u64 },
    /// Delete it, if it is unfinished and no consumer was handed it within the guard's idle time.
    Expired,
    /// Ack it in this group, if it passes its guard.
    Pending(Name),
    /// Ack it in this group, if its entry is gone.
    Orphan(Name),
    /// Hand it to `consumer` without counting a delivery, if it is still idle for `min_idle`.
    Claim {
        group: Name,
        consumer: Name,
        min_idle: i64,
    },
    /// Delete the consumer, if it holds nothing and is still idle for `min_idle`, where that is set.
    Consumer { group: Name, min_idle: Option<i64> },
    /// Destroy the group, if it holds nothing, has not moved, and all its consumers are idle for `min_idle`.
    Group { min_idle: i64 },
    /// It comes from an archive, so no queue gives it up. `owner` is the token of that restore.
    /// If it is of live jobs, `archive` is its id, and no entry of it is written twice.
    Archived { owner: String, archive: Option<u64> },
}

impl Take {
    pub(crate) const WHOLE: Self = Self::Whole { floor: 0 };

    pub(crate) fn group(&self) -> Option<&Name> {
        match self {
            Self::Pending(group)
            | Self::Orphan(group)
            | Self::Claim { group, .. }
            | Self::Consumer { group, .. } => Some(group),
            Self::Whole { .. } | Self::Expired | Self::Group { .. } | Self::Archived { .. } => None,
        }
    }
}

/// Where a stream's own groups must stand with an entry for it to be taken whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    Any,
    /// Every group has read and acked it.
    Finished,
    /// No group has been handed it.
    Unread,
}

#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub standing: Standing,
    pub key: Name,
    pub kind: ContainerKind,
    /// The end of a list from which its indexes count.
    pub oldest: End,
    /// A list that holds one element for each of this queue's, and on which workers wait.
    pub wake_list: Option<Name>,
    /// If there are any, only these fields of a job's hash must be as they were read, beside its locks.
    pub decisive_fields: &'static [&'static str],
}

impl Source {
    pub(crate) fn new(key: &Name, kind: ContainerKind) -> Self {
        Self {
            key: key.clone(),
            kind,
            oldest: End::Left,
            standing: Standing::Any,
            wake_list: None,
            decisive_fields: &[],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Put {
    /// Append the item's body to a queue of this kind.
    Append(ContainerKind),
    /// Make the original entry pending again for this group.
    Group(Name),
    /// The item's effects put its job in a queue of this kind.
    Effects(ContainerKind),
}

/// What must hold of a destination's consumer groups at the moment of each write.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Readers {
    /// These must still exist.
    pub groups: Vec<Name>,
    /// There may be more than one.
    pub fan_out: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Destination {
    pub key: Name,
    pub put: Put,
    pub readers: Option<Readers>,
    /// The key may be missing.
    pub create: bool,
    /// The end at which a list takes new elements.
    pub push: End,
    /// See [`Source::wake_list`].
    pub wake_list: Option<Name>,
}

impl Destination {
    /// A queue that is created if need be.
    pub(crate) fn new(key: &Name, kind: ContainerKind) -> Self {
        Self {
            key: key.clone(),
            put: Put::Append(kind),
            readers: None,
            create: true,
            push: End::Right,
            wake_list: None,
        }
    }

    pub(crate) fn kind(&self) -> ContainerKind {
        match self.put {
            Put::Append(kind) | Put::Effects(kind) => kind,
            Put::Group(_) => ContainerKind::Stream,
        }
    }

    pub(super) fn plan(&self) -> Table<'_> {
        let mut plan = match &self.put {
            Put::Append(kind) => vec![("put", Lua::word(kind.as_str()))],
            Put::Effects(kind) => vec![
                ("put", Lua::word("effects")),
                ("to_type", Lua::word(kind.as_str())),
            ],
            Put::Group(group) => vec![("put", Lua::word("group")), ("to_group", Lua::name(group))],
        };
        if let Some(readers) = &self.readers {
            plan.push((
                "readers",
                Lua::List(readers.groups.iter().map(Lua::name).collect()),
            ));
            if !readers.fan_out {
                plan.push(("one_reader", Lua::True));
            }
        }
        if self.push == End::Left {
            plan.push(("push_left", Lua::True));
        }
        if self.create {
            plan.push(("create", Lua::True));
        }
        plan
    }
}

/// What must still hold of a pending entry at the moment of the write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Guard {
    pub min_idle: i64,
    pub min_deliveries: i64,
}

/// A message's new score in the ledger, written with its move.
#[derive(Clone, Debug)]
pub(crate) struct Mark {
    pub member: String,
    pub score: u64,
}

impl Mark {
    pub(crate) const KEPT: Duration = Duration::from_secs(30 * 86_400);
    /// A score is the time of the last redrive in milliseconds, times this, plus the count.
    pub(crate) const COUNTS: u64 = 1_000;
}

pub(crate) struct Item<'a> {
    /// Where the entry is at this moment.
    pub locator: Locator,
    pub entry: &'a Entry,
    pub body: Option<&'a Body>,
    /// The entry to make pending, for `Put::Group`.
    pub original: Option<StreamId>,
    pub guard: Guard,
    pub mark: Option<&'a Mark>,
    pub effects: &'a [Effect],
}

/// Items of one source for one destination, or for none. They must be in ascending order.
pub(crate) struct Batch<'a> {
    pub source: &'a Source,
    pub take: &'a Take,
    pub to: Option<&'a Destination>,
    pub items: Vec<Item<'a>>,
    pub turn: Turn<'a>,
    /// It is set where the server is to keep a receipt.
    pub ticket: Option<Ticket>,
}

/// What a batch takes for granted of those that were sent before it, and have not been answered.
#[derive(Clone, Copy)]
pub(crate) enum Turn<'a> {
    First,
    /// Their entries have left the source. This is the last of them that had the same destination.
    /// If that is not so, nothing is taken, so that no message overtakes another.
    After(Option<&'a Entry>),
}

/// What became of one item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Receipt {
    /// It carries its new id, where that is known.
    Taken(Option<StreamId>),
    /// It was no longer there when the write was sent again after a lost reply.
    Unconfirmed,
    /// Someone else dealt with it first, or it no longer passes its guard.
    NotTaken,
}

//! What a write is asked to do, what came of it, and the plan that tells a script.

use std::collections::BTreeSet;
use std::time::Duration;

use super::error::{Fault, Result, StoreError};
use super::script::{Lua, Table};
use crate::limits;
use crate::model::{Body, Container, Entry, Locator, Name, StreamId};

/// What it means to take an item from its source. `lua/take.lua` has each condition.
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
}

#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub key: Name,
    pub container: Container,
    /// A Laravel list, with a `:notify` list to keep in step.
    pub notify: bool,
}

impl Source {
    pub(crate) fn stream(key: &Name) -> Self {
        Self { key: key.clone(), container: Container::Stream, notify: false }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Put {
    Stream,
    List {
        notify: bool,
    },
    /// Make the original entry pending again for this group.
    Group(Name),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Destination {
    pub key: Name,
    pub put: Put,
    /// It may be missing.
    pub create: bool,
}

impl Destination {
    pub(super) fn plan(&self) -> Table<'_> {
        let mut plan = match &self.put {
            Put::Stream => vec![("put", Lua::word("stream"))],
            Put::List { .. } => vec![("put", Lua::word("list"))],
            Put::Group(group) => {
                vec![("put", Lua::word("group")), ("to_group", Lua::Bytes(group.as_bytes()))]
            }
        };
        plan.extend(self.create.then_some(("create", Lua::True)));
        plan
    }

    pub(super) fn notify(&self) -> bool {
        self.put == Put::List { notify: true }
    }
}

/// What must still hold of a pending entry at the moment of the write.
#[derive(Clone, Copy, Debug, Default)]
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
    /// For a list, the element's index at this moment.
    pub locator: Locator,
    pub entry: &'a Entry,
    pub body: Option<&'a Body>,
    /// The entry to make pending, for `Put::Group`.
    pub claim: Option<StreamId>,
    pub guard: Guard,
    pub mark: Option<&'a Mark>,
}

/// Items of one source for one destination, or for none. They must be in ascending order.
pub(crate) struct Batch<'a> {
    pub source: &'a Source,
    pub take: &'a Take,
    pub to: Option<&'a Destination>,
    pub items: Vec<Item<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    /// With its new id, where that is known.
    Moved(Option<StreamId>),
    /// No longer there to take when the write was sent again after a lost reply.
    Unconfirmed,
    /// Someone else dealt with it first, or it no longer passes its guard.
    Left,
}

pub(crate) enum Outcome {
    /// One fate for each item. `then` is a failure that came after they were settled.
    Done { fates: Vec<Fate>, then: Option<StoreError> },
    /// Nothing was written: read the source again.
    Shifted,
    /// The reply to a write on a list was lost. All items left it, or none.
    Unknown(StoreError),
}

/// A body as `put.lua` takes it. A stream entry that `XADD` or `unpack` would fail on is refused
/// here, since in the script that would happen after other entries had been written.
pub(super) fn body_value(body: &Body) -> Result<Lua<'_>> {
    match body {
        Body::Element(bytes) => Ok(Lua::Bytes(bytes)),
        Body::Fields(fields) if (1..=limits::FIELDS + 16).contains(&fields.len()) => Ok(Lua::List(
            fields.iter().flat_map(|(name, value)| [Lua::Bytes(name), Lua::Bytes(value)]).collect(),
        )),
        Body::Fields(fields) => Err(StoreError::new(
            Fault::Other,
            format!("an entry of {} fields can't be written", fields.len()),
        )),
    }
}

impl Item<'_> {
    fn plan(&self, guarded: bool) -> Result<Lua<'_>> {
        let mut item = match (self.locator, &self.entry.body) {
            (Locator::Index(index), Body::Element(bytes)) => {
                vec![("index", Lua::count(index)), ("was", Lua::Bytes(bytes))]
            }
            _ => vec![("id", Lua::Text(self.entry.id()))],
        };
        if guarded {
            item.extend([
                ("idle", Lua::Number(self.guard.min_idle)),
                ("deliveries", Lua::Number(self.guard.min_deliveries)),
            ]);
        }
        item.extend(self.body.map(body_value).transpose()?.map(|body| ("body", body)));
        item.extend(self.claim.map(|id| ("claim", Lua::Text(id.to_string()))));
        if let Some(mark) = self.mark {
            item.extend([
                ("mark", Lua::Bytes(mark.member.as_bytes())),
                ("score", Lua::Text(mark.score.to_string())),
            ]);
        }
        Ok(Lua::Table(item))
    }
}

impl Batch<'_> {
    pub(super) fn mark(&self) -> Option<&Mark> {
        self.items.first()?.mark
    }

    /// The plan as MessagePack. A reservation stores it, so its names are stored data.
    pub(super) fn plan(&self, token: &str) -> Result<Vec<u8>> {
        let (take, group, floor) = match (self.take, self.source.container) {
            (Take::Whole { floor }, Container::List) => ("element", None, *floor),
            (Take::Whole { floor }, Container::Stream) => ("entry", None, *floor),
            (Take::Expired, _) => ("expired", None, 0),
            (Take::Pending(group), _) => ("pending", Some(group), 0),
            (Take::Orphan(group), _) => ("orphan", Some(group), 0),
        };
        let guarded = matches!(self.take, Take::Expired | Take::Pending(_));
        let items = self.items.iter().map(|item| item.plan(guarded)).collect::<Result<_>>()?;
        let mut plan = vec![
            ("take", Lua::word(take)),
            ("floor", Lua::count(floor)),
            ("token", Lua::Bytes(token.as_bytes())),
            ("items", Lua::List(items)),
        ];
        plan.extend(group.map(|group| ("group", Lua::Bytes(group.as_bytes()))));
        plan.extend(self.source.notify.then_some(("source_notify", Lua::True)));
        plan.extend(self.to.into_iter().flat_map(Destination::plan));
        if let Some(mark) = self.mark() {
            let kept = Mark::KEPT.as_millis() as u64;
            let forget_below = mark.score.saturating_sub(kept * Mark::COUNTS);
            plan.extend([
                ("forget_below", Lua::Text(forget_below.to_string())),
                ("ledger_ttl", Lua::Text(kept.to_string())),
            ]);
        }
        Ok(Lua::Table(plan).packed())
    }
}

/// The entries that a reservation with this plan leaves in their source until it is closed.
pub(super) fn left_in_source(mut plan: &[u8]) -> Option<BTreeSet<StreamId>> {
    let plan =
        rmpv::decode::read_value(&mut plan).ok().filter(|plan| plan["take"].as_str() == Some("entry"))?;
    plan["items"].as_array()?.iter().map(|item| StreamId::parse(item["id"].as_slice()?)).collect()
}

/// Spreads the new ids over the items that `taken` flags with a `1`.
pub(super) fn fates(taken: &[u8], ids: Vec<StreamId>, not_taken: Fate) -> Vec<Fate> {
    let mut ids = ids.into_iter();
    taken.iter().map(|&flag| if flag == b'1' { Fate::Moved(ids.next()) } else { not_taken }).collect()
}

//! What a write is asked to do, what came of it, and the plan that tells a script.

use std::collections::BTreeSet;
use std::time::Duration;

use super::Effect;
use super::effect::{KnownKeys, expectation};
use super::script::{Keys, Lua, Table};
use crate::limits;
use crate::model::{Body, ContainerKind, End, Entry, Job, Locator, Name, StoreError, StreamId};
use crate::store::connection::slots::slot;
use crate::store::{Reader, Result, container};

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
    Archived { owner: String },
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
}

impl Source {
    pub(crate) fn new(key: &Name, kind: ContainerKind) -> Self {
        Self {
            key: key.clone(),
            kind,
            oldest: End::Left,
            standing: Standing::Any,
            wake_list: None,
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

/// A body as a script takes it. A stream entry that `XADD` or `unpack` would fail on is refused
/// here, since in the script that would happen after other entries had been written.
fn body_value(body: &Body) -> Result<Lua<'_>> {
    match body {
        Body::Element(bytes) => Ok(Lua::Bytes(bytes)),
        Body::Job(job) => Ok(Lua::Bytes(&job.member)),
        Body::Fields(fields) if (1..=limits::FIELDS + 16).contains(&fields.len()) => Ok(Lua::List(
            fields
                .iter()
                .flat_map(|(name, value)| [Lua::Bytes(name), Lua::Bytes(value)])
                .collect(),
        )),
        Body::Fields(fields) => Err(StoreError::TooManyFields(fields.len())),
    }
}

fn member<'a>(job: &'a Job, parts: impl Iterator<Item = [Lua<'a>; 3]>) -> Table<'a> {
    let mut item = vec![
        ("member", Lua::Bytes(&job.member)),
        ("at", Lua::Bytes(job.score.as_bytes())),
    ];
    if !job.parts.is_empty() {
        item.push(("parts", Lua::List(parts.flatten().collect())));
    }
    item
}

impl Item<'_> {
    /// The item as `restore.lua` takes it. It expects every part of a job to be missing.
    pub(super) fn restoring(&self) -> Result<Lua<'_>> {
        let Some(job) = self.entry.body.job() else {
            return Ok(Lua::Table(vec![("body", body_value(&self.entry.body)?)]));
        };
        let mut item = member(job, job.parts.iter().map(|part| expectation(part, &[])));
        let effects = Effect::plan_all(self.effects, &mut KnownKeys::default());
        item.push(("effects", effects));
        Ok(Lua::Table(item))
    }

    fn plan<'a>(&'a self, take: &Take, known: &mut KnownKeys<'a>) -> Result<Lua<'a>> {
        let mut item = match (&self.locator, self.entry.body.job()) {
            (_, Some(job)) => member(
                job,
                job.parts.iter().map(|part| expectation(part, &part.rows)),
            ),
            (Locator::Index(index), None) => {
                vec![
                    ("index", Lua::count(*index)),
                    ("was", body_value(&self.entry.body)?),
                ]
            }
            _ => {
                let fields = self.entry.body.fields().iter();
                let fields = fields.flat_map(|(name, value)| [name, value]);
                let fields = Lua::List(fields.map(|bytes| Lua::comparand(bytes)).collect());
                vec![("id", Lua::Text(self.entry.id())), ("fields", fields)]
            }
        };
        if matches!(take, Take::Expired | Take::Pending(_)) {
            item.push(("idle", Lua::Number(self.guard.min_idle)));
            item.push(("deliveries", Lua::Number(self.guard.min_deliveries)));
        }
        if !self.effects.is_empty() {
            item.push(("effects", Effect::plan_all(self.effects, known)));
        } else if let Some(body) = self.body {
            item.push(("body", body_value(body)?));
        }
        if let Some(id) = self.original {
            item.push(("claim", Lua::Text(id.to_string())));
        }
        if let Some(mark) = self.mark {
            item.push(("mark", Lua::Bytes(mark.member.as_bytes())));
            item.push(("score", Lua::Text(mark.score.to_string())));
        }
        Ok(Lua::Table(item))
    }
}

impl Batch<'_> {
    pub(super) fn mark(&self) -> Option<&Mark> {
        self.items.first()?.mark
    }

    /// The turn, as a script takes it.
    pub(super) fn turn(&self) -> Table<'_> {
        let Turn::After(before) = self.turn else {
            return Vec::new();
        };
        let mut turn = vec![("follows", Lua::True)];
        turn.extend(before.map(|entry| match entry.body.job() {
            Some(job) => ("after", Lua::Bytes(&job.member)),
            None => ("after", Lua::Text(entry.id())),
        }));
        turn
    }

    /// The keys that the items have of their own.
    pub(super) fn item_keys(&self) -> Keys {
        let mut keys = BTreeSet::new();
        for item in &self.items {
            keys.extend(
                item.entry
                    .body
                    .job()
                    .iter()
                    .flat_map(|job| &job.parts)
                    .map(|part| &part.key),
            );
            keys.extend(item.effects.iter().flat_map(Effect::keys));
        }
        keys.into_iter().map(|key| ("", key.clone())).collect()
    }

    /// The Lua of the framework that chooses the items' effects, if one does.
    pub(super) fn lua(&self) -> Option<&'static str> {
        self.items
            .iter()
            .flat_map(|item| item.effects)
            .find_map(|effect| match effect {
                Effect::Chosen { lua, .. } => Some(*lua),
                Effect::Plain { .. } => None,
            })
    }

    /// A reservation can carry neither a job's keys, nor an entry that its own worker may read meanwhile.
    pub(super) fn require_one_slot(&self) -> Result<()> {
        let to = self.to.map(|to| &to.key);
        let home = if matches!(self.take, Take::Archived { .. }) {
            to.unwrap_or(&self.source.key)
        } else {
            &self.source.key
        };
        let mut keys: Vec<_> = self.item_keys().into_iter().map(|(_, key)| key).collect();
        if self.source.standing == Standing::Unread {
            keys.extend(to.cloned());
        }
        match keys.into_iter().find(|key| slot(key) != slot(home)) {
            Some(key) => Err(StoreError::JobAcrossSlots(home.clone(), key)),
            None => Ok(()),
        }
    }

    /// Refuses what no write could do on this server, so that a dry run refuses it too.
    pub(crate) fn check(&self, reader: &Reader) -> Result<()> {
        if reader.router.borrow().hello.cluster {
            self.require_one_slot()
        } else {
            Ok(())
        }
    }

    /// The plan of a move, as MessagePack. A reservation stores it, so its names are stored data.
    pub(super) fn plan(&self, token: &str) -> Result<Vec<u8>> {
        let (take, floor) = match self.take {
            Take::Whole { floor } => (container(self.source.kind).traits().take, *floor),
            Take::Expired => ("expired", 0),
            Take::Orphan(_) => ("orphan", 0),
            _ => ("pending", 0),
        };
        let (mut items, mut known) = (Vec::new(), KnownKeys::default());
        for item in &self.items {
            items.push(item.plan(self.take, &mut known)?);
        }
        let mut plan = vec![
            ("take", Lua::word(take)),
            ("floor", Lua::count(floor)),
            ("token", Lua::Bytes(token.as_bytes())),
            ("items", Lua::List(items)),
        ];
        if let Some(group) = self.take.group() {
            plan.push(("group", Lua::name(group)));
        }
        match self.source.standing {
            Standing::Any => {}
            Standing::Finished => plan.push(("standing", Lua::word("finished"))),
            Standing::Unread => plan.push(("standing", Lua::word("unread"))),
        }
        if self.source.oldest == End::Right {
            plan.push(("from_right", Lua::True));
        }
        if self.source.wake_list.is_some() {
            plan.push(("source_notify", Lua::True));
        }
        if let Some(to) = self.to {
            plan.extend(to.plan());
        }
        if let Some(mark) = self.mark() {
            let kept = Mark::KEPT.as_millis() as u64;
            let forget_below = mark.score.saturating_sub(kept * Mark::COUNTS);
            plan.push(("forget_below", Lua::Text(forget_below.to_string())));
            plan.push(("ledger_ttl", Lua::Text(kept.to_string())));
        }
        Ok(Lua::Table(plan).packed())
    }
}

/// The entries that a reservation with this plan leaves in their source until it is closed.
pub(in crate::store) fn left_in_source(mut plan: &[u8]) -> Option<BTreeSet<StreamId>> {
    let plan = rmpv::decode::read_value(&mut plan).ok()?;
    if plan["take"].as_str() != Some("entry") {
        return None;
    }
    plan["items"]
        .as_array()?
        .iter()
        .map(|item| StreamId::parse(item["id"].as_slice()?))
        .collect()
}

/// Spreads the new ids over the items that `taken` flags with a `1`.
pub(super) fn receipts(taken: &[u8], ids: Vec<StreamId>, not_taken: Receipt) -> Vec<Receipt> {
    let mut ids = ids.into_iter();
    taken
        .iter()
        .map(|&flag| {
            if flag == b'1' {
                Receipt::Taken(ids.next())
            } else {
                not_taken
            }
        })
        .collect()
}

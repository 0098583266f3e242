//! A batch as a script takes it.

use std::collections::BTreeSet;

use super::forms::{Expectation, Forms};
use super::script::{Keys, Lua, Table};
use super::{Batch, Effect, Item, Mark, Put, Receipt, Standing, Take, Turn};
use crate::limits;
use crate::model::{Body, ContainerKind, End, Job, Locator, Part, StoreError, StreamId};
use crate::store::connection::slots::slot;
use crate::store::{Reader, Result, container};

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

fn member(job: &Job) -> Table<'_> {
    vec![
        ("member", Lua::Bytes(&job.member)),
        ("at", Lua::Bytes(job.score.as_bytes())),
    ]
}

impl Item<'_> {
    /// The id of its job, and the parts, if it is one.
    fn job(&self) -> (&[u8], &[Part]) {
        match self.entry.body.job() {
            Some(job) => (&job.member, &job.parts),
            None => (&[], &[]),
        }
    }

    /// The item as `restore.lua` takes it. It expects every part of a job to be missing.
    pub(super) fn restoring<'a>(&'a self, forms: &mut Forms<'a>) -> Result<Lua<'a>> {
        let mut item = match self.entry.body.job() {
            Some(job) => member(job),
            None => vec![("body", body_value(&self.entry.body)?)],
        };
        if let Locator::Archived(number) = self.locator {
            item.push(("number", Lua::count(number)));
        }
        let (id, parts) = self.job();
        let missing = parts.iter().map(|part| Expectation::of_rows(part, &[]));
        item.extend(forms.add(id, missing, self.effects));
        Ok(Lua::Table(item))
    }

    fn plan<'a>(&'a self, batch: &Batch, forms: &mut Forms<'a>) -> Result<Lua<'a>> {
        let mut item = match (&self.locator, self.entry.body.job()) {
            (_, Some(job)) => member(job),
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
        // A list holds the job's id.
        if let (Locator::Index(index), Some(job), ContainerKind::List) =
            (&self.locator, self.entry.body.job(), batch.source.kind)
        {
            item.extend([
                ("index", Lua::count(*index)),
                ("was", Lua::Bytes(&job.member)),
            ]);
        }
        if matches!(batch.take, Take::Expired | Take::Pending(_)) {
            item.push(("idle", Lua::Number(self.guard.min_idle)));
            item.push(("deliveries", Lua::Number(self.guard.min_deliveries)));
        }
        let ((id, parts), decisive) = (self.job(), batch.source.decisive_fields);
        let parts = parts
            .iter()
            .filter_map(|part| Expectation::as_read(part, decisive));
        item.extend(forms.add(id, parts, self.effects));
        let is_appended = batch.to.is_some_and(|to| matches!(to.put, Put::Append(_)));
        if let Some(body) = self.body.filter(|_| is_appended || self.effects.is_empty()) {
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
            let (_, parts) = item.job();
            keys.extend(parts.iter().map(|part| &part.key));
            keys.extend(item.effects.iter().flat_map(Effect::keys));
        }
        keys.into_iter().map(|key| ("", key.clone())).collect()
    }

    /// The Lua of the framework that chooses the items' effects, if one does.
    pub(super) fn lua(&self) -> Option<&'static str> {
        self.items
            .iter()
            .flat_map(|item| item.effects)
            .find_map(Effect::lua)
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
        if self.source.standing == Standing::Unread || !keys.is_empty() {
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
            Take::Whole { .. } if self.items.iter().any(|item| item.entry.body.is_record()) => {
                ("record", 0)
            }
            Take::Whole { floor } => (container(self.source.kind).traits().take, *floor),
            Take::Expired => ("expired", 0),
            Take::Orphan(_) => ("orphan", 0),
            _ => ("pending", 0),
        };
        let (mut items, mut forms) = (Vec::new(), Forms::default());
        for item in &self.items {
            items.push(item.plan(self, &mut forms)?);
        }
        let mut plan = vec![
            ("take", Lua::word(take)),
            ("floor", Lua::count(floor)),
            ("token", Lua::Bytes(token.as_bytes())),
            ("items", Lua::List(items)),
        ];
        plan.extend(forms.plan());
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

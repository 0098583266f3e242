//! Looks for the messages that were sent ahead in every DLQ where a failure could put them.

use std::collections::HashMap;

use xxhash_rust::xxh3::xxh3_64;

use super::probes::{Likeness, Probes};
use super::{Trouble, extent};
use crate::engine::CanaryFailure;
use crate::limits;
use crate::model::{Body, Entry, Name, Result};
use crate::store::{Extent, Reader, Scanner, Span, container};

/// A DLQ as it was before anything was sent, less what we took from it.
struct Before {
    /// `None` for a missing key.
    extent: Option<Extent>,
    /// How often a list held each element, by hash. Position can't tell a return from an older dead
    /// letter of the same message, since other clients shift a list. Past the limit, an older one
    /// passes for a return, which is the safe mistake.
    elements: HashMap<u64, u32>,
}

fn hash(entry: &Entry) -> Option<u64> {
    if let Body::Element(bytes) = &entry.body {
        Some(xxh3_64(bytes))
    } else {
        None
    }
}

impl Before {
    fn read(reader: &Reader, key: &Name, extent: Option<Extent>) -> Result<Self> {
        let mut elements = HashMap::new();
        if let Some(extent) = extent
            && !container(extent.kind).traits().records_arrival
        {
            Scanner::new(key, extent, Span::All).each(reader, |entry| {
                if elements.len() < limits::DISTINCT_MESSAGES
                    && let Some(hash) = hash(entry)
                {
                    let held: &mut u32 = elements.entry(hash).or_default();
                    *held = held.saturating_add(1);
                }
            })?;
        }
        Ok(Self { extent, elements })
    }

    /// How many of the scanned entries were not there before and are probes, and how many may be.
    fn returns(
        &self,
        reader: &Reader,
        probes: &Probes,
        mut scanner: Scanner,
    ) -> Result<(u64, u64)> {
        let (mut same, mut perhaps, mut unseen) = (0, 0, HashMap::new());
        scanner.each(reader, |entry| {
            let count = match probes.likeness(entry) {
                Likeness::Same => &mut same,
                Likeness::Perhaps => &mut perhaps,
                Likeness::Other => return,
            };
            let held = hash(entry).and_then(|hash| self.elements.get_key_value(&hash));
            match held.map(|(hash, held)| unseen.entry(hash).or_insert(*held)) {
                Some(older) if *older > 0 => *older -= 1,
                _ => *count += 1,
            }
        })?;
        Ok((same, perhaps))
    }
}

/// How much of a list is read.
#[derive(Clone, Copy)]
pub(super) enum Look {
    /// Each end, as far as the list has grown. That misses an arrival if another client takes an
    /// element too, but can be asked often.
    Ends,
    Whole,
}

#[derive(Default)]
pub(super) struct Returns(HashMap<Name, Before>);

impl Returns {
    /// Watches `key` for whatever arrives after `extent`, unless it is watched already.
    pub(super) fn watch(
        &mut self,
        reader: &Reader,
        key: &Name,
        extent: Option<Extent>,
    ) -> Result<()> {
        if !self.0.contains_key(key) {
            self.0
                .insert(key.clone(), Before::read(reader, key, extent)?);
        }
        Ok(())
    }

    pub(super) fn took(&mut self, key: &Name, entry: &Entry) {
        let Some(Before {
            extent: Some(extent),
            elements,
        }) = self.0.get_mut(key)
        else {
            return;
        };
        extent.length = extent.length.saturating_sub(1);
        if let Some(held) = hash(entry).and_then(|hash| elements.get_mut(&hash)) {
            *held = held.saturating_sub(1);
        }
    }

    /// Says where some of the probes came back to, if any did.
    pub(super) fn find(
        &self,
        reader: &Reader,
        probes: &Probes,
        look: Look,
    ) -> Result<Option<Trouble>> {
        for (key, before) in &self.0 {
            let Some(now) = extent(reader, key)? else {
                continue;
            };
            let then = before.extent.unwrap_or(Extent::empty(now.kind));
            let among = |span| before.returns(reader, probes, Scanner::new(key, now, span));
            let (back, perhaps) = match look {
                _ if container(now.kind).traits().records_arrival => among(Span::After(then))?,
                Look::Whole => among(Span::All)?,
                Look::Ends => among(Span::After(then))?
                    .max(among(Span::Oldest(now.length.saturating_sub(then.length)))?),
            };
            if back > 0 {
                return Ok(Some((CanaryFailure::CameBack, back, key.clone())));
            }
            if perhaps > 0 {
                return Ok(Some((CanaryFailure::MayHaveComeBack, perhaps, key.clone())));
            }
        }
        Ok(None)
    }
}

//! Looks for the messages that were sent ahead in every DLQ where a failure could put them.

use std::collections::HashMap;

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_64;

use super::extent;
use super::probes::{Likeness, Probes};
use crate::limits;
use crate::model::{Body, Container, Entry, Name};
use crate::store::{Extent, Reader, Scanner};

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
    if let Body::Element(bytes) = &entry.body { Some(xxh3_64(bytes)) } else { None }
}

impl Before {
    fn read(reader: &Reader, key: &Name, extent: Option<Extent>) -> Result<Self> {
        let mut elements = HashMap::new();
        if let Some(list) = extent.filter(|extent| extent.container == Container::List) {
            Scanner::new(key, list).each(reader, |entry| {
                if let Some(hash) = hash(entry).filter(|_| elements.len() < limits::DISTINCT_MESSAGES) {
                    elements
                        .entry(hash)
                        .and_modify(|held: &mut u32| *held = held.saturating_add(1))
                        .or_insert(1);
                }
            })?;
        }
        Ok(Self { extent, elements })
    }

    /// How many of the scanned entries were not there before and are probes, and how many may be.
    fn returns(&self, reader: &Reader, probes: &Probes, mut scanner: Scanner) -> Result<(u64, u64)> {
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
    pub(super) fn watch(&mut self, reader: &Reader, key: &Name, extent: Option<Extent>) -> Result<()> {
        if !self.0.contains_key(key) {
            self.0.insert(key.clone(), Before::read(reader, key, extent)?);
        }
        Ok(())
    }

    pub(super) fn took(&mut self, key: &Name, entry: &Entry) {
        let Some(Before { extent: Some(extent), elements }) = self.0.get_mut(key) else { return };
        extent.length = extent.length.saturating_sub(1);
        if let Some(held) = hash(entry).and_then(|hash| elements.get_mut(&hash)) {
            *held = held.saturating_sub(1);
        }
    }

    /// Says where some of the probes came back to, if any did.
    pub(super) fn find(&self, reader: &Reader, probes: &Probes, look: Look) -> Result<Option<String>> {
        for (key, before) in &self.0 {
            let Some(now) = extent(reader, key)? else { continue };
            let then = before.extent.unwrap_or(Extent::empty(now.container));
            let among = |scanner| before.returns(reader, probes, scanner);
            let (back, perhaps) = match (now.container, look) {
                (Container::Stream, _) => among(Scanner::between(key, then.end, now.end))?,
                (Container::List, Look::Whole) => among(Scanner::new(key, now))?,
                (Container::List, Look::Ends) => {
                    let new = now.length.saturating_sub(then.length);
                    among(Scanner::slice(key, now.length - new, new))?
                        .max(among(Scanner::slice(key, 0, new))?)
                }
            };
            if back > 0 {
                return Ok(Some(format!(
                    "{back} came back to {key}, so the consumer is still broken; fix it, then run again"
                )));
            }
            if perhaps > 0 {
                return Ok(Some(format!(
                    "{perhaps} may have come back to {key}: they carry no id, and a new dead letter there is like one of them; look with `redlq triage`, and if it is another message, go on with --max"
                )));
            }
        }
        Ok(None)
    }
}

//! Looks for the messages that were sent ahead in every DLQ where a failure could put them.

use std::collections::HashMap;

use anyhow::Result;

use super::extent;
use super::probes::Probes;
use crate::model::{Container, Entry, Name};
use crate::store::{Extent, Reader, Scanner};

/// A DLQ as it was before anything was sent.
struct Before {
    /// `None` for a missing key.
    extent: Option<Extent>,
    /// The last element of a list.
    tail: Option<Entry>,
}

#[derive(Default)]
pub(super) struct Returns(HashMap<Name, Before>);

impl Returns {
    /// Watches `key` for whatever arrives after `extent`, unless it is watched already.
    pub(super) fn watch(&mut self, reader: &Reader, key: &Name, extent: Option<Extent>) -> Result<()> {
        if !self.0.contains_key(key) {
            let tail = match extent {
                Some(Extent { container: Container::List, length: length @ 1.., .. }) => {
                    Scanner::slice(key, length - 1, 1).next_page(reader)?.pop()
                }
                _ => None,
            };
            self.0.insert(key.clone(), Before { extent, tail });
        }
        Ok(())
    }

    /// Notes that we took an entry from `key`.
    pub(super) fn took_from(&mut self, key: &Name) {
        if let Some(Before { extent: Some(extent), .. }) = self.0.get_mut(key) {
            extent.length = extent.length.saturating_sub(1);
        }
    }

    /// Reads only what has arrived, so it can be asked often. In a list that goes by the growth
    /// in length, which hides an arrival if another client takes an element too.
    pub(super) fn glance(&self, reader: &Reader, probes: &Probes) -> Result<Option<String>> {
        for (key, before) in &self.0 {
            let Some(now) = extent(reader, key)? else { continue };
            let before = before.extent.unwrap_or(Extent::empty(now.container));
            let back = match now.container {
                Container::Stream => probes.count_in(reader, Scanner::between(key, before.end, now.end))?,
                // Writers push to either end.
                Container::List => {
                    let new = now.length.saturating_sub(before.length);
                    probes
                        .count_in(reader, Scanner::slice(key, now.length - new, new))?
                        .max(probes.count_in(reader, Scanner::slice(key, 0, new))?)
                }
            };
            if back > 0 {
                return Ok(Some(came_back(back, key)));
            }
        }
        Ok(None)
    }

    /// Reads each list whole, for what a glance can miss. Only what follows the old tail counts,
    /// since the same message may have been dead-lettered twice before.
    pub(super) fn search(&self, reader: &Reader, probes: &Probes) -> Result<Option<String>> {
        for (key, tail) in self.0.iter().filter_map(|(key, before)| Some((key, before.tail.as_ref()?))) {
            let mut scanner = Scanner::new(key, Extent::read(reader, key, Container::List)?);
            let (mut back, mut has_tail) = (0, false);
            scanner.each(reader, |entry| {
                if entry.body == tail.body {
                    (back, has_tail) = (0, true);
                } else {
                    back += u64::from(probes.include(entry));
                }
            })?;
            match () {
                // A search that was stopped may not have reached the tail.
                () if back == 0 || reader.stop().requested() => {}
                () if has_tail => return Ok(Some(came_back(back, key))),
                // We sent the tail ourselves, so its absence is no sign of another client.
                () if probes.include(tail) => {}
                () => {
                    return Ok(Some(format!(
                        "{back} may have come back to {key}, where another client removed entries meanwhile; check the consumer, then run again"
                    )));
                }
            }
        }
        Ok(None)
    }
}

fn came_back(count: u64, key: &Name) -> String {
    format!("{count} came back to {key}, so the consumer is still broken; fix it, then run again")
}

//! Whether a destination's consumers have finished the messages that were sent ahead.

use std::collections::BTreeSet;

use super::probes::Probes;
use super::{Trouble, extent};
use crate::engine::CanaryFailure;
use crate::framework::InFlight;
use crate::model::{Body, ContainerKind, Entry, Name, Result, StreamId};
use crate::store::{
    Claims, Destination, Extent, Put, Reader, Scanner, Span, Stream, Unfinished, container, query,
};

pub(super) struct Watched {
    destination: Destination,
    pub new_ids: BTreeSet<StreamId>,
    /// The destination and the streams that its failures are retried on, each with its last id at the start.
    streams: Vec<(Name, StreamId)>,
    in_flight: Vec<InFlight>,
}

impl Watched {
    /// Fails if the user may not look at the places in flight, since that must be known before anything moves.
    pub(super) fn new(
        reader: &Reader,
        destination: &Destination,
        retry_streams: Vec<Name>,
        in_flight: Vec<InFlight>,
    ) -> Result<Self> {
        for place in &in_flight {
            match place {
                InFlight::List(key) => {
                    reader.ask(query::length(key, ContainerKind::List))?;
                }
                InFlight::SortedSet(key) => {
                    Extent::read(reader, key, ContainerKind::SortedSet)?;
                }
            }
        }
        let mut streams = Vec::new();
        for key in [destination.key.clone()].into_iter().chain(retry_streams) {
            if let Ok(Some(extent)) = extent(reader, &key) {
                streams.push((key, extent.end));
            }
        }
        Ok(Self {
            destination: destination.clone(),
            new_ids: BTreeSet::new(),
            streams,
            in_flight,
        })
    }

    fn trouble(&self, failure: CanaryFailure, count: u64) -> Option<Trouble> {
        (count > 0).then(|| (failure, count, self.destination.key.clone()))
    }

    /// A message that was trimmed unread looks finished once its group reads a later one, so this
    /// can't wait for the end of the watch.
    pub(super) fn trimmed(&self, reader: &Reader) -> Result<Option<Trouble>> {
        if self.new_ids.is_empty() {
            return Ok(None);
        }
        let Some(Stream { info, groups, .. }) = Stream::read(reader, &self.destination.key)? else {
            return Ok(None);
        };
        let is_lost = |&&id: &&StreamId| {
            info.first.is_none_or(|first| id < first)
                && groups.iter().any(|group| group.cursor < id)
        };
        Ok(self.trouble(
            CanaryFailure::Trimmed,
            self.new_ids.iter().filter(is_lost).count() as u64,
        ))
    }

    pub(super) fn unfinished(&self, reader: &Reader, probes: &Probes) -> Result<Option<Trouble>> {
        let (unread, in_flight) = if container(self.destination.kind()).traits().has_groups {
            self.count_in_groups(reader, probes)?
        } else {
            self.count_in_places(reader, probes)?
        };
        Ok(self
            .trouble(CanaryFailure::InFlight, in_flight)
            .or(self.trouble(CanaryFailure::Unread, unread)))
    }

    /// How many of the messages are unread, and how many are in flight.
    fn count_in_places(&self, reader: &Reader, probes: &Probes) -> Result<(u64, u64)> {
        let count_in = |key: &Name, kind| {
            probes.count_in(
                reader,
                Scanner::new(key, Extent::read(reader, key, kind)?, Span::All),
            )
        };
        let unread = count_in(&self.destination.key, self.destination.kind())?;
        let mut in_flight = 0;
        for place in &self.in_flight {
            match place {
                InFlight::List(key) => in_flight += count_in(key, ContainerKind::List)?,
                InFlight::SortedSet(key) => {
                    let extent = Extent::read(reader, key, ContainerKind::SortedSet)?;
                    Scanner::new(key, extent, Span::All).each(reader, |entry| {
                        let member = entry.body.job().map(|job| job.member.clone());
                        in_flight += probes.count_among(&[Entry::loose(Body::Element(
                            member.unwrap_or_default(),
                        ))]);
                    })?;
                }
            }
        }
        Ok((unread, in_flight))
    }

    /// The same, for a stream.
    fn count_in_groups(&self, reader: &Reader, probes: &Probes) -> Result<(u64, u64)> {
        let key = &self.destination.key;
        if Stream::read(reader, key)?.is_none_or(|stream| stream.groups.is_empty()) {
            return Ok((probes.count(), 0));
        }
        // The ids come first, since they also cover an entry that was trimmed before anyone finished it.
        let sent: Vec<_> = self.new_ids.iter().copied().map(Entry::gone).collect();
        let claims = Claims::read(reader, key, &sent)?;
        let counts =
            |group: &Name| !matches!(&self.destination.put, Put::Group(only) if only != group);
        let (mut unread, mut in_flight) = (0, 0);
        for entry in &sent {
            let rows: Vec<_> = claims
                .on(entry)
                .filter(|(group, _)| counts(group))
                .map(|(_, row)| row)
                .collect();
            unread += u64::from(rows.iter().any(Option::is_none));
            in_flight += u64::from(rows.iter().any(Option::is_some));
        }
        if unread + in_flight == 0 {
            for (stream, after) in &self.streams {
                let extent = Extent::read(reader, stream, ContainerKind::Stream)?;
                let mut later = Unfinished::after(stream, *after, extent);
                while let Some((page, _)) = later.next_page(reader)? {
                    in_flight += probes.count_among(&page);
                }
            }
        }
        Ok((unread, in_flight))
    }
}

//! `--canary`: watches the first few messages, and passes only on evidence that they were finished.
//!
//! An ack alone proves nothing, since consumers ack when they retry or dead-letter too. So each
//! message is also looked for, under whatever new id, wherever a failure would have put it.

mod probes;
mod returns;

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::targets::Target;
use super::{Move, Run};
use crate::format::{self, babelqueue, eggai};
use crate::model::{Body, Container, DeadLetter, Entry, Locator, Name, StreamId};
use crate::policy::{Key, Policy};
use crate::queue::{Claims, Dlq, Stream, Unfinished};
use crate::store::{Extent, KeyType, Put, Reader, Scanner, query};
use crate::time;
use crate::words::counted;
use probes::Probes;
use returns::{Look, Returns};

const POLL: Duration = Duration::from_millis(200);
/// A message that is being retried can slip between two looks, but hardly between all of these.
const FINAL_LOOKS: usize = 3;

/// A destination, with the streams that its failures are retried on, each as it was at the start.
struct Watched {
    put: Put,
    new_ids: Vec<StreamId>,
    streams: Vec<(Name, StreamId)>,
}

pub(super) struct Canary<'a> {
    dlq: &'a Dlq,
    policy: &'a Policy,
    probes: Probes,
    destinations: HashMap<Name, Watched>,
    returns: Returns,
}

fn extent(reader: &Reader, key: &Name) -> Result<Option<Extent>> {
    match reader.ask(query::key_type(key))? {
        KeyType::Queue(container) => Ok(Some(Extent::read(reader, key, container)?)),
        KeyType::Missing | KeyType::Other(_) => Ok(None),
    }
}

impl<'a> Canary<'a> {
    pub(super) fn new(dlq: &'a Dlq, policy: &'a Policy) -> Self {
        Self {
            dlq,
            policy,
            probes: Probes::new(&dlq.context),
            destinations: HashMap::new(),
            returns: Returns::default(),
        }
    }

    /// Notes how things stand around a destination, or refuses one whose consumers can't be seen.
    pub(super) fn prepare(&mut self, run: &Run, target: &Target, letter: &DeadLetter) -> Result<()> {
        let (reader, key, put) = (run.reader, &target.destination.key, &target.destination.put);
        let groups = target.stream.as_ref().map_or(&[][..], |stream| &stream.groups);
        match put {
            Put::List { .. } if letter.format == babelqueue::NAME => {}
            Put::List { .. } => bail!(
                "--canary can't see whether the consumers of the list {key} finish a message; use --max, and check them yourself"
            ),
            _ if groups.is_empty() => bail!(
                "--canary can't see whether messages on {key} are finished, since it has no consumer group and so nobody is consuming through one; use --max, and check the consumers yourself"
            ),
            _ => {}
        }
        if run.is_dry() || self.destinations.contains_key(key) {
            return Ok(());
        }
        let mut streams = vec![key.clone()];
        let mut dlqs: Vec<_> = format::DLQ_SUFFIXES.iter().map(|suffix| key.with_suffix(suffix)).collect();
        dlqs.extend(key.without_suffix(".retry").map(|stem| stem.with_suffix(".dlq")));
        for group in groups {
            if eggai::is_handler(group.name.as_bytes()) {
                let stem = key.with_suffix(".").with_suffix(&group.name);
                streams.push(stem.with_suffix(".retry"));
                dlqs.push(stem.with_suffix(".dlq"));
            }
            let settings = self.policy.settings_for(key, &group.name);
            streams.extend(settings.and_then(|settings| settings.name(Key::RetryTo)).cloned());
            dlqs.extend(
                [Key::DeadLetter, Key::Expiry].into_iter().filter_map(|dlq| settings?.name(dlq)).cloned(),
            );
        }
        self.returns.watch(reader, &self.dlq.key, extent(reader, &self.dlq.key)?)?;
        // These names are guesses, and a narrow ACL may not cover them.
        for dlq in dlqs {
            if let Ok(extent) = extent(reader, &dlq) {
                self.returns.watch(reader, &dlq, extent)?;
            }
        }
        let with_end = |key: Name| Some((key.clone(), extent(reader, &key).ok()??.end));
        let streams =
            streams.into_iter().filter(|_| !matches!(put, Put::List { .. })).filter_map(with_end).collect();
        self.destinations.insert(key.clone(), Watched { put: put.clone(), new_ids: Vec::new(), streams });
        Ok(())
    }

    pub(super) fn add(&mut self, entry: &Entry, step: &Move, new_id: Option<StreamId>) {
        self.returns.took(&self.dlq.key, entry);
        let (Some(to), Some(letter)) = (&step.to, &step.letter) else { return };
        self.probes.add(letter, step.body.as_ref(), new_id);
        if let Some(watched) = self.destinations.get_mut(&to.key) {
            watched.new_ids.extend(new_id);
        }
    }

    /// Watches for `watch`, and says why the canary failed, if it did.
    pub(super) fn watch(&self, run: &mut Run, watch: Duration) -> Result<Option<String>> {
        let (reader, started) = (run.reader, Instant::now());
        let sent = counted(self.probes.count(), "message");
        let mut failure = None;
        while let Some(left) =
            watch.checked_sub(started.elapsed()).filter(|_| failure.is_none() && !reader.stop().requested())
        {
            run.observer.waiting(Some(&format!(
                "watching the canary of {sent}: {} left",
                time::rough(time::millis(left).max(1_000))
            )));
            reader.stop().sleep(POLL.min(left));
            failure = self.returns.find(reader, &self.probes, Look::Ends)?.or(self.lost(reader)?);
        }
        for _ in 0..FINAL_LOOKS {
            if failure.is_none() && !reader.stop().requested() {
                failure = self.unfinished(reader)?;
                failure = self.returns.find(reader, &self.probes, Look::Ends)?.or(failure);
            }
        }
        if failure.is_none() {
            failure = self.returns.find(reader, &self.probes, Look::Whole)?;
        }
        run.observer.waiting(None);
        Ok(failure.map(|why| format!("the canary of {sent} failed: {why}")))
    }

    /// A message that was trimmed unread looks finished once its group reads a later one, so this
    /// can't wait for the end of the watch.
    fn lost(&self, reader: &Reader) -> Result<Option<String>> {
        for (key, watched) in self.destinations.iter().filter(|(_, watched)| !watched.new_ids.is_empty()) {
            let Some(Stream { info, groups, .. }) = Stream::read(reader, key)? else { continue };
            let is_lost = |&&id: &&StreamId| {
                info.first.is_none_or(|first| id < first) && groups.iter().any(|group| group.cursor < id)
            };
            let lost = watched.new_ids.iter().filter(is_lost).count();
            if lost > 0 {
                return Ok(Some(format!(
                    "{lost} trimmed from {key} before a consumer read them; raise its length limit, or speed up the consumers"
                )));
            }
        }
        Ok(None)
    }

    fn unfinished(&self, reader: &Reader) -> Result<Option<String>> {
        for (key, watched) in &self.destinations {
            let (unread, in_flight) = match watched.put {
                Put::List { .. } => self.look_at_list(reader, key)?,
                _ => self.look_at_streams(reader, key, watched)?,
            };
            if in_flight > 0 {
                return Ok(Some(format!(
                    "{in_flight} still pending or being retried on {key}; fix the consumer, or give it longer with --watch"
                )));
            }
            if unread > 0 {
                return Ok(Some(format!(
                    "{unread} still unread on {key}, so nobody is consuming, or not fast enough; start the consumers, or raise --watch"
                )));
            }
        }
        Ok(None)
    }

    /// How many of the messages are unread, and how many in flight.
    fn look_at_list(&self, reader: &Reader, key: &Name) -> Result<(u64, u64)> {
        let in_list = |key: &Name| {
            self.probes.count_in(reader, Scanner::new(key, Extent::read(reader, key, Container::List)?))
        };
        let unread = in_list(key)?;
        let mut in_flight = in_list(&key.with_suffix(":processing"))?;
        for set in [":reserved", ":delayed"].map(|suffix| key.with_suffix(suffix)) {
            for first in (0..).step_by(100) {
                let members = reader.ask(query::members(&set, first, 100))?;
                if members.is_empty() {
                    break;
                }
                let entry = |bytes| Entry { locator: Locator::Index(0), body: Body::Element(bytes) };
                in_flight += self.probes.count_among(&members.into_iter().map(entry).collect::<Vec<_>>());
            }
        }
        Ok((unread, in_flight))
    }

    fn look_at_streams(&self, reader: &Reader, key: &Name, watched: &Watched) -> Result<(u64, u64)> {
        let mut sent: Vec<_> =
            watched.new_ids.iter().copied().collect::<BTreeSet<_>>().into_iter().map(Entry::gone).collect();
        if Stream::read(reader, key)?.is_none_or(|stream| stream.groups.is_empty()) {
            return Ok((self.probes.count(), 0));
        }
        // By id first: that also covers an entry that was trimmed before anyone finished it.
        let claims = Claims::read(reader, key, &sent)?;
        let counts = |group: &Name| !matches!(&watched.put, Put::Group(only) if only != group);
        let held = |entry: &Entry, delivered: bool| {
            claims.on(entry).any(|(group, row)| counts(group) && row.is_some() == delivered)
        };
        let mut in_flight = sent.iter().filter(|entry| held(entry, true)).count() as u64;
        sent.retain(|entry| held(entry, false));
        if in_flight == 0 && sent.is_empty() {
            for (stream, after) in &watched.streams {
                let mut later =
                    Unfinished::between(stream, *after, Extent::read(reader, stream, Container::Stream)?.end);
                while let Some((page, _)) = later.next_page(reader)? {
                    in_flight += self.probes.count_among(&page);
                }
            }
        }
        Ok((sent.len() as u64, in_flight))
    }
}

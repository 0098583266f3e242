//! A dead-letter queue, as found at the start of an operation.

use std::borrow::Cow;
use std::sync::Arc;

use super::home_made::{self, Neighbours, Vocabulary};
use super::names::DlqName;
use super::{
    DeadSets, Detail, FRAMEWORKS, Framework, KeyInfo, Mapping, Naming, QueueId, View, identify,
};
use crate::model::{
    Body, ContainerKind, DeadLetter, End, Entry, Error, Fault, Job, KeyType, Name, Part, Purpose,
    Result, Skip, State, StreamId, Warning,
};
use crate::store::parts::Parts;
use crate::store::{
    self, Effect, Extent, Location, Reader, Remembered, Scanner, Source, Span, Standing, Storage,
    Stream, container, query,
};
use crate::time;

/// How many entries are searched for a field that the user named.
const FIELD_SAMPLE: u64 = 100;
/// How many entries are read to tell whether a key holds dead letters.
const FIRST_FEW: u64 = 4;
/// By how many milliseconds the server's clock may be ahead of ours.
const CLOCK_SKEW: i64 = 1_000;
/// A time without a zone can be off by less than this.
const DAY: i64 = 86_400_000;

/// How to read a DLQ's entries.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reading {
    /// The framework to read every entry as, instead of detecting it.
    pub format: Option<&'static str>,
    pub mapping: Mapping,
    pub must_exist: bool,
    /// The oldest end of a list or a sorted set, instead of what its entries' times show.
    pub oldest: Option<End>,
}

/// What is known of the queue that an entry sits in.
#[derive(Clone, Debug, Default)]
pub(crate) struct Context {
    pub key: Name,
    /// See [`Reading::format`].
    pub forced: Option<&'static str>,
    pub view: View,
    /// The job framework that the whole DLQ belongs to.
    pub claimed: Option<&'static Framework>,
    /// Which of that framework's queues it belongs to.
    pub queue: QueueId,
    pub mapping: Mapping,
    /// The source and the handler that the DLQ belongs to, where the keys around it say so.
    pub owner: Option<(String, String)>,
    pub vocabulary: Vocabulary,
    /// The other queues on the server. They are looked for at most once, and only if needed.
    pub neighbours: Arc<Remembered<Neighbours>>,
    /// See [`Source::wake_list`].
    pub wake_list: Option<Name>,
}

impl Context {
    pub(crate) fn of_key(key: &Name) -> Self {
        Self {
            key: key.clone(),
            ..Self::default()
        }
    }

    /// The same, but guessing at names as release 0.1 did.
    pub(crate) fn of_first_release(&self) -> Self {
        Self {
            vocabulary: Vocabulary::FirstRelease,
            ..self.clone()
        }
    }
    /// The one format that every entry must be in, if there is one.
    pub(super) fn format(&self) -> Option<&'static str> {
        self.forced.or(self.claimed.map(|framework| framework.name))
    }

    pub(super) fn is_claimed_by(&self, framework: &Framework) -> bool {
        self.claimed
            .is_some_and(|owner| owner.name == framework.name)
    }

    /// The other keys of a job, given the parts that have been read so far.
    pub(crate) fn parts_of(&self, job: &Job) -> Vec<Part> {
        self.claimed
            .map_or(Vec::new(), |framework| framework.records.parts(self, job))
    }

    /// How those keys are read for this purpose.
    pub(crate) fn parts(&self, purpose: Purpose) -> Parts {
        let context = self.clone();
        Parts {
            layout: Box::new(move |job| context.parts_of(job)),
            purpose,
        }
    }
}

/// What an archive must record of a DLQ for its entries to be read without the server.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Origin {
    pub key: Name,
    pub oldest: End,
    /// See [`Context::claimed`] and [`Context::owner`].
    pub framework: Option<String>,
    pub owner: Option<(String, String)>,
    /// The last id of a stream. No entry up to it can have come from a restore of that archive.
    pub last_id: Option<StreamId>,
    /// The state and the queue of jobs that were not dead.
    pub live: Option<(State, QueueId)>,
}

impl Origin {
    /// Whether an entry like this could have come from there. No checksum covers an archive's word on that.
    pub(crate) fn can_hold(&self, body: &Body) -> bool {
        let Some(name) = &self.framework else {
            return true;
        };
        let key = KeyInfo::new(&self.key, body.kind());
        let is_its_key = |sets: &dyn DeadSets| sets.queue_of(&key).is_some();
        match super::named(name) {
            Some(framework) if self.live.is_some() => framework.queues.is_some(),
            // A stream is known by its last entry, and an earlier one may be damaged.
            Some(framework) if key.kind == ContainerKind::Stream => framework.naming == Naming::Key,
            Some(framework) => framework.dead_sets.is_some_and(is_its_key),
            None => false,
        }
    }
}

/// A key that is open for reading. It is a DLQ, unless its view says otherwise.
#[derive(Clone, Debug)]
pub(crate) struct Dlq {
    /// Where a stream's own groups stand with its dead letters.
    pub standing: Standing,
    /// Where only unread entries are dead, this many come before them. The extent leaves those out.
    pub handled: u64,
    pub key: Name,
    pub exists: bool,
    pub extent: Extent,
    /// Which end of it is the oldest is more than a guess.
    pub knows_oldest: bool,
    /// For a stream, this holds the DLQ's own consumer groups.
    pub stream: Option<Stream>,
    pub context: Context,
}

impl Dlq {
    /// Opens a key whose entries are to be read or taken. A missing key is an empty DLQ, since
    /// Redis deletes a list with its last element.
    pub(crate) fn open(reader: &Reader, key: &Name, reading: &Reading) -> Result<Self> {
        let dlq = Self::survey(reader, key, reading)?;
        if dlq.extent.length > 0
            && dlq.context.claimed.is_none()
            && let Some(framework) = identify::owner_of(reader, &dlq)?
        {
            let (key, framework) = (key.clone(), framework.title);
            return Err(Error::FrameworkKey { key, framework });
        }
        Ok(dlq)
    }

    /// Opens a location whose jobs are not in a DLQ. It can only be read.
    pub(crate) fn live(reader: &Reader, location: &Location, context: Context) -> Result<Self> {
        let extent = location.extent(reader)?;
        Ok(Self {
            extent,
            context,
            ..Self::archived(
                &Origin {
                    key: location.key.clone(),
                    ..Origin::default()
                },
                extent.kind,
                &Reading::default(),
            )
        })
    }

    /// Like `open`, for a key that is only counted, and so may be anybody's.
    pub(crate) fn survey(reader: &Reader, key: &Name, reading: &Reading) -> Result<Self> {
        let mut dlq = Self::locate(reader, key, Stream::read(reader, key), reading)?;
        if dlq.exists {
            identify::claim(reader, &mut dlq)?;
        }
        if dlq.extent.kind == ContainerKind::SortedSet && dlq.context.claimed.is_none() {
            if super::is_named_dlq(key) {
                // Its scores need not be times, so only the user can say which end is the oldest.
                dlq.knows_oldest = reading.oldest.is_some();
                if let Some(end) = reading.oldest {
                    dlq.extent = container(dlq.extent.kind).extent(reader, key, end)?;
                }
            } else if reader.ask(query::length(key, ContainerKind::SortedSet))? > 0 {
                return Err(Error::UnknownSortedSet(key.clone()));
            } else {
                // Another client emptied it before its jobs could show whose it is.
                dlq = Self::locate(reader, key, Ok(None), reading)?;
            }
        }
        for format in FRAMEWORKS.iter().filter_map(|framework| framework.format) {
            format.open(reader, &mut dlq)?;
        }
        if dlq.extent.kind == ContainerKind::List {
            (dlq.extent.oldest, dlq.knows_oldest) = match reading.oldest {
                Some(end) => (end, true),
                None => home_made::oldest_end(reader, &dlq)?,
            };
        }
        Ok(dlq)
    }

    /// A DLQ of which only an archive is at hand. It is empty until its entries are counted.
    pub(crate) fn archived(origin: &Origin, kind: ContainerKind, reading: &Reading) -> Self {
        let claimed = origin.framework.as_deref().and_then(super::named);
        let sets = claimed.and_then(|framework| framework.dead_sets);
        let mut queue = sets.and_then(|sets| sets.queue_of(&KeyInfo::new(&origin.key, kind)));
        let mut view = View::default();
        if let Some((state, id)) = &origin.live {
            view.live = Some(Location::new(
                origin.key.clone(),
                Storage::Unknown,
                state.alone(),
            ));
            view.queue = (!id.name.is_empty()).then(|| id.name.to_string().into());
            queue = Some(id.clone());
        }
        Self {
            key: origin.key.clone(),
            standing: Standing::Any,
            handled: 0,
            knows_oldest: true,
            exists: true,
            extent: Extent {
                oldest: origin.oldest,
                ..Extent::empty(kind)
            },
            stream: None,
            context: Context {
                forced: reading.format,
                claimed,
                view,
                queue: queue.unwrap_or_default(),
                mapping: reading.mapping.clone(),
                owner: origin.owner.clone(),
                ..Context::of_key(&origin.key)
            },
        }
    }

    pub(crate) fn origin(&self) -> Origin {
        Origin {
            key: self.key.clone(),
            oldest: self.extent.oldest,
            framework: self.context.claimed.map(|framework| framework.name.into()),
            owner: self.context.owner.clone(),
            // A restore into another stream would give ids below one that lies in the future.
            last_id: self
                .stream
                .as_ref()
                .map(|stream| stream.info.last_generated)
                .filter(|id| id.time() <= time::now() + CLOCK_SKEW),
            live: None,
        }
    }

    /// An archive keeps a job's parts by their keys alone. This gives them their roles back.
    pub(crate) fn name_parts(&self, entry: &mut Entry) {
        let Body::Job(job) = &mut entry.body else {
            return;
        };
        for named in self.context.parts_of(job) {
            if let Some(part) = job.parts.iter_mut().find(|part| part.key == named.key) {
                part.role = named.role;
            }
        }
    }

    /// The first of up to `count` entries of the span that is `wanted`.
    pub(super) fn first_letter(
        &self,
        reader: &Reader,
        span: Span,
        count: u64,
        wanted: impl Fn(&DeadLetter) -> bool,
    ) -> store::Result<Option<DeadLetter>> {
        let (mut scanner, mut seen) = (self.scanner(span, Purpose::Show), 0);
        while seen < count.min(self.extent.length)
            && let Some(page) = scanner.page_unless_stopped(reader)?
        {
            seen += page.len() as u64;
            for entry in &page {
                let letter = self.decode(entry, Detail::Full);
                if wanted(&letter) {
                    return Ok(Some(letter));
                }
            }
        }
        Ok(None)
    }

    /// Whether any of the oldest few entries is `wanted`.
    pub(super) fn begins_with_any(
        &self,
        reader: &Reader,
        wanted: impl Fn(&DeadLetter) -> bool,
    ) -> store::Result<bool> {
        let first = self.first_letter(reader, Span::Oldest(FIRST_FEW), FIRST_FEW, wanted)?;
        Ok(first.is_some())
    }

    /// The id of the oldest entry, and its time of failure if that is known.
    pub(crate) fn oldest(&self, reader: &Reader) -> store::Result<Option<(String, Option<i64>)>> {
        if let Some(sets) = self
            .context
            .claimed
            .and_then(|framework| framework.dead_sets)
            && self.extent.kind == ContainerKind::SortedSet
            && let Some(member) = Scanner::new(&self.key, self.extent, Span::Oldest(1))
                .next_page(reader)?
                .pop()
            && let Some(at) = member.body.job().and_then(|job| sets.died_at(job))
        {
            return Ok(Some((member.id(), time::plausible(at))));
        }
        let page = self
            .scanner(Span::Oldest(1), Purpose::Show)
            .next_page(reader)?;
        let failed_at = |entry| self.decode(entry, Detail::Summary).failed_at;
        Ok(page.first().map(|entry| (entry.id(), failed_at(entry))))
    }

    /// Whether nothing about the key or its oldest entries tells of a failure.
    pub(crate) fn looks_live(&self, reader: &Reader) -> store::Result<bool> {
        if DlqName::of(&self.key).is_some()
            || self.context.format().is_some()
            || self.extent.length == 0
        {
            return Ok(false);
        }
        let has_failed = |letter: &DeadLetter| letter.records_failure() || letter.problem.is_some();
        Ok(!self.begins_with_any(reader, has_failed)?)
    }

    /// Warns of each name in `asked` that the oldest entries lack, since it is likely misspelt.
    pub(crate) fn unseen_fields(
        &self,
        reader: &Reader,
        asked: &Mapping,
    ) -> store::Result<Vec<Warning>> {
        if asked.is_empty() || self.context.claimed.is_some() {
            return Ok(Vec::new());
        }
        let scanner = self.scanner(Span::Oldest(FIELD_SAMPLE), Purpose::Show);
        let mut warnings = Vec::new();
        for name in home_made::unseen_names(reader, scanner, asked, &self.context)? {
            let key = self.key.clone();
            warnings.push(Warning::UnseenField { key, name });
        }
        Ok(warnings)
    }

    /// Finds what is at `key`, which is enough for its depth. `stream` is the attempt to read it as
    /// a stream, which comes first because `XINFO` is all that an auditor of streams may run.
    pub(crate) fn locate(
        reader: &Reader,
        key: &Name,
        stream: store::Result<Option<Stream>>,
        reading: &Reading,
    ) -> Result<Self> {
        let (extent, stream) = match stream {
            Ok(stream) => (stream.as_ref().map(|stream| stream.info.extent()), stream),
            Err(error) if !matches!(error.fault(), Fault::WrongType | Fault::Denied) => {
                return Err(error.into());
            }
            Err(error) => match reader.ask(query::key_type(key))? {
                KeyType::Queue(ContainerKind::Stream) => return Err(error.into()),
                KeyType::Queue(kind) => (Some(Extent::read(reader, key, kind)?), None),
                KeyType::Missing => (None, None),
                found => {
                    return Err(Error::WrongType {
                        key: key.clone(),
                        found,
                        wanted: "a stream, a list or a dead set",
                    });
                }
            },
        };
        if extent.is_none() && reading.must_exist {
            return Err(Error::MissingDlq(key.clone()));
        }
        Ok(Self {
            key: key.clone(),
            standing: Standing::Finished,
            handled: 0,
            knows_oldest: true,
            exists: extent.is_some(),
            extent: extent.unwrap_or(Extent::empty(ContainerKind::List)),
            stream,
            context: Context {
                key: key.clone(),
                forced: reading.format,
                mapping: reading.mapping.clone(),
                ..Context::default()
            },
        })
    }

    pub(crate) fn missing_warning(&self) -> Option<Warning> {
        (!self.exists).then(|| Warning::MissingDlq(self.key.clone()))
    }

    pub(crate) fn has_groups(&self) -> bool {
        self.stream
            .as_ref()
            .is_some_and(|stream| !stream.groups.is_empty())
    }

    pub(crate) fn scanner(&self, mut span: Span, purpose: Purpose) -> Scanner {
        if let Some(location) = &self.context.view.live {
            return location
                .scanner(self.extent, span)
                .with_parts(self.context.parts(purpose));
        }
        if self.standing == Standing::Unread
            && let Some(end) = self
                .stream
                .iter()
                .flat_map(|stream| &stream.groups)
                .map(|group| group.cursor)
                .max()
        {
            span = Span::After(Extent { end, ..self.extent });
        }
        let groups = self
            .stream
            .as_ref()
            .map_or(&[][..], |stream| &stream.groups);
        let scanner = Scanner::new(&self.key, self.extent, span).beside(groups);
        scanner.with_parts(self.context.parts(purpose))
    }

    /// The writes that delete a job's other keys along with the entry, unless it must stay.
    pub(crate) fn removal(&self, entry: &Entry) -> Result<Vec<Effect>, Skip> {
        let (Some(framework), Some(job)) = (self.context.claimed, entry.body.job()) else {
            return Ok(Vec::new());
        };
        if self.context.view.live.is_some() {
            return Ok(Vec::new());
        }
        let beside = framework.records.removal(&self.context.queue, job)?;
        Ok([Effect::deleting(job), beside].concat())
    }

    /// The message that one of its entries holds.
    pub(crate) fn message<'a>(&self, body: &'a Body) -> Cow<'a, Body> {
        super::message_in(body, &self.context)
    }

    /// The kind of queue that its messages came from.
    pub(crate) fn message_kind(&self) -> ContainerKind {
        match self.extent.kind {
            ContainerKind::SortedSet => ContainerKind::List,
            kind => kind,
        }
    }

    pub(crate) fn decode(&self, entry: &Entry, detail: Detail) -> DeadLetter {
        super::decode(entry, &self.context, detail)
    }

    /// When the entry reached the DLQ. Where the container does not record that, it is the time of failure.
    pub(crate) fn arrival(&self, entry: &Entry) -> Option<i64> {
        entry
            .arrived()
            .or_else(|| self.decode(entry, Detail::Summary).failed_at)
    }

    /// Like `arrival`, but only where that is sure enough to delete the entry by.
    pub(crate) fn sure_arrival(&self, entry: &Entry, trusts_ids: bool) -> Option<i64> {
        let letter = super::decode_body(&entry.body, &self.context, Detail::Summary);
        let recorded = letter.failed_at.and_then(time::plausible);
        let is_declared = letter.guess.is_none() || self.context.mapping.names_failure_time();
        let Some(id) = entry.stream_id() else {
            // A bare `timestamp` may be when the message was made.
            let is_clear = letter.guess.is_some_and(|guess| guess.has_failure_time);
            return recorded.filter(|_| is_declared || is_clear);
        };
        // A producer may choose ids that are no times, or copy them from the originals.
        let is_copied = !trusts_ids || letter.message_id == Some(id.to_string());
        match (id.clock_time().filter(|_| !is_copied), recorded) {
            (by_id, Some(_)) if is_declared => by_id.max(recorded),
            (Some(by_id), Some(recorded)) if recorded - by_id > DAY => None,
            (Some(by_id), _) => Some(by_id).max(recorded),
            (None, _) => None,
        }
    }

    /// Whether the entry itself says plainly when it failed.
    pub(crate) fn states_failure_time(&self, entry: &Entry) -> bool {
        let letter = super::decode_body(&entry.body, &self.context, Detail::Summary);
        letter
            .guess
            .is_none_or(|guess| guess.has_failure_time && letter.failed_at.is_some())
    }

    /// Whether the stream's first or last entry is or was in its queue too, under the same id.
    pub(crate) fn has_copied_ids(&self, reader: &Reader) -> bool {
        let (Some(stream), Some(queue)) = (&self.stream, super::dlq_stem(&self.key)) else {
            return false;
        };
        let entry_at = |key, id| reader.ask(store::stream::entry_at(key, id)).ok().flatten();
        let is_copy = |id: StreamId| {
            let Some(original) = entry_at(&queue, id) else {
                return false;
            };
            let holds_it = |copy: Entry| {
                original
                    .body
                    .fields()
                    .iter()
                    .all(|field| copy.body.fields().contains(field))
            };
            entry_at(&self.key, id).is_some_and(holds_it)
        };
        // A consumer may delete the original, which leaves its id behind in the queue's own figures.
        let deleted = Stream::read(reader, &queue)
            .ok()
            .flatten()
            .and_then(|queue| queue.info.max_deleted);
        (deleted.is_some() && deleted == stream.info.last)
            || stream.info.first.is_some_and(is_copy)
            || stream.info.last.is_some_and(is_copy)
    }

    pub(crate) fn source(&self) -> Source {
        let wake_list = self.context.wake_list.clone();
        Source {
            wake_list,
            standing: self.standing,
            oldest: self.extent.oldest,
            ..Source::new(&self.key, self.extent.kind)
        }
    }
}

//! A dead-letter queue, as found at the start of an operation.

use std::borrow::Cow;

use super::home_made;
use super::names::DlqName;
use super::{Context, Detail, FRAMEWORKS, Mapping, Reading, identify};
use crate::model::{
    Body, ContainerKind, DeadLetter, Entry, Error, Fault, KeyType, Name, Purpose, Result, Skip,
    State, Warning,
};
use crate::store::stream::GroupInfo;
use crate::store::{
    self, Effect, Extent, Location, Reader, Scanner, Source, Span, Standing, Stream, container,
    query,
};
use crate::time;

/// How many entries are searched for a field that the user named.
const FIELD_SAMPLE: u64 = 100;
/// How many entries are read to tell whether a key holds dead letters.
const FIRST_FEW: u64 = 4;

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
    /// A key that exists, before anything else is known of it.
    pub(super) fn new(extent: Extent, standing: Standing, context: Context) -> Self {
        Self {
            key: context.key.clone(),
            standing,
            handled: 0,
            knows_oldest: true,
            exists: true,
            extent,
            stream: None,
            context,
        }
    }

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

    /// Opens a location whose jobs are not in a DLQ.
    pub(crate) fn live(reader: &Reader, location: &Location, context: Context) -> Result<Self> {
        let key = &location.key;
        let mut dlq = Self::new(location.extent(reader)?, Standing::Any, context);
        match location.kind() {
            Some(ContainerKind::Stream) => {
                dlq.stream = Stream::read(reader, key)?;
                dlq.standing = if location.holds(State::Done) {
                    Standing::Finished
                } else {
                    Standing::Unread
                };
            }
            Some(ContainerKind::List)
                if !location.holds_ids() && location.holds(State::Waiting) =>
            {
                dlq.context.wake_list = super::laravel::keys::notify_list(reader, key)?;
            }
            _ => {}
        }
        Ok(dlq)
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
        for framework in FRAMEWORKS {
            framework.format.open(reader, &mut dlq)?;
        }
        if dlq.extent.kind == ContainerKind::List {
            (dlq.extent.oldest, dlq.knows_oldest) = match reading.oldest {
                Some(end) => (end, true),
                None => home_made::oldest_end(reader, &dlq)?,
            };
        }
        Ok(dlq)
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
        if let Some(scale) = self.context.claimed.and_then(|it| it.millis_per_score)
            && self.extent.kind == ContainerKind::SortedSet
            && let Some(member) = Scanner::new(&self.key, self.extent, Span::Oldest(1))
                .next_page(reader)?
                .pop()
            && let Some(job) = member.body.job()
        {
            let at = (job.score() * scale) as i64;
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
        let exists = extent.is_some();
        let extent = extent.unwrap_or(Extent::empty(ContainerKind::List));
        Ok(Self {
            exists,
            stream,
            ..Self::new(extent, Standing::Finished, Context::reading(key, reading))
        })
    }

    pub(crate) fn missing_warning(&self) -> Option<Warning> {
        (!self.exists).then(|| Warning::MissingDlq(self.key.clone()))
    }

    pub(crate) fn groups(&self) -> &[GroupInfo] {
        self.stream.as_ref().map_or(&[], |stream| &stream.groups)
    }

    pub(crate) fn has_groups(&self) -> bool {
        !self.groups().is_empty()
    }

    pub(crate) fn scanner(&self, mut span: Span, purpose: Purpose) -> Scanner {
        if let Some(location) = &self.context.view.live {
            return location
                .scanner(self.extent, span)
                .with_parts(self.context.parts(purpose));
        }
        if self.standing == Standing::Unread
            && let Some(end) = self.groups().iter().map(|group| group.cursor).max()
        {
            span = Span::After(Extent { end, ..self.extent });
        }
        let scanner = Scanner::new(&self.key, self.extent, span).beside(self.groups());
        scanner.with_parts(self.context.parts(purpose))
    }

    /// The writes that delete a job's other keys along with the entry, unless it must stay.
    pub(crate) fn removal(&self, entry: &Entry) -> Result<Vec<Effect>, Skip> {
        let (Some(framework), Some(job)) = (self.context.claimed, entry.body.job()) else {
            return Ok(Vec::new());
        };

        let beside = framework.records.removal(&self.context.queue, job)?;
        Ok([Effect::deleting(job), beside].concat())
    }

    /// The same for an entry that has been decoded, and may be in any state.
    pub(crate) fn removal_of(
        &self,
        entry: &Entry,
        letter: &DeadLetter,
    ) -> Result<Vec<Effect>, Skip> {
        if self.context.view.live.is_none() || entry.body.is_record() {
            return self.removal(entry);
        }
        super::live::removal(super::Decoded::new(&entry.body, letter, &self.context))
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

//! A dead-letter queue, as found at the start of an operation.

use std::sync::{Arc, OnceLock};

use super::home_made::{self, Neighbours, Vocabulary};
use super::names::DlqName;
use super::{Detail, FRAMEWORKS, Jobs, Mapping, job_frameworks, queue_of};
use crate::model::{
    Body, ContainerKind, DeadLetter, End, Entry, Error, Fault, KeyType, Name, Purpose, Result,
    Skip, Warning,
};
use crate::store::{self, Effect, Extent, Reader, Scanner, Source, Span, Standing, Stream, query};

/// How many entries are searched for a field that the user named.
const FIELD_SAMPLE: u64 = 100;

/// How to read a DLQ's entries.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reading {
    /// The framework to read every entry as, instead of detecting it.
    pub format: Option<&'static str>,
    pub mapping: Mapping,
    pub must_exist: bool,
    /// The oldest end of a list, instead of what its entries' times show.
    pub oldest: Option<End>,
}

/// What is known of the queue that an entry sits in.
#[derive(Clone, Debug, Default)]
pub(crate) struct Context {
    pub key: Name,
    /// See [`Reading::format`].
    pub forced: Option<&'static str>,
    /// The job framework that the whole DLQ belongs to.
    pub claimed: Option<&'static str>,
    pub mapping: Mapping,
    /// The source and the handler that the DLQ belongs to, where the keys around it say so.
    pub owner: Option<(String, String)>,
    pub vocabulary: Vocabulary,
    /// The other queues on the server. They are looked for at most once, and only if needed.
    pub neighbours: Arc<OnceLock<Neighbours>>,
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
        self.forced.or(self.claimed)
    }

    pub(crate) fn jobs(&self) -> Option<&'static dyn Jobs> {
        let name = self.claimed?;
        job_frameworks().find(|jobs| jobs.name() == name)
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
}

#[derive(Clone, Debug)]
pub(crate) struct Dlq {
    /// Where a stream's own groups stand with its dead letters.
    pub standing: Standing,
    /// Where only unread entries are dead, this many come before them. The extent leaves those out.
    pub handled: u64,
    pub key: Name,
    pub exists: bool,
    pub extent: Extent,
    /// For a stream, this holds the DLQ's own consumer groups.
    pub stream: Option<Stream>,
    pub context: Context,
}

impl Dlq {
    /// A missing key is an empty DLQ, since Redis deletes a list with its last element.
    pub(crate) fn open(reader: &Reader, key: &Name, reading: &Reading) -> Result<Self> {
        let mut dlq = Self::locate(reader, key, Stream::read(reader, key), reading)?;
        for jobs in job_frameworks() {
            if dlq.exists && dlq.context.claimed.is_none() && jobs.claims(reader, &dlq)? {
                dlq.context.claimed = Some(jobs.name());
            }
        }
        if dlq.extent.kind == ContainerKind::SortedSet && dlq.context.claimed.is_none() {
            if reader.ask(query::length(key, ContainerKind::SortedSet))? > 0 {
                return Err(Error::UnknownSortedSet(key.clone()));
            }
            // Another client emptied it before its jobs could show whose it is.
            dlq = Self::locate(reader, key, Ok(None), reading)?;
        }
        for framework in FRAMEWORKS {
            framework.open(reader, &mut dlq)?;
        }
        if dlq.extent.kind == ContainerKind::List {
            dlq.extent.oldest = match reading.oldest {
                Some(end) => end,
                None => home_made::oldest_end(reader, &dlq)?,
            };
        }
        Ok(dlq)
    }

    /// A DLQ of which only an archive is at hand. It is empty until its entries are counted.
    pub(crate) fn archived(origin: &Origin, kind: ContainerKind, reading: &Reading) -> Self {
        let mut names = job_frameworks().map(|jobs| jobs.name());
        Self {
            key: origin.key.clone(),
            standing: Standing::Any,
            handled: 0,
            exists: true,
            extent: Extent {
                oldest: origin.oldest,
                ..Extent::empty(kind)
            },
            stream: None,
            context: Context {
                forced: reading.format,
                claimed: names.find(|name| origin.framework.as_deref() == Some(name)),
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
            framework: self.context.claimed.map(str::to_owned),
            owner: self.context.owner.clone(),
        }
    }

    /// An archive keeps a job's parts by their keys alone. This gives them their roles back.
    pub(crate) fn name_parts(&self, entry: &mut Entry) {
        let (Some(jobs), Body::Job(job)) = (self.context.jobs(), &mut entry.body) else {
            return;
        };
        for named in jobs.parts(&self.key, job) {
            if let Some(part) = job.parts.iter_mut().find(|part| part.key == named.key) {
                part.role = named.role;
            }
        }
    }

    /// A few of the oldest entries, decoded.
    fn first_letters(&self, reader: &Reader) -> store::Result<Vec<DeadLetter>> {
        let page = self
            .scanner(Span::Oldest(4), Purpose::Show)
            .next_page(reader)?;
        Ok(page
            .iter()
            .map(|entry| self.decode(entry, Detail::Summary))
            .collect())
    }

    /// Whether nothing about the key or its oldest entries tells of a failure.
    pub(crate) fn looks_live(&self, reader: &Reader) -> store::Result<bool> {
        if DlqName::of(&self.key).is_some()
            || self.context.format().is_some()
            || self.extent.length == 0
        {
            return Ok(false);
        }
        let is_plain = |letter: &DeadLetter| !letter.records_failure() && letter.problem.is_none();
        Ok(self.first_letters(reader)?.iter().all(is_plain))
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
        let groups = self.stream.iter().flat_map(|stream| &stream.groups);
        let pending = groups.map(|group| group.pending).sum();
        let scanner = Scanner::new(&self.key, self.extent, span).beside_pending(pending);
        match self.context.jobs() {
            Some(jobs) => scanner.with_parts(jobs.layout(&self.key, purpose)),
            None => scanner,
        }
    }

    /// The writes that delete a job's other keys along with the entry, unless it must stay.
    pub(crate) fn removal(&self, entry: &Entry) -> Result<Vec<Effect>, Skip> {
        let (Some(jobs), Some(job)) = (self.context.jobs(), entry.body.job()) else {
            return Ok(Vec::new());
        };
        Ok([Effect::deleting(job), jobs.removal(&self.key, job)?].concat())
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

/// Whether a stream or a list is a DLQ. A word like `failed` also names logs and counters. So such
/// a key must be named after a stream that has consumer groups, or else an entry must record both a
/// failure and something that only a queue's message has.
pub(crate) fn is_dlq(reader: &Reader, key: &Name) -> bool {
    let Some(name) = DlqName::of(key) else {
        return false;
    };
    if name.is_certain || queue_of(key).is_some() {
        return true;
    }
    if let Some(stem) = &name.stem
        && reader
            .ask(store::stream::groups(stem))
            .is_ok_and(|groups| !groups.is_empty())
        && !reader
            .ask(store::stream::groups(key))
            .is_ok_and(|groups| !groups.is_empty())
    {
        return true;
    }
    let was_queued = |letter: &DeadLetter| {
        letter.attempts.is_some()
            || letter.source.is_some()
            || letter.message_id.is_some()
            || letter.guess.as_ref().is_none_or(|guess| guess.is_wrapper)
    };
    let letters = Dlq::open(reader, key, &Reading::default())
        .ok()
        .and_then(|dlq| dlq.first_letters(reader).ok());
    letters
        .iter()
        .flatten()
        .any(|letter| letter.records_failure() && was_queued(letter))
}

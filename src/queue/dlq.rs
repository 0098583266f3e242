//! A dead-letter queue, as found at the start of a command.

use anyhow::{Result, bail};

use super::Stream;
use crate::format::{self, Context, Detail, Mapping, babelqueue, eggai};
use crate::model::{Container, DeadLetter, Entry, Name};
use crate::policy::Policy;
use crate::store::{self, Extent, Fault, KeyType, Reader, Source, query, streams};

/// How to read a DLQ's entries.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reading {
    pub format: Option<&'static str>,
    pub mapping: Mapping,
    pub must_exist: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Dlq {
    pub key: Name,
    pub exists: bool,
    pub extent: Extent,
    /// With the DLQ's own consumer groups.
    pub stream: Option<Stream>,
    pub context: Context,
}

impl Dlq {
    /// A missing key is an empty DLQ, since Redis deletes a list with its last element.
    pub(crate) fn open(reader: &Reader, key: &Name, reading: &Reading, policy: &Policy) -> Result<Self> {
        let mut dlq = Self::new(key, locate(reader, key, Stream::read(reader, key))?, reading, policy)?;
        if dlq.stream.is_some() {
            let is_missing =
                |queue| reader.ask(query::key_type(&queue)).is_ok_and(|found| found == KeyType::Missing);
            dlq.context.owner = owner(reader, key);
            dlq.context.names_no_queue = format::queue_of(key).is_some_and(is_missing);
        }
        Ok(dlq)
    }

    /// Opens many DLQs in few round trips, for their depth rather than their entries.
    pub(crate) fn open_all(
        reader: &Reader,
        keys: &[Name],
        reading: &Reading,
        policy: &Policy,
    ) -> Vec<Result<Self>> {
        let open = |(key, stream)| Self::new(key, locate(reader, key, stream)?, reading, policy);
        keys.iter().zip(Stream::read_all(reader, keys)).map(open).collect()
    }

    fn new(
        key: &Name,
        found: Option<(Extent, Option<Stream>)>,
        reading: &Reading,
        policy: &Policy,
    ) -> Result<Self> {
        let exists = found.is_some();
        if !exists && reading.must_exist {
            bail!(
                "the DLQ {key} does not exist; check its name and --db, or drop --must-exist if an empty list is expected"
            );
        }
        let (extent, stream) = found.unwrap_or((Extent::empty(Container::List), None));
        let mapping = [policy.mapping_for(key), reading.mapping.clone()].into_iter().collect();
        let context = Context { key: key.clone(), forced: reading.format, mapping, ..Context::default() };
        Ok(Self { key: key.clone(), exists, extent, stream, context })
    }

    pub(crate) fn missing_warning(&self) -> Option<String> {
        (!self.exists).then(|| {
            format!(
                "{} does not exist, so it counts as empty; if that is a surprise, check its name and --db",
                self.key
            )
        })
    }

    pub(crate) fn has_groups(&self) -> bool {
        self.stream.as_ref().is_some_and(|stream| !stream.groups.is_empty())
    }

    pub(crate) fn decode(&self, entry: &Entry, detail: Detail) -> DeadLetter {
        format::decode(entry, &self.context, detail)
    }

    pub(crate) fn source(&self) -> Source {
        let container = self.extent.container;
        Source {
            key: self.key.clone(),
            container,
            notify: container == Container::List && babelqueue::is_laravel(&self.key),
        }
    }
}

/// What is at `key`, given the attempt to read it as a stream. That comes first because `XINFO` is
/// all that an auditor of streams may run.
fn locate(
    reader: &Reader,
    key: &Name,
    stream: store::Result<Option<Stream>>,
) -> Result<Option<(Extent, Option<Stream>)>> {
    match stream {
        Ok(stream) => Ok(stream.map(|stream| (Extent::of_stream(&stream.info), Some(stream)))),
        Err(error) if !matches!(error.fault, Fault::WrongType | Fault::Denied) => Err(error.into()),
        Err(error) => match reader.ask(query::key_type(key))? {
            KeyType::Queue(Container::List) => Ok(Some((Extent::read(reader, key, Container::List)?, None))),
            KeyType::Queue(Container::Stream) => Err(error.into()),
            KeyType::Missing => Ok(None),
            KeyType::Other(found) => bail!(
                "{key} has the wrong type: it is a {found}, and a DLQ is a stream or a list; check its name and --db"
            ),
        },
    }
}

/// The handler that an eggai DLQ belongs to. Entries from before eggai 0.5 do not say.
fn owner(reader: &Reader, dlq: &Name) -> Option<(String, String)> {
    let retry = eggai::retry_stream_of(dlq)?;
    reader.ask(streams::groups(&retry)).ok()?.iter().find_map(|group| eggai::owner(&retry, &group.name))
}

/// Messages that a BabelQueue worker has taken off a list and not settled.
#[derive(Clone, Debug)]
pub(crate) struct Stranded {
    /// The list or sorted set that holds them.
    pub key: Name,
    pub sorted_set: bool,
    pub held: u64,
    /// Those whose deadline had passed at the time asked about.
    pub overdue: u64,
    /// Those with no deadline, as older SDKs leave them.
    pub undated: u64,
}

impl Stranded {
    /// What is in flight from the list `queue`, in either layout.
    pub(crate) fn read(reader: &Reader, queue: &Name, at: i64) -> store::Result<Option<Self>> {
        let sorted_set = babelqueue::is_laravel(queue);
        let key = queue.with_suffix(if sorted_set { ":reserved" } else { ":processing" });
        let deadlines = if sorted_set { key.clone() } else { key.with_suffix(":deadlines") };
        let dated = || query::scored_up_to(&deadlines, f64::INFINITY);
        let held = match reader.ask(if sorted_set { dated() } else { query::length(&key, Container::List) }) {
            Ok(0) => return Ok(None),
            // Some other application's key.
            Err(error) if error.fault == Fault::WrongType => return Ok(None),
            held => held?,
        };
        let overdue = reader.ask(query::scored_up_to(&deadlines, at as f64 / 1e3))?.min(held);
        let undated = held.saturating_sub(reader.ask(dated())?);
        Ok(Some(Self { key, sorted_set, held, overdue, undated }))
    }
}

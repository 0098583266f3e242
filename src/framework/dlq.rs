//! A dead-letter queue, as found at the start of an operation.

use super::{Detail, FRAMEWORKS, Mapping};
use crate::model::{ContainerKind, DeadLetter, Entry, Error, Fault, KeyType, Name, Result, Warning};
use crate::store::{self, Extent, Reader, Scanner, Source, Span, Standing, Stream, query};

/// How to read a DLQ's entries.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reading {
    /// The framework to read every entry as, instead of detecting it.
    pub format: Option<&'static str>,
    pub mapping: Mapping,
    pub must_exist: bool,
}

/// What is known of the queue that an entry sits in.
#[derive(Clone, Debug, Default)]
pub(crate) struct Context {
    pub key: Name,
    /// See [`Reading::format`].
    pub forced: Option<&'static str>,
    pub mapping: Mapping,
    /// The source and the handler that the DLQ belongs to, where the keys around it say so.
    pub owner: Option<(String, String)>,
    /// The DLQ's key names a queue that does not exist, so it is taken to serve several.
    pub is_shared: bool,
    /// See [`Source::wake_list`].
    pub wake_list: Option<Name>,
}

#[derive(Clone, Debug)]
pub(crate) struct Dlq {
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
        for framework in FRAMEWORKS {
            framework.open(reader, &mut dlq)?;
        }
        Ok(dlq)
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
                    return Err(Error::WrongType { key: key.clone(), found, wanted: "a stream or a list" });
                }
            },
        };
        if extent.is_none() && reading.must_exist {
            return Err(Error::MissingDlq(key.clone()));
        }
        Ok(Self {
            key: key.clone(),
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
        self.stream.as_ref().is_some_and(|stream| !stream.groups.is_empty())
    }

    pub(crate) fn scanner(&self, span: Span) -> Scanner {
        Scanner::new(&self.key, self.extent, span)
    }

    pub(crate) fn decode(&self, entry: &Entry, detail: Detail) -> DeadLetter {
        super::decode(entry, &self.context, detail)
    }

    /// When the entry reached the DLQ. Where the container does not record that, it is the time of failure.
    pub(crate) fn arrival(&self, entry: &Entry) -> Option<i64> {
        entry.arrived().or_else(|| self.decode(entry, Detail::Summary).failed_at)
    }

    pub(crate) fn source(&self) -> Source {
        let wake_list = self.context.wake_list.clone();
        Source { wake_list, standing: Standing::Finished, ..Source::new(&self.key, self.extent.kind) }
    }
}

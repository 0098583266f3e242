use std::fmt;

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::{Job, Name, StreamId, digest};

/// An end of a list, as in `LPUSH` and `RPUSH`.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::IntoStaticStr, strum::EnumString,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub(crate) enum End {
    #[default]
    Left,
    Right,
}

impl End {
    pub(crate) fn parse(text: &str) -> Result<Self, &'static str> {
        text.trim().parse().map_err(|_| "expected left or right")
    }

    pub(crate) fn as_str(self) -> &'static str {
        self.into()
    }

    pub(crate) fn opposite(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}

/// The kind of key that holds a queue.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr, strum::Display, strum::EnumString,
)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum ContainerKind {
    Stream,
    List,
    #[strum(serialize = "zset")]
    SortedSet,
}

impl ContainerKind {
    /// The word that Redis's `TYPE` answers.
    pub(crate) fn as_str(self) -> &'static str {
        self.into()
    }
}

/// What Redis's `TYPE` says of a key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum KeyType {
    Missing,
    Queue(ContainerKind),
    Other(String),
}

impl fmt::Display for KeyType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Missing => "none",
            Self::Queue(kind) => kind.as_str(),
            Self::Other(name) => name,
        })
    }
}

/// A name and a value of a stream entry.
pub(crate) type Field = (Vec<u8>, Vec<u8>);

/// The exact bytes of a message. Fields keep their order and their duplicates.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Body {
    Fields(Vec<Field>),
    Element(Vec<u8>),
    Job(Box<Job>),
}

impl Body {
    pub(crate) fn kind(&self) -> ContainerKind {
        match self {
            Self::Fields(_) => ContainerKind::Stream,
            Self::Element(_) => ContainerKind::List,
            Self::Job(_) => ContainerKind::SortedSet,
        }
    }

    pub(crate) fn size(&self) -> usize {
        match self {
            Self::Fields(fields) => fields
                .iter()
                .map(|(name, value)| name.len() + value.len())
                .sum(),
            Self::Element(bytes) => bytes.len(),
            Self::Job(job) => job.strings().map(<[u8]>::len).sum(),
        }
    }

    /// A hash of the exact bytes. Archives store it, so it must never change.
    pub(crate) fn digest(&self) -> Xxh3 {
        match self {
            Self::Fields(fields) => digest(&[], fields),
            Self::Element(bytes) => digest(&[bytes], &[]),
            Self::Job(job) => digest(&Vec::from_iter(job.strings()), &[]),
        }
    }

    pub(crate) fn job(&self) -> Option<&Job> {
        if let Self::Job(job) = self {
            Some(job)
        } else {
            None
        }
    }

    pub(crate) fn is_record(&self) -> bool {
        self.job().is_some_and(|job| job.record().is_some())
    }

    /// The one value that holds the message, where it is all in one.
    pub(crate) fn stored(&self) -> &[u8] {
        match self {
            Self::Fields(fields) => fields.first().map_or(&[], |(_, value)| value),
            Self::Element(bytes) => bytes,
            Self::Job(job) => job.value("body").or(job.record()).unwrap_or(&job.member),
        }
    }

    /// What its list or its sorted set holds of it, which may be only an id.
    pub(crate) fn element(&self) -> &[u8] {
        self.job().map_or(self.stored(), |job| &job.member)
    }

    /// The fields of a stream entry. Other bodies have none.
    pub(crate) fn fields(&self) -> &[Field] {
        match self {
            Self::Fields(fields) => fields,
            Self::Element(_) | Self::Job(_) => &[],
        }
    }

    /// The last field of this name, which is the one that clients reading into a map see.
    pub(crate) fn field(&self, name: &str) -> Option<&[u8]> {
        let found = self
            .fields()
            .iter()
            .rev()
            .find(|(field, _)| field == name.as_bytes());
        found.map(|(_, value)| value.as_slice())
    }
}

/// Where an entry was when it was read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Locator {
    Id(StreamId),
    /// An index in a list or a sorted set. It is only a hint, because other clients shift those.
    Index(u64),
    /// The name of a consumer, which a repair treats as an entry of its group.
    Name(Name),
    /// A position among the entries that an archive holds for one key.
    Archived(u64),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub locator: Locator,
    pub body: Body,
}

impl Entry {
    pub(crate) fn stream_id(&self) -> Option<StreamId> {
        match self.locator {
            Locator::Id(id) => Some(id),
            _ => None,
        }
    }

    /// When the entry reached its queue, if its container records that.
    pub(crate) fn arrived(&self) -> Option<i64> {
        self.stream_id().map(StreamId::time)
    }

    /// A message that is looked at for its bytes alone.
    pub(crate) fn loose(body: Body) -> Self {
        Self {
            locator: Locator::Index(0),
            body,
        }
    }

    /// Stands for a stream entry that no longer exists. A real one has at least one field.
    pub(crate) fn gone(id: StreamId) -> Self {
        Self {
            locator: Locator::Id(id),
            body: Body::Fields(Vec::new()),
        }
    }

    pub(crate) fn is_gone(&self) -> bool {
        matches!(&self.body, Body::Fields(fields) if fields.is_empty())
    }

    /// Whether an id has the form that [`Entry::id`] gives to an entry which has none of its own.
    pub(crate) fn may_be_hash(id: &str) -> bool {
        id.len() == 12 && id.bytes().all(|byte| byte.is_ascii_hexdigit())
    }

    /// What users call the entry: its stream id, its job's id, or else a short hash of its bytes.
    pub(crate) fn id(&self) -> String {
        let hash = |bytes| format!("{:012x}", xxh3_64(bytes) >> 16);
        match (&self.body, &self.locator) {
            (Body::Element(bytes), _) => hash(bytes),
            (Body::Job(job), _) => match str::from_utf8(&job.member) {
                Ok(id) if (1..=200).contains(&id.len()) && !id.starts_with('{') => id.to_owned(),
                _ => hash(&job.member),
            },
            (Body::Fields(_), Locator::Id(id)) => id.to_string(),
            (Body::Fields(_), Locator::Index(index) | Locator::Archived(index)) => {
                index.to_string()
            }
            (Body::Fields(_), Locator::Name(name)) => name.to_string(),
        }
    }
}

use std::fmt;

use serde::{Serialize, Serializer};

/// The name of a key, group or consumer. Redis allows any bytes, so this is not a `String`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Name(Vec<u8>);

impl Name {
    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn with_suffix(&self, suffix: impl AsRef<[u8]>) -> Self {
        Self([&self.0, suffix.as_ref()].concat())
    }

    pub(crate) fn without_prefix(&self, prefix: impl AsRef<[u8]>) -> Option<Self> {
        self.0.strip_prefix(prefix.as_ref()).map(Self::from)
    }

    /// What comes before the first `infix`, and what comes after it.
    pub(crate) fn split_once(&self, infix: &str) -> Option<(Self, Self)> {
        let at = memchr::memmem::find(&self.0, infix.as_bytes())?;
        Some((self.0[..at].into(), self.0[at + infix.len()..].into()))
    }

    /// The name up to and with its last colon, if it has one, and the rest.
    pub(crate) fn split_last(&self) -> (Self, Self) {
        let at = memchr::memrchr(b':', &self.0).map_or(0, |colon| colon + 1);
        (self.0[..at].into(), self.0[at..].into())
    }

    pub(crate) fn without_suffix(&self, suffix: impl AsRef<[u8]>) -> Option<Self> {
        self.0.strip_suffix(suffix.as_ref()).map(Self::from)
    }
}

impl AsRef<[u8]> for Name {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl From<Vec<u8>> for Name {
    fn from(bytes: Vec<u8>) -> Self {
        Self(bytes)
    }
}

impl From<&[u8]> for Name {
    fn from(bytes: &[u8]) -> Self {
        Self(bytes.to_vec())
    }
}

impl From<&Self> for Name {
    fn from(name: &Self) -> Self {
        name.clone()
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

/// Bytes that are not UTF-8 show as `\xNN`, so that two such names never look alike.
impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for chunk in self.0.utf8_chunks() {
            f.write_str(chunk.valid())?;
            for byte in chunk.invalid() {
                write!(f, "\\x{byte:02x}")?;
            }
        }
        Ok(())
    }
}

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

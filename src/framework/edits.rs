//! What the operator asked to change on the way, beyond what every redrive changes.

use super::home_made::OwnFields;
use super::{BYPASS, Replay, Transform};
use crate::json::{self, Edit, Object, Value};
use crate::model::{Body, Field, Reshape, Skip, Warning};

/// What becomes of a format's dead-letter keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Metadata {
    #[default]
    Remove,
    /// They stay, but the retry budget is reset.
    Keep,
    /// The message was quarantined as it was, so what looks like metadata is its own.
    Untouched,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Edits {
    pub metadata: Metadata,
    pub bypass: bool,
    pub strip: Vec<String>,
    /// The keys that lead to a wrapped message.
    pub unwrap: Option<Vec<String>>,
    /// The one field of a stream entry that is to hold the message.
    pub wrap: Option<String>,
    pub transform: Option<Transform>,
    /// How many retries a job gets, where its framework does not record that.
    pub retries: Option<u32>,
    /// The operator vouches that the tasks were part of no workflow, which their records can't show.
    pub standalone: bool,
    /// What the destination's messages show to be their own fields, for a guessed layout.
    pub own: OwnFields,
}

const BYPASS_UNREAD: &str = "only BabelQueue's SDK acts on the marker by itself; other handlers must read bq-replay-bypass, or side effects fire again";

impl Edits {
    pub(crate) fn reshape(&mut self, reshape: &Reshape) {
        self.unwrap = reshape
            .unwrap
            .as_ref()
            .map(|path| path.split('.').map(str::to_owned).collect());
        self.wrap.clone_from(&reshape.wrap);
    }

    /// The same, but what the operator has asked for stays.
    pub(crate) fn reshape_unless_given(&mut self, reshape: &Reshape) {
        let (unwrap, wrap) = (self.unwrap.take(), self.wrap.take());
        self.reshape(reshape);
        self.unwrap = unwrap.or(self.unwrap.take());
        self.wrap = wrap.or(self.wrap.take());
    }

    pub(super) fn strips(&self, name: &[u8]) -> bool {
        self.strip
            .iter()
            .any(|stripped| stripped.as_bytes() == name)
    }

    pub(crate) fn rewrites(&self) -> bool {
        self.unwrap.is_some() || self.transform.is_some()
    }

    /// The warning for a framework whose SDK does not know the bypass marker, if that was asked for.
    pub(super) fn bypass_unread(&self) -> Vec<Warning> {
        Vec::from_iter(self.bypass.then_some(Warning::Bypass(BYPASS_UNREAD)))
    }

    /// A JSON payload, unwrapped and then transformed.
    pub(super) fn rewrite(&self, payload: &[u8]) -> Result<Vec<u8>, Skip> {
        self.transformed(self.unwrapped(payload)?)
    }

    /// The value at the path to unwrap. A string that holds JSON is stepped into.
    pub(super) fn unwrapped(&self, document: &[u8]) -> Result<Vec<u8>, Skip> {
        let Some(path) = &self.unwrap else {
            return Ok(document.to_vec());
        };
        let step = |value: Vec<u8>, key: &String| {
            let inner = Object::parse(&value)?.get(key)?;
            let content = inner.content();
            Some(if Object::parse(&content).is_some() {
                content.into_owned()
            } else {
                inner.0.to_vec()
            })
        };
        let found = path.iter().try_fold(document.to_vec(), step);
        found.ok_or_else(|| Skip::NothingToUnwrap(path.join(".")))
    }

    pub(super) fn transformed(&self, payload: Vec<u8>) -> Result<Vec<u8>, Skip> {
        match &self.transform {
            Some(transform) => transform.apply(payload),
            None => Ok(payload),
        }
    }

    /// A stored payload after `change`. JSON stays JSON, and plain text stays plain text.
    pub(super) fn on_stored(
        stored: &[u8],
        change: impl FnOnce(Vec<u8>) -> Result<Vec<u8>, Skip>,
    ) -> Result<Vec<u8>, Skip> {
        if json::shape(stored).is_some() {
            return change(stored.to_vec());
        }
        str::from_utf8(stored).map_err(|_| Skip::NotEditable("its payload is binary"))?;
        Ok(Value(&change(json::quote(stored))?).content().into_owned())
    }

    /// A JSON object of headers, stripped and marked as asked. `None` if it is not an object.
    pub(super) fn json_headers(&self, headers: Option<Value>) -> Option<Vec<u8>> {
        // PHP writes an empty map as `[]`.
        let headers = headers
            .filter(|value| !matches!(value.0, b"null" | b"[]"))
            .unwrap_or(Value(b"{}"))
            .object()?;
        let mut edit = Edit::of(&headers);
        edit.remove(|header| self.strips(&header.key));
        if self.bypass && (self.strips(BYPASS.as_bytes()) || headers.text(BYPASS).is_none()) {
            edit.set(BYPASS, b"\"1\"");
        }
        Some(edit.apply())
    }

    /// A poison message goes out as its exact original bytes, or not at all.
    pub(super) fn verbatim(&self, body: Body) -> Result<Replay, Skip> {
        if self.rewrites() {
            return Err(Skip::NotEditable(
                "it can only be re-published as its exact bytes",
            ));
        }
        let warning =
            Warning::Bypass("entries that are re-published as their exact bytes get no marker");
        Ok(Replay {
            warnings: Vec::from_iter(self.bypass.then_some(warning)),
            ..body.into()
        })
    }
}

pub(super) fn must_be_object(document: &[u8]) -> Result<Object<'_>, Skip> {
    Object::parse(document).ok_or(Skip::NotAnObject)
}

/// Sets the bypass marker among name and value pairs, unless it is set.
pub(super) fn mark_bypass(pairs: &mut Vec<Field>) {
    pairs.retain(|(name, value)| name != BYPASS.as_bytes() || !value.is_empty());
    if !pairs.iter().any(|(name, _)| name == BYPASS.as_bytes()) {
        pairs.push((BYPASS.into(), "1".into()));
    }
}

/// The fields, with a new value for the last one of this name: the one that was decoded.
pub(super) fn with_field(fields: &[Field], name: &str, value: Vec<u8>) -> Vec<Field> {
    let Some(at) = fields
        .iter()
        .rposition(|(field, _)| field == name.as_bytes())
    else {
        return fields.to_vec();
    };
    let mut changed = fields[..at].to_vec();
    changed.push((name.into(), value));
    changed.extend_from_slice(&fields[at + 1..]);
    changed
}

//! The names and values of a home-made entry, each with the role that it seems to play.

use std::borrow::Cow;

use super::roles::{self, Meaning, Role, Vocabulary};
use super::vocabulary;
use crate::framework::names::{among, words};
use crate::framework::{Context, lossy, non_empty};
use crate::json::{self, Object, Value};
use crate::model::{Body, Field, Payload};

/// The names and values that the roles are looked for among.
pub(super) struct Layout<'a> {
    pub names: Vec<Cow<'a, [u8]>>,
    /// JSON as written if there is a document, else a field's bytes.
    pub values: Vec<&'a [u8]>,
    pub meanings: Vec<Meaning>,
    /// The JSON object that holds them, and on a stream the index of the field that holds that.
    pub document: Option<(Object<'a>, Option<usize>)>,
    /// A hash of the names.
    pub shape: u64,
    /// The index of a field like `channel`, which may name the entry's queue or be the application's own.
    pub possible_source: Option<usize>,
}

impl<'a> Layout<'a> {
    fn new(names: Vec<Cow<'a, [u8]>>, values: Vec<&'a [u8]>, context: &Context) -> Self {
        let borrowed: Vec<_> = names.iter().map(AsRef::as_ref).collect();
        let (meanings, shape) = roles::read(&borrowed, &context.mapping, context.vocabulary);
        Self {
            names,
            values,
            meanings,
            shape,
            possible_source: None,
            document: None,
        }
    }

    /// It goes by the names alone, and so does not look inside any value.
    pub(super) fn of_document(
        text: &'a [u8],
        field: Option<usize>,
        context: &Context,
    ) -> Option<Self> {
        let object = Object::parse(text)?;
        let (names, values) = object
            .members
            .iter()
            .map(|member| (member.key.clone(), member.value.0))
            .unzip();
        Some(Self {
            document: Some((object, field)),
            ..Self::new(names, values, context)
        })
    }

    /// `None` for a list element that is not a JSON object.
    pub(super) fn of(body: &'a Body, context: &Context) -> Option<Self> {
        let fields = match body {
            Body::Element(bytes) => {
                return Some(Self::of_document(bytes, None, context)?.checked(context));
            }
            Body::Fields(fields) => fields,
            Body::Job(_) => return None,
        };
        let (names, values) = fields
            .iter()
            .map(|(name, value)| (Cow::from(name), &value[..]))
            .unzip();
        let flat = Self::new(names, values, context).checked(context);
        // A message's own JSON may well have a `timestamp` or a `channel`: it takes more to make it a dead letter.
        let tells_of_failure = |layout: &Self| {
            layout.tells_of_failure()
                || (!context.mapping.is_empty()
                    && layout.meanings.iter().any(|meaning| meaning.is_metadata()))
        };
        if tells_of_failure(&flat) {
            return Some(flat);
        }
        let holder = if fields.len() == 1 {
            Some(0)
        } else {
            flat.position(Role::Payload)
        };
        let inner = holder.and_then(|at| Self::of_document(&fields[at].1, Some(at), context));
        let inner = inner.map(|inner| inner.checked(context));
        Some(inner.filter(tells_of_failure).unwrap_or(flat))
    }

    /// Corrects what the names suggested, by what the values are.
    pub(super) fn checked(mut self, context: &Context) -> Self {
        if context.vocabulary == Vocabulary::FirstRelease {
            return self;
        }
        for at in 0..self.names.len() {
            if self.names.len() > 1
                && self.meanings[at].role.is_none()
                && self.is_object(at)
                && vocabulary::may_hold_metadata(&self.names[at])
            {
                let content = self.content(at);
                self.meanings[at].holds_metadata = Layout::of_document(&content, None, context)
                    .is_some_and(|inner| {
                        inner.tells_of_failure() || inner.position(Role::Attempts).is_some()
                    });
            }
        }
        if !self.tells_of_failure() {
            for meaning in &mut self.meanings {
                meaning.came_with_message = meaning.by_words;
            }
        }
        self.check_source(context);
        self.check_payload();
        self
    }

    /// Text beside other fields, as in `message: find a kettle`, is one of them and not the payload.
    fn check_payload(&mut self) {
        let own: Vec<_> = (0..self.names.len())
            .filter(|&at| !self.meanings[at].is_metadata())
            .collect();
        if let Some(at) = self.position(Role::Payload) {
            if self.meanings[at].mapped || own.len() == 1 || !self.may_be_label(at) {
                return;
            }
            self.forget(Role::Payload);
        }
        let is_wrapped = |at: &usize| {
            let name = &self.names[*at];
            self.is_object(*at)
                && (vocabulary::names_original(name)
                    || vocabulary::names_envelope(name)
                    || (own.len() == 1 && vocabulary::may_name_message(name)))
        };
        if self.tells_of_failure()
            && let Some(at) = own.iter().copied().find(is_wrapped)
        {
            self.meanings[at].role = Some(Role::Payload);
        }
    }

    /// `channel: email` is the application's, unless the entry is a wrapper or the value resembles
    /// the DLQ's key.
    fn check_source(&mut self, context: &Context) {
        let Some(at) = self
            .position(Role::Source)
            .filter(|&at| !self.meanings[at].mapped && !self.meanings[at].unmistakable)
        else {
            return;
        };
        if self.document.is_some() && !self.values[at].starts_with(b"\"") {
            return self.forget(Role::Source);
        }
        let name = words(&self.names[at]);
        if !name
            .first()
            .is_some_and(|word| among(word, "channel topic queue"))
        {
            return;
        }
        self.possible_source = Some(at);
        let in_key = words(context.key.as_bytes());
        let is_credible = name[0] == "queue"
            || self
                .position(Role::Payload)
                .is_some_and(|at| !self.may_be_label(at))
            || self.position(Role::MessageId).is_some()
            || words(&self.content(at))
                .iter()
                .any(|word| in_key.contains(word));
        if !is_credible {
            self.forget(Role::Source);
        }
    }

    fn forget(&mut self, role: Role) {
        for meaning in &mut self.meanings {
            meaning.role.take_if(|played| *played == role);
        }
    }

    /// Whether the value starts like a JSON object, or like a string that holds one.
    pub(super) fn is_object(&self, at: usize) -> bool {
        let value = self.values[at].trim_ascii_start();
        value.starts_with(b"{") || (self.document.is_some() && value.starts_with(b"\"{"))
    }

    /// Whether the wrapped message is a queue's own envelope, which may have the payload inside it.
    pub(super) fn wraps_envelope(&self) -> bool {
        self.position(Role::Payload).is_some_and(|at| {
            !self.meanings[at].mapped
                && !roles::is_payload_name(&self.names[at])
                && vocabulary::names_envelope(&self.names[at])
        })
    }

    pub(super) fn tells_of_failure(&self) -> bool {
        self.meanings.iter().any(|meaning| {
            meaning.unmistakable
                || meaning.holds_metadata
                || matches!(meaning.role, Some(Role::Error | Role::Stack))
        })
    }

    pub(super) fn position(&self, role: Role) -> Option<usize> {
        self.meanings
            .iter()
            .rposition(|meaning| meaning.role == Some(role))
    }

    /// Where the wrapped message is, if that is a JSON object.
    pub(super) fn wrapped_object(&self) -> Option<usize> {
        self.position(Role::Payload)
            .filter(|&at| self.is_object(at))
    }

    /// The name and the value at this index, as they are stored.
    fn field(&self, at: usize) -> Field {
        (self.names[at].to_vec(), self.values[at].to_vec())
    }

    pub(super) fn content(&self, at: usize) -> Cow<'a, [u8]> {
        if self.document.is_some() {
            Value(self.values[at]).content()
        } else {
            self.values[at].into()
        }
    }

    pub(super) fn text(&self, role: Role) -> Option<String> {
        let at = self
            .position(role)
            .filter(|&at| self.document.is_none() || self.values[at] != b"null")?;
        non_empty(&self.content(at))
    }

    pub(super) fn pairs(&self, wanted: impl Fn(Meaning) -> bool) -> Vec<(String, Vec<u8>)> {
        let as_json = |at: usize| {
            if self.document.is_some() {
                self.values[at].to_vec()
            } else {
                json::quote(self.values[at])
            }
        };
        (0..self.names.len())
            .filter(|&at| wanted(self.meanings[at]))
            .map(|at| (lossy(&self.names[at]), as_json(at)))
            .collect()
    }

    pub(super) fn meaning_of(&self, name: &[u8]) -> Meaning {
        self.names
            .iter()
            .position(|known| **known == *name)
            .map(|at| self.meanings[at])
            .unwrap_or_default()
    }

    /// The wrapped message, else all that is not metadata.
    pub(super) fn payload(&self) -> Payload {
        let remaining = (0..self.names.len()).filter(|&at| !self.meanings[at].is_metadata());
        match (self.position(Role::Payload), &self.document) {
            (Some(at), _) => Payload::Bytes(self.content(at).into_owned()),
            (None, Some(_)) => Payload::Bytes(json::object_of(
                remaining.map(|at| (&self.names[at], self.values[at])),
            )),
            (None, None) => Payload::Fields(remaining.map(|at| self.field(at)).collect()),
        }
    }

    /// The fields beside a wrapped message, if the name that plays `role` was guessed and is `doubtful`.
    pub(super) fn beside(&self, role: Role, doubtful: impl Fn(usize) -> bool) -> Vec<Field> {
        let guess = self.position(Role::Payload).and(self.position(role));
        if !guess.is_some_and(|at| !self.meanings[at].mapped && doubtful(at)) {
            return Vec::new();
        }
        let others = (0..self.names.len()).filter(|&at| self.meanings[at].is_beside_payload());
        others.map(|at| self.field(at)).collect()
    }

    /// Whether a value is plain text rather than a document or binary, under a name other than `payload`.
    pub(super) fn may_be_label(&self, at: usize) -> bool {
        !self.names[at].eq_ignore_ascii_case(b"payload")
            && str::from_utf8(&self.content(at))
                .is_ok_and(|text| !text.trim_start().starts_with(['{', '[']))
    }
}

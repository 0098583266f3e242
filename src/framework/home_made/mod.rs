//! Home-made layouts: metadata beside the original fields or beside a wrapped message, everything
//! in one JSON document, or the entry copied as it was.

mod roles;

use std::borrow::Cow;

pub(crate) use roles::Mapping;
pub(super) use roles::is_payload_name;
use roles::{Meaning, Role};

use super::edits::{mark_bypass, must_be_object};
use super::{
    Context, Detail, Dlq, Edits, Framework, Metadata, Replay, Route, lossy, non_empty, queue_of,
};
use crate::json::{self, Edit, Object, Value};
use crate::model::{Body, DeadLetter, Field, KeyType, NextStep, Payload, Skip};
use crate::store::{self, Reader, query};
use crate::{limits, payload, time};

pub(super) const NAME: &str = "fields";

pub(super) struct HomeMade;

/// The names and values that the roles are looked for among.
struct Layout<'a> {
    names: Vec<Cow<'a, [u8]>>,
    /// JSON as written if there is a document, else a field's bytes.
    values: Vec<&'a [u8]>,
    meanings: Vec<Meaning>,
    /// The JSON object that holds them, and on a stream the index of the field that holds that.
    document: Option<(Object<'a>, Option<usize>)>,
}

impl<'a> Layout<'a> {
    fn new(names: Vec<Cow<'a, [u8]>>, values: Vec<&'a [u8]>, context: &Context) -> Self {
        let meanings = roles::read(
            &names.iter().map(AsRef::as_ref).collect::<Vec<_>>(),
            &context.mapping,
        );
        Self {
            names,
            values,
            meanings,
            document: None,
        }
    }

    fn of_document(text: &'a [u8], field: Option<usize>, context: &Context) -> Option<Self> {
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
    fn of(body: &'a Body, context: &Context) -> Option<Self> {
        let fields = match body {
            Body::Element(bytes) => return Self::of_document(bytes, None, context),
            Body::Fields(fields) => fields,
            Body::Job(_) => return None,
        };
        let (names, values) = fields
            .iter()
            .map(|(name, value)| (Cow::from(name), &value[..]))
            .unzip();
        let flat = Self::new(names, values, context);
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
        Some(inner.filter(tells_of_failure).unwrap_or(flat))
    }

    fn tells_of_failure(&self) -> bool {
        self.meanings
            .iter()
            .any(|meaning| meaning.unmistakable || meaning.role == Some(Role::Error))
    }

    fn position(&self, role: Role) -> Option<usize> {
        self.meanings
            .iter()
            .rposition(|meaning| meaning.role == Some(role))
    }

    fn content(&self, at: usize) -> Cow<'a, [u8]> {
        if self.document.is_some() {
            Value(self.values[at]).content()
        } else {
            self.values[at].into()
        }
    }

    fn text(&self, role: Role) -> Option<String> {
        let at = self
            .position(role)
            .filter(|&at| self.document.is_none() || self.values[at] != b"null")?;
        non_empty(&self.content(at))
    }

    fn pairs(&self, wanted: impl Fn(Meaning) -> bool) -> Vec<(String, Vec<u8>)> {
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

    fn meaning_of(&self, name: &[u8]) -> Meaning {
        self.names
            .iter()
            .position(|known| **known == *name)
            .map(|at| self.meanings[at])
            .unwrap_or_default()
    }

    /// The wrapped message, else all that is not metadata.
    fn payload(&self) -> Payload {
        let remaining = (0..self.names.len()).filter(|&at| !self.meanings[at].is_metadata());
        match (self.position(Role::Payload), &self.document) {
            (Some(at), _) => Payload::Bytes(self.content(at).into_owned()),
            (None, Some(_)) => Payload::Bytes(json::object_of(
                remaining.map(|at| (&self.names[at], self.values[at])),
            )),
            (None, None) => Payload::Fields(
                remaining
                    .map(|at| (self.names[at].to_vec(), self.values[at].to_vec()))
                    .collect(),
            ),
        }
    }

    /// The fields beside a wrapped message, if the name that plays `role` was guessed and is `doubtful`.
    fn beside(&self, role: Role, doubtful: impl Fn(usize) -> bool) -> Vec<Field> {
        let guess = self.position(Role::Payload).and(self.position(role));
        if !guess.is_some_and(|at| !self.meanings[at].mapped && doubtful(at)) {
            return Vec::new();
        }
        let others = (0..self.names.len()).filter(|&at| self.meanings[at].is_beside_payload());
        others
            .map(|at| (self.names[at].to_vec(), self.values[at].to_vec()))
            .collect()
    }

    /// Whether a value is plain text rather than a document or binary, under a name other than `payload`.
    fn may_be_label(&self, at: usize) -> bool {
        !self.names[at].eq_ignore_ascii_case(b"payload")
            && str::from_utf8(&self.content(at))
                .is_ok_and(|text| !text.trim_start().starts_with(['{', '[']))
    }

    /// What a redrive does to each name.
    fn changes(&self, edits: &Edits) -> Vec<Change> {
        let is_integer = |at: usize| {
            str::from_utf8(&self.content(at)).is_ok_and(|text| text.parse::<i64>().is_ok())
        };
        // Without a sign that the entry was wrapped by a dead-letter handler, `deliveries` may count parcels.
        let counts_tries = |at: usize| {
            self.tells_of_failure()
                || self.meanings[at].mapped
                || roles::plainly_counts_tries(&self.names[at])
        };
        let change = |(at, meaning): (usize, &Meaning)| match edits.metadata {
            _ if edits.strips(&self.names[at]) => Change::Removed,
            Metadata::Remove if meaning.unmistakable => Change::Removed,
            Metadata::Remove | Metadata::Keep
                if meaning.role == Some(Role::Attempts) && is_integer(at) && counts_tries(at) =>
            {
                Change::Reset
            }
            _ => Change::Kept,
        };
        self.meanings.iter().enumerate().map(change).collect()
    }

    fn describe(&self, changes: &[Change]) -> String {
        let part = |(verb, wanted): (&str, Change)| {
            let names: Vec<_> = self
                .names
                .iter()
                .zip(changes)
                .filter(|(_, change)| **change == wanted)
                .map(|(name, _)| lossy(name))
                .collect();
            (!names.is_empty())
                .then(|| format!("{verb} {}", crate::words::clipped(&names.join(", "), 200)))
        };
        let parts = [
            ("removes", Change::Removed),
            ("resets", Change::Reset),
            ("keeps", Change::Kept),
        ];
        parts
            .into_iter()
            .filter_map(part)
            .collect::<Vec<_>>()
            .join("; ")
    }

    /// The entry without its unmistakable metadata, and with its attempts at 0.
    fn cleaned(&self, body: &Body, changes: &[Change]) -> Body {
        let Some((object, holder)) = &self.document else {
            let field = |((name, value), change): (&Field, &Change)| match change {
                Change::Removed => None,
                Change::Reset => Some((name.clone(), "0".into())),
                Change::Kept => Some((name.clone(), value.clone())),
            };
            return Body::Fields(
                body.fields()
                    .iter()
                    .zip(changes)
                    .filter_map(field)
                    .collect(),
            );
        };
        let mut edit = Edit::of(object);
        for (at, change) in changes.iter().enumerate() {
            match change {
                Change::Removed => edit.remove_at(at),
                Change::Reset => edit.replace_at(
                    at,
                    if self.values[at].starts_with(b"\"") {
                        b"\"0\""
                    } else {
                        b"0"
                    },
                ),
                Change::Kept => {}
            }
        }
        replace_document(body, *holder, edit.apply())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Change {
    Removed,
    Reset,
    Kept,
}

fn replace_document(body: &Body, holder: Option<usize>, document: Vec<u8>) -> Body {
    let Some(at) = holder else {
        return Body::Element(document);
    };
    let mut fields = body.fields().to_vec();
    fields[at].1 = document;
    Body::Fields(fields)
}

/// Fields as a JSON object of strings, for jq and for unwrapping.
fn as_object<'a>(fields: impl IntoIterator<Item = &'a Field>) -> Vec<u8> {
    json::object_of(
        fields
            .into_iter()
            .map(|(name, value)| (name, json::quote(value))),
    )
}

fn as_fields(document: &[u8]) -> Result<Vec<Field>, Skip> {
    Ok(must_be_object(document)?
        .members
        .iter()
        .map(|member| (member.key.to_vec(), member.value.content().into_owned()))
        .collect())
}

/// The wrapped message in place of the whole entry.
fn unwrap(body: &Body, layout: &Layout, edits: &Edits) -> Result<Body, Skip> {
    let lifted = match (body, &layout.document) {
        (Body::Element(bytes), _) => edits.unwrapped(bytes)?,
        (_, Some((object, _))) => edits
            .unwrapped(object.text)
            .or_else(|_| edits.unwrapped(&as_object(body.fields())))?,
        (_, None) => edits.unwrapped(&as_object(body.fields()))?,
    };
    let mut lifted = edits.transformed(lifted)?;
    if let Some(object) = Object::parse(&lifted) {
        let mut edit = Edit::of(&object);
        edit.remove(|member| edits.strips(&member.key));
        lifted = edit.apply();
    }
    match body {
        Body::Fields(_) => as_fields(&lifted).map(Body::Fields),
        _ => Ok(Body::Element(Value(&lifted).content().into_owned())),
    }
}

/// Rewrites the payload of an entry that is clean already. `old` says what its names mean.
fn transform(body: Body, old: &Layout, edits: &Edits) -> Result<Body, Skip> {
    let run = |stored: &[u8]| Edits::on_stored(stored, |payload| edits.transformed(payload));
    let is_payload = |name: &[u8]| old.meaning_of(name).role == Some(Role::Payload);
    let is_metadata = |name: &[u8]| old.meaning_of(name).is_metadata();
    let Some((_, holder)) = old.document else {
        let mut fields = body.fields().to_vec();
        if let Some((_, value)) = fields.iter_mut().rfind(|(name, _)| is_payload(name)) {
            *value = run(value)?;
            return Ok(Body::Fields(fields));
        }
        let (metadata, own): (Vec<_>, Vec<_>) =
            fields.into_iter().partition(|(name, _)| is_metadata(name));
        let distinct = own
            .iter()
            .map(|(name, _)| name)
            .collect::<std::collections::HashSet<_>>()
            .len()
            == own.len();
        if !distinct
            || own
                .iter()
                .any(|(name, value)| str::from_utf8(name).and(str::from_utf8(value)).is_err())
        {
            return Err(Skip::NotEditable(
                "it has binary or duplicate fields, which jq would not keep",
            ));
        }
        return Ok(Body::Fields(
            [as_fields(&edits.transformed(as_object(&own))?)?, metadata].concat(),
        ));
    };
    let text = match &body {
        Body::Element(bytes) => bytes,
        other => &other.fields()[holder.unwrap_or(0)].1,
    };
    let object = must_be_object(text)?;
    let mut edit = Edit::of(&object);
    if let Some(at) = object
        .members
        .iter()
        .rposition(|member| is_payload(&member.key))
    {
        let value = object.members[at].value;
        edit.replace_at(
            at,
            &value
                .bytes()
                .map_or_else(|| run(value.0), |inner| run(&inner).map(json::quote))?,
        );
    } else {
        let own = object
            .members
            .iter()
            .filter(|member| !is_metadata(&member.key));
        let result = edits.transformed(json::object_of(
            own.map(|member| (&member.key, member.value.0)),
        ))?;
        edit.remove(|member| !is_metadata(&member.key));
        for member in &must_be_object(&result)?.members {
            edit.append(&member.key, member.value.0);
        }
    }
    Ok(replace_document(&body, holder, edit.apply()))
}

impl Framework for HomeMade {
    fn name(&self) -> &'static str {
        NAME
    }

    fn open(&self, reader: &Reader, dlq: &mut Dlq) -> store::Result<()> {
        // A missing list may only be empty, so this says something of a stream alone.
        if dlq.stream.is_some()
            && let Some(queue) = queue_of(&dlq.key)
        {
            dlq.context.is_shared = reader.ask(query::key_type(&queue)) == Ok(KeyType::Missing);
        }
        Ok(())
    }

    fn decode(&self, body: &Body, context: &Context, detail: Detail) -> Option<DeadLetter> {
        let Some(layout) = Layout::of(body, context) else {
            let damaged = matches!(body, Body::Element(bytes) if bytes.starts_with(b"{\""));
            let problem =
                damaged.then(|| "it starts like a JSON object but can't be read as one".to_owned());
            return Some(DeadLetter {
                problem,
                is_guessed: true,
                ..super::raw::letter(body)
            });
        };
        let mut letter = DeadLetter {
            source: layout.text(Role::Source),
            message_id: layout.text(Role::MessageId),
            error: layout.text(Role::Error),
            reason: layout.text(Role::Reason),
            exception: layout.text(Role::Exception),
            handler: layout.text(Role::Handler),
            kind: layout.text(Role::Type),
            trace_id: layout.text(Role::TraceId),
            attempts: layout
                .text(Role::Attempts)
                .and_then(|text| text.parse().ok()),
            failed_at: layout
                .text(Role::FailedAt)
                .and_then(|text| time::parse_timestamp(&text)),
            payload: layout.payload(),
            is_guessed: true,
            beside_id: layout.beside(Role::MessageId, |at| !layout.meanings[at].unmistakable),
            beside_payload: layout.beside(Role::Payload, |at| layout.may_be_label(at)),
            problem: layout
                .document
                .as_ref()
                .filter(|(object, _)| object.depth > limits::DEPTH)
                .map(|_| payload::too_deep()),
            ..DeadLetter::default()
        };
        if detail == Detail::Full {
            letter.metadata = layout.pairs(Meaning::is_metadata);
            if layout.position(Role::Payload).is_some() {
                letter.headers = layout.pairs(Meaning::is_beside_payload);
            }
        }
        Some(letter)
    }

    fn route(&self, _: &Body, letter: &DeadLetter, context: &Context) -> Result<Route, Skip> {
        match (queue_of(&context.key), &letter.source) {
            (_, Some(source)) if context.is_shared => Ok(Route::untrusted(source)),
            (Some(queue), Some(source)) if queue.as_bytes() != source.as_bytes() => {
                Err(Skip::Ambiguous {
                    by_key: queue,
                    by_entry: source.clone(),
                })
            }
            (Some(queue), _) => Ok(Route::trusted(queue)),
            (None, Some(source)) => Ok(Route::untrusted(source)),
            (None, None) => Err(Skip::NoDestination),
        }
    }

    fn replay(
        &self,
        body: &Body,
        _: &DeadLetter,
        context: &Context,
        edits: &Edits,
    ) -> Result<Replay, Skip> {
        let mut replay = match (Layout::of(body, context), body) {
            (Some(layout), _) if edits.unwrap.is_some() => unwrap(body, &layout, edits)?.into(),
            (Some(layout), _) => {
                let changes = layout.changes(edits);
                let cleaned = layout.cleaned(body, &changes);
                let body = if edits.transform.is_some() {
                    transform(cleaned, &layout, edits)?
                } else {
                    cleaned
                };
                Replay {
                    changes: Some(layout.describe(&changes)),
                    ..body.into()
                }
            }
            (None, Body::Element(bytes)) if edits.rewrites() => {
                Body::Element(Edits::on_stored(bytes, |payload| edits.rewrite(&payload))?).into()
            }
            (None, _) => Replay::from(body.clone()),
        };
        if edits.bypass {
            let Body::Fields(fields) = &mut replay.body else {
                let why = "a home-made list element has nowhere to carry a header";
                return Err(Skip::framework("bypass", why, NextStep::LeaveHeaders));
            };
            mark_bypass(fields);
            replay.warnings.extend(edits.bypass_unread());
        }
        Ok(replay)
    }
}

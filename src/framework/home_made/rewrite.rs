//! What a redrive changes in a home-made entry.

use crate::words::clipped;
use std::collections::HashSet;

use super::layout::Layout;
use super::roles::{self, Role};
use super::shape::OwnFields;
use super::vocabulary;
use crate::framework::edits::must_be_object;
use crate::framework::{Context, Edits, Metadata, as_object, lossy};
use crate::json::{self, Edit, Object, Value};
use crate::model::{Body, Field, Skip};

impl Layout<'_> {
    /// Whether some field tells of a failure. A name that the destination's messages have too does not.
    pub(super) fn shows_failure(&self, context: &Context, own: &OwnFields) -> bool {
        (0..self.names.len()).any(|at| {
            let (name, meaning, value) = (&self.names[at], self.meanings[at], self.content(at));
            let is_mark = meaning.unmistakable
                || (meaning.role == Some(Role::FailedAt)
                    && (meaning.mapped || !vocabulary::is_bare_time(name)));
            match meaning.role {
                _ if matches!(&value[..], b"" | b"null" | b"false" | b"[]" | b"{}") => false,
                Some(Role::Error | Role::Stack | Role::Exception | Role::Reason)
                    if !meaning.unmistakable =>
                {
                    true
                }
                _ if is_mark => !own.has(name),
                _ if meaning.holds_metadata => Layout::of_document(&value, None, context)
                    .is_some_and(|inner| inner.shows_failure(context, own)),
                _ => vocabulary::is_failed_status(name, &value),
            }
        })
    }

    pub(super) fn integer(&self, at: usize) -> Option<i64> {
        str::from_utf8(&self.content(at)).ok()?.parse().ok()
    }

    /// The field in which the consumer counts tries: the one that the user named, or else the
    /// likeliest of those that are `allowed`.
    pub(super) fn count_of_tries(
        &self,
        own: &OwnFields,
        allowed: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let mut counts = Vec::new();
        for (at, name) in self.names.iter().enumerate() {
            let has_role = self.meanings[at].role == Some(Role::Attempts);
            if has_role && self.meanings[at].mapped {
                return self.integer(at).map(|_| at);
            }
            if self.integer(at).is_some()
                && allowed(at)
                && (has_role || roles::plainly_counts_tries(name) || own.counts_in(name))
            {
                counts.push(at);
            }
        }
        let has_made = counts
            .iter()
            .any(|&at| vocabulary::counts_attempts_made(&self.names[at]));
        counts.into_iter().min_by_key(|&at| {
            let is_limit = has_made && self.names[at].eq_ignore_ascii_case(b"attempts");
            let meaning = self.meanings[at];
            (
                meaning.unmistakable,
                is_limit,
                meaning.role != Some(Role::Attempts),
            )
        })
    }

    /// What a redrive does to each name. An entry that shows no failure is edited only as the user asks.
    pub(super) fn changes(&self, context: &Context, edits: &Edits) -> Vec<Change> {
        let (own, has_failed) = (&edits.own, self.shows_failure(context, &edits.own));
        let is_removed = |at: usize| {
            let is_metadata =
                has_failed && self.meanings[at].unmistakable && !own.has(&self.names[at]);
            edits.strips(&self.names[at]) || (is_metadata && edits.metadata == Metadata::Remove)
        };
        let count = self.count_of_tries(own, |at| has_failed && !is_removed(at));
        let reset_inside = |at: usize, is_sure: fn(&[u8]) -> bool| {
            with_tries_reset(&self.content(at), context, |name| {
                has_failed && is_sure(name)
            })
            .map_or(Change::Kept, Change::Reset)
        };
        let mut changes = Vec::new();
        for (at, meaning) in self.meanings.iter().enumerate() {
            let holds_message = self.document.is_none()
                && (self.names.len() == 1 || meaning.role == Some(Role::Payload));
            changes.push(if is_removed(at) {
                Change::Removed
            } else if edits.metadata == Metadata::Untouched {
                Change::Kept
            } else if count.is_some_and(|count| self.names[count] == self.names[at])
                && self.integer(at).is_some()
            {
                Change::Reset(b"0".into())
            } else if meaning.holds_metadata {
                reset_inside(at, roles::plainly_counts_tries)
            } else if holds_message {
                // In a payload `attempts` may count logins, but `_retries` is a consumer's own.
                reset_inside(at, vocabulary::is_marked)
            } else {
                Change::Kept
            });
        }
        changes
    }

    pub(super) fn describe(&self, changes: &[Change]) -> String {
        let (mut removed, mut reset, mut kept) = (Vec::new(), Vec::new(), Vec::new());
        for (at, change) in changes.iter().enumerate() {
            let name = lossy(&self.names[at]);
            match change {
                Change::Removed => removed.push(name),
                Change::Reset(_) if self.is_object(at) => {
                    reset.push(format!("the attempts in {name}"))
                }
                Change::Reset(_) => reset.push(name),
                Change::Kept => kept.push(name),
            }
        }
        let mut parts = Vec::new();
        for (verb, names) in [("removes", removed), ("resets", reset), ("keeps", kept)] {
            if !names.is_empty() {
                parts.push(format!("{verb} {}", clipped(&names.join(", "), 200)));
            }
        }
        parts.join("; ")
    }

    /// The entry without its unmistakable metadata, and with its attempts at 0.
    pub(super) fn cleaned(&self, body: &Body, changes: &[Change]) -> Body {
        let Some((object, holder)) = &self.document else {
            let mut fields = Vec::with_capacity(changes.len());
            for ((name, value), change) in body.fields().iter().zip(changes) {
                match change {
                    Change::Removed => {}
                    Change::Reset(value) => fields.push((name.clone(), value.clone())),
                    Change::Kept => fields.push((name.clone(), value.clone())),
                }
            }
            return Body::Fields(fields);
        };
        let mut edit = Edit::of(object);
        for (at, change) in changes.iter().enumerate() {
            match change {
                Change::Removed => edit.remove_at(at),
                Change::Reset(value) => edit.replace_at(at, &spelt_like(self.values[at], value)),
                Change::Kept => {}
            }
        }
        replace_document(body, *holder, edit.apply())
    }
}

pub(super) enum Change {
    Removed,
    /// It carries the new value.
    Reset(Vec<u8>),
    Kept,
}

/// The new value as JSON, inside a string if the old one was.
fn spelt_like(old: &[u8], new: &[u8]) -> Vec<u8> {
    if old.starts_with(b"\"") {
        json::quote(new)
    } else {
        new.to_vec()
    }
}

/// The object with its count of tries at 0, if the user named one or `is_sure` of its name.
fn with_tries_reset(
    document: &[u8],
    context: &Context,
    is_sure: impl Fn(&[u8]) -> bool,
) -> Option<Vec<u8>> {
    let layout = Layout::of_document(document, None, context)?;
    let at = layout.count_of_tries(&OwnFields::default(), |at| is_sure(&layout.names[at]))?;
    let mut edit = Edit::of(&layout.document.as_ref()?.0);
    edit.replace_at(at, &spelt_like(layout.values[at], b"0"));
    Some(edit.apply())
}

fn replace_document(body: &Body, holder: Option<usize>, document: Vec<u8>) -> Body {
    let Some(at) = holder else {
        return Body::Element(document);
    };
    let mut fields = body.fields().to_vec();
    fields[at].1 = document;
    Body::Fields(fields)
}

fn as_fields(document: &[u8]) -> Result<Vec<Field>, Skip> {
    Ok(must_be_object(document)?
        .members
        .iter()
        .map(|member| (member.key.to_vec(), member.value.content().into_owned()))
        .collect())
}

/// The wrapped message in place of the whole entry.
pub(super) fn unwrap(
    body: &Body,
    layout: &Layout,
    context: &Context,
    edits: &Edits,
) -> Result<Body, Skip> {
    let lifted = match (body, &layout.document) {
        (Body::Element(bytes), _) => edits.unwrapped(bytes)?,
        (_, Some((object, _))) => edits
            .unwrapped(object.text)
            .or_else(|_| edits.unwrapped(&as_object(body.fields())))?,
        (_, None) => edits.unwrapped(&as_object(body.fields()))?,
    };
    let has_failed = layout.shows_failure(context, &edits.own);
    let is_sure = |name: &[u8]| has_failed && roles::plainly_counts_tries(name);
    let lifted = match with_tries_reset(&lifted, context, is_sure) {
        Some(reset) if edits.metadata != Metadata::Untouched => reset,
        _ => lifted,
    };
    let mut lifted = edits.transformed(lifted)?;
    if let Some(object) = Object::parse(&lifted) {
        let mut edit = Edit::of(&object);
        edit.remove(|member| edits.strips(&member.key));
        lifted = edit.apply();
    }
    match body {
        Body::Fields(_) if edits.wrap.is_none() => as_fields(&lifted).map(Body::Fields),
        _ => Ok(Body::Element(Value(&lifted).content().into_owned())),
    }
}

/// Rewrites the payload of an entry that is clean already. `old` says what its names mean.
pub(super) fn transform(
    body: Body,
    old: &Layout,
    context: &Context,
    edits: &Edits,
) -> Result<Body, Skip> {
    let rewrite = |stored: &[u8]| Edits::on_stored(stored, |payload| edits.transformed(payload));
    // The payload is where triage shows it, which in a wrapped envelope is one level further in.
    let run = |stored: &[u8]| {
        if old.wraps_envelope()
            && let Some(inner) = Layout::of_document(stored, None, context)
            && let Some(at) = inner.wrapped_object()
            && let Some((object, _)) = &inner.document
        {
            let mut edit = Edit::of(object);
            edit.replace_at(
                at,
                &spelt_like(inner.values[at], &rewrite(&inner.content(at))?),
            );
            return Ok(edit.apply());
        }
        rewrite(stored)
    };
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
        let mut seen = HashSet::new();
        let is_kept_by_jq = |(name, value): &Field| {
            str::from_utf8(name).and(str::from_utf8(value)).is_ok() && seen.insert(name.clone())
        };
        if !own.iter().all(is_kept_by_jq) {
            return Err(Skip::NotEditable(
                "it has binary or duplicate fields, which jq would not keep",
            ));
        }
        return Ok(Body::Fields(
            [as_fields(&edits.transformed(as_object(&own))?)?, metadata].concat(),
        ));
    };
    let text = holder.map_or(body.stored(), |at| &body.fields()[at].1);
    let object = must_be_object(text)?;
    let mut edit = Edit::of(&object);
    if let Some(at) = object
        .members
        .iter()
        .rposition(|member| is_payload(&member.key))
    {
        let value = object.members[at].value;
        match value.bytes() {
            Some(inner) => edit.replace_at(at, &json::quote(run(&inner)?)),
            None => edit.replace_at(at, &run(value.0)?),
        }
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

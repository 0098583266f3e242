//! One dead letter, in brief or in full.

use serde_json::value::RawValue;

use super::style;
use super::{TextPage, secrets};
use crate::framework::FRAMEWORKS;
use crate::model::{Body, DeadLetter, Name, State};
use crate::select::{Causes, Document};
use crate::words::{clipped, counted, joined, number};
use crate::{json, time};

const LABEL: usize = 11;
const HEX_ROW: usize = 16;

fn field(page: &mut TextPage, label: &str, text: &str, most: usize) {
    page.labelled(2, &format!("{label:LABEL$}"), text, most);
}

pub(crate) fn hex_dump(page: &mut TextPage, bytes: &[u8], rows: usize) {
    field(page, "bytes", &number(bytes.len() as u64), 1);
    let shown = rows.saturating_mul(2 * HEX_ROW).min(bytes.len());
    let masked = secrets::masked_bytes(&bytes[..shown]);
    for (row, chunk) in masked.chunks(HEX_ROW).take(rows).enumerate() {
        let hex = joined(chunk.iter().map(|byte| format!("{byte:02x}")), " ");
        let mut ascii = String::new();
        for &byte in chunk {
            let is_printable = matches!(byte, b' '..=b'~');
            ascii.push(if is_printable { char::from(byte) } else { '.' });
        }
        page.indented(4, format!("{:06x}  {hex:47}  {ascii}", row * HEX_ROW));
    }
}

fn heading(page: &mut TextPage, entry: &Document, letter: &DeadLetter) {
    let facts = [
        letter
            .state
            .filter(|&state| state != State::Dead)
            .map(|state| state.to_string()),
        letter.time().map(time::local),
        letter.due_at.map(super::find::next_run),
        entry
            .attempts
            .and_then(|count| count.try_into().ok())
            .map(|count| counted(count, "attempt")),
        entry.poison.then(|| "poison".into()),
    ];
    let facts = joined(facts.iter().flatten(), ", ");
    page.headed(0, &format!("{}  ", entry.id), style::STRONG, &facts);
}

/// `names_key` is set where the entries of several DLQs are shown together.
pub(super) fn brief(page: &mut TextPage, entry: &Document, letter: &DeadLetter, names_key: bool) {
    heading(page, entry, letter);
    if names_key {
        field(page, "key", &entry.dlq.to_string(), 1);
    }
    let why = Causes::failure(entry.exception, entry.error).or(entry.reason.map(str::to_owned));
    let why = why.or(letter.kind.clone()).unwrap_or_default();
    let cause = format!("{}  {why}", entry.cause);
    field(page, "cause", cause.trim_end(), 2);
    if let Some(problem) = &entry.problem {
        field(page, "problem", problem, 2);
    }
    match (&entry.payload, &entry.raw) {
        (Some(payload), _) => field(page, "payload", payload.get(), 3),
        (None, Some(raw)) => hex_dump(page, raw, 2),
        (None, None) => {}
    }
}

/// The payload comes last, since what is printed is seen from its end.
pub(super) fn full(page: &mut TextPage, entry: &Document, letter: &DeadLetter) {
    heading(page, entry, letter);
    let (dlq, cause) = (entry.dlq.to_string(), entry.cause.to_string());
    for (label, value) in [
        ("key", Some(dlq.as_str())),
        ("format", Some(entry.format)),
        ("cause", Some(&cause)),
        ("source", entry.source),
        ("handler", entry.handler),
        ("type", entry.kind),
        ("message id", entry.message_id),
        ("trace id", entry.trace_id),
        ("reason", entry.reason),
        ("exception", entry.exception),
        ("error", entry.error),
        ("problem", entry.problem.as_deref()),
        ("stack", entry.stack),
    ] {
        for (at, line) in value.into_iter().flat_map(str::lines).enumerate() {
            let label = if at == 0 { label } else { "" };
            field(page, label, &line.replace('\t', "    "), usize::MAX);
        }
    }
    let documents = [
        ("headers", &entry.headers),
        ("metadata", &entry.metadata),
        ("payload", &entry.payload),
    ];
    for (label, document) in documents {
        if let Some(document) = document
            .as_deref()
            .map(RawValue::get)
            .filter(|document| *document != "{}" || label == "payload")
        {
            page.styled(2, style::DIM, label);
            for line in secrets::masked(&json::indented(document)).lines() {
                page.indented(4, line);
            }
        }
    }
    if let Some(raw) = &entry.raw {
        hex_dump(page, raw, usize::MAX);
    }
}

/// Stored bytes, for comparing an entry before and after its edits.
pub(super) fn stored(page: &mut TextPage, label: &str, body: &Body) {
    let readable = |bytes: &[u8]| {
        let known = FRAMEWORKS
            .iter()
            .find_map(|framework| framework.format.readable(bytes));
        known.unwrap_or_else(|| Name::from(&bytes[..bytes.len().min(4_000)]).to_string())
    };
    let text = match body {
        Body::Element(bytes) => readable(bytes),
        Body::Job(job) => readable(&job.member),
        Body::Fields(fields) => fields
            .iter()
            .map(|(name, value)| format!("{}={}", readable(name), clipped(&readable(value), 1_000)))
            .collect::<Vec<_>>()
            .join("  "),
    };
    field(page, label, &text, 12);
}

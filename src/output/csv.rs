//! Dead letters as CSV rows that a spreadsheet shows as text and never runs.

use super::json::harmless;

use crate::select::Document;
use crate::words::printable;

const COLUMNS: [&str; 25] = [
    "dlq",
    "id",
    "format",
    "cause",
    "reason",
    "error",
    "exception",
    "source",
    "handler",
    "type",
    "message_id",
    "trace_id",
    "attempts",
    "failed_at",
    "poison",
    "headers",
    "metadata",
    "payload",
    "raw_b64",
    "problem",
    "stack",
    "queue",
    "state",
    "enqueued_at",
    "due_at",
];

fn cell(text: &str) -> String {
    let text = printable(text);
    let is_formula = text
        .trim_start()
        .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{text}") } else { text }
}

fn record<'a>(cells: impl IntoIterator<Item = &'a str>) -> String {
    let cells: Vec<_> = cells.into_iter().map(cell).collect();
    // The writer searches the rest of a cell each time that its buffer fills, which would be quadratic.
    let room = 64 + 2 * cells.iter().map(String::len).sum::<usize>();
    // Every cell is quoted, or a spreadsheet that splits at `;` would find formulas inside them.
    let mut writer = csv::WriterBuilder::new()
        .quote_style(csv::QuoteStyle::NonNumeric)
        .buffer_capacity(room)
        .from_writer(Vec::new());
    // Writing to memory can't fail.
    let _ = writer.write_record(cells);
    String::from_utf8(writer.into_inner().unwrap_or_default()).unwrap_or_default()
}

pub(crate) fn header() -> String {
    COLUMNS.join(",") + "\n"
}

pub(crate) fn row(entry: &Document) -> String {
    use base64::prelude::{BASE64_STANDARD, Engine};
    let (dlq, cause, poison) = (
        entry.dlq.to_string(),
        entry.cause.to_string(),
        entry.poison.to_string(),
    );
    let (attempts, raw) = (
        entry.attempts.map(|count| count.to_string()),
        entry.raw.as_ref().map(|raw| BASE64_STANDARD.encode(raw)),
    );
    let [headers, metadata, payload] = [&entry.headers, &entry.metadata, &entry.payload]
        .map(|json| json.as_deref().map(|json| harmless(json.get().to_owned())));
    let cells: [Option<&str>; COLUMNS.len()] = [
        Some(&dlq),
        Some(&entry.id),
        Some(entry.format),
        Some(&cause),
        entry.reason,
        entry.error,
        entry.exception,
        entry.source,
        entry.handler,
        entry.kind,
        entry.message_id,
        entry.trace_id,
        attempts.as_deref(),
        entry.failed_at.as_deref(),
        Some(&poison),
        headers.as_deref(),
        metadata.as_deref(),
        payload.as_deref(),
        raw.as_deref(),
        entry.problem.as_deref(),
        entry.stack,
        entry.queue,
        entry.state,
        entry.enqueued_at.as_deref(),
        entry.due_at.as_deref(),
    ];
    record(cells.map(Option::unwrap_or_default))
}

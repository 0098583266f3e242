//! What a command prints on stdout when it has no result, so that a script still finds its keys.

use super::flags::Format;
use crate::output::{Ending, json};

/// `command` is its name as it is typed. The audit has a report of its own for this.
pub(super) fn render(command: &str, format: Format, ending: &Ending) -> String {
    match (command, format) {
        ("status", Format::Json) => json::status::render(&Default::default(), ending),
        ("find", Format::Json) => json::find::end(0, &Default::default(), ending),
        ("history", Format::Json) => json::history::render(&[], ending),
        ("triage", Format::Json) => json::triage::failure(ending),
        ("enforce", Format::Json) => {
            json::document(&json::transfer::pass(&Default::default(), ending))
        }
        (_, Format::Json) => json::transfer::render(&Default::default(), None, ending),
        ("status" | "find" | "history" | "enforce", _) => String::new(),
        (_, Format::Jsonl) => json::error_line(ending),
        _ => String::new(),
    }
}

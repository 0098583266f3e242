//! JSON. Its keys are a promise to scripts, so they are spelled out here and nowhere else.

pub(crate) mod audit;
pub(crate) mod find;
pub(crate) mod history;
pub(crate) mod status;
pub(crate) mod transfer;
pub(crate) mod triage;

use std::io;

use serde::Serialize;

use super::Ending;
use crate::model::State;
use crate::words::is_control;

/// JSON escapes only the C0 controls, but terminals obey others too.
pub(super) fn harmless(json: String) -> String {
    let is_raw_control = |c: char| c > '~' && is_control(c);
    if !json.bytes().any(|byte| byte > b'~') || !json.contains(is_raw_control) {
        return json;
    }
    let mut escaped = String::new();
    for c in json.chars() {
        if is_raw_control(c) {
            escaped += &format!("\\u{:04x}", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    escaped
}

/// An object with a count, or null, for every state.
fn states(count: impl Fn(State) -> Option<u64>) -> serde_json::Value {
    State::ALL
        .iter()
        .map(|&state| (state.as_str(), count(state)))
        .collect()
}

pub(crate) fn document(value: &impl Serialize) -> String {
    harmless(serde_json::to_string_pretty(value).unwrap_or_default()) + "\n"
}

/// Like `document`, for one that is too large to hold. `print` is given its pieces in order.
pub(crate) fn print_document(value: &impl Serialize, print: &mut dyn FnMut(&str)) {
    /// Each write from `serde_json` is whole characters.
    struct Pieces<'a>(&'a mut dyn FnMut(&str));

    impl io::Write for Pieces<'_> {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            (self.0)(&harmless(String::from_utf8_lossy(bytes).into_owned()));
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let _ = serde_json::to_writer_pretty(Pieces(print), value);
    print("\n");
}

pub(crate) fn line(value: &impl Serialize) -> String {
    harmless(serde_json::to_string(value).unwrap_or_default()) + "\n"
}

/// The last line of JSON Lines output, if the run failed.
pub(crate) fn error_line(ending: &Ending) -> String {
    let (errors, warnings) = (&ending.errors, &ending.warnings);
    if errors.is_empty() {
        String::new()
    } else {
        line(&serde_json::json!({"errors": errors, "warnings": warnings}))
    }
}

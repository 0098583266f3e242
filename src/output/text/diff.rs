//! The lines in which two texts differ, with a little of what is around them.

use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use super::style;
use super::{TextPage, secrets};
use crate::json;
use crate::words::counted;

const CONTEXT: usize = 2;
const LINES_SHOWN: usize = 40;
/// A long line is shown from a little before its first difference.
const LEAD: usize = 30;

pub(crate) fn payloads(page: &mut TextPage, before: &[u8], after: &[u8]) {
    let [before, after] = [before, after].map(|payload| json::indented(&json::strict(payload)));
    let is_same = before == after;
    let [before, after] = [&before, &after].map(|payload| secrets::masked(payload));
    if is_same {
        page.text("No payload is changed.");
    } else if before == after {
        page.text("Only a secret in the payload changes; --reveal shows how.");
    } else {
        page.text("The payload changes like this:");
        texts(page, &before, &after);
    }
}

pub(crate) fn texts(page: &mut TextPage, before: &str, after: &str) {
    let (before, after): (Vec<_>, Vec<_>) = (before.lines().collect(), after.lines().collect());
    let diff = TextDiff::configure()
        .timeout(Duration::from_secs(1))
        .diff_slices(&before, &after);
    let mut lines = Vec::new();
    for (at, group) in diff.grouped_ops(CONTEXT).iter().enumerate() {
        lines.extend((at > 0).then(|| (ChangeTag::Equal, "…".to_owned())));
        for op in group {
            let (old, new) = (&before[op.old_range()], &after[op.new_range()]);
            let skip = match (old, new) {
                ([old], [new]) if old != new => old
                    .chars()
                    .zip(new.chars())
                    .take_while(|(a, b)| a == b)
                    .count(),
                _ => 0,
            };
            for change in diff.iter_changes(op) {
                let line = match change.value().char_indices().nth(skip.saturating_sub(LEAD)) {
                    Some((start, _)) if skip > 2 * LEAD => format!("…{}", &change.value()[start..]),
                    _ => change.value().to_owned(),
                };
                lines.push((change.tag(), line));
            }
        }
    }
    for (tag, line) in lines.iter().take(LINES_SHOWN) {
        match tag {
            ChangeTag::Delete => page.marked("- ", style::PLAIN.red(), line, 3),
            ChangeTag::Insert => page.marked("+ ", style::PLAIN.green(), line, 3),
            ChangeTag::Equal => page.marked("  ", style::DIM, line, 1),
        }
    }
    if let more @ 1.. = lines.len().saturating_sub(LINES_SHOWN) {
        page.text(format!("… and {}", counted(more as u64, "more line")));
    }
}

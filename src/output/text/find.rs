//! The matches of a search, and what it covered.

use super::style;
use super::{TextPage, audit};
use crate::framework;
use crate::ops::triage::{Found, Report};
use crate::output::CommandLine;
use crate::select::Causes;
use crate::time;
use crate::words::{counted, number};

pub(crate) const PROVES_NOTHING: &str = "That does not prove that there is no such job. It may have moved during the search, or have finished and not been kept.";

pub(crate) fn entry(page: &mut TextPage, found: &Found) {
    let (entry, letter) = (found.document(), &found.letter);
    let mut facts = vec![
        entry.state.unwrap_or("in the key").to_owned(),
        format!("id {}", entry.id),
    ];
    facts.extend(
        entry
            .message_id
            .filter(|id| **id != *entry.id)
            .map(|id| format!("message id {id}")),
    );
    facts.extend(letter.kind.clone());
    if let Some(tries @ 1..) = letter.attempts {
        facts.push(counted(tries.unsigned_abs(), "try"));
    }
    facts.extend(letter.due_at.map(next_run));
    // Several frameworks may each have a queue of one name.
    let queue = match entry.queue {
        Some(queue) if framework::of(letter).queues.is_some() && queue != found.dlq.to_string() => {
            format!("{}/{queue}", letter.format)
        }
        queue => queue.map_or(found.dlq.to_string(), str::to_owned),
    };
    page.headed(0, &format!("{queue}  "), style::STRONG, &facts.join(", "));
    if let Some(why) = Causes::headline(letter) {
        page.labelled(2, "error    ", &why, 2);
    }
    if let Some(payload) = &entry.payload {
        page.labelled(2, "payload  ", payload.get(), 2);
    }
}

pub(crate) fn next_run(due: i64) -> String {
    match due - time::now() {
        left @ 0.. => format!("runs in {}", time::rough(left)),
        late => format!("was due {} ago", time::rough(-late)),
    }
}

/// `first` is the line that shows the first match in full.
pub(crate) fn end(
    page: &mut TextPage,
    matched: u64,
    report: &Report,
    first: Option<CommandLine>,
    is_cut_short: bool,
) {
    if matched > 0 {
        page.blank();
    }
    let searched = counted(report.total, "job");
    page.strong(match matched {
        _ if is_cut_short => format!("Found {} before the search was ended.", number(matched)),
        0 => format!("No match among {searched}."),
        _ => format!("Found {} among {searched}.", number(matched)),
    });
    if matched == 0 {
        page.text(PROVES_NOTHING);
    }
    if !report.unknown.is_empty() {
        page.labelled(0, "not searched  ", &audit::families(&report.unknown), 2);
    }
    if let Some(words) = first.and_then(|line| line.shell_words()) {
        page.text("To see the first in full:");
        page.command(2, &words);
    }
}

use std::collections::BTreeSet;

use super::{Document, Inline};
use crate::ops::baseline::NewCauses;
use crate::ops::triage::{ErrorGroup, Report};
use crate::output::Ending;
use crate::output::text::triage::{by_state, span};
use crate::select::Causes;
use crate::words::counted;

/// With more names than this, they are only counted.
const NAMED: usize = 3;

pub(crate) fn render(
    report: &Report,
    new: Option<&NewCauses>,
    source: &str,
    ending: &Ending,
) -> String {
    let mut document = Document::new("triage", source);
    let groups = report.summary.error_groups();
    let mut verdict = format!(
        "{} in {}.",
        counted(report.summary.matched, "job"),
        counted(groups.len() as u64, "error group")
    );
    let mut headings = vec![
        ">Jobs", "Error", "States", "Queues", "Types", "First", "Last",
    ];
    if let Some(new) = new {
        verdict += &format!(
            " {} since the baseline.",
            counted(new.len() as u64, "new cause")
        );
        headings.push(">New causes");
    }
    document.paragraph(&verdict);

    let mut rows = Vec::new();
    for group in &groups {
        let queues = group.queues().into_iter().map(Inline::code);
        let kinds = group
            .causes
            .iter()
            .filter_map(|cause| cause.kind.as_deref());
        let kinds =
            BTreeSet::from_iter(kinds.map(|kind| Inline::pattern(&Causes::pattern(kind), kind).0));
        let (first, last) = span(group.causes.iter().copied()).unzip();
        let mut row = vec![
            Inline::figure(Some(group.count)),
            error(group),
            Inline::prose(&by_state(&group.states())),
            some_of(queues.collect(), "queue"),
            some_of(kinds.into_iter().map(Inline).collect(), "type"),
            first.map(Inline::time).unwrap_or_default(),
            last.map(Inline::time).unwrap_or_default(),
        ];
        if let Some(new) = new {
            let count = group
                .causes
                .iter()
                .filter(|cause| new.contains(&cause.id))
                .count();
            row.push(Inline::figure(Some(count as u64)));
        }
        rows.push(row);
    }
    document.table(&headings, rows);
    document.finish(ending)
}

fn error(group: &ErrorGroup) -> Inline {
    let Some(cause) = group.causes.first() else {
        return Inline::default();
    };
    let texts = [
        &cause.exception,
        &cause.error,
        &cause.problem,
        &cause.reason,
    ];
    let texts = Vec::from_iter(texts.into_iter().filter_map(Option::as_deref));
    if texts.is_empty() {
        return Inline::prose("no error was recorded");
    }
    Inline::pattern(&group.pattern, &texts.join(" "))
}

fn some_of(names: Vec<Inline>, noun: &str) -> Inline {
    if names.len() > NAMED {
        Inline::prose(&counted(names.len() as u64, noun))
    } else {
        Inline::joined(names, ", ")
    }
}

//! Takes the entries of a triage one page at a time, wherever they come from.

use std::ops::ControlFlow;

use super::scan::Verdicts;
use super::{Follow, Found, Kept, Report, Summary, Surveyed, Triage};
use crate::cancel::Cancel;
use crate::framework::{Context, Detail, Dlq, QueueId};
use crate::jq::Failure;
use crate::model::{ContainerKind, DeadLetter, Entry, Error, Name, Warning};
use crate::ops::identify::full_name;
use crate::select::{Document, Miss, Selector, Unjudged};

/// A scan ends early with an error, or without one if it was asked to.
type Flow = ControlFlow<Option<Error>>;

pub(super) struct Tally<'a, 'f> {
    options: &'a Triage,
    cancel: &'a Cancel,
    follow: Follow<'f>,
    /// How far every entry is decoded.
    pub detail: Detail,
    selector: Selector<'a>,
    unjudged: Unjudged,
    summary: Summary,
}

impl<'a, 'f> Tally<'a, 'f> {
    pub(super) fn new(options: &'a Triage, cancel: &'a Cancel, follow: Follow<'f>) -> Self {
        // A search finds few entries, so only those are worth decoding in full.
        let are_shown = matches!(follow, Follow::Entries(_)) && options.selection.text.is_none();
        let detail = if are_shown || Document::needs_full_detail(grouped_keys(options)) {
            Detail::Full
        } else {
            Detail::Summary
        };
        Self {
            detail,
            options,
            cancel,
            follow,
            selector: Selector::new(&options.selection),
            unjudged: Unjudged::default(),
            summary: Summary::default(),
        }
    }

    pub(super) fn add_page(
        &mut self,
        surveyed: &mut Surveyed,
        entries: Vec<Entry>,
        verdicts: Verdicts,
    ) -> Flow {
        let mut verdicts = verdicts.into_iter();
        for entry in entries {
            if self.cancel.is_requested() {
                return ControlFlow::Break(None);
            }
            self.add(surveyed, entry, verdicts.next())?;
        }
        if let Follow::Summary(show) = &mut self.follow {
            show(&self.summary);
        }
        ControlFlow::Continue(())
    }

    /// There is a `verdict` if the entry has been judged already.
    fn add(
        &mut self,
        surveyed: &mut Surveyed,
        entry: Entry,
        verdict: Option<Result<DeadLetter, Miss>>,
    ) -> Flow {
        let Triage {
            selection,
            group_by,
            limit,
            ..
        } = self.options;
        let dlq = &surveyed.dlq;
        let (keys, is_search) = (grouped_keys(self.options), selection.text.is_some());
        let selected = verdict.unwrap_or_else(|| self.selector.select(dlq, &entry, self.detail));
        surveyed.held += u64::from(!matches!(selected, Err(Miss::Outside)));
        let letter = match selected {
            Ok(_) if is_search => dlq.decode(&entry, Detail::Full),
            Ok(letter) => letter,
            Err(Miss::Fatal(error)) => return ControlFlow::Break(Some(*error)),
            Err(miss) => {
                self.unjudged.note(&miss);
                return ControlFlow::Continue(());
            }
        };
        let cause = self.selector.causes.of(&letter);
        if let Follow::Entries(listener) = &mut self.follow {
            self.summary.matched += 1;
            let found = Found {
                dlq: dlq.key.clone(),
                name: name_of(dlq, &letter),
                entry,
                letter,
                cause,
            };
            return listener(found).map_break(|()| None);
        }
        let document = || Document::json_of(&dlq.key, &entry, &letter, || cause, keys);
        let group = match group_by.as_ref().map(|program| program.single(&document())) {
            Some(Err(Failure::Fatal(error))) => return ControlFlow::Break(Some(*error)),
            Some(Err(Failure::Interrupted)) => return ControlFlow::Break(None),
            Some(Err(Failure::Failed(why))) => Some(Err(why)),
            Some(Ok(value)) => Some(Ok(value)),
            None => None,
        };
        self.summary.add(&dlq.key, &entry, &letter, cause, group);
        let time = letter.time();
        surveyed.keep(Kept { entry, time }, *limit);
        ControlFlow::Continue(())
    }

    pub(super) fn finish(self, report: &mut Report) {
        report.warnings.extend(self.unjudged.warnings());
        report.warnings.extend(self.summary.warnings());
        if self.summary.matched == 0 && report.total > 0 && !self.options.selection.ids.is_empty() {
            report.warnings.push(Warning::UnknownId);
        }
        let wanted = self.summary.matched.min(self.options.limit as u64);
        if (report.kept() as u64) < wanted && !matches!(self.follow, Follow::Entries(_)) {
            report
                .warnings
                .push(Warning::TooLargeToShow(report.kept() as u64));
        }
        if self.cancel.is_requested() {
            report.warnings.push(Warning::Interrupted);
        }
        (report.summary, report.limit) = (self.summary.finished(), self.options.limit);
    }
}

/// The members of an entry's document that the grouping program reads, or `None` for any.
fn grouped_keys(options: &Triage) -> Option<&[String]> {
    match &options.group_by {
        Some(program) => program.keys.as_deref(),
        None => Some(&[]),
    }
}

/// A container's key names itself. Jobs that are kept in any other way are reached through their queue.
fn name_of(dlq: &Dlq, letter: &DeadLetter) -> Name {
    let Context {
        view,
        claimed,
        queue,
        ..
    } = &dlq.context;
    match (&view.live, claimed) {
        (Some(location), Some(framework)) if location.kind().is_none() => {
            let name = letter.queue().map_or(queue.name.clone(), Name::from);
            full_name(framework, &QueueId::new(queue.base.clone(), name))
        }
        (Some(location), None) if location.kind() != Some(ContainerKind::Stream) => {
            queue.name.clone()
        }
        _ => dlq.key.clone(),
    }
}

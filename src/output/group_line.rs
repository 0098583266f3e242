//! The line that sends a whole error group back, and runs its retrying jobs now.

use std::collections::BTreeSet;

use regex::Regex;

use super::CommandLine;
use crate::model::{KeyGlob, Name, State};
use crate::ops::redrive::Needs;
use crate::ops::triage::{Cause, ErrorGroup, Report, WayBack};
use crate::select::Selection;
use crate::words::joined;

/// A group of more causes than this is selected by its error, where that selects the same causes.
const LISTED_CAUSES: usize = 4;

/// A regex for the group's pattern, if it fits the error of each of its causes, and of no other.
fn by_error(group: &ErrorGroup, report: &Report) -> Option<String> {
    let escape = |text: &str| regex::escape(text).replace(r"\-", "-");
    let source = joined(group.pattern.split(['#', '*']).map(escape), ".*");
    let source = source.trim_start_matches(".*").trim_end_matches(".*");
    let regex = Regex::new(source).ok()?;
    let ids = BTreeSet::from_iter(group.causes.iter().map(|cause| cause.id));
    let fits = |cause: &Cause| {
        cause
            .error
            .as_ref()
            .is_some_and(|error| regex.is_match(error))
    };
    let is_exact = report
        .summary
        .causes()
        .iter()
        .all(|cause| fits(cause) == ids.contains(&cause.id));
    is_exact.then(|| source.to_owned())
}

/// What all its dead jobs need on their way back, if that is the same and settled.
fn needs(group: &ErrorGroup) -> Option<Needs> {
    let mut all = Vec::new();
    for cause in &group.causes {
        all.push(match &cause.way_back {
            WayBack::Open(needs) => needs.clone(),
            WayBack::Alive | WayBack::Unknown => Needs::default(),
            WayBack::Blocked(_) | WayBack::Divided | WayBack::Archived => return None,
        });
    }
    all.dedup();
    all.pop().filter(|_| all.is_empty())
}

/// `context` is the flags that reach the same server. There is no line for jobs that have not failed.
pub(crate) fn redriving(
    group: &ErrorGroup,
    report: &Report,
    selection: &Selection,
    context: &CommandLine,
) -> Option<CommandLine> {
    let mut states = Vec::from_iter(group.states().into_keys());
    states.retain(|state| State::FAILING.contains(state));
    let needs = needs(group).filter(|_| !states.is_empty())?;
    let first = group.causes.first()?;

    let (mut name, mut flags) = (None, CommandLine::default());
    let has_one_key = group
        .causes
        .iter()
        .all(|cause| cause.dlq == first.dlq && !cause.is_spread);
    match (&report.asked.names[..], &report.asked.patterns[..]) {
        ([only], []) if needs == Needs::default() => name = Some(only),
        _ if has_one_key && states == [State::Dead] && group.queues().len() <= 1 => {
            name = Some(&first.dlq)
        }
        _ if needs != Needs::default() => return None,
        (names, patterns) => {
            let is_there = |name: &&Name| {
                report
                    .dlqs
                    .iter()
                    .all(|each| each.dlq.key != **name || each.dlq.exists)
            };
            flags = flags
                .flags(
                    "--match",
                    names.iter().filter(is_there).map(KeyGlob::escaped),
                )
                .flags("--match", patterns.iter().map(KeyGlob::as_str));
        }
    }
    flags = flags.states(Some(&states[..]).filter(|states| *states != [State::Dead]));
    let is_by_error = group.causes.len() > LISTED_CAUSES
        && selection.errors.is_empty()
        && selection.causes.is_empty();
    flags = match is_by_error.then(|| by_error(group, report)).flatten() {
        Some(regex) => flags.flag("--error", regex),
        None => flags.flag(
            "--cause",
            joined(group.causes.iter().map(|cause| cause.id), ","),
        ),
    };
    flags = flags
        .then(&CommandLine::selecting(selection))
        .then(&CommandLine::meeting(&needs))
        .then(context);
    Some(CommandLine::new("redlq redrive").with(name.as_slice(), &flags))
}

//! What a triage of dead letters says to do next.

use super::TextPage;
use super::triage::unless_all_dead;
use crate::model::State;
use crate::ops::triage::{Cause, Report, Triage, WayBack};
use crate::output::CommandLine;
use crate::words::clipped;

/// Ends on the line that sends the largest cause back, or on what stands in its way.
pub(super) fn next_step(
    page: &mut TextPage,
    report: &Report,
    options: &Triage,
    context: &CommandLine,
) {
    let causes = report.summary.causes();
    let can_go_back =
        |cause: &&&Cause| cause.stuck < cause.count && cause.way_back != WayBack::Archived;
    let Some(largest) = causes.iter().find(can_go_back) else {
        if report.summary.states.contains_key(&State::Retrying) {
            page.blank();
            page.text("The retrying jobs will be tried again by their own workers.");
        }
        return;
    };
    if report
        .dlqs
        .iter()
        .any(|surveyed| surveyed.looks_live && surveyed.dlq.key == largest.dlq)
        && matches!(largest.way_back, WayBack::Blocked(_))
    {
        return;
    }
    page.blank();
    if !largest.text_fields.is_empty() {
        let names = clipped(&largest.text_fields.join(", "), 100);
        page.text(format!(
            "No error was found. If one of its fields holds it ({names}), add --field error=NAME."
        ));
    }
    match CommandLine::redriving(largest, &options.selection, context) {
        Ok(words) => {
            let is_largest = largest.id == causes[0].id;
            let heading = if is_largest && unless_all_dead(&largest.states).is_some() {
                "Once the largest cause is fixed, send its dead jobs back:"
            } else if causes.len() == 1 {
                "Once the cause is fixed, send it back:"
            } else if is_largest {
                "Once the largest cause is fixed, send it back:"
            } else if causes[0].way_back == WayBack::Alive {
                "Once it is fixed, send back the largest cause of dead jobs:"
            } else {
                "Once it is fixed, send back the largest cause that is not poison:"
            };
            page.text(heading);
            page.command(2, &words);
        }
        Err(problem) => {
            page.text(format!(
                "Before `redlq redrive` can send {} back, settle this:",
                largest.id
            ));
            page.indented(2, problem);
        }
    }
}

//! The result of a search. Its matches are printed as they come, so the document is given in pieces.

use serde_json::json;

use crate::model::Warning;
use crate::ops::triage::Report;
use crate::output::Ending;
use crate::select::Document;

const START: &str = "{\"matches\":[\n";

/// `earlier` is how many matches were printed before this one.
pub(crate) fn entry(earlier: u64, entry: &Document) -> String {
    let before = if earlier == 0 { START } else { ",\n" };
    format!("{before}{}", super::line(entry).trim_end())
}

pub(crate) fn end(printed: u64, report: &Report, ending: &Ending) -> String {
    let mut unchecked = Vec::new();
    for warning in &report.warnings {
        if let Warning::OutOfSight {
            framework,
            state,
            why,
        } = warning
        {
            unchecked.push(json!({"what": format!("{state} jobs of {framework}"), "why": why}));
        }
    }
    for family in &report.unknown {
        unchecked.push(json!({"what": family.pattern, "why": family.why()}));
    }
    for error in &ending.errors {
        unchecked.push(json!({"what": "some jobs", "why": error}));
    }
    let rest = super::line(&json!({
        "matched": printed,
        "searched": report.total,
        "unchecked": unchecked,
        "errors": ending.errors,
        "warnings": ending.warnings,
    }));
    let before = if printed == 0 { START } else { "\n" };
    format!("{before}],{}", &rest[1..])
}

//! How a command ends: its errors and warnings in words, and its exit code.

use super::wording::Worded;
use crate::engine::Report;
use crate::model::{Error, Warning};
use crate::words::counted;

/// The command could not do its job. This is never 1 or 2, which a gate would read as a finding.
pub(crate) const FAILED: u8 = 3;

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Ending {
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
    pub exit_code: u8,
}

impl Ending {
    pub(crate) fn new(errors: &[Error], warnings: &[Warning]) -> Self {
        Self {
            errors: errors.iter().map(Worded::worded).collect(),
            warnings: warnings.iter().map(Worded::worded).collect(),
            exit_code: if errors.is_empty() { 0 } else { FAILED },
        }
    }

    pub(crate) fn failed(message: String) -> Self {
        Self {
            errors: vec![message],
            warnings: Vec::new(),
            exit_code: FAILED,
        }
    }

    /// For an operation that writes.
    pub(crate) fn of_run(report: &Report) -> Self {
        let mut ending = Self::new(&report.errors, &report.warnings);
        let and_more = |count: usize, noun| {
            (count > 0).then(|| format!("and {}, not shown", counted(count as u64, noun)))
        };
        let (errors, warnings) = (report.errors.left_out(), report.warnings.left_out());
        ending.errors.extend(and_more(errors, "more error"));
        ending.warnings.extend(and_more(warnings, "more warning"));
        if report.errors.is_empty() && report.halted.is_some() {
            ending.exit_code = 2;
        } else if report.errors.is_empty() && report.skipped() > 0 && !report.reached_max {
            ending.exit_code = 1;
        }
        ending
    }

    /// A signal decides the exit code, whatever else happened.
    pub(crate) fn after(self, signal: Option<u8>) -> Self {
        Self {
            exit_code: signal.map_or(self.exit_code, |signal| 128 + signal),
            ..self
        }
    }
}

//! How a scan of jobs ended, for the list of groups and the list of jobs alike.

use std::time::Instant;

use super::widgets;
use crate::ops::triage::Report;
use crate::output::Ending;
use crate::output::text::{TextPage, audit};

pub(super) struct Scanned {
    pub total: u64,
    /// Some state that was asked for can be seen, and was read without an error.
    pub is_seen: bool,
    pub ending: Ending,
    /// The keys that may hold jobs, and that were not read.
    unknown: Option<String>,
    pub at: Instant,
}

impl Scanned {
    pub(super) fn of(report: &Report) -> Self {
        Self {
            total: report.total,
            is_seen: !report.states.is_empty() && report.errors.is_empty(),
            ending: Ending::new(&report.errors, &report.warnings),
            unknown: (!report.unknown.is_empty()).then(|| audit::families(&report.unknown)),
            at: Instant::now(),
        }
    }

    pub(super) fn problems(&self, page: &mut TextPage) {
        if let Some(unknown) = &self.unknown {
            page.labelled(0, "not read  ", unknown, 1);
        }
        widgets::problems(page, &self.ending, 2);
    }
}

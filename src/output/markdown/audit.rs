use std::cmp::Reverse;

use super::{Document, Inline};
use crate::output::AuditReport;
use crate::output::text::audit::{subject, verdict};

/// A remedy's commands may name jobs, so only its explanation is given.
pub(crate) fn render(report: &AuditReport, server: &str) -> String {
    let mut document = Document::new("audit", server);
    document.paragraph(&verdict(report));
    let mut findings = Vec::from_iter(report.findings());
    findings.sort_by_key(|finding| Reverse(finding.severity));
    let mut rows = Vec::new();
    for finding in findings {
        let remedy = finding.remedy.as_ref();
        rows.push(vec![
            Inline::prose(&finding.severity.to_string()),
            Inline::code(finding.kind),
            Inline::code(subject(finding)),
            Inline::prose(finding.message_without_ids()),
            Inline::prose(remedy.map_or("", |remedy| &remedy.explanation)),
        ]);
    }
    document.table(&["Severity", "Kind", "Where", "Finding", "Remedy"], rows);
    document.finish(&report.ending)
}

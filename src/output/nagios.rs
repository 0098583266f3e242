//! The audit as the one line of a Nagios plugin, whose exit codes are the audit's own.

use super::AuditReport;
use super::text::audit::{subject, verdict};
use crate::model::Severity;
use crate::words::{clipped, printable};

pub(crate) fn render(report: &AuditReport) -> String {
    let state = match report.exit_code() {
        0 => "OK",
        1 => "WARNING",
        2 => "CRITICAL",
        _ => "UNKNOWN",
    };
    let mut text = verdict(report);
    let worst = report
        .findings()
        .min_by_key(|finding| std::cmp::Reverse(finding.severity));
    if let Some(error) = report.errors().first() {
        text += &format!(" {error}");
    } else if let Some(finding) = worst.filter(|finding| finding.severity > Severity::Info) {
        text += &format!(
            " {} on {}: {}",
            finding.kind,
            subject(finding),
            finding.message
        );
    }

    let lags = report
        .groups
        .iter()
        .filter_map(|group| Some(group.lag?.count));
    let waiting = lags.chain(report.queues.iter().filter_map(|queue| queue.length));
    let delays = report.groups.iter().map(|group| group.delay);
    let delay = delays
        .chain(report.queues.iter().map(|queue| queue.delay))
        .max()
        .flatten();
    let delay = delay.unwrap_or(0).unsigned_abs() / 1_000;
    let pending = report.groups.iter().map(|group| group.pending);
    let dead_letters = report.dlqs.iter().map(|dlq| dlq.depth);
    let figures = [
        ("critical", report.count(Severity::Critical), ""),
        ("warning", report.count(Severity::Warning), ""),
        ("errors", report.errors().len() as u64, ""),
        ("waiting", waiting.sum(), ""),
        ("pending", pending.sum(), ""),
        ("delay", delay, "s"),
        ("dead_letters", dead_letters.sum(), ""),
        ("unchecked", report.unchecked_keys(), ""),
    ];
    let figures = figures.map(|(name, value, unit)| format!("{name}={value}{unit};;;0"));
    // A bar would start the performance data.
    let text = printable(&clipped(&text, 500)).replace('|', "\\x7c");
    format!("REDLQ {state} - {text} | {}\n", figures.join(" "))
}

use owo_colors::Style;
use unicode_width::UnicodeWidthStr;

use super::Page;
use crate::model::{Details, Finding, Severity};
use crate::ops::audit::GroupReport;
use crate::output::AuditReport;
use crate::time;
use crate::words::{counted, number};

const IDS_SHOWN: usize = 5;
/// With more groups than this, the healthy ones are only counted.
const HEALTHY_SHOWN: usize = 20;
const SAME_KIND_SHOWN: usize = 5;

fn style(severity: Severity) -> Style {
    match severity {
        Severity::Critical => Style::new().red().bold(),
        Severity::Warning => Style::new().yellow().bold(),
        Severity::Info => Style::new().blue(),
    }
}

pub(crate) fn render(page: &mut Page, report: &AuditReport) {
    for group in report
        .groups
        .iter()
        .filter(|group| !group.findings.is_empty())
    {
        page.blank();
        page.styled(
            0,
            Style::new().bold(),
            format!("{} / {}", group.stream, group.group),
        );
        page.styled(2, Style::new().dimmed(), figures(group));
        findings(page, &group.findings);
    }
    for same_key in report.findings.chunk_by(|a, b| a.stream == b.stream) {
        page.blank();
        page.styled(
            0,
            Style::new().bold(),
            same_key[0]
                .stream
                .as_ref()
                .map_or_else(|| "The server".into(), ToString::to_string),
        );
        findings(page, same_key);
    }

    let healthy: Vec<_> = report
        .groups
        .iter()
        .filter(|group| group.findings.is_empty())
        .collect();
    if !healthy.is_empty() {
        page.blank();
    }
    let ok = Style::new().green();
    if healthy.len() > HEALTHY_SHOWN {
        page.headed(0, "ok  ", ok, counted(healthy.len() as u64, "group"));
    } else {
        for group in healthy {
            page.headed(
                0,
                "ok  ",
                ok,
                format!("{} / {}: {}", group.stream, group.group, figures(group)),
            );
        }
    }
    page.blank();
    page.styled(0, Style::new().bold(), verdict(report));
}

fn figures(group: &GroupReport) -> String {
    let idle = if group.ages.count > 0 {
        format!(" (idle up to {})", time::rough(group.ages.max))
    } else {
        String::new()
    };
    format!(
        "{} pending{idle}, lag {}, {}",
        number(group.pending),
        super::lag(group.lag),
        counted(group.consumer_count, "consumer")
    )
}

fn findings(page: &mut Page, findings: &[Finding]) {
    for same_kind in findings.chunk_by(|a, b| a.kind == b.kind) {
        for each in same_kind.iter().take(SAME_KIND_SHOWN) {
            finding(page, each);
        }
        if let more @ 1.. = same_kind.len().saturating_sub(SAME_KIND_SHOWN) {
            page.text(
                2,
                format!(
                    "… and {more} more of the kind {}; --json lists all",
                    same_kind[0].kind()
                ),
            );
        }
    }
}

fn finding(page: &mut Page, finding: &Finding) {
    page.headed(
        2,
        &format!("{} ", finding.severity),
        style(finding.severity),
        finding.kind(),
    );
    page.text(4, &finding.message);
    if let Details::Ids(ids) = &finding.details {
        let more = ids
            .total
            .checked_sub(IDS_SHOWN as u64)
            .filter(|&more| more > 0)
            .map(|more| format!("and {} more", number(more)));
        page.labelled(
            4,
            "ids  ",
            ids.words()
                .take(IDS_SHOWN)
                .chain(more)
                .collect::<Vec<_>>()
                .join(" "),
            usize::MAX,
        );
    }
    let Some(remedy) = &finding.remedy else {
        return;
    };
    page.labelled(4, "fix  ", &remedy.explanation, usize::MAX);
    if let Some(shell) = &remedy.shell {
        page.command(6, shell);
    }
    let command = format!("redis> {}", remedy.command);
    if remedy.shell.is_none() || command.width() + 6 <= page.width {
        page.verbatim(6, &command);
    }
}

fn verdict(report: &AuditReport) -> String {
    let count = |severity| {
        report
            .findings()
            .filter(|finding| finding.severity == severity)
            .count() as u64
    };
    let tallies = [
        (
            report.errors().len() as u64,
            counted(report.errors().len() as u64, "error"),
        ),
        (
            count(Severity::Critical),
            format!("{} critical", number(count(Severity::Critical))),
        ),
        (
            count(Severity::Warning),
            counted(count(Severity::Warning), "warning"),
        ),
        (
            count(Severity::Info),
            format!("{} info", number(count(Severity::Info))),
        ),
    ];
    let found: Vec<_> = tallies
        .into_iter()
        .filter(|(count, _)| *count > 0)
        .map(|(_, words)| words)
        .collect();
    let found = if found.is_empty() {
        "Nothing wrong".into()
    } else {
        found.join(", ")
    };
    let audited = [(report.groups.len(), "group"), (report.dlqs.len(), "DLQ")];
    let audited: Vec<_> = audited
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|&(count, noun)| counted(count as u64, noun))
        .collect();
    let scope = if audited.is_empty() {
        "; nothing was audited".into()
    } else {
        format!(" in {}", audited.join(" and "))
    };
    let unchecked = if report.incomplete {
        " Not everything could be checked."
    } else {
        ""
    };
    format!("{found}{scope}.{unchecked}")
}

//! The audit for a person: what is healthy is counted, and the worst comes last, next to the prompt.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use unicode_width::UnicodeWidthStr;

use super::TextPage;
use super::style;
use crate::model::{Details, Finding, Kind, Severity};
use crate::ops::audit::{GroupReport, QueueReport};
use crate::ops::identify::Family;
use crate::output::AuditReport;
use crate::time;
use crate::words::{counted, listed, number};

const IDS_SHOWN: usize = 5;
/// With more healthy groups and queues than this, they are only counted.
const HEALTHY_SHOWN: usize = 5;
/// With more findings of one kind than this, only the worst is shown in full.
const SAME_KIND_SHOWN: usize = 2;
const SUBJECT_LINES: usize = 3;

/// Whether findings of one kind are folded into one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Folding {
    Fold,
    ListAll,
}

/// Findings of one kind, the worst first.
struct Block<'a> {
    /// The place of its first finding in the report.
    first: usize,
    severity: Severity,
    findings: Vec<&'a Finding>,
    /// The kinds of the findings that only follow from these, and are not shown themselves.
    implied: Vec<&'static str>,
}

pub(crate) fn render(page: &mut TextPage, report: &AuditReport, folding: Folding) {
    healthy(page, report);
    if !report.unchecked.is_empty() {
        page.blank();
        page.labelled(0, "not checked  ", &families(&report.unchecked), 2);
    }
    let blocks = blocks(report, folding);
    for block in &blocks {
        let is_folded = folding == Folding::Fold && block.findings.len() > SAME_KIND_SHOWN;
        let (shown, rest) =
            block
                .findings
                .split_at(if is_folded { 1 } else { block.findings.len() });
        for each in shown.iter().rev() {
            page.blank();
            finding(page, each);
        }
        for alike in by_severity(rest) {
            let (count, severity) = (number(alike.len() as u64), alike[0].severity);
            let label = if severity == shown[0].severity {
                format!("and {count} more  ")
            } else {
                format!("and {count} more, as {severity}  ")
            };
            page.labelled(2, &label, &subjects(alike), SUBJECT_LINES);
        }
        if !rest.is_empty() {
            page.styled(2, style::DIM, format!("--only {} shows each", rest[0].kind));
        }
        if !block.implied.is_empty() {
            let head = format!("{} {}  ", block.severity, listed(&block.implied));
            page.headed(0, &head, style::of_severity(block.severity), "as a result");
        }
    }
    page.blank();
    if page.is_full() && blocks.len() > 1 {
        recap(page, &blocks);
        page.blank();
    }
    page.strong(verdict(report));
}

fn by_severity<'a, 'f>(findings: &'a [&'f Finding]) -> impl Iterator<Item = &'a [&'f Finding]> {
    findings.chunk_by(|a, b| a.severity == b.severity)
}

/// A line for each kind and severity, the worst last.
fn recap(page: &mut TextPage, blocks: &[Block]) {
    let mut lines = Vec::new();
    for block in blocks {
        if block.findings[0].severity < block.severity {
            lines.push((block.severity, block.implied[0], &block.findings[..]));
            continue;
        }
        for alike in by_severity(&block.findings) {
            lines.push((alike[0].severity, alike[0].kind(), alike));
        }
    }
    lines.retain(|(severity, ..)| *severity > Severity::Info);
    lines.sort_by_key(|(severity, ..)| *severity);
    for (severity, kind, findings) in lines {
        let head = format!("{severity:8} {kind:24}");
        page.clipped(0, &head, style::of_severity(severity), &subjects(findings));
    }
}

/// The worst block comes last.
fn blocks(report: &AuditReport, folding: Folding) -> Vec<Block<'_>> {
    let place = |finding: &Finding| (finding.stream.clone(), finding.group.clone());
    let abandoned = report
        .findings()
        .filter(|finding| finding.kind == Kind::AbandonedGroup);
    let abandoned: HashSet<_> = abandoned.map(place).collect();
    let mut blocks: BTreeMap<&str, Block> = BTreeMap::new();
    for (at, finding) in report.findings().enumerate() {
        let is_implied = folding == Folding::Fold
            && [Kind::QueueDelay, Kind::GroupLag].contains(&finding.kind)
            && abandoned.contains(&place(finding));
        let kind = if is_implied {
            Kind::AbandonedGroup
        } else {
            finding.kind
        };
        let block = blocks.entry(<&str>::from(kind)).or_insert(Block {
            first: at,
            severity: Severity::Info,
            findings: Vec::new(),
            implied: Vec::new(),
        });
        block.severity = block.severity.max(finding.severity);
        if !is_implied {
            block.findings.push(finding);
        } else if finding.severity == block.severity {
            block.implied.retain(|kind| *kind != finding.kind());
            block.implied.insert(0, finding.kind());
        }
    }
    let mut blocks: Vec<_> = blocks.into_values().collect();
    blocks.sort_by_key(|block| (block.severity, Reverse(block.first)));
    for Block { findings, .. } in &mut blocks {
        findings.sort_by_key(|finding| Reverse(finding.severity));
    }
    blocks
}

pub(crate) fn subject(finding: &Finding) -> String {
    let key = finding.queue.as_ref().or(finding.stream.as_ref());
    match (key, &finding.group) {
        (Some(stream), Some(group)) => format!("{stream} / {group}"),
        (Some(key), None) => key.to_string(),
        (None, _) => "the server".into(),
    }
}

fn subjects(findings: &[&Finding]) -> String {
    let mut subjects = Vec::from_iter(findings.iter().take(200).copied().map(subject));
    subjects.dedup();
    subjects.join(", ")
}

/// Lone keys come first, since a queue that redlq does not know is more likely one of those.
pub(crate) fn families(families: &[Family]) -> String {
    let total: u64 = families.iter().map(|family| family.count).sum();
    let (lone, many): (Vec<_>, Vec<_>) = families.iter().partition(|family| family.count == 1);
    let mut names = Vec::new();
    for family in many
        .iter()
        .take(2)
        .chain(&lone)
        .chain(many.iter().skip(2))
        .take(100)
    {
        names.push(match family.count {
            1 => family.pattern.to_string(),
            count => format!("{} ×{}", family.pattern, number(count)),
        });
    }
    format!("{}: {}", counted(total, "key"), names.join(", "))
}

fn healthy(page: &mut TextPage, report: &AuditReport) {
    let (mut partial, mut whole) = (Vec::new(), Vec::new());
    let mut add = |name: String, is_partial: bool, figures: String| {
        if is_partial {
            partial.push(name);
        } else {
            whole.push(format!("{name}: {figures}"));
        }
    };
    for group in &report.groups {
        if group.findings.is_empty() {
            let name = format!("{} / {}", group.stream, group.group);
            add(name, group.is_partial, group_figures(group));
        }
    }
    for queue in &report.queues {
        if queue.findings.is_empty() {
            let name = queue.name.to_string();
            add(name, queue.is_partial, queue_figures(queue));
        }
    }
    if !(partial.is_empty() && whole.is_empty()) {
        page.blank();
    }
    if whole.len() > HEALTHY_SHOWN {
        whole = vec![format!("{} groups and queues", number(whole.len() as u64))];
    }
    for line in whole {
        page.headed(0, "ok  ", style::PLAIN.green(), &line);
    }
    if !partial.is_empty() {
        partial.truncate(100);
        page.labelled(0, "checked only in part  ", &listed(&partial), 2);
    }
}

fn group_figures(group: &GroupReport) -> String {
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

fn queue_figures(queue: &QueueReport) -> String {
    let figures = [
        queue
            .length
            .map(|length| format!("{} waiting", number(length))),
        queue.workers.map(|workers| counted(workers, "worker")),
        queue.is_paused.then(|| "paused".into()),
    ];
    listed(&Vec::from_iter(figures.into_iter().flatten()))
}

pub(crate) fn finding(page: &mut TextPage, finding: &Finding) {
    let head = format!("{} {}  ", finding.severity, finding.kind);
    let key = finding
        .stream
        .as_ref()
        .filter(|key| finding.queue.as_ref().is_some_and(|name| name != *key));
    let place = key.map(|key| format!(" ({key})")).unwrap_or_default();
    let style = style::of_severity(finding.severity);
    page.headed(0, &head, style, &(subject(finding) + &place));
    page.indented(2, &finding.message);
    if let Details::Ids(ids) = &finding.details {
        let mut words: Vec<_> = ids.words().take(IDS_SHOWN).collect();
        if let more @ 1.. = ids.total.saturating_sub(IDS_SHOWN as u64) {
            words.push(format!("and {} more", number(more)));
        }
        page.labelled(2, "ids  ", &words.join(" "), usize::MAX);
    }
    let Some(remedy) = &finding.remedy else {
        return;
    };
    page.labelled(2, "fix  ", &remedy.explanation, usize::MAX);
    if let Some(shell) = &remedy.shell {
        page.command(4, shell);
    }
    let command = format!("redis> {}", remedy.command);
    if remedy.shell.is_none() || command.width() + 4 <= page.width {
        page.verbatim(4, &command);
    }
}

pub(crate) fn verdict(report: &AuditReport) -> String {
    let errors = report.errors().len() as u64;
    let critical = report.count(Severity::Critical);
    let warnings = report.count(Severity::Warning);
    let info = report.count(Severity::Info);
    let mut found = Vec::new();
    for (count, words) in [
        (errors, counted(errors, "error")),
        (critical, format!("{} critical", number(critical))),
        (warnings, counted(warnings, "warning")),
        (info, format!("{} info", number(info))),
    ] {
        found.extend((count > 0).then_some(words));
    }
    let found = match (found.is_empty(), report.incomplete) {
        (true, true) => "No finding".into(),
        (true, false) => "Nothing wrong".into(),
        (false, _) => found.join(", "),
    };

    let with_groups: HashSet<_> = report.groups.iter().map(|group| &group.stream).collect();
    let groupless = report
        .streams
        .iter()
        .filter(|(key, _)| !with_groups.contains(key));
    let mut audited = Vec::new();
    for (count, noun) in [
        (report.groups.len(), "group"),
        (groupless.count(), "stream"),
        (report.queues.len(), "queue"),
        (report.dlqs.len(), "DLQ"),
    ] {
        audited.extend((count > 0).then(|| counted(count as u64, noun)));
    }
    let scope = match audited.split_last() {
        None => "; nothing was audited".into(),
        Some((only, [])) => format!(" in {only}"),
        Some((last, rest)) => format!(" in {} and {last}", rest.join(", ")),
    };
    let unchecked = match report.unchecked_keys() {
        _ if report.incomplete => " Not everything could be checked.".into(),
        0 => String::new(),
        keys => format!(" {} not checked.", counted(keys, "key")),
    };
    format!("{found}{scope}.{unchecked}")
}

use serde_json::{Map, Value, json};

use crate::model::{Details, Finding};
use crate::ops::audit::{AgeStats, Counted, GroupReport, QueueReport};
use crate::ops::identify::Family;
use crate::output::AuditReport;

pub(crate) fn render(report: &AuditReport) -> String {
    super::document(&json!({
        "groups": report.groups.iter().map(group).collect::<Value>(),
        "dlqs": report.dlqs.iter().map(|dlq| json!({"key": dlq.key, "total": dlq.depth})).collect::<Value>(),
        "queues": report.queues.iter().zip(&report.counted).map(queue).collect::<Value>(),
        "findings": report.beyond_groups().map(finding).collect::<Value>(),
        "unchecked": unchecked(&report.unchecked),
        "errors": report.errors(),
        "warnings": report.warnings(),
        "exit_code": report.exit_code(),
    }))
}

pub(super) fn unchecked(families: &[Family]) -> Value {
    let family = |family: &Family| json!({"pattern": family.pattern, "type": family.kind.as_str(), "count": family.count, "why": family.why()});
    families.iter().map(family).collect()
}

fn queue((queue, counted): (&QueueReport, &Counted)) -> Value {
    json!({
        "key": queue.key,
        "name": queue.name,
        "framework": queue.framework,
        "dlq": queue.dlq,
        "length": queue.length,
        "states": super::states(|state| counted.counts.of(state)),
        "estimated": !counted.counts.estimated.is_empty(),
        "delay_ms": queue.delay,
        "workers": queue.workers,
        "paused": queue.is_paused,
        "checked": !queue.is_partial,
    })
}

fn group(group: &GroupReport) -> Value {
    let consumers = group.consumers.iter().map(|consumer| {
        json!({"name": consumer.name, "pending": consumer.pending, "idle_ms": consumer.idle, "inactive_ms": consumer.inactive})
    });
    let mut value = json!({
        "stream": group.stream,
        "group": group.group,
        "pending_total": group.pending,
        "lag": group.lag.map(|lag| lag.count),
        "oldest_unread_ms": group.delay,
        "checked": !group.is_partial,
    });
    if group.lag.is_some_and(|lag| lag.capped) {
        value["lag_capped"] = true.into();
    }
    value["consumers"] = consumers.collect();
    value["age_stats"] = ages(&group.ages);
    value["findings"] = group.findings.iter().map(finding).collect();
    value
}

fn ages(ages: &AgeStats) -> Value {
    let known = ages.count > 0;
    let buckets: Map<_, _> = AgeStats::BUCKETS
        .iter()
        .zip(ages.buckets)
        .map(|((name, _), count)| ((*name).to_owned(), count.into()))
        .collect();
    json!({
        "count": ages.count,
        "min_ms": known.then_some(ages.min),
        "max_ms": known.then_some(ages.max),
        "mean_ms": known.then(|| ages.mean()),
        "buckets": buckets,
    })
}

fn finding(finding: &Finding) -> Value {
    let mut value = json!({
        "stream": finding.stream,
        "group": finding.group,
        "kind": finding.kind(),
        "severity": finding.severity.to_string(),
        "message": finding.message,
    });
    if let Some(queue) = &finding.queue {
        value["queue"] = json!(queue);
    }
    if let Some(consumer) = &finding.consumer {
        value["consumer"] = json!(consumer);
    }
    match &finding.details {
        Details::None => {}
        Details::Figures(figures) => value["details"] = figures.iter().copied().collect(),
        Details::Ids(ids) => {
            value["details"] = json!({"total": ids.total, "shown": ids.shown});
            if let more @ 1.. = ids.total - ids.shown.len() as u64 {
                value["details"]["more"] = more.into();
            }
        }
    }
    if let Some(remedy) = &finding.remedy {
        value["remedy"] = json!({"command": remedy.command, "explanation": remedy.explanation});
        if let Some(shell) = remedy.shell() {
            value["remedy"]["shell"] = shell.into();
        }
    }
    value
}

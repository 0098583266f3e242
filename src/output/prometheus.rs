//! The audit in Prometheus's text format, for a scrape or for node_exporter's textfile collector.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::AuditReport;
use crate::model::{Name, State};
use crate::ops::audit::{GroupReport, QueueReport};
use crate::time;
use crate::words::printable;

/// The labels that redlq sets itself, and that a user's must not repeat.
pub(crate) const OWN_LABELS: [&str; 7] = [
    "stream",
    "group",
    "kind",
    "severity",
    "dlq",
    "queue",
    "framework",
];

type Labels<'a> = Vec<(&'a str, String)>;

struct Metrics<'a> {
    out: String,
    /// These are on every series.
    common: &'a [(String, String)],
}

fn escape(value: &str) -> String {
    let line = |line| printable(line).replace('\\', "\\\\").replace('"', "\\\"");
    value.split('\n').map(line).collect::<Vec<_>>().join("\\n")
}

impl<'a> Metrics<'a> {
    fn new(common: &'a [(String, String)]) -> Self {
        let out = String::new();
        Self { out, common }
    }
    /// Samples with equal labels are added up, since one repeated series would void the whole file.
    fn gauge<'l>(
        &mut self,
        name: &str,
        help: &str,
        samples: impl IntoIterator<Item = (Labels<'l>, f64)>,
    ) {
        let mut series: BTreeMap<String, f64> = BTreeMap::new();
        for (labels, value) in samples {
            let mut pairs = Vec::new();
            for (name, value) in &labels {
                pairs.push(format!("{name}=\"{}\"", escape(value)));
            }
            for (name, value) in self.common {
                // A user may have had a label `state` before redlq did. Prometheus settles a clash in this way too.
                let prefix = if labels.iter().any(|(own, _)| own == name) {
                    "exported_"
                } else {
                    ""
                };
                pairs.push(format!("{prefix}{name}=\"{}\"", escape(value)));
            }
            let labels = if pairs.is_empty() {
                String::new()
            } else {
                format!("{{{}}}", pairs.join(","))
            };
            *series.entry(labels).or_default() += value;
        }
        let _ = writeln!(
            self.out,
            "# HELP redlq_{name} {help}\n# TYPE redlq_{name} gauge"
        );
        for (labels, value) in series {
            let _ = writeln!(self.out, "redlq_{name}{labels} {value}");
        }
    }

    /// A gauge with one series.
    fn total(&mut self, name: &str, value: u64, help: &str) {
        self.gauge(name, help, [(Vec::new(), value as f64)]);
    }

    fn totals(&mut self, report: &AuditReport, at: i64) {
        let help = "0 clean, 1 warning, 2 critical, 3 the audit failed.";
        self.total("audit_exit_code", report.exit_code().into(), help);
        let help = "Things that could not be audited.";
        self.total("audit_errors", report.errors().len() as u64, help);
        let help = "Checks that could not run, and other notices.";
        self.total("audit_warnings", report.warnings().len() as u64, help);
        self.total(
            "audit_timestamp_seconds",
            at.unsigned_abs() / 1_000,
            "When the audit ran.",
        );
        let help = "Streams, lists and sorted sets that matched and were not judged.";
        self.total("unchecked_keys", report.unchecked_keys(), help);
        let text = |name: &Option<Name>| name.as_ref().map(Name::to_string).unwrap_or_default();
        let findings = report.findings().map(|finding| {
            let labels = vec![
                ("stream", text(&finding.stream)),
                ("group", text(&finding.group)),
                ("kind", finding.kind().to_owned()),
                ("severity", finding.severity.to_string().to_lowercase()),
            ];
            (labels, 1.0)
        });
        self.gauge("findings", "Findings, by kind and severity.", findings);
    }

    fn groups(&mut self, groups: &[GroupReport]) {
        let mut gauge = |name, help, figure: fn(&GroupReport) -> Option<f64>| {
            let sample = |group: &GroupReport| {
                let labels = vec![
                    ("stream", group.stream.to_string()),
                    ("group", group.group.to_string()),
                ];
                Some((labels, figure(group)?))
            };
            self.gauge(name, help, groups.iter().filter_map(sample));
        };
        let help = "Entries delivered and not acked.";
        gauge("group_pending", help, |group| Some(group.pending as f64));
        let help = "Entries not read yet; where it must be counted, up to the critical threshold.";
        gauge("group_lag", help, |group| Some(group.lag?.count as f64));
        let help = "Consumers that the group lists.";
        gauge("group_consumers", help, |group| {
            Some(group.consumer_count as f64)
        });
        let help = "The longest that a pending entry has been idle.";
        gauge("group_max_idle_seconds", help, |group| {
            (group.ages.count > 0 || !group.is_partial).then_some(group.ages.max as f64 / 1e3)
        });
    }

    fn queues(&mut self, report: &AuditReport) {
        let labels = |key: &Name, framework: Option<&str>| {
            vec![
                ("queue", key.to_string()),
                ("framework", framework.unwrap_or_default().to_owned()),
            ]
        };
        let of_queues = |figure: fn(&QueueReport) -> Option<f64>| {
            let sample = move |queue: &QueueReport| {
                Some((labels(&queue.key, queue.framework), figure(queue)?))
            };
            report.queues.iter().filter_map(sample)
        };
        let streams = report
            .streams
            .iter()
            .map(|(key, length)| (labels(key, None), *length as f64));
        self.gauge(
            "queue_length",
            "Jobs that wait in a queue, or entries in a stream.",
            of_queues(|queue| Some(queue.length? as f64)).chain(streams),
        );
        let groups = report.groups.iter().filter_map(|group| {
            let delay = group.delay.or((group.lag?.count == 0).then_some(0))?;
            let mut labels = labels(&group.stream, None);
            labels.push(("group", group.group.to_string()));
            Some((labels, delay as f64 / 1e3))
        });
        self.gauge(
            "queue_delay_seconds",
            "How long the oldest message that no consumer has taken has waited.",
            of_queues(|queue| {
                Some(queue.delay.or((queue.length? == 0).then_some(0))? as f64 / 1e3)
            })
            .chain(groups),
        );
        self.gauge(
            "queue_workers",
            "Live workers of a job framework's queue.",
            of_queues(|queue| Some(queue.workers? as f64)),
        );

        let mut paused = Vec::new();
        for queue in report.queues.iter().filter(|queue| queue.queue.is_of_jobs) {
            paused.push((labels(&queue.name, queue.framework), queue.is_paused.into()));
        }
        self.gauge("queue_paused", "1 if the queue is paused.", paused);
        let mut jobs = Vec::new();
        for queue in &report.counted {
            for &state in State::ALL {
                let mut labels = labels(&queue.name, queue.framework);
                labels.push(("state", state.to_string()));
                jobs.extend(queue.counts.of(state).map(|count| (labels, count as f64)));
            }
        }
        self.gauge(
            "jobs",
            "Jobs in each state that can be seen, counted or estimated.",
            jobs,
        );
    }
}

/// What a monitor says of itself, after the metrics of its last audit.
pub(crate) fn render_monitor(
    is_stale: bool,
    scanned_at: Option<i64>,
    common: &[(String, String)],
) -> String {
    let mut metrics = Metrics::new(common);
    metrics.total(
        "audit_stale",
        is_stale.into(),
        "1 if no audit has ended lately.",
    );
    let scan = scanned_at.map(|at| (Vec::new(), (at / 1_000) as f64));
    metrics.gauge(
        "discovery_timestamp_seconds",
        "When the last search for queues ended.",
        scan,
    );
    metrics.out
}

/// The `common` labels are put on every series.
pub(crate) fn render(report: &AuditReport, common: &[(String, String)]) -> String {
    render_as_of(time::now(), report, common)
}

pub(crate) fn render_as_of(at: i64, report: &AuditReport, common: &[(String, String)]) -> String {
    let mut metrics = Metrics::new(common);
    metrics.totals(report, at);
    metrics.groups(&report.groups);
    metrics.queues(report);
    let depths = report
        .dlqs
        .iter()
        .map(|dlq| (vec![("dlq", dlq.key.to_string())], dlq.depth as f64));
    metrics.gauge(
        "dead_letters",
        "Dead letters that count towards the thresholds.",
        depths,
    );
    metrics.out
}

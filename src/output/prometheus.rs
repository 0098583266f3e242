//! The audit in Prometheus's text format, for node_exporter's textfile collector.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::AuditReport;
use crate::model::Name;
use crate::ops::audit::GroupReport;
use crate::time;
use crate::words::printable;

fn labels(pairs: &[(&str, Option<String>)]) -> String {
    let escape = |value: &str| {
        value
            .split('\n')
            .map(|line| printable(line).replace('\\', "\\\\").replace('"', "\\\""))
            .collect::<Vec<_>>()
            .join("\\n")
    };
    let pairs: Vec<_> = pairs
        .iter()
        .map(|(name, value)| format!("{name}=\"{}\"", escape(value.as_deref().unwrap_or(""))))
        .collect();
    format!("{{{}}}", pairs.join(","))
}

/// Samples with equal labels are added up, since one repeated series would void the whole file.
fn gauge(
    out: &mut String,
    name: &str,
    help: &str,
    samples: impl IntoIterator<Item = (String, f64)>,
) {
    let mut series: BTreeMap<String, f64> = BTreeMap::new();
    for (labels, value) in samples {
        *series.entry(labels).or_default() += value;
    }
    let _ = writeln!(out, "# HELP redlq_{name} {help}\n# TYPE redlq_{name} gauge");
    for (labels, value) in series {
        let _ = writeln!(out, "redlq_{name}{labels} {value}");
    }
}

pub(crate) fn render(report: &AuditReport) -> String {
    let mut out = String::new();
    let text = |name: &Name| Some(name.to_string());
    for (name, help, value) in [
        (
            "audit_exit_code",
            "0 clean, 1 warning, 2 critical, 3 the audit failed.",
            report.exit_code().into(),
        ),
        (
            "audit_errors",
            "Things that could not be audited.",
            report.errors().len() as f64,
        ),
        (
            "audit_warnings",
            "Checks that could not run, and other notices.",
            report.warnings().len() as f64,
        ),
        (
            "audit_timestamp_seconds",
            "When the audit ran.",
            (time::now() / 1_000) as f64,
        ),
    ] {
        gauge(&mut out, name, help, [(String::new(), value)]);
    }
    let findings = report.findings().map(|finding| {
        let pairs = [
            ("stream", finding.stream.as_ref().and_then(text)),
            ("group", finding.group.as_ref().and_then(text)),
            ("kind", Some(finding.kind().to_owned())),
            (
                "severity",
                Some(finding.severity.to_string().to_lowercase()),
            ),
        ];
        (labels(&pairs), 1.0)
    });
    gauge(
        &mut out,
        "findings",
        "Findings, by kind and severity.",
        findings,
    );

    type Figure = fn(&GroupReport) -> Option<f64>;
    let figures: [(&str, &str, Figure); 4] = [
        (
            "group_pending",
            "Entries delivered and not acked.",
            |group| Some(group.pending as f64),
        ),
        (
            "group_lag",
            "Entries not read yet; where it must be counted, up to the critical threshold.",
            |group| group.lag.map(|lag| lag.count as f64),
        ),
        (
            "group_consumers",
            "Consumers that the group lists.",
            |group| Some(group.consumer_count as f64),
        ),
        (
            "group_max_idle_seconds",
            "The longest that a pending entry has been idle.",
            |group| Some(group.ages.max as f64 / 1e3),
        ),
    ];
    for (name, help, figure) in figures {
        let sample = |group: &GroupReport| {
            Some((
                labels(&[
                    ("stream", text(&group.stream)),
                    ("group", text(&group.group)),
                ]),
                figure(group)?,
            ))
        };
        gauge(
            &mut out,
            name,
            help,
            report.groups.iter().filter_map(sample),
        );
    }
    let depths = report
        .dlqs
        .iter()
        .map(|dlq| (labels(&[("dlq", text(&dlq.key))]), dlq.depth as f64));
    gauge(
        &mut out,
        "dead_letters",
        "Dead letters that count towards the thresholds.",
        depths,
    );
    out
}

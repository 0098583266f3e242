//! The audit as JUnit XML: a test case for each finding, clean group, error and warning.

use std::fmt::Write;

use super::AuditReport;
use crate::model::Finding;
use crate::words::printable;

/// XML 1.0 can't hold control characters even as entities, so they are spelled out.
fn escape(text: &str) -> String {
    quick_xml::escape::escape(printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"))
        .into_owned()
}

#[derive(Default)]
struct Suite {
    cases: Vec<String>,
    failures: usize,
}

impl Suite {
    fn case(&mut self, class: &str, name: &str, inside: &str) {
        self.cases.push(format!(
            "    <testcase classname=\"{}\" name=\"{}\">{inside}</testcase>\n",
            escape(class),
            escape(name)
        ));
    }

    fn finding(&mut self, finding: &Finding, report: &AuditReport) {
        let fails = report.fails_on(finding.severity);
        let subject: Vec<_> = [&finding.stream, &finding.group]
            .into_iter()
            .flatten()
            .map(ToString::to_string)
            .collect();
        let remedy = finding
            .remedy
            .iter()
            .flat_map(|remedy| {
                [
                    Some(remedy.explanation.clone()),
                    remedy.shell(),
                    Some(remedy.command.clone()),
                ]
            })
            .flatten();
        let body = [finding.message.clone()]
            .into_iter()
            .chain(remedy)
            .map(|line| escape(&line))
            .collect::<Vec<_>>()
            .join("\n");
        let inside = if fails {
            format!(
                "<failure type=\"{}\" message=\"{}\">{body}</failure>",
                finding.severity,
                escape(&finding.message)
            )
        } else {
            format!("<system-out>{body}</system-out>")
        };
        self.failures += usize::from(fails);
        let name = finding.consumer.as_ref().map_or_else(
            || finding.kind().to_owned(),
            |consumer| format!("{} {consumer}", finding.kind()),
        );
        self.case(
            &if subject.is_empty() {
                "server".into()
            } else {
                subject.join(" / ")
            },
            &name,
            &inside,
        );
    }
}

pub(crate) fn render(report: &AuditReport) -> String {
    let mut suite = Suite::default();
    for finding in report.findings() {
        suite.finding(finding, report);
    }
    for group in report
        .groups
        .iter()
        .filter(|group| group.findings.is_empty())
    {
        suite.case(
            &format!("{} / {}", group.stream, group.group),
            "healthy",
            "",
        );
    }
    for dlq in report.dlqs.iter().filter(|dlq| {
        !report
            .findings
            .iter()
            .any(|finding| finding.stream.as_ref() == Some(&dlq.key))
    }) {
        suite.case(&dlq.key.to_string(), "healthy", "");
    }
    for (tag, name, messages) in [
        ("error", "error", report.errors()),
        ("skipped", "warning", report.warnings()),
    ] {
        for (message, number) in messages.iter().zip(1..) {
            suite.case(
                "redlq",
                &format!("{name} {number}"),
                &format!("<{tag} message=\"{}\"/>", escape(message)),
            );
        }
    }
    let (tests, failures, errors, skipped) = (
        suite.cases.len(),
        suite.failures,
        report.errors().len(),
        report.warnings().len(),
    );
    let counts = format!(
        "name=\"redlq audit\" tests=\"{tests}\" failures=\"{failures}\" errors=\"{errors}\""
    );
    let mut out = format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n");
    let _ = writeln!(
        out,
        "  <testsuite {counts} skipped=\"{skipped}\">\n{}  </testsuite>\n</testsuites>",
        suite.cases.concat()
    );
    out
}

//! The audit as JUnit XML: a test case for each finding, clean group, error and warning.

use std::collections::HashSet;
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
    skipped: usize,
}

impl Suite {
    fn case(&mut self, class: &str, name: &str, inside: &str) {
        self.cases.push(format!(
            "    <testcase classname=\"{}\" name=\"{}\">{inside}</testcase>\n",
            escape(class),
            escape(name)
        ));
    }

    fn skip(&mut self, class: &str, name: &str, why: &str) {
        self.skipped += 1;
        self.case(
            class,
            name,
            &format!("<skipped message=\"{}\"/>", escape(why)),
        );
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
    let groups = report.groups.iter().map(|group| {
        (
            format!("{} / {}", group.stream, group.group),
            &group.findings,
            group.is_partial,
        )
    });
    let queues = report
        .queues
        .iter()
        .map(|queue| (queue.key.to_string(), &queue.findings, queue.is_partial));
    for (class, findings, is_partial) in groups.chain(queues) {
        if is_partial {
            suite.skip(&class, "not checked", "Some of it could not be read.");
        } else if findings.is_empty() {
            suite.case(&class, "healthy", "");
        }
    }
    for family in &report.unchecked {
        suite.skip(&family.pattern.to_string(), "not checked", family.why());
    }
    let troubled: HashSet<_> = report
        .beyond_groups()
        .map(|finding| &finding.stream)
        .collect();
    for dlq in report
        .dlqs
        .iter()
        .filter(|dlq| !troubled.contains(&Some(dlq.key.clone())))
    {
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
        report.warnings().len() + suite.skipped,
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

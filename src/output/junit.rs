//! The audit as JUnit XML: a test case for each finding, clean group, error and warning.

use std::collections::HashSet;

use super::AuditReport;
use super::text::audit::subject;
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

    /// For a group or a queue. One that has findings is not listed itself.
    fn checked(&mut self, class: &str, findings: &[Finding], is_partial: bool) {
        if is_partial {
            self.skip(class, "not checked", "Some of it could not be read.");
        } else if findings.is_empty() {
            self.case(class, "healthy", "");
        }
    }

    fn finding(&mut self, finding: &Finding, report: &AuditReport) {
        let (severity, message) = (finding.severity, escape(&finding.message));
        let mut lines = vec![message.clone()];
        if let Some(remedy) = &finding.remedy {
            lines.push(escape(&remedy.explanation));
            lines.extend(remedy.shell().as_deref().map(escape));
            lines.push(escape(&remedy.command));
        }
        let body = lines.join("\n");
        let inside = if report.fails_on(severity) {
            self.failures += 1;
            format!("<failure type=\"{severity}\" message=\"{message}\">{body}</failure>")
        } else {
            format!("<system-out>{body}</system-out>")
        };
        // A CI system follows a test case by its name, and a key changes less often than a queue's name.
        let class = match (&finding.stream, &finding.group) {
            (Some(key), None) => key.to_string(),
            (Some(_), Some(_)) => subject(finding),
            (None, _) => "server".into(),
        };
        let name = match &finding.consumer {
            Some(consumer) => format!("{} {consumer}", finding.kind()),
            None => finding.kind().to_owned(),
        };
        self.case(&class, &name, &inside);
    }
}

pub(crate) fn render(report: &AuditReport) -> String {
    let mut suite = Suite::default();
    for finding in report.findings() {
        suite.finding(finding, report);
    }
    for group in &report.groups {
        let class = format!("{} / {}", group.stream, group.group);
        suite.checked(&class, &group.findings, group.is_partial);
    }
    for queue in &report.queues {
        suite.checked(&queue.key.to_string(), &queue.findings, queue.is_partial);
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
    let (tests, failures, errors) = (suite.cases.len(), suite.failures, report.errors().len());
    let skipped = report.warnings().len() + suite.skipped;
    let counts = format!(
        "name=\"redlq audit\" tests=\"{tests}\" failures=\"{failures}\" errors=\"{errors}\""
    );
    let cases = suite.cases.concat();
    let start = format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n");
    let suite = format!("  <testsuite {counts} skipped=\"{skipped}\">\n{cases}  </testsuite>\n");
    format!("{start}{suite}</testsuites>\n")
}

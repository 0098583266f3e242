//! An audit's report with everything put into words, which is also what the library hands out.

use super::wording::Worded;
use super::{CommandLine, Ending, FAILED};
use crate::model::{Finding, Fix, Name, Rescue, Severity, State};
use crate::ops::audit::{Counted, DlqReport, GroupReport, QueueReport, Report};
use crate::ops::identify::Family;
use crate::policy::Overrides;
use crate::time;

/// What an audit found, and what it could not check.
#[derive(Debug, Default)]
pub struct AuditReport {
    pub(crate) groups: Vec<GroupReport>,
    pub(crate) queues: Vec<QueueReport>,
    pub(crate) counted: Vec<Counted>,
    pub(crate) streams: Vec<(Name, u64)>,
    pub(crate) dlqs: Vec<DlqReport>,
    pub(crate) unchecked: Vec<Family>,
    /// Those that belong to no group and no queue.
    pub(crate) findings: Vec<Finding>,
    pub(crate) ending: Ending,
    /// Some warning is about a check that did not run.
    pub(crate) incomplete: bool,
    pub(crate) passes_warnings: bool,
    pub(crate) signal: Option<u8>,
}

impl AuditReport {
    /// `context` is the flags that reach the same server, and `given` the thresholds that were asked for.
    pub(crate) fn new(mut report: Report, context: &CommandLine, given: &Overrides) -> Self {
        for finding in report.each_list().flatten() {
            word(finding, context, given);
        }
        Self {
            groups: report.groups,
            queues: report.queues,
            counted: report.counted,
            streams: report.streams,
            unchecked: report.unchecked,
            dlqs: report.dlqs,
            findings: report.findings,
            incomplete: report.incomplete,
            ending: Ending::new(&report.errors, &report.warnings),
            ..Self::default()
        }
    }

    /// The report of an audit that could not start.
    pub(crate) fn failed(ending: Ending) -> Self {
        Self {
            ending,
            ..Self::default()
        }
    }

    /// Every finding: those of each group, then the rest.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.groups
            .iter()
            .flat_map(|group| &group.findings)
            .chain(self.beyond_groups())
    }

    pub(crate) fn beyond_groups(&self) -> impl Iterator<Item = &Finding> {
        let of_queues = self.queues.iter().flat_map(|queue| &queue.findings);
        of_queues.chain(&self.findings)
    }

    /// What could not be audited at all, such as a missing stream. The rest still was.
    pub fn errors(&self) -> &[String] {
        &self.ending.errors
    }

    /// Single checks that could not run, and other things to know.
    pub fn warnings(&self) -> &[String] {
        &self.ending.warnings
    }

    /// As `redlq audit` exits: 0 clean or info only, 1 a warning, 2 a critical finding, 3 an error.
    pub fn exit_code(&self) -> u8 {
        match (self.signal, self.findings().map(Finding::severity).max()) {
            (Some(signal), _) => 128 + signal,
            _ if !self.errors().is_empty() => FAILED,
            (_, Some(Severity::Critical)) => 2,
            (_, worst) => u8::from(worst.is_some_and(|worst| self.fails_on(worst))),
        }
    }

    /// The report as `redlq audit --json` prints it.
    pub fn to_json(&self) -> String {
        super::json::audit::render(self)
    }

    pub(crate) fn fails_on(&self, severity: Severity) -> bool {
        severity == Severity::Critical || (severity == Severity::Warning && !self.passes_warnings)
    }

    pub(crate) fn count(&self, severity: Severity) -> u64 {
        let alike = self.findings().filter(|each| each.severity == severity);
        alike.count() as u64
    }

    /// How many streams, lists and sorted sets matched and were not judged.
    pub(crate) fn unchecked_keys(&self) -> u64 {
        self.unchecked.iter().map(|family| family.count).sum()
    }
}

/// Completes the finding's message and its remedy, with a line that runs under the audit's own thresholds.
pub(crate) fn word(finding: &mut Finding, context: &CommandLine, given: &Overrides) {
    if let Some(cause) = finding.cause.take() {
        finding.message += &(cause.worded() + ".");
    }
    let line = fix_line(finding, context, given);
    let Some(remedy) = &mut finding.remedy else {
        return;
    };
    remedy.shell = line.and_then(|line| line.shell_words());
    remedy.explanation += match remedy.fix {
        Some(Fix::ShowPolicy) => " `redlq status` shows what is in force.",
        Some(Fix::QuarantineUnclaimed) => {
            " Only a consumer that reclaims sees what redrive --to-group sends."
        }
        Some(Fix::FinishMove) => " Finish the move, or add --abort to give the entries back.",
        _ => "",
    };
}

/// The `redlq` line that deals with a finding, if there is one.
pub(crate) fn fix_line(
    finding: &Finding,
    context: &CommandLine,
    given: &Overrides,
) -> Option<CommandLine> {
    let fix = finding.remedy.as_ref()?.fix.as_ref()?;
    let none = CommandLine::default;
    let poison = none().flags(
        "--poison-threshold",
        given.poison.map(|count| count.to_string()),
    );
    let stale_after = |idle: Option<i64>| {
        none().flags("--stale-after", idle.or(given.stale_after).map(time::exact))
    };
    let dead_after = none().flags("--dead-consumer-after", given.dead_after.map(time::exact));
    let mut names: Vec<_> = finding.stream.iter().chain(&finding.group).collect();
    if let (Fix::Show(_) | Fix::PurgeDone | Fix::Resume, Some(queue)) = (fix, &finding.queue) {
        names = vec![queue];
    }
    let (command, flags) = match fix {
        Fix::Show(state) => ("triage", none().flag("--state", state.as_str())),
        Fix::PurgeDone => (
            "purge",
            none().flag("--state", State::Done.as_str()).arg("--all"),
        ),
        Fix::Resume => ("resume", none()),
        Fix::RunDue(now) => {
            let is_due = format!(".due_at < \"{}\"", time::rfc3339(*now));
            (
                "redrive",
                none()
                    .flag("--state", "retrying,scheduled")
                    .flag("--where", is_due),
            )
        }
        Fix::ShowPolicy => return None,
        Fix::Triage => ("triage", none()),
        Fix::Enforce => {
            names.clear();
            ("enforce", none())
        }
        Fix::AckOrphans => ("repair orphans", none()),
        Fix::QuarantinePoison => ("repair poison", poison),
        Fix::QuarantineUnclaimed => ("repair poison", stale_after(None).then(&poison)),
        Fix::DeleteConsumers => ("repair consumers", dead_after),
        Fix::DestroyGroups => {
            names.truncate(1);
            ("repair groups", dead_after)
        }
        Fix::Trim => ("repair trim", none()),
        Fix::Purge(ids) => ("purge", none().flags("--id", ids)),
        Fix::FinishMove | Fix::GiveBackBorrowed => ("repair reservations", stale_after(None)),
        Fix::Rescue { owners, how, idle } => {
            let flags = none().flags("--consumer", owners);
            let flags = match how {
                Rescue::Requeue => flags.arg("--requeue"),
                Rescue::ClaimTo(heir) => flags.flag("--claim-to", heir),
            };
            (
                "repair stale",
                flags.then(&stale_after(*idle)).then(&poison),
            )
        }
    };
    Some(CommandLine::new(&format!("redlq {command}")).with(&names, &flags.then(context)))
}

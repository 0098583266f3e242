//! Every queue on one screen.

use super::grid::Content::{Aside, Figure, Fixed, Text};
use super::grid::{Column, Grid};
use super::style;
use super::{NO_QUEUE, Shown, TextPage, audit};
use crate::model::{Finding, Kind, Severity, State};
use crate::ops::status::{Line, Overview, Report};
use crate::output::CommandLine;
use crate::time;
use crate::words::{counted, listed, number};

/// The lines of a screen that are not rows of the table.
const FRAME: usize = 9;

/// The columns that give way, in this order, where the screen is too narrow for all.
const SPARED: [&str; 6] = ["DLQ", "DELAY", "WORKERS", "KIND", "DONE", "SCHED"];
/// A watch always has these columns, so that the table does not jump.
const PACE: [&str; 2] = ["RATE", "EMPTY IN"];

pub(crate) struct Scope {
    pub flags: CommandLine,
    /// The arguments with which triage takes the same queues.
    pub failing: CommandLine,
    /// The table is cut to fit the screen.
    pub is_cut: bool,
}

/// A finding's kind in a word or two.
fn short(finding: &Finding) -> &'static str {
    match finding.kind {
        Kind::OrphanedPelEntry => "orphans",
        Kind::UnreadEntriesLost => "entries lost",
        Kind::PelGrowth => "unacked",
        Kind::GroupLag => "backlog",
        Kind::QueueDelay => "delay",
        Kind::DeadConsumerCandidate => "dead worker",
        Kind::NoConsumerGroup => "no group",
        Kind::NoWorker => "no worker",
        Kind::MissingJob => "missing job",
        Kind::DeadSetFull => "DLQ full",
        Kind::DeadLetters => "dead letters",
        _ => finding.kind().split('-').next().unwrap_or_default(),
    }
}

/// The severity shows without colour too: capitals are critical, and brackets only inform.
pub(crate) fn problem(line: &Line) -> String {
    match line
        .headline()
        .map(|finding| (finding.severity, short(finding)))
    {
        Some((Severity::Critical, kind)) => kind.to_uppercase(),
        Some((Severity::Info, kind)) => format!("({kind})"),
        Some((_, kind)) => kind.into(),
        None if line.is_judged => String::new(),
        None => "not checked".into(),
    }
}

/// The wait of its oldest job, in its largest unit alone.
pub(crate) fn delay(line: &Line) -> String {
    let largest_unit = |delay| time::rough(delay).split(' ').take(1).collect();
    line.delay.map_or("-".into(), largest_unit)
}

pub(crate) fn workers(line: &Line) -> String {
    line.workers.map_or("-".into(), number)
}

/// Whether a table of these lines has a column for the state.
pub(crate) fn is_used<'a>(state: State, lines: impl IntoIterator<Item = &'a Line>) -> bool {
    let has_jobs = |line: &Line| line.states.of(state) > Some(0);
    state == State::Waiting || lines.into_iter().any(has_jobs)
}

pub(crate) const STATES: [(State, &str); 7] = [
    (State::Waiting, "WAITING"),
    (State::Active, "ACTIVE"),
    (State::Retrying, "RETRY"),
    (State::Scheduled, "SCHED"),
    (State::Blocked, "BLOCKED"),
    (State::Done, "DONE"),
    (State::Dead, "DEAD"),
];

/// An estimate has a tilde before it, and what can't be seen is a dash.
pub(crate) fn count(line: &Line, state: State) -> String {
    match line.states.of(state) {
        Some(count) if line.states.estimated.contains(&state) => format!("~{}", number(count)),
        count => count.map_or("-".into(), number),
    }
}

/// The DLQ of a queue that is one key, since no other name leads to it.
fn dlq(line: &Line, is_abbreviated: bool) -> String {
    let Some((dlq, _)) = line
        .dlqs
        .first()
        .filter(|(dlq, _)| !line.is_of_jobs && *dlq != line.key)
    else {
        return String::new();
    };
    let key = match dlq.without_prefix(&line.label) {
        Some(rest) if is_abbreviated && rest.as_bytes().len() > 1 => format!("…{rest}"),
        _ => dlq.to_string(),
    };
    match line.dlqs.len() {
        1 => key,
        count => format!("{key} +{}", count - 1),
    }
}

/// A column that says nothing of any queue is left out, and the higher the `tightness`, the more of `SPARED` are.
fn grid(lines: &[Line], tightness: usize) -> Grid {
    let column = |heading, content, cell: &dyn Fn(&Line) -> String| Column {
        heading,
        content,
        cells: lines.iter().map(|line| Shown::text(&cell(line))).collect(),
    };
    let mut columns = vec![
        column("QUEUE", Text, &|line| line.label.to_string()),
        column("KIND", Fixed, &|line| line.kind.clone()),
    ];
    for (state, heading) in STATES {
        if is_used(state, lines) {
            columns.push(column(heading, Figure, &|line| count(line, state)));
        }
    }
    let pace = |line: &Line| line.pace.unwrap_or_default();
    let rate = |line: &Line| pace(line).rate.map_or("-".into(), |rate| rate.to_string());
    let empty_in = |line: &Line| pace(line).time_to_empty.map_or("-".into(), time::rough);
    columns.extend([
        column("DELAY", Figure, &delay),
        column("WORKERS", Figure, &workers),
        column(PACE[0], Figure, &rate),
        column(PACE[1], Figure, &empty_in),
        column("DLQ", Aside, &|line| dlq(line, tightness > 0)),
    ]);
    let spared = &SPARED[..tightness.saturating_sub(1).min(SPARED.len())];
    let is_watch = lines.iter().any(|line| line.pace.is_some());
    columns.retain(|Column { heading, cells, .. }| {
        let is_telling = cells.iter().any(|cell| !matches!(cell.as_str(), "" | "-"));
        !spared.contains(heading) && (is_telling || (is_watch && PACE.contains(heading)))
    });
    columns.push(column("PROBLEM", Fixed, &problem));
    let style = |line: &Line| line.alarm().map_or(style::DIM, style::of_severity);
    let styles = lines.iter().map(style).collect();
    Grid { columns, styles }
}

/// The fullest table in which every name is whole, since a name is there to be copied.
fn fitting(lines: &[Line], width: usize) -> Grid {
    let mut grids = (0..=SPARED.len() + 1).map(|tightness| grid(lines, tightness));
    grids
        .find(|grid| grid.fits(width))
        .unwrap_or_else(|| grid(lines, SPARED.len() + 1))
}

/// `scope` is the flags that match the same keys, and `context` those that reach the same server.
pub(crate) fn render(page: &mut TextPage, report: &Report, scope: &Scope, context: &CommandLine) {
    let Overview { lines, server } = &report.overview;
    let (unchecked, databases) = (&report.unchecked, &report.other_databases);
    let above = page.lines().saturating_sub(1).min(4);
    let below = 2 * server.len() + databases.len().min(1);
    let room = page.height.saturating_sub(FRAME + above + below).max(5);
    let (shown, rest) = lines.split_at(if scope.is_cut && lines.len() > room {
        room - 1
    } else {
        lines.len()
    });
    page.blank();
    if shown.is_empty() {
        page.text(NO_QUEUE);
    } else {
        page.grid(fitting(shown, page.width));
        if shown.iter().any(|line| !line.states.estimated.is_empty()) {
            page.aside("~ is an estimate, from a sample");
        }
    }
    if !rest.is_empty() {
        let troubled = match rest.iter().filter(|line| line.alarm().is_some()).count() {
            0 => "none".into(),
            count => number(count as u64),
        };
        let more = counted(rest.len() as u64, "more queue");
        let is_watch = rest.iter().any(|line| line.pace.is_some());
        let hint = if is_watch {
            "name queues to watch those"
        } else {
            "--match '*' lists all"
        };
        page.text(format!("… and {more}, {troubled} with a problem; {hint}"));
    }
    if !unchecked.is_empty() {
        page.labelled(0, "not checked  ", &audit::families(unchecked), 2);
    }
    if !databases.is_empty() {
        let label = "other databases with keys (--db)  ";
        page.labelled(0, label, &listed(databases), 1);
    }
    for finding in server {
        page.labelled(0, &format!("{}  ", finding.kind), &finding.message, 2);
    }

    let alarms = lines.iter().flat_map(|line| &line.findings).chain(server);
    let mut alarms = alarms.filter(|finding| finding.severity > Severity::Info);
    let deepest = lines
        .iter()
        .flat_map(|line| &line.dlqs)
        .max_by_key(|(_, depth)| depth);
    let is_retrying = |line: &Line| line.states.of(State::Retrying) > Some(0);
    let (purpose, line) = if alarms.any(|finding| finding.kind != Kind::DeadLetters) {
        let audit = CommandLine::new("redlq audit").then(&scope.flags);
        ("what is wrong, and what mends it", audit.then(context))
    } else if lines.iter().any(is_retrying) {
        let triage = CommandLine::new("redlq triage").then(&scope.failing);
        ("why they fail", triage.then(context))
    } else if let Some((dlq, 1..)) = deepest {
        let triage = CommandLine::new("redlq triage").with(&[dlq], context);
        ("why they died", triage)
    } else {
        return;
    };
    page.blank();
    page.text(format!("To see {purpose}:"));
    page.command(2, &line.shell_words().unwrap_or_default());
}

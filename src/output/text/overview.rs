//! Every queue on one screen.

use owo_colors::Style;

use super::grid::{Column, Grid};
use super::{Page, audit};
use crate::model::{Finding, Kind, Severity, State};
use crate::ops::identify::Family;
use crate::ops::status::{Line, Overview};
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
    pub other_databases: Vec<u32>,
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

/// The cells of a line's figures: its depth, its delay, its workers and its dead letters.
pub(crate) fn figures(line: &Line) -> [String; 4] {
    let delay = line
        .delay
        .map(|delay| time::rough(delay).split(' ').take(1).collect());
    [
        line.depth.map(number),
        delay,
        line.workers.map(number),
        line.dead().map(number),
    ]
    .map(|figure| figure.unwrap_or_else(|| "-".into()))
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
    let cells = |cell: &dyn Fn(&Line) -> String| Vec::from_iter(lines.iter().map(cell));
    let mut columns = vec![
        (Column::text("QUEUE"), cells(&|line| line.label.to_string())),
        (Column::fixed("KIND"), cells(&|line| line.kind.clone())),
    ];
    for (state, heading) in STATES {
        if state == State::Waiting || lines.iter().any(|line| line.states.of(state) > Some(0)) {
            columns.push((Column::figure(heading), cells(&|line| count(line, state))));
        }
    }
    for (at, heading) in [(1, "DELAY"), (2, "WORKERS")] {
        columns.push((
            Column::figure(heading),
            cells(&|line| figures(line)[at].clone()),
        ));
    }
    let pace = |line: &Line| line.pace.unwrap_or_default();
    let rate = |line: &Line| pace(line).rate.map_or("-".into(), |rate| rate.to_string());
    columns.push((Column::figure(PACE[0]), cells(&rate)));
    columns.push((
        Column::figure(PACE[1]),
        cells(&|line| pace(line).time_to_empty.map_or("-".into(), time::rough)),
    ));
    columns.push((
        Column::aside("DLQ"),
        cells(&|line| dlq(line, tightness > 0)),
    ));
    let spared = &SPARED[..tightness.saturating_sub(1).min(SPARED.len())];
    columns.retain(|(column, cells)| {
        let is_watched =
            PACE.contains(&column.heading()) && lines.iter().any(|line| line.pace.is_some());
        !spared.contains(&column.heading())
            && (is_watched || cells.iter().any(|cell| !matches!(cell.as_str(), "" | "-")))
    });
    columns.push((Column::fixed("PROBLEM"), cells(&problem)));
    let (columns, cells): (Vec<_>, Vec<_>) = columns.into_iter().unzip();
    let mut grid = Grid::new(columns);
    for (at, line) in lines.iter().enumerate() {
        let row = cells.iter().map(|column| column[at].clone()).collect();
        grid.add(
            row,
            line.alarm().map_or(Style::new().dimmed(), audit::style),
        );
    }
    grid
}

/// The fullest table in which every name is whole, since a name is there to be copied.
fn fitting(lines: &[Line], width: usize) -> Grid {
    let mut grids = (0..=SPARED.len() + 1).map(|tightness| grid(lines, tightness));
    grids
        .find(|grid| grid.fits(width))
        .unwrap_or_else(|| grid(lines, SPARED.len() + 1))
}

/// `scope` is the flags that match the same keys, and `context` those that reach the same server.
pub(crate) fn render(
    page: &mut Page,
    Overview { lines, server }: &Overview,
    unchecked: &[Family],
    scope: &Scope,
    context: &CommandLine,
) {
    let limited = scope.is_cut;
    let room = page
        .height
        .saturating_sub(
            FRAME
                + page.lines().saturating_sub(1).min(4)
                + 2 * server.len()
                + scope.other_databases.len().min(1),
        )
        .max(5);
    let (shown, rest) = lines.split_at(if limited && lines.len() > room {
        room - 1
    } else {
        lines.len()
    });
    page.blank();
    if shown.is_empty() {
        page.text(
            0,
            "No queue was found. If that is a surprise, check the server and --db.",
        );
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
        page.text(
            0,
            format!("… and {more}, {troubled} with a problem; {hint}"),
        );
    }
    if !unchecked.is_empty() {
        page.labelled(0, "not checked  ", audit::families(unchecked), 2);
    }
    if !scope.other_databases.is_empty() {
        page.labelled(
            0,
            "other databases with keys (--db)  ",
            listed(&scope.other_databases),
            1,
        );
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
    let next = if alarms.any(|finding| finding.kind != Kind::DeadLetters) {
        (
            "To see what is wrong, and what mends it:",
            CommandLine::new("redlq audit")
                .then(&scope.flags)
                .then(context),
        )
    } else if lines
        .iter()
        .any(|line| line.states.of(State::Retrying) > Some(0))
    {
        (
            "To see why they fail:",
            CommandLine::new("redlq triage")
                .then(&scope.failing)
                .then(context),
        )
    } else if let Some((dlq, 1..)) = deepest {
        (
            "To see why they died:",
            CommandLine::new("redlq triage").with(&[dlq], context),
        )
    } else {
        return;
    };
    page.blank();
    page.text(0, next.0);
    page.command(2, &next.1.shell_words().unwrap_or_default());
}

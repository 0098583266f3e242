//! Every queue on one screen.

use owo_colors::Style;

use super::grid::{Column, Grid};
use super::{Page, audit};
use crate::model::{Finding, Kind, Severity};
use crate::ops::identify::Family;
use crate::ops::status::{Line, Overview};
use crate::output::CommandLine;
use crate::time;
use crate::words::{counted, number};

/// The lines of a screen that are not rows of the table.
const FRAME: usize = 9;

pub(crate) struct Scope {
    pub flags: CommandLine,
    pub is_everything: bool,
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
        .findings
        .first()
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

/// How a DLQ's key is written that starts with its queue's name.
#[derive(Clone, Copy, PartialEq, Eq)]
enum DlqKeys {
    Whole,
    Abbreviated,
}

fn grid(lines: &[Line], keys: DlqKeys) -> Grid {
    let mut grid = Grid::new(vec![
        Column::text("QUEUE"),
        Column::fixed("KIND"),
        Column::figure("DEPTH"),
        Column::figure("DELAY"),
        Column::figure("WORKERS"),
        Column::figure("DEAD"),
        Column::aside("DLQ"),
        Column::fixed("PROBLEM"),
    ]);
    for line in lines {
        let mut dlq = match line.dlqs.first() {
            Some((dlq, _)) if *dlq == line.key => String::new(),
            Some((dlq, _)) => match dlq
                .without_prefix(
                    line.label
                        .without_suffix(":*")
                        .unwrap_or_else(|| line.label.clone()),
                )
                .filter(|rest| rest.as_bytes().len() > 1)
            {
                Some(rest) if keys == DlqKeys::Abbreviated => format!("…{rest}"),
                _ => dlq.to_string(),
            },
            None => String::new(),
        };
        if line.dlqs.len() > 1 {
            dlq += &format!(" +{}", line.dlqs.len() - 1);
        }
        let mut cells = vec![line.label.to_string(), line.kind.clone()];
        cells.extend(figures(line));
        cells.extend([dlq, problem(line)]);
        grid.add(
            cells,
            line.alarm().map_or(Style::new().dimmed(), audit::style),
        );
    }
    grid
}

/// `scope` is the flags that match the same keys, and `context` those that reach the same server.
/// Without a scope of the user's own, the table is cut to fit the screen.
pub(crate) fn render(
    page: &mut Page,
    Overview { lines, server }: &Overview,
    unchecked: &[Family],
    scope: &Scope,
    context: &CommandLine,
) {
    let limited = scope.is_everything;
    let room = page.height.saturating_sub(FRAME + 2 * server.len()).max(5);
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
        let whole = grid(shown, DlqKeys::Whole);
        page.grid(if whole.fits(page.width) {
            whole
        } else {
            grid(shown, DlqKeys::Abbreviated)
        });
    }
    if !rest.is_empty() {
        let troubled = match rest.iter().filter(|line| line.alarm().is_some()).count() {
            0 => "none".into(),
            count => number(count as u64),
        };
        let more = counted(rest.len() as u64, "more queue");
        page.text(
            0,
            format!("… and {more}, {troubled} with a problem; --match '*' lists all"),
        );
    }
    if !unchecked.is_empty() {
        page.labelled(0, "not checked  ", audit::families(unchecked), 2);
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

//! Every queue on the server, refreshed as time goes by.

use std::collections::{HashMap, VecDeque};
use std::time::{Duration, Instant};

use owo_colors::Style;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Rect;

use super::Causes;
use super::findings::Findings;
use super::policy::PolicyView;
use crate::console::question::Question;
use crate::console::scope::Scope;
use crate::console::task::Task;
use crate::console::view::{Context, Hint, News, Step, View, hint};
use crate::console::widgets::{self, Cursor};
use crate::model::Kind;
use crate::model::Name;
use crate::ops::status::{Line, Report, Status};
use crate::output::Ending;
use crate::output::text::grid::{Column, Grid};
use crate::output::text::{Page, audit, overview, triage};
use crate::time;
use crate::words::{counted, number};

/// The pause between two refreshes, and what each thousand keys of the database add to it.
const PAUSE: Duration = Duration::from_secs(2);
const PAUSE_FOR_KEYS: Duration = Duration::from_millis(200);
const TREND: usize = 8;

pub(in crate::console) struct Queues {
    patterns: Vec<Name>,
    filter: String,
    task: Option<Task<Report>>,
    due: Instant,
    pause: Duration,
    report: Option<Report>,
    /// What went wrong in the latest refresh.
    ending: Ending,
    trends: HashMap<Name, VecDeque<u64>>,
    cursor: Cursor,
}

/// The latest figures, from their least to their greatest. A figure that stands still is a flat line.
fn trend(figures: &VecDeque<u64>) -> String {
    let least = figures.iter().copied().min().unwrap_or(0);
    if figures.iter().all(|&figure| figure == least) {
        return "─".repeat(TREND);
    }
    let rises: Vec<_> = figures
        .iter()
        .map(|figure| (figure - least) * 8 + 1)
        .collect();
    format!("{:>TREND$}", triage::sparkline(&rises))
}

/// The lines whose names hold the filter's text.
fn shown<'a>(report: Option<&'a Report>, filter: &str) -> Vec<&'a Line> {
    let filter = filter.to_lowercase();
    let matches =
        |name: &Name| filter.is_empty() || name.to_string().to_lowercase().contains(&filter);
    let lines = report.into_iter().flat_map(|report| &report.overview.lines);
    lines
        .filter(|line| matches(&line.label) || line.dlqs.iter().any(|(dlq, _)| matches(dlq)))
        .collect()
}

impl Queues {
    pub(in crate::console) fn new(patterns: Vec<Name>) -> Self {
        Self {
            patterns,
            filter: String::new(),
            task: None,
            due: Instant::now(),
            pause: PAUSE,
            report: None,
            ending: Ending::default(),
            trends: HashMap::new(),
            cursor: Cursor::default(),
        }
    }

    fn lines(&self) -> Vec<&Line> {
        shown(self.report.as_ref(), &self.filter)
    }

    fn selected(&self) -> Option<&Line> {
        self.lines().get(self.cursor.at).copied()
    }

    /// The cursor stays on its queue, wherever that moves to.
    fn accept(&mut self, report: Report) {
        self.ending = Ending::new(&report.errors, &report.warnings);
        if report.rows.is_empty() && !report.errors.is_empty() && self.report.is_some() {
            return;
        }
        let mut trends = HashMap::new();
        for line in shown(Some(&report), "") {
            let mut figures = self.trends.remove(&line.key).unwrap_or_default();
            figures.extend(line.depth.or(line.dead()));
            if figures.len() > TREND {
                figures.pop_front();
            }
            trends.insert(line.key.clone(), figures);
        }
        let selected = self.selected().map(|line| line.key.clone());
        (self.report, self.trends) = (Some(report), trends);
        let place = self
            .lines()
            .iter()
            .position(|line| Some(&line.key) == selected.as_ref());
        self.cursor.at = place.unwrap_or(self.cursor.at);
    }

    fn open(&self, line: &Line) -> Step {
        let causes = |dlq: &Name| Step::open(Causes::new(Scope::of(dlq)));
        let dlqs = line.dlqs.iter().filter(|(_, depth)| *depth > 0);
        match Vec::from_iter(dlqs.map(|(dlq, _)| dlq.clone())).as_slice() {
            [] if line.findings.is_empty() => self.policy(line),
            [] => self.findings(),
            [dlq] => causes(dlq),
            dlqs => Step::Ask(Question::chosen(
                "Open which DLQ?",
                dlqs.to_vec(),
                move |dlq| Ok(causes(dlq)),
            )),
        }
    }

    fn findings(&self) -> Step {
        let focus = self.selected().and_then(|line| line.findings.first());
        Step::open(Findings::new(
            self.patterns.clone(),
            focus.and_then(|finding| finding.stream.clone()),
        ))
    }

    fn policy(&self, line: &Line) -> Step {
        Step::open(PolicyView::new(
            line,
            self.report.as_ref().map_or(&[], |report| &report.rows),
        ))
    }

    fn summarise(&self, page: &mut Page) {
        let dim = Style::new().dimmed();
        let Some(report) = &self.report else {
            let keys = self.task.as_ref().map_or(0, |task| task.progress().keys);
            return page.styled(
                0,
                dim,
                format!("Looking for queues, about {} keys so far…", number(keys)),
            );
        };
        let lines = self.lines();
        let troubled = lines.iter().filter(|line| line.alarm().is_some()).count();
        let mut text = counted(lines.len() as u64, "queue");
        if !self.filter.is_empty() {
            text += &format!(" matching “{}”", self.filter);
        }
        let pause = time::rough(time::millis(self.pause));
        page.styled(
            0,
            dim,
            format!(
                "{text}, {} with a problem. Refreshed every {pause}.",
                number(troubled as u64)
            ),
        );
        for finding in report.overview.server.iter().take(2) {
            page.clipped(
                0,
                &format!("{}  ", finding.kind),
                audit::style(finding.severity),
                &finding.message,
            );
        }
        if !report.unchecked.is_empty() {
            page.labelled(0, "not checked  ", audit::families(&report.unchecked), 1);
        }
        if lines.is_empty() && self.filter.is_empty() {
            page.text(
                0,
                "No queue was found. If that is a surprise, check the server and --db.",
            );
        }
    }

    fn describe(&self, page: &mut Page) {
        let Some(line) = self.selected() else { return };
        let dlqs = line
            .dlqs
            .iter()
            .map(|(dlq, depth)| format!("{dlq} holds {}", counted(*depth, "dead letter")));
        let mut dlqs = Vec::from_iter(dlqs).join(", ");
        if dlqs.is_empty() {
            dlqs = "no DLQ is known".into();
        }
        page.marked(
            "",
            Style::new().bold(),
            &format!("{}: {dlqs}", line.label),
            1,
        );
        for finding in line
            .findings
            .iter()
            .filter(|finding| finding.kind != Kind::DeadLetters)
        {
            page.clipped(
                0,
                &format!("{}  ", finding.severity),
                audit::style(finding.severity),
                &finding.message,
            );
        }
    }
}

impl View for Queues {
    fn title(&self) -> String {
        "Queues".into()
    }

    fn hints(&self) -> Vec<Hint> {
        vec![
            hint("Enter", "open"),
            hint("f", "findings"),
            hint("o", "policy"),
            hint("/", "filter"),
            hint("s", "scan now"),
        ]
    }

    fn is_busy(&self) -> bool {
        self.report.is_none()
    }

    fn hear(&mut self, _: News) {
        (self.task, self.due) = (None, Instant::now());
    }

    fn tick(&mut self, context: &mut Context) -> Step {
        if let Some(task) = &mut self.task {
            if let Some(result) = task.finished() {
                let thousands = u32::try_from(task.progress().keys / 1000).unwrap_or(u32::MAX);
                self.pause = PAUSE + PAUSE_FOR_KEYS * (thousands - thousands % 5);
                (self.task, self.due) = (None, Instant::now() + self.pause);
                match result {
                    Ok(report) => self.accept(report),
                    Err(why) => self.ending = Ending::failed(why),
                }
            }
        } else if Instant::now() >= self.due {
            let mut status = Status::default();
            status.wanted.patterns.clone_from(&self.patterns);
            self.task = Some(Task::read(&context.site, move |reader, client| {
                status.read(reader, client)
            }));
        }
        Step::Stay
    }

    fn press(&mut self, key: KeyCode, _: &mut Context) -> Step {
        self.cursor.press(key, self.lines().len());
        match (key, self.selected()) {
            (KeyCode::Enter, Some(line)) => return self.open(line),
            (KeyCode::Char('o'), Some(line)) => return self.policy(line),
            (KeyCode::Char('f'), _) => return self.findings(),
            (KeyCode::Char('r' | 'p'), Some(_)) => {
                return Step::Say("Open the queue with Enter first, and choose a cause.".into());
            }
            (KeyCode::Char('/'), _) => {
                let answer = |text: &str| Ok(Step::Tell(text.to_owned()));
                return Step::Ask(Question::typed(
                    "Show the queues whose names hold",
                    &self.filter,
                    answer,
                ));
            }
            (KeyCode::Char('s'), _) => self.due = Instant::now(),
            (KeyCode::Esc, _) => self.filter.clear(),
            _ => {}
        }
        Step::Stay
    }

    fn answered(&mut self, text: String) {
        (self.filter, self.cursor) = (text, Cursor::default());
    }

    fn draw(&mut self, mut area: Rect, buffer: &mut Buffer, _: &Context) {
        widgets::top(&mut area, buffer, |page| {
            self.summarise(page);
            widgets::problems(page, &self.ending, 1);
            page.blank();
        });
        let height = usize::from(area.height / 4).clamp(3, 6);
        widgets::pane(&mut area, buffer, height, |page| self.describe(page));
        let grid = Grid::new(vec![
            Column::text("QUEUE"),
            Column::fixed("KIND"),
            Column::figure("DEPTH"),
            Column::fixed("TREND"),
            Column::figure("DELAY"),
            Column::figure("WORKERS"),
            Column::figure("DEAD"),
            Column::fixed("PROBLEM"),
        ]);
        let lines = shown(self.report.as_ref(), &self.filter);
        self.cursor.draw(area, buffer, grid, &lines, |grid, line| {
            let [depth, delay, workers, dead] = overview::figures(line);
            let trend = self.trends.get(&line.key).map(trend).unwrap_or_default();
            let cells = vec![
                line.label.to_string(),
                line.kind.clone(),
                depth,
                trend,
                delay,
                workers,
                dead,
                overview::problem(line),
            ];
            grid.add(
                cells,
                line.alarm().map_or(Style::new().dimmed(), audit::style),
            );
            false
        });
    }
}

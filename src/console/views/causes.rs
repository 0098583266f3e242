//! The causes of one DLQ, which fill in while it is scanned.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use owo_colors::Style;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Rect;

use super::entries::Entries;
use crate::console::scope::{SMALL_DLQ, Scope};
use crate::console::task::{Load, Site, Task, locked};
use crate::console::view::{Context, Hint, News, Step, View, hint, writing};
use crate::console::widgets::{self, Cursor};
use crate::ops::triage::{Cause, Follow, Summary, WayBack};
use crate::output::Ending;
use crate::output::text::grid::{Column, Grid};
use crate::output::text::{Page, triage};
use crate::output::wording::Worded;
use crate::select::CauseId;
use crate::time;
use crate::words::{counted, number};

const CAUSES_SHOWN: usize = 1_000;
const UPDATE: Duration = Duration::from_millis(100);

/// The largest causes at one moment of a scan.
#[derive(Default)]
struct Tally {
    causes: Vec<Cause>,
    matched: u64,
    distinct: u64,
}

impl Tally {
    fn of(summary: &Summary) -> Self {
        let causes = summary.causes();
        Self {
            causes: causes
                .iter()
                .take(CAUSES_SHOWN)
                .map(|cause| cause.outline())
                .collect(),
            matched: summary.matched,
            distinct: causes.len() as u64,
        }
    }
}

struct Scanned {
    total: u64,
    ending: Ending,
}

#[derive(Default)]
pub(in crate::console) struct Causes {
    scope: Scope,
    scan: Load<Scanned>,
    /// Where the scan leaves its latest tally.
    latest: Arc<Mutex<Option<Tally>>>,
    tally: Tally,
    /// A run has changed the DLQ since it was scanned.
    is_stale: bool,
    cursor: Cursor,
    /// The cause that the user moved to. Until then, the largest is selected.
    followed: Option<CauseId>,
    marked: BTreeSet<CauseId>,
}

fn scan(site: &Site, scope: &Scope, latest: Arc<Mutex<Option<Tally>>>) -> Task<Scanned> {
    let triage = scope.triage();
    Task::read(site, move |reader, client| {
        let mut due = Instant::now();
        let mut show = |summary: &Summary| {
            if Instant::now() >= due {
                let tally = Tally::of(summary);
                *locked(&latest) = Some(tally);
                due = Instant::now() + UPDATE;
            }
        };
        let report = triage.read(reader, client, Follow::Summary(&mut show));
        *locked(&latest) = Some(Tally::of(&report.summary));
        Scanned {
            total: report.total,
            ending: Ending::new(&report.errors, &report.warnings),
        }
    })
}

impl Causes {
    pub(in crate::console) fn new(scope: Scope) -> Self {
        Self {
            scope,
            ..Self::default()
        }
    }

    fn scan_again(&mut self) {
        *self = Self {
            followed: self.followed,
            ..Self::new(self.scope.clone())
        };
    }

    fn selected(&self) -> Option<&Cause> {
        self.tally.causes.get(self.cursor.at)
    }

    /// The scope narrowed to these causes, with what all of them need to go back.
    fn scope_of(&self, causes: &[&Cause]) -> Scope {
        let mut scope = self.scope.clone();
        scope.selection.causes = causes.iter().map(|cause| cause.id.into()).collect();
        if let [first, rest @ ..] = causes
            && let WayBack::Open(needs) = &first.way_back
            && rest.iter().all(|cause| cause.way_back == first.way_back)
        {
            scope.needs = needs.clone();
        }
        scope
    }

    fn summarise(&self, page: &mut Page) {
        let dim = Style::new().dimmed();
        let Tally {
            matched, distinct, ..
        } = self.tally;
        match &self.scan {
            Load::Done(Scanned { total, ending }) => {
                let mut text = counted(*total, "dead letter");
                if !self.scope.filter.is_empty() {
                    text += &format!(", {}{}", number(matched), self.scope.matching());
                }
                text += &format!(", {}", counted(distinct, "cause"));
                if distinct > CAUSES_SHOWN as u64 {
                    text += &format!(" (the largest {} are listed)", number(CAUSES_SHOWN as u64));
                }
                if let Some((first, last)) =
                    triage::span(self.tally.causes.iter()).filter(|(first, last)| first < last)
                {
                    text += &format!(", over {}", time::rough(last - first));
                }
                page.marked("", dim, &text, 2);
                widgets::problems(page, ending, 2);
            }
            scan => widgets::unfinished(page, scan, "Scanning"),
        }
        if self.is_stale {
            page.caution("These counts are from before the run. Press s to scan again.");
        }
        page.blank();
    }
}

fn describe(page: &mut Page, cause: &Cause) {
    page.marked("", Style::new().bold(), &triage::headline(cause), 2);
    if let Some(origin) = triage::origin(cause) {
        page.marked("", Style::new().dimmed(), &origin, 1);
    }
    if let WayBack::Blocked(skip) = &cause.way_back {
        page.marked(
            "",
            Style::new().yellow(),
            &format!("It can't go back yet: {}", skip.worded()),
            2,
        );
    } else if let Some(times) = &cause.times {
        let text = format!(
            "first {}, last {}",
            time::local(times.first),
            time::local(times.last)
        );
        page.marked("", Style::new().dimmed(), &text, 1);
    }
}

impl View for Causes {
    fn title(&self) -> String {
        self.scope.dlq.to_string()
    }

    fn hints(&self) -> Vec<Hint> {
        vec![
            hint("Enter", "open"),
            writing("r", "re-drive"),
            writing("p", "purge"),
            hint("x", "export"),
            hint("/", "filter"),
            hint("Space", "mark"),
            hint("s", "scan again"),
            hint("Esc", "back"),
        ]
    }

    fn is_busy(&self) -> bool {
        self.scan.is_busy()
    }

    fn hear(&mut self, news: News) {
        let size = self
            .scan
            .done()
            .map_or(self.scan.progress().expected, |scanned| scanned.total);
        let is_whole = self
            .scan
            .done()
            .is_some_and(|scanned| scanned.ending.errors.is_empty());
        match news {
            News::Written if size > SMALL_DLQ => {
                self.is_stale = true;
                self.marked.clear();
            }
            News::Reconnected if is_whole || size > SMALL_DLQ => {}
            _ => self.scan_again(),
        }
    }

    fn tick(&mut self, context: &mut Context) -> Step {
        self.scan
            .advance(|| scan(&context.site, &self.scope, Arc::clone(&self.latest)));
        if let Some(tally) = locked(&self.latest).take() {
            let followed = tally
                .causes
                .iter()
                .position(|cause| Some(cause.id) == self.followed);
            (self.cursor.at, self.tally) = (followed.unwrap_or(0), tally);
        }
        Step::Stay
    }

    fn press(&mut self, key: KeyCode, context: &mut Context) -> Step {
        if self.cursor.press(key, self.tally.causes.len()) {
            self.followed = self.selected().map(|cause| cause.id);
        }
        match (key, self.selected()) {
            (KeyCode::Esc, _) => return Step::Back,
            (KeyCode::Char('s'), _) if !self.marked.is_empty() => {
                self.marked.clear();
                return Step::Say(
                    "That changes the list, so the marks are cleared. Press it again.".into(),
                );
            }
            (KeyCode::Char('s'), _) => self.scan_again(),
            (KeyCode::Char('/'), _) => return self.scope.ask_filter(Self::new),
            (KeyCode::Enter, Some(cause)) => {
                return Step::open(Entries::new(self.scope_of(&[cause])));
            }
            (KeyCode::Char(' '), Some(&Cause { id, .. })) => {
                if !self.marked.remove(&id) {
                    self.marked.insert(id);
                }
                return self.press(KeyCode::Down, context);
            }
            (_, Some(selected)) => {
                let mut causes: Vec<_> = self
                    .tally
                    .causes
                    .iter()
                    .filter(|cause| self.marked.contains(&cause.id))
                    .collect();
                if causes.is_empty() {
                    causes.push(selected);
                }
                return self.scope_of(&causes).act(key, context);
            }
            (KeyCode::Char('r' | 'p' | 'x'), None) => {
                return Step::Say("There is no cause to act on.".into());
            }
            (_, None) => {}
        }
        Step::Stay
    }

    fn draw(&mut self, mut area: Rect, buffer: &mut Buffer, _: &Context) {
        widgets::top(&mut area, buffer, |page| self.summarise(page));
        if let Some(cause) = self.selected() {
            widgets::pane(&mut area, buffer, 5, |page| describe(page, cause));
        }
        let grid = Grid::new(vec![
            Column::fixed("CAUSE"),
            Column::figure("COUNT"),
            Column::figure("SHARE"),
            Column::fixed("WHEN"),
            Column::prose("ERROR"),
        ]);
        let (span, bars) = (
            triage::span(self.tally.causes.iter()),
            usize::from(area.width / 6),
        );
        self.cursor
            .draw(area, buffer, grid, &self.tally.causes, |grid, cause| {
                let cells = vec![
                    cause.id.to_string(),
                    number(cause.count),
                    triage::share(cause.count, self.tally.matched),
                    triage::bars(cause, span, bars),
                    triage::headline(cause),
                ];
                grid.add(cells, Style::new());
                self.marked.contains(&cause.id)
            });
    }
}

//! A list of jobs: those of one group, or the matches of a search. They are read only a little
//! further than the user has scrolled.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use crossterm::event::KeyCode;
use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};

use super::job::JobView;
use crate::console::preview::{Preview, Source};
use crate::console::question::Question;
use crate::console::scan::Scanned;
use crate::console::scope::{SMALL_QUEUE, Scope};
use crate::console::sheet::{Brief, JobId, Sheet};
use crate::console::task::{Load, Site, Task};
use crate::console::theme;
use crate::console::view::{Context, Hint, News, Step, View, hint, writing};
use crate::console::widgets::{self, Column, Cursor, Row, panes, span};
use crate::model::State;
use crate::ops::triage::{Follow, Found};
use crate::output::text::{TextPage, find};
use crate::select::Text;
use crate::time;
use crate::words::{clipped, counted, number};

/// How many rows are read beyond the selected one, and how many are kept at most.
const AHEAD: usize = 200;
const MOST_ROWS: usize = 10_000;
/// Jobs are kept whole up to this many bytes in all. Any other is read again to be shown.
const KEPT_BYTES: usize = 8 << 20;

struct Listed {
    brief: Brief,
    sheet: Option<Arc<Sheet>>,
}

#[derive(Default)]
pub(in crate::console) struct Jobs {
    /// The title of its group, or the text that is searched for.
    title: String,
    scope: Scope,
    scan: Load<Scanned>,
    /// The scan waits while this is full, and ends when it is dropped.
    found: Option<Receiver<Listed>>,
    rows: Vec<Listed>,
    /// How many jobs the scan has to look at.
    size: u64,
    is_stale: bool,
    cursor: Cursor,
    marked: BTreeSet<JobId>,
    preview: Preview<JobId>,
}

fn scan(site: &Site, scope: &Scope) -> (Task<Scanned>, Receiver<Listed>) {
    let (triage, (sender, found)) = (scope.triage(), mpsc::sync_channel(AHEAD));
    let task = Task::read(site, move |reader, client| {
        let mut kept = 0;
        let mut send = |found: Found| {
            let sheet = Sheet::of(&found);
            kept += sheet.size();
            let listed = Listed {
                brief: sheet.brief.clone(),
                sheet: (kept <= KEPT_BYTES).then(|| sheet.into()),
            };
            sender
                .send(listed)
                .map_or(ControlFlow::Break(()), ControlFlow::Continue)
        };
        Scanned::of(&triage.read(reader, client, Follow::Entries(&mut send)))
    });
    (task, found)
}

impl Jobs {
    pub(super) fn of_group(title: &str, scope: Scope) -> Self {
        Self {
            title: clipped(title, 40),
            scope,
            ..Self::default()
        }
    }

    pub(in crate::console) fn ask_search() -> Step {
        let prompt = "Find in the id, type, payload and error of every job";
        Step::Ask(Question::typed(prompt, "", |text| match Text::new(text) {
            _ if text.is_empty() => Err("Type what to look for, such as an order's number.".into()),
            Ok(_) => Ok(Step::Find(text.to_owned())),
            Err(why) => Err(why.into()),
        }))
    }

    pub(in crate::console) fn search(text: String, context: &Context) -> Self {
        let mut scope = Scope::everywhere(context, State::ALL);
        scope.selection.text = Text::new(&text).ok();
        Self {
            title: text,
            scope,
            ..Self::default()
        }
    }

    fn is_search(&self) -> bool {
        self.scope.selection.text.is_some()
    }

    /// The marks stay, so that one can filter, mark, and filter again.
    fn read_again(&mut self, scope: Scope) {
        *self = Self {
            title: std::mem::take(&mut self.title),
            scope,
            marked: std::mem::take(&mut self.marked),
            ..Self::default()
        };
    }

    fn wants_more(&self) -> bool {
        self.found.is_some() && self.rows.len() < MOST_ROWS.min(self.cursor.at + AHEAD)
    }

    fn selected(&self) -> Option<&Listed> {
        self.rows.get(self.cursor.at)
    }

    fn hidden_marks(&self) -> usize {
        let shown = self
            .rows
            .iter()
            .filter(|job| self.marked.contains(&job.brief.id));
        self.marked.len().saturating_sub(shown.count())
    }

    /// What an action takes: the marked jobs, or else the whole group or the selected match.
    fn chosen(&self) -> Result<Scope, &'static str> {
        let mut jobs = Vec::from_iter(&self.marked);
        if !jobs.is_empty() && self.hidden_marks() == jobs.len() {
            return Err("The filter hides every marked job. Mark one here, or clear the filter.");
        }
        if jobs.is_empty() && !self.is_search() {
            return Ok(self.scope.clone());
        } else if jobs.is_empty() {
            let selected = self.selected().ok_or("There is no job to act on.")?;
            jobs.push(&selected.brief.id);
        }
        self.scope
            .only(&jobs)
            .ok_or("The marked jobs must be of one queue, and in one state.")
    }

    fn count(&self) -> String {
        let (count, matching) = (self.rows.len() as u64, self.scope.matching());
        let jobs = match (self.is_search(), count) {
            (true, 1) => "1 match".into(),
            (true, _) => format!("{} matches", number(count)),
            (false, _) => counted(count, "job"),
        };
        match &self.scan {
            Load::Done(read) if self.found.is_none() && self.is_search() => {
                format!("{jobs}{matching} among {}", counted(read.total, "job"))
            }
            Load::Done(_) if self.found.is_none() => format!("{jobs}{matching}"),
            _ if self.rows.len() >= MOST_ROWS => {
                format!("The first {jobs}{matching}; a filter finds others")
            }
            scan if self.wants_more() => format!(
                "{jobs}{matching} so far {}",
                widgets::gauge(&scan.progress())
            ),
            _ => format!("The first {jobs}{matching}; more are read as you scroll"),
        }
    }

    fn summarise(&self, page: &mut TextPage) {
        if let Load::Failed(why) = &self.scan {
            return widgets::error(page, why);
        }
        let mut text = self.count();
        if !self.marked.is_empty() {
            text += &format!(", {} marked", number(self.marked.len() as u64));
        }
        if let hidden @ 1.. = self.hidden_marks() {
            text += &format!(" ({} not shown)", number(hidden as u64));
        }
        page.marked("", theme::DIM, &text, 2);
        if let Some(read) = self.scan.done().filter(|_| self.found.is_none()) {
            if self.is_search() && self.rows.is_empty() {
                page.text(find::PROVES_NOTHING);
            }
            read.problems(page);
        }
        if self.is_stale {
            page.caution("This list is from before the run. Press s to scan again.");
        }
        page.blank();
    }

    fn draw_table(&mut self, area: Rect, buffer: &mut Buffer) {
        let is_search = self.is_search();
        let (is_everywhere, is_mixed) = (self.scope.name.is_none(), self.scope.states.len() > 1);
        let has_failed = self
            .scope
            .states
            .iter()
            .all(|state| State::FAILING.contains(state));
        let columns = [
            Column::name("QUEUE").spare(1),
            Column::fixed("STATE").spare(1),
            Column::name("ID"),
            Column::name("TYPE").spare(4),
            Column::fixed(if has_failed { "FAILED" } else { "SINCE" }).spare(5),
            Column::figure("TRIES").spare(3),
            Column::figure("DUE IN").spare(2),
            Column::prose("ERROR").spare(1),
            Column::prose("PAYLOAD"),
        ];
        let now = time::now();
        let row = |Listed { brief, .. }: &Listed| {
            let state = brief.id.state.filter(|_| is_mixed);
            let state_style = state.map_or(theme::PLAIN, theme::of_state);
            let since = brief.time.filter(|_| !is_search).map(time::local_in_year);
            let failure = if is_search { &brief.failure } else { "" };
            let due = match brief.due_at {
                Some(due) if due > now => time::rough((due - now).max(1_000)),
                Some(_) => "now".into(),
                None => String::new(),
            };
            let cells = vec![
                span(if is_everywhere { &brief.queue } else { "" }, theme::STRONG),
                span(state.map_or("", State::as_str), state_style),
                span(&brief.label, theme::PLAIN),
                span(if is_everywhere { &brief.kind } else { "" }, theme::PLAIN),
                span(since.unwrap_or_default(), theme::FAINT),
                span(brief.tries.map(number).unwrap_or_default(), theme::PLAIN),
                span(due, theme::PLAIN.magenta()),
                span(failure, theme::PLAIN.red()),
                span(&brief.payload, theme::PLAIN),
            ];
            let is_marked = self.marked.contains(&brief.id);
            Row { cells, is_marked }
        };
        self.cursor.draw(area, buffer, &columns, &self.rows, row);
    }
}

impl View for Jobs {
    fn title(&self) -> String {
        if self.is_search() {
            format!("Find “{}”", self.title)
        } else {
            self.title.clone()
        }
    }

    fn hints(&self) -> Vec<Hint> {
        let mut hints = vec![hint("Enter", "open"), hint("Space", "mark")];
        let is_whole_group = self.marked.is_empty() && !self.is_search();
        let states = match self
            .marked
            .first()
            .or(self.selected().map(|row| &row.brief.id))
        {
            Some(job) if !is_whole_group => Vec::from_iter(job.state),
            _ => self.scope.states.clone(),
        };
        for mut action in Scope::hints(&states) {
            action.does = match action.does {
                "re-drive" if is_whole_group => "re-drive all",
                "run now" if is_whole_group => "run all now",
                "purge" if is_whole_group => "purge all",
                "move" if is_whole_group => "move all",
                does => does,
            };
            hints.push(action);
        }
        hints.push(hint("/", "filter"));
        hints.extend((states == [State::Dead]).then(|| writing("e", "edit")));
        hints.extend([
            hint("x", "export"),
            hint("v", "secrets"),
            hint("s", "scan again"),
            hint("Esc", "back"),
        ]);
        hints
    }

    fn is_busy(&self) -> bool {
        matches!(self.scan, Load::Wanted) || self.wants_more() || self.preview.is_busy()
    }

    fn hear(&mut self, news: News) {
        let has_failed = match &self.scan {
            Load::Done(read) => !read.ending.errors.is_empty(),
            scan => !scan.is_busy(),
        };
        if news == News::Written {
            self.is_stale = true;
            self.marked.clear();
        }
        if self.size <= SMALL_QUEUE && (news == News::Written || has_failed) {
            self.read_again(self.scope.clone());
        }
    }

    fn tick(&mut self, context: &mut Context) -> Step {
        self.size = self.size.max(self.scan.progress().expected);
        self.scan.advance(|| {
            let (task, found) = scan(&context.site, &self.scope);
            self.found = Some(found);
            task
        });
        while self.wants_more()
            && let Some(found) = &self.found
        {
            match found.try_recv() {
                Ok(row) => self.rows.push(row),
                Err(mpsc::TryRecvError::Disconnected) if !self.scan.is_busy() => self.found = None,
                Err(_) => break,
            }
        }
        self.preview.tick(&context.site);
        Step::Stay
    }

    fn press(&mut self, key: KeyCode, context: &mut Context) -> Step {
        self.cursor.press(key, self.rows.len());
        let selected = self
            .selected()
            .and_then(|row| Some((row, self.scope.only(&[&row.brief.id])?)));
        match (key, selected) {
            (KeyCode::Esc, _) => return Step::Back,
            (KeyCode::Char('s'), _) => self.read_again(self.scope.clone()),
            (KeyCode::Char('/'), _) => return self.scope.ask_filter(),
            (KeyCode::Enter, Some((row, scope))) => {
                return Step::open(JobView::new(&row.brief, scope, row.sheet.clone()));
            }
            (KeyCode::Char('e'), Some((_, scope))) => return scope.act(key, context),
            (KeyCode::Char(' '), Some((row, _))) => {
                let job = row.brief.id.clone();
                if !self.marked.remove(&job) {
                    self.marked.insert(job);
                }
                self.cursor.press(KeyCode::Down, self.rows.len());
            }
            (KeyCode::Char('r' | 'p' | 'm' | 'x'), _) => {
                return self
                    .chosen()
                    .map_or_else(Step::say, |scope| scope.act(key, context));
            }
            _ => {}
        }
        Step::Stay
    }

    fn answered(&mut self, filter: String) {
        if let Ok(scope) = self.scope.filtered(&filter) {
            self.read_again(scope);
        }
    }

    fn draw(&mut self, mut area: Rect, buffer: &mut Buffer, context: &Context) {
        // Matches have many columns, and are most often few.
        let below = self
            .is_search()
            .then(|| panes::below(&mut area, self.rows.len() + 8));
        let preview = below.flatten().or_else(|| panes::split(&mut area));
        if let Some(room) = preview {
            match self.rows.get(self.cursor.at) {
                Some(Listed { brief, sheet }) => {
                    self.preview
                        .draw(room, buffer, "Job", &brief.id, || match sheet {
                            Some(sheet) => Source::Kept(Arc::clone(sheet)),
                            None => Source::Server(Scope::of_job(&brief.id).into()),
                        })
                }
                None => drop(panes::preview(room, buffer, "Job")),
            }
        }
        let mut list = panes::focused(area, buffer, &context.path);
        widgets::top(&mut list, buffer, |page| self.summarise(page));
        if let Some(row) = self
            .selected()
            .filter(|_| preview.is_none() && self.is_search())
        {
            let mut foot = widgets::foot(&mut list, buffer, 3);
            let mut lines = row.brief.heading();
            lines.push(span(&row.brief.failure, theme::PLAIN.red()).into());
            widgets::top_lines(&mut foot, buffer, &lines);
        }
        self.draw_table(list, buffer);
        if self.is_search() {
            widgets::take_top(&mut list, 1);
            for room in preview
                .map(|pane| pane.inner(Margin::new(1, 1)))
                .into_iter()
                .chain([list])
            {
                widgets::highlight(room, buffer, &self.title);
            }
        }
    }
}

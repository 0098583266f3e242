//! An action under way, and then its result.

use crossterm::event::KeyCode;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::Plan;
use crate::console::action::{Action, Prepared};
use crate::console::task::{Load, Site, Task};
use crate::console::view::{Context, Hint, LogEntry, News, Step, View, hint, writing};
use crate::console::widgets::{self, Scroll};
use crate::engine::{self, Agreement, Report};
use crate::ops::{Client, journal};
use crate::output::Ending;
use crate::output::text::{TextPage, transfer};
use crate::output::wording::Worded;
use crate::store::Writer;
use crate::words::{counted, number};

/// The exit code that the journal gets for a run that was stopped, as if by Ctrl-C.
const INTERRUPTED: u8 = 130;

pub(super) struct Run {
    action: Action,
    run: Load<(Report, Ending)>,
    scroll: Scroll,
}

fn execute(
    prepared: Prepared,
    agreed: Agreement,
    site: &Site,
    client: Client,
) -> anyhow::Result<(Report, Ending)> {
    let (writer, agreed) = (Writer::new(site.connect()?, None), Some(agreed));
    let exit_code = |report: &Report| {
        if report.cancelled {
            INTERRUPTED
        } else {
            Ending::of_run(report).exit_code
        }
    };
    let report = match &prepared.heading {
        Some(heading) => journal::recorded(
            &*prepared.operation,
            heading,
            &writer,
            agreed,
            client,
            exit_code,
        ),
        None => prepared.operation.execute(&writer, agreed, client),
    };
    let ending = Ending::of_run(&report);
    Ok((report, ending))
}

fn outcome(action: &Action, report: &Report) -> String {
    let mut text = match action {
        Action::Pause(queue) | Action::Resume(queue) if report.has_work() => queue.to_string(),
        _ => format!("{} done", counted(report.moved() + report.resumed, "entry")),
    };
    if report.skipped() > 0 {
        text += &format!(", {} skipped", number(report.skipped()));
    }
    if !report.errors.is_empty() {
        text += ", and then it failed";
    } else if report.cancelled || report.halted.is_some() {
        text += ", and then it was stopped";
    }
    for archive in &report.archives {
        text += &format!("; archive {}", archive.display());
    }
    text
}

/// The action that takes a run back, if it was a purge into an archive.
fn undoing(report: &Report) -> Option<Action> {
    let has_purged = report.count(|flow| flow.action == engine::Action::Purged) > 0;
    report
        .archives
        .first()
        .filter(|_| has_purged)
        .cloned()
        .map(Action::Restore)
}

impl Run {
    fn undo(&self) -> Option<Action> {
        undoing(&self.run.done()?.0)
    }

    pub(super) fn start(
        action: Action,
        prepared: Prepared,
        agreed: Agreement,
        context: &Context,
    ) -> Self {
        let task = Task::start(&context.site, move |site, client| {
            execute(prepared, agreed, site, client)
        });
        Self {
            action,
            run: Load::Running(task),
            scroll: Scroll::from_end(),
        }
    }

    fn record(&self, report: &Report, context: &mut Context) {
        context.log.push(LogEntry {
            command: self.action.typed(context),
            outcome: format!("{}: {}", self.action.name(), outcome(&self.action, report)),
        });
        if self.action.writes() {
            context.news.push(News::Written);
        }
    }
}

fn show_progress(page: &mut TextPage, task: &Task<(Report, Ending)>) {
    let progress = task.progress();
    page.blank();
    page.text(format!("{} read", widgets::gauge(&progress)));
    page.strong(format!(
        "{} done, {} skipped",
        number(progress.done),
        number(progress.skipped)
    ));
    if task.is_stopping() {
        page.caution("Stopping, as soon as the current batch is finished…");
    } else if let Some(wait) = &progress.waiting {
        page.text(wait.worded());
    }
}

impl View for Run {
    fn title(&self) -> String {
        let name = self.action.name();
        if self.is_writing() {
            format!("{name} under way")
        } else {
            format!("{name} result")
        }
    }

    fn is_dialog(&self) -> bool {
        true
    }

    fn hints(&self) -> Vec<Hint> {
        if self.is_writing() {
            vec![hint("Esc", "stop"), hint("q", "stop and quit")]
        } else {
            let mut hints = vec![hint("Esc", "back")];
            hints.extend(self.undo().map(|_| writing("u", "undo")));
            hints.push(hint("↑↓", "scroll"));
            hints
        }
    }

    fn is_busy(&self) -> bool {
        self.run.is_busy()
    }

    fn is_writing(&self) -> bool {
        self.run.is_busy()
    }

    fn tick(&mut self, context: &mut Context) -> Step {
        if self.run.settle()
            && let Some((report, _)) = self.run.done()
        {
            self.record(report, context);
        }
        Step::Stay
    }

    fn press(&mut self, key: KeyCode, _: &mut Context) -> Step {
        self.scroll.press(key);
        match (key, &self.run) {
            (KeyCode::Esc, Load::Running(task)) => task.stop(),
            (_, Load::Running(_)) => {}
            (KeyCode::Esc | KeyCode::Enter, _) => return Step::Back,
            (KeyCode::Char('u'), _) if let Some(undo) = self.undo() => {
                return Step::replace(Plan::new(undo));
            }
            _ => {}
        }
        Step::Stay
    }

    fn close(&mut self, context: &mut Context) {
        if let Load::Running(task) = &mut self.run {
            task.stop();
            if let Ok((report, _)) = task.wait() {
                self.record(&report, context);
            }
        }
    }

    fn draw(&mut self, mut area: Rect, buffer: &mut Buffer, context: &Context) {
        match &self.run {
            Load::Running(task) => {
                widgets::top(&mut area, buffer, |page| show_progress(page, task))
            }
            Load::Done((report, ending)) => self.scroll.draw(area, buffer, |page| {
                transfer::render(page, report, &context.flags());
                widgets::problems(page, ending, usize::MAX);
                if undoing(report).is_some() {
                    page.strong("Press u to undo this, now or later from the history.");
                }
                if report.cancelled && self.action.writes() {
                    transfer::interrupted(page, transfer::RERUN_IS_SAFE);
                } else if report.cancelled {
                    transfer::interrupted(page, "The file holds only some of the entries");
                }
            }),
            Load::Failed(why) => widgets::top(&mut area, buffer, |page| {
                widgets::error(page, why);
                page.text("Nothing was written.");
            }),
            Load::Wanted => {}
        }
    }
}

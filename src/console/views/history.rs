//! The journal: who wrote what, and when. A purge can be undone from here.

use std::path::Path;

use anyhow::Context as _;
use crossterm::event::KeyCode;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::text::TextView;
use crate::console::action::Action;
use crate::console::task::{Load, Task};
use crate::console::theme;
use crate::console::view::{Context, Hint, News, Step, View, hint, writing};
use crate::console::widgets::{self, Column, Cursor, panes, span};
use crate::journal::{Record, SWITCHED_OFF};
use crate::ops::journal;
use crate::output::Ending;
use crate::output::text::{TextPage, history};
use crate::time;
use crate::words::{counted, number};

/// The newest run comes first.
#[derive(Default)]
pub(in crate::console) struct History {
    journal: Load<(Vec<Record>, Ending)>,
    cursor: Cursor,
}

fn describe(page: &mut TextPage, run: &Record) {
    history::render(page, std::slice::from_ref(run), 0);
}

fn result(run: &Record) -> ratatui::text::Span<'static> {
    match run.exit_code {
        None => span("unfinished", theme::PLAIN.yellow()),
        Some(0) => span("done", theme::PLAIN.green()),
        Some(1) => span("skipped some", theme::PLAIN.yellow()),
        Some(2 | 128..) => span("stopped", theme::PLAIN.yellow()),
        Some(_) => span("failed", theme::PLAIN.red()),
    }
}

/// The archive whose restore undoes a run, or why none does. `later` are the runs since.
fn undoing<'a>(run: &'a Record, later: &[Record], server: &str) -> Result<&'a Path, String> {
    let Some(archive) = run
        .archive
        .as_deref()
        .map(Path::new)
        .filter(|_| run.command == "purge")
    else {
        return Err("Only a purge into an archive can be undone.".into());
    };
    if run.server != server {
        return Err(format!(
            "That purge was on {}, and this is {server}.",
            run.server
        ));
    }
    let is_its_restore = |other: &&Record| {
        let file = other
            .selection
            .as_deref()
            .map(Path::new)
            .and_then(Path::file_name);
        other.command == "restore"
            && other.server == server
            && other.exit_code == Some(0)
            && file == archive.file_name()
    };
    match later.iter().find(is_its_restore) {
        Some(restore) => Err(format!("{} has undone that purge already.", restore.user)),
        None => Ok(archive),
    }
}

impl History {
    fn runs(&self) -> &[Record] {
        self.journal.done().map_or(&[], |(runs, _)| runs)
    }
}

impl View for History {
    fn title(&self) -> String {
        "History".into()
    }

    fn hints(&self) -> Vec<Hint> {
        let selected = self.runs().get(self.cursor.at);
        let mut hints = Vec::from_iter(selected.map(|_| hint("Enter", "open")));
        hints.extend(
            selected
                .filter(|run| run.command == "purge")
                .map(|_| writing("u", "undo")),
        );
        hints.extend([hint("s", "read again"), hint("Esc", "back")]);
        hints
    }

    fn is_busy(&self) -> bool {
        self.journal.is_busy()
    }

    fn hear(&mut self, _: News) {
        *self = Self::default();
    }

    fn tick(&mut self, context: &mut Context) -> Step {
        self.journal.advance(|| {
            let file = context.journal.clone();
            Task::start(&context.site, move |site, client| {
                let (runs, warning) = match &client.policy.journal {
                    Some(key) => site.read(|reader| journal::read_shared(reader, key))??,
                    None => journal::read_file(&file.context(SWITCHED_OFF)?)?,
                };
                Ok((runs, Ending::new(&[], warning.as_slice())))
            })
        });
        Step::Stay
    }

    fn press(&mut self, key: KeyCode, context: &mut Context) -> Step {
        self.cursor.press(key, self.runs().len());
        match (key, self.runs().get(self.cursor.at)) {
            (KeyCode::Esc, _) => return Step::Back,
            (KeyCode::Enter, Some(run)) => {
                let (title, run) = (&run.command, run.clone());
                return Step::open(TextView::new(title, move |page, _| describe(page, &run)));
            }
            (KeyCode::Char('u'), Some(run)) => {
                let later = &self.runs()[..self.cursor.at];
                return match undoing(run, later, &context.site.endpoint.place()) {
                    Ok(archive) => context.plan(Action::Restore(archive.into())),
                    Err(why) => Step::Say(why),
                };
            }
            (KeyCode::Char('s'), _) => *self = Self::default(),
            _ => {}
        }
        Step::Stay
    }

    fn draw(&mut self, mut area: Rect, buffer: &mut Buffer, context: &Context) {
        let runs = self.journal.done().map_or(&[][..], |(runs, _)| runs);
        if let Some(run) = runs.get(self.cursor.at)
            && let Some(room) = panes::split(&mut area)
        {
            let mut room = panes::preview(room, buffer, "Run");
            let lines = widgets::lines(room, |page| describe(page, run));
            widgets::top_lines(&mut room, buffer, lines.get(1..).unwrap_or_default());
        }
        let mut list = panes::focused(area, buffer, &context.path);
        widgets::top(&mut list, buffer, |page| {
            match &self.journal {
                Load::Done((_, ending)) => {
                    let whose = if context.site.policy.journal.is_some() {
                        "the team's"
                    } else {
                        "your own"
                    };
                    page.aside(format!(
                        "{} in {whose} journal",
                        counted(runs.len() as u64, "run")
                    ));
                    widgets::problems(page, ending, 1);
                }
                Load::Failed(why) => widgets::error(page, why),
                _ => page.aside("Reading…"),
            }
            page.blank();
        });
        let columns = [
            Column::fixed("WHEN"),
            Column::name("WHO").spare(2),
            Column::fixed("COMMAND"),
            Column::name("ON"),
            Column::figure("JOBS"),
            Column::fixed("RESULT"),
            Column::name("OTHER SERVER").spare(1),
        ];
        let server = context.site.endpoint.place();
        self.cursor.draw(list, buffer, &columns, runs, |run| {
            let at = time::parse_timestamp(&run.at).map_or(run.at.clone(), time::local_in_year);
            let is_elsewhere = run.server != server;
            let other_server = if is_elsewhere { &run.server } else { "" };
            let cells = vec![
                span(at, theme::FAINT),
                span(&run.user, theme::PLAIN),
                span(crate::words::clipped(&run.command, 20), theme::STRONG),
                span(run.key.as_deref().unwrap_or_default(), theme::PLAIN),
                span(run.moved.map_or("-".into(), number), theme::PLAIN),
                result(run),
                span(other_server, theme::PLAIN.magenta()),
            ];
            cells.into()
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(command: &str, server: &str) -> Record {
        Record {
            command: command.into(),
            server: server.into(),
            archive: Some("/home/a/junk.jsonl".into()),
            selection: Some("junk.jsonl".into()),
            exit_code: Some(0),
            ..Record::default()
        }
    }

    #[test]
    fn only_a_purge_of_this_server_is_undone_and_only_once() {
        let purge = run("purge", "here");
        assert_eq!(
            undoing(&purge, &[run("restore", "there")], "here"),
            Ok(Path::new("/home/a/junk.jsonl"))
        );
        assert!(undoing(&purge, &[], "there").is_err());
        assert!(undoing(&purge, &[run("restore", "here")], "here").is_err());
        assert!(undoing(&run("redrive", "here"), &[], "here").is_err());
    }
}

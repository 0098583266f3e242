//! One job, laid out for reading: its error and its payload come first.

mod json;
mod stack;
mod view;

use std::ops::ControlFlow;
use std::sync::Arc;

use ratatui::layout::Rect;
use ratatui::text::Line;

pub(super) use view::SheetView;

use super::scope::Scope;
use super::task::{Site, Task};
use super::theme;
use super::widgets::{self, Lines, span};
use crate::model::{Name, State};
use crate::ops::triage::{Follow, Found};
use crate::output::text::{entry, find};
use crate::select::Causes;
use crate::time;
use crate::words::{bytes, clipped, counted};

/// How many characters of each text a row of a table keeps.
const BRIEF_CHARS: usize = 160;
/// How many bytes of each part of a job are kept, so that even a huge one is laid out at once.
const PART_BYTES: usize = 64 << 10;
const BINARY_BYTES: usize = 16 << 10;
/// What stands for the lines of a part that are not laid out.
const MORE_LINES: &str = "… and more lines; x exports all of it";
const LABEL: usize = 12;

/// What tells one job from all others, and how a command names it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct JobId {
    pub name: Name,
    pub state: Option<State>,
    pub id: String,
}

/// What a table shows of a job.
#[derive(Clone)]
pub(super) struct Brief {
    pub id: JobId,
    /// The id that its application knows it by.
    pub label: String,
    pub queue: String,
    pub kind: String,
    pub tries: Option<u64>,
    pub time: Option<i64>,
    pub due_at: Option<i64>,
    pub failure: String,
    pub payload: String,
}

/// The start of a text, and the size of the whole.
struct Part(String, usize);

pub(super) struct Sheet {
    pub brief: Brief,
    failure: Option<String>,
    payload: Option<Part>,
    binary: Option<(Vec<u8>, usize)>,
    details: Vec<(&'static str, String)>,
    traces: Vec<(&'static str, Part)>,
    documents: Vec<(&'static str, Part)>,
}

impl Brief {
    /// Its type and its queue, and then how it stands.
    pub(super) fn heading(&self) -> Lines {
        let style = self.id.state.map_or(theme::PLAIN, theme::of_state);
        let state = self.id.state.map_or("entry", State::as_str);
        let kind = if self.kind.is_empty() {
            "A job"
        } else {
            &self.kind
        };
        let mut facts = String::new();
        if let Some(tries) = self.tries {
            facts += &format!(", {}", counted(tries, "try"));
        }
        if let Some(due) = self.due_at {
            facts += &format!(", {}", find::next_run(due));
        }
        vec![
            Line::from_iter([
                span(kind, theme::STRONG),
                span(" in ", theme::FAINT),
                span(&self.queue, theme::STRONG),
            ]),
            Line::from_iter([span(state, style.bold()), span(facts, theme::PLAIN)]),
        ]
    }
}

impl Part {
    fn of(text: &str) -> Self {
        Self(
            text[..text.floor_char_boundary(PART_BYTES)].to_owned(),
            text.len(),
        )
    }
}

fn heading(lines: &mut Lines, title: &str) {
    lines.extend((!lines.is_empty()).then(Line::default));
    lines.push(span(title, theme::STRONG).into());
}

fn note_cut(lines: &mut Lines, kept: usize, whole: usize) {
    if kept < whole {
        let [kept, whole] = [kept, whole].map(|size| bytes(size as u64));
        let note = format!("… the first {kept} of {whole}; x exports all of it");
        lines.push(span(note, theme::PLAIN.yellow()).into());
    }
}

impl Sheet {
    pub(super) fn of(found: &Found) -> Self {
        let (job, letter) = (found.document(), &found.letter);
        let failure = Causes::failure(job.exception, job.error).or(letter.reason.clone());
        let payload = job.payload.as_deref().map(|payload| payload.get());
        let brief = |text: Option<&str>| clipped(text.unwrap_or_default(), BRIEF_CHARS);
        let (key, cause) = (job.dlq.to_string(), job.cause.to_string());
        let [enqueued, failed, due] =
            [letter.enqueued_at, letter.failed_at, letter.due_at].map(|at| at.map(time::local));
        let mut details = Vec::new();
        for (label, text) in [
            ("id", Some(job.id.as_str())),
            ("message id", job.message_id.filter(|id| *id != job.id)),
            ("trace id", job.trace_id),
            ("enqueued", enqueued.as_deref()),
            ("failed", failed.as_deref()),
            ("due", due.as_deref()),
            ("reason", job.reason),
            (
                "source",
                job.source.filter(|&source| Some(source) != job.queue),
            ),
            ("handler", job.handler),
            ("key", Some(&key)),
            ("format", Some(job.format)),
            ("cause", Some(&cause)),
            ("poison", job.poison.then_some("yes")),
        ] {
            details.extend(text.map(|text| (label, clipped(text, 1_000))));
        }
        let is_shown = |error: &&str| {
            [failure.as_deref(), job.stack]
                .iter()
                .flatten()
                .any(|text| text.contains(error.trim()))
        };
        let mut traces = Vec::new();
        for (title, text) in [
            ("Error in full", job.error.filter(|error| !is_shown(error))),
            ("Stack", job.stack),
        ] {
            traces.extend(text.map(|text| (title, Part::of(text))));
        }
        let mut documents = Vec::new();
        for (title, document) in [("Headers", &job.headers), ("Metadata", &job.metadata)] {
            let text = document
                .as_deref()
                .map(|json| json.get())
                .filter(|text| *text != "{}");
            documents.extend(text.map(|text| (title, Part::of(text))));
        }
        let failure = match (&job.problem, failure) {
            (Some(problem), Some(failure)) => Some(format!("{failure} ({problem})")),
            (problem, failure) => failure.or(problem.clone()),
        };
        Self {
            brief: Brief {
                id: JobId {
                    name: found.name.clone(),
                    state: letter.state,
                    id: job.id.clone(),
                },
                label: brief(job.message_id.or(Some(&job.id))),
                queue: brief(job.queue.or(Some(&key))),
                kind: brief(job.kind),
                tries: job
                    .attempts
                    .and_then(|count| count.try_into().ok())
                    .filter(|&count| count > 0),
                time: letter.time(),
                due_at: letter.due_at,
                failure: brief(failure.as_deref()),
                payload: brief(payload.or(job.problem.as_deref()).or(Some("(not text)"))),
            },
            failure: failure.map(|failure| clipped(&failure, 2_000)),
            payload: payload.map(Part::of),
            binary: job
                .raw
                .as_ref()
                .map(|raw| (raw[..raw.len().min(BINARY_BYTES)].to_vec(), raw.len())),
            details,
            traces,
            documents,
        }
    }

    /// Reads the first job of a scope.
    pub(super) fn read(site: &Site, scope: &Scope) -> Task<Option<Arc<Self>>> {
        let triage = scope.triage();
        Task::start(site, move |site, client| {
            let mut first = None;
            let mut keep = |found| {
                first = Some(Arc::new(Self::of(&found)));
                ControlFlow::Break(())
            };
            let mut report =
                site.read(|reader| triage.read(reader, client, Follow::Entries(&mut keep)))?;
            match report.errors.pop() {
                Some(error) if first.is_none() => Err(error.into()),
                _ => Ok(first),
            }
        })
    }

    /// About how many bytes of memory it takes.
    pub(super) fn size(&self) -> usize {
        let parts = self
            .traces
            .iter()
            .chain(&self.documents)
            .map(|(_, part)| part);
        let texts: usize = parts.chain(&self.payload).map(|part| part.0.len()).sum();
        2_000 + texts + self.binary.as_ref().map_or(0, |(bytes, _)| bytes.len())
    }

    /// The job's state, its error and its payload. No more than about `most` lines are worked out.
    fn front(&self, area: Rect, most: usize) -> Lines {
        let mut lines = self.brief.heading();
        if let Some(failure) = &self.failure {
            heading(&mut lines, "Error");
            lines.extend(widgets::lines(area, |page| {
                page.styled(0, theme::PLAIN.red(), failure)
            }));
        }
        if let Some(payload) = &self.payload {
            heading(&mut lines, "Payload");
            lines.extend(json::highlighted(&payload.0, area.width.into(), most));
            note_cut(&mut lines, payload.0.len(), payload.1);
        }
        if let Some((bytes, whole)) = &self.binary {
            heading(&mut lines, "Bytes");
            lines.extend(widgets::lines(area, |page| {
                entry::hex_dump(page, bytes, most)
            }));
            note_cut(&mut lines, bytes.len(), *whole);
        }
        lines
    }

    /// Adds all else that is known of it.
    fn add_back(&self, lines: &mut Lines, area: Rect, is_unfolded: bool, most: usize) {
        for (title, Part(text, whole)) in &self.traces {
            heading(lines, title);
            lines.extend(widgets::lines(area, |page| {
                stack::write(page, text, is_unfolded, most)
            }));
            note_cut(lines, text.len(), *whole);
        }
        heading(lines, "Details");
        lines.extend(widgets::lines(area, |page| {
            for (label, text) in &self.details {
                page.labelled(0, &format!("{label:LABEL$}"), text, most);
            }
        }));
        for (title, Part(text, whole)) in &self.documents {
            heading(lines, title);
            lines.extend(json::highlighted(text, area.width.into(), most));
            note_cut(lines, text.len(), *whole);
        }
    }
}

//! Records the runs that write, and reads them back. A journal that can't be written is only a warning.

use std::path::{Path, PathBuf};

use super::{Client, Operation};
use crate::engine::{Agreement, Event, Report, Sink};
use crate::journal::{self, Cause, Done, Record, Target};
use crate::model::{Error, Name, Result, Warning};
use crate::policy::Policy;
use crate::select::Causes;
use crate::store::{Reader, Scanner, Span, Stream, Write, Writer, new_token, redact};
use crate::time;
use crate::words::clipped;

/// The field of the shared journal's entries.
const FIELD: &str = "run";
/// How many of a run's causes, targets and actions are recorded.
const LISTED: usize = 20;
const LONGEST_TEXT: usize = 2_000;

/// What a front end knows of a run before it starts.
#[derive(Clone, Debug, Default)]
pub(crate) struct Heading {
    /// The journal's file, unless that is switched off.
    pub file: Option<PathBuf>,
    pub command: String,
    pub key: Option<Name>,
    pub selection: Option<String>,
    pub note: Option<String>,
}

/// Executes an operation, and records it. `exit_code` says how the front end rates the run.
pub(crate) fn recorded(
    operation: &dyn Operation,
    heading: &Heading,
    writer: &Writer,
    agreed: Option<Agreement>,
    client: Client,
    exit_code: impl FnOnce(&Report) -> u8,
) -> Report {
    let mut recorder = Recorder::new(heading, writer, client.policy, client.sink);
    // `enforce` works on no one key, and most of its passes are idle. Its record begins with its first write.
    if heading.key.is_some() {
        recorder.begin();
    }
    let mut report = operation.execute(
        writer,
        agreed,
        Client {
            sink: &mut recorder,
            ..client
        },
    );
    let warnings = recorder.finish(&report, exit_code(&report));
    report.warnings.extend(warnings);
    report
}

/// The record of one run. As a sink it passes events on, and begins the record at the first write.
struct Recorder<'a> {
    writer: &'a Writer,
    sink: &'a mut dyn Sink,
    file: Option<PathBuf>,
    shared: Option<&'a Name>,
    record: Record,
    has_begun: bool,
    warnings: Vec<Warning>,
}

fn harmless(text: &str) -> String {
    clipped(&redact(text), LONGEST_TEXT)
}

impl<'a> Recorder<'a> {
    fn new(
        heading: &Heading,
        writer: &'a Writer,
        policy: &'a Policy,
        sink: &'a mut dyn Sink,
    ) -> Self {
        let endpoint = writer.reader().endpoint();
        // Under sudo, the person is more use than `root`.
        let user = std::env::var("SUDO_USER")
            .ok()
            .or_else(|| whoami::username().ok());
        let record = Record {
            id: new_token().unwrap_or_default(),
            at: time::rfc3339(time::now()),
            user: user.unwrap_or_default(),
            host: whoami::hostname().unwrap_or_default(),
            server: endpoint.place(),
            profile: endpoint.profile.map(|profile| profile.name),
            command: heading.command.clone(),
            key: heading.key.as_ref().map(Name::to_string),
            selection: heading.selection.as_deref().map(harmless),
            note: heading.note.as_deref().map(harmless),
            ..Record::default()
        };
        Self {
            writer,
            sink,
            file: heading.file.clone(),
            shared: policy.journal.as_ref(),
            record,
            has_begun: false,
            warnings: Vec::new(),
        }
    }

    fn begin(&mut self) {
        if !std::mem::replace(&mut self.has_begun, true) {
            self.write();
        }
    }

    /// Completes the record, if it was begun, and returns what went wrong with the journal.
    fn finish(mut self, report: &Report, exit_code: u8) -> Vec<Warning> {
        if !self.has_begun {
            return Vec::new();
        }
        let record = &mut self.record;
        record.finished_at = Some(time::rfc3339(time::now()));
        (record.moved, record.skipped) = (Some(report.moved()), Some(report.skipped()));
        record.exit_code = Some(exit_code);
        record.rewritten = report.preview.rewritten.is_some() || report.preview.edited.is_some();
        let archive = report
            .archives
            .first()
            .and_then(|path| std::path::absolute(path).ok());
        record.archive = archive.map(|path| path.display().to_string());
        record.undo = report.undo.iter().map(ToString::to_string).collect();
        for (flow, &count) in report.flows.iter().take(LISTED) {
            record.actions.push(Done {
                action: flow.action.as_str().into(),
                count,
                key: flow.from.to_string(),
                to: flow.to.as_ref().map(Name::to_string),
            });
        }
        for (key, count) in report.targets().into_iter().take(LISTED) {
            record.targets.push(Target {
                key: key.to_string(),
                count,
            });
        }
        let mut causes: Vec<_> = report.causes.iter().collect();
        causes.sort_by_key(|(id, tally)| (std::cmp::Reverse(tally.count), **id));
        for (id, tally) in causes.into_iter().take(LISTED) {
            // The varying parts of an error often quote the payload.
            let error = tally
                .error
                .as_deref()
                .map(|error| Causes::discreet_pattern(&redact(error)));
            record.causes.push(Cause {
                id: id.to_string(),
                count: tally.count,
                kind: tally.kind.clone().filter(|_| error.is_none()),
                error,
                exception: tally.exception.clone(),
            });
        }
        self.write();
        self.warnings.dedup();
        self.warnings
    }

    fn write(&mut self) {
        let mut failures = Vec::new();
        if let Some(path) = &self.file
            && let Err(error) = journal::append(path, &self.record.to_line())
        {
            failures.push((path.display().to_string(), error.to_string()));
        }
        if let Some(key) = self.shared
            && let Err(error) = self.writer.commit(&Write::Log {
                key,
                field: FIELD,
                line: &self.record.for_sharing().to_line(),
            })
        {
            failures.push((key.to_string(), error.to_string()));
        }
        for (place, why) in failures {
            self.warnings.push(Warning::NotJournalled { place, why });
        }
    }
}

impl Sink for Recorder<'_> {
    fn send(&mut self, event: &Event) -> Result<()> {
        if matches!(event, Event::Writing) {
            self.begin();
        }
        self.sink.send(event)
    }

    fn wants_records(&self) -> bool {
        self.sink.wants_records()
    }
}

/// The recorded runs, newest first, and a warning if some records are damaged.
pub(crate) type History = (Vec<Record>, Option<Warning>);

pub(crate) fn read_file(path: &Path) -> Result<History> {
    let lines = journal::lines(path).map_err(|error| Error::JournalUnreadable {
        path: path.to_owned(),
        why: error.to_string(),
    })?;
    Ok(journal::runs(&path.display().to_string(), lines))
}

pub(crate) fn read_shared(reader: &Reader, key: &Name) -> Result<History> {
    let mut lines = Vec::new();
    if let Some(stream) = Stream::read(reader, key)? {
        Scanner::new(key, stream.info.extent(), Span::All).each(reader, |entry| {
            let line = entry.body.field(FIELD).unwrap_or_default();
            lines.push((format!("entry {}", entry.id()), line.to_vec()));
        })?;
    }
    Ok(journal::runs(&key.to_string(), lines))
}

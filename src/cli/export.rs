use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use super::flags::{Format, Output, TextOrJson};
use super::progress::Progress;
use super::request::Request;
use super::selection::{Queues, Select};
use super::session::Session;
use crate::archive::Place;
use crate::ops::export;
use crate::output::{CommandLine, json, text};

const EXAMPLES: &str = "\
Exit: 0 done, 1 some were skipped, 3 error.

Examples:
  redlq export orders.dlq --archive copy.jsonl
  redlq export payments --state retrying --archive backoff.jsonl
  redlq export orders.dlq --cause 3f9a01bc22 --archive timeouts.jsonl";

/// Copy jobs to an archive file (read-only)
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Export {
    #[command(flatten)]
    queues: Queues,
    /// The archive file
    #[arg(long_help = "The new file, for restore or triage --archive")]
    #[arg(long, value_name = "FILE")]
    archive: PathBuf,
    #[command(flatten)]
    select: Select,
    #[command(flatten)]
    pub output: Output<TextOrJson>,
}

impl Export {
    fn options(&self) -> Result<export::Export> {
        ensure!(
            self.archive.as_os_str() != "-",
            "an archive is a file, and can't go to standard output; give --archive a file's name"
        );
        let archive = Place::File(self.archive.clone());
        archive.check()?;
        Ok(export::Export {
            asked: self.queues.asked(),
            reading: self.select.reading(),
            selection: self.select.selection()?,
            archive,
        })
    }

    pub(super) fn request(&self) -> Request {
        let from = self.queues.described();
        let intent = format!("copy from {from} to {}", self.archive.display());
        Request::new("export", Some(&self.queues.key()), intent, self.options())
    }

    pub(super) fn run(&self, session: &Session) -> Result<u8> {
        let (options, policy, reader) = (self.options()?, session.policy()?, session.connect()?);
        let report = options.save(
            &reader,
            None,
            session.client(&policy, &mut Progress::new(&session.terminal, Format::Text)),
        );
        let context = CommandLine::reaching(&policy, &reader.endpoint());
        let mut ending = session.ending(&report);
        ending.warnings.extend(self.select.hints());
        if report.selected() == 0 && report.errors.is_empty() {
            ending
                .warnings
                .push("no entry is selected, so no file was written".into());
        } else if report.cancelled || (!report.errors.is_empty() && !report.archives.is_empty()) {
            ending.warnings.push(
                "the export did not finish, so the file holds only some of the entries".into(),
            );
        }
        let result = if self.output.format() == Format::Json {
            json::transfer::render(&report, Some(&self.queues.key()), &ending)
        } else {
            let mut page = session.page(&reader);
            text::transfer::render(&mut page, &report, &context);
            session.terminal.for_stdout(page)
        };
        Ok(session.terminal.finish(&result, &ending))
    }
}

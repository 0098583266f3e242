use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;

use super::consent::Safety;
use super::flags::{Output, WithRecords};
use super::places;
use super::request::Request;
use super::selection::{Queues, Select};
use super::session::Session;
use crate::archive::Place;
use crate::ops::purge;
use crate::output::CommandLine;

const EXAMPLES: &str = "\
Exit: 0 done, 1 some entries were skipped, 3 error.

Examples:
  redlq purge orders.dlq --cause 3f9a01bc22
  redlq purge mail --state waiting --type SpamJob
  redlq purge orders:dlq --older-than 30d --archive old.jsonl --yes
  redlq purge orders:dlq --all --dry-run";

#[derive(Args)]
pub(super) struct ArchiveFlags {
    /// The archive file
    #[arg(long_help = "Save each original to this new file before it leaves its queue")]
    #[arg(long, value_name = "FILE", help_heading = "Safety")]
    archive: Option<PathBuf>,
    /// Save nothing, even where the originals are saved by default
    #[arg(long, conflicts_with = "archive", help_heading = "Safety")]
    no_archive: bool,
}

impl ArchiveFlags {
    /// The file that was asked for, if any.
    pub(super) fn named(&self) -> Result<Option<Place>> {
        let Some(path) = &self.archive else {
            return Ok(None);
        };
        let place = Place::File(path.clone());
        place.check()?;
        Ok(Some(place))
    }

    /// For work that needs an archive only where there is a doubt.
    pub(super) fn named_or_copies(&self) -> Result<Option<Place>> {
        let copies = (!self.no_archive).then(|| Place::Copies(places::copies()));
        Ok(self.named()?.or(copies))
    }

    /// For work that can't be undone without an archive.
    pub(super) fn named_or_default(&self) -> Result<Option<Place>> {
        let default = (!self.no_archive).then(|| Place::Folder(PathBuf::new()));
        Ok(self.named()?.or(default))
    }
}

/// Delete jobs, saving them to an archive file first
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Purge {
    #[command(flatten)]
    queues: Queues,
    /// Delete every entry
    #[arg(long_help = "Delete every entry; without it, a selection is required")]
    #[arg(long)]
    all: bool,
    /// Also take entries that the DLQ's own consumer groups have not finished
    #[arg(long)]
    take_unread: bool,
    /// Purge a long live list quickly, though the jobs that stay then go behind those that arrive meanwhile
    #[arg(long)]
    reorder: bool,
    #[command(flatten)]
    archive: ArchiveFlags,
    #[command(flatten)]
    safety: Safety,
    #[command(flatten)]
    select: Select,
    #[command(flatten)]
    output: Output<WithRecords>,
}

impl Purge {
    fn options(&self) -> Result<purge::Purge> {
        let selection = self.select.selection()?;
        match (self.all, selection.is_everything()) {
            (false, true) => bail!(
                "nothing is selected; say what to purge, like --cause ID or --older-than 30d, or give --all"
            ),
            (true, false) => bail!("--all and a selection contradict each other; give one of them"),
            _ => {}
        }
        Ok(purge::Purge {
            asked: self.queues.asked(),
            reading: self.select.reading(),
            selection,
            take_unread: self.take_unread,
            reorder: self.reorder,
            archive: self.archive.named_or_default()?,
        })
    }

    pub(super) fn request(&self) -> Request {
        let which = if self.all {
            "all"
        } else {
            "the selected entries"
        };
        let caveat = if self.archive.no_archive {
            "With --no-archive, this can't be undone."
        } else {
            "Each is saved to an archive file first."
        };
        let intent = format!("purge {which} of {}", self.queues.described());
        let mut request = Request::new("purge", Some(&self.queues.key()), intent, self.options());
        request.caveat = Some(caveat.into());
        let all = CommandLine::new(if self.all { "--all" } else { "" });
        request.selecting(&self.queues, &self.select, &all)
    }

    pub(super) fn run(&self, session: &Session) -> u8 {
        let writing = self
            .safety
            .writing(session, self.output.format(), self.request());
        let mut finished = writing.perform();
        finished.ending.warnings.extend(self.select.hints());
        writing.print(&finished)
    }
}

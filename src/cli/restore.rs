use std::path::PathBuf;

use clap::Args;

use super::consent::{Safety, Writing};
use super::flags::{self, Output, TextOrJson};
use super::session::Session;
use crate::model::Name;
use crate::transfer::restore::{self, Checked};

const EXAMPLES: &str = "\
Examples:
  redlq restore old.jsonl
  redlq restore old.jsonl --to orders:review --yes";

/// Put the entries of an archive file back into their DLQ
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Restore {
    /// An archive written by purge, redrive or enforce
    file: PathBuf,
    /// Append to this key instead of the one that the entries came from
    #[arg(long, value_name = "KEY", value_parser = flags::name())]
    to: Option<Name>,
    #[command(flatten)]
    safety: Safety,
    #[command(flatten)]
    output: Output<TextOrJson>,
}

impl Restore {
    pub(super) fn run(&self, session: &Session) -> u8 {
        let archive = Checked::read(&self.file);
        let key = self.to.clone().or_else(|| archive.as_ref().ok()?.contents.keys.keys().next().cloned());
        let writing = Writing {
            session,
            safety: &self.safety,
            format: self.output.format(),
            intent: format!(
                "restore {}{}",
                self.file.display(),
                key.as_ref().map(|key| format!(" to {key}")).unwrap_or_default()
            ),
            dlq: key.as_ref(),
            bounded: false,
            repeats: false,
            caveat: None,
        };
        let finished =
            writing.perform(archive, |run, archive, _, _| restore::restore(run, archive, self.to.as_ref()));
        writing.print(&finished, key.as_ref(), finished.report.exit_code())
    }
}

use std::path::PathBuf;

use clap::Args;

use super::consent::Safety;
use super::flags::{self, Output, TextOrJson};
use super::request::Request;
use super::session::Session;
use crate::archive::Archive;
use crate::cancel::Cancel;
use crate::model::Name;
use crate::ops::restore;
use crate::words::{counted, listed};

const EXAMPLES: &str = "\
Exit: 0 done, 1 some jobs were skipped, 3 error.

Examples:
  redlq restore old.jsonl
  redlq restore old.jsonl --to orders:review --yes";

/// Put an archive's jobs back in the state that they had, each once
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Restore {
    /// An archive written by export, purge, redrive or enforce
    file: PathBuf,
    /// Send them to this key instead
    #[arg(long_help = "Append to this key instead of the one that the entries came from")]
    #[arg(long, value_name = "KEY", value_parser = flags::name())]
    to: Option<Name>,
    /// Append every entry, even those that the DLQ already holds or has no room for, and live jobs that may have run
    #[arg(long)]
    again: bool,
    #[command(flatten)]
    safety: Safety,
    #[command(flatten)]
    output: Output<TextOrJson>,
}

impl Restore {
    pub(super) fn request(&self, cancel: &Cancel) -> Request {
        let archive = Archive::read(&self.file, cancel).map_err(anyhow::Error::from);
        let contents = archive.as_ref().ok().map(|archive| &archive.contents);
        let keys: Vec<_> = match &self.to {
            Some(to) => vec![to.clone()],
            None => contents
                .iter()
                .flat_map(|contents| contents.keys.keys().cloned())
                .collect(),
        };
        let count = counted(contents.map_or(0, |contents| contents.count), "entry");
        let mut intent = format!("restore {count} from {}", self.file.display());
        if !keys.is_empty() {
            intent += &format!(" to {}", listed(&keys));
        }
        let restore = archive.map(|archive| restore::Restore {
            archive,
            to: self.to.clone(),
            again: self.again,
        });
        let mut request = Request::new("restore", keys.first(), intent, restore);
        request.is_on_dlq = keys.len() == 1;
        request.heading.selection = Some(self.file.display().to_string());
        if self.again {
            request.rerun = "With --again, another run would append those entries a second time";
        }
        request
    }

    pub(super) fn run(&self, session: &Session) -> u8 {
        let (format, request) = (self.output.format(), self.request(&session.signals.cancel));
        self.safety.writing(session, format, request).run()
    }
}

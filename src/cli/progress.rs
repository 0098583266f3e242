//! Shows a run as it goes: a bar on a terminal, warnings at once, and records for `-o jsonl`.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::flags::Format;
use super::terminal::Terminal;
use crate::engine::{Event, Sink};
use crate::model::{Error, Result};
use crate::output::json;
use crate::output::wording::Worded;
use crate::words::printable;

pub(super) struct Progress<'a> {
    terminal: &'a Terminal,
    /// Draws on stderr, and only if that is a terminal.
    bar: ProgressBar,
    records: bool,
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar())
}

impl<'a> Progress<'a> {
    pub(super) fn new(terminal: &'a Terminal, format: Format) -> Self {
        use std::io::IsTerminal;
        let records = format == Format::Jsonl;
        // Records that scroll past on the same screen are progress enough.
        let bar = if records && std::io::stdout().is_terminal() {
            ProgressBar::hidden()
        } else {
            ProgressBar::no_length()
        };
        Self {
            terminal,
            bar: bar.with_style(style("{spinner} {human_pos} entries {wide_msg}")),
            records,
        }
    }

    /// For whoever prints while it is drawn.
    pub(super) fn bar(&self) -> ProgressBar {
        self.bar.clone()
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

impl Sink for Progress<'_> {
    fn send(&mut self, event: &Event) -> Result<()> {
        match event {
            Event::Expected(entries) => {
                self.bar
                    .set_style(style("{bar:20} {human_pos}/{human_len} {wide_msg}"));
                // Until now, the position may have counted the keys of a scan.
                if self.bar.length().is_none() {
                    self.bar.set_position(0);
                }
                self.bar.set_length(*entries);
                if !self.bar.is_hidden() {
                    self.bar.enable_steady_tick(Duration::from_millis(200));
                }
            }
            Event::Examined(entries) => {
                self.bar.inc(*entries);
                self.terminal.flush();
            }
            Event::Scanned(keys) => {
                self.bar
                    .set_style(style("{spinner} scanning, about {human_pos} keys so far"));
                self.bar.inc(*keys);
            }
            Event::Waiting(wait) => {
                self.terminal.flush();
                self.bar.set_message(printable(
                    &wait.as_ref().map(Worded::worded).unwrap_or_default(),
                ));
            }
            Event::Warning(warning) => self.bar.suspend(|| self.terminal.warn(&warning.worded())),
            Event::Record(record)
                if self.records && !self.terminal.print(&json::transfer::record(record)) =>
            {
                return Err(Error::OutputClosed);
            }
            _ => {}
        }
        Ok(())
    }

    fn wants_records(&self) -> bool {
        self.records
    }
}

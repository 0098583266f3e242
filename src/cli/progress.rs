//! Shows a run as it goes: a bar on a terminal, warnings at once, and records for `-o jsonl`.

use std::time::Duration;

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use super::terminal::Terminal;
use crate::output::json;
use crate::transfer::{Observer, Record};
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
    pub(super) fn new(terminal: &'a Terminal, records: bool) -> Self {
        use std::io::IsTerminal;
        // Records that scroll past on the same screen are progress enough.
        let bar = if records && std::io::stdout().is_terminal() {
            ProgressBar::hidden()
        } else {
            ProgressBar::no_length()
        };
        Self { terminal, bar: bar.with_style(style("{spinner} {human_pos} entries {wide_msg}")), records }
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

impl Observer for Progress<'_> {
    fn expect(&mut self, entries: u64) {
        self.bar.set_style(style("{bar:20} {human_pos}/{human_len} {wide_msg}"));
        self.bar.set_length(entries);
        if !self.bar.is_hidden() {
            self.bar.enable_steady_tick(Duration::from_millis(200));
        }
    }

    fn examined(&mut self, entries: u64) {
        self.bar.inc(entries);
        self.terminal.flush();
    }

    fn waiting(&mut self, reason: Option<&str>) {
        self.terminal.flush();
        self.bar.set_message(printable(reason.unwrap_or("")));
    }

    fn warn(&mut self, warning: &str) {
        self.bar.suspend(|| self.terminal.warn(warning));
    }

    fn wants_records(&self) -> bool {
        self.records
    }

    fn record(&mut self, record: &Record) -> Result<()> {
        ensure!(
            !self.records || self.terminal.print(&json::line(record)),
            "the output was closed, so the run stopped rather than go on unrecorded"
        );
        Ok(())
    }
}

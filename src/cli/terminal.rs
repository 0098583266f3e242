//! Standard output and standard error. Results go to the one, everything else to the other.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::io::{self, BufWriter, IsTerminal, Write};

use anstream::AutoStream;
use clap::ColorChoice;

use crate::output::text::style::{self, Style};
use crate::output::text::{Shown, TextPage, wrap};
use crate::output::{Ending, FAILED};
use crate::store::redact;

const DEFAULT_WIDTH: usize = 80;
const DEFAULT_HEIGHT: usize = 24;

fn columns(size: Option<(terminal_size::Width, terminal_size::Height)>) -> Option<usize> {
    size.map(|(width, _)| usize::from(width.0).clamp(60, 160))
}

/// A message as it follows its label: one line in a log, and wrapped on a terminal.
fn laid_out(label: &str, message: &str) -> String {
    let message = Shown::text(&redact(message));
    let width = columns(terminal_size::terminal_size_of(io::stderr()))
        .map_or(usize::MAX / 8, |width| width - label.len() - 2);
    wrap(message.as_str(), width).join(&format!("\n{:1$}", "", label.len() + 2))
}

pub(super) struct Terminal {
    color: anstream::ColorChoice,
    out: RefCell<BufWriter<io::Stdout>>,
    /// The first failure to write a result.
    broken: Cell<Option<io::ErrorKind>>,
    warned: RefCell<HashSet<String>>,
}

impl Terminal {
    pub(super) fn new(color: ColorChoice) -> Self {
        let color = match color {
            ColorChoice::Auto => anstream::ColorChoice::Auto,
            ColorChoice::Always => anstream::ColorChoice::Always,
            ColorChoice::Never => anstream::ColorChoice::Never,
        };
        Self {
            color,
            out: BufWriter::with_capacity(1 << 16, io::stdout()).into(),
            broken: Cell::new(None),
            warned: <_>::default(),
        }
    }

    /// Whether a question can be shown and answered.
    pub(super) fn is_interactive(&self) -> bool {
        io::stdin().is_terminal() && (cfg!(unix) || io::stderr().is_terminal())
    }

    /// Writes where the person who is to answer will see it, even if stderr goes elsewhere.
    pub(super) fn prompt(&self, text: &str) {
        #[cfg(unix)]
        if !io::stderr().is_terminal()
            && let Ok(terminal) = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned()
        {
            self.flush();
            let mut terminal = AutoStream::new(std::fs::File::from(terminal), self.color);
            if terminal.write_all(text.as_bytes()).is_ok() {
                return;
            }
        }
        self.tell(text);
    }

    pub(super) fn page(&self) -> TextPage {
        self.page_below(&[])
    }

    /// A page as high as what these warnings leave of the screen.
    pub(super) fn page_below(&self, warnings: &[String]) -> TextPage {
        let size = terminal_size::terminal_size_of(io::stdout());
        let mut height = size.map_or(DEFAULT_HEIGHT, |(_, height)| height.0.into());
        if size.is_some() && io::stderr().is_terminal() {
            for warning in warnings {
                height = height.saturating_sub(laid_out("warning", warning).lines().count());
            }
        }
        TextPage::new(columns(size).unwrap_or(DEFAULT_WIDTH), height)
    }

    /// The page as it should reach stdout: with its colours only where they are wanted.
    pub(super) fn for_stdout(&self, page: TextPage) -> String {
        if self.has_colour() {
            page.coloured()
        } else {
            page.plain()
        }
    }

    pub(super) fn has_colour(&self) -> bool {
        let choice = if self.color == anstream::ColorChoice::Auto {
            AutoStream::choice(&io::stdout())
        } else {
            self.color
        };
        choice != anstream::ColorChoice::Never
    }

    /// Says whether stdout still takes output.
    pub(super) fn print(&self, text: &str) -> bool {
        self.keep(self.out.borrow_mut().write_all(text.as_bytes()))
    }

    pub(super) fn flush(&self) -> bool {
        self.keep(self.out.borrow_mut().flush())
    }

    fn keep(&self, written: io::Result<()>) -> bool {
        if let (None, Err(error)) = (self.broken.get(), written) {
            self.broken.set(Some(error.kind()));
        }
        self.broken.get().is_none()
    }

    /// Writes to stderr. If that fails, there is nowhere left to say so.
    pub(super) fn tell(&self, text: &str) {
        self.flush();
        let _ = AutoStream::new(io::stderr(), self.color).write_all(text.as_bytes());
    }

    pub(super) fn notice(&self, label: &str, style: Style, message: &str) {
        let lines = laid_out(label, message);
        let label = style::escaped(&format!("{label}:"), style);
        self.tell(&format!("{label} {lines}\n"));
    }

    /// Each warning is shown once, though a plan and its run may both raise it.
    pub(super) fn warn(&self, warning: &str) {
        if self.warned.borrow_mut().insert(warning.to_owned()) {
            self.notice("warning", style::CAUTION, warning);
        }
    }

    /// Like `finish`, for a result whose last lines are its answer, so that no warning may follow it.
    pub(super) fn finish_on_result(&self, result: &str, ending: &Ending) -> u8 {
        for warning in &ending.warnings {
            self.warn(warning);
        }
        self.finish(result, ending)
    }

    /// Prints a result with its warnings and errors, and returns the exit code. A closed pipe is
    /// no failure: the reader has what it wanted.
    pub(super) fn finish(&self, result: &str, ending: &Ending) -> u8 {
        self.print(result);
        self.flush();
        for warning in &ending.warnings {
            self.warn(warning);
        }
        let unwritten = self
            .broken
            .get()
            .filter(|&kind| kind != io::ErrorKind::BrokenPipe);
        let unwritten = unwritten
            .map(|kind| format!("can't write the result: {kind}; check where the output goes"));
        for error in ending.errors.iter().chain(&unwritten) {
            self.notice("error", style::ALERT, error);
        }
        if unwritten.is_some() {
            FAILED
        } else {
            ending.exit_code
        }
    }
}

//! The terminal, while the console has it. Dropping the screen gives the terminal back as it was.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use crossterm::event::{self, Event, KeyEvent};
use ratatui::DefaultTerminal;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::theme;

/// How much longer than asked the keyboard's thread may take to answer.
const GRACE: Duration = Duration::from_millis(100);
/// crossterm sleeps for the whole milliseconds that are left, and spins for the rest. This much more
/// keeps it from spinning for most of the last one.
const ROUNDING: Duration = Duration::from_micros(100);

pub(super) struct Screen {
    /// It is taken only as the screen is dropped.
    terminal: Option<DefaultTerminal>,
    has_colour: bool,
    shown: Buffer,
    requests: Sender<Duration>,
    events: Receiver<io::Result<Option<Event>>>,
    is_listening: bool,
}

fn next_event(patience: Duration) -> io::Result<Option<Event>> {
    if event::poll(patience + ROUNDING)? {
        event::read().map(Some)
    } else {
        Ok(None)
    }
}

impl Screen {
    /// A panic gives the terminal back too, before its message is printed.
    pub(super) fn open(has_colour: bool) -> io::Result<Self> {
        let terminal = ratatui::try_init()?;
        // Reading can block, as on half of an escape sequence, so a thread of its own does it. It
        // reads only on request, and so takes no key that is meant for an editor.
        let (requests, requested) = mpsc::channel();
        let (sender, events) = mpsc::channel();
        std::thread::spawn(move || {
            for patience in requested {
                let _ = sender.send(next_event(patience));
            }
        });
        Ok(Self {
            terminal: Some(terminal),
            has_colour,
            shown: Buffer::default(),
            requests,
            events,
            is_listening: false,
        })
    }

    /// The next key, if one is pressed in time.
    pub(super) fn key(&mut self, patience: Duration) -> Result<Option<KeyEvent>> {
        if !std::mem::replace(&mut self.is_listening, true) {
            self.requests.send(patience)?;
        }
        let event = self.events.recv_timeout(patience + GRACE);
        ensure!(io::stdin().is_terminal(), "the terminal was closed");
        let Ok(event) = event else {
            return Ok(None);
        };
        self.is_listening = false;
        match event.context("can't read the keyboard")? {
            Some(Event::Key(key)) if !key.is_release() => Ok(Some(key)),
            Some(Event::Resize(..)) => {
                // A terminal may have rearranged its text, even if it is back at its former size.
                self.shown = Buffer::default();
                Ok(None)
            }
            _ => Ok(None),
        }
    }

    /// Nothing is sent to the terminal unless something has changed.
    pub(super) fn paint(&mut self, draw: impl FnOnce(&mut Buffer)) -> Result<()> {
        let Some(terminal) = &mut self.terminal else {
            return Ok(());
        };
        let size = terminal.size().context("the terminal was closed")?;
        let mut buffer = Buffer::empty(Rect::new(0, 0, size.width, size.height));
        draw(&mut buffer);
        theme::paint(&mut buffer, self.has_colour);
        if buffer == self.shown {
            return Ok(());
        }
        if buffer.area != self.shown.area {
            terminal.resize(buffer.area)?;
        }
        terminal.draw(|frame| {
            if frame.area() == buffer.area {
                frame.buffer_mut().clone_from(&buffer);
            }
        })?;
        self.shown = buffer;
        Ok(())
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // A terminal that can't show its cursor panics as it is dropped, if stderr is gone too.
        if let Some(mut terminal) = self.terminal.take()
            && terminal.show_cursor().is_err()
        {
            std::mem::forget(terminal);
        }
        let _ = ratatui::try_restore();
    }
}

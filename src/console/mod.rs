//! The console: a second front end to the same operations as the command line.
//!
//! The screen is a stack of views, each in a file of `views/`. A view never waits for the server.
//! It starts a [`task::Task`], which runs an operation on another thread, and shows how that stands.

mod action;
mod app;
mod frame;
mod link;
mod preview;
mod question;
mod scan;
mod scope;
mod screen;
mod sheet;
mod task;
mod theme;
mod typing;
mod view;
mod views;
mod watch;
mod widgets;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context as _, Result};

pub(crate) use action::Prepared;

use crate::cancel::Cancel;
use crate::model::Name;
use crate::output::text::TextPage;
use crate::policy::Policy;
use crate::store::Endpoint;
use app::{App, Next};
use screen::Screen;

/// How long the loop waits for a key before it looks at the tasks again.
const BUSY: Duration = Duration::from_millis(15);
const IDLE: Duration = Duration::from_millis(100);

pub(crate) struct Console {
    pub endpoint: Endpoint,
    pub policy: Policy,
    /// The queue or the key to open on.
    pub name: Option<Name>,
    pub patterns: Vec<Name>,
    pub journal: Option<PathBuf>,
    /// Why nothing may be written, if that is so.
    pub read_only: Option<String>,
    pub has_colour: bool,
    pub prepare: action::Prepare,
    /// A signal sets this.
    pub stop: Cancel,
}

impl Console {
    /// Runs until the user leaves. The command lines of what was done are then added to `record`.
    pub(crate) fn run(self, record: &mut TextPage) -> Result<()> {
        let mut app = App::new(&self);
        // The terminal is given back first, since a run may need a moment to finish its batch.
        let outcome = self.show(&mut app);
        app.close(record);
        outcome
    }

    fn show(&self, app: &mut App) -> Result<()> {
        let open = || Screen::open(self.has_colour).context("can't take over the terminal");
        let mut screen = open()?;
        while !self.stop.is_requested() {
            let mut next = app.tick()?;
            if matches!(next, Next::Continue) {
                screen.paint(|buffer| app.draw(buffer))?;
                let patience = if app.is_busy() { BUSY } else { IDLE };
                if let Some(key) = screen.key(patience)? {
                    next = app.press(key);
                }
            }
            match next {
                Next::Continue => {}
                Next::Quit => break,
                Next::Outside(work) => {
                    drop(screen);
                    let step = work();
                    screen = open()?;
                    app.follow(step);
                }
            }
        }
        Ok(())
    }
}

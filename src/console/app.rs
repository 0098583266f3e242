//! The stack of views, and the keys that work in all of them.

use std::time::Instant;

use anyhow::Result;
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};

use super::Console;
use super::frame::{self, Section};
use super::link::Link;
use super::question::Question;
use super::task::Site;
use super::theme;
use super::typing::Typing;
use super::view::{Context, News, Step, View, hint};
use super::views::{Findings, Groups, History, Jobs, QueueView, Queues, help};
use super::widgets::{self, panes};
use crate::output::text::{TextPage, secrets};

const LEAST_WIDTH: u16 = 80;
const LEAST_HEIGHT: u16 = 24;

/// What the main loop does next.
pub(super) enum Next {
    Continue,
    Quit,
    Outside(Box<dyn FnOnce() -> Step>),
}

/// A view in the stack.
struct Layer {
    view: Box<dyn View>,
    section: Section,
    /// What has happened while it was not in front.
    unheard: Vec<News>,
}

pub(super) struct App {
    context: Context,
    link: Link,
    /// The first is always the list of queues.
    layers: Vec<Layer>,
    question: Option<Question>,
    message: Option<String>,
    typing: Typing,
    /// Nothing can be agreed to that is not shown.
    is_too_small: bool,
}

impl App {
    pub(super) fn new(console: &Console) -> Self {
        let site = Site::new(console.endpoint.clone(), console.policy.clone());
        let mut app = Self {
            link: Link::new(&site, console.name.clone()),
            context: Context {
                site,
                prepare: console.prepare,
                wanted: console.patterns.clone(),
                journal: console.journal.clone(),
                path: String::new(),
                read_only: console.read_only.clone(),
                news: Vec::new(),
                log: Vec::new(),
            },
            layers: Vec::new(),
            question: None,
            message: None,
            typing: Typing::default(),
            is_too_small: false,
        };
        app.push(Section::Queues, Box::new(Queues::new(&console.patterns)));
        if let Some(name) = &console.name {
            app.push(Section::Queues, Box::new(QueueView::named(name)));
        }
        app
    }

    fn push(&mut self, section: Section, view: Box<dyn View>) {
        self.layers.push(Layer {
            view,
            section,
            unheard: Vec::new(),
        });
    }

    fn front(&self) -> Option<&dyn View> {
        self.layers.last().map(|layer| &*layer.view)
    }

    fn section(&self) -> Section {
        self.layers
            .last()
            .map_or(Section::Queues, |layer| layer.section)
    }

    pub(super) fn is_busy(&self) -> bool {
        self.front().is_some_and(View::is_busy)
    }

    pub(super) fn tick(&mut self) -> Result<Next> {
        self.link.tick(&mut self.context)?;
        for news in self.context.news.drain(..) {
            for layer in &mut self.layers {
                if !layer.unheard.contains(&news) {
                    layer.unheard.push(news);
                }
            }
        }
        let Some(Layer { view, unheard, .. }) = self.layers.last_mut() else {
            return Ok(Next::Quit);
        };
        for news in unheard.drain(..) {
            view.hear(news);
        }
        let step = view.tick(&mut self.context);
        Ok(self.follow(step))
    }

    pub(super) fn press(&mut self, key: KeyEvent) -> Next {
        self.message = None;
        let has_control = key.modifiers.contains(KeyModifiers::CONTROL);
        let is_stray_yes = self.typing.is_stray_yes(key.code, Instant::now());
        let step = match (key.code, &mut self.question) {
            (KeyCode::Char('c'), _) if has_control => return Next::Quit,
            (KeyCode::Char('z'), _) if has_control => Step::Outside(Box::new(suspend)),
            (KeyCode::Char('u'), Some(question)) if has_control => question.clear(),
            _ if has_control => Step::Stay,
            (KeyCode::Char('q'), None) => return Next::Quit,
            (code, _) if self.is_too_small && code != KeyCode::Esc => Step::Stay,
            (code, Some(question)) => match question.press(code) {
                Some(step) => {
                    self.question = None;
                    step
                }
                None => Step::Stay,
            },
            (code, None) => self.press_in_view(code, is_stray_yes),
        };
        self.follow(step)
    }

    fn press_in_view(&mut self, key: KeyCode, is_stray_yes: bool) -> Step {
        let Some(Layer { view, .. }) = self.layers.last_mut() else {
            return Step::Stay;
        };
        match key {
            // A view that writes must stay in front, where Esc reaches it.
            _ if view.is_writing() => view.press(key, &mut self.context),
            KeyCode::Char('?') if view.title() == help::TITLE => Step::Back,
            KeyCode::Char('?') => Step::open(help::view()),
            KeyCode::Char('v') => {
                secrets::reveal(!secrets::are_revealed());
                Step::Stay
            }
            KeyCode::Char('/') if !offers(&**view, "/") => absorb_filter(),
            KeyCode::Char('y') if is_stray_yes && offers(&**view, "y") => Step::say(
                "That y came very quickly, so nothing was done. Press y again if you mean it.",
            ),
            KeyCode::Char(key) if let Some(section) = Section::of_key(key) => self.go_to(section),
            _ => view.press(key, &mut self.context),
        }
    }

    /// A search opens on top of what is open, so that Esc leads back there.
    fn go_to(&mut self, section: Section) -> Step {
        let view: Option<Box<dyn View>> = match section {
            Section::Queues => None,
            Section::Failures => Some(Box::new(Groups::failures(&self.context))),
            Section::Findings => Some(Box::new(Findings::new(
                self.front().and_then(View::subject),
            ))),
            Section::History => Some(Box::new(History::default())),
            Section::Find => return Jobs::ask_search(),
        };
        self.layers.truncate(1);
        if let Some(view) = view {
            self.push(section, view);
        }
        Step::Stay
    }

    pub(super) fn follow(&mut self, step: Step) -> Next {
        match step {
            Step::Stay => {}
            Step::Open(view) => self.push(self.section(), view),
            Step::Replace(view) => {
                let section = self.section();
                self.layers.pop();
                self.push(section, view);
            }
            Step::Back => self.layers.truncate((self.layers.len() - 1).max(1)),
            Step::Find(text) => {
                self.layers.retain(|layer| layer.section != Section::Find);
                // A plan must not wait behind a search, to be agreed to once it is out of date.
                while self.front().is_some_and(View::is_dialog) {
                    self.layers.pop();
                }
                self.push(Section::Find, Box::new(Jobs::search(text, &self.context)));
            }
            Step::Ask(question) => self.question = Some(question),
            Step::Tell(text) => {
                if let Some(layer) = self.layers.last_mut() {
                    layer.view.answered(text);
                }
            }
            Step::Say(message) => self.message = Some(message),
            Step::BackWith(message) => {
                self.message = Some(message);
                return self.follow(Step::Back);
            }
            Step::Outside(work) => return Next::Outside(work),
        }
        Next::Continue
    }

    /// Lets any run finish its batch, and then adds what was done to `record`.
    pub(super) fn close(mut self, record: &mut TextPage) {
        for layer in &mut self.layers {
            layer.view.close(&mut self.context);
        }
        for entry in &self.context.log {
            record.marked("# ", theme::DIM, &entry.outcome, 1);
            record.command(0, &entry.command);
        }
    }

    pub(super) fn draw(&mut self, buffer: &mut Buffer) {
        let mut area = buffer.area;
        self.is_too_small = area.width < LEAST_WIDTH || area.height < LEAST_HEIGHT;
        if self.is_too_small {
            let size = format!("This window is too small: {}×{}.", area.width, area.height);
            let need = format!("The console needs {LEAST_WIDTH}×{LEAST_HEIGHT}. q quits.");
            return widgets::top(&mut area, buffer, |page| {
                page.text(format!("{size} {need}"))
            });
        }
        frame::heading(&mut area, buffer, self.section(), &self.context);
        let (hints, always) = match (&self.question, self.front()) {
            (Some(question), _) => (question.hints(), Vec::new()),
            (None, Some(view)) if view.is_writing() => (view.hints(), Vec::new()),
            (None, view) => (
                view.map(View::hints).unwrap_or_default(),
                vec![hint("?", "help"), hint("q", "quit")],
            ),
        };
        frame::keys(&mut area, buffer, hints, &always, &self.context);
        let front = self.layers.len() - 1;
        let footer = self.layers[front].view.footer(area, &self.context);
        widgets::bottom_lines(&mut area, buffer, &footer);
        self.draw_notices(&mut area, buffer);
        if let Some(question) = &mut self.question {
            question.draw(&mut area, buffer);
        }
        if self.layers[front].view.is_dialog() {
            let behind = self
                .layers
                .iter()
                .rposition(|layer| !layer.view.is_dialog());
            if let Some((behind, dialog)) = behind.zip(panes::dialog(area)) {
                self.draw_layer(behind, area, buffer);
                panes::recede(area, buffer, dialog);
                area = dialog;
            }
            area = panes::focused(area, buffer, &self.path(front));
        }
        self.draw_layer(front, area, buffer);
    }

    fn draw_notices(&self, area: &mut Rect, buffer: &mut Buffer) {
        let mut inset = area.inner(Margin::new(1, 0));
        if let Some(why) = &self.link.lost {
            widgets::top(&mut inset, buffer, |page| {
                let text = format!("Trying again; what is shown may be out of date. {why}");
                page.marked("CONNECTION LOST. ", theme::ALERT, &text, 3);
            });
        }
        if let Some(message) = &self.message {
            let lines = widgets::lines(inset, |page| page.marked("", theme::CAUTION, message, 4));
            widgets::bottom_lines(&mut inset, buffer, &lines);
        }
        (area.y, area.height) = (inset.y, inset.height);
    }

    /// The titles of the views of one section that lead up to this one.
    fn path(&self, at: usize) -> String {
        let layers = self.layers[..=at]
            .iter()
            .filter(|layer| layer.section == self.layers[at].section);
        Vec::from_iter(layers.map(|layer| layer.view.title())).join(" › ")
    }

    fn draw_layer(&mut self, at: usize, area: Rect, buffer: &mut Buffer) {
        self.context.path = self.path(at);
        self.layers[at].view.draw(area, buffer, &self.context);
    }
}

fn offers(view: &dyn View, key: &str) -> bool {
    view.hints().iter().any(|hint| hint.key == key)
}

/// What is typed after a `/` must not run as commands, even where there is nothing to filter.
fn absorb_filter() -> Step {
    let prompt = "This screen has no filter; f searches every job. Press Enter or Esc";
    Step::Ask(Question::typed(prompt, "", |_| Ok(Step::Stay)))
}

/// A terminal in raw mode passes Ctrl-Z on as a key.
fn suspend() -> Step {
    #[cfg(unix)]
    let _ = signal_hook::low_level::raise(signal_hook::consts::SIGTSTP);
    Step::Stay
}

//! The stack of views, and the frame around the one in front.

use std::time::Instant;

use anyhow::Result;
use owo_colors::Style as Ink;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::layout::{Margin, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;
use unicode_width::UnicodeWidthStr;

use super::link::Link;
use super::question::Question;
use super::scope::Scope;
use super::task::Site;
use super::typing::Typing;
use super::view::{Context, Hint, Step, View, hint};
use super::views::{Causes, Help, Queues};
use super::{Console, widgets};
use crate::output::text::Page;
use crate::output::text::grid::elided;
use crate::words::printable;

const LEAST_WIDTH: u16 = 80;
const LEAST_HEIGHT: u16 = 24;

/// What the main loop does next.
pub(super) enum Next {
    Continue,
    Quit,
    Outside(Box<dyn FnOnce() -> Step>),
}

pub(super) struct App {
    context: Context,
    link: Link,
    /// The first is always the overview of the queues.
    views: Vec<Box<dyn View>>,
    question: Option<Question>,
    message: Option<String>,
    typing: Typing,
    /// Nothing can be agreed to that is not shown.
    is_too_small: bool,
}

impl App {
    pub(super) fn new(console: &Console) -> Self {
        let site = Site::new(console.endpoint.clone(), console.policy.clone());
        let mut views: Vec<Box<dyn View>> = vec![Box::new(Queues::new(console.patterns.clone()))];
        if let Some(dlq) = &console.dlq {
            views.push(Box::new(Causes::new(Scope::of(dlq))));
        }
        Self {
            link: Link::new(&site, console.dlq.clone()),
            context: Context {
                site,
                prepare: console.prepare,
                read_only: console.read_only.clone(),
                news: Vec::new(),
                deeds: Vec::new(),
            },
            views,
            question: None,
            message: None,
            typing: Typing::default(),
            is_too_small: false,
        }
    }

    pub(super) fn is_busy(&self) -> bool {
        self.views.last().is_some_and(|view| view.is_busy())
    }

    pub(super) fn tick(&mut self) -> Result<Next> {
        self.link.tick(&mut self.context)?;
        for news in self.context.news.drain(..) {
            for view in &mut self.views {
                view.hear(news);
            }
        }
        let step = self
            .views
            .last_mut()
            .map(|view| view.tick(&mut self.context));
        Ok(self.follow(step.unwrap_or(Step::Stay)))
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
            (code, None) => match self.views.last_mut() {
                // A view that writes must stay in front, where Esc reaches it.
                Some(view) if code == KeyCode::Char('?') && !view.is_writing() => {
                    Step::open(Help::default())
                }
                Some(view) if code == KeyCode::Char('/') && !offers(&**view, "/") => {
                    absorb_filter()
                }
                Some(view) if is_stray_yes && offers(&**view, "y") => Step::Say(
                    "That y came very quickly, so nothing was done. Press y again if you mean it."
                        .into(),
                ),
                Some(view) => view.press(code, &mut self.context),
                None => Step::Stay,
            },
        };
        self.follow(step)
    }

    pub(super) fn follow(&mut self, step: Step) -> Next {
        match step {
            Step::Stay => {}
            Step::Open(view) => self.views.push(view),
            Step::Replace(view) => {
                self.views.pop();
                self.views.push(view);
            }
            Step::Back => self.views.truncate((self.views.len() - 1).max(1)),
            Step::Ask(question) => self.question = Some(question),
            Step::Tell(text) => {
                if let Some(view) = self.views.last_mut() {
                    view.answered(text);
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
    pub(super) fn close(mut self, record: &mut Page) {
        for view in &mut self.views {
            view.close(&mut self.context);
        }
        for deed in &self.context.deeds {
            record.marked("# ", Ink::new().dimmed(), &deed.outcome, 1);
            record.command(0, &deed.command);
        }
    }

    pub(super) fn draw(&mut self, buffer: &mut Buffer) {
        let mut area = buffer.area;
        self.is_too_small = area.width < LEAST_WIDTH || area.height < LEAST_HEIGHT;
        if self.is_too_small {
            let size = format!("This window is too small: {}×{}.", area.width, area.height);
            let need = format!("The console needs {LEAST_WIDTH}×{LEAST_HEIGHT}. q quits.");
            return widgets::top(&mut area, buffer, |page| {
                page.text(0, format!("{size} {need}"))
            });
        }
        self.draw_heading(widgets::take_top(&mut area, 1), buffer);
        let hints = match (&self.question, self.views.last()) {
            (Some(question), _) => question.hints(),
            (None, view) => view.map(|view| view.hints()).unwrap_or_default(),
        };
        self.draw_hints(hints, widgets::take_bottom(&mut area, 1), buffer);

        let mut area = area.inner(Margin::new(1, 0));
        if let Some(why) = &self.link.lost {
            widgets::top(&mut area, buffer, |page| {
                let text = format!("Trying again; what is shown may be out of date. {why}");
                page.marked("CONNECTION LOST. ", Ink::new().red().bold(), &text, 3);
            });
        }
        let path: Vec<_> = self
            .views
            .iter()
            .map(|view| printable(&view.title()))
            .collect();
        let path = elided(&path.join(" › "), area.width.into());
        Line::from(path)
            .bold()
            .render(widgets::take_top(&mut area, 1), buffer);
        if let Some(message) = &self.message {
            widgets::bottom(&mut area, buffer, |page| {
                page.marked("", Ink::new().yellow().bold(), message, 4)
            });
        }
        if let Some(question) = &mut self.question {
            question.draw(&mut area, buffer);
        }
        if let Some(view) = self.views.last_mut() {
            view.draw(area, buffer, &self.context);
        }
    }

    fn draw_heading(&self, area: Rect, buffer: &mut Buffer) {
        let endpoint = &self.context.site.endpoint;
        let mut right = String::new();
        if let Some(profile) = &endpoint.profile {
            right += &format!("  profile {}", elided(&printable(&profile.name), 24));
        }
        if self.context.read_only.is_some() {
            right += "  READ-ONLY";
        }
        let room = usize::from(area.width).saturating_sub(right.width() + 9);
        let left = format!(" redlq  {}", elided(&printable(&endpoint.place()), room));
        buffer.set_style(area, Style::new().reversed());
        Line::from(left).render(area, buffer);
        Line::from(right + " ")
            .bold()
            .right_aligned()
            .render(area, buffer);
    }

    /// A key that is disabled is put in brackets, which shows on any terminal.
    fn draw_hints(&self, mut hints: Vec<Hint>, area: Rect, buffer: &mut Buffer) {
        let width = |hints: &[Hint]| -> usize {
            let brackets = |hint: &Hint| 2 * usize::from(self.is_disabled(hint));
            hints
                .iter()
                .map(|hint| hint.key.width() + hint.does.width() + 3 + brackets(hint))
                .sum()
        };
        let always = match (&self.question, self.views.last()) {
            (None, Some(view)) if !view.is_writing() => vec![hint("?", "help"), hint("q", "quit")],
            _ => Vec::new(),
        };
        while width(&hints) + width(&always) > usize::from(area.width) + 1 && hints.pop().is_some()
        {
        }
        let mut spans = vec![Span::raw(" ")];
        for hint in hints.iter().chain(&always) {
            if self.is_disabled(hint) {
                spans.push(format!("({} {})", hint.key, hint.does).dim().crossed_out());
            } else {
                spans.extend([hint.key.cyan().bold(), Span::raw(format!(" {}", hint.does))]);
            }
            spans.push(Span::raw("  "));
        }
        Line::from(spans).render(area, buffer);
    }

    fn is_disabled(&self, hint: &Hint) -> bool {
        hint.writes && self.context.read_only.is_some()
    }
}

fn offers(view: &dyn View, key: &str) -> bool {
    view.hints().iter().any(|hint| hint.key == key)
}

/// What is typed after a `/` must not run as commands, even where there is nothing to filter.
fn absorb_filter() -> Step {
    let prompt = "This screen has no filter. Press Enter or Esc.";
    Step::Ask(Question::typed(prompt, "", |_| Ok(Step::Stay)))
}

/// A terminal in raw mode passes Ctrl-Z on as a key.
fn suspend() -> Step {
    #[cfg(unix)]
    let _ = signal_hook::low_level::raise(signal_hook::consts::SIGTSTP);
    Step::Stay
}

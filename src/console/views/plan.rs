//! What an action would do. Nothing is written until the user has seen this, and pressed `y`.

use crossterm::event::KeyCode;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::run::Run;
use crate::console::action::{Action, Prepare, Prepared, Redriving};
use crate::console::question::Question;
use crate::console::scope::Scope;
use crate::console::task::{Load, Task};
use crate::console::theme;
use crate::console::view::{Context, Hint, News, Step, View, hint, writing};
use crate::console::widgets::{self, Lines, Scroll};
use crate::editor;
use crate::engine::{Agreement, Report};
use crate::framework::Transform;
use crate::model::{Error, Name, NextStep, Skip};
use crate::output::text::{TextPage, transfer};
use crate::output::{CommandLine, Ending, wording};

const CANARY: &str = "Canary: move this many first, and go on only if they are consumed";
const WATCH: &str = "Watch: for how long, such as 5m; make it longer than a job takes";
const RATE: &str = "Rate: at most this many messages a second";

pub(in crate::console) struct Plan {
    action: Action,
    plan: Load<Proposal>,
    /// A `y` that was typed before the plan was on the screen is no consent.
    was_shown: bool,
    /// The command line is too long for the foot of the screen, and so is left to the text that scrolls.
    has_long_line: bool,
    scroll: Scroll,
}

/// What the dry run found, and the entries to which it holds the real one.
struct Proposal {
    prepared: Prepared,
    report: Report,
    agreed: Agreement,
}

/// The queues that the skipped entries may have come from.
fn candidates(report: &Report) -> Vec<Name> {
    let mut names = Vec::new();
    for skip in report.skips.iter().filter_map(|tally| tally.skip.as_ref()) {
        let named = match skip {
            Skip::Elsewhere { candidates, .. } => candidates.clone(),
            Skip::Ambiguous { by_key, by_entry } => vec![by_key.clone(), by_entry.as_str().into()],
            _ => Vec::new(),
        };
        for name in named {
            if !names.contains(&name) {
                names.push(name);
            }
        }
    }
    names
}

/// The flags with which the user may let the action take what its plan leaves out.
fn waivers(action: &Action, report: &Report) -> Vec<Name> {
    let mut flags = Vec::new();
    for error in report.errors.iter() {
        if let Error::LongList { can_rotate, .. } = error
            && *can_rotate
        {
            flags.push("--reorder".into());
            break;
        }
    }
    if !matches!(action, Action::Redrive(_)) {
        return flags;
    }
    for skip in report.skips.iter().filter_map(|tally| tally.skip.as_ref()) {
        let flag = Name::from(match skip {
            Skip::FanOut { .. } => "--fan-out",
            Skip::MissingDestination(_) => "--create",
            Skip::Poison => "--include-poison",
            Skip::Framework {
                next: NextStep::SayStandalone,
                ..
            } => "--standalone",
            _ => continue,
        });
        if !flags.contains(&flag) {
            flags.push(flag);
        }
    }
    flags
}

/// The plan with one option changed, unless the command line would refuse that.
fn replanned(prepare: Prepare, redriving: Redriving) -> Result<Step, String> {
    let action = Action::Redrive(redriving);
    prepare(&action.line(&CommandLine::default()), action.by_hand())
        .map_err(|error| wording::explain(&error))?;
    Ok(Step::replace(Plan::new(action)))
}

fn same_in_a_shell(page: &mut TextPage, action: &Action, context: &Context) {
    page.styled(1, theme::DIM, "The same in a shell:");
    page.command(1, &action.typed(context));
}

impl Plan {
    pub(in crate::console) fn new(action: Action) -> Self {
        Self {
            action,
            plan: Load::Wanted,
            was_shown: false,
            has_long_line: false,
            scroll: Scroll::from_end(),
        }
    }

    fn ask(&self, key: char, redriving: &Redriving, prepare: Prepare) -> Step {
        let mut current = redriving.clone();
        let (prompt, option): (_, fn(&mut Redriving) -> &mut Option<String>) = match key {
            'd' => return self.ask_destination(current, prepare),
            'c' => (CANARY, |redriving| &mut redriving.canary),
            'w' => (WATCH, |redriving| &mut redriving.watch),
            _ => (RATE, |redriving| &mut redriving.rate),
        };
        let text = option(&mut current).clone().unwrap_or_default();
        Step::Ask(Question::typed(prompt, &text, move |text| {
            let mut changed = current.clone();
            *option(&mut changed) = (!text.is_empty()).then(|| text.to_owned());
            replanned(prepare, changed)
        }))
    }

    fn ask_waiver(&self) -> Step {
        let (action, choices) = (self.action.clone(), self.waivers());
        if choices.is_empty() {
            return Step::say("This plan leaves out nothing that a flag would allow.");
        }
        Step::Ask(Question::chosen(
            "Allow it, with this flag",
            choices,
            move |flag| Ok(Step::replace(Self::new(action.allowing(flag)))),
        ))
    }

    fn ask_destination(&self, current: Redriving, prepare: Prepare) -> Step {
        let choices = self.plan.done().map(|plan| candidates(&plan.report));
        let choices = choices.unwrap_or_default();
        let prompt = if choices.is_empty() {
            "Destination: type a key, or nothing for where each came from"
        } else {
            "Destination: choose one, or type another key"
        };
        let question = Question::chosen(prompt, choices, move |to| {
            let mut changed = current.clone();
            changed.scope.needs.to = (!to.is_empty()).then(|| to.clone());
            replanned(prepare, changed)
        });
        Step::Ask(question.or_typed())
    }

    fn waivers(&self) -> Vec<Name> {
        let plan = self.plan.done();
        plan.map_or_else(Vec::new, |plan| waivers(&self.action, &plan.report))
    }

    fn confirm(&mut self, context: &mut Context) -> Step {
        match std::mem::take(&mut self.plan) {
            Load::Done(plan) if self.was_shown && plan.report.has_work() => {
                let action = self.action.clone();
                Step::replace(Run::start(action, plan.prepared, plan.agreed, context))
            }
            plan => {
                let message = if plan.is_busy() || !self.was_shown {
                    "The plan was not ready yet. Read it, and press y again."
                } else {
                    "This plan has nothing to carry out."
                };
                self.plan = plan;
                Step::say(message)
            }
        }
    }
}

impl View for Plan {
    fn title(&self) -> String {
        let matching = self.action.scope().map(Scope::matching).unwrap_or_default();
        format!("{} plan{matching}", self.action.name())
    }

    fn is_dialog(&self) -> bool {
        true
    }

    fn hints(&self) -> Vec<Hint> {
        let mut hints = Vec::new();
        if self.plan.done().is_some_and(|plan| plan.report.has_work()) {
            hints.push(if self.action.writes() {
                writing("y", "go ahead")
            } else {
                hint("y", "go ahead")
            });
        }
        hints.push(hint("Esc", "cancel"));
        if !self.waivers().is_empty() {
            hints.push(hint("a", "allow"));
        }
        if let Action::Redrive(redriving) = &self.action {
            hints.push(hint("c", "canary"));
            hints.extend(redriving.canary.as_ref().map(|_| hint("w", "watch")));
            hints.extend([hint("t", "rate"), hint("d", "destination")]);
        }
        hints
    }

    fn is_busy(&self) -> bool {
        self.plan.is_busy()
    }

    fn hear(&mut self, _: News) {
        if matches!(self.plan, Load::Failed(_)) {
            self.plan = Load::Wanted;
        }
    }

    fn tick(&mut self, context: &mut Context) -> Step {
        self.plan.advance(|| {
            let line = self.action.line(&CommandLine::default());
            let (by_hand, prepare) = (self.action.by_hand(), context.prepare);
            Task::start(&context.site, move |site, client| {
                let prepared = prepare(&line, by_hand)?;
                let (report, agreed) =
                    site.read(|reader| prepared.operation.propose(reader, client))?;
                Ok(Proposal {
                    prepared,
                    report,
                    agreed,
                })
            })
        });
        // A plan that keeps the payload shows it, and only the editor is still missing.
        if let Action::Redrive(redriving) = &self.action
            && matches!(redriving.by_hand, Some(Transform::Keep))
            && self.plan.done().is_some()
            && let Load::Done(Proposal { report, .. }) = std::mem::take(&mut self.plan)
        {
            let redriving = redriving.clone();
            return Step::Outside(Box::new(move || match editor::edit(report) {
                Ok(rewrite) => Step::replace(Self::new(Action::Redrive(Redriving {
                    by_hand: Some(rewrite),
                    ..redriving
                }))),
                Err(error) => Step::BackWith(wording::explain(&error)),
            }));
        }
        Step::Stay
    }

    fn press(&mut self, key: KeyCode, context: &mut Context) -> Step {
        self.scroll.press(key);
        match (key, &self.action) {
            (KeyCode::Esc | KeyCode::Char('n'), _) => Step::Back,
            (KeyCode::Char('y'), action) if action.writes() && context.read_only.is_some() => {
                context.if_writable(|| Step::Stay)
            }
            (KeyCode::Char('y'), _) => self.confirm(context),
            (KeyCode::Char('a'), _) => self.ask_waiver(),
            (KeyCode::Char(key @ ('c' | 'w' | 't' | 'd')), Action::Redrive(redriving)) => {
                self.ask(key, redriving, context.prepare)
            }
            _ => Step::Stay,
        }
    }

    fn footer(&mut self, screen: Rect, context: &Context) -> Lines {
        let lines = widgets::lines(screen, |page| same_in_a_shell(page, &self.action, context));
        let is_long = lines.len() > usize::from(screen.height / 4);
        if std::mem::replace(&mut self.has_long_line, is_long) != is_long {
            self.scroll.renew();
        }
        if is_long { Lines::new() } else { lines }
    }

    fn draw(&mut self, mut area: Rect, buffer: &mut Buffer, context: &Context) {
        match &self.plan {
            Load::Done(Proposal {
                prepared, report, ..
            }) => {
                self.was_shown = true;
                self.scroll.draw(area, buffer, |page| {
                    if self.has_long_line {
                        same_in_a_shell(page, &self.action, context);
                    }
                    transfer::render(page, report, &context.flags());
                    // For live jobs, the text above has said which they are.
                    if report.live.is_empty() && !report.causes.is_empty() {
                        page.text("It takes these:");
                        transfer::causes(page, report);
                    }
                    widgets::problems(page, &Ending::of_run(report), usize::MAX);
                    if let Some(caveat) = prepared.caveat.as_ref().filter(|_| report.has_work()) {
                        page.text(caveat);
                    }
                    if report.has_work() {
                        page.strong("Nothing has been written. Press y to go ahead.");
                    } else if !candidates(report).is_empty() {
                        page.strong("Press d to choose the destination.");
                    } else if !waivers(&self.action, report).is_empty() {
                        page.strong("Press a to allow it.");
                    }
                });
            }
            plan => widgets::top(&mut area, buffer, |page| {
                widgets::unfinished(page, plan, "Planning")
            }),
        }
    }
}

//! The jobs that a view shows, and that its actions work on.

use crossterm::event::KeyCode;

use super::action::Action;
use super::question::Question;
use super::sheet::JobId;
use super::view::{Context, Hint, Step, writing};
use super::views::Plan;
use crate::framework::Reading;
use crate::jq::Jq;
use crate::model::{KeyGlob, Name, State};
use crate::ops::identify::Asked;
use crate::ops::redrive::Needs;
use crate::ops::triage::Triage;
use crate::output::CommandLine;
use crate::select::Selection;
use crate::time;

/// Up to this many jobs are read again after a run. More are read again only on request.
pub(super) const SMALL_QUEUE: u64 = 50_000;
/// What a filter that is plain text is looked for in.
const SEARCHED: &str = "[.id, .message_id, .trace_id, .type, .exception, .error, .payload]";

#[derive(Clone, Default)]
pub(super) struct Scope {
    /// A key or a queue's name. Without one, it is every queue that the `patterns` match.
    pub name: Option<Name>,
    pub patterns: Vec<KeyGlob>,
    /// Without any, it is those that a key holds, or the failing jobs of a queue.
    pub states: Vec<State>,
    pub selection: Selection,
    /// The filter as it was typed. The selection holds it as a program.
    pub filter: String,
    /// What triage found that a redrive of these jobs needs.
    pub needs: Needs,
    /// The flags with which the user has allowed what a plan would leave out.
    pub waivers: Vec<Name>,
}

impl Scope {
    pub(super) fn of(name: &Name, states: &[State]) -> Self {
        Self {
            name: Some(name.clone()),
            states: states.to_vec(),
            ..Self::default()
        }
    }

    pub(super) fn of_job(job: &JobId) -> Self {
        let mut scope = Self::of(&job.name, job.state.as_slice());
        scope.selection.ids.push(job.id.clone());
        scope
    }

    /// Every queue that the console was started on.
    pub(super) fn everywhere(context: &Context, states: &[State]) -> Self {
        let globs = context
            .patterns()
            .into_iter()
            .map(|glob| KeyGlob::parse(&glob.to_string()));
        Self {
            patterns: globs.flatten().collect(),
            states: states.to_vec(),
            ..Self::default()
        }
    }

    /// Only these jobs of the scope. An id means a job only within its queue and its state, so there
    /// is no scope for jobs from several.
    pub(super) fn only(&self, jobs: &[&JobId]) -> Option<Self> {
        let JobId { name, state, .. } = jobs.first()?;
        let is_one_key = jobs.iter().all(|job| job.name == *name);
        let name = if is_one_key {
            name
        } else {
            self.name.as_ref()?
        };
        if jobs.iter().any(|job| job.state != *state) {
            return None;
        }
        let mut scope = Self::of(name, state.as_slice());
        scope.selection.ids = jobs.iter().map(|job| job.id.clone()).collect();
        scope.needs = self.needs.clone();
        Some(scope)
    }

    /// Whether its jobs are dead, as a command takes them to be unless it is told otherwise.
    pub(super) fn is_dead(&self) -> bool {
        self.states.iter().all(|&state| state == State::Dead)
    }

    pub(super) fn triage(&self) -> Triage {
        let asked = match &self.name {
            Some(name) if self.states == [State::Dead] => Asked::dead(name),
            name => Asked {
                names: Vec::from_iter(name.clone()),
                patterns: self.patterns.clone(),
                states: (!self.states.is_empty()).then(|| self.states.clone()),
                defaults: State::FAILING,
            },
        };
        Triage {
            asked,
            reading: Reading::default(),
            selection: self.selection.clone(),
            group_by: None,
            limit: 0,
        }
    }

    /// The line that runs `command` on these jobs, with further `flags`.
    pub(super) fn line(&self, command: &str, flags: &CommandLine) -> CommandLine {
        let flags = CommandLine::default()
            .flags("--match", self.patterns.iter().map(KeyGlob::as_str))
            .states((!self.is_dead()).then_some(&self.states))
            .then(&CommandLine::selecting_with_causes(&self.selection))
            .args(&self.waivers)
            .then(flags);
        CommandLine::new(command).with(self.name.as_slice(), &flags)
    }

    /// The words that say which filter is on, if any is.
    pub(super) fn matching(&self) -> String {
        if self.filter.is_empty() {
            String::new()
        } else {
            format!(" matching “{}”", self.filter)
        }
    }

    pub(super) fn filtered(&self, filter: &str) -> Result<Self, String> {
        let mut scope = Self {
            filter: filter.to_owned(),
            ..self.clone()
        };
        scope.selection.programs.clear();
        if filter.starts_with('.') {
            scope.selection.programs.push(Jq::compile(filter)?);
        } else if !filter.is_empty() {
            let text = serde_json::Value::from(filter.to_ascii_lowercase());
            let program =
                format!("{SEARCHED}[] | values | tostring | ascii_downcase | contains({text})");
            scope.selection.programs.push(Jq::compile(&program)?);
        }
        Ok(scope)
    }

    /// Asks for a filter, and tells the view once it is a valid one.
    pub(super) fn ask_filter(&self) -> Step {
        let prompt = "Filter by any text, or by a jq condition like .payload.amount > 9";
        Step::Ask(Question::typed(prompt, &self.filter, |filter| {
            Self::default().filtered(filter)?;
            Ok(Step::Tell(filter.to_owned()))
        }))
    }

    /// The keys that write to jobs in these states.
    pub(super) fn hints(states: &[State]) -> Vec<Hint> {
        let mut hints = Vec::new();
        if states.is_empty() || states.contains(&State::Dead) {
            hints.push(writing("r", "re-drive"));
        } else if states.iter().all(|state| State::DELAYED.contains(state)) {
            hints.push(writing("r", "run now"));
        }
        if !states.contains(&State::Active) && !states.contains(&State::Blocked) {
            hints.push(writing("p", "purge"));
        }
        if states == [State::Waiting] {
            hints.push(writing("m", "move"));
        }
        hints
    }

    /// Leads to the plan of the action that this key stands for, if any.
    pub(super) fn act(self, key: KeyCode, context: &Context) -> Step {
        let is_offered = |key| Self::hints(&self.states).iter().any(|hint| hint.key == key);
        match key {
            KeyCode::Char('r') if is_offered("r") => context.plan(Action::redrive(self)),
            KeyCode::Char('r') => {
                Step::say("Only dead, retrying and scheduled jobs can be sent to run.")
            }
            KeyCode::Char('p') if is_offered("p") => context.plan(Action::Purge(self)),
            KeyCode::Char('p') => Step::say("Active and blocked jobs can only be read."),
            KeyCode::Char('e') if self.selection.ids.len() == 1 && self.is_dead() => {
                context.plan(Action::edit(self))
            }
            KeyCode::Char('e') => Step::say("Only one dead job at a time can be edited."),
            KeyCode::Char('m') if is_offered("m") => context.if_writable(|| self.ask_queue()),
            KeyCode::Char('x') => self.ask_file(),
            _ => Step::Stay,
        }
    }

    fn ask_queue(self) -> Step {
        let answer = move |queue: &str| {
            let mut scope = self.clone();
            scope.needs.to = Some(queue.into());
            Ok(Step::open(Plan::new(Action::redrive(scope))))
        };
        let (prompt, objection) = ("Move them to this queue", "Give the queue's name.");
        Step::Ask(Question::required(prompt, "", objection, answer))
    }

    fn ask_file(self) -> Step {
        let answer = move |file: &str| {
            let action = Action::Export(self.clone(), file.to_owned());
            Ok(Step::open(Plan::new(action)))
        };
        let file = format!("redlq-export-{}.jsonl", time::file_stamp(time::now()));
        let (prompt, objection) = ("Export to this new file", "Give the file's name.");
        Step::Ask(Question::required(prompt, &file, objection, answer))
    }
}

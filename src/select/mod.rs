//! Which dead letters a command is about. Triage, redrive and purge all select through here.

mod cause;
mod distinct;
mod document;
mod groups;
mod mask;
mod telling;
mod text;
mod values;

use std::collections::HashSet;

use globset::GlobMatcher;
use regex::Regex;

pub(crate) use cause::{CauseId, CausePrefix, Causes};
pub(crate) use distinct::Distinct;
pub(crate) use document::Document;
pub(crate) use groups::patterns_of;
pub(crate) use text::Text;

use crate::framework::{Detail, Dlq};
use crate::jq::{Failure, Jq};
use crate::model::{DeadLetter, Entry, Error, Purpose, Warning};
use crate::store::{Reader, Span};

/// Compiles one of our own patterns.
fn fixed(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a fixed pattern")
}

/// Different conditions combine with AND, and the values of one with OR.
#[derive(Clone, Debug, Default)]
pub(crate) struct Selection {
    pub ids: Vec<String>,
    pub message_ids: Vec<String>,
    pub causes: Vec<CausePrefix>,
    pub reasons: Vec<String>,
    pub sources: Vec<GlobMatcher>,
    pub handlers: Vec<GlobMatcher>,
    pub kinds: Vec<GlobMatcher>,
    pub errors: Vec<Regex>,
    pub since: Option<i64>,
    pub until: Option<i64>,
    pub programs: Vec<Jq>,
    pub text: Option<Text>,
}

impl Selection {
    pub(crate) fn is_everything(&self) -> bool {
        let Self {
            ids,
            message_ids,
            causes,
            reasons,
            sources,
            handlers,
            kinds,
            errors,
            since,
            until,
            programs,
            text,
        } = self;
        let texts = ids.len() + message_ids.len() + reasons.len();
        let patterns = sources.len() + handlers.len() + kinds.len() + errors.len();
        texts + patterns + causes.len() + programs.len() == 0
            && since.or(*until).is_none()
            && text.is_none()
    }

    pub(crate) fn has_whole_causes(&self) -> bool {
        self.causes.iter().all(|prefix| prefix.is_whole())
    }

    /// Reads the DLQ through if a cause is given by a prefix, so that no write starts on one that fits two.
    pub(crate) fn require_unique_causes(&self, reader: &Reader, dlq: &Dlq) -> Result<(), Error> {
        if self.has_whole_causes() {
            return Ok(());
        }
        let (mut selector, mut outcome) = (Selector::new(self), Ok(()));
        dlq.scanner(self.span(), Purpose::Show)
            .each(reader, |entry| {
                if let Err(Miss::Fatal(error)) =
                    selector.check_cause(&dlq.decode(entry, Detail::Summary))
                {
                    outcome = Err(*error);
                }
            })?;
        outcome
    }

    /// As little of a DLQ as can hold what is selected.
    pub(crate) fn span(&self) -> Span<'_> {
        if self.ids.is_empty() {
            Span::All
        } else {
            Span::Ids(&self.ids)
        }
    }
}

/// Why an entry is not selected.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Miss {
    NoMatch,
    /// It is in a state or of a queue that is not asked about, and so does not count at all.
    Outside,
    /// The selection asks for a time, and the entry has none.
    Undated,
    ProgramFailed(String),
    /// The operation must end.
    Fatal(Box<Error>),
}

/// Counts the entries that a selection could not judge.
#[derive(Debug, Default)]
pub(crate) struct Unjudged {
    undated: u64,
    failures: u64,
    first_failure: Option<String>,
}

impl Unjudged {
    pub(crate) fn note(&mut self, miss: &Miss) {
        match miss {
            Miss::NoMatch | Miss::Outside | Miss::Fatal(_) => {}
            Miss::Undated => self.undated += 1,
            Miss::ProgramFailed(why) => {
                self.failures += 1;
                self.first_failure.get_or_insert_with(|| why.clone());
            }
        }
    }

    pub(crate) fn warnings(self) -> Vec<Warning> {
        let mut warnings = Vec::new();
        if let Some(first) = self.first_failure {
            warnings.push(Warning::ConditionFailed {
                count: self.failures,
                first,
            });
        }
        if self.undated > 0 {
            warnings.push(Warning::Undated(self.undated));
        }
        warnings
    }
}

/// Applies a selection. All that it keeps between entries is a cache of causes.
pub(crate) struct Selector<'a> {
    selection: &'a Selection,
    ids: HashSet<&'a str>,
    needs_full_detail: bool,
    pub causes: Causes,
    /// For each of the selection's prefixes, the first cause that it fitted.
    fitted: Vec<Option<CauseId>>,
}

fn any<T>(wanted: &[T], matches: impl FnMut(&T) -> bool) -> bool {
    wanted.is_empty() || wanted.iter().any(matches)
}

impl<'a> Selector<'a> {
    pub(crate) fn new(selection: &'a Selection) -> Self {
        Self {
            selection,
            ids: selection.ids.iter().map(String::as_str).collect(),
            needs_full_detail: selection
                .programs
                .iter()
                .any(|program| Document::needs_full_detail(program.keys.as_deref())),
            causes: Causes::default(),
            fitted: vec![None; selection.causes.len()],
        }
    }

    /// The entry, decoded in at least this `detail`, if it is selected.
    pub(crate) fn select(
        &mut self,
        dlq: &Dlq,
        entry: &Entry,
        mut detail: Detail,
    ) -> Result<DeadLetter, Miss> {
        let is_unnamed = !self.ids.is_empty() && !self.ids.contains(entry.id().as_str());
        if is_unnamed && dlq.context.view.is_whole() {
            return Err(Miss::NoMatch);
        }
        if self.needs_full_detail {
            detail = Detail::Full;
        }
        let letter = dlq.decode(entry, detail);
        if !dlq.context.view.includes(&letter) {
            return Err(Miss::Outside);
        }
        self.check_cause(&letter)?;
        let lacks = |text: &Text| !text.is_in(entry, &letter);
        if is_unnamed || !self.matches(&letter) || self.selection.text.as_ref().is_some_and(lacks) {
            return Err(Miss::NoMatch);
        }
        self.check_time(&letter)?;
        self.check_programs(dlq, entry, &letter)?;
        Ok(letter)
    }

    fn check_cause(&mut self, letter: &DeadLetter) -> Result<(), Miss> {
        if self.selection.causes.is_empty() {
            return Ok(());
        }
        let (id, mut outcome) = (self.causes.of(letter), Err(Miss::NoMatch));
        for (prefix, fitted) in self.selection.causes.iter().zip(&mut self.fitted) {
            if !prefix.fits(id) {
                continue;
            }
            let first = *fitted.get_or_insert(id);
            if first != id {
                let error = Error::AmbiguousCause {
                    prefix: prefix.to_string(),
                    first: first.to_string(),
                    second: id.to_string(),
                };
                return Err(Miss::Fatal(error.into()));
            }
            outcome = Ok(());
        }
        outcome
    }

    fn matches(&self, letter: &DeadLetter) -> bool {
        let wanted = self.selection;
        let equal = |wanted: &[String], found: &Option<String>| {
            any(wanted, |value| Some(value) == found.as_ref())
        };
        let like = |wanted: &[GlobMatcher], found: &Option<String>| {
            any(wanted, |glob| {
                found.as_ref().is_some_and(|found| glob.is_match(found))
            })
        };
        equal(&wanted.message_ids, &letter.message_id)
            && equal(&wanted.reasons, &letter.reason)
            && like(&wanted.sources, &letter.source)
            && like(&wanted.handlers, &letter.handler)
            && like(&wanted.kinds, &letter.kind)
            && any(&wanted.errors, |pattern| {
                letter
                    .error
                    .as_ref()
                    .is_some_and(|error| pattern.is_match(error))
            })
    }

    fn check_time(&self, letter: &DeadLetter) -> Result<(), Miss> {
        let Selection { since, until, .. } = *self.selection;
        if since.or(until).is_none() {
            return Ok(());
        }
        let at = letter.time().ok_or(Miss::Undated)?;
        if since.is_some_and(|since| at < since) || until.is_some_and(|until| at > until) {
            return Err(Miss::NoMatch);
        }
        Ok(())
    }

    fn check_programs(
        &mut self,
        dlq: &Dlq,
        entry: &Entry,
        letter: &DeadLetter,
    ) -> Result<(), Miss> {
        if self.selection.programs.is_empty() {
            return Ok(());
        }
        let mut miss = Miss::NoMatch;
        for program in &self.selection.programs {
            let cause = || self.causes.of(letter);
            let input = Document::json_of(&dlq.key, entry, letter, cause, program.keys.as_deref());
            match program.test(&input) {
                Ok(true) => return Ok(()),
                Ok(false) => {}
                Err(Failure::Failed(why)) => miss = Miss::ProgramFailed(why),
                Err(Failure::Fatal(error)) => return Err(Miss::Fatal(error)),
                Err(Failure::Interrupted) => return Err(Miss::NoMatch),
            }
        }
        Err(miss)
    }
}

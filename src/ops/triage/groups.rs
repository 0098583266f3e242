//! Causes joined into error groups, so that one outage is one line across queues, types and customers.

use std::collections::{BTreeMap, BTreeSet};

use super::{Cause, Summary};
use crate::model::State;
use crate::select::{self, Causes};

pub(crate) struct ErrorGroup<'a> {
    pub pattern: String,
    pub count: u64,
    /// The largest comes first.
    pub causes: Vec<&'a Cause>,
}

impl ErrorGroup<'_> {
    pub(crate) fn queues(&self) -> BTreeSet<&String> {
        self.causes.iter().flat_map(|cause| &cause.queues).collect()
    }

    pub(crate) fn states(&self) -> BTreeMap<State, u64> {
        let mut states = BTreeMap::new();
        for (&state, count) in self.causes.iter().flat_map(|cause| &cause.states) {
            *states.entry(state).or_default() += count;
        }
        states
    }
}

/// What a cause is compared by. Each language has its own class for one failure, so that counts only
/// where the error says too little without it, as in `KeyError: 'email'`.
fn failure(cause: &Cause) -> Option<String> {
    if let Some(problem) = &cause.problem {
        return Some(Causes::pattern(problem));
    }
    let Some(mut error) = cause.pattern.as_deref() else {
        return cause
            .exception
            .as_deref()
            .or(cause.reason.as_deref())
            .map(Causes::pattern);
    };
    if let Some(class) = &cause.exception {
        error = error
            .strip_prefix(class.as_str())
            .and_then(|rest| rest.strip_prefix(": "))
            .unwrap_or(error);
        if !error.contains(' ') || (error.starts_with('\'') && error.ends_with('\'')) {
            return Some(format!("{class}: {error}"));
        }
    }
    Some(error.to_owned())
}

impl Summary {
    /// The largest comes first. Jobs that record no error are grouped by their type.
    pub(crate) fn error_groups(&self) -> Vec<ErrorGroup<'_>> {
        let mut causes = self.causes();
        causes.retain(|cause| cause.key.is_none());
        let failures: Vec<_> = causes.iter().map(|cause| failure(cause)).collect();
        let patterns = select::patterns_of(failures.iter().flatten());
        let mut groups: BTreeMap<String, Vec<&Cause>> = BTreeMap::new();
        for (cause, failure) in causes.into_iter().zip(&failures) {
            let pattern = failure
                .as_ref()
                .and_then(|failure| patterns.get(failure).cloned());
            groups
                .entry(pattern.unwrap_or_else(|| cause.without_error()))
                .or_default()
                .push(cause);
        }
        let mut groups: Vec<_> = groups
            .into_iter()
            .map(|(pattern, causes)| ErrorGroup {
                pattern,
                count: causes.iter().map(|cause| cause.count).sum(),
                causes,
            })
            .collect();
        groups.sort_by_key(|group| std::cmp::Reverse(group.count));
        groups
    }
}

impl Cause {
    /// What it is called if it records no error.
    pub(crate) fn without_error(&self) -> String {
        let has_failed = self.states.is_empty()
            || State::FAILING
                .iter()
                .any(|state| self.states.contains_key(state));
        match &self.kind {
            _ if has_failed => "no error was recorded".into(),
            Some(kind) => format!("type {kind}"),
            None => "no type was recorded".into(),
        }
    }
}

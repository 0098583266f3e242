//! Which dead letters a command is about. Triage, redrive and purge all select through here.

mod cause;
mod distinct;
mod document;
mod mask;

use globset::GlobMatcher;
use regex::Regex;

pub(crate) use cause::{CauseId, Causes};
pub(crate) use distinct::Distinct;
pub(crate) use document::Document;

use crate::format::Detail;
use crate::jq::Jq;
use crate::model::{Container, DeadLetter, Entry, StreamId};
use crate::queue::Dlq;
use crate::store::Scanner;
use crate::time;
use crate::words::{CommandLine, counted};

/// Different conditions combine with AND, and the values of one with OR.
#[derive(Clone, Debug, Default)]
pub(crate) struct Selection {
    pub ids: Vec<String>,
    pub message_ids: Vec<String>,
    pub causes: Vec<CauseId>,
    pub reasons: Vec<String>,
    pub sources: Vec<GlobMatcher>,
    pub handlers: Vec<GlobMatcher>,
    pub kinds: Vec<GlobMatcher>,
    pub errors: Vec<Regex>,
    pub since: Option<i64>,
    pub until: Option<i64>,
    pub programs: Vec<Jq>,
}

impl Selection {
    pub(crate) fn is_everything(&self) -> bool {
        self.causes.is_empty() && self.flags().is_empty()
    }

    /// The flags that repeat this selection, but for its causes.
    pub(crate) fn flags(&self) -> CommandLine {
        let globs = |globs: &[GlobMatcher]| globs.iter().map(|glob| glob.glob().to_string()).collect();
        let flags: [(&str, Vec<String>); 10] = [
            ("--id", self.ids.clone()),
            ("--message-id", self.message_ids.clone()),
            ("--reason", self.reasons.clone()),
            ("--source", globs(&self.sources)),
            ("--handler", globs(&self.handlers)),
            ("--type", globs(&self.kinds)),
            ("--error", self.errors.iter().map(Regex::to_string).collect()),
            ("--since", self.since.map(time::rfc3339).into_iter().collect()),
            ("--until", self.until.map(time::rfc3339).into_iter().collect()),
            ("--where", self.programs.iter().map(|program| program.source.clone()).collect()),
        ];
        flags.iter().fold(CommandLine::default(), |line, (flag, values)| {
            values.iter().fold(line, |line, value| line.flag(flag, value))
        })
    }

    /// The detail that an entry must be decoded in to be judged, and is `wanted` in anyway.
    pub(crate) fn detail(&self, wanted: Detail) -> Detail {
        if self.programs.is_empty() { wanted } else { Detail::Full }
    }

    fn has_id_of(&self, entry: &Entry) -> bool {
        any(&self.ids, |id| *id == entry.id())
    }

    /// A scan of as little of the DLQ as can hold what is selected.
    pub(crate) fn scanner(&self, dlq: &Dlq) -> Scanner {
        if self.ids.is_empty() || dlq.extent.container != Container::Stream {
            return Scanner::new(&dlq.key, dlq.extent);
        }
        let ids = || self.ids.iter().filter_map(|id| StreamId::parse(id.as_bytes()));
        Scanner::between(
            &dlq.key,
            ids().min().unwrap_or_default().previous(),
            ids().max().unwrap_or_default().min(dlq.extent.end),
        )
    }
}

/// Applies a selection, and counts the entries that it could not judge.
pub(crate) struct Selector<'a> {
    selection: &'a Selection,
    pub causes: Causes,
    undated: u64,
    failures: u64,
    first_failure: Option<String>,
}

fn any<T>(wanted: &[T], matches: impl FnMut(&T) -> bool) -> bool {
    wanted.is_empty() || wanted.iter().any(matches)
}

impl<'a> Selector<'a> {
    pub(crate) fn new(selection: &'a Selection) -> Self {
        Self { selection, causes: Causes::default(), undated: 0, failures: 0, first_failure: None }
    }

    /// The entry, decoded, if it is selected.
    pub(crate) fn select(&mut self, dlq: &Dlq, entry: &Entry, detail: Detail) -> Option<DeadLetter> {
        let decode = || dlq.decode(entry, self.selection.detail(detail));
        self.selection.has_id_of(entry).then(decode).filter(|letter| self.accepts(dlq, entry, letter))
    }

    /// Whether an entry is selected. It must have been decoded in the selection's `detail`.
    pub(crate) fn accepts(&mut self, dlq: &Dlq, entry: &Entry, letter: &DeadLetter) -> bool {
        let wanted = self.selection;
        let equal =
            |wanted: &[String], found: &Option<String>| any(wanted, |value| Some(value) == found.as_ref());
        let like = |wanted: &[GlobMatcher], found: &Option<String>| {
            any(wanted, |glob| found.as_ref().is_some_and(|found| glob.is_match(found)))
        };
        wanted.has_id_of(entry)
            && equal(&wanted.message_ids, &letter.message_id)
            && equal(&wanted.reasons, &letter.reason)
            && like(&wanted.sources, &letter.source)
            && like(&wanted.handlers, &letter.handler)
            && like(&wanted.kinds, &letter.kind)
            && any(&wanted.errors, |pattern| {
                letter.error.as_ref().is_some_and(|error| pattern.is_match(error))
            })
            && (wanted.causes.is_empty() || wanted.causes.contains(&self.causes.of(letter)))
            && self.in_time(letter)
            && self.passes_programs(dlq, entry, letter)
    }

    fn in_time(&mut self, letter: &DeadLetter) -> bool {
        let Selection { since, until, .. } = *self.selection;
        if since.or(until).is_none() {
            return true;
        }
        self.undated += u64::from(letter.failed_at.is_none());
        letter
            .failed_at
            .is_some_and(|at| since.is_none_or(|since| at >= since) && until.is_none_or(|until| at <= until))
    }

    fn passes_programs(&mut self, dlq: &Dlq, entry: &Entry, letter: &DeadLetter) -> bool {
        if self.selection.programs.is_empty() {
            return true;
        }
        let input = Document::new(&dlq.key, entry, letter, self.causes.of(letter)).to_json();
        let mut failure = None;
        let passes = self.selection.programs.iter().any(|program| {
            program.test(&input).unwrap_or_else(|why| {
                failure = Some(why);
                false
            })
        });
        if let (false, Some(why)) = (passes, failure) {
            self.failures += 1;
            self.first_failure.get_or_insert(why);
        }
        passes
    }

    pub(crate) fn warnings(&self) -> Vec<String> {
        let failed = self.first_failure.as_ref().map(|why| {
            format!(
                "--where failed on {}, which it therefore did not select; the first failure: {why}",
                counted(self.failures, "entry")
            )
        });
        let undated = (self.undated > 0).then(|| {
            format!("--since and --until left out {} with no known time; name the field with --field failed_at=NAME", counted(self.undated, "entry"))
        });
        failed.into_iter().chain(undated).collect()
    }
}

//! Jobs folded into causes.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::{Histogram, WayBack};
use crate::model::{DeadLetter, Entry, Name, State, Warning};
use crate::select::{CauseId, Causes, Distinct};
use crate::words::clipped;
use crate::{json, limits};

/// How much of each name and error a cause keeps.
const KEPT_CHARS: usize = 200;
/// How many names of queues a cause keeps.
const QUEUES: usize = 1_000;
/// How many examples a cause keeps, and how many bytes all causes keep together.
const EXAMPLES: usize = 8;
const EXAMPLE_BYTES: usize = 4 << 20;

/// A cause, described by the first entry that had it.
#[derive(Clone, Debug)]
pub(crate) struct Cause {
    pub id: CauseId,
    pub count: u64,
    pub states: BTreeMap<State, u64>,
    pub queues: BTreeSet<String>,
    /// How many of them a plain redrive would leave: poison, undecodable, or not dead.
    pub stuck: u64,
    /// The key of its first entry, or of its first dead one if it has any.
    pub dlq: Name,
    /// Some of its entries are in other keys.
    pub is_spread: bool,
    /// Its error, masked.
    pub pattern: Option<String>,
    /// The value that the grouping program gave, as strict JSON.
    pub key: Option<String>,
    pub source: Option<String>,
    pub handler: Option<String>,
    pub kind: Option<String>,
    pub reason: Option<String>,
    pub exception: Option<String>,
    pub error: Option<String>,
    pub problem: Option<String>,
    pub times: Option<Box<Histogram>>,
    pub way_back: WayBack,
    /// Where no error was found, the fields that hold what could be one.
    pub text_fields: Vec<String>,
    /// Its first entry of each shape, with the hash of that shape, as far as there is room.
    pub(super) examples: Arc<Vec<(Option<u64>, Entry)>>,
}

#[derive(Debug, Default)]
pub(crate) struct Summary {
    pub matched: u64,
    pub states: BTreeMap<State, u64>,
    /// Entries that repeat an earlier one's source, handler, message id and payload.
    pub duplicates: u64,
    /// Entries whose cause came after the limit on distinct causes.
    pub ungrouped: u64,
    distinct: Distinct,
    /// A cause is large, and a map has many empty places.
    pub(super) causes: HashMap<CauseId, Box<Cause>>,
    example_bytes: usize,
    group_failures: u64,
    first_failure: Option<String>,
}

impl Summary {
    /// `group` is the result of the grouping program, which then stands in for the cause.
    pub(super) fn add(
        &mut self,
        dlq: &Name,
        entry: &Entry,
        letter: &DeadLetter,
        cause: CauseId,
        group: Option<Result<Vec<u8>, String>>,
    ) {
        self.matched += 1;
        if let Some(state) = letter.state {
            *self.states.entry(state).or_default() += 1;
        }
        self.duplicates += u64::from(
            letter
                .identity()
                .is_some_and(|identity| self.distinct.repeats(identity)),
        );
        let key = group.map(|group| {
            group
                .map(|value| json::strict(&value))
                .unwrap_or_else(|why| {
                    self.group_failures += 1;
                    self.first_failure.get_or_insert(why);
                    "null".into()
                })
        });
        let id = key
            .as_ref()
            .map_or(cause, |key| CauseId::of_bytes(key.as_bytes()));
        if self.causes.len() >= limits::CAUSES && !self.causes.contains_key(&id) {
            self.ungrouped += 1;
            return;
        }
        let cause = self
            .causes
            .entry(id)
            .or_insert_with(|| Box::new(Cause::new(id, dlq, letter, key)));
        cause.count += 1;
        cause.is_spread |= cause.dlq != *dlq;
        let is_alive = letter.state.is_some_and(|state| state != State::Dead);
        cause.stuck += u64::from(letter.poison || letter.problem.is_some() || is_alive);
        if let Some(state) = letter.state {
            *cause.states.entry(state).or_default() += 1;
        }
        if let Some(queue) = letter.queue()
            && cause.queues.len() < QUEUES
            && !cause.queues.contains(queue)
        {
            cause.queues.insert(clipped(queue, KEPT_CHARS));
        }
        if !is_alive && cause.way_back == WayBack::Alive {
            (cause.dlq, cause.way_back) = (dlq.clone(), WayBack::Unknown);
        }
        let shape = letter.guess.as_ref().map(|guess| guess.shape);
        if !is_alive
            && cause.examples.len() < EXAMPLES
            && cause.examples.iter().all(|(known, _)| *known != shape)
            && cause.dlq == *dlq
            && self.example_bytes + entry.body.size() <= EXAMPLE_BYTES
        {
            self.example_bytes += entry.body.size();
            Arc::make_mut(&mut cause.examples).push((shape, entry.clone()));
        }
        if let Some(at) = letter.time() {
            cause
                .times
                .get_or_insert_with(|| Histogram::starting_at(at).into())
                .add(at);
        }
    }

    /// Largest first.
    pub(crate) fn causes(&self) -> Vec<&Cause> {
        let mut causes: Vec<_> = self.causes.values().map(Box::as_ref).collect();
        causes.sort_by_key(|cause| (std::cmp::Reverse(cause.count), cause.id));
        causes
    }

    /// Frees what only counting duplicates needs, since grouping the causes takes much memory too.
    pub(super) fn finished(self) -> Self {
        Self {
            distinct: Distinct::default(),
            ..self
        }
    }

    pub(super) fn warnings(&self) -> Vec<Warning> {
        let mut warnings = Vec::new();
        if let Some(first) = self.first_failure.clone() {
            warnings.push(Warning::GroupingFailed {
                count: self.group_failures,
                first,
            });
        }
        if self.ungrouped > 0 {
            warnings.push(Warning::TooManyCauses(self.ungrouped));
        }
        if self.distinct.overflowed {
            warnings.push(Warning::DuplicatesUncounted);
        }
        warnings
    }
}

impl Cause {
    fn new(id: CauseId, dlq: &Name, letter: &DeadLetter, key: Option<String>) -> Self {
        // One entry does not describe a group of the user's own making.
        let described = key.is_none();
        let keep = |text: &Option<String>| match text {
            Some(text) if described => Some(clipped(&Causes::summary(text), KEPT_CHARS)),
            _ => None,
        };
        let short = |key: String| {
            if key.len() > 4 * KEPT_CHARS {
                json::strict(&json::quote(clipped(&key, KEPT_CHARS)))
            } else {
                key
            }
        };
        Self {
            id,
            count: 0,
            stuck: 0,
            is_spread: false,
            dlq: dlq.clone(),
            source: keep(&letter.source),
            handler: keep(&letter.handler),
            kind: keep(&letter.kind),
            reason: keep(&letter.reason),
            exception: keep(&letter.exception),
            error: keep(&letter.error),
            problem: keep(&letter.problem),
            key: key.map(short),
            times: None,
            way_back: WayBack::Alive,
            states: BTreeMap::new(),
            queues: BTreeSet::new(),
            pattern: letter
                .error
                .as_deref()
                .filter(|_| described)
                .map(Causes::pattern),
            text_fields: Vec::new(),
            examples: Arc::default(),
        }
    }
}

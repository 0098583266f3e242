//! Which of a key's entries are wanted, and what state each is in.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::model::{DeadLetter, Name, Skip, State};
use crate::store::Location;

/// The default is all of a DLQ.
#[derive(Clone, Debug, Default)]
pub(crate) struct View {
    /// The location that is read, unless it is a DLQ.
    pub live: Option<Location>,
    /// Where the location mixes states, only these are wanted.
    pub states: Option<Vec<State>>,
    /// Where the location is shared, only the jobs of these queues are wanted.
    pub queues: Option<BTreeSet<String>>,
    /// The queue that all of the key belongs to.
    pub queue: Option<Arc<str>>,
    /// It was named like a DLQ, but shows no sign of being one.
    pub is_doubtful: bool,
}

impl View {
    /// The states that the key's entries may be in.
    pub(crate) fn held(&self) -> &'static [State] {
        self.live
            .as_ref()
            .map_or(&[State::Dead], |location| location.states)
    }

    pub(crate) fn is_dead(&self) -> bool {
        self.held() == [State::Dead]
    }

    /// Whether the key's scores, if it has any, say when its jobs are due.
    pub(crate) fn is_delayed(&self) -> bool {
        self.held()
            .iter()
            .all(|state| State::DELAYED.contains(state))
    }

    /// Notes that another queue uses the key too. Only its own jobs are wanted, if `is_narrow`.
    pub(crate) fn share_with(&mut self, name: Option<String>, is_narrow: bool) {
        self.queue
            .take_if(|own| name.as_deref().is_some_and(|name| name != &**own));
        match (&mut self.queues, name) {
            (Some(queues), Some(name)) if is_narrow => drop(queues.insert(name)),
            _ => self.queues = None,
        }
    }

    pub(crate) fn holds_records(&self) -> bool {
        self.live.as_ref().is_some_and(Location::holds_records)
    }

    /// Whether every entry that the key counts is wanted.
    pub(crate) fn is_whole(&self) -> bool {
        self.live.is_none() && self.queues.is_none()
    }

    /// A job that does not name its queue may be any queue's, so it is wanted.
    pub(crate) fn includes(&self, letter: &DeadLetter) -> bool {
        let is_in_state = match (&self.states, letter.state) {
            (Some(states), Some(state)) => states.contains(&state),
            (_, state) => state.is_some() || self.live.is_none(),
        };
        let queues = self.queues.as_ref().zip(letter.source.as_ref());
        is_in_state && queues.is_none_or(|(queues, source)| queues.contains(source))
    }

    /// Refuses to take, for the sake of some queues, a job that may as well be another's.
    pub(crate) fn require_own(&self, key: &Name, letter: &DeadLetter) -> Result<(), Skip> {
        if self.queues.is_some() && letter.source.is_none() {
            return Err(Skip::QueueUnknown(key.clone()));
        }
        Ok(())
    }

    /// Gives a decoded job its state, unless its format has. `arrived` is when it reached a stream.
    pub(super) fn place(&self, letter: &mut DeadLetter, arrived: Option<i64>) {
        let has_failed = letter.records_failure() || letter.attempts > Some(0);
        letter.queue.clone_from(&self.queue);
        letter.state = letter.state.or(match self.held() {
            _ if self.is_doubtful => None,
            [State::Retrying, State::Scheduled] if !has_failed => Some(State::Scheduled),
            [State::Retrying, State::Scheduled] => Some(State::Retrying),
            [only] => Some(*only),
            _ => None,
        });
        match letter.state {
            Some(State::Dead) | None => letter.failed_at = letter.failed_at.or(arrived),
            // The error of a try that a later one made good is no cause of anything.
            Some(State::Done) => {
                (letter.error, letter.exception, letter.failed_at) = (None, None, None)
            }
            Some(_) if !has_failed => letter.failed_at = None,
            Some(_) => {}
        }
        if self.live.is_some() {
            letter.enqueued_at = letter.enqueued_at.or(arrived);
        }
    }
}

//! The read-only handle on the server.

use std::cell::RefCell;
use std::time::Duration;

use redis::Value;

use super::Result;
use super::batching::Task;
use super::budget::{Measures, Weighed};
use super::connection::{Call, Deliver, Endpoint, Resend, Router};
use super::query::{self, Query};
use crate::cancel::Cancel;
use crate::model::StoreError;
use crate::time;

/// The most calls in one round trip. Their replies are bounded by the budget too.
const ROUND_CALLS: usize = 1_024;
/// From this round trip on, waiting for replies costs more than the work, so more is asked at once.
const FAR: Duration = Duration::from_millis(10);
const FAR_ROUND_CALLS: usize = 4_096;

pub(crate) struct Reader {
    pub(super) router: RefCell<Router>,
    /// The tasks of [`Reader::side_by_side`] that are running, the innermost last.
    pub(super) tasks: RefCell<Vec<Task>>,
    pub(super) measures: RefCell<Measures>,
}

pub(super) fn parsed<T>(parse: fn(Value) -> Option<T>, reply: Result<Value>) -> Result<T> {
    parse(reply?).ok_or(StoreError::UnexpectedReply("a query"))
}

/// What `convert` makes of each reply that `ask` delivers, as it arrives, in the order of the calls.
///
/// Only this much depends on the type of the answers. If the code that sends did too, it would be
/// compiled again for each question in the program.
pub(super) fn converted<T>(
    ask: impl FnOnce(Deliver),
    convert: &dyn Fn(usize, Result<Value>) -> T,
) -> Vec<T> {
    let mut answers = Vec::new();
    ask(&mut |at, reply| {
        answers.resize_with(answers.len().max(at + 1), || None);
        answers[at] = Some(convert(at, reply));
    });
    answers.into_iter().flatten().collect()
}

impl Reader {
    pub(crate) fn connect(endpoint: &Endpoint) -> Result<Self> {
        Ok(Self {
            router: Router::connect(endpoint.clone())?.into(),
            tasks: RefCell::default(),
            measures: RefCell::default(),
        })
    }

    /// A second connection, for a thread that reads while this one is busy. It only saves time, so
    /// there is none if the server refuses it, or unless it is seen to reach the very same servers.
    /// One address may stand for several. For that reason it is not made again if it breaks.
    pub(super) fn second_connection(&self) -> Option<Self> {
        let second = Self::connect(&self.endpoint()).ok()?;
        second.obey(&self.cancel());
        second.router.borrow_mut().never_reconnect();
        second.router.borrow_mut().round_trip = self.router.borrow().round_trip;
        (second.run_ids()? == self.run_ids()?).then_some(second)
    }

    /// Gives servers that were given up on another chance.
    pub(crate) fn start_afresh(&self) {
        self.router.borrow_mut().start_afresh();
    }

    /// From now on, long reads and waits end early once `cancel` is requested.
    pub(crate) fn obey(&self, cancel: &Cancel) {
        self.router.borrow_mut().cancel = cancel.clone();
    }

    pub(crate) fn cancel(&self) -> Cancel {
        self.router.borrow().cancel.clone()
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.router.borrow().cancel.is_requested()
    }

    pub(crate) fn sleep(&self, duration: Duration) {
        self.router.borrow().cancel.sleep(duration);
    }

    /// The shortest time that a reply has taken so far.
    pub(crate) fn round_trip(&self) -> Duration {
        self.router.borrow().round_trip.unwrap_or_default()
    }

    pub(crate) fn is_far(&self) -> bool {
        self.round_trip() >= FAR
    }

    pub(crate) fn endpoint(&self) -> Endpoint {
        self.router.borrow().endpoint.clone()
    }

    /// In a cluster every key is read from its primary, whichever node was named.
    pub(crate) fn is_replica(&self) -> bool {
        let hello = self.router.borrow().hello;
        hello.replica && !hello.cluster
    }

    pub(crate) fn ask<T>(&self, query: Query<T>) -> Result<T> {
        let answer = self.ask_all([query]).pop();
        answer.unwrap_or(Err(StoreError::UnexpectedReply("a query")))
    }

    /// Answers two queries, the first one first, in one round trip.
    pub(super) fn ask_both<A, B>(&self, first: Query<A>, second: Query<B>) -> Result<(A, B)> {
        let (mut firsts, mut seconds) = self.ask_all_of_both(vec![first], vec![second]);
        match (firsts.pop(), seconds.pop()) {
            (Some(first), Some(second)) => Ok((first?, second?)),
            _ => Err(StoreError::UnexpectedReply("a query")),
        }
    }

    /// Like `ask_all`, for two lists of queries with answers of different types.
    pub(super) fn ask_all_of_both<A, B>(
        &self,
        firsts: Vec<Query<A>>,
        seconds: Vec<Query<B>>,
    ) -> (Vec<Result<A>>, Vec<Result<B>>) {
        let (first_parsers, mut calls) = query::unzip(firsts);
        let (second_parsers, more_calls) = query::unzip(seconds);
        calls.extend(more_calls);
        let convert = |at: usize, reply| match at.checked_sub(first_parsers.len()) {
            None => (Some(parsed(first_parsers[at], reply)), None),
            Some(at) => (None, Some(parsed(second_parsers[at], reply))),
        };
        let mut answers = (Vec::new(), Vec::new());
        for (first, second) in converted(|deliver| self.answer(calls, deliver), &convert) {
            answers.0.extend(first);
            answers.1.extend(second);
        }
        answers
    }

    /// Answers the queries, in order, in as few round trips as their weight allows.
    pub(crate) fn ask_all<T>(&self, queries: impl IntoIterator<Item = Query<T>>) -> Vec<Result<T>> {
        self.ask_all_into(queries, |answer| answer)
    }

    /// The same, but only what `keep` makes of each answer is held, as the answers may be large.
    pub(crate) fn ask_all_into<T, U>(
        &self,
        queries: impl IntoIterator<Item = Query<T>>,
        keep: impl Fn(T) -> U,
    ) -> Vec<Result<U>> {
        self.ask_listed(Vec::from_iter(queries), &keep)
    }

    fn ask_listed<T, U>(&self, queries: Vec<Query<T>>, keep: &dyn Fn(T) -> U) -> Vec<Result<U>> {
        let (parsers, calls) = query::unzip(queries);
        let convert = |at: usize, reply| parsed(parsers[at], reply).map(keep);
        converted(|deliver| self.answer(calls, deliver), &convert)
    }

    /// Sends the calls within the budget, which so many `connections` share at the moment.
    pub(super) fn pipeline(&self, calls: Vec<Weighed>, connections: usize, deliver: Deliver) {
        let (mut calls, mut sent) = (calls.into_iter(), 0);
        while calls.len() > 0 {
            let most = if self.is_far() {
                FAR_ROUND_CALLS
            } else {
                ROUND_CALLS
            };
            for round in self.rounds(calls.by_ref().take(most).collect(), connections) {
                self.send_at_once(&round, &mut |at, reply| deliver(sent + at, reply));
                sent += round.len();
            }
        }
    }

    /// Sends all the calls in one round trip, whatever their weight.
    pub(super) fn send_at_once(&self, calls: &[Call], deliver: Deliver) {
        let mut router = self.router.borrow_mut();
        router.exchange(&Vec::from_iter(calls), Resend::Safe, deliver);
    }

    /// The server's time, which stream ids follow, or ours for a user who may not ask.
    pub(crate) fn now(&self) -> i64 {
        self.ask(query::clock()).unwrap_or_else(|_| time::now())
    }
}

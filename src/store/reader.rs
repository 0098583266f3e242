//! The read-only handle on the server.

use std::cell::RefCell;
use std::panic::resume_unwind;
use std::time::Duration;

use redis::Value;

use super::Result;
use super::connection::{Endpoint, Resend, Router};
use super::query::{self, Query};
use super::rehearsal::{Rehearsal, Weighed};
use crate::cancel::Cancel;
use crate::model::StoreError;
use crate::time;

/// Bounds on one pipeline, which keep the server's reply buffer small.
const ROUND_CALLS: usize = 1_024;
const ROUND_BYTES: usize = 4 << 20;
/// From this round trip on, waiting for replies costs more than the work, so more is asked at once.
const FAR: Duration = Duration::from_millis(10);
const FAR_ROUND_CALLS: usize = 4_096;

pub(crate) struct Reader {
    pub(super) router: RefCell<Router>,
    /// It is set while a task of [`Reader::side_by_side`] runs.
    pub(super) rehearsal: RefCell<Option<Rehearsal>>,
}

fn parsed<T>(parse: fn(Value) -> Option<T>, reply: Result<Value>) -> Result<T> {
    parse(reply?).ok_or(StoreError::UnexpectedReply("a query"))
}

impl Reader {
    pub(crate) fn connect(endpoint: &Endpoint) -> Result<Self> {
        Ok(Self {
            router: Router::connect(endpoint.clone())?.into(),
            rehearsal: RefCell::default(),
        })
    }

    /// A second connection, for a thread that reads while this one is busy. It only saves time, so
    /// the work goes on without one if the server refuses it.
    pub(crate) fn twin(&self) -> Option<Self> {
        let twin = Self::connect(&self.endpoint()).ok()?;
        twin.obey(&self.cancel());
        twin.router.borrow_mut().round_trip = self.router.borrow().round_trip;
        Some(twin)
    }

    /// From now on, a call fails at once where it would wait for the server to come back.
    pub(crate) fn stop_waiting(&self) {
        self.router.borrow_mut().stop_waiting();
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
        let (parse_first, parse_second) = (first.parse, second.parse);
        let mut replies = self
            .ask_all([first.unparsed(), second.unparsed()])
            .into_iter();
        let (Some(first), Some(second)) = (replies.next(), replies.next()) else {
            return Err(StoreError::UnexpectedReply("a query"));
        };
        Ok((parsed(parse_first, first)?, parsed(parse_second, second)?))
    }

    /// Answers the queries, in order, in as few round trips as their weight allows.
    pub(crate) fn ask_all<T>(&self, queries: impl IntoIterator<Item = Query<T>>) -> Vec<Result<T>> {
        let queries = queries.into_iter();
        if let Some(rehearsal) = &mut *self.rehearsal.borrow_mut() {
            if rehearsal.is_over() {
                return queries.map(|_| Err(StoreError::Deferred)).collect();
            }
            return queries
                .map(|query| parsed(query.parse, rehearsal.answer(query.call, query.weight)))
                .collect();
        }
        let (parsers, calls): (Vec<_>, Vec<_>) = queries
            .map(|query| (query.parse, (query.call, query.weight)))
            .unzip();
        self.pipeline(calls.into_iter(), |at, reply| parsed(parsers[at], reply))
    }

    /// Like `ask_all`, but the twin answers half of the queries meanwhile. Taking long replies apart
    /// is more work than making them, so this uses a second core.
    pub(crate) fn ask_all_with<T: Send>(
        &self,
        twin: &mut Self,
        mut queries: Vec<Query<T>>,
    ) -> Vec<Result<T>> {
        let theirs = queries.split_off(queries.len().div_ceil(2));
        std::thread::scope(|scope| {
            let helper = scope.spawn(move || twin.ask_all(theirs));
            let mut answers = self.ask_all(queries);
            answers.extend(helper.join().unwrap_or_else(|panic| resume_unwind(panic)));
            answers
        })
    }

    /// Sends the calls, and converts each reply as it arrives. `convert` is told the call's position.
    pub(super) fn pipeline<T>(
        &self,
        calls: impl Iterator<Item = Weighed>,
        convert: impl Fn(usize, Result<Value>) -> T,
    ) -> Vec<T> {
        let (mut calls, mut answers) = (calls.peekable(), Vec::new());
        while calls.peek().is_some() {
            let (mut round, mut bytes) = (Vec::new(), 0);
            let most = if self.is_far() {
                FAR_ROUND_CALLS
            } else {
                ROUND_CALLS
            };
            while round.len() < most
                && bytes < ROUND_BYTES
                && let Some((call, weight)) = calls.next()
            {
                bytes += weight;
                round.push(call);
            }
            let round: Vec<_> = round.iter().collect();
            let mut delivered = Vec::with_capacity(round.len());
            self.router
                .borrow_mut()
                .exchange(&round, Resend::Safe, |at, reply| {
                    delivered.push((at, convert(answers.len() + at, reply)));
                });
            delivered.sort_by_key(|(at, _)| *at);
            answers.extend(delivered.into_iter().map(|(_, answer)| answer));
        }
        answers
    }

    /// The server's time, which stream ids follow, or ours for a user who may not ask.
    pub(crate) fn now(&self) -> i64 {
        self.ask(query::clock()).unwrap_or_else(|_| time::now())
    }
}

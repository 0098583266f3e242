//! The read-only handle on the server.

use std::cell::RefCell;
use std::collections::BTreeSet;

use redis::Value;

use super::Result;
use super::connection::{Endpoint, Resend, Router, slots};
use super::query::{self, Query};
use crate::cancel::Cancel;
use crate::model::{ContainerKind, KeyType, Name, StoreError};
use crate::time;

/// Bounds on one pipeline, which keep the server's reply buffer small.
const ROUND_CALLS: usize = 1_024;
const ROUND_BYTES: usize = 4 << 20;

pub(crate) struct Reader {
    pub(super) router: RefCell<Router>,
}

fn parsed<T>(query: &Query<T>, reply: Result<Value>) -> Result<T> {
    (query.parse)(reply?).ok_or(StoreError::UnexpectedReply("a query"))
}

impl Reader {
    pub(crate) fn connect(endpoint: &Endpoint) -> Result<Self> {
        Ok(Self {
            router: Router::connect(endpoint.clone())?.into(),
        })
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

    pub(crate) fn sleep(&self, duration: std::time::Duration) {
        self.router.borrow().cancel.sleep(duration);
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
        parsed(
            &query,
            self.router.borrow_mut().call(&query.call, Resend::Safe),
        )
    }

    /// Answers the queries, in order, in as few round trips as their weight allows.
    pub(crate) fn ask_all<T>(&self, queries: impl IntoIterator<Item = Query<T>>) -> Vec<Result<T>> {
        let mut queries = queries.into_iter().peekable();
        let mut answers = Vec::new();
        while queries.peek().is_some() {
            let (mut round, mut weight) = (Vec::new(), 0);
            while round.len() < ROUND_CALLS
                && weight < ROUND_BYTES
                && let Some(query) = queries.next()
            {
                weight += query.weight;
                round.push(query);
            }
            let calls: Vec<_> = round.iter().map(|query| &query.call).collect();
            let mut delivered = Vec::with_capacity(round.len());
            self.router
                .borrow_mut()
                .exchange(&calls, Resend::Safe, |at, reply| {
                    delivered.push((at, parsed(&round[at], reply)))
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

    /// Every key that matches a Redis glob and may hold a queue, on every shard. That includes a list
    /// which is missing only because all of its elements are in a reservation.
    pub(crate) fn matching(&self, pattern: &Name) -> Result<BTreeSet<Name>> {
        let mut keys = BTreeSet::new();
        let nodes = self.router.borrow_mut().primaries()?;
        let mut patterns = vec![pattern.clone()];
        if self.router.borrow().hello.cluster && !pattern.as_bytes().ends_with(b"*") {
            patterns.push(slots::reservations_matching(pattern));
        }
        for (node, pattern) in nodes
            .iter()
            .flat_map(|node| patterns.iter().map(move |glob| (node, glob)))
        {
            let mut cursor = "0".to_owned();
            loop {
                let (next, found) = self.ask(query::scan(node.clone(), &cursor, pattern))?;
                let types = self.ask_all(found.iter().map(query::key_type));
                for (key, found) in found.into_iter().zip(types) {
                    if let Some(source) = slots::reserved_from(&key) {
                        keys.insert(source);
                    } else if !matches!(found, Ok(KeyType::Other(_) | KeyType::Missing)) {
                        keys.insert(key);
                    }
                }
                cursor = next;
                if cursor == "0" || self.is_cancelled() {
                    break;
                }
            }
        }
        Ok(keys)
    }

    /// Visits the keys of one type on every shard, for at most `steps` steps on each. The result says
    /// whether that covered them all.
    pub(crate) fn each_key(
        &self,
        kind: ContainerKind,
        steps: usize,
        mut visit: impl FnMut(Name),
    ) -> Result<bool> {
        let nodes = self.router.borrow_mut().primaries()?;
        let mut is_whole = true;
        for node in nodes {
            let mut cursor = "0".to_owned();
            for _ in 0..steps {
                let (next, found) = self.ask(query::scan_type(node.clone(), &cursor, kind))?;
                for key in found {
                    visit(key);
                }
                cursor = next;
                if cursor == "0" || self.is_cancelled() {
                    break;
                }
            }
            is_whole &= cursor == "0";
        }
        Ok(is_whole)
    }

    /// A policy, on any shard, under which a queue could be evicted.
    pub(crate) fn eviction_policy(&self) -> Result<Option<String>> {
        let nodes = self.router.borrow_mut().primaries()?;
        self.ask_all(nodes.into_iter().map(query::eviction_policy))
            .into_iter()
            .find_map(Result::transpose)
            .transpose()
    }
}

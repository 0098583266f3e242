//! Gets each command to the server that holds its key, through redirects, restarts and failovers.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use redis::{Cmd, Value};

use super::call::{Call, Route};

use super::endpoint::{Address, Endpoint};
use super::link::{Hello, Link, Peer};
use super::refusal::classify;
use super::sentinel;
use super::slots::{SLOTS, slot};
use crate::cancel::Cancel;
use crate::model::{Fault, Handshake, StoreError};
use crate::store::{Result, reply};
use crate::words::printable;

/// An election takes longer than a reply may: a writer waits this many timeouts for one.
const FAILOVER_TIMEOUTS: u32 = 6;
const LONGEST_PAUSE: Duration = Duration::from_millis(200);

/// What to do with a call that was sent when its connection broke.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Resend {
    Safe,
    Never,
}

/// Takes the reply to each call, with the call's position. Replies may come in any order.
pub(in crate::store) type Deliver<'a> = &'a mut dyn FnMut(usize, Result<Value>);

/// A call on its way. `ask` is the node that an `ASK` redirect named.
struct Attempt {
    call: usize,
    ask: Option<Address>,
}

/// A call to try again, with the error to report if time runs out.
type Retry = (Attempt, StoreError);

pub(in crate::store) struct Router {
    pub endpoint: Endpoint,
    pub hello: Hello,
    pub cancel: Cancel,
    home: Address,
    links: HashMap<Address, Link>,
    /// The primaries of a cluster, and for each slot an index into them.
    nodes: Vec<Address>,
    owners: Vec<Option<usize>>,
    /// Servers already waited for in vain. Each later call to one fails at once.
    given_up: HashMap<Address, StoreError>,
    patience: Duration,
    /// Whether a connection that broke is made again.
    reconnects: bool,
    /// The server that gave the latest reply.
    last: Address,
    /// The shortest time that any reply has taken.
    pub round_trip: Option<Duration>,
}

impl Router {
    pub(in crate::store) fn connect(endpoint: Endpoint) -> Result<Self> {
        let home = match &endpoint.sentinels {
            Some(sentinels) => sentinel::find_primary(&endpoint, sentinels)?,
            None => endpoint.address.clone(),
        };
        let mut router = Self {
            patience: endpoint.timeout,
            reconnects: true,
            endpoint,
            hello: Hello::default(),
            cancel: Cancel::default(),
            last: home.clone(),
            round_trip: None,
            home: home.clone(),
            links: HashMap::new(),
            nodes: Vec::new(),
            owners: Vec::new(),
            given_up: HashMap::new(),
        };
        router.hello = match router.link(&home) {
            Ok(link) => link.hello,
            // Sentinel named a replica: a failover is under way, and the first call waits it out.
            Err(error) if error.fault() == Fault::NotReady => Hello::default(),
            Err(error) => return Err(error),
        };
        if router.hello.sentinel {
            return Err(StoreError::IsSentinel(home.to_string()));
        }
        if router.hello.cluster {
            // Without permission to read the map, it is learnt from redirects.
            let _ = router.read_slot_map(&home);
        }
        Ok(router)
    }

    pub(in crate::store) fn start_afresh(&mut self) {
        self.given_up.clear();
    }

    /// From now on, a call fails at once if its connection has broken.
    pub(in crate::store) fn never_reconnect(&mut self) {
        (self.patience, self.reconnects) = (Duration::ZERO, false);
    }

    pub(in crate::store) fn wait_out_failovers(&mut self) {
        if self.hello.cluster || self.endpoint.sentinels.is_some() {
            self.patience = self.endpoint.timeout.saturating_mul(FAILOVER_TIMEOUTS);
        }
    }

    /// One route to each primary.
    pub(in crate::store) fn primaries(&mut self) -> Result<Vec<Route>> {
        if !self.hello.cluster {
            return Ok(vec![Route::Any]);
        }
        self.read_slot_map(&self.home.clone())?;
        Ok(self.nodes.iter().cloned().map(Route::Node).collect())
    }

    pub(in crate::store) fn call(&mut self, call: &Call, resend: Resend) -> Result<Value> {
        let mut answer = Err(StoreError::UnexpectedReply("a command"));
        self.exchange(&[call], resend, &mut |_, reply| answer = reply);
        answer
    }

    /// Sends a command on the very connection that gave the latest reply, as `WAIT` needs.
    pub(in crate::store) fn follow_up(&mut self, command: Cmd) -> Result<Value> {
        let gone = || StoreError::Dropped {
            address: self.last.to_string(),
            why: "after its last reply".into(),
            handshake: Handshake::Answered,
        };
        match self
            .links
            .get_mut(&self.last)
            .ok_or_else(gone)?
            .call(&command)
        {
            Ok(Value::ServerError(error)) => Err(classify(
                &error,
                &Call {
                    route: Route::Any,
                    command,
                }
                .subject(),
            )),
            Ok(value) => Ok(value),
            Err(error) => {
                self.links.remove(&self.last);
                Err(error)
            }
        }
    }

    /// Pipelines the calls, and hands each one's position and result to `deliver` exactly once.
    pub(in crate::store) fn exchange(&mut self, calls: &[&Call], resend: Resend, deliver: Deliver) {
        let mut waiting: Vec<Attempt> = (0..calls.len())
            .map(|call| Attempt { call, ask: None })
            .collect();
        let started = Instant::now();
        for round in 0u32.. {
            let mut retries = Vec::new();
            for (node, attempts) in self.by_node(calls, waiting) {
                retries.extend(self.visit(&node, calls, attempts, resend, deliver));
            }
            if retries.is_empty() {
                return;
            }
            // The first rounds are free: a redirect or a reconnect needs no waiting.
            if round >= 2 && (started.elapsed() >= self.patience || self.cancel.is_requested()) {
                for (attempt, error) in retries {
                    if error.fault() == Fault::Unreachable {
                        self.given_up.insert(
                            self.node_for(&calls[attempt.call].route).clone(),
                            error.clone(),
                        );
                    }
                    deliver(attempt.call, Err(error));
                }
                return;
            }
            if round >= 2 {
                self.cancel
                    .sleep(LONGEST_PAUSE.min(Duration::from_millis(5) * round));
            }
            if retries.iter().any(|(attempt, _)| attempt.ask.is_none()) {
                self.rediscover();
            }
            waiting = retries.into_iter().map(|(attempt, _)| attempt).collect();
        }
    }

    fn node_for<'a>(&'a self, route: &'a Route) -> &'a Address {
        match route {
            Route::Node(address) => address,
            Route::Key(key) | Route::Record(key) if !self.owners.is_empty() => {
                self.owners[slot(key)].map_or(&self.home, |node| &self.nodes[node])
            }
            Route::Key(_) | Route::Record(_) | Route::Any => &self.home,
        }
    }

    fn by_node(&self, calls: &[&Call], attempts: Vec<Attempt>) -> Vec<(Address, Vec<Attempt>)> {
        let mut groups: Vec<(Address, Vec<Attempt>)> = Vec::new();
        for attempt in attempts {
            let node = attempt
                .ask
                .as_ref()
                .unwrap_or_else(|| self.node_for(&calls[attempt.call].route));
            match groups.iter().position(|(address, _)| address == node) {
                Some(group) => groups[group].1.push(attempt),
                None => groups.push((node.clone(), vec![attempt])),
            }
        }
        groups
    }

    /// One round trip to one server.
    fn visit(
        &mut self,
        node: &Address,
        calls: &[&Call],
        attempts: Vec<Attempt>,
        resend: Resend,
        deliver: Deliver,
    ) -> Vec<Retry> {
        if let Some(first) = attempts.first() {
            let more = if attempts.len() > 1 {
                format!(", and {} more", attempts.len() - 1)
            } else {
                String::new()
            };
            tracing::debug!(
                "asking {node}: {}{more}",
                printable(&calls[first.call].subject())
            );
        }
        let mut packed = Vec::new();
        for attempt in &attempts {
            calls[attempt.call].pack(attempt.ask.is_some(), &self.endpoint, &mut packed);
        }
        let sent_at = Instant::now();
        let mut broken = self.link(node).and_then(|link| link.send(&packed)).err();
        let mut retries = Vec::new();
        for (nth, attempt) in attempts.into_iter().enumerate() {
            let reply = match (&broken, self.links.get_mut(node)) {
                (None, Some(link)) => {
                    calls[attempt.call].receive(attempt.ask.is_some(), &self.endpoint, link)
                }
                _ => Err(broken
                    .clone()
                    .unwrap_or(StoreError::UnexpectedReply("a command"))),
            };
            if reply.is_ok() && nth == 0 {
                let taken = sent_at.elapsed();
                self.round_trip = Some(self.round_trip.map_or(taken, |least| least.min(taken)));
            }
            let (ask, error) = match reply {
                Ok(Value::ServerError(error)) => {
                    let ask = self.note_redirect(&error, node);
                    (ask, classify(&error, &calls[attempt.call].subject()))
                }
                Ok(value) => {
                    deliver(attempt.call, Ok(value));
                    continue;
                }
                Err(error) => (None, broken.insert(error).clone()),
            };
            if matches!(error, StoreError::TooLarge(_)) {
                broken = Some(error.clone());
            }
            let again = match error.fault() {
                Fault::NotReady => true,
                Fault::Unreachable => !self.given_up.contains_key(node),
                Fault::Dropped => resend == Resend::Safe,
                Fault::ReadOnly => self.endpoint.sentinels.is_some() || self.hello.cluster,
                _ => false,
            };
            if again {
                retries.push((
                    Attempt {
                        call: attempt.call,
                        ask,
                    },
                    error,
                ));
            } else {
                deliver(attempt.call, Err(error));
            }
        }
        if let Some(error) = broken {
            self.links.remove(node);
            if error.fault() == Fault::Timeout || !self.reconnects {
                self.given_up.insert(node.clone(), error);
            }
        }
        self.last.clone_from(node);
        retries
    }

    fn link(&mut self, node: &Address) -> Result<&mut Link> {
        if let Some(error) = self.given_up.get(node) {
            return Err(error.clone());
        }
        match self.links.entry(node.clone()) {
            std::collections::hash_map::Entry::Occupied(open) => Ok(open.into_mut()),
            std::collections::hash_map::Entry::Vacant(vacant) => {
                let peer = Peer {
                    address: node.clone(),
                    tls: self.endpoint.tls.clone(),
                    timeout: self.endpoint.timeout,
                };
                let link = Link::open(peer, &self.endpoint.login)?;
                if link.hello.replica && self.endpoint.sentinels.is_some() {
                    return Err(StoreError::StillReplica(node.to_string()));
                }
                Ok(vacant.insert(link))
            }
        }
    }

    /// Records a `MOVED`; returns the node that an `ASK` names.
    fn note_redirect(&mut self, error: &redis::ServerError, from: &Address) -> Option<Address> {
        if !matches!(error.code(), "MOVED" | "ASK") {
            return None;
        }
        let (slot, target) = error.details()?.split_once(' ')?;
        tracing::debug!("{from} sends slot {slot} on to {target}");
        let target = beside(Address::parse(target)?, from);
        if error.code() == "ASK" {
            return Some(target);
        }
        self.hello.cluster = true;
        let slot = slot.parse().ok()?;
        self.assign(slot..=slot, target);
        None
    }

    fn assign(&mut self, slots: std::ops::RangeInclusive<usize>, node: Address) {
        let known = self.nodes.iter().position(|address| *address == node);
        let index = known.unwrap_or(self.nodes.len());
        if known.is_none() {
            self.nodes.push(node);
        }
        self.owners.resize(SLOTS, None);
        if let Some(owners) = self.owners.get_mut(slots) {
            owners.fill(Some(index));
        }
    }

    /// Finds out where the data is now. Failure is fine: the next round reports it.
    fn rediscover(&mut self) {
        if let Some(sentinels) = &self.endpoint.sentinels {
            // A demoted primary keeps answering reads, so its connection must not be kept.
            self.links.clear();
            if let Ok(primary) = sentinel::find_primary(&self.endpoint, sentinels) {
                self.home = primary;
            }
        } else if self.hello.cluster {
            // The node that answered last is the one that redirected, and so knows best.
            let mut candidates = [
                vec![self.last.clone(), self.home.clone()],
                self.nodes.clone(),
            ]
            .concat();
            candidates.sort_by_key(|node| !self.links.contains_key(node));
            if let Some(node) = candidates
                .into_iter()
                .find(|node| self.read_slot_map(node).is_ok())
            {
                self.home = node;
            }
        }
    }

    fn read_slot_map(&mut self, node: &Address) -> Result<()> {
        let answer = self.link(node)?.call(redis::cmd("CLUSTER").arg("SLOTS"));
        let ranges = match answer.inspect_err(|_| drop(self.links.remove(node)))? {
            Value::ServerError(error) => return Err(classify(&error, "CLUSTER SLOTS")),
            map => reply::each(map, |range| {
                let [first, last, primary] = reply::tuple(range)?;
                let [host, port] = reply::tuple(primary)?;
                let address = Address::Tcp(
                    reply::text(host).unwrap_or_default(),
                    reply::count(port)?.try_into().ok()?,
                );
                Some((
                    reply::count(first)? as usize..=reply::count(last)? as usize,
                    beside(address, node),
                ))
            }),
        };
        let ranges = ranges.ok_or(StoreError::UnexpectedReply("CLUSTER SLOTS"))?;
        self.nodes.clear();
        self.owners.clear();
        for (slots, primary) in ranges {
            self.assign(slots, primary);
        }
        Ok(())
    }
}

/// A node that does not know its own host name leaves it empty, meaning "where you reached me".
fn beside(address: Address, sender: &Address) -> Address {
    match (address, sender) {
        (Address::Tcp(host, port), Address::Tcp(known, _)) if host.is_empty() || host == "?" => {
            Address::Tcp(known.clone(), port)
        }
        (Address::Tcp(host, _), Address::Unix(_)) if host.is_empty() => sender.clone(),
        (address, _) => address,
    }
}

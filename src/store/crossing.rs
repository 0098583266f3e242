//! Moves across cluster slots, where no script can hold both keys.
//!
//! 1. `reserve.lua` records the batch beside the source. A source has one reservation at most.
//! 2. `publish.lua` writes it beside the destination, behind a fence that lets it through once.
//! 3. `close.lua` acks the entries and ends the reservation.
//!
//! Steps 2 and 3 can be repeated by any run at any time, so whoever finds a reservation open
//! finishes it, without needing to know whether its owner is dead.

use redis::Value;

use super::batch::{self, Destination, Fate, Outcome};
use super::error::{Fault, Result, StoreError};
use super::reply::{self, Record};
use super::router::Resend;
use super::script::{self, Answer, Invocation, Lua, Table};
use super::slots::{Helper, helper_key};
use super::writer::{Writer, new_token};
use crate::model::{Name, StreamId};
use crate::words::counted;

/// The version of the reservation hash that this release writes and reads.
const VERSION: u64 = 1;

pub(super) struct Reservation {
    pub token: String,
    source: Name,
    sequence: u64,
    count: u64,
    /// A flag for each item of the batch that opened it.
    taken: Vec<u8>,
    to: Name,
    to_notify: bool,
    plan: Vec<u8>,
}

/// How a reservation ended.
#[derive(Debug)]
pub(crate) struct Settled {
    pub count: u64,
    pub to: Name,
    /// Why its entries went back to their source, if they did.
    pub given_back: Option<StoreError>,
    ids: Vec<StreamId>,
}

impl Reservation {
    fn parse(source: &Name, fields: Value) -> Option<Self> {
        let mut record = Record::from(fields);
        reply::count(record.take("v")).filter(|&version| version == VERSION)?;
        Some(Self {
            source: source.clone(),
            token: reply::text(record.take("token"))?,
            sequence: reply::count(record.take("sequence"))?,
            count: reply::count(record.take("count"))?,
            taken: reply::bytes(record.take("taken"))?,
            to: reply::name(record.take("to"))?,
            to_notify: reply::count(record.take("to_notify"))? == 1,
            plan: reply::bytes(record.take("plan"))?,
        })
    }

    /// Fills in the plan that `reserve.lua` stored as it was sent, and so did not send back.
    pub(super) fn or_plan(self, sent: Vec<u8>) -> Self {
        if self.plan.is_empty() { Self { plan: sent, ..self } } else { self }
    }

    fn left_open(&self, cause: &StoreError) -> StoreError {
        let (entries, Self { source, to, .. }) = (counted(self.count, "entry"), self);
        let message = format!(
            "{cause}. A reservation beside {source} safely holds {entries} bound for {to}; the next run, or `redlq repair reservations`, finishes it"
        );
        StoreError::new(Fault::Unfinished, message)
    }
}

fn beside_source(source: &Name) -> Vec<(&'static str, Name)> {
    vec![
        ("reservation", helper_key(source, Helper::Reservation)),
        ("sequence", helper_key(source, Helper::Sequence)),
    ]
}

impl Writer {
    /// Finishes the reservation that is open on `source`, if there is one, or aborts it.
    pub(crate) fn settle_open(&self, source: &Name, abort: bool) -> Result<Option<Settled>> {
        self.adopt(source)?.map(|open| self.settle(open, abort)).transpose()
    }

    pub(super) fn reserve(
        &self,
        source: &Name,
        mut keys: Vec<(&'static str, Name)>,
        to: &Destination,
        plan: &[u8],
    ) -> Result<Answer> {
        if !self.fenced.borrow().contains(to) {
            let keys = vec![("to", to.key.clone()), ("fence", helper_key(&to.key, Helper::Fence))];
            let plan = &Lua::Table(to.plan()).packed();
            self.run(
                &Invocation { script: &script::OPEN_FENCE, keys, call: Vec::new(), plan },
                Resend::Safe,
            )?;
            self.fenced.borrow_mut().insert(to.clone());
        }
        keys.push(("sequence", helper_key(source, Helper::Sequence)));
        let call = vec![
            ("at", Lua::Text(crate::time::now().to_string())),
            ("to", Lua::Bytes(to.key.as_bytes())),
            ("to_notify", Lua::Number(to.notify().into())),
        ];
        self.run(&Invocation { script: &script::RESERVE, keys, call, plan }, Resend::Never)
    }

    /// The reservation that a script has just written, once it is as durable as was asked for.
    pub(super) fn opened(&self, source: &Name, fields: Value) -> Result<Reservation> {
        // Only a server that keeps slots apart has reservations, whatever it looks like.
        self.slotted.set(true);
        let open = Reservation::parse(source, fields).ok_or_else(|| {
            let key = helper_key(source, Helper::Reservation);
            StoreError::new(
                Fault::Unfinished,
                format!("{key} is damaged or comes from a newer redlq; upgrade, and run again"),
            )
        })?;
        self.wait_for_replicas().map_err(|error| open.left_open(&error))?;
        Ok(open)
    }

    pub(super) fn adopt(&self, source: &Name) -> Result<Option<Reservation>> {
        let mut answer = self.run_adopt(source, Table::new())?;
        (answer.status == "opened").then(|| self.opened(source, answer.next())).transpose()
    }

    fn run_adopt(&self, source: &Name, call: Table) -> Result<Answer> {
        self.run(
            &Invocation { script: &script::ADOPT, keys: beside_source(source), call, plan: &[] },
            Resend::Safe,
        )
    }

    pub(super) fn finish_own(&self, mut ours: Reservation, not_taken: Fate) -> Result<Outcome> {
        let taken = std::mem::take(&mut ours.taken);
        let settled = self.settle(ours, false)?;
        match settled.given_back {
            None => Ok(Outcome::Done { fates: batch::fates(&taken, settled.ids, not_taken), then: None }),
            Some(cause) => {
                Err(StoreError::new(cause.fault, format!("{cause}. The entries in flight were given back")))
            }
        }
    }

    pub(super) fn settle(&self, mut open: Reservation, abort: bool) -> Result<Settled> {
        let (ids, given_back) = self.drive(&mut open, abort).map_err(|error| match error.fault {
            Fault::Unfinished => error,
            _ => open.left_open(&error),
        })?;
        Ok(Settled { count: open.count, to: open.to, given_back, ids })
    }

    /// Steps 2 and 3. Returns the new ids where they are known, and why the entries went back if they did.
    fn drive(&self, open: &mut Reservation, abort: bool) -> Result<(Vec<StreamId>, Option<StoreError>)> {
        let aborted = || {
            StoreError::new(
                Fault::Other,
                "the move was aborted with `redlq repair reservations --abort`, or by another run",
            )
        };
        let mut refusal = abort.then(aborted);
        loop {
            let mut answer = match self.publish(open, refusal.is_some()) {
                Ok(answer) => answer,
                Err(error) if refusal.is_none() && refuses_for_good(&error) => {
                    refusal = Some(error);
                    continue;
                }
                Err(error) => return Err(error),
            };
            match answer.status.as_str() {
                "published" => {
                    self.wait_for_replicas()?;
                    self.close(open, false)?;
                    return Ok((reply::each(answer.next(), reply::id).unwrap_or_default(), None));
                }
                "aborted" => {
                    self.wait_for_replicas()?;
                    let cause = refusal.unwrap_or_else(aborted);
                    return match self.close(open, true)?.status.as_str() {
                        "kept" => Err(StoreError::new(
                            cause.fault,
                            format!("{cause}, and {} can no longer take the entries back", open.source),
                        )),
                        _ => Ok((Vec::new(), Some(cause))),
                    };
                }
                _ => {
                    let fence =
                        reply::count(answer.next()).ok_or_else(|| StoreError::unexpected("a script"))?;
                    let call =
                        vec![("token", Lua::Bytes(open.token.as_bytes())), ("above", Lua::count(fence))];
                    let mut answer = self.run_adopt(&open.source, call)?;
                    match answer.status.as_str() {
                        "opened" => *open = self.opened(&open.source, answer.next())?,
                        // Another run settled it, and has moved on since.
                        status => return Ok((Vec::new(), (status == "aborted").then(aborted))),
                    }
                }
            }
        }
    }

    fn publish(&self, open: &Reservation, abort: bool) -> Result<Answer> {
        let mut keys = vec![("to", open.to.clone()), ("fence", helper_key(&open.to, Helper::Fence))];
        keys.extend(self.notify_key("to_notify", &open.to, open.to_notify));
        let mut call = vec![
            ("source", Lua::Bytes(open.source.as_bytes())),
            ("sequence", Lua::count(open.sequence)),
            ("token", Lua::Bytes(open.token.as_bytes())),
        ];
        call.extend(abort.then_some(("abort", Lua::True)));
        self.run(&Invocation { script: &script::PUBLISH, keys, call, plan: &open.plan }, Resend::Safe)
    }

    /// No `WAIT` follows: were this step lost in a failover, the fence would let it be repeated,
    /// and the next reservation's `WAIT` covers it before the fence moves on.
    fn close(&self, open: &Reservation, give_back: bool) -> Result<Answer> {
        let mut keys = vec![("source", open.source.clone())];
        keys.extend(beside_source(&open.source));
        keys.extend(self.notify_key("source_notify", &open.source, give_back));
        let mut call = vec![("token", Lua::Bytes(open.token.as_bytes()))];
        if give_back {
            keys.push(("ledger", helper_key(&open.source, Helper::Ledger)));
            call.extend([("give_back", Lua::True), ("next_token", Lua::Text(new_token()?))]);
        }
        self.run(&Invocation { script: &script::CLOSE, keys, call, plan: &[] }, Resend::Safe)
    }
}

/// Whether the destination answered and said no, as opposed to being out of reach.
fn refuses_for_good(error: &StoreError) -> bool {
    matches!(
        error.fault,
        Fault::WrongType | Fault::NoSuchKey | Fault::NoSuchGroup | Fault::Denied | Fault::Full | Fault::Other
    )
}

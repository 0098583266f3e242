//! Moves across cluster slots, where no script can hold both keys.
//!
//! 1. `reserve.lua` records the batch beside the source. A source has one reservation at most.
//! 2. `publish.lua` writes it beside the destination, behind a fence that lets it through once.
//! 3. `close.lua` acks the entries and ends the reservation.
//!
//! Steps 2 and 3 can be repeated by any run at any time, so whoever finds a reservation open
//! finishes it, without needing to know whether its owner is dead.

use redis::Value;

use super::channel::{Channel, new_token};
use super::script::{self, Answer, Invocation, Keys, Lua, Table};
use super::{Destination, Outcome, Receipt, Source, plan};
use crate::model::{Fault, Name, StoreError, StreamId};
use crate::store::Result;
use crate::store::connection::{Helper, Resend, helper_key};
use crate::store::reply::{self, Record};
use crate::time;

/// The version of the reservation hash that this release writes and reads.
const VERSION: u64 = 1;
/// A reservation of release 0.1 does not name its wake lists, because they always ended like this.
const UNNAMED_WAKE_LIST: &str = ":notify";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Settlement {
    Finish,
    /// Give the entries back, unless they have been published already.
    Abort,
}

pub(super) struct Reservation {
    pub token: String,
    source: Name,
    sequence: u64,
    count: u64,
    /// A flag for each item of the batch that opened it.
    taken: Vec<u8>,
    to: Name,
    to_wake: Option<Name>,
    source_wake: Name,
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
        let to = reply::name(record.take("to"))?;
        let mut wake_list = |field, queue: &Name| {
            reply::name(record.take(field)).unwrap_or_else(|| queue.with_suffix(UNNAMED_WAKE_LIST))
        };
        let (source_wake, to_wake) = (wake_list("source_wake", source), wake_list("to_wake", &to));
        Some(Self {
            source: source.clone(),
            source_wake,
            token: reply::text(record.take("token"))?,
            sequence: reply::count(record.take("sequence"))?,
            count: reply::count(record.take("count"))?,
            taken: reply::bytes(record.take("taken"))?,
            to,
            to_wake: (reply::count(record.take("to_notify"))? == 1).then_some(to_wake),
            plan: reply::bytes(record.take("plan"))?,
        })
    }

    /// Fills in the plan that `reserve.lua` stored as it was sent, and so did not send back.
    pub(super) fn or_plan(self, sent: Vec<u8>) -> Self {
        if self.plan.is_empty() {
            Self { plan: sent, ..self }
        } else {
            self
        }
    }

    fn left_open(&self, cause: StoreError) -> StoreError {
        if cause.fault() == Fault::Unfinished {
            return cause;
        }
        let (from, to) = (self.source.clone(), self.to.clone());
        StoreError::LeftReserved {
            cause: cause.into(),
            from,
            to,
            count: self.count,
        }
    }
}

fn beside_source(source: &Name) -> Keys {
    vec![
        ("reservation", helper_key(source, Helper::Reservation)),
        ("sequence", helper_key(source, Helper::Sequence)),
    ]
}

fn beside_destination(to: &Name) -> Keys {
    vec![("to", to.clone()), ("fence", helper_key(to, Helper::Fence))]
}

pub(super) fn settle_open(
    channel: &Channel,
    source: &Name,
    settlement: Settlement,
) -> Result<Outcome> {
    if let Some(open) = adopt(channel, source)? {
        let settled = settle(channel, open, settlement)?;
        channel.settled.borrow_mut().push(settled);
    }
    Ok(Outcome::done(Vec::new()))
}

/// Step 1. `keys` are those that taking from the source needs.
pub(super) fn reserve(
    channel: &Channel,
    source: &Source,
    mut keys: Keys,
    to: &Destination,
    plan: &[u8],
) -> Result<Answer> {
    channel.require_replicas(&source.key, true)?;
    channel.require_replicas(&to.key, true)?;
    if !channel.fenced.borrow().contains(to) {
        let (keys, plan) = (beside_destination(&to.key), &Lua::Table(to.plan()).packed());
        channel
            .run_idempotent(&script::OPEN_FENCE, keys, Vec::new(), plan)
            .map_err(StoreError::outside_script)?;
        channel.fenced.borrow_mut().insert(to.clone());
    }
    keys.push(("sequence", helper_key(&source.key, Helper::Sequence)));
    let mut fields = vec![
        ("at", Lua::Text(time::now().to_string())),
        ("to", Lua::name(&to.key)),
        ("to_notify", Lua::Number(to.wake_list.is_some().into())),
    ];
    for (field, list) in [
        ("source_wake", &source.wake_list),
        ("to_wake", &to.wake_list),
    ] {
        if let Some(list) = list {
            fields.push((field, Lua::name(list)));
        }
    }
    let call = vec![("fields", Lua::Table(fields))];
    channel.run(
        &Invocation {
            script: &script::RESERVE,
            keys,
            call,
            plan,
        },
        Resend::Never,
    )
}

/// The reservation that a script has just written, once it is as durable as was asked for.
pub(super) fn opened(channel: &Channel, source: &Name, fields: Value) -> Result<Reservation> {
    // Only a server that keeps slots apart has reservations, whatever it looks like.
    channel.slotted.set(true);
    let open = Reservation::parse(source, fields).ok_or_else(|| {
        StoreError::UnreadableReservation(helper_key(source, Helper::Reservation))
    })?;
    channel
        .wait_for_replicas()
        .map_err(|error| open.left_open(error))?;
    Ok(open)
}

/// Reads the reservation that is open on `source`, so that this run can settle it.
pub(super) fn adopt(channel: &Channel, source: &Name) -> Result<Option<Reservation>> {
    channel.expect_replicas(source);
    let mut answer = run_adopt(channel, source, Table::new())?;
    if answer.status != "opened" {
        return Ok(None);
    }
    opened(channel, source, answer.next()).map(Some)
}

fn run_adopt(channel: &Channel, source: &Name, call: Table) -> Result<Answer> {
    channel
        .run_idempotent(&script::ADOPT, beside_source(source), call, &[])
        .map_err(StoreError::outside_script)
}

pub(super) fn finish_own(
    channel: &Channel,
    mut ours: Reservation,
    not_taken: Receipt,
) -> Result<Outcome> {
    let taken = std::mem::take(&mut ours.taken);
    let settled = settle(channel, ours, Settlement::Finish)?;
    match settled.given_back {
        None => Ok(Outcome::done(plan::receipts(
            &taken,
            settled.ids,
            not_taken,
        ))),
        Some(cause) => Err(StoreError::GivenBack(cause.into())),
    }
}

pub(super) fn settle(
    channel: &Channel,
    mut open: Reservation,
    settlement: Settlement,
) -> Result<Settled> {
    let (ids, given_back) =
        drive(channel, &mut open, settlement).map_err(|error| open.left_open(error))?;
    // If closing were lost in a failover, the fence would let it be repeated. The next
    // reservation waits for the replicas, and so covers it before the fence moves on.
    channel.need_not_wait();
    Ok(Settled {
        count: open.count,
        to: open.to,
        given_back,
        ids,
    })
}

/// Steps 2 and 3. Returns the new ids where they are known, and why the entries went back if they did.
fn drive(
    channel: &Channel,
    open: &mut Reservation,
    mut settlement: Settlement,
) -> Result<(Vec<StreamId>, Option<StoreError>)> {
    let mut cause = StoreError::Aborted;
    channel.expect_replicas(&open.to);
    loop {
        let mut answer = match publish(channel, open, settlement) {
            Err(error) if settlement == Settlement::Finish && refuses_for_good(&error) => {
                (settlement, cause) = (Settlement::Abort, error);
                continue;
            }
            answer => answer?,
        };
        match answer.status.as_str() {
            "published" => {
                channel.wait_for_replicas()?;
                let contested =
                    reply::count(close(channel, open, Settlement::Finish)?.next()).unwrap_or(0);
                channel.contested.update(|count| count + contested);
                return Ok((
                    reply::each(answer.next(), reply::id).unwrap_or_default(),
                    None,
                ));
            }
            "aborted" => {
                channel.wait_for_replicas()?;
                if close(channel, open, Settlement::Abort)?.status == "kept" {
                    return Err(StoreError::CannotGiveBack {
                        cause: cause.into(),
                        from: open.source.clone(),
                    });
                }
                return Ok((Vec::new(), Some(cause)));
            }
            _ => {
                let fence =
                    reply::count(answer.next()).ok_or(StoreError::UnexpectedReply("a script"))?;
                let call = vec![
                    ("token", Lua::Bytes(open.token.as_bytes())),
                    ("above", Lua::count(fence)),
                ];
                let mut answer = run_adopt(channel, &open.source, call)?;
                match answer.status.as_str() {
                    "opened" => *open = opened(channel, &open.source, answer.next())?,
                    // Another run settled it, and has moved on since.
                    "aborted" => return Ok((Vec::new(), Some(StoreError::Aborted))),
                    _ => return Ok((Vec::new(), None)),
                }
            }
        }
    }
}

fn publish(channel: &Channel, open: &Reservation, settlement: Settlement) -> Result<Answer> {
    let mut keys = beside_destination(&open.to);
    channel.add_wake_list(&mut keys, "to_wake", &open.to, open.to_wake.as_ref());
    let mut call = vec![
        ("source", Lua::name(&open.source)),
        ("sequence", Lua::count(open.sequence)),
        ("token", Lua::Bytes(open.token.as_bytes())),
    ];
    if settlement == Settlement::Abort {
        call.push(("abort", Lua::True));
    }
    channel.run_idempotent(&script::PUBLISH, keys, call, &open.plan)
}

fn close(channel: &Channel, open: &Reservation, settlement: Settlement) -> Result<Answer> {
    let mut keys = vec![("source", open.source.clone())];
    keys.extend(beside_source(&open.source));
    let mut call = vec![("token", Lua::Bytes(open.token.as_bytes()))];
    if settlement == Settlement::Abort {
        channel.add_wake_list(
            &mut keys,
            "source_wake",
            &open.source,
            Some(&open.source_wake),
        );
        keys.push(("ledger", helper_key(&open.source, Helper::Ledger)));
        call.extend([
            ("give_back", Lua::True),
            ("next_token", Lua::Text(new_token()?)),
        ]);
    }
    channel.run_idempotent(&script::CLOSE, keys, call, &[])
}

/// Whether the destination answered and said no, as opposed to being out of reach.
fn refuses_for_good(error: &StoreError) -> bool {
    matches!(
        error.fault(),
        Fault::WrongType
            | Fault::NoSuchKey
            | Fault::NoSuchGroup
            | Fault::Denied
            | Fault::Full
            | Fault::Other
    )
}

//! The one door for writes. Every write checks its condition again on the server, in the same step.

mod batch;
mod channel;
mod consumers;
mod crossing;
mod effect;
mod forms;
mod moves;
mod plan;
mod queue;
mod receipt;
mod restore;
mod script;

pub(crate) use batch::{
    Batch, Destination, Guard, Item, Mark, Put, Readers, Receipt, Source, Standing, Take, Turn,
};
pub(crate) use channel::new_token;
pub(crate) use crossing::{Settled, Settlement};
pub(crate) use effect::{Effect, Verb};
pub(super) use plan::left_in_source;
pub(crate) use receipt::{BatchReceipt, Ticket};

use super::{Reader, Result};
use crate::model::{Name, StoreError, StreamId};
use channel::Channel;
use moves::Sent;

pub(crate) enum Write<'a> {
    Batch(&'a Batch<'a>),
    /// Ends the reservation that is open on this key, if there is one.
    Settle(&'a Name, Settlement),
    /// Removes some of the entries before this id that every group of the stream has finished.
    /// There is a receipt for each that was removed.
    Trim(&'a Name, StreamId),
    /// Adds a line to the capped stream of the shared journal.
    Log {
        key: &'a Name,
        field: &'a str,
        line: &'a [u8],
    },
    /// From now on only the restore with this token may write to the key.
    BeginRestore {
        key: &'a Name,
        owner: &'a str,
    },
    EndRestore(&'a Name),
    /// These begin and end the receipts for what the archive with this id takes from the key.
    OpenReceipt(&'a Name, u64),
    CloseReceipt(&'a Name, u64),
    /// Writes to a queue's own keys, of which this is one.
    Effects(&'a Name, &'a [Effect]),
    /// Moves up to `count` of a list's oldest elements to its newest end, as far as the one that is `last`.
    Rotate {
        list: &'a Source,
        count: u64,
        last: &'a [u8],
    },
}

pub(crate) enum Outcome {
    /// There is one receipt for each item. `then` is a failure that came after they were settled.
    Done {
        receipts: Vec<Receipt>,
        then: Option<StoreError>,
    },
    /// Nothing was written, because the source changed. Read it again.
    Shifted,
    /// The reply to a write that can't be sent again was lost. All items left, or none did.
    Unknown(StoreError),
}

/// What the write loop needs of a [`Writer`].
pub(crate) trait Commit {
    /// Whether it is worth offering several batches at once.
    fn pipelines(&self) -> bool;

    /// Carries out all the batches in one round trip if it can, and otherwise only the first.
    /// There is one outcome, as of [`Writer::commit`], for each that was sent.
    fn commit_leading(&self, batches: &[Batch]) -> Vec<Result<Outcome>>;

    /// The reservations of earlier runs that were settled since this was last asked.
    fn take_settled(&self) -> Vec<Settled>;
}

pub(crate) struct Writer(Channel);

impl Commit for Writer {
    fn pipelines(&self) -> bool {
        self.0.sends_ahead()
    }

    fn commit_leading(&self, batches: &[Batch]) -> Vec<Result<Outcome>> {
        let mut outcomes = Vec::new();
        if batches.len() > 1
            && self.pipelines()
            && let Some(replies) = moves::send_ahead(&self.0, batches)
        {
            for (batch, sent) in batches.iter().zip(replies) {
                outcomes.push(self.complete(&Write::Batch(batch), Some(sent)));
            }
        } else if let Some(first) = batches.first() {
            outcomes.push(self.commit(&Write::Batch(first)));
        }
        outcomes
    }

    fn take_settled(&self) -> Vec<Settled> {
        self.0.settled.take()
    }
}

impl Writer {
    /// With `replicas`, no write starts without that many, and each waits for them.
    pub(crate) fn new(reader: Reader, replicas: Option<u32>) -> Self {
        Self(Channel::new(reader, replicas))
    }

    pub(crate) fn reader(&self) -> &Reader {
        &self.0.reader
    }

    /// How many entries another client took from their queue while a reservation held them too.
    pub(crate) fn take_contested(&self) -> u64 {
        self.0.contested.take()
    }

    /// On `Err`, nothing was changed unless [`StoreError::may_have_written`] says so.
    pub(crate) fn commit(&self, write: &Write) -> Result<Outcome> {
        self.complete(write, None)
    }

    /// Like `commit`, for a batch that may have been sent ahead.
    fn complete(&self, write: &Write, sent: Option<Sent>) -> Result<Outcome> {
        let channel = &self.0;
        for key in write.keys() {
            channel.require_replicas(key, false)?;
        }
        let outcome = match write {
            Write::Batch(batch) => match batch.take {
                Take::Claim {
                    group,
                    consumer,
                    min_idle,
                } => consumers::claim(channel, batch, group, consumer, *min_idle),
                Take::Consumer { group, min_idle } => {
                    consumers::delete(channel, batch, group, *min_idle)
                }
                Take::Group { min_idle } => consumers::destroy(channel, batch, *min_idle),
                Take::Archived { owner, archive } => {
                    restore::append(channel, batch, owner, *archive)
                }
                _ => moves::carry(channel, batch, sent).inspect_err(|error| {
                    if matches!(error, StoreError::TooLarge(_)) {
                        channel.limits_requests.set(true);
                    }
                }),
            },
            Write::Settle(source, settlement) => {
                crossing::settle_open(channel, source, *settlement)
            }
            Write::Log { key, field, line } => channel.log(key, field, line),
            Write::Trim(key, before) => consumers::trim(channel, key, *before),
            Write::BeginRestore { key, owner } => restore::begin(channel, key, owner),
            Write::EndRestore(key) => restore::end(channel, key),
            Write::OpenReceipt(key, archive) => receipt::open(channel, key, *archive),
            Write::CloseReceipt(key, archive) => receipt::close(channel, key, *archive),
            Write::Effects(key, effects) => queue::apply(channel, key, effects),
            Write::Rotate { list, count, last } => queue::rotate(channel, list, *count, last),
        }?;
        let Outcome::Done { receipts, then } = outcome else {
            return Ok(outcome);
        };
        let then = then.or_else(|| channel.wait_for_replicas().err());
        if let Write::Batch(batch) = write {
            let taken = receipts
                .iter()
                .filter(|&&receipt| receipt != Receipt::NotTaken)
                .count();
            tracing::debug!("{taken} of {} entries were taken", receipts.len());
            channel.wake_across_slots(batch, taken);
        }
        Ok(Outcome::Done { receipts, then })
    }
}

impl Write<'_> {
    /// The queues that the write changes.
    fn keys(&self) -> Vec<&Name> {
        match self {
            Self::Batch(batch) => {
                let mut keys = Vec::new();
                if !matches!(batch.take, Take::Archived { .. }) {
                    keys.push(&batch.source.key);
                }
                keys.extend(batch.to.map(|to| &to.key));
                keys
            }
            Self::Log { .. } => Vec::new(),
            Self::Rotate { list, .. } => vec![&list.key],
            Self::OpenReceipt(key, _)
            | Self::CloseReceipt(key, _)
            | Self::Effects(key, _)
            | Self::Settle(key, _)
            | Self::Trim(key, _)
            | Self::BeginRestore { key, .. }
            | Self::EndRestore(key) => vec![key],
        }
    }
}

impl Outcome {
    fn done(receipts: Vec<Receipt>) -> Self {
        Self::Done {
            receipts,
            then: None,
        }
    }
}

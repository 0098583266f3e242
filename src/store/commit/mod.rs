//! The one door for writes. Every write checks its condition again on the server, in the same step.

mod batch;
mod channel;
mod consumers;
mod crossing;
mod effect;
mod moves;
mod restore;
mod script;

pub(super) use batch::left_in_source;
pub(crate) use batch::{
    Batch, Destination, Fate, Guard, Item, Mark, Put, Readers, Source, Standing, Take, Turn,
};
pub(crate) use channel::new_token;
pub(crate) use crossing::{Settled, Settlement};
pub(crate) use effect::{Effect, Verb};
pub(crate) use moves::Sent;

use super::{Reader, Result};
use crate::model::{Name, StoreError, StreamId};
use channel::Channel;

pub(crate) enum Write<'a> {
    Batch(&'a Batch<'a>),
    /// Ends the reservation that is open on this key, if there is one.
    Settle(&'a Name, Settlement),
    /// Removes some of the entries before this id that every group of the stream has finished.
    /// There is a fate for each that was removed.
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
    EndRestore {
        key: &'a Name,
        archive: &'a str,
    },
}

pub(crate) enum Outcome {
    /// There is one fate for each item. `then` is a failure that came after they were settled.
    Done {
        fates: Vec<Fate>,
        then: Option<StoreError>,
    },
    /// Nothing was written, because the source changed. Read it again.
    Shifted,
    /// The reply to a write that can't be sent again was lost. All items left, or none did.
    Unknown(StoreError),
}

pub(crate) struct Writer(Channel);

impl Writer {
    /// With `replicas`, no write starts without that many, and each waits for them.
    pub(crate) fn new(reader: Reader, replicas: Option<u32>) -> Self {
        Self(Channel::new(reader, replicas))
    }

    pub(crate) fn reader(&self) -> &Reader {
        &self.0.reader
    }

    /// The reservations of earlier runs that were settled since this was last asked.
    pub(crate) fn take_settled(&self) -> Vec<Settled> {
        self.0.settled.take()
    }

    /// How many entries another client took from their queue while a reservation held them too.
    pub(crate) fn take_contested(&self) -> u64 {
        self.0.contested.take()
    }

    /// On `Err`, nothing was changed unless [`StoreError::may_have_written`] says so.
    pub(crate) fn commit(&self, write: &Write) -> Result<Outcome> {
        self.complete(write, None)
    }

    /// Whether it is worth offering several batches to [`Writer::send_ahead`].
    pub(crate) fn sends_ahead(&self) -> bool {
        self.0.sends_ahead()
    }

    /// Sends the batches in one round trip if it can, and otherwise none of them. Each that was
    /// sent must then be completed, in order, whatever becomes of the others.
    pub(crate) fn send_ahead(&self, batches: &[Batch]) -> Vec<Sent> {
        let sent = self
            .sends_ahead()
            .then(|| moves::send_ahead(&self.0, batches));
        sent.flatten().unwrap_or_default()
    }

    /// Like `commit`, for a batch that may have been sent ahead.
    pub(crate) fn complete(&self, write: &Write, sent: Option<Sent>) -> Result<Outcome> {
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
                Take::Archived { owner } => restore::append(channel, batch, owner),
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
            Write::EndRestore { key, archive } => restore::end(channel, key, archive),
        }?;
        let Outcome::Done { fates, then } = outcome else {
            return Ok(outcome);
        };
        let then = then.or_else(|| channel.wait_for_replicas().err());
        if let Write::Batch(batch) = write {
            let taken = fates.iter().filter(|&&fate| fate != Fate::NotTaken).count();
            tracing::debug!("{taken} of {} entries were taken", fates.len());
            channel.wake_across_slots(batch, taken);
        }
        Ok(Outcome::Done { fates, then })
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
            Self::Settle(key, _)
            | Self::Trim(key, _)
            | Self::BeginRestore { key, .. }
            | Self::EndRestore { key, .. } => vec![key],
        }
    }
}

impl Outcome {
    fn done(fates: Vec<Fate>) -> Self {
        Self::Done { fates, then: None }
    }
}

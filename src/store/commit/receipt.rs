//! What the server knows of the latest batch of an archive of live jobs.
//!
//! A job is archived before it is taken. If the run is killed in between, a worker goes on to run the
//! job, and a restore must not add it again. So the script that takes a batch also writes its receipt.

use redis::cmd;

use super::channel::Channel;
use super::script::{self, Lua, Table};
use super::{Mark, Outcome};
use crate::model::Name;
use crate::store::connection::{Helper, Resend, helper_key};
use crate::store::{Reader, Result, query};
use crate::time;

/// Says where in an archive a batch is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ticket {
    pub archive: u64,
    /// It grows with each batch that is written to the archive, even one that is then cut off again.
    pub batch: u64,
    /// The number of its first entry.
    pub first: u64,
}

/// How long receipts and the marks of a restore are kept, as a script takes it.
pub(super) fn kept() -> (&'static str, Lua<'static>) {
    ("kept", Lua::Text(time::millis(Mark::KEPT).to_string()))
}

impl Ticket {
    pub(super) fn call(self) -> Table<'static> {
        vec![
            ("batch", Lua::count(self.batch)),
            ("first", Lua::count(self.first)),
            kept(),
        ]
    }
}

pub(super) fn open(channel: &Channel, source: &Name, archive: u64) -> Result<Outcome> {
    let keys = vec![("receipt", helper_key(source, Helper::Receipt(archive)))];
    channel.run_idempotent(&script::OPEN_RECEIPT, keys, vec![kept()], &[])?;
    Ok(Outcome::done(Vec::new()))
}

pub(super) fn close(channel: &Channel, source: &Name, archive: u64) -> Result<Outcome> {
    let key = helper_key(source, Helper::Receipt(archive));
    channel.send(&key, cmd("DEL").arg(key.as_bytes()), Resend::Safe)?;
    Ok(Outcome::done(Vec::new()))
}

#[derive(Debug)]
pub(crate) struct BatchReceipt {
    batch: u64,
    first: u64,
    /// There is a `1` or a `0` for each entry. There are none if the source had shifted, and a `?`
    /// if the script stopped part-way.
    flags: Vec<u8>,
}

impl BatchReceipt {
    pub(crate) fn read(reader: &Reader, source: &Name, archive: u64) -> Result<Option<Self>> {
        let stored = reader.ask(query::string(&helper_key(source, Helper::Receipt(archive))))?;
        Ok(stored.and_then(|stored| Self::parse(&stored)))
    }

    fn parse(stored: &[u8]) -> Option<Self> {
        let mut words = str::from_utf8(stored).ok()?.splitn(3, ' ');
        Some(Self {
            batch: words.next()?.parse().ok()?,
            first: words.next()?.parse().ok()?,
            flags: words.next()?.into(),
        })
    }

    /// Whether the entry with this number, of the archive's last batch, was taken, if that can be told.
    pub(crate) fn took(&self, batch: u64, number: u64) -> Option<bool> {
        // A later batch is begun only once the archive tells what became of this one.
        if self.batch != batch {
            return Some(self.batch > batch);
        }
        match self
            .flags
            .get(usize::try_from(number.checked_sub(self.first)?).ok()?)
        {
            _ if self.flags.is_empty() => Some(false),
            Some(b'0') => Some(false),
            Some(b'1') => Some(true),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_receipt_tells_what_became_of_each_entry_of_the_last_batch() {
        let took = |stored: &str, number| {
            BatchReceipt::parse(stored.as_bytes())
                .unwrap()
                .took(3, number)
        };
        assert_eq!(
            [11, 12].map(|number| took("3 11 01", number)),
            [Some(false), Some(true)]
        );
        for (stored, verdict) in [
            ("0 0 ", Some(false)),
            ("2 6 11111", Some(false)),
            ("3 11 ", Some(false)),
            ("4 13 ", Some(true)),
            ("3 11 ?", None),
        ] {
            assert_eq!(
                [took(stored, 11), took(stored, 12)],
                [verdict; 2],
                "{stored}"
            );
        }
    }
}

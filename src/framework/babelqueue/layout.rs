//! BabelQueue's keys, in its own layout and in Laravel's, and what gets stranded in them.

use crate::framework::{Borrowed, Checked, InFlight, Places};
use crate::model::{ContainerKind, Details, Fault, Finding, Fix, Kind, Name, NextStep, RedisCommand, Remedy, Severity, Skip, Warning};
use crate::store::{Reader, Result, query};
use crate::words::counted;

pub(super) const STRANDED: Kind = Kind("stranded-reservation");

/// Whether a list is in the Laravel layout: `{prefix}queues:{name}`, with a `:notify` list.
pub(super) fn is_laravel(key: &Name) -> bool {
    memchr::memmem::find(key.as_bytes(), b"queues:").is_some()
}

pub(super) fn places(list: &Name, places: &mut Places) {
    places.in_flight.push(InFlight::List(list.with_suffix(":processing")));
    places.in_flight.push(InFlight::SortedSet(list.with_suffix(":reserved")));
    places.in_flight.push(InFlight::SortedSet(list.with_suffix(":delayed")));
    if is_laravel(list) {
        places.wake_list = Some(list.with_suffix(":notify"));
        places.drops_headers = Some("in the Laravel layout, the frame that would carry the header is lost");
    }
}

/// Messages that a worker has taken off a list and not settled.
struct Reserved {
    /// The list or sorted set that holds them.
    key: Name,
    in_sorted_set: bool,
    held: u64,
    /// Those whose deadline had passed at the time asked about.
    overdue: u64,
    /// Those with no deadline, as older SDKs leave them.
    undated: u64,
}

impl Reserved {
    fn read(reader: &Reader, queue: &Name, at: i64) -> Result<Self> {
        let in_sorted_set = is_laravel(queue);
        let key = queue.with_suffix(if in_sorted_set { ":reserved" } else { ":processing" });
        let deadlines = if in_sorted_set { key.clone() } else { key.with_suffix(":deadlines") };
        let dated = || query::scored_up_to(&deadlines, f64::INFINITY);
        let held = match reader.ask(if in_sorted_set { dated() } else { query::length(&key, ContainerKind::List) }) {
            // The key is some other application's.
            Err(error) if error.fault() == Fault::WrongType => 0,
            held => held?,
        };
        let mut reserved = Self { key, in_sorted_set, held, overdue: 0, undated: 0 };
        if held > 0 {
            reserved.overdue = reader.ask(query::scored_up_to(&deadlines, at as f64 / 1e3))?.min(held);
            reserved.undated = held.saturating_sub(reader.ask(dated())?);
        }
        Ok(reserved)
    }

    fn remedy(&self, explanation: &str) -> Remedy {
        let verb = if self.in_sorted_set { "ZRANGE" } else { "LRANGE" };
        Remedy::new(RedisCommand::new(verb).arg(&self.key).args(["0", "9"]), explanation)
    }

    /// Why entries that were taken from a DLQ can't be given back by us now.
    fn hold(&self) -> Option<Skip> {
        let (why, next) = if self.in_sorted_set {
            ("the next run of BabelQueue's own redrive takes them back", NextStep::None)
        } else if self.overdue + self.undated < self.held {
            ("BabelQueue's own redrive may still be running", NextStep::WaitOrLowerStaleAfter)
        } else {
            return None;
        };
        Some(Skip::framework("in-flight", format!("it is held in {}: {why}", self.key), next))
    }
}

/// Only BabelQueue's own redrive takes from a DLQ, and it settles each entry at once.
pub(super) fn borrowed(reader: &Reader, dlq: &Name, stale_from: i64) -> Result<Borrowed> {
    let reserved = Reserved::read(reader, dlq, stale_from)?;
    Ok(Borrowed { hold: reserved.hold(), key: reserved.key, count: reserved.held, by: "BabelQueue" })
}

pub(super) fn check(reader: &Reader, dlq: &Name, queue: &Name, stale_from: i64) -> Result<Checked> {
    let finding = |key: &Name, total: u64, message: String, remedy: Remedy| {
        Finding::new(STRANDED, Severity::Warning, message).on(key).with(Details::figure("total", total), remedy)
    };
    let mut checked = Checked::default();

    let from_dlq = Reserved::read(reader, dlq, stale_from)?;
    let total = from_dlq.overdue + from_dlq.undated;
    if total > 0 {
        let entries = counted(total, "dead letter");
        let message = format!("{entries} left in {} by an interrupted run of BabelQueue's own redrive.", from_dlq.key);
        let remedy = match from_dlq.hold() {
            Some(_) => from_dlq.remedy("Run BabelQueue's own redrive again, which takes them back."),
            None => from_dlq
                .remedy("Once you know that no such redrive is running, put them back in the DLQ.")
                .by(Fix::GiveBackBorrowed),
        };
        checked.findings.push(finding(dlq, total, message, remedy));
    }

    let from_queue = Reserved::read(reader, queue, stale_from)?;
    let key = &from_queue.key;
    if from_queue.overdue > 0 {
        let messages = counted(from_queue.overdue, "message");
        let message = format!("{messages} in {key} long past the deadline, reserved by a worker that is gone.");
        let remedy = from_queue.remedy("Start a worker for this queue: it takes overdue reservations back.");
        checked.findings.push(finding(queue, from_queue.overdue, message, remedy));
    }
    if from_queue.undated > 0 {
        let messages = counted(from_queue.undated, "message");
        checked.gaps.push(Warning::Framework(format!(
            "{STRANDED} could not be judged for {messages} in {key}, reserved by an SDK that records no deadline"
        )));
    }
    Ok(checked)
}

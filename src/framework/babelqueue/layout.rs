//! BabelQueue's keys, in its own layout and in Laravel's, and what gets stranded in them.

use super::BABELQUEUE;
use crate::framework::inspect::Checked;
use crate::framework::laravel::keys::{DELAYED, NOTIFY, QUEUES, RESERVED, notify_list};
use crate::framework::{Borrowed, Dlq, KeyInfo, Queue, Surroundings};
use crate::model::{
    ContainerKind, DeadLetter, Details, Fault, Finding, Fix, Kind, Name, NextStep, RedisCommand,
    Remedy, Severity, Skip, State, Tolerate, Warning,
};
use crate::store::{Reader, Result, Storage, query};
use crate::words::counted;

/// The `:notify` list beside a list, if it is just as long. That shows the layout whatever the list holds.
fn notify_list_in_step(reader: &Reader, list: &Name) -> Result<Option<Name>> {
    let Some(notify) = notify_list(reader, list)? else {
        return Ok(None);
    };
    let length = |key| reader.ask(query::length(key, ContainerKind::List));
    let is_in_step = length(list)? == length(&notify)?;
    Ok(is_in_step.then_some(notify))
}

/// Whether the key is that of the queue `name`, or of its DLQ, under the Laravel layout's default
/// prefix. In its own layout the SDK adds no prefix to the name that an entry gives.
pub(super) fn has_default_prefix(key: &Name, name: Option<&str>) -> bool {
    let queue = key.without_suffix(".dlq").unwrap_or_else(|| key.clone());
    name.is_some_and(|name| queue.without_suffix(format!("{QUEUES}{name}")).is_some())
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
    /// The Laravel layout reserves in a sorted set, and the SDK's own in a list.
    fn read(reader: &Reader, queue: &Name, at: i64) -> Result<Self> {
        // A key of another type is some other application's.
        let count = |query| reader.ask(query).or_on(&[Fault::WrongType], 0);
        let mut key = queue.with_suffix(RESERVED);
        let mut deadlines = key.clone();
        let mut held = count(query::scored_up_to(&key, f64::INFINITY))?;
        let in_sorted_set = held > 0;
        if !in_sorted_set {
            key = queue.with_suffix(":processing");
            deadlines = key.with_suffix(":deadlines");
            held = count(query::length(&key, ContainerKind::List))?;
        }
        let (mut overdue, mut undated) = (0, 0);
        if held > 0 {
            let up_to = |limit| reader.ask(query::scored_up_to(&deadlines, limit));
            overdue = up_to(at as f64 / 1e3)?.min(held);
            undated = held.saturating_sub(up_to(f64::INFINITY)?);
        }
        Ok(Self {
            key,
            in_sorted_set,
            held,
            overdue,
            undated,
        })
    }

    fn remedy(&self, explanation: &str) -> Remedy {
        let verb = if self.in_sorted_set {
            "ZRANGE"
        } else {
            "LRANGE"
        };
        Remedy::new(
            RedisCommand::new(verb).arg(&self.key).args(["0", "9"]),
            explanation,
        )
    }

    /// Why entries that were taken from a DLQ can't be given back by us now.
    fn hold(&self) -> Option<Skip> {
        let (why, next) = if self.in_sorted_set {
            (
                "the next run of BabelQueue's own redrive takes them back",
                NextStep::None,
            )
        } else if self.overdue + self.undated < self.held {
            (
                "BabelQueue's own redrive may still be running",
                NextStep::WaitOrLowerStaleAfter,
            )
        } else {
            return None;
        };
        Some(Skip::framework(
            "in-flight",
            format!("it is held in {}: {why}", self.key),
            next,
        ))
    }
}

/// How many of a queue's reserved messages had passed their deadline, if all of them have one.
pub(in crate::framework) fn overdue(reader: &Reader, queue: &Name, at: i64) -> Result<Option<u64>> {
    let reserved = Reserved::read(reader, queue, at)?;
    Ok((reserved.undated == 0).then_some(reserved.overdue))
}

pub(super) struct Layout;

impl Surroundings for Layout {
    /// Many home-made queues use these names too.
    fn locate(&self, key: &KeyInfo, queue: &mut Queue) {
        let Some(list) = key.of_kind(ContainerKind::List) else {
            return;
        };
        let [in_list, in_set] = [ContainerKind::List, ContainerKind::SortedSet].map(Storage::Whole);
        queue.add(list.with_suffix(":processing"), in_list, &[State::Active]);
        queue.add(list.with_suffix(RESERVED), in_set.clone(), &[State::Active]);
        queue.add(list.with_suffix(DELAYED), in_set, State::DELAYED);
    }

    fn survey(
        &self,
        reader: &Reader,
        key: &KeyInfo,
        letter: &DeadLetter,
        queue: &mut Queue,
    ) -> Result<()> {
        let Some(list) = key.of_kind(ContainerKind::List) else {
            return Ok(());
        };
        if letter.format != BABELQUEUE.name {
            if letter.guess.is_some() {
                queue.wake_list = notify_list_in_step(reader, list)?;
            }
            return Ok(());
        }
        queue.framework = Some(&BABELQUEUE);
        // An empty queue has no `:notify` list, so its DLQ's counts too.
        if has_default_prefix(list, letter.source.as_deref())
            || notify_list(reader, list)?.is_some()
            || notify_list(reader, &list.with_suffix(".dlq"))?.is_some()
        {
            queue.wake_list = Some(list.with_suffix(NOTIFY));
            queue.drops_headers =
                Some("in the Laravel layout, the frame that would carry the header is lost");
        }
        Ok(())
    }

    /// Only BabelQueue's own redrive takes from a DLQ, and it settles each entry at once.
    fn borrowed(&self, reader: &Reader, dlq: &Name, stale_from: i64) -> Result<Option<Borrowed>> {
        if dlq.without_suffix(".dlq").is_none() {
            return Ok(None);
        }
        let reserved = Reserved::read(reader, dlq, stale_from)?;
        Ok(Some(Borrowed {
            hold: reserved.hold(),
            key: reserved.key,
            count: reserved.held,
            by: BABELQUEUE.title,
        }))
    }

    fn check(
        &self,
        reader: &Reader,
        dlq: &Dlq,
        stale_from: i64,
        checked: &mut Checked,
    ) -> Result<()> {
        let (is_list, dlq) = (dlq.extent.kind == ContainerKind::List, &dlq.key);
        let Some(queue) = &dlq.without_suffix(".dlq").filter(|_| is_list) else {
            return Ok(());
        };
        let finding = |key: &Name, total: u64, message: String, remedy: Remedy| {
            Finding::new(Kind::StrandedReservation, Severity::Warning, message)
                .on(key)
                .with(Details::figure("total", total), remedy)
        };

        let from_dlq = Reserved::read(reader, dlq, stale_from)?;
        let total = from_dlq.overdue + from_dlq.undated;
        if total > 0 {
            let entries = counted(total, "dead letter");
            let message = format!(
                "{entries} left in {} by an interrupted run of BabelQueue's own redrive.",
                from_dlq.key
            );
            let remedy = match from_dlq.hold() {
                Some(_) => {
                    from_dlq.remedy("Run BabelQueue's own redrive again, which takes them back.")
                }
                None => from_dlq
                    .remedy(
                        "Once you know that no such redrive is running, put them back in the DLQ.",
                    )
                    .by(Fix::GiveBackBorrowed),
            };
            checked.findings.push(finding(dlq, total, message, remedy));
        }

        let from_queue = Reserved::read(reader, queue, stale_from)?;
        let key = &from_queue.key;
        if from_queue.overdue > 0 {
            let messages = counted(from_queue.overdue, "message");
            let message = format!(
                "{messages} in {key} long past the deadline, reserved by a worker that is gone."
            );
            let remedy = from_queue
                .remedy("Start a worker for this queue: it takes overdue reservations back.");
            checked
                .findings
                .push(finding(queue, from_queue.overdue, message, remedy));
        }
        if from_queue.undated > 0 {
            let messages = counted(from_queue.undated, "message");
            checked.doubts.push(Warning::Framework(format!(
            "stranded-reservation could not be judged for {messages} in {key}, reserved by an SDK that records no deadline"
        )));
        }
        Ok(())
    }
}

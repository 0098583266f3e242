//! Laravel Horizon. One sorted set lists the failed jobs of every queue, and each has a hash.
//!
//! A job goes back as with Horizon's own retry: as a copy with a new id, of which the old hash keeps
//! track. The old id leaves the set too, so that nobody retries it a second time.

pub(super) mod keys;
pub(super) mod prefixes;
pub(super) mod supervisors;

use super::jobs::{self, DAY};
use super::laravel::{self, LARAVEL, job::seconds};
use super::{
    Context, DeadSets, Decoded, Detail, Dlq, Edits, FollowUp, Format, Framework, KeyMatch, Located,
    Moves, Naming, Queue, Reach, Records, Replay, Route, unreadable,
};
use crate::json::{self, Object, Value};
use crate::model::{
    Body, ContainerKind, DeadLetter, Doubt, End, Job, Name, Part, Purpose, Shape, Skip, State,
};
use crate::store::{self, Effect, Reader, Verb, container};
use crate::time;

/// By default Horizon keeps the hash of a pending job for this many milliseconds.
const PENDING_LIFE: i64 = 3_600_000;

pub(super) static HORIZON: Framework = Framework {
    keys: &Horizon,
    moves: &Horizon,
    dead_sets: Some(&Horizon),
    records: &Horizon,
    host: Some(&LARAVEL),
    naming: Naming::Key,
    follow_up: Some(FollowUp {
        why: "Laravel still lists these jobs as failed in SQL, so `queue:retry all` would run them a second time",
        command: "php artisan queue:forget",
    }),
    millis_per_score: Some(-1e3),
    ..Framework::named("horizon", "Horizon", &Horizon)
};

struct Horizon;

/// The class and the message in PHP's text of a throwable. The innermost cause comes first, and the
/// one that was thrown follows the last `Next`.
fn thrown(text: &str) -> (&str, &str) {
    let last = text.rsplit_once("\n\nNext ").map_or(text, |(_, last)| last);
    let head = last
        .split_once("\nStack trace:\n")
        .map_or(last, |(head, _)| head);
    let head = head.rsplit_once(" in ").map_or(head, |(head, _place)| head);
    head.split_once(": ").unwrap_or((head, ""))
}

pub(super) fn letter(record: &Job, context: &Context, detail: Detail) -> DeadLetter {
    if !record.has("hash") {
        return jobs::missing(record, context);
    }
    let mut letter = match record.field("payload").and_then(laravel::job::Job::parse) {
        Some(job) => job.letter(detail),
        None => jobs::invalid("Laravel job"),
    };
    letter.source = record.text("queue");
    letter.failed_at = record
        .text("failed_at")
        .and_then(|at| time::parse_timestamp(&at));
    if let Some(text) = record.text("exception") {
        let (class, message) = thrown(&text);
        letter.exception = super::non_empty(class.as_bytes());
        letter.error = super::non_empty(message.as_bytes());
        letter.stack = Some(text);
    }
    if detail == Detail::Full {
        letter.metadata = jobs::metadata(record, &["payload", "exception"]);
    }
    letter
}

impl Format for Horizon {
    fn decode(&self, body: &Body, context: &Context, detail: Detail) -> Option<DeadLetter> {
        let record = body.job().filter(|_| context.is_claimed_by(&HORIZON))?;
        Some(letter(record, context, detail))
    }

    fn open(&self, reader: &Reader, dlq: &mut Dlq) -> store::Result<()> {
        if dlq.context.is_claimed_by(&HORIZON) {
            dlq.extent =
                container(ContainerKind::SortedSet).extent(reader, &dlq.key, End::Right)?;
        }
        Ok(())
    }
}

/// The status of the latest retry that Horizon has recorded of the job.
fn retry_status(record: &Job) -> Option<String> {
    let retries = Value(record.field("retried_by")?).elements();
    Some(
        retries
            .last()?
            .object()
            .and_then(|retry: Object| retry.text("status"))
            .unwrap_or_default(),
    )
}

impl Moves for Horizon {
    fn route(&self, dead: Decoded) -> Result<Route, Skip> {
        let name = dead.letter.source.clone().ok_or(Skip::NoDestination)?;
        Ok(Route::unlocated(name))
    }

    fn locate(&self, reader: &Reader, dlq: &Dlq, dead: Decoded) -> store::Result<Located> {
        let name = dead.letter.source.as_deref().unwrap_or_default();
        prefixes::locate(reader, &dlq.context.queue.base, &name.into())
    }

    fn replay(&self, dead: Decoded, edits: &Edits) -> Result<Replay, Skip> {
        let (record, base, now) = (dead.job()?, &dead.context.queue.base, time::now());
        // A retry that fails becomes a failed job of its own.
        if retry_status(record).is_some() || record.field("status") != Some(b"failed") {
            return Err(jobs::held_back(
                "retried",
                "it has been retried already, and would run twice; `redlq purge` can archive it",
            ));
        }
        let job = record
            .field("payload")
            .and_then(laravel::job::Job::parse)
            .ok_or_else(unreadable)?;
        if edits.transform.is_some() {
            return Err(match job.is_encrypted() {
                true => jobs::held_back(
                    "encrypted",
                    "it is encrypted, so its payload can't be changed",
                ),
                false => Skip::NotEditable("its payload is a PHP object"),
            });
        }
        let (mut edit, id) = job.renewed();
        edit.set("retry_of", &json::quote(&record.member));
        let (payload, hash, at) = (edit.apply(), base.with_suffix(&id), seconds(now));

        let mut fields = vec![
            &b"id"[..],
            id.as_bytes(),
            b"status",
            b"pending",
            b"payload",
            &payload,
        ];
        fields.extend([
            &b"created_at"[..],
            at.as_bytes(),
            b"updated_at",
            at.as_bytes(),
        ]);
        for name in ["connection", "queue", "name"] {
            fields.extend([name.as_bytes(), record.field(name).unwrap_or_default()]);
        }
        let listed = |word| Effect::new(Verb::ZAdd, &base.with_suffix(word), [&seconds(-now), &id]);
        let retries = format!(
            r#"[{{"id":"{id}","status":"pending","retried_at":{}}}]"#,
            now / 1_000
        );
        let effects = vec![
            Effect::new(Verb::HSet, &hash, fields),
            Effect::new(Verb::PExpire, &hash, [PENDING_LIFE.to_string()]),
            listed(keys::RECENT),
            listed(keys::PENDING),
            Effect::new(
                Verb::HSet,
                &base.with_suffix(&record.member),
                ["retried_by", &retries],
            ),
        ];
        Ok(jobs::requeued(payload, effects))
    }

    /// In another queue, the dashboard would show it in the wrong one.
    fn vet(&self, to: &Queue, letter: &DeadLetter, _: &Body) -> Result<Option<Doubt>, Skip> {
        let own = Name::from(letter.source.as_deref().unwrap_or_default());
        if to.id.name != own {
            return Err(jobs::held_back(
                "other-queue",
                format!("it belongs to the queue {own}, and can only go back there"),
            ));
        }
        Ok(None)
    }
}

impl DeadSets for Horizon {
    fn has_signs(&self, reader: &Reader, dlq: &Context) -> store::Result<bool> {
        keys::confirms(
            reader,
            &KeyMatch::new(dlq.queue.base.clone(), Reach::AllQueues, &dlq.key),
        )
    }

    /// It keeps a failed job for 7 days.
    fn lowest_score(&self, now: i64) -> Option<f64> {
        Some(((6 * DAY - now) / 1_000) as f64)
    }
}

impl Records for Horizon {
    fn parts(&self, context: &Context, job: &Job) -> Vec<Part> {
        let hash = |base: Name| {
            Part::new(
                "hash",
                base.with_suffix(&job.member),
                Shape::Hash,
                Purpose::Show,
            )
        };
        Vec::from_iter(keys::base_of(&context.key).map(hash))
    }

    fn state(&self, job: &Job) -> Option<State> {
        Some(match retry_status(job).as_deref() {
            Some("completed") => State::Done,
            Some("failed") => State::Dead,
            _ => State::Active,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::thrown;

    #[test]
    fn the_throwable_that_was_thrown_is_the_last_of_its_chain() {
        let trace = "\nStack trace:\n#0 /app/a.php(1): f()\n#1 {main}";
        for (text, expected) in [
            (
                format!("TypeError: bad value in row 3 in /app/a.php:9{trace}"),
                ("TypeError", "bad value in row 3"),
            ),
            (
                format!("App\\Declined in /app/a.php:9{trace}"),
                ("App\\Declined", ""),
            ),
            (
                format!("A: inner in /a:1{trace}\n\nNext B: two\nlines: here in /b:2{trace}"),
                ("B", "two\nlines: here"),
            ),
        ] {
            assert_eq!(thrown(&text), expected);
        }
    }
}

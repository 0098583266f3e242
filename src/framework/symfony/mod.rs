//! Symfony Messenger. The failure transport is a stream, whose unread entries are the dead letters.

mod inspect;

mod message;

use super::edits::with_field;
use super::{
    Context, DeadSets, Decoded, Detail, Dlq, Edits, Format, Framework, KeyInfo, KeyMatch, Keys,
    LiveJobs, Moves, Naming, Queue, QueueId, Reach, Records, Replay, Route, Surroundings, jobs,
    live, unreadable,
};
use crate::json::{self, Object, Value};
use crate::model::{
    Body, ContainerKind, DeadLetter, Doubt, Fault, Name, Payload, Skip, State, Tolerate,
};
use crate::store::{self, LagQuestion, Location, Reader, Standing, Storage, stream, true_lags};
use crate::time;

const MESSAGE: &str = "message";
const DELAYED: &str = "__queue";

pub(super) static SYMFONY: Framework = Framework {
    keys: &Symfony,
    moves: &Symfony,
    surroundings: &Symfony,
    dead_sets: Some(&Symfony),
    records: &Symfony,
    live: &Symfony,
    queues: Some(&inspect::Inspect),
    naming: Naming::Key,
    hidden: &[(
        State::Dead,
        "they are in the failure transport, which is a stream with a name of its own",
    )],
    instead_of_pause: "stop the transport's workers instead",
    ..Framework::named("symfony", "Symfony", &Symfony)
};

struct Symfony;

/// The entry as one message. From Symfony 8.2, an entry may have its two members as fields instead.
fn stored(body: &Body) -> Option<Vec<u8>> {
    if let Body::Job(delayed) = body {
        return Some(delayed.member.clone());
    }
    if let Some(message) = body.field(MESSAGE) {
        return (message.starts_with(b"s:") || message.starts_with(b"{\"body\""))
            .then(|| message.to_vec());
    }
    let (text, headers) = (body.field("body")?, body.field("headers")?);
    Some(json::object_of([
        ("body", json::quote(text)),
        ("headers", headers.to_vec()),
    ]))
}

fn stamps_of<'a>(stamps: &Object<'a>, name: &str) -> Vec<Object<'a>> {
    let list = stamps
        .get(&format!("{}{name}", message::STAMPS))
        .map(Value::elements);
    list.into_iter()
        .flatten()
        .filter_map(Value::object)
        .collect()
}

/// PHP names a zone that is not UTC, and then the entry's own time has to do.
fn moment(stored: Value) -> Option<i64> {
    let Some(date) = stored.object() else {
        return time::parse_timestamp(&stored.text()?);
    };
    let zone = date.text("timezone")?.replace("UTC", "Z");
    time::parse_timestamp(&format!("{}{zone}", date.text("date")?.replace(' ', "T")))
}

impl Format for Symfony {
    fn decode(&self, body: &Body, context: &Context, detail: Detail) -> Option<DeadLetter> {
        let contents = message::contents(&stored(body)?)?;
        let stamps = Object::parse(&contents.stamps)?;
        // Skipping a message in Symfony's own retry adds a second stamp, which names the failure transport.
        let source = match stamps_of(&stamps, "SentToFailureTransportStamp").first() {
            Some(stamp) => stamp.text("originalReceiverName"),
            None if context.view.is_dead() => return None,
            None => None,
        };
        // The counts run 1, 2, and then 0 at death.
        let redeliveries = stamps_of(&stamps, "RedeliveryStamp");
        let retries = redeliveries
            .iter()
            .filter_map(|stamp| stamp.get("retryCount")?.integer())
            .max();
        let mut letter = DeadLetter {
            source,
            kind: contents.class,
            attempts: retries.map(|retries| retries.saturating_add(context.view.is_dead().into())),
            due_at: body.job().map(|delayed| delayed.score() as i64),
            failed_at: redeliveries
                .last()
                .and_then(|stamp| moment(stamp.get("redeliveredAt")?)),
            flaw: contents
                .payload
                .is_none()
                .then_some("its payload is past the limits for showing it"),
            payload: contents.payload.map_or(Payload::None, Payload::Bytes),
            ..DeadLetter::default()
        };
        if let Some(details) = stamps_of(&stamps, "ErrorDetailsStamp").last() {
            letter.exception = details.text("exceptionClass");
            letter.error = details.text("exceptionMessage");
            if detail == Detail::Full
                && let Some(flat) = details.get("flattenException").and_then(Value::object)
            {
                letter.stack = flat
                    .text("traceAsString")
                    .or_else(|| flat.text("trace_as_string"));
            }
        }
        if detail == Detail::Full {
            letter.metadata = stamps.to_pairs();
            letter
                .metadata
                .retain(|(class, _)| !class.ends_with("ErrorDetailsStamp"));
        }
        Some(letter)
    }

    /// Symfony's own retry reads the stream, and may leave the entries that it has handled in it.
    fn open(&self, reader: &Reader, dlq: &mut Dlq) -> store::Result<()> {
        let (Some(stream), true) = (&dlq.stream, dlq.context.is_claimed_by(&SYMFONY)) else {
            return Ok(());
        };
        dlq.standing = Standing::Unread;
        if let Some(group) = stream.groups.iter().max_by_key(|group| group.cursor) {
            let cap = u64::MAX;
            for unread in true_lags(reader, &[LagQuestion { stream, group, cap }]) {
                dlq.handled = dlq.extent.length.saturating_sub(unread?.count);
            }
            dlq.extent.length -= dlq.handled;
        }
        Ok(())
    }
}

impl Moves for Symfony {
    fn route(&self, _: Decoded) -> Result<Route, Skip> {
        let why = "a Symfony message names only its transport, and not that transport's stream";
        Err(Skip::unplaced(why))
    }

    fn replay(&self, dead: Decoded, edits: &Edits) -> Result<Replay, Skip> {
        let renewed = message::renewed(&stored(dead.body).ok_or_else(unreadable)?, edits)?;
        // Every version reads the form with one field.
        let fields = match dead.body.field(MESSAGE) {
            Some(_) => with_field(dead.body.fields(), MESSAGE, renewed),
            None => vec![(MESSAGE.into(), renewed)],
        };
        Ok(Body::Fields(fields).into())
    }

    /// Each transport has its own serializer, and a worker deletes a message that it can't decode.
    fn vet(&self, to: &Queue, letter: &DeadLetter, message: &Body) -> Result<Option<Doubt>, Skip> {
        // A delayed message belongs to the transport that it goes to.
        if letter.due_at.is_some() {
            return Ok(None);
        }
        let Some(newest) = &to.newest else {
            return Ok(Some(Doubt::Uncompared));
        };
        let encoding = |body| message::Encoding::of(&stored(body)?);
        let why = match (encoding(message), encoding(newest)) {
            (Some(ours), Some(theirs)) if ours.is_json != theirs.is_json => {
                format!(
                    "it is written by {}, and the destination's messages by {}",
                    ours.serializer(),
                    theirs.serializer()
                )
            }
            (Some(ours), Some(theirs)) if ours.is_wrapped && !theirs.is_wrapped => {
                "it is wrapped by php-redis, and the destination's messages are not (serializer=0)"
                    .into()
            }
            (_, Some(_)) => return Ok(None),
            (_, None) => "the destination's messages are not Symfony's".into(),
        };
        let why =
            format!("{why}, so the worker could not read it; use Symfony's messenger:failed:retry");
        Err(jobs::held_back("serializer", why))
    }
}

impl LiveJobs for Symfony {
    fn destination(&self, live: Decoded) -> Option<Route> {
        live.context.key.without_suffix(DELAYED).map(Route::trusted)
    }

    /// Every worker reads a message that php-redis has not wrapped.
    fn enqueue(&self, live: Decoded) -> Result<Replay, Skip> {
        let Some(delayed) = live.body.job() else {
            return live::unchanged(live);
        };
        let message = Object::parse(&delayed.member).ok_or_else(unreadable)?;
        let mut edit = json::Edit::of(&message);
        edit.remove(|member| member.is("uniqid"));
        Ok(Body::Fields(vec![(MESSAGE.into(), edit.apply())]).into())
    }
}

/// Notes that the stream is one of Symfony's transports.
fn adopt(stream: &KeyInfo, queue: &mut Queue) {
    queue.framework = Some(&SYMFONY);
    let id = QueueId::new(stream.key.clone(), "");
    queue.locations.extend(Symfony.locations(&id));
}

impl Surroundings for Symfony {
    fn locate(&self, key: &KeyInfo, queue: &mut Queue) {
        if key.groups.contains(&"symfony".into()) {
            adopt(key, queue);
        }
    }

    fn survey(
        &self,
        reader: &Reader,
        key: &KeyInfo,
        letter: &DeadLetter,
        queue: &mut Queue,
    ) -> store::Result<()> {
        if letter.format == SYMFONY.name && key.kind == ContainerKind::Stream {
            // A transport's group may have any name.
            if queue.framework.is_none() {
                adopt(key, queue);
            }
            let newest = reader.ask(stream::newest(key.key));
            queue.newest = newest.or_on(&[Fault::Denied], None)?.map(|it| it.body);
        }
        Ok(())
    }
}

impl DeadSets for Symfony {}

impl Records for Symfony {
    /// A message has no id, and each retry is a new entry.
    fn mark(&self, value: &[u8]) -> Option<Vec<u8>> {
        let contents = message::contents(value)?;
        let mut mark = contents.class?.into_bytes();
        mark.extend(contents.payload.unwrap_or_default());
        Some(mark)
    }
}

impl Keys for Symfony {
    fn parse(&self, key: &Name, kind: &str) -> Option<KeyMatch> {
        let stream = key.without_suffix(DELAYED).filter(|_| kind == "zset")?;
        Some(KeyMatch::new(stream, Reach::AllQueues, key))
    }

    fn of_dead_set(&self, key: &KeyInfo) -> Option<QueueId> {
        let has = |name: &str| key.field_names.contains(&name.into());
        (has(MESSAGE) || (has("body") && has("headers"))).then(QueueId::default)
    }

    /// The base is the key of the transport's stream.
    fn locations(&self, queue: &QueueId) -> Vec<Location> {
        let storage = Storage::Whole(ContainerKind::SortedSet);
        vec![Location::new(queue.base.with_suffix(DELAYED), storage, State::DELAYED).shared()]
    }
}

//! How eggai names its keys. Each handler of a source stream has a group, a retry stream
//! `{source}.{handler}.retry` that is read by the group `{handler}-retry`, and a DLQ beside that.

use super::DATA;
use crate::framework::{Places, Queue, lossy};
use crate::model::{ContainerKind, Name};
use crate::store::{Reader, Result, stream};

/// This is a tenth of the length at which eggai trims its retry streams.
const RETRY_BACKLOG: u64 = 1_000;

/// Whether the name is like a handler's: `{agent}-{function}-{n}`.
fn is_handler(name: &[u8]) -> bool {
    let mut parts = name.rsplitn(3, |&byte| byte == b'-');
    parts
        .next()
        .is_some_and(|n| !n.is_empty() && n.iter().all(u8::is_ascii_digit))
        && parts.count() == 2
}

/// The retry stream that goes with a handler's own DLQ, `{source}.{handler}.dlq`.
pub(super) fn retry_stream_of(dlq: &Name) -> Option<Name> {
    let stem = dlq.without_suffix(".dlq")?;
    let (_, after_a_dot) = stem
        .as_bytes()
        .split_at(memchr::memchr(b'.', stem.as_bytes())?);
    is_handler(after_a_dot).then(|| stem.with_suffix(".retry"))
}

/// The source and the handler, if `group` is the `{handler}-retry` group of this retry stream.
/// Both may hold dots, so the key alone can't be split.
pub(super) fn owner(retry_stream: &Name, group: &Name) -> Option<(String, String)> {
    let handler = group.without_suffix("-retry")?;
    let source = retry_stream
        .without_suffix(".retry")?
        .without_suffix(&handler)?
        .without_suffix(".")?;
    Some((lossy(source.as_bytes()), lossy(handler.as_bytes())))
}

/// A handler that was given its own id or consumer name shows only in its retry stream's key and group.
pub(super) fn search(reader: &Reader, queues: &[Queue], found: &mut Places) -> Result<()> {
    let mut sources = Vec::new();
    for queue in queues {
        let mut known = Places::default();
        places(queue, &mut known);
        if known.dlqs.is_empty() && queue.field_names.contains(&DATA.into()) {
            sources.push(lossy(queue.key.as_bytes()));
        }
    }
    if sources.is_empty() {
        return Ok(());
    }
    let mut retries = Vec::new();
    reader.each_key(
        &"*.retry".into(),
        ContainerKind::Stream,
        usize::MAX,
        |key| {
            retries.push(key);
        },
    )?;
    for (key, groups) in retries
        .iter()
        .zip(reader.ask_all(retries.iter().map(stream::groups)))
    {
        let mut owners = groups
            .iter()
            .flatten()
            .filter_map(|group| owner(key, &group.name));
        if owners.any(|(source, _)| sources.contains(&source)) {
            found.retry_streams.push(key.clone());
            found.dlqs.extend(
                key.without_suffix(".retry")
                    .map(|stem| stem.with_suffix(".dlq")),
            );
        }
    }
    Ok(())
}

pub(super) fn places(queue: &Queue, places: &mut Places) {
    if queue
        .groups
        .iter()
        .any(|group| owner(queue.key, group).is_some())
    {
        places.retry_backlog = Some(RETRY_BACKLOG);
        places.dlqs.extend(
            queue
                .key
                .without_suffix(".retry")
                .map(|stem| stem.with_suffix(".dlq")),
        );
        return;
    }
    let mut handlers: Vec<_> = queue
        .groups
        .iter()
        .map(Name::as_bytes)
        .filter(|name| is_handler(name))
        .collect();
    // A group that was given a name of its own is known only by its consumers, `{handler}-{instance}`.
    if queue.field_names.is_empty() || queue.field_names.contains(&DATA.into()) {
        for name in queue.consumers.iter().map(Name::as_bytes) {
            handlers.extend(
                memchr::memchr_iter(b'-', name)
                    .map(|dash| &name[..dash])
                    .find(|start| is_handler(start)),
            );
        }
    }
    for handler in handlers {
        let stem = queue.key.with_suffix(".").with_suffix(handler);
        places.retry_streams.push(stem.with_suffix(".retry"));
        places.dlqs.push(stem.with_suffix(".dlq"));
    }
}

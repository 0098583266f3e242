//! How eggai names its keys. Each handler of a source stream has a group, a retry stream
//! `{source}.{handler}.retry` that is read by the group `{handler}-retry`, and a DLQ beside that.

use super::DATA;
use crate::framework::{KeyInfo, Queue, Surroundings, lossy};
use crate::model::{Name, State};
use crate::store::{Location, Reader, Result, Storage, stream};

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

/// `stem` is `{source}.{handler}`.
fn add_handler(stem: &Name, queue: &mut Queue) {
    queue.add(
        stem.with_suffix(".retry"),
        Storage::Unfinished,
        &[State::Retrying],
    );
    queue.add(stem.with_suffix(".dlq"), Storage::Unknown, &[State::Dead]);
}

pub(super) struct Handlers;

impl Surroundings for Handlers {
    fn locate(&self, stream: &KeyInfo, queue: &mut Queue) {
        if stream
            .groups
            .iter()
            .any(|group| owner(stream.key, group).is_some())
            && let Some(stem) = stream.key.without_suffix(".retry")
        {
            queue.retry_backlog = Some(RETRY_BACKLOG);
            return queue.add(stem.with_suffix(".dlq"), Storage::Unknown, &[State::Dead]);
        }
        let mut handlers: Vec<_> = stream
            .groups
            .iter()
            .map(Name::as_bytes)
            .filter(|name| is_handler(name))
            .collect();
        // A group that was given a name of its own is known only by its consumers, `{handler}-{instance}`.
        if stream.field_names.is_empty() || stream.field_names.contains(&DATA.into()) {
            for name in stream.consumers.iter().map(Name::as_bytes) {
                handlers.extend(
                    memchr::memchr_iter(b'-', name)
                        .map(|dash| &name[..dash])
                        .find(|start| is_handler(start)),
                );
            }
        }
        for handler in handlers {
            add_handler(&stream.key.with_suffix(".").with_suffix(handler), queue);
        }
    }

    /// A handler that was given its own id or consumer name shows only in its retry stream's key and group.
    fn search(&self, reader: &Reader, keys: &[KeyInfo]) -> Result<Vec<Location>> {
        let (mut sources, mut found) = (Vec::new(), Queue::default());
        for key in keys {
            if Queue::at(key).dlqs().next().is_none() && key.field_names.contains(&DATA.into()) {
                sources.push(lossy(key.key.as_bytes()));
            }
        }
        if sources.is_empty() {
            return Ok(Vec::new());
        }
        let mut retries = Vec::new();
        reader.each_key(&"*.retry".into(), "stream", usize::MAX, |key| {
            retries.push(key);
        })?;
        for (key, groups) in retries
            .iter()
            .zip(reader.ask_all(retries.iter().map(stream::groups)))
        {
            let mut owners = groups
                .iter()
                .flatten()
                .filter_map(|group| owner(key, &group.name));
            if owners.any(|(source, _)| sources.contains(&source))
                && let Some(stem) = key.without_suffix(".retry")
            {
                add_handler(&stem, &mut found);
            }
        }
        Ok(found.locations)
    }
}

//! Where archived entries came from.

use super::{Context, Dlq, KeyInfo, Naming, QueueId, Reading};
use crate::model::{Body, ContainerKind, End, Entry, Name, State, StreamId};
use crate::store::{Extent, Location, Standing, Storage};
use crate::time;

/// By how many milliseconds the server's clock may be ahead of ours.
const CLOCK_SKEW: i64 = 1_000;

/// What an archive must record of a DLQ for its entries to be read without the server.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Origin {
    pub key: Name,
    pub oldest: End,
    /// See [`Context::claimed`] and [`Context::owner`].
    pub framework: Option<String>,
    pub owner: Option<(String, String)>,
    /// The last id of a stream. No entry up to it can have come from a restore of that archive.
    pub last_id: Option<StreamId>,
    pub live: Option<Standpoint>,
}

impl Origin {
    /// Whether an entry like this could have come from there. No checksum covers an archive's word on that.
    pub(crate) fn can_hold(&self, body: &Body) -> bool {
        let Some(name) = &self.framework else {
            return true;
        };
        let key = KeyInfo::new(&self.key, body.kind());
        match super::named(name) {
            Some(framework) if self.live.is_some() => framework.queues.is_some(),
            // A stream is known by its last entry, and an earlier one may be damaged.
            Some(framework) if key.kind == ContainerKind::Stream => framework.naming == Naming::Key,
            Some(framework) => framework.keys.of_dead_set(&key).is_some(),
            None => false,
        }
    }
}

/// Where a job stood that was in no DLQ.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Standpoint {
    pub state: State,
    pub queue: QueueId,
    /// The kind of key that it can be put back in. It is `None` for a job that can't stand alone, such
    /// as one that a worker held.
    pub kind: Option<ContainerKind>,
}

impl Dlq {
    /// A DLQ of which only an archive is at hand. It is empty until its entries are counted.
    pub(crate) fn archived(origin: &Origin, kind: ContainerKind, reading: &Reading) -> Self {
        let mut context = Context::reading(&origin.key, reading);
        context.claimed = origin.framework.as_deref().and_then(super::named);
        context.owner = origin.owner.clone();
        if let Some(Standpoint { state, queue, kind }) = &origin.live {
            let storage = kind.map_or(Storage::Unknown, Storage::Whole);
            context.view.live = Some(Location::new(origin.key.clone(), storage, state.alone()));
            context.view.queue = (!queue.name.is_empty()).then(|| queue.name.to_string().into());
            context.queue = queue.clone();
        } else if let Some(framework) = context.claimed {
            let key = KeyInfo::new(&origin.key, kind);
            context.queue = framework.keys.of_dead_set(&key).unwrap_or_default();
        }
        let extent = Extent {
            oldest: origin.oldest,
            ..Extent::empty(kind)
        };
        Self::new(extent, Standing::Any, context)
    }

    /// The state is that of one of its entries, and `stands_alone` says whether that could be put back.
    pub(crate) fn standpoint(
        &self,
        state: Option<State>,
        stands_alone: bool,
    ) -> Option<Standpoint> {
        // A record is of a job that has finished, so it is archived like a dead letter.
        let location = self
            .context
            .view
            .live
            .as_ref()
            .filter(|it| !it.holds_records())?;
        Some(Standpoint {
            state: state?,
            queue: self.context.queue.clone(),
            kind: location.kind().filter(|_| stands_alone),
        })
    }

    pub(crate) fn origin(&self) -> Origin {
        Origin {
            key: self.key.clone(),
            oldest: self.extent.oldest,
            framework: self.context.claimed.map(|framework| framework.name.into()),
            owner: self.context.owner.clone(),
            // A restore into another stream would give ids below one that lies in the future.
            last_id: self
                .stream
                .as_ref()
                .map(|stream| stream.info.last_generated)
                .filter(|id| id.time() <= time::now() + CLOCK_SKEW),
            live: None,
        }
    }

    /// An archive keeps a job's parts by their keys alone. This gives them their roles back.
    pub(crate) fn name_parts(&self, entry: &mut Entry) {
        let Body::Job(job) = &mut entry.body else {
            return;
        };
        for named in self.context.parts_of(job) {
            if let Some(part) = job.parts.iter_mut().find(|part| part.key == named.key) {
                part.role = named.role;
            }
        }
    }
}

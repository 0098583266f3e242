//! The other queues on the server, any of which a DLQ may belong to.

use std::collections::{BTreeMap, BTreeSet};

use crate::framework::names::{self, DlqName};
use crate::framework::{SCAN_STEPS, queue_of};
use crate::model::{ContainerKind, Fault, KeyType, Name, Tolerate};
use crate::store::{self, Reader, query};

/// How many queues are kept of those that share the DLQ's first word, and of the others.
const RELATED: usize = 1_000;
const UNRELATED: usize = 30;
/// The usual endings of a queue beside its DLQ. They are tried by name, since a scan may be denied or cut short.
const ENDINGS: [&str; 8] = [
    "queue", "pending", "in", "ready", "waiting", "jobs", "tasks", "main",
];

#[derive(Debug, Default)]
pub(crate) struct Neighbours {
    pub(super) queues: BTreeMap<Name, ContainerKind>,
    /// The queues for which another DLQ is named.
    pub(super) spoken_for: BTreeSet<Name>,
    /// Every queue on the server is among them.
    pub(super) are_all: bool,
}

impl Neighbours {
    /// `stem` is what the DLQ's key says of its queue.
    pub(super) fn find(reader: &Reader, dlq: &Name, stem: Option<&Name>) -> store::Result<Self> {
        let mut found = Self {
            are_all: true,
            ..Self::default()
        };
        let subject = stem.map(names::subject).unwrap_or_default();
        let (mut related, mut unrelated) = (0, 0);
        for kind in [ContainerKind::List, ContainerKind::Stream] {
            let mut is_whole = true;
            let scanned = reader.each_key(&"*".into(), kind.as_str(), SCAN_STEPS, |key| {
                let is_related = subject
                    .first()
                    .is_some_and(|first| names::subject(&key).contains(first));
                let (count, most) = if is_related {
                    (&mut related, RELATED)
                } else {
                    (&mut unrelated, UNRELATED)
                };
                *count += 1;
                is_whole &= *count <= most;
                if *count <= most {
                    found.add(key, kind, dlq);
                }
            });
            found.are_all &= scanned.or_on(&[Fault::Denied], false)? && is_whole;
        }
        if !found.are_all
            && let Some(stem) = stem
        {
            found.try_usual_names(reader, dlq, stem);
        }
        Ok(found)
    }

    fn try_usual_names(&mut self, reader: &Reader, dlq: &Name, stem: &Name) {
        let separator = dlq
            .as_bytes()
            .strip_prefix(stem.as_bytes())
            .and_then(<[u8]>::first);
        let prefix = stem.with_suffix([*separator.unwrap_or(&b':')]);
        let keys = ENDINGS.map(|ending| prefix.with_suffix(ending));
        for (key, found) in keys
            .iter()
            .zip(reader.ask_all(keys.iter().map(query::key_type)))
        {
            if let Ok(KeyType::Queue(kind @ (ContainerKind::List | ContainerKind::Stream))) = found
            {
                self.add(key.clone(), kind, dlq);
            }
        }
    }

    fn add(&mut self, key: Name, kind: ContainerKind, dlq: &Name) {
        if key == *dlq {
            return;
        }
        match DlqName::of(&key) {
            Some(name) if name.is_certain || queue_of(&key).is_some() => {
                self.spoken_for.extend(name.stem)
            }
            Some(_) => {}
            None if names::keeps_books(&key, dlq) => {}
            None => drop(self.queues.insert(key, kind)),
        }
    }
}

//! What a key is: a job framework's dead set, another of its keys, a DLQ of messages, or none of those.
//!
//! A job framework's key may hold only ids, or jobs that only its workers can read. So it is never
//! treated as a home-made DLQ or queue.

use std::collections::HashSet;

use super::names::DlqName;
use super::{Context, Dlq, FRAMEWORKS, Framework, KeyInfo, KeyMatch, Queue, Reading, queue_of};
use crate::model::{ContainerKind, DeadLetter, Fault, KeyType, Name, Skip, StoreError};
use crate::store::{self, Reader, Result, Span, query};

/// How many entries from each end of a DLQ are read to tell whose it is.
const SAMPLE: u64 = 20;

/// How hard a key whose name says nothing is looked at.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
pub(crate) enum Effort {
    NotAtAll,
    /// The keys beside it are looked for.
    Neighbours,
    /// Its first entry is read too.
    Contents,
    /// The server is scanned too, for a key that names it.
    Search,
}

/// The job framework that a key belongs to, and what the key is to that.
type Owner = (&'static Framework, KeyMatch);

/// Tells whose keys are. It remembers what the server has confirmed, so that it asks only once.
#[derive(Default)]
pub(crate) struct Identifier {
    confirmed: HashSet<(&'static str, Name)>,
    /// Why some key could not be identified.
    pub failure: Option<StoreError>,
}

impl Identifier {
    /// The owner of each key, which is given with its type and need not exist.
    pub(crate) fn owners(
        &mut self,
        reader: &Reader,
        keys: &[(Name, &str)],
        effort: Effort,
    ) -> Vec<Option<Owner>> {
        let (mut matches, mut open, mut asked) = (Vec::new(), Vec::new(), HashSet::new());
        for (at, (key, kind)) in keys.iter().enumerate() {
            for &framework in FRAMEWORKS {
                if let Some(queues) = framework.queues
                    && let Some(found) = framework.keys.parse(key, kind)
                    && !(found.is_guess && effort == Effort::NotAtAll)
                {
                    let proof = (framework.name, found.proof.clone());
                    if !self.confirmed.contains(&proof) && asked.insert(proof.clone()) {
                        open.push((queues, found.clone(), proof.clone()));
                    }
                    matches.push((at, (framework, found), proof));
                }
            }
        }
        let verdicts = reader.side_by_side(&open, |(queues, found, _)| {
            queues.confirms(reader, found, effort)
        });
        for ((_, found, proof), verdict) in open.into_iter().zip(verdicts) {
            match verdict {
                Ok(true) => drop(self.confirmed.insert(proof)),
                Ok(false) => {}
                Err(error) if error.fault() == Fault::WrongType => {}
                Err(error) if error.fault() == Fault::Denied && found.is_guess => {}
                // An error that may pass must not hide behind a refusal, which stays.
                Err(error) if error.fault() == Fault::Denied => {
                    self.failure.get_or_insert(error);
                }
                Err(error) => self.failure = Some(error),
            }
        }
        let mut owners = vec![None; keys.len()];
        for (at, owner, proof) in matches {
            if self.confirmed.contains(&proof) {
                owners[at].get_or_insert(owner);
            }
        }
        owners
    }
}

/// The job framework that one key belongs to. A key that may not be looked at is no sign of anything.
pub(crate) fn owner(
    reader: &Reader,
    key: &Name,
    kind: ContainerKind,
    effort: Effort,
) -> Result<Option<&'static Framework>> {
    let mut identifier = Identifier::default();
    let mut owners = identifier.owners(reader, &[(key.clone(), kind.as_str())], effort);
    match identifier.failure {
        Some(error) if error.fault() != Fault::Denied => Err(error),
        _ => Ok(owners.pop().flatten().map(|(framework, _)| framework)),
    }
}

/// The same for a key that was opened as a DLQ and is no dead set. A stream's groups may show it too.
pub(super) fn owner_of(reader: &Reader, dlq: &Dlq) -> Result<Option<&'static Framework>> {
    if let Some(stream) = &dlq.stream {
        let groups = stream.group_names();
        let key = KeyInfo::of_stream(stream, &groups);
        if let Some(framework) = Queue::at(&key).framework
            && framework.keys.of_dead_set(&key).is_some()
        {
            return Ok(Some(framework));
        }
    }
    owner(reader, &dlq.key, dlq.extent.kind, Effort::Contents)
}

/// The job framework's queue that a destination is, with whether anything shows that it is in use.
/// The inner result is `Ok(None)` for a plain stream or list, and a skip if the letter can't go there.
pub(crate) fn host(
    reader: &Reader,
    key: &KeyInfo,
    queue: &Queue,
    letter: &DeadLetter,
    dlq: &Context,
) -> Result<Result<Option<(Queue, bool)>, Skip>> {
    let own = super::of(letter).host;
    let framework = match own {
        None => foreign_owner(reader, key, queue, letter)?,
        own => own,
    };
    let Some(framework) = framework else {
        return Ok(Ok(None));
    };
    if let Some(intake) = framework.intake
        && let Some((id, is_in_use)) = intake.queue_at(reader, key.key, dlq)?
    {
        let hosted = Queue {
            drops_headers: queue.drops_headers,
            ..Queue::of_jobs(framework, &id)
        };
        return Ok(Ok(Some((hosted, is_in_use))));
    }
    Ok(Err(match own {
        Some(_) => Skip::unplaced(format!(
            "{} is not the key of one of {}'s queues",
            key.key, framework.title
        )),
        None => framework.turns_away(key.key),
    }))
}

/// The job framework that a destination belongs to, unless the letter is known to have come from there.
fn foreign_owner(
    reader: &Reader,
    key: &KeyInfo,
    queue: &Queue,
    letter: &DeadLetter,
) -> Result<Option<&'static Framework>> {
    let is_known_format = letter.guess.is_none() && letter.format != super::raw::RAW.name;
    if key.kind == ContainerKind::Stream {
        // What a known format took from a stream may go back to it, whoever's that is.
        if is_known_format {
            return Ok(None);
        }
        if queue.framework.is_some_and(Framework::is_for_jobs) {
            return Ok(queue.framework);
        }
    }
    let effort = if is_known_format {
        Effort::Contents
    } else {
        Effort::Search
    };
    owner(reader, key.key, key.kind, effort)
}

/// Notes in the DLQ's context whose dead set it is, if its key and a sample of its entries show that.
pub(super) fn claim(reader: &Reader, dlq: &mut Dlq) -> Result<()> {
    let key = match &dlq.stream {
        Some(stream) => KeyInfo::of_stream(stream, &[]),
        None => KeyInfo::new(&dlq.key, dlq.extent.kind),
    };
    for &framework in FRAMEWORKS {
        let Some(sets) = framework.dead_sets else {
            continue;
        };
        let Some(queue) = framework.keys.of_dead_set(&key) else {
            continue;
        };
        let mut trial = dlq.clone();
        (trial.context.claimed, trial.context.queue) = (Some(framework), queue);
        let is_its_own = match dlq.context.forced {
            Some(name) => name == framework.name,
            None => {
                sets.has_signs(reader, &trial.context)?
                    || sets.owns(reader, &trial.context, sample(reader, &trial)?.as_ref())?
            }
        };
        if is_its_own {
            *dlq = trial;
            break;
        }
    }
    Ok(())
}

/// The first job that can be decoded, among the oldest few and the newest few.
fn sample(reader: &Reader, dlq: &Dlq) -> Result<Option<DeadLetter>> {
    let newest = Span::Recent {
        since: 0,
        count: SAMPLE,
    };
    for (span, count) in [
        (Span::Oldest(1), 1),
        (Span::Oldest(SAMPLE), SAMPLE),
        (newest, SAMPLE),
    ] {
        let found = dlq.first_letter(reader, span, count, |letter| letter.problem.is_none())?;
        if found.is_some() {
            return Ok(found);
        }
    }
    Ok(None)
}

/// Whether a job framework keeps its dead jobs in this key.
pub(crate) fn is_dead_set(reader: &Reader, key: &KeyInfo) -> bool {
    let is_named_so = |framework: &&Framework| framework.keys.of_dead_set(key).is_some();
    FRAMEWORKS.iter().any(is_named_so)
        && Dlq::survey(reader, key.key, &Reading::default())
            .is_ok_and(|dlq| dlq.context.claimed.is_some())
}

/// Whether a stream or a list is a DLQ. A word like `failed` also names logs and counters. So such
/// a key must be named after a stream that has consumer groups, or else an entry must record both a
/// failure and something that only a queue's message has.
pub(crate) fn is_dlq(reader: &Reader, key: &Name) -> bool {
    let Some(name) = DlqName::of(key) else {
        return false;
    };
    if name.is_certain || queue_of(key).is_some() {
        return true;
    }
    let has_groups = |key| {
        let groups = reader.ask(store::stream::groups(key));
        groups.is_ok_and(|groups| !groups.is_empty())
    };
    if name.stem.as_ref().is_some_and(has_groups) && !has_groups(key) {
        return true;
    }
    let was_queued = |letter: &DeadLetter| {
        letter.attempts.is_some()
            || letter.source.is_some()
            || letter.message_id.is_some()
            || letter.guess.as_ref().is_none_or(|guess| guess.is_wrapper)
    };
    let is_dead_letter = |letter: &DeadLetter| letter.records_failure() && was_queued(letter);
    Dlq::survey(reader, key, &Reading::default())
        .is_ok_and(|dlq| dlq.begins_with_any(reader, is_dead_letter) == Ok(true))
}

/// Whether the key is seen to exist, with a type that a queue can have.
pub(crate) fn holds_a_queue(reader: &Reader, key: &Name) -> bool {
    matches!(reader.ask(query::key_type(key)), Ok(KeyType::Queue(_)))
}

//! Where the messages that were sent ahead are now.
//!
//! An ack alone proves nothing, since consumers ack when they retry or dead-letter too. So each
//! message is looked for, under whatever new id, in every location of its queue. A job with a record
//! of its own is spared the search, since that says how it stands.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::clock::Look;
use super::probes::Probes;
use super::watched::Watched;
use crate::engine::{CanaryFailure, CanaryProof, Decision, Run, Target};
use crate::framework::{self, Dlq};
use crate::model::{
    ContainerKind, DeadLetter, Entry, Error, Job, Name, Purpose, Result, State, StreamId, Warning,
};
use crate::store::{
    Claims, Destination, Holder, Location, Put, Reader, Storage, Stream, sorted_set,
};

/// How many records of jobs are read at once.
const RECORDS: usize = 1_000;

/// How many of the messages came to each kind of trouble, and in which key.
#[derive(Default)]
struct Troubles(BTreeMap<(CanaryFailure, Name), u64>);

impl Troubles {
    fn add(&mut self, failure: CanaryFailure, key: &Name, count: u64) {
        if count > 0 {
            *self.0.entry((failure, key.clone())).or_default() += count;
        }
    }
}

/// What one look shows.
pub(super) struct Seen {
    /// The worst that has become of any of the messages, how many it befell, and in which key.
    pub trouble: Option<(CanaryFailure, u64, Name)>,
    /// How many have succeeded, if their records say so.
    pub succeeded: Option<u64>,
}

pub(super) struct Evidence<'a> {
    dlq: &'a Dlq,
    /// Where a job with a record goes when it dies.
    dead_set: Name,
    probes: Probes,
    /// Each destination, with the ids that it gave the messages if it is a stream.
    destinations: HashMap<Name, (Destination, BTreeSet<StreamId>)>,
    /// Each location with its destination, in the order in which a message passes through them, so that none slips by.
    watched: Vec<(Watched, Name)>,
    /// The jobs that have records, each with its destination.
    recorded: Vec<(Job, Name)>,
    /// A message can be seen while a worker holds it.
    sees_active: bool,
}

/// Refuses a destination whose consumers can't be seen.
fn require_sight(target: &Target, letter: &DeadLetter) -> Result<()> {
    let (key, has_groups) = (
        target.destination.key.clone(),
        target.stream.iter().any(|stream| !stream.groups.is_empty()),
    );
    // Without groups, only the message's own framework can say where its workers keep it.
    let is_its_own = target.queue.framework.is_some_and(|owner| {
        owner.name == letter.format || (target.queue.is_of_jobs && letter.guess.is_none())
    });
    match target.destination.kind() {
        ContainerKind::Stream if !has_groups => Err(Error::CanaryBlindToStream(key)),
        ContainerKind::List if !is_its_own => Err(Error::CanaryBlindToList(key)),
        _ => Ok(()),
    }
}

impl<'a> Evidence<'a> {
    pub(super) fn new(dlq: &'a Dlq) -> Self {
        Self {
            dlq,
            dead_set: dlq.key.clone(),
            probes: Probes::new(&dlq.context),
            destinations: HashMap::new(),
            watched: Vec::new(),
            recorded: Vec::new(),
            sees_active: false,
        }
    }

    /// Notes how things stand before the letter goes ahead. A user who may not look at one of the
    /// queue's locations learns that here, before anything moves.
    pub(super) fn prepare(
        &mut self,
        run: &Run,
        target: &Target,
        letter: &DeadLetter,
    ) -> Result<()> {
        require_sight(target, letter)?;
        let key = &target.destination.key;
        if run.is_dry() || self.destinations.contains_key(key) {
            return Ok(());
        }
        self.destinations
            .insert(key.clone(), (target.destination.clone(), BTreeSet::new()));
        if self.dlq.context.view.live.is_some()
            && let Some(key) = target.queue.dlqs().next()
        {
            self.dead_set = key;
        }
        for location in self.locations(run, target) {
            // The record of a worker's current job comes and goes too fast to show that a job succeeded.
            let is_fleeting =
                matches!(&location.storage, Storage::Nested(nest) if nest.each == Holder::String);
            if is_fleeting {
                continue;
            }
            self.sees_active |= location.holds(State::Active);
            let is_known = self
                .watched
                .iter()
                .any(|(other, _)| other.location.key == location.key);
            if is_known || location.holds_ids() {
                continue;
            }
            // A narrow ACL may not cover a name that is only a guess.
            let is_guess = matches!(location.storage, Storage::Unknown | Storage::Unfinished)
                && location.key != self.dlq.key;
            match Watched::start(run.reader, location) {
                Ok(watched) => self.watched.push((watched, key.clone())),
                Err(_) if is_guess => {}
                Err(error) => return Err(error),
            }
        }
        self.watched
            .sort_by_key(|(watched, _)| watched.location.holds(State::Dead));
        Ok(())
    }

    /// The queue's own locations, the DLQ, and wherever the policy or custom would put a failure.
    fn locations(&self, run: &Run, target: &Target) -> Vec<Location> {
        let (key, mut queue) = (&target.destination.key, target.queue.clone());
        let mut dlqs = Vec::from_iter(
            self.dlq
                .context
                .view
                .live
                .is_none()
                .then(|| self.dlq.key.clone()),
        );
        if self.dlq.context.claimed.is_none() {
            dlqs.extend(framework::likely_dlqs(key));
            dlqs.extend(run.policy.queue(key).and_then(|queue| queue.expiry.clone()));
        }
        for group in target.stream.iter().flat_map(|stream| &stream.groups) {
            if let Some(policy) = run.policy.group(key, &group.name) {
                dlqs.extend(policy.dead_letter.clone());
                if let Some(stream) = policy.retry_to.clone() {
                    queue.add(stream, Storage::Unfinished, &[State::Retrying]);
                }
            }
        }
        for dlq in dlqs {
            if queue.dlqs().all(|known| known != dlq) {
                queue.add(dlq, Storage::Unknown, &[State::Dead]);
            }
        }
        queue.locations
    }

    /// Notes an entry that left the DLQ, whether or not it is followed.
    pub(super) fn took(&mut self, entry: &Entry) {
        let parts = entry.body.job().map_or(&[][..], |job| &job.parts);
        for (watched, _) in &mut self.watched {
            let key = &watched.location.key;
            if *key == self.dlq.key
                || (watched.location.holds(State::Dead)
                    && parts.iter().any(|part| part.key == *key))
            {
                watched.took(entry);
            }
        }
    }

    pub(super) fn follow(
        &mut self,
        entry: &Entry,
        decision: &Decision,
        to: &Name,
        new_id: Option<StreamId>,
    ) {
        if let Some(job) = entry.body.job()
            && self.state_of(job).is_some()
        {
            self.recorded.push((
                Job {
                    parts: Vec::new(),
                    ..job.clone()
                },
                to.clone(),
            ));
        } else if let (Some(step), Some(letter)) = (decision.step(), &decision.letter) {
            self.probes.add(letter, step.body.as_ref(), new_id);
        }
        if let Some((_, ids)) = self.destinations.get_mut(to) {
            ids.extend(new_id);
        }
    }

    fn state_of(&self, job: &Job) -> Option<State> {
        self.dlq.context.claimed?.records.state(job)
    }

    pub(super) fn look(&self, reader: &Reader, look: Look) -> Result<Seen> {
        let (mut troubles, is_early) = (Troubles::default(), matches!(look, Look::Early(_)));
        for (destination, ids) in self
            .destinations
            .values()
            .filter(|(_, ids)| !ids.is_empty())
        {
            ask_groups(reader, destination, ids, is_early, &mut troubles)?;
        }
        for (watched, to) in &self.watched {
            let location = &watched.location;
            let (failure, key) = match location.states {
                [State::Dead] => (CanaryFailure::CameBack, &location.key),
                // Where a running job is out of sight, no retry could be seen to succeed.
                [State::Retrying, ..] if !self.sees_active => {
                    (CanaryFailure::Retrying, &location.key)
                }
                _ if is_early => continue,
                [State::Waiting] => (CanaryFailure::Unread, to),
                _ => (CanaryFailure::InFlight, to),
            };
            let own_ids = self.destinations.get(&location.key).map(|(_, ids)| ids);
            let (same, perhaps) = watched.count(reader, &self.probes, look, own_ids)?;
            troubles.add(failure, key, same);
            // Among ordinary traffic, a partial match is the rule.
            if failure == CanaryFailure::CameBack {
                troubles.add(CanaryFailure::MayHaveComeBack, key, perhaps);
            }
        }
        let done = self.ask_records(reader, is_early, &mut troubles)?;
        let trouble = troubles
            .0
            .pop_first()
            .map(|((failure, key), count)| (failure, count, key));
        Ok(Seen {
            trouble,
            succeeded: (!self.recorded.is_empty()).then_some(done),
        })
    }

    /// The result is how many of the jobs have succeeded.
    fn ask_records(&self, reader: &Reader, is_early: bool, troubles: &mut Troubles) -> Result<u64> {
        let mut done: u64 = 0;
        let (parts, mut read) = (self.dlq.context.parts(Purpose::Show), 0);
        while read < self.recorded.len() {
            let next = &self.recorded[read..];
            let mut jobs: Vec<_> = next
                .iter()
                .take(RECORDS)
                .map(|(job, _)| job.clone())
                .collect();
            let count = parts.read(reader, &mut Vec::from_iter(&mut jobs))?;
            for (job, (_, to)) in jobs[..count].iter().zip(next) {
                match self.state_of(job) {
                    Some(State::Done) => done += 1,
                    Some(State::Dead) => troubles.add(CanaryFailure::CameBack, &self.dead_set, 1),
                    _ if is_early => {}
                    Some(State::Waiting) => troubles.add(CanaryFailure::Unread, to, 1),
                    _ => troubles.add(CanaryFailure::InFlight, to, 1),
                }
            }
            read += count;
        }
        // The dead set is read last, so that a job which has just died is not taken for finished.
        let mut sets = vec![(&self.dead_set, CanaryFailure::CameBack)];
        if self.dlq.context.view.is_delayed() {
            sets.push((&self.dlq.key, CanaryFailure::Retrying));
        }
        for (key, failure) in sets {
            for score in reader.ask_all(
                self.recorded
                    .iter()
                    .map(|(job, _)| sorted_set::score(key, &job.member)),
            ) {
                let is_there = u64::from(score?.is_some());
                troubles.add(failure, key, is_there);
                done = done.saturating_sub(is_there);
            }
        }
        Ok(done)
    }

    /// What it shows if nothing went wrong. A message that is seen while it runs, and has no record,
    /// is only known to have been acked.
    pub(super) fn proof(&self) -> CanaryProof {
        if self.sees_active && self.recorded.is_empty() {
            CanaryProof::Ack
        } else {
            CanaryProof::Success
        }
    }

    /// What a pass leaves unproven.
    pub(super) fn caveat(&self, watched: i64) -> Option<Warning> {
        let framework = self.dlq.context.claimed?.title;
        (!self.sees_active).then_some(Warning::SuccessUnseen { framework, watched })
    }
}

/// Asks a stream's groups about the entries with these ids, which covers one that was trimmed too.
fn ask_groups(
    reader: &Reader,
    to: &Destination,
    ids: &BTreeSet<StreamId>,
    is_early: bool,
    troubles: &mut Troubles,
) -> Result<()> {
    let key = &to.key;
    let Some(Stream { info, groups, .. }) =
        Stream::read(reader, key)?.filter(|stream| !stream.groups.is_empty())
    else {
        troubles.add(
            CanaryFailure::Unread,
            key,
            if is_early { 0 } else { ids.len() as u64 },
        );
        return Ok(());
    };
    // A message that was trimmed unread looks finished once its group reads a later one, so this
    // can't wait for the end of the watch.
    for &id in ids {
        let is_lost = info.first.is_none_or(|first| id < first)
            && groups.iter().any(|group| group.cursor < id);
        troubles.add(CanaryFailure::Trimmed, key, is_lost.into());
    }
    if is_early {
        return Ok(());
    }
    let sent: Vec<_> = ids.iter().copied().map(Entry::gone).collect();
    let claims = Claims::read(reader, key, &sent)?;
    let counts = |group: &Name| !matches!(&to.put, Put::Group(only) if only != group);
    for entry in &sent {
        let rows = || claims.on(entry).filter(|(group, _)| counts(group));
        troubles.add(
            CanaryFailure::Unread,
            key,
            rows().any(|(_, row)| row.is_none()).into(),
        );
        troubles.add(
            CanaryFailure::InFlight,
            key,
            rows().any(|(_, row)| row.is_some()).into(),
        );
    }
    Ok(())
}

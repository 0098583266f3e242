//! How many jobs each queue has in each state, at a cost that does not grow with their number.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::framework::{self, Context, Detail, Queue};
use crate::model::{Body, DeadLetter, Entry, Fault, Job, Name, Part, Purpose, State, StoreError};
use crate::store::{Lag, Location, Reader, Result, Storage, query};

/// How many jobs are read of a key that mixes the states of one queue, and of one that mixes queues.
const SAMPLE: u64 = 100;
const SHARED_SAMPLE: u64 = 500;

/// A state that is missing here can't be seen, or does not exist.
#[derive(Clone, Debug, Default)]
pub(crate) struct Counts {
    counts: BTreeMap<State, u64>,
    /// The counts that were scaled from a sample.
    pub estimated: BTreeSet<State>,
    pub dead_records: Option<DeadRecords>,
}

/// The dead jobs among the records that several queues share.
#[derive(Clone, Debug)]
pub(crate) struct DeadRecords {
    pub pattern: Name,
    pub count: u64,
    /// When each of those in the sample died.
    times: Vec<Option<i64>>,
}

impl DeadRecords {
    /// How many of `count` such jobs died from that time on, going by the sample. One without a time may have.
    pub(crate) fn since(&self, since: Option<i64>, count: u64) -> u64 {
        let recent = self
            .times
            .iter()
            .filter(|at| at.is_none() || **at >= since)
            .count();
        (count * recent as u64).div_ceil(self.times.len().max(1) as u64)
    }
}

impl Counts {
    pub(crate) fn of(&self, state: State) -> Option<u64> {
        self.counts.get(&state).copied()
    }

    pub(crate) fn add(&mut self, state: State, count: Option<u64>) {
        if let Some(count) = count {
            *self.counts.entry(state).or_default() += count;
        }
    }

    /// Adds a stream of this length, given the lag and the pending count of each of its groups. Its
    /// entries are in the states in which its slowest group has them.
    pub(crate) fn add_entries(
        &mut self,
        length: u64,
        groups: &[(Option<Lag>, u64)],
        is_retry: bool,
    ) {
        let unfinished = groups
            .iter()
            .filter_map(|&(lag, pending)| Some(lag?.count + pending))
            .max();
        if is_retry {
            return self.add(State::Retrying, unfinished);
        }
        let lags = || groups.iter().filter_map(|&(lag, _)| lag);
        let is_capped = lags().any(|lag| lag.capped);
        self.add(State::Waiting, lags().map(|lag| lag.count).max());
        self.add(
            State::Active,
            groups.iter().map(|&(_, pending)| pending).max(),
        );
        self.add(
            State::Done,
            unfinished
                .map(|left| length.saturating_sub(left))
                .filter(|_| !is_capped),
        );
        // Which entries several groups hold in common could be told only by reading them all.
        let holding = groups.iter().filter(|&&(_, pending)| pending > 0).count();
        for (state, is_estimate) in [
            (State::Waiting, is_capped),
            (State::Active, holding > 1),
            (State::Done, holding > 0 && groups.len() > 1),
        ] {
            self.estimated.extend(is_estimate.then_some(state));
        }
    }
}

/// The state and the queue of a job.
type Described = (Option<State>, Option<String>);

/// What one location holds.
struct Tally {
    total: u64,
    is_estimate: bool,
    sample: Vec<Described>,
    /// When each dead one died, if they are records.
    deaths: Vec<Option<i64>>,
}

fn tally(reader: &Reader, queue: &Queue, location: &Location) -> Result<Option<Tally>> {
    let context = Context::of_location(queue, location);
    let most = match location.states {
        _ if location.is_shared && queue.is_of_jobs => SHARED_SAMPLE,
        [_] => 0,
        _ => SAMPLE,
    };
    let describe = |entry: Entry| match entry.body.job() {
        Some(job) if location.holds_ids() => Err(job.clone()),
        _ => {
            let letter = framework::decode(&entry, &context, Detail::Summary);
            Ok((letter.state, letter.source))
        }
    };
    let Some(read) = location.sample(reader, most, describe)? else {
        return Ok(None);
    };
    let (mut sample, mut ids) = (Vec::new(), Vec::new());
    for job in read.jobs {
        match job {
            Ok(described) => sample.push(described),
            Err(id) => ids.push(id),
        }
    }
    let mut deaths = Vec::new();
    if location.holds_records() {
        for letter in of_records(reader, &context, ids)? {
            deaths.extend((letter.state == Some(State::Dead)).then_some(letter.failed_at));
            sample.push((letter.state, letter.source));
        }
    } else {
        sample.extend(of_hashes(reader, &context, ids)?);
    }
    let is_estimate = read.is_scaled || (most > 0 && (sample.len() as u64) < read.total);
    Ok(Some(Tally {
        total: read.total,
        is_estimate,
        sample,
        deaths,
    }))
}

/// Decodes as many of these records as fit in a page.
fn of_records(
    reader: &Reader,
    context: &Context,
    mut jobs: Vec<Job>,
) -> Result<impl Iterator<Item = DeadLetter>> {
    let read = context
        .parts(Purpose::Show)
        .read(reader, &mut Vec::from_iter(&mut jobs))?;
    let decode = |job: Job| {
        let entry = Entry::loose(Body::Job(job.into()));
        framework::decode(&entry, context, Detail::Summary)
    };
    Ok(jobs.into_iter().take(read).map(decode))
}

/// Describes each of these jobs by a few short fields of its hash.
fn of_hashes(reader: &Reader, context: &Context, mut jobs: Vec<Job>) -> Result<Vec<Described>> {
    let Some(framework) = context.claimed else {
        return Ok(Vec::new());
    };
    for job in &mut jobs {
        job.parts = context.parts_of(job);
        job.parts.retain(|part| part.role == "hash");
    }
    let names = framework.telling_fields;
    let hashes: Vec<&mut Part> = jobs.iter_mut().flat_map(|job| &mut job.parts).collect();
    let answers = reader.ask_all(hashes.iter().map(|hash| query::fields(&hash.key, names)));
    for (hash, values) in hashes.into_iter().zip(answers) {
        for (&name, value) in names.iter().zip(values?) {
            hash.rows
                .extend(value.map(|value| vec![name.into(), value]));
        }
    }
    let state = |job| match context.view.held() {
        [only] => *only,
        _ if framework.records.has_failed(job) => State::Retrying,
        _ => State::Scheduled,
    };
    Ok(jobs
        .iter()
        .map(|job| (Some(state(job)), framework.records.queue_name(job)))
        .collect())
}

/// Whether the location is counted here. The audit has counted what waits, and streams and DLQs have rows of their own.
fn is_counted(queue: &Queue, location: &Location) -> bool {
    location.states != [State::Waiting]
        && location.storage != Storage::Bodies
        && (queue.is_of_jobs || !location.holds(State::Dead))
}

/// The counts of each queue, and why some are missing if any are. Records are counted only if it `may_scan`.
pub(crate) fn count(
    reader: &Reader,
    queues: &[&Queue],
    may_scan: bool,
) -> (Vec<Counts>, Option<StoreError>) {
    let (mut wanted, mut places, mut uses) = (Vec::new(), HashMap::new(), Vec::new());
    for (at, &queue) in queues.iter().enumerate() {
        for location in queue.locations.iter().filter(|location| {
            is_counted(queue, location) && (may_scan || !location.holds_records())
        }) {
            let owner = (!location.is_shared).then_some(at);
            let place = *places
                .entry((&location.key, location.states, owner))
                .or_insert(wanted.len());
            if place == wanted.len() {
                wanted.push((queue, location));
            }
            uses.push((at, location, place));
        }
    }
    let tallies = reader.side_by_side(&wanted, |(queue, location)| tally(reader, queue, location));
    let (mut all, mut unknown, mut failure) =
        (vec![Counts::default(); queues.len()], Vec::new(), None);
    for (at, location, place) in uses {
        let (queue, counts) = (queues[at], &mut all[at]);
        // Around a plain list, only a key that holds something shows that the state exists at all.
        let is_guess = queue.framework.is_none();
        match &tallies[place] {
            Ok(Some(tally)) if tally.total > 0 || !is_guess => {
                tally.add_to(counts, queue, location)
            }
            Err(why) if location.holds_records() && why.fault() == Fault::Denied => {}
            Err(why) if !is_guess => {
                failure.get_or_insert_with(|| why.clone());
                unknown.extend(location.states.iter().map(|state| (at, state)));
            }
            _ => {}
        }
    }
    for (at, state) in unknown {
        all[at].counts.remove(state);
    }
    (all, failure)
}

impl Tally {
    fn add_to(&self, counts: &mut Counts, queue: &Queue, location: &Location) {
        let name = (location.is_shared && queue.is_of_jobs).then(|| queue.id.name.to_string());
        if location.holds_records() {
            counts.dead_records = Some(DeadRecords {
                pattern: location.key.clone(),
                count: self.deaths.len() as u64 * self.total / self.sample.len().max(1) as u64,
                times: self.deaths.clone(),
            });
        }
        for &state in location.states {
            // Unless an application has asked for more, a record does not name its queue.
            let may_be_unnamed = queue.has_aliases || self.sample.contains(&(Some(state), None));
            if location.holds_records()
                && may_be_unnamed
                && !self.sample.contains(&(Some(state), name.clone()))
            {
                continue;
            }
            let is_its = |(found, source): &&(_, Option<String>)| {
                *found == Some(state) && (name.is_none() || *source == name)
            };
            let count = match self.sample.len() as u64 {
                0 if location.states.len() == 1 && name.is_none() => self.total,
                0 => 0,
                read => {
                    (self.sample.iter().filter(is_its).count() as u64 * self.total + read / 2)
                        / read
                }
            };
            counts.add(state, Some(count));
            counts.estimated.extend(self.is_estimate.then_some(state));
        }
    }
}

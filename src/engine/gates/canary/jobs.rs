//! The evidence about jobs. A job with a record of its own says how it stands. Any other is searched
//! for, by its mark, in the keys where its framework may keep it.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{FINAL_LOOKS, Trouble, Witness};
use crate::engine::{CanaryFailure, CanaryProof, Decision, Run, Step};
use crate::framework::{Dlq, Haunt, Jobs, Stage, Storage};
use crate::model::{
    Body, ContainerKind, Entry, Fault, Job, Name, Purpose, Result, StreamId, Warning,
};
use crate::store::{self, Extent, Reader, Scanner, Span, Unfinished, parts, query, sorted_set};

type Mark = Vec<u8>;

/// A key with more entries than this is searched once, at the end of the watch.
const SMALL: u64 = 1_000;
/// Each job that the server searches for costs it a pass over the key.
const SEARCHED_BY_SERVER: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Search {
    SmallKeys,
    AllKeys,
}

pub(super) struct JobWitness<'a> {
    dlq: &'a Dlq,
    framework: &'static dyn Jobs,
    /// The jobs that have records, each with its queue.
    recorded: Vec<(Job, Name)>,
    marks: HashSet<Mark>,
    haunts: Vec<Haunt>,
    /// How many dead jobs have each mark, leaving out those that we took. Twins are no sign of failure.
    twins: HashMap<Mark, u64>,
}

fn stored_value(body: &Body) -> Option<&[u8]> {
    match body {
        Body::Element(bytes) => Some(bytes),
        Body::Job(job) => Some(&job.member),
        Body::Fields(fields) => Some(&fields.first()?.1),
    }
}

impl Witness for JobWitness<'_> {
    fn prepare(&mut self, run: &Run, ahead: &[&Decision]) -> Result<()> {
        let mut marks = HashSet::new();
        for decision in ahead {
            let Some(to) = decision.step().and_then(Step::destination) else {
                continue;
            };
            for haunt in self.framework.haunts(&self.dlq.key, &to.key) {
                if !self.haunts.contains(&haunt) {
                    // A user who may not look there must learn that before anything moves.
                    if !run.is_dry() {
                        run.reader.ask(query::key_type(&haunt.key))?;
                    }
                    self.haunts.push(haunt);
                }
            }
            marks.extend(
                self.mark_of(decision)
                    .filter(|mark| !self.twins.contains_key(mark)),
            );
        }
        if run.is_dry() || marks.is_empty() {
            return Ok(());
        }
        self.twins
            .extend(marks.iter().map(|mark| (mark.clone(), 0)));
        for haunt in self
            .haunts
            .iter()
            .filter(|haunt| haunt.stage == Stage::Dead)
        {
            let found = self.search(run.reader, haunt, &marks, Search::AllKeys)?;
            self.twins.extend(found);
        }
        Ok(())
    }

    fn took(&mut self, _: &Entry, decision: &Decision) {
        if !self.twins.is_empty()
            && let Some(mark) = self.mark_of(decision)
            && let Some(count) = self.twins.get_mut(&mark)
        {
            *count = count.saturating_sub(1);
        }
    }

    fn follow(&mut self, entry: &Entry, decision: &Decision, _: Option<StreamId>) {
        if !self.haunts.is_empty() {
            self.marks.extend(self.mark_of(decision));
        } else if let (Some(job), Some(to)) = (
            entry.body.job(),
            decision.step().and_then(Step::destination),
        ) {
            self.recorded.push((
                Job {
                    parts: Vec::new(),
                    ..job.clone()
                },
                to.key.clone(),
            ));
        }
    }

    fn failed(&self, reader: &Reader) -> Result<Option<Trouble>> {
        self.worst(reader, Stage::Retrying, Search::SmallKeys)
    }

    fn unfinished(&self, reader: &Reader) -> Result<Option<Trouble>> {
        for _ in 1..FINAL_LOOKS {
            if let Some(trouble) = self.worst(reader, Stage::Waiting, Search::SmallKeys)? {
                return Ok(Some(trouble));
            }
        }
        self.worst(reader, Stage::Waiting, Search::AllKeys)
    }

    /// A job that is seen while it runs, and has no record, is only known to have been acked.
    fn proof(&self) -> CanaryProof {
        if self
            .haunts
            .iter()
            .any(|haunt| haunt.stage == Stage::Running)
        {
            CanaryProof::Ack
        } else {
            CanaryProof::Success
        }
    }

    fn caveat(&self, watched: i64) -> Option<Warning> {
        let sees_running = self.haunts.is_empty() || self.proof() == CanaryProof::Ack;
        (!sees_running).then(|| Warning::SuccessUnseen {
            framework: self.framework.title(),
            watched,
        })
    }
}

impl<'a> JobWitness<'a> {
    pub(super) fn new(dlq: &'a Dlq, framework: &'static dyn Jobs) -> Self {
        Self {
            dlq,
            framework,
            recorded: Vec::new(),
            marks: HashSet::new(),
            haunts: Vec::new(),
            twins: HashMap::new(),
        }
    }

    fn mark_of(&self, decision: &Decision) -> Option<Mark> {
        self.framework
            .mark(stored_value(decision.step()?.body.as_ref()?)?)
    }

    /// The worst stage that any job is at, if that is `least` or worse.
    fn worst(&self, reader: &Reader, least: Stage, search: Search) -> Result<Option<Trouble>> {
        let mut found: BTreeMap<(Stage, &Name), u64> = BTreeMap::new();
        // The haunts are listed in the order in which a job passes through them, so that none slips by.
        for haunt in self.haunts.iter().filter(|haunt| haunt.stage >= least) {
            for (mark, count) in self.search(reader, haunt, &self.marks, search)? {
                let twins = if haunt.stage == Stage::Dead {
                    self.twins.get(&mark).copied().unwrap_or(0)
                } else {
                    0
                };
                if count > twins {
                    *found.entry((haunt.stage, &haunt.key)).or_default() += count - twins;
                }
            }
        }
        let stages = if least <= Stage::Running {
            self.stages(reader)?
        } else {
            vec![Stage::Finished; self.recorded.len()]
        };
        // The dead set is read last, so that a job which has just died is not taken for finished.
        let scores = reader.ask_all(
            self.recorded
                .iter()
                .map(|(job, _)| sorted_set::score(&self.dlq.key, &job.member)),
        );
        for ((stage, (_, queue)), score) in stages.into_iter().zip(&self.recorded).zip(scores) {
            let place = if score?.is_some() {
                (Stage::Dead, &self.dlq.key)
            } else {
                (stage, queue)
            };
            if place.0 >= least {
                *found.entry(place).or_default() += 1;
            }
        }
        let Some(((stage, key), count)) = found.pop_last() else {
            return Ok(None);
        };
        let failure = match stage {
            Stage::Dead => CanaryFailure::CameBack,
            Stage::Retrying => CanaryFailure::Retrying,
            Stage::Running => CanaryFailure::InFlight,
            Stage::Waiting | Stage::Finished => CanaryFailure::Unread,
        };
        Ok(Some((failure, count, key.clone())))
    }

    /// How each job that has a record stands. The records are read a page at a time.
    fn stages(&self, reader: &Reader) -> Result<Vec<Stage>> {
        let (layout, mut stages) = (
            self.framework.layout(&self.dlq.key, Purpose::Show),
            Vec::new(),
        );
        while stages.len() < self.recorded.len() {
            let next = self.recorded[stages.len()..].iter().take(SMALL as usize);
            let mut jobs: Vec<_> = next.map(|(job, _)| job.clone()).collect();
            let count = layout.read(reader, &mut Vec::from_iter(&mut jobs))?;
            stages.extend(jobs[..count].iter().map(|job| self.framework.stage(job)));
        }
        Ok(stages)
    }

    /// How often the key holds each of these marks.
    fn search(
        &self,
        reader: &Reader,
        Haunt { key, storage, .. }: &Haunt,
        marks: &HashSet<Mark>,
        search: Search,
    ) -> Result<HashMap<Mark, u64>> {
        let length = match storage {
            Storage::Whole(kind) => reader.ask(query::length(key, *kind)),
            Storage::MarkedMembers | Storage::Timetable(_) => {
                reader.ask(query::length(key, ContainerKind::SortedSet))
            }
            Storage::HashValues => reader.ask(parts::hash_length(key)),
            Storage::UnfinishedEntries => Ok(0),
        };
        // The length only chooses how to search. A key that can't be read fails the search itself.
        let length = length.unwrap_or(0);
        let mut found = HashMap::new();
        if length > SMALL && search == Search::SmallKeys {
            return Ok(found);
        }
        if *storage == Storage::MarkedMembers && length > SMALL && marks.len() <= SEARCHED_BY_SERVER
        {
            match self.have_server_search(reader, key, marks) {
                Err(error) if error.fault() == Fault::Denied => {}
                found => return Ok(found?),
            }
        }
        let mut visit = |value: &[u8]| {
            if let Some(mark) = self
                .framework
                .mark(value)
                .filter(|mark| marks.contains(mark))
            {
                *found.entry(mark).or_default() += 1;
            }
        };
        match storage {
            Storage::Whole(kind) => each_value(reader, key, *kind, &mut visit)?,
            Storage::MarkedMembers => {
                each_value(reader, key, ContainerKind::SortedSet, &mut visit)?
            }
            Storage::Timetable(prefix) => {
                let mut lists = Vec::new();
                each_value(reader, key, ContainerKind::SortedSet, |time| {
                    lists.push(prefix.with_suffix(time))
                })?;
                for list in &lists {
                    each_value(reader, list, ContainerKind::List, &mut visit)?;
                }
            }
            Storage::UnfinishedEntries => {
                let extent = Extent::read(reader, key, ContainerKind::Stream)?;
                let mut walk = Unfinished::after(key, StreamId::MIN, extent);
                while let Some((page, _)) = walk.next_page(reader)? {
                    for value in page.iter().filter_map(|entry| stored_value(&entry.body)) {
                        visit(value);
                    }
                }
            }
            Storage::HashValues => parts::each_value(reader, key, length, visit)?,
        }
        Ok(found)
    }

    fn have_server_search(
        &self,
        reader: &Reader,
        key: &Name,
        marks: &HashSet<Mark>,
    ) -> store::Result<HashMap<Mark, u64>> {
        let mut found = HashMap::new();
        for mark in marks {
            // A scan may give a member twice.
            let mut members = HashSet::new();
            sorted_set::each_holding(reader, key, mark, |member| {
                if self.framework.mark(member).as_ref() == Some(mark) {
                    members.insert(member.to_vec());
                }
            })?;
            found.insert(mark.clone(), members.len() as u64);
        }
        Ok(found)
    }
}

fn each_value(
    reader: &Reader,
    key: &Name,
    kind: ContainerKind,
    mut visit: impl FnMut(&[u8]),
) -> store::Result<()> {
    let mut scanner = Scanner::new(key, Extent::read(reader, key, kind)?, Span::All);
    scanner.each(reader, |entry| {
        if let Some(value) = stored_value(&entry.body) {
            visit(value);
        }
    })
}

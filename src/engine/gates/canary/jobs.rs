//! The evidence about jobs. A job with a record of its own says how it stands. Any other is searched
//! for, by its mark, in the keys where its framework may keep it.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{FINAL_LOOKS, Trouble, Witness};
use crate::engine::{CanaryFailure, Decision, Run, Step};
use crate::framework::{Dlq, Haunt, Jobs, Stage, Storage};
use crate::model::{Body, ContainerKind, Entry, Job, Name, Purpose, Result, StreamId, Warning};
use crate::store::{Extent, Reader, Scanner, Span, Unfinished, parts, query, sorted_set};

type Mark = Vec<u8>;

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
            let found = self.search(run.reader, haunt, &marks)?;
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
        self.worst(reader, Stage::Retrying)
    }

    fn unfinished(&self, reader: &Reader) -> Result<Option<Trouble>> {
        for _ in 0..FINAL_LOOKS {
            if let Some(trouble) = self.worst(reader, Stage::Waiting)? {
                return Ok(Some(trouble));
            }
        }
        Ok(None)
    }

    fn caveat(&self, watched: i64) -> Option<Warning> {
        let sees_running = self.haunts.is_empty()
            || self
                .haunts
                .iter()
                .any(|haunt| haunt.stage == Stage::Running);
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
    fn worst(&self, reader: &Reader, least: Stage) -> Result<Option<Trouble>> {
        let mut found: BTreeMap<(Stage, &Name), u64> = BTreeMap::new();
        // The haunts are listed in the order in which a job passes through them, so that none slips by.
        for haunt in self.haunts.iter().filter(|haunt| haunt.stage >= least) {
            for (mark, count) in self.search(reader, haunt, &self.marks)? {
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
        let mut jobs: Vec<_> = self.recorded.iter().map(|(job, _)| job.clone()).collect();
        if least <= Stage::Running {
            self.framework
                .layout(&self.dlq.key, Purpose::Show)
                .read(reader, &mut Vec::from_iter(&mut jobs))?;
        }
        // The dead set is read last, so that a job which has just died is not taken for finished.
        let scores = reader.ask_all(
            jobs.iter()
                .map(|job| sorted_set::score(&self.dlq.key, &job.member)),
        );
        for ((job, (_, queue)), score) in jobs.iter().zip(&self.recorded).zip(scores) {
            let place = if score?.is_some() {
                (Stage::Dead, &self.dlq.key)
            } else {
                (self.framework.stage(job), queue)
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

    /// How often the key holds each of these marks.
    fn search(
        &self,
        reader: &Reader,
        Haunt { key, storage, .. }: &Haunt,
        marks: &HashSet<Mark>,
    ) -> Result<HashMap<Mark, u64>> {
        let mut found = HashMap::new();
        let mut visit = |value: Option<&[u8]>| {
            if let Some(mark) = value.and_then(|value| self.framework.mark(value))
                && marks.contains(&mark)
            {
                *found.entry(mark).or_default() += 1;
            }
        };
        match *storage {
            Storage::Whole(kind) => {
                let mut scanner = Scanner::new(key, Extent::read(reader, key, kind)?, Span::All);
                scanner.each(reader, |entry| visit(stored_value(&entry.body)))?;
            }
            Storage::UnfinishedEntries => {
                let mut walk = Unfinished::after(
                    key,
                    StreamId::MIN,
                    Extent::read(reader, key, ContainerKind::Stream)?,
                );
                while let Some((page, _)) = walk.next_page(reader)? {
                    for entry in &page {
                        visit(stored_value(&entry.body));
                    }
                }
            }
            Storage::HashValues => {
                let mut cursor = "0".to_owned();
                loop {
                    let (next, rows) = reader.ask(parts::scan_hash(key, &cursor))?;
                    for row in &rows {
                        visit(row.last().map(Vec::as_slice));
                    }
                    cursor = next;
                    if cursor == "0" || reader.is_cancelled() {
                        break;
                    }
                }
            }
        }
        Ok(found)
    }
}

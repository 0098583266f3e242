//! `restore`: appends the entries of an archive that their DLQ does not hold.

mod copies;
mod held;
mod jobs;
mod live;

use std::iter::Peekable;
use std::sync::Arc;

use super::Operation;
use crate::archive::{Archive, Archived};
use crate::engine::{Action, Decision, Event, Page, Run, Step, Target, Verdict, drain};
use crate::framework::{self, Context, Detail, Dlq, Effort, KeyInfo, Origin, Queue, Reading};
use crate::model::{
    ContainerKind, Entry, Error, KeyType, Locator, Name, Result, StoreError, StreamId, Warning,
};
use crate::select::Causes;
use crate::store::{Claims, Destination, Extent, Put, Source, Take, Write, new_token, query};
use crate::{limits, time};
use held::Held;
use jobs::DeadSet;

const PAGE_ENTRIES: usize = 250;
const PAGE_BYTES: usize = 512 << 10;
/// To lose less of an entry's age than this, in milliseconds, is worth no warning.
const NOTABLE_AGE: i64 = 3_600_000;

pub(crate) struct Restore {
    pub archive: Archive,
    pub to: Option<Name>,
    /// Append every entry, whatever the DLQ holds.
    pub again: bool,
}

impl Operation for Restore {
    fn carry_out(&self, run: &mut Run) -> Result<()> {
        let contents = &self.archive.contents;
        if let Some(line) = contents.cut_off_line {
            run.warn(Warning::ArchiveCutOff(line));
        } else if contents.is_empty() {
            run.warn(Warning::ArchiveEmpty(self.archive.path.clone()));
        }

        for (key, &kind) in &contents.keys {
            if self.to.is_some() && contents.keys.values().any(|&other| other != kind) {
                return Err(Error::ArchiveMixed);
            }
            if kind == ContainerKind::SortedSet
                && !framework::is_named_dlq(key)
                && self.to.as_ref().is_some_and(|to| to != key)
            {
                return Err(Error::JobsStayWithTheirSet(key.clone()));
            }
            check_type(run, self.to.as_ref().unwrap_or(key), kind)?;
            if let Some(to) = self.to.as_ref().filter(|to| *to != key)
                && let Some(framework) = framework::owner(run.reader, to, kind, Effort::Contents)?
            {
                let (key, framework) = (to.clone(), framework.title);
                return Err(Error::FrameworkDestination { key, framework });
            }
        }
        run.emit(Event::Expected(contents.count));

        let (mut already_held, mut has_live_jobs) = (0, false);
        let mut entries = self.archive.entries()?.peekable();
        while let Some(first) = entries.peek()
            && !run.reader.is_cancelled()
        {
            let first = first.as_ref().map_err(Error::clone)?;
            let (from, to) = (first.origin.clone(), self.target(run, first)?);
            let archive = first.custody.as_ref().map(|(archive, _)| *archive);
            let (key, owner) = (&to.destination.key, &new_token()?);
            run.commit(&Write::BeginRestore { key, owner })?;
            let part = &mut Part {
                entries: &mut entries,
                from,
                archive,
                last: None,
            };
            let outcome = match archive {
                Some(archive) => self.put_back(run, part, &to, owner, archive),
                None => self.append(run, part, &to, owner),
            };
            // Ending also keeps a batch that timed out from being written later.
            if outcome != Err(StoreError::RestoreUnderWay.into()) {
                let ended = run.commit(&Write::EndRestore(key));
                outcome.clone().and(ended.map_err(Error::from))?;
            }
            already_held += outcome?;
            has_live_jobs |= archive.is_some();
        }
        if already_held > 0 {
            run.warn(Warning::AlreadyHeld {
                count: already_held,
                is_final: self.again || has_live_jobs,
            });
        }
        Ok(())
    }
}

impl Restore {
    fn target(&self, run: &mut Run, first: &Archived) -> Result<Arc<Target>> {
        let key = self.to.as_ref().unwrap_or(&first.origin.key);
        let kind = self.archive.contents.keys.get(&first.origin.key).copied();
        let kind = kind.unwrap_or(first.body.kind());
        if (first.origin.live.is_some() || first.body.is_record())
            && first.origin.framework.is_some()
        {
            if *key != first.origin.key {
                return Err(Error::JobsStayWithTheirSet(first.origin.key.clone()));
            }
            return Ok(Target::plain(Destination {
                put: Put::Effects(kind),
                ..Destination::new(key, kind)
            }));
        }
        let context = Context::of_key(&first.origin.key);
        let letter =
            framework::decode(&Entry::loose(first.body.clone()), &context, Detail::Summary);
        let arrived_at = first.id.and_then(StreamId::clock_time);
        if letter.failed_at.is_none()
            && first.origin.live.is_none()
            && arrived_at.is_some_and(|at| time::now() - at > NOTABLE_AGE)
        {
            run.warn(Warning::AgeReset(key.clone()));
        }
        let wake_list = Queue::surveyed(run.reader, &KeyInfo::new(key, kind), &letter)?.wake_list;
        Ok(Target::plain(Destination {
            wake_list,
            push: first.origin.oldest.opposite(),
            ..Destination::new(key, kind)
        }))
    }

    /// The result is how many of its entries the DLQ held already.
    fn append(
        &self,
        run: &mut Run,
        part: &mut Part<impl Iterator<Item = Result<Archived>>>,
        to: &Arc<Target>,
        owner: &str,
    ) -> Result<u64> {
        let (key, kind) = (&to.destination.key, to.destination.kind());
        let mut held = if self.again && kind != ContainerKind::SortedSet {
            Held::default()
        } else {
            Held::count(
                run.reader,
                &to.destination,
                &self.archive,
                part.from.last_id,
            )?
        };
        let dlq = Dlq::archived(&part.from, kind, &Reading::default());
        let (context, is_plan, mut causes) = (&dlq.context, run.is_dry(), Causes::default());
        let mut dead_set = DeadSet::new(
            context,
            time::now(),
            held.len(),
            self.archive.contents.count,
        );
        if self.again {
            dead_set = dead_set.unguarded();
        }
        let source = Source::new(&part.from.key, kind);
        let mut walk = |run: &mut Run| {
            let mut entries = Vec::new();
            for Archived {
                number, body, id, ..
            } in part.next_page()
            {
                let (is_held, locator) = (held.matches(&body, id), Locator::Archived(number));
                entries.push((Entry { locator, body }, is_held));
            }
            let count = entries.len();
            let missing = dead_set.restorable(run, entries)?;
            run.emit(Event::Examined((count - missing.len()) as u64));
            Ok((count > 0).then(|| Page::new(source.clone(), missing, Claims::default())))
        };
        let outcome = drain(run, &mut walk, |candidate| {
            let mut step = restoring_step(to, owner, None);
            if let Some(job) = candidate.entry.body.job() {
                step.effects = jobs::restoring(context, job, time::now());
            }
            // Only a plan says which errors and types it takes.
            let letter = is_plan.then(|| {
                let mut entry = candidate.entry.clone();
                dlq.name_parts(&mut entry);
                dlq.decode(&entry, Detail::Summary)
            });
            Decision {
                cause: letter.as_ref().map(|letter| causes.of(letter)),
                letter,
                ..Verdict::Write(step).into()
            }
        });
        let counted_on = dead_set.already_held;
        if counted_on > 0 && Extent::read(run.reader, key, source.kind)?.length < counted_on {
            run.warn(Warning::EmptiedMeanwhile(key.clone()));
        }
        outcome.map(|()| counted_on)
    }
}

/// `archive` is the id of the archive, if the entry is a live job.
fn restoring_step(to: &Arc<Target>, owner: &str, archive: Option<u64>) -> Step {
    let owner = owner.to_owned();
    let mut step = Step::new(Action::Restored, Take::Archived { owner, archive });
    step.to = Some(Arc::clone(to));
    step
}

fn check_type(run: &Run, key: &Name, kind: ContainerKind) -> Result<()> {
    match run.reader.ask(query::key_type(key))? {
        KeyType::Missing => Ok(()),
        KeyType::Queue(found) if found == kind => Ok(()),
        found => Err(Error::RestoreType {
            key: key.clone(),
            found,
            wanted: kind,
        }),
    }
}

/// The entries that one run archived. A file of joined archives is restored part by part, as if
/// each were a file of its own, so that an entry which two of them share is added once.
struct Part<'a, I: Iterator> {
    entries: &'a mut Peekable<I>,
    from: Origin,
    /// The id of the archive, if they are live jobs.
    archive: Option<u64>,
    /// The number of the latest entry.
    last: Option<u64>,
}

impl<I: Iterator<Item = Result<Archived>>> Part<'_, I> {
    /// An entry with very many fields gets a page of its own.
    fn next_page(&mut self) -> Vec<Archived> {
        let goes_alone = |entry: &Archived| entry.body.fields().len() > limits::FIELDS;
        let (mut page, mut bytes) = (Vec::new(), 0);
        while page.len() < PAGE_ENTRIES
            && bytes < PAGE_BYTES
            && !page.last().is_some_and(goes_alone)
        {
            let fits = |entry: &Archived| {
                entry.origin.key == self.from.key
                    && entry.custody.as_ref().map(|(archive, _)| *archive) == self.archive
                    && Some(entry.number) > self.last
                    && (page.is_empty() || !goes_alone(entry))
            };
            let Some(Ok(entry)) = self.entries.next_if(|entry| entry.as_ref().is_ok_and(fits))
            else {
                break;
            };
            (self.last, bytes) = (Some(entry.number), bytes + entry.body.size());
            page.push(entry);
        }
        page
    }
}

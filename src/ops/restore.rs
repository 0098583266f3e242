//! `restore`: appends an archive's entries to the DLQ that they came from.

use std::collections::BTreeMap;
use std::iter::Peekable;
use std::sync::Arc;

use super::Operation;
use crate::archive::{Archive, Archived};
use crate::engine::{Action, Event, Page, Run, Step, Target, Verdict, drain};
use crate::framework::{self, Queue};
use crate::limits;
use crate::model::{ContainerKind, Entry, Error, KeyType, Locator, Name, Result, Warning};
use crate::store::{Claims, Destination, Source, Take, Write, query, stream};

const PAGE_ENTRIES: usize = 250;
const PAGE_BYTES: usize = 512 << 10;

pub(crate) struct Restore {
    pub archive: Archive,
    pub to: Option<Name>,
}

/// How many of a key's entries have been read from the archive, and how many an earlier run restored.
struct Progress {
    read: u64,
    resumed: u64,
}

impl Operation for Restore {
    fn carry_out(&self, run: &mut Run) -> Result<()> {
        let contents = &self.archive.contents;
        if let Some(line) = contents.cut_off_line {
            run.warn(Warning::ArchiveCutOff(line));
        } else if contents.keys.is_empty() {
            run.warn(Warning::ArchiveEmpty(self.archive.path.clone()));
        }
        let (mut targets, mut progress) = (BTreeMap::new(), BTreeMap::new());
        for (key, &kind) in &contents.keys {
            let to = self.to.as_ref().unwrap_or(key);
            if self.to.is_some() && contents.keys.values().any(|&other| other != kind) {
                return Err(Error::ArchiveMixed);
            }
            targets.insert(key, target(run, to, kind)?);
            let resumed = run.reader.ask(query::restored(to, &contents.identity))?;
            if resumed > 0 {
                run.warn(Warning::RestoreResumed { key: to.clone(), count: resumed });
            }
            progress.insert(to, Progress { read: 0, resumed });
        }
        run.emit(Event::Expected(contents.count));

        let take = Take::Archived(contents.identity.clone());
        let mut entries = self.archive.entries()?.peekable();
        let mut never_left = 0;
        while let Some(next) = entries.peek()
            && !run.reader.is_cancelled()
        {
            let key = next.as_ref().map_err(Error::clone)?.key.clone();
            let to = targets.get(&key).ok_or(Error::ArchiveChanged)?;
            let progress = progress.get_mut(&to.destination.key).ok_or(Error::ArchiveChanged)?;
            let mut walk = |run: &mut Run| {
                let archived = next_page(&mut entries, &key);
                if archived.is_empty() {
                    return Ok(None);
                }
                let mut page =
                    Page::new(Source::new(&key, to.destination.kind()), Vec::new(), Claims::default());
                let present = still_there(run, &archived, &to.destination.key)?;
                for (entry, is_present) in archived.into_iter().zip(present) {
                    progress.read += 1;
                    if progress.read > progress.resumed && is_present {
                        never_left += 1;
                    } else if progress.read > progress.resumed {
                        page.entries
                            .push(Entry { locator: Locator::Archived(progress.read - 1), body: entry.body });
                    }
                }
                Ok(Some(page))
            };
            drain(run, &mut walk, |_| {
                let step = Step::new(Action::Restored, take.clone());
                Verdict::Write(Step { to: Some(Arc::clone(to)), ..step }).into()
            })?;
        }
        if run.reader.is_cancelled() {
            return Ok(());
        }
        if never_left > 0 {
            run.warn(Warning::NeverLeft(never_left));
        }
        for key in progress.keys() {
            run.commit(&Write::EndRestore { key, archive: &contents.identity })?;
        }
        Ok(())
    }
}

fn target(run: &Run, key: &Name, kind: ContainerKind) -> Result<Arc<Target>> {
    match run.reader.ask(query::key_type(key))? {
        KeyType::Missing => {}
        KeyType::Queue(found) if found == kind => {}
        found => return Err(Error::RestoreType { key: key.clone(), found, wanted: kind }),
    }
    let wake_list = framework::places(&Queue::new(key, kind)).wake_list;
    Ok(Target::plain(Destination { wake_list, ..Destination::new(key, kind) }))
}

/// The next entries, as long as they came from `key`. An entry with very many fields goes alone.
fn next_page(entries: &mut Peekable<impl Iterator<Item = Result<Archived>>>, key: &Name) -> Vec<Archived> {
    let goes_alone = |entry: &Archived| entry.body.fields().len() > limits::FIELDS;
    let (mut page, mut bytes) = (Vec::new(), 0);
    while page.len() < PAGE_ENTRIES && bytes < PAGE_BYTES && !page.last().is_some_and(goes_alone) {
        let fits = |entry: &Archived| entry.key == *key && (page.is_empty() || !goes_alone(entry));
        let Some(Ok(entry)) = entries.next_if(|entry| entry.as_ref().is_ok_and(fits)) else { break };
        bytes += entry.body.size();
        page.push(entry);
    }
    page
}

/// Which of the entries were in the DLQ all along. A purge that is killed between archiving and
/// deleting leaves such entries.
fn still_there(run: &Run, archived: &[Archived], key: &Name) -> Result<Vec<bool>> {
    let old_id = |entry: &Archived| {
        if entry.key == *key && entry.body.kind() == ContainerKind::Stream { entry.id } else { None }
    };
    let mut found = run
        .reader
        .ask_all(archived.iter().filter_map(old_id).map(|id| stream::entry_at(key, id)))
        .into_iter();
    let mut present = Vec::new();
    for entry in archived {
        let found = old_id(entry).and_then(|_| found.next()).transpose()?.flatten();
        present.push(found.is_some_and(|found| found.body == entry.body));
    }
    Ok(present)
}

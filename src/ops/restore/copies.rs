//! Finds the jobs that an archive holds and that are on the server too, where no key of theirs shows that.

use std::collections::HashSet;

use xxhash_rust::xxh3::xxh3_64;

use crate::engine::Run;
use crate::framework::{self, Context, Decoded, Detail, Queue};
use crate::limits::DISTINCT_MESSAGES;
use crate::model::{Entry, Fault, Job, Name, Result, Warning};
use crate::store::{self, Location, Reader, Span};

/// The marks of the jobs in the locations that have been read, which each are once.
#[derive(Default)]
pub(super) struct Copies {
    searched: HashSet<Name>,
    marks: HashSet<u64>,
}

impl Copies {
    /// Whether the job is in any location of its queue, as it is once it has been re-driven.
    pub(super) fn include(
        &mut self,
        run: &mut Run,
        context: &Context,
        entry: &Entry,
    ) -> Result<bool> {
        let Some(owner) = context
            .claimed
            .filter(|_| entry.body.job().is_some() || context.view.live.is_some())
        else {
            return Ok(false);
        };
        let record = entry.body.job().and_then(Job::record);
        let Some(mark) = owner.records.mark(record.unwrap_or(entry.body.element())) else {
            return Ok(false);
        };
        let letter = framework::decode(entry, context, Detail::Summary);
        // A job without an id can't be told from another with the same bytes.
        if letter.message_id.is_none() {
            return Ok(false);
        }
        let job = Decoded::new(&entry.body, &letter, context);
        let named = job
            .own_queue()
            .ok()
            .filter(|_| context.queue.name.is_empty());
        let route = owner.moves.route(job).ok();
        let id = route.and_then(|route| route.job_queue).or(named);
        for location in Queue::of_jobs(owner, id.as_ref().unwrap_or(&context.queue)).locations {
            if location.holds_records() || !self.searched.insert(location.key.clone()) {
                continue;
            }
            match self.read(run.reader, &location, |stored| owner.records.mark(stored)) {
                Err(why) if why.fault() == Fault::Denied => {
                    let what = format!("{} for the jobs that are restored", location.key);
                    run.warn(Warning::unchecked(what, why));
                }
                outcome => outcome?,
            }
        }
        Ok(self.marks.contains(&xxh3_64(&mark)))
    }

    fn read(
        &mut self,
        reader: &Reader,
        location: &Location,
        mark_of: impl Fn(&[u8]) -> Option<Vec<u8>>,
    ) -> store::Result<()> {
        let mut scanner = location.scanner(location.extent(reader)?, Span::All);
        scanner.each(reader, |entry| {
            if self.marks.len() < DISTINCT_MESSAGES {
                self.marks
                    .extend(mark_of(entry.body.stored()).map(|mark| xxh3_64(&mark)));
            }
        })
    }
}

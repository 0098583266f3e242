//! What a redrive refuses as a whole, before it moves anything.

use std::collections::BTreeSet;

use super::{Redrive, long_list};
use crate::engine::Run;
use crate::engine::gates::Rules;
use crate::framework::{Detail, Dlq, Naming, QueueId, is_spelt_like_a_key};
use crate::model::{Error, JobOption, Name, Purpose, Result, State};
use crate::ops::identify;
use crate::select::Selector;
use crate::store::query;
use crate::words::closest;

/// How many names of queues are searched for a near one, and how many sources an error lists.
const LISTED_QUEUES: u64 = 10_000;
const LISTED_SOURCES: usize = 10;

impl Redrive {
    pub(super) fn refuse_what_cannot_be_done(&self, run: &mut Run, dlq: &Dlq) -> Result<()> {
        self.refuse_for_live_jobs(dlq)?;
        self.refuse_what_cannot_be_honoured(dlq)?;
        self.require_known_queue(run, dlq)?;
        self.require_one_source(run, dlq)?;
        if self.rules.to_group.is_some() && dlq.exists && dlq.stream.is_none() {
            return Err(Error::GroupNeedsStream {
                key: dlq.key.clone(),
                kind: dlq.extent.kind,
            });
        }
        self.selection.require_unique_causes(run.reader, dlq)?;
        long_list::require_short_calls(run.reader, dlq, &self.selection, false)
    }

    /// A live job is moved as it is.
    fn refuse_for_live_jobs(&self, dlq: &Dlq) -> Result<()> {
        let held = dlq.context.view.held();
        if held.contains(&State::Dead) {
            return Ok(());
        }
        if held == [State::Waiting] && self.rules.to.as_ref() == Some(&dlq.context.queue.name) {
            return Err(Error::AlreadyQueued);
        }
        if let Some(framework) = dlq.context.claimed
            && held == [State::Waiting]
            && framework.naming == Naming::Nothing
        {
            return Err(Error::TiedToItsQueue(framework.title));
        }
        let mut options = self.edits.as_job_options();
        options.extend(self.dedupe.then_some(JobOption::Dedupe));
        options.extend(self.rules.to_group.as_ref().map(|_| JobOption::ToGroup));
        if options.is_empty() {
            return Ok(());
        }
        Err(Error::NotHonoured {
            options,
            what: "jobs that are not dead".into(),
        })
    }

    fn refuse_what_cannot_be_honoured(&self, dlq: &Dlq) -> Result<()> {
        let Rules { to, to_group, .. } = &self.rules;
        let mut options = Vec::new();
        let mut what = "messages that are not a framework's jobs".to_owned();
        if let Some(framework) = dlq.context.claimed {
            if let Some(to) = to
                && framework.naming == Naming::Queue
                && is_spelt_like_a_key(to)
            {
                return Err(Error::KeyForQueueName(to.clone(), framework.title));
            }
            options = framework.refuses(&self.edits, to.as_ref(), to_group.as_ref());
            options.extend(self.rules.push.map(|_| JobOption::Push));
            what = format!("the jobs of {}", framework.title);
        } else if dlq.stream.is_some() && self.edits.wrap.is_some() && self.edits.unwrap.is_none() {
            options.push(JobOption::Wrap);
            what = "a stream's entries, unless a message is unwrapped from them".into();
        } else if dlq.exists && self.edits.retries.is_some() {
            options.push(JobOption::Retries);
        }
        if options.is_empty() {
            Ok(())
        } else {
            Err(Error::NotHonoured { options, what })
        }
    }

    /// A queue is registered with its first job, so an unknown name may be a new queue or a slip.
    fn require_known_queue(&self, run: &mut Run, dlq: &Dlq) -> Result<()> {
        let (Some(name), Some(framework)) = (&self.rules.to, dlq.context.claimed) else {
            return Ok(());
        };
        if self.rules.create || framework.naming != Naming::Queue {
            return Ok(());
        }
        let unknown = |closest| Error::UnknownQueue {
            framework: framework.title,
            name: name.clone(),
            closest,
        };
        let Some(set_of_queues) = framework.set_of_queues else {
            let full_name =
                identify::full_name(framework, &QueueId::new(&dlq.context.queue.base, name));
            return match identify::look_up(run.reader, run.policy, &full_name, &mut ()) {
                Err(Error::NearName { near, .. }) => {
                    Err(unknown(near.first().map(Name::to_string)))
                }
                found => found.map(drop),
            };
        };
        let set = set_of_queues(&dlq.context.queue);
        let is_member = run.reader.ask(query::is_member(&set, name));
        if is_member.unwrap_or(false) {
            return Ok(());
        }
        // A user who may not ask for one member may still list them.
        let known = run.reader.ask(query::set_members(&set, LISTED_QUEUES))?;
        if known.contains(name) {
            return Ok(());
        }
        let known: Vec<_> = known.iter().map(Name::to_string).collect();
        let closest = closest(&name.to_string(), known.iter().map(String::as_str));
        Err(unknown(closest.map(String::from)))
    }

    /// Where a job does not name its queue's key, the one that the operator gives would get them all.
    fn require_one_source(&self, run: &Run, dlq: &Dlq) -> Result<()> {
        let needs_key = dlq
            .context
            .claimed
            .is_some_and(|framework| framework.naming == Naming::Key);
        if !needs_key || self.rules.to.is_none() || !self.selection.sources.is_empty() {
            return Ok(());
        }
        let (mut selector, mut sources) = (Selector::new(&self.selection), BTreeSet::new());
        dlq.scanner(self.selection.span(), Purpose::Show)
            .each(run.reader, |entry| {
                if sources.len() < LISTED_SOURCES
                    && let Ok(letter) = selector.select(dlq, entry, Detail::Summary)
                {
                    sources.extend(letter.source);
                }
            })?;
        if sources.len() > 1 {
            return Err(Error::SeveralSources(sources.into_iter().collect()));
        }
        Ok(())
    }
}

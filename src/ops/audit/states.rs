//! Counts the jobs of every queue in every state, and judges those that are retrying or done.

use std::collections::{BTreeMap, HashMap};

use super::report::Counted;
use super::servers::Servers;
use super::snapshot::{GroupSnapshot, RetrySnapshot};
use super::{Audit, census, checks};
use crate::framework::{self, Context, KeyInfo, Queue};
use crate::model::{ContainerKind, Entry, Finding, Kind, Name, RedisCommand, State, Warning};
use crate::ops::identify::names_of;

use crate::policy::Thresholds;
use crate::store::{Location, Reader, Result, Stream, probes};

/// How many done jobs are measured, to tell the size of all.
const MEASURED: u64 = 8;

impl Audit<'_> {
    pub(super) fn check_states(
        &mut self,
        streams: &[Stream],
        groups: &[GroupSnapshot],
        servers: &Servers,
    ) {
        let of_stream =
            |stream: &Stream| Queue::at(&KeyInfo::of_stream(stream, &stream.group_names()));
        let mut queues: Vec<_> = self
            .report
            .queues
            .iter()
            .map(|report| report.queue.clone())
            .collect();
        let first_stream = queues.len();
        queues.extend(streams.iter().map(of_stream));
        let all = Vec::from_iter(&queues);
        let are_all = self.options.is_about_everything() && self.options.exclude.is_empty();
        let names = names_of(self.reader, self.policy, &all, are_all);
        let may_scan = self.options.is_brief
            || !self.options.patterns.is_empty()
            || self.reader.endpoint().records_db.is_some();
        let (counts, failure) = census::count(self.reader, &all, may_scan);
        if let Some(why) = failure.clone() {
            self.report.unchecked(Kind::RetryingJobs, why);
        }

        let siblings = groups.chunk_by(|a, b| a.stream.key == b.stream.key);
        let siblings: HashMap<_, _> = siblings
            .map(|groups| (&groups[0].stream.key, groups))
            .collect();
        for (at, ((queue, name), mut counts)) in queues.iter().zip(names).zip(counts).enumerate() {
            let key = if at < first_stream {
                let report = &mut self.report.queues[at];
                counts.add(State::Waiting, report.length);
                report.is_partial |= failure.is_some() && queue.is_of_jobs;
                report.key.clone()
            } else {
                let key = &queue.id.name;
                let is_retry =
                    queue.retry_backlog.is_some() || self.policy.retried_by(key).is_some();
                let length = streams[at - first_stream].info.length;
                let progress =
                    |group: &GroupSnapshot| (group.lag.clone().ok(), group.group.pending);
                match siblings.get(key) {
                    Some(groups) => counts.add_entries(
                        length,
                        &Vec::from_iter(groups.iter().map(progress)),
                        is_retry,
                    ),
                    None => counts.add(State::Waiting, Some(length)),
                }
                key.clone()
            };
            let framework = queue.framework.map(|framework| framework.name);
            self.report.counted.push(Counted {
                key,
                name,
                framework,
                counts,
            });
        }
        self.add_dead_letters(&queues);
        self.check_dead_records(&queues, may_scan);
        self.check_retries(&queues);
        self.check_kept(&queues[..first_stream], servers.limit_if_strained());
        for (report, counted) in self.report.queues.iter_mut().zip(&self.report.counted) {
            report.name = counted.name.clone();
            for finding in &mut report.findings {
                finding.queue = Some(counted.name.clone());
            }
        }
    }

    /// A queue that is one key has the dead letters of the audited DLQs that are named after it.
    fn add_dead_letters(&mut self, queues: &[Queue]) {
        let depths: HashMap<_, _> = self
            .report
            .dlqs
            .iter()
            .map(|dlq| (&dlq.key, dlq.depth))
            .collect();
        for (queue, counted) in queues.iter().zip(&mut self.report.counted) {
            if !queue.is_of_jobs {
                let mut dlqs = framework::likely_dlqs(&counted.key);
                dlqs.extend(queue.dlqs());
                dlqs.sort();
                dlqs.dedup();
                for dlq in &dlqs {
                    counted.counts.add(State::Dead, depths.get(dlq).copied());
                }
            }
        }
    }

    /// Judges the dead jobs that are in no DLQ, and that a sample of records has shown.
    fn check_dead_records(&mut self, queues: &[Queue], has_scanned: bool) {
        let may_be_elsewhere =
            self.reader.endpoint().records_db.is_none() && !self.report.other_databases.is_empty();
        let is_blind = (!has_scanned || may_be_elsewhere)
            && self.options.wants(Kind::DeadLetters)
            && !self.options.is_brief;
        let usual = Thresholds::new(&self.options.thresholds, None);
        let judge = |pattern: &Name, count, thresholds| {
            let mut finding =
                super::judge_depth(pattern, ContainerKind::SortedSet, count, thresholds)?;
            let look = RedisCommand::new("SCAN")
                .args(["0", "MATCH"])
                .arg(pattern)
                .args(["COUNT", "1000"]);
            if let Some(remedy) = &mut finding.remedy {
                remedy.command = look.to_string();
            }
            Some(finding)
        };
        // For each pattern, the dead records that have not been placed with any queue.
        let mut rest = BTreeMap::new();
        for (at, queue) in queues.iter().enumerate() {
            let has_records = queue.locations.iter().any(Location::holds_records);
            let Some(framework) = queue.framework.filter(|_| has_records) else {
                continue;
            };
            let counts = &self.report.counted[at].counts;
            let Some(records) = counts.dead_records.clone() else {
                if is_blind {
                    self.report
                        .remark(Warning::RecordsUnjudged(framework.title));
                }
                continue;
            };
            let recent = |count| records.since(self.options.dlq_since, count);
            let own = recent(counts.of(State::Dead).unwrap_or(0));
            let all = recent(records.count);
            let thresholds = self.thresholds_of(queue).unwrap_or(usual);
            if let Some(finding) = judge(&records.pattern, own, thresholds) {
                self.add_to_queue(at, finding);
            }
            let left: &mut u64 = rest.entry(records.pattern).or_insert(all);
            *left = left.saturating_sub(own);
        }
        for (pattern, count) in rest {
            self.report.findings.extend(judge(&pattern, count, usual));
        }
    }

    /// The thresholds of the policy's table for the queue's name, or for its key, or for its DLQ.
    pub(super) fn thresholds_of(&self, queue: &Queue) -> Option<Thresholds> {
        let mut names = vec![queue.id.name.clone()];
        names.extend(queue.key().cloned());
        names.extend(queue.dlqs());
        let is_declared = |name: &&Name| {
            self.policy.queue(name).is_some() || self.policy.dead_letters.contains_key(name)
        };
        names
            .iter()
            .find(is_declared)
            .map(|name| self.thresholds(name))
    }

    fn check_retries(&mut self, queues: &[Queue]) {
        let usual = Thresholds::new(&self.options.thresholds, None).retry;
        // For each key that queues share, the jobs of those that have too few for a finding of their own.
        let mut rest: BTreeMap<&Name, (u64, bool)> = BTreeMap::new();
        for (at, queue) in queues.iter().enumerate() {
            let Counted {
                key, name, counts, ..
            } = &self.report.counted[at];
            let own = self.thresholds_of(queue).map(|thresholds| thresholds.retry);
            let holders = queue
                .locations
                .iter()
                .filter(|it| it.holds(State::Retrying));
            let holder = holders.min_by_key(|location| location.states.len());
            let snapshot = RetrySnapshot {
                key: holder.map_or(key, |location| &location.key),
                count: counts.of(State::Retrying).unwrap_or(0),
                is_estimate: counts.estimated.contains(&State::Retrying),
                is_of_one_queue: true,
                levels: own.unwrap_or(usual),
            };
            match (checks::of_retries(&snapshot), holder) {
                (Some(finding), _) => {
                    let finding = Finding {
                        queue: Some(name.clone()),
                        ..finding.on(key)
                    };
                    self.add_to_queue(at, finding);
                }
                (None, Some(shared)) if shared.is_shared && queue.is_of_jobs && own.is_none() => {
                    let (count, is_estimate) = rest.entry(&shared.key).or_default();
                    *count += snapshot.count;
                    *is_estimate |= snapshot.is_estimate;
                }
                (None, _) => {}
            }
        }
        for (key, (count, is_estimate)) in rest {
            let snapshot = RetrySnapshot {
                key,
                count,
                is_estimate,
                is_of_one_queue: false,
                levels: usual,
            };
            self.report
                .findings
                .extend(checks::of_retries(&snapshot).map(|finding| finding.on(key)));
        }
    }

    /// `limit` is the server's `maxmemory`, where enough of that is used for done jobs to matter.
    fn check_kept(&mut self, queues: &[Queue], limit: Option<u64>) {
        if !self.options.wants(Kind::KeptJobs) {
            return;
        }
        let done = |at: usize| self.report.counted[at].counts.of(State::Done).unwrap_or(0);
        let keeping: Vec<_> = (0..queues.len())
            .map(|at| (at, done(at)))
            .filter(|&(_, count)| count > 0)
            .collect();
        let reader = self.reader;
        let sizes = reader.side_by_side(&keeping, |&(at, _)| {
            limit.map(|_| size_of_a_done_job(reader, &queues[at]))
        });
        for ((at, count), size) in keeping.into_iter().zip(sizes) {
            let size = size.transpose().unwrap_or_else(|why| {
                self.report.unchecked(Kind::KeptJobs, why);
                None
            });
            let Some(location) = queues[at].only(State::Done).next() else {
                continue;
            };
            let memory = size.map(|size| size.saturating_mul(count)).zip(limit);
            let keep_fewer = self.report.queues[at].keep_fewer;
            if let Some(finding) = checks::of_kept(&location.key, count, memory, keep_fewer) {
                self.add_to_queue(at, finding);
            }
        }
    }

    /// Only the job queues and lists, which are counted first, have reports of their own.
    fn add_to_queue(&mut self, at: usize, finding: Finding) {
        match self.report.queues.get_mut(at) {
            Some(report) => report.findings.push(finding),
            None => self.report.findings.push(finding),
        }
    }
}

/// The bytes of an average one, with all of its keys.
fn size_of_a_done_job(reader: &Reader, queue: &Queue) -> Result<u64> {
    let Some(location) = queue.only(State::Done).next() else {
        return Ok(0);
    };
    let context = Context::of_location(queue, location);
    let parts = |entry: Entry| entry.body.job().map(|job| context.parts_of(job));
    let Some(sample) = location.sample(reader, MEASURED, parts)? else {
        return Ok(0);
    };
    let (parts, mut total) = (sample.jobs.iter().flatten().flatten(), 0);
    for size in reader.ask_all(parts.map(|part| probes::rough_size(&part.key))) {
        total += size? as u64;
    }
    Ok(total / sample.jobs.len().max(1) as u64)
}

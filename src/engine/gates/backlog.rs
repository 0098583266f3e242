//! Feeds a destination no faster than its consumers finish messages.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::Gate;
use crate::engine::{Decision, Event, Halt, Page, Run, Step, Target, Verdict, Wait};
use crate::model::{Doubt, Entry, Name, Result, State, StreamId, Warning};
use crate::store::stream::{self, GroupInfo};
use crate::store::{LagQuestion, Put, Reader, Stream, container, query, true_lags};
use crate::time;

/// Trimming takes the oldest entries, finished or not. So on a retry stream that is trimmed, the
/// oldest pending entry may fall at most this many limits behind the end.
const SPAN: u64 = 8;
/// What a stream is taken to hold without losing any, where it has shown no more and no less.
const ASSUMED_CAPACITY: u64 = 500;
/// `MAXLEN ~` lets a stream grow this far past its limit.
const TRIM_STEP: u64 = 100;
const LONGEST_POLL: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum MaxBacklog {
    /// A stream gets what it has shown that it can hold, or what its framework asks for.
    #[default]
    ByDestination,
    Unlimited,
    Limit(u64),
}

struct Load {
    unfinished: u64,
    room: u64,
    /// Each group's cursor. One that moves shows consumption even while producers keep up.
    cursors: Vec<StreamId>,
    /// The length of a stream that is seen to be trimmed.
    trimmed_to: Option<u64>,
    /// No group has read on since the run began.
    is_unread: bool,
}

#[derive(Clone, Copy, Default)]
struct Account {
    /// How many more messages may go without looking again.
    room: u64,
    sent: u64,
}

pub(crate) struct Backlog {
    setting: MaxBacklog,
    watch: Duration,
    accounts: HashMap<Name, Account>,
    /// How many entries the DLQ holds.
    depth: u64,
}

impl Gate for Backlog {
    /// A producer may trim the stream to less than it is taken to hold, and only the originals make up for that.
    fn screen(&mut self, _: &mut Run, _: &Page, decisions: &mut Vec<Decision>) -> Result<()> {
        for decision in decisions {
            if let Verdict::Write(step @ Step { original: None, .. }) = &mut decision.verdict
                && self.depth > TRIM_STEP
                && step
                    .to
                    .as_ref()
                    .is_some_and(|target| self.assumes_capacity(target))
            {
                step.doubt = step.doubt.or(Some(Doubt::Trimmed));
            }
        }
        Ok(())
    }

    fn admit(&mut self, run: &mut Run, first: &Step, wanted: usize) -> Result<usize> {
        let Some(target) = &first.to else {
            return Ok(wanted);
        };
        let key = &target.destination.key;
        let mut account = self.accounts.get(key).copied().unwrap_or_default();
        let total = account.sent + wanted as u64;
        let limit = match (self.setting, target.queue.retry_backlog, &target.stream) {
            (MaxBacklog::Limit(limit), ..) | (MaxBacklog::ByDestination, Some(limit), _) => limit,
            (MaxBacklog::ByDestination, None, Some(stream)) if first.original.is_none() => {
                if stream.groups.is_empty() {
                    return Ok(admit_unseen(run, stream, account.sent, wanted));
                }
                capacity(stream)
            }
            _ => return Ok(wanted),
        };
        if run.is_dry() {
            if total > limit {
                run.warn(Warning::WillWait {
                    key: key.clone(),
                    limit,
                });
            }
            return Ok(wanted);
        }
        if account.room == 0 {
            account.room = self.wait_for_room(run, target, limit)?;
            self.accounts.insert(key.clone(), account);
        }
        Ok(wanted.min(usize::try_from(account.room).unwrap_or(usize::MAX)))
    }

    fn passed(&mut self, _: &Entry, decision: &Decision, _: Option<StreamId>) {
        if let Some(to) = decision.step().and_then(Step::destination) {
            let account = self.accounts.entry(to.key.clone()).or_default();
            account.room = account.room.saturating_sub(1);
            account.sent += 1;
        }
    }
}

impl Backlog {
    /// The run halts if the consumers finish nothing for as long as `watch`.
    pub(crate) fn new(setting: MaxBacklog, watch: Duration, depth: u64) -> Self {
        Self {
            setting,
            watch,
            accounts: HashMap::new(),
            depth,
        }
    }

    /// Whether the stream is trusted with more than it has shown that it can hold.
    fn assumes_capacity(&self, target: &Target) -> bool {
        let is_short =
            |stream: &Stream| stream.info.length < ASSUMED_CAPACITY && !is_trimmed(stream);
        matches!(self.setting, MaxBacklog::ByDestination)
            && target.queue.retry_backlog.is_none()
            && target.stream.as_ref().is_some_and(is_short)
    }

    fn wait_for_room(&self, run: &mut Run, target: &Target, limit: u64) -> Result<u64> {
        let mut load = measure(run.reader, target, limit)?;
        let (mut progressed, mut pause) = (Instant::now(), Duration::from_millis(5));
        let sent = self
            .accounts
            .get(&target.destination.key)
            .map_or(0, |account| account.sent);
        while !run.reader.is_cancelled() {
            if let Some(length) = load.trimmed_to.filter(|&length| length < limit.min(sent))
                && self.assumes_capacity(target)
            {
                let key = target.destination.key.clone();
                run.emit(Event::Halted(Halt::Trimmed { key, length }));
                load.room = 0;
                break;
            }
            // Room that no reading explains comes from a trim, which the next look will show.
            if load.is_unread && sent >= limit && self.assumes_capacity(target) {
                load.room = 0;
            }
            if load.room > 0 {
                break;
            }
            let unfinished = load.unfinished;
            let Some(left) = self.watch.checked_sub(progressed.elapsed()) else {
                let (key, watched) = (target.destination.key.clone(), time::millis(self.watch));
                run.emit(Event::Halted(if has_cursors(target) {
                    Halt::NothingConsumed {
                        key,
                        unfinished,
                        watched,
                    }
                } else {
                    Halt::NotShrinking {
                        key,
                        unfinished,
                        watched,
                    }
                }));
                break;
            };
            run.emit(Event::Waiting(Some(Wait::Consumers { unfinished })));
            run.reader.sleep(pause.min(left));
            pause = (pause * 2).min(LONGEST_POLL);
            let previous = std::mem::replace(&mut load, measure(run.reader, target, limit)?);
            if load.unfinished < previous.unfinished || load.cursors != previous.cursors {
                progressed = Instant::now();
            }
        }
        run.emit(Event::Waiting(None));
        Ok(load.room)
    }
}

fn has_cursors(target: &Target) -> bool {
    container(target.destination.kind()).traits().has_groups
}

/// Whether something trims the stream, as opposed to its consumers deleting what they finish.
fn is_trimmed(Stream { info, groups, .. }: &Stream) -> bool {
    let has_lost_entries = info.entries_added > Some(info.length);
    let has_deletions = info.max_deleted != Some(StreamId::MIN);
    let keeps_finished = |group: &GroupInfo| {
        info.first <= Some(group.cursor) && group.pending + group.lag.unwrap_or(0) < info.length / 2
    };
    info.length > 0 && has_lost_entries && (!has_deletions || groups.iter().any(keeps_finished))
}

/// How many unfinished entries the stream can be trusted with. Trimming takes the oldest, finished
/// or not, and producers go on adding, so that is somewhat less than it is seen to hold.
fn capacity(stream: &Stream) -> u64 {
    let length = stream.info.length;
    let shown = (length - length / 4).min(length - TRIM_STEP.min(length / 2));
    if is_trimmed(stream) {
        shown
    } else {
        shown.max(ASSUMED_CAPACITY)
    }
}

/// Without groups, nothing shows what has been read. So a stream that is trimmed is filled only once.
fn admit_unseen(run: &mut Run, stream: &Stream, sent: u64, wanted: usize) -> usize {
    if !is_trimmed(stream) {
        return wanted;
    }
    let room = capacity(stream).saturating_sub(sent);
    if room == 0 {
        let (key, length) = (stream.key.clone(), stream.info.length);
        run.emit(Event::Halted(Halt::MayBeTrimmed { key, length }));
    }
    wanted.min(room.try_into().unwrap_or(usize::MAX))
}

fn measure(reader: &Reader, target: &Target, limit: u64) -> Result<Load> {
    let key = &target.destination.key;
    let load = |unfinished: u64, cursors| Load {
        unfinished,
        room: limit.saturating_sub(unfinished),
        cursors,
        trimmed_to: None,
        is_unread: false,
    };
    if !has_cursors(target) {
        let mut waiting = 0;
        for location in target.queue.only(State::Waiting) {
            let kind = location.kind().unwrap_or(target.destination.kind());
            waiting += reader.ask(query::length(&location.key, kind))?;
        }
        return Ok(load(waiting, Vec::new()));
    }
    let Some(mut stream) = Stream::read(reader, key)? else {
        return Ok(load(0, Vec::new()));
    };
    if let Put::Group(only) = &target.destination.put {
        stream.groups.retain(|group| group.name == *only);
    }
    let unfinished =
        furthest_behind(reader, &stream, &stream.groups, limit)?.unwrap_or(stream.info.length);
    let mut load = load(
        unfinished,
        stream.groups.iter().map(|group| group.cursor).collect(),
    );

    // Redis 6.2 keeps no count of what was added, but shows a trim where no group has read on.
    let at_first = target
        .stream
        .iter()
        .flat_map(|stream| &stream.groups)
        .map(|group| group.cursor);
    load.is_unread = !load.cursors.is_empty() && load.cursors.iter().copied().eq(at_first);
    load.trimmed_to = (is_trimmed(&stream) || load.is_unread).then_some(stream.info.length);
    let span_limit = limit.saturating_mul(SPAN);
    if target.queue.retry_backlog.is_some()
        && load.room > 0
        && stream.info.length + load.room > span_limit
    {
        let first = stream.info.first.unwrap_or_default().previous();
        for group in stream.groups.iter().filter(|group| group.pending > 0) {
            let Some(oldest) = reader
                .ask(stream::pending(key, &group.name, first, StreamId::MAX, 1))?
                .pop()
            else {
                continue;
            };
            let from_oldest = GroupInfo {
                cursor: oldest.id.previous(),
                lag: None,
                pending: 0,
                ..group.clone()
            };
            let span = furthest_behind(reader, &stream, &[from_oldest], span_limit)?.unwrap_or(0);
            load.room = load.room.min(span_limit.saturating_sub(span));
        }
    }
    Ok(load)
}

/// The most entries that any of the groups has not finished, counted up to `cap`.
fn furthest_behind(
    reader: &Reader,
    stream: &Stream,
    groups: &[GroupInfo],
    cap: u64,
) -> Result<Option<u64>> {
    let questions: Vec<_> = groups
        .iter()
        .map(|group| LagQuestion { stream, group, cap })
        .collect();
    let mut most = None;
    for (lag, group) in true_lags(reader, &questions).into_iter().zip(groups) {
        most = most.max(Some(lag?.count + group.pending));
    }
    Ok(most)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::PageSize;

    fn stream(length: u64, added: Option<u64>, max_deleted: StreamId, pending: u64) -> Stream {
        let info = stream::StreamInfo {
            length,
            first: Some(StreamId { ms: 50, seq: 0 }),
            entries_added: added,
            max_deleted: added.map(|_| max_deleted),
            ..Default::default()
        };
        let group = GroupInfo {
            cursor: StreamId::MAX,
            pending,
            ..GroupInfo::default()
        };
        Stream {
            key: "q".into(),
            info,
            groups: vec![group],
            size: PageSize::new(&"q".into(), length),
        }
    }

    #[test]
    fn a_stream_is_trusted_with_somewhat_less_than_it_holds() {
        let untouched = |length| capacity(&stream(length, Some(length), StreamId::MIN, 0));
        assert_eq!([0, 3, 1_099, 8_000].map(untouched), [500, 500, 825, 6_000]);
        let trimmed = |length| capacity(&stream(length, Some(90_000), StreamId::MIN, 0));
        assert_eq!([0, 1, 100, 1_099].map(trimmed), [500, 1, 50, 825]);
        assert_eq!(capacity(&stream(1_099, None, StreamId::MIN, 0)), 825);
    }

    #[test]
    fn consumers_that_delete_what_they_finish_are_not_taken_for_trimming() {
        let deleted = StreamId { ms: 60, seq: 0 };
        assert_eq!(capacity(&stream(10, Some(900), deleted, 10)), 500);
        assert_eq!(capacity(&stream(100, Some(900), deleted, 2)), 50);
    }
}

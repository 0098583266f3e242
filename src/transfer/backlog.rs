//! `--max-backlog`: feeds a destination no faster than its consumers finish messages.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::Run;
use super::targets::Target;
use crate::model::{Container, Name, StreamId};
use crate::queue::{LagQuestion, Stream, true_lags};
use crate::store::streams::{self, GroupInfo};
use crate::store::{Put, Reader, query};
use crate::time;
use crate::words::{counted, number};

/// A tenth of the length at which eggai trims its retry streams.
const EGGAI_LIMIT: u64 = 1_000;
/// Trimming takes the oldest entries, finished or not. So on a retry stream the oldest pending one
/// may fall at most this many limits behind the end.
const SPAN: u64 = 8;
const LONGEST_POLL: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum MaxBacklog {
    #[default]
    ByFormat,
    Unlimited,
    Limit(u64),
}

struct Load {
    unfinished: u64,
    room: u64,
    /// Each group's cursor. One that moves shows consumption even while producers keep up.
    cursors: Vec<StreamId>,
}

pub(super) struct Backlog {
    setting: MaxBacklog,
    watch: Duration,
    /// For each destination: how many more may go without looking again, and how many have gone.
    books: HashMap<Name, (u64, u64)>,
}

impl Backlog {
    pub(super) fn new(setting: MaxBacklog, watch: Duration) -> Self {
        Self { setting, watch, books: HashMap::new() }
    }

    /// Waits for room, and says how many of `wanted` may go. 0 if the consumers have stalled.
    pub(super) fn admit(&mut self, run: &mut Run, target: &Target, wanted: usize) -> Result<usize> {
        let key = &target.destination.key;
        let (room, sent) = self.books.get(key).copied().unwrap_or_default();
        let limit = match self.setting {
            MaxBacklog::Limit(limit) => limit,
            MaxBacklog::ByFormat if target.retry_stream => EGGAI_LIMIT,
            MaxBacklog::ByFormat => {
                warn_of_trimming(run, target, sent + wanted as u64);
                return Ok(wanted);
            }
            MaxBacklog::Unlimited => return Ok(wanted),
        };
        if run.is_dry() {
            if sent + wanted as u64 > limit {
                run.warn(format!("the run will wait whenever {key} holds {} unfinished messages, so its consumers must be running (--max-backlog)", number(limit)));
            }
            return Ok(wanted);
        }
        let room = if room > 0 { room } else { self.wait_for_room(run, target, limit)? };
        self.books.insert(key.clone(), (room, sent));
        Ok(wanted.min(usize::try_from(room).unwrap_or(usize::MAX)))
    }

    pub(super) fn spend(&mut self, key: &Name, count: usize) {
        let (room, sent) = self.books.entry(key.clone()).or_default();
        (*room, *sent) = (room.saturating_sub(count as u64), *sent + count as u64);
    }

    fn wait_for_room(&self, run: &mut Run, target: &Target, limit: u64) -> Result<u64> {
        let key = &target.destination.key;
        let mut load = measure(run.reader, target, limit)?;
        let (mut progressed, mut pause) = (Instant::now(), Duration::from_millis(5));
        while load.room == 0 && !run.reader.stop().requested() {
            let Some(left) = self.watch.checked_sub(progressed.elapsed()) else {
                let held = counted(load.unfinished, "unfinished message");
                let watch = time::exact(time::millis(self.watch));
                // A list has no cursor, so producers that keep up hide its consumers.
                let stall = match target.destination.put {
                    Put::List { .. } => format!(
                        "has not shrunk for {watch}, so its consumers are stopped or no faster than its producers"
                    ),
                    _ => format!("nothing was consumed for {watch}"),
                };
                run.report.halted = Some(format!(
                    "{key} holds {held}, and {stall}; start or fix its consumers and run again, or change --max-backlog or --watch"
                ));
                break;
            };
            run.observer
                .waiting(Some(&format!("waiting for consumers ({} to finish)", number(load.unfinished))));
            run.reader.stop().sleep(pause.min(left));
            pause = (pause * 2).min(LONGEST_POLL);
            let previous = std::mem::replace(&mut load, measure(run.reader, target, limit)?);
            if load.unfinished < previous.unfinished || load.cursors != previous.cursors {
                progressed = Instant::now();
            }
        }
        run.observer.waiting(None);
        Ok(load.room)
    }
}

fn warn_of_trimming(run: &mut Run, target: &Target, count: u64) {
    let Some(Stream { key, info, .. }) =
        target.stream.as_ref().filter(|_| target.destination.put == Put::Stream)
    else {
        return;
    };
    // Entries are missing, and deletions are not the only explanation.
    let trimmed = info.entries_added > Some(info.length)
        && (info.max_deleted == Some(StreamId::MIN) || info.max_deleted < info.first);
    if trimmed && count > info.length {
        let length = counted(info.length, "entry");
        run.warn(format!("{key} has been trimmed before and holds {length}, fewer than this run adds; the next trim could destroy them unread, which --max-backlog prevents"));
    }
}

fn measure(reader: &Reader, target: &Target, limit: u64) -> Result<Load> {
    let key = &target.destination.key;
    let of = |unfinished: u64, cursors| Load { unfinished, room: limit.saturating_sub(unfinished), cursors };
    if matches!(target.destination.put, Put::List { .. }) {
        return Ok(of(reader.ask(query::length(key, Container::List))?, Vec::new()));
    }
    let Some(mut stream) = Stream::read(reader, key)? else { return Ok(of(0, Vec::new())) };
    if let Put::Group(only) = &target.destination.put {
        stream.groups.retain(|group| group.name == *only);
    }
    let behind = |groups: &[GroupInfo], cap: u64| {
        let questions: Vec<_> =
            groups.iter().map(|group| LagQuestion { stream: &stream, group, cap }).collect();
        let totals = true_lags(reader, &questions)
            .into_iter()
            .zip(groups)
            .map(|(lag, group)| Ok(lag?.count + group.pending));
        totals.collect::<Result<Vec<_>>>().map(|totals| totals.into_iter().max())
    };
    let mut load = of(
        behind(&stream.groups, limit)?.unwrap_or(stream.info.length),
        stream.groups.iter().map(|group| group.cursor).collect(),
    );

    let span_limit = limit.saturating_mul(SPAN);
    if target.retry_stream && load.room > 0 && stream.info.length + load.room > span_limit {
        let first = stream.info.first.unwrap_or_default().previous();
        for group in stream.groups.iter().filter(|group| group.pending > 0) {
            let Some(oldest) = reader.ask(streams::pending(key, &group.name, first, StreamId::MAX, 1))?.pop()
            else {
                continue;
            };
            let from_oldest =
                GroupInfo { cursor: oldest.id.previous(), lag: None, pending: 0, ..group.clone() };
            load.room =
                load.room.min(span_limit.saturating_sub(behind(&[from_oldest], span_limit)?.unwrap_or(0)));
        }
    }
    Ok(load)
}

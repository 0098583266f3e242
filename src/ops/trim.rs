//! Removes the oldest entries of a stream, as far as every consumer group has finished them.

use super::Operation;
use crate::engine::{Action, Event, Flow, Run};
use crate::framework;
use crate::model::{Error, Name, Result, StreamId, Warning};
use crate::store::{Extent, Scanner, Span, Stream, stream};

pub(crate) struct Trim {
    pub stream: Name,
    /// Only entries from before this time go.
    pub older_than: Option<i64>,
}

impl Operation for Trim {
    fn carry_out(&self, run: &mut Run) -> Result<()> {
        run.resume(&self.stream)?;
        let stream = Stream::require(run.reader, &self.stream)?;
        if stream.groups.is_empty() {
            return Err(Error::NothingFinished(stream.key));
        }
        if run.policy.dead_letters.contains_key(&stream.key)
            || framework::is_dlq(run.reader, &stream.key)
        {
            return Err(Error::TrimOfDlq(stream.key));
        }
        let (extent, held_by) = finished(run, &stream, self.older_than)?;
        let extent = run.as_agreed(&stream.key, extent);
        if let Some((group, id)) = held_by {
            run.warn(Warning::TrimHeldBack { group, id });
        }
        trim(run, &stream, extent)
    }
}

/// The entries that can go, and the pending one that keeps later ones from going, if there is one.
pub(super) fn finished(
    run: &Run,
    stream: &Stream,
    older_than: Option<i64>,
) -> Result<(Extent, Option<(Name, StreamId)>)> {
    let mut extent = stream.info.extent();
    if let Some(time) = older_than {
        if stream
            .info
            .first
            .is_some_and(|first| first.clock_time().is_none())
        {
            return Err(Error::IdsAreNotTimes(stream.key.clone()));
        }
        extent.end = extent.end.min(StreamId::last_before(time));
    }
    let cursors = stream.groups.iter().map(|group| group.cursor);
    extent.end = extent.end.min(cursors.min().unwrap_or(StreamId::MIN));
    let holders: Vec<_> = stream
        .groups
        .iter()
        .filter(|group| group.pending > 0)
        .collect();
    let oldest = holders
        .iter()
        .map(|group| stream::pending(&stream.key, &group.name, StreamId::MIN, extent.end, 1));
    let mut held_by = None;
    for (group, rows) in holders.iter().zip(run.reader.ask_all(oldest)) {
        if let Some(row) = rows?.first().filter(|row| row.id <= extent.end) {
            extent.end = row.id.previous();
            // One that a consumer was handed a moment ago is not worth a word.
            let is_stuck = row.idle.is_none_or(|idle| idle >= 60_000);
            held_by = is_stuck.then(|| (group.name.clone(), row.id));
        }
    }
    Ok((extent, held_by))
}

pub(super) fn trim(run: &mut Run, stream: &Stream, extent: Extent) -> Result<()> {
    if stream.info.first.is_none_or(|first| first > extent.end) {
        return Ok(());
    }
    let flow = Flow::new(Action::Trimmed, &stream.key);
    if run.is_dry() {
        let mut scanner = Scanner::new(&stream.key, extent, Span::All);
        let count = scanner.count(run.reader, u64::MAX, |_| true)?;
        run.emit(Event::Done(flow, count));
        return Ok(());
    }
    while !run.reader.is_cancelled() && run.trim(&flow, extent.end.next())? {}
    Ok(())
}

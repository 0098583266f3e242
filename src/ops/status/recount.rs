//! Counts some queues again, without looking for others or judging any.

use std::collections::HashMap;

use super::{Line, Report, Row, census};
use crate::model::{ContainerKind, Error, Fault, KeyType, Name, Result, State};
use crate::policy::Policy;
use crate::store::{self, Reader, query};

/// The lines with fresh counts. All else stays as the overview found it.
pub(crate) fn recount(reader: &Reader, policy: &Policy, mut lines: Vec<Line>) -> Result<Vec<Line>> {
    lines.retain(|line| line.depth.is_some() || !line.dlqs.is_empty());
    let rows = read_rows(reader, policy, &lines)?;
    let queues = Vec::from_iter(lines.iter().map(|line| &line.queue));
    let (counts, failure) = census::count(reader, &queues, false);
    if let Some(why) = failure.filter(|why| why.fault() != Fault::Denied) {
        return Err(why.into());
    }
    let depths = reader.side_by_side(&lines, |line| depth(reader, line, &rows[&line.key]));
    for ((line, mut counts), depth) in lines.iter_mut().zip(counts).zip(depths) {
        let (queue, findings) = (line.queue.clone(), std::mem::take(&mut line.findings));
        // Only a scan can count records, so their figures stay as they were.
        for location in queue.locations.iter().filter(|it| it.holds_records()) {
            for &state in location.states {
                counts.add(
                    state,
                    line.states.of(state).filter(|_| counts.of(state).is_none()),
                );
                counts.estimated.extend(line.states.estimated.get(&state));
            }
        }
        (line.states, line.depth) = (counts, depth?);
        for (dlq, _) in std::mem::take(&mut line.dlqs) {
            line.add_dlq(&rows[&dlq], policy);
        }
        line.add_states(line.depth.map(|_| &rows[&line.key]), &queue);
        line.findings = findings;
    }
    Ok(lines)
}

/// A row for the key of every line, and for each of its DLQs.
fn read_rows(reader: &Reader, policy: &Policy, lines: &[Line]) -> Result<HashMap<Name, Row>> {
    let (mut report, mut keys) = (Report::default(), Vec::new());
    for line in lines {
        keys.push(line.key.clone());
        keys.extend(line.dlqs.iter().map(|(dlq, _)| dlq.clone()));
    }
    report.add_rows(reader, keys, policy);
    report.fill_streams(reader, policy, &[]);
    let is_of_the_server = |error: &Error| matches!(error, Error::Store(_));
    if let Some(error) = report.errors.into_iter().find(is_of_the_server) {
        return Err(error);
    }
    let lengths = reader.side_by_side(&report.rows, |row| match row.found {
        KeyType::Queue(kind) if kind != ContainerKind::Stream => {
            reader.ask(query::length(&row.key, kind)).map(Some)
        }
        _ => Ok(row.depth),
    });
    let mut rows = HashMap::new();
    for (mut row, length) in report.rows.into_iter().zip(lengths) {
        row.depth = length?;
        rows.insert(row.key.clone(), row);
    }
    Ok(rows)
}

/// See [`Line::depth`].
fn depth(reader: &Reader, line: &Line, row: &Row) -> store::Result<Option<u64>> {
    if line.depth.is_none() {
        return Ok(None);
    }
    if !row.groups.is_empty() {
        let lags = row.groups.iter().filter_map(|group| group.lag);
        return Ok(lags.map(|lag| lag.count).max());
    }
    let mut waiting = None;
    for location in line.queue.only(State::Waiting) {
        if let Some(sample) = location.sample(reader, 0, drop)? {
            *waiting.get_or_insert(0) += sample.total;
        }
    }
    Ok(waiting.or(row.depth))
}

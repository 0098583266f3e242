//! How many entries a group has yet to read.
//!
//! The server's own figure is missing on Redis 6.2, null after a deletion, and too high after a
//! trim on Redis 7.0 and Valkey. It is used only for a stream that has never lost an entry.

use super::Stream;
use crate::model::StreamId;
use crate::store::stream::{self, GroupInfo};
use crate::store::{PageSize, Reader, Result};

/// How many groups are counted in one step, and how far. That bounds the ids held at once.
const GROUPS_AT_ONCE: usize = 1_024;
const IDS_AT_ONCE: usize = 500;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Lag {
    pub count: u64,
    /// Counting stopped at its cap: there may be more.
    pub capped: bool,
}

pub(crate) struct LagQuestion<'a> {
    pub stream: &'a Stream,
    pub group: &'a GroupInfo,
    pub cap: u64,
}

impl LagQuestion<'_> {
    fn without_counting(&self) -> Option<u64> {
        let (info, cursor) = (&self.stream.info, self.group.cursor);
        match info.first.zip(info.last) {
            None => Some(0),
            Some((_, last)) if cursor >= last => Some(0),
            Some((first, _)) if cursor < first => Some(info.length),
            Some(_) if info.entries_added == Some(info.length) => self.group.lag,
            Some(_) => None,
        }
    }
}

/// One answer for each question. Groups that must be counted are counted side by side.
pub(crate) fn true_lags(reader: &Reader, questions: &[LagQuestion]) -> Vec<Result<Lag>> {
    let mut lags = Vec::with_capacity(questions.len());
    let mut counting: Vec<(usize, StreamId, PageSize)> = Vec::new();
    for (at, question) in questions.iter().enumerate() {
        let known = question.without_counting();
        lags.push(Ok(Lag {
            count: known.unwrap_or(0),
            capped: false,
        }));
        if known.is_none() {
            counting.push((at, question.group.cursor, question.stream.size.clone()));
        }
    }
    while !counting.is_empty() {
        let mut step = counting.split_off(counting.len().saturating_sub(GROUPS_AT_ONCE));
        let (mut queries, mut counts) = (Vec::new(), Vec::new());
        for (at, after, size) in &mut step {
            let LagQuestion { stream, group, .. } = questions[*at];
            let count = size.entries(reader).min(IDS_AT_ONCE);
            let expected = count.min(group.lag.unwrap_or(stream.info.length) as usize);
            let page = stream::ids(&stream.key, *after, stream.info.last_generated, count);
            queries.push(page.weighing(size.weight(expected.max(1))));
            counts.push(count);
        }
        let pages = reader.ask_all(queries);
        for (((at, _, mut size), page), count) in step.into_iter().zip(pages).zip(counts) {
            let (Ok(lag), Ok(ids)) = (&mut lags[at], &page) else {
                lags[at] = page.map(|_| Lag::default());
                continue;
            };
            size.adapt_to_sizes(ids.iter().map(|(_, size)| *size));
            lag.count += ids.len() as u64;
            let cap = questions[at].cap;
            let last = ids.last().map(|(id, _)| *id);
            let more = last.filter(|_| ids.len() == count && last < questions[at].stream.info.last);
            match more {
                Some(_) if lag.count >= cap || reader.is_cancelled() => {
                    *lag = Lag {
                        count: lag.count.min(cap),
                        capped: true,
                    }
                }
                Some(last) => counting.push((at, last, size)),
                None => {}
            }
        }
    }
    lags
}

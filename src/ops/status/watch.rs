//! `status --watch`: one overview after another, with how fast each queue grows or drains.

use std::collections::HashMap;
use std::time::Instant;

use super::survey::Found;
use super::{Line, Report, Status};
use crate::model::{Name, State};
use crate::ops::Client;
use crate::ops::trend::{Rate, Trend};
use crate::store::Reader;
use crate::time;

/// How a queue's waiting jobs have changed lately.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pace {
    pub rate: Option<Rate>,
    /// Milliseconds, if it is draining.
    pub time_to_empty: Option<i64>,
}

pub(crate) struct Watch {
    status: Status,
    found: Found,
    started: Instant,
    trends: HashMap<Name, Trend>,
}

/// A count that stopped at its cap would seem to stand still.
fn waiting(line: &Line) -> Option<u64> {
    line.states
        .of(State::Waiting)
        .filter(|_| !line.states.estimated.contains(&State::Waiting))
}

impl Watch {
    pub(crate) fn new(status: Status) -> Self {
        Self {
            status,
            found: Found::default(),
            started: Instant::now(),
            trends: HashMap::new(),
        }
    }

    pub(crate) fn read(&mut self, reader: &Reader, client: Client) -> Report {
        let mut report = self.status.read_again(reader, client, &mut self.found);
        // A scan comes before the counts, and may take much longer than they do.
        let counted_at = self.found.counted_at.unwrap_or(self.started);
        let at = time::millis(counted_at - self.started);
        let mut earlier = std::mem::take(&mut self.trends);
        for line in &mut report.overview.lines {
            let mut trend = earlier.remove(&line.key).unwrap_or_default();
            trend.record(at, waiting(line));
            line.pace = Some(Pace {
                rate: trend.rate(),
                time_to_empty: trend.time_to_empty(),
            });
            self.trends.insert(line.key.clone(), trend);
        }
        report
    }
}

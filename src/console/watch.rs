//! Keeps the overview of the queues fresh, at little cost to the server.
//!
//! Only the queues on the screen are counted every few seconds. All are judged far less often, and
//! new ones are looked for as seldom as `audit --listen` does.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::task::{Periodic, Task};
use super::theme;
use super::view::{Context, News};
use crate::model::{Name, State};
use crate::ops::identify::Wanted;
use crate::ops::status::{self, Found, Line, Report, Status};
use crate::ops::trend::Trend;
use crate::output::text::TextPage;
use crate::output::{Ending, audit};
use crate::policy::Overrides;
use crate::time;

const COUNT_EVERY: Duration = Duration::from_secs(2);
const JUDGE_EVERY: Duration = Duration::from_secs(30);
/// However slow a count is, the server rests for this many times as long.
const REST: u32 = 10;

/// The list of queues shares it with the queue that is opened from there.
pub(super) type Shared = Rc<RefCell<Watch>>;

pub(super) struct Watch {
    wanted: Wanted,
    started: Instant,
    survey: Periodic<(Report, Found)>,
    /// What the last scan for queues found. A running survey has it, and gives it back.
    found: Found,
    count: Periodic<(Instant, Vec<Line>)>,
    pub report: Option<Report>,
    /// What went wrong in the latest survey.
    pub ending: Ending,
    /// Why the counts are out of date, if they are.
    stale: Option<String>,
    trends: HashMap<Name, Trends>,
}

#[derive(Default)]
struct Trends {
    backlog: Trend,
    failing: Trend,
}

/// The figure whose trend is followed. A DLQ that is a line of its own has nothing that waits, and
/// a count that stopped at its cap would seem to stand still.
fn backlog(line: &Line) -> Option<u64> {
    line.depth
        .or(line.dead())
        .filter(|_| !line.states.estimated.contains(&State::Waiting))
}

fn failing(line: &Line) -> Option<u64> {
    let counts = State::FAILING
        .iter()
        .filter_map(|&state| line.states.of(state));
    counts.reduce(u64::saturating_add)
}

impl Watch {
    pub(super) fn new(wanted: Wanted) -> Shared {
        Rc::new(RefCell::new(Self {
            wanted,
            started: Instant::now(),
            survey: Periodic::default(),
            found: Found::default(),
            count: Periodic::default(),
            report: None,
            ending: Ending::default(),
            stale: None,
            trends: HashMap::new(),
        }))
    }

    pub(super) fn lines(&self) -> &[Line] {
        self.report
            .as_ref()
            .map_or(&[], |report| &report.overview.lines)
    }

    pub(super) fn line(&self, key: &Name) -> Option<&Line> {
        self.lines().iter().find(|line| line.key == *key)
    }

    pub(super) fn trend(&self, line: &Line) -> Option<&Trend> {
        Some(&self.trends.get(&line.key)?.backlog)
    }

    /// The trend of its retrying and dead jobs together.
    pub(super) fn failing(&self, line: &Line) -> Option<&Trend> {
        Some(&self.trends.get(&line.key)?.failing)
    }

    pub(super) fn is_starting(&self) -> bool {
        self.report.is_none() && self.ending.errors.is_empty()
    }

    /// About how many keys the survey under way has looked at.
    pub(super) fn keys_seen(&self) -> u64 {
        self.survey.progress().keys
    }

    /// Scans for queues again, at once.
    pub(super) fn refresh(&mut self) {
        (self.survey, self.count, self.found) = Default::default();
    }

    pub(super) fn hear(&mut self, news: News) {
        if news == News::Reconnected {
            return self.refresh();
        }
        self.survey.hurry();
        self.count = Periodic::default();
        // What a run has just moved says nothing of how fast workers and producers are.
        for trends in self.trends.values_mut() {
            trends.backlog.forget_rate();
            trends.failing.forget_rate();
        }
    }

    pub(super) fn warn_if_stale(&self, page: &mut TextPage) {
        if let Some(why) = &self.stale {
            page.marked(
                "The counts are out of date: ",
                theme::PLAIN.yellow(),
                why,
                1,
            );
        }
    }

    /// `on_screen` has the keys of the lines that are in view.
    pub(super) fn tick(&mut self, context: &Context, on_screen: &[Name]) {
        self.survey.start_if_due(|| {
            let status = Status {
                wanted: self.wanted.clone(),
                ..Status::default()
            };
            let mut found = std::mem::take(&mut self.found);
            Task::read(&context.site, move |reader, client| {
                (status.read_again(reader, client, &mut found), found)
            })
        });
        match self.survey.finished(|_| JUDGE_EVERY) {
            Some(Ok((report, found))) => {
                self.found = found;
                self.accept(report, context, on_screen);
            }
            Some(Err(why)) => self.ending = Ending::failed(why),
            None => {}
        }
        if let Some(report) = self.report.as_ref().filter(|_| !on_screen.is_empty()) {
            self.count.start_if_due(|| {
                let lines = report
                    .overview
                    .lines
                    .iter()
                    .filter(|line| on_screen.contains(&line.key));
                let lines = lines.cloned().collect();
                Task::start(&context.site, move |site, client| {
                    let lines =
                        site.read(|reader| status::recount(reader, client.policy, lines))??;
                    Ok((Instant::now(), lines))
                })
            });
        }
        match self.count.finished(|took| COUNT_EVERY.max(took * REST)) {
            Some(Ok((at, lines))) => self.accept_counts(at, lines),
            Some(Err(why)) => self.stale = Some(why),
            None => {}
        }
    }

    fn record(&mut self, at: Instant, line: &Line) {
        let trends = self.trends.entry(line.key.clone()).or_default();
        let at = time::millis(at - self.started);
        trends.backlog.record(at, backlog(line));
        trends.failing.record(at, failing(line));
    }

    /// A survey that found nothing but errors leaves the earlier one in view.
    fn accept(&mut self, mut report: Report, context: &Context, on_screen: &[Name]) {
        self.ending = Ending::new(&report.errors, &report.warnings);
        if report.rows.is_empty() && !report.errors.is_empty() && self.report.is_some() {
            return;
        }
        let (flags, mut earlier) = (context.flags(), std::mem::take(&mut self.trends));
        for line in &mut report.overview.lines {
            for finding in &mut line.findings {
                audit::word(finding, &flags, &Overrides::default());
            }
            self.trends.extend(earlier.remove_entry(&line.key));
            // A survey takes too long for its counts to be set against those of two seconds later.
            if self.report.is_some() && !on_screen.contains(&line.key) {
                self.record(Instant::now(), line);
            }
        }
        self.report = Some(report);
    }

    fn accept_counts(&mut self, at: Instant, counted: Vec<Line>) {
        self.stale = None;
        for fresh in counted {
            self.record(at, &fresh);
            let mut lines = self
                .report
                .iter_mut()
                .flat_map(|report| &mut report.overview.lines);
            if let Some(line) = lines.find(|line| line.key == fresh.key) {
                (line.depth, line.dlqs, line.states) = (fresh.depth, fresh.dlqs, fresh.states);
            }
        }
    }
}

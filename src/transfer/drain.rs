//! Walks a queue oldest first, carrying out a planner's decisions page by page.

use anyhow::{Result, ensure};

use super::ahead::{Decoded, Decoder};
use super::mover::PageEnd;
use super::{Action, Decision, Hooks, Run};
use crate::model::{Entry, Name, Skip, StreamId};
use crate::policy::Policy;
use crate::queue::{Claims, Dlq, Reading};
use crate::store::{Extent, Scanner, Source, query};

/// How often in a row a page may shift, with nothing taken by anyone, before the run gives up.
const SHIFTS: u32 = 500;
/// A shorter page is of large entries or ends the queue, so reading ahead would only cost memory.
const READ_AHEAD_FROM: usize = 100;

pub(crate) trait Planner: Hooks {
    /// Called before a page is decided. `left_behind` counts the queued entries that will not be decided:
    /// those before the page, and reserved ones.
    fn begin_page(&mut self, _run: &mut Run, _left_behind: u64) -> Result<()> {
        Ok(())
    }

    /// `None` ends the walk. `claims` tells which of the DLQ's own groups have not finished the entry.
    /// `decoded` is the entry, if it was decoded ahead.
    fn decide(
        &mut self,
        run: &mut Run,
        entry: &Entry,
        decoded: Option<Decoded>,
        claims: &Claims,
    ) -> Result<Option<Decision>>;

    /// A chance to overturn decisions with what one query can tell about all of them.
    fn review(&mut self, _run: &mut Run, _decisions: &mut [Decision]) -> Result<()> {
        Ok(())
    }
}

/// Entries, with as many of the leading ones as were decoded ahead.
#[derive(Default)]
struct Page {
    entries: Vec<Entry>,
    decoded: Vec<Decoded>,
}

pub(crate) struct Drain<'a> {
    source: Source,
    scanner: Scanner,
    decoder: Option<Decoder<'a>>,
    has_groups: bool,
    /// Entries that have left the queue, or in a dry run would have.
    pub taken: u64,
    /// Some entries that were to be taken were gone by then, or no longer passed their guard.
    pub overtaken: bool,
    moved: u64,
    left_behind: u64,
}

impl<'a> Drain<'a> {
    pub(crate) fn new(dlq: &Dlq, scanner: Scanner) -> Self {
        Self {
            source: dlq.source(),
            scanner,
            decoder: None,
            has_groups: dlq.has_groups(),
            taken: 0,
            overtaken: false,
            moved: 0,
            left_behind: 0,
        }
    }

    pub(super) fn decoding_ahead(self, decoder: Decoder<'a>) -> Self {
        Self { decoder: Some(decoder), ..self }
    }

    /// Goes on until `quota` entries in all have moved, and says whether that many have.
    pub(crate) fn until(
        &mut self,
        run: &mut Run,
        planner: &mut impl Planner,
        quota: Option<u64>,
    ) -> Result<bool> {
        let (mut shifts, mut shortest, mut ahead) = (0, u64::MAX, Page::default());
        while quota.is_none_or(|quota| self.moved < quota) && !run.reader.stop().requested() {
            let Page { entries: mut page, decoded } = std::mem::take(&mut ahead);
            if page.is_empty() {
                page = self.scanner.peek(run.reader)?;
            } else {
                self.scanner.take_up(&mut page);
            }
            let room = quota.map(|quota| quota - self.moved);
            let (decisions, last) = self.plan(run, planner, &page, decoded, room)?;
            let examined = &page[..decisions.len()];
            let before = (run.report.count(|_| true), run.report.moved());
            let mut removed = vec![false; examined.len()];
            let goes_on = page.len() >= READ_AHEAD_FROM && examined.len() == page.len();
            let mut next = Page::default();
            let decoder = self.decoder.filter(|_| goes_on);
            if decoder.is_some() {
                next.entries = self.scanner.peek_past(run.reader, &page)?;
            }
            let mut write = || run.carry_out(&self.source, examined, &decisions, &mut removed, planner);
            let end = match decoder {
                Some(decoder) => decoder.during(&next.entries, &mut next.decoded, write),
                None => write(),
            };
            let taken = run.report.count(|_| true) - before.0;
            self.taken += taken;
            self.moved += run.report.moved() - before.1;
            match end? {
                PageEnd::Finished => {
                    self.scanner.pass(examined, |at| removed[at]);
                    let moves =
                        decisions.iter().filter(|decision| matches!(decision, Decision::Move(_))).count();
                    self.overtaken |= taken < moves as u64;
                    self.left_behind += (decisions.len() - if run.is_dry() { 0 } else { moves }) as u64;
                    (shortest, ahead) = (u64::MAX, next);
                    if last {
                        break;
                    }
                }
                PageEnd::Shifted => {
                    self.scanner.reread(taken);
                    let length = run.reader.ask(query::length(&self.source.key, self.source.container))?;
                    shifts = if taken == 0 && length >= shortest { shifts + 1 } else { 0 };
                    shortest = if shifts == 0 { length } else { shortest };
                    ensure!(
                        shifts < SHIFTS,
                        "{} keeps changing at its head faster than it can be read; pause whatever pushes or pops there, and run again",
                        self.source.key
                    );
                }
                PageEnd::Stopped => break,
            }
        }
        self.scanner.warning().into_iter().for_each(|warning| run.warn(warning));
        Ok(quota.is_some_and(|quota| self.moved >= quota))
    }

    /// Decisions for the leading entries of the page, and whether the walk ends with them.
    fn plan(
        &self,
        run: &mut Run,
        planner: &mut impl Planner,
        page: &[Entry],
        decoded: Vec<Decoded>,
        mut room: Option<u64>,
    ) -> Result<(Vec<Decision>, bool)> {
        let claims = if self.has_groups {
            Claims::read(run.reader, &self.source.key, page)?
        } else {
            Claims::default()
        };
        let first = page.first().and_then(Entry::stream_id).unwrap_or(StreamId::MAX);
        let reserved: Vec<_> = run.reserved(&self.source.key, first).collect();
        planner.begin_page(run, self.left_behind + reserved.len() as u64)?;
        let mut decisions = Vec::with_capacity(page.len());
        let mut last = page.is_empty();
        let mut decoded = decoded.into_iter();
        for entry in page {
            if room == Some(0) {
                break;
            }
            let decoded = decoded.next();
            if entry.stream_id().is_some_and(|id| reserved.contains(&id)) {
                decisions.push(Decision::Pass);
                continue;
            }
            let Some(decision) = planner.decide(run, entry, decoded, &claims)? else {
                last = true;
                break;
            };
            if matches!(&decision, Decision::Move(step) if step.action != Action::Deduplicated) {
                room = room.map(|room| room - 1);
            }
            decisions.push(decision);
        }
        planner.review(run, &mut decisions)?;
        Ok((decisions, last))
    }
}

impl Run<'_> {
    /// Opens the DLQ that a command works on. `agreed` is what it held when its plan was shown:
    /// the run ends there.
    pub(super) fn open_dlq(
        &mut self,
        key: &Name,
        reading: &Reading,
        policy: &Policy,
        agreed: Option<Extent>,
    ) -> Result<Dlq> {
        self.resume(key)?;
        let mut dlq = Dlq::open(self.reader, key, reading, policy)?;
        dlq.missing_warning().into_iter().for_each(|warning| self.warn(warning));
        if let Some(agreed) = agreed {
            dlq.extent.length = dlq.extent.length.min(agreed.length);
            dlq.extent.end = dlq.extent.end.min(agreed.end);
        }
        self.report.extent = Some(dlq.extent);
        self.observer.expect(dlq.extent.length);
        Ok(dlq)
    }

    /// Reports what the DLQ holds now, or would hold.
    pub(super) fn count_remaining(&mut self, dlq: &Dlq, drain: &Drain) {
        let reserved = self.reserved(&dlq.key, StreamId::MIN).count() as u64;
        self.report.remaining = match self.is_dry() {
            true => Some(dlq.extent.length.saturating_sub(drain.taken + reserved)),
            false => self.reader.ask(query::length(&dlq.key, dlq.extent.container)).ok(),
        };
    }
}

/// The reason to leave an entry that one of the DLQ's own groups has not finished.
pub(super) fn unread(entry: &Entry, claims: &Claims) -> Option<Skip> {
    let (group, _) = claims.on(entry).next()?;
    Some(Skip::new(
        "unread",
        format!("the DLQ's own consumer group {group} has not finished it; --take-unread takes it anyway"),
    ))
}

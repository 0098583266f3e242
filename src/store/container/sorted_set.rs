//! Sorted sets. Members are ordered by score and then by their bytes, so those two mark a place
//! whatever other clients add or remove.
//!
//! Every rank here counts from the oldest end, which is the right if the highest score is the oldest.

use std::cmp::Ordering;
use std::collections::HashSet;

use xxhash_rust::xxh3::xxh3_64;

use super::{Container, Cursor, Extent, LONGEST_ANCHOR, Span, Traits};
use crate::limits::COMPARED_ENTRIES;
use crate::model::{
    Body, ContainerKind, End, Entry, Fault, Job, KeyGlob, Locator, Name, RedisCommand,
};
use crate::store::connection::Resend;
use crate::store::query::{self, Query};
use crate::store::{Reader, Result, reply};

pub(super) struct SortedSet;

impl Container for SortedSet {
    fn traits(&self) -> Traits {
        Traits {
            vanishes_when_empty: true,
            has_groups: false,
            has_fixed_places: false,
            length_command: "ZCARD",
            take: "member",
            // A member that the first script took is gone, or has another score if it died again.
            resend: Resend::Safe,
            lua: include_str!("sorted_set.lua"),
        }
    }

    fn extent(&self, reader: &Reader, key: &Name, oldest: End) -> Result<Extent> {
        let length = reader.ask(query::length(key, ContainerKind::SortedSet))?;
        let newest = reader.ask(members(key, oldest, -1, -1))?.pop();
        Ok(Extent {
            length,
            oldest,
            top: newest.map_or(f64::NEG_INFINITY, |job| age_order(oldest, job.score())),
            ..Extent::empty(ContainerKind::SortedSet)
        })
    }

    fn cursor(&self, key: &Name, extent: Extent, span: Span) -> Box<dyn Cursor> {
        // The top score ends a scan. The count is for the jobs of others that arrive below it.
        let (rank, left) = match span {
            Span::All | Span::Ids(_) | Span::After(_) => (0, extent.length.saturating_mul(2)),
            Span::Oldest(count) => (0, count),
            Span::Recent { count, .. } => (extent.length.saturating_sub(count), count),
        };
        let ids = match span {
            Span::Ids(ids) => ids.to_vec(),
            _ => Vec::new(),
        };
        Box::new(Place {
            ids,
            key: key.clone(),
            oldest: extent.oldest,
            top: extent.top,
            rank,
            left,
            last: None,
            taken: HashSet::new(),
            gone: 0,
            gave_up: false,
        })
    }

    fn peek_command(&self, key: &Name) -> RedisCommand {
        RedisCommand::new("ZRANGE")
            .arg(key)
            .args(["-10", "-1", "WITHSCORES"])
    }
}

/// The score, turned so that a newer member has a higher one.
fn age_order(oldest: End, score: f64) -> f64 {
    if oldest == End::Left { score } else { -score }
}

fn members(key: &Name, oldest: End, first: i64, last: i64) -> Query<Vec<Job>> {
    let verb = if oldest == End::Left {
        "ZRANGE"
    } else {
        "ZREVRANGE"
    };
    Query::on(verb, key, (first, last, "WITHSCORES"), |value| {
        let (mut flat, mut jobs) = (reply::array(value)?.into_iter(), Vec::new());
        while let (Some(member), Some(score)) = (flat.next(), flat.next()) {
            jobs.push(Job {
                member: reply::bytes(member)?,
                score: reply::text(score)?,
                parts: Vec::new(),
            });
        }
        Some(jobs)
    })
    .holding(key, last.abs_diff(first) + 1)
}

/// The answer is `None` if the set does not hold the member.
pub(crate) fn score(key: &Name, member: &[u8]) -> Query<Option<String>> {
    Query::on("ZSCORE", key, member, |value| Some(reply::text(value)))
}

/// Visits the members that hold this text. The server does the searching, so little is sent.
pub(crate) fn each_holding(
    reader: &Reader,
    key: &Name,
    text: &[u8],
    mut visit: impl FnMut(&[u8]),
) -> Result<()> {
    let pattern = [b"*", KeyGlob::escaped(text).as_bytes(), b"*"].concat();
    let mut cursor = Some("0".to_owned());
    while let Some(from) = cursor.filter(|_| !reader.is_cancelled()) {
        let args = (from, "MATCH", &pattern, "COUNT", 1_000);
        let (next, flat) = reader.ask(Query::on("ZSCAN", key, args, reply::step))?;
        for member in flat.iter().step_by(2) {
            visit(member);
        }
        cursor = next;
    }
    Ok(())
}

/// Takes out of the page, and returns, the jobs that the set no longer holds with the same score.
/// Jobs without parts were read in one command, and need no such check.
pub(super) fn take_out_departed(
    reader: &Reader,
    key: &Name,
    page: &mut Vec<Entry>,
) -> Result<Vec<Entry>> {
    let jobs = || page.iter().filter_map(|entry| entry.body.job());
    if jobs().all(|job| job.parts.is_empty()) {
        return Ok(Vec::new());
    }
    let members = Vec::from_iter(jobs().map(|job| &job.member[..]));
    let all = Query::on("ZMSCORE", key, members, |value| {
        reply::each(value, |score| Some(reply::text(score)))
    });
    let scores = match reader.ask(all) {
        Ok(scores) => scores.into_iter().map(Ok).collect(),
        Err(error) if error.fault() == Fault::Denied => {
            reader.ask_all(jobs().map(|job| score(key, &job.member)))
        }
        Err(error) => return Err(error),
    };
    let mut departed = Vec::new();
    for (entry, score) in std::mem::take(page).into_iter().zip(scores) {
        let is_held = match score {
            // An auditor needs no right to `ZSCORE`, and takes the page as it was read.
            Err(error) if error.fault() == Fault::Denied => true,
            score => score?.as_ref() == entry.body.job().map(|job| &job.score),
        };
        if is_held {
            page.push(entry);
        } else {
            departed.push(entry);
        }
    }
    Ok(departed)
}

/// How many reads one page may take, while other clients shift the ranks or jobs die again.
const SEARCHES: usize = 10_000;

struct Place {
    key: Name,
    /// If there are any, these members are looked up instead of the set being read through.
    ids: Vec<String>,
    oldest: End,
    top: f64,
    /// Where the next member is expected. Reading by rank stays quick among any number of tied scores.
    rank: u64,
    left: u64,
    /// The score and the bytes of the latest member that was passed.
    last: Option<(f64, Vec<u8>)>,
    /// Hashes of the members that have left. One that dies again may land below the top score.
    taken: HashSet<u64>,
    /// How many members of the latest page have left, and so lowered the ranks of those behind it.
    gone: u64,
    gave_up: bool,
}

impl Place {
    /// The order in which the two are read.
    fn order(&self, job: &Job, score: f64, member: &[u8]) -> Ordering {
        let rising = (job.score(), &job.member[..])
            .partial_cmp(&(score, member))
            .unwrap_or(Ordering::Equal);
        if self.oldest == End::Left {
            rising
        } else {
            rising.reverse()
        }
    }

    fn is_ahead(&self, job: &Job) -> bool {
        self.last
            .as_ref()
            .is_none_or(|(score, member)| self.order(job, *score, member).is_gt())
    }

    /// Whether it is newer than any member was when the scan began.
    fn is_late(&self, job: &Job) -> bool {
        age_order(self.oldest, job.score()) > self.top
    }

    /// The next of the members that were named. The result is `None` if only a scan can find them,
    /// because an id may be a hash of its member.
    fn look_up(&self, reader: &Reader, count: usize) -> Result<Option<Vec<Entry>>> {
        let scores = reader.ask_all(self.ids.iter().map(|id| score(&self.key, id.as_bytes())));
        let mut jobs = Vec::new();
        for (id, score) in self.ids.iter().zip(scores) {
            let member = id.clone().into_bytes();
            match score {
                _ if self.taken.contains(&xxh3_64(&member)) => {}
                Ok(Some(score)) => jobs.push(Job {
                    member,
                    score,
                    parts: Vec::new(),
                }),
                Ok(None) if Entry::may_be_hash(id) && self.last.is_none() => return Ok(None),
                Ok(None) => {}
                Err(error) if error.fault() == Fault::Denied => return Ok(None),
                Err(error) => return Err(error),
            }
        }
        jobs.retain(|job| self.is_ahead(job) && !self.is_late(job));
        jobs.sort_by(|a, b| self.order(a, b.score(), &b.member));
        jobs.dedup();
        jobs.truncate(count);
        let entry = |job: Job| Entry::loose(Body::Job(job.into()));
        Ok(Some(jobs.into_iter().map(entry).collect()))
    }
}

impl Cursor for Place {
    fn read(&mut self, reader: &Reader, count: usize) -> Result<Vec<Entry>> {
        if !self.ids.is_empty() {
            match self.look_up(reader, count)? {
                Some(page) => return Ok(page),
                None => self.ids.clear(),
            }
        }
        let (count, mut step) = (self.left.min(count as u64), count as u64);
        // The member before the place proves that none was missed. A long one is not read again,
        // since that would double the reply. Its score shows where the place is now.
        let mut has_anchor = self.last.is_some();
        if let Some((score, member)) = &self.last
            && member.len() > LONGEST_ANCHOR
        {
            let up_to_it = reader.ask(match self.oldest {
                End::Left => query::scored_up_to(&self.key, *score),
                End::Right => query::scored_within(&self.key, *score, f64::INFINITY),
            })?;
            (self.rank, has_anchor) = (self.rank.min(up_to_it), false);
        }
        for _ in 0..SEARCHES {
            if count == 0 {
                return Ok(Vec::new());
            }
            let is_anchored = has_anchor && self.rank > 0;
            let first = self.rank - u64::from(is_anchored);
            let jobs = reader.ask(members(
                &self.key,
                self.oldest,
                first as i64,
                (self.rank + count - 1) as i64,
            ))?;
            if is_anchored && jobs.first().is_none_or(|job| self.is_ahead(job)) {
                self.rank = self.rank.saturating_sub(step);
                step = step.saturating_mul(2);
                continue;
            }
            let end = first + jobs.len() as u64;
            let mut is_over = end < self.rank + count;
            let mut page = Vec::new();
            for (rank, job) in (first..).zip(jobs) {
                is_over |= self.is_late(&job);
                if self.is_late(&job) || !self.is_ahead(&job) {
                    continue;
                }
                if !self.taken.contains(&xxh3_64(&job.member)) {
                    page.push(Entry {
                        locator: Locator::Index(rank),
                        body: Body::Job(job.into()),
                    });
                } else if page.is_empty() {
                    self.last = Some((job.score(), job.member));
                }
            }
            if is_over || !page.is_empty() {
                return Ok(page);
            }
            self.rank = end;
        }
        self.gave_up = true;
        Ok(Vec::new())
    }

    fn read_past(&mut self, reader: &Reader, count: usize, page: &[Entry]) -> Result<Vec<Entry>> {
        let here = (self.rank, self.left, self.last.clone());
        self.pass(page, &|_| false);
        let next = self.read(reader, count);
        (self.rank, self.left, self.last) = here;
        next
    }

    fn catch_up(&self, page: &mut [Entry]) {
        for entry in page {
            if let Locator::Index(rank) = &mut entry.locator {
                *rank = rank.saturating_sub(self.gone);
            }
        }
    }

    fn pass(&mut self, examined: &[Entry], removed: &dyn Fn(usize) -> bool) {
        self.gone = 0;
        for (at, entry) in examined.iter().enumerate() {
            let Locator::Index(rank) = &entry.locator else {
                continue;
            };
            if removed(at) {
                self.gone += 1;
                self.forget(&[entry]);
            }
            self.rank = (rank + 1).saturating_sub(self.gone);
        }
        if let Some(job) = examined.last().and_then(|entry| entry.body.job()) {
            self.last = Some((job.score(), job.member.clone()));
        }
        self.left = self.left.saturating_sub(examined.len() as u64);
    }

    fn forget(&mut self, taken: &[&Entry]) {
        for job in taken.iter().filter_map(|entry| entry.body.job()) {
            if self.taken.len() < COMPARED_ENTRIES as usize {
                self.taken.insert(xxh3_64(&job.member));
            }
        }
    }

    fn lost_place(&self) -> bool {
        self.gave_up
    }
}

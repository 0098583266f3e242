//! Reads the other keys that make up the jobs of a dead set.

use redis::Value;

use crate::model::{Fault, Job, Name, Part, Purpose, Row, Shape};
use crate::store::budget::LARGE_ENTRY;
use crate::store::query::{self, NO_ARGS, Query};
use crate::store::{Reader, Result, reply};
use crate::time;

/// A page ends before the job that would make its parts larger than this.
const PAGE_BYTES: usize = 4 << 20;

/// From so many keys on, one question about all is worth a round trip.
const MANY_KEYS: usize = 50;

/// Names the parts of a job, given those that have been read so far.
pub(crate) type Layout = Box<dyn Fn(&Job) -> Vec<Part> + Send>;

pub(crate) struct Parts {
    pub layout: Layout,
    pub purpose: Purpose,
}

impl Parts {
    /// The parts that are still to be read, each with the position of its job.
    fn unread(&self, jobs: &[&mut Job]) -> Vec<(usize, Part)> {
        let mut unread = Vec::new();
        for (at, job) in jobs.iter().enumerate() {
            for part in (self.layout)(job) {
                if part.needed_for <= self.purpose
                    && !job.parts.iter().any(|known| known.role == part.role)
                {
                    unread.push((at, part));
                }
            }
        }
        unread
    }

    /// Completes the leading jobs, as many as fit in a page, and returns how many those are.
    pub(crate) fn read(&self, reader: &Reader, jobs: &mut [&mut Job]) -> Result<usize> {
        let mut wanted = self.unread(jobs);
        let sizes = sizes(reader, jobs, &wanted);
        let (mut count, mut bytes) = (jobs.len(), 0usize);
        for ((at, _), size) in wanted.iter().zip(&sizes) {
            bytes = bytes.saturating_add(size.unwrap_or(LARGE_ENTRY));
            if bytes > PAGE_BYTES && *at > 0 {
                count = *at;
                break;
            }
        }
        let jobs = &mut jobs[..count];
        wanted.retain(|(at, _)| *at < count);
        fill_in(reader, jobs, wanted, &sizes)?;
        if self.purpose == Purpose::Show {
            return Ok(count);
        }
        // What has been read may name further parts, which are locks and hold no more than an id.
        let locks = self.unread(jobs);
        let sizes = vec![Some(0); locks.len()];
        fill_in(reader, jobs, locks, &sizes)?;
        if self.purpose == Purpose::Archive {
            let parts = jobs.iter_mut().flat_map(|job| &mut job.parts);
            let parts: Vec<_> = parts
                .filter(|part| {
                    !part.rows.is_empty() && !matches!(part.shape, Shape::Field | Shape::Presence)
                })
                .collect();
            let (lives, now) = (
                reader.ask_all(parts.iter().map(|part| time_to_live(part))),
                time::now(),
            );
            for (part, life) in parts.into_iter().zip(lives) {
                part.expires_at = life?.map(|life| now.saturating_add(life));
            }
        }
        Ok(count)
    }
}

/// The size of each part, unless the server would not say.
fn sizes(reader: &Reader, jobs: &[&mut Job], parts: &[(usize, Part)]) -> Vec<Option<usize>> {
    let mut gauges = Vec::new();
    for (at, part) in parts {
        gauges.push(match part.shape {
            Shape::Lock | Shape::Presence => None,
            Shape::Field => Some(query::field_size(&part.key, &jobs[*at].member)),
            Shape::Record => Some(
                Query::on("STRLEN", &part.key, NO_ARGS, |value| {
                    Some(reply::size(value))
                })
                .about_a_record(),
            ),
            _ => Some(query::footprint(&part.key, query::QUICK_LOOK)),
        });
    }
    let is_gauged: Vec<_> = gauges.iter().map(Option::is_some).collect();
    let mut answers = reader.ask_all(gauges.into_iter().flatten()).into_iter();
    let size = |is_gauged| {
        if is_gauged {
            answers.next()?.ok()
        } else {
            Some(0)
        }
    };
    is_gauged.into_iter().map(size).collect()
}

/// Whether one question shows that no [`Shape::Presence`] is there, as is usual. Far away it would cost
/// more time than it saves. If the server refuses it, each key is asked about.
fn none_is_present(reader: &Reader, parts: &[(usize, Part)]) -> bool {
    let keys = parts
        .iter()
        .filter(|(_, part)| part.shape == Shape::Presence)
        .map(|(_, part)| &part.key);
    match &Vec::from_iter(keys)[..] {
        [first, rest @ ..] if rest.len() >= MANY_KEYS && !reader.is_far() => {
            let rest = Vec::from_iter(rest.iter().map(|key| key.as_bytes()));
            reader.ask(Query::on("EXISTS", first, rest, reply::count)) == Ok(0)
        }
        _ => false,
    }
}

fn fill_in(
    reader: &Reader,
    jobs: &mut [&mut Job],
    parts: Vec<(usize, Part)>,
    sizes: &[Option<usize>],
) -> Result<()> {
    let are_absent = none_is_present(reader, &parts);
    let is_settled = |part: &Part| are_absent && part.shape == Shape::Presence;
    let mut queries = Vec::new();
    for ((at, part), size) in parts
        .iter()
        .zip(sizes)
        .filter(|((_, part), _)| !is_settled(part))
    {
        let query = rows(&part.key, part.shape, &jobs[*at].member);
        queries.push(query.weighing(size.unwrap_or(LARGE_ENTRY)));
    }
    let mut answers = reader.ask_all(queries).into_iter();
    for (at, part) in parts {
        let answer = if is_settled(&part) {
            None
        } else {
            answers.next()
        };
        let rows = match answer {
            None => Vec::new(),
            Some(Err(error)) if error.fault() == Fault::WrongType => Vec::new(),
            Some(rows) => rows?,
        };
        jobs[at].parts.push(Part { rows, ..part });
    }
    Ok(())
}

fn singles(value: Value) -> Option<Vec<Row>> {
    reply::each(value, |item| Some(vec![reply::bytes(item)?]))
}

fn single(value: Value) -> Option<Vec<Row>> {
    Some(Vec::from_iter(reply::bytes(value).map(|bytes| vec![bytes])))
}

fn pairs(value: Value) -> Option<Vec<Row>> {
    let mut flat = reply::array(value)?.into_iter();
    let mut rows = Vec::with_capacity(flat.len() / 2);
    while let (Some(name), Some(value)) = (flat.next(), flat.next()) {
        rows.push(vec![reply::bytes(name)?, reply::bytes(value)?]);
    }
    Some(rows)
}

fn entries(value: Value) -> Option<Vec<Row>> {
    reply::each(value, |entry| {
        let [id, fields] = reply::tuple(entry)?;
        Some([vec![reply::bytes(id)?], reply::each(fields, reply::bytes)?].concat())
    })
}

/// `member` names the field of a part in a shared hash.
pub(crate) fn rows(key: &Name, shape: Shape, member: &[u8]) -> Query<Vec<Row>> {
    match shape {
        Shape::Hash => Query::on("HGETALL", key, NO_ARGS, pairs),
        Shape::Field => Query::on("HGET", key, member, single),
        Shape::List => Query::on("LRANGE", key, (0, -1), singles),
        Shape::Set => Query::on("SMEMBERS", key, NO_ARGS, singles),
        Shape::Stream => Query::on("XRANGE", key, ("-", "+"), entries),
        Shape::Lock => Query::on("GET", key, NO_ARGS, single),
        Shape::Record => Query::on("GET", key, NO_ARGS, single).about_a_record(),
        Shape::Presence => Query::on("TYPE", key, NO_ARGS, |value| {
            Some(Vec::from_iter(
                (reply::text(value)? != "none").then(Row::new),
            ))
        }),
    }
}

fn time_to_live(part: &Part) -> Query<Option<i64>> {
    let query = Query::on("PTTL", &part.key, NO_ARGS, |value| {
        Some(reply::integer(value).filter(|&ms| ms >= 0))
    });
    if part.shape == Shape::Record {
        query.about_a_record()
    } else {
        query
    }
}

pub(super) fn hash_length(key: &Name) -> Query<u64> {
    Query::on("HLEN", key, NO_ARGS, reply::count)
}

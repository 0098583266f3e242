//! Reads the other keys that make up the jobs of a dead set.

use redis::{Value, cmd};

use crate::model::{Fault, Job, Name, Part, Purpose, Row, Shape};
use crate::store::query::Query;
use crate::store::{Reader, Result, reply};
use crate::time;

/// A first look at a job may name further parts, such as a lock, which a second look reads.
const LOOKS: usize = 2;

/// Names the parts of a job, given those that have been read so far.
pub(crate) type Layout = Box<dyn Fn(&Job) -> Vec<Part> + Send>;

pub(crate) struct Parts {
    pub layout: Layout,
    pub purpose: Purpose,
}

impl Parts {
    pub(crate) fn read(&self, reader: &Reader, jobs: &mut [&mut Job]) -> Result<()> {
        for _ in 0..LOOKS {
            let mut wanted = Vec::new();
            for (at, job) in jobs.iter().enumerate() {
                for part in (self.layout)(job) {
                    if part.needed_for <= self.purpose
                        && !job.parts.iter().any(|known| known.role == part.role)
                    {
                        wanted.push((at, part));
                    }
                }
            }
            let answers = reader.ask_all(
                wanted
                    .iter()
                    .map(|(at, part)| rows(&part.key, part.shape, &jobs[*at].member)),
            );
            for ((at, part), rows) in wanted.into_iter().zip(answers) {
                let rows = match rows {
                    Err(error) if error.fault() == Fault::WrongType => Vec::new(),
                    rows => rows?,
                };
                jobs[at].parts.push(Part { rows, ..part });
            }
        }
        if self.purpose == Purpose::Archive {
            let parts = jobs.iter_mut().flat_map(|job| &mut job.parts);
            let parts: Vec<_> = parts
                .filter(|part| {
                    !part.rows.is_empty() && !matches!(part.shape, Shape::Field | Shape::Presence)
                })
                .collect();
            let (lives, now) = (
                reader.ask_all(parts.iter().map(|part| time_to_live(&part.key))),
                time::now(),
            );
            for (part, life) in parts.into_iter().zip(lives) {
                part.expires_at = life?.map(|life| now.saturating_add(life));
            }
        }
        Ok(())
    }
}

fn singles(value: Value) -> Option<Vec<Row>> {
    reply::each(value, |item| Some(vec![reply::bytes(item)?]))
}

fn single(value: Value) -> Option<Vec<Row>> {
    Some(Vec::from_iter(reply::bytes(value).map(|bytes| vec![bytes])))
}

fn pairs(value: Value) -> Option<Vec<Row>> {
    let (mut flat, mut rows) = (reply::array(value)?.into_iter(), Vec::new());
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
    let on_key = |verb: &str| cmd(verb).arg(key.as_bytes()).take();
    match shape {
        Shape::Hash => Query::on(key, &mut on_key("HGETALL"), pairs),
        Shape::Field => Query::on(key, on_key("HGET").arg(member), single),
        Shape::List => Query::on(key, on_key("LRANGE").arg(0).arg(-1), singles),
        Shape::Set => Query::on(key, &mut on_key("SMEMBERS"), singles),
        Shape::Stream => Query::on(key, on_key("XRANGE").arg("-").arg("+"), entries),
        Shape::Lock => Query::on(key, &mut on_key("GET"), single),
        Shape::Presence => Query::on(key, &mut on_key("TYPE"), |value| {
            Some(Vec::from_iter(
                (reply::text(value)? != "none").then(Row::new),
            ))
        }),
    }
}

fn time_to_live(key: &Name) -> Query<Option<i64>> {
    Query::on(key, cmd("PTTL").arg(key.as_bytes()), |value| {
        Some(reply::integer(value).filter(|&ms| ms >= 0))
    })
}

/// One step through a hash: the next cursor, and some of its fields with their values.
pub(crate) fn scan_hash(key: &Name, cursor: &str) -> Query<(String, Vec<Row>)> {
    Query::on(
        key,
        cmd("HSCAN")
            .arg(key.as_bytes())
            .arg(cursor)
            .arg("COUNT")
            .arg(100),
        |value| {
            let [cursor, flat] = reply::tuple(value)?;
            Some((reply::text(cursor)?, pairs(flat)?))
        },
    )
}

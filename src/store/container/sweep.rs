//! A cursor for records that have no order of their own, and so are read as the server hands them out.

use std::collections::VecDeque;

use super::Cursor;
use crate::model::{Body, Entry, Job, Name, Part, Purpose, Shape};
use crate::store::query::Query;
use crate::store::{Reader, Result, reply};

/// Reads about so many more entries, of which there may be none just now. It gives `None` at the end.
type Step = Box<dyn FnMut(&Reader, usize) -> Result<Option<Vec<Entry>>> + Send>;

/// It may give a record twice if other clients change the key meanwhile.
pub(super) struct Sweep {
    step: Step,
    unpassed: VecDeque<Entry>,
}

impl Sweep {
    pub(super) fn new(
        step: impl FnMut(&Reader, usize) -> Result<Option<Vec<Entry>>> + Send + 'static,
    ) -> Self {
        Self {
            step: Box::new(step),
            unpassed: VecDeque::new(),
        }
    }

    /// Each field of the hash is the id of a job, and its value is the job's part `body`.
    pub(super) fn of_hash(key: &Name) -> Self {
        let (key, mut cursor) = (key.clone(), Some("0".to_owned()));
        Self::new(move |reader, count| {
            let Some(from) = cursor.take() else {
                return Ok(None);
            };
            let (next, flat) = reader.ask(Query::on(
                "HSCAN",
                &key,
                (from, "COUNT", count),
                reply::step,
            ))?;
            cursor = next;
            let (mut flat, mut entries) = (flat.into_iter(), Vec::new());
            while let (Some(member), Some(value)) = (flat.next(), flat.next()) {
                let mut body = Part::new("body", key.clone(), Shape::Field, Purpose::Show);
                body.rows.push(vec![value]);
                let job = Job {
                    member,
                    score: "0".into(),
                    parts: vec![body],
                };
                entries.push(Entry::loose(Body::Job(job.into())));
            }
            Ok(Some(entries))
        })
    }
}

impl Cursor for Sweep {
    fn read(&mut self, reader: &Reader, count: usize) -> Result<Vec<Entry>> {
        while self.unpassed.is_empty()
            && !reader.is_cancelled()
            && let Some(entries) = (self.step)(reader, count)?
        {
            self.unpassed.extend(entries);
        }
        Ok(self.unpassed.iter().take(count).cloned().collect())
    }

    fn read_past(&mut self, _: &Reader, _: usize, _: &[Entry]) -> Result<Vec<Entry>> {
        Ok(Vec::new())
    }

    fn pass(&mut self, examined: &[Entry], _: &dyn Fn(usize) -> bool) {
        self.unpassed
            .drain(..examined.len().min(self.unpassed.len()));
    }
}

//! A cursor for jobs that are spread over keys, or are only some of a key's entries.

use std::collections::VecDeque;

use super::location::Nest;
use super::{Cursor, Extent, RecordScan, Scanner, Span};
use crate::model::{
    Body, ContainerKind, Entry, Fault, Job, Name, Part, Purpose, Shape, State, StreamId,
};

use crate::store::query::{self, Query};
use crate::store::{Claims, Reader, Result, Stream, Unfinished, reply};

/// The type of a key in a [`Nest`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Holder {
    List,
    SortedSet,
    Set,
    String,
}

/// A job that is known by these bytes alone. The member of the index that led to it is its
/// score, if that is a number.
pub(super) fn nested(member: Vec<u8>, score: &[u8]) -> Entry {
    let is_number = !score.is_empty() && score.iter().all(u8::is_ascii_digit);
    let score = String::from_utf8_lossy(if is_number { score } else { b"0" }).into_owned();
    Entry::loose(Body::Job(Box::new(Job {
        member,
        score,
        parts: Vec::new(),
    })))
}

/// A field of a hash is the id of a job, and its value is the job's part `body`.
fn field(hash: &Name, member: Vec<u8>, value: Vec<u8>) -> Entry {
    let mut body = Part::new("body", hash.clone(), Shape::Field, Purpose::Show);
    body.rows.push(vec![value]);
    Entry::loose(Body::Job(Box::new(Job {
        member,
        score: "0".into(),
        parts: vec![body],
    })))
}

fn element(bytes: Vec<u8>) -> Entry {
    Entry::loose(Body::Element(bytes))
}

/// The strings that these keys still hold.
fn strings(reader: &Reader, keys: impl Iterator<Item = Name>) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for value in reader.ask_all(keys.map(|key| query::string(&key).holding(&key, 1))) {
        match value {
            Err(error) if error.fault() == Fault::WrongType => {}
            value => entries.extend(value?.map(element)),
        }
    }
    Ok(entries)
}

/// Reads about so many more entries, of which there may be none just now. It gives `None` at the end.
type Step = Box<dyn FnMut(&Reader, usize) -> Result<Option<Vec<Entry>>> + Send>;

/// It may give a record twice if other clients change the key meanwhile.
pub(super) struct Sweep {
    step: Step,
    unpassed: VecDeque<Entry>,
}

impl Sweep {
    fn new(
        step: impl FnMut(&Reader, usize) -> Result<Option<Vec<Entry>>> + Send + 'static,
    ) -> Self {
        Self {
            step: Box::new(step),
            unpassed: VecDeque::new(),
        }
    }

    /// `verb` is `HSCAN` or `SSCAN`, and `entries` makes sense of the strings of each step.
    fn scanning(
        verb: &'static str,
        key: &Name,
        entries: fn(&Name, Vec<Vec<u8>>) -> Vec<Entry>,
    ) -> Self {
        let (key, mut cursor) = (key.clone(), Some("0".to_owned()));
        Self::new(move |reader, count| {
            let Some(from) = cursor.take() else {
                return Ok(None);
            };
            let step = Query::on(verb, &key, (from, "COUNT", count), reply::step);
            let (next, found) = reader.ask(step.holding(&key, count as u64))?;
            cursor = next;
            Ok(Some(entries(&key, found)))
        })
    }

    pub(super) fn of_hash(key: &Name) -> Self {
        Self::scanning("HSCAN", key, |hash, flat| {
            let (mut flat, mut entries) = (flat.into_iter(), Vec::new());
            while let (Some(member), Some(value)) = (flat.next(), flat.next()) {
                entries.push(field(hash, member, value));
            }
            entries
        })
    }

    fn of_key(key: Name, holder: Holder) -> Self {
        let kind = match holder {
            Holder::List => ContainerKind::List,
            Holder::SortedSet => ContainerKind::SortedSet,
            Holder::Set => {
                return Self::scanning("SSCAN", &key, |_, found| {
                    found.into_iter().map(element).collect()
                });
            }
            Holder::String => {
                let mut key = Some(key);
                return Self::new(move |reader, _| {
                    key.take()
                        .map(|key| strings(reader, [key].into_iter()))
                        .transpose()
                });
            }
        };
        let mut scanner = None;
        Self::new(move |reader, _| match &mut scanner {
            Some(scanner) => Scanner::page_unless_stopped(scanner, reader),
            None => {
                scanner = Some(Scanner::new(
                    &key,
                    Extent::read(reader, &key, kind)?,
                    Span::All,
                ));
                Ok(Some(Vec::new()))
            }
        })
    }

    /// Reads the key of each member of the index in turn.
    pub(super) fn of_nest(key: &Name, nest: Nest) -> Self {
        let (mut index, mut members) = (Self::of_key(key.clone(), nest.index), VecDeque::new());
        let mut current: Option<(Self, Entry)> = None;
        Self::new(move |reader, count| {
            if let Some((inner, member)) = &mut current
                && let Some(page) = (inner.step)(reader, count)?
            {
                let job =
                    |entry: &Entry| nested(entry.body.stored().to_vec(), member.body.stored());
                return Ok(Some(page.iter().map(job).collect()));
            }
            if members.is_empty() {
                let Some(more) = (index.step)(reader, count)? else {
                    return Ok(None);
                };
                members.extend(more);
            }
            current = members.pop_front().map(|member| {
                (
                    Self::of_key(nest.key(member.body.stored()), nest.each),
                    member,
                )
            });
            Ok(Some(Vec::new()))
        })
    }

    pub(super) fn of_pattern(pattern: &Name) -> Self {
        let mut scan = RecordScan::new(pattern);
        Self::new(move |reader, _| scan.step(reader))
    }

    pub(super) fn of_unfinished(key: &Name, after: StreamId, extent: Extent) -> Self {
        let mut walk = Unfinished::after(key, after, extent);
        Self::new(move |reader, _| Ok(walk.next_page(reader)?.map(|(page, _)| page)))
    }

    /// See [`Storage::Entries`](super::Storage::Entries). Without groups, every entry is waiting.
    pub(super) fn of_state(key: &Name, extent: Extent, state: State, exclusive: bool) -> Self {
        let (key, mut walk) = (key.clone(), None::<Self>);
        Self::new(move |reader, count| {
            let Some(walk) = &mut walk else {
                walk = Stream::read(reader, &key)?.map(|stream| Self::over(&stream, extent, state));
                return Ok(walk.as_ref().map(|_| Vec::new()));
            };
            let Some(mut page) = (walk.step)(reader, count)? else {
                return Ok(None);
            };
            let claims = Claims::read(reader, &key, &page)?;
            page.retain(|entry| {
                let has = |is_held| claims.on(entry).any(|(_, row)| row.is_some() == is_held);
                match state {
                    _ if claims.group_count() == 0 => state == State::Waiting,
                    State::Waiting => has(false) && !(exclusive && has(true)),
                    State::Active => has(true),
                    _ => !claims.is_unfinished(entry),
                }
            });
            Ok(Some(page))
        })
    }

    /// As little of the stream as can hold its entries in this state.
    fn over(stream: &Stream, extent: Extent, state: State) -> Self {
        let cursors = || stream.groups.iter().map(|group| group.cursor);
        let up_to = |end: Option<StreamId>| Extent {
            end: end.unwrap_or_default().min(extent.end),
            ..extent
        };
        let scanner = match state {
            State::Active => {
                return Self::of_unfinished(&stream.key, StreamId::MIN, up_to(cursors().max()));
            }
            State::Waiting => {
                Scanner::new(&stream.key, extent, Span::After(up_to(cursors().min())))
            }
            _ => Scanner::new(&stream.key, up_to(cursors().min()), Span::All),
        };
        let mut scanner = scanner.beside(&stream.groups);
        Self::new(move |reader, _| scanner.page_unless_stopped(reader))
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

//! Compares a message with those that a queue holds, by the names in them.

use std::collections::BTreeSet;

use super::roles::marks_a_dead_letter;
use super::vocabulary::{counts_tries, may_count_tries};
use crate::framework::{self, Decoded, Edits};
use crate::json::Object;
use crate::model::{Body, ContainerKind, DeadLetter, Fault, Name, Reshape, StreamId, Tolerate};
use crate::store::{self, Extent, Reader, Scanner, Span, Stream, stream};

/// How many messages are read from each part of a queue.
const SAMPLE: u64 = 20;
/// How many members of an object are tried as the wrapped message.
const MEMBERS_TRIED: usize = 32;
/// How many names of one object are weighed as fields of its own.
const NAMES_LEARNT: usize = 200;
/// A message fits if it has this share of the names in one of the queue's.
const FITS: f64 = 0.75;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Fit {
    AsItIs,
    Reshaped(Reshape),
    /// It has no name in common with any of the queue's messages, and nothing inside it fits.
    Foreign,
    /// Nothing speaks clearly for or against it.
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Shape {
    /// The fields of a stream entry, or the members of a JSON object. Plain text has none.
    names: BTreeSet<Vec<u8>>,
    /// The members of the JSON objects among the values, each after the name of its value.
    inner: BTreeSet<Vec<u8>>,
    /// What an element that is no object looks like, since it may be an id.
    text: Option<Vec<u8>>,
}

/// Text with each run of letters and digits as one mark, which says whether it is a number.
fn outline(text: &[u8]) -> Vec<u8> {
    let runs = text.chunk_by(|a, b| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric());
    let mark = |run: &[u8]| match run {
        [punctuation] if !punctuation.is_ascii_alphanumeric() => *punctuation,
        // A group in a UUID may happen to be all digits.
        _ if text.len() < 32 && run.iter().all(u8::is_ascii_digit) => b'0',
        _ => b'a',
    };
    runs.take(32).map(mark).collect()
}

impl Shape {
    fn of(body: &Body) -> Self {
        let mut shape = Self::default();
        if let Body::Element(bytes) = body {
            match Object::parse(bytes) {
                Some(object) => {
                    for member in &object.members {
                        shape.add(&member.key, member.value.0);
                    }
                }
                None => shape.text = Some(outline(bytes)),
            }
        }
        for (name, value) in body.fields() {
            if !name.starts_with(b"redlq.") {
                shape.add(name, value);
            }
        }
        shape
    }

    fn add(&mut self, name: &[u8], value: &[u8]) {
        self.names.insert(name.to_vec());
        for member in Object::parse(value)
            .iter()
            .flat_map(|object| &object.members)
        {
            self.inner.insert([name, b".", &member.key].concat());
        }
    }

    /// The names that tell this message from others. One field of JSON is only a container.
    fn telling(&self) -> &BTreeSet<Vec<u8>> {
        if self.names.len() == 1 && !self.inner.is_empty() {
            &self.inner
        } else {
            &self.names
        }
    }

    fn has(&self, name: &[u8]) -> bool {
        self.names.contains(name) || self.inner.contains(name)
    }

    /// The share of `sample` that is found in this shape, from 0 to 1.
    fn covers(&self, sample: &Self) -> f64 {
        if sample.text.is_some() {
            return f64::from(self.text == sample.text);
        }
        let found = sample.telling().iter().filter(|name| self.has(name));
        found.count() as f64 / sample.telling().len().max(1) as f64
    }
}

/// Fields that a queue's messages have of their own, and that a guess would otherwise get wrong.
#[derive(Clone, Debug, Default)]
pub(crate) struct OwnFields {
    /// These look like the marks of a dead-letter handler.
    marks: BTreeSet<Vec<u8>>,
    /// These have a name like `retry`, and some message has them at 0.
    counts: BTreeSet<Vec<u8>>,
}

impl OwnFields {
    pub(crate) fn is_empty(&self) -> bool {
        self.marks.is_empty() && self.counts.is_empty()
    }

    pub(super) fn has(&self, name: &[u8]) -> bool {
        self.marks.contains(name)
    }

    pub(super) fn counts_in(&self, name: &[u8]) -> bool {
        self.counts.contains(name)
    }

    fn learn(&mut self, message: &Body) {
        let document = match message {
            Body::Element(bytes) => Some(&bytes[..]),
            _ => None,
        };
        let values = message.fields().iter().map(|(_, value)| &value[..]);
        for object in document.into_iter().chain(values).filter_map(Object::parse) {
            for member in object.members.iter().take(NAMES_LEARNT) {
                self.learn_field(&member.key, &member.value.content());
            }
        }
        for (name, value) in message.fields().iter().take(NAMES_LEARNT) {
            self.learn_field(name, value);
        }
    }

    fn learn_field(&mut self, name: &[u8], value: &[u8]) {
        if marks_a_dead_letter(name) {
            self.marks.insert(name.to_vec());
        } else if value == b"0" && may_count_tries(name) {
            self.counts.insert(name.to_vec());
        }
    }
}

/// The shapes of some of a queue's oldest and newest messages.
#[derive(Clone, Debug)]
pub(crate) struct Samples {
    kind: ContainerKind,
    shapes: BTreeSet<Shape>,
    pub own: OwnFields,
}

impl Samples {
    /// They include the original of `letter`, if it is still there. A queue that may not be read has none.
    pub(crate) fn read(
        reader: &Reader,
        key: &Name,
        kind: ContainerKind,
        letter: &DeadLetter,
    ) -> store::Result<Self> {
        let mut samples = Self {
            kind,
            shapes: BTreeSet::new(),
            own: OwnFields::default(),
        };
        let gathered = samples.gather(reader, key, letter);
        gathered.or_on(&[Fault::Denied, Fault::WrongType], ())?;
        Ok(samples)
    }

    fn gather(&mut self, reader: &Reader, key: &Name, letter: &DeadLetter) -> store::Result<()> {
        let extent = match self.kind {
            ContainerKind::Stream => Stream::read(reader, key)?.map(|stream| stream.info.extent()),
            ContainerKind::List => Some(Extent::read(reader, key, self.kind)?),
            ContainerKind::SortedSet => None,
        };
        let Some(extent) = extent.filter(|extent| extent.length > 0) else {
            return Ok(());
        };
        let mut spans = vec![Span::Oldest(SAMPLE)];
        if extent.length > SAMPLE {
            spans.push(Span::Recent {
                since: extent.end.time().saturating_sub(1_000),
                count: SAMPLE,
            });
        }
        for span in spans {
            let (mut scanner, mut seen) = (Scanner::new(key, extent, span), 0);
            while seen < SAMPLE.min(extent.length)
                && let page @ [_, ..] = &scanner.next_page(reader)?[..]
            {
                seen += page.len() as u64;
                for entry in page {
                    self.add(&entry.body);
                }
            }
        }
        if let Some(id) = original_id(letter).filter(|_| self.kind == ContainerKind::Stream)
            && let Some(original) = reader.ask(stream::entry_at(key, id))?
        {
            self.add(&original.body);
        }
        Ok(())
    }

    fn add(&mut self, message: &Body) {
        self.own.learn(message);
        self.shapes.insert(Shape::of(message));
    }

    /// The edits of a plain redrive to this queue.
    fn no_edits(&self) -> Edits {
        Edits {
            own: self.own.clone(),
            ..Edits::default()
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.shapes.is_empty()
    }

    /// Whether the messages have enough names that a match is unlikely to be chance.
    pub(super) fn are_distinctive(&self) -> bool {
        self.shapes.iter().any(|shape| shape.telling().len() >= 2)
    }

    fn coverage(&self, message: &Body) -> f64 {
        if message.kind() != self.kind {
            return 0.0;
        }
        let shape = Shape::of(message);
        self.shapes
            .iter()
            .map(|sample| shape.covers(sample))
            .fold(0.0, f64::max)
    }

    /// The names that all the queue's messages have, and `message` has not. Whoever wrote the dead
    /// letter may have left them out. One that records no failure is a plain copy, and lacks nothing.
    pub(crate) fn lacking_in(&self, message: &Body, letter: &DeadLetter) -> Vec<Name> {
        let shape = Shape::of(message);
        let mut lacking = Vec::new();
        if let Some(first) = self.shapes.first()
            && letter.records_failure()
            && !shape.names.is_empty()
        {
            for name in first.telling() {
                if self.shapes.iter().all(|sample| sample.has(name))
                    && !shape.has(name)
                    && !counts_tries(name)
                {
                    lacking.push(name.clone().into());
                }
            }
        }
        lacking
    }

    /// Plain text may be anything, so it is foreign only to a queue that holds none.
    fn are_foreign_to(&self, message: &Body) -> bool {
        let shape = Shape::of(message);
        let is_unlike = |sample: &Shape| match shape.text {
            Some(_) => sample.text.is_none(),
            None => !shape.names.is_empty() && sample.names.is_disjoint(&shape.names),
        };
        message.kind() != self.kind || self.shapes.iter().all(is_unlike)
    }

    /// How the entry would fit after a redrive without edits.
    pub(crate) fn judge_entry(&self, dead: Decoded) -> Fit {
        match framework::replay(dead, &self.no_edits()) {
            Ok(replay) => self.judge(&replay.body, dead),
            Err(_) => Fit::Unknown,
        }
    }

    /// How `message`, which is made from `entry`, would fit.
    pub(crate) fn judge(&self, message: &Body, dead: Decoded) -> Fit {
        if self.is_empty() {
            return Fit::Unknown;
        }
        let (own, is_foreign) = (self.coverage(message), self.are_foreign_to(message));
        let is_wrapper = dead.letter.guess.as_ref().is_some_and(|it| it.is_wrapper);
        let as_it_is = match (own >= FITS, is_foreign) {
            (true, _) => Fit::AsItIs,
            (false, true) => Fit::Foreign,
            (false, false) => Fit::Unknown,
        };
        let Some((reshape, inside)) = self.best_reshape(dead) else {
            return as_it_is;
        };
        // A transform may drop fields on purpose, so the inside must beat the unedited entry too.
        let unedited = framework::replay(dead, &self.no_edits());
        let unedited = unedited.as_ref().map_or(message, |replay| &replay.body);
        let own = own.max(self.coverage(unedited));
        let own_depth = self.depth_of_fit(message).max(self.depth_of_fit(unedited));
        // The more the message has in common with the others as it is, the more it takes to doubt it.
        let coverage = self.coverage(&inside);
        let is_better = match as_it_is {
            Fit::Foreign => coverage >= 0.5,
            _ if !dead.letter.records_failure() => false,
            _ if is_wrapper && self.depth_of_fit(&inside) > own_depth => coverage >= own.max(0.5),
            _ => own < FITS && coverage >= FITS.max(own + 0.3),
        };
        if is_better {
            Fit::Reshaped(reshape)
        } else {
            as_it_is
        }
    }

    /// The most names, at any depth, that the message shares with one of the queue's.
    fn depth_of_fit(&self, message: &Body) -> usize {
        let shape = Shape::of(message);
        let shared = |sample: &Shape| {
            sample.names.intersection(&shape.names).count()
                + sample.inner.intersection(&shape.inner).count()
        };
        self.shapes.iter().map(shared).max().unwrap_or(0)
    }

    /// The edits that make the entry fit best, and their result. Of two ids that fit, neither is chosen.
    fn best_reshape(&self, dead: Decoded) -> Option<(Reshape, Body)> {
        let (mut best, mut most, mut is_tied) = (None, 0.0, false);
        for reshape in self.reshapes(dead.body) {
            let mut edits = self.no_edits();
            edits.reshape(&reshape);
            let Ok(replay) = framework::replay(dead, &edits) else {
                continue;
            };
            let coverage = self.coverage(&replay.body);
            if coverage > most {
                (best, most, is_tied) = (Some((reshape, replay.body)), coverage, false);
            } else if coverage == most && Shape::of(&replay.body).text.is_some() {
                is_tied = true;
            }
        }
        best.filter(|_| !is_tied)
    }

    /// Every way to lift something out of the entry or to put it in a field, simplest first.
    fn reshapes(&self, entry: &Body) -> Vec<Reshape> {
        let mut wraps = BTreeSet::from([None]);
        for shape in &self.shapes {
            // Anything can be put in a field of plain text, so that fits only a whole list element.
            if self.kind == ContainerKind::Stream
                && shape.names.len() == 1
                && (!shape.inner.is_empty() || entry.kind() == ContainerKind::List)
                && let Some(name) = shape.names.first()
            {
                wraps.insert(String::from_utf8(name.clone()).ok());
            }
        }
        let mut reshapes = Vec::new();
        for unwrap in [None].into_iter().chain(paths(entry).into_iter().map(Some)) {
            for wrap in &wraps {
                reshapes.push(Reshape {
                    unwrap: unwrap.clone(),
                    wrap: wrap.clone(),
                });
            }
        }
        // To give an entry's only field another name would be to pass one event off as another.
        let renames = |reshape: &Reshape| match (entry.fields(), &reshape.unwrap) {
            ([(name, _)], Some(path)) => reshape.wrap.is_some() && path.as_bytes() == name,
            _ => false,
        };
        // Only a list's element can be wrapped whole.
        let does_something = |reshape: &Reshape| {
            reshape.unwrap.is_some()
                || (reshape.wrap.is_some() && entry.kind() == ContainerKind::List)
        };
        reshapes.retain(|reshape| does_something(reshape) && !renames(reshape));
        reshapes
    }
}

pub(super) fn original_id(letter: &DeadLetter) -> Option<StreamId> {
    StreamId::parse(letter.message_id.as_ref()?.as_bytes())
}

/// The paths, one or two names long, at which the entry may hold a message or its id.
fn paths(entry: &Body) -> Vec<String> {
    fn members(json: &[u8]) -> Vec<(Vec<u8>, Vec<u8>)> {
        let object = Object::parse(json);
        let members = object
            .iter()
            .flat_map(|object| &object.members)
            .take(MEMBERS_TRIED);
        members
            .map(|member| (member.key.to_vec(), member.value.content().into_owned()))
            .collect()
    }
    let typable = |name: &[u8]| {
        String::from_utf8(name.to_vec())
            .ok()
            .filter(|name| !name.is_empty() && !name.contains('.'))
    };
    let outer = match entry {
        Body::Element(bytes) => members(bytes),
        _ => entry.fields().iter().take(MEMBERS_TRIED).cloned().collect(),
    };
    let (mut short, mut long) = (Vec::new(), Vec::new());
    for (name, value) in outer {
        let Some(name) = typable(&name) else { continue };
        let inner = members(&value);
        for (member, _) in inner.iter().filter(|(_, value)| value.starts_with(b"{")) {
            long.extend(typable(member).map(|member| format!("{name}.{member}")));
        }
        if !inner.is_empty()
            || name.to_ascii_lowercase().ends_with("id")
            || super::is_payload_name(name.as_bytes())
        {
            short.push(name);
        }
    }
    [short, long].concat()
}

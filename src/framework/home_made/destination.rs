//! Finds a home-made entry's queue. An entry goes only where it or its DLQ's key says. All other
//! evidence can stop it, or name candidates, but never sends it anywhere.

use super::neighbours::Neighbours;
use super::shape::{Fit, Samples, original_id};
use crate::framework::names::{self, DlqName};
use crate::framework::{Decoded, Dlq, Located, Route, holds_a_queue, queue_of};
use crate::model::{ContainerKind, Fault, Name, Skip, Tolerate};
use crate::store::{self, Reader, query, stream};

/// How many queues have their messages compared with an entry.
const COMPARED: usize = 40;

/// Why a queue may be the entry's, from the weakest reason to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    /// It is named like the DLQ but has no message to compare, so it only casts doubt on another.
    DrainedSibling,
    /// Its name or its messages are much like the entry's, but those messages do not quite fit.
    SimilarShape,
    SameShape,
    /// It is named like the DLQ's work queue, and holds no message that could speak against it.
    Sibling,
    SiblingOfSameShape,
    HoldsOriginal,
}

pub(super) struct Search<'a> {
    reader: &'a Reader,
    dlq: &'a Dlq,
    dead: Decoded<'a>,
    /// The queue that one of the usual suffixes names. Only that may be a list which is missing.
    by_suffix: Option<Name>,
    /// The DLQ's key without its DLQ word.
    stem: Option<Name>,
    /// The key or the entry shows that this is a DLQ at all. `users:errors` may be a log.
    is_dlq: bool,
}

/// Whether the key is `name` after a prefix.
fn ends_in(key: &Name, name: &str) -> bool {
    key.without_suffix(name).is_some_and(|prefix| {
        prefix
            .as_bytes()
            .last()
            .is_some_and(u8::is_ascii_punctuation)
    })
}

impl<'a> Search<'a> {
    pub(super) fn new(reader: &'a Reader, dlq: &'a Dlq, dead: Decoded<'a>) -> Self {
        let by_suffix = queue_of(&dlq.key);
        let name = DlqName::of(&dlq.key);
        let is_dlq = by_suffix.is_some()
            || name.as_ref().is_some_and(|name| name.is_certain)
            || dead.letter.records_failure();
        let stem = by_suffix.clone().or(name.and_then(|name| name.stem));
        Self {
            reader,
            dlq,
            dead,
            by_suffix,
            stem,
            is_dlq,
        }
    }

    /// `named` is what the entry gives as its queue.
    pub(super) fn locate(&self, named: Option<&str>) -> store::Result<Located> {
        if let Some(stem) = &self.stem
            && Some(stem.as_bytes()) == named.map(str::as_bytes)
        {
            return Ok(Ok(self.route_to(stem)));
        }
        let home = match &self.stem {
            Some(stem) if self.exists(stem)? => Some(stem),
            _ => None,
        };
        if let Some(named) = named
            && let Some(located) = self.by_entry(named, home)?
        {
            return Ok(located);
        }
        let (candidates, is_clear) = match home {
            Some(home) if self.is_dlq => return Ok(Ok(self.route_to(home))),
            Some(home) => (vec![home.clone()], false),
            None => self.candidates()?,
        };
        Ok(match &self.by_suffix {
            _ if !candidates.is_empty() => Err(Skip::Elsewhere {
                missing: self.by_suffix.clone(),
                candidates,
                is_clear,
            }),
            Some(queue) => Ok(self.route_to(queue)),
            None => Err(Skip::NoDestination),
        })
    }

    fn route_to(&self, stem: &Name) -> Route {
        if self.by_suffix.is_some() {
            Route::trusted(stem.clone())
        } else {
            Route::untrusted(stem)
        }
    }

    /// A key that may not be looked at counts, so that the refusal is reported when it is checked.
    fn exists(&self, key: &Name) -> store::Result<bool> {
        self.reader
            .ask(query::exists(key))
            .or_on(&[Fault::Denied], true)
    }

    fn neighbours(&self) -> store::Result<&Neighbours> {
        let find = || Neighbours::find(self.reader, &self.dlq.key, self.stem.as_ref());
        self.dlq.context.neighbours.get(find)
    }

    /// Where the entry's own word leads. The result is `None` if that word is the application's data.
    fn by_entry(&self, named: &str, home: Option<&Name>) -> store::Result<Option<Located>> {
        let is_doubtful = self
            .dead
            .letter
            .guess
            .as_ref()
            .is_some_and(|guess| guess.possible_source.is_some());
        let exact = Name::from(named);
        let is_exact = if is_doubtful {
            self.dead.letter.source.is_some() && holds_a_queue(self.reader, &exact)
        } else {
            self.exists(&exact)?
        };
        let mut found = Vec::from_iter(is_exact.then(|| exact.clone()));
        if is_exact && let rivals @ [_, ..] = &self.rivals_of(named)?[..] {
            return Ok(Some(Err(Skip::one_of([&found, rivals].concat()))));
        }
        if !is_exact {
            if let Some(stem) = self.stem.as_ref().filter(|stem| ends_in(stem, named)) {
                return Ok(Some(Ok(self.route_to(stem))));
            }
            if self.dead.letter.source.is_some() {
                found = self.with_prefix(named)?;
            }
        }
        // A missing list may only be drained, so the DLQ's key still speaks for it.
        let is_under_stem = |key: &Name| {
            self.stem
                .as_ref()
                .is_some_and(|stem| key.as_bytes().starts_with(stem.as_bytes()))
        };
        let may_be_drained = self.dlq.stream.is_none() && !found.first().is_some_and(is_under_stem);
        let rival = home
            .or(self.by_suffix.as_ref().filter(|_| may_be_drained))
            .cloned();
        Ok(Some(match (&found[..], rival) {
            ([], _) if is_doubtful => return Ok(None),
            (_, Some(by_key)) => Err(Skip::Ambiguous {
                by_key,
                by_entry: named.to_owned(),
            }),
            ([], None) => Ok(Route::untrusted(exact)),
            ([key], None)
                if is_under_stem(key)
                    && self.dlq.stream.is_none()
                    && names::keeps_books(key, &self.dlq.key) =>
            {
                Err(Skip::NoDestination)
            }
            ([key], None) => Ok(Route::untrusted(key)),
            (_, None) => Err(Skip::one_of(found)),
        }))
    }

    /// The other keys that a name may stand for, though a key of that very name exists. In
    /// `staging:dlq`, `orders` may be `staging:orders`, even while that list is drained.
    fn rivals_of(&self, named: &str) -> store::Result<Vec<Name>> {
        let Some(stem) = &self.stem else {
            return Ok(Vec::new());
        };
        let Some(under_namespace) = names::beside(&self.dlq.key, stem, named) else {
            return Ok(Vec::new());
        };
        let mut rivals = self.with_prefix(named)?;
        let is_there = holds_a_queue(self.reader, &under_namespace);
        if (is_there || names::names_an_environment(stem)) && !rivals.contains(&under_namespace) {
            rivals.push(under_namespace);
        }
        Ok(rivals)
    }

    /// The queues that a short name may stand for. Each must have the DLQ's own prefix, or `orders`
    /// in a DLQ of production could lead to `staging:orders`.
    fn with_prefix(&self, named: &str) -> store::Result<Vec<Name>> {
        let mut found = Vec::new();
        for key in self.neighbours()?.queues.keys() {
            let Some(prefix) = key.without_suffix(named) else {
                continue;
            };
            // Some libraries join the name to a word like `waiting` with nothing between.
            let last_word = names::words(prefix.as_bytes()).pop().unwrap_or_default();
            let is_whole_name = ends_in(key, named)
                || names::is_work_queue(&last_word.as_str().into(), &self.dlq.key);
            if is_whole_name && self.is_sibling(key) && names::is_own_prefix(&prefix, &self.dlq.key)
            {
                found.push(key.clone());
            }
        }
        Ok(found)
    }

    /// Whether the key has every word that says what the DLQ is for.
    fn is_sibling(&self, key: &Name) -> bool {
        let subject = names::subject(key);
        self.stem.as_ref().is_some_and(|stem| {
            let wanted = names::subject(stem);
            let has_prefix = key
                .as_bytes()
                .strip_prefix(stem.as_bytes())
                .and_then(<[u8]>::first)
                .is_some_and(u8::is_ascii_punctuation);
            has_prefix || (!wanted.is_empty() && subject.starts_with(&wanted))
        })
    }

    /// The queues with the best evidence, and whether that leaves no doubt.
    fn candidates(&self) -> store::Result<(Vec<Name>, bool)> {
        let neighbours = self.neighbours()?;
        let mut queues: Vec<_> = neighbours
            .queues
            .iter()
            .filter(|(key, _)| !neighbours.spoken_for.contains(*key))
            .collect();
        queues.sort_by_key(|(key, _)| {
            (
                !self.is_sibling(key),
                !names::is_work_queue(key, &self.dlq.key),
            )
        });
        let (mut weighed, mut drained) = (Vec::new(), Vec::new());
        for (key, kind) in queues.iter().take(COMPARED) {
            match self.evidence_for(key, **kind)? {
                Some(Evidence::DrainedSibling) => drained.push((*key).clone()),
                Some(evidence) => weighed.push((evidence, (*key).clone())),
                None => {}
            }
        }
        let best = weighed.iter().map(|(evidence, _)| *evidence).max();
        weighed.retain(|(evidence, _)| Some(*evidence) == best);
        // `tasks:normal` may be the only one of several priorities that has a message just now.
        if let [(Evidence::SiblingOfSameShape, key)] = &weighed[..]
            && !drained.is_empty()
            && !names::is_work_queue(key, &self.dlq.key)
        {
            return Ok(([vec![key.clone()], drained].concat(), false));
        }
        let is_enough = match best {
            Some(Evidence::HoldsOriginal) => true,
            Some(Evidence::SimilarShape) => false,
            // The entry names a queue that is not there, and may only be drained.
            _ if self.dead.letter.source.is_some() => false,
            // Under a stem, the queue that the key names may be gone, and another only look like it.
            Some(Evidence::SameShape) => {
                neighbours.are_all && queues.len() <= COMPARED && self.stem.is_none()
            }
            // A stream does not vanish when it is drained, so its one sibling of the same shape is its queue.
            Some(Evidence::SiblingOfSameShape) if self.dlq.stream.is_some() => self.is_dlq,
            _ => {
                self.is_dlq
                    && weighed
                        .iter()
                        .all(|(_, key)| names::is_work_queue(key, &self.dlq.key))
            }
        };
        let is_clear = is_enough && weighed.len() == 1;
        let mut candidates: Vec<_> = weighed.into_iter().map(|(_, key)| key).collect();
        if !is_clear && !candidates.is_empty() && self.dlq.stream.is_none() {
            candidates.extend(self.by_suffix.clone());
        }
        Ok((candidates, is_clear))
    }

    fn evidence_for(&self, key: &Name, kind: ContainerKind) -> store::Result<Option<Evidence>> {
        let is_sibling = self.is_sibling(key);
        // Many queues share one envelope, so that is no reason to doubt that the named list is drained.
        if !is_sibling && self.by_suffix.is_some() && self.dlq.stream.is_none() {
            return Ok(None);
        }
        let samples = Samples::read(self.reader, key, kind, self.dead.letter)?;
        let fit = samples.judge_entry(self.dead);
        let fits = matches!(fit, Fit::AsItIs | Fit::Reshaped(_));
        let holds_original = kind == ContainerKind::Stream
            && original_id(self.dead.letter)
                .is_some_and(|id| self.reader.ask(stream::exists(key, id)) == Ok(true));
        Ok(match fit {
            Fit::Foreign => None,
            _ if holds_original => Some(Evidence::HoldsOriginal),
            _ if is_sibling && fits => Some(Evidence::SiblingOfSameShape),
            _ if is_sibling
                && kind == self.dlq.message_kind()
                && names::is_work_queue(key, &self.dlq.key) =>
            {
                Some(if samples.is_empty() {
                    Evidence::Sibling
                } else {
                    Evidence::SimilarShape
                })
            }
            _ if is_sibling && samples.is_empty() => Some(Evidence::DrainedSibling),
            _ if !fits || !samples.are_distinctive() => None,
            Fit::AsItIs
                if !samples
                    .lacking_in(self.dead.body, self.dead.letter)
                    .is_empty() =>
            {
                Some(Evidence::SimilarShape)
            }
            // A list that holds what came after, such as `shipped`, has the shape of its drained queue too.
            _ if names::tells_of_an_outcome(key) => Some(Evidence::SimilarShape),
            _ => Some(Evidence::SameShape),
        })
    }
}

//! Says what the keys are that were named or that match, and accounts for every one that is no queue.

mod families;
mod installations;
mod names;
mod targets;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use families::{Family, parts};
pub(crate) use installations::Installations;
pub(crate) use names::{full_name, look_up, look_up_without_a_scan, names_of, of_key, queue_named};
pub(crate) use targets::{Asked, Target, Targets};

use crate::engine::{Event, Sink};
use crate::framework::{self, Effort, FRAMEWORKS, KeyInfo};
use crate::model::{ContainerKind, Error, Fault, KeyGlob, KeyType, Name};
use crate::policy::Policy;
use crate::store::{Reader, SCAN_STEP, Stream, query, stream};
use families::Families;

/// No set is a queue, but some are all that shows a framework whose queues are empty.
const KINDS: [&str; 4] = ["stream", "list", "zset", "set"];
/// How many keys that are no known queue are remembered by name. The rest are only counted.
const KEPT: usize = 10_000;
/// A larger family of lists, or of streams without groups, is an application's data and no set of queues.
pub(crate) const SMALL_FAMILY: usize = 50;

#[derive(Default)]
pub(crate) struct Inventory {
    /// The streams that are no DLQ and no framework's, with or without groups.
    pub streams: Vec<Stream>,
    pub dlqs: BTreeSet<Name>,
    pub installations: Installations,
    /// The keys that are no known queue, as far as they are remembered by name.
    pub others: BTreeMap<Name, ContainerKind>,
    overflow: Families,
    /// The patterns that led to nothing that can be judged.
    pub fruitless: Vec<Name>,
    pub errors: Vec<Error>,
}

impl Inventory {
    /// The lists that are probably work queues, by their names and their neighbours.
    pub(crate) fn likely_queues(&self) -> Vec<Name> {
        let stems: BTreeSet<_> = self.dlqs.iter().filter_map(framework::dlq_stem).collect();
        let mut likely = self.small_families(ContainerKind::List, SMALL_FAMILY);
        likely.retain(|key| {
            framework::sounds_like_a_queue(key)
                || stems.contains(key)
                || self.others.contains_key(&key.with_suffix(":processing"))
        });
        likely
    }

    /// The other keys of this type whose family has at most `most` members.
    pub(crate) fn small_families(&self, kind: ContainerKind, most: usize) -> Vec<Name> {
        let mut families: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (key, _) in self.others.iter().filter(|(_, found)| **found == kind) {
            families
                .entry(families::parts(key))
                .or_default()
                .push(key.clone());
        }
        families.retain(|_, family| family.len() <= most);
        families.into_values().flatten().collect()
    }

    /// What matched and is no known queue, but for the keys that were `judged` in some other way.
    pub(crate) fn unchecked(&self, judged: impl Fn(&Name) -> bool) -> Vec<Family> {
        let mut families = self.overflow.clone();
        for (key, &kind) in self.others.iter().filter(|(key, _)| !judged(key)) {
            families.add(key, kind);
        }
        families.finish()
    }
}

struct Sorting<'a> {
    reader: &'a Reader,
    policy: &'a Policy,
    found: Inventory,
    streams: BTreeSet<Name>,
    /// How many keys of the current pattern can be judged.
    hits: usize,
}

/// Which keys are asked about.
#[derive(Clone, Default)]
pub(crate) struct Wanted {
    pub keys: Vec<Name>,
    pub patterns: Vec<Name>,
    pub exclude: Vec<KeyGlob>,
}

impl Wanted {
    fn everything() -> Self {
        Self {
            patterns: vec!["*".into()],
            ..Self::default()
        }
    }

    pub(crate) fn excludes(&self, key: &Name) -> bool {
        self.exclude.iter().any(|glob| glob.matches(key))
    }
}

/// Only a pattern makes it scan.
pub(crate) fn identify(
    reader: &Reader,
    policy: &Policy,
    wanted: &Wanted,
    sink: &mut dyn Sink,
) -> Inventory {
    let mut sorting = Sorting {
        reader,
        policy,
        found: Inventory::default(),
        streams: BTreeSet::new(),
        hits: 0,
    };
    let is_wanted = |key: &Name| policy.journal.as_ref() != Some(key) && !wanted.excludes(key);
    // Whoever named a key reports that it is missing, or has a type that no queue has.
    let (mut named, keys) = (Vec::new(), &wanted.keys);
    for (key, found) in keys
        .iter()
        .zip(reader.ask_all(keys.iter().map(query::key_type)))
    {
        if let Ok(KeyType::Queue(kind)) = found
            && is_wanted(key)
        {
            named.push((key.clone(), kind.as_str()));
        }
    }
    sorting.sort(named);
    for pattern in &wanted.patterns {
        sorting.hits = 0;
        let marks = FRAMEWORKS
            .iter()
            .filter_map(|framework| framework.record_mark)
            .filter(|_| pattern.as_bytes() == b"*");
        let records = Vec::from_iter(marks.flat_map(|mark| KeyGlob::parse(&format!("*{mark}*"))));
        let scanned = reader.each_match(pattern, &KINDS, &records, |mut keys| {
            // Progress is a courtesy, so a sink that fails does not stop a scan.
            let _ = sink.send(&Event::Scanned(SCAN_STEP));
            keys.retain(|(key, _)| is_wanted(key));
            sorting.sort(keys);
        });
        // A declared DLQ that has been drained has no key, and must still read 0.
        if let Ok(glob) = KeyGlob::parse(&pattern.to_string()) {
            for key in policy.dead_letters.keys() {
                if glob.matches(key) && is_wanted(key) {
                    sorting.add_dlq(key.clone());
                }
            }
        }
        match scanned {
            Err(error) => sorting.found.errors.push(error.into()),
            Ok(()) if sorting.hits == 0 => sorting.found.fruitless.push(pattern.clone()),
            Ok(()) => {}
        }
    }
    sorting.finish()
}

impl Sorting<'_> {
    fn add_dlq(&mut self, key: Name) {
        self.found.dlqs.insert(key);
        self.hits += 1;
    }

    fn add_other(&mut self, key: Name, kind: ContainerKind) {
        if self.found.others.len() < KEPT {
            self.found.others.insert(key, kind);
        } else if !self.found.others.contains_key(&key) {
            self.found.overflow.add(&key, kind);
        }
    }

    /// Decides what each key of one step of the scan is.
    fn sort(&mut self, keys: Vec<(Name, &'static str)>) {
        let (reader, policy) = (self.reader, self.policy);
        // On a server full of cached lists, a look at each would cost more than the scan.
        let effort = if self.found.others.len() < KEPT {
            Effort::Neighbours
        } else {
            Effort::NotAtAll
        };
        let owned = self.found.installations.claim(reader, &keys, effort);
        let mut keys: Vec<_> = keys.into_iter().zip(owned).collect();
        keys.retain(|((_, kind), _)| *kind != "string");
        self.hits += keys.iter().filter(|(_, is_owned)| *is_owned).count();
        keys.retain(|((_, kind), _)| *kind != "set");

        let are_dlqs = reader.side_by_side(&keys, |((key, kind), is_owned)| match *kind {
            _ if policy.dead_letters.contains_key(key) => true,
            _ if policy.queues.contains_key(key) => false,
            "zset" if !is_owned && framework::is_named_dlq(key) => true,
            "zset" => framework::is_dead_set(reader, &KeyInfo::new(key, ContainerKind::SortedSet)),
            "list" if *is_owned => {
                framework::is_named_dlq(&key.split_last().1)
                    || framework::is_dead_set(reader, &KeyInfo::new(key, ContainerKind::List))
            }
            _ => !is_owned && framework::is_dlq(reader, key),
        });
        let mut streams = Vec::new();
        for (((key, kind), is_owned), is_dlq) in keys.into_iter().zip(are_dlqs) {
            match kind {
                _ if is_dlq => self.add_dlq(key),
                // What the policy declares is a queue, whether or not it has groups.
                "stream" if !is_owned && policy.queue(&key).is_some() => {
                    self.hits += 1;
                    self.streams.insert(key);
                }
                // An application may read a framework's stream of events through a group of its own.
                "stream" => streams.push((key, is_owned)),
                "list" if !is_owned => self.add_other(key, ContainerKind::List),
                "zset" if !is_owned => self.add_other(key, ContainerKind::SortedSet),
                _ => {}
            }
        }
        let groups = reader.ask_all(streams.iter().map(|(key, _)| stream::groups(key)));
        for ((key, is_owned), groups) in streams.into_iter().zip(groups) {
            self.hits += 1;
            match groups {
                Ok(groups) if groups.is_empty() && is_owned => {}
                Ok(groups) if groups.is_empty() => {
                    self.add_other(key, ContainerKind::Stream);
                }
                _ => drop(self.streams.insert(key)),
            }
        }
    }

    /// Reads the streams only now, since a scan can take long enough for them to change.
    fn finish(mut self) -> Inventory {
        let reader = self.reader;
        for key in self
            .found
            .small_families(ContainerKind::Stream, SMALL_FAMILY)
        {
            self.found.others.remove(&key);
            self.streams.insert(key);
        }

        let (keys, mut streams) = (Vec::from_iter(self.streams), Vec::new());
        for stream in Stream::read_all(reader, &keys) {
            match stream {
                Ok(stream) => streams.extend(stream),
                Err(error) if error.fault() == Fault::WrongType => {}
                Err(error) => self.found.errors.push(error.into()),
            }
        }
        let are_dlqs = reader.side_by_side(&streams, |stream| {
            !self.policy.queues.contains_key(&stream.key)
                && framework::is_dead_set(reader, &KeyInfo::of_stream(stream, &[]))
        });
        for (stream, is_dlq) in streams.into_iter().zip(are_dlqs) {
            if is_dlq {
                self.found.dlqs.insert(stream.key);
            } else {
                self.found.streams.push(stream);
            }
        }
        self.found
    }
}

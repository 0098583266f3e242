//! The names of queues: what each is called, and which queue a name means.
//!
//! Every name that `names_of` gives leads back to its queue, through a key of that name or `look_up`.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::{Installations, Inventory, Wanted, identify};
use crate::engine::Sink;
use crate::framework::{self, Effort, FRAMEWORKS, Framework, KeyInfo, Queue, QueueId};
use crate::model::{ContainerKind, Error, Fault, KeyType, Name, Result, State, Tolerate};
use crate::policy::Policy;
use crate::store::{self, Location, Reader, Storage, Stream, query};

/// How many near names an error gives.
const NEAR: usize = 5;

/// The job framework that names the queue. Any other queue is called by its key.
fn namer(queue: &Queue) -> Option<&'static Framework> {
    queue.framework.filter(|_| queue.is_of_jobs)
}

/// The queue's name, after the prefix of its keys.
fn with_base(QueueId { base, name }: &QueueId) -> Name {
    let needs_colon = !base.is_empty() && base.without_suffix(":").is_none();
    base.with_suffix(if needs_colon { ":" } else { "" })
        .with_suffix(name)
}

/// A name that means this queue, whatever others there are.
pub(crate) fn full_name(framework: &Framework, id: &QueueId) -> Name {
    let rest = if id.base == framework.default_base.into() {
        id.name.clone()
    } else {
        with_base(id)
    };
    Name::from(framework.name)
        .with_suffix("/")
        .with_suffix(rest)
}

/// The framework and the rest of a name like `FRAMEWORK/QUEUE`. Any other name comes back whole.
fn split(name: &Name) -> (Option<&'static Framework>, Name) {
    if let Some((first, rest)) = name.split_once("/")
        && let Some(framework) = framework::named(&first.to_string())
        && framework.queues.is_some()
    {
        return (Some(framework), rest);
    }
    (None, name.clone())
}

/// Whether a missing key of this name is simply one that has been drained, so that no scan is called for.
fn is_like_a_key(name: &Name, policy: &Policy) -> bool {
    let mut is_known = framework::may_be_dlq(name)
        || policy.dead_letters.contains_key(name)
        || policy.queues.contains_key(name);
    for framework in FRAMEWORKS {
        for kind in ["list", "zset"] {
            let found = framework.keys.parse(name, kind);
            is_known |= found.is_some_and(|found| !found.is_guess);
        }
    }
    is_known
}

/// The queues that have any of these names under their framework's default prefix.
fn by_default_prefix(
    reader: &Reader,
    names: &[Name],
    only: Option<&Framework>,
) -> store::Result<Vec<Queue>> {
    let (mut candidates, mut keys) = (Vec::new(), Vec::new());
    for &framework in FRAMEWORKS {
        if framework.queues.is_none() || only.is_some_and(|only| only.name != framework.name) {
            continue;
        }
        for name in names {
            let queue = Queue::of_jobs(
                framework,
                &QueueId::new(framework.default_base, name.clone()),
            );
            let own = queue
                .locations
                .iter()
                .filter(|it| !it.is_shared && !matches!(it.storage, Storage::Nested(_)));
            for key in own
                .map(|location| location.key.clone())
                .chain(framework.keys.signs(&queue.id))
            {
                keys.push((candidates.len(), key));
            }
            candidates.push((framework, queue));
        }
    }
    let exist = reader.ask_all(keys.iter().map(|(_, key)| query::exists(key)));
    let mut are_seen = vec![false; candidates.len()];
    for ((at, _), exists) in keys.iter().zip(exist) {
        // A user may be allowed only the keys of one framework.
        are_seen[*at] |= exists.or_on(&[Fault::Denied], false)?;
    }
    let registered = reader.side_by_side(FRAMEWORKS, |framework| {
        let base = framework.default_base.into();
        let names = framework.queues?.registered(reader, &base).ok()?;
        Some((framework.name, HashSet::<Name>::from_iter(names)))
    });
    let registered: HashMap<_, _> = registered.into_iter().flatten().collect();
    let mut lists = Vec::new();
    for ((framework, queue), is_seen) in candidates.iter().zip(are_seen) {
        let known = registered.get(framework.name);
        if is_seen || known.is_some_and(|names| names.contains(&queue.id.name)) {
            lists.extend(queue.key().map(|key| (key.clone(), "list")));
        }
    }
    let mut installations = Installations::default();
    installations.claim(reader, &lists, Effort::Neighbours);
    let mut found = installations.queues(reader)?;
    found.retain(|queue| {
        names.contains(&queue.id.name)
            && only.is_none_or(|only| queue.framework.is_some_and(|it| it.name == only.name))
    });
    Ok(found)
}

/// The queues that are called this, as far as the frameworks' default prefixes show.
pub(crate) fn look_up_without_a_scan(reader: &Reader, name: &Name) -> store::Result<Vec<Queue>> {
    let (only, wanted) = split(name);
    by_default_prefix(reader, &[wanted], only)
}

/// What to call each queue. `are_all` says that the server has no others with which a name could clash.
pub(crate) fn names_of(
    reader: &Reader,
    policy: &Policy,
    queues: &[&Queue],
    are_all: bool,
) -> Vec<Name> {
    let named = || {
        queues
            .iter()
            .copied()
            .filter(|queue| namer(queue).is_some())
    };
    let own_names = Vec::from_iter(BTreeSet::from_iter(
        named().map(|queue| queue.id.name.clone()),
    ));
    let are_keys = reader.ask_all(own_names.iter().map(query::exists));
    let others = match own_names[..] {
        [_, ..] if !are_all => by_default_prefix(reader, &own_names, None).unwrap_or_default(),
        _ => Vec::new(),
    };
    let mut bearers: HashMap<&Name, BTreeSet<_>> = HashMap::new();
    for queue in named().chain(&others) {
        bearers
            .entry(&queue.id.name)
            .or_default()
            .extend(namer(queue).map(|it| (it.name, &queue.id.base)));
    }
    let name_of = |queue: &&Queue| {
        let (Some(framework), QueueId { base, name }) = (namer(queue), &queue.id) else {
            return queue.id.name.clone();
        };
        let is_its_key = queue.key() == Some(name);
        let is_key = own_names
            .binary_search(name)
            .is_ok_and(|at| are_keys[at] != Ok(false));
        let is_default = *base == framework.default_base.into();
        let is_found = is_default || (are_all && !is_like_a_key(name, policy));
        let rivals = || {
            bearers[name]
                .iter()
                .filter(|bearer| **bearer != (framework.name, base))
        };
        let is_alone =
            rivals().next().is_none() && (is_its_key || !is_key) && split(name).0.is_none();
        if is_alone && is_found {
            return name.clone();
        }
        if are_all && rivals().all(|(other, _)| *other != framework.name) {
            return Name::from(framework.name)
                .with_suffix("/")
                .with_suffix(name);
        }
        full_name(framework, &queue.id)
    };
    queues.iter().map(name_of).collect()
}

/// The job framework's queue that is called this, where no key is. Without one, the name may be
/// that of a drained list, unless it looks like a slip.
pub(crate) fn look_up(
    reader: &Reader,
    policy: &Policy,
    name: &Name,
    sink: &mut dyn Sink,
) -> Result<Option<Queue>> {
    let (only, wanted) = split(name);
    if policy.dead_letters.contains_key(name) || policy.queues.contains_key(name) {
        return Ok(None);
    }
    let mut found = by_default_prefix(reader, std::slice::from_ref(&wanted), only)?;
    let mut all = Vec::new();
    if found.is_empty() && (only.is_some() || !is_like_a_key(name, policy)) {
        let inventory = identify(reader, policy, &Wanted::everything(), sink);
        match inventory.errors.first() {
            Some(Error::Store(why)) if why.fault() == Fault::Denied => return Ok(None),
            Some(error) => return Err(error.clone()),
            None => all = inventory.queues(reader, policy)?,
        }
        all.retain(|queue| !queue.id.name.is_empty());
        let is_it = |queue: &&Queue| match (namer(queue), only) {
            (Some(its), Some(only)) => {
                its.name == only.name && (queue.id.name == wanted || with_base(&queue.id) == wanted)
            }
            (its, _) => its.is_some() && queue.id.name == wanted,
        };
        found = all.iter().filter(is_it).cloned().collect();
    }
    let name = name.clone();
    if found.len() > 1 {
        let choices = names_of(reader, policy, &Vec::from_iter(&found), true);
        return Err(Error::AmbiguousName { name, choices });
    }
    if let Some(queue) = found.pop() {
        return Ok(Some(queue));
    }
    if name.as_bytes().iter().any(|byte| b"*?[".contains(byte)) {
        return Err(Error::GlobForName(name));
    }
    let mut near = Vec::new();
    for (queue, called) in all
        .iter()
        .zip(names_of(reader, policy, &Vec::from_iter(&all), true))
    {
        if near.len() < NEAR && (is_near(&name, &called) || is_near(&wanted, &queue.id.name)) {
            near.push(called);
        }
    }
    if near.is_empty() && only.is_none() {
        return Ok(None);
    }
    Err(Error::NearName { name, near })
}

/// The job framework's queue that has this name, or this key of its own.
pub(crate) fn queue_named(reader: &Reader, policy: &Policy, name: &Name) -> Result<Option<Queue>> {
    let kind = match reader.ask(query::key_type(name))? {
        KeyType::Missing => {
            return look_up(reader, policy, name, &mut ())?
                .map(Some)
                .ok_or(Error::NearName {
                    name: name.clone(),
                    near: Vec::new(),
                });
        }
        found => found.to_string(),
    };
    let mut installations = Installations::default();
    installations.claim(reader, &[(name.clone(), &kind)], Effort::Contents);
    Ok(installations.queues(reader)?.pop())
}

/// Whether one could be a slip for the other. Names that differ only in a number are most often siblings.
fn is_near(typed: &Name, known: &Name) -> bool {
    let [typed, known] = [typed, known].map(|name| name.to_string().to_lowercase());
    let letters = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
    let are_siblings = typed != known && letters(&typed) == letters(&known);
    !are_siblings && strsim::damerau_levenshtein(&typed, &known) <= (known.len() / 4).min(2)
}

/// The queue that is this stream or list, with the DLQs that custom and the policy give it.
pub(crate) fn of_key(key: &Name, stream: Option<&Stream>, policy: &Policy) -> Queue {
    let groups = stream.map(Stream::group_names).unwrap_or_default();
    let mut queue = Queue::at(&match stream {
        Some(stream) => KeyInfo::of_stream(stream, &groups),
        None => KeyInfo::new(key, ContainerKind::List),
    });
    if queue.retry_backlog.is_some() || policy.retried_by(key).is_some() {
        queue.locations[0].states = &[State::Retrying];
    } else if stream.is_some() {
        let storage = Storage::Entries { exclusive: false };
        let entries = |state: State| Location::new(key.clone(), storage.clone(), state.alone());
        let states = [State::Waiting, State::Active, State::Done];
        queue.locations.splice(..1, states.map(entries));
    }
    let mut dlqs = framework::likely_dlqs(key);
    if let Some(declared) = policy.queues.get(key) {
        dlqs.extend(declared.dead_letter_targets().into_iter().cloned());
        for stream in declared.retry_streams() {
            queue.add(stream.clone(), Storage::Unfinished, &[State::Retrying]);
        }
    }
    for dlq in dlqs {
        queue.add(dlq, Storage::Unknown, &[State::Dead]);
    }
    queue
}

impl Inventory {
    /// Every queue that was found. A DLQ that belongs to none of them is a queue of its own.
    pub(super) fn queues(&self, reader: &Reader, policy: &Policy) -> Result<Vec<Queue>> {
        let mut queues = self.installations.queues(reader)?;
        for stream in &self.streams {
            queues.push(of_key(&stream.key, Some(stream), policy));
        }
        let known: HashSet<_> = queues.iter().flat_map(Queue::keys).collect();
        for list in self.likely_queues() {
            if !known.contains(&list) {
                queues.push(of_key(&list, None, policy));
            }
        }
        let placed: HashSet<_> = queues.iter().flat_map(Queue::dlqs).collect();
        for dlq in self.dlqs.iter().filter(|dlq| !placed.contains(dlq)) {
            let stem = framework::dlq_stem(dlq);
            let is_its_queue =
                |queue: &Queue| !queue.is_of_jobs && Some(&queue.id.name) == stem.as_ref();
            let at = queues.iter().position(is_its_queue).unwrap_or(queues.len());
            if at == queues.len() {
                queues.push(Queue {
                    id: QueueId::new("", dlq.clone()),
                    ..Queue::default()
                });
            }
            queues[at].add(dlq.clone(), Storage::Unknown, &[State::Dead]);
        }
        Ok(queues)
    }
}

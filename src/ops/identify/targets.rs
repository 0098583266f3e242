//! Turns the names, patterns and states that a command was given into the keys that it reads.

mod absent;

use std::collections::{BTreeSet, HashMap};

use super::{Family, Installations, Wanted, identify, look_up, names_of, of_key};
use crate::engine::Sink;
use crate::framework::{Context, Dlq, Effort, Queue, Reading, View};
use crate::model::{Error, KeyGlob, Name, Result, State, Warning};
use crate::policy::Policy;
use crate::store::{Location, Reader, Storage, Stream, query};

#[derive(Clone, Debug, Default)]
pub(crate) struct Asked {
    /// Each is a key, or a queue's name.
    pub names: Vec<Name>,
    /// These take every queue whose name, or one of whose keys, they match.
    pub patterns: Vec<KeyGlob>,
    pub states: Option<Vec<State>>,
    /// The states of a queue that are read if none is given. A key means the states that it holds.
    pub defaults: &'static [State],
}

impl Asked {
    /// The dead jobs of one key or queue.
    pub(crate) fn dead(name: &Name) -> Self {
        Self {
            names: vec![name.clone()],
            defaults: &[State::Dead],
            ..Self::default()
        }
    }

    pub(crate) fn states(&self) -> &[State] {
        self.states.as_deref().unwrap_or(self.defaults)
    }
}

/// One key to read.
pub(crate) enum Target {
    /// A DLQ that was named by its key, and has been opened to tell what it is.
    Named(Box<Dlq>),
    Of(Location, Box<Context>),
}

impl Target {
    /// The same jobs, with each list that a nest names as a target of its own, from which they can be taken.
    pub(crate) fn unnested(self, reader: &Reader) -> Result<Vec<Self>> {
        let (location, context) = match self {
            Self::Of(location, context) if matches!(location.storage, Storage::Nested(_)) => {
                (location, context)
            }
            other => return Ok(vec![other]),
        };
        let mut targets = Vec::new();
        for location in location.unnested(reader)? {
            let mut context = context.clone();
            (context.key, context.view.live) = (location.key.clone(), Some(location.clone()));
            targets.push(Self::Of(location, context));
        }
        Ok(targets)
    }

    pub(crate) fn open(self, reader: &Reader, policy: &Policy, asked: &Reading) -> Result<Dlq> {
        let (location, mut context) = match self {
            Self::Named(dlq) => return Ok(*dlq),
            Self::Of(location, context) => (location, *context),
        };
        let mut reading = policy.reading(&location.key, asked);
        reading.must_exist = false;
        if context.view.live.is_some() {
            context.mapping = reading.mapping;
            return Dlq::live(reader, &location, context);
        }
        let mut dlq = Dlq::open(reader, &location.key, &reading)?;
        dlq.context.view = context.view;
        Ok(dlq)
    }
}

#[derive(Default)]
pub(crate) struct Targets {
    pub list: Vec<Target>,
    /// The names of the queues that were asked about.
    pub queues: Vec<Name>,
    /// The states that were asked for, and that can be seen in some target.
    pub states: BTreeSet<State>,
    /// The keys that a pattern matched, and that are no known queue.
    pub unknown: Vec<Family>,
    pub warnings: Vec<Warning>,
    pub errors: Vec<Error>,
    /// Where each location is in the list.
    places: HashMap<(Name, &'static [State]), usize>,
}

impl Targets {
    pub(crate) fn resolve(
        reader: &Reader,
        policy: &Policy,
        asked: &Asked,
        reading: &Reading,
        sink: &mut dyn Sink,
    ) -> Self {
        let mut targets = Self::default();
        for name in &asked.names {
            let outcome = targets.add_name(reader, policy, asked, name, reading, sink);
            targets.errors.extend(outcome.err());
        }
        if !asked.patterns.is_empty() {
            let outcome = targets.add_matches(reader, policy, asked, sink);
            targets.errors.extend(outcome.err());
        }
        targets.drop_missing(reader);
        targets.drop_unrecorded(reader);
        targets
    }

    fn add_name(
        &mut self,
        reader: &Reader,
        policy: &Policy,
        asked: &Asked,
        name: &Name,
        reading: &Reading,
        sink: &mut dyn Sink,
    ) -> Result<()> {
        if name.without_suffix("*").is_some() && self.add_own_key(reader, policy, asked, name)? {
            return Ok(());
        }
        let lenient = Reading {
            must_exist: false,
            ..policy.reading(name, reading)
        };
        let dlq = match Dlq::open(reader, name, &lenient) {
            Err(
                refusal @ (Error::FrameworkKey { .. }
                | Error::UnknownSortedSet(_)
                | Error::WrongType { .. }),
            ) => {
                return if self.add_own_key(reader, policy, asked, name)? {
                    Ok(())
                } else {
                    Err(refusal)
                };
            }
            opened => opened?,
        };
        let mut queue = None;
        if !dlq.exists {
            queue = look_up(reader, policy, name, sink)?;
        } else if (asked.states.is_some() || asked.defaults == State::ALL)
            && !policy.dead_letters.contains_key(name)
            && dlq.looks_live(reader)?
        {
            queue = Some(of_key(name, dlq.stream.as_ref(), policy));
        }
        match queue {
            Some(queue) => self.add_queue(&queue, name, asked),
            None if !dlq.exists && reading.must_exist => {
                return Err(Error::MissingDlq(name.clone()));
            }
            None if asked.states().contains(&State::Dead) => {
                self.states.insert(State::Dead);
                self.places
                    .insert((name.clone(), State::Dead.alone()), self.list.len());
                self.list.push(Target::Named(dlq.into()));
            }
            None => self
                .warnings
                .push(dlq.missing_warning().unwrap_or(Warning::OtherState {
                    key: name.clone(),
                    states: &[State::Dead],
                })),
        }
        Ok(())
    }

    /// Takes in a key of a job framework's that is no DLQ, and says whether it holds any jobs.
    fn add_own_key(
        &mut self,
        reader: &Reader,
        policy: &Policy,
        asked: &Asked,
        key: &Name,
    ) -> Result<bool> {
        let kind = match reader.ask(query::key_type(key))?.to_string() {
            // A record is known by the pattern that stands for all, so that one key never means many.
            kind if kind == "string" => return Ok(false),
            kind if kind == "none" => "string".to_owned(),
            kind => kind,
        };
        let mut installations = Installations::default();
        let is_owned =
            installations.claim(reader, &[(key.clone(), &kind)], Effort::Contents) == [true];
        let mut queues = installations.queues(reader)?;
        if !is_owned && kind == "stream" {
            queues.push(of_key(key, Stream::read(reader, key)?.as_ref(), policy));
        }
        // The last one stands for the whole installation, if the key is shared.
        let Some(queue) = queues.last() else {
            return Ok(false);
        };
        let mut locations = queue
            .locations
            .iter()
            .filter(|location| location.key == *key);
        if let Some(location) = locations.next().filter(|_| queue.id.name != *key) {
            let unasked = if location.holds_records() {
                asked.defaults
            } else {
                location.states
            };
            let states = asked.states.as_deref().unwrap_or(unasked);
            if !self.add_location(queue, location, states) {
                self.warnings.push(Warning::OtherState {
                    key: key.clone(),
                    states: location.states,
                });
            }
            self.queues.push(key.clone());
        } else if queue.id.name == *key || queue.id.name.is_empty() {
            self.add_queue(queue, key, asked);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn add_matches(
        &mut self,
        reader: &Reader,
        policy: &Policy,
        asked: &Asked,
        sink: &mut dyn Sink,
    ) -> Result<()> {
        let mut inventory = identify(reader, policy, &Wanted::everything(), sink);
        self.errors.append(&mut inventory.errors);
        let queues = inventory.queues(reader, policy)?;
        let names = names_of(reader, policy, &Vec::from_iter(&queues), true);
        let mut unmatched: Vec<_> = asked
            .patterns
            .iter()
            .filter(|glob| glob.as_str() != "*")
            .collect();
        let mut known = BTreeSet::new();
        for (queue, name) in queues.iter().zip(&names) {
            known.extend(queue.locations.iter().map(|location| &location.key));
            // The name of a DLQ that may not exist says nothing.
            let is_its_own = |it: &&Location| {
                it.is_shared == queue.id.name.is_empty()
                    && (it.storage != Storage::Unknown || inventory.dlqs.contains(&it.key))
            };
            let keys: Vec<_> = queue
                .locations
                .iter()
                .filter(is_its_own)
                .map(|location| &location.key)
                .collect();
            let fits = |glob: &KeyGlob| {
                if !queue.id.name.is_empty() {
                    return keys
                        .iter()
                        .chain(&[name, &queue.id.name])
                        .any(|word| glob.matches(word));
                }
                // A pattern that was meant for some queues may fit a shared key too, as `re*` fits `retry`.
                let is_spelt_out = |key: &&Name| {
                    [key.as_bytes(), KeyGlob::escaped(key).as_bytes()]
                        .contains(&glob.as_str().as_bytes())
                };
                keys.iter().any(is_spelt_out)
                    || (!keys.is_empty() && keys.iter().all(|key| glob.matches(key)))
            };
            unmatched.retain(|glob| !fits(glob));
            if asked.patterns.iter().any(fits) {
                self.add_queue(queue, name, asked);
            }
        }
        self.unknown = inventory.unchecked(|key| {
            known.contains(key) || !asked.patterns.iter().any(|glob| glob.matches(key))
        });
        match unmatched.first() {
            Some(glob) if !reader.is_cancelled() => Err(Error::NoMatch {
                pattern: glob.as_str().into(),
                wanted: "queue",
            }),
            _ => Ok(()),
        }
    }

    fn add_queue(&mut self, queue: &Queue, name: &Name, asked: &Asked) {
        if !queue.id.name.is_empty() || asked.names.contains(name) {
            self.queues.push(name.clone());
        }
        for location in &queue.locations {
            self.add_location(queue, location, asked.states());
        }
        if queue.has_aliases && !asked.patterns.iter().any(|glob| glob.as_str() == "*") {
            self.warnings.push(Warning::Framework(format!("jobs reach {name} by routing keys other than its name, so only its waiting ones are seen here; `redlq triage` without a name shows the others")));
        }
        let mut hidden = queue
            .framework
            .map_or(Vec::new(), |framework| framework.hidden.to_vec());
        // A plug-in may keep in Redis what its framework does not.
        hidden.retain(|&(state, _)| {
            !queue
                .only(state)
                .any(|location| location.is_shared && location.holds_ids())
        });
        for &state in asked.states() {
            let is_singled_out = asked.states.is_some()
                && asked.states().len() < State::ALL.len()
                && asked.names.contains(name);
            if let Some(framework) = queue.framework
                && let Some(&(_, why)) = hidden.iter().find(|(hidden, _)| *hidden == state)
            {
                self.warn_once(Warning::OutOfSight {
                    framework: framework.title,
                    state,
                    why,
                });
            } else if is_singled_out && !queue.locations.iter().any(|it| it.holds(state)) {
                let what = name.to_string();
                self.warn_once(Warning::NoSuchState { what, state });
            }
        }
    }

    fn warn_once(&mut self, warning: Warning) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Says whether the location holds any of these states.
    fn add_location(&mut self, queue: &Queue, location: &Location, wanted: &[State]) -> bool {
        let states: Vec<_> = wanted
            .iter()
            .copied()
            .filter(|&state| location.holds(state))
            .collect();
        if states.is_empty() || location.storage == Storage::Bodies {
            return false;
        }
        if !location.holds_records() {
            self.states.extend(&states);
        }
        let own_name = Some(queue.id.name.to_string()).filter(|name| !name.is_empty());
        let only = own_name
            .clone()
            .filter(|_| location.is_shared && queue.is_of_jobs);
        if let Some(&at) = self
            .places
            .get(&(location.key.clone(), location.states))
            .filter(|_| location.is_shared || !queue.is_of_jobs || location.holds(State::Dead))
        {
            if let Target::Of(_, context) = &mut self.list[at] {
                context.view.share_with(own_name, only.is_some());
            }
            return true;
        }
        let mut location = location.clone();
        if let Storage::Entries { exclusive } = &mut location.storage {
            *exclusive = wanted.contains(&State::Active);
        }
        let is_dlq = location.states == [State::Dead];
        let view = View {
            live: (!is_dlq).then(|| location.clone()),
            states: (!is_dlq).then_some(states),
            queue: own_name.filter(|_| only.is_none()).map(Into::into),
            queues: only.map(|name| [name].into()),
            is_doubtful: false,
        };
        let mut context = Context::of_location(queue, &location);
        context.view = view;
        self.places
            .insert((location.key.clone(), location.states), self.list.len());
        self.list.push(Target::Of(location, context.into()));
        true
    }
}

//! Guesses what the names in a home-made dead letter mean.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::Hash;

use strum::{IntoStaticStr, VariantArray};
use xxhash_rust::xxh3::Xxh3;

use super::first_release::{self, is_unmistakable, plain};
use super::vocabulary;
use crate::words::closest;

/// How many sets of names keep their meanings. Guessing is slow, and a DLQ has few layouts.
const REMEMBERED: usize = 256;

/// Which names are understood.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Vocabulary {
    #[default]
    Current,
    /// Only the whole names in `first_release.rs`.
    FirstRelease,
}

/// Users call each by its name in snake case. Roles are given out in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Role {
    Source,
    MessageId,
    Error,
    Attempts,
    FailedAt,
    Payload,
    Handler,
    Reason,
    Exception,
    Type,
    TraceId,
    Stack,
}

/// The names that the user gave to roles.
#[derive(Clone, Debug, Default, Hash)]
pub(crate) struct Mapping(pub(super) Vec<(Role, String)>);

impl Mapping {
    pub(crate) fn parse(role: &str, name: &str) -> Result<Self, String> {
        let known = || Role::VARIANTS.iter().map(<&str>::from);
        let Some(at) = known().position(|known| known == role.replace('-', "_")) else {
            let guess = closest(role, known())
                .map(|guess| format!("did you mean {guess}? "))
                .unwrap_or_default();
            return Err(format!(
                "no role is called {role}; {guess}the roles are {}",
                known().collect::<Vec<_>>().join(", ")
            ));
        };
        if name.is_empty() {
            return Err("the field's name is empty; write it like error=last_error".into());
        }
        Ok(Self(vec![(Role::VARIANTS[at], name.to_owned())]))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn names_failure_time(&self) -> bool {
        self.name_of(Role::FailedAt).is_some()
    }

    /// Each role as users call it, with its name.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .iter()
            .map(|(role, name)| (role.into(), name.as_str()))
    }

    /// Each as `role=name`.
    pub(crate) fn words(&self) -> impl Iterator<Item = String> {
        self.pairs().map(|(role, name)| format!("{role}={name}"))
    }

    /// The roles that were given, each with its name.
    pub(super) fn given(&self) -> impl Iterator<Item = (Role, &str)> {
        Role::VARIANTS
            .iter()
            .filter_map(|&role| Some((role, self.name_of(role)?)))
    }

    fn name_of(&self, role: Role) -> Option<&str> {
        self.0
            .iter()
            .rfind(|(mapped, _)| *mapped == role)
            .map(|(_, name)| name.as_str())
    }
}

/// Later mappings win.
impl FromIterator<Self> for Mapping {
    fn from_iter<I: IntoIterator<Item = Self>>(mappings: I) -> Self {
        Self(mappings.into_iter().flat_map(|mapping| mapping.0).collect())
    }
}

/// What a name is taken for.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Meaning {
    pub role: Option<Role>,
    /// No application would use this name for its own data, so a redrive removes it.
    pub unmistakable: bool,
    /// The user gave the role, so it is no guess.
    pub mapped: bool,
    /// It is an object with metadata inside, as `headers` may be.
    pub holds_metadata: bool,
    /// Only the words of its name suggest the role.
    pub by_words: bool,
    /// It plays its role, but came with the message and so is part of the payload too.
    pub came_with_message: bool,
}

impl Meaning {
    pub(super) fn is_metadata(self) -> bool {
        match self.role {
            Some(Role::Payload | Role::Type | Role::TraceId) => false,
            Some(_) => !self.came_with_message,
            None => self.unmistakable || self.holds_metadata,
        }
    }

    /// Neither metadata nor the wrapped message.
    pub(super) fn is_beside_payload(self) -> bool {
        !self.is_metadata() && self.role != Some(Role::Payload)
    }
}

/// Whether a field of this name usually wraps the whole message.
pub(in crate::framework) fn is_payload_name(name: &[u8]) -> bool {
    let plain = plain(name);
    first_release::names(Role::Payload).any(|known| plain == known)
}

/// Whether a field of this name, seen alone, would be taken for the mark of a dead-letter handler.
pub(super) fn marks_a_dead_letter(name: &[u8]) -> bool {
    let meaning = guess(&[name], &Mapping::default())[0];
    meaning.unmistakable
        || (meaning.role == Some(Role::FailedAt) && !vocabulary::is_bare_time(name))
}

pub(super) fn plainly_counts_tries(name: &[u8]) -> bool {
    matches!(
        &plain(name)[..],
        b"retrycount" | b"retries" | b"attempts" | b"attempt"
    ) || vocabulary::counts_tries(name)
}

/// A meaning for each name, and a hash of the names. Duplicates of a name share their meaning.
pub(super) fn read(names: &[&[u8]], mapping: &Mapping, known: Vocabulary) -> (Vec<Meaning>, u64) {
    thread_local! {
        static READ: RefCell<HashMap<u128, Vec<Meaning>>> = RefCell::default();
    }
    let mut hasher = Xxh3::new();
    (names, mapping, known).hash(&mut hasher);
    let meanings = READ.with_borrow_mut(|read| {
        if read.len() >= REMEMBERED || names.len() > REMEMBERED {
            read.clear();
        }
        read.entry(hasher.digest128())
            .or_insert_with(|| match known {
                Vocabulary::Current => guess(names, mapping),
                Vocabulary::FirstRelease => first_release::guess(names, mapping),
            })
            .clone()
    });
    (meanings, hasher.digest())
}

/// Gives each role to one name. The user's come first, so that no guess takes a name that is spoken
/// for. Otherwise the name with the lowest `rank` wins, and one without a rank can't play the role.
pub(super) fn assign<R: Ord>(
    names: &[&[u8]],
    mapping: &Mapping,
    rank: impl Fn(Role, usize) -> Option<R>,
) -> Vec<Meaning> {
    let mut meanings = vec![Meaning::default(); names.len()];
    for (meaning, name) in meanings.iter_mut().zip(names) {
        meaning.unmistakable = is_unmistakable(name);
    }
    let mut roles = Role::VARIANTS.to_vec();
    roles.sort_by_key(|&role| mapping.name_of(role).is_none());
    for role in roles {
        let given = mapping.name_of(role).map(str::as_bytes);
        let free = || (0..names.len()).filter(|&at| meanings[at].role.is_none());
        let chosen = match given {
            Some(name) => free()
                .find(|&at| names[at] == name)
                .or_else(|| free().find(|&at| plain(names[at]) == plain(name))),
            None => free()
                .filter_map(|at| Some((rank(role, at)?, at)))
                .min()
                .map(|(_, at)| at),
        };
        for (meaning, name) in meanings.iter_mut().zip(names) {
            if chosen.is_some_and(|at| names[at] == *name) {
                meaning.role = Some(role);
                meaning.mapped = given.is_some();
                meaning.unmistakable &= role != Role::Payload;
            }
        }
    }
    meanings
}

/// The whole names of the first release come first, and then those that `vocabulary.rs` knows by their words.
fn guess(names: &[&[u8]], mapping: &Mapping) -> Vec<Meaning> {
    let has_last_error = names.iter().any(|name| vocabulary::is_of_last_try(name));
    let mut meanings = assign(names, mapping, |role, at| {
        let name = names[at];
        let by_words = || Some(first_release::names(role).count() + vocabulary::rank(role, name)?);
        let rank = first_release::rank(role, name).or_else(by_words)?;
        // A `reason` is the error only if no name says so more plainly.
        let is_reason = role == Role::Error && first_release::rank(Role::Reason, name).is_some();
        // Beside `last_error`, a `dlq_reason` only says why the tries ended.
        let is_plain = (is_unmistakable(name) && !(is_reason && has_last_error))
            || vocabulary::is_of_origin(name);
        // A name that can only be metadata outranks one that may be the application's.
        Some((!is_plain, is_reason, rank))
    });
    for (meaning, name) in meanings.iter_mut().zip(names) {
        if let Some(role) = meaning.role {
            meaning.by_words = !meaning.mapped && first_release::rank(role, name).is_none();
            meaning.unmistakable |=
                matches!(role, Role::Source | Role::MessageId) && vocabulary::is_of_origin(name);
        }
    }
    meanings
}

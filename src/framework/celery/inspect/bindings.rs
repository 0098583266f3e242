//! kombu's bindings, which alone say what Celery's queues are called and how their priority lists are named.

use std::collections::BTreeSet;

use crate::framework::celery::CELERY;
use crate::framework::celery::keys::{self, BINDING, SEPARATOR};
use crate::framework::inspect::{Installation, LISTED, any_exists};
use crate::framework::{Queue, QueueId};
use crate::model::{Fault, KeyGlob, Name, State};
use crate::store::{Reader, Result, query};

/// A queue that is not given an exchange of its own is often bound to this one.
const DEFAULT_EXCHANGE: &str = "celery";
const LONGEST_SEPARATOR: usize = 8;

#[derive(Debug, PartialEq)]
pub(super) struct Binding {
    pub routing_key: Name,
    /// Its exchange is a topic, so the routing key is a pattern.
    is_pattern: bool,
    pub queue: Name,
    separator: Name,
}

impl Binding {
    /// A member is a routing key, a pattern and a queue, joined by a separator that nothing names.
    /// The pattern is like `^…$` for a topic, and otherwise empty, so that the separator is doubled.
    pub(super) fn parse(member: &Name) -> Option<Self> {
        let bytes = member.as_bytes();
        let mut readings = Vec::new();
        for length in (1..=LONGEST_SEPARATOR).rev() {
            for (at, separator) in bytes.windows(length).enumerate() {
                let rest = &bytes[at + length..];
                let (queue, is_pattern) = match rest.strip_prefix(separator) {
                    Some(queue) => (queue, false),
                    None if rest.starts_with(b"^") => {
                        let end = memchr::memmem::find(rest, &[b"$", separator].concat());
                        (end.map_or(&[][..], |end| &rest[end + 1 + length..]), true)
                    }
                    None => continue,
                };
                if !queue.is_empty() {
                    let [routing_key, queue, separator] =
                        [&bytes[..at], queue, separator].map(Name::from);
                    readings.push(Self {
                        routing_key,
                        is_pattern,
                        queue,
                        separator,
                    });
                }
            }
        }
        readings.retain(|reading| reading.likelihood() > 0);
        readings
            .into_iter()
            .min_by_key(|reading| std::cmp::Reverse(reading.likelihood()))
    }

    /// Whether its exchange would send a message with this routing key to its queue.
    pub(super) fn takes(&self, routing_key: &Name) -> bool {
        if !self.is_pattern {
            return self.routing_key == *routing_key;
        }
        // In a topic, `*` stands for one word and `#` for any number of them.
        let glob = self
            .routing_key
            .to_string()
            .replace(".#", "*")
            .replace("#.", "*")
            .replace('#', "*");
        KeyGlob::parse(&glob).is_ok_and(|glob| glob.matches(routing_key))
    }

    /// Names may have doubled letters and doubled punctuation of their own.
    fn likelihood(&self) -> u8 {
        let separator = self.separator.as_bytes();
        if self.separator == SEPARATOR.into() {
            5
        } else if self.routing_key == self.queue {
            4
        } else if separator.iter().all(u8::is_ascii_alphanumeric) {
            0
        } else if self.is_pattern {
            3
        } else if separator.iter().all(|byte| b"_-".contains(byte)) {
            1
        } else {
            2
        }
    }
}

/// The bindings of one installation, each with its exchange, as far as they were asked about.
pub(super) struct Bindings(Vec<(Name, Binding)>);

impl Bindings {
    pub(super) fn read(reader: &Reader, installation: &Installation) -> Result<Self> {
        let prefix = installation.base.with_suffix(BINDING);
        let mut exchanges = installation.queues.clone();
        exchanges.insert(DEFAULT_EXCHANGE.into());
        exchanges.extend(
            installation
                .shared_keys
                .iter()
                .filter_map(|key| key.without_prefix(&prefix)),
        );
        let sets = exchanges
            .iter()
            .map(|exchange| query::set_members(&prefix.with_suffix(exchange), LISTED));
        let mut bindings = Vec::new();
        for (exchange, members) in exchanges.iter().zip(reader.ask_all(sets)) {
            let is_guess = !installation
                .shared_keys
                .contains(&prefix.with_suffix(exchange));
            let members = match members {
                Err(error) if is_guess && error.fault() == Fault::Denied => continue,
                members => members?,
            };
            bindings.extend(
                members
                    .iter()
                    .filter_map(|member| Some((exchange.clone(), Binding::parse(member)?))),
            );
        }
        Ok(Self(bindings))
    }

    /// The separator is a setting of the whole application, so any binding can speak for a queue that has none.
    fn separator(&self, queue: &Name) -> Name {
        let bindings = || self.0.iter().map(|(_, binding)| binding);
        let telling = bindings()
            .find(|binding| binding.queue == *queue)
            .or(bindings().next());
        telling.map_or(SEPARATOR.into(), |binding| binding.separator.clone())
    }

    /// The queues that the installation names, and all that are bound if it is wanted whole.
    pub(super) fn queues(
        &self,
        reader: &Reader,
        installation: &Installation,
    ) -> Result<Vec<Queue>> {
        let queue = |name: &Name| {
            let id = QueueId::new(installation.base.clone(), name.clone());
            Queue {
                locations: keys::locations_with(&id, &self.separator(name)),
                has_aliases: self
                    .0
                    .iter()
                    .any(|(_, binding)| binding.queue == *name && binding.is_pattern),
                ..Queue::of_jobs(&CELERY, &id)
            }
        };
        let bound: BTreeSet<_> = self
            .0
            .iter()
            .map(|(_, binding)| binding.queue.clone())
            .collect();
        let mut names = if installation.shared_keys.is_empty() {
            BTreeSet::new()
        } else {
            bound.clone()
        };
        for name in &installation.queues {
            if bound.contains(name) {
                names.insert(name.clone());
                continue;
            }
            // The name of an exchange is no queue, unless a list has it too.
            let is_exchange = self.0.iter().any(|(exchange, _)| exchange == name);
            let lists: Vec<_> = queue(name)
                .only(State::Waiting)
                .map(|list| list.key.clone())
                .collect();
            if !is_exchange || any_exists(reader, &lists)? {
                names.insert(
                    keys::without_priority(name, &self.separator(name)).unwrap_or(name.clone()),
                );
            }
        }
        Ok(names.iter().map(queue).collect())
    }

    /// Whether a message that was sent in this way may have gone to the queue.
    pub(super) fn lead_to(&self, queue: &Name, exchange: &Name, routing_key: &Name) -> bool {
        routing_key == queue
            || self.0.iter().any(|(its, binding)| {
                its == exchange
                    && binding.queue == *queue
                    && (binding.is_pattern || binding.routing_key == *routing_key)
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_binding_gives_its_queue_and_its_separator() {
        for (member, queue, separator) in [
            ("celery\x06\x16\x06\x16celery", "celery", "\x06\x16"),
            ("a::b\x06\x16\x06\x16c::d", "c::d", "\x06\x16"),
            ("celery::billing", "billing", ":"),
            ("shop:mail::shop:mail", "shop:mail", ":"),
            ("a__b::all__feeds", "all__feeds", ":"),
            ("::broadcast", "broadcast", ":"),
            ("mail____mail", "mail", "__"),
            ("rk-=-=mail", "mail", "-="),
            (r"feed.#:^feed\..*?$:feeds:eu", "feeds:eu", ":"),
        ] {
            let binding = Binding::parse(&member.into()).expect(member);
            assert_eq!(
                (binding.queue, binding.separator),
                (queue.into(), separator.into()),
                "{member}"
            );
        }
        assert_eq!(Binding::parse(&"billing".into()), None);
    }
}

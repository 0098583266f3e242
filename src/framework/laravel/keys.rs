//! The keys of Laravel's Redis queue. A queue's base is the application's Redis prefix. On a cluster,
//! its name is in braces.

use super::Laravel;
use crate::framework::{KeyMatch, Keys, QueueId, Reach, horizon, may_be_dlq, queue_of};
use crate::model::{ContainerKind, Fault, Name, State};
use crate::store::{Location, Reader, Result, Storage, list, query};

pub(in crate::framework) const QUEUES: &str = "queues:";
pub(in crate::framework) const DELAYED: &str = ":delayed";
pub(in crate::framework) const RESERVED: &str = ":reserved";
pub(in crate::framework) const NOTIFY: &str = ":notify";

pub(in crate::framework) fn list(queue: &QueueId) -> Name {
    queue.base.with_suffix(QUEUES).with_suffix(&queue.name)
}

/// The queue that a key of this name would belong to.
pub(in crate::framework) fn parse(key: &Name) -> Option<QueueId> {
    let (base, rest) = key.split_once(QUEUES)?;
    let name = [DELAYED, RESERVED, NOTIFY]
        .into_iter()
        .find_map(|suffix| rest.without_suffix(suffix))
        .unwrap_or(rest);
    // An application may keep failed jobs in a list of its own beside the queue.
    let is_dlq = queue_of(&name).is_some() || (may_be_dlq(&name) && name.split_once(":").is_some());
    (!name.is_empty() && !is_dlq).then(|| QueueId::new(base, name))
}

/// The scores of the sorted sets are in seconds: when a job is due, and when its worker's time is up.
pub(in crate::framework) fn locations(queue: &QueueId) -> Vec<Location> {
    let list = list(queue);
    let set = |suffix, states| Location::new(list.with_suffix(suffix), Storage::Searchable, states);
    vec![
        Location::new(
            list.clone(),
            Storage::Whole(ContainerKind::List),
            &[State::Waiting],
        ),
        set(RESERVED, &[State::Active]),
        set(DELAYED, State::DELAYED),
    ]
}

/// The `:notify` list beside a list, if there is one. It holds a 1 for each job, and workers wait on it.
pub(in crate::framework) fn notify_list(reader: &Reader, list: &Name) -> Result<Option<Name>> {
    let key = list.with_suffix(NOTIFY);
    // There is seldom one, and a missing key need not be measured before it is read.
    let head = match reader.ask(query::length(&key, ContainerKind::List)) {
        Ok(0) => Ok(Vec::new()),
        length => length.and_then(|_| reader.ask(list::elements(&key, 0, 4))),
    };
    match head {
        Ok(head) if !head.is_empty() && head.iter().all(|element| element == b"1") => Ok(Some(key)),
        Err(error) if !matches!(error.fault(), Fault::WrongType | Fault::Denied) => Err(error),
        _ => Ok(None),
    }
}

impl Keys for Laravel {
    /// A queue that is drained has no key, so Horizon's keys lead to queues too.
    fn parse(&self, key: &Name, kind: &str) -> Option<KeyMatch> {
        if let Some(found) = horizon::keys::parse(key, kind) {
            return Some(found);
        }
        let queue = parse(key).filter(|_| matches!(kind, "list" | "zset"))?;
        let list = list(&queue);
        Some(KeyMatch::new(queue.base, Reach::Queue(queue.name), &list))
    }

    fn locations(&self, queue: &QueueId) -> Vec<Location> {
        // Only the queue that stands for all of Horizon's has no name.
        if queue.name.is_empty() {
            horizon::keys::locations(&queue.base)
        } else {
            locations(queue)
        }
    }

    fn wake_list(&self, queue: &QueueId) -> Option<Name> {
        Some(list(queue).with_suffix(NOTIFY))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_gives_its_prefix_and_its_queue() {
        for (key, expected) in [
            ("queues:default", Some(("", "default"))),
            (
                "shop_database_queues:mail:delayed",
                Some(("shop_database_", "mail")),
            ),
            (
                "shop-database-queues:{mail}:notify",
                Some(("shop-database-", "{mail}")),
            ),
            ("queues:tenant:7:reserved", Some(("", "tenant:7"))),
            ("queues:failed-payments", Some(("", "failed-payments"))),
            ("queues:mail.dlq", None),
            ("queues:mail:failed", None),
            ("queue:mail", None),
        ] {
            let expected = expected.map(|(base, name)| QueueId::new(base, name));
            assert_eq!(parse(&key.into()), expected, "{key}");
        }
    }
}

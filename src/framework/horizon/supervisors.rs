//! Horizon's supervisors, which say how many workers each queue has.

use super::keys;
use crate::framework::inspect::{LISTED, texts};
use crate::json::Object;
use crate::model::Name;
use crate::store::{Reader, Result, query};

struct Pool {
    queue: Name,
    processes: u64,
    is_paused: bool,
}

pub(in crate::framework) struct Supervisors(Vec<Pool>);

impl Supervisors {
    /// The hash of a supervisor expires 30 seconds after its last heartbeat.
    pub(in crate::framework) fn read(reader: &Reader, base: &Name) -> Result<Self> {
        let names = reader.ask(query::scored_between(
            &base.with_suffix(keys::SUPERVISORS),
            0.0,
            f64::INFINITY,
            LISTED,
        ))?;
        let hashes = names
            .iter()
            .map(|name| query::fields(&keys::supervisor(base, name), &["status", "processes"]));
        let mut pools = Vec::new();
        for hash in reader.ask_all(hashes) {
            let [status, processes] = texts(hash?);
            let processes = processes
                .as_ref()
                .and_then(|json| Object::parse(json.as_bytes()));
            // Each pool is named like `redis:mail`, or `redis:high,low` if it is not balanced.
            for pool in processes.iter().flat_map(|all| &all.members) {
                let name = String::from_utf8_lossy(&pool.key);
                let count = pool.value.integer().and_then(|count| count.try_into().ok());
                for queue in name
                    .split_once(':')
                    .map_or("", |(_, queues)| queues)
                    .split(',')
                {
                    pools.push(Pool {
                        queue: queue.into(),
                        processes: count.unwrap_or(0),
                        is_paused: status.as_deref() == Some("paused"),
                    });
                }
            }
        }
        Ok(Self(pools))
    }

    pub(super) fn queues(&self) -> impl Iterator<Item = Name> {
        self.0.iter().map(|pool| pool.queue.clone())
    }

    /// How many of the queue's workers are running, and how many are paused.
    pub(in crate::framework) fn serving(&self, queue: &Name) -> (u64, u64) {
        let count = |is_paused| {
            let pools = self
                .0
                .iter()
                .filter(|pool| pool.queue == *queue && pool.is_paused == is_paused);
            pools.fold(0, |sum: u64, pool| sum.saturating_add(pool.processes))
        };
        (count(false), count(true))
    }
}

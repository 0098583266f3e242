//! One view of every topology, so that the same test runs on each.

use super::{Cluster, Server, wait_for, words};

pub trait Site {
    fn nodes(&self) -> &[Server];

    /// The index of the running primary that serves `key`.
    fn shard(&self, key: &str) -> usize {
        let serves = |node: &Server| node.try_send::<String>(words("TYPE").arg(key)).is_ok();
        wait_for(&format!("a node that serves {key}"), || {
            self.nodes().iter().position(serves)
        })
    }

    fn owner(&self, key: &str) -> &Server {
        &self.nodes()[self.shard(key)]
    }

    fn depth_of(&self, key: &str) -> usize {
        self.owner(key).depth(key)
    }

    /// Every key on the nodes that are running.
    fn all_keys(&self) -> Vec<String> {
        let keys = |node: &Server| {
            node.try_send::<Vec<String>>(&words("KEYS *"))
                .unwrap_or_default()
        };
        self.nodes().iter().flat_map(keys).collect()
    }

    /// redlq's own keys of one role: `reservation`, `sequence` or `fence`.
    fn helper_keys(&self, role: &str) -> Vec<String> {
        let mark = format!(":redlq:{role}:");
        self.all_keys()
            .into_iter()
            .filter(|key| key.contains(&mark))
            .collect()
    }

    /// Deletes the helper keys of one role, as an eviction or a careless operator would.
    fn lose(&self, role: &str) -> usize {
        let delete = |key: &String| self.owner(key).send::<usize>(words("DEL").arg(key));
        self.helper_keys(role).iter().map(delete).sum()
    }

    fn flush(&self) {
        for node in self
            .nodes()
            .iter()
            .filter(|node| node.info("role").as_deref() == Some("master"))
        {
            node.cmd("FLUSHALL");
        }
    }
}

impl Site for Server {
    fn nodes(&self) -> &[Server] {
        std::slice::from_ref(self)
    }
}

impl Site for Cluster {
    fn nodes(&self) -> &[Server] {
        &self.nodes
    }
}

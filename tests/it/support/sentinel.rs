//! A throwaway primary and replica, watched by one sentinel.

use std::collections::HashMap;

use super::{Server, wait_until, wait_until_replicated};

pub const MASTER: &str = "queues";

pub struct Watched {
    pub primary: Server,
    pub replica: Server,
    pub sentinel: Server,
}

impl Watched {
    pub fn start() -> Self {
        let (primary, replica) = replicated_pair();
        let sentinel = sentinel_of(&primary, "");
        wait_until("the sentinel to find the replica", || {
            sentinel
                .query::<Vec<HashMap<String, String>>>(&format!("SENTINEL REPLICAS {MASTER}"))
                .iter()
                .any(|replica| replica["master-link-status"] == "ok")
        });
        Self {
            primary,
            replica,
            sentinel,
        }
    }

    /// SIGKILLs the primary. The sentinel is impatient only from now, so that a loaded machine
    /// causes no failover of its own.
    pub fn kill_primary(&mut self) {
        self.primary.kill();
        self.sentinel.cmd(&format!(
            "SENTINEL SET {MASTER} down-after-milliseconds 1000 failover-timeout 5000"
        ));
    }

    pub fn wait_for_promotion(&self) {
        wait_until("the replica's promotion", || {
            let ask = format!("SENTINEL GET-MASTER-ADDR-BY-NAME {MASTER}");
            self.sentinel.query::<(String, u16)>(&ask).1 == self.replica.port()
        });
    }
}

/// A primary, and a replica that is in step with it.
pub fn replicated_pair() -> (Server, Server) {
    let primary = Server::with("--repl-diskless-sync-delay 0");
    let replica = Server::with(&format!("--replicaof 127.0.0.1 {}", primary.port()));
    wait_until_replicated(&primary, &replica);
    (primary, replica)
}

/// A sentinel that knows `primary` as [`MASTER`], with arguments as [`Server::with`] takes them.
pub fn sentinel_of(primary: &Server, args: &str) -> Server {
    let monitor = format!("sentinel monitor {MASTER} 127.0.0.1 {} 1", primary.port());
    Server::configured(&monitor, &format!("--sentinel {args}"))
}

/// The flags that find the primary through `sentinel`.
pub fn through(sentinel: &Server) -> String {
    format!("--sentinel {} --master {MASTER}", sentinel.address())
}

//! A throwaway Redis Cluster.

use super::{Proxy, Redlq, Server, Site, wait_until, words};

const SLOTS: usize = 16_384;
const NODE: &str = "--cluster-enabled yes --repl-diskless-sync-delay 0";

/// Primaries that share the slots evenly, in order, followed by any replicas.
///
/// A new cluster refuses commands for two seconds, so a table of cases should share one.
pub struct Cluster {
    pub nodes: Vec<Server>,
}

impl Cluster {
    pub fn start(shards: usize) -> Self {
        Self::with(shards, "")
    }

    /// With more arguments for every node, as [`Server::with`] takes them.
    pub fn with(shards: usize, args: &str) -> Self {
        Self::form((0..shards).map(|_| node(args)).collect(), Vec::new())
    }

    /// With one replica to a shard: that of `nodes[i]` is `nodes[shards + i]`.
    pub fn replicated(shards: usize) -> Self {
        let nodes = || (0..shards).map(|_| node("")).collect();
        Self::form(nodes(), nodes())
    }

    /// Every node announces a port of `proxy` as its own. Returns the first of those too.
    pub fn behind(proxy: &Proxy, shards: usize) -> (Self, u16) {
        let (nodes, ports): (Vec<_>, Vec<_>) = (0..shards)
            .map(|_| proxy.front(|port| node(&format!("--cluster-announce-port {port}"))))
            .unzip();
        (Self::form(nodes, Vec::new()), ports[0])
    }

    fn form(mut nodes: Vec<Server>, replicas: Vec<Server>) -> Self {
        let shards = nodes.len();
        for (shard, node) in nodes.iter().enumerate() {
            let slots: Vec<_> = (shard * SLOTS / shards..(shard + 1) * SLOTS / shards).collect();
            node.cmd(&format!("CLUSTER SET-CONFIG-EPOCH {}", shard + 1));
            node.send::<()>(words("CLUSTER ADDSLOTS").arg(slots));
        }
        nodes.extend(replicas);
        for (index, node) in nodes.iter().enumerate() {
            for other in &nodes[..index] {
                node.cmd(&format!("CLUSTER MEET 127.0.0.1 {}", other.port()));
            }
        }
        for (replica, primary) in nodes[shards..].iter().zip(&nodes) {
            let follow = format!("CLUSTER REPLICATE {}", id(primary));
            wait_until("a replica to meet its primary", || {
                replica.try_cmd(&follow).is_ok()
            });
        }
        for (replica, primary) in nodes[shards..].iter().zip(&nodes) {
            wait_until_replicated(primary, replica);
        }
        wait_until("the cluster to form", || {
            nodes.iter().all(|node| {
                let view: String = node.query("CLUSTER NODES");
                is_up(node)
                    && view.matches("master").count() == shards
                    && view.matches("slave").count() == nodes.len() - shards
            })
        });
        Self { nodes }
    }

    /// `redlq LINE`, with `REDLQ_URL` naming the first node.
    pub fn redlq(&self, line: &str) -> Redlq {
        self.nodes[0].redlq(line)
    }

    pub fn slot(&self, key: &str) -> u16 {
        self.nodes[0].send(words("CLUSTER KEYSLOT").arg(key))
    }

    /// The running primary that serves `key`. Send it the commands for that key.
    pub fn owner(&self, key: &str) -> &Server {
        Site::owner(self, key)
    }

    /// SIGKILLs a primary of [`Cluster::replicated`], and waits until its replica is elected. The
    /// nodes are impatient only meanwhile, so that a loaded machine causes no failover of its own.
    pub fn fail_over(&mut self, primary: usize) {
        self.nodes[primary].kill();
        let heir = format!(
            "{} {}@",
            id(self.replica_of(primary)),
            self.replica_of(primary).address()
        );
        let survivors = || {
            self.nodes
                .iter()
                .filter(|node| node.try_cmd("PING").is_ok())
        };
        let be_patient_for = |milliseconds: u32| {
            survivors().for_each(|node| {
                drop(node.cmd(&format!("CONFIG SET cluster-node-timeout {milliseconds}")))
            });
        };
        be_patient_for(2_000);
        wait_until("the replica's election", || {
            survivors().all(|node| {
                let view: String = node.query("CLUSTER NODES");
                view.lines()
                    .any(|line| line.starts_with(&heir) && line.contains("master"))
                    && is_up(node)
            })
        });
        be_patient_for(15_000);
    }

    fn replica_of(&self, primary: usize) -> &Server {
        &self.nodes[primary + self.nodes.len() / 2]
    }

    /// Marks the slot of `key` as on its way to the next shard. There must be no replicas.
    pub fn begin_migration(&self, key: &str) -> Migration<'_> {
        let shard = self.shard(key);
        let (from, to) = (
            &self.nodes[shard],
            &self.nodes[(shard + 1) % self.nodes.len()],
        );
        let slot = self.slot(key);
        to.cmd(&format!("CLUSTER SETSLOT {slot} IMPORTING {}", id(from)));
        from.cmd(&format!("CLUSTER SETSLOT {slot} MIGRATING {}", id(to)));
        Migration {
            cluster: self,
            from,
            to,
            slot,
        }
    }
}

/// A slot between two shards. Keys that have gone answer ASK, and a mix of both TRYAGAIN.
pub struct Migration<'a> {
    cluster: &'a Cluster,
    from: &'a Server,
    to: &'a Server,
    slot: u16,
}

impl Migration<'_> {
    /// The keys of the slot that have not gone yet.
    pub fn keys_left(&self) -> Vec<String> {
        self.from
            .query(&format!("CLUSTER GETKEYSINSLOT {} 100", self.slot))
    }

    pub fn carry(&self, key: &str) {
        let mut migrate = words(&format!("MIGRATE 127.0.0.1 {}", self.to.port()));
        self.from.send::<()>(migrate.arg(key).arg(0).arg(60_000));
    }

    /// Carries the remaining keys, and hands the slot over. The old owner then answers MOVED.
    pub fn finish(self) {
        self.keys_left().iter().for_each(|key| self.carry(key));
        let hand_over = format!("CLUSTER SETSLOT {} NODE {}", self.slot, id(self.to));
        self.to.cmd(&hand_over);
        for node in &self.cluster.nodes {
            node.cmd(&hand_over);
        }
    }
}

/// Like some managed servers: it passes for a single server, and yet answers CROSSSLOT.
pub fn disguised(proxy: &Proxy) -> (Server, u16) {
    proxy.rewrite("mode\r\n$7\r\ncluster", "mode\r\n$7\r\nmanaged");
    proxy.rewrite("cluster_enabled:1", "cluster_enabled:0");
    let (server, port) = proxy.front(|_| Cluster::start(1).nodes.remove(0));
    server.cmd("ACL SETUSER default -cluster");
    (server, port)
}

/// Waits until `replica` is in step, and counts for a WAIT on `primary`.
pub fn wait_until_replicated(primary: &Server, replica: &Server) {
    wait_until("a replica to come online", || {
        let online = |line: String| line.contains("state=online");
        replica.info("master_link_status").as_deref() == Some("up")
            && primary.info("slave0").is_some_and(online)
    });
}

fn node(args: &str) -> Server {
    Server::with(&format!("{NODE} {args}"))
}

fn id(node: &Server) -> String {
    node.query("CLUSTER MYID")
}

fn is_up(node: &Server) -> bool {
    node.query::<String>("CLUSTER INFO")
        .contains("cluster_state:ok")
}

/// A cluster of one node, where keys in different slots can't share a script.
pub fn one_node_cluster(args: &str) -> Server {
    let server = Server::with(&format!(
        "--cluster-enabled yes --cluster-announce-ip 127.0.0.1 {args}"
    ));
    server.send::<()>(words("CLUSTER ADDSLOTS").arg((0..16384).collect::<Vec<_>>()));
    wait_until("the cluster to form", || {
        server
            .query::<String>("CLUSTER INFO")
            .contains("cluster_state:ok")
    });
    server
}

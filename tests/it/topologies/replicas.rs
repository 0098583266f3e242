//! `--wait-replicas`, which is the default across slots, acks nothing that a failover could lose.

use crate::support::{
    APART, Cluster, DEAD_LETTERS, FEW, Job, Server, Signal, Site, replicated_pair, wait_until,
    wait_until_replicated,
};

fn waiting(job: &Job, timeout: &str) -> String {
    format!("{} --wait-replicas 1 --timeout {timeout}", job.line())
}

/// Lets the replica catch up, and then parts it from its primary.
fn cut_off(nodes: &mut [Server], primary: usize, replica: usize) {
    wait_until_replicated(&nodes[primary], &nodes[replica]);
    wait_until("the replica to catch up", || {
        nodes[primary].query::<usize>("WAIT 1 100") == 1
    });
    wait_until("a cluster to hear of the replica", || {
        let is_cluster = nodes[primary].try_cmd("CLUSTER MYID").is_ok();
        let replicas = || {
            let id: String = nodes[primary].query("CLUSTER MYID");
            nodes[primary].query::<Vec<String>>(&format!("CLUSTER REPLICAS {id}"))
        };
        !is_cluster || !replicas().is_empty()
    });
    nodes[replica].signal(Signal::STOP);
    nodes[primary].cmd("CLIENT KILL TYPE replica");
}

#[test]
fn the_replica_has_every_move_when_the_run_ends() {
    let (primary, replica) = replicated_pair();
    for kind in DEAD_LETTERS {
        let job = Job::new(kind, APART, FEW);
        job.stage(&primary);
        assert_eq!(
            job.reported(&primary.redlq(&waiting(&job, "1m")).run().exits(0)),
            FEW
        );
        job.assert_done(&replica, "on the replica");
    }
}

#[test]
fn too_few_replicas_stop_the_run_before_the_dlq_is_drained() {
    let server = Server::start();
    for kind in DEAD_LETTERS {
        let job = Job::new(kind, APART, 50 * FEW);
        job.stage(&server);
        server
            .redlq(&waiting(&job, "1s"))
            .run()
            .exits(3)
            .says("replica");
        assert!(job.left(&server) > 0);
        server.redlq(&job.line()).run().exits(0);
        job.assert_done(&server, "without the flag");
    }
}

/// A second try finds its step already done and writes nothing, where a bare WAIT passes at once.
fn fail_over_after_two_tries(job: &Job, doomed: &str) {
    let mut cluster = Cluster::replicated(2);
    job.stage(&cluster);
    let primary = cluster.shard(doomed);
    let (replica, survivor) = (primary + 2, 1 - primary);
    cut_off(&mut cluster.nodes, primary, replica);
    for _ in 0..2 {
        cluster
            .redlq(&format!("{} --timeout 1s", job.line()))
            .run()
            .exits(3)
            .says("--wait-replicas 0");
    }

    cluster.nodes[primary].kill();
    cluster.nodes[replica].signal(Signal::CONT);
    cluster.nodes[replica].cmd("CLUSTER FAILOVER TAKEOVER");
    wait_until("news of the failover", || {
        let redirect = cluster.nodes[survivor]
            .try_cmd(&format!("TYPE {doomed}"))
            .unwrap_err();
        redirect
            .to_string()
            .contains(&cluster.nodes[replica].address())
    });
    assert_eq!(cluster.shard(doomed), replica);
    cluster.nodes[survivor].redlq(&job.line()).run().exits(0);
    job.assert_done(&cluster, "after the failover");
}

#[test]
fn a_publish_that_no_replica_has_is_never_acked() {
    let job = Job::new(DEAD_LETTERS[0], APART, FEW);
    fail_over_after_two_tries(&job, &job.destination);
}

#[test]
fn a_reservation_that_no_replica_has_is_never_published() {
    let job = Job::new(DEAD_LETTERS[1], APART, FEW);
    fail_over_after_two_tries(&job, &job.source);
}

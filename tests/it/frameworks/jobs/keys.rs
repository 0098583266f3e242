//! A dead set is known by its key and contents, and keys that no script can move are refused.

use serde_json::json;

use super::support::{Framework, Keyspace, Queue};
use crate::support::{Server, assert_has, listed, moves, one_node_cluster, set_policy, write};

each_framework!(prefixes_namespaces_and_hash_tags_are_followed);
fn prefixes_namespaces_and_hash_tags_are_followed(framework: Framework) {
    let server = Server::start();
    for prefix in ["shop", "shop:eu", "{shop}"] {
        server.cmd("FLUSHALL");
        let queue = Queue::new(&server, framework).under(prefix).with_dead(1);
        let source = if framework == Framework::Symfony {
            "async"
        } else {
            "orders"
        };
        let entries = listed(&server, &queue.dlq()).into();
        assert_has(
            &entries,
            json!([{"format": framework.name(), "source": source}]),
        );
        queue.moves("", 1, 0);
        assert_eq!(queue.waiting(), [0]);
        assert!(
            server
                .keys()
                .iter()
                .all(|key| key.starts_with(&queue.prefix)),
            "{:?}",
            server.keys()
        );
    }
}

#[test]
fn a_sorted_set_of_no_known_framework_is_refused_by_name() {
    let server = Server::start();
    // All but the first are named as some framework's dead set is.
    let keys = [
        "leaderboard",
        "dead",
        "logins:failed",
        "app:failed:logins",
        "app:logins.XQ",
        "posts:archived",
    ];
    for key in keys {
        server.cmd(&format!(r#"ZADD {key} 1 ann 2 '{{"name":"bob"}}'"#));
    }
    let before = Keyspace::read(&server);
    for key in keys {
        server.redlq("triage").arg(key).run().exits(3).says(key);
        write(&server, &format!("redrive {key}")).exits(3).says(key);
        write(&server, &format!("purge {key} --all"))
            .exits(3)
            .says(key);
        set_policy(&server, &format!("[dead_letters.{key:?}]\nmax_len = 1"));
        write(&server, "enforce").exits(3).says(key);
        set_policy(&server, "");
    }
    before.assert_unchanged(&server, "a refusal wrote something");
}

// These sets hold live jobs in the same form as the dead ones.
#[test]
fn a_frameworks_other_sorted_sets_are_not_taken_for_its_dead_set() {
    for (framework, key) in [
        (Framework::Sidekiq, "retry"),
        (Framework::BullMq, "bull:orders:completed"),
        (Framework::Rq, "rq:scheduled:orders"),
        (Framework::Asynq, "asynq:{orders}:retry"),
    ] {
        let server = Server::start();
        let queue = Queue::new(&server, framework).with_dead(3);
        server.cmd(&format!("RENAME {} {key}", queue.dlq()));
        let before = Keyspace::read(&server);
        write(&server, &format!("redrive {key}")).exits(3).says(key);
        before.assert_unchanged(&server, "a refusal wrote something");
    }
}

each_framework!(a_key_of_the_wrong_type_stops_the_run_before_any_write);
fn a_key_of_the_wrong_type_stops_the_run_before_any_write(framework: Framework) {
    let server = Server::start();
    // A script can't be undone, so it must also check the keys that it writes last.
    let others: &[_] = match framework {
        Framework::BullMq => &["bull:orders:events", "bull:orders:marker"],
        Framework::Sidekiq => &["queues"],
        Framework::Resque => &["resque:queues"],
        Framework::Rq => &["rq:queues"],
        Framework::Dramatiq => &["dramatiq:orders.msgs"],
        _ => &[],
    };
    let destination = Queue::new(&server, framework).destination();
    for key in [destination.as_str()].iter().chain(others) {
        server.cmd("FLUSHALL");
        let queue = Queue::new(&server, framework).with_dead(3);
        server.cmd(&format!("SET {key} text"));
        let before = Keyspace::read(&server);
        queue.redrive("").exits(3).says(key);
        before.assert_unchanged(&server, &format!("a refusal for {key} wrote something"));
    }
}

each_framework!(a_denied_command_stops_the_run_before_any_write);
fn a_denied_command_stops_the_run_before_any_write(framework: Framework) {
    let server = Server::start();
    let queue = Queue::new(&server, framework).with_dead(3);
    let before = Keyspace::read(&server);
    for denied in [
        "-lpush -rpush -xadd",
        "-zrem -zremrangebyrank -lrem -ltrim -lpop -lset -xdel",
    ] {
        let url = server.user("limited", &format!("~* &* +@all {denied}"));
        queue.redrive(&format!("--url {url}")).exits(3).says("ACL");
        before.assert_unchanged(&server, &format!("a user with {denied} wrote something"));
    }
}

each_framework!(a_cluster_needs_the_keys_in_one_slot);
fn a_cluster_needs_the_keys_in_one_slot(framework: Framework) {
    let server = one_node_cluster("");
    // asynq always has a hash tag, and two streams can be bridged as for any other format.
    if !matches!(framework, Framework::Asynq | Framework::Symfony) {
        let queue = Queue::new(&server, framework).with_dead(3);
        let before = Keyspace::read(&server);
        for flags in ["--dry-run", ""] {
            queue.redrive(flags).exits(3).says("slot");
        }
        if !matches!(framework, Framework::Sidekiq | Framework::Resque) {
            write(&server, &format!("purge {} --all", queue.dlq()))
                .exits(3)
                .says("slot");
        }
        before.assert_unchanged(&server, "a refusal wrote something");
    }

    let queue = Queue::new(&server, framework).under("{shop}").with_dead(3);
    moves(
        &server,
        &format!("purge {} --all --archive all.jsonl", queue.dlq()),
        3,
        0,
    );
    moves(&server, "restore all.jsonl", 3, 0);
    queue.moves("", 3, 0);
    assert_eq!(queue.waiting(), [0, 1, 2]);
}

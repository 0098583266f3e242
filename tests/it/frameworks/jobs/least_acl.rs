//! The ACL rules in `docs/frameworks.md` are enough.

use super::support::{Framework, Queue};
use crate::support::{Server, moves};

fn rules(rows: &[&str]) -> String {
    let docs = include_str!("../../../../docs/frameworks.md");
    let mut rules = String::from("~* resetchannels &bull:*");
    for line in docs.lines() {
        let line = line.replace('`', "");
        if let [_, row, commands, _] = line.split('|').collect::<Vec<_>>()[..]
            && rows.contains(&row.trim())
        {
            rules += commands.trim_end();
        }
    }
    rules
}

each_framework!(the_documented_rules_are_enough);
fn the_documented_rules_are_enough(framework: Framework) {
    let server = Server::start();
    let queue = Queue::new(&server, framework).with_dead(3);
    let (dlq, name) = (queue.dlq(), framework.name());

    let url = server.user("reader", &rules(&["reading"]));
    assert_eq!(queue.listed(&format!("--url {url}")).len(), 3);

    let all = ["reading", "writing", &name, "purge and restore"];
    let url = server.user("purger", &rules(&all));
    let purge = format!("purge {dlq} --all --archive all.jsonl --url {url}");
    moves(&server, &purge, 3, 0);
    moves(&server, &format!("restore all.jsonl --url {url}"), 3, 0);

    let url = server.user("redriver", &rules(&all[..3]));
    queue.moves(&format!("--url {url}"), 3, 0);
    assert_eq!(queue.waiting(), [0, 1, 2]);
}

each_framework!(the_rules_for_live_jobs_are_enough: bullmq, bull, sidekiq, resque, rq, dramatiq, asynq);
fn the_rules_for_live_jobs_are_enough(framework: Framework) {
    let server = Server::start();
    let queue = Queue::new(&server, framework).with_dead(3);
    queue.moves("", 3, 0);

    let name = framework.name();
    let all = [
        "reading",
        "writing",
        &name,
        "purge and restore",
        "live jobs",
    ];
    let url = server.user("purger", &rules(&all));
    let purge = format!("purge orders --state waiting --all --archive all.jsonl --url {url}");
    moves(&server, &purge, 3, 0);
    moves(&server, &format!("restore all.jsonl --url {url}"), 3, 0);
    assert_eq!(queue.waiting(), [0, 1, 2]);
}

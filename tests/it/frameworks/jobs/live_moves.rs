//! Writes to jobs that are not dead: what is refused, what a plan says, and runs over many queues.

use serde_json::json;

use super::states::retrying;
use super::support::{Framework, Keyspace, Queue, load_staged, staged_numbers};
use crate::support::{Server, assert_has, items, moves, string, summary, write};

/// The parts in which redlq may differ from the framework's own API.
fn keyspace(server: &Server) -> Keyspace {
    let mut keyspace = Keyspace::read(server)
        .unfolded()
        .without("pending_since (value)");
    // resque-scheduler forgets a second whose list is gone when that second comes.
    keyspace.remove_key("resque:delayed_queue_schedule");
    keyspace
}

each_framework!(captured_jobs_are_moved_as_by_the_frameworks_own_api: asynq, resque);
fn captured_jobs_are_moved_as_by_the_frameworks_own_api(framework: Framework) {
    let (theirs, ours, name) = (Server::start(), Server::start(), framework.name());
    let done = usize::from(framework == Framework::Asynq);
    for (case, line, count) in [
        ("promote", "redrive orders --state retrying,scheduled", 4),
        (
            "remove",
            "purge orders --state waiting,retrying,scheduled,done --all --archive a.jsonl",
            6 + done,
        ),
    ] {
        load_staged(&theirs, &name, case);
        load_staged(&ours, &name, "staged");
        moves(&ours, line, count, 0);
        keyspace(&ours).assert_is(&keyspace(&theirs), case);
    }
    moves(&ours, "restore a.jsonl", 6 + done, 0);
    load_staged(&theirs, &name, "staged");
    let (mut found, expected) = (Keyspace::read(&ours), Keyspace::read(&theirs));
    for key in ours
        .keys()
        .iter()
        .filter(|key| key.contains(":redlq:restored-"))
    {
        found.remove_key(key);
    }
    found.assert_is(&expected, "after the restore");
}

#[test]
fn asynq_is_paused_by_its_own_mark() {
    let (theirs, ours) = (Server::start(), Server::start());
    load_staged(&theirs, "asynq", "pause");
    load_staged(&ours, "asynq", "staged");
    let before = Keyspace::read(&ours);
    moves(&ours, "pause orders", 1, 0);
    assert_eq!(ours.keys(), theirs.keys());
    moves(&ours, "resume orders", 1, 0);
    before.assert_unchanged(&ours, "after resuming");
}

each_framework!(a_pause_says_what_is_offered_instead: sidekiq, resque, rq, dramatiq);
fn a_pause_says_what_is_offered_instead(framework: Framework) {
    let server = Server::start();
    Queue::new(&server, framework)
        .with_dead(2)
        .moves("--max 1", 1, 0);
    let before = Keyspace::read(&server);
    write(&server, "pause orders")
        .exits(3)
        .says("no mark with which to pause one queue; ");
    before.assert_unchanged(&server, "after the refusal");
}

each_framework!(a_write_to_live_jobs_needs_their_state: bullmq, bull, sidekiq, resque, rq, dramatiq, asynq);
fn a_write_to_live_jobs_needs_their_state(framework: Framework) {
    let server = Server::start();
    let queue = Queue::new(&server, framework).with_dead(2);
    queue.moves("", 2, 0);
    let (key, before) = (queue.destination(), Keyspace::read(&server));
    write(&server, &format!("purge {key} --all"))
        .exits(3)
        .says("--state waiting");
    write(&server, "redrive orders --state waiting")
        .exits(3)
        .says("--to");
    moves(&server, "purge orders --all", 0, 0);
    if !matches!(framework, Framework::Sidekiq | Framework::Resque) {
        write(
            &server,
            "redrive orders --state waiting --to other --create",
        )
        .exits(3)
        .says("another queue");
    }
    before.assert_unchanged(&server, "after the refusals");
    moves(&server, &format!("purge {key} --state waiting --all"), 2, 0);
}

#[test]
fn a_plain_list_or_stream_is_purged_and_moved_by_its_state() {
    let server = Server::start();
    server.rpush_all(
        "mail_queue",
        (0..3).map(|n| format!(r#"{{"n":700000{n}}}"#)),
    );
    write(&server, "purge mail_queue --all")
        .exits(3)
        .says("--state waiting");
    moves(
        &server,
        "purge mail_queue --state waiting --where '.payload.n == 7000001' --archive a.jsonl",
        1,
        0,
    );
    moves(&server, "restore a.jsonl", 1, 0);
    moves(
        &server,
        "redrive mail_queue --state waiting --to post_queue --create",
        3,
        0,
    );
    assert_eq!(
        staged_numbers(&server, "post_queue --state waiting"),
        [0, 1, 2]
    );

    server.cmds("XADD orders 1-0 n 7000005; XADD orders 2-0 n 7000001; XADD orders 3-0 n 7000000");
    server.cmds("XGROUP CREATE orders billing 0; XREADGROUP GROUP billing one COUNT 2 STREAMS orders >; XACK orders billing 1-0");
    moves(
        &server,
        "purge orders --state all --all --archive b.jsonl",
        2,
        1,
    )
    .says("a worker holds it");
    moves(&server, "restore b.jsonl", 1, 1).says("would get it again");
    assert_eq!(staged_numbers(&server, "orders --state waiting"), [0]);
}

#[test]
fn a_schedulers_job_stays() {
    let server = Server::start();
    Queue::new(&server, Framework::BullMq).with_dead(1);
    server.cmds("HSET bull:orders:repeat:daily:9 name report data {} rjk daily; ZADD bull:orders:delayed 9e15 repeat:daily:9");
    for line in [
        "purge orders --state scheduled --all",
        "redrive orders --state scheduled",
    ] {
        moves(&server, line, 0, 1).says("a scheduler made it");
    }
}

/// Twelve jobs in three queues wait in back-off, half of them with one error, and two are dead.
fn outage() -> Server {
    let server = Server::start();
    Queue::new(&server, Framework::BullMq).with_dead(2);
    server.cmd("SADD queues a b c");
    let error = |n: usize| {
        if n < 6 {
            format!("gateway timeout for order {n}")
        } else {
            "no address".into()
        }
    };
    server.pipeline((0..12).map(|n| {
        retrying(
            ["a", "b", "c"][n % 3],
            ["Charge", "Ship"][n % 2],
            n,
            &error(n),
        )
    }));
    server
}

#[test]
fn a_plan_says_that_its_jobs_are_live_and_shows_their_types_and_errors() {
    let server = outage();
    let before = Keyspace::read(&server);
    let plan = server
        .redlq("purge a --state retrying --all --dry-run")
        .run()
        .exits(0);
    plan.prints("live, not dead: 4 retrying")
        .prints("Ship: RuntimeError: no address");
    before.assert_unchanged(&server, "after the plan");
}

#[test]
fn a_pattern_makes_one_run_of_many_queues() {
    let server = outage();
    let line = "purge --match '*' --state retrying,dead --error timeout";
    let report = moves(&server, line, 8, 0).json();
    assert_has(&report, json!({"live": {"retrying": 6}}));
    let history = server.redlq("history --json").run().exits(0).json();
    assert_has(&history["runs"], json!([{"moved": 8}]));
    moves(
        &server,
        &format!("restore {}", string(&report["archive"])),
        8,
        0,
    );
    moves(
        &server,
        "redrive --match '*' --state retrying,dead --max 5",
        5,
        0,
    );
    write(&server, "redrive --match 'nothing*'")
        .exits(3)
        .says("matches no queue");
}

#[test]
fn the_line_of_an_error_group_takes_that_group_and_no_other() {
    let server = outage();
    for count in [8, 6] {
        let report = summary(&server, "");
        let group = &items(&report["error_groups"])[0];
        assert_eq!(group["count"], count);
        let output = server
            .shell(&format!("{} --yes --json", string(&group["redrive"])))
            .run();
        assert_eq!(output.exits(0).json()["moved"], count);
    }
    assert_eq!(summary(&server, "")["matched"], 0);
}

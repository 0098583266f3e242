//! The flags that select jobs and make a redrive careful hold for every framework.

use serde_json::{Value, json};

use super::support::{Framework, Keyspace, Queue, assert_one_skip, capture, now_ms};
use crate::support::{
    Server, Signal, assert_has, listed, moves, replicated_pair, string, wait_until, write,
};

each_framework!(selection_flags_pick_the_same_jobs_in_triage_and_redrive);
fn selection_flags_pick_the_same_jobs_in_triage_and_redrive(framework: Framework) {
    let server = Server::start();
    let queue = Queue::new(&server, framework).with_dead(4);
    let entry = listed(&server, &queue.dlq()).remove(2);
    let mut cases = vec![
        (format!("--id '{}'", string(&entry["id"])), vec![2]),
        (
            format!("--where '.payload | {} > 1'", queue.number_path()),
            vec![2, 3],
        ),
        (
            format!("--cause {}", string(&entry["cause"])),
            vec![0, 1, 2, 3],
        ),
        (
            format!("--source {} --type charge", string(&entry["source"])),
            vec![0, 1, 2, 3],
        ),
        ("--type refund".to_owned(), vec![]),
    ];
    if let Some(id) = entry["message_id"].as_str() {
        cases.push((format!("--message-id {id}"), vec![2]));
    }
    // The Symfony messages share one captured error and time.
    if framework != Framework::Symfony {
        cases.push(("--error 'order [03]'".to_owned(), vec![0, 3]));
        cases.push((
            format!("--since {}", string(&entry["failed_at"])),
            vec![2, 3],
        ));
    }
    for (flags, numbers) in &cases {
        assert_eq!(&queue.listed(flags), numbers, "{flags}");
        queue.moves(&format!("{flags} --dry-run"), numbers.len(), 0);
    }

    server.redlq(&queue.line(&cases[0].0)).run().exits(0);
    assert_eq!(
        (queue.waiting(), queue.listed("")),
        (vec![2], vec![0, 1, 3])
    );
}

each_framework!(max_takes_the_oldest_and_workers_get_them_in_order);
fn max_takes_the_oldest_and_workers_get_them_in_order(framework: Framework) {
    let server = Server::start();
    let queue = Queue::new(&server, framework).with_dead(12);
    assert_has(
        &queue.moves("--max 5", 5, 0).json(),
        json!({"remaining": 7}),
    );
    assert_eq!(queue.waiting(), Vec::from_iter(0..5));
    queue.moves("", 7, 0);
    assert_eq!((queue.waiting(), queue.dead()), (Vec::from_iter(0..12), 0));
}

each_framework!(triage_and_dry_runs_work_for_a_user_who_may_only_read);
fn triage_and_dry_runs_work_for_a_user_who_may_only_read(framework: Framework) {
    let server = Server::start();
    let queue = Queue::new(&server, framework).with_dead(3);
    let (url, before) = (server.user("reader", "~* +@read"), Keyspace::read(&server));
    assert_eq!(queue.listed(&format!("--url {url}")), [0, 1, 2]);
    queue.moves(&format!("--dry-run --url {url}"), 3, 0);
    moves(
        &server,
        &format!("purge {} --all --dry-run --url {url}", queue.dlq()),
        3,
        0,
    );
    before.assert_unchanged(&server, "a read wrote something");
}

each_framework!(a_run_at_a_low_rate_can_be_stopped_part_way);
fn a_run_at_a_low_rate_can_be_stopped_part_way(framework: Framework) {
    let server = Server::start();
    let queue = Queue::new(&server, framework).with_dead(200);
    let mut run = server.redlq(&queue.line("--rate 1 --yes --json")).spawn();
    wait_until("the first job", || queue.dead() < 200 || !run.is_running());
    let report = run.stop(Signal::TERM).exits(143).json();
    let moved = 200 - queue.dead();
    assert!(moved < 200, "{report}");
    assert_has(&report, json!({"moved": moved}));
    assert_eq!(queue.waiting(), Vec::from_iter(0..moved));
}

each_framework!(max_backlog_waits_for_workers_and_stops_without_them);
fn max_backlog_waits_for_workers_and_stops_without_them(framework: Framework) {
    let server = Server::start();
    let queue = Queue::new(&server, framework).with_dead(30);
    let report = queue
        .redrive("--max-backlog 10 --watch 300ms")
        .exits(2)
        .json();
    assert_has(&report, json!({"moved": 10, "remaining": 20}));

    let run = server
        .redlq(&queue.line("--max-backlog 10 --watch 2m --yes"))
        .spawn();
    let mut taken = Vec::new();
    wait_until("every job", || {
        let jobs = queue.take();
        assert!(jobs.len() <= 10, "{jobs:?}");
        taken.extend(jobs);
        taken.len() >= 30
    });
    run.wait().exits(0);
    assert_eq!(taken, Vec::from_iter(0..30));
}

each_framework!(max_redrives_stops_a_job_that_keeps_dying);
fn max_redrives_stops_a_job_that_keeps_dying(framework: Framework) {
    let server = Server::start();
    let queue = Queue::new(&server, framework).with_dead(1);
    for _ in 0..2 {
        queue.moves("--max-redrives 2", 1, 0);
        queue.add_dead(queue.take(), |_| now_ms());
    }
    queue.add_dead([1], |_| now_ms());
    assert_one_skip(
        &queue.moves("--max-redrives 2", 1, 1).json(),
        "max-redrives",
    );
    assert_eq!((queue.waiting(), queue.listed("")), (vec![1], vec![0]));
}

each_framework!(transform_rewrites_the_payload_and_the_archive_keeps_the_original);
fn transform_rewrites_the_payload_and_the_archive_keeps_the_original(framework: Framework) {
    let server = Server::start();
    let queue = Queue::new(&server, framework).with_dead(3);
    let entries = || -> Vec<Value> {
        let mut entries = listed(
            &server,
            &format!("{} --format {}", queue.dlq(), framework.name()),
        );
        for entry in &mut entries {
            // A stream gives a restored entry a new id.
            entry["id"].take();
        }
        entries
    };
    let before = entries();
    queue.moves(
        &format!(
            "--transform '{} += 100' --archive saved.jsonl",
            queue.number_path()
        ),
        3,
        0,
    );
    assert_eq!(queue.waiting(), [100, 101, 102]);

    server.cmd("FLUSHALL");
    moves(&server, "restore saved.jsonl", 3, 0);
    assert_eq!(entries(), before);
}

each_framework!(a_restore_never_overwrites_a_queued_job: bullmq, bull, rq, asynq);
fn a_restore_never_overwrites_a_queued_job(framework: Framework) {
    let server = Server::start();
    let queue = Queue::new(&server, framework).with_dead(3);
    queue.moves("--archive saved.jsonl", 3, 0);
    let before = Keyspace::read(&server);
    assert_has(
        &write(&server, "restore saved.jsonl").json(),
        json!({"moved": 0}),
    );
    Keyspace::read(&server).assert_is(&before, "restored over queued jobs");
}

each_framework!(wait_replicas_needs_a_replica_and_waits_for_it);
fn wait_replicas_needs_a_replica_and_waits_for_it(framework: Framework) {
    let (primary, replica) = replicated_pair();
    let queue = Queue::new(&primary, framework).with_dead(3);
    queue
        .redrive("--wait-replicas 2 --timeout 1s")
        .exits(3)
        .says("replica");
    assert_eq!(queue.dead(), 3);

    queue.moves("--wait-replicas 1 --timeout 1m", 3, 0);
    let copy = Queue::new(&replica, framework);
    assert_eq!((copy.waiting(), copy.dead()), (vec![0, 1, 2], 0));
}

each_framework!(a_canary_that_no_worker_takes_fails);
fn a_canary_that_no_worker_takes_fails(framework: Framework) {
    let server = Server::start();
    let queue = Queue::new(&server, framework).with_dead(5);
    let report = queue.redrive("--canary 2 --watch 300ms").exits(2).json();
    assert_has(&report, json!({"moved": 2, "remaining": 3}));
}

// These two have no live worker, so the test does to the keys what one would.
each_framework!(a_canary_fails_on_a_new_death_and_passes_without_one: resque, asynq);
fn a_canary_fails_on_a_new_death_and_passes_without_one(framework: Framework) {
    for (broken, watch, code, moved) in [(true, "1h", 2, 2), (false, "3s", 0, 5)] {
        let server = Server::start();
        let queue = Queue::new(&server, framework).with_dead(5);
        let mut run = server
            .redlq(&queue.line(&format!("--canary 2 --watch {watch} --yes --json")))
            .spawn();
        wait_until("the redrive to end", || {
            for n in queue.take() {
                if framework == Framework::Resque {
                    server.cmd("INCR resque:stat:processed");
                }
                if broken {
                    queue.add_dead([n], |_| now_ms());
                } else if framework == Framework::Asynq {
                    server.cmd(&format!("DEL asynq:{{orders}}:t:job-{n}"));
                }
            }
            !run.is_running()
        });
        assert_has(&run.wait().exits(code).json(), json!({"moved": moved}));
    }
}

#[test]
fn a_canary_that_may_not_look_among_the_retries_sends_no_job() {
    let server = Server::start();
    Queue::new(&server, Framework::Sidekiq).with_dead(2);
    let url = server.user("narrow", "+@all ~dead* ~queue* ~schedule");
    let line = format!("redrive dead --format sidekiq --yes --url {url}");
    let canary = server.redlq(&format!("{line} --canary 1 --watch 1s"));
    canary.run().exits(3).says("retry");
    assert_eq!(server.query::<u64>("ZCARD dead"), 2);
    server.redlq(&line).run().exits(0);
}

#[test]
fn the_announcement_says_that_only_some_entries_are_selected() {
    let server = Server::start();
    Queue::new(&server, Framework::Sidekiq).with_dead(2);
    let output = server.redlq("redrive dead --type refund --yes").run();
    output.prints("Plan: re-drive the selected entries of dead. It holds 2 entries.");
}

each_framework!(to_names_another_queue: sidekiq, resque);
fn to_names_another_queue(framework: Framework) {
    let server = Server::start();
    let queue = Queue::new(&server, framework).with_dead(1);
    queue.moves("--to slow --create", 1, 0);
    let keys = Keyspace::read(&server).unfolded();
    assert_eq!(keys.get(&queue.key("queue:slow"), "0.args.0.n"), Some("0"));
    assert!(keys.get(&queue.key("queues"), "slow").is_some());
    if framework == Framework::Sidekiq {
        // Sidekiq sends a job's retries to the queue that the job itself names.
        assert_eq!(keys.get("queue:slow", "0.queue"), Some(r#""slow""#));
    }
}

each_framework!(a_queue_that_has_never_had_a_job_needs_create: sidekiq, resque);
fn a_queue_that_has_never_had_a_job_needs_create(framework: Framework) {
    let server = Server::start();
    let queue = Queue::new(&server, framework).with_dead(3);
    server.cmd(&format!("SADD {} mailers", queue.key("queues")));
    queue
        .redrive("--max 1 --to mailer")
        .exits(3)
        .says("no queue named mailer")
        .says("--create")
        .says("did you mean mailers?");
    for flags in ["--max 1 --to mailers", "--max 1 --to slow --create"] {
        let output = queue.redrive(flags).exits(0);
        assert!(!output.to_string().contains("no queue named"), "{output}");
    }
}

each_framework!(a_flag_that_cannot_be_honoured_is_refused);
fn a_flag_that_cannot_be_honoured_is_refused(framework: Framework) {
    let server = Server::start();
    let queue = Queue::new(&server, framework).with_dead(3);
    let before = Keyspace::read(&server);
    queue.redrive("--bypass").exits(3).says("--bypass");
    if framework != Framework::Rq {
        queue.redrive("--retries 2").exits(3).says("--retries");
    }
    if !matches!(
        framework,
        Framework::Sidekiq | Framework::Resque | Framework::Symfony
    ) {
        queue.redrive("--to slow").exits(3).says("--to");
    }
    before.assert_unchanged(&server, "a refusal wrote something");
}

each_framework!(transform_is_refused_where_the_payload_is_not_json: rq, dramatiq, asynq, symfony);
fn transform_is_refused_where_the_payload_is_not_json(framework: Framework) {
    let (case, to) = match framework {
        Framework::Rq => ("retries-exhausted", ""),
        Framework::Dramatiq => ("pickle-encoder", ""),
        Framework::Asynq => ("binary-payload", ""),
        _ => ("php-retries", "--to messages"),
    };
    let (server, capture) = (Server::start(), capture(framework, case));
    capture.load(&server);
    let before = Keyspace::read(&server);
    let line = format!("redrive {} {to} --transform '.extra = 1'", capture.target());
    write(&server, &line).exits(3).says("--transform");
    before.assert_unchanged(&server, "a refusal wrote something");
}

#[test]
fn every_refused_flag_is_named_at_once_and_a_key_is_no_queue_name() {
    let server = Server::start();
    let queue = Queue::new(&server, Framework::Sidekiq).with_dead(1);
    queue
        .redrive("--retries 3 --push left --bypass")
        .exits(3)
        .says("--bypass, --retries, --push");
    queue
        .redrive("--to queue:low")
        .exits(3)
        .says("queue's name");
}

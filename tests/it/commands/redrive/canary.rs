//! A canary passes only on evidence that consumers finished its messages.

use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::json;

use crate::support::{
    Babel, Client, Container, DLQ, Eggai, Output, QUEUE, Server, Signal, StreamEntry, assert_has,
    fields, flat, moves, revived, text, timeouts, wait_until, words, write,
};

/// Runs `redrive orders:dlq --canary 5 FLAGS` while a consumer hands each message to `handle`.
fn with_consumer(
    server: &Server,
    flags: &str,
    handle: impl Fn(&Client, StreamEntry) + Sync,
) -> Output {
    let (client, done) = (server.another(), AtomicBool::new(false));
    let mut run = server
        .redlq(&format!("redrive {DLQ} --canary 5 {flags} --yes --json"))
        .spawn();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            wait_until("the redrive to end", || {
                client
                    .read_group(QUEUE, "workers", "w", 100)
                    .into_iter()
                    .for_each(|entry| handle(&client, entry));
                done.load(Ordering::Relaxed)
            });
        });
        wait_until("the redrive to end", || !run.is_running());
        done.store(true, Ordering::Relaxed);
    });
    run.wait()
}

fn ack(client: &Client, entry: &StreamEntry) {
    client.cmd(&format!("XACK orders workers {}", entry.id));
}

/// Does what a plain consumer does when it gives up.
fn dead_letter(client: &Client, entry: &StreamEntry) {
    let metadata = fields(&[("dlq_error", "still broken"), ("original_id", &entry.id)]);
    client.xadd(DLQ, "*", &[entry.fields.clone(), metadata].concat());
    ack(client, entry);
}

#[track_caller]
fn assert_stopped_after_five(output: Output) -> Output {
    let output = output.exits(2);
    assert_has(&output.json(), json!({"moved": 5}));
    output
}

#[test]
fn a_fixed_consumer_drains_the_dlq_whatever_else_fails_meanwhile() {
    let server = Container::Stream.stage(timeouts(30));
    let output = with_consumer(&server, "--watch 2s", |client, entry| {
        if entry.get("payload") == Some(br#"{"n":0}"#) {
            client.cmd("XADD orders:dlq * payload unrelated dlq_error boom");
        }
        ack(client, &entry);
    });
    assert_has(
        &output.exits(0).json(),
        json!({"moved": 30, "remaining": 1}),
    );
    Container::Stream.assert_holds(&server, QUEUE, (0..30).map(revived));
}

#[test]
fn a_consumer_that_deletes_what_it_finishes_passes_and_max_still_holds() {
    let server = Container::Stream.stage(timeouts(30));
    let output = with_consumer(&server, "--watch 2s --max 12", |client, entry| {
        ack(client, &entry);
        client.cmd(&format!("XDEL orders {}", entry.id));
    });
    assert_has(
        &output.exits(0).json(),
        json!({"moved": 12, "remaining": 18}),
    );
}

#[test]
fn a_broken_consumer_stops_it_without_waiting_out_the_watch() {
    let server = Container::Stream.stage(timeouts(30));
    assert_stopped_after_five(with_consumer(&server, "--watch 1h", |client, entry| {
        dead_letter(client, &entry)
    }));
    assert_eq!(server.depth(QUEUE), 5);
}

#[test]
fn one_failure_in_five_is_enough_even_under_another_cause() {
    let server = Container::Stream.stage(timeouts(30));
    assert_stopped_after_five(with_consumer(
        &server,
        "--watch 1h --error timeout",
        |client, entry| {
            if entry.get("payload") == Some(br#"{"n":3}"#) {
                dead_letter(client, &entry)
            } else {
                ack(client, &entry)
            }
        },
    ));
}

#[test]
fn a_rewritten_message_is_known_when_it_comes_back() {
    for flags in ["--transform '.n += 100'", "--unwrap payload"] {
        let server = Container::Stream.stage(timeouts(30));
        let flags = format!("--watch 1h {flags}");
        assert_stopped_after_five(with_consumer(&server, &flags, |client, entry| {
            dead_letter(client, &entry)
        }));
    }
}

#[test]
fn a_message_is_known_when_it_comes_back_wrapped_in_another_way() {
    let server = Container::Stream.stage(timeouts(30));
    assert_stopped_after_five(with_consumer(&server, "--watch 2s", |client, entry| {
        let wrapped = json!({"payload": text(entry.get("payload").unwrap())}).to_string();
        client.xadd(
            DLQ,
            "*",
            &fields(&[("payload", &wrapped), ("original_id", &entry.id)]),
        );
        ack(client, &entry);
    }));
}

#[test]
fn messages_that_stay_pending_fail_it() {
    let server = Container::Stream.stage(timeouts(30));
    assert_stopped_after_five(with_consumer(&server, "--watch 1s", |_, _| {}));
}

#[test]
fn an_ack_proves_nothing_when_the_message_was_queued_again() {
    let server = Container::Stream.stage(timeouts(30));
    assert_stopped_after_five(with_consumer(&server, "--watch 1s", |client, entry| {
        if entry.get("retry_count").is_none() {
            client.xadd(
                QUEUE,
                "*",
                &[entry.fields.clone(), fields(&[("retry_count", "1")])].concat(),
            );
            ack(client, &entry);
        }
    }));
}

#[test]
fn with_nobody_consuming_it_fails_and_says_so() {
    let server = Container::Stream.stage(timeouts(8));
    Eggai::stage(&server, 8);
    server.rpush_all(
        "mail.dlq",
        (0..8).map(|n| {
            Babel {
                queue: "mail".into(),
                ..Babel::new(n)
            }
            .dead()
        }),
    );
    for dlq in [DLQ, Eggai::DLQ, "mail.dlq"] {
        assert_stopped_after_five(write(
            &server,
            &format!("redrive {dlq} --canary 5 --watch 200ms"),
        ))
        .says("consum");
        assert_eq!(server.depth(dlq), 3);
    }
}

#[test]
fn it_fails_even_when_the_canaries_were_all_there_was() {
    let server = Container::Stream.stage(timeouts(2));
    assert_has(
        &write(&server, "redrive orders:dlq --canary 5 --watch 200ms")
            .exits(2)
            .json(),
        json!({"moved": 2}),
    );
}

#[test]
fn every_group_of_a_fan_out_must_finish() {
    let server = Container::Stream.stage(timeouts(30));
    server.create_group(QUEUE, "audit");
    assert_stopped_after_five(with_consumer(
        &server,
        "--watch 1s --fan-out",
        |client, entry| ack(client, &entry),
    ));
}

#[test]
fn messages_that_vanish_unread_are_no_evidence() {
    for loss in [
        "XTRIM orders MAXLEN 0",
        "XGROUP DESTROY orders workers",
        "DEL orders",
    ] {
        let server = Container::Stream.stage(timeouts(30));
        let run = server
            .redlq("redrive orders:dlq --canary 5 --watch 1s --yes --json")
            .spawn();
        wait_until("the canaries", || server.depth(QUEUE) == 5);
        server.cmd(loss);
        assert_ne!(run.wait().code, 0, "{loss}");
        assert_eq!(server.depth(DLQ), 25, "{loss}");
    }
}

#[test]
fn a_trim_is_noticed_before_later_reads_can_hide_it() {
    let server = Container::Stream.stage(timeouts(30));
    let run = server
        .redlq("redrive orders:dlq --canary 5 --watch 1h --yes --json")
        .spawn();
    wait_until("the canaries", || server.depth(QUEUE) == 5);
    server.cmd("XADD orders MAXLEN 4 * newer message");
    assert_stopped_after_five(run.wait()).says("trimmed");
}

#[test]
fn a_babelqueue_message_in_flight_or_delayed_is_not_finished() {
    for (queue, holder) in [
        ("orders", "RPUSH orders:processing"),
        ("queues:orders", "ZADD queues:orders:reserved 1"),
        ("queues:orders", "ZADD queues:orders:delayed 1"),
    ] {
        let server = Server::start();
        server.rpush_all(
            &format!("{queue}.dlq"),
            (0..8).map(|n| Babel::new(n).dead()),
        );
        let run = server
            .redlq(&format!(
                "redrive {queue}.dlq --canary 5 --watch 1s --yes --json"
            ))
            .spawn();
        wait_until("the canaries", || server.depth(queue) == 5);
        let retried = text(&server.list(queue)[2]).replace(r#""attempts":0"#, r#""attempts":1"#);
        server.pipeline([
            words(holder).arg(retried).clone(),
            words(&format!("DEL {queue}")),
        ]);
        assert_stopped_after_five(run.wait());
    }
}

/// A canary from a list of messages 0 to 19, with a twin of 0 after the first five and at the end.
/// In one step, a consumer takes the five and other clients do `meanwhile`, where `#N` is a dead
/// letter of message N.
fn while_the_list_changes(meanwhile: &str) -> Output {
    let server = Server::start();
    server.rpush_all(
        Babel::DLQ,
        (0..5)
            .chain([0])
            .chain(5..20)
            .chain([0])
            .map(|n| Babel::new(n).dead()),
    );
    let run = server
        .redlq("redrive orders.dlq --canary 5 --watch 2s --yes --json")
        .spawn();
    wait_until("the canaries", || server.depth(Babel::QUEUE) == 5);
    let command = |line: &str| match line.replace("DLQ", Babel::DLQ).split_once('#') {
        Some((start, n)) => words(start)
            .arg(Babel::new(n.parse().unwrap()).dead())
            .clone(),
        None => words(&line.replace("DLQ", Babel::DLQ)),
    };
    server.pipeline(
        format!("MULTI; DEL orders; {meanwhile}; EXEC")
            .split("; ")
            .map(command),
    );
    run.wait()
}

#[test]
fn a_return_is_noticed_in_a_list_that_others_take_from() {
    for meanwhile in [
        "LPOP DLQ 8; RPUSH DLQ #2",
        "RPOP DLQ 1; RPUSH DLQ #2",
        "LPOP DLQ 3; LPUSH DLQ #2",
        "LPOP DLQ 3; RPUSH DLQ #2; RPUSH DLQ #0",
        "LREM DLQ 1 #7; RPUSH DLQ #0",
        "DEL DLQ; RPUSH DLQ #2",
    ] {
        assert_stopped_after_five(while_the_list_changes(meanwhile))
            .says("came back to orders.dlq");
    }
}

#[test]
fn an_old_twin_or_a_new_stranger_is_no_return_in_a_list() {
    for meanwhile in [
        "RPUSH DLQ #99",
        "LPUSH DLQ #99",
        "RPOP DLQ 2; RPUSH DLQ #99",
    ] {
        assert_has(
            &while_the_list_changes(meanwhile).exits(0).json(),
            json!({"stopped": null}),
        );
    }
}

#[test]
fn a_message_without_an_id_does_not_pass_because_its_consumer_rewrote_a_field() {
    for (field, verdict) in [
        ("stamp", "may have come back"),
        ("message", "may have come back"),
        ("msg_id", "still broken"),
    ] {
        let server = Container::Stream
            .stage((0..8).map(|n| json!({"sku": n, "error": "boom", field: "old"})));
        let output = with_consumer(&server, "--watch 2s", |client, entry| {
            let value = if field == "msg_id" { &entry.id } else { "new" };
            let sku = text(entry.get("sku").unwrap());
            client.xadd(
                DLQ,
                "*",
                &fields(&[("sku", sku.as_str()), ("error", "boom"), (field, value)]),
            );
            ack(client, &entry);
        });
        assert_stopped_after_five(output).says(verdict);
    }
}

#[test]
fn a_lookalike_that_names_another_entry_is_no_return() {
    let order = |n: usize| json!({"sku": n, "type": "order", "error": "boom", "original_id": format!("1-{n}")});
    let server = Container::Stream.stage((0..8).map(order));
    let output = with_consumer(&server, "--watch 2s", |client, entry| {
        client.xadd(DLQ, "*", &flat(&order(77)));
        ack(client, &entry);
    });
    assert_has(&output.exits(0).json(), json!({"moved": 8}));
}

#[test]
fn a_message_that_expired_during_the_watch_is_not_finished() {
    let server = Container::Stream.stage(timeouts(30));
    let policy =
        "[dead_letters.late]\n[queues.orders]\nttl = '1ms'\nack_timeout = '1ms'\nexpiry = 'late'";
    let redrive = server.redlq("redrive orders:dlq --canary 5 --watch 1h --yes --json");
    let run = redrive.file("redlq.toml", policy).spawn();
    wait_until("the canaries", || server.depth(QUEUE) == 5);
    server.read_group(QUEUE, "workers", "w", 5);
    wait_until("them to expire", || {
        server.redlq("enforce --yes").run().exits(0);
        server.depth("late") == 5
    });
    assert_stopped_after_five(run.wait()).says("late");
}

/// Five orders of one item each, with no ids, are sent ahead, and a dead letter with `payload` arrives.
fn with_a_lookalike(payload: &str) -> Output {
    let order = |n| json!({"payload": {"order": n, "items": 1}, "dlq_error": "boom"});
    let server = Container::Stream.stage((0..8).map(order));
    with_consumer(&server, "--watch 2s", |client, entry| {
        client.xadd(
            DLQ,
            "*",
            &fields(&[("payload", payload), ("dlq_error", "boom")]),
        );
        ack(client, &entry);
    })
}

#[test]
fn a_message_without_an_id_is_known_by_which_value_has_which_name() {
    with_a_lookalike(r#"{"order":77,"items":3}"#).exits(0);
    assert_stopped_after_five(with_a_lookalike(r#"{"order":77,"items":1}"#))
        .says("may have come back");
    for same in [
        r#"{"items": 1, "order": 3, "retries": 2}"#,
        "{b'order': b'3', b'items': b'1'}",
        "items=1&order=3",
    ] {
        assert_stopped_after_five(with_a_lookalike(same)).says("came back");
    }
}

#[test]
fn a_dry_run_does_not_watch_and_a_signal_ends_the_watch() {
    let server = Container::Stream.stage(timeouts(8));
    moves(
        &server,
        "redrive orders:dlq --canary 5 --watch 1h --dry-run",
        8,
        0,
    );
    let run = server
        .redlq("redrive orders:dlq --canary 5 --watch 1h --yes --json")
        .spawn();
    wait_until("the canaries", || server.depth(QUEUE) == 5);
    assert_has(
        &run.stop(Signal::TERM).exits(143).json(),
        json!({"moved": 5, "remaining": 3}),
    );
}

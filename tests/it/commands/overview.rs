//! What `status` puts first, and `status --watch`.

use serde_json::{Value, json};

use super::audit::incidents::{incident, play, played};
use crate::support::{Running, Signal, assert_has, items, staged, wait_for, wait_until};

#[test]
fn stopped_work_comes_before_dead_letters_and_a_pipe_gets_every_row() {
    let job = r#"'{"class":"Ok","args":[],"jid":"$I","queue":"mail","enqueued_at":$NOW-60}'"#;
    let server = played(&[
        "30x RPUSH app$I:dlq x",
        &format!("20000x LPUSH queue:mail {job}"),
        &format!("1000x ZADD dead $NOW {job}"),
        "HSET bull:orders:meta opts.maxLenEvents 10000 paused 1",
        "HSET bull:orders:1 name charge opts {} timestamp $MS",
        "LPUSH bull:orders:wait 1",
    ]);
    let piped = server
        .redlq("status")
        .run()
        .exits(0)
        .never_says("more queue");
    let rows: Vec<_> = piped.stdout.lines().skip(3).collect();
    assert!(
        rows[0].starts_with("mail") && rows[0].ends_with("no worker"),
        "{piped}"
    );
    assert!(
        rows[1].starts_with("orders") && rows[1].ends_with("(paused)"),
        "{piped}"
    );
    assert_eq!(rows.iter().filter(|row| row.starts_with("app")).count(), 30);

    play(&server, &["60x RPUSH app$I:dlq x"]);
    let screen = server.redlq("status").on_terminal().wait();
    screen
        .prints("no worker")
        .prints("(paused)")
        .prints("more queues");
}

#[test]
fn the_other_databases_that_hold_keys_are_named() {
    let server = incident("wrong-database");
    server
        .redlq("status")
        .run()
        .exits(0)
        .prints("other databases with keys (--db) 12");
    assert_eq!(
        server.redlq("status --db 12 --json").run().json()["other_databases"],
        json!([0])
    );
}

/// The last whole line of a watch.
fn latest(watch: &Running) -> Value {
    let printed = watch.stdout();
    let whole = printed.rsplit_once('\n').map_or("null", |(whole, _)| whole);
    serde_json::from_str(whole.lines().last().unwrap()).unwrap()
}

#[test]
fn a_watch_gives_the_net_rate_and_the_time_to_empty_and_outlives_a_restart() {
    let mut server = staged("ADD 900; G; XGROUP CREATE up g 0 MKSTREAM");
    let watch = server.redlq("status --watch 50ms --json").spawn();
    let rows = wait_for("two rates", || {
        server.cmds("XREADGROUP GROUP g c COUNT 1 NOACK STREAMS s >; XADD up * n 1");
        let mut rows = latest(&watch)["queues"].as_array()?.clone();
        rows.sort_by_key(|row| row["key"].to_string());
        (rows[0]["rate_per_second"].as_f64()? < 0.0 && rows[1]["rate_per_second"].as_f64()? > 0.0)
            .then_some(rows)
    });
    let figure = |value: &Value| value.as_f64().unwrap();
    let expected =
        figure(&rows[0]["states"]["waiting"]) / -figure(&rows[0]["rate_per_second"]) * 1e3;
    assert!(
        (figure(&rows[0]["time_to_empty_ms"]) - expected).abs() <= 1.0,
        "{rows:?}"
    );
    assert_has(&rows[1], json!({"time_to_empty_ms": null}));

    server.cmd("SAVE");
    server.kill();
    wait_until("an error", || !items(&latest(&watch)["errors"]).is_empty());
    server.restart();
    wait_until("the queues again", || {
        items(&latest(&watch)["queues"]).len() == 2
    });
    watch.stop(Signal::INT).exits(130);
}

#[test]
fn on_a_terminal_each_frame_takes_the_place_of_the_last() {
    let server = staged("ADD 900; G");
    let mut terminal = server.redlq("status --watch 50ms").on_terminal();
    let shown = |terminal: &crate::support::Terminal| {
        let [rows, columns] = [50, 80].map(|size| std::num::NonZero::new(size).unwrap());
        let mut parser = vt100::Parser::new(rows, columns, 0);
        parser.process(&terminal.bytes_from(0));
        parser.screen().contents()
    };
    let rate = regex::Regex::new(r" -[\d,]+/(s|min) +\d+").unwrap();
    let screen = wait_for("a time to empty", || {
        server.cmd("XREADGROUP GROUP g c COUNT 1 NOACK STREAMS s >");
        Some(shown(&terminal)).filter(|screen| rate.is_match(screen))
    });
    assert_eq!(screen.matches("EMPTY IN").count(), 1, "{screen}");
    terminal.signal(Signal::INT);
    terminal.wait().exits(130);
}

#[test]
fn a_watch_that_can_never_work_ends_at_once_and_so_does_one_that_nobody_reads() {
    let server = staged("G");
    for (line, complaint) in [
        ("--watch s", "before --watch"),
        ("--watch -o markdown", "leave out"),
        ("s* --watch", "--match"),
    ] {
        server
            .redlq(&format!("status {line}"))
            .run()
            .exits(3)
            .complains(complaint);
    }
    server
        .shell("redlq status --watch 10ms | head -1")
        .run()
        .exits(0)
        .prints("Server");
}

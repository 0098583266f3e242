//! Looking around: the list of queues, a queue's tabs, a search, and a job.

use super::driver::{Console, ENTER, ESC, LEFT, RIGHT, command};
use super::outage::outage;
use crate::frameworks::jobs::support::{Framework, Queue};
use crate::support::{Container, DLQ, Server, wait_until, words};

#[test]
fn a_queue_opens_where_its_trouble_is_and_has_a_tab_for_each_state() {
    let server = outage();
    let before = server.dump();
    let mut console = Console::open(&server, "");
    console
        .shows("> pay")
        .press(ENTER, "6 waiting jobs, 2 types");
    console.shows("> 4 67% charge 2 33% junk");
    for summary in [
        "1 active job",
        "12 retrying jobs, 2 errors",
        "1 scheduled job",
        "1 blocked job",
        "1 done job",
        "2 dead letters, 1 error",
    ] {
        console.press(RIGHT, summary);
    }
    console.quit();
    assert_eq!(server.dump(), before);
}

#[test]
fn a_state_that_is_out_of_sight_is_never_counted_as_0() {
    let server = outage();
    let mut console = Console::open(&server, "sidekiq/mail");
    console
        .shows("3 retrying jobs")
        .press(LEFT, "[active -]")
        .shows("can't be seen");
    assert!(!console.text().contains("0 active"));
    console.quit();
}

#[test]
fn one_error_is_one_line_across_queues_types_and_states() {
    let server = outage();
    let mut console = Console::open(&server, "");
    console
        .shows("> pay")
        .press("2", "15 retrying, 2 dead, 2 errors")
        .shows("13 retrying, 2 dead in 2 queues; 3 causes");
    console
        .press("c", "4 causes")
        .press("c", "2 errors")
        .press(ENTER, "15 jobs");
    console.quit();
}

#[test]
fn a_search_leads_from_any_screen_to_a_job_and_back() {
    let server = outage();
    let mut console = Console::open(&server, "pay");
    console
        .shows("2 types")
        .press("f18012\r", "2 matches among 27 jobs")
        .shows("mail retrying jid-2");
    console
        .press("/refund\r", "1 match matching")
        .press(ENTER, "refund in pay retrying, 2 tries, runs in 2d 3h");
    console.shows(r#"Error Error: gateway is down Payload { "order": 18012,"#);
    console
        .press("fnowhere\r", "0 matches")
        .shows("does not prove")
        .press(ESC, "2 types");
    console.quit();
}

#[test]
fn secrets_are_masked_until_v_and_the_frames_of_libraries_are_folded_until_z() {
    let server = outage();
    let mut console = Console::open(&server, "bull:pay:failed");
    console
        .shows("2 dead letters")
        .resize(160, 45)
        .shows("Payload");
    console
        .press(ENTER, "2 jobs")
        .press(ENTER, "More")
        .shows("2 frames of libraries");
    assert!(!console.terminal.screen().contains("hunter2"));
    console
        .press("z", "axios/lib/core/settle.js")
        .press("v", r#""password": "hunter2""#)
        .shows("SECRETS SHOWN");
    console.press("v", r#""password": "***""#);
    console.quit();
}

#[test]
fn the_preview_follows_the_cursor_even_to_a_job_too_large_to_keep() {
    let job = |n: usize| serde_json::json!({"payload": {"n": n, "pad": "x".repeat(200_000)}, "dlq_error": "boom"});
    let server = Container::Stream.stage((0..70).map(job));
    let mut console = Console::open(&server, DLQ);
    console
        .shows("70 dead letters")
        .press(ENTER, "70 jobs")
        .resize(160, 45);
    console
        .shows(r#""n": 0,"#)
        .press("j", r#""n": 1,"#)
        .press("G", r#""n": 69,"#);
    console.press("\rG", "x exports all of it");
    console.quit();
}

#[test]
fn the_list_can_be_sorted_by_its_columns() {
    let server = outage();
    server.cmds("HSET bull:alpha:meta opts.maxLenEvents 10000; ZADD bull:alpha:completed 1 1 2 2");
    let mut console = Console::open(&server, "");
    console
        .shows("> pay")
        .press(RIGHT, "QUEUE▾")
        .shows("> alpha");
    console
        .press(RIGHT, "WAITING▾")
        .shows("> pay")
        .press(&RIGHT.repeat(5), "DONE▾")
        .shows("> alpha");
    console.quit();
}

/// How many times the server has run this command.
fn calls(server: &Server, command: &str) -> u64 {
    let statistics: String = server.query("INFO commandstats");
    let rest = statistics
        .split_once(&format!("cmdstat_{command}:calls="))
        .map_or("0,", |(_, rest)| rest);
    rest.split_once(',').unwrap().0.parse().unwrap()
}

#[test]
fn a_draining_queue_stays_tall_and_is_counted_without_a_scan() {
    let server = Server::start();
    server.rpush_all("jobs:queue", (0..18_000).map(|n| n.to_string()));
    let mut console = Console::open(&server, "");
    console.shows("18,000").shows("▇");
    let scans = calls(&server, "scan");
    server.cmd("LTRIM jobs:queue 343 -1");
    console.shows("17,657").shows("▇▇").shows("empty in about");
    assert!(!console.text().contains(['▁', '▂', '▃', '▄', '▅', '▆']));
    assert_eq!(calls(&server, "scan"), scans);
    console.quit();
}

#[test]
fn a_recount_agrees_with_the_first_count_for_every_framework() {
    let server = outage();
    for framework in [
        Framework::Bull,
        Framework::Rq,
        Framework::Dramatiq,
        Framework::Resque,
        Framework::Asynq,
        Framework::Symfony,
    ] {
        Queue::new(&server, framework)
            .with_dead(3)
            .moves("--max 1", 1, 0);
    }
    server.cmds("XADD s 1-1 a b; XADD s 2-1 a b; XGROUP CREATE s g 0; XREADGROUP GROUP g w COUNT 1 STREAMS s >; XADD s:dlq 1-1 a b");
    let status = server.redlq("status --json").run().json();
    let mut console = Console::open(&server, "");
    console.shows("> ").resize(200, 70).shows("0/s");
    let mut compared = 0;
    for row in status["queues"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|row| row["states"].is_object())
    {
        let count = |state: &str| {
            row["states"][state]
                .as_u64()
                .map_or("-".into(), |count| count.to_string())
        };
        let counts = [
            "waiting",
            "active",
            "retrying",
            "scheduled",
            "blocked",
            "done",
            "dead",
        ]
        .map(count)
        .join(" ");
        let line = format!(
            r"\s{} \w+ {counts} ",
            regex::escape(row["name"].as_str().unwrap())
        );
        console.until(&line, |text| {
            regex::Regex::new(&line).unwrap().is_match(text)
        });
        compared += 1;
    }
    assert!(compared >= 9, "{status}");
    console.quit();
}

#[test]
fn a_recount_keeps_the_counts_that_only_a_scan_can_give() {
    let server = Server::start();
    let task = r#"{"body":"W1tdLCB7fSwge31d","content-encoding":"utf-8","content-type":"application/json","headers":{"task":"t","id":"a"},"properties":{"body_encoding":"base64","delivery_tag":"a","delivery_info":{"exchange":"","routing_key":"celery"}}}"#;
    let failure = r#"{"status":"FAILURE","result":{"exc_type":"E","exc_message":["x"]},"task_id":"b","queue":"celery","name":"t","date_done":"2023-11-14T09:00:00"}"#;
    server.rpush_all("celery", [task]);
    server.send::<()>(words("SADD _kombu.binding.celery").arg("celery\x06\x16\x06\x16celery"));
    server.send::<()>(words("SET celery-task-meta-b").arg(failure));
    let mut console = Console::open(&server, "");
    console
        .shows("0/s")
        .shows("1 waiting 1 dead")
        .press(ENTER, "[waiting 1]")
        .press(LEFT, "1 dead letter, 1 error");
    console.quit();
}

#[test]
fn queues_that_are_not_on_the_screen_are_not_counted() {
    let server = outage();
    let mut console = Console::open(&server, "");
    console
        .shows("> pay")
        .press("/mail\r", "1 queue")
        .shows("0/s");
    let (lengths, samples) = (calls(&server, "llen"), calls(&server, "hmget"));
    wait_until("another count", || calls(&server, "llen") > lengths + 1);
    assert_eq!(calls(&server, "hmget"), samples);
    console.quit();
}

#[test]
fn without_colour_the_selected_row_is_reversed_but_for_its_bars() {
    let server = outage();
    let mut console = Console::run(command(&server, "bull:pay:failed").env("NO_COLOR", "1"));
    console.shows("> 2 100% ▇········▇ Error: gateway is down");
    let row = console
        .text()
        .lines()
        .position(|line| line.contains("> "))
        .unwrap() as u16;
    let cells =
        Vec::from_iter((2..78).map(|column| console.screen().cell(row, column).unwrap().clone()));
    for cell in cells {
        assert_eq!(
            cell.inverse(),
            !["▇", "·"].contains(&cell.contents()),
            "{cell:?}"
        );
    }
    console.quit();
}

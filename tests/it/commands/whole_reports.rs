//! A report says what is known and what it left out, and its JSON is valid wherever it appears.

use serde_json::{Value, json};

use crate::support::{Container, DLQ, Distant, QUEUE, fill, governed, scripts, wait_until};

#[test]
fn a_first_batch_that_times_out_says_what_is_known_to_have_moved() {
    for container in Container::ALL {
        let Distant { server, proxy, url } = &Distant::start();
        if container == Container::Stream {
            server.create_group(QUEUE, "workers");
        }
        fill(server, container, DLQ, 0..100);
        let tap = proxy.intercept(scripts);
        let line = "redrive orders:dlq --create --timeout 2s --yes --json";
        let mut run = server.redlq(line).env("REDLQ_URL", url).spawn();
        while let Some(call) = tap.next(|| !run.is_running()) {
            call.execute();
            if server.depth(QUEUE) > 0 {
                wait_until("the run to give up", || !run.is_running());
            }
        }
        let output = run
            .wait()
            .exits(3)
            .says("may have moved")
            .says("known to have moved");
        assert_eq!(output.json()["moved"], 0);
    }
}

/// Asserts that each of 60 queues is either named or counted among "N more", in JSON and in text.
fn assert_none_is_dropped_silently(settings: &str, code: i32) {
    let policy: String = (0..60)
        .map(|n| format!("[queues.queue-{n:02}]\n{settings}\n"))
        .collect();
    let server = governed(&policy, "");
    for flags in ["--json", ""] {
        let output = server
            .redlq(&format!("enforce --yes {flags}"))
            .run()
            .exits(code);
        let said = if flags.is_empty() {
            &output.stderr
        } else {
            &output.stdout
        };
        let unnamed = (0..60)
            .filter(|n| !said.contains(&format!("queue-{n:02}")))
            .count();
        assert!(
            unnamed == 0 || said.contains(&format!("{unnamed} more")),
            "{unnamed} queues are neither named nor counted in {output}"
        );
    }
}

#[test]
fn enforce_says_how_many_errors_it_does_not_show() {
    assert_none_is_dropped_silently("dead_letter = 'undeclared'", 3);
}

#[test]
fn enforce_says_how_many_warnings_it_does_not_show() {
    assert_none_is_dropped_silently("", 0);
}

#[test]
fn a_csv_cell_of_json_stays_valid_when_its_control_characters_are_escaped() {
    for character in ['\u{200f}', '\u{7f}'] {
        let payload = json!({"name": format!("a{character}b")});
        let server = Container::Stream.stage([json!({"payload": payload, "dlq_error": "boom"})]);
        let csv = server
            .redlq("triage orders:dlq -o csv")
            .run()
            .exits(0)
            .stdout;
        assert!(!csv.contains(character), "{csv:?}");

        let mut reader = csv::Reader::from_reader(csv.as_bytes());
        let column = reader
            .headers()
            .unwrap()
            .iter()
            .position(|name| name == "payload");
        let row = reader.records().next().unwrap().unwrap();
        let cell = &row[column.unwrap()];
        assert_eq!(
            serde_json::from_str::<Value>(cell).ok(),
            Some(payload),
            "{cell}"
        );
    }
}

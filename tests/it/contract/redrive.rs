//! What a redrive does in every container, whatever the format.

use serde_json::json;

use crate::support::{Container, assert_has, assert_skipped, redrive, wait_until};

#[test]
fn everything_moves_oldest_first_and_no_helper_key_is_left() {
    for container in Container::OF_DLQS {
        let server = container.stage_letters(900);
        assert_has(
            &redrive(&server, container.dlq(), "").exits(0).json(),
            json!({"dlq": container.dlq(), "dry_run": false, "moved": 900, "skipped": 0, "remaining": 0, "skips": [],
                   "targets": [{"key": container.destination(), "count": 900}], "errors": []}),
        );
        container.assert_letters(&server, vec![], container.redriven(0..900));
        assert_eq!(server.keys(), container.keys_after_a_redrive());
    }
}

#[test]
fn max_counts_moved_entries_only() {
    for container in Container::OF_DLQS {
        let server = container.stage_letters(0);
        container.append(
            &server,
            container.dlq(),
            [container.junk(3), container.dead(0..10)].concat(),
        );
        assert_has(
            &redrive(&server, container.dlq(), "--max 0").exits(0).json(),
            json!({"moved": 0, "remaining": 13}),
        );
        let report = redrive(&server, container.dlq(), "--max 4").exits(0).json();
        assert_has(&report, json!({"moved": 4, "skipped": 3, "remaining": 9}));
        container.assert_letters(
            &server,
            [container.junk(3), container.dead(4..10)].concat(),
            container.redriven(0..4),
        );
        assert_has(
            &redrive(&server, container.dlq(), "--max 7").exits(1).json(),
            json!({"moved": 6, "skipped": 3}),
        );
    }
}

#[test]
fn what_cannot_be_decoded_stays_in_place_and_stops_no_other() {
    for container in Container::OF_DLQS {
        let server = container.stage_letters(0);
        let mixed = container
            .junk(300)
            .into_iter()
            .zip(container.dead(0..300))
            .flat_map(|(junk, dead)| [junk, dead]);
        container.append(&server, container.dlq(), mixed.collect());
        let report = redrive(&server, container.dlq(), "").exits(1).json();
        assert_has(
            &report,
            json!({"moved": 300, "skipped": 300, "remaining": 300, "skips": [{"count": 300}]}),
        );
        assert!(report["skips"][0]["ids"][0].is_string(), "{report}");
        container.assert_letters(&server, container.junk(300), container.redriven(0..300));
        server
            .redlq("redrive --yes")
            .arg(container.dlq())
            .run()
            .exits(1)
            .prints("nothing was changed");
    }
}

#[test]
fn id_moves_the_entries_that_triage_calls_so() {
    for container in Container::OF_DLQS {
        let server = container.stage_letters(5);
        let listed = server
            .redlq("triage -o jsonl")
            .arg(container.dlq())
            .run()
            .exits(0)
            .jsonl();
        redrive(
            &server,
            container.dlq(),
            &format!("--id {} --id {}", listed[3]["id"], listed[1]["id"]),
        )
        .exits(0);
        container.assert_letters(
            &server,
            container.dead([0, 2, 4]),
            container.redriven([1, 3]),
        );
    }
}

#[test]
fn to_wins_but_must_exist_unless_created_and_is_never_the_dlq() {
    for container in Container::OF_DLQS {
        let server = container.stage_letters(2);
        assert_skipped(&server, container.dlq(), "--to sandbox", "--create");
        redrive(
            &server,
            container.dlq(),
            &format!("--to {}", container.dlq()),
        )
        .exits(3);
        redrive(&server, container.dlq(), "--to sandbox --create --max 1").exits(0);
        redrive(&server, container.dlq(), "--to sandbox").exits(0);
        assert_eq!(container.read(&server, "sandbox"), container.redriven(0..2));
        container.assert_letters(&server, vec![], vec![]);
    }
}

#[test]
fn a_dry_run_reports_what_the_real_run_then_does() {
    for container in Container::OF_DLQS {
        let server = container.stage_letters(5);
        container.append(&server, container.dlq(), container.junk(2));
        let planned = redrive(&server, container.dlq(), "--dry-run")
            .exits(1)
            .json();
        assert_has(&planned, json!({"dry_run": true, "moved": 5, "skipped": 2}));
        let done = redrive(&server, container.dlq(), "").exits(1).json();
        for key in ["moved", "skipped", "targets", "skips"] {
            assert_eq!(planned[key], done[key]);
        }
    }
}

#[test]
fn fail_if_empty_exits_4_when_nothing_is_selected() {
    for container in Container::OF_DLQS {
        let server = container.stage_letters(1);
        redrive(&server, container.dlq(), "--reason other").exits(0);
        redrive(&server, container.dlq(), "--reason other --fail-if-empty").exits(4);
        redrive(&server, container.dlq(), "--fail-if-empty").exits(0);
        assert_has(
            &redrive(&server, container.dlq(), "--fail-if-empty")
                .exits(4)
                .json(),
            json!({"moved": 0}),
        );
    }
}

#[test]
fn a_shell_loop_drains_the_dlq_and_ends_even_with_junk_at_its_head() {
    for (container, junk) in Container::OF_DLQS
        .into_iter()
        .flat_map(|container| [(container, 0), (container, 150)])
    {
        let server = container.stage_letters(0);
        container.append(
            &server,
            container.dlq(),
            [container.junk(junk), container.dead(0..350)].concat(),
        );
        let script = format!(
            "while redlq redrive {} --max 100 --fail-if-empty; do :; done",
            container.dlq()
        );
        server.shell(&script).run().exits(0);
        container.assert_letters(&server, container.junk(junk), container.redriven(0..350));
    }
}

#[test]
fn max_backlog_stops_with_exit_2_when_nothing_is_consumed() {
    for container in Container::OF_DLQS {
        let server = container.stage_letters(30);
        let report = redrive(&server, container.dlq(), "--max-backlog 10 --watch 300ms")
            .exits(2)
            .json();
        assert_has(&report, json!({"moved": 10, "remaining": 20}));
        let cause = container.words_for_a_stall();
        assert!(report["stopped"].to_string().contains(cause), "{report}");
        container.assert_letters(&server, container.dead(10..30), container.redriven(0..10));
    }
}

#[test]
fn max_backlog_keeps_pace_with_a_consumer_and_leaves_later_arrivals() {
    for container in Container::OF_DLQS {
        let server = container.stage_letters(30);
        let run = server
            .redlq("redrive --yes --max-backlog 10 --watch 2m")
            .arg(container.dlq())
            .spawn();
        for round in 0..3 {
            let backlog =
                || server.depth(container.destination()) - container.still_held(round * 10);
            wait_until("ten more", || backlog() >= 10);
            container.append(&server, container.dlq(), container.dead([100 + round]));
            assert_eq!(backlog(), 10);
            container.consume(&server, 10);
        }
        run.wait().exits(0);
        assert_eq!(
            container.read(&server, container.dlq()),
            container.dead(100..103)
        );
    }
}

#[test]
fn with_nobody_to_ask_a_small_redrive_does_not_scan_the_whole_dlq() {
    for container in Container::OF_DLQS {
        let server = container.stage_letters(6000);
        server.cmd("CONFIG RESETSTAT");
        server
            .redlq("redrive --max 1")
            .arg(container.dlq())
            .run()
            .exits(0);
        let sent: usize = server
            .info("total_net_output_bytes")
            .unwrap()
            .parse()
            .unwrap();
        assert!(sent < 6000 * 400 / 2, "{sent} bytes were read");
    }
}

//! What a tired person types, and what is left on their screen.

use super::command_line::COMMANDS;
use crate::support::{
    Container, DLQ, QUEUE, Server, TROUBLE, Terminal, cause_counts, failed, items, moves, play_on,
    redlq, set_policy, staged, string, summary, timeouts, wait_until,
};

fn last_screen(text: &str) -> String {
    let lines: Vec<_> = text.lines().collect();
    assert!(
        lines.iter().all(|line| line.chars().count() <= 80),
        "{text}"
    );
    lines[lines.len().saturating_sub(23)..].join("\n")
}

fn words(count: usize) -> impl Iterator<Item = String> {
    (0..count).map(|n| {
        n.to_string()
            .bytes()
            .map(|digit| char::from(digit - b'0' + b'k'))
            .collect()
    })
}

#[test]
fn short_help_is_short_and_long_help_is_whole() {
    let repairs = [
        "orphans",
        "poison",
        "stale",
        "consumers",
        "trim",
        "groups",
        "reservations",
    ];
    let repairs = repairs.map(|what| format!("repair {what}"));
    for command in COMMANDS
        .into_iter()
        .chain([""])
        .chain(repairs.iter().map(String::as_str))
    {
        let help = redlq(&format!("{command} -h"))
            .env("NO_COLOR", "1")
            .on_terminal()
            .wait()
            .exits(0);
        assert!(help.stdout.lines().count() <= 40, "{help}");
        help.never_says("--sentinel-user");
        redlq(&format!("{command} --help"))
            .run()
            .prints("--sentinel-user");
    }
    let bare = redlq("").on_terminal().wait().exits(3);
    assert_eq!(last_screen(&bare.stdout), bare.stdout.trim_end());
    bare.prints("redlq status");
}

#[test]
fn other_tools_words_for_redrive_lead_to_it() {
    for word in ["replay", "retry", "requeue"] {
        redlq(&format!("{word} q"))
            .run()
            .exits(3)
            .complains("redlq redrive")
            .never_says("repair");
    }
}

#[test]
fn the_answer_of_triage_and_audit_is_on_the_last_screen() {
    for count in [5, 7, 12] {
        let errors = words(count)
            .flat_map(|word| [0, 1, 2].map(|n| failed(n, &format!("no {word} was found"))));
        let server = Container::Stream.stage(errors);
        let screen = last_screen(&server.redlq(&format!("triage {DLQ}")).run().exits(0).stdout);
        assert!(
            screen.contains(&format!("{} dead letters", 3 * count))
                && screen.contains("redlq redrive"),
            "{screen}"
        );
        for cause in items(&summary(&server, DLQ)["causes"]).iter().take(10) {
            assert!(
                screen.contains(string(&cause["id"])) && screen.contains(string(&cause["error"])),
                "{screen}"
            );
        }
    }
    let server = staged("");
    for stream in words(9) {
        play_on(&server, &stream, "g", TROUBLE);
    }
    let screen = last_screen(&server.redlq("audit --match *").run().exits(2).stdout);
    for words in [
        "orphaned-pel-entry",
        "poison-candidate",
        "stale-pending-entry",
        "redlq repair orphans",
        "18 critical",
    ] {
        assert!(screen.contains(words), "{screen}");
    }
}

#[test]
fn the_last_screen_holds_the_warnings_of_triage_and_its_whole_answer() {
    for count in 1..=6 {
        let errors = words(count)
            .flat_map(|word| [0, 1, 2, 3].map(|n| failed(n, &format!("no {word} was found"))));
        let server = Container::Stream.stage(errors);
        let triage = server.redlq("triage orders:dlq --color never --where '.sku == null'");
        let all = Terminal::run(triage, 80, 24).wait().exits(0).stdout;
        // On a busy machine, a line of progress comes first.
        let report = &all[all.find("Server").unwrap()..];
        assert!(report.lines().count() > 24, "{all}");
        let screen = last_screen(report);
        for words in ["warning: --where", "dead letters", "redlq redrive"] {
            assert!(screen.contains(words), "no {words:?} in\n{screen}");
        }
    }
}

#[test]
fn a_cause_is_given_by_a_unique_prefix_or_in_a_list() {
    let server = Container::List.stage(words(20).map(|word| failed(0, &word)));
    let report = summary(&server, DLQ);
    let mut ids: Vec<_> = items(&report["causes"])
        .iter()
        .map(|cause| string(&cause["id"]))
        .collect();
    ids.sort_unstable();
    let shared = &ids
        .windows(2)
        .find(|pair| pair[0][..1] == pair[1][..1])
        .unwrap()[0][..1];
    for command in ["triage", "redrive --yes", "purge --yes"] {
        server
            .redlq(&format!("{command} {DLQ} --cause {shared}"))
            .run()
            .exits(3)
            .complains("fits both");
    }
    assert_eq!(server.depth(DLQ), 20);
    let two = format!("{DLQ} --cause {},{}", &ids[0][..6], ids[1]);
    assert_eq!(
        cause_counts(&summary(&server, &two)),
        serde_json::json!([1, 1])
    );
    moves(&server, &format!("redrive {two} --create"), 2, 0);
}

#[test]
fn a_program_that_starts_from_the_wrong_root_gets_a_hint() {
    let server = Container::List.stage(timeouts(1));
    for command in ["triage", "redrive --create --dry-run", "purge --dry-run"] {
        let run = |program: &str| {
            server
                .redlq(&format!("{command} {DLQ} --where '{program}'"))
                .run()
                .exits(0)
        };
        run(".n == 0").complains(".payload.n");
        run(".payload.n == 0").never_says("always null");
    }
    let transform = server
        .redlq(&format!(
            "redrive {DLQ} --create --transform '.payload.x = 1' --dry-run"
        ))
        .run();
    transform.complains("is given the payload itself");
}

#[test]
fn the_loop_in_the_help_ends_though_every_message_dies_again() {
    let server = Server::start();
    server.rpush_all("orders.dlq", timeouts(150).map(|dead| dead.to_string()));
    set_policy(&server, "[dead_letters.'orders.dlq']\nto = 'orders'");
    let help = redlq("redrive --help").run().stdout;
    let script = help[help.find("while redlq").unwrap()..].replace("sleep 1", ":");
    let mut running = server.shell(&script).spawn();
    let mut deaths = 0;
    wait_until("the loop to end", || {
        while let Some(message) = server.query::<Option<String>>(&format!("LPOP {QUEUE}")) {
            let mut dead: serde_json::Value = serde_json::from_str(&message).unwrap();
            dead["dlq_error"] = "timeout".into();
            server.rpush_all("orders.dlq", [dead.to_string()]);
            deaths += 1;
        }
        !running.is_running() && server.depth(QUEUE) == 0
    });
    assert_eq!(deaths, 150);
}

//! Finding, reading and refusing the policy file.

use crate::support::{BACK_OFF, enforce, governed, play, play_on, set_policy, staged, tally};

const DUE: &str = "ADD 1; G; READ 1; LATER";

#[test]
fn a_bad_file_is_refused_with_its_name_line_and_a_suggestion_before_any_write() {
    let server = staged(DUE);
    let before = server.dump();
    // The last line of each is the bad one.
    for (lines, suggestion) in [
        (
            "[queues.q]\nmax_delivery_atempts = 3",
            "max_delivery_attempts",
        ),
        ("[plans.p]\nack_timout = '2m'", "ack_timeout"),
        ("[dead_letters.d]\nmaxlen = 3", "max_len"),
        ("[queues.q.groups.g]\nretryto = 'r'", "retry_to"),
        ("[queue.q]", "queues"),
        ("[queues.q]\nurl = 'redis://elsewhere.invalid'", "url"),
        ("[queues.q]\nttl = 'soon'", "5m"),
        ("[queues.q]\nttl = 60", "s\""),
        ("[queues.q]\nttl = '5M'", "5m"),
        ("[queues.q]\nack_timeout = '-1s'", "5m"),
        ("[queues.q]\nredelivery_delay_multiplier = 0.5", "1"),
        ("[plans.unused]\nredelivery_delay_multiplier = nan", "1"),
        ("[queues.q]\nmax_delivery_attempts = 0", "1"),
        (
            "[queues.q]\nmax_delivery_attempts = -1",
            "max_delivery_attempts",
        ),
        ("[queues.q]\nredeliver = 'yes'", "true"),
        ("[queues.q]\nredeliver = true", "ack_timeout"),
        ("[queues.q]\ndead_letter = 'q'", "itself"),
        ("[queues.q]\nexpiry = 'q'", "itself"),
        ("[queues.q.groups.g]\ndead_letter = 'q'", "itself"),
        ("[queues.q]\ndead_letter = ''", "empty"),
        ("[queues.shop.orders]", "\"shop.orders\""),
        ("[queues.s]", "duplicate"),
        ("[queues.q", "]"),
        ("[queues.q]\nttl =\u{a0}'1d'", "U+00A0"),
        ("[queues.q]\nttl = “1d”", "plain"),
    ] {
        let policy = format!("{BACK_OFF}{lines}");
        let line = policy.lines().count();
        let place = regex::Regex::new(&format!(r"bad\.toml(:|,? line ){line}\b")).unwrap();
        for command in ["enforce --yes", "status", "audit"] {
            let run = server
                .redlq(&format!("{command} --config bad.toml --json"))
                .file("bad.toml", &policy);
            let error = run.run().exits(3).json()["errors"][0]
                .as_str()
                .unwrap()
                .to_owned();
            let advice = place.splitn(&error, 2).nth(1);
            assert!(
                advice.is_some_and(|advice| advice.contains(suggestion)),
                "{lines:?}, line {line}: {error}"
            );
        }
    }
    assert_eq!(server.dump(), before);
}

#[test]
fn a_queue_may_not_dead_letter_into_itself_through_its_plan() {
    let policy = "[plans.p]\ndead_letter = 'q'\n[dead_letters.q]\n[queues.q]\nplan = 'p'";
    governed(policy, "")
        .redlq("enforce --yes")
        .run()
        .exits(3)
        .complains("redlq.toml");
}

#[test]
fn crlf_and_a_byte_order_mark_are_fine() {
    let server = governed(&format!("\u{feff}{}", BACK_OFF.replace('\n', "\r\n")), DUE);
    assert_eq!(tally(&enforce(&server, 0)), "redelivered 1");
}

#[test]
fn the_flag_outranks_the_variable_which_outranks_the_working_folder() {
    let server = governed("[queues.implicit]", "");
    let status = |flags: &str| {
        let run = server.redlq(&format!("status --json {flags}"));
        run.file("variable.toml", "[queues.variable]")
            .file("flag.toml", "[queues.flag]")
    };
    for (run, key) in [
        (status(""), "implicit"),
        (status("").env("REDLQ_CONFIG", "variable.toml"), "variable"),
        (
            status("--config flag.toml").env("REDLQ_CONFIG", "variable.toml"),
            "flag",
        ),
    ] {
        let output = run.run();
        assert_eq!(output.json()["queues"][0]["key"], key, "{output}");
        assert_eq!(
            output.stderr.contains("redlq.toml"),
            key == "implicit",
            "{output}"
        );
    }
}

#[test]
fn every_command_that_uses_an_implicit_file_names_it_on_stderr() {
    let server = governed(BACK_OFF, "G");
    for line in [
        "status",
        "audit",
        "enforce --yes",
        "repair poison s g --yes",
        "redrive dead --yes",
    ] {
        server.redlq(line).run().exits(0).complains("redlq.toml");
    }
    let quiet = server.redlq("audit --quiet").run().exits(0);
    assert_eq!(
        [quiet.stdout, quiet.stderr],
        ["", ""],
        "cron would send mail"
    );
}

#[test]
fn a_missing_or_empty_file_is_an_error_that_says_what_to_do() {
    let server = staged("G");
    server
        .redlq("enforce --yes")
        .run()
        .exits(3)
        .complains("--config");
    server.redlq("audit").run().exits(3).complains("--match");
    server
        .redlq("audit s --config gone.toml")
        .run()
        .exits(3)
        .complains("gone.toml");
    server
        .redlq("audit s")
        .env("REDLQ_CONFIG", "gone.toml")
        .run()
        .exits(3)
        .complains("gone.toml");
    set_policy(&server, "# Nothing yet.\n");
    server.redlq("audit").run().exits(3);
}

#[test]
fn a_broken_queue_is_left_alone_while_the_others_are_enforced() {
    let server = staged("");
    for (lines, cause) in [
        ("dead_letter = 'undeclared'", "undeclared"),
        ("ttl = '1m'\nexpiry = 'undeclared'", "undeclared"),
        ("dead_letter = 'text'\n[dead_letters.text]", "string"),
    ] {
        set_policy(
            &server,
            &format!("{BACK_OFF}[queues.broken]\nmax_delivery_attempts = 1\n{lines}"),
        );
        play(&server, &format!("FLUSHALL; SET text x; {DUE}"));
        play_on(&server, "broken", "g", DUE);

        let report = enforce(&server, 3);
        assert!(report["errors"].to_string().contains(cause), "{report}");
        assert_eq!(report["redelivered"], 1, "{report}");
        assert_eq!(server.pending("broken", "g").len(), 1);
        assert_eq!(server.keys(), ["broken", "s", "text"]);
    }
}

#[test]
fn an_unknown_plan_is_never_taken_for_no_plan() {
    let server = governed("[plans.standard]\n[queues.s]\nplan = 'standrad'", "G");
    server
        .redlq("enforce --yes")
        .run()
        .exits(3)
        .says("standrad");
}

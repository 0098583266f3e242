//! A dead-letter queue's `ttl`, `max_len` and `archive`.

use crate::support::{
    BACK_OFF, Babel, Eggai, Filter, HOUR, Proxy, Server, ago, archives, enforce, field_values,
    governed, holdings, play, scripts, set_policy, tally,
};

#[test]
fn ttl_and_max_len_each_remove_the_oldest() {
    let server = Server::start();
    let letter = |hours| {
        Babel {
            failed_at_ms: ago(HOUR * hours) as i64,
            ..Babel::new(1)
        }
        .dead()
    };
    let letters = [72, 48, 3, 2, 1].map(letter);
    for (limits, kept) in [
        ("", 5),
        ("ttl = '1d'", 3),
        ("max_len = 4", 4),
        ("max_len = 5", 5),
        ("ttl = '1d'\nmax_len = 4", 3),
        ("ttl = '1d'\nmax_len = 1", 1),
    ] {
        set_policy(
            &server,
            &format!("[plans.p]\n{limits}\n[dead_letters.s]\nplan='p'\n[dead_letters.l]\n{limits}"),
        );
        server.cmd("FLUSHALL");
        server.rpush_all("l", &letters);
        for hours in [72, 48, 3, 2, 1] {
            server.cmd(&format!("XADD s {}-0 n {hours}", ago(HOUR * hours)));
        }
        assert_eq!(enforce(&server, 0)["removed"], 2 * (5 - kept), "{limits}");
        assert_eq!(
            field_values(&server, "s", "n"),
            ["72", "48", "3", "2", "1"][5 - kept..],
            "{limits}"
        );
        assert_eq!(server.list("l"), letters[5 - kept..], "{limits}");
    }
}

#[test]
fn age_is_the_time_of_arrival_and_not_what_the_entry_claims() {
    let server = governed(
        "[dead_letters.s]\nttl = '1d'\n[dead_letters.l]\nttl = '1d'",
        "RPUSH l undated",
    );
    server.xadd("s", "*", &Eggai::new(1).dead());
    assert_eq!(
        server.redlq("enforce --yes --json").run().json()["removed"],
        0
    );
}

#[test]
fn what_is_removed_goes_to_an_archive_that_restores_it() {
    let server = governed(
        "[dead_letters.'../a/b']\nmax_len = 100\narchive = 'kept/here'",
        "",
    );
    server.xadd_all("../a/b", (0..2500).map(|order| Eggai::new(order).dead()));
    let before = server.stream_fields("../a/b");
    assert_eq!(tally(&enforce(&server, 0)), "removed 2400");
    assert_eq!(tally(&enforce(&server, 0)), "");

    let files = archives(&server, "kept/here");
    assert_eq!(
        files.len(),
        1,
        "a pass that removes nothing needs no file: {files:?}"
    );
    server.redlq("restore --yes").arg(&files[0]).run().exits(0);
    assert!(server.stream_fields("../a/b") == [&before[2400..], &before[..2400]].concat());
}

#[test]
fn a_relative_archive_folder_is_beside_the_policy_file_wherever_cron_starts() {
    let server = governed("[dead_letters.s]\nmax_len = 1\narchive = 'kept'", "ADD 2");
    server
        .shell("mkdir elsewhere && cd elsewhere && redlq enforce --yes --config ../redlq.toml")
        .run()
        .exits(0);
    assert_eq!(archives(&server, "kept").len(), 1);
}

#[test]
fn nothing_is_removed_when_the_archive_cannot_be_written() {
    let server = governed("[dead_letters.s]\nmax_len = 1\narchive = 'a-file'", "ADD 3");
    server
        .redlq("enforce --yes")
        .file("a-file", "")
        .run()
        .exits(3)
        .says("a-file");
    assert_eq!(server.depth("s"), 3);
}

#[test]
fn entries_that_its_own_groups_have_not_finished_are_spared_unless_drop_unread() {
    let policy = "[dead_letters.s]\nttl = '1d'\n";
    let server = governed(policy, "OLD 5; G; READ 3; XACK s g @1 @3");
    let report = enforce(&server, 1);
    assert_eq!(report["removed"], 2);
    assert!(
        report["skips"].to_string().contains("drop_unread"),
        "{report}"
    );
    assert_eq!(field_values(&server, "s", "n"), ["2", "4", "5"]);
    assert_eq!(holdings(&server, "s", "g"), ["1600000000000-2 c 1"]);

    set_policy(&server, &format!("{policy}drop_unread = true"));
    assert_eq!(tally(&enforce(&server, 0)), "removed 3");
    assert_eq!(server.pending("s", "g"), []);
    server.redlq("audit").run().exits(0);
}

#[test]
fn max_len_holds_after_a_pass_that_adds_dead_letters() {
    let policy = BACK_OFF.replace("[dead_letters.dead]", "[dead_letters.dead]\nmax_len = 2");
    let script = "ADD 2; G; READ 2; TRIES 1-0 5; TRIES 2-0 5; LATER; XADD dead 1-0 n old";
    let server = governed(&policy, script);
    assert_eq!(tally(&enforce(&server, 0)), "dead_lettered 2, removed 1");
    assert_eq!(field_values(&server, "dead", "n"), ["1", "2"]);
}

#[test]
fn arrivals_past_max_len_that_a_group_has_yet_to_read_are_predicted_to_stay() {
    let policy = BACK_OFF.replace("[dead_letters.dead]", "[dead_letters.dead]\nmax_len = 1");
    let script = "ADD 3; G; READ 3; TRIES 1-0 5; TRIES 2-0 5; TRIES 3-0 5; LATER; XGROUP CREATE dead review 0 MKSTREAM";
    let server = governed(&policy, script);
    let planned = server
        .redlq("enforce --dry-run --json")
        .run()
        .exits(1)
        .json();
    let done = server.redlq("enforce --yes --json").run().exits(1).json();
    assert_eq!(
        [tally(&planned), tally(&done)],
        ["dead_lettered 3, skipped 2"; 2]
    );
    assert_eq!(planned["skips"][0]["reason"], done["skips"][0]["reason"]);
}

#[test]
fn max_len_holds_when_another_pass_takes_some_of_the_same_entries() {
    let proxy = Proxy::default();
    let (server, port) = proxy.front(|_| Server::start());
    set_policy(&server, "[dead_letters.s]\nmax_len = 10");
    // Before each of these, the other pass takes the two oldest entries.
    let moments: [Filter; 2] = [scripts, |words| words[0] == b"XLEN"];
    for moment in moments {
        play(&server, "FLUSHALL; ADD 60");
        let calls = proxy.intercept(moment);
        let mut run = server
            .redlq(&format!("enforce --yes --url redis://127.0.0.1:{port}"))
            .spawn();
        while let Some(_held) = calls.next(|| !run.is_running()) {
            server.cmd(&format!(
                "XTRIM s MAXLEN {}",
                (server.depth("s") - 2).max(10)
            ));
        }
        run.wait().exits(0);
        assert_eq!(
            field_values(&server, "s", "n"),
            (51..=60).map(|n| n.to_string()).collect::<Vec<_>>()
        );
    }
}

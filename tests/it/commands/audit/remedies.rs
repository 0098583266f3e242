//! Every printed remedy is run as printed, under names that need quoting.

use serde_json::Value;

use crate::support::{Report, Server, holdings, play_on, string, words};

/// Stream and group.
const NAMES: [(&str, &str); 3] = [
    (
        "my orders:eu 'a' \"b\" $(touch pwned)",
        "bill:ing `touch pwned` \\ $HOME; *",
    ),
    ("--orders", "-g"),
    ("line\nbreak\x1b[2J é", "tab\t#!"),
];

/// Each fault: its kind, whether a `repair` must be on offer, and its state.
const FAULTS: [(&str, bool, &str); 10] = [
    (
        "orphaned-pel-entry",
        true,
        "ADD 30; G; READ 30; XTRIM s MAXLEN 5; XDEL s 28-0",
    ),
    (
        "poison-candidate",
        true,
        "ADD 2; G; READ 2; TRIES 1-0 3; LATER",
    ),
    (
        "stale-pending-entry",
        true,
        "ADD 2; G; READ 2 \"it's$(gone)\"; LATER",
    ),
    (
        "dead-consumer-candidate",
        true,
        "ADD 2; G; READ 2 \"-it's$(gone)\"; LATER",
    ),
    ("leaked-consumers", true, "G; LEAK 1000; LATER"),
    ("pel-growth", false, "ADD 40; G; READ 40"),
    ("group-lag", false, "ADD 50; G; READ 1"),
    ("abandoned-group", false, "ADD 3; G"),
    (
        "unread-entries-lost",
        false,
        "ADD 9; G; READ 1; XACK s g 1-0; XTRIM s MAXLEN 2",
    ),
    ("dead-letters", false, "ADD 3"),
];

/// No default among them would do, so a remedy that drops one fails to clear its finding.
const THRESHOLDS: &str = "--poison-threshold 2 --pel-warn 40 --lag-warn 40";

struct Incident<'a> {
    server: &'a Server,
    stream: &'a str,
    group: &'a str,
    kind: &'a str,
}

impl Incident<'_> {
    /// Stages the fault in database 3. Beside it a live consumer works on an entry, and another waits.
    fn stage(&self, script: &str) -> Vec<String> {
        let play = |script| play_on(self.server, self.stream, self.group, script);
        play("FLUSHALL; SELECT 3");
        play(script);
        match self.kind {
            "dead-letters" | "abandoned-group" => {}
            _ => play(
                "XADD s 100-0 n 100; XCLAIM s g live 0 100-0 FORCE RETRYCOUNT 2 JUSTID;
                 XGROUP CREATECONSUMER s g waiting",
            ),
        }
        self.healthy()
    }

    /// What no remedy may change: every entry's presence, and what live consumers hold.
    fn healthy(&self) -> Vec<String> {
        let entries = self
            .server
            .stream(self.stream)
            .into_iter()
            .map(|entry| entry.id);
        let mut state: Vec<_> = entries.filter(|id| id.len() <= "100-0".len()).collect();
        if self.kind != "dead-letters" {
            let held = holdings(self.server, self.stream, self.group);
            state.extend(held.into_iter().filter(|row| row.contains(" live ")));
            let consumers: redis::Value = self
                .server
                .send(words("XINFO CONSUMERS").arg(self.stream).arg(self.group));
            state.push(format!("{}", format!("{consumers:?}").contains("waiting")));
        }
        state
    }

    /// A live consumer may have been given more, but nothing may have been taken.
    #[track_caller]
    fn assert_unharmed(&self, before: &[String], remedy: &Value) {
        let after = self.healthy();
        assert!(
            before.iter().all(|fact| after.contains(fact)),
            "{before:?} became {after:?} by {remedy:#}"
        );
    }

    fn audit(&self) -> Report {
        let flag = if self.kind == "dead-letters" {
            "--dlq"
        } else {
            "--stream"
        };
        let line = format!("audit --json {THRESHOLDS} --url {}/3", self.server.url());
        Report::of(
            &self
                .server
                .redlq(&line)
                .arg(format!("{flag}={}", self.stream))
                .run(),
        )
    }

    fn remedy(&self) -> Value {
        let remedy = self.audit().the(self.kind)["remedy"].clone();
        for line in ["command", "shell"]
            .into_iter()
            .filter_map(|part| remedy[part].as_str())
        {
            assert!(
                !line.contains("--yes") && !line.contains(char::is_control),
                "{line:?}"
            );
        }
        remedy
    }
}

fn each_incident(check: impl Fn(&Incident, bool, Value)) {
    let server = Server::start();
    for (stream, group) in NAMES {
        for (kind, repairable, script) in FAULTS {
            // Before 7.0 a loss is only possible: that is info, which has no remedy.
            if kind == "unread-entries-lost" && server.version() < (7, 0) {
                continue;
            }
            let incident = Incident {
                server: &server,
                stream,
                group,
                kind,
            };
            let healthy = incident.stage(script);
            let remedy = incident.remedy();
            check(&incident, repairable, remedy.clone());
            incident.assert_unharmed(&healthy, &remedy);
            assert!(!server.folder().join("pwned").exists(), "{remedy:#}");
        }
    }
}

#[test]
fn every_command_runs_in_redis_cli_and_harms_nothing() {
    each_incident(|Incident { server, .. }, _, remedy| {
        let cli = format!("redis-cli --no-raw -n 3 -p {} < command", server.port());
        let command = format!("{}\n", string(&remedy["command"]));
        let output = server.shell(&cli).file("command", &command).run().exits(0);
        assert!(!output.stdout.trim().is_empty(), "{command}");
        let failed = ["(error)", "Invalid argument", "(empty array)"]
            .iter()
            .any(|sign| output.mentions(sign));
        assert!(!failed, "{command}{output}");
    });
}

#[test]
fn every_shell_line_runs_in_sh_and_a_repair_clears_its_finding() {
    each_incident(|incident, repairable, remedy| {
        let line = remedy["shell"].as_str().unwrap_or_default();
        assert_eq!(
            line.starts_with("redlq repair "),
            repairable,
            "{}: {remedy:#}",
            incident.kind
        );
        if !line.is_empty() {
            // Names that start with a dash come last, after `--`.
            let (flags, names) = line.split_at(line.find(" -- ").unwrap_or(line.len()));
            incident
                .server
                .shell(&format!("{flags} --yes{names}"))
                .run()
                .exits(0);
        }
        if repairable {
            let after = incident.audit();
            assert!(after.all(incident.kind).is_empty(), "after {line}: {after}");
        }
    });
}

#[test]
fn a_stale_entry_whose_owner_is_alive_gets_only_a_command_to_look_with() {
    let server = Server::start();
    let incident = Incident {
        server: &server,
        stream: "s",
        group: "g",
        kind: "stale-pending-entry",
    };
    incident.stage("ADD 2; G; READ 1; LATER; READ 1");
    let (remedy, before) = (incident.remedy(), server.dump());
    assert_eq!(remedy.get("shell"), None);
    server.cmd(string(&remedy["command"]));
    assert_eq!(server.dump(), before);
}

#[test]
fn the_remedy_for_a_dead_consumer_leaves_the_stale_entry_of_a_live_one() {
    let server = Server::start();
    for kind in ["stale-pending-entry", "dead-consumer-candidate"] {
        let incident = Incident {
            server: &server,
            stream: "s",
            group: "g",
            kind,
        };
        let healthy = incident.stage("ADD 3; G; READ 1 dead; READ 1 live; LATER; READ 1 live");
        let remedy = incident.remedy();
        if let Some(line) = remedy["shell"].as_str() {
            server.shell(&format!("{line} --yes")).run().exits(0);
        }
        server.cmd(string(&remedy["command"]));
        incident.assert_unharmed(&healthy, &remedy);
    }
}

#[test]
fn a_remedy_for_one_group_does_not_deliver_again_to_another() {
    let server = Server::start();
    let incident = Incident {
        server: &server,
        stream: "s",
        group: "g",
        kind: "dead-consumer-candidate",
    };
    incident.stage("ADD 2; G; READ 2 dead; LATER; XGROUP CREATE s other $");
    if let Some(line) = incident.remedy()["shell"].as_str() {
        server.shell(&format!("{line} --yes")).run().exits(0);
    }
    assert_eq!(server.depth("s"), 3);
}

#[test]
fn a_shell_line_keeps_the_user_and_the_time_thresholds_but_not_the_password() {
    let server = Server::start();
    play_on(
        &server,
        "s",
        "g",
        "ADD 2; G; READ 1 dead; LATER; READ 1 slow; LATER",
    );
    let url = server.user("ops", "~* +@all");
    server.cmd("ACL SETUSER default off");
    let line = format!("audit s --json --url {url} --stale-after 90m --dead-consumer-after 90m");
    let output = server.redlq(&line).run().exits(1).never_says("ops-secret");

    let report = Report::of(&output);
    let shell = string(&report.the("stale-pending-entry")["remedy"]["shell"]);
    server
        .shell(&format!("{shell} --yes"))
        .env("REDLQ_PASSWORD", "ops-secret")
        .run()
        .exits(0);
    assert_eq!(holdings(&server, "s", "g"), ["2-0 slow 1"]);
}

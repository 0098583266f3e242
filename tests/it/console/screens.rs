//! Every screen, whole, at two sizes. See `snapshots.rs` for how to update them.

use std::time::{Duration, Instant};

use regex::{Captures, Regex};
use serde_json::json;

use super::driver::{Console, ENTER, ESC, RIGHT, command};
use super::outage::outage;
use crate::support::Server;

const POLICY: &str = "\
[queues.payments]
max_delivery_attempts = 5
dead_letter = \"payments:dlq\"

[dead_letters.\"payments:dlq\"]
";
/// How long a screen gets to become what its snapshot says, and to settle where that is rewritten.
const PATIENCE: Duration = Duration::from_secs(30);
const SETTLING: Duration = Duration::from_millis(700);

fn incident() -> Server {
    let server = outage();
    server.cmds("XADD payments 1-1 a b; XGROUP CREATE payments billing 0; XREADGROUP GROUP billing w STREAMS payments >; XDEL payments 1-1");
    std::fs::write(server.folder().join("redlq.toml"), POLICY).unwrap();
    let run = json!({
        "v": 1, "id": "1", "at": "2023-11-14T09:00:00Z", "finished_at": "2023-11-14T09:00:02Z",
        "user": "ops", "host": "bastion", "server": format!("127.0.0.1:{}, db 0", server.port()),
        "command": "purge", "key": "pay", "selection": "--type junk", "moved": 1200, "exit_code": 0,
        "actions": [{"action": "purged", "count": 1200, "key": "bull:pay:wait"}], "archive": "/srv/junk.jsonl",
    });
    std::fs::write(server.folder().join("journal.jsonl"), format!("{run}\n")).unwrap();
    server
}

struct Tour {
    console: Console,
    size: String,
    port: Regex,
    /// What depends on the clock: times of this year or later, and spans that are running.
    clock: Regex,
}

impl Tour {
    /// Every mask is as wide as what it hides, so that the borders stay where they are.
    fn text(&mut self) -> String {
        let blank = |found: &Captures| " ".repeat(found[0].chars().count());
        let text = self.console.text();
        let text = self.port.replace_all(&text, "PPPPP");
        let text = self.clock.replace_all(&text, blank).into_owned();
        // How many counts a trend has by now depends on the machine.
        if text.contains("TREND") {
            text.replace(|c| matches!(c, '▁'..='█' | '·'), " ")
        } else {
            text
        }
    }

    fn go(&mut self, keys: &str, sign: &str) -> &mut Self {
        self.console.press(keys, sign);
        self
    }

    /// Panes fill in one after another, so it waits for the screen to be as it was recorded.
    fn visit(&mut self, name: &str, keys: &str, sign: &str) -> &mut Self {
        self.go(keys, sign);
        let snapshot = format!("{name}_{}", self.size);
        let path = format!(
            "{}/tests/it/console/snapshots/it__console__screens__{snapshot}.snap",
            env!("CARGO_MANIFEST_DIR")
        );
        let recorded = std::fs::read_to_string(path).unwrap_or_default();
        let is_rewritten = std::env::var("INSTA_UPDATE").is_ok_and(|value| value == "always");
        let deadline = Instant::now() + if is_rewritten { SETTLING } else { PATIENCE };
        let mut text = self.text();
        while !recorded.ends_with(&format!("---\n{text}")) && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(10));
            text = self.text();
        }
        insta::assert_snapshot!(snapshot, text, name);
        self
    }
}

fn tour(columns: u16, rows: u16) {
    let server = incident();
    let mut console = Console::run(command(&server, "").env("REDLQ_JOURNAL", "journal.jsonl"));
    console.shows("ORPHANS");
    if columns != 80 {
        console.resize(columns, rows);
    }
    let mut tour = Tour {
        console,
        size: format!("{columns}x{rows}"),
        // A port has five digits, as its mask has.
        port: Regex::new(&format!(r"\b{}\b", server.port())).unwrap(),
        clock: Regex::new(
            r#""timestamp": "\d+"|20(2[4-9]|[3-9]\d)(-\d\d-\d\d \d\d:\d\d:\d\d|\d{4}T\d{6}Z)|the last \d+[ms]( \d+s)?|\d+m?s?( \d+s)? left.*?  "#,
        )
        .unwrap(),
    };
    tour.visit("queues", "", "0/s")
        .visit("help", "?", "Everywhere")
        .go(ESC, "TREND")
        .visit("findings", "3", "SEVERITY")
        .visit("finding", ENTER, "Findings › ")
        .visit("history", "4", "RESULT")
        .visit("record", ENTER, "History › ")
        .go("1", "TREND")
        .go("/payments\r", "1 queue")
        .visit("policy", "o", "USED BY")
        .visit("question", "d", "(none)")
        .visit("change", "\x1b[B\r", "Press y")
        .visit("failures", "2", "2 errors")
        .visit("search", "f18012\r", "2 matches")
        .go("1", "TREND")
        .go("/\x15pay\r", "2 queues")
        .go(ENTER, "6 waiting jobs")
        .visit("waiting", "", "2 types")
        .visit("retrying", &RIGHT.repeat(2), "2 errors")
        .go(ENTER, "10 jobs")
        .visit("jobs", "j ", "1 marked")
        .visit("job", ENTER, "all frames")
        .go(ESC, "1 marked")
        .go(ESC, "2 errors")
        .visit("plan", "r", "Press y")
        .go("c2\r", "The first 2")
        .go("w5m\r", "up to 5m");
    tour.console.agree("2 done");
    tour.visit("run", "", "left")
        .visit("result", ESC, "Interrupted");
    tour.console.quit();
}

#[test]
fn on_a_small_terminal() {
    tour(80, 24);
}

#[test]
fn on_a_large_terminal() {
    tour(160, 45);
}

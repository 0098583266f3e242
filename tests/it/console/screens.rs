//! Every screen, whole, at two sizes. See `snapshots.rs` for how to update them.

use regex::Regex;

use super::driver::{Console, ENTER, ESC};
use crate::support::{Babel, Server};

const POLICY: &str = "\
[queues.payments]
max_delivery_attempts = 5
dead_letter = \"payments:dlq\"

[dead_letters.\"payments:dlq\"]
";

fn incident() -> Server {
    let server = Server::start();
    let letter = |order: usize| {
        let letter = Babel {
            failed_at_ms: 1_700_000_000_000 + 600_000 * order as i64,
            ..Babel::new(order)
        };
        if order % 4 == 3 {
            Babel {
                error: "订单没有地址".into(),
                exception: "AddressError".into(),
                ..letter
            }
            .dead()
        } else {
            letter.dead()
        }
    };
    server.rpush_all(Babel::DLQ, (0..40).map(letter));
    server.cmds("XADD payments 1-1 a b; XGROUP CREATE payments billing 0; XREADGROUP GROUP billing w STREAMS payments >; XDEL payments 1-1");
    std::fs::write(server.folder().join("redlq.toml"), POLICY).unwrap();
    server
}

fn tour(columns: u16, rows: u16) {
    let server = incident();
    let mut console = Console::open(&server, "");
    console.shows("ORPHANS");
    if columns != 80 {
        console.resize(columns, rows);
    }
    // A port has five digits, as its mask has.
    let port = Regex::new(&format!(r"\b{}\b", server.port())).unwrap();
    // The last line is drawn last, so a screen is whole once it ends with the right keys.
    let mut visit = |name: &str, keys: &str, sign: &str, last_keys: &str| {
        console
            .press(keys, sign)
            .until(last_keys, |text| text.ends_with(last_keys));
        let mut text = console.text();
        // A frame may arrive in pieces.
        loop {
            std::thread::sleep(std::time::Duration::from_millis(50));
            if std::mem::replace(&mut text, console.text()) == text {
                break;
            }
        }
        if !name.is_empty() {
            insta::assert_snapshot!(
                format!("{name}_{columns}x{rows}"),
                port.replace_all(&text, "PPPPP"),
                name
            );
        }
    };
    visit("queues", "", "ORPHANS", "quit");
    visit("help", "?", "Everywhere", "quit");
    visit("", ESC, "TREND", "quit");
    visit("findings", "f", "SEVERITY", "quit");
    visit("finding", ENTER, "The data is gone", "quit");
    visit("", ESC, "SEVERITY", "quit");
    visit("", ESC, "TREND", "quit");
    visit("policy", "o", "USED BY", "quit");
    visit("question", "d", "(none)", "choose");
    visit("change", "\x1b[B\r", "Press y", "quit");
    visit("", ESC, "USED BY", "quit");
    visit("", ESC, "TREND", "quit");
    visit("causes", "j\r", "40 dead letters, 2 causes", "quit");
    visit("", ENTER, "30 entries", "quit");
    visit("entries", "j ", "1 marked", "quit");
    visit("entry", ENTER, "babelqueue", "quit");
    visit("", ESC, "1 marked", "quit");
    visit("", ESC, "2 causes", "quit");
    visit("plan", "r", "Press y", "quit");
    visit("", "c2\r", "The first 2", "quit");
    visit("", "y", "2 done", "quit");
    let waiting = Regex::new(r"\d+m?s?( \d+s)? left").unwrap();
    let text = console.shows("left").text();
    let text = waiting
        .replace(&port.replace_all(&text, "PPPPP"), "[time] left")
        .into_owned();
    insta::assert_snapshot!(format!("run_{columns}x{rows}"), text, "run");
    let text = console.press(ESC, "Interrupted").shows("? help").text();
    insta::assert_snapshot!(
        format!("result_{columns}x{rows}"),
        port.replace_all(&text, "PPPPP"),
        "result"
    );
    console.quit();
}

#[test]
fn on_a_small_terminal() {
    tour(80, 24);
}

#[test]
fn on_a_large_terminal() {
    tour(120, 40);
}

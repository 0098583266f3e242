//! Types into the console, and reads its screen as a terminal would show it.

use std::num::NonZero;
use std::time::{Duration, Instant};

use crate::support::{Output, Redlq, Server, Terminal, wait_until};

pub const ENTER: &str = "\r";
pub const ESC: &str = "\x1b";
pub const RIGHT: &str = "\x1b[C";
pub const LEFT: &str = "\x1b[D";
const PATIENCE: Duration = Duration::from_secs(60);

const BORDERS: [char; 7] = ['│', '┃', '─', '╭', '╮', '╰', '╯'];

pub struct Console {
    pub terminal: Terminal,
    parser: vt100::Parser,
    parsed: usize,
}

/// The console gets a session of its own, so that the terminal is the one that controls it.
pub fn command(server: &Server, flags: &str) -> Redlq {
    let script = format!("exec setsid --ctty redlq console {flags}");
    server.shell(&script).env("TERM", "xterm-256color")
}

fn cells(count: u16) -> NonZero<u16> {
    NonZero::new(count).unwrap()
}

impl Console {
    pub fn open(server: &Server, flags: &str) -> Self {
        Self::run(command(server, flags))
    }

    pub fn run(command: Redlq) -> Self {
        Self {
            terminal: Terminal::run(command, 80, 24),
            parser: vt100::Parser::new(cells(24), cells(80), 0),
            parsed: 0,
        }
    }

    pub fn screen(&mut self) -> &vt100::Screen {
        let bytes = self.terminal.bytes_from(self.parsed);
        self.parsed += bytes.len();
        self.parser.process(&bytes);
        self.parser.screen()
    }

    pub fn text(&mut self) -> String {
        let screen = self.screen();
        let rows = screen.rows(0, screen.size().1.get());
        rows.map(|row| row.trim_end().to_owned() + "\n").collect()
    }

    /// Waits until the screen's text, with each run of spaces and borders as one space, is as wanted.
    #[track_caller]
    pub fn until(&mut self, what: &str, is_wanted: impl Fn(&str) -> bool) -> &mut Self {
        let started = Instant::now();
        loop {
            let (has_ended, text) = (self.terminal.has_ended(), self.text());
            if is_wanted(&Vec::from_iter(text.replace(BORDERS, " ").split_whitespace()).join(" ")) {
                return self;
            }
            assert!(
                !has_ended && started.elapsed() < PATIENCE,
                "waited for {what:?} on:\n{text}"
            );
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    #[track_caller]
    pub fn shows(&mut self, words: &str) -> &mut Self {
        self.until(words, |text| text.contains(words))
    }

    /// Types, and waits for what that leads to.
    #[track_caller]
    pub fn press(&mut self, keys: &str, then: &str) -> &mut Self {
        self.terminal.type_in(keys);
        self.shows(then)
    }

    /// Presses `y`. A test types so fast that the console may ask for it a second time.
    #[track_caller]
    pub fn agree(&mut self, then: &str) -> &mut Self {
        const AGAIN: &str = "very quickly";
        self.terminal.type_in("y");
        self.until(then, |text| text.contains(then) || text.contains(AGAIN));
        if self.text().contains(AGAIN) {
            self.press("y", then);
        }
        self
    }

    /// Another key straight after Esc would make one key of the two, so this waits for `gone` to go.
    #[track_caller]
    pub fn escape(&mut self, gone: &str) -> &mut Self {
        self.shows(gone).terminal.type_in(ESC);
        self.until(&format!("no {gone}"), |text| !text.contains(gone))
    }

    pub fn resize(&mut self, columns: u16, rows: u16) -> &mut Self {
        self.screen();
        self.parser
            .screen_mut()
            .set_size(cells(rows), cells(columns));
        self.parser.process(b"\x1b[2J");
        self.terminal.resize(columns, rows);
        self
    }

    pub fn quit(mut self) -> Output {
        self.terminal.type_in("q");
        self.ended().exits(0)
    }

    /// Waits for the end, and checks that the terminal is as it was. The output is what it then shows.
    #[track_caller]
    pub fn ended(mut self) -> Output {
        wait_until("the end of the console", || self.terminal.has_ended());
        assert!(self.terminal.is_cooked());
        assert!(!self.screen().alternate_screen() && !self.screen().hide_cursor());
        let text = self.text();
        let mut output = self.terminal.wait();
        output.stdout = text;
        output
    }
}

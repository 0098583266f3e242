//! A pseudo-terminal, for prompts, progress bars and colour.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::AsFd;
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use rustix::fs::{Mode, OFlags};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{LocalModes, Winsize, tcgetattr, tcsetwinsize};

use super::process::holds;
use super::{Output, Redlq, Running, Signal, text, wait_until};

pub struct Terminal {
    process: Running,
    keyboard: File,
    screen: Arc<Mutex<Vec<u8>>>,
    reader: JoinHandle<()>,
}

fn set_size(terminal: impl AsFd, columns: u16, rows: u16) {
    let size = Winsize {
        ws_row: rows,
        ws_col: columns,
        ws_xpixel: 0,
        ws_ypixel: 0,
    };
    tcsetwinsize(terminal, size).unwrap();
}

impl Terminal {
    pub fn run(redlq: Redlq, columns: u16, rows: u16) -> Self {
        let master = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        fcntl_setfd(&master, FdFlags::CLOEXEC).unwrap();
        grantpt(&master).unwrap();
        unlockpt(&master).unwrap();
        let name = ptsname(&master, Vec::new()).unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let slave = rustix::fs::open(name, flags, Mode::empty()).unwrap();
        set_size(&slave, columns, rows);
        let process = redlq.spawn_with(move |command| {
            let end = || slave.try_clone().unwrap();
            command.stdin(end()).stdout(end()).stderr(end());
        });

        let keyboard = File::from(master);
        let screen = Arc::new(Mutex::new(Vec::new()));
        let (mut source, sink) = (keyboard.try_clone().unwrap(), Arc::clone(&screen));
        let reader = std::thread::spawn(move || {
            let mut chunk = [0; 4096];
            while let Ok(length @ 1..) = source.read(&mut chunk) {
                sink.lock().unwrap().extend_from_slice(&chunk[..length]);
            }
        });
        Self {
            process,
            keyboard,
            screen,
            reader,
        }
    }

    /// All that has been written so far, escape sequences included.
    pub fn screen(&self) -> String {
        text(&self.screen.lock().unwrap())
    }

    /// The bytes that have been written, from this position on.
    pub fn bytes_from(&self, position: usize) -> Vec<u8> {
        self.screen.lock().unwrap()[position..].to_vec()
    }

    pub fn pid(&self) -> u32 {
        self.process.pid()
    }

    pub fn has_ended(&self) -> bool {
        self.reader.is_finished()
    }

    pub fn resize(&self, columns: u16, rows: u16) {
        set_size(&self.keyboard, columns, rows);
    }

    /// Whether it echoes and edits lines, as a shell expects to find it.
    pub fn is_cooked(&self) -> bool {
        let modes = tcgetattr(&self.keyboard).unwrap().local_modes;
        modes.contains(LocalModes::ECHO | LocalModes::ICANON)
    }

    /// Waits for `words` to be shown, and fails if the program ends without them.
    #[track_caller]
    pub fn expect(&self, words: &str) {
        let shown = || {
            holds(
                &anstream::adapter::strip_str(&self.screen()).to_string(),
                words,
            )
        };
        wait_until(words, || self.reader.is_finished() || shown());
        assert!(shown(), "no {words:?} on the screen:\n{}", self.screen());
    }

    pub fn type_in(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    /// This is not a controlling terminal, so Ctrl-C is `signal(Signal::INT)`.
    pub fn signal(&mut self, signal: Signal) {
        self.process.signal(signal);
    }

    /// Waits for the end. The screen, with plain newlines, is the output's `stdout`.
    #[track_caller]
    pub fn wait(self) -> Output {
        let mut output = self.process.wait();
        self.reader.join().unwrap();
        output.stdout = text(&self.screen.lock().unwrap()).replace("\r\n", "\n");
        assert!(!output.stdout.contains("panicked at"), "{output}");
        output
    }
}

//! Turns signals into a request to cancel.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::cancel::Cancel;

pub(super) struct Signals {
    pub cancel: Cancel,
    /// The number of the signal that came, or 0.
    number: Arc<AtomicUsize>,
}

impl Signals {
    /// The first signal asks to stop after the batch in flight; a second ends the process at once.
    /// Where a handler can't be set, the signal simply kills, which is safe too.
    pub(super) fn watch() -> Self {
        let signals = Self {
            cancel: Cancel::default(),
            number: Arc::default(),
        };
        for signal in [SIGINT, SIGTERM] {
            let _ = flag::register_conditional_default(signal, signals.cancel.flag());
            signals.cancel_on(signal);
        }
        #[cfg(unix)]
        {
            use signal_hook::consts::{SIGHUP, SIGXFSZ};
            // A terminal that closes sends more than one hangup, so a second one does not kill.
            if !is_ignored(SIGHUP) {
                signals.cancel_on(SIGHUP);
            }
            // With a handler, a file that hits its size limit is an error to report instead of a kill.
            let _ = flag::register(SIGXFSZ, Arc::default());
        }
        signals
    }

    pub(super) fn cancel_on(&self, signal: i32) {
        let _ = flag::register_usize(signal, Arc::clone(&self.number), signal as usize);
        let _ = flag::register(signal, self.cancel.flag());
    }

    /// The exit code of a process that a signal has stopped, if one came.
    pub(super) fn exit_code(&self) -> Option<u8> {
        self.received().map(|signal| 128 + signal)
    }

    /// Sleeps until a round that has `started` has lasted for `every`. The result is `exit_code`.
    pub(super) fn await_round(&self, started: Instant, every: Duration) -> Option<u8> {
        self.cancel.sleep(every.saturating_sub(started.elapsed()));
        self.exit_code()
    }

    pub(super) fn received(&self) -> Option<u8> {
        u8::try_from(self.number.load(Ordering::SeqCst))
            .ok()
            .filter(|&number| number != 0)
    }
}

/// Whether the run was started with the signal ignored, as by `nohup`. Only Linux says so without
/// unsafe code. Elsewhere it shows in that `nohup` takes the terminal away.
#[cfg(unix)]
fn is_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status
        .lines()
        .find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    match mask {
        Some(mask) => mask & (1 << (signal - 1)) != 0,
        None => !std::io::IsTerminal::is_terminal(&std::io::stderr()),
    }
}

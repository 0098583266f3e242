//! Turns signals into a request to cancel.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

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
        let signals = Self { cancel: Cancel::default(), number: Arc::default() };
        for signal in [SIGINT, SIGTERM] {
            let _ = flag::register_conditional_default(signal, signals.cancel.flag());
            let _ = flag::register_usize(signal, Arc::clone(&signals.number), signal as usize);
            let _ = flag::register(signal, signals.cancel.flag());
        }
        // With a handler, a file that hits its size limit is an error to report instead of a kill.
        #[cfg(unix)]
        let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
        #[cfg(unix)]
        take_signals_aside();
        signals
    }

    pub(super) fn received(&self) -> Option<u8> {
        u8::try_from(self.number.load(Ordering::SeqCst)).ok().filter(|&number| number != 0)
    }
}

/// A signal fails a read that has a timeout, and the `redis` crate then throws that reply away. So
/// an idle thread takes the signals, and this one and its later threads block them.
#[cfg(unix)]
fn take_signals_aside() {
    use nix::sys::signal::{SigSet, Signal};
    let idle = std::thread::Builder::new().spawn(|| {
        loop {
            std::thread::park();
        }
    });
    if idle.is_ok() {
        let _ = SigSet::from_iter([Signal::SIGINT, Signal::SIGTERM]).thread_block();
    }
}

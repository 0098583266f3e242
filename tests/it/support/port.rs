//! Loopback ports that no other test, in this process or another, will take.

use std::fs::{self, File};
use std::net::TcpListener;
use std::sync::atomic::{AtomicU32, Ordering};

/// Both this range and the cluster bus ports above it lie below the kernel's ephemeral ports, so
/// no outgoing connection takes a port while its server is down.
const FIRST: u32 = 10_000;
const COUNT: u32 = 6_000;
const BUS_OFFSET: u16 = 10_000;

/// A free port, and the cluster bus port that goes with it, held by a file lock until dropped.
pub struct Port {
    pub number: u16,
    _lock: File,
}

impl Port {
    pub fn reserve() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        let user = rustix::process::getuid().as_raw();
        let locks = std::env::temp_dir().join(format!("redlq-test-ports-{user}"));
        fs::create_dir_all(&locks).unwrap();
        let start = std::process::id().wrapping_mul(97) % COUNT;
        (0..COUNT)
            .find_map(|_| {
                let number =
                    (FIRST + (start + NEXT.fetch_add(1, Ordering::Relaxed)) % COUNT) as u16;
                let lock = File::create(locks.join(number.to_string())).unwrap();
                (lock.try_lock().is_ok() && is_free(number) && is_free(number + BUS_OFFSET))
                    .then_some(Self {
                        number,
                        _lock: lock,
                    })
            })
            .expect("no free loopback port")
    }
}

fn is_free(port: u16) -> bool {
    TcpListener::bind(("127.0.0.1", port)).is_ok()
}

//! When a pending entry is due for what. Times are milliseconds.

pub(super) const DEFAULT_ACK_TIMEOUT: i64 = 60_000;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Delivery {
    pub max_attempts: Option<i64>,
    pub redeliver: bool,
    /// How long the policy says that a handler may take, if it says.
    pub(super) stated_timeout: Option<i64>,
    pub(super) delay: i64,
    pub(super) multiplier: f64,
    pub(super) max_delay: i64,
}

impl Delivery {
    pub(crate) fn ack_timeout(&self) -> i64 {
        self.stated_timeout.unwrap_or(DEFAULT_ACK_TIMEOUT)
    }

    pub(crate) fn is_exhausted(&self, attempts: i64) -> bool {
        self.max_attempts.is_some_and(|max| attempts >= max)
    }

    /// How long an entry must be idle, after this many attempts, before `enforce` acts on it.
    /// The result is `None` if it never will.
    pub(crate) fn due_after(&self, attempts: i64) -> Option<i64> {
        if self.is_exhausted(attempts) {
            return Some(self.ack_timeout());
        }
        // The cast saturates, and turns the NaN of 0 × ∞ into 0.
        let delay = (self.delay as f64 * self.multiplier.powf((attempts.max(1) - 1) as f64)) as i64;
        self.redeliver
            .then(|| self.ack_timeout().saturating_add(delay.min(self.max_delay)))
    }
}

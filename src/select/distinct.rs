use std::collections::HashSet;

use crate::limits;

/// The identities of the messages seen so far, up to a limit.
#[derive(Debug, Default)]
pub(crate) struct Distinct {
    seen: HashSet<u128>,
    /// Some identities were not remembered, so their duplicates pass for new.
    pub overflowed: bool,
}

impl Distinct {
    pub(crate) fn contains(&self, identity: u128) -> bool {
        self.seen.contains(&identity)
    }

    /// Remembers the identity, and says whether it had been seen before.
    pub(crate) fn repeats(&mut self, identity: u128) -> bool {
        if self.seen.len() < limits::DISTINCT_MESSAGES {
            return !self.seen.insert(identity);
        }
        let seen = self.contains(identity);
        self.overflowed |= !seen;
        seen
    }
}

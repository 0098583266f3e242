use std::collections::HashSet;

use crate::limits;

/// A set that grows holds its old table and the new one at once. Many small sets grow in small steps.
const SETS: usize = 32;

/// The identities of the messages seen so far, up to a limit.
#[derive(Debug, Default)]
pub(crate) struct Distinct {
    seen: [HashSet<u128>; SETS],
    count: usize,
    /// Some identities were not remembered, so their duplicates pass for new.
    pub overflowed: bool,
}

/// An identity is a hash, so this spreads them evenly.
fn set_of(identity: u128) -> usize {
    (identity % SETS as u128) as usize
}

impl Distinct {
    pub(crate) fn contains(&self, identity: u128) -> bool {
        self.seen[set_of(identity)].contains(&identity)
    }

    /// Remembers the identity, and says whether it had been seen before.
    pub(crate) fn repeats(&mut self, identity: u128) -> bool {
        if self.count < limits::DISTINCT_MESSAGES {
            let is_new = self.seen[set_of(identity)].insert(identity);
            self.count += usize::from(is_new);
            return !is_new;
        }
        let seen = self.contains(identity);
        self.overflowed |= !seen;
        seen
    }
}

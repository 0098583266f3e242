//! Cluster slots, and the names of helper keys that must share a slot with their neighbour.

use std::sync::LazyLock;

use crc16::{State, XMODEM};

use crate::model::Name;

pub(in crate::store) const SLOTS: usize = 16_384;
const RESERVATION_GLOB: &str = ":redlq:reservation:????";

fn hash(bytes: &[u8]) -> usize {
    usize::from(State::<XMODEM>::calculate(bytes)) % SLOTS
}

fn hash_tag(key: &[u8]) -> Option<&[u8]> {
    let after = &key[memchr::memchr(b'{', key)? + 1..];
    Some(&after[..memchr::memchr(b'}', after)?]).filter(|tag| !tag.is_empty())
}

pub(in crate::store) fn slot(key: &Name) -> usize {
    hash(hash_tag(key.as_bytes()).unwrap_or(key.as_bytes()))
}

/// The keys that redlq writes for itself. `docs/guarantees.md` describes each.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Helper {
    Reservation,
    Sequence,
    Fence,
    Ledger,
    Restore,
    /// These two belong to the archive that has this id.
    Receipt(u64),
    Restored(u64),
}

/// For each slot, the alphabetically first four letters that hash to it.
static SUFFIXES: LazyLock<Vec<[u8; 4]>> = LazyLock::new(|| {
    let mut suffixes = vec![[0; 4]; SLOTS];
    let mut missing = SLOTS;
    for number in 0..26u32.pow(4) {
        let letters = [3, 2, 1, 0].map(|place| b'a' + (number / 26u32.pow(place) % 26) as u8);
        let found = &mut suffixes[hash(&letters)];
        if found[0] == 0 {
            *found = letters;
            missing -= 1;
        }
        if missing == 0 {
            break;
        }
    }
    suffixes
});

/// `<neighbour>:redlq:<role>:<four letters>`, in the neighbour's slot.
///
/// The neighbour comes first so that ACL patterns cover its helpers. A hash tag can't be added to
/// a key that holds braces, so the letters steer the slot instead. These names are stored data.
pub(crate) fn helper_key(neighbour: &Name, helper: Helper) -> Name {
    let role = match helper {
        Helper::Reservation => "reservation",
        Helper::Sequence => "sequence",
        Helper::Fence => "fence",
        Helper::Ledger => "ledger",
        Helper::Restore => "restore",
        Helper::Receipt(archive) => &format!("receipt-{archive:016x}"),
        Helper::Restored(archive) => &format!("restored-{archive:016x}"),
    };
    let prefix = neighbour.with_suffix(format!(":redlq:{role}:"));
    if hash_tag(neighbour.as_bytes()).is_some() {
        return prefix.with_suffix("aaaa");
    }
    // The checksum is linear: that of prefix + letters is that of prefix + zeros, xor that of the letters.
    let needed = slot(neighbour) ^ hash(prefix.with_suffix([0; 4]).as_bytes());
    prefix.with_suffix(SUFFIXES[needed])
}

/// A glob for the reservations of the keys that match `pattern`.
pub(in crate::store) fn reservations_matching(pattern: &Name) -> Name {
    pattern.with_suffix(RESERVATION_GLOB)
}

/// Whether the key is one of those that `helper_key` names.
pub(in crate::store) fn is_helper(key: &Name) -> bool {
    key.as_bytes().rsplit(|&byte| byte == b':').nth(2) == Some(b"redlq")
}

/// The source that `key` is the reservation of, if it is one.
pub(in crate::store) fn reserved_from(key: &Name) -> Option<Name> {
    let length = key.as_bytes().len().checked_sub(RESERVATION_GLOB.len())?;
    let (source, suffix) = key.as_bytes().split_at(length);
    suffix
        .starts_with(RESERVATION_GLOB.trim_end_matches('?').as_bytes())
        .then(|| source.into())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn slots_match_the_cluster_specification() {
        assert_eq!(slot(&"123456789".into()), 0x31c3);
        assert_eq!(slot(&"foo{{bar}}zap".into()), slot(&"{bar".into()));
        assert_ne!(slot(&"foo{}{bar}".into()), slot(&"bar".into()));
    }

    #[test]
    fn every_slot_has_a_suffix() {
        assert!(SUFFIXES.iter().all(|letters| letters[0] != 0));
    }

    proptest! {
        #![proptest_config(crate::seeded::config())]

        #[test]
        fn a_helper_shares_its_neighbours_slot(key in "[a-c{}:é]{1,12}") {
            let key = Name::from(key.as_str());
            prop_assert_eq!(slot(&helper_key(&key, Helper::Fence)), slot(&key));
        }
    }
}

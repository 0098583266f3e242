use xxhash_rust::xxh3::Xxh3;

use super::Field;

/// Hashes byte strings, each after its length, so that moving a boundary changes the hash.
/// Archives and the ledger store the result, so this must never change.
pub(crate) fn digest(parts: &[&[u8]], fields: &[Field]) -> Xxh3 {
    let mut hasher = Xxh3::new();
    let fields = fields
        .iter()
        .flat_map(|(name, value)| [&name[..], &value[..]]);
    for part in parts.iter().copied().chain(fields) {
        hasher.update(&(part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hasher
}

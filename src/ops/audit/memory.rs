//! Which families of keys hold a server's memory, from a sample whose size does not grow with the server.

use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::snapshot::Holder;
use crate::model::Name;
use crate::ops::identify::parts;
use crate::store::{Reader, Result, probes, query};

const SAMPLE: usize = 3_000;
const NAMED: usize = 4;
/// A family is worth naming from this fraction of what was measured on.
const WORTH_NAMING: u64 = 20;

/// A UUID has separators of its own, and may start with letters.
static UUID: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i-u)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]+").expect("a fixed pattern")
});

/// The largest families on the primary at this place, which has `total` keys in the audited database.
/// A sample would miss one large key among many small ones, so the `known` keys are all measured.
pub(super) fn holders(
    reader: &Reader,
    primary: usize,
    total: u64,
    known: &[Holder],
) -> Result<Vec<Holder>> {
    let sample: HashSet<_> = reader.some_keys(primary, SAMPLE)?.into_iter().collect();
    let scale = (total as f64 / sample.len().max(1) as f64).max(1.0);
    let measured: HashSet<_> = known.iter().map(|holder| &holder.pattern).collect();
    let keys: Vec<_> = sample
        .iter()
        .filter(|key| !measured.contains(key))
        .collect();
    let mut holders = known.to_vec();
    for (key, size) in keys
        .iter()
        .zip(reader.ask_all(keys.iter().map(|key| probes::rough_size(key))))
    {
        holders.push(Holder {
            pattern: (*key).clone(),
            keys: scale,
            bytes: (size? as f64 * scale) as u64,
        });
    }
    Ok(largest(holders))
}

/// The size of each of these keys that exists.
pub(super) fn measure(reader: &Reader, keys: &[&Name]) -> Vec<Holder> {
    let sizes = reader.ask_all(keys.iter().map(|key| query::memory_usage(key)));
    let mut holders = Vec::new();
    for (&key, size) in keys.iter().zip(sizes) {
        if let Ok(size @ 1..) = size {
            holders.push(Holder {
                pattern: key.clone(),
                keys: 1.0,
                bytes: size as u64,
            });
        }
    }
    holders
}

/// Folds keys into families. One that is too small to name joins its parent, so that names which
/// differ by something other than an id are still counted together.
pub(super) fn largest(keys: Vec<Holder>) -> Vec<Holder> {
    let least = keys.iter().map(|key| key.bytes).sum::<u64>() / WORTH_NAMING;
    let shape = |key: &Holder| parts(&UUID.replace_all(key.pattern.as_bytes(), b"0")[..].into());
    let mut open: Vec<_> = keys.into_iter().map(|key| (shape(&key), key)).collect();
    let mut named = Vec::new();
    let mut depth = open.iter().map(|(parts, _)| parts.len()).max().unwrap_or(0);
    while depth > 0 {
        let mut families: BTreeMap<Vec<Vec<u8>>, Holder> = BTreeMap::new();
        for (mut parts, key) in open {
            if parts.len() > depth {
                parts.truncate(depth);
                parts.push(b"*".into());
            }
            let pattern = Name::from(parts.concat());
            match families.get_mut(&parts) {
                Some(family) => {
                    family.pattern = pattern;
                    family.keys += key.keys;
                    family.bytes += key.bytes;
                }
                None if key.keys > 1.0 => drop(families.insert(parts, Holder { pattern, ..key })),
                None => drop(families.insert(parts, key)),
            }
        }
        let (large, small): (Vec<_>, _) = families
            .into_iter()
            .partition(|(_, family)| family.bytes >= least);
        named.extend(large.into_iter().map(|(_, family)| family));
        (open, depth) = (small, depth - 1);
    }
    named.sort_by_key(|family| std::cmp::Reverse(family.bytes));
    named.truncate(NAMED);
    named
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_fold_by_ids_by_uuids_and_by_their_prefix_and_a_lone_key_keeps_its_name() {
        let key = |name: String, bytes| Holder {
            pattern: name.as_str().into(),
            keys: 1.0,
            bytes,
        };
        let mut keys = vec![key("log:2026".into(), 3_000), key("small".into(), 1)];
        for n in 0..100_u8 {
            let word = String::from_iter([b'g' + n / 10, b'g' + n % 10].map(char::from));
            keys.push(key(format!("shop:orders:{n}"), 50));
            keys.push(key(
                format!("upload-meta-abcd{n:04}-0000-4000-8000-00000000abcd"),
                40,
            ));
            keys.push(key(format!("page:{word}:body"), 20));
        }
        let found: Vec<_> = largest(keys)
            .iter()
            .map(|it| format!("{} {} {}", it.pattern, it.keys, it.bytes))
            .collect();
        assert_eq!(
            found,
            [
                "shop:orders:* 100 5000",
                "upload-meta-* 100 4000",
                "log:2026 1 3000",
                "page:* 100 2000"
            ]
        );
    }
}

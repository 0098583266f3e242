//! The names that release 0.1 understood. The hashes that it left in a ledger depend on this reading,
//! so nothing here may ever change. New names belong in `vocabulary.rs`.

use super::roles::{self, Mapping, Meaning, Role};

/// The names that play the role, likeliest first, in the form that `plain` gives.
pub(super) fn names(role: Role) -> impl Iterator<Item = &'static [u8]> {
    let names = match role {
        Role::Source => "originalstream sourcestream stream channel originaltopic",
        Role::MessageId => {
            "originalid originalmessageid sourceid streamid originalstreamid originalmsgid sourcemessageid"
        }
        Role::Error => "error reason errormessage errortext errorreason finalerror failuremessage",
        Role::Attempts => "retrycount attempt attempts retries deliveries",
        Role::FailedAt => "failedat timestamp dlqat",
        Role::Payload => "payload data message event payloadjson",
        Role::Handler => "group originalgroup",
        // It plays this only beside a name that already plays the error.
        Role::Reason => "reason",
        _ => "",
    };
    names.split_whitespace().map(str::as_bytes)
}

/// Names are compared in lower case, without `_` or `-`.
pub(super) fn plain(name: &[u8]) -> Vec<u8> {
    name.iter()
        .filter(|byte| !b"_-".contains(byte))
        .map(u8::to_ascii_lowercase)
        .collect()
}

/// Where the name is among those that play the role, with or without a leading `dlq`.
pub(super) fn rank(role: Role, name: &[u8]) -> Option<usize> {
    let plain = plain(name);
    names(role).position(|known| plain == known || plain.strip_prefix(b"dlq") == Some(known))
}

/// See [`Meaning::unmistakable`].
pub(super) fn is_unmistakable(name: &[u8]) -> bool {
    let plain = plain(name);
    let mut listed = [Role::Source, Role::MessageId, Role::Handler]
        .into_iter()
        .flat_map(names);
    plain.starts_with(b"dlq")
        || matches!(&plain[..], b"failedat" | b"sourcestream")
        || (plain.starts_with(b"original") && listed.any(|known| plain == known))
}

/// A name that can only be metadata outranks one that may be the application's.
pub(super) fn guess(names: &[&[u8]], mapping: &Mapping) -> Vec<Meaning> {
    roles::assign(names, mapping, |role, at| {
        Some((!is_unmistakable(names[at]), rank(role, names[at])?))
    })
}

//! The stated limits. `docs/formats.md` lists them for users.

/// The largest entry that is decoded or re-published.
pub(crate) const ENTRY_BYTES: usize = 32 << 20;
/// The most fields in an entry that is decoded or re-published. Lua's `unpack` fails at 8,000
/// values, and just below that it crashes Redis 6.2.
pub(crate) const FIELDS: usize = 2_000;
/// The deepest JSON or MessagePack nesting that is decoded.
pub(crate) const DEPTH: usize = 200;
/// The most that a compressed payload may expand to.
pub(crate) const DECOMPRESSED_BYTES: usize = 16 << 20;
/// The most JSON values that one jq program is given. Each costs dozens of bytes in memory.
pub(crate) const JQ_VALUES: usize = 500_000;
/// The longest line of an archive. It has room for the largest string that Redis stores.
pub(crate) const ARCHIVE_LINE_BYTES: u64 = 768 << 20;
/// The most entries that a restore compares, at 16 bytes each.
pub(crate) const COMPARED_ENTRIES: u64 = 2_000_000;
/// The most distinct causes that triage tells apart.
pub(crate) const CAUSES: usize = 10_000;
/// The most distinct messages remembered for counting or dropping duplicates, or by a canary.
pub(crate) const DISTINCT_MESSAGES: usize = 400_000;
/// The most entries that a plan remembers, so that its run takes no others.
pub(crate) const PLANNED_ENTRIES: usize = 1_000_000;
/// The most consumers of one group that are listed, since `XINFO CONSUMERS` can't be paged.
pub(crate) const LISTED_CONSUMERS: u64 = 20_000;
/// The size at which the journal's file replaces the older one, and starts again.
pub(crate) const JOURNAL_BYTES: u64 = 4 << 20;
/// About how many records the shared journal keeps. A run has two.
pub(crate) const JOURNAL_RECORDS: u64 = 10_000;
/// How many ids a finding or a skip shows.
pub(crate) const SHOWN_IDS: usize = 20;
/// The most bytes of entries that triage keeps for showing.
pub(crate) const SHOWN_BYTES: usize = 24 << 20;

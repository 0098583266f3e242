//! Why redlq can't see that a write is harmless.

/// Where there is such a doubt, the original is archived before it leaves its DLQ. A consumer may
/// drop what it can't read, for instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub(crate) enum Doubt {
    #[error("their layout is a guess, by which they are edited")]
    Edited,
    #[error("their layout is a guess, by which duplicates are dropped")]
    Dropped,
    #[error("nothing in the destination shows that its consumer can read them")]
    Uncompared,
    #[error("they are unlike the messages in the destination")]
    Unlike,
    #[error("their consumer could not parse them before")]
    Poison,
    #[error("they are put in a frame, which older consumers can't read")]
    Framed,
    #[error("their stream has not shown that it holds so many, and a producer may trim it")]
    Trimmed,
    #[error("only their ids tell their age, and those may have been copied from older messages")]
    Age,
    #[error("they are made anew from records, which may not hold all that was first sent")]
    Rebuilt,
}

use strum::{Display, EnumString, IntoStaticStr, VariantArray};

/// Where a job stands. `docs/glossary.md` says what each state means for a stream.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum State {
    /// It is ready, and no worker has taken it.
    Waiting,
    /// A worker holds it.
    Active,
    /// It has failed, and waits for its next try.
    Retrying,
    /// It waits for its time, and has not failed.
    Scheduled,
    /// It waits for other jobs.
    Blocked,
    /// It succeeded, and is still kept.
    Done,
    /// It has failed for good.
    Dead,
}

impl State {
    pub(crate) const ALL: &[Self] = Self::VARIANTS;
    pub(crate) const FAILING: &[Self] = &[Self::Retrying, Self::Dead];
    /// What a key holds that keeps every job whose time has not come.
    pub(crate) const DELAYED: &[Self] = &[Self::Retrying, Self::Scheduled];

    pub(crate) fn as_str(self) -> &'static str {
        self.into()
    }

    /// A list of this state and no other.
    pub(crate) fn alone(self) -> &'static [Self] {
        &Self::ALL[self as usize..][..1]
    }
}

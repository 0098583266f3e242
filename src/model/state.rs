/// Where a job stands. `docs/glossary.md` says what each state means for a stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
    /// What a key holds that keeps every job whose time has not come.
    pub(crate) const DELAYED: &[Self] = &[Self::Retrying, Self::Scheduled];
}

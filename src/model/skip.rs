/// Why an entry stays where it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Skip {
    /// A short, stable name for scripts.
    pub code: &'static str,
    /// A sentence that names the flag that settles it, where one does.
    pub reason: String,
}

impl Skip {
    pub(crate) fn new(code: &'static str, reason: impl Into<String>) -> Self {
        Self { code, reason: reason.into() }
    }
}

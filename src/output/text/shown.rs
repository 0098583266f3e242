//! Text that is fit for a screen.

use super::{secrets, wrap};
use crate::words::printable;

/// Text whose control characters are spelled out. A [`TextPage`](super::TextPage) and a
/// [`Grid`](super::grid::Grid) write no other kind, so nothing from Redis can act on the terminal.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shown(String);

impl Shown {
    /// The text with its secrets masked.
    pub(crate) fn text(text: &str) -> Self {
        Self::exact(&secrets::masked(text))
    }

    /// For an id or a command, which is of no use unless it is whole.
    pub(crate) fn exact(text: &str) -> Self {
        Self(printable(text))
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

    /// The lines that it takes. If there are more than `most`, the last ends in an ellipsis.
    pub(super) fn lines(&self, width: usize, most: usize) -> Vec<Self> {
        let all = wrap(&self.0, width);
        let mut lines: Vec<_> = all
            .iter()
            .take(most)
            .map(|line| Self((*line).into()))
            .collect();
        if let Some(last) = lines.last_mut().filter(|_| all.len() > most) {
            *last = Self(format!("{}…", wrap(&last.0, width - 1)[0]));
        }
        lines
    }
}

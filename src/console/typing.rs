//! Tells text that is typed by mistake from keys that are meant, since a word can hold a `p` and a `y`.

use std::time::{Duration, Instant};

use crossterm::event::KeyCode;

/// Letters that are closer together than this belong to one word. Nobody reads a plan that fast.
const GAP: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct Typing {
    /// When the latest key was pressed, if it could be part of a word.
    letter_at: Option<Instant>,
}

impl Typing {
    /// Notes a key, and says whether it is a `y` in the middle of a word.
    pub(super) fn is_stray_yes(&mut self, key: KeyCode, now: Instant) -> bool {
        let is_in_word = self.letter_at.take().is_some_and(|at| now - at < GAP);
        match key {
            KeyCode::Char('y') => return is_in_word,
            KeyCode::Char(_) => self.letter_at = Some(now),
            _ => {}
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ends_in_a_stray_yes(keys: &str, gap_ms: u64) -> bool {
        let (mut typing, mut now, mut is_stray) = (Typing::default(), Instant::now(), false);
        for key in keys.chars() {
            now += Duration::from_millis(gap_ms);
            is_stray = typing.is_stray_yes(KeyCode::Char(key), now);
        }
        is_stray
    }

    #[test]
    fn a_y_counts_only_after_a_pause_or_a_refusal() {
        for word in ["py", "pay", "retry", "copy"] {
            assert!(ends_in_a_stray_yes(word, 150), "{word}");
        }
        for (keys, gap_ms) in [("py", 600), ("pyy", 150)] {
            assert!(!ends_in_a_stray_yes(keys, gap_ms), "{keys}");
        }
    }
}

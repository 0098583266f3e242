//! Tells text that is typed by mistake from keys that are meant, since a word can hold a `p` and a `y`.

use std::time::{Duration, Instant};

use ratatui::crossterm::event::KeyCode;

/// Letters that are closer together than this belong to one word.
const GAP: Duration = Duration::from_millis(700);
/// One letter may be the key that opened a plan.
const WORD_FROM: usize = 2;

#[derive(Default)]
pub(super) struct Typing {
    letters: usize,
    latest: Option<Instant>,
}

impl Typing {
    /// Notes a key, and says whether it is a `y` in the middle of a word.
    pub(super) fn is_stray_yes(&mut self, key: KeyCode, now: Instant) -> bool {
        if self.latest.replace(now).is_none_or(|at| now - at >= GAP) {
            self.letters = 0;
        }
        match key {
            KeyCode::Char('y') => return std::mem::take(&mut self.letters) >= WORD_FROM,
            // These move the cursor, and are often pressed quickly.
            KeyCode::Char('j' | 'k' | 'g' | 'G' | ' ') => {}
            KeyCode::Char(_) => self.letters += 1,
            _ => self.letters = 0,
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
    fn a_y_counts_after_one_action_key_a_pause_or_a_refusal() {
        for word in ["pay", "retry", "copy"] {
            assert!(ends_in_a_stray_yes(word, 150), "{word}");
        }
        for (keys, gap_ms) in [("ry", 150), ("jj py", 150), ("pay", 900), ("payy", 150)] {
            assert!(!ends_in_a_stray_yes(keys, gap_ms), "{keys}");
        }
    }
}

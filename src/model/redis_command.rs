//! A Redis command that a remedy suggests.

use std::fmt::{self, Write};

use crate::words::{is_bare, plain_text};

#[derive(Clone, Debug)]
pub(crate) struct RedisCommand(Vec<Vec<u8>>);

impl RedisCommand {
    /// Starts with fixed words, separated by spaces.
    pub(crate) fn new(words: &str) -> Self {
        Self(words.split_whitespace().map(Vec::from).collect())
    }

    pub(crate) fn arg(mut self, word: impl AsRef<[u8]>) -> Self {
        self.0.push(word.as_ref().to_vec());
        self
    }

    pub(crate) fn args<W: AsRef<[u8]>>(self, words: impl IntoIterator<Item = W>) -> Self {
        words.into_iter().fold(self, Self::arg)
    }
}

/// The command as `redis-cli` reads it at its prompt.
impl fmt::Display for RedisCommand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (at, word) in self.0.iter().enumerate() {
            if at > 0 {
                f.write_char(' ')?;
            }
            match plain_text(word) {
                Some(text) if is_bare(word) => f.write_str(text)?,
                // Single quotes, where they will do, also keep a shell from expanding the word.
                Some(text) if !text.contains(['\'', '\\']) => write!(f, "'{text}'")?,
                _ => {
                    f.write_char('"')?;
                    for &byte in word {
                        match byte {
                            b' '..=b'~' if !b"\"\\$`!".contains(&byte) => {
                                f.write_char(byte.into())?
                            }
                            _ => write!(f, "\\x{byte:02x}")?,
                        }
                    }
                    f.write_char('"')?;
                }
            }
        }
        Ok(())
    }
}

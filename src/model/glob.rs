use globset::{Candidate, GlobBuilder, GlobMatcher};

use super::Name;

/// A pattern for keys, with the syntax of Redis's `SCAN … MATCH`.
#[derive(Clone, Debug)]
pub(crate) struct KeyGlob(GlobMatcher, String);

impl KeyGlob {
    /// The Redis glob that matches this key and no other.
    pub(crate) fn escaped(key: impl AsRef<[u8]>) -> Name {
        let mut pattern = Vec::new();
        for &byte in key.as_ref() {
            pattern.extend(b"*?[]\\".contains(&byte).then_some(b'\\'));
            pattern.push(byte);
        }
        pattern.into()
    }

    pub(crate) fn parse(pattern: &str) -> Result<Self, String> {
        let (mut translated, mut previous) = (String::new(), None);
        for c in pattern.chars() {
            match (previous, c) {
                (Some('\\'), _) => translated.push(c),
                // Braces are a hash tag to Redis, and two stars mean no more than one.
                (_, '{' | '}') => translated.extend(['\\', c]),
                (Some('*'), '*') => {}
                _ => translated.push(c),
            }
            previous = (previous != Some('\\')).then_some(c);
        }
        match GlobBuilder::new(&translated).backslash_escape(true).build() {
            Ok(glob) => Ok(Self(glob.compile_matcher(), pattern.to_owned())),
            Err(error) => Err(format!(
                "not a glob: {}; an example is 'cache:*'",
                error.kind()
            )),
        }
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.1
    }

    pub(crate) fn matches(&self, key: &Name) -> bool {
        self.0.is_match_candidate(&Candidate::from_bytes(key))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_means_what_it_means_to_redis() {
        for (pattern, key, matches) in [
            ("asynq:{a,b}:*", "asynq:{a,b}:pending", true),
            ("asynq:{a,b}:*", "asynq:a:pending", false),
            ("a**", "a/b:c", true),
            (r"a\**", "a*b", true),
            (r"a\*", "ab", false),
            ("q[^1]", "q2", true),
        ] {
            let glob = KeyGlob::parse(pattern).unwrap();
            assert_eq!(glob.matches(&key.into()), matches, "{pattern} {key}");
        }
    }
}

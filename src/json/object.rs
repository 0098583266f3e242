//! The top-level members of an object, and reading single values.

use std::borrow::Cow;
use std::ops::Range;

use super::scan::{Shape, after_colon, skip_space, string_end, value_end};
use super::string::{quote, to_text, unescape};

/// Members are indexed in memory, so an object with millions of them is not taken apart.
const MAX_MEMBERS: usize = 100_000;

/// One JSON value, as written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Value<'a>(pub &'a [u8]);

impl<'a> Value<'a> {
    /// The content, if this is a string.
    pub(crate) fn bytes(self) -> Option<Cow<'a, [u8]>> {
        Some(unescape(self.0.strip_prefix(b"\"")?.strip_suffix(b"\"")?))
    }

    /// The content, if this is a string, for showing and matching.
    pub(crate) fn text(self) -> Option<String> {
        self.bytes().map(|bytes| to_text(&bytes))
    }

    /// A string's content, or any other value as written.
    pub(crate) fn content(self) -> Cow<'a, [u8]> {
        self.bytes().unwrap_or(Cow::Borrowed(self.0))
    }

    /// An integer, written bare or in a string.
    pub(crate) fn integer(self) -> Option<i64> {
        str::from_utf8(&self.content()).ok()?.parse().ok()
    }

    /// The elements of an array. Any other value has none.
    pub(crate) fn elements(self) -> Vec<Self> {
        let (text, mut elements) = (self.0, Vec::new());
        let mut at = skip_space(text, 0);
        let mut separator = b'[';
        while text.get(at) == Some(&separator) && elements.len() < MAX_MEMBERS {
            let start = skip_space(text, at + 1);
            let Some(end) = value_end(text, start, &mut Shape::default()) else {
                break;
            };
            elements.push(Self(&text[start..end]));
            (at, separator) = (skip_space(text, end), b',');
        }
        elements
    }

    pub(crate) fn object(self) -> Option<Object<'a>> {
        Object::parse(self.0)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Member<'a> {
    /// Unescaped.
    pub key: Cow<'a, [u8]>,
    pub value: Value<'a>,
    /// From the key's opening quote to the end of the value.
    pub(super) span: Range<usize>,
}

impl Member<'_> {
    pub(crate) fn is(&self, key: &str) -> bool {
        *self.key == *key.as_bytes()
    }

    /// The key as text and the value as written.
    pub(crate) fn to_pair(&self) -> (String, Vec<u8>) {
        (to_text(&self.key), self.value.0.to_vec())
    }
}

/// A valid JSON object.
#[derive(Clone, Debug)]
pub(crate) struct Object<'a> {
    pub text: &'a [u8],
    pub members: Vec<Member<'a>>,
    /// Levels of nesting, this object included.
    pub depth: usize,
    /// Just past the opening brace.
    pub(super) inside: usize,
}

impl<'a> Object<'a> {
    pub(crate) fn parse(text: &'a [u8]) -> Option<Self> {
        let open = skip_space(text, 0);
        if *text.get(open)? != b'{' {
            return None;
        }
        let mut members = Vec::with_capacity(12);
        let mut shape = Shape::default();
        let mut at = skip_space(text, open + 1);
        while *text.get(at)? != b'}' {
            if !members.is_empty() {
                if text[at] != b',' || members.len() == MAX_MEMBERS {
                    return None;
                }
                at = skip_space(text, at + 1);
            }
            let key_end = string_end(text, at)?;
            let start = after_colon(text, key_end)?;
            let end = value_end(text, start, &mut shape)?;
            let key = unescape(&text[at + 1..key_end - 1]);
            members.push(Member {
                key,
                value: Value(&text[start..end]),
                span: at..end,
            });
            at = skip_space(text, end);
        }
        let whole = skip_space(text, at + 1) == text.len();
        whole.then_some(Self {
            text,
            members,
            depth: shape.depth + 1,
            inside: open + 1,
        })
    }

    /// The last member with this key, which is the one that most parsers keep.
    pub(crate) fn get(&self, key: &str) -> Option<Value<'a>> {
        self.members
            .iter()
            .rev()
            .find(|member| member.is(key))
            .map(|member| member.value)
    }

    pub(crate) fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    /// The member's content, if it is a string that is not empty.
    pub(crate) fn text(&self, key: &str) -> Option<String> {
        self.get(key)?.text().filter(|text| !text.is_empty())
    }

    pub(crate) fn to_pairs(&self) -> Vec<(String, Vec<u8>)> {
        self.members.iter().map(Member::to_pair).collect()
    }
}

/// An array of values that are JSON already.
pub(crate) fn array_of(elements: &[&[u8]]) -> Vec<u8> {
    [b"[", &elements.join(&b',')[..], b"]"].concat()
}

/// An object of these keys, with values that are JSON already.
pub(crate) fn object_of<K: AsRef<[u8]>, V: AsRef<[u8]>>(
    members: impl IntoIterator<Item = (K, V)>,
) -> Vec<u8> {
    let mut out = vec![b'{'];
    for (key, value) in members {
        let (key, value) = (quote(key), value.as_ref());
        out.reserve(key.len() + value.len() + ",:}".len());
        if out.len() > 1 {
            out.push(b',');
        }
        out.extend(key);
        out.push(b':');
        out.extend(value);
    }
    out.push(b'}');
    out
}

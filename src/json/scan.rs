//! Finds where values end, and checks their syntax on the way.

/// How large a valid document is.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Shape {
    pub depth: usize,
    pub values: usize,
}

/// The shape of `text`, if it is exactly one JSON value.
pub(crate) fn shape(text: &[u8]) -> Option<Shape> {
    let mut shape = Shape::default();
    let end = value_end(text, skip_space(text, 0), &mut shape)?;
    (skip_space(text, end) == text.len()).then_some(shape)
}

pub(super) fn skip_space(text: &[u8], mut at: usize) -> usize {
    while matches!(text.get(at), Some(b' ' | b'\t' | b'\n' | b'\r')) {
        at += 1;
    }
    at
}

/// The end of the string that opens at `start`.
pub(super) fn string_end(text: &[u8], start: usize) -> Option<usize> {
    if *text.get(start)? != b'"' {
        return None;
    }
    let mut at = start + 1;
    loop {
        at += memchr::memchr2(b'"', b'\\', text.get(at..)?)?;
        if text[at] == b'"' {
            return Some(at + 1);
        }
        at += match text.get(at + 1)? {
            b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't' => 2,
            b'u' if text.get(at + 2..at + 6)?.iter().all(u8::is_ascii_hexdigit) => 6,
            _ => return None,
        };
    }
}

/// The end of the number or literal at `start`.
pub(super) fn scalar_end(text: &[u8], start: usize) -> Option<usize> {
    let rest = text.get(start..)?;
    let digits = |from: usize| {
        let count = rest
            .iter()
            .skip(from)
            .take_while(|b| b.is_ascii_digit())
            .count();
        (count > 0).then_some(from + count)
    };
    let sign = usize::from(rest.first() == Some(&b'-'));
    let Some(mut end) = digits(sign) else {
        let literals = ["true", "false", "null", "NaN", "Infinity", "-Infinity"];
        let literal = literals
            .iter()
            .find(|word| rest.starts_with(word.as_bytes()))?;
        return Some(start + literal.len());
    };
    if rest[sign] == b'0' && end > sign + 1 {
        return None;
    }
    if rest.get(end) == Some(&b'.') {
        end = digits(end + 1)?;
    }
    if matches!(rest.get(end), Some(b'e' | b'E')) {
        end = digits(end + 1 + usize::from(matches!(rest.get(end + 1), Some(b'+' | b'-'))))?;
    }
    Some(start + end)
}

/// Given the end of a member's key, the start of its value.
pub(super) fn after_colon(text: &[u8], key_end: usize) -> Option<usize> {
    let colon = skip_space(text, key_end);
    (text.get(colon) == Some(&b':')).then(|| skip_space(text, colon + 1))
}

/// The end of the value at `start`. Its depth and values are added to `shape`.
pub(super) fn value_end(text: &[u8], start: usize, shape: &mut Shape) -> Option<usize> {
    let mut closers: Vec<u8> = Vec::new();
    let mut at = start;
    loop {
        if closers.last() == Some(&b'}') {
            at = after_colon(text, string_end(text, at)?)?;
        }
        shape.values += 1;
        at = match *text.get(at)? {
            opener @ (b'{' | b'[') => {
                let closer = if opener == b'{' { b'}' } else { b']' };
                shape.depth = shape.depth.max(closers.len() + 1);
                at = skip_space(text, at + 1);
                if *text.get(at)? != closer {
                    closers.push(closer);
                    continue;
                }
                at + 1
            }
            b'"' => string_end(text, at)?,
            _ => scalar_end(text, at)?,
        };
        loop {
            let Some(&closer) = closers.last() else {
                return Some(at);
            };
            at = skip_space(text, at);
            match *text.get(at)? {
                b',' => break,
                byte if byte == closer => closers.pop(),
                _ => return None,
            };
            at += 1;
        }
        at = skip_space(text, at + 1);
    }
}

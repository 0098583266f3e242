//! FastStream's binary envelope, version 1. All numbers are big-endian:
//!
//! ```text
//! magic | u16 version | u32 headers start | u32 body start
//!       | u16 pairs | per pair: u16 length, key, u16 length, value | body
//! ```

use crate::model::Field;

const OPENING: &[u8] = b"\x89BIN\r\n\x1a\n\x00\x01";
const HEADERS_START: usize = 18;

pub(crate) struct Envelope<'a> {
    /// Everything before the body.
    pub head: &'a [u8],
    /// `None` if they are damaged. FastStream counts a header's characters where it means its
    /// bytes, which ruins the headers but leaves the body where it should be.
    pub headers: Option<Vec<(&'a str, &'a str)>>,
    pub body: &'a [u8],
}

impl<'a> Envelope<'a> {
    /// The headers, of which there are none if they are damaged.
    pub(super) fn pairs(&self) -> &[(&'a str, &'a str)] {
        self.headers.as_deref().unwrap_or_default()
    }
}

fn take<'a>(input: &mut &'a [u8], length: usize) -> Option<&'a [u8]> {
    input.split_off(..length)
}

fn number(input: &mut &[u8], width: usize) -> Option<usize> {
    Some(
        take(input, width)?
            .iter()
            .fold(0, |sum, &byte| sum << 8 | usize::from(byte)),
    )
}

fn headers(mut block: &[u8]) -> Option<Vec<(&str, &str)>> {
    let count = number(&mut block, 2)?;
    let mut text =
        || number(&mut block, 2).and_then(|length| str::from_utf8(take(&mut block, length)?).ok());
    let pairs = (0..count)
        .map(|_| Some((text()?, text()?)))
        .collect::<Option<_>>()?;
    block.is_empty().then_some(pairs)
}

pub(crate) fn parse(data: &[u8]) -> Option<Envelope<'_>> {
    let mut input = data.strip_prefix(OPENING)?;
    let (headers_start, body_start) = (number(&mut input, 4)?, number(&mut input, 4)?);
    if body_start < HEADERS_START {
        return None;
    }
    let (head, body) = data.split_at_checked(body_start)?;
    Some(Envelope {
        head,
        headers: head.get(headers_start..).and_then(headers),
        body,
    })
}

/// `None` if the headers are too many or too long for the format.
pub(crate) fn encode(headers: &[Field], body: &[u8]) -> Option<Vec<u8>> {
    let mut block = u16::try_from(headers.len()).ok()?.to_be_bytes().to_vec();
    for text in headers.iter().flat_map(|(key, value)| [key, value]) {
        block.extend(u16::try_from(text.len()).ok()?.to_be_bytes());
        block.extend(text);
    }
    let body_start = u32::try_from(HEADERS_START + block.len()).ok()?;
    Some(
        [
            OPENING,
            &(HEADERS_START as u32).to_be_bytes(),
            &body_start.to_be_bytes(),
            &block,
            body,
        ]
        .concat(),
    )
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    fn pairs() -> impl Strategy<Value = Vec<Field>> {
        vec(
            ("\\PC{0,8}", "\\PC{0,8}")
                .prop_map(|(key, value)| (key.into_bytes(), value.into_bytes())),
            0..5,
        )
    }

    proptest! {
        #![proptest_config(crate::seeded::config())]

        #[test]
        fn headers_and_body_come_back_exactly(headers in pairs(), body in vec(any::<u8>(), 0..40)) {
            let data = encode(&headers, &body).unwrap();
            let envelope = parse(&data).unwrap();
            let read: Vec<Field> = envelope.headers.unwrap().iter().map(|&(key, value)| (key.into(), value.into())).collect();
            prop_assert_eq!(read, headers);
            prop_assert_eq!(envelope.body, &body[..]);
        }

        #[test]
        fn damage_never_panics_or_drops_a_byte(
            headers in pairs(),
            damage in vec((any::<prop::sample::Index>(), any::<u8>()), 1..4),
            cut in any::<prop::sample::Index>(),
        ) {
            let mut data = encode(&headers, b"{}").unwrap();
            for (at, byte) in damage {
                *at.get_mut(&mut data) = byte;
            }
            for data in [&data[..], &data[..cut.index(data.len())]] {
                if let Some(envelope) = parse(data) {
                    prop_assert_eq!([envelope.head, envelope.body].concat(), data);
                }
            }
        }
    }
}

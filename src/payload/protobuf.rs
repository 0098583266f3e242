//! The top-level fields of a protobuf message, each with its own bytes, so that unknown ones survive an edit.

const VARINT: u64 = 0;
const FIXED_64: u64 = 1;
const BYTES: u64 = 2;
const FIXED_32: u64 = 5;
/// A message of more fields than this is not taken apart.
const MOST_FIELDS: usize = 10_000;

pub(crate) struct Field<'a> {
    pub number: u64,
    /// The value of a varint.
    pub integer: u64,
    /// The value of any other field.
    pub bytes: &'a [u8],
    /// The field as it is written, with its tag.
    pub whole: &'a [u8],
}

fn varint(input: &mut &[u8]) -> Option<u64> {
    let mut value = 0;
    for shift in (0..64).step_by(7) {
        let byte = *input.split_off_first()?;
        value |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(value);
        }
    }
    None
}

/// The result is `None` for anything but a whole message.
pub(crate) fn fields(mut input: &[u8]) -> Option<Vec<Field<'_>>> {
    let mut fields = Vec::new();
    while !input.is_empty() && fields.len() < MOST_FIELDS {
        let start = input;
        let tag = varint(&mut input)?;
        let (integer, length) = match tag & 7 {
            VARINT => (varint(&mut input)?, 0),
            FIXED_64 => (0, 8),
            BYTES => (0, varint(&mut input)?.try_into().ok()?),
            FIXED_32 => (0, 4),
            _ => return None,
        };
        let bytes = input.split_off(..length)?;
        fields.push(Field {
            number: tag >> 3,
            integer,
            bytes,
            whole: &start[..start.len() - input.len()],
        });
    }
    input.is_empty().then_some(fields)
}

pub(crate) fn bytes_field(number: u64, bytes: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    for mut value in [number << 3 | BYTES, bytes.len() as u64] {
        while value >= 0x80 {
            out.push(value as u8 | 0x80);
            value >>= 7;
        }
        out.push(value as u8);
    }
    out.extend(bytes);
    out
}

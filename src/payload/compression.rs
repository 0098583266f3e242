use std::borrow::Cow;
use std::io::Read;

use flate2::Compression;
use flate2::bufread::{MultiGzDecoder, ZlibDecoder, ZlibEncoder};
use ruzstd::decoding::StreamingDecoder;

use crate::limits::DECOMPRESSED_BYTES;

const GZIP_START: &[u8] = &[0x1f, 0x8b, 0x08];
const ZSTD_START: &[u8] = &[0x28, 0xb5, 0x2f, 0xfd];

pub(crate) fn is_compressed(bytes: &[u8]) -> bool {
    bytes.starts_with(GZIP_START) || bytes.starts_with(ZSTD_START)
}

pub(super) fn too_large() -> String {
    format!(
        "expands past the limit of {} MiB when decompressed",
        DECOMPRESSED_BYTES >> 20
    )
}

/// The bytes, decompressed if they are gzip or zstd.
pub(super) fn expand(bytes: &[u8]) -> Result<Cow<'_, [u8]>, String> {
    if bytes.starts_with(GZIP_START) {
        read_capped(MultiGzDecoder::new(bytes), "gzip")
    } else if bytes.starts_with(ZSTD_START) {
        // The decoder holds a whole window before it yields a byte.
        let window = 2 * DECOMPRESSED_BYTES as u64;
        let decoder = StreamingDecoder::new_with_max_window_size(bytes, window);
        read_capped(decoder.map_err(|error| damaged("zstd", &error))?, "zstd")
    } else {
        Ok(Cow::Borrowed(bytes))
    }
}

/// The content of zlib data. The result is `None` if it is not that, or expands past the limit.
pub(crate) fn inflate(bytes: &[u8]) -> Option<Vec<u8>> {
    read_capped(ZlibDecoder::new(bytes), "zlib")
        .ok()
        .map(Cow::into_owned)
}

pub(crate) fn deflate(bytes: &[u8]) -> Vec<u8> {
    let mut deflated = Vec::new();
    // Reading from memory can't fail.
    let _ = ZlibEncoder::new(bytes, Compression::default()).read_to_end(&mut deflated);
    deflated
}

fn damaged(codec: &str, error: &dyn std::error::Error) -> String {
    format!("can't be decompressed as {codec}: {error}")
}

fn read_capped(decoder: impl Read, codec: &str) -> Result<Cow<'static, [u8]>, String> {
    let mut expanded = Vec::new();
    let read = decoder
        .take(DECOMPRESSED_BYTES as u64 + 1)
        .read_to_end(&mut expanded);
    match read {
        Ok(length) if length > DECOMPRESSED_BYTES => Err(too_large()),
        Ok(_) => Ok(Cow::Owned(expanded)),
        Err(error) => Err(damaged(codec, &error)),
    }
}

//! Text as editors and shells save it.

use std::borrow::Cow;

use bytes::Bytes;

use crate::{Result, memory};

/// Decodes UTF-8 or UTF-16 and drops a byte order mark. Invalid sequences become U+FFFD.
/// UTF-16 without a mark is known by its first character being ASCII.
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (units, from_bytes): (_, fn([u8; 2]) -> u16) = match bytes {
        [0xff, 0xfe, rest @ ..] => (rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => (rest, u16::from_be_bytes),
        [1..0x80, 0, 1..=255, 0, ..] => (bytes, u16::from_le_bytes),
        [0, 1..0x80, 0, 1..=255, ..] => (bytes, u16::from_be_bytes),
        _ => {
            let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
            return match str::from_utf8(bytes) {
                Ok(text) => Ok(Cow::Borrowed(text)),
                Err(_) => memory::ensure_available(4 * bytes.len()).map(|()| String::from_utf8_lossy(bytes)),
            };
        }
    };
    memory::ensure_available(2 * units.len())?;
    let units = units.as_chunks().0.iter().map(|pair| from_bytes(*pair));
    Ok(char::decode_utf16(units).map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER)).collect())
}

/// The bytes themselves if they are UTF-8, or else a copy with U+FFFD for what is not.
pub fn readable(text: &Bytes) -> Bytes {
    match String::from_utf8_lossy(text) {
        Cow::Borrowed(_) => text.clone(),
        Cow::Owned(mended) => mended.into(),
    }
}

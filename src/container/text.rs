//! Text as editors and shells save it.

use std::borrow::Cow;

use bytes::Bytes;

use crate::{Code, Error, Result, memory};

/// Decodes UTF-8, or UTF-16 if a byte order mark says so. The mark is dropped, and invalid sequences become U+FFFD.
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    refuse_unmarked_utf16(bytes)?;
    // Valid UTF-8 is borrowed, so it needs no memory.
    if let Ok(text) = str::from_utf8(bytes) {
        return Ok(text.strip_prefix('\u{feff}').unwrap_or(text).into());
    }
    // The library aborts if it cannot allocate. A byte may become the three of U+FFFD, and it rounds sizes up.
    memory::ensure_available(4 * bytes.len())?;
    let (text, _encoding, _had_errors) = encoding_rs::UTF_8.decode(bytes);
    Ok(text)
}

/// Fails if the bytes start like UTF-16 that has no byte order mark. Read as UTF-8, such text has a NUL beside each
/// letter, and a parser's error would not say why.
pub fn refuse_unmarked_utf16(bytes: &[u8]) -> Result {
    let Some(head) = bytes.first_chunk::<8>() else { return Ok(()) };
    let is_ascii_in = |to_unit: fn([u8; 2]) -> u16| {
        let mut units = head.as_chunks().0.iter().map(|pair| to_unit(*pair));
        units.all(|unit| matches!(unit, 0x09 | 0x0a | 0x0d | 0x20..0x7f))
    };
    if is_ascii_in(u16::from_le_bytes) || is_ascii_in(u16::from_be_bytes) {
        let cause = "cannot be read: this looks like UTF-16 text without a byte order mark; save it as UTF-8";
        return Err(Error::new(Code::WrongFormat, cause));
    }
    Ok(())
}

/// The bytes themselves if they are UTF-8, or else a copy with U+FFFD for what is not.
pub fn readable(text: &Bytes) -> Bytes {
    match String::from_utf8_lossy(text) {
        Cow::Borrowed(_) => text.clone(),
        Cow::Owned(mended) => mended.into(),
    }
}

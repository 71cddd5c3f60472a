//! Takes a first look at a file whose format is not given, and says why if no format takes it.

use std::borrow::Cow;

use super::FORMATS;
use super::json::Json;
use crate::container::{self, HEAD_BYTES, decode_text};
use crate::{Code, Error, Result};

/// What each format is shown, to tell whether the file is its own.
pub(super) struct Look<'a> {
    pub bytes: &'a [u8],
    /// The decoded text. Empty if the file is binary.
    pub text: Cow<'a, str>,
    /// Of a JSON object, the first member that is among some format's `keys`.
    key: Option<&'static str>,
}

/// Starts the colour codes of a warning that was saved with the text.
const ESCAPE: u8 = 0x1b;

/// Text of up to this length may as well be a pprof file that was cut short.
const MAX_AMBIGUOUS_BYTES: usize = 3;

/// Whether the file starts as text: with no control characters but white space and `ESCAPE`. A protobuf
/// message is sure to have others.
pub(super) fn is_text(bytes: &[u8]) -> bool {
    let is_binary = |byte: u8| byte < b' ' && !byte.is_ascii_whitespace() && byte != ESCAPE;
    decode_text(&bytes[..bytes.len().min(HEAD_BYTES)]).is_ok_and(|head| !head.bytes().any(is_binary))
}

/// The value of [`Look::key`].
fn deciding_key(json: &mut Json) -> Option<&'static str> {
    json.open(b'{').ok()?;
    loop {
        let key = json.next_key().ok()??;
        match FORMATS.iter().flat_map(|format| format.keys).find(|known| **known == key) {
            Some(known) => return Some(known),
            None => json.skip().ok()?,
        }
    }
}

/// Whether it is a recording of Firefox's, raw or as its Profiler saves it. Their members come in many orders,
/// and the first kilobyte may be a list of anything, so the outermost keys decide.
pub(super) fn is_from_firefox(text: &str) -> bool {
    let (mut has_meta, mut has_threads) = (false, false);
    // A file that is cut short counts for what it has.
    let _ = Json::new(text, &[]).object(&mut |json, key| {
        has_meta |= key == "meta" && json.peek() == Some(b'{');
        has_threads |= key == "threads" && json.peek() == Some(b'[');
        json.skip()
    });
    has_meta && has_threads
}

/// What to call JSON that V8's reader cannot use, if it is a kind that we know.
pub(super) fn name_of_json(bytes: &[u8], text: &str) -> Option<&'static str> {
    if is_from_firefox(text) {
        return Some(container::FIREFOX);
    }
    container::lookalike(bytes).filter(|kind| kind.is_foreign).map(|kind| kind.what)
}

impl<'a> Look<'a> {
    pub fn at(bytes: &'a [u8]) -> Result<Self> {
        let text = if is_text(bytes) { decode_text(bytes)? } else { "".into() };
        let key = deciding_key(&mut Json::new(&text, bytes));
        Ok(Self { bytes, text, key })
    }

    /// Whether it is a JSON object whose deciding member is one of `keys`.
    pub fn has_key(&self, keys: &[&str]) -> bool {
        self.key.is_some_and(|key| keys.contains(&key))
    }

    /// Why no format takes it. `None` for a damaged pprof file, whose parser knows more.
    pub fn refusal(&self) -> Option<Error> {
        if let Err(error) = container::refuse_unmarked_utf16(self.bytes) {
            return Some(error);
        }
        if is_from_firefox(&self.text) {
            let cause = format!("cannot be read: this looks like {}", container::FIREFOX);
            return Some(Error::new(Code::WrongFormat, cause));
        }
        let kind = container::lookalike(self.bytes);
        let cause = match kind {
            Some(kind) if kind.is_foreign => format!("cannot be read: this looks like {}", kind.what),
            None if !self.is_plain_text() && super::pprof::starts_well(self.bytes) => return None,
            _ => {
                let hint = match kind {
                    Some(kind) if kind.within.is_empty() => format!(" (it looks like {})", kind.what),
                    _ => String::new(),
                };
                let names = Vec::from_iter(FORMATS.iter().map(|format| format.name)).join(", ");
                format!("not a format that we know{hint}; we read {names}")
            }
        };
        Some(Error::new(Code::WrongFormat, cause))
    }

    /// Whether it is UTF-8 text, and too long to be the start of a pprof file. The first few bytes of one may
    /// be anything.
    fn is_plain_text(&self) -> bool {
        matches!(self.text, Cow::Borrowed(text) if text.trim().len() > MAX_AMBIGUOUS_BYTES)
    }
}

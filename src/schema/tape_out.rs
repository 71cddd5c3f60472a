//! The tape to JavaScript: a message's fields as 32-bit words, in declaration order.

use bytes::Bytes;

use super::MAX_LIST_LENGTH;
use crate::wire::Reader;
use crate::{Code, Error, Result, memory};

/// Integers from here up are bigints by default, as in pprof-format, where they take five bytes.
pub(super) const SMALL_LIMIT: u64 = 1 << 28;

/// The longest string that crosses. It is below V8's limit even if every byte is replaced by the three of U+FFFD.
const MAX_STRING_BYTES: usize = 1 << 27;

/// The word -1, which stands for the next entry of `wide` or of `strings`.
const ELSEWHERE: u64 = u64::MAX;

/// A tape under construction. Lists, singular messages and oneof members are laid out as in
/// [`super::TapeIn`].
#[derive(Debug, Default, PartialEq, Eq)]
pub struct TapeOut {
    /// V8 reads these as small integers. For a 64-bit field, -1 stands for the next entry of `wide`.
    pub words: Vec<i32>,
    pub wide: Vec<u64>,
    /// Each string's word is -1, or the length of its original in `bytes` if that is not UTF-8.
    pub strings: Vec<String>,
    pub bytes: Vec<u8>,
}

impl TapeOut {
    pub fn with_capacity(words: usize) -> Result<Self> {
        Ok(Self { words: memory::with_capacity(words)?, ..Self::default() })
    }

    /// Adds the low 32 bits of a value as one word.
    #[inline]
    pub fn word(&mut self, value: u64) -> Result {
        memory::push(&mut self.words, value as i32)
    }

    /// Adds 64 bits that have no word of their own, as a double does.
    #[inline]
    pub fn wide(&mut self, bits: u64) -> Result {
        memory::push(&mut self.wide, bits)
    }

    /// Adds a 64-bit integer: in its word if it is small, or else in `wide`.
    #[inline(always)]
    pub fn integer(&mut self, value: u64) -> Result {
        if value < SMALL_LIMIT {
            return self.word(value);
        }
        self.wide(value)?;
        self.word(ELSEWHERE)
    }

    /// Copies the small varints that come next, and returns how many there were.
    #[inline]
    pub fn short_varints(&mut self, reader: &mut Reader) -> Result<usize> {
        let mut block = [0; 64];
        let mut total = 0;
        loop {
            let count = reader.short_varints(&mut block);
            memory::reserve(&mut self.words, count)?;
            self.words.extend_from_slice(&block[..count]);
            total += count;
            if count < block.len() {
                return Ok(total);
            }
        }
    }

    /// Adds the length of a list whose items follow.
    pub fn count(&mut self, count: usize) -> Result {
        let list = self.open_list()?;
        self.close_list(list, count)
    }

    /// Leaves room for a count, and returns its position.
    #[inline]
    pub fn open_list(&mut self) -> Result<usize> {
        self.word(0).map(|()| self.words.len() - 1)
    }

    /// Fills in the count that [`Self::open_list`] left room for.
    #[inline]
    pub fn close_list(&mut self, position: usize, count: usize) -> Result {
        if count > MAX_LIST_LENGTH {
            let cause = format!("a list of {count} items is past the limit of {MAX_LIST_LENGTH}");
            return Err(Error::new(Code::TooLarge, cause));
        }
        self.words[position] = count as i32;
        Ok(())
    }

    pub fn bytes(&mut self, bytes: &Bytes) -> Result {
        memory::reserve(&mut self.bytes, bytes.len())?;
        self.bytes.extend_from_slice(bytes);
        self.word(bytes.len() as u64)
    }

    /// Adds a string. One that is not UTF-8 crosses twice: as text with replacements, and as its bytes.
    pub fn string(&mut self, bytes: &Bytes) -> Result {
        if bytes.len() > MAX_STRING_BYTES {
            let cause = format!("a string of {} bytes is past the limit of {MAX_STRING_BYTES}", bytes.len());
            return Err(Error::new(Code::TooLarge, cause));
        }
        let text = match String::from_utf8(memory::copy(bytes)?) {
            Ok(text) => {
                self.word(ELSEWHERE)?;
                text
            }
            Err(_) => {
                memory::ensure_available(6 * bytes.len())?;
                self.bytes(bytes)?;
                String::from_utf8_lossy(bytes).into_owned()
            }
        };
        memory::push(&mut self.strings, text)
    }
}

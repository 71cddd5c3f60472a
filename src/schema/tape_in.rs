//! The tape from JavaScript: a message's fields as numbers, in declaration order.
//!
//! A list is its length, then its items. A singular message or a oneof member is a list of zero or one.
//! A string is twice its UTF-16 length, and raw bytes are twice their length plus one; their contents
//! travel beside the numbers.

use super::Message;
use super::narrow::{WIDE, narrow};
use crate::wire::{MAX_DEPTH, MAX_MESSAGE_BYTES, Writer, too_deep};
use crate::{Code, Error, Result, memory, pages};

/// JavaScript packs into one buffer of this many numbers and hands it over each time it fills.
pub const CHUNK_WORDS: usize = 1 << 13;

// The room that a tape starts with once it is known to have several chunks.
const LARGE_TAPE_WORDS: usize = 64 * CHUNK_WORDS;
const LARGE_TAPE_WIDE: usize = 7 * CHUNK_WORDS;

/// One bufferful of the tape, as JavaScript wrote it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Chunk<'a> {
    pub numbers: &'a [f64],
    /// Where `numbers` holds NaN, the value is at the same index here, as raw bits.
    pub exact: &'a [f64],
    pub text: &'a [u16],
    pub bytes: &'a [u8],
}

/// The whole tape, narrowed to about the size of the encoded message. It owns its memory, so it is the
/// snapshot that a task on another thread reads.
#[derive(Debug, Default)]
pub struct TapeIn {
    /// One for each number: its value, or `WIDE`.
    words: Vec<u16>,
    /// The value of each number that is `WIDE` in `words`.
    wide: Vec<u64>,
    text: Vec<u16>,
    bytes: Vec<u8>,
    /// How many words an earlier tape wrote here. Their pages are in memory already, and need not be asked
    /// for.
    resident: usize,
}

impl TapeIn {
    /// Copies the next chunk.
    pub fn append(&mut self, chunk: Chunk) -> Result {
        if self.size() > 2 * MAX_MESSAGE_BYTES {
            return Err(Error::new(Code::TooLarge, "the message's fields take more than 4 GiB"));
        }
        memory::reserve(&mut self.text, chunk.text.len())?;
        memory::reserve(&mut self.bytes, chunk.bytes.len())?;
        if self.words.is_empty() && chunk.numbers.len() > CHUNK_WORDS / 2 {
            // More will follow. Growing in small steps would touch twice as many fresh pages.
            memory::reserve(&mut self.words, LARGE_TAPE_WORDS)?;
            memory::reserve(&mut self.wide, LARGE_TAPE_WIDE)?;
        }
        if self.words.len() + chunk.numbers.len() > self.resident {
            pages::reserve(&mut self.words, chunk.numbers.len())?;
        }
        memory::reserve(&mut self.wide, chunk.numbers.len())?;
        self.text.extend_from_slice(chunk.text);
        self.bytes.extend_from_slice(chunk.bytes);
        narrow(chunk.numbers, chunk.exact, &mut self.words, &mut self.wide);
        Ok(())
    }

    /// Empties the tape, and keeps at most `max_bytes` of its memory for the next one.
    pub fn clear(&mut self, max_bytes: usize) {
        fn clear<T>(list: &mut Vec<T>, max_bytes: usize) {
            list.clear();
            list.shrink_to(max_bytes / size_of::<T>());
        }
        let written = self.words.len().max(self.resident);
        clear(&mut self.words, max_bytes / 4 * 3);
        self.resident = written.min(self.words.capacity());
        clear(&mut self.wide, max_bytes / 8);
        clear(&mut self.text, max_bytes / 8);
        clear(&mut self.bytes, 0);
    }

    /// The bytes held.
    pub fn size(&self) -> usize {
        2 * self.words.len() + 8 * self.wide.len() + 2 * self.text.len() + self.bytes.len()
    }

    pub fn cursor(&self) -> TapeCursor<'_> {
        TapeCursor { words: &self.words, wide: &self.wide, text: &self.text, bytes: &self.bytes, depth: 0 }
    }
}

/// Whether any word is `WIDE`. It looks at them all, because a loop that stops early is not vectorised.
#[inline]
fn has_wide(words: &[u16]) -> bool {
    words.iter().fold(false, |found, &word| found | (word == WIDE))
}

/// What is left of a tape.
pub struct TapeCursor<'a> {
    words: &'a [u16],
    wide: &'a [u64],
    text: &'a [u16],
    bytes: &'a [u8],
    /// How many oneofs are open.
    depth: u32,
}

impl<'a> TapeCursor<'a> {
    #[inline(always)]
    pub fn number(&mut self) -> Result<u64> {
        match *self.words.split_off_first().ok_or_else(mismatch)? {
            WIDE => self.wide.split_off_first().copied().ok_or_else(mismatch),
            word => Ok(word.into()),
        }
    }

    /// Gives `take` the position and the value of each of the next `count` numbers.
    #[inline(always)]
    pub fn numbers(&mut self, count: usize, mut take: impl FnMut(usize, u64)) -> Result {
        for (index, &word) in self.words.split_off(..count).ok_or_else(mismatch)?.iter().enumerate() {
            match word {
                WIDE => take(index, *self.wide.split_off_first().ok_or_else(mismatch)?),
                _ => take(index, word.into()),
            }
        }
        Ok(())
    }

    #[inline]
    pub fn count(&mut self) -> Result<usize> {
        self.number().map(|count| count as usize)
    }

    /// Passes over the next number if it is 0, and returns whether it was.
    #[inline]
    pub fn skip_zero(&mut self) -> bool {
        let [0, rest @ ..] = self.words else { return false };
        self.words = rest;
        true
    }

    /// The next `count` numbers, if they are all small.
    #[inline]
    pub fn short_run(&mut self, count: usize) -> Option<&'a [u16]> {
        let (run, rest) = self.words.split_at_checked(count).filter(|(run, _)| !has_wide(run))?;
        self.words = rest;
        Some(run)
    }

    /// Writes the next string or bytes, with its length.
    pub fn blob(&mut self, writer: &mut Writer) -> Result {
        let word = self.count()?;
        let length = word / 2;
        let is_bytes = word % 2 == 1;
        if is_bytes {
            return writer.delimited(self.bytes.split_off(..length).ok_or_else(mismatch)?);
        }
        let open = writer.open()?;
        writer.utf16(self.text.split_off(..length).ok_or_else(mismatch)?)?;
        writer.close(open)
    }

    /// Writes the fields of the next message.
    #[inline(always)]
    pub fn message<M: Message>(&mut self, writer: &mut Writer) -> Result {
        if !M::DESCRIPTOR.is_oneof() {
            return M::transcode_fields(self, writer);
        }
        if self.depth == MAX_DEPTH {
            return Err(too_deep());
        }
        self.depth += 1;
        M::transcode_fields(self, writer)?;
        self.depth -= 1;
        Ok(())
    }

    /// Checks that every number has been read.
    pub fn finish(self) -> Result {
        if self.words.is_empty() { Ok(()) } else { Err(mismatch()) }
    }
}

/// The error for a tape that JavaScript and Rust do not agree on, which is a fault of ours.
#[cold]
pub(crate) fn mismatch() -> Error {
    Error::new(Code::Internal, "the tape does not match the message's layout")
}

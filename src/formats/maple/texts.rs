//! A run of strings, each ended by the same byte: the string table, or the lines of a text section.

use bytes::Bytes;

use crate::{Result, memory};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Texts {
    bytes: Bytes,
    /// The offset of each string's terminator.
    ends: Vec<usize>,
}

impl Texts {
    /// Splits `bytes` at each `terminator`. A last string without one is given one.
    pub fn new(mut bytes: Bytes, terminator: u8) -> Result<Self> {
        if bytes.last().is_some_and(|&last| last != terminator) {
            let mut ended = memory::copy(&bytes)?;
            memory::push(&mut ended, terminator)?;
            bytes = ended.into();
        }
        let mut ends = memory::with_capacity(memchr::memchr_iter(terminator, &bytes).count())?;
        ends.extend(memchr::memchr_iter(terminator, &bytes));
        Ok(Self { bytes, ends })
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// # Panics
    /// If there is no such string. Positions in a decoded profile have been checked.
    pub fn get(&self, position: usize) -> &[u8] {
        let start = position.checked_sub(1).map_or(0, |previous| self.ends[previous] + 1);
        &self.bytes[start..self.ends[position]]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.len()).map(|position| self.get(position))
    }

    /// All of them, with their terminators.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }
}

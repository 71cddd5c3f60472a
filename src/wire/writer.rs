use super::{MAX_MESSAGE_BYTES, WireType};
use crate::{Code, Error, Result, memory};

/// Writes a message in one pass: a length is filled in after its contents.
#[derive(Debug, Default)]
pub struct Writer {
    /// Zeroed past `length`, so that a short value can be stored as one whole word.
    bytes: Vec<u8>,
    length: usize,
}

/// Where a length-delimited value began.
#[must_use]
pub struct Open(usize);

/// How much is zeroed at a time: little enough to still be in the cache when it is written.
const MAX_STEP: usize = 16 << 10;

impl Writer {
    /// `capacity` is a guess. Pages that are never written cost nothing.
    pub fn with_capacity(capacity: usize) -> Result<Self> {
        Ok(Self { bytes: memory::with_capacity(capacity.min(MAX_MESSAGE_BYTES))?, length: 0 })
    }

    pub fn finish(mut self) -> Result<Vec<u8>> {
        check_length(self.length)?;
        self.bytes.truncate(self.length);
        Ok(self.bytes)
    }

    /// The next `size` bytes, not yet counted as written.
    #[inline]
    fn spare(&mut self, size: usize) -> Result<&mut [u8]> {
        if self.length + size > self.bytes.len() {
            self.grow(size)?;
        }
        Ok(&mut self.bytes[self.length..self.length + size])
    }

    #[cold]
    fn grow(&mut self, size: usize) -> Result {
        check_length(self.length)?;
        let additional = size + self.length.clamp(32, MAX_STEP);
        memory::reserve(&mut self.bytes, additional)?;
        self.bytes.resize(self.bytes.len() + additional, 0);
        Ok(())
    }

    #[inline]
    pub fn tag(&mut self, field: u32, wire_type: WireType) -> Result {
        self.varint(u64::from(field) << 3 | wire_type as u64)
    }

    #[inline]
    pub fn varint(&mut self, value: u64) -> Result {
        self.length += put_varint(self.spare(10)?, value);
        Ok(())
    }

    /// Writes a run of small varints, such as a stack, with no branch on their sizes.
    pub fn short_varints(&mut self, values: &[u16]) -> Result {
        for block in values.chunks(1024) {
            let spare = self.spare(3 * block.len() + 1)?;
            let mut at = 0;
            for &value in block {
                let value = u32::from(value);
                let (second, third) = (u32::from(value >= 1 << 7), u32::from(value >= 1 << 14));
                let spread = value & 0x7f | (value & 0x3f80) << 1 | (value & 0xc000) << 2;
                spare[at..at + 4].copy_from_slice(&(spread | second << 7 | third << 15).to_le_bytes());
                at += (1 + second + third) as usize;
            }
            self.length += at;
        }
        Ok(())
    }

    pub fn fixed64(&mut self, value: u64) -> Result {
        self.raw(&value.to_le_bytes())
    }

    #[inline]
    pub fn raw(&mut self, bytes: &[u8]) -> Result {
        self.spare(bytes.len())?.copy_from_slice(bytes);
        self.length += bytes.len();
        Ok(())
    }

    /// Writes UTF-16 as UTF-8. A lone surrogate becomes U+FFFD.
    pub fn utf16(&mut self, units: &[u16]) -> Result {
        if units.iter().fold(0, |all, unit| all | unit) < 0x80 {
            self.spare(units.len())?.iter_mut().zip(units).for_each(|(byte, unit)| *byte = *unit as u8);
            self.length += units.len();
            return Ok(());
        }
        for decoded in char::decode_utf16(units.iter().copied()) {
            self.length += decoded.unwrap_or(char::REPLACEMENT_CHARACTER).encode_utf8(self.spare(4)?).len();
        }
        Ok(())
    }

    pub fn delimited(&mut self, bytes: &[u8]) -> Result {
        self.varint(bytes.len() as u64)?;
        self.raw(bytes)
    }

    /// Starts a value whose length is not known yet, leaving one byte for it.
    #[inline]
    pub fn open(&mut self) -> Result<Open> {
        self.spare(1)?;
        self.length += 1;
        Ok(Open(self.length))
    }

    #[inline]
    pub fn close(&mut self, Open(start): Open) -> Result {
        match self.length - start {
            length @ ..0x80 => {
                self.bytes[start - 1] = length as u8;
                Ok(())
            }
            _ => self.close_long(start),
        }
    }

    /// Moves the contents up to fit a longer length. That is cheaper than measuring everything first.
    fn close_long(&mut self, start: usize) -> Result {
        let mut prefix = [0; 10];
        let size = put_varint(&mut prefix, (self.length - start) as u64);
        self.spare(size)?;
        self.bytes.copy_within(start..self.length, start + size - 1);
        self.bytes[start - 1..][..size].copy_from_slice(&prefix[..size]);
        self.length += size - 1;
        Ok(())
    }
}

#[inline]
fn put_varint(target: &mut [u8], mut value: u64) -> usize {
    let mut at = 0;
    while value >= 0x80 {
        target[at] = value as u8 | 0x80;
        value >>= 7;
        at += 1;
    }
    target[at] = value as u8;
    at + 1
}

fn check_length(length: usize) -> Result {
    if length > MAX_MESSAGE_BYTES {
        return Err(Error::new(Code::TooLarge, "the encoded message would be larger than 2 GiB"));
    }
    Ok(())
}

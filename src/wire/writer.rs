use super::{MAX_MESSAGE_BYTES, WireType};
use crate::{Code, Error, Result, memory, pages};

/// Writes a message in one pass: a length is filled in after its contents.
#[derive(Debug, Default)]
pub struct Writer {
    /// It runs past `length`, so that a short value can be stored as one whole word.
    bytes: Vec<u8>,
    length: usize,
}

/// Where a length-delimited value began.
#[must_use]
pub struct Open(usize);

/// A message, or a packed list, whose length is sure to take one byte.
pub struct FlatMessage<'a> {
    spare: &'a mut [u8],
    at: u8,
}

/// With room for any `u8` position and a whole varint, stores need no bounds check.
const FLAT_ROOM: usize = 256 + 17;

impl FlatMessage<'_> {
    /// Each field takes up to 11 bytes.
    pub const MAX_FIELD: u32 = 11;

    /// Each item takes up to 10 bytes.
    pub const MAX_ITEMS: usize = 12;

    #[inline(always)]
    pub fn item(&mut self, value: u64) {
        let at = usize::from(self.at);
        if value < 1 << 14 {
            let is_long = value >= 0x80;
            self.spare[at] = value as u8 & 0x7f | u8::from(is_long) << 7;
            self.spare[at + 1] = (value >> 7) as u8;
            self.at += 1 + u8::from(is_long);
        } else {
            let (bytes, size) = varint_bytes(value);
            self.spare[at..at + 16].copy_from_slice(&bytes);
            self.at += size as u8;
        }
    }

    /// Leaves out a zero.
    #[inline(always)]
    pub fn field(&mut self, number: u32, value: u64) {
        let at = usize::from(self.at);
        self.spare[at] = (number << 3) as u8;
        if value < 1 << 14 {
            // Whether an index is zero, or takes a second byte, is too hard to predict for a branch.
            let is_long = value >= 0x80;
            self.spare[at + 1] = value as u8 & 0x7f | u8::from(is_long) << 7;
            self.spare[at + 2] = (value >> 7) as u8;
            self.at += 2 * u8::from(value != 0) + u8::from(is_long);
        } else {
            let (bytes, size) = varint_bytes(value);
            self.spare[at + 1..at + 17].copy_from_slice(&bytes);
            self.at += 1 + size as u8;
        }
    }
}

/// How much is zeroed at a time: little enough to still be in the cache when it is written.
const MAX_STEP: usize = 16 << 10;

impl Writer {
    /// `capacity` is a guess. Pages that are never written cost nothing.
    pub fn with_capacity(capacity: usize) -> Result<Self> {
        Ok(Self { bytes: memory::with_capacity(capacity.min(MAX_MESSAGE_BYTES))?, length: 0 })
    }

    pub fn written(&self) -> usize {
        self.length
    }

    pub fn finish(mut self) -> Result<Vec<u8>> {
        check_length(self.length)?;
        self.bytes.truncate(self.length);
        Ok(self.bytes)
    }

    /// The next `size` bytes, not yet counted as written.
    #[inline(always)]
    fn spare(&mut self, size: usize) -> Result<&mut [u8]> {
        let range = self.length..self.length + size;
        if self.bytes.get(range.clone()).is_none() {
            return self.grow(size);
        }
        Ok(&mut self.bytes[range])
    }

    #[cold]
    fn grow(&mut self, size: usize) -> Result<&mut [u8]> {
        check_length(self.length)?;
        let additional = size + self.length.clamp(32, MAX_STEP);
        pages::reserve(&mut self.bytes, additional)?;
        self.bytes.resize(self.bytes.len() + additional, 0);
        Ok(&mut self.bytes[self.length..][..size])
    }

    #[inline(always)]
    pub fn tag(&mut self, field: u32, wire_type: WireType) -> Result {
        self.varint(u64::from(field) << 3 | wire_type as u64)
    }

    #[inline(always)]
    pub fn varint(&mut self, value: u64) -> Result {
        // Nearly every tag, length and index takes one byte.
        if value < 0x80
            && let Some(byte) = self.bytes.get_mut(self.length)
        {
            *byte = value as u8;
            self.length += 1;
            return Ok(());
        }
        self.long_varint(value)
    }

    fn long_varint(&mut self, value: u64) -> Result {
        if (0x80..1 << 14).contains(&value) {
            return self.raw(&[value as u8 | 0x80, (value >> 7) as u8]);
        }
        let (bytes, size) = varint_bytes(value);
        self.spare(bytes.len())?.copy_from_slice(&bytes);
        self.length += size;
        Ok(())
    }

    /// Writes a run of small varints, such as a stack, with no branch on their sizes.
    pub fn short_varints(&mut self, values: &[u16]) -> Result {
        const BLOCK: usize = 64;
        // Each value's bytes, with their count in the top one. Working these out apart lets it be vectorised.
        let mut encoded = [0u32; BLOCK];
        for block in values.chunks(BLOCK) {
            for (word, &value) in encoded.iter_mut().zip(block) {
                let value = u32::from(value);
                let (second, third) = (u32::from(value >= 1 << 7), u32::from(value >= 1 << 14));
                let spread = value & 0x7f | (value & 0x3f80) << 1 | (value & 0xc000) << 2;
                *word = spread | second << 7 | third << 15 | (1 + second + third) << 24;
            }
            // With room for any `u8` position, the stores need no bounds check.
            let spare = &mut self.spare(260)?[..260];
            let mut at = 0u8;
            for word in &encoded[..block.len()] {
                spare[at.into()..][..4].copy_from_slice(&word.to_le_bytes());
                at += (word >> 24) as u8;
            }
            self.length += usize::from(at);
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

    /// Writes a message of a few varint fields, with its length. Most of a profile's messages are such, and
    /// this checks for room once rather than for each byte.
    #[inline(always)]
    pub fn flat_message(&mut self, fill: impl FnOnce(&mut FlatMessage) -> Result) -> Result {
        let mut message = FlatMessage { spare: &mut self.spare(FLAT_ROOM)?[..FLAT_ROOM], at: 1 };
        fill(&mut message)?;
        message.spare[0] = message.at - 1;
        self.length += usize::from(message.at);
        Ok(())
    }

    /// Starts a value whose length is not known yet, leaving one byte for it.
    #[inline(always)]
    pub fn open(&mut self) -> Result<Open> {
        self.spare(1)?;
        self.length += 1;
        Ok(Open(self.length))
    }

    #[inline(always)]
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
        let (prefix, size) = varint_bytes((self.length - start) as u64);
        self.spare(size)?;
        self.bytes.copy_within(start..self.length, start + size - 1);
        self.bytes[start - 1..][..size].copy_from_slice(&prefix[..size]);
        self.length += size - 1;
        Ok(())
    }
}

/// A varint and its size. It has no loop: timestamps and span ids take eight to ten bytes, unpredictably.
#[inline]
fn varint_bytes(value: u64) -> ([u8; 16], usize) {
    let size = (value | 1).ilog2() as usize / 7 + 1;
    // Spreads 56 bits over 8 bytes, by halves.
    let mut low = value & 0x0fff_ffff | (value >> 28 & 0x0fff_ffff) << 32;
    low = low & 0x0000_3fff_0000_3fff | (low & 0x0fff_c000_0fff_c000) << 2;
    low = low & 0x007f_007f_007f_007f | (low & 0x3f80_3f80_3f80_3f80) << 1;
    let high = value >> 56 & 0x7f | value >> 63 << 8;
    let continuations = 0x80_8080_8080_8080_8080_u128 >> (8 * (10 - size));
    ((u128::from(high) << 64 | u128::from(low) | continuations).to_le_bytes(), size)
}

fn check_length(length: usize) -> Result {
    if length > MAX_MESSAGE_BYTES {
        return Err(Error::new(Code::TooLarge, "the encoded message would be larger than 2 GiB"));
    }
    Ok(())
}

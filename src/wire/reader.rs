use super::{MAX_DEPTH, Tag, WireType, too_deep};
use crate::{Code, Error, Result};

/// A cursor over one message. A child reader cannot see past its own end.
#[derive(Clone, Debug)]
pub struct Reader<'a> {
    rest: &'a [u8],
    /// The offset just past `rest` in the whole input, for errors.
    end: usize,
    depth: u32,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, end: bytes.len(), depth: 0 }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    #[inline]
    pub fn offset(&self) -> usize {
        self.end - self.rest.len()
    }

    #[inline]
    pub fn remaining(&self) -> &'a [u8] {
        self.rest
    }

    /// Counts one more level of recursion for this reader and its children.
    pub fn descend(&mut self) -> Result {
        self.depth += 1;
        if self.depth > MAX_DEPTH { Err(too_deep().at(self.offset())) } else { Ok(()) }
    }

    #[inline(always)]
    pub fn varint(&mut self) -> Result<u64> {
        // Nearly every tag, length and id takes one or two bytes.
        match self.rest {
            [low @ ..0x80, rest @ ..] => {
                self.rest = rest;
                Ok(u64::from(*low))
            }
            [low, high @ ..0x80, rest @ ..] => {
                self.rest = rest;
                Ok(u64::from(low & 0x7f) | u64::from(*high) << 7)
            }
            _ => self.long_varint(),
        }
    }

    /// Reads varints of one or two bytes, such as a stack, until `values` is full or another kind comes.
    /// Returns how many it read. Their sizes are unpredictable, so it does not branch on them.
    pub fn short_varints(&mut self, values: &mut [i32]) -> usize {
        let (mut at, mut count) = (0, 0);
        while let (Some(value), Some(&[low, high])) = (values.get_mut(count), self.rest.get(at..at + 2))
            && low & high < 0x80
        {
            let is_long = low >> 7;
            *value = i32::from(low & 0x7f) | i32::from(high * is_long) << 7;
            at += 1 + usize::from(is_long);
            count += 1;
        }
        self.rest = &self.rest[at..];
        count
    }

    fn long_varint(&mut self) -> Result<u64> {
        let mut value = 0;
        for (index, &byte) in self.rest.iter().take(10).enumerate() {
            // The shift drops the spare bits of a tenth byte, as Go's pprof does.
            value |= u64::from(byte & 0x7f) << (7 * index);
            if byte < 0x80 {
                self.rest = &self.rest[index + 1..];
                return Ok(value);
            }
        }
        Err(match self.rest.len() {
            ..10 => Error::new(Code::Truncated, "varint cut short"),
            _ => Error::new(Code::Malformed, "varint longer than 10 bytes"),
        }
        .at(self.offset()))
    }

    #[inline]
    pub fn tag(&mut self) -> Result<Tag> {
        let start = self.offset();
        let tag = self.varint()?;
        let wire_type = match tag & 7 {
            0 => WireType::Varint,
            1 => WireType::Fixed64,
            2 => WireType::Delimited,
            3 => WireType::StartGroup,
            4 => WireType::EndGroup,
            5 => WireType::Fixed32,
            other => return Err(invalid("wire type", other, start)),
        };
        match tag >> 3 {
            field @ 1..0x2000_0000 => Ok(Tag { field: field as u32, wire_type }),
            other => Err(invalid("field number", other, start)),
        }
    }

    /// Consumes the next tag if it is this one, in its one-byte form.
    #[inline(always)]
    pub fn take_tag(&mut self, field: u32, wire_type: WireType) -> bool {
        match self.rest {
            [tag @ ..0x80, rest @ ..] if u32::from(*tag) == field << 3 | wire_type as u32 => self.rest = rest,
            _ => return false,
        }
        true
    }

    pub fn fixed64(&mut self) -> Result<u64> {
        self.fixed().map(u64::from_le_bytes)
    }

    fn fixed<const SIZE: usize>(&mut self) -> Result<[u8; SIZE]> {
        let Some((value, rest)) = self.rest.split_first_chunk() else {
            return Err(Error::new(Code::Truncated, format!("{SIZE}-byte value cut short")).at(self.offset()));
        };
        self.rest = rest;
        Ok(*value)
    }

    /// Reads a length and returns a reader over that many bytes.
    #[inline(always)]
    pub fn delimited(&mut self) -> Result<Reader<'a>> {
        let start = self.offset();
        let length = self.varint()?;
        if length > self.rest.len() as u64 {
            return Err(overrun(length, self.rest.len(), start));
        }
        let (inner, rest) = self.rest.split_at(length as usize);
        self.rest = rest;
        Ok(Reader { rest: inner, end: self.offset(), depth: self.depth })
    }

    /// Skips the value of a field whose tag was just read.
    pub fn skip(&mut self, tag: Tag) -> Result {
        match tag.wire_type {
            WireType::Varint => self.varint().map(drop),
            WireType::Fixed64 => self.fixed::<8>().map(drop),
            WireType::Fixed32 => self.fixed::<4>().map(drop),
            WireType::Delimited => self.delimited().map(drop),
            WireType::StartGroup => self.skip_group(tag.field),
            WireType::EndGroup => {
                Err(Error::new(Code::Malformed, "end of a group that is not open").at(self.offset() - 1))
            }
        }
    }

    fn skip_group(&mut self, field: u32) -> Result {
        self.descend()?;
        while !self.is_empty() {
            let tag = self.tag()?;
            if tag == (Tag { field, wire_type: WireType::EndGroup }) {
                self.depth -= 1;
                return Ok(());
            }
            self.skip(tag)?;
        }
        Err(Error::new(Code::Truncated, "group cut short").at(self.offset()))
    }
}

#[cold]
fn invalid(what: &str, value: u64, offset: usize) -> Error {
    Error::new(Code::Malformed, format!("invalid {what} {value}")).at(offset)
}

#[cold]
fn overrun(length: u64, remaining: usize, offset: usize) -> Error {
    Error::new(Code::Truncated, format!("length {length} runs past the {remaining} bytes left")).at(offset)
}

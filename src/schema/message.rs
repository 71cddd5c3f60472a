//! The trait of a declared message, with the ways between its struct, the wire and the tapes.

use super::field::expect_end;
use super::{Descriptor, TapeCursor, TapeIn, TapeOut};
use crate::Result;
use crate::wire::{Reader, Tag, Writer};

/// A declared message. `messages!` writes the required methods.
pub trait Message: Default {
    const DESCRIPTOR: &'static Descriptor;

    /// Reads the field whose tag was just read. An unknown field or a wrong wire type is skipped.
    fn merge_field(&mut self, tag: Tag, reader: &mut Reader) -> Result;

    /// Writes the fields in declaration order.
    fn write(&self, writer: &mut Writer) -> Result;

    /// Writes the fields for JavaScript to read.
    fn write_tape(&self, tape: &mut TapeOut) -> Result;

    /// Writes the fields that JavaScript packed, without building the struct.
    fn transcode_fields(tape: &mut TapeCursor, writer: &mut Writer) -> Result;

    /// Copies the fields that come in declaration order from the wire to the tape.
    fn stream_fields(reader: &mut Reader, tape: &mut TapeOut) -> Result;

    /// Copies a message to the tape without building the struct. It fails on anything unusual.
    #[inline(always)]
    fn stream(mut reader: Reader, tape: &mut TapeOut) -> Result {
        if Self::DESCRIPTOR.is_oneof() {
            reader.descend()?;
        }
        Self::stream_fields(&mut reader, tape)?;
        expect_end(&reader)
    }

    /// Reads fields until `reader` ends.
    #[inline]
    fn merge(&mut self, mut reader: Reader) -> Result {
        if Self::DESCRIPTOR.is_oneof() {
            reader.descend()?;
        }
        while !reader.is_empty() {
            let tag = reader.tag()?;
            self.merge_field(tag, &mut reader)?;
        }
        Ok(())
    }

    /// Parses uncompressed bytes. For input from outside, check a [`super::Footprint`] first.
    fn decode(bytes: &[u8]) -> Result<Self> {
        let mut message = Self::default();
        message.merge(Reader::new(bytes)).map_err(|error| error.within(Self::DESCRIPTOR.name))?;
        Ok(message)
    }

    /// The message's bytes on the wire.
    fn encode(&self) -> Result<Vec<u8>> {
        let mut writer = Writer::default();
        self.write(&mut writer)?;
        writer.finish()
    }

    /// Encodes the message that JavaScript packed.
    fn encode_tape(tape: &TapeIn) -> Result<Vec<u8>> {
        let mut writer = Writer::with_capacity(tape.size())?;
        let mut cursor = tape.cursor();
        // The root is packed as a list of one.
        cursor.count()?;
        cursor.message::<Self>(&mut writer)?;
        cursor.finish()?;
        writer.finish()
    }

    /// Parses bytes into the tape that JavaScript unpacks.
    fn decode_tape(bytes: &[u8]) -> Result<TapeOut> {
        let mut tape = TapeOut::with_capacity(bytes.len())?;
        // Most writers put fields in order. The struct takes any order, and gives errors their path.
        if Self::stream(Reader::new(bytes), &mut tape).is_err() {
            tape = TapeOut::default();
            Self::decode(bytes)?.write_tape(&mut tape)?;
        }
        Ok(tape)
    }
}

//! The codecs of fields: one value, a oneof member or a list.

use std::marker::PhantomData;

use super::kind::Element;
use super::{Kind, Shape, TapeCursor, TapeOut};
use crate::wire::{FlatMessage, Reader, Tag, WireType, Writer};
use crate::{Code, Error, Result, memory};

/// The codecs of one field. `messages!` calls them for each field of a message.
pub trait Field {
    /// The field's type in the struct.
    type Value;

    const KIND: Kind;
    const SHAPE: Shape;

    /// Whether the field can come with this wire type.
    fn accepts(wire_type: WireType) -> bool;

    /// Reads the field from the wire, just after its `tag`. `name` is for the path of an error.
    fn merge(value: &mut Self::Value, name: &'static str, tag: Tag, reader: &mut Reader) -> Result;

    /// Writes the field to the wire, with its tag, unless it is absent.
    fn write(value: &Self::Value, number: u32, writer: &mut Writer) -> Result;

    /// Writes the field to the tape for JavaScript.
    fn write_tape(value: &Self::Value, tape: &mut TapeOut) -> Result;

    /// Copies the field from JavaScript's tape to the wire.
    fn transcode(number: u32, tape: &mut TapeCursor, writer: &mut Writer) -> Result;

    /// Copies the field to the tape if it is next on the wire, and its default if not.
    fn stream(number: u32, reader: &mut Reader, tape: &mut TapeOut) -> Result;
}

#[inline]
fn write_tagged<E: Element>(value: &E::Value, number: u32, writer: &mut Writer) -> Result {
    writer.tag(number, E::WIRE_TYPE)?;
    E::write(value, writer)
}

#[inline(always)]
fn transcode_tagged<E: Element>(number: u32, tape: &mut TapeCursor, writer: &mut Writer) -> Result {
    writer.tag(number, E::WIRE_TYPE)?;
    E::transcode(tape, writer)
}

/// A field of one value. A number or a text is left off the wire when it is zero or empty.
pub struct Single<E>(PhantomData<E>);

impl<E: Element> Field for Single<E> {
    type Value = E::Slot;

    const KIND: Kind = E::KIND;
    const SHAPE: Shape = Shape::Single;

    #[inline]
    fn accepts(wire_type: WireType) -> bool {
        wire_type == E::WIRE_TYPE
    }

    #[inline]
    fn merge(value: &mut E::Slot, name: &'static str, _: Tag, reader: &mut Reader) -> Result {
        E::merge(E::slot(value), reader).map_err(|error| error.within(name))
    }

    #[inline]
    fn write(value: &E::Slot, number: u32, writer: &mut Writer) -> Result {
        E::present(value).map_or(Ok(()), |value| write_tagged::<E>(value, number, writer))
    }

    #[inline]
    fn write_tape(value: &E::Slot, tape: &mut TapeOut) -> Result {
        E::write_slot_tape(value, tape)
    }

    #[inline(always)]
    fn transcode(number: u32, tape: &mut TapeCursor, writer: &mut Writer) -> Result {
        if E::skip_absent(tape)? { Ok(()) } else { transcode_tagged::<E>(number, tape, writer) }
    }

    #[inline(always)]
    fn stream(number: u32, reader: &mut Reader, tape: &mut TapeOut) -> Result {
        if !reader.take_tag(number, E::WIRE_TYPE) {
            return E::write_slot_tape(&E::Slot::default(), tape);
        }
        if matches!(E::KIND, Kind::Message(_)) {
            tape.count(1)?;
        }
        E::stream(reader, tape)
    }
}

/// One alternative of a oneof. On both tapes it is a list of zero or one.
pub struct Member<E>(PhantomData<E>);

impl<E: Element> Field for Member<E> {
    type Value = Option<E::Value>;

    const KIND: Kind = E::KIND;
    const SHAPE: Shape = Shape::Member;

    fn accepts(wire_type: WireType) -> bool {
        wire_type == E::WIRE_TYPE
    }

    fn merge(value: &mut Self::Value, name: &'static str, _: Tag, reader: &mut Reader) -> Result {
        E::merge(value.get_or_insert_default(), reader).map_err(|error| error.within(name))
    }

    fn write(value: &Self::Value, number: u32, writer: &mut Writer) -> Result {
        value.as_ref().map_or(Ok(()), |value| write_tagged::<E>(value, number, writer))
    }

    fn write_tape(value: &Self::Value, tape: &mut TapeOut) -> Result {
        tape.count(value.iter().len())?;
        value.as_ref().map_or(Ok(()), |value| E::write_tape(value, tape))
    }

    #[inline(always)]
    fn transcode(number: u32, tape: &mut TapeCursor, writer: &mut Writer) -> Result {
        let is_absent = tape.skip_zero() || tape.count()? == 0;
        if is_absent { Ok(()) } else { transcode_tagged::<E>(number, tape, writer) }
    }

    fn stream(number: u32, reader: &mut Reader, tape: &mut TapeOut) -> Result {
        if !reader.take_tag(number, E::WIRE_TYPE) {
            return tape.count(0);
        }
        tape.count(1)?;
        E::stream(reader, tape)?;
        // Another member would replace this one.
        expect_end(reader)
    }
}

/// A repeated field. Numbers are written packed, and read packed or not. For `TABLE`, see [`Shape::Table`].
pub struct List<E, const TABLE: bool>(PhantomData<E>);

impl<E: Element, const TABLE: bool> List<E, TABLE> {
    const PACKED: bool = !matches!(E::WIRE_TYPE, WireType::Delimited);

    #[inline]
    fn merge_one(list: &mut Vec<E::Value>, name: &'static str, reader: &mut Reader) -> Result {
        let mut value = E::Value::default();
        E::merge(&mut value, reader).map_err(|error| error.within_item(name, list.len()))?;
        memory::push(list, value)
    }
}

impl<E: Element, const TABLE: bool> Field for List<E, TABLE> {
    type Value = Vec<E::Value>;

    const KIND: Kind = E::KIND;
    const SHAPE: Shape = if TABLE { Shape::Table } else { Shape::List };

    #[inline]
    fn accepts(wire_type: WireType) -> bool {
        wire_type == E::WIRE_TYPE || wire_type == WireType::Delimited
    }

    #[inline]
    fn merge(list: &mut Self::Value, name: &'static str, tag: Tag, reader: &mut Reader) -> Result {
        if tag.wire_type == E::WIRE_TYPE {
            return Self::merge_one(list, name, reader);
        }
        let mut packed = reader.delimited().map_err(|error| error.within(name))?;
        memory::reserve(list, packed_count(packed.remaining(), E::WIRE_TYPE))?;
        while !packed.is_empty() {
            Self::merge_one(list, name, &mut packed)?;
        }
        Ok(())
    }

    fn write(list: &Self::Value, number: u32, writer: &mut Writer) -> Result {
        if !Self::PACKED || list.is_empty() {
            return list.iter().try_for_each(|value| write_tagged::<E>(value, number, writer));
        }
        writer.tag(number, WireType::Delimited)?;
        let open = writer.open()?;
        list.iter().try_for_each(|value| E::write(value, writer))?;
        writer.close(open)
    }

    fn write_tape(list: &Self::Value, tape: &mut TapeOut) -> Result {
        tape.count(list.len())?;
        list.iter().try_for_each(|value| E::write_tape(value, tape))
    }

    #[inline(always)]
    fn transcode(number: u32, tape: &mut TapeCursor, writer: &mut Writer) -> Result {
        let count = tape.count()?;
        if !Self::PACKED || count == 0 {
            for _ in 0..count {
                transcode_tagged::<E>(number, tape, writer)?;
            }
            return Ok(());
        }
        writer.tag(number, WireType::Delimited)?;
        // Two fast paths: for a few varints of any size, and for many small ones.
        if E::WIRE_TYPE == WireType::Varint && count <= FlatMessage::MAX_ITEMS {
            return writer.flat_message(|list| tape.numbers(count, |_, value| list.item(value)));
        }
        let open = writer.open()?;
        if E::WIRE_TYPE == WireType::Varint
            && let Some(values) = tape.short_run(count)
        {
            writer.short_varints(values)?;
        } else {
            (0..count).try_for_each(|_| E::transcode(tape, writer))?;
        }
        writer.close(open)
    }

    #[inline(always)]
    fn stream(number: u32, reader: &mut Reader, tape: &mut TapeOut) -> Result {
        let list = tape.open_list()?;
        let mut count = 0;
        while reader.take_tag(number, WireType::Delimited) {
            if Self::PACKED {
                count += E::stream_packed(reader.delimited()?, tape)?;
            } else {
                E::stream(reader, tape)?;
                count += 1;
            }
        }
        tape.close_list(list, count)
    }
}

/// Ends streaming when a field is out of order, repeated or unknown. Callers never see this error.
#[inline(always)]
pub(super) fn expect_end(reader: &Reader) -> Result {
    if reader.is_empty() { Ok(()) } else { Err(Error::new(Code::Internal, "not in declaration order")) }
}

/// How many values the bytes of a packed field hold.
#[inline]
pub(super) fn packed_count(bytes: &[u8], wire_type: WireType) -> usize {
    match wire_type {
        WireType::Fixed64 => bytes.len() / size_of::<u64>(),
        // Each varint has one byte without the high bit.
        _ => bytes.iter().filter(|&&byte| byte < 0x80).count(),
    }
}

//! The codecs of single values, named as in a `.proto` file.
#![allow(non_camel_case_types)]

use ::bytes::Bytes;

use super::{Kind, Message, TapeCursor, TapeOut};
use crate::wire::{Reader, WireType, Writer};
use crate::{Result, memory};

/// The codecs of one value. A field holds one such value, or a list of them.
pub trait Element {
    type Value: Default;
    /// What a singular field stores: the value, or an `Option` where absence differs from zero.
    type Slot: Default;

    const KIND: Kind;
    const WIRE_TYPE: WireType;

    /// The slot's value, which is made if it is absent.
    fn slot(slot: &mut Self::Slot) -> &mut Self::Value;

    /// The slot's value, unless it is left off the wire.
    fn present(slot: &Self::Slot) -> Option<&Self::Value>;

    /// Reads a value from the wire. A message is merged into `value`, and anything else replaces it.
    fn merge(value: &mut Self::Value, reader: &mut Reader) -> Result;

    /// Writes a value to the wire, without a tag.
    fn write(value: &Self::Value, writer: &mut Writer) -> Result;

    /// Writes a value to the tape for JavaScript.
    fn write_tape(value: &Self::Value, tape: &mut TapeOut) -> Result;

    /// Writes a singular field to the tape for JavaScript, even if it is absent.
    fn write_slot_tape(slot: &Self::Slot, tape: &mut TapeOut) -> Result;

    /// Copies a value from JavaScript's tape to the wire, without a tag.
    fn transcode(tape: &mut TapeCursor, writer: &mut Writer) -> Result;

    /// Whether the singular field that is next on the tape is left off the wire. If so it is consumed. If
    /// not, its value comes next.
    fn skip_absent(tape: &mut TapeCursor) -> Result<bool>;

    /// Copies one value from the wire to the tape.
    #[inline(always)]
    fn stream(reader: &mut Reader, tape: &mut TapeOut) -> Result {
        let mut value = Self::Value::default();
        Self::merge(&mut value, reader)?;
        Self::write_tape(&value, tape)
    }

    /// Copies a packed run, and returns its length.
    fn stream_packed(mut reader: Reader, tape: &mut TapeOut) -> Result<usize> {
        let mut count = 0;
        while !reader.is_empty() {
            if Self::WIRE_TYPE == WireType::Varint {
                count += tape.short_varints(&mut reader)?;
            }
            if !reader.is_empty() {
                Self::stream(&mut reader, tape)?;
                count += 1;
            }
        }
        Ok(count)
    }
}

/// The parts of `Element` that every kind but a message shares.
macro_rules! scalar {
    ($value:ty, $kind:ident, $wire_type:ident) => {
        type Value = $value;
        type Slot = $value;

        const KIND: Kind = Kind::$kind;
        const WIRE_TYPE: WireType = WireType::$wire_type;

        #[inline]
        fn slot(slot: &mut $value) -> &mut $value {
            slot
        }

        #[inline]
        fn present(slot: &$value) -> Option<&$value> {
            (*slot != <$value>::default()).then_some(slot)
        }

        #[inline]
        fn write_slot_tape(slot: &$value, tape: &mut TapeOut) -> Result {
            Self::write_tape(slot, tape)
        }

        #[inline]
        fn skip_absent(tape: &mut TapeCursor) -> Result<bool> {
            Ok(tape.skip_zero())
        }
    };
}

/// Implements `Element` for a kind of number.
///
/// - `$codec` is the method of `Reader` and `Writer` that moves its 64 bits on the wire.
/// - `$put` is the method of `TapeOut` by which it crosses to JavaScript.
/// - `$from` makes a value of the 64 bits, and `$to` goes back.
macro_rules! number {
    ($name:ty, $value:ty, $kind:ident, $wire_type:ident, $codec:ident, $put:ident, $from:expr, $to:expr) => {
        impl Element for $name {
            scalar!($value, $kind, $wire_type);

            #[inline]
            fn merge(value: &mut $value, reader: &mut Reader) -> Result {
                *value = $from(reader.$codec()?);
                Ok(())
            }

            #[inline]
            fn write(value: &$value, writer: &mut Writer) -> Result {
                writer.$codec($to(*value))
            }

            #[inline]
            fn write_tape(value: &$value, tape: &mut TapeOut) -> Result {
                tape.$put($to(*value))
            }

            #[inline(always)]
            fn transcode(tape: &mut TapeCursor, writer: &mut Writer) -> Result {
                writer.$codec(tape.number()?)
            }
        }
    };
}

pub struct int64;
pub struct uint64;
pub struct int32;
pub struct uint32;
pub struct fixed64;
pub struct double;
/// Text, kept as bytes: Go writes labels that are not UTF-8.
pub struct string;
pub struct bytes;

/// A double's bits, so that messages can be compared and hashed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Double(pub u64);

number!(int64, i64, Int64, Varint, varint, integer, |bits| bits as i64, |value| value as u64);
number!(uint64, u64, Uint64, Varint, varint, integer, u64::from, u64::from);
number!(int32, i32, Int32, Varint, varint, word, |bits| bits as i32, |value| value as u64);
number!(uint32, u32, Uint32, Varint, varint, word, |bits| bits as u32, u64::from);
number!(bool, bool, Bool, Varint, varint, word, |bits| bits != 0, u64::from);
number!(fixed64, u64, Fixed64, Fixed64, fixed64, integer, u64::from, u64::from);
number!(double, Double, Double, Fixed64, fixed64, wide, Double, |Double(bits)| bits);

/// Implements `Element` for a run of bytes. `$put` is the method of `TapeOut` by which it crosses to
/// JavaScript.
macro_rules! blob {
    ($name:ty, $kind:ident, $put:ident) => {
        impl Element for $name {
            scalar!(Bytes, $kind, Delimited);

            fn merge(value: &mut Bytes, reader: &mut Reader) -> Result {
                // A copy, so that one kept string does not hold the whole input.
                *value = memory::copy(reader.delimited()?.remaining())?.into();
                Ok(())
            }

            fn write(value: &Bytes, writer: &mut Writer) -> Result {
                writer.delimited(value)
            }

            fn write_tape(value: &Bytes, tape: &mut TapeOut) -> Result {
                tape.$put(value)
            }

            fn transcode(tape: &mut TapeCursor, writer: &mut Writer) -> Result {
                tape.blob(writer)
            }
        }
    };
}

blob!(string, String, string);
blob!(bytes, Bytes, bytes);

impl<M: Message> Element for M {
    type Value = M;
    type Slot = Option<M>;

    const KIND: Kind = Kind::Message(|| M::DESCRIPTOR);
    const WIRE_TYPE: WireType = WireType::Delimited;

    fn slot(slot: &mut Option<M>) -> &mut M {
        slot.get_or_insert_default()
    }

    fn present(slot: &Option<M>) -> Option<&M> {
        slot.as_ref()
    }

    #[inline]
    fn merge(value: &mut M, reader: &mut Reader) -> Result {
        value.merge(reader.delimited()?)
    }

    fn write(value: &M, writer: &mut Writer) -> Result {
        let open = writer.open()?;
        value.write(writer)?;
        writer.close(open)
    }

    fn write_tape(value: &M, tape: &mut TapeOut) -> Result {
        value.write_tape(tape)
    }

    fn write_slot_tape(slot: &Option<M>, tape: &mut TapeOut) -> Result {
        tape.count(slot.iter().len())?;
        slot.as_ref().map_or(Ok(()), |message| message.write_tape(tape))
    }

    #[inline(always)]
    fn stream(reader: &mut Reader, tape: &mut TapeOut) -> Result {
        M::stream(reader.delimited()?, tape)
    }

    #[inline(always)]
    fn transcode(tape: &mut TapeCursor, writer: &mut Writer) -> Result {
        if const { M::DESCRIPTOR.is_flat() } {
            let fields = M::DESCRIPTOR.fields;
            return writer.flat_message(|message| {
                tape.numbers(fields.len(), |index, value| message.field(fields[index].number, value))
            });
        }
        let open = writer.open()?;
        tape.message::<M>(writer)?;
        writer.close(open)
    }

    fn skip_absent(tape: &mut TapeCursor) -> Result<bool> {
        Ok(tape.count()? == 0)
    }
}

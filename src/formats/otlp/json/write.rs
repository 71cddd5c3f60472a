//! Writes an encoded request as OTLP/JSON. serde_json does the writing, and is fed straight from the wire bytes.

use std::borrow::Cow;
use std::cell::RefCell;
use std::io;

use serde::ser::{self, Serialize, SerializeMap, SerializeSeq, Serializer};
use serde_json::ser::Formatter;

use super::is_hex;
use crate::error::camel_case;
use crate::formats::otlp::labels::hex;
use crate::json::{Big, to_json_with};
use crate::memory::Budget;
use crate::otel::ProfilesData;
use crate::schema::{Descriptor, FieldDescriptor, Kind, Message, mismatch};
use crate::wire::Reader;
use crate::{Result, memory};

/// Takes a request as we encode it, in which a field's items stand together. The result is one line.
pub fn from_protobuf(bytes: &[u8], budget: Budget) -> Result<Vec<u8>> {
    let request = EncodedMessage { reader: Reader::new(bytes), descriptor: ProfilesData::DESCRIPTOR };
    let mut json = to_json_with(RustDoubles, &request, budget)?;
    memory::push(&mut json, b'\n')?;
    Ok(json)
}

/// Spells doubles as Rust does, so that the output does not depend on the version of serde_json.
struct RustDoubles;

impl Formatter for RustDoubles {
    fn write_f64<W: io::Write + ?Sized>(&mut self, writer: &mut W, number: f64) -> io::Result<()> {
        write!(writer, "{number:?}")
    }
}

/// A message's wire bytes. It becomes an object.
struct EncodedMessage<'a> {
    reader: Reader<'a>,
    descriptor: &'static Descriptor,
}

impl Serialize for EncodedMessage<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(None)?;
        let mut reader = self.reader.clone();
        while let Some(number) = next_field_number(&reader) {
            let field = self.descriptor.field(number).ok_or_else(|| ser::Error::custom(mismatch()))?;
            object.serialize_key(&camel_case(field.name))?;
            if field.is_repeated() {
                object.serialize_value(&EncodedList { reader: RefCell::new(&mut reader), field })?;
            } else {
                reader.tag().map_err(ser::Error::custom)?;
                object.serialize_value(&read_value(&mut reader, field).map_err(ser::Error::custom)?)?;
            }
        }
        object.end()
    }
}

/// The items of a repeated field, which `reader` stands before. It becomes an array.
struct EncodedList<'r, 'a> {
    /// Writing the items moves it past them. It is in a cell because serde writes through `&self`.
    reader: RefCell<&'r mut Reader<'a>>,
    field: &'r FieldDescriptor,
}

impl Serialize for EncodedList<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let mut array = serializer.serialize_seq(None)?;
        let mut write_item = |reader: &mut Reader| {
            array.serialize_element(&read_value(reader, self.field).map_err(ser::Error::custom)?)
        };
        let mut reader = self.reader.borrow_mut();
        while next_field_number(&reader) == Some(self.field.number) {
            let tag = reader.tag().map_err(ser::Error::custom)?;
            if tag.wire_type == self.field.kind.wire_type() {
                write_item(&mut reader)?;
            } else {
                let mut packed = reader.delimited().map_err(ser::Error::custom)?;
                while !packed.is_empty() {
                    write_item(&mut packed)?;
                }
            }
        }
        array.end()
    }
}

/// Looks at the next tag without taking it. `None` at the end of the message.
fn next_field_number(reader: &Reader) -> Option<u32> {
    if reader.is_empty() { None } else { reader.clone().tag().ok().map(|tag| tag.field) }
}

/// One value of a field, in the form that JSON gives it.
#[derive(serde::Serialize)]
#[serde(untagged)]
enum Value<'a> {
    Message(EncodedMessage<'a>),
    Text(Cow<'a, str>),
    Bool(bool),
    Integer(i64),
    /// An integer of 64 bits, which is written as a string.
    Wide(Big),
    Double(f64),
}

fn read_value<'a>(reader: &mut Reader<'a>, field: &FieldDescriptor) -> Result<Value<'a>> {
    Ok(match field.kind {
        Kind::Message(descriptor) => {
            Value::Message(EncodedMessage { reader: reader.delimited()?, descriptor: descriptor() })
        }
        Kind::String => Value::Text(String::from_utf8_lossy(reader.delimited()?.remaining())),
        Kind::Bytes => {
            let bytes = reader.delimited()?.remaining();
            let text = if is_hex(field) { hex(bytes) } else { base64_simd::STANDARD.encode_to_string(bytes) };
            Value::Text(text.into())
        }
        Kind::Bool => Value::Bool(reader.varint()? != 0),
        Kind::Int32 => Value::Integer((reader.varint()? as i32).into()),
        Kind::Uint32 => Value::Integer(reader.varint()? as i64),
        Kind::Int64 => Value::Wide(Big((reader.varint()? as i64).into())),
        Kind::Uint64 => Value::Wide(Big(reader.varint()?.into())),
        Kind::Fixed64 => Value::Wide(Big(reader.fixed64()?.into())),
        Kind::Double => match f64::from_bits(reader.fixed64()?) {
            f64::INFINITY => Value::Text("Infinity".into()),
            f64::NEG_INFINITY => Value::Text("-Infinity".into()),
            number if number.is_nan() => Value::Text("NaN".into()),
            number => Value::Double(number),
        },
    })
}

#[cfg(test)]
mod tests {
    use super::super::to_protobuf;
    use super::*;

    #[test]
    fn writes_each_kind_of_value_as_it_was_read() {
        let values = [
            r#"{"stringValue":"a\"\n"}"#,
            r#"{"boolValue":true}"#,
            r#"{"intValue":"-9007199254740993"}"#,
            r#"{"doubleValue":1e-5}"#,
            r#"{"doubleValue":1e21}"#,
            r#"{"doubleValue":2.0}"#,
            r#"{"doubleValue":"-Infinity"}"#,
            r#"{"doubleValue":"NaN"}"#,
            r#"{"bytesValue":"AQI="}"#,
            r#"{"arrayValue":{"values":[{},{"boolValue":false}]}}"#,
        ];
        for value in values {
            let json = format!(
                "{{\"dictionary\":{{\"attributeTable\":[{{\"keyStrindex\":1,\"value\":{value}}}]}}}}\n"
            );
            let requests = to_protobuf(json.as_bytes()).unwrap();
            let written = from_protobuf(&requests[0], Budget::new(1 << 20)).unwrap();
            assert_eq!(String::from_utf8(written).unwrap(), json);
        }
    }
}

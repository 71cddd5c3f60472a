//! OTLP/JSON to protobuf and back, by the messages' descriptors.
//!
//! It is protobuf's JSON mapping, except that the ids of traces and spans are in hex, not base64.

use super::labels::hex;
use super::layout::older_layout;
use crate::Result;
use crate::container::decode_text;
use crate::error::camel_case;
use crate::formats::json::Json;
use crate::memory::{self, Budget};
use crate::otel::ProfilesData;
use crate::schema::{Descriptor, FieldDescriptor, Kind, Message};
use crate::wire::{self, Reader, Writer};

/// A level of `AnyValue` takes three messages. The decoder applies the exact limit.
const MAX_DEPTH: usize = 3 * wire::MAX_DEPTH as usize + 16;

fn is_hex(field: &FieldDescriptor) -> bool {
    matches!(field.name, "trace_id" | "span_id" | "profile_id")
}

/// The collector's file exporter writes a request on each line.
pub fn to_protobuf(bytes: &[u8]) -> Result<Vec<Vec<u8>>> {
    let text = decode_text(bytes)?;
    let (json, mut requests) = (&mut Json::new(&text, bytes), Vec::new());
    while requests.is_empty() || json.peek().is_some() {
        let mut writer = Writer::default();
        json.eat_literal("\u{feff}");
        read_message(json, ProfilesData::DESCRIPTOR, &mut writer, 0)?;
        memory::push(&mut requests, writer.finish()?)?;
    }
    Ok(requests)
}

fn letters(name: &str) -> impl Iterator<Item = u8> {
    name.trim_start_matches("r#")
        .bytes()
        .filter(|&letter| letter != b'_')
        .map(|letter| letter.to_ascii_lowercase())
}

/// Receivers must ignore unknown names, and the collector also takes those of the `.proto` file.
fn read_message(json: &mut Json, message: &Descriptor, writer: &mut Writer, depth: usize) -> Result {
    if depth > MAX_DEPTH {
        return Err(wire::too_deep());
    }
    json.object(&mut |json, key| match message
        .fields
        .iter()
        .find(|field| letters(field.name).eq(letters(key)))
    {
        _ if json.skip_null() => Ok(()),
        None if matches!((message.name, key), ("Profile", "sample" | "profile") | ("Location", "line")) => {
            Err(older_layout())
        }
        None => json.skip(),
        Some(field) if field.is_repeated() => {
            json.array(field.name, &mut |json| read_value(json, field, writer, depth))
        }
        Some(field) => read_value(json, field, writer, depth).map_err(|error| error.within(field.name)),
    })
}

fn read_value(json: &mut Json, field: &FieldDescriptor, writer: &mut Writer, depth: usize) -> Result {
    writer.tag(field.number, field.kind.wire_type())?;
    match field.kind {
        Kind::Message(message) => {
            let open = writer.open()?;
            read_message(json, message(), writer, depth + 1)?;
            writer.close(open)
        }
        Kind::String => writer.delimited(json.string()?.as_bytes()),
        Kind::Bytes => {
            let text = json.string()?;
            // The specification leaves a profile's id in base64, and the collector writes it in hex.
            let may_be_base64 = !is_hex(field) || field.name == "profile_id";
            let bytes = from_hex(&text)
                .filter(|_| is_hex(field))
                .or_else(|| from_base64(&text).filter(|_| may_be_base64));
            let what = if is_hex(field) { "hex digits" } else { "base64" };
            writer.delimited(
                &bytes.ok_or_else(|| json.malformed(format!("expected {what}, found \"{text:.40}\"")))?,
            )
        }
        Kind::Bool => {
            let truth =
                ["false", "true"].iter().position(|word| json.peek().is_some() && json.eat_literal(word));
            writer.varint(truth.ok_or_else(|| json.expected("true or false"))? as u64)
        }
        Kind::Double => {
            let text = json.string_or_numeral()?;
            let number = text
                .parse::<f64>()
                .map_err(|_| json.malformed(format!("expected a number, found \"{text:.40}\"")))?;
            writer.fixed64(number.to_bits())
        }
        Kind::Fixed64 => writer.fixed64(integer(json, field.kind)?),
        kind => writer.varint(integer(json, kind)?),
    }
}

/// A number or a string, read exactly.
fn integer(json: &mut Json, kind: Kind) -> Result<u64> {
    let range: std::ops::RangeInclusive<i128> = match kind {
        Kind::Int32 => i32::MIN.into()..=i32::MAX.into(),
        Kind::Uint32 => 0..=u32::MAX.into(),
        Kind::Int64 => i64::MIN.into()..=i64::MAX.into(),
        _ => 0..=u64::MAX.into(),
    };
    let text = json.string_or_numeral()?;
    let with_exponent =
        || text.parse::<f64>().ok().filter(|number| number.fract() == 0.0).map(|number| number as i128);
    let number = text.parse().ok().or_else(with_exponent).filter(|number| range.contains(number));
    number.map(|number| number as u64).ok_or_else(|| {
        json.malformed(format!("expected an integer of type {}, found \"{text:.40}\"", kind.name()))
    })
}

fn from_hex(text: &str) -> Option<Vec<u8>> {
    let (pairs, []) = text.as_bytes().as_chunks::<2>() else { return None };
    pairs
        .iter()
        .map(|pair| {
            pair.iter().try_fold(0, |byte, &digit| Some(byte << 4 | char::from(digit).to_digit(16)? as u8))
        })
        .collect()
}

/// Of either alphabet, with or without padding.
fn from_base64(text: &str) -> Option<Vec<u8>> {
    base64_simd::forgiving_decode_to_vec(text.replace('-', "+").replace('_', "/").as_bytes()).ok()
}

/// Takes a request as we encode it, in which a field's items stand together.
pub fn from_protobuf(bytes: &[u8], budget: Budget) -> Result<Vec<u8>> {
    let mut printer = Printer { text: Vec::new(), budget };
    printer.message(Reader::new(bytes), ProfilesData::DESCRIPTOR)?;
    printer.put("\n").map(|()| printer.text)
}

struct Printer {
    text: Vec<u8>,
    budget: Budget,
}

impl Printer {
    fn put(&mut self, text: &str) -> Result {
        self.budget.extend(&mut self.text, text.as_bytes())
    }

    fn message(&mut self, mut reader: Reader, message: &Descriptor) -> Result {
        let mut open: Option<&FieldDescriptor> = None;
        let ending = |open: Option<&FieldDescriptor>| {
            if open.is_some_and(FieldDescriptor::is_repeated) { "]" } else { "" }
        };
        self.put("{")?;
        while !reader.is_empty() {
            let tag = reader.tag()?;
            let field = message.field(tag.field).ok_or_else(crate::schema::mismatch)?;
            if open.is_some_and(|open| open.number == field.number) {
                self.put(",")?;
            } else {
                let (comma, bracket) =
                    (if open.is_some() { "," } else { "" }, if field.is_repeated() { "[" } else { "" });
                self.put(&format!(
                    "{}{comma}\"{}\":{bracket}",
                    ending(open.replace(field)),
                    camel_case(field.name)
                ))?;
            }
            if tag.wire_type == field.kind.wire_type() {
                self.value(&mut reader, field)?;
                continue;
            }
            let mut packed = reader.delimited()?;
            while !packed.is_empty() {
                self.value(&mut packed, field)?;
                self.put(if packed.is_empty() { "" } else { "," })?;
            }
        }
        self.put(ending(open)).and_then(|()| self.put("}"))
    }

    fn value(&mut self, reader: &mut Reader, field: &FieldDescriptor) -> Result {
        let text = match field.kind {
            Kind::Message(message) => return self.message(reader.delimited()?, message()),
            Kind::String => {
                let text = String::from_utf8_lossy(reader.delimited()?.remaining());
                return self.put(&serde_json::Value::from(text).to_string());
            }
            Kind::Bytes if is_hex(field) => format!("\"{}\"", hex(reader.delimited()?.remaining())),
            Kind::Bytes => {
                format!("\"{}\"", base64_simd::STANDARD.encode_to_string(reader.delimited()?.remaining()))
            }
            Kind::Bool => (reader.varint()? != 0).to_string(),
            Kind::Int32 => (reader.varint()? as i32).to_string(),
            Kind::Uint32 => reader.varint()?.to_string(),
            Kind::Int64 => format!("\"{}\"", reader.varint()? as i64),
            Kind::Uint64 => format!("\"{}\"", reader.varint()?),
            Kind::Fixed64 => format!("\"{}\"", reader.fixed64()?),
            Kind::Double => match f64::from_bits(reader.fixed64()?) {
                number if number.is_finite() => format!("{number:?}"),
                number => format!("\"{}\"", number.to_string().replace("inf", "Infinity")),
            },
        };
        self.put(&text)
    }
}

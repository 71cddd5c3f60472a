//! Reads OTLP/JSON into the wire bytes of its requests.

use std::ops::RangeInclusive;

use super::is_hex;
use crate::container::decode_text;
use crate::formats::json::Json;
use crate::formats::otlp::layout::older_layout;
use crate::otel::ProfilesData;
use crate::schema::{Descriptor, FieldDescriptor, Kind, Message};
use crate::wire::{self, Writer};
use crate::{Result, memory};

/// A level of `AnyValue` takes three messages. The decoder applies the exact limit.
const MAX_DEPTH: usize = 3 * wire::MAX_DEPTH as usize + 16;

/// Returns each request in the text. The collector's file exporter writes one on each line.
pub fn to_protobuf(bytes: &[u8]) -> Result<Vec<Vec<u8>>> {
    let text = decode_text(bytes)?;
    let json = &mut Json::new(&text, bytes);
    let mut requests = Vec::new();
    while requests.is_empty() || json.peek().is_some() {
        let mut writer = Writer::default();
        // Files that were joined may each start with a byte order mark.
        json.eat_literal("\u{feff}");
        read_message(json, ProfilesData::DESCRIPTOR, &mut writer, 0)?;
        memory::push(&mut requests, writer.finish()?)?;
    }
    Ok(requests)
}

/// A name without its case and underscores. The collector takes `time_unix_nano` as well as `timeUnixNano`.
fn letters(name: &str) -> impl Iterator<Item = u8> {
    let bytes = name.trim_start_matches("r#").bytes();
    bytes.filter(|&letter| letter != b'_').map(|letter| letter.to_ascii_lowercase())
}

/// Whether only an earlier version of OTLP has this field.
fn is_of_older_layout(message: &Descriptor, key: &str) -> bool {
    matches!((message.name, key), ("Profile", "sample" | "profile") | ("Location", "line"))
}

fn read_message(json: &mut Json, message: &Descriptor, writer: &mut Writer, depth: usize) -> Result {
    if depth > MAX_DEPTH {
        return Err(wire::too_deep());
    }
    json.object(&mut |json, key| {
        if json.skip_null() {
            return Ok(());
        }
        match message.fields.iter().find(|field| letters(field.name).eq(letters(key))) {
            Some(field) if field.is_repeated() => {
                json.array(field.name, &mut |json| read_value(json, field, writer, depth))
            }
            Some(field) => read_value(json, field, writer, depth).map_err(|error| error.within(field.name)),
            None if is_of_older_layout(message, key) => Err(older_layout()),
            // A receiver must ignore the names that it does not know.
            None => json.skip(),
        }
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
        Kind::Bytes => writer.delimited(&read_bytes(json, field)?),
        Kind::Bool => writer.varint(read_bool(json)?.into()),
        Kind::Double => writer.fixed64(read_double(json)?.to_bits()),
        Kind::Fixed64 => writer.fixed64(read_integer(json, field.kind)?),
        kind => writer.varint(read_integer(json, kind)?),
    }
}

fn read_bytes(json: &mut Json, field: &FieldDescriptor) -> Result<Vec<u8>> {
    let text = json.string()?;
    let bytes = match field.name {
        // The specification leaves a profile's id in base64, and the collector writes it in hex.
        "profile_id" => from_hex(&text).or_else(|| from_base64(&text)),
        _ if is_hex(field) => from_hex(&text),
        _ => from_base64(&text),
    };
    let expected = if is_hex(field) { "hex digits" } else { "base64" };
    bytes.ok_or_else(|| json.malformed(format!("expected {expected}, found \"{text:.40}\"")))
}

fn read_bool(json: &mut Json) -> Result<bool> {
    match json.peek() {
        Some(b't') if json.eat_literal("true") => Ok(true),
        Some(b'f') if json.eat_literal("false") => Ok(false),
        _ => Err(json.expected("true or false")),
    }
}

/// Reads a number, or a string such as `"NaN"`.
fn read_double(json: &mut Json) -> Result<f64> {
    let text = json.string_or_numeral()?;
    text.parse().map_err(|_| json.malformed(format!("expected a number, found \"{text:.40}\"")))
}

/// Reads a number or a string exactly, and returns the bits that the wire holds.
fn read_integer(json: &mut Json, kind: Kind) -> Result<u64> {
    let range: RangeInclusive<i128> = match kind {
        Kind::Int32 => i32::MIN.into()..=i32::MAX.into(),
        Kind::Uint32 => 0..=u32::MAX.into(),
        Kind::Int64 => i64::MIN.into()..=i64::MAX.into(),
        _ => 0..=u64::MAX.into(),
    };
    let text = json.string_or_numeral()?;
    // The mapping also allows `1e3` and `1.0`.
    let as_double =
        || text.parse::<f64>().ok().filter(|number| number.fract() == 0.0).map(|number| number as i128);
    match text.parse().ok().or_else(as_double) {
        Some(number) if range.contains(&number) => Ok(number as u64),
        _ => {
            Err(json.malformed(format!("expected an integer of type {}, found \"{text:.40}\"", kind.name())))
        }
    }
}

fn from_hex(text: &str) -> Option<Vec<u8>> {
    let (pairs, []) = text.as_bytes().as_chunks::<2>() else { return None };
    let digit = |letter: u8| char::from(letter).to_digit(16).map(|value| value as u8);
    pairs.iter().map(|&[high, low]| Some(digit(high)? << 4 | digit(low)?)).collect()
}

/// Takes either alphabet, with or without padding.
fn from_base64(text: &str) -> Option<Vec<u8>> {
    base64_simd::forgiving_decode_to_vec(text.replace('-', "+").replace('_', "/").as_bytes()).ok()
}

//! Finds requests that would decode without error and then give wrong numbers.

use crate::formats::pprof::concatenated;
use crate::otel::{Profile, ProfilesData, ProfilesDictionary, Sample};
use crate::schema::{Descriptor, Kind, Message};
use crate::wire::{Reader, WireType};
use crate::{Code, Error, Result};

const DICTIONARY: u32 = ProfilesData::DESCRIPTOR.number_of("dictionary");
pub const STRINGS: u32 = ProfilesDictionary::DESCRIPTOR.number_of("string_table");
const ATTRIBUTES: u32 = Sample::DESCRIPTOR.number_of("attribute_indices");
const VALUES: u32 = Sample::DESCRIPTOR.number_of("values");
const TIMESTAMPS: u32 = Sample::DESCRIPTOR.number_of("timestamps_unix_nano");

pub fn older_layout() -> Error {
    let cause = "this is an older layout of OTLP profiles, from before 1.10 renumbered their fields; \
                 export it again with a newer SDK or collector";
    Error::new(Code::WrongFormat, cause)
}

/// Damage is left for the decoder, which knows the field path.
pub fn check(bytes: &[u8]) -> Result {
    if let Ok(Some(offset)) = second_request(Reader::new(bytes)) {
        return Err(concatenated(offset));
    }
    if is_older(Reader::new(bytes), ProfilesData::DESCRIPTOR).unwrap_or(false) {
        Err(older_layout())
    } else {
        Ok(())
    }
}

/// Protobuf would append a second dictionary to the first, where its indexes mean something else.
fn second_request(mut reader: Reader) -> Result<Option<usize>> {
    let mut first_end = None;
    while !reader.is_empty() {
        let tag = reader.tag()?;
        if (tag.field, tag.wire_type) != (DICTIONARY, WireType::Delimited) {
            reader.skip(tag)?;
        } else if starts_its_strings(reader.delimited()?)?
            && let Some(end) = first_end.replace(reader.offset())
        {
            return Ok(Some(end));
        }
    }
    Ok(None)
}

fn starts_its_strings(mut dictionary: Reader) -> Result<bool> {
    while !dictionary.is_empty() {
        match dictionary.tag()? {
            tag if tag.field == STRINGS => return Ok(dictionary.delimited()?.is_empty()),
            tag => dictionary.skip(tag)?,
        }
    }
    Ok(false)
}

/// A decoder skips a field that has another type than it expects. Before 1.10 a sample had its values where
/// it now has its attributes, and its attributes where it now has its link.
fn is_older(mut reader: Reader, message: &Descriptor) -> Result<bool> {
    let is_sample = message.name == Sample::DESCRIPTOR.name;
    let (mut has_attributes, mut has_observations) = (false, false);
    while !reader.is_empty() {
        let tag = reader.tag()?;
        let field = message.field(tag.field);
        if field.is_some_and(|field| !field.takes(tag.wire_type)) {
            return Ok(is_sample || message.name == Profile::DESCRIPTOR.name);
        }
        has_attributes |= tag.field == ATTRIBUTES;
        has_observations |= tag.field == VALUES || tag.field == TIMESTAMPS;
        match field.map(|field| (field.name, field.kind)) {
            Some(("resource_profiles" | "scope_profiles" | "profiles" | "samples", Kind::Message(inner))) => {
                if is_older(reader.delimited()?, inner())? {
                    return Ok(true);
                }
            }
            _ => reader.skip(tag)?,
        }
    }
    Ok(is_sample && has_attributes && !has_observations)
}

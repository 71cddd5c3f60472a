//! Finds requests that would decode without error and then give wrong numbers: those in the layout from
//! before OTLP 1.10, and two requests joined in one file.

use crate::formats::pprof::concatenated;
use crate::otel::{Profile, ProfilesData, ProfilesDictionary, Sample};
use crate::schema::{Descriptor, Kind, Message};
use crate::wire::{Reader, WireType};
use crate::{Code, Error, Result};

const DICTIONARY: u32 = ProfilesData::DESCRIPTOR.number_of("dictionary");
pub const STRINGS: u32 = ProfilesDictionary::DESCRIPTOR.number_of("string_table");
const ATTRIBUTES: u32 = Sample::DESCRIPTOR.number_of("attribute_indices");
const LINK: u32 = Sample::DESCRIPTOR.number_of("link_index");
const VALUES: u32 = Sample::DESCRIPTOR.number_of("values");
const TIMESTAMPS: u32 = Sample::DESCRIPTOR.number_of("timestamps_unix_nano");

pub fn older_layout() -> Error {
    let cause = "this is an older layout of OTLP profiles, from before 1.10 renumbered their fields; \
                 export it again with a newer SDK or collector";
    Error::new(Code::WrongFormat, cause)
}

/// The error for an ambiguous request that is not valid in the current layout.
pub fn blame(fault: &Error) -> Error {
    Error::new(Code::WrongFormat, format!("{}. Read as 1.10, it fails at {fault}", older_layout().cause()))
}

/// The warning for a request whose layout is [`Layout::Ambiguous`].
pub const AMBIGUITY: &str = "this OTLP request reads both in the layout of 1.10 and in that of 1.8 and 1.9, with \
                             other values; it was read as 1.10, so if an older SDK wrote it, its values are wrong";

/// Which numbering of a sample's fields the bytes show. Over many samples, the greatest counts.
///
/// | Field | 1.8 and 1.9 | Since 1.10 |
/// |---|---|---|
/// | 2 | values | attributes |
/// | 3 | attributes | link |
/// | 4 | link | values |
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layout {
    /// Both give the same answer.
    Either,
    /// Both give an answer, and the answers differ.
    Ambiguous,
    Current,
    Older,
}

/// Refuses what is known to be misread. Damage is left for the decoder, which knows the field path.
pub fn check(bytes: &[u8]) -> Result<Layout> {
    if let Ok(Some(offset)) = second_request(Reader::new(bytes)) {
        return Err(concatenated(offset));
    }
    match layout_of(Reader::new(bytes), ProfilesData::DESCRIPTOR) {
        Ok(Layout::Older) => Err(older_layout()),
        found => Ok(found.unwrap_or(Layout::Current)),
    }
}

/// The offset at which the first request's dictionary ends, if a second one follows. Protobuf would append
/// that to the first, where its indexes mean something else.
fn second_request(mut reader: Reader) -> Result<Option<usize>> {
    let mut first_end = None;
    while !reader.is_empty() {
        let tag = reader.tag()?;
        if (tag.field, tag.wire_type) != (DICTIONARY, WireType::Delimited) {
            reader.skip(tag)?;
        } else if starts_a_string_table(reader.delimited()?)? {
            if first_end.is_some() {
                return Ok(first_end);
            }
            first_end = Some(reader.offset());
        }
    }
    Ok(None)
}

/// Whether a dictionary's first string is the empty one, with which every string table begins.
fn starts_a_string_table(mut dictionary: Reader) -> Result<bool> {
    while !dictionary.is_empty() {
        match dictionary.tag()? {
            tag if tag.field == STRINGS => return Ok(dictionary.delimited()?.is_empty()),
            tag => dictionary.skip(tag)?,
        }
    }
    Ok(false)
}

/// The layout that a message and the samples in it show. A decoder skips a field that has another type than
/// it expects, so the types are compared here.
fn layout_of(mut reader: Reader, message: &Descriptor) -> Result<Layout> {
    let mut layout = Layout::Either;
    while !reader.is_empty() && layout != Layout::Older {
        let tag = reader.tag()?;
        let field = message.field(tag.field);
        if field.is_some_and(|field| !field.takes(tag.wire_type)) {
            let is_profile = message.name == Profile::DESCRIPTOR.name;
            return Ok(if is_profile { Layout::Older } else { layout });
        }
        match field.map(|field| (field.name, field.kind)) {
            Some(("samples", _)) => layout = layout.max(layout_of_sample(reader.delimited()?)?),
            Some(("resource_profiles" | "scope_profiles" | "profiles", Kind::Message(inner))) => {
                layout = layout.max(layout_of(reader.delimited()?, inner())?);
            }
            _ => reader.skip(tag)?,
        }
    }
    Ok(layout)
}

fn layout_of_sample(mut reader: Reader) -> Result<Layout> {
    let (mut attributes, mut timestamps) = (0, 0);
    let (mut has_link, mut has_packed_values, mut has_lone_value) = (false, false, false);
    while !reader.is_empty() {
        let tag = reader.tag()?;
        if Sample::DESCRIPTOR.field(tag.field).is_some_and(|field| !field.takes(tag.wire_type)) {
            return Ok(Layout::Older);
        }
        let packed = if tag.wire_type == WireType::Delimited {
            Some(reader.delimited()?.remaining())
        } else {
            reader.skip(tag)?;
            None
        };
        match (tag.field, packed) {
            // Each varint has one byte without the high bit.
            (ATTRIBUTES, Some(bytes)) => attributes += bytes.iter().filter(|&&byte| byte < 0x80).count(),
            (ATTRIBUTES, None) => attributes += 1,
            (LINK, _) => has_link = true,
            (VALUES, Some(_)) => has_packed_values = true,
            (VALUES, None) => has_lone_value = true,
            (TIMESTAMPS, Some(bytes)) => timestamps += bytes.len() / size_of::<u64>(),
            (TIMESTAMPS, None) => timestamps += 1,
            _ => {}
        }
    }
    let has_observations = has_packed_values || has_lone_value || timestamps > 0;
    // Read the older way, the attributes are values: one for each timestamp, or one for them all.
    let could_be_values = attributes <= 1 || timestamps == 0 || attributes == timestamps;
    Ok(if attributes > 0 && !has_observations {
        Layout::Older
    } else if has_link || has_packed_values || !could_be_values {
        Layout::Current
    } else if attributes > 0 || has_lone_value {
        Layout::Ambiguous
    } else {
        Layout::Either
    })
}

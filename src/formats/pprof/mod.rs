//! Reads pprof bytes into a model: first the tables, then the samples.

mod census;
mod samples;
mod stacks;

use std::ops::Range;
use std::sync::Arc;

use self::census::Census;
use self::samples::{SAMPLE_TAG, read_samples};
use super::{Format, Reading, Writer};
use crate::container::explain;
use crate::memory::Budget;
use crate::pprof::Profile;
use crate::profile::{Model, Problems, Tables};
use crate::schema::Message;
use crate::wire::{Reader, Tag};
use crate::{Code, Error, Result};

pub(super) const FORMAT: Format = Format {
    name: "pprof",
    keys: &[],
    recognise: |_| false,
    read: |bytes, Reading { options, problems, .. }| {
        let explain = |error| if options.format.is_some() { explain(error, bytes) } else { error };
        read(bytes, options.limits.max_memory, problems).map_err(explain)
    },
    writers: &[Writer {
        name: "pprof",
        extensions: &[".pb", ".pprof", ".prof"],
        is_text: false,
        options: &[],
        write: |model, _, _| model.encode(),
    }],
};

/// Reads uncompressed bytes. It goes on past faults while `problems` has room, and then fails with the last
/// one found.
pub fn read(bytes: &[u8], max_memory: usize, problems: &mut Problems) -> Result<Model> {
    let census = Census::take(bytes);
    // The samples are a few large lists that fail cleanly, so only the tables need the budget's probe.
    let charged = if census.memory() > max_memory { census.memory() } else { census.table_bytes };
    Budget::new(max_memory).charge(charged).map_err(|error| error.within("Profile"))?;
    let profile = read_tables(bytes).map_err(|error| error.within("Profile"))?;
    // Every string table starts with the empty string.
    let has_two_tables = profile.string_table.iter().filter(|text| text.is_empty()).nth(1).is_some();
    let second_start = census.second_types.filter(|_| has_two_tables);
    if let Some(offset) = census.second_time {
        return Err(concatenated(second_start.unwrap_or(offset)));
    }
    let read_model = |problems: &mut Problems| {
        let tables = Tables::new(profile, census.table_bytes, problems)?;
        let samples = read_samples(bytes, census.counts, &tables, problems)?;
        if problems.ignores_unused {
            tables.check_used(&samples, problems)?;
        }
        match problems.found.pop() {
            Some(fault) => Err(fault),
            None => Model::new(Arc::new(tables), samples, max_memory),
        }
    };
    // Profiles without a start time show that they were joined only by no longer being valid.
    read_model(problems).map_err(|error| match second_start {
        Some(offset) if error.code() == Code::InvalidProfile => {
            problems.found.clear();
            concatenated(offset)
        }
        _ => error,
    })
}

/// How many fields [`starts_well`] looks at.
const FIELDS_CHECKED: usize = 3;

/// The fields before this one hold messages.
const STRING_TABLE: u32 = Profile::DESCRIPTOR.number_of("string_table");

/// The tags of fields 1 to 11, which is enough for every message inside a profile.
const INNER_TAGS: Range<u64> = 8..96;

/// Whether the first few fields are pprof's, as far as the bytes go.
pub(super) fn starts_well(bytes: &[u8]) -> bool {
    let mut reader = Reader::new(bytes);
    for good_fields in 0..FIELDS_CHECKED {
        let tag = match reader.tag() {
            Ok(tag) if is_profile_field(tag) => tag,
            Err(error) if error.code() == Code::Truncated => return good_fields > 0,
            _ => return good_fields > 1,
        };
        if good_fields == 0 && tag.field < STRING_TABLE && is_foreign_message(reader.remaining()) {
            return false;
        }
        if reader.skip(tag).is_err() {
            break;
        }
    }
    true
}

fn is_profile_field(tag: Tag) -> bool {
    Profile::DESCRIPTOR.field(tag.field).is_some_and(|field| field.takes(tag.wire_type))
}

/// Whether a message, given with its length, starts with a field that none of pprof's has.
fn is_foreign_message(bytes: &[u8]) -> bool {
    let mut reader = Reader::new(bytes);
    let has_fields = reader.varint().is_ok_and(|length| length > 0);
    has_fields && reader.varint().is_ok_and(|tag| !INNER_TAGS.contains(&tag))
}

/// The error for a file in which a second profile starts at `offset`.
pub(super) fn concatenated(offset: usize) -> Error {
    let cause = "concatenated profiles (merge the files instead of joining them): a second one is";
    Error::invalid(cause).at(offset)
}

/// Decodes everything but the samples.
fn read_tables(bytes: &[u8]) -> Result<Profile> {
    let mut profile = Profile::default();
    let mut reader = Reader::new(bytes);
    let mut samples = 0;
    while !reader.is_empty() {
        match reader.tag()? {
            SAMPLE_TAG => {
                reader.delimited().map_err(|error| error.within_item("sample", samples))?;
                samples += 1;
            }
            tag => profile.merge_field(tag, &mut reader)?,
        }
        // A list starts with room for four, and most locations have one line.
        if let Some(location) = profile.location.last_mut() {
            location.line.shrink_to_fit();
        }
    }
    Ok(profile)
}

//! Reads pprof bytes into a model, one sample at a time.

use std::sync::Arc;

use super::census::{Census, SAMPLE, STACK};
use super::samples::{SampleView, Samples};
use super::{Model, Problems, Tables};
use crate::memory::Budget;
use crate::pprof::{Builder, Profile, Sample};
use crate::schema::Message;
use crate::wire::{Reader, Tag, WireType};
use crate::{Code, Error, Result};

const SAMPLE_TAG: Tag = Tag { field: SAMPLE, wire_type: WireType::Delimited };
const STACK_TAG: Tag = Tag { field: STACK, wire_type: WireType::Delimited };

impl Model {
    /// Parses uncompressed pprof, and fails at its first fault.
    pub fn parse(bytes: &[u8], max_memory: usize) -> Result<Self> {
        Self::parse_reporting(bytes, max_memory, &mut Problems::up_to(1))
    }

    pub fn from_builder(builder: Builder, max_memory: usize) -> Result<Self> {
        let bytes = builder.encode()?;
        drop(builder);
        Self::parse(&bytes, max_memory)
    }

    /// Goes on past faults while `problems` has room. It then fails with the last one found.
    pub fn parse_reporting(bytes: &[u8], max_memory: usize, problems: &mut Problems) -> Result<Self> {
        let census = Census::take(bytes);
        Budget::new(max_memory).charge(census.memory()).map_err(|error| error.within("Profile"))?;
        let profile = read_tables(bytes).map_err(|error| error.within("Profile"))?;
        let has_two_tables = profile.string_table.iter().filter(|text| text.is_empty()).nth(1).is_some();
        let second_start = census.second_types.filter(|_| has_two_tables);
        if let Some(offset) = census.second_time {
            return Err(concatenated(second_start.unwrap_or(offset)));
        }
        let read = |problems: &mut Problems| {
            let tables = Tables::new(profile, census.table_bytes, problems)?;
            let samples = read_samples(bytes, &census, &tables, problems)?;
            problems.found.pop().map_or_else(|| Self::new(Arc::new(tables), samples, max_memory), Err)
        };
        // Profiles without a start time show that they were joined only by no longer being valid.
        read(problems).map_err(|error| match second_start {
            Some(offset) if error.code() == Code::InvalidProfile => {
                problems.found.clear();
                concatenated(offset)
            }
            _ => error,
        })
    }
}

fn concatenated(offset: usize) -> Error {
    let cause = "concatenated profiles (merge the files instead of joining them): a second one is";
    Error::new(Code::InvalidProfile, cause).at(offset)
}

fn read_tables(bytes: &[u8]) -> Result<Profile> {
    let (mut profile, mut reader, mut samples) = (Profile::default(), Reader::new(bytes), 0);
    while !reader.is_empty() {
        match reader.tag()? {
            SAMPLE_TAG => {
                reader.delimited().map_err(|error| error.within_item("sample", samples))?;
                samples += 1;
            }
            tag => profile.merge_field(tag, &mut reader)?,
        }
    }
    Ok(profile)
}

fn read_samples(bytes: &[u8], census: &Census, tables: &Tables, problems: &mut Problems) -> Result<Samples> {
    let mut samples = Samples::new(tables.sample_types.len());
    samples.reserve(census.samples, census.frames, census.values, census.labels)?;
    let (mut reader, mut sample, mut stack) = (Reader::new(bytes), Sample::default(), Vec::new());
    while !reader.is_empty() {
        let tag = reader.tag()?;
        if tag != SAMPLE_TAG {
            reader.skip(tag)?;
            continue;
        }
        sample.location_id.clear();
        sample.value.clear();
        sample.label.clear();
        let position = samples.len();
        let place = |error: Error| error.within_item("sample", position).within("Profile");
        let mut fields = reader.delimited()?;
        if take_stack(&mut fields, tables, &mut stack).is_none() {
            stack.clear();
        }
        sample.merge(fields).map_err(place)?;
        tables.resolve(&sample, position, &mut stack, problems)?;
        samples.push(SampleView { stack: &stack, values: &sample.value, labels: &sample.label })?;
    }
    Ok(samples)
}

/// Stacks are most of a profile, so the usual kind is read here: packed, first in its sample, with short ids
/// that all exist. Anything else is left in `fields` for the general decoder, which also names faults.
#[inline]
fn take_stack(fields: &mut Reader, tables: &Tables, stack: &mut Vec<u32>) -> Option<()> {
    let mut rest = fields.clone();
    rest.tag().ok().filter(|tag| *tag == STACK_TAG)?;
    short_varints(rest.delimited().ok()?.remaining(), stack)?;
    tables.location_ids.to_positions(stack)?;
    *fields = rest;
    Some(())
}

/// Decodes varints of up to four bytes, with no branch on their sizes.
#[inline]
fn short_varints(bytes: &[u8], numbers: &mut Vec<u32>) -> Option<()> {
    numbers.clear();
    numbers.try_reserve(bytes.len()).ok()?;
    numbers.resize(bytes.len(), 0);
    let (mut count, mut number, mut shift, mut widest) = (0, 0, 0u32, 0);
    for &byte in bytes {
        number |= u32::from(byte & 0x7f).wrapping_shl(shift);
        numbers[count] = number;
        widest = widest.max(shift);
        // All ones while the varint goes on.
        let goes_on = (byte as i8 >> 7) as u32;
        count += usize::from(byte < 0x80);
        (number, shift) = (number & goes_on, shift.wrapping_add(7) & goes_on);
    }
    numbers.truncate(count);
    (widest < 28 && shift == 0).then_some(())
}

#[cfg(test)]
mod tests {
    use super::short_varints;
    use crate::wire::Writer;

    fn round_trip(values: &[u64]) -> Option<Vec<u32>> {
        let (mut writer, mut numbers) = (Writer::default(), vec![9]);
        values.iter().for_each(|&value| writer.varint(value).unwrap());
        short_varints(&writer.finish().unwrap(), &mut numbers).map(|()| numbers)
    }

    #[test]
    fn reads_varints_at_each_boundary() {
        let edges = [0, 127, 128, (1 << 14) - 1, 1 << 14, (1 << 21) - 1, 1 << 21, (1 << 28) - 1, 1];
        assert_eq!(round_trip(&edges.map(u64::from)), Some(edges.to_vec()));
        assert_eq!(round_trip(&[]), Some(vec![]));
    }

    #[test]
    fn leaves_long_and_cut_varints_to_the_general_decoder() {
        assert_eq!(round_trip(&[1, 1 << 28, 1]), None);
        assert_eq!(round_trip(&[(1 << 32) + 1]), None);
        assert_eq!(short_varints(&[1, 0x81], &mut Vec::new()), None);
    }
}

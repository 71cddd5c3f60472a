//! Counts what a pprof profile holds, without allocating, to know what parsing it will cost.

use bytes::Bytes;

use crate::Result;
use crate::memory::INDEX_ENTRY;
use crate::pprof::{Function, Label, Line, Location, Mapping, Profile, Sample};
use crate::profile::Counts;
use crate::schema::Message;
use crate::wire::{Reader, WireType};

pub const SAMPLE: u32 = Profile::DESCRIPTOR.number_of("sample");
const SAMPLE_TYPE: u32 = Profile::DESCRIPTOR.number_of("sample_type");
const MAPPING: u32 = Profile::DESCRIPTOR.number_of("mapping");
const LOCATION: u32 = Profile::DESCRIPTOR.number_of("location");
const FUNCTION: u32 = Profile::DESCRIPTOR.number_of("function");
const STRING: u32 = Profile::DESCRIPTOR.number_of("string_table");
const TIME: u32 = Profile::DESCRIPTOR.number_of("time_nanos");
const COMMENT: u32 = Profile::DESCRIPTOR.number_of("comment");
pub const STACK: u32 = Sample::DESCRIPTOR.number_of("location_id");
const VALUE: u32 = Sample::DESCRIPTOR.number_of("value");
pub const LABEL: u32 = Sample::DESCRIPTOR.number_of("label");
const LINE: u32 = Location::DESCRIPTOR.number_of("line");

#[derive(Debug, Default)]
pub struct Census {
    pub counts: Counts,
    /// The most labels that one sample has. They are first read into a list of their own.
    most_labels: usize,
    /// About the memory that everything but the samples will take.
    pub table_bytes: usize,
    /// Where a second start time is, which is how Go tells that two profiles were joined.
    pub second_time: Option<usize>,
    /// Where a second list of sample types starts.
    pub second_types: Option<usize>,
}

impl Census {
    /// Counts up to the first damage, which is left for the parser: that knows the field path.
    pub fn take(bytes: &[u8]) -> Self {
        let mut census = Self::default();
        let _ = census.profile(Reader::new(bytes));
        census
    }

    /// About the memory that the whole profile will take.
    pub fn memory(&self) -> usize {
        self.table_bytes + self.counts.size() + self.most_labels * size_of::<Label>()
    }

    fn profile(&mut self, mut reader: Reader) -> Result {
        let mut has_time = false;
        let mut has_types = false;
        let mut previous_field = 0;
        while !reader.is_empty() {
            let start = reader.offset();
            let tag = reader.tag()?;
            match (tag.field, tag.wire_type) {
                (SAMPLE, WireType::Delimited) => self.sample(reader.delimited()?)?,
                (LOCATION, WireType::Delimited) => self.location(reader.delimited()?)?,
                (SAMPLE_TYPE | MAPPING | FUNCTION | STRING, WireType::Delimited) => {
                    let item_size = match tag.field {
                        MAPPING => size_of::<Mapping>(),
                        FUNCTION => size_of::<Function>(),
                        _ => size_of::<Bytes>(),
                    };
                    self.table_bytes += item_size + INDEX_ENTRY + reader.delimited()?.remaining().len();
                }
                (COMMENT, wire_type @ (WireType::Varint | WireType::Delimited)) => {
                    self.table_bytes += size_of::<Bytes>() * count_numbers(wire_type, &mut reader)?;
                }
                (TIME, WireType::Varint) => {
                    if has_time {
                        self.second_time.get_or_insert(start);
                    }
                    has_time = reader.varint()? != 0;
                }
                _ => reader.skip(tag)?,
            }
            if tag.field == SAMPLE_TYPE {
                if has_types && previous_field != SAMPLE_TYPE {
                    self.second_types.get_or_insert(start);
                }
                has_types = true;
            }
            previous_field = tag.field;
        }
        Ok(())
    }

    fn sample(&mut self, mut reader: Reader) -> Result {
        self.counts.samples += 1;
        let labels_before = self.counts.labels;
        while !reader.is_empty() {
            // Most fields are labels.
            if reader.take_tag(LABEL, WireType::Delimited) {
                self.counts.labels += 1;
                reader.delimited()?;
                continue;
            }
            let tag = reader.tag()?;
            let holds_numbers = matches!(tag.wire_type, WireType::Varint | WireType::Delimited);
            match tag.field {
                STACK if holds_numbers => self.counts.frames += count_numbers(tag.wire_type, &mut reader)?,
                VALUE if holds_numbers => self.counts.values += count_numbers(tag.wire_type, &mut reader)?,
                field => {
                    self.counts.labels += usize::from(field == LABEL);
                    reader.skip(tag)?;
                }
            }
        }
        self.most_labels = self.most_labels.max(self.counts.labels - labels_before);
        Ok(())
    }

    fn location(&mut self, mut reader: Reader) -> Result {
        self.table_bytes += size_of::<Location>() + INDEX_ENTRY;
        while !reader.is_empty() {
            let tag = reader.tag()?;
            self.table_bytes += usize::from(tag.field == LINE) * size_of::<Line>();
            reader.skip(tag)?;
        }
        Ok(())
    }
}

/// Steps over one number or a packed run of them, and returns how many there were.
fn count_numbers(wire_type: WireType, reader: &mut Reader) -> Result<usize> {
    if wire_type == WireType::Varint {
        return reader.varint().map(|_| 1);
    }
    Ok(count_varints(reader.delimited()?.remaining()))
}

/// How many varints end within `bytes`.
#[inline]
pub fn count_varints(bytes: &[u8]) -> usize {
    // A varint ends in its only byte without the high bit. The sum is kept in a byte, so that the loop is
    // vectorised, and a block is short enough for that not to overflow.
    let count_ends = |block: &[u8]| usize::from(block.iter().fold(0, |ends: u8, byte| ends + (!byte >> 7)));
    bytes.chunks(128).map(count_ends).sum()
}

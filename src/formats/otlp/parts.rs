//! Splits a large profile into parts that Pyroscope takes. Pyroscope turns each OTLP profile into pprof and
//! applies its limits to that, so a part is measured as pprof.

use std::ops::Range;

use super::labels::LONGEST_SERIES_VALUE;
use super::rows::Rows;
use crate::pprof::Location;
use crate::profile::Model;
use crate::{Result, memory};

/// The most samples in one part.
const MOST_SAMPLES: usize = 16_000;

/// The size of one part as pprof. Pyroscope's limit on a profile is 4 MiB, but its limit on the rate lets
/// only this much in at once.
const MOST_BYTES: usize = 2 << 20;

// What an item takes in pprof at most, beside its texts and the numbers that are measured below.
const HEADER_BYTES: usize = 4096;
const SAMPLE_BYTES: usize = 8;
const LABEL_BYTES: usize = 10;
const LOCATION_BYTES: usize = 10;
const LINE_BYTES: usize = 10;
const FUNCTION_BYTES: usize = 20;
const MAPPING_BYTES: usize = 56;
const STRING_BYTES: usize = 3;

/// The rows of each part. There is always one part.
pub(super) fn split(model: &Model, rows: &Rows) -> Result<Vec<Range<usize>>> {
    let mut parts = Vec::new();
    let mut first = 0;
    let mut size = PprofSize::new(model)?;
    for (at, row) in rows.list.iter().enumerate() {
        // A part that is too large from its first sample on gains nothing from being ended.
        let did_fit = at > first && size.bytes <= MOST_BYTES;
        size.add_sample(row.sample, rows.values(at));
        let has_outgrown = did_fit && size.bytes > MOST_BYTES;
        if at - first == MOST_SAMPLES || has_outgrown {
            memory::push(&mut parts, first..at)?;
            first = at;
            size.start_again();
            size.add_sample(row.sample, rows.values(at));
        }
    }
    let last = first..rows.list.len();
    // If a scope's profiles are equally long, collector-contrib takes them for the sample types of one, and
    // would book the values of one part to the stacks of another. A part of another length makes it refuse them.
    if !parts.is_empty() && last.len() > 1 && parts.iter().all(|part| part.len() == last.len()) {
        parts.extend([last.start..last.end - 1, last.end - 1..last.end]);
    } else {
        parts.push(last);
    }
    Ok(parts)
}

/// The items of one table that a part has used, numbered from 1 in order of first use.
struct Used {
    /// The number of each item, by its position. 0 if it is unused.
    ids: Vec<u32>,
    /// The positions of the used items, so that clearing need not visit the others.
    positions: Vec<usize>,
}

impl Used {
    fn among(count: usize) -> Result<Self> {
        Ok(Self { ids: memory::filled(0, count)?, positions: memory::with_capacity(count)? })
    }

    /// Marks an item as used, and returns whether it is new.
    fn add(&mut self, position: usize) -> bool {
        let is_new = self.ids[position] == 0;
        if is_new {
            self.positions.push(position);
            self.ids[position] = self.positions.len() as u32;
        }
        is_new
    }

    fn clear(&mut self) {
        for position in self.positions.drain(..) {
            self.ids[position] = 0;
        }
    }
}

/// About how large the samples so far are as pprof of one sample type.
struct PprofSize<'a> {
    model: &'a Model,
    bytes: usize,
    locations: Used,
    functions: Used,
    mappings: Used,
    strings: Used,
}

impl<'a> PprofSize<'a> {
    fn new(model: &'a Model) -> Result<Self> {
        let profile = &model.tables.profile;
        Ok(Self {
            model,
            bytes: HEADER_BYTES,
            locations: Used::among(profile.location.len())?,
            functions: Used::among(profile.function.len())?,
            mappings: Used::among(profile.mapping.len())?,
            strings: Used::among(profile.string_table.len())?,
        })
    }

    fn start_again(&mut self) {
        self.bytes = HEADER_BYTES;
        for used in [&mut self.locations, &mut self.functions, &mut self.mappings, &mut self.strings] {
            used.clear();
        }
    }

    fn add_sample(&mut self, position: usize, values: &[i64]) {
        let tables = &self.model.tables;
        let sample = self.model.samples.get(position);
        let widest_value = values.iter().map(|&value| varint_bytes(value as u64)).max().unwrap_or(0);
        self.bytes += SAMPLE_BYTES + widest_value;
        for position in sample.stack.iter().map(|&position| position as usize) {
            if self.locations.add(position) {
                self.add_location(&tables.profile.location[position]);
            }
            self.bytes += varint_bytes(self.locations.ids[position].into());
        }
        for label in sample.labels {
            self.bytes += LABEL_BYTES;
            self.add_string(label.key);
            if tables.bytes(label.str).len() <= LONGEST_SERIES_VALUE {
                self.add_string(label.str);
            }
        }
    }

    fn add_location(&mut self, location: &Location) {
        let tables = &self.model.tables;
        self.bytes += LOCATION_BYTES + varint_bytes(location.address) + LINE_BYTES * location.line.len();
        for line in &location.line {
            let Some(position) = tables.function_ids.position(line.function_id) else { continue };
            if self.functions.add(position as usize) {
                let function = &tables.profile.function[position as usize];
                self.bytes += FUNCTION_BYTES;
                self.add_string(function.name);
                self.add_string(function.system_name);
                self.add_string(function.filename);
            }
        }
        if let Some(position) = tables.mapping_ids.position(location.mapping_id)
            && self.mappings.add(position as usize)
        {
            let mapping = &tables.profile.mapping[position as usize];
            self.bytes += MAPPING_BYTES;
            self.add_string(mapping.filename);
            self.add_string(mapping.build_id);
        }
    }

    fn add_string(&mut self, index: i64) {
        if self.strings.add(index as usize) {
            self.bytes += STRING_BYTES + self.model.tables.bytes(index).len();
        }
    }
}

fn varint_bytes(value: u64) -> usize {
    (value | 1).ilog2() as usize / 7 + 1
}

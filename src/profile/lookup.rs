//! Finds strings, functions, locations and samples by id or by name.

use std::borrow::Cow;

use bytes::Bytes;

use super::suggest::{not_found, quote};
use super::{Model, Tables};
use crate::container::readable;
use crate::memory::{self, HashMap};
use crate::pprof::{Function, Location};
use crate::{Code, Error, Result};

/// An index for lookups by name. The string table may hold one text several times, so a name is known by the lowest
/// string index that reads as its text.
#[derive(Clone, Debug, Default)]
pub(super) struct NameIndex {
    /// The lowest index of each text.
    strings: HashMap<Bytes, u32>,
    /// For each string, the lowest index with the same text.
    lowest: Vec<u32>,
    /// The id of the last function of each name.
    functions: HashMap<u32, u64>,
    /// The id of the first location with a line in each function.
    locations: HashMap<u64, u64>,
}

impl NameIndex {
    fn new(tables: &Tables) -> Self {
        let mut index = Self::default();
        for (position, text) in (0..).zip(&tables.profile.string_table) {
            let lowest = *index.strings.entry(readable(text)).or_insert(position);
            index.lowest.push(lowest);
        }
        for function in &tables.profile.function {
            index.functions.insert(index.lowest[function.known_as() as usize], function.id);
        }
        for location in &tables.profile.location {
            for line in &location.line {
                index.locations.entry(line.function_id).or_insert(location.id);
            }
        }
        index
    }
}

/// A sample, under the name of its innermost function. Leaves sort by that name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Leaf {
    /// The lowest string index of the name.
    name: u32,
    sample: u32,
}

fn missing(cause: String) -> Error {
    Error::new(Code::NotFound, cause)
}

impl Tables {
    fn name_index(&self) -> Result<&NameIndex> {
        if self.name_index.get().is_none() {
            memory::ensure_available(self.size)?;
        }
        Ok(self.name_index.get_or_init(|| NameIndex::new(self)))
    }

    pub fn string_at(&self, index: u64) -> Result<&[u8]> {
        let strings = &self.profile.string_table;
        let outside = || missing(format!("string {index} is outside the table of {}", strings.len()));
        strings.get(index as usize).map(|text| &text[..]).ok_or_else(outside)
    }

    /// The lowest index that holds `text`.
    pub fn string_index(&self, text: &str) -> Result<u32> {
        let found = self.name_index()?.strings.get(text.as_bytes());
        let mut candidates = self.profile.string_table.iter().map(|bytes| String::from_utf8_lossy(bytes));
        found.copied().ok_or_else(|| not_found("string", text, &mut candidates))
    }

    pub fn find_location(&self, id: u64) -> Result<&Location> {
        let position =
            self.location_ids.position(id).ok_or_else(|| missing(format!("no location has id {id}")))?;
        Ok(&self.profile.location[position as usize])
    }

    pub fn find_function(&self, id: u64) -> Result<&Function> {
        self.function(id).ok_or_else(|| missing(format!("no function has id {id}")))
    }

    /// The lowest string index of a function's name.
    fn function_name(&self, name: &str) -> Result<u32> {
        let names = self.name_index()?;
        let found = names.strings.get(name.as_bytes()).filter(|index| names.functions.contains_key(index));
        let mut candidates = names.functions.keys().map(|&index| self.text(index.into()));
        found.copied().ok_or_else(|| not_found("function named", name, &mut candidates))
    }

    /// The id of the first location with a line in the last function of this name.
    pub fn find_location_id(&self, name: &str) -> Result<u64> {
        let names = self.name_index()?;
        let function_id = names.functions[&self.function_name(name)?];
        let location = names.locations.get(&function_id);
        location.copied().ok_or_else(|| missing(format!("the function {} has no location", quote(name))))
    }

    /// The position of a sample type among a sample's values. Without a name, that of the default one.
    pub fn column(&self, name: Option<&str>) -> Result<usize> {
        let Some(name) = name else {
            return self
                .default_sample_type()
                .ok_or_else(|| missing("the profile has no sample types".into()));
        };
        let mut candidates = self.sample_types.iter().map(|kind| self.text(kind.r#type));
        let found = candidates.clone().position(|candidate| candidate == name);
        found.ok_or_else(|| not_found("sample type", name, &mut candidates))
    }
}

impl Model {
    /// The function name of each line of each of these locations: leaf first, inlined frames included.
    pub fn function_names(&self, location_ids: &[u64]) -> Result<Vec<Cow<'_, str>>> {
        let mut names = Vec::new();
        let mut budget = self.budget();
        for &id in location_ids {
            for line in &self.tables.find_location(id)?.line {
                let function = self.tables.find_function(line.function_id)?;
                let name = self.tables.text(function.known_as());
                budget.charge(name.len())?;
                budget.push(&mut names, name)?;
            }
        }
        Ok(names)
    }

    /// The positions of the samples whose innermost function has this name, in order.
    pub fn samples_in(&self, name: &str) -> Result<impl Iterator<Item = usize>> {
        let name = self.tables.function_name(name)?;
        let leaves = self.leaves()?;
        let first = leaves.partition_point(|leaf| leaf.name < name);
        let matching = leaves[first..].iter().take_while(move |leaf| leaf.name == name);
        Ok(matching.map(|leaf| leaf.sample as usize))
    }

    /// The sum of one sample type over [`Self::samples_in`].
    pub fn sum_in(&self, name: &str, sample_type: Option<&str>) -> Result<i64> {
        let samples = self.samples_in(name)?;
        let column = self.tables.column(sample_type)?;
        let sum: i128 = samples.map(|position| i128::from(self.samples.get(position).values[column])).sum();
        let overflow = |_| Error::new(Code::Overflow, format!("the sum for {} is past 64 bits", quote(name)));
        sum.try_into().map_err(overflow)
    }

    /// Every sample that has an innermost function, sorted by its name.
    fn leaves(&self) -> Result<&[Leaf]> {
        if let Some(leaves) = self.leaves.get() {
            return Ok(leaves);
        }
        let tables = &self.tables;
        let names = tables.name_index()?;
        let mut leaves = memory::with_capacity(self.samples.len())?;
        let innermost_name = |stack: &[u32]| {
            let location = &tables.profile.location[*stack.first()? as usize];
            let function = tables.function(location.line.first()?.function_id)?;
            Some(names.lowest[function.known_as() as usize])
        };
        for (position, sample) in (0..).zip(self.samples.iter()) {
            if let Some(name) = innermost_name(sample.stack) {
                leaves.push(Leaf { name, sample: position });
            }
        }
        leaves.sort_unstable();
        Ok(self.leaves.get_or_init(|| leaves))
    }
}

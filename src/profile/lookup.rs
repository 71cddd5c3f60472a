//! Finding strings, functions, locations and samples by id or by name.

use std::borrow::Cow;

use bytes::Bytes;

use super::suggest::{not_found, quote};
use super::{Model, Tables};
use crate::container::readable;
use crate::memory::{self, HashMap};
use crate::pprof::{Function, Location};
use crate::{Code, Error, Result};

/// Built at the first lookup by name. A name is known by the lowest index that reads as its text.
#[derive(Clone, Debug, Default)]
pub(super) struct NameIndex {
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
            index.lowest.push(*index.strings.entry(readable(text)).or_insert(position));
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

fn missing(cause: String) -> Error {
    Error::new(Code::NotFound, cause)
}

impl Tables {
    fn names(&self) -> Result<&NameIndex> {
        if self.names.get().is_none() {
            memory::ensure_available(self.size)?;
        }
        Ok(self.names.get_or_init(|| NameIndex::new(self)))
    }

    pub fn string_at(&self, index: u64) -> Result<&[u8]> {
        let strings = &self.profile.string_table;
        let outside = || missing(format!("string {index} is outside the table of {}", strings.len()));
        strings.get(index as usize).map(|text| &text[..]).ok_or_else(outside)
    }

    /// The lowest index that holds `text`.
    pub fn string_index(&self, text: &str) -> Result<u32> {
        let mut all = self.profile.string_table.iter().map(|bytes| String::from_utf8_lossy(bytes));
        self.names()?.strings.get(text.as_bytes()).copied().ok_or_else(|| not_found("string", text, &mut all))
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
        let names = self.names()?;
        let found = names.strings.get(name.as_bytes()).filter(|index| names.functions.contains_key(index));
        let mut all = names.functions.keys().map(|&index| self.text(index.into()));
        found.copied().ok_or_else(|| not_found("function named", name, &mut all))
    }

    /// The first location with a line in the last function of this name.
    pub fn find_location_id(&self, name: &str) -> Result<u64> {
        let names = self.names()?;
        let location = names.locations.get(&names.functions[&self.function_name(name)?]);
        location.copied().ok_or_else(|| missing(format!("the function {} has no location", quote(name))))
    }

    /// The position of a sample type among a sample's values. Without a name, that of the default one.
    pub fn column(&self, name: Option<&str>) -> Result<usize> {
        let Some(name) = name else {
            return self
                .default_sample_type()
                .ok_or_else(|| missing("the profile has no sample types".into()));
        };
        let mut all = self.sample_types.iter().map(|kind| self.text(kind.r#type));
        all.clone().position(|kind| kind == name).ok_or_else(|| not_found("sample type", name, &mut all))
    }
}

impl Model {
    /// One name for each line of each location: leaf first, inlined frames included.
    pub fn function_names(&self, location_ids: &[u64]) -> Result<Vec<Cow<'_, str>>> {
        let (mut names, mut budget) = (Vec::new(), self.budget());
        for &id in location_ids {
            for line in &self.tables.find_location(id)?.line {
                let name = self.tables.text(self.tables.find_function(line.function_id)?.known_as());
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
        let from = &leaves[leaves.partition_point(|leaf| leaf.0 < name)..];
        Ok(from.iter().take_while(move |leaf| leaf.0 == name).map(|leaf| leaf.1 as usize))
    }

    /// The sum over [`Self::samples_in`].
    pub fn sum_in(&self, name: &str, sample_type: Option<&str>) -> Result<i64> {
        let samples = self.samples_in(name)?;
        let column = self.tables.column(sample_type)?;
        let sum: i128 = samples.map(|position| i128::from(self.samples.get(position).values[column])).sum();
        let overflow = |_| Error::new(Code::Overflow, format!("the sum for {} is past 64 bits", quote(name)));
        sum.try_into().map_err(overflow)
    }

    fn leaves(&self) -> Result<&[(u32, u32)]> {
        if let Some(leaves) = self.leaves.get() {
            return Ok(leaves);
        }
        let (tables, names) = (&self.tables, self.tables.names()?);
        let mut leaves = memory::with_capacity(self.samples.len())?;
        leaves.extend((0..).zip(self.samples.iter()).filter_map(|(position, sample)| {
            let line = tables.profile.location[*sample.stack.first()? as usize].line.first()?;
            Some((names.lowest[tables.function(line.function_id)?.known_as() as usize], position))
        }));
        leaves.sort_unstable();
        Ok(self.leaves.get_or_init(|| leaves))
    }
}

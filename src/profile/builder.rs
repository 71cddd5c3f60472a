//! Builds a model: interns strings, mappings, functions and locations, and assigns their ids.

use std::sync::Arc;

use bytes::Bytes;

use super::ids::Ids;
use super::samples::{Overflow, share};
use super::{Model, Sample, Samples, Tables, Track};
use crate::Result;
use crate::memory::{self, Budget, IndexSet};
use crate::pprof::{Function, Label, Line, Location, Mapping, Profile, ValueType};

#[derive(Clone, Debug)]
pub struct Builder {
    /// The sample types and the scalar fields.
    pub header: Profile,
    pub budget: Budget,
    pub(super) samples: Samples,
    pub(super) ticks: Samples,
    pub tick_notes: IndexSet<String>,
    pub timeline: Vec<Track>,
    strings: IndexSet<Bytes>,
    // Stored without their ids, so that equal items are found. An id is the position plus one.
    mappings: IndexSet<Mapping>,
    functions: IndexSet<Scoped>,
    locations: IndexSet<Location>,
}

/// Equal functions of different scopes stay apart.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Scoped {
    scope: u64,
    function: Function,
}

impl Builder {
    pub fn new(max_memory: usize) -> Self {
        let (header, samples, ticks, tick_notes, timeline, mappings, functions, locations) =
            Default::default();
        let (budget, strings) = (Budget::new(max_memory), IndexSet::from_iter([Bytes::new()]));
        Self { header, budget, samples, ticks, tick_notes, timeline, strings, mappings, functions, locations }
    }

    /// The string's index.
    pub fn string(&mut self, text: impl AsRef<[u8]>) -> Result<i64> {
        let text = text.as_ref();
        match self.strings.get_index_of(text) {
            Some(known) => Ok(known as i64),
            None => {
                self.budget.intern(&mut self.strings, memory::copy(text)?.into(), text.len()).map(i64::from)
            }
        }
    }

    pub fn value_type(&mut self, name: impl AsRef<[u8]>, unit: impl AsRef<[u8]>) -> Result<ValueType> {
        Ok(ValueType { r#type: self.string(name)?, unit: self.string(unit)? })
    }

    pub fn add_sample_type(&mut self, name: impl AsRef<[u8]>, unit: impl AsRef<[u8]>) -> Result {
        let sample_type = self.value_type(name, unit)?;
        self.budget.push(&mut self.header.sample_type, sample_type)
    }

    pub fn add_comment(&mut self, text: impl AsRef<[u8]>) -> Result {
        let comment = self.string(text)?;
        self.budget.push(&mut self.header.comment, comment)
    }

    pub fn label(&mut self, key: &str, text: impl AsRef<[u8]>) -> Result<Label> {
        Ok(Label { key: self.string(key)?, str: self.string(text)?, ..Label::default() })
    }

    /// The id of this mapping. Its own `id` is ignored.
    pub fn mapping(&mut self, mapping: Mapping) -> Result<u64> {
        Ok(u64::from(self.budget.intern(&mut self.mappings, Mapping { id: 0, ..mapping }, 0)?) + 1)
    }

    /// The id of this function. Its own `id` is ignored.
    pub fn function(&mut self, function: Function) -> Result<u64> {
        self.function_within(0, function)
    }

    pub fn function_within(&mut self, scope: u64, function: Function) -> Result<u64> {
        let scoped = Scoped { scope, function: Function { id: 0, ..function } };
        Ok(u64::from(self.budget.intern(&mut self.functions, scoped, 0)?) + 1)
    }

    /// The position of this location, as stacks hold it. Its own `id` is ignored.
    pub fn location(&mut self, location: Location) -> Result<u32> {
        let lines = size_of_val(&*location.line);
        self.budget.intern(&mut self.locations, Location { id: 0, ..location }, lines)
    }

    /// A location that is one position in `function`.
    pub fn frame(&mut self, function: Function, line: i64, column: i64) -> Result<u32> {
        let function_id = self.function(function)?;
        self.location(Location { line: vec![Line { function_id, line, column }], ..Location::default() })
    }

    /// Takes one value for each sample type, and returns the sample's position.
    pub fn add_sample(&mut self, stack: &[u32], values: &[i64], labels: &[Label]) -> Result<u32> {
        self.samples.push(Sample { stack, values, labels }, &mut self.budget)
    }

    /// Adds to an equal sample, if one came this way.
    pub fn add_up(&mut self, stack: &[u32], values: &[i64], labels: &[Label]) -> Result<u32> {
        self.samples.add_up(Sample { stack, values, labels }, Overflow::Refuse, &mut self.budget)
    }

    /// Shares a sample's values among lines by their counts. The share of line 0 stays with the function.
    pub fn add_ticks(
        &mut self,
        sample: u32,
        values: &[i64],
        lines: impl Iterator<Item = (u32, u32)> + Clone,
    ) -> Result {
        let whole: i64 = lines.clone().map(|(_, count)| i64::from(count)).sum();
        let (mut before, mut shares) = (0, Vec::new());
        for (line, count) in lines.filter(|&(line, count)| line > 0 && count > 0) {
            let after = before + i64::from(count);
            shares.clear();
            shares
                .extend(values.iter().map(|&value| share(value, after, whole) - share(value, before, whole)));
            self.ticks
                .push(Sample { stack: &[sample, line], values: &shares, labels: &[] }, &mut self.budget)?;
            before = after;
        }
        Ok(())
    }

    fn tables_size(&self) -> usize {
        let strings: usize = self.strings.iter().map(|text| size_of::<Bytes>() + text.len()).sum();
        let locations: usize =
            self.locations.iter().map(|item| size_of::<Location>() + size_of_val(&*item.line)).sum();
        strings
            + locations
            + self.functions.len() * size_of::<Function>()
            + self.mappings.len() * size_of::<Mapping>()
    }

    pub fn finish(mut self) -> Result<Model> {
        let size = self.tables_size();
        memory::ensure_available(size)?;
        let sample_types = std::mem::take(&mut self.header.sample_type);
        let profile = Profile {
            mapping: (1..).zip(self.mappings).map(|(id, item)| Mapping { id, ..item }).collect(),
            location: (1..).zip(self.locations).map(|(id, item)| Location { id, ..item }).collect(),
            function: (1..).zip(self.functions).map(|(id, item)| Function { id, ..item.function }).collect(),
            string_table: self.strings.into_iter().collect(),
            ..self.header
        };
        let [mapping_ids, location_ids, function_ids] =
            [profile.mapping.len(), profile.location.len(), profile.function.len()]
                .map(|count| Ids::Sequential(count as u64));
        let names = Default::default();
        let tables = Tables { sample_types, profile, size, mapping_ids, location_ids, function_ids, names };
        let mut model = Model::new(Arc::new(tables), self.samples.finish(), self.budget.limit)?;
        (model.ticks, model.timeline) = (self.ticks.finish(), self.timeline);
        model.tick_notes = self.tick_notes.into_iter().collect();
        Ok(model)
    }
}

//! Builds a profile: interns strings, mappings, functions and locations, and assigns their ids.

use bytes::Bytes;

use super::samples::Samples;
use super::{Function, Label, Line, Location, Mapping, Profile, Sample, ValueType};
use crate::memory::{self, IndexSet};
use crate::schema::Message;
use crate::schema::kind::Element;
use crate::wire::{WireType, Writer};
use crate::{Code, Error, Result};

#[derive(Clone, Debug)]
pub struct Builder {
    /// The sample types and the scalar fields. Its samples and tables are not used.
    /// Set the sample types before the first sample.
    pub header: Profile,
    strings: IndexSet<Bytes>,
    // Stored without their ids, so that equal items are found. An id is the position plus one.
    mappings: IndexSet<Mapping>,
    functions: IndexSet<Function>,
    locations: IndexSet<Location>,
    samples: Samples,
}

impl Default for Builder {
    fn default() -> Self {
        Self {
            header: Profile::default(),
            strings: IndexSet::from_iter([Bytes::new()]),
            mappings: IndexSet::default(),
            functions: IndexSet::default(),
            locations: IndexSet::default(),
            samples: Samples::default(),
        }
    }
}

impl Builder {
    /// The string's index.
    pub fn string(&mut self, text: impl AsRef<[u8]>) -> i64 {
        let text = text.as_ref();
        let known = self.strings.get_index_of(text);
        known.unwrap_or_else(|| self.strings.insert_full(Bytes::copy_from_slice(text)).0) as i64
    }

    pub fn value_type(&mut self, name: impl AsRef<[u8]>, unit: impl AsRef<[u8]>) -> ValueType {
        ValueType { r#type: self.string(name), unit: self.string(unit) }
    }

    pub fn add_sample_type(&mut self, name: impl AsRef<[u8]>, unit: impl AsRef<[u8]>) {
        let sample_type = self.value_type(name, unit);
        self.header.sample_type.push(sample_type);
    }

    /// The id of this mapping. Its own `id` is ignored.
    pub fn mapping(&mut self, mapping: Mapping) -> u64 {
        self.mappings.insert_full(Mapping { id: 0, ..mapping }).0 as u64 + 1
    }

    /// The id of this function. Its own `id` is ignored.
    pub fn function(&mut self, function: Function) -> u64 {
        self.function_within(0, function)
    }

    /// Like `function`, but equal functions of different scopes stay apart.
    pub fn function_within(&mut self, scope: u64, function: Function) -> u64 {
        self.functions.insert_full(Function { id: scope, ..function }).0 as u64 + 1
    }

    /// The id of this location. Its own `id` is ignored.
    pub fn location(&mut self, location: Location) -> u32 {
        self.locations.insert_full(Location { id: 0, ..location }).0 as u32 + 1
    }

    /// The id of a location that is one position in `function`.
    pub fn frame(&mut self, function: Function, line: i64, column: i64) -> u32 {
        let function_id = self.function(function);
        self.location(Location { line: vec![Line { function_id, line, column }], ..Location::default() })
    }

    /// `stack` holds location ids, leaf first.
    pub fn add_sample(&mut self, stack: &[u32], values: &[i64], labels: &[Label]) -> Result {
        let expected = self.header.sample_type.len();
        if values.len() != expected {
            let cause = format!("{} values for {expected} sample types", values.len());
            return Err(Error::new(Code::InvalidArgument, cause));
        }
        let known = self.locations.len() as u32;
        // No early exit, so that the loop is vectorised.
        if stack.iter().fold(false, |unknown, id| unknown | (id.wrapping_sub(1) >= known)) {
            return Err(Error::new(Code::NotFound, "the stack holds an unknown location"));
        }
        self.samples.push(stack, values, labels)
    }

    /// About how many bytes the builder holds.
    pub fn size(&self) -> usize {
        self.samples.size() + self.tables_size()
    }

    fn tables_size(&self) -> usize {
        96 * (self.strings.len() + self.mappings.len() + self.functions.len() + 2 * self.locations.len())
    }

    /// The profile without its samples.
    fn tables(&self, header: Profile) -> Result<Profile> {
        memory::ensure_available(self.tables_size())?;
        Ok(Profile {
            sample: Vec::new(),
            mapping: (1..).zip(&self.mappings).map(|(id, item)| Mapping { id, ..item.clone() }).collect(),
            location: (1..).zip(&self.locations).map(|(id, item)| Location { id, ..item.clone() }).collect(),
            function: (1..).zip(&self.functions).map(|(id, item)| Function { id, ..item.clone() }).collect(),
            string_table: self.strings.iter().cloned().collect(),
            ..header
        })
    }

    pub fn to_profile(&self) -> Result<Profile> {
        memory::ensure_available(self.samples.expanded_size())?;
        let mut profile = self.tables(self.header.clone())?;
        profile.sample.resize_with(self.samples.len(), Sample::default);
        profile.sample.iter_mut().zip(self.samples.iter()).for_each(|(sample, parts)| fill(sample, parts));
        Ok(profile)
    }

    /// The bytes of `to_profile()`, without building its samples.
    pub fn encode(&self) -> Result<Vec<u8>> {
        self.encode_with(self.header.clone(), |_| Ok(()))
    }

    /// `more` is given a function that writes further samples.
    pub(super) fn encode_with(
        &self,
        header: Profile,
        more: impl FnOnce(&mut SampleSink) -> Result,
    ) -> Result<Vec<u8>> {
        let mut tables = self.tables(header)?;
        let mut writer = Writer::with_capacity(self.samples.size() / 2)?;
        // Fields go out in order, and only the sample types come before the samples.
        let sample_type = std::mem::take(&mut tables.sample_type);
        Profile { sample_type, ..Profile::default() }.write(&mut writer)?;
        let mut sample = Sample::default();
        let mut write = |stack: &[u32], values: &[i64], labels: &[Label]| {
            sample.location_id.clear();
            memory::reserve(&mut sample.location_id, stack.len())?;
            fill(&mut sample, (stack, values, labels));
            writer.tag(const { Profile::DESCRIPTOR.number_of("sample") }, WireType::Delimited)?;
            <Sample as Element>::write(&sample, &mut writer)
        };
        self.samples.iter().try_for_each(|(stack, values, labels)| write(stack, values, labels))?;
        more(&mut write)?;
        tables.write(&mut writer)?;
        writer.finish()
    }
}

/// Takes a sample's stack, values and labels.
pub(super) type SampleSink<'a> = dyn FnMut(&[u32], &[i64], &[Label]) -> Result + 'a;

/// Overwrites `sample`, keeping its lists' memory.
fn fill(sample: &mut Sample, (stack, values, labels): (&[u32], &[i64], &[Label])) {
    sample.location_id.clear();
    sample.location_id.extend(stack.iter().map(|&id| u64::from(id)));
    values.clone_into(&mut sample.value);
    labels.clone_into(&mut sample.label);
}

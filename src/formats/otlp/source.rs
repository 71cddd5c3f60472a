//! Copies what a model's samples refer to into the dictionary, each item on its first use.

use std::borrow::Cow;

use bytes::Bytes;

use super::attributes::{self as names, MAPPING_FILENAME, MAPPING_FLAGS, MAPPING_RANGE};
use super::dictionary::Dictionary;
use crate::memory::{self, Budget, HashMap};
use crate::otel::{AnyValue, Function, Line, Location, Mapping, Stack, ValueType};
use crate::profile::Tables;
use crate::{Result, container, pprof};

pub(super) struct Source<'a> {
    pub tables: &'a Tables,
    pub dictionary: &'a mut Dictionary,
    pub budget: &'a mut Budget,
    /// The attribute for the labels that a sample has under one key.
    pub attributes: HashMap<Cow<'a, [pprof::Label]>, i32>,
    /// OTLP's readers reject strings that are not UTF-8.
    texts: Vec<Bytes>,
    // The index in the dictionary of each item, by position.
    strings: Vec<Option<i32>>,
    mappings: Vec<Option<i32>>,
    functions: Vec<Option<i32>>,
    locations: Vec<Option<i32>>,
    /// Positions of the mappings, in order of first use.
    used_mappings: Vec<usize>,
}

impl<'a> Source<'a> {
    pub fn new(tables: &'a Tables, dictionary: &'a mut Dictionary, budget: &'a mut Budget) -> Result<Self> {
        let pprof::Profile { string_table, mapping, function, location, .. } = &tables.profile;
        Ok(Self {
            tables,
            dictionary,
            budget,
            attributes: HashMap::default(),
            texts: memory::collect(string_table.iter().map(container::readable))?,
            strings: memory::filled(None, string_table.len())?,
            mappings: memory::filled(None, mapping.len())?,
            functions: memory::filled(None, function.len())?,
            locations: memory::filled(None, location.len())?,
            used_mappings: Vec::new(),
        })
    }

    pub fn text(&self, index: i64) -> AnyValue {
        AnyValue::text(self.texts.get(index as usize).cloned().unwrap_or_default())
    }

    #[inline]
    pub fn string(&mut self, index: i64) -> Result<i32> {
        let index = index as usize;
        match self.strings[index] {
            Some(known) => Ok(known),
            None => {
                Ok(*self.strings[index]
                    .insert(self.dictionary.string(self.texts[index].clone(), self.budget)?))
            }
        }
    }

    pub fn value_type(&mut self, value_type: &pprof::ValueType) -> Result<ValueType> {
        Ok(ValueType {
            type_strindex: self.string(value_type.r#type)?,
            unit_strindex: self.string(value_type.unit)?,
        })
    }

    pub fn stack(&mut self, stack: &[u32]) -> Result<i32> {
        let mut location_indices = memory::with_capacity(stack.len())?;
        for &position in stack {
            location_indices.push(
                self.locations[position as usize].map_or_else(|| self.location(position as usize), Ok)?,
            );
        }
        self.dictionary.stacks.add(Stack { location_indices }, size_of_val(stack), self.budget)
    }

    fn location(&mut self, position: usize) -> Result<i32> {
        let location = &self.tables.profile.location[position];
        let lines = location.line.iter().map(|&pprof::Line { function_id, line, column }| {
            Ok(Line { function_index: self.function(function_id)?, line, column })
        });
        let lines = lines.collect::<Result<_>>()?;
        let folded = location.is_folded.then(|| (names::IS_FOLDED, AnyValue::yes()));
        let converted = Location {
            mapping_index: self.mapping(location.mapping_id)?,
            address: location.address,
            lines,
            attribute_indices: self.dictionary.named_attributes(Vec::from_iter(folded), self.budget)?,
        };
        let index = self.dictionary.locations.add(converted, size_of_val(&*location.line), self.budget)?;
        Ok(*self.locations[position].insert(index))
    }

    fn function(&mut self, id: u64) -> Result<i32> {
        let position = self.tables.function_ids.position(id).unwrap_or_default() as usize;
        if let Some(known) = self.functions[position] {
            return Ok(known);
        }
        let function = &self.tables.profile.function[position];
        let converted = Function {
            name_strindex: self.string(function.name)?,
            system_name_strindex: self.string(function.system_name)?,
            filename_strindex: self.string(function.filename)?,
            start_line: function.start_line,
        };
        Ok(*self.functions[position].insert(self.dictionary.functions.add(converted, 0, self.budget)?))
    }

    /// A dangling id means no mapping, as in Go's pprof.
    fn mapping(&mut self, id: u64) -> Result<i32> {
        let Some(position) = self.tables.mapping_ids.position(id).map(|position| position as usize) else {
            return Ok(0);
        };
        if let Some(known) = self.mappings[position] {
            return Ok(known);
        }
        let mapping = &self.tables.profile.mapping[position];
        let converted = Mapping {
            memory_start: mapping.memory_start,
            memory_limit: mapping.memory_limit,
            file_offset: mapping.file_offset,
            filename_strindex: self.string(mapping.filename)?,
            attribute_indices: self
                .dictionary
                .named_attributes(self.mapping_attributes(mapping), self.budget)?,
        };
        let index = self.dictionary.mappings.add(converted, 0, self.budget)?;
        self.used_mappings.extend((index != 0).then_some(position));
        Ok(*self.mappings[position].insert(index))
    }

    fn mapping_attributes(&self, mapping: &pprof::Mapping) -> Vec<(&'static str, AnyValue)> {
        let flags = [
            mapping.has_functions,
            mapping.has_filenames,
            mapping.has_line_numbers,
            mapping.has_inline_frames,
        ];
        let set = MAPPING_FLAGS.into_iter().zip(flags).filter(|(_, is_set)| *is_set);
        let build_id = self.tables.bytes(mapping.build_id);
        // Go's ids are several hashes joined by slashes; GNU's are hex.
        let name = if build_id.contains(&b'/') { names::GO_BUILD_ID } else { names::GNU_BUILD_ID };
        let build_id = (!build_id.is_empty()).then(|| (name, self.text(mapping.build_id)));
        set.map(|(name, _)| (name, AnyValue::yes())).chain(build_id).collect()
    }

    /// Every mapping by value, unless the stacks have used them all in order.
    pub fn mapping_list(&self) -> Result<Option<AnyValue>> {
        let (mappings, mut budget) = (&self.tables.profile.mapping, self.budget.clone());
        if self.used_mappings.iter().copied().eq(0..mappings.len()) {
            return Ok(None);
        }
        let entries = mappings.iter().map(|mapping| {
            let range = [mapping.memory_start, mapping.memory_limit, mapping.file_offset];
            let range = MAPPING_RANGE.into_iter().zip(range.map(|address| AnyValue::integer(address as i64)));
            let filename = (MAPPING_FILENAME, self.text(mapping.filename));
            let entry = AnyValue::map(range.chain([filename]).chain(self.mapping_attributes(mapping)));
            budget.charge(entry.size()).map(|()| entry)
        });
        Ok(Some(AnyValue::array(entries.collect::<Result<_>>()?)))
    }
}

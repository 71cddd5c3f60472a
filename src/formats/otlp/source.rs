//! Copies what a model's samples refer to into the dictionary, each item on its first use.

use std::borrow::Cow;

use bytes::Bytes;

use super::attributes::{self as names, MAPPING_FILENAME, MAPPING_FLAGS, MAPPING_RANGE};
use super::dictionary::Dictionary;
use super::labels::Form;
use super::names::Names;
use crate::memory::{self, Budget, HashMap};
use crate::otel::{AnyValue, Function, Line, Location, Mapping, Stack, ValueType};
use crate::profile::{Model, Tables};
use crate::{Result, container, pprof};

/// In a list, a longer text is given by its index in the dictionary, so that many lists can share it. A short
/// one stays in place, where receivers that do not follow indexes find it.
const LONGEST_LISTED_TEXT: usize = 256;

pub(super) struct Source<'a> {
    pub tables: &'a Tables,
    pub dictionary: &'a mut Dictionary,
    pub budget: &'a mut Budget,
    /// The attribute for the labels that a sample has under one key, in each form that was needed.
    pub attributes: HashMap<(Cow<'a, [pprof::Label]>, Form), i32>,
    pub names: Names<'a>,
    /// The profile's strings as UTF-8, since OTLP's readers reject anything else.
    pub texts: Vec<Bytes>,
    // The index in the dictionary of each item, by position.
    strings: Vec<Option<i32>>,
    keys: Vec<Option<i32>>,
    mappings: Vec<Option<i32>>,
    functions: Vec<Option<i32>>,
    locations: Vec<Option<i32>>,
    /// Positions of the mappings, in order of first use.
    used_mappings: Vec<usize>,
}

impl<'a> Source<'a> {
    pub fn new(model: &'a Model, dictionary: &'a mut Dictionary, budget: &'a mut Budget) -> Result<Self> {
        let tables = &*model.tables;
        let pprof::Profile { string_table, mapping, function, location, .. } = &tables.profile;
        Ok(Self {
            tables,
            dictionary,
            budget,
            attributes: HashMap::default(),
            names: Names::of(model),
            keys: memory::filled(None, string_table.len())?,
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

    /// A text that may be repeated many times.
    pub fn listed_text(&mut self, index: i64) -> Result<AnyValue> {
        if self.texts[index as usize].len() > LONGEST_LISTED_TEXT {
            return self.string(index).map(AnyValue::text_at);
        }
        Ok(self.text(index))
    }

    /// The index in the dictionary of a label's key, spelled as receivers want it.
    #[inline]
    pub fn key(&mut self, index: i64) -> Result<i32> {
        if let Some(known) = self.keys[index as usize] {
            return Ok(known);
        }
        let name = self.names.of_key(&self.texts[index as usize], self.budget)?;
        Ok(*self.keys[index as usize].insert(self.dictionary.string(name, self.budget)?))
    }

    pub fn type_name(&mut self, index: i64) -> Result<Bytes> {
        self.names.of_type(&self.texts[index as usize], self.budget)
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
        let name = self.type_name(value_type.r#type)?;
        Ok(ValueType {
            type_strindex: self.dictionary.string(name, self.budget)?,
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
        let attributes = self.mapping_attributes(mapping)?;
        let converted = Mapping {
            memory_start: mapping.memory_start,
            memory_limit: mapping.memory_limit,
            file_offset: mapping.file_offset,
            filename_strindex: self.string(mapping.filename)?,
            attribute_indices: self.dictionary.named_attributes(attributes, self.budget)?,
        };
        let index = self.dictionary.mappings.add(converted, 0, self.budget)?;
        self.used_mappings.extend((index != 0).then_some(position));
        Ok(*self.mappings[position].insert(index))
    }

    fn mapping_attributes(&mut self, mapping: &pprof::Mapping) -> Result<Vec<(&'static str, AnyValue)>> {
        let flags = [
            mapping.has_functions,
            mapping.has_filenames,
            mapping.has_line_numbers,
            mapping.has_inline_frames,
        ];
        let set = MAPPING_FLAGS.into_iter().zip(flags).filter(|(_, is_set)| *is_set);
        let mut attributes = Vec::from_iter(set.map(|(name, _)| (name, AnyValue::yes())));
        let build_id = self.tables.bytes(mapping.build_id);
        if !build_id.is_empty() {
            // Go's ids are several short hashes joined by slashes; GNU's are hex.
            let is_go = build_id.iter().take(LONGEST_LISTED_TEXT).any(|&byte| byte == b'/');
            let name = if is_go { names::GO_BUILD_ID } else { names::GNU_BUILD_ID };
            attributes.push((name, self.listed_text(mapping.build_id)?));
        }
        Ok(attributes)
    }

    /// Every mapping by value, unless the stacks have used them all in order.
    pub fn mapping_list(&mut self) -> Result<Option<AnyValue>> {
        let mappings = &self.tables.profile.mapping;
        if self.used_mappings.iter().copied().eq(0..mappings.len()) {
            return Ok(None);
        }
        let mut entries = self.budget.list(mappings.len())?;
        for mapping in mappings {
            let range = [mapping.memory_start, mapping.memory_limit, mapping.file_offset];
            let range = MAPPING_RANGE.into_iter().zip(range.map(|address| AnyValue::integer(address as i64)));
            let filename = (MAPPING_FILENAME, self.listed_text(mapping.filename)?);
            let entry = AnyValue::map(range.chain([filename]).chain(self.mapping_attributes(mapping)?));
            self.budget.charge(entry.size())?;
            entries.push(entry);
        }
        Ok(Some(AnyValue::array(entries)))
    }
}

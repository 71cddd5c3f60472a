//! Copies what a model's samples refer to into the OTLP dictionary, each item on its first use. `lookup.rs`
//! goes the other way.

use std::borrow::Cow;

use bytes::Bytes;

use super::attributes::{self, MAPPING_FILENAME, MAPPING_FLAGS, MAPPING_RANGE};
use super::dictionary::Dictionary;
use super::labels::Form;
use super::names::Names;
use crate::memory::{self, Budget, HashMap};
use crate::otel::{AnyValue, Function, Line, Location, Mapping, Stack, ValueType};
use crate::profile::{Model, Tables};
use crate::{Result, container, pprof};

/// The longest text that a list holds in place, where receivers that do not follow indexes find it. A longer
/// one is given by its index in the dictionary, so that many lists can share it.
const LONGEST_LISTED_TEXT: usize = 256;

/// One model on its way into the dictionary of a request.
pub(super) struct Exporter<'a> {
    pub tables: &'a Tables,
    pub dictionary: &'a mut Dictionary,
    pub budget: &'a mut Budget,
    /// The index of the attribute for the labels that a sample has under one key, in each form that was
    /// needed.
    pub attributes: HashMap<(Cow<'a, [pprof::Label]>, Form), i32>,
    pub names: Names<'a>,
    /// The profile's strings as UTF-8, since OTLP's readers reject anything else.
    pub texts: Vec<Bytes>,
    // Each item's index in the dictionary once it has been copied, by its position in the model.
    strings: Vec<Option<i32>>,
    keys: Vec<Option<i32>>,
    mappings: Vec<Option<i32>>,
    functions: Vec<Option<i32>>,
    locations: Vec<Option<i32>>,
    /// Positions of the mappings, in order of first use.
    used_mappings: Vec<usize>,
}

impl<'a> Exporter<'a> {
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

    /// One of the model's strings, as a value that holds the text in place.
    pub fn text(&self, index: i64) -> AnyValue {
        AnyValue::text(self.texts.get(index as usize).cloned().unwrap_or_default())
    }

    /// One of the model's strings, as an item of a list. See [`LONGEST_LISTED_TEXT`].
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
        let copied = self.dictionary.string(name, self.budget)?;
        self.keys[index as usize] = Some(copied);
        Ok(copied)
    }

    /// The name of a sample type or a period type, spelled as receivers want it.
    pub fn type_name(&mut self, index: i64) -> Result<Bytes> {
        self.names.of_type(&self.texts[index as usize], self.budget)
    }

    /// The index in the dictionary of one of the model's strings.
    #[inline]
    pub fn string(&mut self, index: i64) -> Result<i32> {
        let index = index as usize;
        if let Some(known) = self.strings[index] {
            return Ok(known);
        }
        let copied = self.dictionary.string(self.texts[index].clone(), self.budget)?;
        self.strings[index] = Some(copied);
        Ok(copied)
    }

    pub fn value_type(&mut self, value_type: &pprof::ValueType) -> Result<ValueType> {
        let name = self.type_name(value_type.r#type)?;
        Ok(ValueType {
            type_strindex: self.dictionary.string(name, self.budget)?,
            unit_strindex: self.string(value_type.unit)?,
        })
    }

    /// The index in the dictionary of a stack, which is given as positions of locations.
    pub fn stack(&mut self, stack: &[u32]) -> Result<i32> {
        let mut location_indices = memory::with_capacity(stack.len())?;
        for &position in stack {
            let index = match self.locations[position as usize] {
                Some(known) => known,
                None => self.copy_location(position as usize)?,
            };
            location_indices.push(index);
        }
        self.dictionary.stacks.add(Stack { location_indices }, size_of_val(stack), self.budget)
    }

    fn copy_location(&mut self, position: usize) -> Result<i32> {
        let location = &self.tables.profile.location[position];
        let lines = location.line.iter().map(|&pprof::Line { function_id, line, column }| {
            Ok(Line { function_index: self.function(function_id)?, line, column })
        });
        let lines = lines.collect::<Result<_>>()?;
        let folded = location.is_folded.then(|| (attributes::IS_FOLDED, AnyValue::yes()));
        let converted = Location {
            mapping_index: self.mapping(location.mapping_id)?,
            address: location.address,
            lines,
            attribute_indices: self.dictionary.named_attributes(Vec::from_iter(folded), self.budget)?,
        };
        let index = self.dictionary.locations.add(converted, size_of_val(&*location.line), self.budget)?;
        self.locations[position] = Some(index);
        Ok(index)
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
        let index = self.dictionary.functions.add(converted, 0, self.budget)?;
        self.functions[position] = Some(index);
        Ok(index)
    }

    /// The index in the dictionary of a mapping. A dangling id means no mapping, as in Go's pprof.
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
        if index != 0 {
            self.used_mappings.push(position);
        }
        self.mappings[position] = Some(index);
        Ok(index)
    }

    /// A mapping's flags and build id, for which OTLP has no fields.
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
            let name = if is_go { attributes::GO_BUILD_ID } else { attributes::GNU_BUILD_ID };
            attributes.push((name, self.listed_text(mapping.build_id)?));
        }
        Ok(attributes)
    }

    /// The value of [`attributes::MAPPINGS`]. `None` if the stacks have used all the mappings in order, since
    /// the dictionary then tells the same.
    pub fn mapping_list(&mut self) -> Result<Option<AnyValue>> {
        let mappings = &self.tables.profile.mapping;
        if self.used_mappings.iter().copied().eq(0..mappings.len()) {
            return Ok(None);
        }
        let mut entries = self.budget.list(mappings.len())?;
        for mapping in mappings {
            let addresses = [mapping.memory_start, mapping.memory_limit, mapping.file_offset];
            let addresses = addresses.map(|address| AnyValue::integer(address as i64));
            let range = MAPPING_RANGE.into_iter().zip(addresses);
            let filename = (MAPPING_FILENAME, self.listed_text(mapping.filename)?);
            let attributes = self.mapping_attributes(mapping)?;
            let entry = AnyValue::map(range.chain([filename]).chain(attributes));
            self.budget.charge(entry.size())?;
            entries.push(entry);
        }
        Ok(Some(AnyValue::array(entries)))
    }
}

//! Copies what a pprof profile's samples refer to into the dictionary, each item on its first use.

use bytes::Bytes;

use super::attributes::{self as names, MAPPING_FILENAME, MAPPING_FLAGS, MAPPING_RANGE};
use super::dictionary::Dictionary;
use super::{AnyValue, Function, Line, Location, Mapping, Stack, ValueType};
use crate::memory::{self, Budget, HashMap};
use crate::{Code, Error, Result, container, pprof};

/// A pprof table by id: each item's position, and its index in the dictionary once it has one.
type ById = HashMap<u64, (usize, Option<i32>)>;

pub(super) struct Source<'a> {
    pub profile: &'a pprof::Profile,
    pub dictionary: &'a mut Dictionary,
    pub budget: &'a mut Budget,
    /// The attribute of each label that is alone under its key.
    pub label_attributes: HashMap<&'a pprof::Label, i32>,
    strings: Vec<Option<i32>>,
    mappings: ById,
    functions: ById,
    locations: ById,
    /// Positions of the mappings, in order of first use.
    used_mappings: Vec<usize>,
}

fn by_id(table: &'static str, ids: impl ExactSizeIterator<Item = u64>) -> Result<ById> {
    let mut map = ById::default();
    map.try_reserve(ids.len()).map_err(|_| memory::out_of_memory(32 * ids.len()))?;
    for (position, id) in ids.enumerate() {
        if id == 0 || map.insert(id, (position, None)).is_some() {
            let cause = if id == 0 { "id 0 is reserved".into() } else { format!("duplicate id {id}") };
            return Err(Error::new(Code::InvalidProfile, cause).within_item(table, position));
        }
    }
    Ok(map)
}

fn dangling(what: &str, id: u64) -> Error {
    Error::new(Code::InvalidProfile, format!("no {what} has the id {id}"))
}

impl<'a> Source<'a> {
    pub fn new(
        profile: &'a pprof::Profile,
        dictionary: &'a mut Dictionary,
        budget: &'a mut Budget,
    ) -> Result<Self> {
        if profile.string_table.first().is_none_or(|first| !first.is_empty()) {
            let cause = "it does not start with the empty string; is this a pprof profile?";
            return Err(Error::new(Code::InvalidProfile, cause).within("string_table"));
        }
        Ok(Self {
            profile,
            dictionary,
            budget,
            label_attributes: HashMap::default(),
            strings: vec![None; profile.string_table.len()],
            mappings: by_id("mapping", profile.mapping.iter().map(|item| item.id))?,
            functions: by_id("function", profile.function.iter().map(|item| item.id))?,
            locations: by_id("location", profile.location.iter().map(|item| item.id))?,
            used_mappings: Vec::new(),
        })
    }

    pub fn raw_text(&self, index: i64) -> Result<&'a Bytes> {
        let table = &self.profile.string_table;
        usize::try_from(index).ok().and_then(|index| table.get(index)).ok_or_else(|| {
            Error::new(
                Code::InvalidProfile,
                format!("string {index} is outside the table of {}", table.len()),
            )
        })
    }

    /// OTLP's readers reject strings that are not UTF-8.
    pub fn text(&mut self, index: i64) -> Result<Bytes> {
        let text = self.raw_text(index)?;
        self.budget.charge(text.len())?;
        Ok(container::readable(text))
    }

    #[inline]
    pub fn string(&mut self, index: i64) -> Result<i32> {
        if let Some(&Some(known)) = self.strings.get(index as usize) {
            Ok(known)
        } else {
            self.new_string(index)
        }
    }

    fn new_string(&mut self, index: i64) -> Result<i32> {
        let text = self.text(index)?;
        Ok(*self.strings[index as usize].insert(self.dictionary.string(text, self.budget)?))
    }

    pub fn value_type(&mut self, value_type: &pprof::ValueType) -> Result<ValueType> {
        Ok(ValueType {
            type_strindex: self.string(value_type.r#type)?,
            unit_strindex: self.string(value_type.unit)?,
        })
    }

    pub fn stack(&mut self, ids: &[u64]) -> Result<i32> {
        let mut location_indices = memory::with_capacity(ids.len())?;
        for &id in ids {
            location_indices.push(match self.locations.get(&id) {
                Some(&(_, Some(known))) => known,
                Some(&(position, None)) => self.location(position)?,
                None => return Err(dangling("location", id)),
            });
        }
        self.dictionary.stacks.add(Stack { location_indices }, 4 * ids.len(), self.budget)
    }

    fn location(&mut self, position: usize) -> Result<i32> {
        let location = &self.profile.location[position];
        self.budget.charge(size_of_val(&*location.line))?;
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
        let index = self.dictionary.locations.add(converted, 0, self.budget)?;
        self.locations.insert(location.id, (position, Some(index)));
        Ok(index)
    }

    fn function(&mut self, id: u64) -> Result<i32> {
        let &(position, known) = self.functions.get(&id).ok_or_else(|| dangling("function", id))?;
        if let Some(known) = known {
            return Ok(known);
        }
        let function = &self.profile.function[position];
        let converted = Function {
            name_strindex: self.string(function.name)?,
            system_name_strindex: self.string(function.system_name)?,
            filename_strindex: self.string(function.filename)?,
            start_line: function.start_line,
        };
        let index = self.dictionary.functions.add(converted, 0, self.budget)?;
        self.functions.insert(id, (position, Some(index)));
        Ok(index)
    }

    /// A dangling id means no mapping, as in Go's pprof.
    fn mapping(&mut self, id: u64) -> Result<i32> {
        let position = match self.mappings.get(&id) {
            Some(&(position, None)) => position,
            other => return Ok(other.and_then(|(_, known)| *known).unwrap_or(0)),
        };
        let mapping = &self.profile.mapping[position];
        let attributes = self.mapping_attributes(mapping)?;
        let converted = Mapping {
            memory_start: mapping.memory_start,
            memory_limit: mapping.memory_limit,
            file_offset: mapping.file_offset,
            filename_strindex: self.string(mapping.filename)?,
            attribute_indices: self.dictionary.named_attributes(attributes, self.budget)?,
        };
        let index = self.dictionary.mappings.add(converted, 32, self.budget)?;
        self.mappings.insert(id, (position, Some(index)));
        self.used_mappings.extend((index != 0).then_some(position));
        Ok(index)
    }

    fn mapping_attributes(&mut self, mapping: &pprof::Mapping) -> Result<Vec<(&'static str, AnyValue)>> {
        let flags = [
            mapping.has_functions,
            mapping.has_filenames,
            mapping.has_line_numbers,
            mapping.has_inline_frames,
        ];
        let set = MAPPING_FLAGS.into_iter().zip(flags).filter(|(_, is_set)| *is_set);
        let mut attributes: Vec<_> = set.map(|(name, _)| (name, AnyValue::yes())).collect();
        let build_id = self.text(mapping.build_id)?;
        if !build_id.is_empty() {
            // Go's ids are several hashes joined by slashes; GNU's are hex.
            let name = if build_id.contains(&b'/') { names::GO_BUILD_ID } else { names::GNU_BUILD_ID };
            attributes.push((name, AnyValue::text(build_id)));
        }
        Ok(attributes)
    }

    /// Every mapping by value, unless the stacks have used them all in order.
    pub fn mapping_list(&mut self) -> Result<Option<AnyValue>> {
        if self.used_mappings.iter().copied().eq(0..self.profile.mapping.len()) {
            return Ok(None);
        }
        let entries = self.profile.mapping.iter().map(|mapping| {
            self.budget.charge(2048)?;
            let range = [mapping.memory_start, mapping.memory_limit, mapping.file_offset];
            let range = MAPPING_RANGE.into_iter().zip(range.map(|address| AnyValue::integer(address as i64)));
            let filename = (MAPPING_FILENAME, AnyValue::text(self.text(mapping.filename)?));
            Ok(AnyValue::map(range.chain([filename]).chain(self.mapping_attributes(mapping)?)))
        });
        Ok(Some(AnyValue::array(entries.collect::<Result<_>>()?)))
    }
}

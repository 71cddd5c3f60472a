//! Copies what an OTLP profile refers to from the dictionary into a model's builder, each item on its first
//! use. `exporter.rs` goes the other way.

use std::rc::Rc;

use bytes::Bytes;

use super::attributes::{self, MAPPING_FILENAME, MAPPING_FLAGS, MAPPING_RANGE};
use super::labels::Key;
use crate::memory::{Budget, HashMap};
use crate::otel::{AnyValue, KeyValue, KeyValueAndUnit, ProfilesDictionary, ValueType};
use crate::pprof::{self, Label};
use crate::profile::Builder;
use crate::{Error, Result};

/// Attributes, each as its key and its value.
pub(super) type Pairs<'a> = Vec<(&'a [u8], &'a AnyValue)>;

/// The value of the first attribute with this key.
pub(super) fn find<'a>(pairs: &Pairs<'a>, name: &str) -> Option<&'a AnyValue> {
    pairs.iter().find(|(key, _)| *key == name.as_bytes()).map(|(_, value)| *value)
}

/// What each name was before it was changed for the receivers.
pub(super) type OriginalNames<'a> = HashMap<&'a [u8], &'a [u8]>;

/// A model under construction, and the dictionary that its samples refer to.
pub(super) struct Lookup<'a> {
    pub builder: Builder,
    /// See [`super::read::Settings::keeps_zeros`].
    pub keeps_zeros: bool,
    /// The string index of `UNTIMED`, once a sample has it.
    pub untimed_key: Option<i64>,
    pub original_names: Rc<OriginalNames<'a>>,
    dictionary: &'a ProfilesDictionary,
    // What each item became, by its index in the dictionary. These are maps and not lists, so that many small
    // profiles on one large dictionary take linear time.
    strings: HashMap<i32, i64>,
    names: HashMap<i32, Key<'a>>,
    mappings: HashMap<i32, u64>,
    functions: HashMap<i32, u64>,
    locations: HashMap<i32, u32>,
    stacks: HashMap<i32, Rc<[u32]>>,
    labels: HashMap<i32, Rc<[Label]>>,
    links: HashMap<i32, [Label; 2]>,
}

/// An item of the dictionary's table `name`. `None` for index 0 of a table that was left out, which stands
/// for the zero value.
fn entry<'a, T>(table: &'a [T], name: &str, index: i32) -> Result<Option<&'a T>> {
    match usize::try_from(index).ok().and_then(|index| table.get(index)) {
        None if index != 0 => {
            let cause =
                format!("index {index} is outside dictionary.{name}, which has {} entries", table.len());
            Err(Error::invalid(cause))
        }
        found => Ok(found),
    }
}

impl<'a> Lookup<'a> {
    /// `budget` has what earlier profiles of the request took.
    pub fn new(dictionary: &'a ProfilesDictionary, budget: &Budget) -> Result<Self> {
        let mut builder = Builder::new(0);
        builder.budget = budget.clone();
        builder.budget.charge(size_of::<Self>())?;
        Ok(Self {
            builder,
            keeps_zeros: false,
            untimed_key: None,
            original_names: Rc::default(),
            dictionary,
            strings: HashMap::default(),
            names: HashMap::default(),
            mappings: HashMap::default(),
            functions: HashMap::default(),
            locations: HashMap::default(),
            stacks: HashMap::default(),
            labels: HashMap::default(),
            links: HashMap::default(),
        })
    }

    /// One of the dictionary's strings.
    pub fn text(&self, index: i32) -> Result<&'a [u8]> {
        let text = entry(&self.dictionary.string_table, "stringTable", index)?;
        Ok(text.map_or(&[], Bytes::as_ref))
    }

    /// A string value, whether it is inline or in the table.
    pub fn text_of<'b>(&self, value: &'b AnyValue) -> Result<Option<&'b [u8]>>
    where
        'a: 'b,
    {
        match value.string_value_strindex {
            Some(index) => self.text(index).map(Some),
            None => Ok(value.string_value.as_deref()),
        }
    }

    /// The builder's string index for a text. Each use is charged to the budget, since each is hashed.
    pub fn intern(&mut self, text: &[u8]) -> Result<i64> {
        self.builder.budget.charge(text.len())?;
        self.builder.string(text)
    }

    /// The pprof string for a value, or 0 if it is absent or not a string.
    pub fn string_of(&mut self, value: Option<&AnyValue>) -> Result<i64> {
        match value {
            Some(AnyValue { string_value_strindex: Some(index), .. }) => self.string(*index),
            Some(AnyValue { string_value: Some(text), .. }) => self.intern(text),
            _ => Ok(0),
        }
    }

    /// Reads the `ORIGINAL_NAMES` attribute.
    pub fn learn_names(&mut self, map: Option<&'a AnyValue>) -> Result {
        let Some(map) = map.and_then(|map| map.kvlist_value.as_ref()) else { return Ok(()) };
        let mut original_names = OriginalNames::default();
        for (name, original) in self.pairs(&map.values)? {
            // Paid for, since it is hashed, and many entries can refer to one long text.
            self.builder.budget.charge(name.len())?;
            if let Some(original) = self.text_of(original)? {
                original_names.insert(name, original);
            }
        }
        self.original_names = original_names.into();
        Ok(())
    }

    /// A key or the name of a type, as it was before it was changed for the receivers.
    pub fn original(&mut self, name: &'a [u8]) -> Result<Key<'a>> {
        let text = self.original_names.get(name).copied().unwrap_or(name);
        Ok(Key { text, index: self.intern(text)? })
    }

    /// [`Self::original`] of one of the dictionary's strings.
    fn name(&mut self, index: i32) -> Result<Key<'a>> {
        if let Some(&known) = self.names.get(&index) {
            return Ok(known);
        }
        let name = self.original(self.text(index)?)?;
        Ok(*self.names.entry(index).or_insert(name))
    }

    /// The builder's string index for one of the dictionary's strings.
    fn string(&mut self, index: i32) -> Result<i64> {
        if let Some(&known) = self.strings.get(&index) {
            return Ok(known);
        }
        let string = self.builder.string(self.text(index)?)?;
        Ok(*self.strings.entry(index).or_insert(string))
    }

    pub fn value_type(&mut self, value_type: &ValueType) -> Result<pprof::ValueType> {
        Ok(pprof::ValueType {
            r#type: self.name(value_type.type_strindex)?.index,
            unit: self.string(value_type.unit_strindex)?,
        })
    }

    /// Attributes that are held in place. Those without a value are left out.
    pub fn pairs<'b>(&mut self, attributes: &'b [KeyValue]) -> Result<Pairs<'b>>
    where
        'a: 'b,
    {
        let mut pairs = self.builder.budget.list(attributes.len())?;
        for attribute in attributes {
            let Some(value) = &attribute.value else { continue };
            let key = if attribute.key.is_empty() {
                self.text(attribute.key_strindex)?
            } else {
                &attribute.key[..]
            };
            pairs.push((key, value));
        }
        Ok(pairs)
    }

    /// One of the dictionary's attributes and its value, if it has one.
    fn attribute(&self, index: i32) -> Result<Option<(&'a KeyValueAndUnit, &'a AnyValue)>> {
        let attribute = entry(&self.dictionary.attribute_table, "attributeTable", index)?;
        Ok(attribute.and_then(|attribute| Some((attribute, attribute.value.as_ref()?))))
    }

    /// Attributes that are given by their indexes in the dictionary. Those without a value are left out.
    pub fn pairs_at(&mut self, indices: &[i32]) -> Result<Pairs<'a>> {
        let mut pairs = self.builder.budget.list(indices.len())?;
        for &index in indices {
            if let Some((attribute, value)) = self.attribute(index)? {
                pairs.push((self.text(attribute.key_strindex)?, value));
            }
        }
        Ok(pairs)
    }

    /// The labels that one of the dictionary's attributes becomes.
    pub fn labels(&mut self, index: i32) -> Result<Rc<[Label]>> {
        if let Some(known) = self.labels.get(&index) {
            return Ok(known.clone());
        }
        let mut labels = Vec::new();
        if let Some((attribute, value)) = self.attribute(index)? {
            let key = self.name(attribute.key_strindex)?;
            let unit = self.string(attribute.unit_strindex)?;
            self.push_labels(key, value, unit, &mut labels)?;
        }
        Ok(self.labels.entry(index).or_insert(labels.into()).clone())
    }

    /// The labels for a link's trace and span. Index 0 means no link.
    pub fn link(&mut self, index: i32, datadog: bool) -> Result<Option<[Label; 2]>> {
        if let Some(known) = self.links.get(&index) {
            return Ok(Some(known.clone()));
        }
        let link = entry(&self.dictionary.link_table, "linkTable", index)?;
        let Some(link) = link.filter(|_| index != 0) else {
            return Ok(None);
        };
        let labels = self.link_labels(link, datadog)?;
        Ok(Some(self.links.entry(index).or_insert(labels).clone()))
    }

    /// One of the dictionary's stacks, as positions of the builder's locations.
    pub fn stack(&mut self, index: i32) -> Result<Rc<[u32]>> {
        if let Some(known) = self.stacks.get(&index) {
            return Ok(known.clone());
        }
        let stack = entry(&self.dictionary.stack_table, "stackTable", index)?;
        let indices = stack.map_or(&[][..], |stack| &stack.location_indices);
        self.builder.budget.charge(size_of_val(indices))?;
        let positions =
            indices.iter().map(|&location| self.location(location)).collect::<Result<Vec<_>>>()?;
        Ok(self.stacks.entry(index).or_insert(positions.into()).clone())
    }

    fn location(&mut self, index: i32) -> Result<u32> {
        if let Some(&known) = self.locations.get(&index) {
            return Ok(known);
        }
        let mut converted = pprof::Location::default();
        if let Some(location) = entry(&self.dictionary.location_table, "locationTable", index)? {
            converted.line = self.builder.budget.list(location.lines.len())?;
            for line in &location.lines {
                let function_id = self.function(line.function_index)?;
                converted.line.push(pprof::Line { function_id, line: line.line, column: line.column });
            }
            converted.mapping_id = self.mapping(location.mapping_index)?;
            converted.address = location.address;
            let pairs = self.pairs_at(&location.attribute_indices)?;
            converted.is_folded = is_true(&pairs, attributes::IS_FOLDED);
        }
        let position = self.builder.location(converted)?;
        Ok(*self.locations.entry(index).or_insert(position))
    }

    fn function(&mut self, index: i32) -> Result<u64> {
        if let Some(&known) = self.functions.get(&index) {
            return Ok(known);
        }
        let function =
            entry(&self.dictionary.function_table, "functionTable", index)?.cloned().unwrap_or_default();
        let converted = pprof::Function {
            id: 0,
            name: self.string(function.name_strindex)?,
            system_name: self.string(function.system_name_strindex)?,
            filename: self.string(function.filename_strindex)?,
            start_line: function.start_line,
        };
        let id = self.builder.function(converted)?;
        Ok(*self.functions.entry(index).or_insert(id))
    }

    /// The builder's id for one of the dictionary's mappings. On both sides 0 means no mapping.
    fn mapping(&mut self, index: i32) -> Result<u64> {
        if let Some(&known) = self.mappings.get(&index) {
            return Ok(known);
        }
        let mapping = entry(&self.dictionary.mapping_table, "mappingTable", index)?;
        let Some(mapping) = mapping.filter(|_| index != 0) else {
            return Ok(0);
        };
        let range = [mapping.memory_start, mapping.memory_limit, mapping.file_offset];
        let filename = self.string(mapping.filename_strindex)?;
        let pairs = self.pairs_at(&mapping.attribute_indices)?;
        let id = self.add_mapping(range, filename, &pairs)?;
        Ok(*self.mappings.entry(index).or_insert(id))
    }

    /// Adds one entry of the `MAPPINGS` attribute.
    pub fn add_listed_mapping(&mut self, value: &AnyValue) -> Result {
        let pairs = self.pairs(value.kvlist_value.as_ref().map_or(&[], |map| &map.values))?;
        let address = |name| find(&pairs, name).and_then(|value| value.int_value).unwrap_or(0) as u64;
        let range = MAPPING_RANGE.map(address);
        let filename = self.string_of(find(&pairs, MAPPING_FILENAME))?;
        self.add_mapping(range, filename, &pairs).map(drop)
    }

    fn add_mapping(&mut self, range: [u64; 3], filename: i64, pairs: &Pairs) -> Result<u64> {
        let [memory_start, memory_limit, file_offset] = range;
        let [has_functions, has_filenames, has_line_numbers, has_inline_frames] =
            MAPPING_FLAGS.map(|name| is_true(pairs, name));
        let build_ids = [attributes::GNU_BUILD_ID, attributes::GO_BUILD_ID, attributes::HASH_BUILD_ID];
        let build_id = self.string_of(build_ids.into_iter().find_map(|name| find(pairs, name)))?;
        self.builder.mapping(pprof::Mapping {
            id: 0,
            memory_start,
            memory_limit,
            file_offset,
            filename,
            build_id,
            has_functions,
            has_filenames,
            has_line_numbers,
            has_inline_frames,
        })
    }
}

fn is_true(pairs: &Pairs, name: &str) -> bool {
    find(pairs, name).is_some_and(|value| value.bool_value == Some(true))
}

//! Builds a dictionary that holds each value once.

use std::hash::Hash;

use bytes::Bytes;

use crate::Result;
use crate::memory::{Budget, IndexSet};
use crate::otel::{AnyValue, Function, KeyValueAndUnit, Link, Location, Mapping, ProfilesDictionary, Stack};

/// One of the dictionary's tables. It starts with the zero value, as OTLP requires.
pub(super) struct Table<T>(IndexSet<T>);

impl<T: Default + Hash + Eq> Default for Table<T> {
    fn default() -> Self {
        Self(IndexSet::from_iter([T::default()]))
    }
}

impl<T: Hash + Eq> Table<T> {
    /// The item's index, whether it is new or not. `owned` is the bytes that it holds outside its struct.
    pub fn add(&mut self, item: T, owned: usize, budget: &mut Budget) -> Result<i32> {
        budget.intern(&mut self.0, item, owned).map(|index| index as i32)
    }
}

#[derive(Default)]
pub(super) struct Dictionary {
    pub mappings: Table<Mapping>,
    pub locations: Table<Location>,
    pub functions: Table<Function>,
    pub links: Table<Link>,
    pub stacks: Table<Stack>,
    strings: Table<Bytes>,
    attributes: Table<KeyValueAndUnit>,
}

impl Dictionary {
    pub fn string(&mut self, text: Bytes, budget: &mut Budget) -> Result<i32> {
        let size = text.len();
        self.strings.add(text, size, budget)
    }

    /// The index of an attribute. `key` and `unit` are indexes of strings. A repeat is charged too, since its
    /// text is hashed again.
    pub fn attribute(&mut self, key: i32, value: AnyValue, unit: i32, budget: &mut Budget) -> Result<i32> {
        budget.charge(value.size())?;
        let attribute = KeyValueAndUnit { key_strindex: key, value: Some(value), unit_strindex: unit };
        self.attributes.add(attribute, 0, budget)
    }

    /// The indexes of attributes that have no unit.
    pub fn named_attributes(
        &mut self,
        pairs: Vec<(&'static str, AnyValue)>,
        budget: &mut Budget,
    ) -> Result<Vec<i32>> {
        let add = |(name, value): (&'static str, AnyValue)| {
            let key = self.string(name.into(), budget)?;
            self.attribute(key, value, 0, budget)
        };
        pairs.into_iter().map(add).collect()
    }

    pub fn finish(self) -> ProfilesDictionary {
        ProfilesDictionary {
            mapping_table: Vec::from_iter(self.mappings.0),
            location_table: Vec::from_iter(self.locations.0),
            function_table: Vec::from_iter(self.functions.0),
            link_table: Vec::from_iter(self.links.0),
            string_table: Vec::from_iter(self.strings.0),
            attribute_table: Vec::from_iter(self.attributes.0),
            stack_table: Vec::from_iter(self.stacks.0),
        }
    }
}

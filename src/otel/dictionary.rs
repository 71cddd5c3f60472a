//! Builds a dictionary that holds each value once.

use std::hash::Hash;

use bytes::Bytes;

use super::{AnyValue, Function, KeyValueAndUnit, Link, Location, Mapping, ProfilesDictionary, Stack};
use crate::Result;
use crate::memory::{Budget, IndexSet};

/// Starts with the zero value.
pub(super) struct Table<T>(IndexSet<T>);

impl<T: Default + Hash + Eq> Default for Table<T> {
    fn default() -> Self {
        Self(IndexSet::from_iter([T::default()]))
    }
}

impl<T: Hash + Eq> Table<T> {
    /// `extra` is what the item holds outside its struct.
    pub fn add(&mut self, item: T, extra: usize, budget: &mut Budget) -> Result<i32> {
        let (index, is_new) = self.0.insert_full(item);
        if is_new {
            budget.charge(size_of::<T>() + 24 + extra)?;
        }
        Ok(index as i32)
    }

    fn into_list(self) -> Vec<T> {
        self.0.into_iter().collect()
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

    /// Whoever made `value` has paid for its contents.
    pub fn attribute(&mut self, key: i32, value: AnyValue, unit: i32, budget: &mut Budget) -> Result<i32> {
        self.attributes.add(
            KeyValueAndUnit { key_strindex: key, value: Some(value), unit_strindex: unit },
            0,
            budget,
        )
    }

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
            mapping_table: self.mappings.into_list(),
            location_table: self.locations.into_list(),
            function_table: self.functions.into_list(),
            link_table: self.links.into_list(),
            string_table: self.strings.into_list(),
            attribute_table: self.attributes.into_list(),
            stack_table: self.stacks.into_list(),
        }
    }
}

//! Everything in a profile but its samples, with its ids indexed.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::ids::Ids;
use super::lookup::NameIndex;
use crate::pprof::{Function, Location, Mapping, Profile, ValueType};

/// A label that dd-trace for Node.js puts on its samples, and Datadog's other profilers do not.
pub(super) const DD_TRACE_KEY: &str = "os thread id";

#[derive(Clone, Debug)]
pub struct Tables {
    pub sample_types: Vec<ValueType>,
    /// The other fields. Its samples and sample types are empty.
    pub profile: Profile,
    /// About how many bytes all this holds.
    pub(super) size: usize,
    pub mapping_ids: Ids,
    pub location_ids: Ids,
    pub function_ids: Ids,
    pub(super) names: OnceLock<NameIndex>,
}

impl Tables {
    pub fn bytes(&self, index: i64) -> &[u8] {
        self.profile.string_table.get(index as usize).map_or(&[], |bytes| bytes)
    }

    pub fn text(&self, index: i64) -> Cow<'_, str> {
        String::from_utf8_lossy(self.bytes(index))
    }

    /// The index of a string that is added.
    pub(super) fn append(&mut self, text: &str) -> i64 {
        self.profile.string_table.push(text.to_owned().into());
        self.profile.string_table.len() as i64 - 1
    }

    pub fn function(&self, id: u64) -> Option<&Function> {
        self.function_ids.position(id).map(|position| &self.profile.function[position as usize])
    }

    /// A dangling id means no mapping.
    pub fn mapping_of(&self, location: &Location) -> Option<&Mapping> {
        self.mapping_ids
            .position(location.mapping_id)
            .map(|position| &self.profile.mapping[position as usize])
    }

    /// Whether dd-trace for Node.js wrote it, which one of its labels tells. Its functions have no start line,
    /// but the line of each location is where the function starts.
    pub fn is_from_dd_trace(&self) -> bool {
        self.profile.mapping.is_empty() && self.profile.string_table.iter().any(|text| text == DD_TRACE_KEY)
    }

    /// The position of the sample type that the profile names, or else of the last.
    pub fn default_sample_type(&self) -> Option<usize> {
        let name = self.bytes(self.profile.default_sample_type);
        let is_named = |kind: &ValueType| !name.is_empty() && self.bytes(kind.r#type) == name;
        self.sample_types.iter().position(is_named).or(self.sample_types.len().checked_sub(1))
    }
}

impl Function {
    /// The string index of its name, or without one of its system name.
    pub fn known_as(&self) -> i64 {
        if self.name == 0 { self.system_name } else { self.name }
    }
}

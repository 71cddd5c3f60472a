//! Everything in a profile but its samples, with its ids indexed.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::Sample;
use super::ids::Ids;
use super::lookup::NameIndex;
use crate::Result;
use crate::memory::{self, IndexSet};
use crate::pprof::{Function, Location, Mapping, Profile, ValueType};

/// A label that dd-trace for Node.js puts on its samples, and Datadog's other profilers do not.
pub(super) const DD_TRACE_KEY: &str = "os thread id";

/// The extensions of the files that an engine runs as they are.
pub const SCRIPT_EXTENSIONS: [&str; 3] = [".js", ".mjs", ".cjs"];

/// What the samples of a model refer to.
#[derive(Clone, Debug)]
pub struct Tables {
    pub sample_types: Vec<ValueType>,
    /// The strings, mappings, functions, locations and header. Its lists of samples and sample types are empty.
    pub profile: Profile,
    /// About how many bytes all this holds.
    pub(super) size: usize,
    pub mapping_ids: Ids,
    pub location_ids: Ids,
    pub function_ids: Ids,
    /// Finds strings and functions by their text. It is built at the first such lookup.
    pub(super) name_index: OnceLock<NameIndex>,
}

impl Tables {
    /// The string at `index`, which need not be UTF-8. It is empty if the table has no such index.
    pub fn bytes(&self, index: i64) -> &[u8] {
        self.profile.string_table.get(index as usize).map_or(&[], |bytes| bytes)
    }

    /// The string at `index` as text, with U+FFFD for what is not UTF-8.
    pub fn text(&self, index: i64) -> Cow<'_, str> {
        String::from_utf8_lossy(self.bytes(index))
    }

    /// For each string, whether it is one of `texts`.
    pub fn strings_among(&self, texts: &[&str]) -> Result<Vec<bool>> {
        memory::collect(
            self.profile.string_table.iter().map(|string| texts.iter().any(|text| string == text)),
        )
    }

    /// Appends a string, even if the table has it already, and returns its index.
    pub(super) fn append(&mut self, text: &str) -> i64 {
        self.profile.string_table.push(text.to_owned().into());
        self.profile.string_table.len() as i64 - 1
    }

    pub(super) fn add_comment(&mut self, text: &str) {
        let index = self.append(text);
        self.profile.comment.push(index);
    }

    /// The distinct paths of the files that `functions` are in.
    pub(super) fn files_of<'a>(
        &self,
        functions: impl Iterator<Item = &'a Function>,
    ) -> IndexSet<Cow<'_, str>> {
        // Many functions may share one long path, which is then read only once.
        let indexes: IndexSet<i64> = functions.map(|function| function.filename).collect();
        indexes.into_iter().map(|index| self.text(index)).collect()
    }

    pub fn function(&self, id: u64) -> Option<&Function> {
        self.function_ids.position(id).map(|position| &self.profile.function[position as usize])
    }

    /// The line of a sample's innermost frame, if it is known.
    pub fn leaf_line(&self, sample: Sample) -> Option<i64> {
        let innermost = self.profile.location[*sample.stack.first()? as usize].line.first()?;
        (innermost.line > 0).then_some(innermost.line)
    }

    /// The location's mapping. An id that no mapping has is not a fault, and counts as none.
    pub fn mapping_of(&self, location: &Location) -> Option<&Mapping> {
        let position = self.mapping_ids.position(location.mapping_id)?;
        Some(&self.profile.mapping[position as usize])
    }

    /// The string index of the path of the location's binary, or 0 if it has no mapping.
    pub(super) fn binary_of(&self, location: &Location) -> i64 {
        self.mapping_of(location).map_or(0, |mapping| mapping.filename)
    }

    /// Whether a mapping stands for a generated script, whose frames a source map has moved to their original files.
    pub fn is_script(&self, mapping: &Mapping) -> bool {
        let path = self.bytes(mapping.filename);
        SCRIPT_EXTENSIONS.iter().any(|extension| path.ends_with(extension.as_bytes()))
    }

    /// Whether dd-trace for Node.js wrote it, which one of its labels tells. Its functions have no start line,
    /// but the line of each location is where the function starts.
    pub fn is_from_dd_trace(&self) -> bool {
        let has_no_binary = self.profile.mapping.iter().all(|mapping| self.is_script(mapping));
        has_no_binary && self.profile.string_table.iter().any(|text| text == DD_TRACE_KEY)
    }

    /// The position of the sample type that the header names as the default, or else of the last one.
    pub fn default_sample_type(&self) -> Option<usize> {
        let name = self.bytes(self.profile.default_sample_type);
        let is_named = |kind: &ValueType| !name.is_empty() && self.bytes(kind.r#type) == name;
        let last = self.sample_types.len().checked_sub(1);
        self.sample_types.iter().position(is_named).or(last)
    }
}

impl Mapping {
    /// The mapping that stands for a generated script. `filename` is a string index.
    pub fn of_script(filename: i64) -> Self {
        Self { filename, has_functions: true, has_filenames: true, has_line_numbers: true, ..Self::default() }
    }
}

impl Location {
    /// A copy whose innermost function is on `line`.
    pub(super) fn on_line(&self, line: u32) -> Self {
        let mut moved = self.clone();
        // On the function's first line the column stays, since a source map of a minified script needs it.
        if let Some(innermost) = moved.line.first_mut().filter(|start| start.line != i64::from(line)) {
            (innermost.line, innermost.column) = (line.into(), 0);
        }
        moved
    }
}

impl Function {
    /// The string index of its name, or of its system name if it has no name.
    pub fn known_as(&self) -> i64 {
        if self.name == 0 { self.system_name } else { self.name }
    }
}

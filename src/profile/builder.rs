//! Builds a model: stores each distinct string, mapping, function and location once, and assigns their ids.

use std::sync::{Arc, OnceLock};

use bytes::Bytes;

use super::ids::Ids;
use super::samples::Overflow;
use super::{LineNote, LineShare, LineShares, Model, Sample, Samples, Tables, Track, Warning, share};
use crate::Result;
use crate::memory::{self, Budget, IndexSet};
use crate::pprof::{Function, Label, Line, Location, Mapping, Profile, ValueType};

/// A model in the making. Add the sample types first, and call [`Self::finish`] last.
#[derive(Clone, Debug)]
pub struct Builder {
    /// The sample types, the comments and the fields that are not lists.
    pub header: Profile,
    pub budget: Budget,
    pub(super) samples: Samples,
    pub(super) line_shares: LineShares,
    pub line_notes: IndexSet<LineNote>,
    pub timeline: Vec<Track>,
    warnings: Vec<Warning>,
    strings: IndexSet<Bytes>,
    // These three are stored without their ids, so that equal items are found. An id is the position plus one.
    mappings: IndexSet<Mapping>,
    functions: IndexSet<ScopedFunction>,
    locations: IndexSet<Location>,
}

/// A function, and a number that tells it from others that pprof's fields would make equal to it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct ScopedFunction {
    scope: u64,
    function: Function,
}

impl Builder {
    pub fn new(max_memory: usize) -> Self {
        Self {
            header: Profile::default(),
            budget: Budget::new(max_memory),
            samples: Samples::default(),
            line_shares: LineShares::default(),
            line_notes: IndexSet::default(),
            timeline: Vec::new(),
            warnings: Vec::new(),
            // pprof's string 0 is always the empty one.
            strings: IndexSet::from_iter([Bytes::new()]),
            mappings: IndexSet::default(),
            functions: IndexSet::default(),
            locations: IndexSet::default(),
        }
    }

    /// The index of this string, which is added if it is new.
    pub fn string(&mut self, text: impl AsRef<[u8]>) -> Result<i64> {
        let text = text.as_ref();
        if let Some(known) = self.strings.get_index_of(text) {
            return Ok(known as i64);
        }
        let copy = Bytes::from(memory::copy(text)?);
        self.budget.intern(&mut self.strings, copy, text.len()).map(i64::from)
    }

    pub fn value_type(&mut self, name: impl AsRef<[u8]>, unit: impl AsRef<[u8]>) -> Result<ValueType> {
        Ok(ValueType { r#type: self.string(name)?, unit: self.string(unit)? })
    }

    pub fn add_sample_type(&mut self, name: impl AsRef<[u8]>, unit: impl AsRef<[u8]>) -> Result {
        let sample_type = self.value_type(name, unit)?;
        self.budget.push(&mut self.header.sample_type, sample_type)
    }

    /// Adds all the sample types. The last is the default one, and the type of the sampling `interval`.
    pub fn set_types(&mut self, types: &[(&str, &str)], interval: i64) -> Result {
        for (name, unit) in types {
            self.add_sample_type(name, unit)?;
        }
        let header = &mut self.header;
        header.period_type = header.sample_type.last().cloned();
        header.default_sample_type = header.sample_type.last().map_or(0, |last| last.r#type);
        header.period = interval;
        Ok(())
    }

    pub fn add_comment(&mut self, text: impl AsRef<[u8]>) -> Result {
        let comment = self.string(text)?;
        self.budget.push(&mut self.header.comment, comment)
    }

    /// Adds a warning, and a comment that says the same to whoever opens the profile once it is stored.
    pub fn add_warning(&mut self, warning: Warning) -> Result {
        self.add_comment(warning.to_string())?;
        self.budget.push(&mut self.warnings, warning)
    }

    /// A label whose value is text.
    pub fn label(&mut self, key: &str, text: impl AsRef<[u8]>) -> Result<Label> {
        Ok(Label { key: self.string(key)?, str: self.string(text)?, ..Label::default() })
    }

    /// The id of this mapping, which is added if it is new. Its own `id` is ignored.
    pub fn mapping(&mut self, mapping: Mapping) -> Result<u64> {
        let position = self.budget.intern(&mut self.mappings, Mapping { id: 0, ..mapping }, 0)?;
        Ok(u64::from(position) + 1)
    }

    /// The id of this function, which is added if it is new. Its own `id` is ignored.
    pub fn function(&mut self, function: Function) -> Result<u64> {
        self.function_within(0, function)
    }

    /// The same as [`Self::function`], but equal functions stay apart if their `scope` differs.
    pub fn function_within(&mut self, scope: u64, function: Function) -> Result<u64> {
        let scoped = ScopedFunction { scope, function: Function { id: 0, ..function } };
        let position = self.budget.intern(&mut self.functions, scoped, 0)?;
        Ok(u64::from(position) + 1)
    }

    /// The position of this location, as stacks hold it. It is added if it is new, and its own `id` is ignored.
    pub fn location(&mut self, location: Location) -> Result<u32> {
        let size_of_lines = size_of_val(&*location.line);
        self.budget.intern(&mut self.locations, Location { id: 0, ..location }, size_of_lines)
    }

    /// The position of a location that is one line and column in `function`.
    pub fn frame(&mut self, function: Function, line: i64, column: i64) -> Result<u32> {
        let function_id = self.function(function)?;
        self.location(Location { line: vec![Line { function_id, line, column }], ..Location::default() })
    }

    /// The position of a copy of the location at `position`, whose innermost function is on `line`.
    pub fn location_on_line(&mut self, position: u32, line: u32) -> Result<u32> {
        self.location(self.locations[position as usize].on_line(line))
    }

    /// Appends a sample, which has one value for each sample type. Returns its position.
    pub fn add_sample(&mut self, stack: &[u32], values: &[i64], labels: &[Label]) -> Result<u32> {
        self.samples.push(Sample { stack, values, labels }, &mut self.budget)
    }

    /// The same as [`Self::add_sample`], but it adds to an equal sample if one came through this method.
    pub fn add_up(&mut self, stack: &[u32], values: &[i64], labels: &[Label]) -> Result<u32> {
        self.samples.add_up(Sample { stack, values, labels }, Overflow::Refuse, &mut self.budget)
    }

    /// Shares the `values` of the sample at position `sample` among lines. `counts` has each line, and how often it
    /// was running. The share of line 0, which is unknown, stays at the function's start.
    pub fn share_among_lines(
        &mut self,
        sample: u32,
        values: &[i64],
        counts: impl Iterator<Item = (u32, u32)> + Clone,
    ) -> Result {
        let whole: i64 = counts.clone().map(|(_, count)| i64::from(count)).sum();
        let mut before = 0;
        let mut parts = Vec::new();
        for (line, count) in counts.filter(|&(line, count)| line > 0 && count > 0) {
            let after = before + i64::from(count);
            parts.clear();
            parts
                .extend(values.iter().map(|&value| share(value, after, whole) - share(value, before, whole)));
            self.line_shares.push(LineShare { sample, line, values: &parts }, &mut self.budget)?;
            before = after;
        }
        Ok(())
    }

    /// About how many bytes the finished tables will hold.
    fn tables_size(&self) -> usize {
        let strings: usize = self.strings.iter().map(|text| size_of::<Bytes>() + text.len()).sum();
        let lines: usize = self.locations.iter().map(|location| size_of_val(&*location.line)).sum();
        strings
            + lines
            + self.locations.len() * size_of::<Location>()
            + self.functions.len() * size_of::<Function>()
            + self.mappings.len() * size_of::<Mapping>()
    }

    pub fn finish(mut self) -> Result<Model> {
        let size = self.tables_size();
        memory::ensure_available(size)?;
        let sample_types = std::mem::take(&mut self.header.sample_type);
        let profile = Profile {
            mapping: (1..).zip(self.mappings).map(|(id, item)| Mapping { id, ..item }).collect(),
            location: (1..).zip(self.locations).map(|(id, item)| Location { id, ..item }).collect(),
            function: (1..).zip(self.functions).map(|(id, item)| Function { id, ..item.function }).collect(),
            string_table: self.strings.into_iter().collect(),
            ..self.header
        };
        let tables = Tables {
            sample_types,
            size,
            mapping_ids: Ids::Sequential(profile.mapping.len() as u64),
            location_ids: Ids::Sequential(profile.location.len() as u64),
            function_ids: Ids::Sequential(profile.function.len() as u64),
            name_index: OnceLock::new(),
            profile,
        };
        let mut model = Model::new(Arc::new(tables), self.samples.finish(), self.budget.limit)?;
        model.line_shares = self.line_shares.finish();
        model.pending_line_notes = self.line_notes.into_iter().collect();
        model.timeline = self.timeline;
        model.warnings = self.warnings;
        Ok(model)
    }
}

//! Checks that a profile is valid, by the rules of Go's pprof.

use std::sync::OnceLock;

use super::ids::Ids;
use super::{Samples, Tables};
use crate::memory::{self, IndexSet};
use crate::pprof::{Label, Profile, Sample, ValueType};
use crate::{Error, Result};

/// Gathers faults, and stops the work once it has enough.
#[derive(Debug)]
pub struct Problems {
    pub found: Vec<Error>,
    limit: usize,
    /// Whether to overlook the faults of mappings, locations and functions that no sample uses.
    pub ignores_unused: bool,
}

impl Problems {
    pub fn up_to(limit: usize) -> Self {
        Self { found: Vec::new(), limit, ignores_unused: false }
    }

    /// Keeps a fault. The one that reaches the limit is returned instead, which stops the work.
    #[cold]
    fn report(&mut self, error: Error) -> Result {
        let error = error.within("Profile");
        if self.found.len() + 1 >= self.limit {
            return Err(error);
        }
        self.found.push(error);
        Ok(())
    }

    /// Checks fields that are string indexes, given as names and values. `place` adds their path to a fault.
    fn check_strings(
        &mut self,
        profile: &Profile,
        fields: &[(&'static str, i64)],
        place: &dyn Fn(Error) -> Error,
    ) -> Result {
        for &(field, index) in fields {
            if let Some(error) = stray_string(profile, field, index) {
                self.report(place(error))?;
            }
        }
        Ok(())
    }
}

/// The fault, if `index` is outside the string table.
#[inline]
fn stray_string(profile: &Profile, field: &'static str, index: i64) -> Option<Error> {
    let count = profile.string_table.len();
    // An empty table is reported once, not at every use of index 0. A negative index becomes a huge one.
    let is_outside = index as u64 >= count.max(1) as u64;
    is_outside.then(|| outside_table(field, index, count))
}

/// The fault, if a label refers to a string outside the table. The unit of a label that has text is never read.
#[inline]
pub fn stray_in_label(profile: &Profile, label: &Label) -> Option<Error> {
    let (field, index) = if label.str == 0 { ("num_unit", label.num_unit) } else { ("str", label.str) };
    stray_string(profile, "key", label.key).or_else(|| stray_string(profile, field, index))
}

#[cold]
fn outside_table(field: &'static str, index: i64, count: usize) -> Error {
    Error::invalid(format!("string {index} is outside the table of {count}")).within(field)
}

impl Tables {
    /// Checks and indexes all of a profile but its samples. `size` is about how many bytes it holds.
    ///
    /// With [`Problems::ignores_unused`] the mappings, locations and functions are not checked here, and the caller
    /// must call [`Self::check_used`] once it has the samples.
    pub fn new(mut profile: Profile, size: usize, problems: &mut Problems) -> Result<Self> {
        check_header(&profile, problems)?;
        let mut index_ids = |table: &'static str, ids: Vec<u64>| {
            Ids::new(&ids, &mut |position, id| {
                let cause =
                    if id == 0 { "id 0 is reserved".into() } else { format!("duplicate {table} id {id}") };
                problems.report(Error::invalid(cause).within_item(table, position))
            })
        };
        let tables = Self {
            mapping_ids: index_ids("mapping", profile.mapping.iter().map(|item| item.id).collect())?,
            location_ids: index_ids("location", profile.location.iter().map(|item| item.id).collect())?,
            function_ids: index_ids("function", profile.function.iter().map(|item| item.id).collect())?,
            sample_types: std::mem::take(&mut profile.sample_type),
            profile,
            size,
            name_index: OnceLock::new(),
        };
        if !problems.ignores_unused {
            tables.check_items(&|_, _| true, problems)?;
        }
        Ok(tables)
    }

    /// Checks the mappings, locations and functions that `samples` use.
    pub fn check_used(&self, samples: &Samples, problems: &mut Problems) -> Result {
        // Mostly no item at all is at fault, which saves finding the used ones.
        if self.check_items(&|_, _| true, &mut Problems::up_to(1)).is_ok() {
            return Ok(());
        }
        let mut used = IndexSet::default();
        for location in samples.frames().iter().map(|&position| &self.profile.location[position as usize]) {
            if used.insert(("location", location.id)) {
                used.insert(("mapping", location.mapping_id));
                used.extend(location.line.iter().map(|line| ("function", line.function_id)));
            }
        }
        self.check_items(&|table, id| used.contains(&(table, id)), problems)
    }

    /// Checks the mappings, functions and locations that `is_checked` picks by the name of their table and their id.
    fn check_items(&self, is_checked: &dyn Fn(&'static str, u64) -> bool, problems: &mut Problems) -> Result {
        let profile = &self.profile;
        for (position, mapping) in profile.mapping.iter().enumerate() {
            if is_checked("mapping", mapping.id) {
                let fields = [("filename", mapping.filename), ("build_id", mapping.build_id)];
                problems.check_strings(profile, &fields, &|error| error.within_item("mapping", position))?;
            }
        }
        for (position, function) in profile.function.iter().enumerate() {
            if is_checked("function", function.id) {
                let fields = [
                    ("name", function.name),
                    ("system_name", function.system_name),
                    ("filename", function.filename),
                ];
                problems.check_strings(profile, &fields, &|error| error.within_item("function", position))?;
            }
        }
        for (position, location) in profile.location.iter().enumerate() {
            if !is_checked("location", location.id) {
                continue;
            }
            for (line_position, line) in location.line.iter().enumerate() {
                if self.function(line.function_id).is_none() {
                    let error = Error::invalid(format!("no function has id {}", line.function_id));
                    problems
                        .report(error.within_item("line", line_position).within_item("location", position))?;
                }
            }
        }
        Ok(())
    }

    /// Checks the sample at `position`, and appends the positions of its locations to `stack`.
    pub fn resolve(
        &self,
        sample: &Sample,
        position: usize,
        stack: &mut Vec<u32>,
        problems: &mut Problems,
    ) -> Result {
        let mut report = |error: Error| problems.report(error.within_item("sample", position));
        let values = sample.value.len();
        let types = self.sample_types.len();
        if types == 0 {
            report(Error::invalid("the profile has samples but no sample types"))?;
        } else if values != types {
            report(Error::invalid(format!("{values} values for {types} sample types")))?;
        }
        memory::reserve(stack, sample.location_id.len())?;
        for &id in &sample.location_id {
            let location = self.location_ids.position(id);
            if location.is_none() {
                let error = Error::invalid(format!("no location has id {id}"));
                report(error.within_item("location_id", stack.len()))?;
            }
            stack.push(location.unwrap_or_default());
        }
        for (label_position, label) in sample.label.iter().enumerate() {
            if let Some(error) = stray_in_label(&self.profile, label) {
                report(error.within_item("label", label_position))?;
            }
        }
        Ok(())
    }
}

/// Checks the first string, and every string index outside the samples, mappings and functions.
fn check_header(profile: &Profile, problems: &mut Problems) -> Result {
    match profile.string_table.first() {
        Some(first) if first.is_empty() => {}
        Some(_) => {
            let error = Error::invalid("string 0 must be empty");
            problems.report(error.within_item("string_table", 0))?;
        }
        None => {
            let error = Error::invalid("it is missing or empty; is this a pprof profile?");
            problems.report(error.within("string_table"))?;
        }
    }
    let fields_of = |kind: &ValueType| [("type", kind.r#type), ("unit", kind.unit)];
    for (position, kind) in profile.sample_type.iter().enumerate() {
        problems
            .check_strings(profile, &fields_of(kind), &|error| error.within_item("sample_type", position))?;
    }
    if let Some(kind) = &profile.period_type {
        problems.check_strings(profile, &fields_of(kind), &|error| error.within("period_type"))?;
    }
    for &comment in &profile.comment {
        problems.check_strings(profile, &[("comment", comment)], &|error| error)?;
    }
    let fields = [
        ("drop_frames", profile.drop_frames),
        ("keep_frames", profile.keep_frames),
        ("default_sample_type", profile.default_sample_type),
        ("doc_url", profile.doc_url),
    ];
    problems.check_strings(profile, &fields, &|error| error)
}

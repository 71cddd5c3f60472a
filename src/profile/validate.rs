//! The rules of a valid profile, which are those of Go's pprof.

use super::ids::Ids;
use super::{Samples, Tables};
use crate::memory::IndexSet;
use crate::pprof::{Label, Profile, Sample, ValueType};
use crate::{Error, Result};

/// Gathers faults, and stops the work once it has enough.
#[derive(Debug)]
pub struct Problems {
    pub found: Vec<Error>,
    limit: usize,
    /// Whether a mapping, location or function that no sample uses may be at fault.
    pub ignores_unused: bool,
}

impl Problems {
    pub fn up_to(limit: usize) -> Self {
        Self { found: Vec::new(), limit, ignores_unused: false }
    }

    /// The fault that reaches the limit is returned instead of kept.
    #[cold]
    fn report(&mut self, error: Error) -> Result {
        let error = error.within("Profile");
        if self.found.len() + 1 >= self.limit {
            return Err(error);
        }
        self.found.push(error);
        Ok(())
    }

    /// Checks fields that are string indexes.
    fn check(
        &mut self,
        profile: &Profile,
        fields: &[(&'static str, i64)],
        place: &dyn Fn(Error) -> Error,
    ) -> Result {
        let mut faults = fields.iter().filter_map(|&(field, index)| stray_string(profile, field, index));
        faults.try_for_each(|error| self.report(place(error)))
    }
}

/// The fault, if `index` is outside the string table.
#[inline]
fn stray_string(profile: &Profile, field: &'static str, index: i64) -> Option<Error> {
    let count = profile.string_table.len();
    // An empty table is reported once, not at every use of index 0.
    (index as u64 >= count.max(1) as u64).then(|| outside_table(field, index, count))
}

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
    /// Checks all but the samples, and the items that [`Self::check_used`] must then be asked about.
    pub fn new(mut profile: Profile, size: usize, problems: &mut Problems) -> Result<Self> {
        check_header(&profile, problems)?;
        let mut index = |table: &'static str, ids: Vec<u64>| {
            Ids::new(&ids, &mut |position, id| {
                let cause =
                    if id == 0 { "id 0 is reserved".into() } else { format!("duplicate {table} id {id}") };
                problems.report(Error::invalid(cause).within_item(table, position))
            })
        };
        let tables = Self {
            mapping_ids: index("mapping", profile.mapping.iter().map(|item| item.id).collect())?,
            location_ids: index("location", profile.location.iter().map(|item| item.id).collect())?,
            function_ids: index("function", profile.function.iter().map(|item| item.id).collect())?,
            sample_types: std::mem::take(&mut profile.sample_type),
            profile,
            size,
            names: Default::default(),
        };
        if !problems.ignores_unused {
            tables.check_items(&|_, _| true, problems)?;
        }
        Ok(tables)
    }

    pub fn check_used(&self, samples: &Samples, problems: &mut Problems) -> Result {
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

    fn check_items(&self, counts: &dyn Fn(&'static str, u64) -> bool, problems: &mut Problems) -> Result {
        let profile = &self.profile;
        for (at, item) in profile.mapping.iter().enumerate().filter(|(_, item)| counts("mapping", item.id)) {
            let fields = [("filename", item.filename), ("build_id", item.build_id)];
            problems.check(profile, &fields, &|error| error.within_item("mapping", at))?;
        }
        for (at, item) in profile.function.iter().enumerate().filter(|(_, item)| counts("function", item.id))
        {
            let fields =
                [("name", item.name), ("system_name", item.system_name), ("filename", item.filename)];
            problems.check(profile, &fields, &|error| error.within_item("function", at))?;
        }
        for (position, item) in
            profile.location.iter().enumerate().filter(|(_, item)| counts("location", item.id))
        {
            for (at, line) in
                item.line.iter().enumerate().filter(|(_, line)| self.function(line.function_id).is_none())
            {
                let error = Error::invalid(format!("no function has id {}", line.function_id));
                problems.report(error.within_item("line", at).within_item("location", position))?;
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
        let (values, types) = (sample.value.len(), self.sample_types.len());
        if types == 0 {
            report(Error::invalid("the profile has samples but no sample types"))?;
        } else if values != types {
            report(Error::invalid(format!("{values} values for {types} sample types")))?;
        }
        crate::memory::reserve(stack, sample.location_id.len())?;
        for &id in &sample.location_id {
            let position = self.location_ids.position(id);
            if position.is_none() {
                report(
                    Error::invalid(format!("no location has id {id}"))
                        .within_item("location_id", stack.len()),
                )?;
            }
            stack.push(position.unwrap_or_default());
        }
        for (at, label) in sample.label.iter().enumerate() {
            if let Some(error) = stray_in_label(&self.profile, label) {
                report(error.within_item("label", at))?;
            }
        }
        Ok(())
    }
}

fn check_header(profile: &Profile, problems: &mut Problems) -> Result {
    match profile.string_table.first() {
        Some(first) if first.is_empty() => {}
        Some(_) => {
            problems.report(Error::invalid("string 0 must be empty").within_item("string_table", 0))?
        }
        None => problems.report(
            Error::invalid("it is missing or empty; is this a pprof profile?").within("string_table"),
        )?,
    }
    let mut check = |fields: &[(&'static str, i64)], place: &dyn Fn(Error) -> Error| {
        problems.check(profile, fields, place)
    };
    let fields_of = |kind: &ValueType| [("type", kind.r#type), ("unit", kind.unit)];
    for (at, kind) in profile.sample_type.iter().enumerate() {
        check(&fields_of(kind), &|error| error.within_item("sample_type", at))?;
    }
    if let Some(kind) = &profile.period_type {
        check(&fields_of(kind), &|error| error.within("period_type"))?;
    }
    for &comment in &profile.comment {
        check(&[("comment", comment)], &|error| error)?;
    }
    let fields = [
        ("drop_frames", profile.drop_frames),
        ("keep_frames", profile.keep_frames),
        ("default_sample_type", profile.default_sample_type),
        ("doc_url", profile.doc_url),
    ];
    check(&fields, &|error| error)
}

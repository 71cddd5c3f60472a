//! The rules of a valid profile, which are those of Go's pprof.

use super::Tables;
use super::ids::Ids;
use crate::pprof::{Label, Profile, Sample, ValueType};
use crate::{Code, Error, Result};

/// Gathers faults, and stops the work once it has enough.
#[derive(Debug)]
pub struct Problems {
    pub found: Vec<Error>,
    limit: usize,
}

impl Problems {
    pub fn up_to(limit: usize) -> Self {
        Self { found: Vec::new(), limit }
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
}

#[cold]
fn invalid(cause: String) -> Error {
    Error::new(Code::InvalidProfile, cause)
}

/// The fault, if `index` is outside the string table.
#[inline]
fn stray_string(profile: &Profile, field: &'static str, index: i64) -> Option<Error> {
    let count = profile.string_table.len();
    // An empty table is reported once, not at every use of index 0.
    (index as u64 >= count.max(1) as u64).then(|| outside_table(field, index, count))
}

#[inline]
pub(super) fn stray_in_label(profile: &Profile, label: &Label) -> Option<Error> {
    let (field, index) = if label.str == 0 { ("num_unit", label.num_unit) } else { ("str", label.str) };
    stray_string(profile, "key", label.key).or_else(|| stray_string(profile, field, index))
}

#[cold]
fn outside_table(field: &'static str, index: i64, count: usize) -> Error {
    invalid(format!("string {index} is outside the table of {count}")).within(field)
}

impl Tables {
    pub(super) fn new(mut profile: Profile, size: usize, problems: &mut Problems) -> Result<Self> {
        check_strings(&profile, problems)?;
        let mut index = |table: &'static str, ids: Vec<u64>| {
            Ids::new(&ids, &mut |position, id| {
                let cause =
                    if id == 0 { "id 0 is reserved".into() } else { format!("duplicate {table} id {id}") };
                problems.report(invalid(cause).within_item(table, position))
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
        for (position, location) in tables.profile.location.iter().enumerate() {
            for (at, line) in location.line.iter().enumerate() {
                if tables.function(line.function_id).is_none() {
                    let error = invalid(format!("no function has id {}", line.function_id));
                    problems.report(error.within_item("line", at).within_item("location", position))?;
                }
            }
        }
        Ok(tables)
    }

    /// Checks the sample at `position`, and appends the positions of its locations to `stack`.
    pub(super) fn resolve(
        &self,
        sample: &Sample,
        position: usize,
        stack: &mut Vec<u32>,
        problems: &mut Problems,
    ) -> Result {
        let mut report = |error: Error| problems.report(error.within_item("sample", position));
        let (values, types) = (sample.value.len(), self.sample_types.len());
        if types == 0 {
            report(invalid("the profile has samples but no sample types".into()))?;
        } else if values != types {
            report(invalid(format!("{values} values for {types} sample types")))?;
        }
        crate::memory::reserve(stack, sample.location_id.len())?;
        for &id in &sample.location_id {
            let position = self.location_ids.position(id);
            if position.is_none() {
                report(invalid(format!("no location has id {id}")).within_item("location_id", stack.len()))?;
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

fn check_strings(profile: &Profile, problems: &mut Problems) -> Result {
    match profile.string_table.first() {
        Some(first) if first.is_empty() => {}
        Some(_) => {
            problems.report(invalid("string 0 must be empty".into()).within_item("string_table", 0))?
        }
        None => problems.report(invalid("it is missing or empty".into()).within("string_table"))?,
    }
    let mut check = |fields: &[(&'static str, i64)], place: &dyn Fn(Error) -> Error| {
        let mut faults = fields.iter().filter_map(|&(field, index)| stray_string(profile, field, index));
        faults.try_for_each(|error| problems.report(place(error)))
    };
    let fields_of = |kind: &ValueType| [("type", kind.r#type), ("unit", kind.unit)];
    for (at, kind) in profile.sample_type.iter().enumerate() {
        check(&fields_of(kind), &|error| error.within_item("sample_type", at))?;
    }
    for (at, mapping) in profile.mapping.iter().enumerate() {
        let fields = [("filename", mapping.filename), ("build_id", mapping.build_id)];
        check(&fields, &|error| error.within_item("mapping", at))?;
    }
    for (at, item) in profile.function.iter().enumerate() {
        let fields = [("name", item.name), ("system_name", item.system_name), ("filename", item.filename)];
        check(&fields, &|error| error.within_item("function", at))?;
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

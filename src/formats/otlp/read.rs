//! OTLP to pprof. The profiles of a scope that records its pprof sample types become one profile again; any
//! other OTLP profile becomes its own.

use super::attributes as names;
use super::lookup::{Lookup, find};
use crate::memory::{self, Budget};
use crate::otel::{Profile, ProfilesData, ProfilesDictionary, Sample, ScopeProfiles};
use crate::profile::Model;
use crate::{Error, Result};

/// An OTLP profile and its position in its scope.
type Column<'a> = (usize, &'a Profile);

/// pprof cannot tell the number 0 from no label. With `keeps_zeros`, such an attribute becomes the text `0`,
/// unless it came from pprof.
pub fn to_models(
    data: &ProfilesData,
    budget: &mut Budget,
    datadog: bool,
    keeps_zeros: bool,
) -> Result<Vec<Model>> {
    let no_dictionary = ProfilesDictionary::default();
    let dictionary = data.dictionary.as_ref().unwrap_or(&no_dictionary);
    let mut results = Vec::new();
    for (resource_at, resource) in data.resource_profiles.iter().enumerate() {
        for (scope_at, scope) in resource.scope_profiles.iter().enumerate() {
            results.extend(convert_scope(scope, dictionary, budget, datadog, keeps_zeros).map_err(
                |error| {
                    error
                        .within_item("scope_profiles", scope_at)
                        .within_item("resource_profiles", resource_at)
                },
            )?);
        }
    }
    Ok(results)
}

fn convert_scope(
    scope: &ScopeProfiles,
    dictionary: &ProfilesDictionary,
    budget: &mut Budget,
    datadog: bool,
    keeps_zeros: bool,
) -> Result<Vec<Model>> {
    let mut lookup = Lookup::new(dictionary, budget)?;
    let attributes = lookup.pairs(scope.scope.as_ref().map_or(&[], |scope| &scope.attributes))?;
    let order = find(&attributes, names::SAMPLE_TYPE_ORDER).map(|order| order.items());
    let columns =
        order.and_then(|order| in_pprof_order(&scope.profiles, order.iter().map(|item| item.int_value)));
    if let Some(columns) = columns {
        lookup.builder.header.default_sample_type =
            lookup.string_of(find(&attributes, names::DEFAULT_SAMPLE_TYPE))?;
        // The first profile is the default, which pprof must be told unless it is its last.
        if lookup.builder.header.default_sample_type == 0 && columns[columns.len() - 1].0 != 0 {
            let first = scope.profiles[0].sample_type.clone().unwrap_or_default();
            lookup.builder.header.default_sample_type = lookup.value_type(&first)?.r#type;
        }
        return Ok(vec![lookup.convert(&columns, datadog, budget)?]);
    }
    scope
        .profiles
        .iter()
        .enumerate()
        .map(|column| {
            let mut lookup = Lookup::new(dictionary, budget)?;
            lookup.keeps_zeros = keeps_zeros;
            lookup.convert(&[column], datadog, budget)
        })
        .collect()
}

/// `None` unless `order` gives each profile its own place, as it may not once a collector has split a scope.
fn in_pprof_order(
    profiles: &[Profile],
    order: impl ExactSizeIterator<Item = Option<i64>>,
) -> Option<Vec<Column<'_>>> {
    if order.len() != profiles.len() || profiles.is_empty() {
        return None;
    }
    let mut columns = vec![None; profiles.len()];
    for (column, place) in profiles.iter().enumerate().zip(order) {
        *columns.get_mut(usize::try_from(place?).ok()?)? = Some(column);
    }
    columns.into_iter().collect()
}

/// Whether two samples differ in nothing but their values.
fn are_alike(left: &Sample, right: &Sample) -> bool {
    (left.stack_index, left.link_index, left.values.len())
        == (right.stack_index, right.link_index, right.values.len())
        && left.attribute_indices == right.attribute_indices
        && left.timestamps_unix_nano == right.timestamps_unix_nano
}

impl Lookup<'_> {
    fn convert(mut self, columns: &[Column], datadog: bool, budget: &mut Budget) -> Result<Model> {
        let (first_at, first) = columns[0];
        self.header(first, datadog).map_err(|error| error.within_item("profiles", first_at))?;
        for &(at, profile) in columns {
            // A profile with neither a type nor samples came from a pprof profile with no sample types.
            if profile.sample_type.is_some() || !first.samples.is_empty() || columns.len() > 1 {
                let sample_type = self.value_type(&profile.sample_type.clone().unwrap_or_default());
                self.builder
                    .header
                    .sample_type
                    .push(sample_type.map_err(|error| error.within_item("profiles", at))?);
            }
        }
        let lines_up = |(_, other): &Column| {
            other.samples.len() == first.samples.len()
                && other.samples.iter().zip(&first.samples).all(|(a, b)| are_alike(a, b))
        };
        // Samples that do not line up are added one type at a time, with zeros for the other types.
        let width = if columns[1..].iter().all(lines_up) { columns.len() } else { 1 };
        for (start, group) in (0..).step_by(width).zip(columns.chunks(width)) {
            let (at, profile) = group[0];
            for row in 0..profile.samples.len() {
                let added = self.add_row(group, start, row, datadog);
                added.map_err(|error| error.within_item("samples", row).within_item("profiles", at))?;
            }
        }
        *budget = self.builder.budget.clone();
        self.builder.finish()
    }

    fn header(&mut self, profile: &Profile, datadog: bool) -> Result {
        let attributes = self.pairs_at(&profile.attribute_indices)?;
        let items = |name| find(&attributes, name).map_or(&[][..], |value| value.items());
        items(names::MAPPINGS).iter().try_for_each(|mapping| self.listed_mapping(mapping))?;
        // collector-contrib writes an attribute for each comment, as `pprof.profile.comment.0`.
        let number = |key: &[u8]| {
            str::from_utf8(key).ok()?.strip_prefix(names::COMMENT)?.strip_prefix('.')?.parse::<u64>().ok()
        };
        let mut numbered =
            Vec::from_iter(attributes.iter().filter_map(|&(key, value)| Some((number(key)?, value))));
        crate::sort::by_key(&mut numbered, |(number, _)| *number)?;
        let comments = items(names::COMMENT).iter().chain(numbered.into_iter().map(|(_, value)| value));
        self.builder.header.comment =
            comments.map(|item| self.string_of(Some(item))).collect::<Result<_>>()?;
        self.builder.header.doc_url = self.string_of(find(&attributes, names::DOC_URL))?;
        self.builder.header.drop_frames = self.string_of(find(&attributes, names::DROP_FRAMES))?;
        self.builder.header.keep_frames = self.string_of(find(&attributes, names::KEEP_FRAMES))?;
        self.builder.header.period_type = profile
            .period_type
            .as_ref()
            .filter(|item| **item != Default::default())
            .map(|item| self.value_type(item))
            .transpose()?;
        let (start, duration) = (profile.time_unix_nano, profile.duration_nano);
        let header = &mut self.builder.header;
        header.time_nanos = if datadog && start != 0 { start.wrapping_add(duration) } else { start } as i64;
        header.duration_nanos = duration as i64;
        header.period = profile.period;
        Ok(())
    }

    /// Adds one pprof sample per observation. `group` fills the values from position `start`.
    fn add_row(&mut self, group: &[Column], start: usize, row: usize, datadog: bool) -> Result {
        let sample = &group[0].1.samples[row];
        let observations = match (sample.values.len(), sample.timestamps_unix_nano.len()) {
            (0, count @ 1..) | (count @ 1.., 0) => count,
            (values @ 1.., timestamps) if values == timestamps => values,
            (values, timestamps) => {
                return Err(Error::invalid(format!("{values} values and {timestamps} timestamps")));
            }
        };
        let stack = self.stack(sample.stack_index)?;
        let mut labels = Vec::new();
        for &index in &sample.attribute_indices {
            let more = self.labels(index)?;
            // Checked here, since one sample can name a long array many times.
            self.builder.budget.allows(size_of_val(&*labels))?;
            memory::reserve(&mut labels, more.len())?;
            labels.extend_from_slice(&more);
        }
        let count = labels.len();
        labels.retain(|label| Some(label.key) != self.untimed_key);
        let is_timed = labels.len() == count;
        labels.extend(self.link(sample.link_index, datadog)?.into_iter().flatten());
        let shared_labels = labels.len();
        let mut values = vec![0; self.builder.header.sample_type.len()];
        for observation in 0..observations {
            for (value, (_, profile)) in values[start..].iter_mut().zip(group) {
                *value = profile.samples[row].values.get(observation).copied().unwrap_or(1);
            }
            labels.truncate(shared_labels);
            let timestamp = sample.timestamps_unix_nano.get(observation).filter(|_| is_timed);
            labels.extend(timestamp.map(|&timestamp| self.timestamp_label(timestamp, datadog)).transpose()?);
            self.builder.add_sample(&stack, &values, &labels)?;
        }
        Ok(())
    }
}

//! Reads an OTLP request into models.
//!
//! An OTLP profile has one sample type, and a model may have many. The profiles of a scope that records its
//! pprof sample types become one model again. Any other OTLP profile becomes a model of its own.

use bytes::Bytes;

use super::attributes;
use super::lookup::{Lookup, find};
use crate::memory::{self, Budget};
use crate::otel::{AnyValue, Profile, ProfilesData, ProfilesDictionary, Sample, ScopeProfiles};
use crate::profile::{Model, share};
use crate::{Error, Result};

/// An OTLP profile, which holds the values of one sample type.
#[derive(Clone, Copy)]
struct Column<'a> {
    /// Its position in its scope.
    at: usize,
    profile: &'a Profile,
}

/// One OTLP profile for each of pprof's sample types, in their order. A large profile has several parts.
type Part<'a> = Vec<Column<'a>>;

/// How a request is read.
#[derive(Clone, Copy)]
pub struct Settings<'a> {
    /// Whether the result follows dd-trace's conventions.
    pub datadog: bool,
    /// Whether an attribute that is 0 becomes the text `0`, unless it came from pprof. pprof cannot tell that
    /// number from no label.
    pub keeps_zeros: bool,
    /// A comment for every profile.
    pub comment: Option<&'a str>,
}

/// The models of every scope of every resource, in order.
pub fn to_models(data: &ProfilesData, settings: Settings, budget: &mut Budget) -> Result<Vec<Model>> {
    let no_dictionary = ProfilesDictionary::default();
    let dictionary = data.dictionary.as_ref().unwrap_or(&no_dictionary);
    let mut models = Vec::new();
    for (resource_at, resource) in data.resource_profiles.iter().enumerate() {
        for (scope_at, scope) in resource.scope_profiles.iter().enumerate() {
            let add_path = |error: Error| {
                error.within_item("scope_profiles", scope_at).within_item("resource_profiles", resource_at)
            };
            models.extend(convert_scope(scope, dictionary, settings, budget).map_err(add_path)?);
        }
    }
    Ok(models)
}

/// The `service.name` of each resource. A fault in a resource does not keep its profiles from being read.
pub fn services(data: &ProfilesData) -> impl Iterator<Item = Option<Bytes>> {
    let text_at = |index: i32| data.dictionary.as_ref()?.string_table.get(usize::try_from(index).ok()?);
    data.resource_profiles.iter().map(move |profiles| {
        let attribute = profiles.resource.as_ref()?.attributes.iter().find(|attribute| {
            attribute.key == attributes::SERVICE_NAME
                || text_at(attribute.key_strindex).is_some_and(|key| key == attributes::SERVICE_NAME)
        })?;
        let value = attribute.value.as_ref()?;
        value.string_value.as_ref().or_else(|| text_at(value.string_value_strindex?)).cloned()
    })
}

fn convert_scope(
    scope: &ScopeProfiles,
    dictionary: &ProfilesDictionary,
    settings: Settings,
    budget: &mut Budget,
) -> Result<Vec<Model>> {
    let mut lookup = Lookup::new(dictionary, budget)?;
    let attributes = lookup.pairs(scope.scope.as_ref().map_or(&[], |scope| &scope.attributes))?;
    lookup.learn_names(find(&attributes, attributes::ORIGINAL_NAMES))?;
    let order = find(&attributes, attributes::SAMPLE_TYPE_ORDER);
    if let Some(parts) = order.and_then(|order| in_pprof_order(&scope.profiles, order.items())) {
        let default_name = find(&attributes, attributes::DEFAULT_SAMPLE_TYPE);
        lookup.builder.header.default_sample_type =
            lookup.default_sample_type(default_name, scope, &parts[0])?;
        return Ok(vec![lookup.convert(&parts, settings, budget)?]);
    }
    let convert_alone = |(at, profile)| {
        let mut own = Lookup::new(dictionary, budget)?;
        own.keeps_zeros = settings.keeps_zeros;
        own.original_names = lookup.original_names.clone();
        own.convert(&[vec![Column { at, profile }]], settings, budget)
    };
    scope.profiles.iter().enumerate().map(convert_alone).collect()
}

/// Arranges the profiles of a scope as the parts of one pprof profile.
///
/// `order` has each profile's position among pprof's sample types, and starts again with each part. The
/// result is `None` unless every part fills every position, as it may not once a collector has split a scope.
fn in_pprof_order<'a>(profiles: &'a [Profile], order: &[AnyValue]) -> Option<Vec<Part<'a>>> {
    let positions = order.iter().map(|item| usize::try_from(item.int_value?).ok());
    let positions = positions.collect::<Option<Vec<_>>>()?;
    let width = positions.iter().max()?.checked_add(1)?;
    if positions.len() != profiles.len() || !profiles.len().is_multiple_of(width) {
        return None;
    }
    let mut columns = vec![None; profiles.len()];
    for ((at, profile), position) in profiles.iter().enumerate().zip(positions) {
        let in_first_part = at % width;
        if profile.sample_type != profiles[in_first_part].sample_type {
            return None;
        }
        let part_start = at - in_first_part;
        columns[part_start + position] = Some(Column { at, profile });
    }
    columns.chunks(width).map(|part| part.iter().copied().collect()).collect()
}

/// Whether two samples, of two sample types, are about the same observations.
fn line_up(left: &Sample, right: &Sample) -> bool {
    let is_same_place = (left.stack_index, left.link_index) == (right.stack_index, right.link_index)
        && left.attribute_indices == right.attribute_indices;
    let is_same_shape =
        left.values.len() == right.values.len() && left.timestamps_unix_nano == right.timestamps_unix_nano;
    let is_times_beside_sum = left.values.is_empty() && is_sum(right);
    is_same_place && (is_same_shape || is_times_beside_sum)
}

/// Whether the sample has one value for all that was observed.
fn is_sum(sample: &Sample) -> bool {
    sample.values.len() == 1 && sample.timestamps_unix_nano.is_empty()
}

/// The sample's value for one of `count` observations. A sum is shared evenly, and the shares add up exactly.
fn value_at(sample: &Sample, observation: usize, count: usize) -> i64 {
    match sample.values[..] {
        [] => 1,
        [sum] if count > 1 => {
            let up_to = |observations: usize| share(sum, observations as i64, count as i64);
            up_to(observation + 1) - up_to(observation)
        }
        _ => sample.values[observation],
    }
}

/// Whether the part is what is written for a profile without samples: one sample that says nothing.
fn is_placeholder(part: &Part) -> bool {
    let placeholder = [Sample { values: vec![0], ..Sample::default() }];
    part.iter().all(|column| column.profile.samples == placeholder)
}

/// How many observations a sample stands for. It has a value for each, a timestamp for each, or both.
fn count_observations(sample: &Sample) -> Result<usize> {
    match (sample.values.len(), sample.timestamps_unix_nano.len()) {
        (0, count @ 1..) | (count @ 1.., 0) => Ok(count),
        (values @ 1.., timestamps) if values == timestamps => Ok(values),
        (values, timestamps) => Err(Error::invalid(format!("{values} values and {timestamps} timestamps"))),
    }
}

/// The number in a key such as `pprof.profile.comment.0`. collector-contrib writes one for each comment.
fn comment_number(key: &[u8]) -> Option<u64> {
    let suffix = str::from_utf8(key).ok()?.strip_prefix(attributes::COMMENT)?;
    suffix.strip_prefix('.')?.parse().ok()
}

impl<'a> Lookup<'a> {
    /// The string index for pprof's `default_sample_type`. `name` is the scope's attribute for it, if any.
    fn default_sample_type(
        &mut self,
        name: Option<&'a AnyValue>,
        scope: &ScopeProfiles,
        part: &Part,
    ) -> Result<i64> {
        if let Some(name) = name
            && let Some(name) = self.text_of(name)?
            && !name.is_empty()
        {
            return Ok(self.original(name)?.index);
        }
        // OTLP's default is the scope's first profile. pprof's is its last type, unless it is told another.
        if part[part.len() - 1].at == 0 {
            return Ok(0);
        }
        let first_type = scope.profiles[0].sample_type.clone().unwrap_or_default();
        Ok(self.value_type(&first_type)?.r#type)
    }

    /// Makes one model of all the parts. The first profile supplies the header.
    fn convert(mut self, parts: &[Part], settings: Settings, budget: &mut Budget) -> Result<Model> {
        let Column { at: first_at, profile: first } = parts[0][0];
        self.read_header(first).map_err(|error| error.within_item("profiles", first_at))?;
        if let Some(comment) = settings.comment {
            self.builder.add_comment(comment)?;
        }
        // A profile with neither a type nor samples came from a pprof profile with no sample types.
        let has_types =
            first.sample_type.is_some() || !first.samples.is_empty() || parts.len() > 1 || parts[0].len() > 1;
        if has_types {
            for &Column { at, profile } in &parts[0] {
                let sample_type = self.value_type(&profile.sample_type.clone().unwrap_or_default());
                let sample_type = sample_type.map_err(|error| error.within_item("profiles", at))?;
                self.builder.header.sample_type.push(sample_type);
            }
        }
        if parts.len() > 1 || !is_placeholder(&parts[0]) {
            parts.iter().try_for_each(|part| self.add_part(part, settings.datadog))?;
        }
        *budget = self.builder.budget.clone();
        let mut model = self.builder.finish()?;
        // dd-trace dates a profile by its end. Where changed names were restored, the labels may be dd-trace's
        // again. If no sample has a time, they then imply that the header has the end.
        let has_restored_names = !self.original_names.is_empty();
        if settings.datadog || (has_restored_names && model.is_stamped_at_end()?) {
            model.stamp_at_end()?;
        }
        Ok(model)
    }

    fn add_part(&mut self, part: &Part, datadog: bool) -> Result {
        let has_only_times =
            |column: &&Column| column.profile.samples.iter().all(|sample| sample.values.is_empty());
        // The profile that tells how many observations each sample stands for, and when they were made.
        let leader = *part.iter().find(has_only_times).unwrap_or(&part[0]);
        let follows = |column: &Column| {
            let (leading, own) = (&leader.profile.samples, &column.profile.samples);
            own.len() == leading.len() && leading.iter().zip(own).all(|(left, right)| line_up(left, right))
        };
        if part.iter().all(follows) {
            return self.add_columns(leader, part, 0, datadog);
        }
        // Samples that do not line up are added one type at a time, with zeros for the other types.
        for (start, &column) in part.iter().enumerate() {
            self.add_columns(column, &[column], start, datadog)?;
        }
        Ok(())
    }

    /// Adds the samples of `leader`. The columns of `group` supply their values, from sample type `start` on.
    fn add_columns(&mut self, leader: Column, group: &[Column], start: usize, datadog: bool) -> Result {
        for (row, sample) in leader.profile.samples.iter().enumerate() {
            let added = self.add_row(sample, group, start, row, datadog);
            added.map_err(|error| error.within_item("samples", row).within_item("profiles", leader.at))?;
        }
        Ok(())
    }

    /// Fills in all of the model's header but its sample types.
    fn read_header(&mut self, profile: &Profile) -> Result {
        let attributes = self.pairs_at(&profile.attribute_indices)?;
        let items = |name| find(&attributes, name).map_or(&[][..], |value| value.items());
        for mapping in items(attributes::MAPPINGS) {
            self.add_listed_mapping(mapping)?;
        }

        let numbered = attributes.iter().filter_map(|&(key, value)| Some((comment_number(key)?, value)));
        let mut numbered = Vec::from_iter(numbered);
        numbered.sort_by_key(|(number, _)| *number);
        let comments = items(attributes::COMMENT).iter().chain(numbered.into_iter().map(|(_, value)| value));
        self.builder.header.comment =
            comments.map(|item| self.string_of(Some(item))).collect::<Result<_>>()?;
        self.builder.header.doc_url = self.string_of(find(&attributes, attributes::DOC_URL))?;
        self.builder.header.drop_frames = self.string_of(find(&attributes, attributes::DROP_FRAMES))?;
        self.builder.header.keep_frames = self.string_of(find(&attributes, attributes::KEEP_FRAMES))?;
        let period_type = profile.period_type.as_ref().filter(|kind| **kind != Default::default());
        let period_type = period_type.map(|kind| self.value_type(kind)).transpose()?;
        let header = &mut self.builder.header;
        header.period_type = period_type;
        header.time_nanos = profile.time_unix_nano as i64;
        header.duration_nanos = profile.duration_nano as i64;
        header.period = profile.period;
        Ok(())
    }

    /// Adds one pprof sample for each observation of `sample`, with the values that `group` has in that row.
    fn add_row(
        &mut self,
        sample: &Sample,
        group: &[Column],
        start: usize,
        row: usize,
        datadog: bool,
    ) -> Result {
        let observations = count_observations(sample)?;
        let stack = self.stack(sample.stack_index)?;
        let mut labels = Vec::new();
        for &index in &sample.attribute_indices {
            let more = self.labels(index)?;
            // Checked here, since one sample can name a long array many times.
            self.builder.budget.allows(size_of_val(&*labels))?;
            memory::reserve(&mut labels, more.len())?;
            labels.extend_from_slice(&more);
        }
        let count_with_mark = labels.len();
        labels.retain(|label| Some(label.key) != self.untimed_key);
        let is_timed = labels.len() == count_with_mark;
        labels.extend(self.link(sample.link_index, datadog)?.into_iter().flatten());
        let shared_labels = labels.len();
        let mut values = vec![0; self.builder.header.sample_type.len()];
        for observation in 0..observations {
            for (value, column) in values[start..].iter_mut().zip(group) {
                *value = value_at(&column.profile.samples[row], observation, observations);
            }
            labels.truncate(shared_labels);
            if is_timed && let Some(&timestamp) = sample.timestamps_unix_nano.get(observation) {
                labels.push(self.timestamp_label(timestamp, datadog)?);
            }
            self.builder.add_sample(&stack, &values, &labels)?;
        }
        Ok(())
    }
}

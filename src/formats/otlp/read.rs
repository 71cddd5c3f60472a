//! OTLP to pprof. The profiles of a scope that records its pprof sample types become one profile again; any
//! other OTLP profile becomes its own.

use bytes::Bytes;

use super::attributes as names;
use super::lookup::{Lookup, find};
use crate::memory::{self, Budget};
use crate::otel::{AnyValue, Profile, ProfilesData, ProfilesDictionary, Sample, ScopeProfiles};
use crate::profile::{Model, share};
use crate::{Error, Result};

/// An OTLP profile and its position in its scope.
type Column<'a> = (usize, &'a Profile);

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

pub fn to_models(data: &ProfilesData, settings: Settings, budget: &mut Budget) -> Result<Vec<Model>> {
    let no_dictionary = ProfilesDictionary::default();
    let dictionary = data.dictionary.as_ref().unwrap_or(&no_dictionary);
    let mut results = Vec::new();
    for (resource_at, resource) in data.resource_profiles.iter().enumerate() {
        for (scope_at, scope) in resource.scope_profiles.iter().enumerate() {
            results.extend(convert_scope(scope, dictionary, settings, budget).map_err(|error| {
                error.within_item("scope_profiles", scope_at).within_item("resource_profiles", resource_at)
            })?);
        }
    }
    Ok(results)
}

/// The `service.name` of each resource. A fault in a resource does not keep its profiles from being read.
pub fn services(data: &ProfilesData) -> impl Iterator<Item = Option<Bytes>> {
    let text_at = |index: i32| data.dictionary.as_ref()?.string_table.get(usize::try_from(index).ok()?);
    data.resource_profiles.iter().map(move |profiles| {
        let attribute = profiles.resource.as_ref()?.attributes.iter().find(|attribute| {
            attribute.key == names::SERVICE_NAME
                || text_at(attribute.key_strindex).is_some_and(|key| key == names::SERVICE_NAME)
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
    lookup.learn_names(find(&attributes, names::ORIGINAL_NAMES))?;
    let order = find(&attributes, names::SAMPLE_TYPE_ORDER);
    if let Some(parts) = order.and_then(|order| in_pprof_order(&scope.profiles, order.items())) {
        let named = find(&attributes, names::DEFAULT_SAMPLE_TYPE).map(|name| lookup.text_of(name));
        let last_position = parts[0][parts[0].len() - 1].0;
        lookup.builder.header.default_sample_type = match named.transpose()?.flatten() {
            Some(name) if !name.is_empty() => lookup.original(name)?.index,
            // The first profile is the default, which pprof must be told unless it is its last.
            _ if last_position != 0 => {
                lookup.value_type(&scope.profiles[0].sample_type.clone().unwrap_or_default())?.r#type
            }
            _ => 0,
        };
        return Ok(vec![lookup.convert(&parts, settings, budget)?]);
    }
    let convert_alone = |column| {
        let mut own = Lookup::new(dictionary, budget)?;
        own.keeps_zeros = settings.keeps_zeros;
        own.original_names = lookup.original_names.clone();
        own.convert(&[vec![column]], settings, budget)
    };
    scope.profiles.iter().enumerate().map(convert_alone).collect()
}

/// `order` has each profile's position among pprof's sample types, and starts again with each part. The result
/// is `None` unless every part fills every position, as it may not once a collector has split a scope.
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
        columns[at - in_first_part + position] = Some((at, profile));
    }
    columns.chunks(width).map(|part| part.iter().copied().collect()).collect()
}

/// Whether two samples, of two sample types, are about the same observations.
fn line_up(left: &Sample, right: &Sample) -> bool {
    let is_same_place = (left.stack_index, left.link_index) == (right.stack_index, right.link_index)
        && left.attribute_indices == right.attribute_indices;
    let is_same_shape =
        left.values.len() == right.values.len() && left.timestamps_unix_nano == right.timestamps_unix_nano;
    is_same_place && (is_same_shape || left.values.is_empty() && is_sum(right))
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
    part.iter().all(|(_, profile)| profile.samples == placeholder)
}

impl Lookup<'_> {
    fn convert(mut self, parts: &[Part], settings: Settings, budget: &mut Budget) -> Result<Model> {
        let (first_at, first) = parts[0][0];
        self.header(first).map_err(|error| error.within_item("profiles", first_at))?;
        if let Some(comment) = settings.comment {
            self.builder.add_comment(comment)?;
        }
        // A profile with neither a type nor samples came from a pprof profile with no sample types.
        let has_types =
            first.sample_type.is_some() || !first.samples.is_empty() || parts.len() > 1 || parts[0].len() > 1;
        for &(at, profile) in parts[0].iter().filter(|_| has_types) {
            let sample_type = self.value_type(&profile.sample_type.clone().unwrap_or_default());
            let sample_type = sample_type.map_err(|error| error.within_item("profiles", at))?;
            self.builder.header.sample_type.push(sample_type);
        }
        if parts.len() > 1 || !is_placeholder(&parts[0]) {
            parts.iter().try_for_each(|part| self.add_part(part, settings.datadog))?;
        }
        *budget = self.builder.budget.clone();
        let mut model = self.builder.finish()?;
        // dd-trace's labels have come back, and where no sample has a time they say that the header has the end.
        if settings.datadog || !self.original_names.is_empty() && model.is_stamped_at_end()? {
            model.stamp_at_end()?;
        }
        Ok(model)
    }

    fn add_part(&mut self, part: &Part, datadog: bool) -> Result {
        let has_only_times = |(_, profile): &&Column| profile.samples.iter().all(|it| it.values.is_empty());
        // The profile that tells how many observations each sample stands for, and when they were made.
        let leader = *part.iter().find(has_only_times).unwrap_or(&part[0]);
        let follows = |(_, other): &Column| {
            other.samples.len() == leader.1.samples.len()
                && leader.1.samples.iter().zip(&other.samples).all(|(left, right)| line_up(left, right))
        };
        if part.iter().all(follows) {
            return self.add_columns(leader, part, 0, datadog);
        }
        // Samples that do not line up are added one type at a time, with zeros for the other types.
        (0..).zip(part).try_for_each(|(start, &column)| self.add_columns(column, &[column], start, datadog))
    }

    /// `group` fills the values from position `start`.
    fn add_columns(&mut self, (at, leader): Column, group: &[Column], start: usize, datadog: bool) -> Result {
        for (row, sample) in leader.samples.iter().enumerate() {
            let added = self.add_row(sample, group, start, row, datadog);
            added.map_err(|error| error.within_item("samples", row).within_item("profiles", at))?;
        }
        Ok(())
    }

    fn header(&mut self, profile: &Profile) -> Result {
        let attributes = self.pairs_at(&profile.attribute_indices)?;
        let items = |name| find(&attributes, name).map_or(&[][..], |value| value.items());
        items(names::MAPPINGS).iter().try_for_each(|mapping| self.listed_mapping(mapping))?;
        // collector-contrib writes an attribute for each comment, as `pprof.profile.comment.0`.
        let number = |key: &[u8]| {
            str::from_utf8(key).ok()?.strip_prefix(names::COMMENT)?.strip_prefix('.')?.parse::<u64>().ok()
        };
        let mut numbered =
            Vec::from_iter(attributes.iter().filter_map(|&(key, value)| Some((number(key)?, value))));
        numbered.sort_by_key(|(number, _)| *number);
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
        let header = &mut self.builder.header;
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
                *value = value_at(&profile.samples[row], observation, observations);
            }
            labels.truncate(shared_labels);
            let timestamp = sample.timestamps_unix_nano.get(observation).filter(|_| is_timed);
            labels.extend(timestamp.map(|&timestamp| self.timestamp_label(timestamp, datadog)).transpose()?);
            self.builder.add_sample(&stack, &values, &labels)?;
        }
        Ok(())
    }
}

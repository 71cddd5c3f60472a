//! The model to OTLP. Each profile becomes one scope, with one OTLP profile per sample type.

use super::attributes as names;
use super::dictionary::Dictionary;
use super::source::Source;
use crate::Result;
use crate::formats::Options;
use crate::memory::{Budget, HashMap};
use crate::otel::{
    AnyValue, InstrumentationScope, KeyValue, Profile, ProfilesData, Resource, ResourceProfiles, Sample,
    ScopeProfiles,
};
use crate::profile::{self, Model, Samples};
use crate::schema::Message;
use crate::wire::{WireType, Writer};

/// An export request under construction. It holds one profile at a time.
pub struct Request<'a> {
    resource: Resource,
    scope: InstrumentationScope,
    options: &'a Options,
    dictionary: Dictionary,
    budget: Budget,
    /// Encoded as they are made, since every sample is repeated for each sample type.
    scopes: Writer,
}

/// An OTLP sample without its values, and the positions of the pprof samples that it stands for.
struct Row {
    identity: Sample,
    first: usize,
    later: Vec<usize>,
}

const RESOURCE_PROFILES: u32 = ProfilesData::DESCRIPTOR.number_of("resource_profiles");
const SCOPE_PROFILES: u32 = ResourceProfiles::DESCRIPTOR.number_of("scope_profiles");
const PROFILES: u32 = ScopeProfiles::DESCRIPTOR.number_of("profiles");
const SAMPLES: u32 = Profile::DESCRIPTOR.number_of("samples");

/// Writes a message field whose contents `fill` writes.
fn nested(writer: &mut Writer, field: u32, fill: impl FnOnce(&mut Writer) -> Result) -> Result {
    writer.tag(field, WireType::Delimited)?;
    let open = writer.open()?;
    fill(writer)?;
    writer.close(open)
}

impl<'a> Request<'a> {
    pub fn new(options: &'a Options) -> Result<Self> {
        Ok(Self {
            resource: Resource::decode(&options.resource)?,
            scope: InstrumentationScope::decode(&options.scope)?,
            options,
            dictionary: Dictionary::default(),
            budget: Budget::new(options.max_memory),
            scopes: Writer::default(),
        })
    }

    /// After an error the request holds part of the profile, and must be dropped.
    pub fn add(&mut self, model: &Model) -> Result {
        nested(&mut self.scopes, SCOPE_PROFILES, |writer| {
            let mut source = Source::new(&model.tables, &mut self.dictionary, &mut self.budget)?;
            source.write_scope(&model.samples, self.scope.clone(), self.options, writer)
        })
    }

    /// The encoded `ExportProfilesServiceRequest`.
    pub fn finish(self) -> Result<Vec<u8>> {
        let scopes = self.scopes.finish()?;
        let mut writer = Writer::with_capacity(2 * scopes.len())?;
        nested(&mut writer, RESOURCE_PROFILES, |writer| {
            ResourceProfiles { resource: Some(self.resource), ..Default::default() }.write(writer)?;
            writer.raw(&scopes)
        })?;
        ProfilesData { dictionary: Some(self.dictionary.finish()), ..Default::default() }
            .write(&mut writer)?;
        writer.finish()
    }
}

impl<'a> Source<'a> {
    fn write_scope(
        &mut self,
        samples: &'a Samples,
        mut scope: InstrumentationScope,
        options: &Options,
        writer: &mut Writer,
    ) -> Result {
        // The default type goes first, since that is the profile that OTLP's viewers show.
        let first = self.tables.default_sample_type();
        let others = (0..self.tables.sample_types.len()).filter(|&column| Some(column) != first);
        let order: Vec<_> = first.into_iter().chain(others).collect();
        let mut rows = self.rows(samples, options)?;
        let mut header = self.header(options.datadog)?;
        if !options.series {
            self.even_out(&mut rows, &mut header)?;
        }
        let ours = [names::SAMPLE_TYPE_ORDER, names::DEFAULT_SAMPLE_TYPE];
        scope.attributes.retain(|attribute| ours.iter().all(|name| attribute.key != name));
        let mut places = self.budget.list(order.len())?;
        places.extend(order.iter().map(|&column| AnyValue::integer(column as i64)));
        scope.attributes.push(KeyValue::new(names::SAMPLE_TYPE_ORDER, AnyValue::array(places)));
        if self.tables.profile.default_sample_type != 0 {
            let name = self.text(self.tables.profile.default_sample_type);
            scope.attributes.push(KeyValue::new(names::DEFAULT_SAMPLE_TYPE, name));
        }
        ScopeProfiles { scope: Some(scope), ..ScopeProfiles::default() }.write(writer)?;
        if order.is_empty() {
            return nested(writer, PROFILES, |writer| header.write(writer));
        }
        order.into_iter().try_for_each(|column| {
            nested(writer, PROFILES, |writer| {
                self.write_column(samples, column, &mut rows, writer)?;
                header.write(writer)
            })
        })
    }

    fn rows(&mut self, samples: &'a Samples, options: &Options) -> Result<Vec<Row>> {
        let mut rows: Vec<Row> = self.budget.list(samples.len())?;
        // Timed samples that are otherwise equal become one series of observations.
        let mut series = HashMap::default();
        for (position, sample) in samples.iter().enumerate() {
            let (identity, timestamp) = self.identity(sample, options)?;
            let row = match timestamp {
                Some(_) if options.series => *series.entry(identity.clone()).or_insert(rows.len()),
                _ => rows.len(),
            };
            match rows.get_mut(row) {
                Some(row) => row.later.push(position),
                None => rows.push(Row { identity, first: position, later: Vec::new() }),
            }
            rows[row].identity.timestamps_unix_nano.extend(timestamp);
        }
        Ok(rows)
    }

    /// Parca refuses a timestamp outside the profile, and collector-contrib a profile in which only some
    /// samples have one.
    fn even_out(&mut self, rows: &mut [Row], header: &mut Profile) -> Result {
        let times = rows.iter().flat_map(|row| &row.identity.timestamps_unix_nano).copied();
        let Some((first, last)) = times.clone().min().zip(times.max()) else { return Ok(()) };
        let (start, end) = match header.time_unix_nano {
            0 => (first, last),
            start => (start.min(first), start.saturating_add(header.duration_nano).max(last)),
        };
        (header.time_unix_nano, header.duration_nano) = (start, end - start);
        for Row { identity, .. } in rows.iter_mut().filter(|row| row.identity.timestamps_unix_nano.is_empty())
        {
            identity.timestamps_unix_nano.push(end);
            let mark = vec![(names::UNTIMED, AnyValue::yes())];
            identity.attribute_indices.extend(self.dictionary.named_attributes(mark, self.budget)?);
        }
        Ok(())
    }

    fn identity(&mut self, sample: profile::Sample<'a>, options: &Options) -> Result<(Sample, Option<u64>)> {
        let mut labels: Vec<_> = sample.labels.iter().collect();
        let (timestamp, link) = if options.datadog || options.sample_fields {
            (self.take_timestamp(&mut labels, options.datadog), self.take_link(&mut labels, options.datadog))
        } else {
            (None, None)
        };
        let identity = Sample {
            stack_index: self.stack(sample.stack)?,
            attribute_indices: self.attributes(&labels)?,
            link_index: link.map_or(Ok(0), |link| {
                self.dictionary.links.add(link, size_of::<(u128, u64)>(), self.budget)
            })?,
            ..Sample::default()
        };
        Ok((identity, timestamp))
    }

    /// What the profiles of all sample types share.
    fn header(&mut self, datadog: bool) -> Result<Profile> {
        let profile = &self.tables.profile;
        let mut attributes = Vec::new();
        if !profile.comment.is_empty() {
            let mut comments = self.budget.list(profile.comment.len())?;
            comments.extend(profile.comment.iter().map(|&comment| self.text(comment)));
            attributes.push((names::COMMENT, AnyValue::array(comments)));
        }
        let texts = [profile.doc_url, profile.drop_frames, profile.keep_frames];
        let texts = [names::DOC_URL, names::DROP_FRAMES, names::KEEP_FRAMES].into_iter().zip(texts);
        attributes.extend(texts.filter(|(_, text)| *text != 0).map(|(name, text)| (name, self.text(text))));
        attributes.extend(self.mapping_list()?.map(|list| (names::MAPPINGS, list)));
        let (time, duration) = (profile.time_nanos as u64, profile.duration_nanos as u64);
        Ok(Profile {
            // dd-trace stamps a profile when its period ends.
            time_unix_nano: if datadog { time.saturating_sub(duration) } else { time },
            duration_nano: duration,
            // Parca refuses a profile without one.
            period_type: Some(self.value_type(&profile.period_type.clone().unwrap_or_default())?),
            period: profile.period,
            attribute_indices: self.dictionary.named_attributes(attributes, self.budget)?,
            ..Profile::default()
        })
    }

    /// Writes the sample type and the samples, which come before the header's fields.
    fn write_column(
        &mut self,
        samples: &Samples,
        column: usize,
        rows: &mut [Row],
        writer: &mut Writer,
    ) -> Result {
        let sample_type = Some(self.value_type(&self.tables.sample_types[column])?);
        Profile { sample_type, ..Profile::default() }.write(writer)?;
        let mut values = Vec::new();
        for Row { identity, first, later } in rows {
            values.clear();
            values
                .extend([*first].iter().chain(&*later).map(|&position| samples.get(position).values[column]));
            identity.values = values;
            let start = writer.written();
            nested(writer, SAMPLES, |writer| identity.write(writer))?;
            self.budget.charge(writer.written() - start)?;
            values = std::mem::take(&mut identity.values);
        }
        Ok(())
    }
}

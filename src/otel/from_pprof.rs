//! pprof to OTLP. Each pprof profile becomes one scope, with one OTLP profile per sample type.

use super::attributes as names;
use super::dictionary::Dictionary;
use super::source::Source;
use super::{
    AnyValue, InstrumentationScope, KeyValue, Options, Profile, ProfilesData, Resource, ResourceProfiles,
    Sample, ScopeProfiles,
};
use crate::memory::{self, Budget, HashMap};
use crate::schema::Message;
use crate::wire::{WireType, Writer};
use crate::{Code, Error, Result, pprof};

/// An export request under construction. It holds one pprof profile at a time.
pub struct Request {
    pub resource: Resource,
    pub scope: InstrumentationScope,
    datadog: bool,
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

impl Request {
    pub fn new(options: Options) -> Self {
        Self {
            resource: Resource::default(),
            scope: InstrumentationScope::default(),
            datadog: options.datadog,
            dictionary: Dictionary::default(),
            budget: Budget::new(options.max_memory),
            scopes: Writer::default(),
        }
    }

    /// After an error the request holds part of the profile, and must be dropped.
    pub fn add(&mut self, profile: &pprof::Profile) -> Result {
        nested(&mut self.scopes, SCOPE_PROFILES, |writer| {
            let mut source = Source::new(profile, &mut self.dictionary, &mut self.budget)?;
            source.write_scope(self.scope.clone(), self.datadog, writer)
        })
        .map_err(|error| error.within("Profile"))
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

impl Source<'_> {
    fn write_scope(&mut self, mut scope: InstrumentationScope, datadog: bool, writer: &mut Writer) -> Result {
        let order = self.sample_type_order()?;
        let mut rows = self.rows(datadog)?;
        let header = self.header(datadog)?;
        let ours = [names::SAMPLE_TYPE_ORDER, names::DEFAULT_SAMPLE_TYPE];
        scope.attributes.retain(|attribute| ours.iter().all(|name| attribute.key != name));
        let places = order.iter().map(|&column| AnyValue::integer(column as i64)).collect();
        scope.attributes.push(KeyValue::new(names::SAMPLE_TYPE_ORDER, AnyValue::array(places)));
        if self.profile.default_sample_type != 0 {
            let name = AnyValue::text(self.text(self.profile.default_sample_type)?);
            scope.attributes.push(KeyValue::new(names::DEFAULT_SAMPLE_TYPE, name));
        }
        ScopeProfiles { scope: Some(scope), ..ScopeProfiles::default() }.write(writer)?;
        if order.is_empty() {
            return nested(writer, PROFILES, |writer| header.write(writer));
        }
        order.into_iter().try_for_each(|column| {
            nested(writer, PROFILES, |writer| {
                self.write_column(column, &mut rows, writer)?;
                header.write(writer)
            })
        })
    }

    /// The default type goes first, since that is the profile that OTLP's viewers show.
    fn sample_type_order(&mut self) -> Result<Vec<usize>> {
        let types = &self.profile.sample_type;
        self.budget.charge(types.len() * (size_of::<Profile>() + size_of::<AnyValue>()))?;
        let mut first = types.len().checked_sub(1);
        if self.profile.default_sample_type != 0 {
            let wanted = self.raw_text(self.profile.default_sample_type)?;
            let is_wanted = |index| self.raw_text(index).is_ok_and(|name| name == wanted);
            first = types.iter().position(|item| is_wanted(item.r#type)).or(first);
        }
        Ok(first.into_iter().chain((0..types.len()).filter(|&column| Some(column) != first)).collect())
    }

    fn rows(&mut self, datadog: bool) -> Result<Vec<Row>> {
        let mut rows: Vec<Row> = memory::with_capacity(self.profile.sample.len())?;
        // Timed samples that are otherwise equal become one series of observations.
        let mut series = HashMap::default();
        for (position, sample) in self.profile.sample.iter().enumerate() {
            let (identity, timestamp) =
                self.identity(position, datadog).map_err(|error| error.within_item("sample", position))?;
            self.budget.charge(2 * size_of::<Row>() + 4 * sample.label.len())?;
            let row = match timestamp {
                Some(_) => *series.entry(identity.clone()).or_insert(rows.len()),
                None => rows.len(),
            };
            match rows.get_mut(row) {
                Some(row) => row.later.push(position),
                None => rows.push(Row { identity, first: position, later: Vec::new() }),
            }
            rows[row].identity.timestamps_unix_nano.extend(timestamp);
        }
        Ok(rows)
    }

    fn identity(&mut self, position: usize, datadog: bool) -> Result<(Sample, Option<u64>)> {
        let (sample, types) = (&self.profile.sample[position], self.profile.sample_type.len());
        if sample.value.len() != types || types == 0 {
            return Err(Error::new(
                Code::InvalidProfile,
                format!("{} values for {types} sample types", sample.value.len()),
            ));
        }
        let mut labels: Vec<_> = sample.label.iter().collect();
        let (timestamp, link) = if datadog {
            (self.take_timestamp(&mut labels), self.take_link(&mut labels))
        } else {
            (None, None)
        };
        let identity = Sample {
            stack_index: self.stack(&sample.location_id)?,
            attribute_indices: self.attributes(&labels)?,
            link_index: link.map_or(Ok(0), |link| self.dictionary.links.add(link, 64, self.budget))?,
            ..Sample::default()
        };
        Ok((identity, timestamp))
    }

    /// What the profiles of all sample types share.
    fn header(&mut self, datadog: bool) -> Result<Profile> {
        let profile = self.profile;
        let mut attributes = Vec::new();
        if !profile.comment.is_empty() {
            self.budget.charge(profile.comment.len() * size_of::<AnyValue>())?;
            let comments = profile.comment.iter().map(|&comment| self.text(comment).map(AnyValue::text));
            attributes.push((names::COMMENT, AnyValue::array(comments.collect::<Result<_>>()?)));
        }
        let texts = [profile.doc_url, profile.drop_frames, profile.keep_frames];
        for (name, text) in [names::DOC_URL, names::DROP_FRAMES, names::KEEP_FRAMES].into_iter().zip(texts) {
            if text != 0 {
                attributes.push((name, AnyValue::text(self.text(text)?)));
            }
        }
        attributes.extend(self.mapping_list()?.map(|list| (names::MAPPINGS, list)));
        let (time, duration) = (profile.time_nanos as u64, profile.duration_nanos as u64);
        Ok(Profile {
            // dd-trace stamps a profile when its period ends.
            time_unix_nano: if datadog { time.saturating_sub(duration) } else { time },
            duration_nano: duration,
            period_type: profile.period_type.as_ref().map(|item| self.value_type(item)).transpose()?,
            period: profile.period,
            attribute_indices: self.dictionary.named_attributes(attributes, self.budget)?,
            ..Profile::default()
        })
    }

    /// Writes the sample type and the samples, which come before the header's fields.
    fn write_column(&mut self, column: usize, rows: &mut [Row], writer: &mut Writer) -> Result {
        let sample_type = Some(self.value_type(&self.profile.sample_type[column])?);
        Profile { sample_type, ..Profile::default() }.write(writer)?;
        let mut values = Vec::new();
        for Row { identity, first, later } in rows {
            self.budget.charge(48 + 4 * identity.attribute_indices.len() + 20 * later.len())?;
            values.clear();
            values.extend(
                [*first].iter().chain(&*later).map(|&position| self.profile.sample[position].value[column]),
            );
            identity.values = values;
            nested(writer, SAMPLES, |writer| identity.write(writer))?;
            values = std::mem::take(&mut identity.values);
        }
        Ok(())
    }
}

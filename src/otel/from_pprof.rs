//! pprof to OTLP. Each pprof profile becomes one scope, with one OTLP profile per sample type.

use super::attributes as names;
use super::dictionary::Dictionary;
use super::source::Source;
use super::{
    AnyValue, ExportProfilesServiceRequest, InstrumentationScope, KeyValue, Options, Profile, Resource,
    ResourceProfiles, Sample, ScopeProfiles,
};
use crate::memory::{Budget, HashMap};
use crate::{Code, Error, Result, pprof};

/// An export request under construction. It holds one pprof profile at a time.
pub struct Request {
    pub resource: Resource,
    pub scope: InstrumentationScope,
    datadog: bool,
    dictionary: Dictionary,
    budget: Budget,
    scopes: Vec<ScopeProfiles>,
}

/// An OTLP sample without its values, and the positions of the pprof samples that it stands for.
type Row = (Sample, Vec<usize>);

impl Request {
    pub fn new(options: Options) -> Self {
        Self {
            resource: Resource::default(),
            scope: InstrumentationScope::default(),
            datadog: options.datadog,
            dictionary: Dictionary::default(),
            budget: Budget::new(options.max_memory),
            scopes: Vec::new(),
        }
    }

    pub fn add(&mut self, profile: &pprof::Profile) -> Result {
        let converted = Source::new(profile, &mut self.dictionary, &mut self.budget)
            .and_then(|mut source| source.scope(self.scope.clone(), self.datadog));
        self.scopes.push(converted.map_err(|error| error.within("Profile"))?);
        Ok(())
    }

    pub fn finish(self) -> ExportProfilesServiceRequest {
        let resource = Some(self.resource);
        ExportProfilesServiceRequest {
            resource_profiles: vec![ResourceProfiles {
                resource,
                scope_profiles: self.scopes,
                ..Default::default()
            }],
            dictionary: Some(self.dictionary.finish()),
        }
    }
}

impl Source<'_> {
    fn scope(&mut self, mut scope: InstrumentationScope, datadog: bool) -> Result<ScopeProfiles> {
        let order = self.sample_type_order()?;
        let rows = self.rows(datadog)?;
        let header = self.header(datadog)?;
        let profiles = order.iter().map(|&column| self.column(column, &header, &rows));
        let mut profiles = profiles.collect::<Result<Vec<_>>>()?;
        if profiles.is_empty() {
            profiles.push(header);
        }
        let ours = [names::SAMPLE_TYPE_ORDER, names::DEFAULT_SAMPLE_TYPE];
        scope.attributes.retain(|attribute| ours.iter().all(|name| attribute.key != name));
        let order = order.into_iter().map(|column| AnyValue::integer(column as i64)).collect();
        scope.attributes.push(KeyValue::new(names::SAMPLE_TYPE_ORDER, AnyValue::array(order)));
        if self.profile.default_sample_type != 0 {
            let name = AnyValue::text(self.text(self.profile.default_sample_type)?);
            scope.attributes.push(KeyValue::new(names::DEFAULT_SAMPLE_TYPE, name));
        }
        Ok(ScopeProfiles { scope: Some(scope), profiles, ..ScopeProfiles::default() })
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
        let mut rows: Vec<Row> = Vec::new();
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
            if row == rows.len() {
                rows.push((identity, Vec::new()));
            }
            rows[row].0.timestamps_unix_nano.extend(timestamp);
            rows[row].1.push(position);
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

    fn column(&mut self, column: usize, header: &Profile, rows: &[Row]) -> Result<Profile> {
        let sample_type = Some(self.value_type(&self.profile.sample_type[column])?);
        let samples = rows.iter().map(|(identity, positions)| {
            self.budget.charge(
                size_of::<Sample>() + 32 + 4 * identity.attribute_indices.len() + 16 * positions.len(),
            )?;
            let values =
                positions.iter().map(|&position| self.profile.sample[position].value[column]).collect();
            Ok(Sample { values, ..identity.clone() })
        });
        Ok(Profile { sample_type, samples: samples.collect::<Result<_>>()?, ..header.clone() })
    }
}

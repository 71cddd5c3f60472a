//! Writes models as an OTLP request. Each becomes one scope, with one OTLP profile per sample type.
//!
//! What is written is what the strictest receivers take: every sample has one value or only times, either all
//! the samples of a profile have a time or none has, and those times are inside the profile.

use std::ops::Range;
use std::time::SystemTime;

use bytes::Bytes;

use super::attributes;
use super::dictionary::Dictionary;
use super::exporter::Exporter;
use super::options::WriteOptions;
use super::parts::split;
use super::period::period_of;
use super::rows::Rows;
use crate::formats::source::nanos_since_1970;
use crate::memory::{self, Budget};
use crate::otel::{
    AnyValue, InstrumentationScope, KeyValue, Profile, ProfilesData, Resource, ResourceProfiles, Sample,
    ScopeProfiles, ValueType,
};
use crate::profile::{Model, TimeLabels};
use crate::schema::Message;
use crate::wire::{WireType, Writer};
use crate::{Result, container};

/// An export request under construction. It keeps no model, so they can be opened one at a time.
pub struct Request {
    resource: Resource,
    scope: InstrumentationScope,
    /// See [`WriteOptions::time_is_end`].
    time_is_end: bool,
    /// When a profile that has no date is taken to have ended.
    now: i64,
    dictionary: Dictionary,
    budget: Budget,
    /// The scopes so far. They are encoded at once, since every sample is repeated for each sample type.
    scopes: Writer,
}

/// What the OTLP profiles of one model are written from.
struct Plan {
    /// For each of the model's samples, an OTLP sample without values or times.
    identities: Vec<Sample>,
    rows: Rows,
    /// The rows of each part.
    parts: Vec<Range<usize>>,
    /// Each sample type with its position in the model, in the order in which they are written.
    columns: Vec<(usize, ValueType)>,
    /// The fields that the profiles of all sample types and parts share.
    header: Profile,
    /// The attribute for the rows that have no time, if others have one.
    untimed_mark: Option<i32>,
}

const RESOURCE_PROFILES: u32 = ProfilesData::DESCRIPTOR.number_of("resource_profiles");
const SCOPE_PROFILES: u32 = ResourceProfiles::DESCRIPTOR.number_of("scope_profiles");
const PROFILES: u32 = ScopeProfiles::DESCRIPTOR.number_of("profiles");
const SAMPLES: u32 = Profile::DESCRIPTOR.number_of("samples");

/// The comment for a profile whose [`Rows::lacks_moments`].
const MOMENTS_LEFT_OUT: &str = "the samples' times were left out, since one request cannot hold so many; \
                                convert a shorter window to keep them";

/// Writes a message field whose contents `fill` writes.
fn nested(writer: &mut Writer, field: u32, fill: impl FnOnce(&mut Writer) -> Result) -> Result {
    writer.tag(field, WireType::Delimited)?;
    let open = writer.open()?;
    fill(writer)?;
    writer.close(open)
}

impl Request {
    pub fn new(options: &WriteOptions, budget: Budget) -> Result<Self> {
        Ok(Self {
            resource: Resource::decode(&options.resource)?,
            scope: InstrumentationScope::decode(&options.scope)?,
            time_is_end: options.time_is_end,
            now: nanos_since_1970(SystemTime::now()).unwrap_or_default(),
            dictionary: Dictionary::default(),
            budget,
            scopes: Writer::default(),
        })
    }

    /// Adds a model as one scope. After an error the request holds part of it, and must be dropped.
    pub fn add(&mut self, model: &Model) -> Result {
        let start = self.start_of(model)?;
        let mut exporter = Exporter::new(model, &mut self.dictionary, &mut self.budget)?;
        let plan = exporter.plan(model, start)?;
        let scope = Some(exporter.scope(&self.scope, &plan)?);
        nested(&mut self.scopes, SCOPE_PROFILES, |writer| {
            ScopeProfiles { scope, ..ScopeProfiles::default() }.write(writer)?;
            plan.write_profiles(writer, &mut self.budget)
        })
    }

    /// When the profile began, in nanoseconds since 1970.
    fn start_of(&self, model: &Model) -> Result<u64> {
        let header = &model.tables.profile;
        let start_for_end = |end: i64| (end - header.duration_nanos.max(0)).max(0);
        Ok(match model.start()? {
            Some(time) if self.time_is_end && time == header.time_nanos => start_for_end(time),
            Some(start) => start,
            None => start_for_end(self.now),
        } as u64)
    }

    /// Names the service, unless the options have.
    pub fn default_to_service(&mut self, service: &Bytes) {
        let attributes = &mut self.resource.attributes;
        if attributes.iter().all(|attribute| attribute.key != attributes::SERVICE_NAME) {
            attributes
                .push(KeyValue::new(attributes::SERVICE_NAME, AnyValue::text(container::readable(service))));
        }
    }

    /// The encoded `ExportProfilesServiceRequest`.
    pub fn finish(self) -> Result<Vec<u8>> {
        let scopes = self.scopes.finish()?;
        let mut writer = Writer::with_capacity(2 * scopes.len())?;
        nested(&mut writer, RESOURCE_PROFILES, |writer| {
            ResourceProfiles { resource: Some(self.resource), ..Default::default() }.write(writer)?;
            writer.raw(&scopes)
        })?;
        let dictionary = Some(self.dictionary.finish());
        ProfilesData { dictionary, ..Default::default() }.write(&mut writer)?;
        writer.finish()
    }
}

impl<'a> Exporter<'a> {
    /// Copies what the model needs into the dictionary, and decides how its samples are laid out.
    fn plan(&mut self, model: &'a Model, start: u64) -> Result<Plan> {
        let (identities, label_times) = self.identities(model, start)?;
        let mut rows = Rows::of(model, &label_times, start, self.budget)?;
        let columns = self.columns()?;
        let header = self.header(model, start, &rows, &columns[0].1)?;
        let mut untimed_mark = None;
        let is_partly_timed = rows.time_range().is_some() && rows.list.iter().any(|row| row.time.is_none());
        if is_partly_timed {
            let mark = vec![(attributes::UNTIMED, AnyValue::yes())];
            untimed_mark = self.dictionary.named_attributes(mark, self.budget)?.pop();
        }
        let mut parts = split(model, &rows)?;
        if parts.len() > 1
            && let Some(regrouped) = rows.regrouped(model, self.budget)?
        {
            parts = split(model, &regrouped)?;
            rows = regrouped;
        }
        Ok(Plan { identities, rows, parts, columns, header, untimed_mark })
    }

    /// Each sample's stack, attributes and link, and the time that was among its labels.
    fn identities(&mut self, model: &'a Model, start: u64) -> Result<(Vec<Sample>, Vec<Option<u64>>)> {
        let time_labels = TimeLabels::of(self.tables)?;
        // A time from before the start is on another clock or about something else, and stays an attribute.
        let time_in = |label| u64::try_from(time_labels.time_in(label)?).ok().filter(|&time| time >= start);
        let mut identities = self.budget.list(model.samples.len())?;
        let mut times = self.budget.list(model.samples.len())?;
        let mut labels = Vec::new();
        for sample in model.samples.iter() {
            labels.clear();
            memory::reserve(&mut labels, sample.labels.len())?;
            labels.extend(sample.labels);
            let time_at = labels.iter().position(|label| time_in(label).is_some());
            times.push(time_at.and_then(|position| time_in(labels.remove(position))));
            let link_index = match self.take_link(&mut labels) {
                Some(link) => self.dictionary.links.add(link, size_of::<(u128, u64)>(), self.budget)?,
                None => 0,
            };
            identities.push(Sample {
                stack_index: self.stack(sample.stack)?,
                attribute_indices: self.attributes(&labels)?,
                link_index,
                ..Sample::default()
            });
        }
        Ok((identities, times))
    }

    /// The value of [`Plan::columns`]. The default type goes first, since that is the profile that OTLP's
    /// viewers show.
    fn columns(&mut self) -> Result<Vec<(usize, ValueType)>> {
        let types = &self.tables.sample_types;
        let Some(first) = self.tables.default_sample_type() else {
            // pprof allows a profile without sample types, and receivers do not.
            let type_strindex = self.dictionary.string("samples".into(), self.budget)?;
            let unit_strindex = self.dictionary.string("count".into(), self.budget)?;
            return Ok(vec![(0, ValueType { type_strindex, unit_strindex })]);
        };
        let mut columns = self.budget.list(types.len())?;
        let others = (0..types.len()).filter(|&column| column != first);
        for column in std::iter::once(first).chain(others) {
            columns.push((column, self.value_type(&types[column])?));
        }
        Ok(columns)
    }

    fn header(&mut self, model: &Model, start: u64, rows: &Rows, first_type: &ValueType) -> Result<Profile> {
        let (period_type, period) = match period_of(model) {
            Some((kind, period)) => (self.value_type(kind)?, period),
            None => (first_type.clone(), self.tables.profile.period.max(1)),
        };
        // The end is the first moment that is outside the profile.
        let to_hold_times = rows.time_range().map_or(0, |(_, last)| last - start + 1);
        let stated_duration = self.tables.profile.duration_nanos.max(0) as u64;
        let last_comment = rows.lacks_moments.then_some(MOMENTS_LEFT_OUT);
        Ok(Profile {
            time_unix_nano: start,
            duration_nano: stated_duration.max(to_hold_times),
            period_type: Some(period_type),
            period,
            attribute_indices: self.profile_attributes(last_comment)?,
            ..Profile::default()
        })
    }

    /// The attributes for the fields of pprof's header that OTLP lacks.
    fn profile_attributes(&mut self, last_comment: Option<&'static str>) -> Result<Vec<i32>> {
        let profile = &self.tables.profile;
        let mut comments = self.budget.list(profile.comment.len())?;
        for &comment in &profile.comment {
            comments.push(self.listed_text(comment)?);
        }
        comments.extend(last_comment.map(|text| AnyValue::text(text.into())));
        let mut attributes = Vec::new();
        if !comments.is_empty() {
            attributes.push((attributes::COMMENT, AnyValue::array(comments)));
        }
        let texts = [
            (attributes::DOC_URL, profile.doc_url),
            (attributes::DROP_FRAMES, profile.drop_frames),
            (attributes::KEEP_FRAMES, profile.keep_frames),
        ];
        for (name, text) in texts {
            if text != 0 {
                attributes.push((name, self.text(text)));
            }
        }
        if let Some(list) = self.mapping_list()? {
            attributes.push((attributes::MAPPINGS, list));
        }
        self.dictionary.named_attributes(attributes, self.budget)
    }

    /// The caller's scope, with the attributes that make its profiles one pprof profile again.
    fn scope(&mut self, given: &InstrumentationScope, plan: &Plan) -> Result<InstrumentationScope> {
        let mut scope = given.clone();
        let ours =
            [attributes::SAMPLE_TYPE_ORDER, attributes::DEFAULT_SAMPLE_TYPE, attributes::ORIGINAL_NAMES];
        scope.attributes.retain(|attribute| ours.iter().all(|name| attribute.key != name));
        let mut order = self.budget.list(plan.parts.len().saturating_mul(plan.columns.len()))?;
        for _ in &plan.parts {
            order.extend(plan.columns.iter().map(|&(column, _)| AnyValue::integer(column as i64)));
        }
        scope.attributes.push(KeyValue::new(attributes::SAMPLE_TYPE_ORDER, AnyValue::array(order)));
        let default_type = self.tables.profile.default_sample_type;
        if !self.tables.bytes(default_type).is_empty() {
            let name = AnyValue::text(self.type_name(default_type)?);
            scope.attributes.push(KeyValue::new(attributes::DEFAULT_SAMPLE_TYPE, name));
        }
        if let Some(originals) = self.names.originals() {
            scope.attributes.push(KeyValue::new(attributes::ORIGINAL_NAMES, originals));
        }
        Ok(scope)
    }
}

impl Plan {
    /// Writes one OTLP profile for each part and sample type.
    fn write_profiles(&self, writer: &mut Writer, budget: &mut Budget) -> Result {
        for part in &self.parts {
            for (column, sample_type) in &self.columns {
                let before = writer.written();
                nested(writer, PROFILES, |writer| {
                    // Fields are written in the order of their numbers: the type, the samples, the rest.
                    Profile { sample_type: Some(sample_type.clone()), ..Profile::default() }.write(writer)?;
                    self.write_samples(part.clone(), *column, writer)?;
                    self.header.write(writer)
                })?;
                budget.charge(writer.written() - before)?;
            }
        }
        Ok(())
    }

    fn write_samples(&self, part: Range<usize>, column: usize, writer: &mut Writer) -> Result {
        let mut sample = Sample { values: vec![0], ..Sample::default() };
        if part.is_empty() {
            // Parca refuses a profile without samples, so it gets one that says nothing.
            return nested(writer, SAMPLES, |writer| sample.write(writer));
        }
        for row in part {
            self.fill(&mut sample, row, column);
            nested(writer, SAMPLES, |writer| sample.write(writer))?;
        }
        Ok(())
    }

    /// Makes `sample` what one row is in one sample type. Its lists keep their memory from row to row.
    fn fill(&self, sample: &mut Sample, at: usize, column: usize) {
        let row = self.rows.list[at];
        let identity = &self.identities[row.sample];
        sample.stack_index = identity.stack_index;
        sample.link_index = identity.link_index;
        sample.attribute_indices.clone_from(&identity.attribute_indices);
        sample.values.clear();
        sample.timestamps_unix_nano.clear();
        if let Some(counted) = &self.rows.counted
            && counted.column == column
        {
            sample.timestamps_unix_nano.extend(&counted.times[at]);
            return;
        }
        sample.values.push(self.rows.values(at)[column]);
        if let Some(time) = row.time {
            sample.timestamps_unix_nano.push(time);
        } else if let Some(mark) = self.untimed_mark {
            sample.timestamps_unix_nano.push(self.header.time_unix_nano);
            sample.attribute_indices.push(mark);
        }
    }
}

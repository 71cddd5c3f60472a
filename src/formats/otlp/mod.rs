//! OpenTelemetry's profiles, to and from the model.

mod attributes;
mod convert;
mod dictionary;
mod exporter;
mod json;
mod labels;
mod layout;
mod lookup;
mod names;
mod options;
mod parts;
mod period;
mod read;
mod rows;
mod sample_fields;
mod write;

use bytes::Bytes;
pub use convert::{convert, request_of};
pub use options::{FromOtlpRequest, ReadOptions, ToOtlpRequest, WriteOptions};
pub use write::Request;

use self::layout::{AMBIGUITY, Layout};
use super::look::is_text;
use super::{Format, Limits, Look, Reading, Section};
use crate::memory::{Budget, HashMap};
use crate::otel::ProfilesData;
use crate::pprof::StringTable;
use crate::profile::{Merger, Model, Role};
use crate::schema::{Footprint, Memory, Message};
use crate::wire::{Reader, WireType};
use crate::{Code, Error, Result, container};

const KEYS: &[&str] = &["resourceProfiles", "resource_profiles"];

pub(super) const FORMAT: Format = Format {
    name: "otlp",
    keys: KEYS,
    recognise: |look @ Look { bytes, text, .. }| look.has_key(KEYS) || text.is_empty() && is_protobuf(bytes),
    read,
    writers: convert::WRITERS,
};

/// Whether the bytes start like OTLP's protobuf, and not like pprof's. Both keep messages in fields 1 and 2. In
/// field 1 pprof has only numbers where OTLP has messages, and in field 2 only OTLP has a string table.
fn is_protobuf(bytes: &[u8]) -> bool {
    let judge = |mut reader: Reader| -> Result<bool> {
        let tag = reader.tag()?;
        if tag.field == 1 && tag.wire_type == WireType::Delimited {
            // The length is passed over, so that a file that was cut short is still known.
            return Ok(reader.varint()? > 0 && reader.tag()?.wire_type == WireType::Delimited);
        }
        let mut dictionary = reader.delimited()?;
        while tag.field == 2 && !dictionary.is_empty() {
            let inner = dictionary.tag()?;
            if inner.field == layout::STRINGS {
                return Ok(true);
            }
            dictionary.skip(inner)?;
        }
        Ok(false)
    };
    judge(Reader::new(bytes)).unwrap_or(false)
}

fn parse<M: Message>(bytes: &[u8], limits: &Limits) -> Result<M> {
    Footprint { memory: Memory::Native, limit: limits.max_memory }.check(M::DESCRIPTOR, bytes)?;
    M::decode(bytes).map_err(|error| container::explain(error, bytes))
}

/// What a file of one or more requests holds.
#[derive(Default)]
struct Contents {
    models: Vec<Model>,
    /// The `service.name` of each resource.
    services: Vec<Option<Bytes>>,
    /// Why the values may be wrong. It is among each model's comments too, so that it stays with them.
    warning: Option<&'static str>,
}

impl Contents {
    /// Reads a file in either encoding. For `keeps_zeros`, see [`read::Settings`].
    fn of(bytes: &[u8], options: ReadOptions, limits: &Limits, keeps_zeros: bool) -> Result<Self> {
        let mut contents = Self::default();
        let budget = &mut Budget::new(limits.max_memory);
        let mut settings = read::Settings { datadog: options.datadog, keeps_zeros, comment: None };
        if is_text(bytes) && Look::at(bytes)?.has_key(KEYS) {
            for request in json::to_protobuf(bytes)? {
                contents.add(&parse(&request, limits)?, settings, budget)?;
            }
            return Ok(contents);
        }
        // pprof often parses as OTLP that holds nothing, but only pprof has a string table at the top.
        if parse::<StringTable>(bytes, limits).is_ok_and(|table| !table.string_table.is_empty()) {
            return Err(Error::new(
                Code::WrongFormat,
                "this is pprof, not OTLP; convert it with fromPprof()",
            ));
        }
        let is_ambiguous = layout::check(bytes)? == Layout::Ambiguous;
        contents.warning = is_ambiguous.then_some(AMBIGUITY);
        settings.comment = contents.warning;
        match contents.add(&parse(bytes, limits)?, settings, budget) {
            Err(error) if is_ambiguous && error.code() == Code::InvalidProfile => Err(layout::blame(&error)),
            outcome => outcome.map(|()| contents),
        }
    }

    fn add(&mut self, request: &ProfilesData, settings: read::Settings, budget: &mut Budget) -> Result {
        self.models.extend(read::to_models(request, settings, budget)?);
        self.services.extend(read::services(request));
        Ok(())
    }
}

/// The profiles of a request in either encoding.
pub fn to_models(bytes: &[u8], options: ReadOptions, limits: &Limits) -> Result<Vec<Model>> {
    Contents::of(bytes, options, limits, false).map(|contents| contents.models)
}

/// The name of the service, if all the resources agree on it.
fn only_service(services: &[Option<Bytes>]) -> Option<Bytes> {
    let (first, others) = services.split_first()?;
    first.clone().filter(|_| others.iter().all(|other| other == first))
}

/// Reads a file as one model. Several profiles are added up: the result has the sample types of them all, and the
/// first is its default.
fn read(bytes: &[u8], reading: &mut Reading) -> Result<Model> {
    let limits = &reading.options.limits;
    let Contents { mut models, services, warning } = Contents::of(bytes, reading.options.otlp, limits, true)?;
    reading.origin.service = only_service(&services);
    reading.origin.warnings.extend(warning.map(String::from));
    for Model { tables, samples, .. } in &models {
        let types: Vec<_> = tables.sample_types.iter().map(|kind| tables.text(kind.r#type)).collect();
        reading.origin.sections.push(Section { name: types.join(", "), entries: samples.len() });
    }
    if models.len() < 2 {
        return models.pop().ok_or_else(|| Error::invalid("the OTLP request holds no profiles"));
    }
    let mut merger = Merger::keeping_all_types(limits.max_memory);
    let duration = time_covered(&models);
    for model in models {
        merger.prefer_sample_type(default_type(&model));
        merger.add(&model, Role::Add)?;
    }
    merger.set_duration(duration);
    merger.finish()
}

fn default_type(Model { tables, .. }: &Model) -> &[u8] {
    tables.default_sample_type().map_or(&[], |column| tables.bytes(tables.sample_types[column].r#type))
}

/// The nanoseconds that the profiles cover. Time that several of them cover counts once.
fn time_covered(models: &[Model]) -> i64 {
    let mut windows = Vec::new();
    // Profiles of one type that have no date are taken to follow each other.
    let mut undated_ends = HashMap::<&[u8], i128>::default();
    for model in models {
        let header = &model.tables.profile;
        let duration = i128::from(header.duration_nanos);
        let mut start = i128::from(header.time_nanos);
        if start == 0 {
            let end = undated_ends.entry(default_type(model)).or_default();
            start = *end;
            *end += duration;
        }
        windows.push((start, start + duration));
    }
    windows.sort_unstable();

    let mut covered = 0;
    let mut reached = i128::MIN;
    for (start, end) in windows {
        covered += (end - start.max(reached)).max(0);
        reached = reached.max(end);
    }
    covered.try_into().unwrap_or(i64::MAX)
}

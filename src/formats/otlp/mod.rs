//! OpenTelemetry's profiles, to and from the model.

mod attributes;
mod dictionary;
mod exporter;
mod json;
mod labels;
mod layout;
mod lookup;
mod names;
mod parts;
mod period;
mod read;
mod rows;
mod sample_fields;
mod write;

use bytes::Bytes;
pub use write::Request;

use self::layout::{AMBIGUITY, Layout};
use super::look::is_text;
use super::open::open_reporting;
use super::{Format, Look, Options, Reading, Section, Source};
use crate::memory::{Budget, HashMap};
use crate::otel::ProfilesData;
use crate::pprof::StringTable;
use crate::profile::{Merger, Model, Problems, Role};
use crate::schema::{Footprint, Memory, Message};
use crate::wire::{Reader, WireType};
use crate::{Code, Error, Result, container};

const KEYS: &[&str] = &["resourceProfiles", "resource_profiles"];

pub(super) const FORMAT: Format = Format {
    name: "otlp",
    keys: KEYS,
    recognise: |look @ Look { bytes, text, .. }| look.has_key(KEYS) || text.is_empty() && is_protobuf(bytes),
    read,
};

/// Both formats keep messages in fields 1 and 2. In field 1 pprof has only numbers where OTLP has messages,
/// and in field 2 only OTLP has a string table.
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

fn parse<M: Message>(bytes: &[u8], options: &Options) -> Result<M> {
    Footprint { memory: Memory::Native, limit: options.max_memory }.check(M::DESCRIPTOR, bytes)?;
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
    /// For `keeps_zeros`, see [`read::Settings`].
    fn of(bytes: &[u8], options: &Options, keeps_zeros: bool) -> Result<Self> {
        let (mut contents, budget) = (Self::default(), &mut Budget::new(options.max_memory));
        let mut settings = read::Settings { datadog: options.datadog, keeps_zeros, comment: None };
        if is_text(bytes) && Look::at(bytes)?.has_key(KEYS) {
            for request in json::to_protobuf(bytes)? {
                contents.add(&parse(&request, options)?, settings, budget)?;
            }
            return Ok(contents);
        }
        // pprof often parses as OTLP that holds nothing, but only pprof has a string table at the top.
        if parse::<StringTable>(bytes, options).is_ok_and(|table| !table.string_table.is_empty()) {
            return Err(Error::new(
                Code::WrongFormat,
                "this is pprof, not OTLP; convert it with fromPprof()",
            ));
        }
        let is_ambiguous = layout::check(bytes)? == Layout::Ambiguous;
        contents.warning = is_ambiguous.then_some(AMBIGUITY);
        settings.comment = contents.warning;
        match contents.add(&parse(bytes, options)?, settings, budget) {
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
pub fn to_models(bytes: &[u8], options: &Options) -> Result<Vec<Model>> {
    Contents::of(bytes, options, false).map(|contents| contents.models)
}

/// The service that all have, if they agree.
fn only_service(services: &[Option<Bytes>]) -> Option<Bytes> {
    let (first, others) = services.split_first()?;
    first.clone().filter(|_| others.iter().all(|other| other == first))
}

/// Several profiles are added up. The result has the sample types of them all, and the first is its default.
fn read(bytes: &[u8], reading: &mut Reading) -> Result<Model> {
    let Contents { mut models, services, warning } = Contents::of(bytes, reading.options, true)?;
    reading.origin.service = only_service(&services);
    reading.origin.warnings.extend(warning.map(String::from));
    for Model { tables, samples, .. } in &models {
        let types: Vec<_> = tables.sample_types.iter().map(|kind| tables.text(kind.r#type)).collect();
        reading.origin.sections.push(Section { name: types.join(", "), entries: samples.len() });
    }
    if models.len() < 2 {
        return models.pop().ok_or_else(|| Error::invalid("the OTLP request holds no profiles"));
    }
    let (mut merger, duration) =
        (Merger::keeping_all_types(reading.options.max_memory), time_covered(&models)?);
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

/// Time that several profiles cover counts once. Undated ones of one type are taken to follow each other.
fn time_covered(models: &[Model]) -> Result<i64> {
    let (mut windows, mut undated) = (Vec::new(), HashMap::<_, i128>::default());
    for model in models {
        let (time, duration) =
            (model.tables.profile.time_nanos, i128::from(model.tables.profile.duration_nanos));
        let start = if time == 0 { *undated.entry(default_type(model)).or_default() } else { time.into() };
        undated.extend((time == 0).then_some((default_type(model), start + duration)));
        windows.push((start, start + duration));
    }
    windows.sort_unstable();
    let add = |(sum, reached): (i128, i128), &(start, end): &(i128, i128)| {
        (sum + (end - start.max(reached)).max(0), end.max(reached))
    };
    Ok(windows.iter().fold((0, i128::MIN), add).0.try_into().unwrap_or(i64::MAX))
}

/// One encoded request for profiles of any format, which are opened one at a time.
pub fn convert(sources: &[&Source], options: &Options) -> Result<Vec<u8>> {
    let mut request = Request::new(options)?;
    let mut services = Vec::new();
    for (index, source) in sources.iter().enumerate() {
        let mut problems = Problems::up_to(1);
        problems.ignores_unused = true;
        let added = open_reporting(source, options, &mut problems).and_then(|opened| {
            services.push(opened.origin.service.clone());
            request.add(&opened.model)
        });
        added.map_err(|error| if sources.len() > 1 { error.within_item("source", index) } else { error })?;
    }
    if let Some(service) = only_service(&services) {
        request.default_to_service(&service);
    }
    let bytes = request.finish()?;
    if options.json { json::from_protobuf(&bytes, Budget::new(options.max_memory)) } else { Ok(bytes) }
}

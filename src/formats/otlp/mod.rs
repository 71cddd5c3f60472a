//! OpenTelemetry's profiles, to and from the model.

mod attributes;
mod datadog;
mod dictionary;
mod labels;
mod lookup;
mod read;
mod source;
mod write;

pub use read::to_models;
pub use write::Request;

use super::open::open_reporting;
use super::{Format, Options, Reading, Section, Source};
use crate::otel::{ProfilesData, ProfilesDictionary};
use crate::pprof::StringTable;
use crate::profile::{Merger, Model, Problems, Role};
use crate::schema::{Footprint, Memory, Message};
use crate::wire::{Reader, WireType};
use crate::{Code, Error, Result, container};

pub(super) const FORMAT: Format = Format { name: "otlp", recognise, read };

/// Both formats keep messages in fields 1 and 2. In field 1 pprof has only numbers where OTLP has messages,
/// and in field 2 only OTLP has a string table.
fn recognise(bytes: &[u8]) -> bool {
    let judge = |mut reader: Reader| -> Result<bool> {
        let tag = reader.tag()?;
        if tag.field == 1 && tag.wire_type == WireType::Delimited {
            // The length is passed over, so that a file that was cut short is still known.
            return Ok(reader.varint()? > 0 && reader.tag()?.wire_type == WireType::Delimited);
        }
        let mut dictionary = reader.delimited()?;
        while tag.field == 2 && !dictionary.is_empty() {
            let inner = dictionary.tag()?;
            if inner.field == const { ProfilesDictionary::DESCRIPTOR.number_of("string_table") } {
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

pub fn decode(bytes: &[u8], options: &Options) -> Result<ProfilesData> {
    // pprof often parses as OTLP that holds nothing, but only pprof has a string table at the top.
    if parse::<StringTable>(bytes, options).is_ok_and(|table| !table.string_table.is_empty()) {
        return Err(Error::new(Code::WrongFormat, "this is pprof, not OTLP; convert it with fromPprof()"));
    }
    parse(bytes, options)
}

/// Several profiles are added up, and the result has the sample types of them all.
fn read(bytes: &[u8], reading: &mut Reading) -> Result<Model> {
    let mut models = to_models(&decode(bytes, reading.options)?, reading.options)?;
    for Model { tables, samples, .. } in &models {
        let types: Vec<_> = tables.sample_types.iter().map(|kind| tables.text(kind.r#type)).collect();
        reading.origin.sections.push(Section { name: types.join(", "), entries: samples.len() });
    }
    if models.len() < 2 {
        return models.pop().ok_or_else(|| Error::invalid("the OTLP request holds no profiles"));
    }
    let mut merger = Merger::keeping_all_types(reading.options.max_memory);
    models.into_iter().try_for_each(|model| merger.add(&model, Role::Add))?;
    merger.finish()
}

/// One encoded request for pprof profiles, which are opened one at a time.
pub fn convert(sources: &[&Source], options: &Options) -> Result<Vec<u8>> {
    let mut request = Request::new(options)?;
    let options = &Options { format: Some(super::pprof::FORMAT.name.into()), ..options.clone() };
    for (index, source) in sources.iter().enumerate() {
        let mut problems = Problems::up_to(1);
        problems.ignores_unused = true;
        let added =
            open_reporting(source, options, &mut problems).and_then(|opened| request.add(&opened.model));
        added.map_err(|error| if sources.len() > 1 { error.within_item("source", index) } else { error })?;
    }
    request.finish()
}

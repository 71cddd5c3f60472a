//! An OTLP request as one profile.

use crate::analysis::{Merger, Model, Role};
use crate::otel::{self, ProfilesDictionary};
use crate::schema::Message;
use crate::wire::{Reader, WireType};
use crate::{Code, Error, Result};

/// Both formats keep messages in fields 1 and 2. In field 1 pprof has only numbers where OTLP has messages,
/// and in field 2 only OTLP has a string table.
pub fn is_otlp(bytes: &[u8]) -> bool {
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

/// Several profiles are added up, and the result has the sample types of them all. `sections` gets each
/// one's sample types and number of samples.
pub fn read(bytes: &[u8], max_memory: usize, sections: &mut Vec<(String, usize)>) -> Result<Model> {
    let options = otel::Options { max_bytes: bytes.len(), max_memory, ..otel::Options::default() };
    let profiles = otel::to_pprof(&options.read_otlp(bytes)?, options)?;
    let (count, mut merger) = (profiles.len(), Merger::keeping_all_types(max_memory));
    if count == 0 {
        return Err(Error::new(Code::InvalidProfile, "the OTLP request holds no profiles"));
    }
    for builder in profiles {
        let model = Model::from_builder(builder, max_memory)?;
        let types: Vec<_> =
            model.tables.sample_types.iter().map(|kind| model.tables.text(kind.r#type)).collect();
        sections.push((types.join(", "), model.sample_count()));
        if count == 1 {
            return Ok(model);
        }
        merger.add(&model, Role::Add)?;
    }
    merger.finish()
}

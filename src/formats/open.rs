//! From the bytes of a file, whatever its name, to a model.

use super::{folded, otlp};
use crate::analysis::{Model, Problems};
use crate::container::{self, Compression, DEFAULT_MAX_BYTES, Lookalike};
use crate::memory::{self, DEFAULT_MAX_MEMORY};
use crate::v8::{Document, Sources, Verdicts};
use crate::{Code, Error, Result, maple};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Pprof,
    Otlp,
    Folded,
    CpuProfile,
    HeapProfile,
    Maple,
}

#[derive(Clone, Debug, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OpenOptions {
    /// Without it, the contents decide.
    pub format: Option<Format>,
    /// Whether a V8 profile is placed through the source maps on this machine.
    pub source_maps: bool,
    pub max_bytes: usize,
    pub max_memory: usize,
    pub verdicts: Option<Verdicts>,
}

impl Default for OpenOptions {
    fn default() -> Self {
        Self {
            format: None,
            source_maps: true,
            max_bytes: DEFAULT_MAX_BYTES,
            max_memory: DEFAULT_MAX_MEMORY,
            verdicts: None,
        }
    }
}

/// What a model was read from.
#[derive(Clone, Debug)]
pub struct Origin {
    pub format: Format,
    pub compression: Option<Compression>,
    /// The parts of a file that has several, each with its number of entries.
    pub sections: Vec<(String, usize)>,
}

#[derive(Debug)]
pub struct Opened {
    pub model: Model,
    pub origin: Origin,
}

impl Origin {
    fn new(format: Format) -> Self {
        Self { format, compression: None, sections: Vec::new() }
    }
}

/// A model that was worked out from others.
impl From<Model> for Opened {
    fn from(model: Model) -> Self {
        Self { model, origin: Origin::new(Format::Pprof) }
    }
}

/// The most that [`validate`] lists.
const MAX_PROBLEMS: usize = 100;

pub fn open(stored: &[u8], options: &OpenOptions) -> Result<Opened> {
    open_reporting(stored, options, &mut Problems::up_to(1))
}

/// Why [`open`] would fail. It is empty for a valid profile.
pub fn validate(stored: &[u8], options: &OpenOptions) -> Vec<Error> {
    let mut problems = Problems::up_to(MAX_PROBLEMS);
    let last = open_reporting(stored, options, &mut problems).err();
    problems.found.extend(last);
    problems.found
}

fn open_reporting(stored: &[u8], options: &OpenOptions, problems: &mut Problems) -> Result<Opened> {
    let bytes = container::unpack(stored, options.max_bytes)?;
    if bytes.is_empty() {
        return Err(Error::new(Code::Truncated, "the input is empty"));
    }
    let mut opened = match options.format {
        Some(format) => read(&bytes, format, options, problems)?,
        // pprof has no magic and may start like text, so the others get their turn only once it has failed.
        None => read(&bytes, Format::Pprof, options, problems).or_else(|error| {
            if matches!(error.code(), Code::TooLarge | Code::OutOfMemory) {
                return Err(error);
            }
            let Some(format) = recognise(&bytes).transpose() else { return Err(error) };
            problems.found.clear();
            read(&bytes, format?, options, problems)
        })?,
    };
    opened.origin.compression = Compression::detect(stored);
    Ok(opened)
}

/// The format of bytes that are not valid pprof. It fails for a known kind of file that cannot be read.
fn recognise(bytes: &[u8]) -> Result<Option<Format>> {
    use Lookalike::{ChromeTrace, CpuProfile, HeapProfile, HeapSnapshot, Html, Json, Maple};
    let refuse = |what| Err(Error::new(Code::WrongFormat, format!("cannot be read: this looks like {what}")));
    Ok(Some(match Lookalike::detect(bytes) {
        Some(Maple) => Format::Maple,
        // A stack may start with `[unknown]` or `<main>`.
        None | Some(Json | Html) if folded::is_folded(bytes) => Format::Folded,
        // The first kilobyte is only a hint. V8's parser tells the kinds of JSON apart, and names the others.
        Some(CpuProfile | HeapProfile | HeapSnapshot | ChromeTrace | Json) => Format::CpuProfile,
        Some(other) => return refuse(other.describe()),
        None if otlp::is_otlp(bytes) => Format::Otlp,
        None if folded::is_text(bytes) => {
            return refuse("text, but not like folded stacks (`outer;inner 42`)");
        }
        None => return Ok(None),
    }))
}

fn read(bytes: &[u8], format: Format, options: &OpenOptions, problems: &mut Problems) -> Result<Opened> {
    let OpenOptions { max_memory, source_maps, .. } = *options;
    let mut origin = Origin::new(format);
    let model = match format {
        Format::Pprof => Model::parse_reporting(bytes, max_memory, problems)?,
        Format::Otlp => otlp::read(bytes, max_memory, &mut origin.sections)?,
        Format::Folded => Model::from_builder(folded::read(bytes, max_memory)?, max_memory)?,
        Format::CpuProfile | Format::HeapProfile => {
            let document = match (options.format, Document::parse(bytes)?) {
                (Some(Format::CpuProfile), document) => Document::Cpu(document.into_cpu()?),
                (Some(_), document) => Document::Heap(document.into_heap()?),
                (None, document) => document,
            };
            origin.format =
                if let Document::Cpu(_) = document { Format::CpuProfile } else { Format::HeapProfile };
            Model::from_builder(
                document.to_pprof(&Sources {
                    source_maps,
                    verdicts: options.verdicts.clone(),
                    ..Sources::default()
                })?,
                max_memory,
            )?
        }
        Format::Maple => {
            let profile = maple::Profile::decode(memory::copy(bytes)?.into())?;
            origin
                .sections
                .extend(profile.summary().iter().map(|section| (section.name.into(), section.items)));
            Model::from_builder(profile.to_pprof()?, max_memory)?
        }
    };
    Ok(Opened { model, origin })
}

//! From any source, whatever its name, to a model.

use std::sync::Arc;

use bytes::Bytes;
use serde::Serialize;

use super::{FORMATS, Format, Look, OpenOptions, Reading, Source, pprof, v8};
use crate::container::{self, Compression};
use crate::profile::{Model, Problems};
use crate::{Code, Error, Result};

/// A part of a file that has several.
#[derive(Clone, Debug, Serialize)]
pub struct Section {
    pub name: String,
    pub entries: usize,
}

/// What a model was read from.
#[derive(Clone, Debug)]
pub struct Origin {
    pub format: &'static str,
    pub compression: Option<Compression>,
    pub sections: Vec<Section>,
    /// What was skipped or assumed.
    pub warnings: Vec<String>,
    /// The `service.name` of an OTLP file, if it has just one.
    pub service: Option<Bytes>,
}

impl Default for Origin {
    fn default() -> Self {
        Self {
            format: pprof::FORMAT.name,
            compression: None,
            sections: Vec::new(),
            warnings: Vec::new(),
            service: None,
        }
    }
}

/// A profile that has been read.
#[derive(Debug)]
pub struct Opened {
    pub model: Model,
    pub origin: Origin,
}

/// The most problems that [`validate`] lists.
const MAX_PROBLEMS: usize = 100;

pub fn open(source: &Source, options: &OpenOptions) -> Result<Arc<Opened>> {
    open_reporting(source, options, &mut Problems::up_to(1))
}

/// Why [`open`] would fail. It is empty for a valid profile.
pub fn validate(source: &Source, options: &OpenOptions) -> Result<Vec<Error>> {
    let mut problems = Problems::up_to(MAX_PROBLEMS);
    match open_reporting(source, options, &mut problems) {
        Err(error) if error.code() == Code::Undecided => return Err(error),
        outcome => problems.found.extend(outcome.err()),
    }
    Ok(problems.found)
}

/// [`open`], which goes on past faults while `problems` has room for them.
pub(super) fn open_reporting(
    source: &Source,
    options: &OpenOptions,
    problems: &mut Problems,
) -> Result<Arc<Opened>> {
    let limits = &options.limits;
    let mut reading = Reading { source, options, problems, origin: Origin::default() };
    let mut model = match source {
        Source::Opened(opened) if options.amendments.is_empty() => return Ok(opened.clone()),
        Source::Opened(opened) => {
            reading.origin = opened.origin.clone();
            opened.model.copy()?
        }
        Source::Built(batches, times) => batches.to_model(*times, limits.max_memory)?,
        Source::Inspected { .. } => v8::read_document(v8::Document::of(source, limits)?, &mut reading)?,
        Source::File { .. } | Source::Bytes(_) => {
            let stored = source.stored(limits)?;
            reading.origin.compression = Compression::detect(&stored);
            read(&container::unpack(stored, limits.max_bytes)?, &mut reading)?
        }
    };
    let is_mapped = matches!(source, Source::Opened(_)) || v8::applies_maps(reading.origin.format);
    if !is_mapped {
        reading.origin.warnings.extend(v8::relocate(&mut model, &options.v8, limits)?);
    }
    if let Some(time) = source.modified() {
        model = model.saved_at(time)?;
    }
    Ok(Arc::new(Opened { model: options.amendments.apply(model)?, origin: reading.origin }))
}

/// Reads unpacked bytes as the format that the options name, or else as the one that they look like.
fn read(bytes: &[u8], reading: &mut Reading) -> Result<Model> {
    if bytes.is_empty() {
        return Err(Error::new(Code::Truncated, "the input is empty"));
    }
    let read_as = |format: &Format, reading: &mut Reading| {
        reading.origin.format = format.name;
        (format.read)(bytes, reading)
    };
    let named = reading.options.format.as_deref();
    if let Some(format) = FORMATS.iter().find(|format| named == Some(format.name)) {
        return read_as(format, reading);
    }
    // pprof has no magic and may start like text, so the others get their turn only once it has failed.
    let pprof_error = match read_as(&pprof::FORMAT, reading) {
        Err(error) if !matches!(error.code(), Code::TooLarge | Code::OutOfMemory) => error,
        outcome => return outcome,
    };
    let pprof_problems = std::mem::take(&mut reading.problems.found);
    let look = Look::at(bytes)?;
    if let Some(format) = FORMATS.iter().find(|format| (format.recognise)(&look)) {
        drop(look);
        return read_as(format, reading);
    }
    if let Some(refusal) = look.refusal() {
        return Err(refusal);
    }
    // It looks like nothing else, so it is taken for damaged pprof.
    reading.problems.found = pprof_problems;
    Err(pprof_error)
}

//! From the bytes of a file, whatever its name, to a model.

use crate::analysis::{DEFAULT_MAX_MEMORY, Model, Problems};
use crate::container::{self, Compression, DEFAULT_MAX_BYTES, Lookalike};
use crate::{Code, Error, Result};

use super::folded;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Pprof,
    Folded,
}

#[derive(Clone, Copy, Debug, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OpenOptions {
    /// Without it, the contents decide.
    pub format: Option<Format>,
    pub max_bytes: usize,
    pub max_memory: usize,
}

impl Default for OpenOptions {
    fn default() -> Self {
        Self { format: None, max_bytes: DEFAULT_MAX_BYTES, max_memory: DEFAULT_MAX_MEMORY }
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

impl Opened {
    fn new(model: Model, format: Format) -> Self {
        Self { model, origin: Origin { format, compression: None, sections: Vec::new() } }
    }
}

/// A model that was worked out from others.
impl From<Model> for Opened {
    fn from(model: Model) -> Self {
        Self::new(model, Format::Pprof)
    }
}

/// The most that [`validate`] lists.
const MAX_PROBLEMS: usize = 100;

pub fn open(stored: &[u8], options: OpenOptions) -> Result<Opened> {
    open_reporting(stored, options, &mut Problems::up_to(1))
}

/// Why [`open`] would fail. It is empty for a valid profile.
pub fn validate(stored: &[u8], options: OpenOptions) -> Vec<Error> {
    let mut problems = Problems::up_to(MAX_PROBLEMS);
    let last = open_reporting(stored, options, &mut problems).err();
    problems.found.extend(last);
    problems.found
}

fn open_reporting(stored: &[u8], options: OpenOptions, problems: &mut Problems) -> Result<Opened> {
    let bytes = container::unpack(stored, options.max_bytes)?;
    if bytes.is_empty() {
        return Err(Error::new(Code::Truncated, "the input is empty"));
    }
    let mut opened = match options.format {
        Some(format) => read(&bytes, format, options, problems)?,
        // pprof has no magic and may start like text, so the others get their turn only once it has failed.
        None => read(&bytes, Format::Pprof, options, problems).or_else(|error| {
            let Some(format) = recognise(&bytes).transpose() else { return Err(error) };
            problems.found.clear();
            read(&bytes, format?, options, problems)
        })?,
    };
    opened.origin.compression = Compression::detect(stored);
    Ok(opened)
}

/// The format of bytes that are not valid pprof. It fails for a known kind of file that is not a profile.
fn recognise(bytes: &[u8]) -> Result<Option<Format>> {
    match Lookalike::detect(bytes) {
        // A stack may start with `[unknown]` or `<main>`.
        None | Some(Lookalike::Json | Lookalike::Html) if folded::is_folded(bytes) => {
            Ok(Some(Format::Folded))
        }
        Some(other) => Err(Error::new(
            Code::WrongFormat,
            format!("cannot be read: this looks like {}", other.describe()),
        )),
        None => Ok(None),
    }
}

fn read(bytes: &[u8], format: Format, options: OpenOptions, problems: &mut Problems) -> Result<Opened> {
    let OpenOptions { max_memory, .. } = options;
    let model = match format {
        Format::Pprof => Model::parse_reporting(bytes, max_memory, problems)?,
        Format::Folded => Model::parse(&folded::to_pprof(bytes, max_memory)?, max_memory)?,
    };
    Ok(Opened::new(model, format))
}

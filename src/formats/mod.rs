//! One module a format. Each recognises its own files and reads them into the model, and some write it.

pub mod folded;
mod json;
pub mod maple;
mod open;
mod options;
pub mod otlp;
pub mod pprof;
mod source;
pub mod v8;

pub use open::{Opened, Origin, Section, open, validate};
pub use options::Options;
pub use source::Source;

use crate::Result;
use crate::profile::{Model, Problems};

pub struct Format {
    pub name: &'static str,
    /// Asked only of bytes that are not valid pprof.
    recognise: fn(&[u8]) -> bool,
    read: fn(&[u8], &mut Reading) -> Result<Model>,
}

/// In the order in which they are asked.
pub const FORMATS: &[Format] =
    &[pprof::FORMAT, maple::FORMAT, folded::FORMAT, v8::CPU, v8::HEAP, otlp::FORMAT];

/// What a format's reader is told, and what it tells beside the model.
struct Reading<'a> {
    options: &'a Options,
    problems: &'a mut Problems,
    origin: Origin,
}

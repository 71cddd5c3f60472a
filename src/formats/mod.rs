//! One module a format. Each recognises its own files and reads them into the model, and some write it.

pub mod folded;
mod json;
mod lines;
mod look;
pub mod maple;
mod open;
mod options;
pub mod otlp;
mod perf;
pub mod pprof;
mod source;
mod speedscope;
pub mod v8;

pub use open::{Opened, Origin, Section, open, validate};
pub use options::Options;
pub use source::Source;

use self::look::Look;
use crate::Result;
use crate::profile::{Model, Problems};

pub struct Format {
    pub name: &'static str,
    /// If it is JSON, the outermost members that tell it from other JSON.
    keys: &'static [&'static str],
    /// Asked only of bytes that are not valid pprof.
    recognise: fn(&Look) -> bool,
    read: fn(&[u8], &mut Reading) -> Result<Model>,
}

/// In the order in which they are asked.
pub const FORMATS: &[Format] = &[
    pprof::FORMAT,
    maple::FORMAT,
    v8::CPU,
    v8::HEAP,
    v8::TRACE,
    v8::LOG,
    speedscope::FORMAT,
    otlp::FORMAT,
    perf::FORMAT,
    folded::FORMAT,
];

/// What a format's reader is told, and what it tells beside the model.
struct Reading<'a> {
    source: &'a Source<'a>,
    options: &'a Options,
    problems: &'a mut Problems,
    origin: Origin,
}

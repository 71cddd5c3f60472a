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
mod write;

pub use open::{Opened, Origin, Section, open, validate};
pub use options::{Amendments, Limits, OpenOptions, Verdicts};
pub use source::Source;
pub use write::{Writer, write, writers};

use self::look::Look;
use crate::Result;
use crate::profile::{Model, Problems};

/// A kind of file: how it is recognised, read and written.
pub struct Format {
    pub name: &'static str,
    /// The names of the outermost members that tell it from other JSON. Empty if it is not JSON.
    keys: &'static [&'static str],
    /// Whether the bytes look like this format. pprof is tried first.
    recognise: fn(&Look) -> bool,
    read: fn(&[u8], &mut Reading) -> Result<Model>,
    writers: &'static [Writer],
}

/// Every format. A file is read as the first one that recognises it.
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

/// One reading of a file: what a format's reader is given, and where it notes what it finds beside the model.
struct Reading<'a> {
    source: &'a Source<'a>,
    options: &'a OpenOptions,
    problems: &'a mut Problems,
    origin: Origin,
}

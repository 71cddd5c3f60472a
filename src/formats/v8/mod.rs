//! V8's `.cpuprofile`, `.heapprofile`, traces and logs, the places of their functions, and measurements of energy.
//!
//! Bun, Deno and Hermes write files of the same layouts. Every parser takes unpacked bytes, in any text encoding.

mod accountable;
mod code_name;
mod cost;
mod energy;
mod from_model;
mod locate;
mod options;
mod profile;
mod read;
mod request;
mod threads;
mod to_model;
mod tree;
mod unmapped_ticks;

pub use accountable::{AccountRequest, Accountable};
pub(super) use code_name::{Script, split_code_name};
pub use cost::{Cost, Costs, Energy};
pub use energy::{Metrics, Span, spread};
pub(super) use locate::relocate;
pub use locate::{
    Class, CompiledScript, CompiledScripts, Excerpt, ExcerptRequest, KeptMaps, Package, Place, Places,
    excerpts,
};
pub(crate) use locate::{path_of_url, resolve_url};
pub use options::{Alignment, ReadOptions};
pub use profile::{CpuProfile, Document, Frame, Frames, HeapProfile, Tick};
pub use request::{CpuAnalysis, CpuConversion, CpuInput, HeapConversion, SpreadRequest};
pub use threads::Thread;
pub(crate) use to_model::add_locations;
pub(super) use to_model::anonymous;
pub use tree::Tree;

use super::{Format, Look, Reading, Section};
use crate::Result;
use crate::profile::Model;

// The frames that V8 invents. Every format here uses these names for the same states.
pub(crate) const ROOT: &str = "(root)";
pub(crate) const IDLE: &str = "(idle)";
pub(crate) const PROGRAM: &str = "(program)";
const GARBAGE_COLLECTOR: &str = "(garbage collector)";

const KEYS: &[&str] = &["nodes", "head", "profile"];
const TRACE_KEYS: &[&str] = &["traceEvents"];
const LOG_KEYS: &[&str] = &["code"];

/// The `.cpuprofile`. V8's other formats share its reader, whose parser tells them apart.
pub(super) const CPU: Format = Format {
    name: "cpuprofile",
    keys: KEYS,
    recognise: |look| {
        look.has_key(KEYS)
            && ["\"functionName\"", "\"callFrame\"", "\"startTime\""]
                .iter()
                .any(|key| look.text.contains(key))
    },
    read: |bytes, reading| read_document(Document::parse(bytes, reading.options.limits.max_memory)?, reading),
    writers: &[],
};

/// The `.heapprofile`. [`CPU`] recognises it too.
pub(super) const HEAP: Format = Format { name: "heapprofile", keys: &[], recognise: |_| false, ..CPU };

/// A trace of Chrome or Node.js.
pub(super) const TRACE: Format = Format {
    name: "trace",
    keys: TRACE_KEYS,
    recognise: |look @ Look { text, .. }| look.has_key(TRACE_KEYS) || read::is_list_of_events(text),
    ..CPU
};

/// The log of `--prof`, after `--prof-process --preprocess`.
pub(super) const LOG: Format = Format {
    name: "v8log",
    keys: LOG_KEYS,
    recognise: |look| {
        let is_cut_short = || look.text.contains("\"SHARED_LIB\"");
        look.has_key(LOG_KEYS)
            && (look.text.contains("\"ticks\"") && look.text.contains("\"functions\"") || is_cut_short())
    },
    ..CPU
};

/// Whether the reader of this format applies source maps itself.
pub(super) fn applies_maps(format: &str) -> bool {
    [CPU.name, HEAP.name, TRACE.name, LOG.name].contains(&format)
}

pub(super) fn read_document(
    document: Document,
    Reading { source, options, origin, .. }: &mut Reading,
) -> Result<Model> {
    let document = document.read_from(source);
    let lines = options.amendments.lines;
    let is_heap = matches!(document, Document::Heap(_));
    let model = if options.format.as_ref().map_or(is_heap, |format| format == HEAP.name) {
        origin.format = HEAP.name;
        document.into_heap()?.to_model(&options.v8, &options.limits, lines)?
    } else {
        let profile = document.into_cpu()?;
        let section = |thread: &Thread| Some(Section { name: thread.name.clone()?, entries: thread.count });
        origin.sections = profile.threads.iter().filter_map(section).collect();
        origin.format = profile.format;
        profile.to_model(None, &options.v8, &options.limits, lines)?
    };
    let worth_telling = model.warnings.iter().filter(|warning| warning.is_worth_telling());
    origin.warnings = worth_telling.map(ToString::to_string).collect();
    Ok(model)
}

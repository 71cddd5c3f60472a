//! V8's `.cpuprofile` and `.heapprofile`, the places of their functions, and measurements of energy.
//!
//! Every parser takes unpacked bytes, in any text encoding.

mod cost;
mod energy;
mod locate;
mod profile;
mod read;
mod to_model;
mod tree;

pub use cost::{Cost, Costs, Energy};
pub use energy::{Metrics, spread};
pub use locate::{Class, Package, Place, Places, Warning};
pub use profile::{CpuProfile, Document, Frame, Frames, HeapProfile, Tick};
pub use tree::Tree;

use super::{Format, Reading};
use crate::Result;
use crate::container::ascii_head;
use crate::profile::Model;

/// The parser tells the kinds of JSON apart, and names the others.
pub(super) const CPU: Format = Format {
    name: "cpuprofile",
    recognise: |bytes| ascii_head(bytes).is_some_and(|head| head.trim_start().starts_with(['{', '['])),
    read: |bytes, reading| read_document(Document::parse(bytes)?, reading),
};

pub(super) const HEAP: Format = Format { name: "heapprofile", ..CPU };

pub(super) fn read_document(
    document: Document,
    Reading { options, origin, .. }: &mut Reading,
) -> Result<Model> {
    let found = if let Document::Cpu(_) = document { CPU.name } else { HEAP.name };
    origin.format = if options.format.as_deref().unwrap_or(found) == CPU.name { CPU.name } else { HEAP.name };
    match origin.format == CPU.name {
        true => document.into_cpu()?.to_model(None, options),
        false => document.into_heap()?.to_model(options),
    }
}

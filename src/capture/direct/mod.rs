//! The direct engine, which calls V8's profilers and copies their trees.

mod heap;
mod v8_api;

use std::ffi::CStr;

pub use heap::{HeapLedger, copy_allocations};
pub use v8_api::{
    Alarm, CollectionCallback, CollectionWatch, CpuProfiler, InterruptCallback, Isolate, JsString, ProfileId,
};
use v8_api::{CpuNode, CpuProfile};

use super::{CallTree, Piece, Sample};
use crate::formats::v8::Tick;
use crate::memory::{self, HashMap};
use crate::{Code, Error, Result};

/// The host's way to make and read V8's strings. Theirs are the calls that change most between versions of V8.
pub trait Strings {
    fn make(&self, text: &str) -> Result<JsString<'_>>;
    fn read(&self, text: JsString) -> Result<String>;
}

/// Copies a profile. With `lines`, the copy has the ticks of each node too.
pub fn copy_piece(profile: &CpuProfile, lines: bool) -> Result<Piece> {
    let mut copier = FrameCopier { tree: CallTree::new()?, known: HashMap::default() };
    let mut ticks = Vec::new();
    // The position of each node, by V8's id for it.
    let mut positions = HashMap::default();
    let mut pending = vec![(profile.root(), CallTree::ROOT)];
    while let Some((node, position)) = pending.pop() {
        positions.insert(node.id(), position);
        if lines {
            ticks.extend(node.line_ticks().map(|(line, count)| Tick { node: position, line, count }));
        }
        for child in node.children() {
            let frame = copier.frame_of(child)?;
            memory::push(&mut pending, (child, copier.tree.child(position, frame)?))?;
        }
    }

    let mut samples = memory::with_capacity(profile.samples().len())?;
    for (node, time) in profile.samples() {
        let unknown = || Error::new(Code::Internal, "V8 gave a sample outside its tree");
        samples.push(Sample { node: *positions.get(&node.id()).ok_or_else(unknown)?, time });
    }
    Ok(Piece { tree: copier.tree, samples, ticks, start_time: profile.start_time() })
}

/// Copies each function once, however many nodes it has.
struct FrameCopier {
    tree: CallTree,
    /// V8 stores a text once, so its address stands for it.
    known: HashMap<(usize, usize, (u32, u32)), u32>,
}

impl FrameCopier {
    fn frame_of(&mut self, node: CpuNode) -> Result<u32> {
        let (name, url, start) = (node.name(), node.url(), node.start());
        let address = |text: &CStr| text.as_ptr().addr();
        let key = (address(name), address(url), start);
        if let Some(&frame) = self.known.get(&key) {
            return Ok(frame);
        }
        let frame =
            self.tree.frame(&name.to_string_lossy(), &url.to_string_lossy(), node.has_script(), start)?;
        self.known.insert(key, frame);
        Ok(frame)
    }
}

//! The direct engine, which calls V8's profilers and copies their trees.

mod v8_api;

use std::ffi::CStr;

use v8_api::{CpuNode, CpuProfile, HeapNode};
pub use v8_api::{CpuProfiler, Isolate, JsString, ProfileId};

use super::piece::Allocated;
use super::{Allocations, CallTree, Piece, Sample};
use crate::formats::v8::Tick;
use crate::memory::{self, HashMap};
use crate::{Code, Error, Result};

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

/// Copies the sampled allocations. `None` if the heap is not being sampled. `text_of` reads one of V8's strings.
pub fn copy_allocations(
    isolate: Isolate,
    text_of: impl Fn(JsString) -> Result<String>,
) -> Result<Option<Allocations>> {
    let Some(profile) = isolate.heap_profile() else { return Ok(None) };
    let mut tree = CallTree::new()?;
    let mut list = Vec::new();
    // Reading a string costs more than the rest, so a function of a script is read once.
    let mut known = HashMap::default();
    let mut frame_of = |tree: &mut CallTree, node: HeapNode| -> Result<u32> {
        if let Some(&frame) = node.identity().and_then(|identity| known.get(&identity)) {
            return Ok(frame);
        }
        let has_script = node.identity().is_some();
        let frame = tree.frame(&text_of(node.name())?, &text_of(node.url())?, has_script, node.start())?;
        known.extend(node.identity().map(|identity| (identity, frame)));
        Ok(frame)
    };
    let mut pending = vec![(profile.root(), CallTree::ROOT)];
    while let Some((node, position)) = pending.pop() {
        for (size, count) in node.allocations() {
            memory::push(
                &mut list,
                Allocated { node: position, objects: count, bytes: size.saturating_mul(count) },
            )?;
        }
        for child in node.children() {
            let frame = frame_of(&mut tree, child)?;
            memory::push(&mut pending, (child, tree.child(position, frame)?))?;
        }
    }
    Ok(Some(Allocations { tree, list, has_objects: true }))
}

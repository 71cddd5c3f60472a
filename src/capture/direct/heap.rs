//! Copies what V8's heap sampler has seen.

use super::v8_api::{HeapNode, HeapProfile};
use super::{Isolate, Strings};
use crate::capture::{Allocated, Allocations, CallTree};
use crate::memory::{self, HashMap};
use crate::{Code, Error, Result};

/// Copies the sampled allocations. `None` if the heap is not being sampled.
pub fn copy_allocations(isolate: Isolate, strings: &dyn Strings) -> Result<Option<Allocations>> {
    let Some(profile) = isolate.heap_profile() else { return Ok(None) };
    let mut copier = TreeCopier::new()?;
    let mut list = Vec::new();
    copier.copy(&profile, strings, |node, position| {
        node.allocations().try_for_each(|(size, objects)| {
            memory::push(
                &mut list,
                Allocated { node: position, objects, bytes: size.saturating_mul(objects) },
            )
        })
    })?;
    Ok(Some(Allocations { tree: copier.tree, list, has_objects: true }))
}

struct TreeCopier {
    tree: CallTree,
    /// Reading a string costs more than the rest, so a function of a script is read once.
    known: HashMap<(i32, i32), u32>,
}

impl TreeCopier {
    fn new() -> Result<Self> {
        Ok(Self { tree: CallTree::new()?, known: HashMap::default() })
    }

    /// Adds a profile's stacks to the tree. `visit` gets each node, and its position there.
    fn copy(
        &mut self,
        profile: &HeapProfile,
        strings: &dyn Strings,
        mut visit: impl FnMut(HeapNode, u32) -> Result,
    ) -> Result {
        let mut pending = vec![(profile.root(), CallTree::ROOT)];
        while let Some((node, position)) = pending.pop() {
            visit(node, position)?;
            for child in node.children() {
                let frame = self.frame_of(child, strings)?;
                memory::push(&mut pending, (child, self.tree.child(position, frame)?))?;
            }
        }
        Ok(())
    }

    fn frame_of(&mut self, node: HeapNode, strings: &dyn Strings) -> Result<u32> {
        if let Some(&frame) = node.identity().and_then(|identity| self.known.get(&identity)) {
            return Ok(frame);
        }
        let (name, url) = (strings.read(node.name())?, strings.read(node.url())?);
        let frame = self.tree.frame(&name, &url, node.identity().is_some(), node.start())?;
        self.known.extend(node.identity().map(|identity| (identity, frame)));
        Ok(frame)
    }
}

/// Counts both what is alive and all that was ever allocated, of which V8's one sampler gives only either.
///
/// The sampler forgets an object when it is collected. So the ledger must be updated before each collection.
pub struct HeapLedger {
    copier: TreeCopier,
    /// The mean number of bytes between two samples.
    interval: f64,
    latest_serial: u64,
    /// For each node of the tree, the bytes that had not been collected at the latest update.
    pub uncollected: Vec<i64>,
    /// For each node of the tree, the bytes that it has allocated.
    pub allocated: Vec<i64>,
}

impl HeapLedger {
    pub fn new(interval: u32) -> Result<Self> {
        let (copier, interval) = (TreeCopier::new()?, interval.into());
        Ok(Self { copier, interval, latest_serial: 0, uncollected: Vec::new(), allocated: Vec::new() })
    }

    pub fn tree(&self) -> &CallTree {
        &self.copier.tree
    }

    pub fn update(&mut self, isolate: Isolate, strings: &dyn Strings) -> Result {
        let stopped = || Error::new(Code::Closed, "the program has stopped V8's heap sampler");
        let profile = isolate.heap_profile().ok_or_else(stopped)?;
        let mut positions = HashMap::default();
        self.copier.copy(&profile, strings, |node, position| {
            positions.insert(node.id(), position as usize);
            Ok(())
        })?;

        let node_count = self.copier.tree.nodes.len();
        self.uncollected = memory::filled(0, node_count)?;
        self.allocated.resize(node_count, 0);
        let counted_serial = self.latest_serial;
        for sample in profile.samples() {
            // Making the profile allocates, and V8 may have sampled that after it had made the tree.
            let Some(&position) = positions.get(&sample.node_id) else { continue };
            let bytes = self.bytes_behind(sample.size as f64);
            self.uncollected[position] += bytes;
            if sample.serial > counted_serial {
                self.allocated[position] += bytes;
                self.latest_serial = self.latest_serial.max(sample.serial);
            }
        }
        Ok(())
    }

    /// The bytes that one sampled object stands for: its size, divided by its chance of being sampled.
    fn bytes_behind(&self, size: f64) -> i64 {
        (size / -(-size / self.interval).exp_m1()).round() as i64
    }
}

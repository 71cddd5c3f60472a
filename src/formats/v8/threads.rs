//! Several threads as one profile.

use std::ops::Range;

use super::{CpuProfile, Frame, Frames, Tick, Tree};
use crate::formats::json::MAX_SAFE;
use crate::memory::{self, intern, intern_text};
use crate::profile::Moments;
use crate::{Code, Error, Result};

/// Times are in microseconds.
#[derive(Clone, Debug)]
pub struct Thread {
    /// Its `thread` label.
    pub name: Option<String>,
    /// Its part of the tree. The first is its root.
    pub nodes: Range<usize>,
    pub start_time: i64,
    /// The leaf of each sample within `nodes`, when it begins, and its duration.
    pub moments: Moments,
    pub count: usize,
    /// When the last sample ends, after `start_time`.
    pub length: i64,
}

impl CpuProfile {
    /// Their trees are put under one new root. There must be at least one.
    pub fn join(mut parts: Vec<Self>) -> Result<Self> {
        if parts.len() == 1 {
            return Ok(parts.remove(0));
        }
        let mut frames = Frames::default();
        let [name, url, script_id] = ["(root)", "", "0"].map(|text| intern_text(&mut frames.strings, text));
        intern(
            &mut frames.list,
            Frame { name: name?, url: url?, script_id: script_id?, line: 0, column: 0 },
        )?;
        let size: usize = parts.iter().map(|part| part.tree.len()).sum();
        let (mut ids, mut node_frames, mut edges) = (vec![0], vec![0], memory::with_capacity(size)?);
        memory::reserve(&mut ids, size).and_then(|()| memory::reserve(&mut node_frames, size))?;
        let (mut ticks, mut threads, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
        let (mut start_time, mut end_time) = (i64::MAX, i64::MIN);
        for part in parts {
            let (first, positions) = (ids.len(), frames.absorb(&part.frames)?);
            ids.extend(&part.tree.ids);
            node_frames.extend(part.tree.frames.iter().map(|&frame| positions[frame as usize]));
            let parent = |node| part.tree.parent(node).map_or(0, |parent| first + parent) as u32;
            edges.extend(part.tree.order().map(|node| (parent(node), (first + node) as u32)));
            memory::reserve(&mut ticks, part.ticks.len())?;
            ticks.extend(part.ticks.iter().map(|&tick| Tick { node: first as u32 + tick.node, ..tick }));
            let moved = |thread: Thread| Thread {
                nodes: first + thread.nodes.start..first + thread.nodes.end,
                ..thread
            };
            threads.extend(part.threads.into_iter().map(moved));
            warnings.extend(part.warnings);
            (start_time, end_time) = (start_time.min(part.start_time), end_time.max(part.end_time));
        }
        let tree = Tree::new(ids, node_frames, &edges)?;
        let joined = Self { frames, tree, ticks, start_time, end_time, threads, warnings };
        let sum = joined.threads.iter().map(|thread| thread.length).fold(0, i64::saturating_add);
        if sum.max(joined.length()) > MAX_SAFE { Err(too_long()) } else { Ok(joined) }
    }

    /// When the last sample ends, after `start_time`.
    pub fn length(&self) -> i64 {
        self.threads
            .iter()
            .map(|thread| thread.start_time - self.start_time + thread.length)
            .max()
            .unwrap_or(0)
    }
}

pub(super) fn too_long() -> Error {
    Error::new(Code::Overflow, "the profile lasts longer than 2^53 microseconds")
}

impl Frames {
    /// Returns the position that each of the other's frames gets.
    fn absorb(&mut self, other: &Self) -> Result<Vec<u32>> {
        let texts = other
            .strings
            .iter()
            .map(|text| intern_text(&mut self.strings, text))
            .collect::<Result<Vec<_>>>()?;
        let moved = |&frame: &Frame| {
            let [name, url, script_id] =
                [frame.name, frame.url, frame.script_id].map(|text| texts[text as usize]);
            intern(&mut self.list, Frame { name, url, script_id, ..frame })
        };
        other.list.iter().map(moved).collect()
    }
}

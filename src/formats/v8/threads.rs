//! Several threads as one profile.

use std::ops::Range;

use super::{CpuProfile, Frame, Frames, ROOT, Tick, Tree};
use crate::formats::json::MAX_SAFE;
use crate::memory::{self, intern, intern_text};
use crate::profile::{Moment, MomentPacker, Moments};
use crate::{Code, Error, Result};

/// The samples of one thread. Times are in microseconds.
#[derive(Clone, Debug)]
pub struct Thread {
    /// Its `thread` label.
    pub name: Option<String>,
    /// Its part of the tree. The first is its root.
    pub nodes: Range<usize>,
    pub start_time: i64,
    /// The leaf of each sample within `nodes`, when it begins, and its duration.
    pub moments: Moments,
    /// The waits in which the profiler took no samples. They have time, and no hits.
    pub gaps: Moments,
    /// The number of `moments`.
    pub count: usize,
    /// When the last sample ends, after `start_time`.
    pub length: i64,
}

impl Thread {
    /// Leaves out what happened before `time`, and returns the number of samples that went with it.
    pub(super) fn begin_at(&mut self, time: i64) -> Result<usize> {
        let cut = (time - self.start_time).clamp(0, self.length);
        let rest_of = |moments: &Moments| {
            let mut log = MomentPacker::default();
            for moment in moments.iter().filter(|moment| self.start_time + moment.at + moment.amount > time) {
                let start = moment.at.max(cut);
                let end = moment.at + moment.amount;
                log.push(Moment { at: start - cut, amount: end - start, ..moment })?;
            }
            log.finish()
        };
        (self.moments, self.gaps) = (rest_of(&self.moments)?, rest_of(&self.gaps)?);
        self.start_time += cut;
        self.length -= cut;
        let before = self.count;
        self.count = self.moments.iter().count();
        Ok(before - self.count)
    }
}

impl CpuProfile {
    /// Joins profiles by putting their trees under one new root. There must be at least one.
    pub fn join(mut parts: Vec<Self>) -> Result<Self> {
        if parts.len() == 1 {
            return Ok(parts.remove(0));
        }
        let mut frames = Frames::default();
        frames.add_runtime(ROOT)?;
        let format = parts[0].format;
        let is_dated = parts.iter().all(|part| part.is_dated);
        let size: usize = parts.iter().map(|part| part.tree.len()).sum();
        // The new root is node 0, and has frame 0.
        let mut ids = vec![0];
        let mut node_frames = vec![0];
        let mut edges = memory::with_capacity(size)?;
        memory::reserve(&mut ids, size)?;
        memory::reserve(&mut node_frames, size)?;
        let mut ticks = Vec::new();
        let mut threads = Vec::new();
        let mut warnings = Vec::new();
        let mut files = Vec::new();
        let (mut start_time, mut end_time) = (i64::MAX, i64::MIN);
        for part in parts {
            // The position that the part's first node gets. All its nodes move up by as much.
            let first = ids.len();
            let frame_positions = frames.absorb(&part.frames)?;
            ids.extend(&part.tree.ids);
            node_frames.extend(part.tree.frames.iter().map(|&frame| frame_positions[frame as usize]));
            let parent = |node| part.tree.parent(node).map_or(0, |parent| first + parent) as u32;
            edges.extend(part.tree.order().map(|node| (parent(node), (first + node) as u32)));
            memory::reserve(&mut ticks, part.ticks.len())?;
            ticks.extend(part.ticks.iter().map(|&tick| Tick { node: first as u32 + tick.node, ..tick }));
            let moved = |thread: Thread| Thread {
                nodes: first + thread.nodes.start..first + thread.nodes.end,
                ..thread
            };
            threads.extend(part.threads.into_iter().map(moved));
            files.extend(part.files);
            warnings.extend(part.warnings);
            start_time = start_time.min(part.start_time);
            end_time = end_time.max(part.end_time);
        }
        let tree = Tree::new(ids, node_frames, &edges)?;
        let joined =
            Self { format, frames, tree, ticks, start_time, end_time, is_dated, threads, files, warnings };
        let summed_length = joined.threads.iter().map(|thread| thread.length).fold(0, i64::saturating_add);
        if summed_length.max(joined.length()) > MAX_SAFE { Err(too_long()) } else { Ok(joined) }
    }

    /// When the last sample ends, after `start_time`.
    pub fn length(&self) -> i64 {
        let end = |thread: &Thread| thread.start_time - self.start_time + thread.length;
        self.threads.iter().map(end).max().unwrap_or(0)
    }
}

pub(super) fn too_long() -> Error {
    Error::new(Code::Overflow, "the profile lasts longer than 2^53 microseconds")
}

impl Frames {
    /// Adds the other's frames, and returns the position that each gets.
    pub(crate) fn absorb(&mut self, other: &Self) -> Result<Vec<u32>> {
        let texts = other.strings.iter().map(|text| intern_text(&mut self.strings, text));
        let texts = texts.collect::<Result<Vec<_>>>()?;
        let moved = |&frame: &Frame| {
            let [name, url, script_id] =
                [frame.name, frame.url, frame.script_id].map(|text| texts[text as usize]);
            intern(&mut self.list, Frame { name, url, script_id, ..frame })
        };
        other.list.iter().map(moved).collect()
    }
}

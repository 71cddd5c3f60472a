//! What an engine hands over: a stretch of samples, or the heap's sampled allocations.

use serde::Deserialize;
use ts_rs::TS;

use super::CallTree;
use crate::Result;
use crate::formats::v8::{CpuProfile, HeapProfile, Tick};
use crate::memory;

/// One look at the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sample {
    pub node: u32,
    /// When it was taken, in microseconds.
    pub time: i64,
}

/// One of V8's CPU profiles. Times are on V8's clock.
#[derive(Clone, Debug)]
pub struct Piece {
    pub tree: CallTree,
    pub samples: Vec<Sample>,
    /// Empty unless lines were asked for.
    pub ticks: Vec<Tick>,
    pub start_time: i64,
}

/// The part of a piece that counts, in microseconds on the host's clock.
///
/// Pieces overlap, so that V8 never stops sampling. Each counts from the end of the call that started it to the end
/// of the call that started the next. V8 adds a sample of the profiler's own stack in such a call, which must not count.
#[derive(Clone, Copy, Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Window {
    /// When the call that started this piece began.
    pub starting: i64,
    /// When that call returned.
    pub from: i64,
    /// When the call that started the next piece began.
    pub ending: i64,
    /// When that call returned.
    pub until: i64,
}

impl Piece {
    /// The piece for a profile of the inspector.
    pub fn of(profile: &CpuProfile) -> Result<Self> {
        let mut tree = CallTree::new()?;
        let nodes = tree.absorb_parsed(&profile.frames, &profile.tree)?;
        let mut samples = Vec::new();
        for moment in profile.threads.iter().flat_map(|thread| thread.moments.iter()) {
            let sample = Sample { node: nodes[moment.node as usize], time: profile.start_time + moment.at };
            memory::push(&mut samples, sample)?;
        }
        let ticks = profile.ticks.iter().map(|&tick| Tick { node: nodes[tick.node as usize], ..tick });
        Ok(Self { tree, samples, ticks: memory::collect(ticks)?, start_time: profile.start_time })
    }

    /// The samples that count, in order. `interval` is the time between two, in microseconds.
    pub fn samples_in(&self, window: Window, interval: i64) -> impl Iterator<Item = Counted> {
        // The clocks are the same on Linux. Elsewhere V8's start is known only to lie within the call that started it.
        let skew = self.start_time - self.start_time.max(window.starting).min(window.from);
        let idle = self.tree.idle_node();
        // When the next sample is due, and the earliest time at which one counts.
        let mut due = window.from + interval / 2;
        let mut earliest = window.from;
        self.samples.iter().filter_map(move |&Sample { node, time }| {
            let taken = time - skew;
            if taken < earliest || taken >= window.ending {
                return None;
            }
            if Some(node) == idle {
                // Where the loop's waits block V8's signal, all the samples that were due come as one at the end.
                let start = taken.min(due);
                (due, earliest) = (taken + interval / 2, taken);
                return Some(Counted { node, taken, start, count: 1 + (taken - start) / interval });
            }
            // V8 also takes a sample whenever it discards optimised code. That one must not be given a whole interval.
            (due, earliest) = (taken + interval, taken + interval * 3 / 4);
            Some(Counted { node, taken, start: taken, count: 1 })
        })
    }
}

/// A sample that counts. Its times are in microseconds on the host's clock.
#[derive(Clone, Copy, Debug)]
pub struct Counted {
    pub node: u32,
    pub taken: i64,
    /// When the time that it stands for begins. That lasts until the next one's start.
    pub start: i64,
    /// How many of the sampler's ticks it stands for.
    pub count: i64,
}

/// What one node of the tree has allocated itself. V8 has scaled both up from its samples.
#[derive(Clone, Copy, Debug)]
pub struct Allocated {
    pub node: u32,
    pub objects: i64,
    pub bytes: i64,
}

/// One of V8's sampled heap profiles.
#[derive(Clone, Debug)]
pub struct Allocations {
    pub tree: CallTree,
    pub list: Vec<Allocated>,
    /// Whether `objects` is known. The inspector does not tell it.
    pub has_objects: bool,
}

impl Allocations {
    /// The allocations in a profile of the inspector.
    pub fn of(profile: &HeapProfile) -> Result<Self> {
        let mut tree = CallTree::new()?;
        let nodes = tree.absorb_parsed(&profile.frames, &profile.tree)?;
        let list =
            nodes.iter().zip(&profile.sizes).map(|(&node, &bytes)| Allocated { node, objects: 0, bytes });
        Ok(Self { tree, list: memory::collect(list)?, has_objects: false })
    }
}

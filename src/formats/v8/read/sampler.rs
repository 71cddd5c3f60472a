//! Turns the samples of one thread into moments. A sample lasts until the next one begins.

use super::cpu::{Nodes, Positions};
use crate::formats::json::MAX_SAFE;
use crate::formats::v8::threads::too_long;
use crate::formats::v8::{CPU, CpuProfile, Frames, Thread, Tick, Tree};
use crate::profile::{Moment, MomentPacker};
use crate::{Error, Result};

/// How to find idle time where the profiler takes no samples while the program waits.
#[derive(Clone, Copy)]
pub struct Waits {
    /// The time between two samples while the program runs, in microseconds.
    pub interval: i64,
    /// The id of the node that gets the idle time.
    pub idle_id: i64,
}

impl Waits {
    /// Whether the time between two samples is too long for the program to have run throughout.
    pub fn is_wait(interval: i64, distance: i64) -> bool {
        distance > interval.saturating_mul(2)
    }
}

/// One thread's profile under construction. Times are in microseconds from the profile's start.
pub struct Sampler {
    tree: Tree,
    pub ticks: Vec<Tick>,
    positions: Positions,
    /// The sampling interval and the idle node, if long distances are waits.
    waits: Option<(i64, u32)>,
    moments: MomentPacker,
    /// The waits, as moments of the idle node.
    gaps: MomentPacker,
    /// The number of samples.
    count: usize,
    sum_of_deltas: f64,
    /// The latest time so far. The open sample began then.
    latest: i64,
    /// The node of the sample that has not ended yet.
    open: Option<u32>,
}

impl Sampler {
    pub fn new(nodes: Nodes, waits: Option<Waits>) -> Result<Self> {
        let (tree, ticks, positions) = nodes.into_tree()?;
        let waits = waits.and_then(|waits| Some((waits.interval, *positions.get(&waits.idle_id)?)));
        Ok(Self {
            tree,
            ticks,
            positions,
            waits,
            moments: MomentPacker::default(),
            gaps: MomentPacker::default(),
            count: 0,
            sum_of_deltas: 0.0,
            latest: 0,
            open: None,
        })
    }

    /// The position of the node with this id.
    #[inline]
    pub fn node(&self, id: i64) -> Option<u32> {
        self.positions.get(&id).copied()
    }

    /// [`Self::node`] for an id that must exist.
    #[inline]
    pub fn find(&self, id: i64) -> Result<u32> {
        self.node(id).ok_or_else(|| Error::invalid(format!("unknown node id {id}")))
    }

    /// Adds a sample, `delta` after the one before. A delta can be negative: the sample is then held at the
    /// latest time so far, so that the order is kept.
    pub fn push(&mut self, node: u32, delta: f64) -> Result {
        self.pass(delta)?;
        self.count += 1;
        self.open = Some(node);
        Ok(())
    }

    /// Passes over a sample. Its time belongs to no node.
    pub fn pass(&mut self, delta: f64) -> Result {
        self.sum_of_deltas += delta;
        self.end(self.sum_of_deltas.round() as i64)
    }

    /// Ends the open sample at `time`, or at its own start if that is later.
    fn end(&mut self, time: i64) -> Result {
        let at = self.latest;
        self.latest = at.max(time);
        if self.latest > MAX_SAFE {
            return Err(too_long());
        }
        let Some(node) = self.open.take() else { return Ok(()) };
        let distance = self.latest - at;
        match self.waits {
            Some((interval, idle)) if Waits::is_wait(interval, distance) => {
                self.moments.push(Moment { node, at, amount: interval })?;
                self.gaps.push(Moment { node: idle, at: at + interval, amount: distance - interval })
            }
            _ => self.moments.push(Moment { node, at, amount: distance }),
        }
    }

    /// Ends the profile. Without an `end_time`, the last sample has no duration.
    pub fn finish(mut self, frames: Frames, start_time: i64, end_time: Option<i64>) -> Result<CpuProfile> {
        self.end(end_time.map_or(0, |end| end - start_time))?;
        let thread = Thread {
            name: None,
            nodes: 0..self.tree.len(),
            start_time,
            moments: self.moments.finish()?,
            gaps: self.gaps.finish()?,
            count: self.count,
            length: self.latest,
        };
        Ok(CpuProfile {
            format: CPU.name,
            frames,
            tree: self.tree,
            ticks: self.ticks,
            start_time,
            end_time: end_time.unwrap_or(start_time + self.latest),
            is_dated: false,
            threads: vec![thread],
            files: Vec::new(),
            warnings: Vec::new(),
        })
    }
}

/// The middle one of some times between samples, rounded to a microsecond.
pub fn median(mut distances: Vec<f64>) -> Option<i64> {
    let middle = distances.len().checked_sub(1)? / 2;
    let (_, median, _) = distances.select_nth_unstable_by(middle, f64::total_cmp);
    Some((median.round() as i64).clamp(1, MAX_SAFE))
}

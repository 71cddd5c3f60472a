//! Makes a call tree for the formats that list stacks and the time of each sample.

use super::cpu::{NODE_BYTES, Nodes};
use super::sampler::{Sampler, Waits};
use crate::Result;
use crate::formats::json::Json;
use crate::formats::v8::{CpuProfile, Frames, IDLE, ROOT};
use crate::memory::{self, IndexSet, intern};

/// The node of the empty stack.
pub const ROOT_NODE: u32 = 0;

/// The call tree and the samples of one thread. Times are in microseconds.
#[derive(Default)]
pub struct Stacks {
    pub frames: Frames,
    /// The parent, frame and running line of each node but the root. The line is 0 if it is unknown.
    nodes: IndexSet<(u32, u32, u32)>,
    /// How many of `nodes` have been charged to the budget.
    paid_nodes: usize,
    /// The time and node of each sample.
    samples: Vec<(i64, u32)>,
}

impl Stacks {
    /// The node for a call from `parent`.
    pub fn call(&mut self, parent: u32, frame: u32, running_line: u32) -> Result<u32> {
        Ok(intern(&mut self.nodes, (parent, frame, running_line))? + 1)
    }

    /// The node for a state of the engine, such as `(idle)`.
    pub fn state(&mut self, name: &str) -> Result<u32> {
        let frame = self.frames.add_runtime(name)?;
        self.call(ROOT_NODE, frame, 0)
    }

    /// Adds a sample. It is charged to the budget of `json`, with the nodes that were added for it.
    pub fn add_sample(&mut self, json: &Json, time: i64, node: u32) -> Result {
        json.charge(NODE_BYTES * (self.nodes.len() - self.paid_nodes))?;
        self.paid_nodes = self.nodes.len();
        json.keep(&mut self.samples, (time, node))
    }

    /// The time from each sample to the next.
    pub fn distances(&self) -> Result<Vec<f64>> {
        memory::collect(self.samples.windows(2).map(|pair| (pair[1].0 - pair[0].0) as f64))
    }

    /// Makes the profile. The last sample lasts for `interval`, since these formats do not say when the
    /// profile ended. With `skips_waits`, a long gap between samples is idle time.
    pub fn finish(mut self, interval: i64, skips_waits: bool) -> Result<CpuProfile> {
        let idle = skips_waits.then(|| self.state(IDLE)).transpose()?;
        let waits = idle.map(|idle| Waits { interval, idle_id: idle.into() });

        let mut nodes = Nodes::default();
        nodes.push(ROOT_NODE.into(), self.frames.add_runtime(ROOT)?, 0)?;
        for (id, &(parent, frame, running_line)) in (1..).zip(&self.nodes) {
            nodes.push_parent(parent.into())?;
            if running_line > 0 {
                // The node's only line gets all its time, whatever the count.
                nodes.push_tick(running_line.into(), 1)?;
            }
            nodes.push(id, frame, 0)?;
        }

        let mut sampler = Sampler::new(nodes, waits)?;
        let start_time = self.samples.first().map_or(0, |&(time, _)| time);
        let mut previous = start_time;
        for (time, node) in self.samples {
            sampler.push(node, (time - previous) as f64)?;
            previous = time;
        }
        sampler.finish(self.frames, start_time, Some(previous + interval))
    }
}

//! The members of a `.cpuprofile`, and the checks between them.

use super::frames::FrameReader;
use crate::formats::json::{Json, MAX_SAFE};
use crate::formats::v8::threads::too_long;
use crate::formats::v8::{CpuProfile, Frames, Thread, Tick, Tree};
use crate::memory::{self, HashMap, filled};
use crate::profile::{Moment, MomentLog};
use crate::{Error, Result};

#[derive(Default)]
pub struct Nodes {
    ids: Vec<i64>,
    frames: Vec<u32>,
    /// A node's position, and an id in its `children`.
    children: Vec<(u32, i64)>,
    /// A node's position, and its `parent`, which some tools write in place of `children`.
    parents: Vec<(u32, i64)>,
    ticks: Vec<Tick>,
    has_hit_counts: bool,
}

impl Nodes {
    pub fn read<'a>(&mut self, json: &mut Json<'a>, frames: &mut FrameReader<'a>) -> Result {
        json.array("nodes", &mut |json| self.read_node(json, frames))
    }

    fn read_node<'a>(&mut self, json: &mut Json<'a>, frames: &mut FrameReader<'a>) -> Result {
        let position = self.ids.len() as u32;
        let (mut id, mut frame, mut hits) = (None, None, 0.0);
        json.object(&mut |json, key| {
            match key {
                _ if json.skip_null() => {}
                "id" => id = Some(json.integer()?),
                "callFrame" => frame = Some(frames.read(json)?),
                "children" => json.array("children", &mut |json| self.push_child(json.integer()?))?,
                "parent" => memory::push(&mut self.parents, (position, json.integer()?))?,
                "hitCount" => hits = json.number()?,
                "positionTicks" => self.read_ticks(json)?,
                _ => json.skip()?,
            }
            Ok(())
        })?;
        self.push(json.required(id, "id")?, json.required(frame, "callFrame")?, hits as u32)
    }

    /// Nothing else depends on them, so ticks of an unknown shape are passed over.
    pub fn read_ticks(&mut self, json: &mut Json) -> Result {
        let (start, count) = (json.clone(), self.ticks.len());
        let read = json.array("positionTicks", &mut |json| {
            // As V8 spells it.
            let mut quick = json.clone();
            let mut after = |literal| quick.eat_literal(literal).then(|| quick.integer().ok())?;
            if let (Some(line), Some(count), true) =
                (after("{\"line\":"), after(",\"ticks\":"), quick.eat_literal("}"))
            {
                *json = quick;
                return self.push_tick(line, count);
            }
            let (mut line, mut count) = (0, 0);
            json.object(&mut |json, key| match key {
                "line" => json.integer().map(|number| line = number),
                "ticks" | "hitCount" => json.integer().map(|number| count = number),
                _ => json.skip(),
            })?;
            self.push_tick(line, count)
        });
        read.or_else(|_| {
            self.ticks.truncate(count);
            *json = start;
            json.skip()
        })
    }

    /// For the node that is pushed next.
    pub fn push_tick(&mut self, line: i64, count: i64) -> Result {
        let [line, count] = [line, count].map(|number| number.try_into().unwrap_or(0));
        memory::push(&mut self.ticks, Tick { node: self.ids.len() as u32, line, count })
    }

    pub fn push_child(&mut self, id: i64) -> Result {
        memory::push(&mut self.children, (self.ids.len() as u32, id))
    }

    pub fn push(&mut self, id: i64, frame: u32, hits: u32) -> Result {
        let own = self.ticks.iter().rev().take_while(|tick| tick.node as usize == self.ids.len());
        let placed: i64 = own.map(|tick| i64::from(tick.count)).sum();
        if (1..hits.into()).contains(&placed) {
            self.push_tick(0, i64::from(hits) - placed)?;
        }
        self.has_hit_counts |= hits > 0;
        memory::push(&mut self.ids, id)?;
        memory::push(&mut self.frames, frame)
    }

    fn edges(&self, positions: &Positions) -> Result<Vec<(u32, u32)>> {
        let find = |(node, id): (u32, i64), role| {
            positions.get(&id).copied().ok_or_else(|| {
                let cause =
                    format!("node {} has the {role} {id}, which is not a node", self.ids[node as usize]);
                Error::invalid(cause).within_item("nodes", node as usize)
            })
        };
        let mut edges = memory::with_capacity(self.children.len() + self.parents.len())?;
        let mut listed_by = filled(None, self.ids.len())?;
        for &entry in &self.children {
            let child = find(entry, "child")?;
            listed_by[child as usize] = Some(entry.0);
            edges.push((entry.0, child));
        }
        for &entry in self.parents.iter().filter(|(node, id)| *node > 0 || positions.contains_key(id)) {
            let parent = find(entry, "parent")?;
            if listed_by[entry.0 as usize] != Some(parent) {
                edges.push((parent, entry.0));
            }
        }
        Ok(edges)
    }

    fn positions(&self) -> Result<Positions> {
        let mut positions = Positions::default();
        positions.try_reserve(self.ids.len()).map_err(|_| memory::out_of_memory(32 * self.ids.len()))?;
        for (position, &id) in self.ids.iter().enumerate() {
            if positions.insert(id, position as u32).is_some() {
                return Err(Error::invalid(format!("duplicate node id {id}")).within_item("nodes", position));
            }
        }
        Ok(positions)
    }
}

/// Nodes by id.
type Positions = HashMap<i64, u32>;

#[derive(Default)]
pub struct Timeline {
    pub start_time: Option<f64>,
    pub end_time: Option<f64>,
    pub samples: Option<Vec<i64>>,
    pub time_deltas: Vec<f64>,
}

pub fn assemble(json: &Json, nodes: Nodes, timeline: Timeline, frames: Frames) -> Result<CpuProfile> {
    let start_time = json.required(timeline.start_time, "startTime")?.round() as i64;
    let end_time = json.required(timeline.end_time, "endTime")?.round() as i64;
    let sample_ids = timeline.samples.unwrap_or_default();
    if sample_ids.is_empty() && nodes.has_hit_counts {
        return Err(Error::invalid(
            "the profile has hit counts but no \"samples\", so its times are unknown",
        ));
    }
    if sample_ids.len() != timeline.time_deltas.len() {
        let (samples, deltas) = (sample_ids.len(), timeline.time_deltas.len());
        return Err(Error::invalid(format!("there are {samples} samples but {deltas} timeDeltas")));
    }
    let mut sampler = Sampler::new(nodes)?;
    for (index, (&id, &delta)) in sample_ids.iter().zip(&timeline.time_deltas).enumerate() {
        let node = sampler.find(id).map_err(|error| error.within_item("samples", index))?;
        sampler.push(node, delta)?;
    }
    sampler.finish(frames, start_time, Some(end_time))
}

/// Turns deltas into moments. A sample lasts until the next one begins.
pub struct Sampler {
    tree: Tree,
    pub ticks: Vec<Tick>,
    positions: Positions,
    log: MomentLog,
    count: usize,
    sum: f64,
    latest: i64,
    open: Option<u32>,
}

impl Sampler {
    pub fn new(nodes: Nodes) -> Result<Self> {
        let positions = nodes.positions()?;
        let edges = nodes.edges(&positions)?;
        let (tree, log) = (Tree::new(nodes.ids, nodes.frames, &edges)?, MomentLog::default());
        Ok(Self { tree, ticks: nodes.ticks, positions, log, count: 0, sum: 0.0, latest: 0, open: None })
    }

    #[inline]
    pub fn find(&self, id: i64) -> Result<u32> {
        self.positions.get(&id).copied().ok_or_else(|| Error::invalid(format!("unknown node id {id}")))
    }

    /// Deltas can be negative. A sample is then held at the latest time so far, and the order is kept.
    pub fn push(&mut self, node: u32, delta: f64) -> Result {
        (self.sum, self.count) = (self.sum + delta, self.count + 1);
        self.end(self.sum.round() as i64).map(|_| self.open = Some(node))
    }

    /// Ends the open sample, at `time` if that is not too early, and returns when it ended.
    fn end(&mut self, time: i64) -> Result<i64> {
        let at = self.latest;
        self.latest = at.max(time);
        if self.latest > MAX_SAFE {
            return Err(too_long());
        }
        if let Some(node) = self.open.take() {
            self.log.push(Moment { node, at, amount: self.latest - at })?;
        }
        Ok(self.latest)
    }

    /// Without an end, the last sample has no duration.
    pub fn finish(mut self, frames: Frames, start_time: i64, end_time: Option<i64>) -> Result<CpuProfile> {
        let length = self.end(end_time.map_or(0, |end| end - start_time))?;
        let Self { tree, ticks, log, count, .. } = self;
        let thread =
            Thread { name: None, nodes: 0..tree.len(), start_time, moments: log.finish()?, count, length };
        let end_time = end_time.unwrap_or(start_time + length);
        Ok(CpuProfile {
            frames,
            tree,
            ticks,
            start_time,
            end_time,
            threads: vec![thread],
            warnings: Vec::new(),
        })
    }
}

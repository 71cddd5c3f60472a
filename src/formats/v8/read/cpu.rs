//! The members of a `.cpuprofile`, and the checks between them.

use super::bun;
use super::frames::FrameReader;
use super::sampler::Sampler;
use crate::formats::json::Json;
use crate::formats::v8::{CpuProfile, Frame, Frames, ROOT, Tick, Tree};
use crate::memory::{self, HashMap, filled, intern};
use crate::{Error, Result};

/// About what a node takes in all, in the tree and in the tables that are made from it.
pub const NODE_BYTES: usize = 128;

/// About what an entry of [`Positions`] takes, for the error when there is no room.
const POSITION_ENTRY_BYTES: usize = 32;

/// The frame that stands for callers which a trace has lost.
pub const LOST_CALLERS: &str = "(lost callers)";

/// The nodes as the file lists them, before they are known to make a tree. A node's position is its place in
/// that list, and its id is what the file calls it.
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
    /// Reads an array of nodes, and adds them to those so far.
    pub fn read<'a>(&mut self, json: &mut Json<'a>, frames: &mut FrameReader<'a>) -> Result {
        json.array("nodes", &mut |json| self.read_node(json, frames))
    }

    fn read_node<'a>(&mut self, json: &mut Json<'a>, frames: &mut FrameReader<'a>) -> Result {
        json.charge(NODE_BYTES)?;
        let (mut id, mut frame) = (None, None);
        let mut hits = 0.0;
        json.object(&mut |json, key| {
            match key {
                _ if json.skip_null() => {}
                "id" => id = Some(json.integer()?),
                "callFrame" => frame = Some(frames.read(json)?),
                "children" => json.array("children", &mut |json| {
                    json.charge(size_of::<(u32, i64)>())?;
                    self.push_child(json.integer()?)
                })?,
                "parent" => self.push_parent(json.integer()?)?,
                "hitCount" => hits = json.number()?,
                "positionTicks" => self.read_ticks(json)?,
                _ => json.skip()?,
            }
            Ok(())
        })?;
        self.push(json.required(id, "id")?, json.required(frame, "callFrame")?, hits as u32)
    }

    /// Reads how often the node that is pushed next was sampled on each line. Nothing else depends on that, so
    /// ticks of an unknown shape are passed over.
    pub fn read_ticks(&mut self, json: &mut Json) -> Result {
        let start = json.clone();
        let ticks_before = self.ticks.len();
        let outcome = json.array("positionTicks", &mut |json| {
            json.charge(size_of::<Tick>())?;
            let (line, count) = match take_plain_tick(json) {
                Some(tick) => tick,
                None => read_tick(json)?,
            };
            self.push_tick(line, count)
        });
        if outcome.is_err() {
            self.ticks.truncate(ticks_before);
            *json = start;
            json.skip()?;
        }
        Ok(())
    }

    /// Notes that the node that is pushed next was sampled `count` times on `line`.
    pub fn push_tick(&mut self, line: i64, count: i64) -> Result {
        let [line, count] = [line, count].map(|number| number.try_into().unwrap_or(0));
        memory::push(&mut self.ticks, Tick { node: self.ids.len() as u32, line, count })
    }

    /// Notes the parent of the node that is pushed next.
    pub fn push_parent(&mut self, id: i64) -> Result {
        memory::push(&mut self.parents, (self.ids.len() as u32, id))
    }

    /// Notes a child of the node that is pushed next.
    pub fn push_child(&mut self, id: i64) -> Result {
        memory::push(&mut self.children, (self.ids.len() as u32, id))
    }

    /// Adds a node. If its ticks cover only some of its hits, the rest go on line 0, which means unknown.
    pub fn push(&mut self, id: i64, frame: u32, hits: u32) -> Result {
        let own_ticks = self.ticks.iter().rev().take_while(|tick| tick.node as usize == self.ids.len());
        let placed: i64 = own_ticks.map(|tick| i64::from(tick.count)).sum();
        if (1..hits.into()).contains(&placed) {
            self.push_tick(0, i64::from(hits) - placed)?;
        }
        self.has_hit_counts |= hits > 0;
        memory::push(&mut self.ids, id)?;
        memory::push(&mut self.frames, frame)
    }

    pub fn has_ticks(&self) -> bool {
        !self.ticks.is_empty()
    }

    /// Puts all the time of each node on the line of its frame.
    pub fn tick_on_own_lines(&mut self, frames: &Frames) -> Result {
        let tick = |(node, &frame): (usize, &u32)| Tick {
            node: node as u32,
            line: frames.list[frame as usize].line,
            count: 1,
        };
        self.ticks = memory::collect(self.frames.iter().enumerate().map(tick))?;
        Ok(())
    }

    /// Replaces each frame with what `change` makes of it.
    pub fn rewrite_frames(&mut self, frames: &mut Frames, change: impl Fn(Frame) -> Frame) -> Result {
        let old = std::mem::take(&mut frames.list);
        for frame in &mut self.frames {
            *frame = intern(&mut frames.list, change(old[*frame as usize]))?;
        }
        Ok(())
    }

    /// An id below all others. V8's are positive, so no sample can name it by chance.
    fn unused_id(&self) -> i64 {
        self.ids.iter().fold(0, |least, &id| id.min(least)) - 1
    }

    /// Adds a node that the root calls, and returns its id.
    pub fn add_under_root(&mut self, frame: u32) -> Result<i64> {
        let id = self.unused_id();
        if let Some(&root) = self.ids.first() {
            self.push_parent(root)?;
        }
        self.push(id, frame, 0)?;
        Ok(id)
    }

    /// Gives a parent to the nodes whose own was in a chunk that a trace has lost, and returns their number.
    pub fn adopt_orphans(&mut self, frames: &mut Frames) -> Result<usize> {
        let positions = self.positions()?;
        let is_root = |frame: u32| frames.text(frames.list[frame as usize].name) == ROOT;
        let starts_with_root = self.frames.first().is_some_and(|&frame| is_root(frame));
        let is_orphan = |(node, parent): (u32, i64)| {
            let is_the_root = node == 0 && starts_with_root;
            !positions.contains_key(&parent) && !is_the_root
        };
        let stand_in = self.unused_id();
        let mut count = 0;
        let mut is_root_lost = false;
        for (node, parent) in self.parents.iter_mut().filter(|entry| is_orphan(**entry)) {
            is_root_lost |= *node == 0;
            *parent = stand_in;
            count += 1;
        }
        if is_root_lost {
            self.insert_root(stand_in - 1, frames.add_runtime(ROOT)?)?;
        }
        if count > 0 {
            self.push_parent(self.ids[0])?;
            self.push(stand_in, frames.add_runtime(LOST_CALLERS)?, 0)?;
        }
        Ok(count)
    }

    /// Puts a node before all others, which moves each of them up by one position.
    fn insert_root(&mut self, id: i64, frame: u32) -> Result {
        memory::push(&mut self.ids, id)?;
        memory::push(&mut self.frames, frame)?;
        self.ids.rotate_right(1);
        self.frames.rotate_right(1);
        self.children.iter_mut().chain(&mut self.parents).for_each(|(node, _)| *node += 1);
        self.ticks.iter_mut().for_each(|tick| tick.node += 1);
        Ok(())
    }

    /// Checks that the nodes make one tree.
    pub fn into_tree(self) -> Result<(Tree, Vec<Tick>, Positions)> {
        let positions = self.positions()?;
        let edges = self.edges(&positions)?;
        Ok((Tree::new(self.ids, self.frames, &edges)?, self.ticks, positions))
    }

    /// The positions of each parent and child. An edge that both of them state is listed once.
    fn edges(&self, positions: &Positions) -> Result<Vec<(u32, u32)>> {
        let find = |node: u32, id: i64, role| {
            positions.get(&id).copied().ok_or_else(|| {
                let cause =
                    format!("node {} has the {role} {id}, which is not a node", self.ids[node as usize]);
                Error::invalid(cause).within_item("nodes", node as usize)
            })
        };
        let mut edges = memory::with_capacity(self.children.len() + self.parents.len())?;
        let mut listed_by = filled(None, self.ids.len())?;
        for &(node, child_id) in &self.children {
            let child = find(node, child_id, "child")?;
            listed_by[child as usize] = Some(node);
            edges.push((node, child));
        }
        for &(node, parent_id) in &self.parents {
            // The root may name a parent that does not exist.
            if node == 0 && !positions.contains_key(&parent_id) {
                continue;
            }
            let parent = find(node, parent_id, "parent")?;
            if listed_by[node as usize] != Some(parent) {
                edges.push((parent, node));
            }
        }
        Ok(edges)
    }

    fn positions(&self) -> Result<Positions> {
        let mut positions = Positions::default();
        positions
            .try_reserve(self.ids.len())
            .map_err(|_| memory::out_of_memory(POSITION_ENTRY_BYTES * self.ids.len()))?;
        for (position, &id) in self.ids.iter().enumerate() {
            if positions.insert(id, position as u32).is_some() {
                return Err(Error::invalid(format!("duplicate node id {id}")).within_item("nodes", position));
            }
        }
        Ok(positions)
    }
}

/// Reads a tick's line and count if it is spelled just as V8 does it, which is quicker than reading it by its
/// keys. Anything else is left in `json`.
#[inline]
fn take_plain_tick(json: &mut Json) -> Option<(i64, i64)> {
    let mut rest = json.clone();
    let mut integer_after = |literal| if rest.eat_literal(literal) { rest.integer().ok() } else { None };
    let line = integer_after("{\"line\":")?;
    let count = integer_after(",\"ticks\":")?;
    if !rest.eat_literal("}") {
        return None;
    }
    *json = rest;
    Some((line, count))
}

/// Reads a tick's line and count, however it is spelled.
fn read_tick(json: &mut Json) -> Result<(i64, i64)> {
    let (mut line, mut count) = (0, 0);
    json.object(&mut |json, key| match key {
        "line" => json.integer_or_digits().map(|number| line = number),
        "ticks" | "hitCount" => json.integer().map(|number| count = number),
        _ => json.skip(),
    })?;
    Ok((line, count))
}

/// The position of each node, by its id.
pub type Positions = HashMap<i64, u32>;

/// The members that say which node ran when. Times are in microseconds.
#[derive(Default)]
pub struct Timeline {
    pub start_time: Option<f64>,
    pub end_time: Option<f64>,
    /// The id of each sample's node.
    pub samples: Option<Vec<i64>>,
    pub time_deltas: Vec<f64>,
    /// Whether it comes from the older form, with a `head` tree.
    pub is_modernised: bool,
}

/// Checks the members against each other, and makes the profile. `json` only gives an error its offset.
pub fn assemble(json: &Json, mut nodes: Nodes, timeline: Timeline, mut frames: Frames) -> Result<CpuProfile> {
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
    let is_from_bun = !timeline.is_modernised && bun::is_from_bun(start_time, &frames);
    let mut waits = None;
    let mut warnings = Vec::new();
    if is_from_bun {
        let between_samples = timeline.time_deltas.get(1..).unwrap_or_default();
        waits = bun::translate(&mut nodes, &mut frames, between_samples, &mut warnings)?;
    }
    let mut sampler = Sampler::new(nodes, waits)?;
    for (index, (&id, &delta)) in sample_ids.iter().zip(&timeline.time_deltas).enumerate() {
        let node = sampler.find(id).map_err(|error| error.within_item("samples", index))?;
        sampler.push(node, delta)?;
    }
    let profile = sampler.finish(frames, start_time, Some(end_time))?;
    Ok(CpuProfile { is_dated: is_from_bun, warnings, ..profile })
}

//! The members of a `.cpuprofile`, and the checks between them.

use super::frames::FrameReader;
use super::json::{Json, MAX_SAFE};
use crate::memory::{self, HashMap};
use crate::v8::tree::{filled, invalid};
use crate::v8::{CpuProfile, Frames, Tree};
use crate::{Code, Error, Result};

#[derive(Default)]
pub struct Nodes {
    ids: Vec<i64>,
    frames: Vec<u32>,
    /// A node's position, and an id in its `children`.
    children: Vec<(u32, i64)>,
    /// A node's position, and its `parent`, which some tools write in place of `children`.
    parents: Vec<(u32, i64)>,
    has_hit_counts: bool,
}

impl Nodes {
    pub fn read<'a>(json: &mut Json<'a>, frames: &mut FrameReader<'a>) -> Result<Self> {
        let mut nodes = Self::default();
        json.array("nodes", &mut |json| nodes.read_node(json, frames))?;
        Ok(nodes)
    }

    fn read_node<'a>(&mut self, json: &mut Json<'a>, frames: &mut FrameReader<'a>) -> Result {
        let position = self.ids.len() as u32;
        let (mut id, mut frame) = (None, None);
        json.object(&mut |json, key| {
            match key {
                _ if json.skip_null() => {}
                "id" => id = Some(json.integer()?),
                "callFrame" => frame = Some(frames.read(json)?),
                "children" => json.array("children", &mut |json| {
                    memory::push(&mut self.children, (position, json.integer()?))
                })?,
                "parent" => memory::push(&mut self.parents, (position, json.integer()?))?,
                "hitCount" => self.has_hit_counts |= json.number()? > 0.0,
                _ => json.skip()?,
            }
            Ok(())
        })?;
        memory::push(&mut self.ids, json.required(id, "id")?)?;
        memory::push(&mut self.frames, json.required(frame, "callFrame")?)
    }

    pub fn push(&mut self, id: i32, frame: u32, children: &[i32]) -> Result {
        let position = self.ids.len() as u32;
        memory::reserve(&mut self.children, children.len())?;
        self.children.extend(children.iter().map(|&child| (position, child.into())));
        memory::push(&mut self.ids, id.into())?;
        memory::push(&mut self.frames, frame)
    }

    fn edges(&self, positions: &Positions) -> Result<Vec<(u32, u32)>> {
        let find = |(node, id): (u32, i64), role| {
            positions.get(&id).copied().ok_or_else(|| {
                let cause =
                    format!("node {} has the {role} {id}, which is not a node", self.ids[node as usize]);
                invalid(cause).within_item("nodes", node as usize)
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
                return Err(invalid(format!("duplicate node id {id}")).within_item("nodes", position));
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
    if timeline.samples.is_none() && nodes.has_hit_counts {
        return Err(invalid(
            "the profile has hit counts but no \"samples\", so its times are unknown".into(),
        ));
    }
    let sample_ids = timeline.samples.unwrap_or_default();
    if sample_ids.len() != timeline.time_deltas.len() {
        let (samples, deltas) = (sample_ids.len(), timeline.time_deltas.len());
        return Err(invalid(format!("there are {samples} samples but {deltas} timeDeltas")));
    }
    let positions = nodes.positions()?;
    let edges = nodes.edges(&positions)?;
    let tree = Tree::new(nodes.ids, nodes.frames, &edges)?;
    let mut samples = memory::with_capacity(sample_ids.len())?;
    for (index, id) in sample_ids.iter().enumerate() {
        let unknown = || invalid(format!("unknown node id {id}")).within_item("samples", index);
        samples.push(*positions.get(id).ok_or_else(unknown)?);
    }
    let times = times(&timeline.time_deltas, end_time - start_time)?;
    Ok(CpuProfile { frames, tree, start_time, end_time, samples, times })
}

/// Deltas can be negative. A sample is then held at the latest time so far, and the order is kept.
fn times(deltas: &[f64], duration: i64) -> Result<Vec<i64>> {
    let mut times = memory::with_capacity(deltas.len() + 1)?;
    let (mut sum, mut latest) = (0.0, 0);
    for delta in deltas {
        sum += delta;
        latest = latest.max(sum.round() as i64);
        times.push(latest);
    }
    if latest.max(duration) > MAX_SAFE {
        return Err(Error::new(Code::Overflow, "the profile lasts longer than 2^53 microseconds"));
    }
    times.push(latest.max(duration));
    Ok(times)
}

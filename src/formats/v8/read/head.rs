//! The nested nodes under `head`, read without recursion: a `.heapprofile`, or a `.cpuprofile` of the older form.

use super::cpu::{NODE_BYTES, Nodes, Timeline};
use super::frames::FrameReader;
use crate::formats::json::{Json, MAX_SAFE};
use crate::formats::v8::{Frame, Frames, HeapProfile, Tree};
use crate::{Error, Result, memory};

/// A node whose closing brace has not been reached.
#[derive(Default)]
struct Open {
    position: usize,
    frame: Option<u32>,
    /// The older form has a frame's members in the node itself.
    own_frame: Option<Frame>,
    size: Option<i64>,
    /// Whether the parser is inside its `children`.
    in_children: bool,
}

/// In depth-first order.
#[derive(Default)]
pub struct Head<'a> {
    ids: Vec<i64>,
    frames: Vec<u32>,
    /// Each node's self size, or its hit count.
    amounts: Vec<i64>,
    edges: Vec<(u32, u32)>,
    line_ticks: Vec<(usize, Json<'a>)>,
    pub has_sizes: bool,
}

impl<'a> Head<'a> {
    pub fn read(json: &mut Json<'a>, reader: &mut FrameReader<'a>) -> Result<Self> {
        let (mut head, mut path, mut at_node) = (Self::default(), Vec::<Open>::new(), true);
        loop {
            if std::mem::take(&mut at_node) {
                json.open(b'{')?;
                json.charge(NODE_BYTES)?;
                let position = head.ids.len();
                if let Some(parent) = path.last() {
                    memory::push(&mut head.edges, (parent.position as u32, position as u32))?;
                }
                memory::push(&mut head.ids, position as i64)?;
                memory::push(&mut head.frames, 0)?;
                memory::push(&mut head.amounts, 0)?;
                memory::push(&mut path, Open { position, ..Open::default() })?;
            }
            let Some(node) = path.last_mut() else { return Ok(head) };
            if node.in_children {
                at_node = json.next_item()?;
                node.in_children = at_node;
                continue;
            }
            match json.next_key()?.as_deref() {
                Some(_) if json.skip_null() => {}
                Some("callFrame") => node.frame = Some(reader.read(json)?),
                Some("selfSize") => (node.size, head.has_sizes) = (Some(size(json)?), true),
                Some("hitCount") if node.size.is_none() => node.size = Some(size(json)?),
                Some("id") if !head.has_sizes && json.peek() != Some(b'"') => {
                    head.ids[node.position] = json.integer()?
                }
                Some("lineTicks") => memory::push(&mut head.line_ticks, (node.position, json.postpone()?))?,
                Some("children") => node.in_children = json.open(b'[').map(|()| true)?,
                Some(key @ ("functionName" | "url" | "scriptId" | "lineNumber" | "columnNumber")) => {
                    let frame = node.own_frame.map_or_else(|| reader.blank(), Ok)?;
                    reader.read_member(json, key, node.own_frame.insert(frame), 1)?;
                }
                Some(_) => json.skip()?,
                None => {
                    let own = node
                        .own_frame
                        .map(|frame| memory::intern(&mut reader.frames.list, frame))
                        .transpose()?;
                    head.frames[node.position] = json.required(node.frame.or(own), "callFrame")?;
                    let is_sized = head.has_sizes || own.is_none();
                    head.amounts[node.position] =
                        json.required(node.size.or((!is_sized).then_some(0)), "selfSize")?;
                    path.pop();
                }
            }
        }
    }

    pub fn into_heap(self, frames: Frames) -> Result<HeapProfile> {
        Ok(HeapProfile {
            frames,
            tree: Tree::new(self.ids, self.frames, &self.edges)?,
            sizes: self.amounts,
            files: Vec::new(),
        })
    }

    pub fn into_nodes(mut self) -> Result<Nodes> {
        memory::ensure_room_to_sort(&self.line_ticks)?;
        self.line_ticks.sort_by_key(|(position, _)| *position);
        self.edges.sort_unstable();
        let (mut ticks, mut edges) =
            (self.line_ticks.into_iter().peekable(), self.edges.into_iter().peekable());
        let mut nodes = Nodes::default();
        for (position, &id) in self.ids.iter().enumerate() {
            while let Some((_, mut json)) = ticks.next_if(|(node, _)| *node == position) {
                nodes.read_ticks(&mut json)?;
            }
            while let Some((_, child)) = edges.next_if(|(parent, _)| *parent as usize == position) {
                nodes.push_child(self.ids[child as usize])?;
            }
            nodes.push(id, self.frames[position], self.amounts[position] as u32)?;
        }
        Ok(nodes)
    }
}

fn size(json: &mut Json) -> Result<i64> {
    let size = json.number()?;
    if size < 0.0 {
        Err(json.malformed("a negative selfSize or hitCount ends"))
    } else {
        Ok(size.round() as i64)
    }
}

impl Timeline {
    /// The older form has its start and end in seconds, and in microseconds the time of each sample.
    /// Returns what had to be assumed.
    pub fn modernise(&mut self, timestamps: &[f64]) -> Result<Option<String>> {
        let [start, end] = [self.start_time, self.end_time].map(|time| time.unwrap_or(0.0));
        let count = self.samples.as_ref().map_or(0, Vec::len);
        let ([mut first, mut last], mut warning) = ([start, end].map(|seconds| seconds * 1e6), None);
        if let Some(earliest) = timestamps.first() {
            if timestamps.len() < count {
                return Err(Error::invalid(format!(
                    "there are {count} samples but {} timestamps",
                    timestamps.len()
                )));
            }
            // v8-profiler-next drops the fractions, which leaves the samples a better guide.
            if start.fract() == 0.0 && end.fract() == 0.0 || first > *earliest {
                (first, last) = (*earliest, timestamps[timestamps.len() - 1]);
            }
            let before = |at: usize| at.checked_sub(1).map_or(first, |previous| timestamps[previous]);
            self.time_deltas = memory::collect((0..count).map(|at| timestamps[at] - before(at)))?;
        } else if count > 0 {
            self.time_deltas = memory::filled((last - first) / count as f64, count)?;
            self.time_deltas[0] = 0.0;
            warning =
                Some("the samples have no timestamps, so they were spread evenly over the profile".into());
        }
        let [first, last] = [first, last].map(|time| time.clamp(-(MAX_SAFE as f64), MAX_SAFE as f64));
        (self.start_time, self.end_time) = (Some(first), Some(last));
        self.is_modernised = true;
        Ok(warning)
    }
}

//! The nested nodes under `head`, read without recursion: a `.heapprofile`, or a `.cpuprofile` of the older form.

use super::cpu::{NODE_BYTES, Nodes, Timeline};
use super::frames::FrameReader;
use crate::formats::json::{Json, MAX_SAFE};
use crate::formats::v8::{Frame, Frames, HeapProfile, Tree};
use crate::{Error, Result, memory};

const MICROSECONDS_PER_SECOND: f64 = 1e6;

/// A node whose closing brace has not been reached.
#[derive(Default)]
struct OpenNode {
    position: usize,
    frame: Option<u32>,
    /// The older form has a frame's members in the node itself.
    own_frame: Option<Frame>,
    /// Its self size, or its hit count.
    amount: Option<i64>,
    /// Whether the parser is inside its `children`.
    in_children: bool,
}

/// The nodes under `head`, in depth-first order.
#[derive(Default)]
pub struct Head<'a> {
    ids: Vec<i64>,
    frames: Vec<u32>,
    /// Each node's self size, or its hit count.
    amounts: Vec<i64>,
    /// The positions of each parent and child.
    edges: Vec<(u32, u32)>,
    /// A node's position, and a parser that stands before its `lineTicks`.
    line_ticks: Vec<(usize, Json<'a>)>,
    /// Whether a node has a `selfSize`, which makes this a heap profile.
    pub has_sizes: bool,
}

impl<'a> Head<'a> {
    pub fn read(json: &mut Json<'a>, reader: &mut FrameReader<'a>) -> Result<Self> {
        let mut head = Self::default();
        // The open nodes, from the root down.
        let mut path = Vec::new();
        head.open_node(json, &mut path)?;
        while let Some(node) = path.last_mut() {
            if node.in_children {
                node.in_children = json.next_item()?;
                if node.in_children {
                    head.open_node(json, &mut path)?;
                }
            } else if let Some(key) = json.next_key()? {
                head.read_member(json, &key, node, reader)?;
            } else {
                head.close_node(json, node, reader)?;
                path.pop();
            }
        }
        Ok(head)
    }

    /// Reads a node's opening brace, and makes it a child of the innermost open node.
    fn open_node(&mut self, json: &mut Json, path: &mut Vec<OpenNode>) -> Result {
        json.open(b'{')?;
        json.charge(NODE_BYTES)?;
        let position = self.ids.len();
        if let Some(parent) = path.last() {
            memory::push(&mut self.edges, (parent.position as u32, position as u32))?;
        }
        memory::push(&mut self.ids, position as i64)?;
        memory::push(&mut self.frames, 0)?;
        memory::push(&mut self.amounts, 0)?;
        memory::push(path, OpenNode { position, ..OpenNode::default() })
    }

    /// Reads one member of a node. Of `children` it reads only the opening bracket.
    fn read_member(
        &mut self,
        json: &mut Json<'a>,
        key: &str,
        node: &mut OpenNode,
        reader: &mut FrameReader<'a>,
    ) -> Result {
        match key {
            _ if json.skip_null() => {}
            "callFrame" => node.frame = Some(reader.read(json)?),
            "selfSize" => {
                node.amount = Some(read_amount(json)?);
                self.has_sizes = true;
            }
            "hitCount" if node.amount.is_none() => node.amount = Some(read_amount(json)?),
            "id" if !self.has_sizes && json.peek() != Some(b'"') => {
                self.ids[node.position] = json.integer()?
            }
            "lineTicks" => memory::push(&mut self.line_ticks, (node.position, json.postpone()?))?,
            "children" => {
                json.open(b'[')?;
                node.in_children = true;
            }
            "functionName" | "url" | "scriptId" | "lineNumber" | "columnNumber" => {
                let frame = node.own_frame.map_or_else(|| reader.blank(), Ok)?;
                reader.read_member(json, key, node.own_frame.insert(frame), 1)?;
            }
            _ => json.skip()?,
        }
        Ok(())
    }

    /// Keeps what a node's members said, once its closing brace has been read.
    fn close_node(&mut self, json: &Json, node: &OpenNode, reader: &mut FrameReader) -> Result {
        let own_frame = match node.own_frame {
            Some(frame) => Some(memory::intern(&mut reader.frames.list, frame)?),
            None => None,
        };
        self.frames[node.position] = json.required(node.frame.or(own_frame), "callFrame")?;
        // A node of the older CPU profile may leave out its hit count.
        let is_older_cpu_node = own_frame.is_some() && !self.has_sizes;
        self.amounts[node.position] = if is_older_cpu_node {
            node.amount.unwrap_or(0)
        } else {
            json.required(node.amount, "selfSize")?
        };
        Ok(())
    }

    pub fn into_heap(self, frames: Frames) -> Result<HeapProfile> {
        Ok(HeapProfile {
            frames,
            tree: Tree::new(self.ids, self.frames, &self.edges)?,
            sizes: self.amounts,
            files: Vec::new(),
        })
    }

    /// The nodes as a `.cpuprofile` of the current form would list them.
    pub fn into_nodes(mut self) -> Result<Nodes> {
        memory::ensure_room_to_sort(&self.line_ticks)?;
        self.line_ticks.sort_by_key(|(position, _)| *position);
        self.edges.sort_unstable();
        let mut ticks = self.line_ticks.into_iter().peekable();
        let mut edges = self.edges.into_iter().peekable();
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

fn read_amount(json: &mut Json) -> Result<i64> {
    let amount = json.number()?;
    if amount < 0.0 {
        return Err(json.malformed("a negative selfSize or hitCount ends"));
    }
    Ok(amount.round() as i64)
}

impl Timeline {
    /// Turns the times of the older form into those of the current one. The older form has its start and end
    /// in seconds, and the time of each sample in microseconds. Returns a warning if something had to be
    /// assumed.
    pub fn modernise(&mut self, timestamps: &[f64]) -> Result<Option<String>> {
        let [start, end] = [self.start_time, self.end_time].map(|time| time.unwrap_or(0.0));
        let count = self.samples.as_ref().map_or(0, Vec::len);
        let [mut first, mut last] = [start, end].map(|seconds| seconds * MICROSECONDS_PER_SECOND);
        let mut warning = None;
        if let Some(earliest) = timestamps.first() {
            if timestamps.len() < count {
                let cause = format!("there are {count} samples but {} timestamps", timestamps.len());
                return Err(Error::invalid(cause));
            }
            // v8-profiler-next drops the fractions, which leaves the samples a better guide.
            let is_in_whole_seconds = start.fract() == 0.0 && end.fract() == 0.0;
            if is_in_whole_seconds || first > *earliest {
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

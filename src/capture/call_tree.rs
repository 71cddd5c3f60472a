//! A call tree that grows, in which each distinct stack is one node.

use crate::Result;
use crate::formats::v8::{Frames, IDLE, ROOT, Tree};
use crate::memory::{self, IndexSet, intern};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    /// The root is its own parent.
    pub parent: u32,
    /// A position in `Frames::list`.
    pub frame: u32,
}

/// Node 0 is the root, which is no function. Every other node comes after its parent.
#[derive(Clone, Debug)]
pub struct CallTree {
    pub frames: Frames,
    pub nodes: IndexSet<Node>,
}

impl CallTree {
    pub const ROOT: u32 = 0;

    pub fn new() -> Result<Self> {
        let mut frames = Frames::default();
        let root = Node { parent: Self::ROOT, frame: frames.add_runtime(ROOT)? };
        Ok(Self { frames, nodes: IndexSet::from_iter([root]) })
    }

    /// The position of a function, which is added if it is new. Its line and column are from 1, or 0 if unknown.
    ///
    /// The script's id is not kept. It differs each time that code is evaluated, and would make a new function of each.
    pub fn frame(&mut self, name: &str, url: &str, has_script: bool, start: (u32, u32)) -> Result<u32> {
        self.frames.add(name, url, if has_script { "evaluated" } else { "0" }, start)
    }

    /// The position of a function of another profile, which is added if it is new.
    pub fn copy_frame(&mut self, frames: &Frames, position: u32) -> Result<u32> {
        let frame = frames.list[position as usize];
        let has_script = frames.text(frame.script_id) != "0";
        self.frame(frames.text(frame.name), frames.text(frame.url), has_script, (frame.line, frame.column))
    }

    /// The node for a call of `frame` by `parent`, which is added if it is new.
    pub fn child(&mut self, parent: u32, frame: u32) -> Result<u32> {
        intern(&mut self.nodes, Node { parent, frame })
    }

    /// Adds another tree's stacks, and returns the position that each of its nodes gets.
    pub fn absorb(&mut self, other: &Self) -> Result<Vec<u32>> {
        let frames = self.frames.absorb(&other.frames)?;
        let mut positions = memory::filled(Self::ROOT, other.nodes.len())?;
        for (position, node) in other.nodes.iter().enumerate().skip(1) {
            positions[position] = self.child(positions[node.parent as usize], frames[node.frame as usize])?;
        }
        Ok(positions)
    }

    /// The same as [`Self::absorb`], for the tree of a profile that V8 wrote as JSON.
    pub fn absorb_parsed(&mut self, frames: &Frames, tree: &Tree) -> Result<Vec<u32>> {
        let mut own_frames = memory::with_capacity(frames.list.len())?;
        for position in 0..frames.list.len() as u32 {
            own_frames.push(self.copy_frame(frames, position)?);
        }
        let mut positions = memory::filled(Self::ROOT, tree.len())?;
        for node in tree.order() {
            if let Some(parent) = tree.parent(node) {
                positions[node] = self.child(positions[parent], own_frames[tree.frames[node] as usize])?;
            }
        }
        Ok(positions)
    }

    /// The node of the samples in which the event loop was waiting, if there are any.
    pub fn idle_node(&self) -> Option<u32> {
        let is_idle = |node: &Node| {
            let frame = self.frames.list[node.frame as usize];
            node.parent == Self::ROOT
                && self.frames.text(frame.name) == IDLE
                && self.frames.text(frame.url).is_empty()
        };
        self.nodes.iter().position(is_idle).map(|node| node as u32)
    }

    /// The frames of a node's stack, leaf first. The root is among them only if it is the node.
    pub fn stack(&self, node: u32) -> impl Iterator<Item = u32> {
        let caller = |node: &Node| (node.parent != Self::ROOT).then(|| self.nodes[node.parent as usize]);
        std::iter::successors(Some(self.nodes[node as usize]), caller).map(|node| node.frame)
    }
}

//! Stacks that share their callers, as a `ProfileBuilder`'s stack ids do.

use crate::{Code, Error, Result, memory};

/// A stack, in either of the two forms in which a sample can give it.
#[derive(Clone, Copy, Debug)]
pub(super) enum Stack<'a> {
    /// Location ids, leaf first.
    Listed(&'a [u32]),
    /// The path to this node of the [`StackTree`], which is known to have it.
    Node(u32),
}

/// A tree in which each node is a stack: its parent's, with one more location. Node 0 is the empty stack.
#[derive(Clone, Debug)]
pub(super) struct StackTree {
    nodes: Vec<StackNode>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct StackNode {
    pub parent: u32,
    /// The id of the leaf's location.
    pub location: u32,
    depth: u32,
}

impl Default for StackTree {
    fn default() -> Self {
        Self { nodes: vec![StackNode::default()] }
    }
}

impl StackTree {
    pub fn nodes(&self) -> &[StackNode] {
        &self.nodes
    }

    /// Whether it has no stack but the empty one.
    pub fn is_empty(&self) -> bool {
        self.nodes.len() == 1
    }

    /// The bytes held.
    pub fn size(&self) -> usize {
        size_of_val(&*self.nodes)
    }

    /// The stack that ends in `node`, or an error if there is no such node.
    pub fn stack(&self, node: u32) -> Result<Stack<'static>> {
        self.node(node).map(|_| Stack::Node(node))
    }

    fn node(&self, node: u32) -> Result<&StackNode> {
        self.nodes.get(node as usize).ok_or_else(|| Error::new(Code::NotFound, "unknown stack"))
    }

    /// Adds the next node, in which `parent` calls `location`.
    pub fn push(&mut self, parent: u32, location: u32) -> Result {
        let depth = self.node(parent)?.depth + 1;
        memory::push(&mut self.nodes, StackNode { parent, location, depth })
    }

    pub fn depth(&self, stack: Stack) -> usize {
        match stack {
            Stack::Listed(locations) => locations.len(),
            Stack::Node(node) => self.nodes[node as usize].depth as usize,
        }
    }

    /// The stack's location ids, leaf first. A node's are written to `scratch`.
    pub fn expand<'a>(&self, stack: Stack<'a>, scratch: &'a mut Vec<u32>) -> Result<&'a [u32]> {
        match stack {
            Stack::Listed(locations) => Ok(locations),
            Stack::Node(node) => {
                scratch.clear();
                memory::reserve(scratch, self.depth(stack))?;
                scratch.extend(self.climb(node));
                Ok(scratch)
            }
        }
    }

    /// The location ids from `node` up to the root.
    fn climb(&self, mut node: u32) -> impl Iterator<Item = u32> {
        (0..self.nodes[node as usize].depth).map(move |_| {
            let StackNode { parent, location, .. } = self.nodes[node as usize];
            node = parent;
            location
        })
    }

    pub fn are_equal(&self, first: Stack, second: Stack) -> bool {
        match (first, second) {
            (Stack::Listed(first), Stack::Listed(second)) => first == second,
            (Stack::Node(first), Stack::Node(second)) => self.climb(first).eq(self.climb(second)),
            (Stack::Node(node), Stack::Listed(list)) | (Stack::Listed(list), Stack::Node(node)) => {
                self.climb(node).eq(list.iter().copied())
            }
        }
    }
}

//! Stacks that share their callers, and a table that finds equal stacks whichever way they are given.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;

use crate::{Code, Error, Result, memory};

#[derive(Clone, Copy, Debug)]
pub(super) enum Stack<'a> {
    /// Location ids, leaf first.
    Listed(&'a [u32]),
    /// A node that the `StackTree` has.
    Node(u32),
}

/// Nodes count from 1. Node 0 is the empty stack.
#[derive(Clone, Debug)]
pub(super) struct StackTree {
    nodes: Vec<Node>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    parent: u32,
    location: u32,
    depth: u32,
}

impl Default for StackTree {
    fn default() -> Self {
        Self { nodes: vec![Node::default()] }
    }
}

impl StackTree {
    pub fn is_empty(&self) -> bool {
        self.nodes.len() == 1
    }

    /// The bytes held.
    pub fn size(&self) -> usize {
        size_of_val(&*self.nodes)
    }

    /// The stack that ends in `node`, which is checked.
    pub fn stack(&self, node: u32) -> Result<Stack<'static>> {
        self.node(node).map(|_| Stack::Node(node))
    }

    fn node(&self, node: u32) -> Result<&Node> {
        self.nodes.get(node as usize).ok_or_else(|| Error::new(Code::NotFound, "unknown stack"))
    }

    pub fn push(&mut self, parent: u32, location: u32) -> Result {
        let depth = self.node(parent)?.depth + 1;
        memory::push(&mut self.nodes, Node { parent, location, depth })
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

    fn climb(&self, mut node: u32) -> impl Iterator<Item = u32> {
        (0..self.nodes[node as usize].depth).map(move |_| {
            let Node { parent, location, .. } = self.nodes[node as usize];
            node = parent;
            location
        })
    }

    fn are_equal(&self, first: Stack, second: Stack) -> bool {
        match (first, second) {
            (Stack::Listed(first), Stack::Listed(second)) => first == second,
            (Stack::Node(first), Stack::Node(second)) => self.climb(first).eq(self.climb(second)),
            (Stack::Node(node), Stack::Listed(list)) | (Stack::Listed(list), Stack::Node(node)) => {
                self.climb(node).eq(list.iter().copied())
            }
        }
    }
}

/// Numbers the distinct stacks. A node is never written out, and is compared only the first time it comes.
#[derive(Clone, Debug, Default)]
pub(super) struct DistinctStacks {
    stacks: Vec<Stored>,
    locations: Vec<u32>,
    /// Each entry has its hash.
    index: HashTable<(u64, u32)>,
    /// By node of the tree.
    nodes: Vec<Known>,
    hasher: foldhash::fast::RandomState,
}

#[derive(Clone, Debug)]
enum Stored {
    Listed(Range<usize>),
    Node(u32),
}

#[derive(Clone, Copy, Debug)]
struct Known {
    hash: u64,
    number: Option<u32>,
}

impl DistinctStacks {
    /// About how many bytes are held.
    pub fn size(&self) -> usize {
        48 * self.stacks.len() + size_of_val(&*self.locations) + size_of_val(&*self.nodes)
    }

    pub fn get(&self, number: u32) -> Stack<'_> {
        match &self.stacks[number as usize] {
            Stored::Listed(range) => Stack::Listed(&self.locations[range.clone()]),
            Stored::Node(node) => Stack::Node(*node),
        }
    }

    /// `tree` is the same on every call, though it may grow.
    pub fn number(&mut self, tree: &StackTree, stack: Stack) -> Result<u32> {
        let node = match stack {
            Stack::Node(node) => node as usize,
            Stack::Listed(locations) => {
                let hash = locations.iter().rfold(0, |callers, &location| self.hash(callers, location));
                return self.intern(tree, stack, hash);
            }
        };
        for &Node { parent, location, .. } in &tree.nodes[self.nodes.len()..] {
            let hash = self.nodes.get(parent as usize).map_or(0, |parent| self.hash(parent.hash, location));
            memory::push(&mut self.nodes, Known { hash, number: None })?;
        }
        let Known { hash, number } = self.nodes[node];
        let number = number.map_or_else(|| self.intern(tree, stack, hash), Ok)?;
        self.nodes[node].number = Some(number);
        Ok(number)
    }

    /// Hashing runs from the root, so that a node's hash follows from its parent's.
    #[inline]
    fn hash(&self, callers: u64, location: u32) -> u64 {
        self.hasher.hash_one((callers, location))
    }

    fn intern(&mut self, tree: &StackTree, stack: Stack, hash: u64) -> Result<u32> {
        let is_equal = |entry: &(u64, u32)| entry.0 == hash && tree.are_equal(self.get(entry.1), stack);
        if let Some(&(_, number)) = self.index.find(hash, is_equal) {
            return Ok(number);
        }
        let count = self.stacks.len();
        let number = u32::try_from(count).map_err(|_| Error::new(Code::TooLarge, "too many stacks"))?;
        self.index.try_reserve(1, |entry| entry.0).map_err(|_| memory::out_of_memory(32 * count))?;
        let stored = match stack {
            Stack::Node(node) => Stored::Node(node),
            Stack::Listed(locations) => {
                let start = self.locations.len();
                memory::reserve(&mut self.locations, locations.len())?;
                self.locations.extend_from_slice(locations);
                Stored::Listed(start..self.locations.len())
            }
        };
        memory::push(&mut self.stacks, stored)?;
        self.index.insert_unique(hash, (hash, number), |entry| entry.0);
        Ok(number)
    }
}

//! Gives equal stacks one number, whether they come as a list or as a node of a [`StackTree`].

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;

use super::stacks::{Stack, StackNode, StackTree};
use crate::{Code, Error, Result, memory};

/// About how many bytes the hash table holds for each stack. It may be half empty.
const INDEX_BYTES: usize = 2 * size_of::<IndexEntry>();

/// About how many bytes a stack takes beside its locations: its own entry, and that in the index.
const BYTES_PER_STACK: usize = 48;

/// Numbers the distinct stacks from 0. A node is never written out, and is compared only the first time it comes.
#[derive(Clone, Debug, Default)]
pub(super) struct DistinctStacks {
    /// Each stack, at its number.
    stacks: Vec<StoredStack>,
    /// The location ids of the listed stacks, end to end.
    locations: Vec<u32>,
    index: HashTable<IndexEntry>,
    /// An entry for each node of the tree.
    nodes: Vec<SeenNode>,
    hasher: foldhash::fast::RandomState,
}

#[derive(Clone, Debug)]
enum StoredStack {
    /// A range of [`DistinctStacks::locations`].
    Listed(Range<usize>),
    Node(u32),
}

#[derive(Clone, Copy, Debug)]
struct IndexEntry {
    hash: u64,
    number: u32,
}

#[derive(Clone, Copy, Debug)]
struct SeenNode {
    hash: u64,
    /// `None` until a sample has had this node as its stack.
    number: Option<u32>,
}

impl DistinctStacks {
    /// About how many bytes are held.
    pub fn size(&self) -> usize {
        BYTES_PER_STACK * self.stacks.len() + size_of_val(&*self.locations) + size_of_val(&*self.nodes)
    }

    pub fn get(&self, number: u32) -> Stack<'_> {
        match &self.stacks[number as usize] {
            StoredStack::Listed(range) => Stack::Listed(&self.locations[range.clone()]),
            StoredStack::Node(node) => Stack::Node(*node),
        }
    }

    /// The number of `stack`, which is added if it is new. `tree` is the same on every call, though it may grow.
    pub fn number(&mut self, tree: &StackTree, stack: Stack) -> Result<u32> {
        match stack {
            Stack::Listed(locations) => {
                let hash = locations.iter().rfold(0, |callers, &location| self.hash(callers, location));
                self.intern(tree, stack, hash)
            }
            Stack::Node(node) => {
                self.hash_new_nodes(tree)?;
                let seen = self.nodes[node as usize];
                if let Some(number) = seen.number {
                    return Ok(number);
                }
                let number = self.intern(tree, stack, seen.hash)?;
                self.nodes[node as usize].number = Some(number);
                Ok(number)
            }
        }
    }

    /// Catches up with the nodes that `tree` has gained since the last call.
    #[inline]
    fn hash_new_nodes(&mut self, tree: &StackTree) -> Result {
        for &StackNode { parent, location, .. } in &tree.nodes()[self.nodes.len()..] {
            // Only the empty stack finds no parent here. Its hash is 0, as that of an empty list is.
            let hash = self.nodes.get(parent as usize).map_or(0, |parent| self.hash(parent.hash, location));
            memory::push(&mut self.nodes, SeenNode { hash, number: None })?;
        }
        Ok(())
    }

    /// The hash of a stack, from that of its callers and its leaf. So a node's hash follows from its parent's.
    #[inline]
    fn hash(&self, callers: u64, location: u32) -> u64 {
        self.hasher.hash_one((callers, location))
    }

    fn intern(&mut self, tree: &StackTree, stack: Stack, hash: u64) -> Result<u32> {
        let is_equal =
            |entry: &IndexEntry| entry.hash == hash && tree.are_equal(self.get(entry.number), stack);
        if let Some(known) = self.index.find(hash, is_equal) {
            return Ok(known.number);
        }
        let count = self.stacks.len();
        let number = u32::try_from(count).map_err(|_| Error::new(Code::TooLarge, "too many stacks"))?;
        self.index
            .try_reserve(1, |entry| entry.hash)
            .map_err(|_| memory::out_of_memory(INDEX_BYTES * count))?;
        let stored = match stack {
            Stack::Node(node) => StoredStack::Node(node),
            Stack::Listed(locations) => {
                let start = self.locations.len();
                memory::reserve(&mut self.locations, locations.len())?;
                self.locations.extend_from_slice(locations);
                StoredStack::Listed(start..self.locations.len())
            }
        };
        memory::push(&mut self.stacks, stored)?;
        self.index.insert_unique(hash, IndexEntry { hash, number }, |entry| entry.hash);
        Ok(number)
    }
}

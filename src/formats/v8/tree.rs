//! The shape of a V8 profile's call tree. Nodes are known by their position in the file.

use std::ops::AddAssign;

use crate::memory::{self, filled};
use crate::{Error, Result};

#[derive(Clone, Debug, Default)]
pub struct Tree {
    /// The id that the file gives each node.
    pub ids: Vec<i64>,
    /// Each node's position in `Frames::list`.
    pub frames: Vec<u32>,
    /// Each node's parent, or [`NONE`] for the root.
    parents: Vec<u32>,
    /// The nodes depth first: a parent comes before its children, and siblings keep their order.
    order: Vec<u32>,
}

/// In place of a node: there is none.
const NONE: u32 = u32::MAX;

impl Tree {
    /// Fails unless the `(parent, child)` edges make one tree under the first node.
    pub(super) fn new(ids: Vec<i64>, frames: Vec<u32>, edges: &[(u32, u32)]) -> Result<Self> {
        let count = ids.len();
        let mut tree =
            Self { ids, frames, parents: filled(NONE, count)?, order: memory::with_capacity(count)? };
        // Each node's children form a linked list, from the last to the first.
        let mut last_child = filled(NONE, count)?;
        let mut previous_sibling = filled(NONE, count)?;
        for &(parent, child) in edges {
            tree.adopt(parent, child)?;
            previous_sibling[child as usize] = std::mem::replace(&mut last_child[parent as usize], child);
        }

        // The nodes that are still to be visited. The last child goes in first, so the first comes out first.
        let mut pending = memory::with_capacity(count)?;
        if tree.parents.first() == Some(&NONE) {
            pending.push(0);
        }
        while let Some(node) = pending.pop() {
            tree.order.push(node);
            let mut child = last_child[node as usize];
            while child != NONE {
                pending.push(child);
                child = previous_sibling[child as usize];
            }
        }
        if tree.order.len() < count { Err(tree.explain_stray()?) } else { Ok(tree) }
    }

    /// Sets the parent of `child`. Fails if it has one already.
    fn adopt(&mut self, parent: u32, child: u32) -> Result {
        let known = std::mem::replace(&mut self.parents[child as usize], parent);
        if known == NONE {
            return Ok(());
        }
        let [child, first, second] = [child, known, parent].map(|node| self.ids[node as usize]);
        let cause = if known == parent {
            format!("node {child} is listed twice as a child of node {first}")
        } else {
            format!("node {child} has two parents, nodes {first} and {second}, or is in a cycle")
        };
        Err(Error::invalid(cause))
    }

    /// The error that says why some node was not reached from the root.
    fn explain_stray(&self) -> Result<Error> {
        let mut reached = filled(false, self.len())?;
        for node in self.order() {
            reached[node] = true;
        }
        let mut node = reached.iter().position(|reached| !reached).unwrap_or_default();
        // A climb longer than the tree is large has entered a cycle.
        for _ in 0..self.len() {
            let Some(parent) = self.parent(node) else {
                let cause = format!("node {} has no parent, and is not the first node", self.ids[node]);
                return Ok(Error::invalid(cause));
            };
            node = parent;
        }
        Ok(Error::invalid(format!("node {} is its own ancestor: the nodes form a cycle", self.ids[node])))
    }

    pub fn len(&self) -> usize {
        self.ids.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    pub fn parent(&self, node: usize) -> Option<usize> {
        let parent = self.parents[node];
        (parent != NONE).then_some(parent as usize)
    }

    /// Every node, depth first.
    pub fn order(&self) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator {
        self.order.iter().map(|&node| node as usize)
    }

    /// For each node, its `own` value plus those of all nodes below it. A node that `is_cut` passes nothing up.
    pub fn aggregate<T: AddAssign + Copy>(
        &self,
        own: &[T],
        is_cut: impl Fn(usize) -> bool,
    ) -> Result<Vec<T>> {
        let mut sums = memory::copy(own)?;
        for node in self.order().rev().filter(|&node| !is_cut(node)) {
            if let Some(parent) = self.parent(node) {
                let sum = sums[node];
                sums[parent] += sum;
            }
        }
        Ok(sums)
    }
}

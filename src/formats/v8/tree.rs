//! The shape of a call tree. Nodes are known by their position in the file.

use std::ops::AddAssign;

use crate::memory::{self, filled};
use crate::{Error, Result};

#[derive(Clone, Debug, Default)]
pub struct Tree {
    /// The id that the file gives each node.
    pub ids: Vec<i64>,
    /// Each node's position in `Frames::list`.
    pub frames: Vec<u32>,
    parents: Vec<u32>,
    /// Depth first: a parent comes before its children, and siblings keep their order.
    order: Vec<u32>,
}

const NONE: u32 = u32::MAX;

impl Tree {
    /// Checks that the `(parent, child)` edges make one tree under the first node.
    pub(super) fn new(ids: Vec<i64>, frames: Vec<u32>, edges: &[(u32, u32)]) -> Result<Self> {
        let count = ids.len();
        let mut tree =
            Self { ids, frames, parents: filled(NONE, count)?, order: memory::with_capacity(count)? };
        let (mut last_child, mut previous_sibling) = (filled(NONE, count)?, filled(NONE, count)?);
        for &(parent, child) in edges {
            tree.adopt(parent, child)?;
            previous_sibling[child as usize] = std::mem::replace(&mut last_child[parent as usize], child);
        }
        let mut pending = memory::with_capacity(count)?;
        pending.extend((tree.parents.first() == Some(&NONE)).then_some(0));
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

    fn adopt(&mut self, parent: u32, child: u32) -> Result {
        let known = std::mem::replace(&mut self.parents[child as usize], parent);
        if known == NONE {
            return Ok(());
        }
        let [child, first, second] = [child, known, parent].map(|node| self.ids[node as usize]);
        Err(Error::invalid(match known == parent {
            true => format!("node {child} is listed twice as a child of node {first}"),
            false => format!("node {child} has two parents, nodes {first} and {second}, or is in a cycle"),
        }))
    }

    /// Says why a node was not reached from the root.
    fn explain_stray(&self) -> Result<Error> {
        let mut reached = filled(false, self.len())?;
        self.order().for_each(|node| reached[node] = true);
        let mut node = reached.iter().position(|reached| !reached).unwrap_or_default();
        // A climb longer than the tree is large has entered a cycle.
        for _ in 0..self.len() {
            let Some(parent) = self.parent(node) else {
                return Ok(Error::invalid(format!(
                    "node {} has no parent, and is not the first node",
                    self.ids[node]
                )));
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
        Some(self.parents[node]).filter(|&parent| parent != NONE).map(|parent| parent as usize)
    }

    /// Every node, depth first.
    pub fn order(&self) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator {
        self.order.iter().map(|&node| node as usize)
    }

    /// Adds to each node's value those of all nodes below it, leaving out the subtrees that are cut off.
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
